"""Printed text against arrays: numbers at the precision printed, and rows but not spacing."""

import re
import sys
from collections.abc import Callable, Sequence
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

import aplish as ap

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


class Fit(Enum):
    SAME = auto()
    ROUNDING = auto()  # the same, but for digits that depend on the machine
    ELIDED = auto()  # the same up to an ellipsis
    SHORT = auto()  # the same as far as it goes, which is to the end of a line
    ILLEGIBLE = auto()
    DIFFERENT = auto()


class Comparison(NamedTuple):
    fit: Fit
    difference: str = ""  # the first
    agreed: int = 0  # how many marks agree, by which the likeliest reading is chosen


class Mark(NamedTuple):
    """A number, or one other character."""

    text: str
    row: int
    item: int  # its place in the row, from 1
    may_continue: bool  # whether its row can be the rest of the one before
    after_gap: bool  # whether it is the first after a blank line
    rest: str  # its row, from here on


def marks(text: str) -> list[Mark]:
    found: list[Mark] = []
    lines = PADDING.sub("", text.translate(ALIKE)).split("\n")
    before = ""
    for row, line in enumerate(lines, 1):
        for item, match in enumerate(MARK.finditer(line), 1):
            folded = line.startswith(INDENT[:2]) or len(before) + match.end() >= NARROWEST - 1
            rest = line[match.start() : match.start() + 40]
            found.append(Mark(match[0], row, item, folded, item == 1 < row and not before, rest))
        before = line.rstrip()
    return found


def compare(lines: list[str], values: Sequence[ap.Array], precision: int) -> Comparison:
    """How the printed `lines` fit `values`, in the style that suits best. `precision` is ⎕PP."""
    digits = min(precision, LEAST_DIGITS)
    printed = list(dict.fromkeys(readings(lines)))
    drawn = any(mark in text for mark in (OPEN, "'", '"') for text in printed)
    best = Comparison(Fit.DIFFERENT, agreed=-1)
    for style in STYLES if drawn else [plain]:
        ours = _marks_of(values, style)
        for text in printed:
            found = _walk(marks(text), ours, digits)
            if found.fit is Fit.SAME:
                return found
            best = max(best, found, key=lambda c: (c.fit is not Fit.DIFFERENT, c.agreed))
    ours = _marks_of(values, plain)
    if all(map(has_box, printed)) and not has_box("".join(mark.text for mark in ours)):
        contents = marks(without_rules(lines))
        best = _walk(contents, ours, digits)
        if best.fit is Fit.DIFFERENT and not len(contents) == len(ours) <= best.agreed + 1:
            return Comparison(Fit.ILLEGIBLE)
    return best


def _marks_of(values: Sequence[ap.Array], style: Callable[[ap.Array], str]) -> list[Mark]:
    with ap.system(PP=17):
        return marks("\n".join(map(style, values)))


def _walk(printed: list[Mark], ours: list[Mark], digits: int) -> Comparison:
    """Go along both. A difference in a number does not end the walk, so `agreed` is fair."""
    fit, difference, agreed = Fit.SAME, "", 0
    for theirs, mine in zip(printed, ours, strict=False):
        here = _fit(theirs.text, mine.text, digits)
        if here is Fit.DIFFERENT and re.match(ELLIPSIS, theirs.rest):
            return Comparison(fit if fit is Fit.DIFFERENT else Fit.ELIDED, difference, agreed)
        problem = "" if here is Fit.SAME else _unlike(theirs, mine)
        if here is not Fit.DIFFERENT and (rows := _rows_unlike(theirs, mine)):
            here, problem = Fit.DIFFERENT, rows
        agreed += here is not Fit.DIFFERENT
        if here.value > fit.value:
            fit, difference = here, problem
    if fit is Fit.DIFFERENT:
        return Comparison(fit, difference, agreed)
    if len(printed) < len(ours):
        return _ends_early(printed, ours[len(printed)])
    if len(printed) > len(ours) and not _is_remark(printed[len(ours)], ours):
        extra = printed[len(ours)]
        return Comparison(Fit.DIFFERENT, f"{_place(extra)}: {_name(extra)} is extra", agreed)
    return Comparison(fit, difference, agreed)


def _fit(printed: str, ours: str, digits: int) -> Fit:
    if printed == ours:
        return Fit.SAME
    if not (IS_NUMERAL(printed) and IS_NUMERAL(ours)):
        return Fit.DIFFERENT
    theirs, mine = (Decimal(text.replace("¯", "-")) for text in (printed, ours))
    error, last = abs(theirs - mine), int(theirs.as_tuple().exponent)
    if not re.search("[.Ee]", printed + ours):
        return Fit.DIFFERENT if error else Fit.SAME
    if "." not in printed:
        last = min(last, theirs.adjusted() + 1 - digits) if theirs else RESIDUE[1].adjusted()
    slack = Decimal(5).scaleb(last - 1)
    if abs(theirs) < abs(mine) == LARGEST:  # it is cut, since rounded up it is not a number
        slack *= 2
    if error <= slack:
        return Fit.SAME
    residues = all(x == 0 or RESIDUE[0] < abs(x) < RESIDUE[1] for x in (theirs, mine))
    residues &= error > abs(mine) / 100  # two residues that start alike came by the same way
    noise = error <= slack + NOISE * abs(mine)
    return Fit.ROUNDING if residues or noise else Fit.DIFFERENT


def _unlike(theirs: Mark, mine: Mark) -> str:
    return f"{_place(mine)}: printed {_name(theirs)}, computed {_name(mine)}"


def _rows_unlike(theirs: Mark, mine: Mark) -> str:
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
