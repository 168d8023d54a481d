"""What each name stands for. APL cannot be parsed until it is known which names are functions.

Most names are dynamic: a function sees its callers' locals. Those that a dfn assigns are lexical,
and so are the temporaries that lowering makes. Each lexical name gets an `@` and a serial number
(a temporary gets `@@`), so that no other name can be taken for it.
"""

import itertools
from collections.abc import Iterable, Iterator, MutableMapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

from ..read.listing import Definition, Part, rows_of
from ..read.tokens import Kind, Token, statements


class Role(Enum):
    ARRAY = "an array"
    NILADIC = "a function of no arguments"
    FUNCTION = "a function"
    MONADIC_OPERATOR = "a monadic operator"
    DYADIC_OPERATOR = "a dyadic operator"
    # After `red←/` a name is, like its glyph, an operator or a function by what is on its left.
    SLASH, SLASH_BAR, SLOPE, SLOPE_BAR = "/", "⌿", "\\", "⍀"


BY_OPERANDS = [Role.FUNCTION, Role.MONADIC_OPERATOR, Role.DYADIC_OPERATOR]


class Binding(NamedTuple):
    name: str
    role: Role


def is_lexical(name: str) -> bool:
    return "@" in name


def is_temporary(name: str) -> bool:
    return "@@" in name


def written(name: str) -> str:
    """A name without its serial number."""
    return name.partition("@")[0]


@dataclass
class Scope:
    """The names that can be seen from one place."""

    roles: MutableMapping[str, Role]  # of the dynamic names; any that is missing is an array
    serial: Iterator[int]
    declared: list[str] = field(default_factory=list)  # the locals of the function that it is in
    own: dict[str, Binding] = field(default_factory=dict)  # that function's lexical names
    outer: dict[str, Binding] = field(default_factory=dict)  # those of the functions around it
    dfn: int = 0  # in a dfn, the serial number for the names that it assigns
    hides: dict[str, tuple[Binding, Role]] = field(default_factory=dict)  # as in its Routine

    def find(self, name: str) -> Binding:
        found = self.own.get(name) or self.outer.get(name)
        return found or Binding(name, self.roles.get(name, Role.ARRAY))

    def bind(self, name: str, role: Role) -> str:
        """Note that `name` is assigned here. Give the name that the steps know it by."""
        old = self.find(name)
        if self.dfn and (name not in self.own or role is not old.role):
            local = f"{name}@{next(self.serial) if name in self.own else self.dfn}"
            self.own[name], self.hides[local] = Binding(local, role), (old, role)
            self.declared.append(local)
        elif name in self.own:
            self.own[name] = old._replace(role=role)
        elif role is not Role.ARRAY:
            self.roles[name] = role
        return self.own[name].name if name in self.own else name

    def fresh(self, name: str) -> str:
        """A new local, which no APL text can reach."""
        self.declared.append(f"{name}@@{next(self.serial)}")
        return self.declared[-1]

    def copy(self) -> "Scope":
        return replace(self, own=dict(self.own))

    def inner(self, declared: list[str], is_dfn: bool) -> "Scope":
        """The scope of a `{…}` that stands here."""
        own = {name: Binding(name, Role.ARRAY) for name in "⍺⍵"}
        number = next(self.serial) if is_dfn else 0
        return Scope(self.roles, self.serial, declared, own, self.outer | self.own, number)

    def freeze(self, names: set[str]) -> None:
        """From here on, assigning one of these locals makes another, and leaves its value."""
        frozen = {
            text: b for text, b in self.own.items() if b.name in names and text[0] not in "⍺⍵"
        }
        self.own = {text: b for text, b in self.own.items() if text not in frozen}
        self.outer, self.dfn = self.outer | frozen, next(self.serial)


def own_tokens(inside: list[Token]) -> list[Token]:
    """The tokens inside a `{…}` that are in no inner one. Of each inner one, the `}` is left."""
    depths = itertools.accumulate((t.symbol == "{") - (t.symbol == "}") for t in inside)
    return [token for token, depth in zip(inside, depths, strict=True) if not depth]


def operands_of(inside: list[Token]) -> int:
    """How many operands a `{…}` takes."""
    symbols = {token.symbol for token in own_tokens(inside)}
    return 2 if "⍵⍵" in symbols else int("⍺⍺" in symbols)


def assigned_by(statement: list[Token]) -> str:
    """The name in a statement of the form `name←…`, or else an empty string."""
    fits = statement[2:] and statement[0].kind is Kind.NAME and statement[1].symbol == "←"
    return statement[0].text if fits else ""


def defined_by(statement: list[Token]) -> str:
    """The name in a statement of the form `name←{…}`, or else an empty string."""
    is_braces = statement[2:] and statement[2].symbol == "{" and statement[-1].symbol == "}"
    return assigned_by(statement) if is_braces and len(own_tokens(statement[2:])) == 1 else ""


def brace_roles(part: Part) -> dict[str, Role]:
    """The names that the statements of `part` give to a `{…}`."""
    found = (statement for row in rows_of(part) for statement in statements(row.tokens))
    return {s[0].text: BY_OPERANDS[operands_of(s[3:-1])] for s in found if defined_by(s)}


def roles(parts: Iterable[Part]) -> dict[str, Role]:
    """The functions and operators that `parts` define with ∇ or with braces."""
    parts = list(parts)
    found = {name: role for part in parts for name, role in brace_roles(part).items()}
    for f in (part for part in parts if isinstance(part, Definition)):
        role = BY_OPERANDS[len(f.operands)] if f.arguments else Role.NILADIC
        if (found.get(f.name, role) is Role.NILADIC) != (role is Role.NILADIC):
            raise f.header.error("DEFN", f"{f.name} is defined with and without arguments")
        found[f.name] = role
    return found


def mentioned(part: Part) -> set[str]:
    """Every name that `part` may use. One in quotes counts, because ⎕NC may ask about it."""
    tokens = (token for row in rows_of(part) for token in row.tokens)
    return {token.text.strip() for token in tokens if token.kind in (Kind.NAME, Kind.STRING)}


def inverted(part: Part) -> Iterator[str]:
    """The names that stand before `⍣¯1`."""
    for row in rows_of(part):
        for name, power, count in zip(row.tokens, row.tokens[1:], row.tokens[2:], strict=False):
            if name.kind is Kind.NAME and power.symbol == "⍣" and count.text[:1] == "-":
                yield name.text


def may_set(setting: str, part: Part) -> bool:
    """Whether a system variable stands before an arrow, alone or in a list of names."""
    for row in rows_of(part):
        for i in (i for i, token in enumerate(row.tokens) if token.symbol == setting):
            after = (t.symbol for t in row.tokens[i:] if t.symbol[:1] not in ("", "⎕", ")"))
            if next(after, "") == "←":
                return True
    return False
