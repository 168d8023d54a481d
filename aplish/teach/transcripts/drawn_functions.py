"""Dyalog answers a function with no argument by drawing it: in a line, in boxes or as a tree.

The function and the drawing are each made into a Structure, and those are compared. The Structure
of `+/÷≢` is `[["+", "/"], "÷", "≢"]`.
"""

import itertools
import re
from collections.abc import Mapping
from typing import TypeAlias

import aplish as ap

from ...translate.dialects.dyalog import DYALOG
from ...translate.parse import tree
from ...translate.parse.names import Role, Scope
from ...translate.parse.parser import Parser
from ...translate.read.listing import Part, Row, read_listing
from .print_styles import CLOSE, OPEN, readings

Structure: TypeAlias = "str | list[Structure]"  # a glyph or an operand, or parts from left to right


def structure_of(text: str, known: Mapping[str, Part]) -> "Structure | None":
    """How the function that `text` stands for is built, if it is a function."""
    try:
        parts = read_listing(text)
        return _of_part(parts[0], known) if len(parts) == 1 else None
    except ap.APLError:
        return None


def is_drawn(printed: list[str], function: Structure) -> bool:
    """Whether `printed` is a drawing of `function`, in any of the three ways."""
    lines = [line for line in printed if line.strip()]
    return bool(lines) and (
        function == structure_of("\n".join(lines), {})
        or _boxed(function) in ("".join(text.split()) for text in readings(lines))
        or function == _of_tree(lines, 0, _root(lines[0]))
    )


def _of_part(part: Part, known: Mapping[str, Part]) -> "Structure | None":
    if not isinstance(part, Row) or not part.tokens:
        return None
    scope = Scope(dict.fromkeys(known, Role.FUNCTION), itertools.count(1))
    node = Parser(scope, DYALOG).statement(part.tokens)
    return _of_node(node, known) if isinstance(node, tree.Function) else None


def _of_node(node: tree.Node, known: Mapping[str, Part]) -> Structure:
    match node:
        case tree.Define(function=function):
            return _of_node(function, known)
        case tree.FunctionName(name=name) if name in known:
            others = {other: part for other, part in known.items() if other != name}
            return _of_part(known[name], others) or name
        case tree.Train(left=left, middle=middle, right=right):
            return [_of_node(part, known) for part in (left, middle, right) if part]
        case tree.Derived(glyph=glyph, operands=[first, *rest]):
            return [_of_node(first, known), glyph, *(_of_node(part, known) for part in rest)]
        case tree.Braces(tokens=inside):
            return "{" + "".join("".join(t.span.text.split()) for t in inside) + "}"
    return "".join(node.span.text.split())


def _boxed(function: Structure) -> str:
    if isinstance(function, str):
        return function
    return "".join(OPEN + _boxed(part) + CLOSE for part in function)


def _root(line: str) -> int:
    """The column at which a tree starts, on its first line."""
    joint = re.search("[┴┼]", line)
    return joint.start() if joint else len(line) - len(line.lstrip())


def _of_tree(lines: list[str], row: int, column: int) -> Structure:
    """Read the part of a drawn tree that starts at `row` and `column`.

    A train is a fork, `┌─┼─┐`. An operator is a glyph, with a fork to its operands below it.
    """
    line, below = [*lines[row:], "", ""][:2]
    if line[column : column + 1] in ("┴", "┼"):
        return [_of_tree(lines, row + 1, end) for end in _ends(line, column)]
    word = _match_at(r"[^\s┌─┴┼┐]+", line, column)[0]
    if below[column : column + 1] not in ("┴", "┘") or not _ends(below, column):
        return word
    first, *rest = (_of_tree(lines, row + 2, end) for end in _ends(below, column))
    return [first, word, *rest]


def _ends(line: str, column: int) -> list[int]:
    """The columns that a fork leads down to."""
    fork, start = _match_at("┌[─┴┼]*[┐┘]", line, column)
    return [start + i for i, mark in enumerate(fork) if mark in "┌┼┐"]


def _match_at(pattern: str, line: str, column: int) -> tuple[str, int]:
    """The match of `pattern` that covers `column`, and where it starts."""
    found = (m for m in re.finditer(pattern, line) if m.start() <= column < m.end())
    return next(((m[0], m.start()) for m in found), ("", 0))
