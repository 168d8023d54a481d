"""The kinds of native value, and conversion to and from an Array."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...core.arrays import Array, array
from ...core.errors import MAX_DEPTH
from ...core.functions import enclose
from ...more.scalars import EXACT
from ..constructors import SHORT_VECTOR, packed, regular, scalar, vector

NativeForm = Callable[..., Any]  # of a function; it gives None to decline
SimpleTuple = tuple[Any, ...]  # a short simple vector
Indices = tuple[Any, ...]  # those in a pair of brackets; one that is left out is None

NUMBERS = {int, float, bool}
WHOLE = {int, bool}
SCALARS = NUMBERS | {str}

_EMPTY = vector(np.zeros(0, np.int64), 0)


class Enclosed(Array):
    """A scalar that holds `item`. Its attributes as an Array are filled in when one is read."""

    def __init__(self, item: Any) -> None:
        self.item = item

    def __getattr__(self, name: str) -> Any:
        item = object.__getattribute__(self, "item")
        vars(self).update(vars(_enclosed(to_array(item))))
        return object.__getattribute__(self, name)


class NestedTuple(tuple[Any, ...]):
    """A short vector of depth 2. Its items are native scalars and tuples."""

    __slots__ = ()


class Mutable:
    """What a variable holds while it is changed in place. See `in_place`."""

    def value(self) -> Array:
        raise NotImplementedError


NATIVE = SCALARS | {tuple, NestedTuple, Enclosed}
FLAT = SCALARS | {tuple}  # what the items of a NestedTuple are
READY = NATIVE | {Array}  # what can be passed on as it is, unlike a Mutable or NO_VALUE


def to_native(a: Any) -> Any:
    """The native value for a small simple Array. Anything else is returned as it is."""
    if type(a) is not Array or a.depth > 1 or a.size > SHORT_VECTOR or a.rank > 1 or a.ragged:
        return a
    values = a.data.tolist()
    if a.text and (not values or (a.rank and "" in values)):  # NumPy gives "" for character 0
        return a
    return tuple(values) if a.rank else values


def to_array(x: Any) -> Array:
    """The Array for a native value, a Mutable, or anything that `array` takes."""
    kind = type(x)
    if kind is Array:
        return x  # type: ignore[no-any-return]
    if kind is tuple:
        return _one_item_vector(*x) if len(x) == 1 else vector(np.array(x)) if x else _EMPTY
    if kind in SCALARS:
        return scalar(x)
    if kind is NestedTuple:
        return packed(list(map(to_array, x)))
    if kind is Enclosed:
        return _enclosed(to_array(x.item))
    return x.value() if isinstance(x, Mutable) else array(x)


@functools.lru_cache(1024, typed=True)
def _one_item_vector(item: Any) -> Array:
    return vector(np.array([item]))


def _enclosed(a: Array) -> Array:
    return enclose(a) if a.ragged else regular(a.data, (0, *a.levels))


def enclose_native(x: Any) -> Any:
    """`⊂x` as a native value. None if it cannot be one, or if `x` is None."""
    kind = type(x)
    if kind in SCALARS:
        return x
    if kind is tuple or kind is NestedTuple or (kind is Array and 0 < x.depth < MAX_DEPTH - 1):
        return Enclosed(x)
    return None


def native_items(x: Any) -> Any:
    """The items of a native value, or None for any other."""
    kind = type(x)
    if kind is tuple or kind is NestedTuple:
        return x
    return (x.item,) if kind is Enclosed else (x,) if kind in SCALARS else None


def simple_vector(values: Sequence[Any]) -> Any:
    """The vector of some numbers, or of some characters. None if they are neither."""
    kinds = set(map(type, values))
    if len(kinds) > 1 and float in kinds and kinds <= NUMBERS:
        values = list(map(float, values))
    elif not (kinds <= WHOLE or kinds == {float} or kinds == {str}):
        return None
    return tuple(values) if len(values) <= SHORT_VECTOR else vector(np.array(values))


def count_of(x: Any) -> int | None:
    """The whole number in a native scalar or one-item vector, or None."""
    if type(x) is tuple and len(x) == 1:
        x = x[0]
    if type(x) in WHOLE or (type(x) is float and x.is_integer() and abs(x) < EXACT):
        return int(x)
    return None
