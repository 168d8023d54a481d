"""A dfn's local hides an outer name only from the moment that it is assigned.

    k←7 ⋄ {g←{k} ⋄ a←g 0 ⋄ k←1 ⋄ a,g 0}0    gives 7 1

`g` is translated once, and reads the local. So before the first call, the local is given the value
of the outer `k`, if there is one.
"""

from collections.abc import Iterator

from ..parse.names import Role, written
from ..read.source import Span
from ..record import Record
from . import steps
from .flow import Flow, If, Routine, as_statements, if_true
from .scopes import Effects, Scopes


class Call(Record):
    block: list[Flow]
    piece: Flow  # of that block, in which the call is made
    span: Span
    effects: Effects
    assigned: set[str]  # the names that are assigned before the call


def calls_in(block: list[Flow], assigned: set[str], scopes: Scopes) -> Iterator[Call]:
    """Each call in `block`. `assigned` has the names that are assigned before the block."""
    for piece in block:
        for step in getattr(piece, "steps", ()):
            if isinstance(step, steps.Apply):
                yield Call(block, piece, step.span, scopes.effects(steps.within([step])), assigned)
            assigned = assigned.union(step.assigned)
        for inner in piece.blocks:
            yield from calls_in(inner, assigned, scopes)


def borrow_outer_values(f: Routine, scopes: Scopes) -> bool:
    """Give each local of `f` that is used too early its outer value. Say whether there was any."""
    early = [
        (call, local)
        for call in calls_in(f.body, set(), scopes)
        if call.effects.calls & call.assigned  # so it calls a function that `f` has defined
        for local in sorted((call.effects.names & f.hides.keys()) - call.assigned)
    ]
    for call, local in early:
        call.block.insert(call.block.index(call.piece), _borrowing(f, local, call))
    del f.contents  # which was cached, and is now out of date
    return bool(early)


def _borrowing(f: Routine, local: str, call: Call) -> If:
    """A statement that copies the outer name, if it exists. It fails if a copy will not do."""
    span = call.span
    outer, role = f.hides[local]
    step: steps.Step
    if role is not outer.role or call.effects.writes & {local, outer.name}:
        what = f"this use of the outer {written(local)}, before a local hides it,"
        step = steps.Fail(span, span.refusal(what))
    elif role is Role.ARRAY:
        step = steps.Assign(span, steps.Read(span, outer.name), local)
    else:
        step = steps.NameFunction(span, local, steps.Defined(span, outer.name))
    exists = steps.NameClass(span, outer.name, outer.role is not Role.ARRAY)
    return if_true(steps.Test(span, exists), as_statements(step))
