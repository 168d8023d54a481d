"""A function's flow as numbered lines, which is what a branch can go to.

A control structure stays whole unless a branch enters or leaves it. Then it is taken apart into
tests and jumps. A place in the middle of line 3 becomes a line of its own, such as 3.001.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import aplish as ap

from ..ir import steps
from ..ir.flow import Break, Continue, Do, Flow, For, If, Start, While, annotated, pieces_in
from ..ir.steps import Step, applied, in_order
from ..parse import tree
from ..read.source import Line, Span
from .control_structures import Jump
from .lowering import Lowering


class Goto(NamedTuple):
    """A jump to `target`: always, or if `test` gives `taken_if`."""

    target: Line
    test: list[Step] | None = None
    taken_if: bool = True


Statement: TypeAlias = tree.Branch | Goto | Flow


class Flattener:
    """`is_target` tells whether a branch may go to a line."""

    def __init__(self, lowering: Lowering, is_target: Callable[[Line], bool]) -> None:
        self.lowering, self.is_target = lowering, is_target
        self.lines: dict[Line, list[Statement]] = {}
        self.line = lowering.f.header

    def add(self, block: list[Flow], loop: tuple[Line, Line] | None = None) -> None:
        """`loop` is where :Continue and :Leave go."""
        for piece in block:
            if isinstance(piece, Start) and piece.line:
                self.line, self.lines[piece.line] = piece.line, []
            elif isinstance(piece, Jump):
                self.lines[self.line].append(piece.branch)
            elif isinstance(piece, Continue | Break) and loop:
                self.lines[self.line].append(Goto(loop[isinstance(piece, Break)]))
            elif self.is_closed(piece):
                self.lines[self.line] += annotated([piece])
            else:
                self.take_apart(piece, loop)

    def is_closed(self, piece: Flow) -> bool:
        """Whether control can only come in at the top, and go out at the bottom or return."""
        for inner in pieces_in([piece]):
            if isinstance(inner, Jump):
                return False
            if isinstance(inner, Start) and inner.line and self.is_target(inner.line):
                return False
        return not leaves_a_loop([piece])

    def take_apart(self, piece: Flow, loop: tuple[Line, Line] | None) -> None:
        middle, end = Line("", 0), Line("", 0)
        match piece:
            case If(test, negated, then, otherwise):
                self.lines[self.line].append(Goto(middle, test, negated))
                self.add(then, loop)
                self.lines[self.line] += [Goto(end)] if otherwise else []
                self.place(middle)
                self.add(otherwise, loop)
            case While(test, negated, body):
                self.place(middle)
                self.lines[self.line] += [Goto(end, test, negated)] if test else []
                self.add(body, (middle, end))
                self.lines[self.line].append(Goto(middle))
            case For([*_, steps.Loop() as head], body):
                self.add(self.as_while(head, body), loop)
            case _:
                raise (piece.line or self.line).refusal("this branch into or out of :Trap")
        self.place(end)

    def place(self, line: Line) -> None:
        here = self.line
        line.row, line.function, line.number = here.row, here.function, round(here.number + 1e-3, 3)
        if line.number % 1 == 0:
            raise here.error("LIMIT", "the line has too many control structures")
        self.line, self.lines[line] = line, []

    def as_while(self, head: steps.Loop, body: list[Flow]) -> list[Flow]:
        span, rest = head.span, self.lowering.scope.fresh("rest")

        def of_rest(function: object, *left: Step) -> Step:
            return applied(span, function, *left, steps.Read(span, rest))

        start = _assignment(span, rest, applied(span, ap.ravel, head.value))
        take = _assignment(span, head.name, of_rest(ap.first))
        drop = _assignment(span, rest, of_rest(ap.drop, steps.Constant(span, 1)))
        test = steps.Test(span, of_rest(ap.tally), any_item=False, taken_if=True)
        return [start, While(in_order(test), False, [take, drop, *body], line=span.line)]


def _assignment(span: Span, name: str, value: Step) -> Flow:
    return Do(in_order(steps.Assign(span, value, name)), line=span.line)


def leaves_a_loop(block: list[Flow]) -> bool:
    """Whether `block` has a :Leave or :Continue of a loop that is around it."""
    return any(
        isinstance(piece, Break | Continue)
        or (not isinstance(piece, While | For) and any(map(leaves_a_loop, piece.blocks)))
        for piece in block
    )
