"""A listing as the text of a module that needs only NumPy."""

import builtins
import contextlib
import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ....core.arrays import Value
from ....core.errors import APLError
from ....core.settings import deeper
from ...emit.code import PythonBlock, Statement
from ...emit.layout import Row, lay_out
from ...emit.spelling import first_free
from ...ir import flow, steps
from ...ir.scopes import direct_effects
from ...ir.steps import Step
from ...program import Program
from ..example import Call, Example
from ..known.conditions import Assumptions, Condition, assuming
from ..known.forms import FieldForms, Form, form_of
from ..known.state import MOST_PASSES, Conversions, State, current_settings, joined
from ..known.templates import Free, Respell, respelled
from ..known.values import Fails
from . import library
from .argument_checks import as_list_if_alike, checked_arguments, form_for, with_letters
from .bodies import Body
from .expressions import located
from .functions import Functions
from .statements import Statements
from .versions import Version, VersionName, refusals_in, versions_called, words_in

RECURSION_ROOM = 500  # for `deeper`: enough to write a chain of some 300 calls


class Place(NamedTuple):
    """Where a step's NumPy is: in `rows[row].text[start:end]`."""

    row: int
    start: int
    end: int


class NumPyModule:
    """The NumPy for `Program.of(listing, example)`. It has not been checked.

    `text` is the module. `rows` are its lines, each with the APL `line` that it comes from.
    `places` says where each step of the program is in them. If it is `idiomatic`, `assumed` are the
    conditions under which it is the APL, and `check` puts them in its docstring. `refusals` are
    the lines that the example does not reach and that have no NumPy, each with the reason.
    """

    def __init__(
        self, program: Program, example: str, names: Mapping[str, Value], idiomatic: bool = False
    ) -> None:
        self.program, self.example = program, Example(program, example, names)
        self.idiomatic = idiomatic
        self.stored: FieldForms = {}  # what each field is given, by the function that does so
        for _ in range(MOST_PASSES):  # a field may be read before it is known what it is given
            before = dict(self.stored)
            self.write()
            if self.stored == before:
                break

    def write(self, enforced: Iterable[Condition] = (), remarks: Sequence[list[str]] = ()) -> None:
        """Write it afresh, with these conditions enforced and more paragraphs in its docstring."""
        self.functions = Functions(self.example, self.stored)
        self.symbols = self.functions.symbols
        self.pieces = [piece for piece in self.program.main.body if self._is_listed(piece)]
        self.called_by_example: dict[Version, Call] = {}
        self.inputs: set[str] = set()  # the globals that the module's user is to supply
        self.names: dict[Version, str] = {}  # in Python
        self.enforced, self.remarks = frozenset(enforced), remarks
        assumptions = Assumptions(self.program.main.header, self.enforced)
        try:
            with deeper(RECURSION_ROOM), assuming(assumptions if self.idiomatic else None):
                self._write()
        except RecursionError:
            raise APLError("LIMIT ERROR", "it is nested too deep to write in NumPy") from None
        self.assumed = list(dict.fromkeys(assumptions.made))

    def _write(self) -> None:
        main = self._main()
        self.has_lines = any(statement.code for statement in main)
        if not self.called_by_example and not self.has_lines:
            raise APLError("DOMAIN ERROR", "the example calls none of the listing's functions")
        blocks = [*self._definitions(main), *([main] if self.has_lines else [])]
        self.rows = self._rows(blocks)
        found = refusals_in(word for block in blocks for word in words_in(block))
        listed = [error for _, error in self.program.refusals]
        self.refusals = [*{r.span: r.error for r in found if r.error not in listed}.items()]

    @property
    def places(self) -> dict[Step, Place]:
        return _places(self.rows, self.program)

    @property
    def text(self) -> str:
        return "".join(f"{row.text}\n" for row in self.rows)

    @property
    def left_out(self) -> list[str]:
        """The functions that the example does not reach."""
        written = {version.routine for version in self.names}
        outermost = self.symbols.defined.keys() & self.program.main.contents
        return sorted(s.assigned[0] for s in outermost if self.symbols.defined[s] not in written)

    def _is_listed(self, piece: flow.Flow) -> bool:
        """Whether a piece belongs in the module. Of the example, only definitions do."""
        is_definition = isinstance(piece, flow.Do) and piece.steps[-1] in self.symbols.defined
        return is_definition or piece.line not in self.example.lines

    def _main(self) -> PythonBlock:
        """Write the lines outside functions, and the functions that they and the example call."""
        conversions, scopes = Conversions(), self.symbols.scopes
        reads = scopes.effects(flow.contents_of(self.pieces)).reads
        given = {n: form_of(a) for n, a in self.example.names.items() if n in reads}
        spelled = [self.symbols.names[name] for name in given]
        for _ in range(MOST_PASSES):
            conversions.has_learnt = False
            state = State()
            for name, form in given.items():
                state.set(name, form)
            state.set_settings(self.example.settings or current_settings())
            body = Body(self.functions, self.program.main, state, conversions)
            main = checked_arguments(spelled, spelled, list(given.values()))
            main += body.block(self.pieces)
            self._write_example_calls(body)
            if not conversions.has_learnt:
                self.inputs |= given.keys()
                headers = {step.span.line for step in self.symbols.defined}
                return [s for s in main if s.code or s.line not in headers]
        raise APLError("NONCE ERROR", "a global whose kind keeps changing has no NumPy")

    def _write_example_calls(self, body: Body) -> None:
        """Write the functions that the example calls, so that a user can call them in any order."""
        start = body.state or State()
        example = [piece for piece in self.program.main.body if not self._is_listed(piece)]
        changed = direct_effects(flow.contents_of(example)).writes
        for call in self.example.calls:
            reads = self.symbols.scopes.outside[call.name].reads
            for name in sorted(reads & call.variables.keys()):
                if name not in start.variables or name in changed - self.inputs:
                    start.set(name, form_of(call.variables[name]))
                    self.inputs.add(name)
        for _ in range(MOST_PASSES):
            self.called_by_example = {}
            later = joined([start, *(self._write_call(body, start, c) for c in self.example.calls)])
            if not later or _layouts(later) == _layouts(start):
                return
            start = later

    def _write_call(self, body: Body, start: State, call: Call) -> State:
        """Write the function for one of the example's calls, and give the state after it.

        Python's "a" is a lone character, where "ab" is a vector. If the code would tell those
        apart, try to write it for both.
        """

        def written_for(forms: list[Form]) -> tuple[Version, State]:
            body.state = start.copy()
            body.state.set_settings(call.settings)
            w, header = Statements(body), self.symbols.routines[call.name].header
            try:
                with located(header.whole):
                    version = w.version_for(self.symbols.routine(call.name), forms, (), {})
                    self.functions.insist_on_repeating(version)
            except Fails:  # the example gave an answer, so some rule has no NumPy for this case
                span = self.functions.failure or header.whole
                reason = f"{span.text} cannot be written in NumPy for arguments like these"
                raise span.error("NONCE", reason) from None
            return version, w.state

        forms = list(map(form_for, call.arguments))
        contents = self.symbols.routines[call.name].contents
        if not any(isinstance(step, steps.Unpack) for step in contents):
            forms = list(map(as_list_if_alike, forms))
        version, after = written_for(forms)
        if self.functions.compares_letters and not self.idiomatic:
            with contextlib.suppress(APLError):
                version, after = written_for(list(map(with_letters, forms)))
        self.called_by_example.setdefault(version, call)
        return after

    def _definitions(self, main: PythonBlock) -> list[PythonBlock]:
        """A `def` for each version that is used. A second one of a function gets a number."""
        used = [*self.called_by_example, *versions_called(words_in(main))]
        for version in used:  # the list grows as it is read
            used += [callee for callee in versions_called(version.words) if callee not in used]
        written: dict[tuple[object, ...], tuple[Version, PythonBlock]] = {}
        for version in dict.fromkeys(used):
            name, accepted = self._name_for(version), self.functions.accepted(version)
            inputs = self.inputs if version in self.called_by_example else set()
            words = words_in(version.definition(self.symbols, "", accepted, inputs))
            key = (version.routine, *words, *versions_called(version.words))
            if key not in written:  # versions whose text is the same share a `def`
                written[key] = version, version.definition(self.symbols, name, accepted, inputs)
            self.names[version] = self.names.get(written[key][0], name)
        ordered = sorted(written.values(), key=lambda pair: pair[0].routine.header.row)
        return [definition for _, definition in ordered]

    def _name_for(self, version: Version) -> str:
        f, names = version.routine, self.symbols.names
        is_inner = f not in (self.symbols.routines.get(name) for name in self.program.roles)
        taken = {*self.names.values(), *(self.symbols.outermost if is_inner else ())}
        name = names[f.name]
        numbered = (names.fresh(f"{name}_{i}") for i in itertools.count(2))
        return first_free(itertools.chain([name], numbered), taken)

    def _rows(self, blocks: list[PythonBlock]) -> list[Row]:
        free = library.needed(w for block in blocks for w in words_in(block) if isinstance(w, Free))
        spelling = {name: self._spelled(name) for name in free}
        if any(spelled.startswith("builtins.") for spelled in spelling.values()):
            spelling["builtins"] = "builtins"

        def spell(word: str) -> str:
            if isinstance(word, VersionName):
                return self.names[word.version]
            return spelling[word] if isinstance(word, Free) else word

        self.link = spelling.get("RL")  # the module's name for ⎕RL, if it has any use for it
        constants = {"CT": self._tolerance(), "RL": self.example.settings.get("⎕RL", 0)}
        constants["LONE"] = self.functions.compares_letters
        if "CT" in free and constants["CT"] > 2**-53:  # larger integers are tolerantly equal
            constants["EXACT"] = round(1 / constants["CT"])
        top = library.preamble(set(spelling), spelling.__getitem__, constants)
        rows = [Row(line) for line in f"{self._docstring()}\n\n{top}".strip().splitlines()]
        for block in blocks:
            rows += [Row(""), Row(""), *lay_out(_respelled(block, spell))]
        return rows

    def _spelled(self, name: str) -> str:
        """The name for an import, a helper or a built-in. The listing may have taken its own."""
        ours = self.symbols.names.fresh(name)
        return f"builtins.{name}" if ours != name and hasattr(builtins, name) else ours

    def _tolerance(self) -> float:
        one, *others = self.functions.tolerances or [self.example.settings.get("⎕CT", 0)]
        if others:
            raise APLError("NONCE ERROR", "more than one ⎕CT cannot be written in NumPy")
        return one

    def _docstring(self) -> str:
        dialect = "Dyalog APL" if self.program.dialect.is_dyalog else "APL2"
        lines = [f"Translated from {dialect} to NumPy by aplish."]
        if inputs := ", ".join(self.symbols.names[name] for name in sorted(self.inputs)):
            lines += ["", f"It reads globals that it does not set: {inputs}."]
        lines += [line for paragraph in self.remarks if paragraph for line in ["", *paragraph]]
        text = "\n".join([*lines, ""] if lines[1:] else lines)
        return '"""' + text.replace("\\", "\\\\").replace('"""', r'""\"') + '"""'


def _layouts(state: State) -> dict[str, object]:
    return {name: (v.form.layout, v.sources) for name, v in state.variables.items()}


def _respelled(statements: Sequence[Statement], spell: Respell) -> PythonBlock:
    return [
        s._replace(
            code=s.code and respelled(s.code, spell), body=s.body and _respelled(s.body, spell)
        )
        for s in statements
    ]


def _places(rows: Sequence[Row], program: Program) -> dict[Step, Place]:
    """Where each step is in the text.

    A step may have no text of its own, being a folded constant or part of an idiom. It then has the
    place of the step that takes its result.
    """
    places: dict[Step, Place] = {}
    for number, row in enumerate(rows):
        for start, end, step in row.marks:
            if isinstance(step, Step):
                old = places.get(step, Place(number, start, end))
                if old.row == number:
                    places[step] = Place(number, min(start, old.start), max(end, old.end))
    for step in reversed(program.all_steps):
        if step in places:
            for operand in steps.taken_by(step):
                places.setdefault(operand, places[step])
    return places
