"""A module for each command of `apl-cluster`, which `aplish.cli.dispatch` imports if it is chosen.

verify     judges each result that the handout prints
analyze    does the handout's study on a table
on_table   no command, but what those two share: the table, the JSON and the pictures
lesson     writes a page that steps through the six functions
exercise   prints a starter file for a translation into NumPy
check      marks such translations
stand_in   prints the matrix that replaces the handout's lost data
"""
