"""What each name stands for: an array, a function or an operator. That is its role.

Most names are dynamic: a function sees its callers' locals. The names that a dfn assigns are
lexical: only the dfn and the functions written inside it can see them. Each lexical name gets an
`@` and a serial number, as in `k@3`, so that no other `k` can be taken for it. The temporaries that
lowering makes are lexical too, and look like `t@@4`.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

from ..read.listing import Definition, Part, rows_of, statements_of, tokens_of
from ..read.tokens import Kind, Token, brace_depth_change


class Role(Enum):
    ARRAY = "an array"
    NILADIC = "a function of no arguments"
    FUNCTION = "a function"
    MONADIC_OPERATOR = "a monadic operator"
    DYADIC_OPERATOR = "a dyadic operator"
    # After `red←/` a name is, like its glyph, an operator or a function by what is on its left.
    SLASH, SLASH_BAR, SLOPE, SLOPE_BAR = "/", "⌿", "\\", "⍀"


OPERATORS = (Role.MONADIC_OPERATOR, Role.DYADIC_OPERATOR)
ROLE_BY_OPERAND_COUNT = [Role.FUNCTION, *OPERATORS]


class Binding(NamedTuple):
    """What a name in the text stands for."""

    name: str  # as the steps know it: with its serial number, if it is lexical
    role: Role


def is_lexical(name: str) -> bool:
    return "@" in name


def is_temporary(name: str) -> bool:
    return "@@" in name


def written(name: str) -> str:
    """A name as the text has it: `k` for `k@3`, or for `Stats.k@3`."""
    return unqualified(name.partition("@")[0]) if is_lexical(name) else name


def unqualified(name: str) -> str:
    """A name without its namespaces: `mean` for `Stats.mean`."""
    return name.rpartition(".")[2]


@dataclass
class Scope:
    """The names that can be seen from one place."""

    roles: MutableMapping[str, Role]  # of the dynamic names; any that is missing is an array
    serial: Iterator[int]  # gives serial numbers; the whole program shares it
    declared: list[str] = field(default_factory=list)  # the locals of the function that it is in
    own: dict[str, Binding] = field(default_factory=dict)  # that function's lexical names
    outer: dict[str, Binding] = field(default_factory=dict)  # those of the functions around it
    dfn_serial: int = 0  # in a dfn, the serial number of the names that it assigns; otherwise 0
    hides: dict[str, tuple[Binding, Role]] = field(default_factory=dict)  # as in a Routine

    def find(self, name: str) -> Binding:
        found = self.own.get(name) or self.outer.get(name)
        return found or Binding(name, self.roles.get(name, Role.ARRAY))

    def bind(self, name: str, role: Role) -> str:
        """Note that `name` is assigned here. Give the name that the steps know it by.

        In a dfn, the first assignment makes a local. So does one that changes the name's role.
        """
        old = self.find(name)
        if self.dfn_serial and (name not in self.own or role is not old.role):
            number = next(self.serial) if name in self.own else self.dfn_serial
            local = f"{name}@{number}"
            self.own[name] = Binding(local, role)
            self.hides[local] = old, role
            self.declared.append(local)
        elif name in self.own:
            self.own[name] = old._replace(role=role)
        elif role is not Role.ARRAY:
            self.roles[name] = role
        return self.own[name].name if name in self.own else name

    def fresh(self, name: str) -> str:
        """A new temporary: a local that no APL text can reach."""
        self.declared.append(f"{name}@@{next(self.serial)}")
        return self.declared[-1]

    def copy(self) -> "Scope":
        return replace(self, own=dict(self.own))

    def inner(self, declared: list[str], is_dfn: bool) -> "Scope":
        """The scope of a `{…}` that stands here. GNU APL's are not dfns, and assign globals."""
        own = {name: Binding(name, Role.ARRAY) for name in "⍺⍵"}
        number = next(self.serial) if is_dfn else 0
        return Scope(self.roles, self.serial, declared, own, self.outer | self.own, number)

    def freeze(self, names: set[str]) -> None:
        """Keep these locals' values: from here on, assigning to one makes a new local."""
        self.outer = dict(self.outer)  # which other scopes may share
        for text, binding in list(self.own.items()):
            if binding.name in names and text[0] not in "⍺⍵":
                self.outer[text] = self.own.pop(text)
        self.dfn_serial = next(self.serial)


def own_tokens(inside: list[Token]) -> list[Token]:
    """The tokens inside a `{…}` that are in no inner one. Of each inner one, the `}` is left."""
    depths = itertools.accumulate(map(brace_depth_change, inside))
    return [token for token, depth in zip(inside, depths, strict=True) if not depth]


def operand_count(inside: list[Token]) -> int:
    """How many operands a `{…}` takes."""
    symbols = {token.symbol for token in own_tokens(inside)}
    return 2 if "⍵⍵" in symbols else int("⍺⍺" in symbols)


def assigned_by(statement: list[Token]) -> str:
    """The name in a statement of the form `name←…`, or else an empty string."""
    match statement:
        case [Token(Kind.NAME, name), Token(Kind.MARK, "←"), _, *_]:
            return name
    return ""


def defined_by(statement: list[Token]) -> str:
    """The name in a statement of the form `name←{…}`, or else an empty string."""
    value = statement[2:]
    has_braces = value and value[0].symbol == "{" and value[-1].symbol == "}"
    is_one_pair = has_braces and len(own_tokens(value)) == 1  # unlike {…}¨{…}
    return assigned_by(statement) if is_one_pair else ""


def named_function(statement: list[Token], roles: Mapping[str, Role]) -> str:
    """The name that a statement gives to a `{…}` or a tacit function, or else an empty string."""
    name = assigned_by(statement)
    return name if roles.get(name) is Role.FUNCTION else defined_by(statement)


def brace_roles(part: Part) -> dict[str, Role]:
    """The role of each name that a statement of `part` gives to a `{…}`."""
    return {
        name: ROLE_BY_OPERAND_COUNT[operand_count(statement[3:-1])]
        for statement in statements_of(part)
        if (name := defined_by(statement))
    }


def roles(parts: list[Part]) -> dict[str, Role]:
    """The functions and operators that `parts` define with ∇ or with braces."""
    found = {name: role for part in parts for name, role in brace_roles(part).items()}
    for f in (part for part in parts if isinstance(part, Definition)):
        role = ROLE_BY_OPERAND_COUNT[len(f.operands)] if f.arguments else Role.NILADIC
        if (found.get(f.name, role) is Role.NILADIC) != (role is Role.NILADIC):
            raise f.header.error("DEFN", f"{f.name} is defined with and without arguments")
        found[f.name] = role
    return found


def targets(row: list[Token]) -> set[str]:
    """The names that may be given a value: by `a←`, `(a b)←`, `#.a←` or `:For a :In`."""
    found: set[str] = set()
    pending: set[str] = set()  # the names since the last token that cannot be in such a list
    symbols = ["", "", *(token.symbol for token in row), ""]
    for i, token in enumerate(row):
        earlier, before, _, after = symbols[i : i + 4]
        if token.symbol in ("←", ":"):
            found |= pending
        if token.kind is Kind.NAME and after != "." and (before != "." or earlier == "#"):
            pending.add(token.text)
        elif token.kind is not Kind.NAME and token.symbol not in (*"().#",):
            pending = set()
    return found


def globals_of(part: Part) -> set[str]:
    """The names that a part defines, or may assign outside braces."""
    return {part.name} if isinstance(part, Definition) else targets(own_tokens(part.tokens))


def mentioned(part: Part) -> set[str]:
    """Every name that `part` may use. One in quotes counts, because ⎕NC may ask about it."""
    kinds = Kind.NAME, Kind.STRING
    return {token.text.strip() for token in tokens_of(part) if token.kind in kinds}


def reached(names: Iterable[str], uses: Mapping[str, set[str]]) -> set[str]:
    """All that these names use, directly or by way of others. `uses` has what each uses itself."""
    found: set[str] = set()
    todo = list(names)
    while todo:
        new = uses.get(todo.pop(), set()) - found
        found |= new
        todo += new
    return found


def inverted(part: Part) -> Iterator[str]:
    """The names that stand before `⍣¯1`."""
    for row in rows_of(part):
        for name, power, count in zip(row.tokens, row.tokens[1:], row.tokens[2:], strict=False):
            if name.kind is Kind.NAME and power.symbol == "⍣" and count.text.startswith("-"):
                yield name.text


def may_set(setting: str, *parts: Part) -> bool:
    """Whether a system variable stands before an arrow, as ⎕IO does in `(⎕IO ⎕ML)←0 1`."""
    for row in itertools.chain(*map(rows_of, parts)):
        for i, token in enumerate(row.tokens):
            if token.symbol == setting:
                # Pass over the rest of a list: names, which have no symbol, ⎕ names and ).
                after = (t.symbol for t in row.tokens[i:] if t.symbol[:1] not in ("", "⎕", ")"))
                if next(after, "") == "←":
                    return True
    return False
