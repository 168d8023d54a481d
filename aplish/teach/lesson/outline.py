"""What the recorder must know of a program's text, since a run does not tell it."""

from collections.abc import Iterator

import aplish as ap

from ...translate.ir import flow, steps
from ...translate.parse.names import is_temporary
from ...translate.program import Program
from ...translate.read.source import Span

BOOKKEEPING = (
    steps.Chosen, steps.GoTo, steps.Junction, steps.Absent, steps.IsFunction, steps.Define,
)  # fmt: skip


class Outline:
    def __init__(self, program: Program) -> None:
        # The steps that the translator needs, but that the reader has not written.
        self.unwritten = {step for part in program.all_steps for step in _unwritten(part)}
        # The `if` or `while` that each test has become.
        self.pieces = {
            piece.steps[-1]: piece
            for f in (program.main, *program.functions)
            for piece in flow.pieces_in(f.body)
            if isinstance(piece, flow.If | flow.While) and piece.steps
        }
        # Where each `{…}` is written.
        self.braces = {
            f.routine: f.span for f in program.contents if isinstance(f, steps.Anonymous)
        }

    def span_of(self, f: flow.Routine | steps.Lambda) -> Span:
        """Where a function starts."""
        return f.span if isinstance(f, steps.Lambda) else self.braces.get(f, f.header.whole)


def _unwritten(part: steps.Step) -> Iterator[steps.Step]:
    match part:
        case steps.Amend():  # its selection is made of the items' places, and not of the items
            yield from (step for last in part.operands[1:] for step in steps.in_order(last))
        case steps.Apply(_, steps.Derived(_, ap.modify, [_, steps.Step() as selection])):
            yield from steps.in_order(selection)
        case steps.Assign(name=name) | steps.Read(_, name) if is_temporary(name):
            yield part
        case steps.Test(_, condition, keyword="") if _is_implied(condition):
            yield part
        case _ if isinstance(part, BOOKKEEPING) or _is_implied(part):
            yield part


def _is_implied(part: steps.Step) -> bool:
    """Whether it applies a primitive that is not in the text, such as the `≡` of a `:Case`."""
    if not (isinstance(part, steps.Apply) and part.arguments):
        return False
    return any(isinstance(f, steps.Primitive) and f.is_implied for f in part.function.parts())
