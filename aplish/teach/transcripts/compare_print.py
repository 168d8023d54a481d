"""Compares printed text with arrays.

Both are made into a list of marks: the words between blanks, and the edges of boxes. A number is
compared at the precision printed, so `3.14` fits `○1`. A word of text must be the same, even if it
is made of digits. The rows must be the same too, but the widths of the gaps need not.
"""

import re
import sys
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from aplish import Array, enlist, system

from ...more.formatting import values_of
from ...translate.read.tokens import PLAIN
from .print_styles import (
    CLOSE,
    INDENT,
    MAYBE_BLANK,
    OPEN,
    STYLES,
    has_box,
    plain,
    readings,
    without_comments,
    without_rules,
)
from .prose import HEADING, IN_PLACE_OF_OUTPUT, REMARK, SENTENCE

NUMERAL = r"[¯-]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)(?:[Ee][¯+-]?[0-9]{1,3}(?![0-9]))?"
ELLIPSIS = r"\.\.\.+|\. \. \.|···+|[…⋯⋮]"
MARK = re.compile(rf"[{OPEN}{CLOSE}]|[^\s{OPEN}{CLOSE}]+")
IS_NUMERAL = re.compile(NUMERAL).fullmatch
PADDING = re.compile(rf"(?<={OPEN})\s+|(?<!\s)\s+(?={CLOSE})")
ALIKE = PLAIN | str.maketrans("‘’“”\r", "''\"\"\n")

NARROWEST = 30  # the least ⎕PW: no line is folded before this column
LEAST_DIGITS = 3  # APL drops trailing zeros, so a printed 4 stands for 4.00, and not for 3.5
FORMAT_DIGITS = 8  # a numeral in text that is as long as this was probably rounded to ⎕PP by ⍕
NOISE = Decimal("1E-14")  # the part of a number that another order of summing can change
LARGEST = Decimal(repr(sys.float_info.max))  # as ⌊/⍳0 gives
RESIDUE = Decimal("1E-19"), Decimal("1E-12")  # the sizes that rounding leaves in place of 0


class Fit(IntEnum):
    """How well print fits a value, from best to worst."""

    SAME = 1
    ROUNDING = 2  # the same, but for digits that depend on the machine
    REMARK = 3  # the same, but for words after it, which may or may not be the author's
    ELIDED = 4  # the same up to an ellipsis
    SHORT = 5  # the same as far as it goes, which is to the end of a line
    ILLEGIBLE = 6  # boxes that are out of line
    DIFFERENT = 7


class Comparison(NamedTuple):
    fit: Fit
    difference: str = ""  # the first one, in words
    agreed: int = 0  # how many marks agree, by which the likeliest reading is chosen
    is_one_number: bool = False  # whether the only difference is in the digits of one mark


class Mark(NamedTuple):
    """A number, a word of text, or the edge of a box."""

    text: str
    row: int
    item: int  # its place in the row, from 1
    may_continue: bool  # whether its row can be the folded rest of the row before
    after_gap: bool  # whether it is the first after a blank line
    is_set_apart: bool  # whether it starts its row, or comes after several blanks
    rest: str  # its row, from here on
    is_number: bool  # of ours: a number of the array, and not digits in its text


def marks(text: str, numbers: Container[float] = ()) -> list[Mark]:
    """`numbers` are those of the array that the text shows, if it is ours."""
    found: list[Mark] = []
    lines = PADDING.sub("", text.translate(ALIKE)).split("\n")
    before = ""
    for row, line in enumerate(lines, 1):
        for item, match in enumerate(MARK.finditer(line), 1):
            would_not_fit = len(before) + match.end() >= NARROWEST - 1
            may_continue = line.startswith(INDENT[:2]) or would_not_fit
            after_gap = item == 1 and row > 1 and not before
            is_set_apart = item == 1 or line.endswith("  ", 0, match.start())
            rest = line[match.start() : match.start() + 40]
            is_numeral = bool(numbers and IS_NUMERAL(match[0]))
            is_number = is_numeral and float(match[0].replace("¯", "-")) in numbers
            found.append(
                Mark(match[0], row, item, may_continue, after_gap, is_set_apart, rest, is_number)
            )
        before = line.rstrip()
    return found


def compare(lines: list[str], values: Sequence[Array], precision: int) -> Comparison:
    """How the printed `lines` fit `values`, in the style that suits best. `precision` is ⎕PP."""
    digits = min(precision, LEAST_DIGITS)
    unmarked = [line.replace("·", " ") for line in without_comments(lines)]  # · may show a blank
    printed = list(dict.fromkeys(readings(lines)))
    if unmarked != lines:
        printed += dict.fromkeys(readings(unmarked))
    is_decorated = any(mark in text for mark in (OPEN, "'", '"') for text in printed)
    best = Comparison(Fit.DIFFERENT, agreed=-1)
    numbers = _numbers_in(values)
    for drawn in _drawings(values, STYLES if is_decorated else [plain]):
        ours = marks(drawn, numbers)
        for text in printed:
            found = _compare_marks(marks(text), ours, digits)
            if found.fit is Fit.SAME:
                return found
            best = max(best, found, key=lambda c: (c.fit is not Fit.DIFFERENT, c.agreed))

    # If no reading could take the boxes apart, they are out of line. Compare only their contents.
    ours = marks(next(_drawings(values, [plain])), numbers)
    if all(map(has_box, printed)) and not has_box("".join(mark.text for mark in ours)):
        contents = marks(without_rules(lines))
        best = _compare_marks(contents, ours, digits)
        is_one_misprint = len(contents) == len(ours) <= best.agreed + 1
        if best.fit is Fit.DIFFERENT and not is_one_misprint:
            return Comparison(Fit.ILLEGIBLE)
    return best


def _drawings(values: Sequence[Array], styles: Iterable[Callable[[Array], str]]) -> Iterator[str]:
    for style in styles:
        with system(PP=17):
            text = "\n".join(map(style, values))
        yield from dict.fromkeys(text.replace(MAYBE_BLANK, gap) for gap in (" ", ""))


def _numbers_in(values: Sequence[Array]) -> set[float]:
    items = (x for value in values if not value.text for x in values_of(enlist(value)))
    return {float(x) for x in items if not isinstance(x, str)}


def _compare_marks(printed: list[Mark], ours: list[Mark], digits: int) -> Comparison:
    """Compare mark by mark. Go on after a difference, so that `agreed` counts all that agree."""
    fit, difference, agreed = Fit.SAME, "", 0
    wrong_numbers = 0
    left = deque(printed)
    for mine in ours:
        if not left:
            if fit is Fit.DIFFERENT:
                break
            return _ends_early(printed, mine)
        theirs = _next_mark(left, mine)
        here = _fit(theirs.text, mine, digits)
        if here is Fit.DIFFERENT and _is_elided(theirs, mine, digits):
            is_one_number = wrong_numbers == 1 and agreed == ours.index(mine) - 1
            return Comparison(max(fit, Fit.ELIDED), difference, agreed, is_one_number)
        problem = "" if here is Fit.SAME else _unlike(theirs, mine)
        if here is Fit.DIFFERENT:
            wrong_numbers += _without_digits(theirs.text) == _without_digits(mine.text)
        elif rows := _rows_unlike(theirs, mine):
            here, problem = Fit.DIFFERENT, rows
        agreed += here is not Fit.DIFFERENT
        if here > fit:
            fit, difference = here, problem
    rest = _fit_of_extra(left[0], ours) if left else Fit.SAME
    if rest > fit:
        fit, difference = rest, f"{_place(left[0])}: {_name(left[0])} is extra"
    is_one_number = wrong_numbers == 1 and agreed == len(ours) - 1 and rest is Fit.SAME
    return Comparison(fit, difference, agreed, is_one_number)


def _next_mark(printed: deque[Mark], mine: Mark) -> Mark:
    """Take the next printed mark. A word of text is joined again if a fold has cut it."""
    mark = printed.popleft()
    while printed and printed[0].item == 1 and printed[0].may_continue and not mine.is_number:
        if not mine.text.startswith(mark.text + printed[0].text):
            break
        mark = mark._replace(text=mark.text + printed.popleft().text)
    return mark


def _is_elided(theirs: Mark, mine: Mark, digits: int) -> bool:
    """Whether an ellipsis cuts our mark, or words such as "etc." stand for the rest of a result."""
    if IN_PLACE_OF_OUTPUT.match(theirs.rest) and (mine.is_number or theirs.after_gap):
        return True
    start, *cut = re.split(ELLIPSIS, theirs.rest if len(theirs.text) < 4 else theirs.text)
    return bool(cut) and (mine.text.startswith(start) or _fit(start, mine, digits) is Fit.SAME)


def _fit(printed: str, mine: Mark, digits: int) -> Fit:
    """How one printed mark fits ours."""
    if printed == mine.text:
        return Fit.SAME
    if not (IS_NUMERAL(printed) and IS_NUMERAL(mine.text)):
        return Fit.DIFFERENT
    if mine.is_number:
        return _fit_of_number(printed, mine.text, digits)
    # Digits in text may be from ⍕ at another ⎕PP, but only if there are more or fewer of them.
    shorter, longer = sorted((printed, mine.text), key=len)
    if digits_in(mine.text) < FORMAT_DIGITS or len(shorter) == len(longer):
        return Fit.DIFFERENT
    return max(Fit.ROUNDING, _fit_of_number(shorter, longer, digits))


def _fit_of_number(printed: str, ours: str, digits: int) -> Fit:
    """A printed number with no point has at least so many `digits`."""
    theirs, mine = decimal_of(printed), decimal_of(ours)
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


def _fit_of_extra(extra: Mark, ours: list[Mark]) -> Fit:
    """What follows the output is the author's if it is a sentence or a heading, set apart."""
    if re.match(ELLIPSIS, extra.rest):
        return Fit.ELIDED
    is_sentence = SENTENCE.match(extra.rest)
    if extra.after_gap and (is_sentence or HEADING.match(extra.rest)):
        return Fit.SAME
    if not REMARK.match(extra.rest):
        return Fit.DIFFERENT
    if all(mark.is_number or mark.text in (OPEN, CLOSE) for mark in ours):
        is_prose = extra.is_set_apart and is_sentence and not IS_NUMERAL(extra.text)
        return Fit.SAME if is_prose else Fit.REMARK
    return Fit.REMARK if extra.is_set_apart and is_sentence else Fit.DIFFERENT


def digits_in(numeral: str) -> int:
    """How many significant digits it has."""
    return len(decimal_of(numeral).as_tuple().digits)


def decimal_of(numeral: str) -> Decimal:
    return Decimal(numeral.replace("¯", "-"))


def _without_digits(word: str) -> str:
    return re.sub("[0-9]", "", word)


def _place(mark: Mark) -> str:
    return f"row {mark.row}, item {mark.item}"


def _name(mark: Mark) -> str:
    names = {OPEN: "the start of a box", CLOSE: "the end of a box"}
    return names.get(mark.text, mark.text if IS_NUMERAL(mark.text) else f"'{mark.text}'")
