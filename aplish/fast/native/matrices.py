"""`+.×` of a short vector with another, or with a matrix too small to be worth a NumPy call."""

from functools import reduce
from math import hypot
from operator import add, mul
from typing import Any

from ...core.arrays import Array

MAX_ITEMS = 25  # numbers in a matrix
MAX_NORM = 2**23  # of an argument's norm, so that both dialects hold each sum as an integer


def _rows_or_columns(x: Any, *, columns: bool) -> Any:
    """The rows or the columns of `x`, each reversed, since APL adds from the right. Or None."""
    if type(x) is tuple:
        return [x[::-1]] if x and type(x[0]) is not str and hypot(*x) < MAX_NORM else None
    if type(x) is not Array or x.levels != (2,) or x.text or x.ragged:
        return None
    if not 0 < x.size <= MAX_ITEMS:
        return None
    lines = (x.data[::-1].T if columns else x.data[:, ::-1]).tolist()
    return lines if hypot(*x.data.ravel().tolist()) < MAX_NORM else None


def product(a: Any, b: Any) -> Any:
    if type(a) is not tuple and type(b) is not tuple:
        return None
    rows, columns = _rows_or_columns(a, columns=False), _rows_or_columns(b, columns=True)
    if not rows or not columns or len(rows[0]) != len(columns[0]):
        return None
    sums = [reduce(add, map(mul, row, column)) for row in rows for column in columns]
    return sums[0] if type(a) is type(b) else tuple(sums)
