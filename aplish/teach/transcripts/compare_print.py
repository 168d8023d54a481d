"""Compares printed text with arrays.

Both are made into a list of marks, each a number or one other character. Numbers are compared at
the precision printed, so `3.14` fits `○1`. The rows must be the same, but the spacing need not.
"""

import re
import sys
from collections.abc import Callable, Sequence
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from aplish import Array, system

from ...translate.read.tokens import PLAIN
from .print_styles import CLOSE, INDENT, OPEN, STYLES, has_box, plain, readings, without_rules

NUMERAL = r"[¯-]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)(?:[Ee][¯+-]?[0-9]{1,3}(?![0-9]))?"
ELLIPSIS = r"\.\.\.+|\. \. \.|···+|[…⋯⋮]"
MARK = re.compile(rf"{NUMERAL}|\S")
IS_NUMERAL = re.compile(NUMERAL).fullmatch
WORDS = re.compile(r"[^\d\n]*[^\W\d]{2}")  # a line that has a word before it has a number
HEADING = re.compile(r".*[^\W\d]{2}|[-–\s]*[0-9]{1,4}[-–\s]*$")  # any words, or a page's number
PADDING = re.compile(rf"(?<={OPEN})\s+|(?<!\s)\s+(?={CLOSE})")
ALIKE = PLAIN | str.maketrans("‘’“”\r", "''\"\"\n")

NARROWEST = 30  # the least ⎕PW: no line is folded before this column
LEAST_DIGITS = 3  # APL drops trailing zeros, so a printed 4 stands for 4.00, and not for 3.5
NOISE = Decimal("1E-14")  # the part of a number that another order of summing can change
LARGEST = Decimal(repr(sys.float_info.max))  # as ⌊/⍳0 gives
RESIDUE = Decimal("1E-19"), Decimal("1E-12")  # the sizes that rounding leaves in place of 0


class Fit(IntEnum):
    """How well print fits a value, from best to worst."""

    SAME = 1
    ROUNDING = 2  # the same, but for digits that depend on the machine
    ELIDED = 3  # the same up to an ellipsis
    SHORT = 4  # the same as far as it goes, which is to the end of a line
    ILLEGIBLE = 5  # boxes that are out of line
    DIFFERENT = 6


class Comparison(NamedTuple):
    fit: Fit
    difference: str = ""  # the first one, in words
    agreed: int = 0  # how many marks agree, by which the likeliest reading is chosen


class Mark(NamedTuple):
    """A number, or one other character."""

    text: str
    row: int
    item: int  # its place in the row, from 1
    may_continue: bool  # whether its row can be the folded rest of the row before
    after_gap: bool  # whether it is the first after a blank line
    rest: str  # its row, from here on


def marks(text: str) -> list[Mark]:
    found: list[Mark] = []
    lines = PADDING.sub("", text.translate(ALIKE)).split("\n")
    before = ""
    for row, line in enumerate(lines, 1):
        for item, match in enumerate(MARK.finditer(line), 1):
            would_not_fit = len(before) + match.end() >= NARROWEST - 1
            may_continue = line.startswith(INDENT[:2]) or would_not_fit
            after_gap = item == 1 and row > 1 and not before
            rest = line[match.start() : match.start() + 40]
            found.append(Mark(match[0], row, item, may_continue, after_gap, rest))
        before = line.rstrip()
    return found


def compare(lines: list[str], values: Sequence[Array], precision: int) -> Comparison:
    """How the printed `lines` fit `values`, in the style that suits best. `precision` is ⎕PP."""
    digits = min(precision, LEAST_DIGITS)
    printed = list(dict.fromkeys(readings(lines)))
    is_decorated = any(mark in text for mark in (OPEN, "'", '"') for text in printed)
    best = Comparison(Fit.DIFFERENT, agreed=-1)
    for style in STYLES if is_decorated else [plain]:
        ours = _marks_of(values, style)
        for text in printed:
            found = _compare_marks(marks(text), ours, digits)
            if found.fit is Fit.SAME:
                return found
            best = max(best, found, key=lambda c: (c.fit is not Fit.DIFFERENT, c.agreed))

    # If no reading could take the boxes apart, they are out of line. Compare only their contents.
    ours = _marks_of(values, plain)
    if all(map(has_box, printed)) and not has_box("".join(mark.text for mark in ours)):
        contents = marks(without_rules(lines))
        best = _compare_marks(contents, ours, digits)
        is_one_misprint = len(contents) == len(ours) <= best.agreed + 1
        if best.fit is Fit.DIFFERENT and not is_one_misprint:
            return Comparison(Fit.ILLEGIBLE)
    return best


def _marks_of(values: Sequence[Array], style: Callable[[Array], str]) -> list[Mark]:
    with system(PP=17):
        return marks("\n".join(map(style, values)))


def _compare_marks(printed: list[Mark], ours: list[Mark], digits: int) -> Comparison:
    """Compare mark by mark. Go on after a difference, so that `agreed` counts all that agree."""
    fit, difference, agreed = Fit.SAME, "", 0
    for theirs, mine in zip(printed, ours, strict=False):
        here = _fit(theirs.text, mine.text, digits)
        if here is Fit.DIFFERENT and re.match(ELLIPSIS, theirs.rest):
            return Comparison(max(fit, Fit.ELIDED), difference, agreed)
        problem = "" if here is Fit.SAME else _unlike(theirs, mine)
        if here is not Fit.DIFFERENT and (rows := _rows_unlike(theirs, mine)):
            here, problem = Fit.DIFFERENT, rows
        agreed += here is not Fit.DIFFERENT
        if here > fit:
            fit, difference = here, problem
    if fit is not Fit.DIFFERENT:
        if len(printed) < len(ours):
            return _ends_early(printed, ours[len(printed)])
        if len(printed) > len(ours) and not _is_remark(printed[len(ours)], ours):
            extra = printed[len(ours)]
            fit, difference = Fit.DIFFERENT, f"{_place(extra)}: {_name(extra)} is extra"
    return Comparison(fit, difference, agreed)


def _fit(printed: str, ours: str, digits: int) -> Fit:
    """How one printed mark fits ours. A number with no point has at least so many `digits`."""
    if printed == ours:
        return Fit.SAME
    if not (IS_NUMERAL(printed) and IS_NUMERAL(ours)):
        return Fit.DIFFERENT
    theirs, mine = (Decimal(text.replace("¯", "-")) for text in (printed, ours))
    error = abs(theirs - mine)
    if not re.search("[.Ee]", printed + ours):  # two whole numbers
        return Fit.DIFFERENT if error else Fit.SAME
    last = int(theirs.as_tuple().exponent)  # the place of the last digit: -2 for 3.14
    if "." not in printed:
        last = min(last, theirs.adjusted() + 1 - digits) if theirs else RESIDUE[1].adjusted()
    slack = Decimal(5).scaleb(last - 1)
    if abs(theirs) < abs(mine) == LARGEST:  # printed cut off, since rounding up would overflow
        slack *= 2
    if error <= slack:
        return Fit.SAME
    residues = all(x == 0 or RESIDUE[0] < abs(x) < RESIDUE[1] for x in (theirs, mine))
    residues &= error > abs(mine) / 100  # if their first digits agree, the rest should too
    noise = error <= slack + NOISE * abs(mine)
    return Fit.ROUNDING if residues or noise else Fit.DIFFERENT


def _unlike(theirs: Mark, mine: Mark) -> str:
    return f"{_place(mine)}: printed {_name(theirs)}, computed {_name(mine)}"


def _rows_unlike(theirs: Mark, mine: Mark) -> str:
    """The difference, if only one of the two marks starts a row."""
    if mine.item == 1 < theirs.item:
        return f"{_place(theirs)}: a new row should start at {_name(theirs)}"
    if theirs.item == 1 < mine.item and not theirs.may_continue:
        return f"{_place(mine)}: the printed row ends before {_name(mine)}"
    return ""


def _ends_early(printed: list[Mark], missing: Mark) -> Comparison:
    """Print that stops where a line could end may have been cut short."""
    last_row = " ".join(mark.text for mark in printed if mark.row == printed[-1].row)
    at_end = missing.item == 1 or len(last_row + missing.text) >= NARROWEST
    problem = f"{_place(missing)}: the print ends before {_name(missing)}"
    return Comparison(Fit.SHORT if at_end else Fit.DIFFERENT, problem, len(printed))


def _is_remark(extra: Mark, ours: list[Mark]) -> bool:
    """Whether what follows the output is the author's: a comment, or words set apart from it."""
    if extra.text == "⍝":
        return True
    if extra.after_gap:
        return bool(HEADING.match(extra.rest))
    numeric = all(IS_NUMERAL(mark.text) or mark.text in (OPEN, CLOSE) for mark in ours)
    return numeric and bool(WORDS.match(extra.rest))


def _place(mark: Mark) -> str:
    return f"row {mark.row}, item {mark.item}"


def _name(mark: Mark) -> str:
    names = {OPEN: "the start of a box", CLOSE: "the end of a box"}
    return names.get(mark.text, mark.text if IS_NUMERAL(mark.text) else f"'{mark.text}'")
