"""Python statements as rows of text, with the APL lined up beside them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..read.source import Line
from .code import Mark, PythonBlock

COMMENT_COLUMN = 76  # comments line up, but no further right than this
MAX_CODE_WIDTH = 120  # a longer line of code is broken after its commas
BROKEN_WIDTH = 100  # of the lines that it is broken into
MAX_ROW_WIDTH = 160  # a comment that would end further right than this goes above its statement
STRING = "|".join(rf"{quote}(?:[^{quote}\\]|\\.)*{quote}" for quote in "'\"")
UP_TO_COMMA = re.compile(rf"""(?:{STRING}|[^,"'])+,?""")  # a comma in a string does not count


class Row(NamedTuple):
    """One line of the module, and where its parts came from."""

    text: str
    line: Line | None = None
    marks: tuple[Mark, ...] = ()  # columns of `text`, inner parts first


def lay_out(statements: PythonBlock, breaks: bool = False) -> list[Row]:
    """The rows of one function, or of one run of statements, with one column of comments.

    If `breaks`, blank lines surround an inner `def`, and a very long line becomes several, of
    which only the first has marks.
    """
    lines = list(_lines(statements, "", breaks))
    widths = [len(row.text) for row, comment in lines if comment]
    column = max([width for width in widths if width <= COMMENT_COLUMN], default=0)
    rows: list[Row] = []
    for row, comment in lines:
        # Nothing in a comment may end its line, or the rest would be read as Python.
        safe = "".join(c if c.isprintable() else " " for c in comment)
        python = row.text.lstrip()
        commented = f"{row.text:{column}}  # {safe}" if python else f"{row.text}# {safe}"
        if not comment:
            rows.append(row)
        elif python and len(commented) > MAX_ROW_WIDTH:
            indent = row.text.removesuffix(python)
            is_decorated = rows and rows[-1].text.lstrip().startswith("@")
            rows.insert(-1 if is_decorated else len(rows), Row(f"{indent}# {safe}", row.line))
            rows.append(row)
        else:
            rows.append(row._replace(text=commented))
    return rows


def _lines(statements: PythonBlock, indent: str, breaks: bool) -> Iterator[tuple[Row, str]]:
    """Each row of code, and the comment that belongs to it."""
    for i, statement in enumerate(statements):
        if breaks and i and (statement.is_def or statements[i - 1].is_def):
            yield Row(""), ""
        if statement.decorator:
            yield Row(statement.decorator.render([], indent)), ""
        marks: list[Mark] = []
        text = statement.code.render(marks, indent) if statement.code else indent
        first, *others = _broken(text, indent) if breaks and len(text) > MAX_CODE_WIDTH else [text]
        marks = [mark for mark in marks if mark[1] <= len(first)]
        if others and statement.comment:
            yield Row(indent, statement.line), statement.comment
        yield Row(first, statement.line, tuple(marks)), "" if others else statement.comment
        for other in others:
            yield Row(other, statement.line), ""
        if statement.body is not None:
            yield from _lines(statement.body, indent + "    ", breaks)
            if not any(inner.code for inner in statement.body):
                yield Row(f"{indent}    pass", statement.line), ""


def _broken(text: str, indent: str) -> list[str]:
    """A long line as several. Python allows a break only inside brackets."""
    lines, depth = [""], 0
    for piece in UP_TO_COMMA.findall(text):
        if depth and len(lines[-1] + piece) > BROKEN_WIDTH:
            lines.append(f"{indent}        {piece.lstrip()}")
        else:
            lines[-1] += piece
        outside_strings = re.sub(STRING, "", piece)
        depth += sum(map(outside_strings.count, "([")) - sum(map(outside_strings.count, ")]"))
    return lines
