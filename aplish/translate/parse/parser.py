"""Tokens as a statement. Atoms are read from the right, since that is how names get their roles."""

import re

from ...more.system import VARIABLES
from ..dialects.dialect import Dialect
from ..dialects.dyalog import DYALOG
from ..read.refusals import unknown
from ..read.source import Span
from ..read.tokens import NAME, PLAIN, Kind, Token, spelled
from . import tree
from .binding import SLASHES, Brackets, applied, bound, is_array, lone_operator, no_argument
from .brackets import Group, Item, between, grouped, out_of_place, text_of
from .names import BY_OPERANDS, Role, Scope, operands_of
from .tree import MAX_NESTING, Function, Node, Operator

DFN_NAMES = ("⍺", "⍵", "⍺⍺", "⍵⍵", "∇", "∇∇")
UNCLEAR_NAMES = "a function's name before ←, with no parentheses to say if it is assigned,"
FIXED = {"⎕WX": (3, 0, 1), "⎕FR": (645,)}  # Dyalog's settings, with the values that change nothing


def is_setting(name: str, dialect: Dialect) -> bool:
    if name in ("⎕ML", "⎕DIV", *FIXED):
        return dialect.is_dyalog
    return name[:1] == "⎕" and name[1:] in VARIABLES


def check_known(token: Token, dialect: Dialect) -> None:
    if token.fault:
        raise token.fault
    if token.kind is Kind.GNU_STRING and dialect.is_dyalog:
        raise token.span.error("SYNTAX", "double quotes are GNU APL's, and this is read as Dyalog")
    if token.kind is Kind.GLYPH and not _knows(dialect, token.text):
        raise token.span.dyalog_only(token.text) if _knows(DYALOG, token.text) else unknown(token)


def _knows(dialect: Dialect, text: str) -> bool:
    tables = (dialect.functions, dialect.operators, dialect.arrays, ("⎕", "⎕NC", "⎕LC"))
    return any(text in table for table in tables) or is_setting(text, dialect)


class Parser:
    """Reads one statement, and tells `scope` of the names that it assigns."""

    def __init__(self, scope: Scope, dialect: Dialect) -> None:
        self.scope, self.dialect = scope, dialect
        self.nesting, self.in_branch = 0, False

    def statement(self, tokens: list[Token]) -> Node:
        items, first = grouped(tokens), tokens[0]
        for token in (item for item in _flat(items) if item.symbol != "{"):
            assert isinstance(token, Token)
            check_known(token, self.dialect)
        if first.symbol != "→":
            node = self.expression(items, first.span)
            may_be_shy = isinstance(node, tree.Assign | tree.Modify)
            may_be_shy |= isinstance(node, tree.Apply) and self.dialect.is_dyalog
            if may_be_shy and first.symbol == "(" and not items[1:]:  # (a←1) is printed
                return tree.Apply(node.span, None, tree.Glyph(node.span, "⊢"), node)
            return node
        if not items[1:]:
            raise first.span.refusal("the escape → with no line")
        self.in_branch = True
        target = self.value(items[1:], first.span)
        return tree.Branch(first.span.to(target.span), target)

    def value(self, items: list[Item], before: Span) -> Node:
        """An expression that gives an array."""
        node = self.expression(items, before)
        if not is_array(node):
            raise no_argument(node)
        return node

    def expression(self, items: list[Item], before: Span) -> Node:
        if not items:
            raise before.error("SYNTAX", "an expression is missing")
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise tree.too_deep(before)
        arrow = next((i for i, item in enumerate(items) if item.symbol == "←"), None)
        atoms = self.atoms(items) if arrow is None else self.assignment(items, arrow)
        self.nesting -= 1
        return lone_operator(atoms) or applied(bound(atoms, self.dialect), self.dialect)

    def atoms(self, items: list[Item]) -> list[Node]:
        if items[1:] and items[-2].symbol == "⎕NC":
            return [*self.atoms(items[:-2]), self.name_class(*items[-2:])]
        return [self.atom(item) for item in reversed(items)][::-1]

    def atom(self, item: Item) -> Node:
        if isinstance(item, Group):
            return self.group(item)
        text, span = item.text, item.span
        if item.kind is Kind.NUMBER:
            return tree.Literal(span, int(text) if text.lstrip("-").isdigit() else float(text))
        if item.kind is Kind.GNU_STRING and len(text) == 1:
            return tree.Strand(span, [tree.Literal(span, text)])
        if item.kind in (Kind.STRING, Kind.GNU_STRING):
            return tree.Literal(span, text)
        if item.kind is Kind.NAME or (text in DFN_NAMES and text in self.scope.own):
            return self.name(text, span)
        if item.kind is Kind.GLYPH:
            return self.glyph(item)
        if text == "⍬":
            return tree.Strand(span, [])
        raise out_of_place(item)

    def name(self, text: str, span: Span) -> Node:
        name, role = self.scope.find(text)
        if role is Role.ARRAY:
            return tree.Variable(span, name)
        if name == "⊢":  # after ⍺←⊢
            return tree.Glyph(span, name)
        if role.value in SLASHES:
            return tree.Glyph(span, role.value)
        if role is Role.NILADIC:
            return tree.Apply(span, None, tree.FunctionName(span, name), None)
        takes = BY_OPERANDS.index(role)
        return tree.OperatorName(span, name, takes) if takes else tree.FunctionName(span, name)

    def glyph(self, token: Token) -> Node:
        text, span = token.text, token.span
        if text in self.dialect.functions:
            return tree.Glyph(span, text)
        if text in self.dialect.operators:
            return tree.OperatorGlyph(span, text, len(self.dialect.operators[text][0].operands))
        if text in self.dialect.arrays:
            return tree.SystemArray(span, text)
        if text == "⎕LC":
            if not (self.in_branch and span.line.function):
                raise unknown(token)
            return tree.Strand(span, [tree.Literal(span, span.line.number)])
        if text in ("⎕", "⎕NC"):
            what = "input from ⎕" if text == "⎕" else "⎕NC of anything but one name in quotes"
            raise span.refusal(what)
        return tree.Setting(span, text)

    def group(self, group: Group) -> Node:
        span = group.span
        if group.symbol == "{":
            braces = tree.Braces(span, group.tokens, self.scope.copy())
            takes = operands_of(group.tokens)
            return tree.OperatorBraces(span, braces, takes) if takes else braces
        if any(item.symbol == "⋄" for item in group.items):
            raise span.refusal("array notation")
        if group.symbol == "[":
            axes = [self.value(a, span) if a else None for a in between(group.items, ";")[::-1]]
            return Brackets(span, axes[::-1])
        inner = self.expression(group.items, span)
        inner.span = span
        return inner

    def name_class(self, nc: Item, asked: Item) -> Node:
        text = (text_of(asked, Kind.STRING) or text_of(asked, Kind.GNU_STRING) or "").strip()
        if not re.fullmatch(f"{NAME}|⍺|⍺⍺|⍵⍵", text := text.translate(PLAIN)):
            raise nc.span.refusal("⎕NC of anything but one name in quotes")
        name, role = self.scope.find(text)
        if name == "⊢" or role in (Role.MONADIC_OPERATOR, Role.DYADIC_OPERATOR):
            return tree.Literal(nc.span.to(asked.span), 3 if name == "⊢" else 4)
        return tree.NameClass(nc.span.to(asked.span), name, role is not Role.ARRAY)

    def assignment(self, items: list[Item], arrow: int) -> list[Node]:
        """The atoms of an expression, the last of which is the assignment at `arrow`."""
        left, right, sign = items[:arrow], items[arrow + 1 :], items[arrow]
        if not left:
            raise out_of_place(sign)
        match left:
            case [Group("(", _, [name])]:
                left = [name]
        value = self.expression(self.as_braces(right), sign.span)
        if not is_array(value):
            definition = self.definition(left[-1], value)
            return [*self.atoms(left[:-1]), definition]
        if count := self.names_at_end(left):
            targets = [self.target(item) for item in left[-count:]]
            span = targets[0].span.to(targets[-1].span)
            if count > 1 and not self.dialect.is_dyalog:
                raise span.dyalog_only("a list of names with no parentheses")
            target = tree.Strand(span, targets) if count > 1 else targets[0]
            return [*self.atoms(left[:-count]), tree.Assign(span.to(value.span), target, value)]
        if left[-1].symbol == "∘" and left[:-1]:  # a∘←x assigns the a outside a dfn
            left = [*left[:-1], *spelled("⊢", left[-1].span)]
        return self.into_part(bound(self.atoms(left), self.dialect), value)

    def into_part(self, units: list[Node], value: Node) -> list[Node]:
        """An assignment that is indexed, selective or modified."""
        target = units.pop()
        if not isinstance(target, Function):
            if isinstance(target, tree.Index) and isinstance(target.array, tree.Strand):
                *others, last = target.array.items or [target.array]
                units += others
                target = tree.Index(last.span.to(target.span), last, target.indices, target.bracket)
            return [*units, tree.Assign(target.span.to(value.span), target, value)]
        if not units or not is_array(units[-1]):
            raise target.span.error("SYNTAX", "a function's name cannot be given a value")
        if not self.dialect.is_dyalog:
            raise target.span.dyalog_only("modified assignment")
        names = [units.pop()]
        while units and all(_is_assignable(node) for node in (names[0], units[-1])):
            names.insert(0, units.pop())
        span = names[0].span.to(names[-1].span)
        changed = tree.Strand(span, names) if names[1:] else names[0]
        return [*units, tree.Modify(span.to(value.span), changed, target, value)]

    def names_at_end(self, items: list[Item]) -> int:
        """How many of the items before an arrow are names that it assigns."""
        if items[-1].symbol in ("⎕", "⍺"):
            return 1
        count = 0
        while count < len(items) and self.is_name(items[-1 - count], bool(self.scope.dfn)):
            count += 1
        if count == len(items):
            return count
        if self.takes_two(items[-1 - count]):  # the first of the names is its operand
            return int(count > 0 and self.is_name(items[-1], any_role=False))
        end = None if items[-1 - count].symbol == "[" else -1  # v[i]f←x may be meant to modify
        if not all(self.is_name(item, any_role=False) for item in items[len(items) - count : end]):
            raise items[-count].span.refusal(UNCLEAR_NAMES)
        return count

    def is_name(self, item: Item, any_role: bool) -> bool:
        """In a dfn, the names before an arrow become variables, whatever they were."""
        if isinstance(item, Group):
            is_list = any_role and len(item.items) > 1  # x(f)←y is a modified assignment
            names = (self.is_name(inner, is_list) for inner in item.items)
            return item.symbol == "(" and bool(item.items) and all(names)
        if item.kind is not Kind.NAME:
            return is_setting(item.symbol, self.dialect)
        return any_role or self.scope.find(item.text).role is Role.ARRAY

    def may_change(self, item: Item) -> bool:
        name = text_of(item, Kind.NAME)
        return self.scope.find(name).role is Role.ARRAY if name else item.symbol in DFN_NAMES

    def takes_two(self, item: Item) -> bool:
        if name := text_of(item, Kind.NAME):
            return self.scope.find(name).role is Role.DYADIC_OPERATOR
        forms = self.dialect.operators.get(item.symbol)
        return bool(forms and len(forms[0].operands) == 2)

    def target(self, item: Item) -> Node:
        if isinstance(item, Group):
            inner = [self.target(each) for each in item.items]
            return tree.Strand(item.span, inner) if inner[1:] else inner[0]
        if item.kind is Kind.NAME:
            return tree.Variable(item.span, self.scope.bind(item.text, Role.ARRAY))
        return tree.Output(item.span) if item.symbol == "⎕" else self.atom(item)

    def definition(self, item: Item, value: Node) -> Node:
        assert isinstance(value, Function | Operator)
        if not isinstance(value, tree.Braces | tree.OperatorBraces) and not self.dialect.is_dyalog:
            raise value.span.dyalog_only("a named function that is not in braces")
        if not (name := text_of(item, Kind.NAME)):
            raise no_argument(value)
        role = BY_OPERANDS[value.takes if isinstance(value, Operator) else 0]
        if isinstance(value, tree.Glyph) and value.glyph in SLASHES:
            role, old = Role(value.glyph), self.scope.find(name).role
            if old is not role and old.value in SLASHES and not self.scope.dfn:
                raise item.span.refusal(f"a new meaning for a name of {old.value}")
        return tree.Define(item.span.to(value.span), self.scope.bind(name, role), value, name)

    def as_braces(self, items: list[Item]) -> list[Item]:
        """An operator that is to be named, as in `twice←⍣2`, as a defined operator."""
        if not items:
            return items
        if isinstance(items[0], Group) and items[0].symbol == "(" and not items[1:]:
            inside = self.as_braces(items[0].items)
            return items if inside is items[0].items else inside
        symbol, span = items[0].symbol, items[0].span.to(items[-1].span)
        is_glyph = symbol in self.dialect.operators.keys() - {*self.dialect.functions, "∘."}
        if not is_glyph and not (items[1:] and self.takes_two(items[0])):
            return items
        if any(map(self.may_change, _flat(items))):
            raise span.refusal("a named operator with a variable as its operand")
        operand = "⍵⍵" if self.takes_two(items[0]) and not items[1:] else ""
        tokens = [*spelled("⍺←⊢ ⋄ ⍺(⍺⍺", span), *_tokens(items), *spelled(f"{operand})⍵", span)]
        return [Group("{", span, [], tokens)]


def _is_assignable(node: Node) -> bool:
    return isinstance(node, tree.Variable) and node.span.text not in DFN_NAMES


def _flat(items: list[Item]) -> list[Item]:
    """The tokens, and the braces whole."""
    inside = (_flat(i.items) if isinstance(i, Group) and i.symbol != "{" else [i] for i in items)
    return [item for found in inside for item in found]


def _tokens(items: list[Item]) -> list[Token]:
    found: list[Token] = []
    for item in items:
        if isinstance(item, Group):
            opener, closer = spelled({"(": "()", "[": "[]", "{": "{}"}[item.symbol], item.span)
            found += [opener, *item.tokens, closer]
        else:
            found.append(item)
    return found
