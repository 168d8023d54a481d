"""Quick ways to make an Array, and what is known of the size of its numbers."""

import contextvars
import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array, Data, Shape, pack
from ..core.errors import MAX_DEPTH

SAFE_INTEGER = 2**62  # integers below this can be added without overflow
SHORT = 32  # items; Python is quicker than NumPy on so few

strict = np.errstate(all="raise", under="ignore")
STRICT: Any = contextvars.Context()  # a copy runs a ufunc as `strict` does, at less cost
STRICT.run(np.seterr, all="raise", under="ignore")


def alike(model: Array, data: Data, bound: float | None = None) -> Array:
    """The numbers in `data`, in the structure of the regular array `model`."""
    data.setflags(False)  # type: ignore[call-arg]
    a: Any = object.__new__(Array)
    a.data, a.levels, a.rank, a.shape = data, model.levels, model.rank, model.shape
    a.cell, a.size, a.depth, a.text, a.ragged = model.cell, model.size, model.depth, False, False
    a.bound = bound
    return a  # type: ignore[no-any-return]


def regular(data: Any, levels: Shape, bound: float | None = None) -> Array:
    """As `Array(data, levels)`, for numbers or characters."""
    if not levels[-1]:  # which Array must put in its proper form
        a: Any = Array(data, levels) if len(levels) > 1 else alike(_SCALAR, np.asarray(data))
        a.text, a.bound = a.data.dtype.kind == "U", bound
        return a  # type: ignore[no-any-return]
    data.setflags(False)
    a, dims, rank = object.__new__(Array), data.shape, levels[0]
    a.data, a.levels, a.rank, a.shape, a.cell = data, levels, rank, dims[:rank], dims[rank:]
    a.size, a.depth, a.text = math.prod(a.shape), len(levels), data.dtype.kind == "U"
    a.ragged, a.bound = False, bound
    return a  # type: ignore[no-any-return]


def vector(data: Data, bound: float | None = None) -> Array:
    """The simple vector in `data`."""
    data.setflags(False)  # type: ignore[call-arg]
    a: Any = object.__new__(Array)
    a.data, a.levels, a.rank, a.shape = data, (1,), 1, data.shape
    a.cell, a.size, a.depth, a.text, a.ragged = (), len(data), 1, data.dtype.kind == "U", False
    a.bound = bound
    return a  # type: ignore[no-any-return]


def ragged(items: Data, depth: int) -> Array:
    """The vector of `items`, which are known to differ in form."""
    a = vector(items)
    a.ragged, a.depth = True, depth
    return a


def packed(items: Sequence[Array]) -> Array:
    """As `pack`, for a vector of one or more items."""
    shape = items[0].shape
    for item in items:
        if item.shape != shape or item.ragged:
            depth = 1 + max([item.depth for item in items])
            if depth <= MAX_DEPTH:
                return ragged(np.fromiter(items, object, len(items)), depth)
            break
    return pack(items, (len(items),))


_SCALAR = Array(np.array(0))


@functools.lru_cache(4096, typed=True)
def _constant(value: int | str) -> Array:
    if isinstance(value, str):
        return Array(np.array(value, "U1"))
    return alike(_SCALAR, np.array(value), abs(value))


def scalar(value: float | str) -> Array:
    """The scalar for a character, a finite float, or an integer that fits."""
    if isinstance(value, float):
        return alike(_SCALAR, np.array(value), abs(value))
    return _constant(value)


def known_bound(a: Array) -> float | None:
    return getattr(a, "bound", None)


def bound(a: Array) -> float:
    """A number that no magnitude in the regular array `a` exceeds."""
    known: float | None = getattr(a, "bound", None)
    if known is not None and known < 2**30:  # a larger one may have grown loose
        return known
    if known is not None and type(a) is not Array:
        return known
    if a.data.dtype.kind == "b":
        return 1
    few = a.data.size <= SHORT
    known = max(map(abs, a.data.ravel().tolist()), default=0) if few else a.largest
    a.bound = known  # type: ignore[attr-defined]
    return known


def moved(data: Data, source: int, target: int) -> Data:
    """`np.moveaxis`, which is slow to start."""
    if source == target:
        return data
    order = list(range(data.ndim))
    order.insert(target, order.pop(source))
    return data.transpose(order)


def unshared(view: Data) -> Data:
    """`view`, copied if it would keep a much larger array alive."""
    return view if 2 * view.nbytes >= getattr(view.base, "nbytes", math.inf) else view.copy()
