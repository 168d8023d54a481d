"""Format: arrays as characters, laid out as Dyalog prints them."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal

from ...core.arrays import Array, numbers
from ...core.declare import primitive
from ...core.errors import MAX_LOOP, within_limit
from ..formatting import (
    Block,
    Item,
    aligned_blocks,
    characters,
    columns_of,
    fields_for,
    format_,
    in_fields,
    is_simple_text,
    planes_ended,
    side_by_side,
    to_places,
)

LARGEST_INTEGER = 2**31 - 1  # beyond it Dyalog holds a float, to which ⎕PP applies
DIGITS = 16  # how many digits of a float are trusted
EXPONENT_WIDTH = 4  # the columns that a field keeps after the E


@primitive("⍕", "⍕1 v")
def as_text(a: Array) -> Array:
    """Format: the array as characters. Each level of nesting adds a blank on both sides."""
    if not a.size or is_simple_text(a):
        return format_(a)
    if a.depth <= 1:
        return characters([line for row in _rows(a) for line in row], a.shape[:-1])
    lines = _block(a)
    return characters(lines, () if _is_flat(a) else (len(lines),))


def _is_flat(a: Array) -> bool:
    """Whether `a` has only scalars and vectors, so that its format is a vector."""
    return a.rank <= 1 and (a.depth <= 1 or all(map(_is_flat, a.items())))


def _block(a: Array) -> Block:
    """All the lines of an array, with blank ones between its planes."""
    if not a.size:
        height = math.prod(a.shape[:-1]) or 1
        within_limit((height,), MAX_LOOP)
        return [""] * height
    lines = []
    for i, row in enumerate(_rows(a)):
        lines += [" " * len(row[0])] * planes_ended(i, a.shape) + row
    return lines


def _rows(a: Array) -> list[Block]:
    """The lines of each row of an array, with the columns aligned."""
    within_limit(a.shape, MAX_LOOP)
    columns = []
    before = None  # the kind of the column on the left
    for column in columns_of(a):
        kind = _kind(column)
        gap = " " if before and (kind != before or kind == "numbers") else ""
        margin = " " if kind == "arrays" else ""
        _, blocks = aligned_blocks(list(map(_as_held, column)), _block)
        columns.append([[gap + margin + line + margin for line in block] for block in blocks])
        before = kind
    return list(map(_row, zip(*columns, strict=True)))


def _kind(column: list[Item]) -> str:
    kinds = set(map(type, column))
    if kinds == {str}:
        return "characters"
    return "numbers" if kinds <= {int, float, str} else "arrays"


def _as_held(x: Item) -> Item:
    """A number as Dyalog would hold it: as an integer if it can, and otherwise as a float."""
    if isinstance(x, (Array, str)):
        return x
    return int(x) if x % 1 == 0 and abs(x) <= LARGEST_INTEGER else float(x)


def _row(blocks: tuple[Block, ...]) -> Block:
    """Blocks side by side, with blank lines under the shorter ones."""
    height = max(map(len, blocks))
    return side_by_side(block + [" " * len(block[0])] * (height - len(block)) for block in blocks)


@primitive("⍕", "5 1⍕v÷10")
def as_fields(spec: Array, a: Array) -> Array:
    """Format by specification: each column as characters, with a width and a count of decimals.
    Halves round away from 0, and a number that does not fit gives stars.
    """
    fields = fields_for(spec, a)
    within_limit(a.shape, MAX_LOOP)
    within_limit((*a.shape[:-1], sum(map(abs, fields))))
    return in_fields(_field, columns_of(Array(numbers(a))), fields, a)


def _field(column: list[float], width: int, places: int) -> Block:
    """A column of numbers. A width of 0 is one more than they need."""
    cells = [_fixed(x, places) if places >= 0 else _scaled(x, -places) for x in column]
    if places < 0:
        cells = _lined_up(cells, width)
    width = width or 1 + max(map(len, cells))
    return [cell.rjust(width) if len(cell) <= width else "*" * width for cell in cells]


def _lined_up(cells: list[str], width: int) -> list[str]:
    """Pad the exponents with blanks so that the Es line up, as far as the width allows."""
    lengths = [len(cell.partition("E")[2]) for cell in cells]
    room = EXPONENT_WIDTH if width else max(lengths)
    padded = [cell + " " * (room - n) for cell, n in zip(cells, lengths, strict=True)]
    return [x[: max(width, len(x.rstrip()))] for x in padded] if width else padded


def _fixed(x: float, places: int) -> str:
    rounded = to_places(_trusted(x), places)
    return "¯" * (rounded < 0) + _marked(f"{rounded.copy_abs():f}")


def _scaled(x: float, digits: int) -> str:
    """`x` with so many digits and an exponent, such as 1.23E4."""
    rounded = Context(digits, ROUND_HALF_UP).plus(_trusted(x))
    exponent = rounded.adjusted() if x else 0
    mantissa = f"{rounded.scaleb(-exponent):.{digits - 1}f}" + "." * (digits == 1)
    return f"{_marked(mantissa)}E{exponent}".replace("-", "¯")


def _trusted(x: float) -> Decimal:
    return Context(DIGITS, ROUND_HALF_UP).plus(Decimal(repr(x)))


def _marked(numeral: str) -> str:
    """The numeral with _ for each digit past those that are trusted."""
    start = len(numeral) - len(numeral.lstrip("-0."))
    stop = start + DIGITS + ("." in numeral[start : start + DIGITS])
    return numeral[:stop] + re.sub("[0-9]", "_", numeral[stop:])
