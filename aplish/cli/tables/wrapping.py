"""Refuses rows that a display has wrapped over several lines. Only their indents show that."""

import itertools
import re

from .sheet import Line, refusal

# The indent and the first digits of a line that starts with a number, and has no word.
FIRST_NUMBER = re.compile(r"( *)[-+¯−]?([0-9]+)[^\s,;|]*(?=[-+¯−\d\s.,;|eE]*$)")


def check_not_wrapped(lines: list[Line]) -> None:
    """Refuse a line that is indented from the one above by three blanks or more.

    A smaller indent is refused only if many lines have one.
    """
    matches = ((number, FIRST_NUMBER.match(text[:100].expandtabs())) for number, text in lines)
    starts = [(number, start) for number, start in matches if start]
    indented = []
    for (_, above), (number, start) in itertools.pairwise(starts):
        indent = start.end(1) - above.end(1)
        if indent > 0 and not _lines_up(start, above):
            indented.append(number)
            if indent >= 3 or len(indented) >= max(3, len(starts) / 5):
                reason = "the line is indented, as the rest of a wrapped row is"
                remedy = "put each row on one line (in APL, raise ⎕PW)"
                raise refusal(indented[0], 1, reason, remedy)


def _lines_up(a: re.Match[str], b: re.Match[str]) -> bool:
    """Whether two numbers have their first digits, their points or their ends in one place."""
    return a.start(2) == b.start(2) or a.end(2) == b.end(2) or a.end() == b.end()
