"""Reads an array back from its print, so that a random or missing name can be given that value."""

import re
from functools import lru_cache
from typing import Any

import aplish as ap

from .compare_print import ELLIPSIS, IS_NUMERAL, NARROWEST, Fit, compare, decimal_of, digits_in
from .print_styles import CLOSE, INDENT, OPEN, has_box, plain, readings, without_comments
from .prose import PROSE_BELOW

USUAL_PRECISION = 10  # ⎕PP
LEAST_PRECISION = 5  # that a book is likely to have without saying so

WHOLE_OR_PRICE = re.compile(r"[¯-]?[0-9]+(\.[0-9]{1,2})?")
# Signs that what looks like text is a nested or mixed array, a function or a namespace.
NOT_TEXT = re.compile(r"(?m)^ |  |[0-9#{∇/]|\A\W*\Z")
INNERMOST_BOX = re.compile(f"{OPEN}([^{OPEN}{CLOSE}]*){CLOSE}")
BOX = "□"  # □3 stands for the array in box number 3, once that has been read


@lru_cache  # a document is run again under each assumption, and a large table is slow to read
def read_value(printed: str, precision: int) -> ap.Array | None:
    """None unless the print shows all of an array, and exactly. `precision` is ⎕PP."""
    lines = printed.split("\n")
    text = PROSE_BELOW.sub("", "\n".join(["", *without_comments(lines)])).strip("\n")
    numerals = filter(IS_NUMERAL, re.split(r"[\s│|]", text))
    if not text or re.search(ELLIPSIS, text) or not all(_is_exact(n, precision) for n in numerals):
        return None
    first, *rest = text.split("\n")
    if len(first) >= NARROWEST and all(line.startswith(INDENT) for line in rest):  # it is folded
        text = " ".join([first, *map(str.strip, rest)])
    try:
        array = _boxed(text) if has_box(text) else _simple(text)
    except ap.APLError:  # such as a number that is too large
        return None
    is_same = array is not None and compare(lines, [array], precision).fit is Fit.SAME
    return array if is_same else None


def _is_exact(numeral: str, precision: int) -> bool:
    """Whether a number is too short to have been rounded, at this ⎕PP or at a book's own."""
    if precision >= USUAL_PRECISION and WHOLE_OR_PRICE.fullmatch(numeral):
        return "." not in numeral or digits_in(numeral) < precision - 1
    return "E" not in numeral.upper() and digits_in(numeral) < min(LEAST_PRECISION, precision - 1)


def _simple(text: str) -> ap.Array | None:
    """Numbers or text, unless the spacing is that of a nested or a mixed array."""
    array = _array(text, [])
    if array is None or array.text:
        return None if NOT_TEXT.search(text) else array
    aligned = re.sub("(?m) +$", "", plain(array))
    return array if text in (aligned, re.sub("(?m)^ +| +(?= )", "", aligned)) else None


def _boxed(text: str) -> ap.Array | None:
    """Read the boxes from the inside out. DISPLAY's outermost box is a frame, and not an item."""
    flat = next((flat for flat in readings(text.split("\n")) if OPEN in flat), "").strip()
    boxes: list[ap.Array | None] = []

    def read(box: re.Match[str]) -> str:
        boxes.append(_array(box[1], boxes))
        return f" {BOX}{len(boxes) - 1} "

    while INNERMOST_BOX.search(flat):
        flat = INNERMOST_BOX.sub(read, flat)
    if not boxes or any(box is None for box in boxes):
        return None
    is_framed = len(flat.split()) == 1 and re.search("[→↓]", text)
    return boxes[-1] if is_framed else _array(flat, boxes)


def _array(text: str, boxes: list[Any]) -> ap.Array | None:
    """Rows of numbers and boxes, or else of characters. A blank line starts another plane."""
    planes: list[list[Any]] = [plane.split("\n") for plane in re.split(r"\n\s*\n", text.rstrip())]
    if BOX in text or all(map(IS_NUMERAL, text.split())):
        planes = [[[_item(w, boxes) for w in row.split()] for row in plane] for plane in planes]
    else:
        width = max(len(row) for plane in planes for row in plane)
        planes = [[row.ljust(width) for row in plane] for plane in planes]
    rows = [row for plane in planes for row in plane]
    if len(set(map(len, planes))) > 1 or len(set(map(len, rows))) > 1:
        return None
    lengths = [n for n in (len(planes), len(planes[0])) if n > 1]
    shape = [*lengths, len(rows[0])] if lengths or len(rows[0]) != 1 else []
    return ap.reshape(shape, [item for row in rows for item in row])


def _item(word: str, boxes: list[Any]) -> Any:
    if re.fullmatch(f"{BOX}[0-9]+", word) and int(word[1:]) < len(boxes):
        return boxes[int(word[1:])]
    if not IS_NUMERAL(word):
        return word
    number = decimal_of(word)
    return int(number) if word.lstrip("¯-").isdigit() else float(number)
