"""The writer of the port: Python that calls `aplish`, line for line with the APL.

context       what the writers of all a program's functions share
ordering      keeps APL's order of evaluation, by moving parts into statements of their own
expressions   steps as expressions
statements    statements, branches, loops and `def`
module        the whole text, with its imports

`ordering`, `expressions` and `statements` are three layers of one class, each built on the last.
"""
