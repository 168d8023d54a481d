"""How an expression binds: operators from the left, and then functions from the right.

2 × + / v [1]    atoms: a node for each token or pair of brackets
2 × +/ v[1]      units: the arrays and functions that are left by `bound`
2×(+/v[1])       the one node that `applied` makes of those
"""

import re

from ..dialects.dialect import Dialect
from . import tree
from .tree import Function, Node, Operator

SLASHES = ("/", "⌿", "\\", "⍀")  # operators after a function, and otherwise functions


class Brackets(Node):
    """An index or an axis, before it is known which."""

    inside: list[Node | None]


def is_array(node: Node) -> bool:
    return not isinstance(node, Function | Operator | Brackets)


def bound(atoms: list[Node], dialect: Dialect) -> list[Node]:
    """The units: each operator is joined to its operands, and each [] to what it follows."""
    units: list[Node] = []
    todo = atoms[::-1]  # the next is last
    indexed = 0  # how many units there are up to the last index; a later index leaves those alone
    while todo:
        atom = todo.pop()
        after_function = bool(units) and isinstance(units[-1], Function)
        if isinstance(atom, Brackets):
            if not units:
                raise atom.span.syntax_error("[ is out of place")
            # In `a b[1]`, Dyalog indexes the strand `a b`, and APL2 only `b`.
            subject = _pop_unit(units, indexed) if dialect.is_dyalog else units.pop()
            units.append(_bracketed(subject, atom))
            indexed = len(units)
        elif isinstance(atom, tree.Glyph) and atom.glyph in SLASHES and after_function:
            f = units.pop()
            units.append(tree.Derived(f.span_to(atom), atom.glyph, [f]))
        elif isinstance(atom, Operator):
            units.append(_derived(atom, units, todo))
        else:
            units.append(atom)
    return units


def applied(units: list[Node], dialect: Dialect) -> Node:
    """Functions applied to the array that ends the units; or, if a function ends them, a train."""
    if isinstance(units[-1], Function):
        return _train(units, dialect)
    result = _pop_unit(units)
    while units:
        function = units.pop()
        assert isinstance(function, Function)
        left = _pop_unit(units) if units and is_array(units[-1]) else None
        _check_translatable(left, function, result)
        result = tree.Apply((left or function).span_to(result), left, function, result)
    return result


def _check_translatable(left: Node | None, f: Function, right: Node) -> None:
    """Refuse a ⍎ that is seen to do more than read numbers, or a ⎕NS more than make a record."""
    glyph = f.glyph if isinstance(f, tree.Glyph) else ""
    if glyph == "⍎" and (left or any(map(re.compile("[^ 0-9.¯Ee]").search, _texts_in(right)))):
        raise f.span.refusal("execute (⍎) of anything but numbers")
    if glyph == "⎕NS" and (left or any(_texts_in(right))):
        raise f.span.refusal("a ⎕NS that names or fills its namespace")


def _texts_in(node: Node | None) -> list[str]:
    """The strings that are sure to be part of an array such as `'x←',⍕n`."""
    match node:
        case tree.Literal(_, str(text)):
            return [text]
        case tree.Strand() | tree.Apply(_, _, tree.Glyph(_, ",")):
            return [text for child in node.children for text in _texts_in(child)]
    return []


def lone_operator(atoms: list[Node]) -> Operator | None:
    """The atoms as an operator, if they are one such as `¨`, or one and its right operand: `⍤1`."""
    operator, *todo = atoms
    todo.reverse()
    if not isinstance(operator, Operator) or (todo and operator.takes == 1):
        return None
    if not todo:
        return operator
    operand = _right_operand(operator, todo)
    return None if todo else tree.Curried(operator.span_to(operand), 1, operator, operand)


def no_argument(f: Node) -> Exception:
    return f.span.syntax_error("the function has no right argument")


def _train(units: list[Node], dialect: Dialect) -> Function:
    last = right = units.pop()
    assert isinstance(right, Function)
    while units:
        middle = units.pop()
        if not isinstance(middle, Function):
            raise no_argument(last)
        left = _pop_unit(units) if units else None
        right = tree.Train((left or middle).span_to(right), left, middle, right)
    if right is not last and not dialect.is_dyalog:
        raise right.span.dyalog_only("a train")
    return right


def _derived(operator: Operator, units: list[Node], todo: list[Node]) -> Function:
    if isinstance(operator, tree.Curried):
        return _derived(operator.operator, units, [operator.operand])
    glyph = operator.glyph if isinstance(operator, tree.OperatorGlyph) else ""
    if glyph == "∘.":  # whose one operand is on its right
        f = _right_operand(operator, todo)
        return tree.Derived(operator.span_to(f), glyph, [f])
    if not units:
        raise operator.span.syntax_error("the operator needs an operand on its left")
    operands, end = [_pop_unit(units)], operator.span
    if operator.takes == 2:
        operands.append(_right_operand(operator, todo))
        end = operands[1].span
    span = operands[0].span.to(end)
    if glyph:
        return tree.Derived(span, glyph, operands)
    return tree.DerivedBy(span, operator, operands)


def _right_operand(operator: Operator, todo: list[Node]) -> Node:
    match todo:
        case [*_, Function()]:
            return todo.pop()
        case [*_, tree.OperatorGlyph(glyph="∘.") as outer]:
            todo.pop()
            return _derived(outer, [], todo)
    arrays = []
    while todo and is_array(todo[-1]):
        arrays.append(todo.pop())
    if not arrays:
        raise operator.span.syntax_error("the operator needs an operand on its right")
    return _pop_unit(arrays)


def _bracketed(subject: Node, brackets: Brackets) -> Node:
    """An array with an index, or a function with an axis."""
    span, inside = subject.span_to(brackets), brackets.inside
    bracket = brackets.span._replace(end=brackets.span.start + 1)
    if not isinstance(subject, Function):
        return tree.Index(span, subject, inside, bracket)
    is_fold = isinstance(subject, tree.Derived) and subject.glyph in SLASHES
    if len(inside) > 1 or not inside[0] or not (is_fold or isinstance(subject, tree.Glyph)):
        raise bracket.error("AXIS", "an axis goes after a primitive, a reduction or a scan")
    return tree.Axis(span, subject, inside[0])


def _pop_unit(units: list[Node], floor: int = 0) -> Node:
    """Take the last function, or the last arrays as one strand. Leave at least `floor` units."""
    items = [units.pop()]
    while len(units) > floor and is_array(items[0]) and is_array(units[-1]):
        items.append(units.pop())
    return tree.strand_of(items[::-1])
