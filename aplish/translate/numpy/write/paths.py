"""Branches, and what is known of the variables along each path.

`state` is what is known at the place being written. Each arm of an `if` starts from a copy, and
after the `if` only what holds on both is kept. Code that no path reaches is left as comments.
"""

from collections.abc import Iterable

from ....core.errors import APLError
from ...emit.code import Code, PythonBlock, Statement, code, compound, from_line, quoted, simple
from ...emit.flow_writer import BlockWriter
from ...ir import flow, steps
from ...ir.flow import Flow
from ..known.forms import NOTHING
from ..known.state import State, joined
from ..known.templates import Free, words
from ..known.values import Fails, Value, py
from ..rules.logic import facts_from
from . import library
from .scope import FunctionScope
from .statements import Statements
from .versions import Refusal, words_in


class PathWriter(FunctionScope, BlockWriter):
    def piece(self, piece: Flow) -> PythonBlock:
        if self.state is None:
            return _unreached([piece])
        try:
            return super().piece(piece)
        except Fails as failure:  # APL is sure to give an error here, so the Python raises one
            error, message = failure.args
            self.module.failure = failure.span
            written = [simple("raise ", py(error + "({})", quoted(message)))]
        except APLError as refusal:
            if not any(step in self.module.seen for step in flow.contents_of([piece])):
                return self._refused(piece, refusal)
            if not self.loops:
                raise
            self.current_loop.refusals.append(refusal)
            written = []
        self.state = None
        return self.beside(piece, written)

    def _refused(self, piece: Flow, error: APLError) -> PythonBlock:
        """A `raise`, for a piece that has no NumPy and that the example does not reach."""
        message = Refusal(quoted(f"{error.name}: {error.reason}"))
        message.span, message.error = (piece.line or self.f.header).whole, error
        self.state = None
        raising = simple("raise ", py("NotImplementedError({})", code(message)))
        return self.beside(piece, [raising]) + _unreached([p for b in piece.blocks for p in b])

    def beside(self, piece: Flow, written: PythonBlock) -> PythonBlock:
        """The APL goes beside the last statement, after any checks."""
        *others, last = written or [Statement(None)]
        if not (last.code or piece.comment):
            return others
        return from_line(piece.line, [*others, last._replace(comment=piece.comment)])

    def finished(self, w: Statements) -> PythonBlock:
        """What `w` has written. From here on, its state is the function's."""
        self.module.compares_letters |= w.compares_letters
        self.state = w.state
        written = w.statements()
        self.note_tolerance(words_in(written))
        return written

    def note_tolerance(self, written: Iterable[str]) -> None:
        """If the code calls a helper that compares tolerantly, note the ⎕CT in force here."""
        free = (word for word in written if isinstance(word, Free))
        if self.state and "CT" in library.needed(free):
            tolerance = self.state.variables["⎕CT"].form
            self.module.tolerances |= {tolerance.low, tolerance.high}

    def condition(self, test: steps.Step, negated: bool) -> tuple[PythonBlock, Value]:
        """The statements that must come first, and then the Python condition."""
        if isinstance(test, steps.Chosen):
            return [], Value(NOTHING, code(self.line_test(test, negated)))
        w = Statements(self)
        truth = w.truth(test, negated)
        before = self.finished(w)
        self.note_tolerance(words(truth.code))
        return before, truth

    def assume(self, truth: Value) -> State:
        """Go on where `truth` holds, and give the state where it does not."""
        assert self.state
        other = self.state.copy()
        self.state.facts |= facts_from(truth, holds=True)
        other.facts |= facts_from(truth, holds=False)
        return other

    def if_(self, piece: flow.If) -> PythonBlock:
        before, truth = self.condition(piece.steps[-1], piece.negated)
        if truth.literal is not None:  # known already, as a test of a rank or of ⎕NC is
            arms = piece.then, piece.otherwise
            live, dead = arms if truth.literal else reversed(arms)
            comment = self.beside(piece, [*before, Statement(None)])
            return comment + _unreached(dead) + self.block(live)
        if_false = self.assume(truth)
        head = compound("if ", truth.code, body=self.block(piece.then))
        written = self.beside(piece, [*before, head])
        after_then, self.state = self.state, if_false
        if piece.otherwise:
            written += _else(self.block(piece.otherwise))
        self.state = joined([after_then, self.state])
        return written

    def try_(self, piece: flow.Try) -> PythonBlock:
        raise piece.steps[0].span.error("NONCE", "trapping an error cannot be written in NumPy")


def _unreached(block: list[Flow]) -> PythonBlock:
    written = []
    for piece in flow.pieces_in(block):
        if piece.comment:
            remark = "" if isinstance(piece, flow.Note) else "   (not reached by such a call)"
            written.append(Statement(None, piece.line, piece.comment + remark))
    return written


def _else(block: PythonBlock) -> PythonBlock:
    match block:
        case [Statement(Code(("if ", *test))) as head, *rest] if all(map(_continues_if, rest)):
            return [head._replace(code=code("elif ", *test)), *rest]
    return [compound("else", body=block)]


def _continues_if(statement: Statement) -> bool:
    return not statement.code or statement.code.parts[0] in ("elif ", "else")
