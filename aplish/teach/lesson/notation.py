"""The marks of APL that are no functions, each explained at the first line that has it."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ...translate.program import Program
from ...translate.read.source import Line
from ...translate.read.tokens import Kind, statements, tokens
from .slides import Slide
from .words import code

MARKS = {
    "⋄": "`⋄` separates the statements of a line. They run from left to right.",
    "∇": "In braces, `∇` is the function itself, so that it can call itself.",
    "⍬": "`⍬` is an empty vector of numbers.",
}
LEAVES = re.compile(r"→(0([×,].*)?|.*[/⌿⍴↑↓]0)$")  # a statement such as `→0` or `→(n=1)/0`


def introduce(slides: Sequence[Slide], program: Program) -> None:
    """Give each sentence to the first slide whose line needs it."""
    rows = (row for f in program.functions for row in f.rows)
    labels = {(row.line.function, row.label): row.line for row in rows if row.label}
    seen: set[Line] = set()
    told: set[str] = set()
    for slide in slides:
        if slide.span and slide.span.line not in seen:
            seen.add(slide.span.line)
            found = dict(_notation_in(slide.span.line, labels))
            slide.notation = [sentence for mark, sentence in found.items() if mark not in told]
            told.update(found)


def _notation_in(line: Line, labels: Mapping[tuple[str, str], Line]) -> Iterator[tuple[str, str]]:
    if line.function and not line.number:
        yield "header", "`∇` marks where the definition of a function ends."
        return
    found = tokens(line)
    for token in found:
        if token.symbol in MARKS:
            yield token.symbol, MARKS[token.symbol]
        at = labels.get((line.function, token.text)) if token.kind is Kind.NAME else None
        if at:
            name = code(f"{token.text}:")
            yield "label", f"{name} is a label: a name for line {at.number}, for `→` to go to."
    for statement in statements(found):
        if LEAVES.search("".join(token.span.text for token in statement)):
            yield "→0", "`→0` leaves the function, since a branch cannot go to line 0."
