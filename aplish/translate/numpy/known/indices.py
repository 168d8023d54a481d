"""The variables that an idiomatic module counts from 0.

After `i←⍋v`, Python's `i` holds `np.argsort(v)`, which is 1 less than APL's. Reading it gives a
Value with the `offset` 1. That cancels in `v[i]`, and anywhere else it is written as `i + 1`.
"""

import aplish as ap

from ...ir import steps
from ...ir.flow import Routine
from ...ir.steps import Step


def indices_in(f: Routine) -> set[str]:
    """The variables that `f` indexes with, and that are plainer if they count from 0.

    One that is also multiplied, as a sieve's prime is, or that is the n of `⍳n`, is left as it is.
    """
    indices: list[Step | None] = []
    numbers: list[Step] = []
    others = {*f.arguments, *f.operands}  # those that are not set by a plain assignment
    for step in f.contents:
        match step:
            case steps.Index() | steps.AssignIndexed():
                indices += step.indices
            case steps.Apply(_, steps.Primitive(_, g), given) if g.spec.glyph in "⊃⌷":
                indices += given[:-1]
            case steps.Apply(_, steps.Primitive(_, g), given) if g.spec.glyph in "×÷*|⍳":
                numbers += given
        if isinstance(step, steps.Unpack | steps.AssignIndexed | steps.Amend):
            others.update(step.assigned)
    used = {name for index in indices if index for name in _terms(index)}
    return used - others - {step.name for step in numbers if isinstance(step, steps.Read)}


def _terms(index: Step) -> list[str]:
    """The variables in an index such as `i`, `i+1` or `i,j`."""
    match index:
        case steps.Read(_, name):
            return [name]
        case steps.Apply(_, steps.Primitive(_, ap.plus | ap.minus | ap.catenate), [a, b]):
            return _terms(a) or _terms(b)
    return []
