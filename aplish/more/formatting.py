"""Format: arrays as characters. Dyalog's Format is built from the same parts."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import zip_longest
from typing import Any

import numpy as np

from ..core.arrays import Array, Shape, array, integers, wholes
from ..core.declare import primitive
from ..core.dyalog import is_held_as_integer
from ..core.errors import MAX_LOOP, require, within_limit
from .system import PP

Item = Array | float | str  # a simple scalar is Python's number or character
Block = list[str]  # lines of equal length


NUMERAL = r"¯?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[Ee]¯?[0-9]+)?"
RECORD = "#.[Namespace]"  # as Dyalog prints one


def values_of(a: Array) -> list[Any]:
    """The Items of `a`, in ravel order."""
    if a.depth > 1 or a.ragged:
        return [item if item.depth else _value(item) for item in a.items()]
    # NumPy gives the character NUL as "", and a Boolean as False or True.
    return [(x or "\0") if a.text else x + 0 for x in a.data.ravel().tolist()]


def _value(scalar: Array) -> Any:
    """As `values_of(scalar)[0]`, but quicker."""
    x = scalar.data.item()
    if scalar.ragged:
        return RECORD
    return (x or "\0") if scalar.text else x + 0


def string_of(a: Array) -> str:
    """The characters of a simple array."""
    return "".join(values_of(a))


def is_simple_text(a: Array) -> bool:
    return a.text and a.depth <= 1


def row_length(a: Array) -> int:
    """The length of the last axis, or 1 for a scalar."""
    return math.prod(a.shape[-1:])


def columns_of(a: Array) -> list[list[Any]]:
    """The Items of `a`, column by column."""
    values = values_of(a)
    count = row_length(a)
    return [values[j::count] for j in range(count)]


@primitive("⍕", "⍕v")
def format_(a: Array) -> Array:
    """Format: the array as characters. Numbers get ⎕PP digits and the high minus `¯`."""
    if is_simple_text(a):
        return a
    if not a.size:
        return Array(np.empty(a.shape, "U1"))
    if a.depth > 1:
        lines = _nested_lines(a)
        flat = a.rank <= 1 and len(lines) == 1 and all(item.rank <= 1 for item in a.items())
        return characters(lines, () if flat else (len(lines),))
    return characters(_simple_rows(a), a.shape[:-1])


@primitive("⍎", "⍎¨⍕314")
def execute(a: Array) -> Array:
    """Execute: the number, or the vector of numbers, that a text spells.
    APL would run any text; here, one with anything but numbers is a NONCE ERROR.
    """
    require(a.rank <= 1, "RANK", "a scalar or a vector is needed")
    require(is_simple_text(a) or not a.size, "DOMAIN", "text is needed")
    words = re.findall("[^ ]+", string_of(a))
    are_numbers = words and all(re.fullmatch(NUMERAL, word) for word in words)
    require(are_numbers, "NONCE", "execute of anything but numbers cannot be translated")
    values = [_read_number(word.replace("¯", "-")) for word in words]
    return array(values if len(values) > 1 else values[0])


def _read_number(text: str) -> float:
    """An integer, if the text has only digits and it can be held as one. Otherwise a float."""
    is_integer = re.fullmatch("-?[0-9]{1,19}", text) and is_held_as_integer(abs(int(text)))
    return int(text) if is_integer else float(text)


@primitive("⍕", "5 1⍕v")
def format_by(spec: Array, a: Array) -> Array:
    """Format by specification: each column as characters, with a width and a count of decimals.
    Halves round away from 0, and 0.5 is `.5`.
    """
    require(not spec.text, "DOMAIN", "format by example is not supported")
    fields = fields_for(spec, a)
    _rows_and_columns(a)  # raises if there are too many
    entries = [list(map(_entry, column)) for column in columns_of(a)]
    return in_fields(_field, entries, fields, a)


def _entry(item: Item) -> float | str:
    """An item of a table that is to be formatted: a number, or some text."""
    if not isinstance(item, Array):
        return item
    is_string = is_simple_text(item) and item.rank == 1
    require(is_string, "DOMAIN", "each item must be a number, or a vector of characters")
    return string_of(item)


def _field(column: list[float | str], width: int, places: int) -> Block:
    """A column of numbers and text. A width of 0 is one more than they need."""
    cells = [x if isinstance(x, str) else _fixed(x, places) for x in column]
    widest = max(map(len, cells))
    width = width or widest + 1
    require(widest <= width, "DOMAIN", "an item does not fit its width")
    return [cell.rjust(width) for cell in cells]


def fields_for(spec: Array, a: Array) -> list[int]:
    """A width and a number of decimals for each column of `a`, in one flat list."""
    fields = wholes(spec)
    count = row_length(a)
    require(len(fields) in (1, 2, 2 * count), "LENGTH", "give a width and decimals a column")
    if len(fields) == 1:  # decimals alone; a width of 0 means as wide as is needed
        fields = [0, *fields]
    if len(fields) == 2:
        fields *= count
    require(min(fields[::2], default=0) >= 0, "DOMAIN", "a width is negative")
    require(max(map(abs, fields), default=0) <= 1000, "LIMIT", "a field is over 1,000 wide")
    return fields


def in_fields(
    write: Callable[..., Block], columns: list[list[Any]], fields: list[int], a: Array
) -> Array:
    """The `columns` of `a` side by side, each as `write(column, width, decimals)` gives it."""
    widths, decimals = fields[::2], fields[1::2]
    if not a.size:
        return Array(np.empty((*a.shape[:-1], sum(widths)), "U1"))
    return characters(side_by_side(map(write, columns, widths, decimals)), a.shape[:-1])


@primitive("⎕UCS", "⎕UCS 'APL'")
def ucs(a: Array) -> Array:
    """Universal character set: characters as code points, or code points as characters."""
    require(a.depth <= 1 and not a.ragged, "DOMAIN", "numbers or characters are needed")
    if a.text:
        return Array(a.data.view(np.uint32).astype(np.int64))
    codes = integers(a.data)
    valid = (codes >= 0) & (codes < 0x110000) & ((codes < 0xD800) | (codes > 0xDFFF))
    require(valid.all(), "DOMAIN", "not a code point")
    return Array(codes.astype(np.uint32).view("U1"))


def number(x: float, *, scaled: bool = False) -> str:
    """One number as APL writes it; with an exponent if `scaled`, or if it needs one."""
    digits = min(PP.get(), 17)
    if not scaled and (isinstance(x, int) or (x % 1 == 0 and abs(x) < 10**digits)):
        return str(int(x)).replace("-", "¯")
    shortest = Decimal(repr(float(x) + 0.0))
    rounded = shortest.normalize(Context(digits, ROUND_HALF_UP))
    if scaled or not -7 < rounded.adjusted() < digits:
        return f"{rounded:E}".replace("+", "").replace("-", "¯")
    return f"{rounded:f}".replace("-", "¯")


def _rows_and_columns(a: Array) -> Shape:
    return within_limit((math.prod(a.shape[:-1]), row_length(a)), MAX_LOOP)


def _simple_rows(a: Array) -> Block:
    """One line for each row of a simple array, with the columns aligned."""
    within_limit(a.shape, MAX_LOOP)
    blocks: list[Block] = []
    after_text = True
    for column in columns_of(a):
        is_text = all(isinstance(x, str) for x in column)
        gap = "" if not blocks or (is_text and after_text) else " "
        blocks.append([gap + cell for cell in aligned(column)])
        after_text = is_text
    return side_by_side(blocks)


def aligned(column: Sequence[float | str]) -> Block:
    """The cells of a column, lined up on their decimal points and exponents."""
    cells = [x if isinstance(x, str) else number(x) for x in column]
    if len(cells) <= 1:
        return cells
    if any("E" in cell[1:] for cell in cells):  # if one number has an exponent, they all get one
        cells = [x if isinstance(x, str) else number(x, scaled=True) for x in column]
    parts = []
    for cell in cells:
        if len(cell) == 1:  # it may be the character E or a full stop
            parts.append((cell, "", ""))
            continue
        digits, e, exponent = cell.partition("E")
        whole, point, fraction = digits.partition(".")
        parts.append((whole, point + fraction, e + exponent))
    whole_width, fraction_width, e_width = (
        max(map(len, part)) for part in zip(*parts, strict=True)
    )
    lines = []
    for whole, fraction, exponent in parts:
        if exponent and fraction_width:  # 1E5 under 1.25E5 is 1.00E5
            fraction = (fraction or ".").ljust(fraction_width, "0")
        lines.append(
            whole.rjust(whole_width) + fraction.ljust(fraction_width) + exponent.ljust(e_width)
        )
    return lines


def _fixed(x: float, places: int) -> str:
    """`x` with so many decimals. Negative `places` asks for so many digits and an exponent."""
    exact = Decimal(repr(x))
    if places < 0:
        rounded = Context(-places, ROUND_HALF_UP).plus(exact)
        text = f"{rounded:.{-places - 1}E}" if x else f"{0:.{-places - 1}f}E0"
        return text.replace("+", "").replace("-", "¯")
    if abs(x) < 1e9 and places < 7:  # round the product, as an APL system does
        exact = Decimal(x * 10**places).scaleb(-places)
    rounded = to_places(exact, places)
    text = f"{rounded.copy_abs():f}"
    return "¯" * (rounded < 0) + (text.removeprefix("0") if places else text)


def to_places(x: Decimal, places: int) -> Decimal:
    """`x` rounded to so many decimals, with halves going away from 0."""
    # A float has up to 309 digits before its point, and `places` may be 1,000.
    return x.quantize(Decimal(1).scaleb(-places), context=Context(1400, ROUND_HALF_UP))


def _nested_lines(a: Array) -> Block:
    """APL2's layout of a nested array: items set apart by blanks, more for higher rank."""
    columns = columns_of(a)
    widths, blocks = zip(*[aligned_blocks(column, lines_of) for column in columns], strict=True)
    gaps = [1, *map(_gap, columns, columns[1:])]  # the blanks before each column
    lines: Block = []
    for i, row in enumerate(zip(*blocks, strict=True)):
        if i:  # a matrix is set off from the next row by one blank line, rank 3 by two, etc.
            neighbours = [x for column in columns for x in column[i - 1 : i + 1]]
            ranks = [x.rank for x in neighbours if isinstance(x, Array)]
            lines += [""] * (max([1, *ranks]) - 1 + planes_ended(i, a.shape))
        for texts in zip_longest(*row, fillvalue=""):
            parts = zip(gaps, texts, widths, strict=True)
            lines.append("".join(" " * gap + text.ljust(width) for gap, text, width in parts))
    total_width = sum(gaps) + sum(widths) + 1  # with a blank at the right edge
    return [line.ljust(total_width) for line in lines]


def _gap(left: list[Item], right: list[Item]) -> int:
    """The blanks between two columns of a nested array."""
    if all(isinstance(x, str) for x in left + right):
        return 0
    wanted = [x.rank + (not is_simple_text(x)) for x in left + right if isinstance(x, Array)]
    return max([1, *wanted])


def aligned_blocks(column: list[Item], draw: Callable[[Array], Block]) -> tuple[int, list[Block]]:
    """A column's width, and a block of that width for each item. `draw` gives an Array's lines.

    If any item is a number, all are aligned right.
    """
    figures = [x for x in column if not isinstance(x, (Array, str))]
    written = iter(aligned(figures))

    def block_of(x: Item) -> Block:
        if isinstance(x, Array):
            return draw(x)
        return [x if isinstance(x, str) else next(written)]

    blocks = list(map(block_of, column))
    width = max((len(block[0]) for block in blocks if block), default=0)
    if len(blocks) == 1:  # as in any vector; there is nothing to align it with
        return width, blocks
    justified = str.rjust if figures else str.ljust
    return width, [[justified(line, width) for line in block] for block in blocks]


def lines_of(a: Array) -> Block:
    """`⍕a` as lines, with a blank one between the planes of a higher rank."""
    text = format_(a)
    height, width = _rows_and_columns(text)
    letters = string_of(text)
    lines = []
    for i in range(height):
        lines += [" " * width] * planes_ended(i, text.shape)
        lines.append(letters[i * width : (i + 1) * width])
    return lines


def planes_ended(row: int, shape: Shape) -> int:
    """How many blank lines go before a row: 1 between matrices, 2 between blocks of them, etc."""
    return sum(row % math.prod(shape[k:-1]) == 0 for k in range(1, len(shape) - 1)) if row else 0


def side_by_side(blocks: Iterable[Block]) -> Block:
    """Blocks of equal height, joined from left to right."""
    return ["".join(parts) for parts in zip(*blocks, strict=True)]


def characters(lines: Block, leading: Shape) -> Array:
    """Lines, as the rows of an array whose other axes are `leading`."""
    width = max(map(len, lines), default=0)
    return Array(np.array(list("".join(lines)), "U1").reshape(*leading, width))
