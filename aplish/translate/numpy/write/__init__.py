"""Puts the rules' NumPy together, from one step up to a whole module.

Each module imports only from those above it.

expressions       the steps of a statement, as values
argument_checks   a function's first line, which checks the ranks and kinds of its arguments
versions          a function, as it is written for arguments of certain ranks and kinds
scope             what the statements of one function share
calls             calls of the user's functions, and the order of their effects
assignments       assignment to whole variables
amending          assignment to part of a variable
records           reading and assigning the fields of records
statements        output, and which kind of assignment a step is
library           the imports and helpers that a module needs
tidying           drops dead stores, and merges an assignment with a copy or a `return` of it
paths             `if`, and what is known of the variables on each path
counted_loops     which loops can be Python's `for`, and what they go through
loops             loops, written until what is known at the top holds on every pass
bodies            a function's body, from its arguments to its result
functions         writes each version of a function when it is first called
module            the whole text

The work is recursive, since a call needs the callee written first. That step goes through the
abstract `scope.ModuleScope.version`, which `functions` supplies.
"""
