"""Pieces of Python text that know their precedence, and the APL that they came from."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from ..ir.steps import Function, Step
from ..read.source import Line

# Python's precedences, from the loosest to the tightest. IF_ELSE is that of `a if test else b`.
WALRUS, LAMBDA, IF_ELSE, OR, AND, NOT, COMPARE = range(7)
BIT_OR, BIT_AND, SUM, PRODUCT, UNARY, POWER, ATOM = range(7, 14)

Mark: TypeAlias = tuple[int, int, Step | Function]  # a range of columns, and their APL


class Code(NamedTuple):
    """Python text as a tree, so that each part can keep the step that it was written for."""

    parts: tuple["str | Code", ...]
    precedence: int = ATOM
    origin: Step | Function | None = None  # the APL that this is the Python for
    literal: bool = False  # a Python number, string or list: not yet an Array

    def at_least(self, precedence: int) -> "Code":
        """This code, in parentheses only if it binds more loosely than `precedence`."""
        return self if self.precedence >= precedence else code("(", self, ")")

    def of(self, origin: Step | Function) -> "Code":
        """This code, marked as the Python for `origin`."""
        return Code((self,), self.precedence, origin, self.literal)

    @property
    def width(self) -> int:
        return sum(len(part) if isinstance(part, str) else part.width for part in self.parts)

    def render(self, marks: list[Mark], text: str = "") -> str:
        """Add this code to `text`, and to `marks` the columns that each step has in it."""
        start = len(text)
        for part in self.parts:
            text = text + part if isinstance(part, str) else part.render(marks, text)
        if self.origin:
            marks.append((start, len(text), self.origin))
        return text


class Statement(NamedTuple):
    """A Python statement, with the APL beside it. It has no code if it is only a comment."""

    code: Code | None
    line: Line | None = None
    comment: str = ""
    body: "PythonBlock | None" = None
    decorator: Code | None = None  # of a `def`

    @property
    def is_def(self) -> bool:
        return bool(self.code and self.code.parts[0] == "def ")


PythonBlock: TypeAlias = list[Statement]  # one after another, at the same indentation


def code(*parts: str | Code, precedence: int = ATOM) -> Code:
    return Code(parts, precedence)


def simple(*parts: str | Code, comment: str = "") -> Statement:
    """A statement of one line."""
    return Statement(Code(parts), comment=comment)


def compound(*head: str | Code, body: PythonBlock) -> Statement:
    """A statement such as `if`: the head, a colon, and an indented body."""
    return Statement(code(*head, ":"), body=body)


def from_line(line: Line | None, statements: PythonBlock) -> PythonBlock:
    """The statements, marked as coming from a line of APL unless they have one already."""
    return [statement._replace(line=statement.line or line) for statement in statements]


def commas(items: Iterable[str | Code]) -> Code:
    parts = [part for item in items for part in (", ", item)]
    return code(*parts[1:])


def call(function: str | Code, *arguments: str | Code) -> Code:
    return code(function, "(", commas(arguments), ")")


def quoted(text: str) -> str:
    """A string literal, in double quotes where that needs no more escapes."""
    literal = repr(text)
    return f'"{literal[1:-1]}"' if '"' not in text and literal[0] == "'" else literal
