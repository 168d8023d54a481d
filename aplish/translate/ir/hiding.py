"""A dfn's local hides an outer name only from the moment that it is assigned.

    k←7 ⋄ {g←{k} ⋄ a←g 0 ⋄ k←1 ⋄ a,g 0}0    gives 7 1

`g` is translated once, and reads the local. So before the first call, the local is given the value
of the outer `k`, if there is one.
"""

from collections.abc import Iterator

from ..parse.names import Role, written
from ..read.source import Span
from . import steps
from .flow import Flow, If, Routine, done
from .scopes import Effects, Scopes


def calls_in(
    block: list[Flow], assigned: set[str], scopes: Scopes
) -> Iterator[tuple[list[Flow], Flow, Span, Effects, set[str]]]:
    """Each call: its block, piece and place, what it can do, and the names assigned before it."""
    for piece in list(block):
        for step in getattr(piece, "steps", ()):
            if isinstance(step, steps.Apply):
                yield block, piece, step.span, scopes.effects(steps.within([step])), assigned
            assigned = assigned.union(step.assigned)
        for inner in piece.blocks:
            yield from calls_in(inner, assigned, scopes)


def borrow_outer_values(f: Routine, scopes: Scopes) -> bool:
    """Give each local of `f` that is used too early its outer value. Say whether there was any."""
    early = [
        (block, piece, _borrowed(f, local, span, effects))
        for block, piece, span, effects, assigned in calls_in(f.body, set(), scopes)
        for local in sorted(set().union(*effects) & f.hides.keys() - assigned)
        if effects.calls & assigned
    ]
    for block, piece, borrowing in early:
        block.insert(block.index(piece), borrowing)
    del f.contents  # which was cached, and is now out of date
    return bool(early)


def _borrowed(f: Routine, local: str, span: Span, effects: Effects) -> If:
    outer, role = f.hides[local]
    step: steps.Step
    if role is not outer.role or effects.writes & {local, outer.name}:
        what = f"this use of the outer {written(local)}, before a local hides it,"
        step = steps.Fail(span, span.refusal(what))
    elif role is Role.ARRAY:
        step = steps.Assign(span, steps.Read(span, outer.name), local)
    else:
        step = steps.NameFunction(span, local, steps.Defined(span, outer.name))
    exists = steps.NameClass(span, outer.name, outer.role is not Role.ARRAY)
    test = steps.Test(span, exists, any_item=False, taken_if=True)
    return If(steps.in_order(test), False, done([step]), line=span.line)
