"""A branch out of `:Trap`. Python cannot jump from a `try`, so the branch is made just after it.

:Trap 0                 target←⍬
    →L                  :Repeat
:EndTrap        is          :Trap 0 ⋄ target←L ⋄ :If ≢target ⋄ :Leave ⋄ :EndIf ⋄ :EndTrap
                            :Leave
                        :EndRepeat
                        →target
"""

from collections.abc import Iterator

import aplish as ap

from ..ir import steps
from ..ir.flow import Break, Flow, For, If, Try, While, done
from ..ir.steps import applied, in_order
from ..parse import tree
from .control_structures import Jump
from .lowering import Lowering
from .numbered_lines import leaves_a_loop


def with_late_jumps(
    block: list[Flow], lowering: Lowering, saved: dict[str, list[tree.Branch]]
) -> list[Flow]:
    """`block` with no Jump in a Try. `saved` is told which branches each new variable holds."""
    found: list[Flow] = []
    for piece in block:
        for inner in piece.blocks:
            inner[:] = with_late_jumps(inner, lowering, saved)
        places = list(_jumps(piece)) if isinstance(piece, Try) else []
        if not places or leaves_a_loop([piece]):
            found.append(piece)
            continue
        name, span = lowering.scope.fresh("target"), places[0][1].branch.span
        saved[name] = [jump.branch for _, jump in places]
        for inner, jump in places:
            at = inner.index(jump)
            inner[at : at + 1] = _saving(jump.branch, name, lowering)
        found += done([steps.Assign(span, steps.Strand(span, []), name)])
        found.append(While([], False, [piece, Break()], line=piece.line))
        found.append(Jump(tree.Branch(span, tree.Variable(span, name)), line=span.line))
    return found


def _jumps(piece: Flow) -> Iterator[tuple[list[Flow], Jump]]:
    """Each Jump in `piece` that is in no inner loop, with its block."""
    for block in piece.blocks:
        for inner in block:
            if isinstance(inner, Jump):
                yield block, inner
            elif not isinstance(inner, While | For):
                yield from _jumps(inner)


def _saving(branch: tree.Branch, name: str, lowering: Lowering) -> list[Flow]:
    span = branch.span
    count = applied(span, ap.tally, steps.Read(span, name))
    test = in_order(steps.Test(span, count, any_item=False, taken_if=True))
    assignment = steps.Assign(span, lowering.value(branch.target), name)
    return [*done([assignment]), If(test, False, [Break()], line=span.line)]
