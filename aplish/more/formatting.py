"""Format: arrays as characters."""

import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

from ..core.arrays import Array, Shape, integers, wholes
from ..core.declare import primitive
from ..core.errors import MAX_LOOP, require, within_limit
from .system import PP


@primitive("⍕", "⍕v")
def format_(a: Array) -> Array:
    """Format: the array as characters. Numbers get ⎕PP digits and the high minus `¯`."""
    if a.text and a.depth <= 1:
        return a
    if not a.size:
        return Array(np.empty(a.shape, "U1"))
    if a.depth > 1:
        lines = _nested_lines(a)
        flat = a.rank <= 1 and len(lines) == 1 and all(item.rank <= 1 for item in a.items())
        return characters(lines, () if flat else (len(lines),))
    return characters(_simple_rows(a), a.shape[:-1])


@primitive("⍕", "5 1⍕v")
def format_by(spec: Array, a: Array) -> Array:
    """Format by specification: each column as characters, with a width and so many decimals.
    Halves round away from 0, and 0.5 is `.5`.
    """
    require(not spec.text, "DOMAIN", "format by example is not supported")
    fields = fields_for(spec, a)
    height, count = _rows_and_columns(a)
    nested = a.depth > 1 or a.ragged
    values = [_entry(item) for item in a.items()] if nested else a.data.ravel().tolist()
    columns = []
    total = 0
    for j, (width, places) in enumerate(zip(fields[::2], fields[1::2], strict=True)):
        cells = [x if isinstance(x, str) else _fixed(x, places) for x in values[j::count]]
        widest = max(map(len, cells), default=0)
        require(width == 0 or widest <= width, "DOMAIN", "an item does not fit its width")
        width = width or (widest + 1 if cells else 0)
        columns.append([cell.rjust(width) for cell in cells])
        total += width
    text = "".join(_side_by_side(columns, height))
    return Array(np.array(list(text), "U1").reshape(*a.shape[:-1], total))


def fields_for(spec: Array, a: Array) -> list[int]:
    """A width and a number of decimals for each column of `a`, in one flat list."""
    fields = wholes(spec)
    count = math.prod(a.shape[-1:])
    require(len(fields) in (1, 2, 2 * count), "LENGTH", "give a width and decimals a column")
    if len(fields) == 1:  # decimals alone; a width of 0 means as wide as is needed
        fields = [0, *fields]
    if len(fields) == 2:
        fields *= count
    require(min(fields[::2], default=0) >= 0, "DOMAIN", "a width is negative")
    require(max(map(abs, fields), default=0) <= 1000, "LIMIT", "a field is over 1,000 wide")
    return fields


def _entry(item: Array) -> float | str:
    """An item of a table that is to be formatted: a number, or some text."""
    if item.text and item.depth <= 1 and item.rank <= 1:
        return "".join(item.data.ravel().tolist())
    require(item.depth == 0, "DOMAIN", "each item must be a number, or a vector of characters")
    return float(item) if item.data.dtype == float else int(item)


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
    return within_limit((math.prod(a.shape[:-1]), math.prod(a.shape[-1:])), MAX_LOOP)


def _simple_rows(a: Array) -> list[str]:
    """One line for each row of a simple array, with the columns aligned."""
    height, count = _rows_and_columns(a)
    values = [item.data.item() for item in a.items()] if a.ragged else a.data.ravel().tolist()
    if a.text and a.depth <= 1:  # NumPy gives the character NUL as ""
        return [
            "".join(c or "\0" for c in values[i * count : (i + 1) * count]) for i in range(height)
        ]
    columns = []
    after_text = True
    for j in range(count if height else 0):
        column = values[j::count]
        text = all(isinstance(x, str) for x in column)
        gap = "" if j == 0 or (text and after_text) else " "
        columns.append([gap + cell for cell in aligned(column)])
        after_text = text
    return _side_by_side(columns, height)


def aligned(column: Sequence[float | str]) -> list[str]:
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
    exact = Decimal(repr(x + 0))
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


def _nested_lines(a: Array) -> list[str]:
    """APL2's layout of a nested array: items set apart by blanks, more for higher rank."""
    count = math.prod(a.shape[-1:])
    items = a.items()
    cells = [lines_of(item) for item in items]

    # For each column: the blanks before it, its width, and whether it holds a bare number.
    # An extra, empty column gives the gap at the right edge.
    gaps, widths, numeric = [], [], []
    previous: list[Array] = []
    for j in range(count + 1):
        column = items[j::count] if j < count else []
        gaps.append(_gap(previous, column))
        scalars = [j + i * count for i, x in enumerate(column) if x.depth == 0 and not x.text]
        numeric.append(bool(scalars))
        for i, text in zip(scalars, aligned([items[i].data.item() for i in scalars]), strict=True):
            cells[i] = [text]
        widths.append(max((len(cell[0]) for cell in cells[j::count] if cell), default=0))
        previous = column

    lines: list[str] = []
    for start in range(0, len(items), count):
        ranks = [item.rank for item in items[max(start - count, 0) : start + count]]
        if start:
            lines += [""] * (max(max(ranks) - 1, 0) + planes_ended(start // count, a.shape))
        row = cells[start : start + count]
        for i in range(max(map(len, row))):
            line = ""
            for j, cell in enumerate(row):
                text = cell[i] if i < len(cell) else ""
                line += " " * gaps[j] + (text.rjust if numeric[j] else text.ljust)(widths[j])
            lines.append(line + " " * gaps[-1])
    return [line.ljust(sum(gaps) + sum(widths[:count])) for line in lines]


def _gap(left: list[Array], right: list[Array]) -> int:
    """The blanks between two columns of items, or between one and the edge."""
    if not left or not right:
        return 1
    if all(item.text and item.depth == 0 for item in left + right):
        return 0
    return max(1, *(item.rank + (not (item.text and item.depth <= 1)) for item in left + right))


def lines_of(a: Array) -> list[str]:
    """`⍕a` as lines, with a blank one between the planes of a higher rank."""
    text = format_(a)
    lines = []
    for i, row in enumerate(_simple_rows(text)):
        lines += [" " * len(row)] * planes_ended(i, text.shape) + [row]
    return lines


def planes_ended(row: int, shape: Shape) -> int:
    """How many blank lines go before a row: 1 between matrices, 2 between blocks of them, etc."""
    return sum(row % math.prod(shape[k:-1]) == 0 for k in range(1, len(shape) - 1)) if row else 0


def _side_by_side(columns: list[list[str]], height: int) -> list[str]:
    return ["".join(row) for row in zip(*columns, strict=True)] or [""] * height


def characters(lines: list[str], leading: Shape) -> Array:
    """Lines of equal length, as the rows of an array whose other axes are `leading`."""
    width = max(map(len, lines), default=0)
    return Array(np.array(list("".join(lines)), "U1").reshape(*leading, width))
