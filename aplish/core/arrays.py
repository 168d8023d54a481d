"""APL2's nested array: one ndarray, and the number of its axes at each level of nesting.

    s        data (59, 200)      levels (2,)      a matrix
    ⊂[2]s    data (59, 200)      levels (1, 1)    a vector of vectors
    X[1]     data (200,)         levels (0, 1)    a scalar that holds a vector

Those are *regular*: all the items have one *form*, that is, one shape, nesting and kind. Any other
array is *ragged*, and its `data` is an object ndarray of Arrays, with one level. `pack` chooses
between the two, so a value is always held in the same way.
"""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from .errors import MAX_LOOP, require, within_depth, within_limit
from .settings import IO, accelerated

Data: TypeAlias = np.ndarray[Any, Any]
Shape: TypeAlias = tuple[int, ...]
Value: TypeAlias = "Array | Data | np.generic | float | str | Sequence[Value]"


class Extras:
    """What an Array can do that the six do not need. `aplish.more` supplies these functions."""

    summary: Callable[["Array"], str]
    as_html: Callable[["Array"], str]
    formatted: Callable[["Array", str], str]
    scattered: Callable[["Array", "Array"], "Array"]  # brackets with a nested index


extras = Extras()


def _infix(name: str) -> Callable[..., "Array"]:
    """The method by which `a + b` calls a scalar function."""
    return lambda a, b: getattr(scalars, name)(a, b)


def _reflected(name: str) -> Callable[..., "Array"]:
    """The same for `2 + b`, where Python passes the Array on the right first."""
    return lambda b, a: getattr(scalars, name)(a, b)


class Array:
    """An immutable APL array. Make one with `array`."""

    __array_priority__ = 100  # so that ndarray + Array comes to __radd__

    def __init__(self, data: Data | np.generic, levels: Shape = ()) -> None:
        data = np.asarray(data)
        data.setflags(write=False)
        levels = levels or (data.ndim,)
        while levels[-1] == 0 and len(levels) > 1:  # an enclosed simple scalar is itself
            levels = levels[:-1]
        self.data = data
        self.levels = levels
        self.rank = levels[0]
        self.shape: Shape = data.shape[: self.rank]
        self.cell: Shape = data.shape[self.rank :]  # the axes inside each item
        self.size = math.prod(self.shape)
        self.depth = len(levels) if levels[-1] else 0
        self.text = data.dtype.kind == "U"
        self.ragged = data.dtype.kind == "O"

    @functools.cached_property
    def prototype(self) -> "Array":
        """The first item, with 0 for each number and a blank for each character."""
        if self.ragged:
            return blanked(self.data.flat[0])
        return Array(np.full(self.cell, " " if self.text else 0), self.levels[1:])

    @functools.cached_property
    def largest(self) -> float:
        """The greatest magnitude in a regular array of numbers."""
        return max(float(self.data.max(initial=0)), -float(self.data.min(initial=0)))

    @property
    def has_parts(self) -> bool:
        """Whether a walk down through the nesting must go on into its items, one by one.

        It must for any ragged array here. A simple scalar of another kind overrides this.
        """
        return self.ragged

    def items(self) -> list["Array"]:
        """The items, in ravel order."""
        if self.ragged:
            return list(self.data.flat)
        within_limit((self.size,), MAX_LOOP)
        rows = self.data.reshape((self.size, *self.cell))
        return [Array(row.copy(), self.levels[1:]) for row in rows]

    def like(self, data: Data) -> "Array":
        """The array in `data`, which is this one's data with the items rearranged."""
        if self.ragged:
            return pack(list(data.flat), data.shape, None if data.size else self.prototype)
        rank = data.ndim - len(self.cell)
        return Array(data, (rank, *self.levels[1:]))

    def reshaped(self, shape: Shape) -> "Array":
        """The same items, in another shape of the same size."""
        return self.like(self.data.reshape(within_limit(shape + self.cell)))

    def stretched(self, shape: Shape) -> "Array":
        """The items, repeated along missing axes and those of length 1 so as to have `shape`."""
        return self.like(np.broadcast_to(self.data, within_limit(shape + self.cell)))

    __add__ = _infix("plus")
    __sub__ = _infix("minus")
    __mul__ = _infix("times")
    __truediv__ = _infix("divide")
    __pow__ = _infix("power")
    __eq__ = _infix("equal")  # type: ignore[assignment]
    __ne__ = _infix("not_equal")  # type: ignore[assignment]
    __lt__ = _infix("less")
    __le__ = _infix("less_equal")
    __gt__ = _infix("greater")
    __ge__ = _infix("greater_equal")

    __radd__ = _reflected("plus")
    __rsub__ = _reflected("minus")
    __rmul__ = _reflected("times")
    __rtruediv__ = _reflected("divide")
    __rpow__ = _reflected("power")

    def __neg__(self) -> "Array":
        return scalars.negative(self)

    def __invert__(self) -> "Array":
        return scalars.not_(self)

    def __getitem__(self, where: "Value | slice | tuple[Value | slice, ...]") -> "Array":
        if isinstance(where, tuple):
            return functions.brackets(self, where)
        if not isinstance(where, slice):
            where = array(where)
            if where.depth > 1:
                return extras.scattered(self, where)
        return functions.brackets(self, (where,))

    def __iter__(self) -> Iterator["Array"]:
        """The items of a vector, or the rows of a table."""
        if self.rank == 1:
            return iter(self.items())
        return (self.like(self.data[i].copy()) for i in range(len(self)))

    def __len__(self) -> int:
        if self.rank == 0:
            raise TypeError("a scalar has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        return bool(single(self))

    def __index__(self) -> int:
        return whole(self)

    def __float__(self) -> float:
        return float(single(self))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Data:
        require(not self.ragged, "DOMAIN", "a ragged array is not an ndarray")
        require(copy is not False, "DOMAIN", "an aplish array does not share its memory")
        return np.array(self.data, dtype)

    def __repr__(self) -> str:
        return extras.summary(self)

    def __format__(self, spec: str) -> str:
        return extras.formatted(self, spec)

    def _repr_html_(self) -> str:
        return extras.as_html(self)


def array(value: Value) -> Array:
    """Make an APL array, sharing no memory with `value`.

    A number or a one-character string is a scalar. A list is a vector of its items, so a list
    of lists is nested. An ndarray keeps its shape and is simple.
    """
    return value if isinstance(value, Array) else converted(value)


@accelerated
def converted(value: Value) -> Array:
    """`array`, of a value that is not yet an Array."""
    if isinstance(value, str):
        return Array(np.array(value if len(value) == 1 else list(value), "U1"))
    if isinstance(value, list | tuple | range):
        return pack([array(item) for item in value], (len(value),))
    require(not np.any(getattr(value, "_mask", False)), "DOMAIN", "a value is masked")
    if isinstance(value, int) and 2**63 <= abs(value) < 1e308:
        value = float(value)
    return _from_ndarray(np.asarray(value))


def _from_ndarray(data: Data) -> Array:
    kind = data.dtype.kind
    if kind == "U" and data.itemsize <= 4:  # one character in each item
        return Array(data.astype("U1"))
    if kind in "OU" and data.ndim:
        return pack([array(item) for item in data.flat], data.shape)
    require(kind in "biuf", "DOMAIN", f"real numbers or characters are needed, not {data.dtype}")
    require(np.isfinite(data).all(), "DOMAIN", "APL has no NaN or infinity")
    within_limit(data.shape)
    if kind == "f" or (kind == "u" and data.max(initial=0) >= 2**63):
        return Array(data.astype(float))
    return Array(data.astype(bool if kind == "b" else np.int64))


def pack(items: Sequence[Array], shape: Shape, model: Array | None = None) -> Array:
    """The array of `shape` that holds `items`. If there are none, `model` gives the prototype."""
    samples = items or [array(0) if model is None else blanked(model)]
    first = samples[0]
    if not shape and not first.depth:  # an enclosed simple scalar is itself
        return first
    depth = 1 + max(item.depth for item in samples)
    within_depth(depth)
    is_regular = not first.ragged and all(form(item) == form(first) for item in samples)
    if is_regular:
        dims = within_limit(shape + first.data.shape)
        data = np.array([item.data for item in items], None if items else first.data.dtype)
        return Array(data.reshape(dims), (len(shape), *first.levels))
    result = Array(np.fromiter(items, object, len(items)).reshape(shape))
    result.depth = depth
    if not items:
        result.prototype = first
    return result


def form(a: Array) -> tuple[Shape, Shape, bool, bool]:
    """What the items of a regular array have in common."""
    return a.levels, a.data.shape, a.text, a.ragged


def blanked(a: Array, blank: Any = " ") -> Array:
    """`a` with 0 for each number, and `blank` for each character."""
    if not a.has_parts:
        return Array(np.full(a.data.shape, blank if a.text else 0), a.levels)
    items = [blanked(item, blank) for item in a.items()]
    return pack(items, a.shape, None if items else blanked(a.prototype, blank))


# The functions below check an argument, and give its plain value or raise APL's error.


def numbers(a: Array) -> Data:
    """The ndarray of an argument that must be simple numbers."""
    simple = a.depth <= 1 and not (a.text or a.ragged)
    require(simple or not a.size, "DOMAIN", "simple numbers are needed")
    return a.data if simple else np.zeros(a.shape, np.int64)


def integers(data: Data) -> Data:
    """`data` as integers, forgiving the rounding that arithmetic leaves."""
    if data.dtype.kind != "f":
        return data.astype(np.int64, copy=False)
    nearest = np.rint(data)
    is_whole = abs(data - nearest) <= 1e-13 * np.maximum(1, abs(data))
    fits = abs(data) < 2**63
    require((is_whole & fits).all(), "DOMAIN", "whole numbers are needed, of up to 18 digits")
    return np.asarray(nearest, np.int64)


def wholes(a: Array) -> list[int]:
    """The whole numbers in a scalar or a vector."""
    require(a.rank <= 1, "RANK", "a scalar or a vector is needed")
    return list(integers(numbers(a)).ravel().tolist())


def single(a: Array) -> Any:
    """The number in an array of one item."""
    require(a.size == 1, "LENGTH", "a single number is needed")
    return numbers(a).item()


def whole(a: Array) -> int:
    """The whole number in an array of one item."""
    return int(integers(np.array(single(a))))


def axes_of(axis: Array, rank: int) -> list[int]:
    """The distinct axes that the `axis` in `f[axis]` names, counted from 0."""
    if not axis.size:
        return []
    complaint = f"no such axis in an array of rank {rank}"
    is_simple = axis.rank <= 1 and axis.depth <= 1 and not (axis.ragged or axis.text)
    require(is_simple, "AXIS", complaint)
    axes = [number - IO.get() for number in axis.data.ravel().tolist()]
    are_distinct = len(set(axes)) == len(axes)
    require(are_distinct and all(i in range(rank) for i in axes), "AXIS", complaint)
    return [int(i) for i in axes]


from . import functions, scalars  # noqa: E402  (the operators of Array need them, as they need it)
