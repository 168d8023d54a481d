"""A statement as it is written: one class for each piece of APL's grammar."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ..read.source import Span
from ..read.tokens import Token
from .names import Scope

MAX_NESTING = 100  # brackets inside brackets, or functions applied one to another's result


@dataclass(eq=False)
class Node:
    """Its `children` are the nodes among its fields, and `height` counts the levels of nodes."""

    span: Span

    def __post_init__(self) -> None:
        fields = [f if isinstance(f, list) else [f] for f in vars(self).values()]
        self.children: list[Node] = [n for nodes in fields for n in nodes if isinstance(n, Node)]
        self.height: int = 1 + max([child.height for child in self.children], default=0)
        if self.height > MAX_NESTING:
            raise too_deep(self.span)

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


@dataclass(eq=False)
class Literal(Node):
    value: float | str


@dataclass(eq=False)
class Variable(Node):
    name: str


@dataclass(eq=False)
class SystemArray(Node):
    """A system name that is only read, such as ⎕A."""

    name: str


@dataclass(eq=False)
class Setting(Node):
    """A system variable, such as ⎕IO."""

    name: str


class Output(Node):
    """The ⎕ of ⎕←."""


@dataclass(eq=False)
class NameClass(Node):
    """`⎕NC 'name'`."""

    name: str
    is_function: bool


@dataclass(eq=False)
class Strand(Node):
    """Arrays side by side, such as `1 2 x`, which make a vector. `⍬` is a Strand of none."""

    items: list[Node]


def strand_of(items: list[Node]) -> Node:
    """Several nodes as a Strand, and a single one as itself."""
    return Strand(items[0].span.to(items[-1].span), items) if len(items) > 1 else items[0]


@dataclass(eq=False)
class Index(Node):
    array: Node
    indices: list[Node | None]  # None where an axis is left blank
    bracket: Span  # the [, where an error points


@dataclass(eq=False)
class Apply(Node):
    left: Node | None
    function: Function
    right: Node | None  # None if the function takes no arguments


@dataclass(eq=False)
class Assign(Node):
    target: Node
    value: Node


@dataclass(eq=False)
class Modify(Node):
    """`target f←value`."""

    target: Node
    function: Function
    value: Node


Assignment = Assign | Modify


@dataclass(eq=False)
class Define(Function):
    """`name←function`, or `name←operator`."""

    name: str  # with its serial number, if it is local to a dfn
    function: Function | Operator
    spelling: str  # the name as it is written


@dataclass(eq=False)
class Branch(Node):
    """`→target`."""

    target: Node


@dataclass(eq=False)
class Glyph(Function):
    """A primitive function."""

    glyph: str


@dataclass(eq=False)
class FunctionName(Function):
    name: str


@dataclass(eq=False)
class Braces(Function):
    """A `{…}`. Its inside is parsed later, since it may use names that are yet to be defined."""

    tokens: list[Token]
    scope: Scope  # the names around it, as they are where it stands


@dataclass(eq=False)
class OperatorGlyph(Operator):
    glyph: str
    takes: int


@dataclass(eq=False)
class OperatorName(Operator):
    name: str
    takes: int


@dataclass(eq=False)
class OperatorBraces(Operator):
    """A `{…}` that mentions ⍺⍺ or ⍵⍵."""

    braces: Braces
    takes: int


@dataclass(eq=False)
class Curried(Operator):
    """An operator of two operands that has only its right one, such as `(⍤1)`."""

    operator: Operator
    operand: Node
    takes: int = 1


@dataclass(eq=False)
class Derived(Function):
    """A primitive operator with its operands, such as `+/`."""

    glyph: str
    operands: list[Node]


@dataclass(eq=False)
class DerivedBy(Function):
    """A defined operator with its operands."""

    operator: Operator
    operands: list[Node]


@dataclass(eq=False)
class Train(Function):
    """The fork `(left middle right)` or, with nothing on the left, the atop `(middle right)`."""

    left: Node | None
    middle: Function
    right: Function


@dataclass(eq=False)
class Axis(Function):
    """`function[axis]`."""

    function: Function
    axis: Node
