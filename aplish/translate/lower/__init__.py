"""The tree to steps and flow. "Lowering" is a compiler's word for that.

One statement:

    lowering             `Lowering`, which makes steps of expressions and looks up each glyph
    assignments          assignments of every kind
    selective_targets    how deep a selective assignment, such as `(2⊃v)←x`, goes into `v`
    tacit                trains, and functions that are given a name
    braces               a `{…}`
    dfns                 the statements and guards inside a `{…}`
    item_loops           `f¨v` as a loop, if `f` has no result

These, except `selective_targets`, are one recursion, as APL's grammar is: an expression can hold an
assignment or a `{…}`, and those hold expressions. So `Lowering` calls them, and they call it back.

A whole function, in the order of the work:

    top_level            the lines outside functions; lowering starts here
    tradfns              a ∇ function, with the modules below
    control_structures   `:If`, `:For` and the like
    branches             recognises branches such as `→(n=0)/L`, and drives the three below
    trap_exits           moves a branch out of a `:Trap`
    numbered_lines       takes apart each control structure that a branch enters or leaves
    jumps_to_loops       makes ifs and loops of the jumps
"""
