# mypy: allow-untyped-defs, allow-untyped-calls
"""Numbers as text, and the case of letters."""

import decimal
import math

import numpy as np


def formatted(x):
    """APL's ⍕ writes up to ten digits, and a high minus. It rounds a half up."""
    texts = []
    for n in np.ravel(x).tolist():
        assert n == 0 or 1e-4 <= abs(n) < 9e9, "APL's ⍕ of this number is not written"
        texts.append(f"{n * (1 + 2**-52) + 0:.10g}")
    return np.array(list(" ".join(texts).replace("-", "¯")), "U1")


def executed(text, kind):
    """APL's ⍎ runs any text. This reads one number, which may have a high minus."""
    numeral = "".join(text).strip(" ")
    assert set(numeral) <= set("0123456789¯.Ee"), "only ⍎ of one number is written"
    number = kind(numeral.replace("¯", "-"))
    assert abs(number) < (2**46 if kind is int else math.inf), "the number is too large"
    return number


def in_columns(x, width, decimals):
    """APL's dyadic ⍕ rounds a half away from 0, writes a high minus, and leaves 0.5 as .5."""
    assert np.all(abs(x) < 1e9), "APL's ⍕ of so large a number is not written"
    cells = []
    for n in np.ravel(x).tolist():
        size = math.floor(abs(n) * 10**decimals + 0.5) / 10**decimals
        digits = f"{size:.{decimals}f}".removeprefix("0" if decimals else "")
        cells.append((("¯" if n < 0 < size else "") + digits).rjust(width))
    return side_by_side(cells, x, width)


def in_fields(x, width, decimals):
    """Dyalog's dyadic ⍕ rounds a half away from 0, and writes a high minus."""
    assert np.all(abs(x) < 1e9), "Dyalog's ⍕ of so large a number is not written"
    cells, step = [], decimal.Decimal(1).scaleb(-decimals)
    for n in np.ravel(x).tolist():
        size = decimal.Context(16, decimal.ROUND_HALF_UP).create_decimal(repr(abs(n)))
        size = size.quantize(step, decimal.ROUND_HALF_UP)
        cells.append(f"{'¯' if n < 0 < size else ''}{size:f}".rjust(width))
    return side_by_side(cells, x, width)


def side_by_side(cells, x, width):
    """The text for each number of `x`, as rows of characters. A cell that is too wide fails."""
    columns = np.shape(x)[-1] if np.ndim(x) else 1
    return np.array(list("".join(cells)), "U1").reshape(*np.shape(x)[:-1], columns * width)


def cased(text, method):
    """Dyalog's ⎕C gives one character for one, where Python may give two."""
    assert all(len(method(letter)) == 1 for letter in np.ravel(text)), "a letter has no such case"
    return np.vectorize(method, ["U1"])(text)[()]
