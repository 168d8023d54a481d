"""The `apl-cluster` command: everything that is particular to the handout and to clustering.

A "port" is one of the six functions, transcribed line for line. Its "twin" does the same job in
plain NumPy. What the parts share comes first:

    listings     the APL text of the six functions
    pairs        each port beside its twin, wrapped to take the twin's arguments
    agreement    whether a port and its twin agree, and which quirk of APL explains it if not
    strategies   Hypothesis strategies for the arguments of each twin

    audit/       `verify`: are the results that the handout prints right?
    analysis/    `analyze`: the handout's study, done on any table
    exercises/   `exercise` and `check`: a student's NumPy for one of the six
    lesson/      `lesson`: a page that steps through the six
    cli          the list of commands, which `__main__` starts
    commands/    a module for each command
"""
