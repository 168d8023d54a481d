"""The walk over flow that all three writers take.

`FlowWalker` sends each kind of flow to the method that writes it. The runner's compiler, whose
Python nobody reads, builds on that directly. `BlockWriter` adds what the port and the NumPy writer
share: they give Statements, with the APL beside them as comments.

A function whose branches cannot become `if` and `while` is a Dispatch. It keeps the number of the
next line in a variable:

    line = 1
    while 1 <= line <= 3:
        if line == 1:
            ...
"""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from ..ir import flow, steps
from ..ir.flow import Flow
from .code import Code, PythonBlock, Statement, code, compound, simple

Written = TypeVar("Written")


class FlowWalker(ABC, Generic[Written]):
    line_name = "line"  # of the Python variable that holds the number of the next line

    def piece(self, piece: Flow) -> Written:
        match piece:
            case flow.Do():
                return self.do(piece)
            case flow.Return():
                return self.return_(piece)
            case flow.If():
                return self.if_(piece)
            case flow.While():
                return self.while_(piece)
            case flow.For():
                return self.for_(piece)
            case flow.Try():
                return self.try_(piece)
            case flow.Dispatch(cases):
                return self.dispatch(piece, f"while 1 <= {self.line_name} <= {cases[-1].number}")
            case flow.Break():
                return self.jump(piece, "break")
            case flow.Continue():
                return self.jump(piece, "continue")
        return self.note(piece)

    @abstractmethod
    def do(self, piece: flow.Do) -> Written: ...

    @abstractmethod
    def return_(self, piece: flow.Return) -> Written: ...

    @abstractmethod
    def if_(self, piece: flow.If) -> Written: ...

    @abstractmethod
    def while_(self, piece: flow.While) -> Written: ...

    @abstractmethod
    def for_(self, piece: flow.For) -> Written: ...

    @abstractmethod
    def try_(self, piece: flow.Try) -> Written: ...

    @abstractmethod
    def dispatch(self, piece: flow.Dispatch, head: str) -> Written: ...

    @abstractmethod
    def jump(self, piece: Flow, keyword: str) -> Written: ...

    @abstractmethod
    def note(self, piece: Flow) -> Written:
        """A line of APL that has only a comment."""

    def case_head(self, case: flow.Case, is_one_line: bool = False) -> str:
        if is_one_line:
            return f"if {self.line_name} == {case.number}"
        return f"if {case.after} < {self.line_name} <= {case.number}"

    def line_test(self, test: steps.Chosen, negated: bool = False) -> str:
        """The condition that a branch has chosen a certain line, or any line at all."""
        if test.number is None:
            return f"{self.line_name} {'is' if negated else 'is not'} None"
        return f"{self.line_name} {'!=' if negated else '=='} {test.number}"


def body_with_exit(loop: flow.While) -> list[Flow]:
    """The body for `while True`. It starts with the loop's test, as an `if` that breaks."""
    if not loop.steps:
        return loop.body
    leave = flow.If(loop.steps, not loop.negated, [flow.Break()])
    leave.line, leave.comment = loop.line, loop.comment
    return [leave, *loop.body]


class BlockWriter(FlowWalker[PythonBlock]):
    @abstractmethod
    def statement(self, last: steps.Step) -> PythonBlock:
        """The Python for the APL statement that ends in the step `last`."""

    @abstractmethod
    def while_condition(self, loop: flow.While) -> Code | None:
        """The loop's test as one expression, or None if it cannot stand after `while`."""

    @abstractmethod
    def beside(self, piece: Flow, written: PythonBlock) -> PythonBlock:
        """The statements written for `piece`, with its APL as the comment of one of them."""

    @abstractmethod
    def is_one_line(self, case: flow.Case) -> bool:
        """Whether to test for a case with `line == 5`, and not with `2 < line <= 5`."""

    def block(self, block: list[Flow]) -> PythonBlock:
        return [statement for piece in block for statement in self.piece(piece)]

    def do(self, piece: flow.Do) -> PythonBlock:
        last = piece.steps[-1]
        if isinstance(last, steps.GoTo):
            return self.beside(piece, [simple(f"{self.line_name} = {last.number}")])
        return self.beside(piece, self.statement(last))

    def while_(self, piece: flow.While) -> PythonBlock:
        test = self.while_condition(piece) if piece.steps else code("True")
        if test:
            return self.beside(piece, [compound("while ", test, body=self.block(piece.body))])
        loop = compound("while True", body=self.block(body_with_exit(piece)))
        return [loop._replace(line=piece.line)]

    def dispatch(self, piece: flow.Dispatch, head: str) -> PythonBlock:
        cases = [self.case(case) for case in piece.cases]
        return [simple(f"{self.line_name} = 1"), compound(head, body=cases)]

    def case(self, case: flow.Case) -> Statement:
        written = compound(self.case_head(case, self.is_one_line(case)), body=self.block(case.body))
        return written._replace(line=case.line, comment=case.comment)

    def jump(self, piece: Flow, keyword: str) -> PythonBlock:
        return self.beside(piece, [simple(keyword)])

    def note(self, piece: Flow) -> PythonBlock:
        return self.beside(piece, [])
