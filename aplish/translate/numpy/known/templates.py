"""Python expressions from templates, with just the parentheses that they need.

Filled with `a + b` and `c`, the template "{} * {}" gives `(a + b) * c`, and "np.dot({}, {})" gives
`np.dot(a + b, c)`. Python's own parser finds what each `{}` stands beside.
"""

import ast
import functools
import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...emit.code import (
    AND,
    ATOM,
    BIT_AND,
    BIT_OR,
    COMPARE,
    IF_ELSE,
    LAMBDA,
    NOT,
    OR,
    POWER,
    PRODUCT,
    SUM,
    UNARY,
    Code,
)

PRECEDENCE: dict[type, int] = {
    **dict.fromkeys([ast.Add, ast.Sub], SUM),
    **dict.fromkeys([ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.MatMult], PRODUCT),
    ast.IfExp: IF_ELSE,
    ast.Or: OR,
    ast.And: AND,
    ast.Not: NOT,
    ast.Compare: COMPARE,
    ast.BitOr: BIT_OR,
    ast.BitAnd: BIT_AND,
    ast.USub: UNARY,
    ast.Invert: UNARY,
    ast.Pow: POWER,
}

Respell = Callable[[str], str]  # gives the spelling that a name has in the finished module


class Free(str):
    """A name that the module must supply: `np`, a built-in or a helper."""


class Callee(str):
    """The name in a call of one of the listing's functions."""


class Slot(NamedTuple):
    """A `{}` in a template."""

    argument: int
    precedence: int  # the least that needs no parentheses here


def fill(template: str, *arguments: Code) -> Code:
    """`template`, with an argument for each `{}` or `{0}`."""
    precedence, parts = _parsed(template)
    filled = [
        arguments[part.argument].at_least(part.precedence) if isinstance(part, Slot) else part
        for part in parts
    ]
    return arguments[0] if template == "{}" else Code(tuple(filled), precedence)


def lambda_(parameters: list[str], body: Code) -> Code:
    return Code((f"lambda {', '.join(parameters)}: ", body), LAMBDA)


def text_of(written: Code) -> str:
    return "".join(words(written))


def words(written: Code) -> Iterator[str]:
    """The pieces of text in order. Each keeps its class, such as Free or Callee."""
    for part in written.parts:
        yield from [part] if isinstance(part, str) else words(part)


def callees(written: Code) -> list[Callee]:
    return [word for word in words(written) if isinstance(word, Callee)]


def respelled(written: Code, spell: Respell) -> Code:
    parts = (spell(p) if isinstance(p, str) else respelled(p, spell) for p in written.parts)
    return written._replace(parts=tuple(parts))


def mentions(text: str, name: str) -> bool:
    return name in re.findall(r"\w+", text)


@functools.cache
def _parsed(template: str) -> tuple[int, list[str | Slot]]:
    """A template's precedence and parts. Each `{}` is made a name, such as `_0`, to be parsed."""
    numbers = itertools.count()
    source = re.sub(r"\{(\d*)\}", lambda m: f"_{m[1] or next(numbers)}", template)
    tree = ast.parse(source, mode="eval")
    names = [
        (child, parent)
        for parent in ast.walk(tree)
        for child in ast.iter_child_nodes(parent)
        if isinstance(child, ast.Name)
    ]
    parts: list[str | Slot] = []
    done = 0
    for name, parent in sorted(names, key=lambda pair: pair[0].col_offset):
        parts.append(source[done : name.col_offset])
        is_slot = name.id[0] == "_"
        parts.append(Slot(int(name.id[1:]), _needed(name, parent)) if is_slot else Free(name.id))
        done = name.col_offset + len(name.id)
    return _precedence(tree.body), [*parts, source[done:]]


def _precedence(node: ast.AST) -> int:
    return PRECEDENCE.get(type(getattr(node, "op", node)), ATOM)


def _needed(name: ast.Name, parent: ast.AST) -> int:
    """The least precedence that can stand in the place of `name` without parentheses."""
    match parent:
        case ast.BinOp(op=ast.Pow()):
            return ATOM if name is parent.left else UNARY
        case ast.BinOp(op=ast.BitOr()) | ast.Compare():  # few readers know how tightly & binds
            return SUM
        case ast.BinOp():
            return _precedence(parent) + (name is parent.right)
        case ast.BoolOp(op=ast.Or()):
            return NOT
        case ast.UnaryOp() | ast.BoolOp():
            return _precedence(parent)
        case ast.Attribute(value=inner) | ast.Subscript(value=inner) | ast.Call(func=inner):
            return ATOM if name is inner else LAMBDA
        case ast.IfExp() | ast.comprehension():
            return OR
        case ast.Starred():
            return ATOM
    return LAMBDA
