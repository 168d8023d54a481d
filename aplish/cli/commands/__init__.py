"""A module for each command of `aplish`, with the functions `add_options` and `run`.

    translate    prints a listing as a Python module
    run          runs a listing
    eval         prints the value of an expression
    trace        shows each step
    verify       judges each output in a transcript
    check        tests Python against a listing
    exercise     prints a starter file for that Python
    phrasebook   lists each glyph with its Python
    lesson       writes a page that steps through a call

To add a command, write its module here, and give it a line in `main.COMMANDS`.
"""
