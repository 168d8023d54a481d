"""How deep the left side of a selective assignment goes into its variable.

`(2↑v)←x` changes items of `v`, which is one level. `(1↑2⊃v)←x` and `(1↑¨v)←x` change items of
items, which is two.
"""

from typing import Any

import aplish as ap

from ..dialects.dialect import Dialect
from ..parse import tree
from ..record import Record

SELECTORS = {1: "↑⊃⌽⊖⍉,⍪∊", 2: "⊃↑↓/⌿\\⍀⌽⊖⍉⌷⍴"}  # by valence


class Reach(Record):
    variable: tree.Variable
    levels: int  # of nesting that the selection goes down; 1 is the variable's own items
    paths: list[tree.Node]  # computed left arguments of Pick; each of their items adds a level
    to_the_leaves: bool  # whether it has ∊, which goes down all the levels that there are
    opens: bool  # whether it gives one item itself, as Pick does, and not an array of items


def selections_in(target: tree.Node) -> tuple[list[tree.Apply | tree.Index], tree.Node]:
    """The selections that a target makes, the outermost first, and the whole that they are from."""
    selections: list[tree.Apply | tree.Index] = []
    while isinstance(target, tree.Index) or (isinstance(target, tree.Apply) and target.right):
        selections.append(target)
        target = target.children[0 if isinstance(target, tree.Index) else -1]
    return selections, target


def with_whole(target: tree.Node, whole: tree.Node) -> tree.Node:
    """The same selections, from another whole."""
    for s in reversed(selections_in(target)[0]):
        if isinstance(s, tree.Index):
            whole = tree.Index(s.span, whole, s.indices, s.bracket)
        else:
            whole = tree.Apply(s.span, s.left, s.function, whole)
    return whole


def reach_of(target: tree.Node, dialect: Dialect) -> Reach:
    selections, target = selections_in(target)
    if not isinstance(target, tree.Variable):
        raise target.span.syntax_error("only a name, or part of one, can be given a value")
    opened = 0  # the levels that Pick and First have gone down
    below = 1  # the levels below those that are selected from
    paths = []
    to_the_leaves = opens = False
    for selection in reversed(selections):
        function, eaches = _selector(selection, dialect)
        opens = function in (ap.pick, ap.first) and not eaches
        to_the_leaves |= function is ap.enlist
        path = selection.children[0]
        if function is ap.pick and not isinstance(path, tree.Literal):
            if eaches or any(isinstance(node, tree.Assign) for node in path.walk()):
                raise selection.span.refusal("assignment through so intricate a Pick")
            paths.append(path)
            below = 0
        elif opens:
            opened += 1
            below = max(below - 1, 0)
        else:
            below = max(below, eaches + 1)
    return Reach(target, opened + below, paths, to_the_leaves, opens)


def _selector(selection: tree.Apply | tree.Index, dialect: Dialect) -> tuple[Any, int]:
    """The primitive of a selection, and the number of Eaches on it."""
    if isinstance(selection, tree.Index):
        return None, 0
    f: tree.Node = selection.function
    valence = 2 if selection.left else 1
    eaches = 0
    while isinstance(f, tree.Axis) or (isinstance(f, tree.Derived) and f.glyph == "¨"):
        eaches += isinstance(f, tree.Derived)
        f = f.children[0]
    if isinstance(f, tree.Glyph) and f.glyph in SELECTORS[valence]:
        function = dialect.meaning(f.glyph, valence)
        if function not in (ap.disclose, ap.mix, ap.type_of):
            return function, eaches
    raise f.span.error("DOMAIN", f"{f.span.text} does not select, so it cannot stand left of ←")
