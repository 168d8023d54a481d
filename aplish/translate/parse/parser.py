"""The tokens of a statement as a tree.

Each token or pair of brackets becomes an atom, and `binding` joins the atoms. They are made from
right to left, as APL runs, since an assignment on the right can give a name its role.
"""

import re

from ...more.system import VARIABLES
from ..dialects.dialect import Dialect
from ..dialects.dyalog import DYALOG
from ..read.refusals import unknown
from ..read.source import Span
from ..read.tokens import NAME, PLAIN, STRINGS, Kind, Token, tokens_at
from . import tree
from .binding import SLASHES, Brackets, applied, bound, is_array, lone_operator, no_argument
from .brackets import CLOSERS, Group, Item, between, grouped, text_of
from .fields import is_field, names_in, with_fields
from .names import OPERATORS, ROLE_BY_OPERAND_COUNT, Role, Scope, operand_count
from .tree import Function, Node, Operator, strand_of

DFN_NAMES = ("⍺", "⍵", "⍺⍺", "⍵⍵", "∇", "∇∇")
FUNCTION_IN_RECORD = "a function in a record"
UNCLEAR_NAMES = "a function's name before ←, with no parentheses to say if it is assigned,"
# Dyalog's settings that may be given only these values, which change nothing.
# Reading such a setting gives the first of its values.
IGNORED_SETTINGS = {"⎕WX": (3, 0, 1), "⎕FR": (645,)}


def is_setting(name: str, dialect: Dialect) -> bool:
    if name in ("⎕ML", "⎕DIV", *IGNORED_SETTINGS):
        return dialect.is_dyalog
    return name.startswith("⎕") and name[1:] in VARIABLES


def check_dialect(token: Token, dialect: Dialect) -> None:
    """Raise DyalogOnly for a glyph that `dialect` lacks, and Dyalog has."""
    if token.kind is Kind.GLYPH and not _knows(dialect, token.text) and _knows(DYALOG, token.text):
        raise token.span.dyalog_only(token.text)


def check_known(token: Token, dialect: Dialect) -> None:
    """Raise the error for a token that `dialect` cannot read."""
    if token.fault:
        raise token.fault
    if token.kind is Kind.GNU_STRING and dialect.is_dyalog:
        raise token.span.syntax_error("double quotes are GNU APL's, and this is read as Dyalog")
    if token.kind is Kind.GLYPH and not _knows(dialect, token.text):
        raise unknown(token)


def _knows(dialect: Dialect, text: str) -> bool:
    tables = (dialect.functions, dialect.operators, dialect.arrays, ("⎕", "⎕NC", "⎕LC"))
    return any(text in table for table in tables) or is_setting(text, dialect)


class Parser:
    """Reads one statement, and tells `scope` of the names that it assigns."""

    def __init__(self, scope: Scope, dialect: Dialect) -> None:
        self.scope, self.dialect = scope, dialect
        self.nesting = 0
        self.in_branch = False

    def statement(self, tokens: list[Token]) -> Node:
        for token in tokens:
            check_dialect(token, self.dialect)
        items, first = grouped(tokens), tokens[0]
        for item in _flat(items):
            if isinstance(item, Token):
                check_known(item, self.dialect)
        items = with_fields(items, self.gives_array)
        if first.symbol == "→":
            if len(items) == 1:
                raise first.span.refusal("the escape → with no line")
            self.in_branch = True
            target = self.value(items[1:], first.span)
            return tree.Branch(first.span.to(target.span), target)
        node = self.expression(items, first.span)
        may_be_shy = isinstance(node, tree.Assignment)
        may_be_shy |= isinstance(node, tree.Apply) and self.dialect.is_dyalog
        if may_be_shy and first.symbol == "(" and len(items) == 1:  # (a←1) is printed, as ⊢a←1 is
            return tree.Apply(node.span, None, tree.Glyph(node.span, "⊢"), node)
        return node

    def value(self, items: list[Item], before: Span) -> Node:
        """An expression that gives an array."""
        node = self.expression(items, before)
        if not is_array(node):
            raise no_argument(node)
        return node

    def expression(self, items: list[Item], before: Span) -> Node:
        """`before` is the place to blame if there are no items."""
        if not items:
            raise before.syntax_error("an expression is missing")
        self.nesting += 1
        if self.nesting > tree.MAX_NESTING:
            raise tree.too_deep(before)
        arrow = next((i for i, item in enumerate(items) if item.symbol == "←"), None)
        atoms = self.atoms(items) if arrow is None else self.assignment(items, arrow)
        self.nesting -= 1
        return lone_operator(atoms) or applied(bound(atoms, self.dialect), self.dialect)

    def gives_array(self, item: Item) -> bool:
        """Whether `item`, which stands before a dot, gives an array."""
        if item.symbol == "(":
            return is_array(Parser(self.scope.copy(), self.dialect).atom(item))
        name = text_of(item, Kind.NAME, Kind.MARK)
        role = self.scope.find(name).role if name else None
        return is_field(item) or role in (Role.ARRAY, Role.NILADIC)

    def atoms(self, items: list[Item]) -> list[Node]:
        if len(items) > 1 and items[-2].symbol == "⎕NC":
            return [*self.atoms(items[:-2]), self.name_class(*items[-2:])]
        return [self.atom(item) for item in reversed(items)][::-1]

    def atom(self, item: Item) -> Node:
        if isinstance(item, Group):
            return self.group(item)
        text, span = item.text, item.span
        if item.kind is Kind.NUMBER:
            return tree.Literal(span, int(text) if text.lstrip("-").isdigit() else float(text))
        if item.kind is Kind.GNU_STRING and len(text) == 1:  # "a" is a vector, though 'a' is not
            return tree.Strand(span, [tree.Literal(span, text)])
        if item.kind in STRINGS:
            return tree.Literal(span, text)
        if item.kind is Kind.NAME or (text in DFN_NAMES and text in self.scope.own):
            return self.name(item)
        if item.kind is Kind.GLYPH:
            return self.glyph(item)
        if text == "⍬":
            return tree.Strand(span, [])
        raise span.out_of_place()

    def name(self, token: Token) -> Node:
        span = token.span
        name, role = self.scope_of(token).find(token.text)
        if role is Role.ARRAY:
            return tree.Variable(span, name)
        if name == "⊢":  # which is what ⍺ stands for after ⍺←⊢
            return tree.Glyph(span, name)
        if role.value in SLASHES:
            return tree.Glyph(span, role.value)
        if role is Role.NILADIC:
            return tree.Apply(span, None, tree.FunctionName(span, name), None)
        takes = ROLE_BY_OPERAND_COUNT.index(role)
        return tree.OperatorName(span, takes, name) if takes else tree.FunctionName(span, name)

    def scope_of(self, name: Item) -> Scope:
        """Where to look for a name. One that is written with its namespace is no dfn's local."""
        is_global = isinstance(name, Token) and name.is_qualified
        return Scope(self.scope.roles, self.scope.serial) if is_global else self.scope

    def glyph(self, token: Token) -> Node:
        text, span = token.text, token.span
        if text in self.dialect.functions:
            return tree.Glyph(span, text)
        if text in self.dialect.operators:
            return tree.OperatorGlyph(span, self.operands_taken_by(token), text)
        if text in self.dialect.arrays:
            return tree.SystemArray(span, text)
        if text == "⎕LC":
            if not (self.in_branch and span.line.function):
                raise unknown(token)
            return tree.Strand(span, [tree.Literal(span, span.line.number)])
        if text == "⎕":
            raise span.refusal("input from ⎕")
        if text == "⎕NC":
            raise span.refusal("⎕NC of anything but one name in quotes")
        return tree.Setting(span, text)

    def group(self, group: Group) -> Node:
        span = group.span
        if group.symbol == "{":
            braces = tree.Braces(span, group.tokens, self.scope.copy())
            takes = operand_count(group.tokens)
            return tree.OperatorBraces(span, takes, braces) if takes else braces
        if is_field(group):
            if not self.dialect.is_dyalog:
                raise span.dyalog_only("a namespace")
            *record, name = group.items
            return tree.Field(span, self.value(record, span), " ".join(names_in(name)))
        if any(item.symbol == "⋄" for item in group.items):
            raise span.refusal("array notation")
        if group.symbol == "[":
            from_the_right = reversed(between(group.items, ";"))
            indices = [self.value(index, span) if index else None for index in from_the_right]
            return Brackets(span, indices[::-1])
        inner = self.expression(group.items, span)
        inner.span = span  # with the parentheses
        return inner

    def name_class(self, nc: Item, asked: Item) -> Node:
        """`⎕NC 'name'`. It is 3 for a function and 4 for an operator, if that is known now."""
        text = text_of(asked, *STRINGS).strip().translate(PLAIN)
        is_one_name = re.fullmatch(rf"({NAME}\.)*{NAME}|⍺|⍵|⍺⍺|⍵⍵", text)  # with its prefix, if any
        if not is_one_name or "." in asked.span.text:  # a dot that was written may lead to a field
            raise nc.span.refusal("⎕NC of anything but one name in quotes")
        span = nc.span.to(asked.span)
        name, role = self.scope.find(text)
        if name == "⊢":
            return tree.Literal(span, 3)
        if role in OPERATORS:
            return tree.Literal(span, 4)
        return tree.NameClass(span, name, role is not Role.ARRAY)

    def assignment(self, items: list[Item], arrow: int) -> list[Node]:
        """The atoms of an expression, the last of which is the assignment at `arrow`."""
        left, right, sign = items[:arrow], items[arrow + 1 :], items[arrow]
        if not left:
            raise sign.span.out_of_place()
        match left:
            case [Group("(", _, [name])]:  # (a)←x is a←x
                left = [name]
        value = self.expression(self.as_braces(right), sign.span)
        if not is_array(value):
            definition = self.definition(left[-1], value)
            return [*self.atoms(left[:-1]), definition]
        if count := self.names_at_end(left):
            target = strand_of([self.target(item) for item in left[-count:]])
            if count > 1 and not self.dialect.is_dyalog:
                raise target.span.dyalog_only("a list of names with no parentheses")
            assignment = tree.Assign(target.span_to(value), target, value)
            return [*self.atoms(left[:-count]), assignment]
        if left[-1].symbol == "∘" and len(left) > 1:  # a∘←x is a⊢←x: it sets the a outside a dfn
            left = [*left[:-1], *tokens_at("⊢", left[-1].span)]
        return self.into_part(bound(self.atoms(left), self.dialect), value)

    def into_part(self, units: list[Node], value: Node) -> list[Node]:
        """The units, ending in an assignment such as `v[i]←x`, `(2↑v)←x` or `v+←x`."""
        target = units.pop()
        if not isinstance(target, Function):
            if isinstance(target, tree.Index) and isinstance(target.array, tree.Strand):
                # In `a b[i]←x`, the index belongs to `b` alone, even in Dyalog.
                *others, last = target.array.items or [target.array]
                units += others
                target = tree.Index(last.span_to(target), last, target.indices, target.bracket)
            return [*units, tree.Assign(target.span_to(value), target, value)]
        if not units or not is_array(units[-1]):
            raise target.span.syntax_error("a function's name cannot be given a value")
        if not self.dialect.is_dyalog:
            raise target.span.dyalog_only("modified assignment")
        names = [units.pop()]
        while units and _is_assignable(names[0]) and _is_assignable(units[-1]):
            names.insert(0, units.pop())
        changed = strand_of(names)
        return [*units, tree.Modify(changed.span_to(value), changed, target, value)]

    def names_at_end(self, items: list[Item]) -> int:
        """How many of the items before an arrow are names that it assigns."""
        if items[-1].symbol in ("⎕", "⍺"):
            return 1
        count = 0
        while count < len(items) and self.is_name(items[-1 - count], bool(self.scope.dfn_serial)):
            count += 1
        if count == len(items):
            return count
        before, names = items[-1 - count], items[len(items) - count :]
        if self.operands_taken_by(before) == 2:  # so the first of the names is its operand
            return int(count > 0 and self.is_name(items[-1]))
        # Of the names, the last may have been a function until now. But v[i]f←x may modify v.
        must_be_arrays = names if before.symbol == "[" else names[:-1]
        if not all(map(self.is_name, must_be_arrays)):
            raise names[0].span.refusal(UNCLEAR_NAMES)
        return count

    def is_name(self, item: Item, any_role: bool = False) -> bool:
        """Whether `item` is a variable's name, or a list of them in parentheses.

        With `any_role`, a function's name will do: in a dfn, assignment makes it a new variable.
        """
        if is_field(item):
            return True
        if isinstance(item, Group):
            is_list = any_role and len(item.items) > 1  # x(f)←y is a modified assignment
            names = (self.is_name(inner, is_list) for inner in item.items)
            return item.symbol == "(" and bool(item.items) and all(names)
        if item.kind is not Kind.NAME:
            return is_setting(item.symbol, self.dialect)
        return any_role or self.scope.find(item.text).role is Role.ARRAY

    def is_variable(self, item: Item) -> bool:
        name = text_of(item, Kind.NAME)
        return self.scope.find(name).role is Role.ARRAY if name else item.symbol in DFN_NAMES

    def operands_taken_by(self, item: Item) -> int:
        """For a primitive operator, or a name of a dyadic operator. For anything else it is 0."""
        if name := text_of(item, Kind.NAME):
            return 2 if self.scope.find(name).role is Role.DYADIC_OPERATOR else 0
        uses = self.dialect.operators.get(item.symbol)
        return len(uses[0].operands) if uses else 0

    def target(self, item: Item) -> Node:
        """A name or a list of names before an arrow. Each is a variable from here on."""
        if isinstance(item, Group) and item.symbol == "(":
            inner = [self.target(each) for each in item.items]
            return tree.Strand(item.span, inner) if len(inner) > 1 else inner[0]
        if name := text_of(item, Kind.NAME):
            return tree.Variable(item.span, self.scope_of(item).bind(name, Role.ARRAY))
        return tree.Output(item.span) if item.symbol == "⎕" else self.atom(item)

    def definition(self, item: Item, value: Node) -> Node:
        """`item←value`, where the value is a function or an operator."""
        assert isinstance(value, Function | Operator)
        if not isinstance(value, tree.Braces | tree.OperatorBraces) and not self.dialect.is_dyalog:
            raise value.span.dyalog_only("a named function that is not in braces")
        if is_field(item):
            raise item.span.refusal(FUNCTION_IN_RECORD)
        if not (name := text_of(item, Kind.NAME)):
            raise no_argument(value)
        role = ROLE_BY_OPERAND_COUNT[value.takes if isinstance(value, Operator) else 0]
        if isinstance(value, tree.Glyph) and value.glyph in SLASHES:
            role = Role(value.glyph)
            old = self.scope.find(name).role
            if old is not role and old.value in SLASHES and not self.scope.dfn_serial:
                raise item.span.refusal(f"a new meaning for a name of {old.value}")
        return tree.Define(
            item.span.to(value.span), self.scope_of(item).bind(name, role), value, name
        )

    def as_braces(self, items: list[Item]) -> list[Item]:
        """The right side of an arrow, with an operator rewritten in braces. Any other is kept.

        `twice←⍣2` is read as `twice←{⍺←⊢ ⋄ ⍺(⍺⍺⍣2)⍵}`.
        """
        match items:
            case []:
                return items
            case [Group("(", _, inside)]:
                rewritten = self.as_braces(inside)
                return items if rewritten is inside else rewritten
        first, *rest = items
        is_glyph = first.symbol in self.dialect.operators.keys() - {*self.dialect.functions, "∘."}
        is_dyadic = self.operands_taken_by(first) == 2
        if not (is_glyph or (is_dyadic and rest)):
            return items
        span = first.span.to(items[-1].span)
        if any(map(self.is_variable, _flat(items))):
            raise span.refusal("a named operator with a variable as its operand")
        operand = "⍵⍵" if is_dyadic and not rest else ""
        tokens = [*tokens_at("⍺←⊢ ⋄ ⍺(⍺⍺", span), *_tokens(items), *tokens_at(f"{operand})⍵", span)]
        return [Group("{", span, [], tokens)]


def _is_assignable(node: Node) -> bool:
    return isinstance(node, tree.Variable | tree.Field) and node.span.text not in DFN_NAMES


def _flat(items: list[Item]) -> list[Item]:
    """The tokens at any depth of brackets, but with each `{…}` as one Group."""
    inside = (_flat(i.items) if isinstance(i, Group) and i.symbol != "{" else [i] for i in items)
    return [item for found in inside for item in found]


def _tokens(items: list[Item]) -> list[Token]:
    """The tokens that `items` were grouped from."""
    found: list[Token] = []
    for item in items:
        if isinstance(item, Group):
            opener, closer = tokens_at(item.symbol + CLOSERS[item.symbol], item.span)
            found += [opener, *item.tokens, closer]
        else:
            found.append(item)
    return found
