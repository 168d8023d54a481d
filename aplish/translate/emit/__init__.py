"""What the writers of Python share: the port, the NumPy writer and the runner's compiler.

code          expressions and statements of Python, which remember the APL that they came from
layout        statements as rows of text, with the APL in a column of comments
flow_writer   the one walk over a function's branches and loops
spelling      the Python name for each APL name, and the choice of new names
usage         whether each function is called with one argument or two, and with which operands
"""
