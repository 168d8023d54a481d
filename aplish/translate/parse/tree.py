"""A statement as it is written: one class for each piece of APL's grammar."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..read.source import Span
from ..read.tokens import Token
from ..record import Record
from .names import Scope

MAX_NESTING = 100  # brackets inside brackets, or functions applied one to another's result


class Node(Record):
    """Its `children` are the nodes among its fields, and `height` counts the levels of nodes."""

    span: Span

    def __init__(self, *values: Any) -> None:
        super().__init__(*values)
        self.children: list[Node] = []
        self.height = 1
        for value in values:
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, Node):
                    self.children.append(child)
                    self.height = max(self.height, 1 + child.height)
        if self.height > MAX_NESTING:
            raise too_deep(self.span)

    def span_to(self, last: Node) -> Span:
        return self.span.to(last.span)

    def walk(self) -> Iterator[Node]:
        todo = [self]
        while todo:
            node = todo.pop()
            yield node
            todo += node.children


def too_deep(span: Span) -> Exception:
    return span.error("LIMIT", f"the line is nested more than {MAX_NESTING} deep")


class Function(Node):
    """A node that stands for a function. Any other stands for an array, or is a statement."""


class Operator(Node):
    """A node that stands for an operator, which has yet to be given its operands."""

    takes: int  # how many operands


class Literal(Node):
    value: float | str


class Variable(Node):
    name: str


class Field(Node):
    """`record.name`. For `record.(a b)`, the name is "a b"."""

    record: Node
    name: str


class SystemArray(Node):
    """A system name that is only read, such as ⎕A."""

    name: str


class Setting(Node):
    """A system variable, such as ⎕IO."""

    name: str


class Output(Node):
    """The ⎕ of ⎕←."""


class NameClass(Node):
    """`⎕NC 'name'`."""

    name: str
    is_function: bool


class Strand(Node):
    """Arrays side by side, such as `1 2 x`, which make a vector. `⍬` is a Strand of none."""

    items: list[Node]


def strand_of(items: list[Node]) -> Node:
    """Several nodes as a Strand, and a single one as itself."""
    return Strand(items[0].span_to(items[-1]), items) if len(items) > 1 else items[0]


class Index(Node):
    array: Node
    indices: list[Node | None]  # None where an axis is left blank
    bracket: Span  # the [, where an error points


class Apply(Node):
    left: Node | None
    function: Function
    right: Node | None  # None if the function takes no arguments


class Assign(Node):
    target: Node
    value: Node


class Modify(Node):
    """`target f←value`."""

    target: Node
    function: Function
    value: Node


Assignment = Assign | Modify


class Define(Function):
    """`name←function`, or `name←operator`."""

    name: str  # with its serial number, if it is local to a dfn
    function: Function | Operator
    spelling: str  # the name as it is written


class Branch(Node):
    """`→target`."""

    target: Node


class Glyph(Function):
    """A primitive function."""

    glyph: str


class FunctionName(Function):
    name: str


class Braces(Function):
    """A `{…}`. Its inside is parsed later, since it may use names that are yet to be defined."""

    tokens: list[Token]
    scope: Scope  # the names around it, as they are where it stands


class OperatorGlyph(Operator):
    glyph: str


class OperatorName(Operator):
    name: str


class OperatorBraces(Operator):
    """A `{…}` that mentions ⍺⍺ or ⍵⍵."""

    braces: Braces


class Curried(Operator):
    """An operator of two operands that has only its right one, such as `(⍤1)`."""

    operator: Operator
    operand: Node


class Derived(Function):
    """A primitive operator with its operands, such as `+/`."""

    glyph: str
    operands: list[Node]


class DerivedBy(Function):
    """A defined operator with its operands."""

    operator: Operator
    operands: list[Node]


class Train(Function):
    """The fork `(left middle right)` or, with nothing on the left, the atop `(middle right)`."""

    left: Node | None
    middle: Function
    right: Function


class Axis(Function):
    """`function[axis]`."""

    function: Function
    axis: Node
