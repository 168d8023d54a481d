"""Format: arrays as characters, laid out as Dyalog prints them."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

from ...core.arrays import Array, numbers
from ...core.declare import primitive
from ...core.errors import MAX_LOOP, within_limit
from ..formatting import aligned, characters, fields_for, format_, planes_ended, to_places

LARGEST_INTEGER = 2**31 - 1  # beyond it Dyalog holds a float, to which ⎕PP applies
DIGITS = 16  # how many digits of a float are trusted
EXPONENT_WIDTH = 4  # the columns that a field keeps after the E

Block = list[str]  # lines of equal length


@primitive("⍕", "⍕1 v")
def as_text(a: Array) -> Array:
    """Format: the array as characters. Each level of nesting adds a blank on both sides."""
    if not a.size or (a.text and a.depth <= 1):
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
        return [""] * within_limit((math.prod(a.shape[:-1]),), MAX_LOOP)[0]
    lines = []
    for i, row in enumerate(_rows(a)):
        lines += [" " * len(row[0])] * planes_ended(i, a.shape) + row
    return lines


def _rows(a: Array) -> list[Block]:
    """The lines of each row of an array, with the columns aligned."""
    within_limit(a.shape, MAX_LOOP)
    count = math.prod(a.shape[-1:])
    is_simple = a.depth <= 1 and not a.ragged
    values = a.data.ravel().tolist() if is_simple else list(map(_value, a.items()))
    columns = []
    before = None  # the kind of the column on the left
    for j in range(count):
        kind, blocks = _column(values[j::count])
        gap = " " if before and (kind != before or kind == "numbers") else ""
        columns.append([[gap + line for line in block] for block in blocks])
        before = kind
    return list(map(_side_by_side, zip(*columns, strict=True)))


def _value(item: Array) -> Array | float | str:
    return item if item.depth else item.data.item()


def _column(values: list[Array | float | str]) -> tuple[str, list[Block]]:
    """A column's kind, and a block for each item. If any is a number, all are aligned right."""
    figures = [_as_held(x) for x in values if not isinstance(x, Array | str)]
    written = iter(aligned(figures))

    def block_of(x: Array | float | str) -> Block:
        if isinstance(x, Array):
            return _block(x) or [""]
        return [x or "\0"] if isinstance(x, str) else [next(written)]

    blocks = list(map(block_of, values))
    width = max(len(block[0]) for block in blocks)
    justified = str.rjust if figures else str.ljust
    margin = " " if any(isinstance(x, Array) for x in values) else ""
    kind = "arrays" if margin else "numbers" if figures else "characters"
    return kind, [[margin + justified(line, width) + margin for line in block] for block in blocks]


def _as_held(x: float) -> float:
    """`x` as Dyalog would hold it: as an integer if it can, and otherwise as a float."""
    return int(x) if x % 1 == 0 and abs(x) <= LARGEST_INTEGER else float(x)


def _side_by_side(blocks: tuple[Block, ...]) -> Block:
    height = max(map(len, blocks))
    padded = [block + [" " * len(block[0])] * (height - len(block)) for block in blocks]
    return ["".join(parts) for parts in zip(*padded, strict=True)]


@primitive("⍕", "5 1⍕v÷10")
def as_fields(spec: Array, a: Array) -> Array:
    """Format by specification: each column as characters, with a width and so many decimals.
    Halves round away from 0, and a number that does not fit gives stars.
    """
    fields = fields_for(spec, a)
    count = math.prod(a.shape[-1:])
    within_limit(a.shape, MAX_LOOP)
    within_limit((*a.shape[:-1], sum(map(abs, fields))))
    values = numbers(a).ravel().tolist()
    columns = [_field(values[j::count], *fields[2 * j : 2 * j + 2]) for j in range(count)]
    if not a.size:
        return Array(np.empty((*a.shape[:-1], sum(fields[::2])), "U1"))
    return characters(["".join(row) for row in zip(*columns, strict=True)], a.shape[:-1])


def _field(column: list[float], width: int, places: int) -> list[str]:
    """A column of numbers. A width of 0 is one more than they need."""
    cells = [_fixed(x, places) if places >= 0 else _scaled(x, -places) for x in column]
    if places < 0:
        cells = _lined_up(cells, width)
    width = width or 1 + max(map(len, cells), default=0)
    return [cell.rjust(width) if len(cell) <= width else "*" * width for cell in cells]


def _lined_up(cells: list[str], width: int) -> list[str]:
    """Pad the exponents with blanks so that the Es line up, as far as the width allows."""
    lengths = [len(cell.partition("E")[2]) for cell in cells]
    room = EXPONENT_WIDTH if width else max(lengths, default=0)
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
    return Context(DIGITS, ROUND_HALF_UP).plus(Decimal(repr(x + 0)))


def _marked(numeral: str) -> str:
    """The numeral with _ for each digit past those that are trusted."""
    start = len(numeral) - len(numeral.lstrip("-0."))
    stop = start + DIGITS + ("." in numeral[start : start + DIGITS])
    return numeral[:stop] + re.sub("[0-9]", "_", numeral[stop:])
