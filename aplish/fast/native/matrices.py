"""`+.×` of a short vector with another, or with a matrix too small to be worth a NumPy call."""

from functools import reduce
from math import hypot
from operator import add, mul
from typing import Any

from ...core.arrays import Array

MOST = 25  # numbers in a matrix
LARGEST = 2**23  # of an argument's norm, so that both dialects hold each sum as an integer


def _lines(x: Any, *, down: bool) -> Any:
    """The rows or the columns of `x`, each from its end, where APL starts to add. Or None."""
    if type(x) is tuple:
        return [x[::-1]] if x and type(x[0]) is not str and hypot(*x) < LARGEST else None
    if type(x) is not Array or x.levels != (2,) or x.text or x.ragged or not 0 < x.size <= MOST:
        return None
    lines = (x.data[::-1].T if down else x.data[:, ::-1]).tolist()
    return lines if hypot(*x.data.ravel().tolist()) < LARGEST else None


def product(a: Any, b: Any) -> Any:
    if type(a) is not tuple is not type(b):
        return None
    rows, columns = _lines(a, down=False), _lines(b, down=True)
    if not rows or not columns or len(rows[0]) != len(columns[0]):
        return None
    sums = [reduce(add, map(mul, row, column)) for row in rows for column in columns]
    return sums[0] if type(a) is type(b) else tuple(sums)
