"""Python statements as rows of text, with the APL lined up beside them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..read.source import Line
from .code import Mark, Statement

COMMENT_COLUMN = 76  # comments line up, but no further right than this
LONGEST = 120  # a longer line of code is broken after its commas
WIDEST = 160  # a comment that would end further right than this goes above its statement
STRING = "|".join(rf"{quote}(?:[^{quote}\\]|\\.)*{quote}" for quote in "'\"")
PIECE = re.compile(rf"""(?:{STRING}|[^,"'])+,?""")  # up to a comma


class Row(NamedTuple):
    """One line of the module, and where its parts came from."""

    text: str
    line: Line | None = None
    marks: tuple[Mark, ...] = ()  # columns of `text`, inner parts first


def lay_out(statements: list[Statement], breaks: bool = False) -> list[Row]:
    """The rows of one function, or of one run of statements, with one column of comments.

    If `breaks`, an inner `def` is set apart, and a very long line becomes several, of which only
    the first has marks.
    """
    lines = list(_lines(statements, "", breaks))
    widths = [len(row.text) for row, comment in lines if comment]
    column = max([width for width in widths if width <= COMMENT_COLUMN], default=0)
    rows: list[Row] = []
    for row, comment in lines:
        # Nothing in a comment may end its line, or the rest would be read as Python.
        safe = "".join(c if c.isprintable() else " " for c in comment)
        text = f"{row.text:{column}}  " if row.text.strip() else row.text
        if comment and row.text.strip() and len(f"{text}# {safe}") > WIDEST:
            indent = row.text.removesuffix(row.text.lstrip())
            above = len(rows) - bool(rows and rows[-1].text.lstrip().startswith("@"))
            rows.insert(above, Row(f"{indent}# {safe}", row.line))
            comment = ""
        rows.append(row._replace(text=f"{text}# {safe}") if comment else row)
    return rows


def _lines(statements: list[Statement], indent: str, breaks: bool) -> Iterator[tuple[Row, str]]:
    for i, statement in enumerate(statements):
        if breaks and i and (statement.is_def or statements[i - 1].is_def):
            yield Row(""), ""
        if statement.decorator:
            yield Row(statement.decorator.render([], indent)), ""
        marks: list[Mark] = []
        text = statement.code.render(marks, indent) if statement.code else indent
        first, *others = _broken(text, indent) if breaks and len(text) > LONGEST else [text]
        marks = [mark for mark in marks if mark[1] <= len(first)]
        if others and statement.comment:
            yield Row(indent, statement.line), statement.comment
        yield Row(first, statement.line, tuple(marks)), "" if others else statement.comment
        yield from ((Row(other, statement.line), "") for other in others)
        if statement.body is not None:
            yield from _lines(statement.body, indent + "    ", breaks)
            if not any(inner.code for inner in statement.body):
                yield Row(f"{indent}    pass", statement.line), ""


def _broken(text: str, indent: str) -> list[str]:
    """A long line as several. Python allows a break only inside brackets."""
    lines, depth = [""], 0
    for piece in PIECE.findall(text):
        if depth and len(lines[-1] + piece) > LONGEST - 20:
            lines.append(f"{indent}        {piece.lstrip()}")
        else:
            lines[-1] += piece
        bare = re.sub(STRING, "", piece)
        depth += sum(map(bare.count, "([")) - sum(map(bare.count, ")]"))
    return lines
