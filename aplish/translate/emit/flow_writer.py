"""Flow as Python statements. Each writer adds its own way to write the steps."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypeAlias

from ..ir import steps
from ..ir.flow import Break, Case, Continue, Dispatch, Do, Flow, If, Return, While
from ..ir.steps import Step
from .code import COMPARE, NOT, Code, Statement, code

Written: TypeAlias = Sequence[Code | Statement]  # a Statement is one with a body, such as a `def`


class BlockWriter(ABC):
    line_name = "line"  # the Python name of the next line

    @abstractmethod
    def statement(self, last: Step) -> Written:
        """The Python statements for the APL statement that ends in step `last`."""

    @abstractmethod
    def condition(self, test: Step) -> tuple[Written, Code]:
        """The statements that must come first, and then the Python condition, for a Test."""

    @abstractmethod
    def leave(self, last: Step | None) -> Written:
        """The statements that return the result of `last`, or else the function's result."""

    def block(self, block: list[Flow]) -> list[Statement]:
        return [statement for piece in block for statement in self.piece(piece)]

    def piece(self, piece: Flow) -> list[Statement]:
        match piece:
            case Do([steps.GoTo(number=number)]):
                return beside(piece, [code(f"{self.line_name} = {number}")])
            case Do():
                return beside(piece, self.statement(piece.steps[-1]))
            case Return():
                return beside(piece, self.leave(piece.steps[-1] if piece.steps else None))
            case Break():
                return beside(piece, [code("break")])
            case Continue():
                return beside(piece, [code("continue")])
            case If():
                return self._if(piece)
            case While():
                return self._while(piece)
            case Dispatch(cases):
                name = self.line_name
                head = code(f"while 1 <= {name} <= {cases[-1].number}:")
                loop = Statement(head, body=[self._case(case) for case in cases])
                return [Statement(code(f"{name} = 1")), loop]
        return [Statement(None, piece.line, piece.comment)]

    def _if(self, piece: If) -> list[Statement]:
        before, test = self._test(piece.steps[-1], piece.negated)
        written = beside(piece, [*before, code("if ", test, ":")], self.block(piece.then))
        return written + self._else(piece.otherwise)

    def _else(self, block: list[Flow]) -> list[Statement]:
        written = self.block(block)
        head = written[0].code if len(block) == 1 and isinstance(block[0], If) else None
        if head and head.parts[0] == "if ":
            return [written[0]._replace(code=code("el", head)), *written[1:]]
        return [headed(code("else:"), written)] if written else []

    def _while(self, piece: While) -> list[Statement]:
        start = []
        if piece.steps:
            before, test = self._test(piece.steps[-1], piece.negated)
            if not before:
                return beside(piece, [code("while ", test, ":")], self.block(piece.body))
            line, comment = piece.line, piece.comment
            start = self._if(
                If(piece.steps, not piece.negated, [Break()], line=line, comment=comment)
            )
        comment = "" if start else piece.comment
        return [Statement(code("while True:"), piece.line, comment, start + self.block(piece.body))]

    def _case(self, case: Case) -> Statement:
        test = f"{self.line_name} == {case.number}"
        if case.number != case.after + 1:
            test = f"{case.after} < {self.line_name} <= {case.number}"
        return Statement(code(f"if {test}:"), case.line, case.comment, self.block(case.body))

    def _test(self, test: Step, negated: bool) -> tuple[Written, Code]:
        if isinstance(test, steps.Chosen) and test.number is None:
            return [], code(self.line_name, " is None" if negated else " is not None")
        if isinstance(test, steps.Chosen):
            return [], code(f"{self.line_name} {'!=' if negated else '=='} {test.number}")
        before, truth = self.condition(test)
        return before, code("not ", truth.at_least(COMPARE), precedence=NOT) if negated else truth


def headed(head: Code, body: list[Statement]) -> Statement:
    """A clause such as `else:`. A comment that starts its body, such as :Else, goes beside it."""
    if body and not body[0].code:
        return body[0]._replace(code=head, body=body[1:])
    return Statement(head, body=body)


def beside(piece: Flow, codes: Written, body: list[Statement] | None = None) -> list[Statement]:
    """Statements with the APL of `piece` beside the first, and `body` under the last."""
    written = [c if isinstance(c, Statement) else Statement(c) for c in codes]
    written = [statement._replace(line=statement.line or piece.line) for statement in written]
    written[0] = written[0]._replace(comment=piece.comment or written[0].comment)
    return written if body is None else [*written[:-1], written[-1]._replace(body=body)]
