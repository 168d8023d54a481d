"""Gives each namespace system variables of its own, as Dyalog does. A run has only one ⎕IO.

If namespaces differ in a setting, each function that depends on it starts by making it local:

    f←{⍳⍵}    is read as    f←{⎕IO←0 ⋄ ⍳⍵}

But a function that is called under a local ⎕IO of its own namespace must see that one. It is left
as it is, and is said to *follow* its caller. Other namespaces call it in braces that set ⎕IO.
An operand that is given to another namespace's operator is wrapped likewise, when it is lowered.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from ..dialects.dyalog import DYALOG
from ..read.listing import Part, Row, refused, statements_of, tokens_of
from ..read.source import Line, Span
from ..read.tokens import Kind, Token, span_of, split, tokens, tokens_at
from .load_order import defines_function
from .names import Role, assigned_by, defined_by, mentioned, own_tokens
from .spaces import Namespaces, Placed, Space

DEFAULTS = {"⎕IO": 1, "⎕ML": 1, "⎕DIV": 0, "⎕CT": DYALOG.settings["⎕CT"], "⎕PP": 10}
DEPENDENT = {  # the glyphs whose result each setting can change
    "⎕IO": "⍳⍸⍋⍒?⌷⊃[⍉@⌸",
    "⎕ML": "↑⊃⊂∊≡",
    "⎕DIV": "÷",
    "⎕CT": "<≤=≥>≠≡≢∊⍳⍷⌊⌈|∪∩~∧∨⌸",
    "⎕PP": "⍕⎕",
}

Values = dict[str, float]  # by the name of the setting


def with_switches(placed: Placed, spaces: Namespaces) -> Placed:
    """Note each namespace's settings. Where its lines start or end, a line is added to set them."""
    in_force = dict(_values(spaces, ()))
    found: Placed = []

    def switch_to(values: Values) -> None:
        if text := _statements(dict(sorted(values.items() - in_force.items()))):
            line = Line(text, 1)
            found.append((found[-1][0], Row(line, "", tokens(line))))

    for space, part in placed:
        values = _values(spaces, space)
        if not space or (tokens_of(part) and not defines_function(part)):
            switch_to(values)
            in_force = dict(values)
        if isinstance(part, Row):
            for name, value in _assignments(own_tokens(part.tokens)):
                if value is not None:
                    values[name] = in_force[name] = value
                elif spaces.are_several:
                    part = refused(part.line, f"a {name} that is computed, among namespaces,")
        found.append((space, part))
    switch_to(_values(spaces, ()))
    return found


class OwnSettings:
    """Rewrites functions for their namespaces' settings. `texts` define the functions, by name."""

    def __init__(
        self, spaces: Namespaces, texts: Mapping[str, Part], roles: Mapping[str, Role]
    ) -> None:
        self.spaces, self.roles = spaces, roles
        self.homes = {name: spaces.owner_of(text) for name, text in texts.items()}
        self.wrappers: dict[Span, list[Token]] = {}  # for the operands, by the operator's place
        root, *others = [_values(spaces, space) for space in ((), *spaces.by_path.values())]
        self.varying = {name for name in DEFAULTS if any(v[name] != root[name] for v in others)}
        setters = defaultdict(list)  # by a setting, the functions that give it another value
        for f, text in texts.items():
            for name, value in _assignments(tokens_of(text)):
                if value != _values(spaces, self.homes[f])[name]:
                    setters[name].append(f)
        self.varying |= setters.keys()
        self.followers = {name: self._reached(setters[name], texts) for name in DEFAULTS}

    def _reached(self, callers: list[str], texts: Mapping[str, Part]) -> set[str]:
        """The functions that these may call, directly or not, without leaving their namespace."""
        found: set[str] = set()
        while callers:
            f = callers.pop()
            called = {
                g for g in mentioned(texts[f]) if g != f and self.homes.get(g) == self.homes[f]
            }
            callers += called - found
            found |= called
        return found

    def rewritten(self, part: Part) -> Part:
        space = self.spaces.owner_of(part)
        if isinstance(part, Row):
            found: list[Token] = []
            for statement in statements_of(part):
                found += [*self._statement(statement, part), *tokens_at("⋄", statement[-1].span)]
            return part._replace(tokens=found[:-1])
        first = next(iter(statements_of(part)), [])
        own = self._needed(part.name, tokens_of(part), first, space)
        lasting = {
            name
            for name, value in _assignments(own_tokens(tokens_of(part)))
            if name not in part.declared and value != _values(self.spaces, space)[name]
        }
        errors = [
            part.header.refusal(f"a {name} that is not local, among namespaces,")
            for name in lasting
        ]
        return replace(
            part,
            declared=[*part.declared, *own.keys() - {*part.declared}],
            prologue=tokens_at(_statements(own), part.header.whole),
            rows=[row._replace(tokens=self._calls(row.tokens, part)) for row in part.rows],
            errors=[*part.errors, *errors],
        )

    def _statement(self, row: list[Token], part: Row) -> list[Token]:
        """A statement outside functions, which may name one."""
        name, space = assigned_by(row), self.spaces.owner_of(part)
        if not (defined_by(row) or self.roles.get(name) is Role.FUNCTION):
            return self._calls(row, part)
        first = next(filter(None, split(row[3:-1])), [])
        own, value = self._needed(name, row[2:], first, space), self._calls(row[2:], part)
        if own and defined_by(row):
            value[1:1] = tokens_at(f"{_statements(own)} ⋄", value[0].span)
        elif own:
            value = _in_braces(value, own)
        return row[:2] + value

    def _needed(self, f: str, body: list[Token], first: list[Token], space: Space) -> Values:
        """The settings that a function must start with. Its `first` statement may set some."""
        used = {token.text for token in body if token.kind not in (Kind.STRING, Kind.NUMBER)}
        return {
            name: value
            for name, value in _values(self.spaces, space).items()
            if name in self.varying and f not in self.followers[name]
            if used & {name, *DEPENDENT[name], *self.followers[name]}
            if name not in dict(_assignments(own_tokens(first)))
        }

    def _calls(self, row: list[Token], part: Part) -> list[Token]:
        """Some tokens of `part`, with settings wherever a call passes to another namespace."""
        space, found = self.spaces.owner_of(part), []
        for token in row:
            home = self.homes.get(token.text, space) if token.kind is Kind.NAME else space
            theirs = _values(self.spaces, home)
            followed = {n: x for n, x in theirs.items() if token.text in self.followers[n]}
            role = self.roles[token.text] if home != space else None
            if role in (Role.MONADIC_OPERATOR, Role.DYADIC_OPERATOR) and self.varying:
                self.wrappers[token.span] = _wrapper(self._in_force(part), token.span)
            if role in (Role.FUNCTION, Role.NILADIC) and followed:
                found += _in_braces([token], followed, role)
            elif role and followed:
                what = f"an operator that its own namespace calls under a local {min(followed)}"
                found.append(Token(Kind.FAULT, "", token.span, token.span.refusal(what)))
            else:
                found.append(token)
        return found

    def _in_force(self, part: Part) -> Values:
        """The settings that vary, with the values that they have inside `part`."""
        own = {name: x for name, x in _assignments(tokens_of(part)) if x is not None}
        values = _values(self.spaces, self.spaces.owner_of(part)) | own
        return {name: x for name, x in values.items() if name in self.varying}


def _values(spaces: Namespaces, space: Space) -> Values:
    """The settings of a namespace, to read or to change. A new one takes those around it."""
    space = spaces.owner(space)
    if space not in spaces.settings:
        spaces.settings[space] = dict(_values(spaces, space[:-1]) if space else DEFAULTS)
    return spaces.settings[space]


def _assignments(row: Sequence[Token]) -> Iterator[tuple[str, float | None]]:
    """Each setting that is assigned, with its number, or with None if that is computed.

    This is needed before the parse. It reads `⎕IO←0`, `⎕IO←⎕ML←1` and `(⎕IO ⎕ML)←0 1`.
    """
    for i in (i for i, token in enumerate(row) if token.symbol in DEFAULTS):
        first, arrow = i, i  # of the list of settings that this one is in
        while first and row[first - 1].symbol.startswith("⎕"):
            first -= 1
        while arrow < len(row) and row[arrow].symbol[:1] in ("⎕", ")"):
            arrow += 1
        if arrow < len(row) and row[arrow].symbol == "←":
            rest = takewhile(lambda token: token.symbol not in ("⋄", "}"), row[arrow:])
            given = [token for token in rest if token.symbol[:1] not in ("⎕", "←")]
            place = 0 if len(given) == 1 else i - first  # one number serves the whole list
            is_known = place < len(given) and all(token.kind is Kind.NUMBER for token in given)
            yield row[i].text, float(given[place].text) if is_known else None


def _statements(values: Values) -> str:
    return " ⋄ ".join(f"{name}←{value:.15g}".replace("-", "¯") for name, value in values.items())


def _wrapper(values: Values, span: Span) -> list[Token]:
    """The inside of an operator that runs its operand under these settings."""
    return tokens_at(f"{_statements(values)} ⋄ ⍺←⊢ ⋄ ⍺ ⍺⍺ ⍵", span)


def _in_braces(f: list[Token], values: Values, role: Role = Role.FUNCTION) -> list[Token]:
    """The function `f`, made to run under these settings."""
    span, settings = span_of(f), _statements(values)
    if role is Role.NILADIC:
        return [*tokens_at(f"({{{settings} ⋄", span), *f, *tokens_at("}0)", span)]
    return [*tokens_at(f"{{{settings} ⋄ ⍺←⊢ ⋄ ⍺(", span), *f, *tokens_at(")⍵}", span)]
