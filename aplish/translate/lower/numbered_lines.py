"""A function's flow as numbered lines, which is what a branch can go to.

A control structure stays whole unless a branch enters or leaves it. Then it is taken apart into
tests and jumps. A place in the middle of line 3 becomes a line of its own, such as 3.001.
"""

from collections.abc import Callable

import aplish as ap

from ..ir import flow, steps
from ..ir.flow import Break, Continue, Flow, For, If, Note, Start, While
from ..ir.steps import Step, applied, in_order
from ..parse import tree
from ..read.source import Line
from ..record import Record
from .control_structures import Jump
from .lowering import Lowering


class Goto(Record):
    """A jump to `target`: always, or if `test` gives `taken_if`."""

    target: Line
    test: list[Step] | None = None
    taken_if: bool = True


Statement = tree.Branch | Goto | Flow


class Flattener:
    """Gathers the statements of each line. `is_target` says whether a branch may go to a line."""

    def __init__(self, lowering: Lowering, is_target: Callable[[Line], bool]) -> None:
        self.lowering, self.is_target = lowering, is_target
        self.lines: dict[Line, list[Statement]] = {}
        self.line = lowering.f.header  # the latest
        self.statements: list[Statement] = []  # of that line

    def add(self, block: list[Flow], loop: tuple[Line, Line] | None = None) -> None:
        """In a loop that has been taken apart, `loop` is where :Continue and :Leave go."""
        for piece in block:
            if piece.jump and not self.is_closed(piece):
                self.statements.append(Note(line=piece.line, jump=piece.jump))
            if isinstance(piece, Start):
                self.start(piece.line)
            elif isinstance(piece, Jump):
                self.statements.append(piece.branch)
            elif isinstance(piece, Continue | Break) and loop:
                top, end = loop
                self.statements.append(Goto(end if isinstance(piece, Break) else top))
            elif self.is_closed(piece):
                self.statements += flow.with_comments([piece])
            else:
                self.take_apart(piece, loop)

    def is_closed(self, piece: Flow) -> bool:
        """Whether control can only come in at the top, and go out at the bottom or return."""
        for inner in flow.pieces_in([piece]):
            if isinstance(inner, Jump):
                return False
            if isinstance(inner, Start) and self.is_target(inner.line):
                return False
        return not flow.leaves_a_loop(piece)

    def take_apart(self, piece: Flow, loop: tuple[Line, Line] | None) -> None:
        middle, end = Line("", 0), Line("", 0)  # to jump to; `insert` gives each its number
        match piece:
            case If(test, negated, then, otherwise):
                self.statements.append(Goto(middle, test, negated))
                self.add(then, loop)
                if otherwise:
                    self.statements.append(Goto(end))
                self.insert(middle)
                self.add(otherwise, loop)
            case While(test, negated, body):
                self.insert(middle)
                if test:
                    self.statements.append(Goto(end, test, negated))
                self.add(body, (middle, end))
                self.statements.append(Goto(middle))
            case For([*_, steps.Loop() as head], body):
                self.add(self.as_while(head, body), loop)
            case _:
                raise (piece.line or self.line).refusal("this branch into or out of :Trap")
        self.insert(end)

    def start(self, line: Line) -> None:
        self.line = line
        self.statements = self.lines[line] = []

    def insert(self, line: Line) -> None:
        """Start a line that is not in the text, with a number just after the latest."""
        line.row, line.function = self.line.row, self.line.function
        line.number = round(self.line.number + 0.001, 3)
        if line.number % 1 == 0:
            raise self.line.error("LIMIT", "the line has too many control structures")
        self.start(line)

    def as_while(self, head: steps.Loop, body: list[Flow]) -> list[Flow]:
        """`:For x :In v` as `rest←,v ⋄ :While ≢rest ⋄ x←↑rest ⋄ rest←1↓rest`."""
        span, rest = head.span, self.lowering.scope.fresh("rest")

        def of_rest(function: object, *left: Step) -> Step:
            return applied(span, function, *left, steps.Read(span, rest))

        start, take, drop = flow.as_statements(
            steps.Assign(span, applied(span, ap.ravel, head.value), rest),
            steps.Assign(span, of_rest(ap.first), head.name),
            steps.Assign(span, of_rest(ap.drop, steps.Constant(span, 1)), rest),
        )
        test = steps.Test(span, of_rest(ap.tally))
        return [start, While(in_order(test), False, [take, drop, *body], line=span.line)]
