"""A branch out of `:Trap`. Python cannot jump from a `try`, so the branch is made just after it.

This:             is lowered as:

    :Trap 0           target←⍬
        →L            :Repeat
    :EndTrap              :Trap 0 ⋄ target←L ⋄ :If ≢target ⋄ :Leave ⋄ :EndIf ⋄ :EndTrap
                          :Leave
                      :EndRepeat
                      →target
"""

import aplish as ap

from ..ir import steps
from ..ir.flow import (
    Break,
    Flow,
    Try,
    While,
    as_statements,
    if_true,
    leaves_a_loop,
    pieces_outside_loops,
)
from ..parse import tree
from .control_structures import Jump
from .lowering import Lowering


def with_jumps_after_traps(
    block: list[Flow], lowering: Lowering, saved: dict[str, list[tree.Branch]]
) -> list[Flow]:
    """`block` with no Jump in a Try. Add each new `target` to `saved`, with its branches."""
    found: list[Flow] = []
    for piece in block:
        for inner in piece.blocks:
            inner[:] = with_jumps_after_traps(inner, lowering, saved)
        inside = pieces_outside_loops([piece]) if isinstance(piece, Try) else []
        jumps = [(inner, jump) for inner, jump in inside if isinstance(jump, Jump)]
        if not jumps or leaves_a_loop(piece):
            found.append(piece)
            continue
        name = lowering.scope.fresh("target")
        saved[name] = [jump.branch for _, jump in jumps]
        for inner, jump in jumps:
            at = inner.index(jump)
            inner[at : at + 1] = _saving(jump.branch, name, lowering)
        span = saved[name][0].span
        found += as_statements(steps.Assign(span, steps.Strand(span, []), name))
        found.append(While([], False, [piece, Break()], line=piece.line))
        found.append(Jump(tree.Branch(span, tree.Variable(span, name))))
    return found


def _saving(branch: tree.Branch, name: str, lowering: Lowering) -> list[Flow]:
    """Save the target of a branch, and leave the loop unless it is empty."""
    span = branch.span
    count = steps.applied(span, ap.tally, steps.Read(span, name))
    assignment = steps.Assign(span, lowering.value(branch.target), name)
    return [*as_statements(assignment), if_true(steps.Test(span, count), [Break()])]
