"""The `aplish` command, and the parts of it that `apl-cluster` also uses.

    main          the list of commands
    dispatch      imports the chosen command and runs it; bad input is reported in one line
    commands/     a module for each command
    options       the options that several commands take
    inputs        reads the listing and the tables that the options name
    running       what `translate`, `run`, `eval` and `trace` share
    marks         what `aplish check` and `apl-cluster check` share
    submissions   finds the students' work in folders and archives
    files         reads and writes files safely
    output        notes, JSON and progress bars
    spreadsheet   writes CSV
    tables/       reads a table of numbers

A command loads only what it uses. The few imports inside functions serve the same end: each is of
something slow to load, which only one option or one kind of file needs.
"""
