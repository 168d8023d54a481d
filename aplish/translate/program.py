"""APL text, taken through every pass: all that a writer or the runner needs."""

import functools
import itertools
from collections import ChainMap
from collections.abc import Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field

from ..core.errors import APLError
from .choosing import Choice, Chooser
from .dialects.apl2 import APL2
from .dialects.dialect import Dialect
from .dialects.dyalog import DIVISIONS
from .ir import steps
from .ir.clashes import Clashes
from .ir.flow import Do, Flow, Routine, Start, annotated
from .ir.hiding import borrow_outer_values
from .ir.scopes import Effects, Scopes
from .lower import tradfns
from .lower.control_structures import Reader
from .lower.keywords import Item
from .lower.lowering import Lowering, Survey
from .parse import names
from .parse.names import Role, Scope
from .parse.namespaces import unwrapped
from .parse.parser import Parser
from .read.listing import Definition, Part, Row, read_listing, rows_of
from .read.source import DyalogOnly, Line
from .read.tokens import Kind, Token, statements

TAKE_AN_ARRAY_OPERAND = {*"∘⍤⍣@⌺⍠", "⎕R", "⎕S"}  # on their right


@dataclass
class Known:
    """What a workspace knows about the text that it is given."""

    roles: dict[str, Role] = field(default_factory=dict)  # of all its functions and operators
    effects: dict[str, Effects] = field(default_factory=dict)  # of those that are ready to run
    texts: dict[str, Part] = field(default_factory=dict)  # that define them, the oldest first
    aliased: set[str] = field(default_factory=set)  # as in a Survey
    sets_origin: bool = False
    sets_division: bool = False
    has_run: bool = False
    namespace: str = ""  # the name of the script's, if there was one


class Program:
    """`main` is the text itself, in order, with a Define step wherever a function stands.

    `earlier` are definitions from a workspace that are to be translated again with it.
    """

    def __init__(
        self,
        parts: Sequence[Part],
        dialect: Dialect = APL2,
        earlier: Sequence[Part] = (),
        known: Known | None = None,
    ) -> None:
        known = known or Known()
        self.parts, self.namespace = unwrapped(parts, dialect, known.namespace)
        self.dialect = dialect
        self.notes: list[str] = []  # on how the dialect was chosen
        self.may_be_dyalog = False  # whether it was taken as APL2 only for want of a sign
        self.roles = ChainMap(names.roles(self.parts), known.roles)
        self.sets_origin = known.sets_origin or any(names.may_set("⎕IO", p) for p in parts)
        self.sets_division = known.sets_division or any(names.may_set("⎕DIV", p) for p in parts)
        self.texts: dict[tuple[str, Line], Part] = {}  # of each definition, by name and line
        size = sum(len(row.tokens) for part in (*parts, *earlier) for row in rows_of(part))
        self._serial = itertools.count(1)
        if dialect.is_dyalog:
            self._find_tacit_functions()
        kept = [text for name, text in known.texts.items() if name not in self.roles.maps[0]]
        dels = {f.name: f for f in (*kept, *self.parts) if isinstance(f, Definition)}
        inverted = {name for part in (*parts, *earlier) for name in names.inverted(part)}
        self._survey = Survey(dels, known.aliased, inverted, work=100_000 + 64 * size)
        self.main, self.final_dialect = self._outside(self.parts, dialect, self.roles)
        self.main.errors += _late_clears(self.parts, known.has_run)
        if self.main.errors:
            raise min(self.main.errors, key=lambda error: not isinstance(error, DyalogOnly))
        self.earlier, _ = self._outside(earlier, self.final_dialect, self.roles.new_child())
        self.functions = [*self.main.inner, *self.earlier.inner]  # all of them, named or not
        if self.sets_division:
            self._follow_division_method()
        self.scopes = Scopes([self.main, self.earlier, *self.functions], known.effects)
        for f in reversed(self.functions):  # the inner ones first
            if f.hides and f.inner and borrow_outer_values(f, self.scopes):
                self.scopes = Scopes(list(self.scopes.own), known.effects)
        clashes = Clashes(self.scopes, set(dels))
        for f in (self.main, *self.functions):
            f.errors += clashes.of(f)
        if self.main.errors:
            raise self.main.errors[0]

    @classmethod
    def read(cls, *texts: str, dialect: Choice = None) -> "Program":
        """The program of texts that follow one another. Its functions may have `errors`."""
        parts = read_listing(*texts)
        return Chooser(dialect).translate(parts, functools.partial(cls, parts))

    @classmethod
    def of(cls, *texts: str, dialect: Choice = None) -> "Program":
        """As `read`, but any error is raised."""
        return cls.read(*texts, dialect=dialect).checked()

    @property
    def effects(self) -> Effects:
        """The global names that a run may read, write and call, through its functions too."""
        return self.scopes.effects(self.main.contents)

    def checked(self) -> "Program":
        """This program, if all its functions could be translated."""
        for f in self.functions:
            if f.errors:
                raise f.errors[0]
        return self

    def _follow_division_method(self) -> None:
        for f in (self.main, self.earlier, *self.functions):
            for part in f.contents:
                if isinstance(part, steps.Primitive):
                    part.function = DIVISIONS.get(part.function, part.function)

    def _find_tacit_functions(self) -> None:
        """`a←b c` names a function if it ends in one. Only a parse can tell."""
        for part in self.parts:
            local = dict.fromkeys(part.locals, Role.ARRAY) if isinstance(part, Definition) else {}
            scope = Scope(ChainMap(dict(local), self.roles), self._serial)
            for tokens in (s for row in rows_of(part) for s in statements(row.tokens)):
                if name := names.assigned_by(tokens):
                    try:
                        Parser(scope, self.dialect).statement(tokens)
                    except APLError as error:
                        if _is_refused_function(tokens, error, scope) and name not in self.roles:
                            scope.bind(name, Role.FUNCTION)
                    if name not in local and name in scope.roles:
                        self.roles[name] = scope.roles[name]

    def _outside(
        self, parts: Sequence[Part], dialect: Dialect, roles: MutableMapping[str, Role]
    ) -> tuple[Routine, Dialect]:
        """The lines outside functions, and the dialect that they leave in force."""
        main = Routine("", Line("", 0))
        lowering = Lowering(main, Scope(roles, self._serial, main.declared), dialect, self._survey)
        reader = _OutsideReader(lowering, self._items(parts, lowering))
        main.body, main.errors = annotated(reader.read()), reader.errors
        lowering.finish()
        return main, lowering.dialect

    def _items(self, parts: Sequence[Part], lowering: Lowering) -> Iterator[Item]:
        for part in parts:
            if isinstance(part, Row):
                yield Start(line=part.line)
                for tokens in statements(part.tokens):
                    text = part._replace(tokens=tokens)
                    self._note_text(names.assigned_by(tokens), text, part.line)
                    yield tokens
                continue
            f = Routine(**vars(part), title=part.name)
            f.declared, f.errors = list(f.declared), list(f.errors)  # the part may be read again
            lower = functools.partial(tradfns.lower, f, lowering, not self.sets_origin)
            lowering.later.append(lower)
            self._note_text(f.name, part, f.header)
            yield Do([steps.Define(f.header.whole, f.name, f)], line=f.header)

    def _note_text(self, name: str, text: Part, line: Line) -> None:
        if name in self.roles:
            self.texts[name, line] = text


class _OutsideReader(Reader):
    def statement(self, tokens: list[Token]) -> list[Flow]:
        """A named function that cannot be translated fails when it is called, and not before."""
        try:
            return super().statement(tokens)
        except APLError as error:
            name, span = names.assigned_by(tokens), tokens[0].span.to(tokens[-1].span)
            is_function = self.lowering.scope.find(name).role is Role.FUNCTION
            if not (is_function and _is_refused_function(tokens, error, self.lowering.scope)):
                raise
            f = Routine(name, span.line, arguments=["⍺", "⍵"], errors=[error], title=name)
            return [Do([steps.Define(span, name, f)], line=span.line)]


def _late_clears(parts: Sequence[Part], has_run: bool) -> Iterator[APLError]:
    """)CLEAR is harmless only while there is nothing to clear."""
    for part in parts:
        if isinstance(part, Row) and part.command == ")CLEAR" and has_run:
            yield part.line.refusal(")CLEAR after other lines")
        has_run |= isinstance(part, Definition) or bool(part.tokens)


def _is_refused_function(tokens: list[Token], error: APLError, scope: Scope) -> bool:
    """Whether a statement is refused, and ends as only a function can."""
    rest = list(itertools.dropwhile(lambda token: token.symbol == ")", reversed(tokens)))
    last = next((t for t in rest if t.kind not in (Kind.NUMBER, Kind.STRING)), rest[0])
    if last is not rest[0]:
        ends_so = last.symbol in TAKE_AN_ARRAY_OPERAND
    elif last.kind is Kind.NAME:
        ends_so = scope.find(last.text).role is Role.FUNCTION
    else:
        ends_so = last.symbol == "}" or (last.kind is Kind.GLYPH and last.text[0] not in "⎕⍞#")
    return ends_so and error.name == "NONCE ERROR"
