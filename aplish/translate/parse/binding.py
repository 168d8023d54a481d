"""How the atoms of an expression bind: operators from the left, then functions from the right."""

from dataclasses import dataclass

from ..dialects.dialect import Dialect
from . import tree
from .tree import Function, Node, Operator

SLASHES = ("/", "⌿", "\\", "⍀")  # operators after a function, and otherwise functions


@dataclass(eq=False)
class Brackets(Node):
    """An index or an axis, before it is known which."""

    inside: list[Node | None]


def is_array(node: Node) -> bool:
    return not isinstance(node, Function | Operator | Brackets)


def bound(atoms: list[Node], dialect: Dialect) -> list[Node]:
    """The arrays and functions that are left when operators and brackets have taken theirs."""
    units: list[Node] = []
    todo = atoms[::-1]
    indexed = 0  # the units up to the last index, which no later index takes in
    while todo:
        atom = todo.pop()
        after_function = bool(units) and isinstance(units[-1], Function)
        if isinstance(atom, Brackets) and units:
            strands = dialect.is_dyalog and not after_function
            units.append(_bracketed(_last(units, indexed) if strands else units.pop(), atom))
            indexed = len(units)
        elif isinstance(atom, tree.Glyph) and atom.glyph in SLASHES and after_function:
            f = units.pop()
            units.append(tree.Derived(f.span.to(atom.span), atom.glyph, [f]))
        elif isinstance(atom, Operator):
            units.append(_derived(atom, units, todo))
        elif isinstance(atom, Brackets):
            raise atom.span.error("SYNTAX", "[ is out of place")
        else:
            units.append(atom)
    return units


def applied(units: list[Node], dialect: Dialect) -> Node:
    """Functions applied to the array that ends the units; or, if a function ends them, a train."""
    if isinstance(units[-1], Function):
        return _train(units, dialect)
    result = _last(units)
    while units:
        function = units.pop()
        assert isinstance(function, Function)
        left = _last(units) if units and is_array(units[-1]) else None
        result = tree.Apply((left or function).span.to(result.span), left, function, result)
    return result


def lone_operator(atoms: list[Node]) -> Operator | None:
    """The operator that the atoms are, with its right operand if that is all that follows it."""
    operator, todo = atoms[0], atoms[:0:-1]
    if not isinstance(operator, Operator) or (todo and operator.takes == 1):
        return None
    if not todo:
        return operator
    operand = _right_operand(operator, todo)
    return None if todo else tree.Curried(operator.span.to(operand.span), operator, operand)


def no_argument(f: Node) -> Exception:
    return f.span.error("SYNTAX", "the function has no right argument")


def _train(units: list[Node], dialect: Dialect) -> Function:
    last = right = units.pop()
    assert isinstance(right, Function)
    while units:
        middle = units.pop()
        if not isinstance(middle, Function):
            raise no_argument(last)
        left = _last(units) if units else None
        right = tree.Train((left or middle).span.to(right.span), left, middle, right)
    if right is not last and not dialect.is_dyalog:
        raise right.span.dyalog_only("a train")
    return right


def _derived(operator: Operator, units: list[Node], todo: list[Node]) -> Function:
    if isinstance(operator, tree.Curried):
        return _derived(operator.operator, units, [operator.operand])
    glyph = operator.glyph if isinstance(operator, tree.OperatorGlyph) else ""
    if glyph == "." and units and isinstance(units[-1], tree.Variable):
        raise operator.span.refusal("a namespace")
    if not units and glyph != "∘.":
        raise operator.span.error("SYNTAX", "the operator needs an operand on its left")
    operands = [] if glyph == "∘." else [_last(units)]
    if operator.takes == 2 or glyph == "∘.":
        operands.append(_right_operand(operator, todo))
    first = operator if glyph == "∘." else operands[0]
    span = first.span.to(
        operands[-1].span if operator.takes == 2 or glyph == "∘." else operator.span
    )
    return (
        tree.Derived(span, glyph, operands) if glyph else tree.DerivedBy(span, operator, operands)
    )


def _right_operand(operator: Operator, todo: list[Node]) -> Node:
    if todo and isinstance(todo[-1], Function):
        return todo.pop()
    if todo and isinstance(todo[-1], tree.OperatorGlyph) and todo[-1].glyph == "∘.":
        outer = todo.pop()
        assert isinstance(outer, Operator)
        return _derived(outer, [], todo)
    arrays = []
    while todo and is_array(todo[-1]):
        arrays.append(todo.pop())
    if not arrays:
        raise operator.span.error("SYNTAX", "the operator needs an operand on its right")
    return _last(arrays)


def _bracketed(subject: Node, brackets: Brackets) -> Node:
    span, inside = subject.span.to(brackets.span), brackets.inside
    bracket = brackets.span._replace(end=brackets.span.start + 1)
    if not isinstance(subject, Function):
        return tree.Index(span, subject, inside, bracket)
    is_fold = isinstance(subject, tree.Derived) and subject.glyph in SLASHES
    if inside[1:] or not inside[0] or not (is_fold or isinstance(subject, tree.Glyph)):
        raise bracket.error("AXIS", "an axis goes after a primitive, a reduction or a scan")
    return tree.Axis(span, subject, inside[0])


def _last(units: list[Node], floor: int = 0) -> Node:
    """Take the function at the end of `units`, or the arrays there as one. Leave `floor` units."""
    items = [units.pop()]
    while len(units) > floor and is_array(items[0]) and is_array(units[-1]):
        items.append(units.pop())
    return tree.Strand(items[-1].span.to(items[0].span), items[::-1]) if items[1:] else items[0]
