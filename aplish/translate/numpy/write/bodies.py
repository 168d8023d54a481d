"""A function's flow as Python statements, keeping track of what is known along each path."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ....core.errors import APLError
from ...emit.code import Code, Statement, quoted
from ...ir import flow, steps
from ...ir.flow import Flow, Routine
from ...ir.steps import Step
from ..known.forms import NOTHING
from ..known.state import Conversions, State, joined
from ..known.templates import Free, atom, words
from ..known.values import Fails, Refused, Value, constant, copied, py
from ..rules.logic import facts_from
from . import library
from .expressions import located
from .loops import Loop, beside, written_loop
from .statements import Statements

if TYPE_CHECKING:
    from .functions import Functions
    from .versions import Version

RESULT = "→"  # stands for the function's result, among its variables
KEPT = "so that the caller's later changes reach no global"


class Body:
    """`state` is what is known at the present place, or None if control never gets there."""

    def __init__(
        self,
        functions: Functions,
        f: Routine,
        state: State,
        conversions: Conversions,
        version: Version | None = None,
    ) -> None:
        self.functions, self.f, self.conversions = functions, f, conversions
        self.directory, self.names = functions.directory, functions.directory.names
        self.state: State | None = state
        self.bindings, self.lent = (version.bindings, version.lent) if version else ((), {})
        self.loops: list[Loop] = []
        self.exits: dict[Flow, State] = {}
        self.is_shy = True  # until a result is returned that would be printed
        self.keeps = False  # whether a global may be left with the memory of an argument
        self.line = self.names.fresh("line")
        self.taken = {self.line, *self.directory.visible_in(f), *(self.names[n] for n in self.lent)}

    def lends(self, name: str) -> bool:
        """Whether a callee that reads this variable must be given it, as it is not a global."""
        is_local = name in self.f.locals - self.directory.shadowed(self.f) and bool(self.f.name)
        return bool(self.state) and name[0] != "⎕" and (is_local or name in self.lent)

    def is_private(self, name: str) -> bool:
        """Whether only this function can see how the variable is held."""
        seen_outside = {self.f.result, *self.directory.shadowed(self.f)}
        return bool(self.f.name) and name in self.f.locals - seen_outside

    def start(self, version: Version) -> list[Statement]:
        """Take in the arguments and globals, converting any that a loop will need otherwise."""
        w = Statements(self)
        own = zip(version.parameters, version.arguments, strict=True)
        given = {name: form for name, form in own if name in self.f.arguments}
        for name, form in (version.outside | version.lent | given).items():
            w.state.set(name, form, name)
        with located(self.f.header.whole):
            if "⎕RL" in self.f.declared:
                raise Refused("a local ⎕RL")
            for name in [name for name in w.state.variables if name in self.conversions.wanted]:
                value = w.held(w.read(name), name)
                w.write(self.names[name], " = ", value.code)
                w.bind(name, value, name)
        for label, number in self.directory.scopes.labels_read(self.f).items():
            w.write(f"{self.names[label]} = {number}")
            w.bind(label, constant(number), None)
        self.state = w.state
        return w.statements()

    def copies(self, version: Version) -> list[Statement]:
        """What keeps a caller's later changes to its arrays out of the module's globals."""
        given = dict(zip(version.parameters, version.arguments, strict=True)) | version.lent
        arrays = {self.names[name]: form for name, form in given.items() if not form.scalar}
        copies = [atom(name, " = ", copied(atom(name), form)) for name, form in arrays.items()]
        return [Statement(copy, comment=KEPT) for copy in copies if self.keeps]

    def block(self, block: list[Flow]) -> list[Statement]:
        return [statement for piece in block for statement in self._guarded(piece)]

    def _guarded(self, piece: Flow) -> list[Statement]:
        if self.state is None:
            return self._skipped([piece])
        try:
            return self.piece(piece)
        except Fails as failure:
            error, message = failure.args
            written = [atom("raise ", py(error + "({})", quoted(message)))]
        except APLError as refusal:
            if not self.loops:
                raise
            self.loops[-1].refusals.append(refusal)
            written = []
        self.state = None
        return beside(piece, [Statement(code) for code in written])

    def _skipped(self, block: list[Flow]) -> list[Statement]:
        written = []
        for piece in block:
            if piece.comment:
                unused = "" if isinstance(piece, flow.Note) else "   (not reached by such a call)"
                written.append(Statement(None, piece.line, piece.comment + unused))
            written += [line for inner in piece.blocks for line in self._skipped(inner)]
        return written

    def piece(self, piece: Flow) -> list[Statement]:
        match piece:
            case flow.Do():
                return beside(piece, self._do(piece.steps[-1]))
            case flow.Return():
                return beside(piece, self._return(piece))
            case flow.Break() | flow.Continue():
                is_break = isinstance(piece, flow.Break)
                (self.loops[-1].breaks if is_break else self.loops[-1].continues).append(self.state)
                self.state = None
                return beside(piece, [Statement(atom("break" if is_break else "continue"))])
            case flow.If():
                return self._if(piece)
            case flow.While() | flow.For() | flow.Dispatch():
                return written_loop(self, piece)
            case flow.Try([first, *_]):
                raise first.span.error("NONCE", "trapping an error cannot be written in NumPy")
        return beside(piece, [])

    def writing(self, root: Step | None, write: Callable[[Statements], object]) -> list[Statement]:
        w = Statements(self, root)
        write(w)
        self.functions.compares_letters |= w.compares_letters
        self.state = w.state
        written = w.statements()
        self.note_tolerance(*(s.code for s in written if s.code))
        return written

    def note_tolerance(self, *written: Code) -> None:
        free = (word for code in written for word in words(code) if isinstance(word, Free))
        if self.state and "CT" in library.needed(free):
            tolerance = self.state.variables["⎕CT"].form
            self.functions.tolerances |= {tolerance.low, tolerance.high}

    def _do(self, last: Step) -> list[Statement]:
        match last:
            case steps.Define() | steps.NameFunction():
                self.directory.routines[last.name] = self.directory.defined[last]
                return []
            case steps.GoTo(number=number):
                return [Statement(atom(f"{self.line} = {number}"))]
            case steps.Choose(_, lines, otherwise):
                template = "branch({})" if otherwise is None else f"branch({{}}, {otherwise})"
                return self.writing(
                    None, lambda w: w.write(self.line, " = ", py(template, w.value(lines).loose))
                )
            case steps.Use():
                return self.writing(last, lambda w: w.value(last))
        return self.writing(last, lambda w: w.discard(w.value(last)))

    def _return(self, piece: flow.Return) -> list[Statement]:
        def write(w: Statements) -> None:
            if piece.steps:
                value = w.value(piece.steps[-1])
                with located(piece.steps[-1].span):
                    value = w.held(value, piece)
                w.write("return ", self._apart_from_globals(w, value))
                self.is_shy &= piece.is_shy or (w.is_shy and steps.may_be_shy(piece.steps[-1]))
                w.state.set(RESULT, value.form, piece)
            elif self.f.result in w.state.variables:
                w.write("return ", self._apart_from_globals(w, w.variable(self.f.result)))
                self.is_shy = False
                w.state.variables[RESULT] = w.state.variables[self.f.result]
            else:
                if not (piece.comment and piece.line is self.f.header):  # the closing ∇
                    w.write("return")
                w.state.set(RESULT, NOTHING)

        written = self.writing(
            steps.Use(piece.steps[-1].span, piece.steps[-1]) if piece.steps else None, write
        )
        assert self.state
        self.exits[piece], self.state = self.state, None
        return written

    def _apart_from_globals(self, w: Statements, result: Value) -> Code:
        """A caller may change its result, so that must not be a view of a global."""
        variables = w.state.variables
        arrays = {name for name, v in variables.items() if not v.form.scalar}
        own = {name for name in arrays & self.f.locals if variables[name].owned}
        is_shared = result.shares - own if result.form.regular else result.shares
        exposes = is_shared and arrays - self.f.locals - self.lent.keys()
        return copied(result.code, result.form) if exposes else result.code

    def test(self, test: Step, negated: bool) -> tuple[list[Statement], Value]:
        if isinstance(test, steps.Chosen):
            words = ("is", "is not") if test.number is None else ("!=", "==")
            return [], Value(NOTHING, atom(f"{self.line} {words[not negated]} {test.number}"))
        truth: list[Value] = []
        before = self.writing(None, lambda w: truth.append(w.truth(test, negated)))
        self.note_tolerance(truth[0].code)
        return before, truth[0]

    def _if(self, piece: flow.If) -> list[Statement]:
        before, truth = self.test(piece.steps[-1], piece.negated)
        if truth.literal is not None:  # such as a test of a rank, or of ⎕NC
            live, dead = (piece.then, piece.otherwise)[:: 1 if truth.literal else -1]
            always = [*before, Statement(None)] if before else []
            return beside(piece, always) + self._skipped(dead) + self.block(live)
        other = self.parted(truth)
        head = Statement(atom("if ", truth.code, ":"), body=self.block(piece.then))
        written, end, self.state = beside(piece, [*before, head]), self.state, other
        if piece.otherwise:
            written += _else(self.block(piece.otherwise))
        self.state = joined([end, self.state])
        return written

    def parted(self, truth: Value) -> State:
        """Go on where `truth` holds, and give the state where it does not."""
        assert self.state
        other = self.state.copy()
        self.state.facts |= facts_from(truth, holds=True)
        other.facts |= facts_from(truth, holds=False)
        return other


def _else(block: list[Statement]) -> list[Statement]:
    match block:
        case [Statement(Code(("if ", *test))) as head, *rest] if all(map(_continues, rest)):
            return [head._replace(code=atom("elif ", *test)), *rest]
    return [Statement(atom("else:"), body=block)]


def _continues(statement: Statement) -> bool:
    return not statement.code or statement.code.parts[0] in ("elif ", "else:")
