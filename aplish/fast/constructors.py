"""Quick ways to make an Array whose form is already known.

`Array.__init__` works out the shape, the depth and the rest, which takes longer than adding two
short vectors. These fill in the same attributes directly. `bound` is explained in `bounds`.
"""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array, Data, Shape, pack
from ..core.errors import MAX_DEPTH

SHORT_VECTOR = 32  # items; Python is quicker than NumPy on so few


_SCALAR = Array(np.array(0))


def shaped_like(model: Array, data: Data, bound: float | None = None) -> Array:
    """The numbers in `data`, in the structure of the regular array `model`."""
    data.setflags(False)  # type: ignore[call-arg]
    a: Any = object.__new__(Array)
    a.data = data
    a.levels = model.levels
    a.rank = model.rank
    a.shape = model.shape
    a.cell = model.cell
    a.size = model.size
    a.depth = model.depth
    a.text = False
    a.ragged = False
    a.bound = bound
    return a  # type: ignore[no-any-return]


def regular(data: Any, levels: Shape, bound: float | None = None) -> Array:
    """As `Array(data, levels)`, for numbers or characters."""
    if not levels[-1]:  # the innermost items are scalars, and Array drops such levels
        a: Any = Array(data, levels) if len(levels) > 1 else shaped_like(_SCALAR, np.asarray(data))
        a.text = a.data.dtype.kind == "U"
        a.bound = bound
        return a  # type: ignore[no-any-return]
    data.setflags(False)
    dims = data.shape
    rank = levels[0]
    a = object.__new__(Array)
    a.data = data
    a.levels = levels
    a.rank = rank
    a.shape = dims[:rank]
    a.cell = dims[rank:]
    a.size = math.prod(a.shape)
    a.depth = len(levels)
    a.text = data.dtype.kind == "U"
    a.ragged = False
    a.bound = bound
    return a  # type: ignore[no-any-return]


def vector(data: Data, bound: float | None = None) -> Array:
    """The simple vector in `data`."""
    data.setflags(False)  # type: ignore[call-arg]
    a: Any = object.__new__(Array)
    a.data = data
    a.levels = (1,)
    a.rank = 1
    a.shape = data.shape
    a.cell = ()
    a.size = len(data)
    a.depth = 1
    a.text = data.dtype.kind == "U"
    a.ragged = False
    a.bound = bound
    return a  # type: ignore[no-any-return]


def ragged_vector(items: Data, depth: int) -> Array:
    """The vector of `items`, which are known to differ in form."""
    a = vector(items)
    a.ragged = True
    a.depth = depth
    return a


def packed(items: Sequence[Array]) -> Array:
    """As `pack`, for a vector of one or more items."""
    shape = items[0].shape
    for item in items:
        if item.shape != shape or item.ragged:
            depth = 1 + max([item.depth for item in items])
            if depth <= MAX_DEPTH:
                return ragged_vector(np.fromiter(items, object, len(items)), depth)
            break
    return pack(items, (len(items),))


@functools.lru_cache(4096, typed=True)
def _cached_scalar(value: int | str) -> Array:
    if isinstance(value, str):
        return Array(np.array(value, "U1"))
    return shaped_like(_SCALAR, np.array(value), abs(value))


def scalar(value: float | str) -> Array:
    """The scalar for a character, a finite float, or an integer that fits."""
    if isinstance(value, float):
        return shaped_like(_SCALAR, np.array(value), abs(value))
    return _cached_scalar(value)
