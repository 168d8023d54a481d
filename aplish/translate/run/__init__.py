"""Compiles a program's steps to Python that nobody reads, and runs it.

loading           `evaluate` and `load`: run a text from Python
workspace         the names and functions that last from one input to the next
runner            what compiled code runs against: a namespace, an observer, the error report
compiler          writes a Python statement for each step
native_compiler   the same, but quicker, since it holds small values as Python's own
"""
