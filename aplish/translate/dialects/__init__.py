"""What each glyph means in each dialect. The translator knows a glyph only from these tables.

    dialect   `Dialect`, which holds the tables, and `OperatorUse`, one way to use an operator
    apl2      APL2's tables
    dyalog    Dyalog's tables: APL2's, with rows added and replaced

To add a primitive, declare it in `aplish/more/` and export it from `aplish`. Then give its glyph a
row, which names the monadic function and the dyadic one:

    "⌽": (ap.reverse, ap.rotate),

The row goes in `functions` in `apl2.py` if both dialects have the glyph, and in `FUNCTIONS` in
`dyalog.py` if Dyalog alone has it or means something else by it. An operator's row goes in
`operators` or `OPERATORS`, and lists its uses.

System variables that can be assigned, such as ⎕IO, have no row: they are those of `aplish.quad`.
"""
