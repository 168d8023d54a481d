"""The three panes of code, and what each slide highlights in them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...translate.emit.layout import STRING, Row
from ...translate.ir import steps
from ...translate.read.listing import LINE_END, Definition, Part, rows_of
from ...translate.read.source import Line, Span
from .pictures import printable
from .slides import Callee, Slide

COMMENTED = re.compile(rf"""(?P<code>(?:{STRING}|[^#"'])*)# (?P<comment>.*)""")

Columns = tuple[int, int, int]  # a row of a pane, and from where to where in it


class Place(NamedTuple):
    row: int
    whole: tuple[int, int]  # the columns of a step
    function: tuple[int, int] | None = None  # and those of its function
    label: str = ""  # how the code differs from the step, if it does


class APLPane:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.starts: dict[Line, tuple[int, int]] = {}  # the row and column of each line's text

    def add(self, parts: list[Part], source: str) -> None:
        """List these parts of the program, indented as they are in their `source`."""
        typed = LINE_END.split(source)
        for part in parts:
            lines = list(dict.fromkeys(lines_of(part)))
            indents = [max(typed[line.row - 1].find(line.text), 0) for line in lines]
            first = int(isinstance(part, Definition))  # a header does not set the margin
            margin = min(indents[first:], default=0)
            for line, indent in zip(lines, indents, strict=True):
                number = f"[{line.number}] " if line.function else ""
                start = number + " " * (indent - margin if line.number or not number else 0)
                self.starts[line] = len(self.lines), len(start)
                self.lines.append(start + printable(line.text))
            if isinstance(part, Definition):
                self.lines.append(f"[{part.last_line + 1}] ∇")

    def place(self, slide: Slide) -> Place | None:
        span = slide.span
        if not span or span.line not in self.starts:
            return None
        row, start = self.starts[span.line]

        def columns(part: Span) -> tuple[int, int]:
            return start + part.start, start + part.end

        caret = slide.step.caret if slide.step else span
        is_inside = caret.line is span.line and span.start <= caret.start <= caret.end <= span.end
        has_glyph = is_inside and isinstance(slide.step, steps.Apply | steps.Index)
        return Place(row, columns(span), columns(caret) if has_glyph else None)


def lines_of(part: Part) -> Iterator[Line]:
    """Each line that a function or a statement is written on, some more than once."""
    if isinstance(part, Definition):
        yield part.header
    for row in rows_of(part):
        yield row.line
        yield from (token.span.line for token in row.tokens)


class PythonPane:
    """A module without the APL in its comments, which has a pane of its own."""

    def __init__(self, rows: Sequence[Row], apl: APLPane) -> None:
        self.rows = rows
        comments = {*apl.lines, *(text for line in apl.starts for text in (line.text, line.listed))}
        self.lines = [printable(_without(comments, row.text)) for row in rows]
        self.columns: dict[steps.Step | steps.Function, Columns] = {}
        for number, row in enumerate(rows):
            for start, end, origin in row.marks:
                self.columns.setdefault(origin, (number, start, end))

    def place(self, slide: Slide) -> Place | None:
        if slide.step in self.columns and slide.step:
            return self._of_step(slide.step)
        if slide.callee:
            return self._of_function(slide.callee)
        rows = [i for i, row in enumerate(self.rows) if slide.span and row.line is slide.span.line]
        return self.whole(rows[-1]) if rows else None

    def _of_step(self, step: steps.Step) -> Place:
        row, start, end = self.columns[step]
        if step.assigned:
            return self.whole(row)
        inner = self.columns.get(step.function) if isinstance(step, steps.Apply) else None
        is_inside = inner and inner[0] == row and start <= inner[1] <= inner[2] <= end
        function = inner[1:] if inner and is_inside else None
        return Place(row, (start, end), function)

    def _of_function(self, f: Callee) -> Place | None:
        """Its `def`, or else its body."""
        contents = f.steps if isinstance(f, steps.Lambda) else f.contents
        body = [part for part in contents if isinstance(part, steps.Step) and part in self.columns]
        if not isinstance(f, steps.Lambda):
            first = min((self.columns[step][0] for step in body), default=len(self.rows) - 1)
            for number in range(first, -1, -1):
                if self.rows[number].line is f.header and self.lines[number].lstrip()[:4] == "def ":
                    return self.whole(number)
        return Place(*self._of_step(body[-1])[:2]) if body else None

    def whole(self, row: int) -> Place:
        text = self.lines[row]
        return Place(row, (len(text) - len(text.lstrip()), len(text)))


def _without(comments: set[str], text: str) -> str:
    """`text` without its comment if that is one of `comments`. Any other loses its padding."""
    found = COMMENTED.fullmatch(text)
    if not found or not (code := found["code"].rstrip()):
        return text
    return code if found["comment"] in comments else f"{code}  # {found['comment']}"
