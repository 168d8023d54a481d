"""Gives each namespace system variables of its own, as Dyalog does. A run has only one ⎕IO.

If namespaces differ in a setting, each function that depends on it starts by making it local:

    f←{⍳⍵}    is read as    f←{⎕IO←0 ⋄ ⍳⍵}

But a function that is called under a local ⎕IO of its own namespace must see that one. It is left
as it is, and is said to *follow* its caller. Other namespaces call it in braces that set ⎕IO.
An operand that is given to another namespace's operator is wrapped likewise, when it is lowered.
A call to another namespace is refused if a local setting would be lost on the way there and back.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from ..read.listing import Part, Row, statements_of
from ..read.source import Span
from ..read.tokens import Kind, Token, refused_at, span_of, tokens_at
from .names import Role, assigned_by, defined_by, mentioned, own_tokens, reached
from .setting_values import DEFAULTS, Values, as_apl, assignments, set_first, settings_of
from .spaces import Namespaces, Space

DEPENDENT = {  # the glyphs whose result each setting can change
    "⎕IO": "⍳⍸⍋⍒?⌷⊃[⍉@⌸",
    "⎕ML": "↑⊃⊂∊≡",
    "⎕DIV": "÷",
    "⎕CT": "<≤=≥>≠≡≢∊⍳⍷⌊⌈|∪∩~∧∨⌸",
    "⎕PP": "⍕⎕",
}


class OwnSettings:
    """Rewrites functions for their namespaces' settings. `texts` define the functions, by name."""

    def __init__(
        self, spaces: Namespaces, texts: Mapping[str, Part], roles: Mapping[str, Role]
    ) -> None:
        self.spaces, self.roles = spaces, roles
        self.bodies = {name: _body(name, text) for name, text in texts.items()}
        self.homes = {name: spaces.owner_of(text) for name, text in texts.items()}
        self.wrappers: dict[Span, list[Token]] = {}  # for the operands, by the operator's place
        root, *others = [settings_of(spaces, space) for space in ((), *spaces.by_path.values())]
        self.varying = {name for name in DEFAULTS if any(v[name] != root[name] for v in others)}
        setters = defaultdict(list)  # by a setting, the functions that give it another value
        for f, body in self.bodies.items():
            for name, value in assignments(body):
                if value != settings_of(spaces, self.homes[f])[name]:
                    setters[name].append(f)
        self.varying |= setters.keys()
        self.calls = {f: (mentioned(text) - {f}) & texts.keys() for f, text in texts.items()}
        own_calls = {
            f: {g for g in called if self.homes[g] == self.homes[f]}
            for f, called in self.calls.items()
        }
        self.followers = {name: reached(setters[name], own_calls) for name in DEFAULTS}

    def rewritten(self, part: Part) -> Part:
        space = self.spaces.owner_of(part)
        if isinstance(part, Row):
            found: list[Token] = []
            for statement in statements_of(part):
                found += [*self._statement(statement, space), *tokens_at("⋄", statement[-1].span)]
            return part._replace(tokens=found[:-1])
        body = _body(part.name, part)
        own = self._needed(part.name, body, space)
        not_local = [(n, x) for n, x in assignments(own_tokens(body)) if n not in part.declared]
        errors = [
            part.header.refusal(f"a {name} that is not local, among namespaces,")
            for name, value in not_local
            if value != settings_of(self.spaces, space)[name]
        ]
        made_local = {*own, *dict(not_local)} - {*part.declared}  # or the caller would get them
        return replace(
            part,
            declared=[*part.declared, *sorted(made_local)],
            prologue=tokens_at(as_apl(own), part.header.whole),
            rows=[
                row._replace(tokens=self._calls(row.tokens, part.name, body, space))
                for row in part.rows
            ],
            errors=[*part.errors, *errors],
        )

    def _statement(self, row: list[Token], space: Space) -> list[Token]:
        """A statement outside functions, which may name one."""
        name = assigned_by(row)
        if not (defined_by(row) or self.roles.get(name) is Role.FUNCTION):
            return self._calls(row, "", row, space)
        body = _definition_in(row)
        own, value = self._needed(name, body, space), self._calls(row[2:], name, body, space)
        if own and defined_by(row):
            value[1:1] = tokens_at(f"{as_apl(own)} ⋄", value[0].span)
        elif own:
            value = _in_braces(value, own)
        return row[:2] + value

    def _needed(self, f: str, body: list[Token], space: Space) -> Values:
        """The settings that a function must start with."""
        return {
            name: value
            for name, value in settings_of(self.spaces, space).items()
            if name in self.varying and f not in self.followers[name]
            if self._inherits(body, name)
        }

    def _inherits(self, body: list[Token], name: str) -> bool:
        """Whether a function may use the value that a setting has when it is called."""
        used = {token.text for token in body if token.kind not in (Kind.STRING, Kind.NUMBER)}
        depends = used & {name, *DEPENDENT[name], *self.followers[name]}
        return bool(depends) and name not in set_first(body)

    def _calls(self, row: list[Token], f: str, body: list[Token], space: Space) -> list[Token]:
        """Some of the `body` of `f`, with settings where a call passes to another namespace."""
        found = []
        for token in row:
            home = self.homes.get(token.text, space) if token.kind is Kind.NAME else space
            if home == space:
                found.append(token)
            else:
                found += self._call_out(token, self._in_force(f, body, space), space)
        return found

    def _call_out(self, callee: Token, in_force: Values, space: Space) -> list[Token]:
        """What stands for a name of another namespace, where `space` has these settings."""
        role, theirs = self.roles[callee.text], settings_of(self.spaces, self.homes[callee.text])
        followed = {name: x for name, x in theirs.items() if callee.text in self.followers[name]}
        usual = settings_of(self.spaces, space)
        for name, value in in_force.items():
            if value != usual[name] and self._calls_back(callee, space, name):
                what = f"a call that comes back to a namespace with a local {name}"
                return [refused_at(callee.span, what)]
        if role in (Role.FUNCTION, Role.NILADIC):
            return _in_braces([callee], followed, role) if followed else [callee]
        if followed:
            what = f"an operator that its own namespace calls under a local {min(followed)}"
            return [refused_at(callee.span, what)]
        if unknown := [name for name, value in in_force.items() if math.isnan(value)]:
            what = f"another namespace's operator, where {unknown[0]} varies,"
            return [refused_at(callee.span, what)]
        if in_force and role in (Role.MONADIC_OPERATOR, Role.DYADIC_OPERATOR):
            self.wrappers[callee.span] = _wrapper(in_force, callee.span)
        return [callee]

    def _calls_back(self, callee: Token, space: Space, name: str) -> bool:
        """Whether `callee` may reach a function of `space` that inherits a setting."""
        returns = (g for g in reached([callee.text], self.calls) if self.homes[g] == space)
        return any(self._inherits(self.bodies[g], name) for g in returns)

    def _in_force(self, f: str, body: list[Token], space: Space) -> Values:
        """The settings that vary, with their values throughout `f`. NaN is for more than one."""
        first = set_first(body)
        values = settings_of(self.spaces, space) | first
        unsure = {name for name, value in assignments(body) if value != values[name]}
        unsure |= {name for name in values if f in self.followers[name] and name not in first}
        return {n: math.nan if n in unsure else x for n, x in values.items() if n in self.varying}


def _body(f: str, part: Part) -> list[Token]:
    """The statements of the function `f`, which `part` defines, with ⋄ between them."""
    rows = statements_of(part)
    if isinstance(part, Row):
        return next((_definition_in(row) for row in rows if assigned_by(row) == f), part.tokens)
    return [token for row in rows for token in (*row, *tokens_at("⋄", row[-1].span))]


def _definition_in(statement: list[Token]) -> list[Token]:
    """What follows `f←`, without the braces of a dfn."""
    return statement[3:-1] if defined_by(statement) else statement[2:]


def _wrapper(values: Values, span: Span) -> list[Token]:
    """The inside of an operator that runs its operand under these settings."""
    return tokens_at(f"{as_apl(values)} ⋄ ⍺←⊢ ⋄ ⍺ ⍺⍺ ⍵", span)


def _in_braces(f: list[Token], values: Values, role: Role = Role.FUNCTION) -> list[Token]:
    """The function `f`, made to run under these settings."""
    span, settings = span_of(f), as_apl(values)
    if role is Role.NILADIC:
        return [*tokens_at(f"({{{settings} ⋄", span), *f, *tokens_at("}0)", span)]
    return [*tokens_at(f"{{{settings} ⋄ ⍺←⊢ ⋄ ⍺(", span), *f, *tokens_at(")⍵}", span)]
