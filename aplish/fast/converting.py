"""Python's and NumPy's commonest values, as Arrays."""

import math
from typing import Any

import numpy as np

from ..core.arrays import Array, Data
from ..core.errors import MAX_AXES, MAX_NUMBERS
from . import deferred
from .bounds import SAFE_INTEGER
from .constructors import packed, regular, scalar, vector

NUMBERS = {bool, int, float}


def converted(value: Any) -> Array | None:
    kind = type(value)
    if kind in NUMBERS:
        return scalar(value) if abs(value) < SAFE_INTEGER else None
    if kind is np.ndarray:
        fits = 0 < value.size <= MAX_NUMBERS and 0 < value.ndim <= MAX_AXES
        return _copied(value) if fits and value.dtype == float else None
    if kind is str:
        return scalar(value) if len(value) == 1 else vector(np.array(list(value), "U1"))
    if kind not in (list, tuple, range) or not value:
        return None
    kinds = set(map(type, value))
    if kinds == {Array}:
        return packed(value)
    if not kinds <= NUMBERS:
        return None
    data = np.array(value)
    fits = np.isfinite(data).all() if data.dtype == float else data.dtype.kind in "bi"
    return vector(data) if fits else None


def _copied(source: Data) -> Array | None:
    """Copy floats, and find the largest magnitude while each block is still in the cache.

    None if there is an infinity or a NaN, for the definition to refuse.
    """
    data = np.empty(source.shape)

    def copy(rows: slice) -> float:
        block = data[rows]
        block[...] = source[rows]
        return float(max(np.maximum.reduce(block, None), -np.minimum.reduce(block, None)))

    if data.size >= deferred.LARGE:
        magnitudes = deferred.map_rows(copy, data.shape)
    else:
        magnitudes = [copy(slice(None))]
    if not all(map(math.isfinite, magnitudes)):
        return None
    a = regular(data, (data.ndim,), max(magnitudes))
    a.largest = max(magnitudes)
    return a
