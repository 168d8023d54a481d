"""What a light value is, and the ways between one and an Array."""

import functools
from typing import Any

import numpy as np

from ...core.arrays import Array, array
from ...core.errors import MAX_DEPTH
from ...core.functions import enclose
from ..constructors import SHORT, packed, regular, scalar, vector

NUMBERS = frozenset({int, float, bool})
WHOLE = frozenset({int, bool})
SCALARS = NUMBERS | {str}

_NOTHING = vector(np.zeros(0, np.int64), 0)


class Enclosed(Array):
    """A scalar that holds `item`. It is filled in as an Array only if it is used as one."""

    def __init__(self, item: Any) -> None:
        self.item = item

    def __getattr__(self, name: str) -> Any:
        vars(self).update(vars(_enclosed(to_array(object.__getattribute__(self, "item")))))
        return object.__getattribute__(self, name)


class NestedTuple(tuple[Any, ...]):
    """A short vector of depth 2. Its items are light scalars and tuples."""

    __slots__ = ()


class Mutable:
    """What a variable holds while it is changed in place. See `drafts`."""

    def value(self) -> Array:
        raise NotImplementedError


NATIVE = SCALARS | {tuple, NestedTuple, Enclosed}
FLAT = SCALARS | {tuple}
READY = NATIVE | {Array}


def to_native(a: Any) -> Any:
    """The light form of a value, if it has one."""
    if type(a) is not Array or a.depth > 1 or a.size > SHORT or a.rank > 1 or a.ragged:
        return a
    values = a.data.tolist()
    if a.text and (not values or (a.rank and "" in values)):  # NumPy gives "" for character 0
        return a
    return tuple(values) if a.rank else values


def to_array(x: Any) -> Array:
    """The Array for a value."""
    kind = type(x)
    if kind is Array:
        return x  # type: ignore[no-any-return]
    if kind is tuple:
        return _just(*x) if len(x) == 1 else vector(np.array(x)) if x else _NOTHING
    if kind in SCALARS:
        return scalar(x)
    if kind is NestedTuple:
        return packed(list(map(to_array, x)))
    if kind is Enclosed:
        return _enclosed(to_array(x.item))
    return x.value() if isinstance(x, Mutable) else array(x)


@functools.lru_cache(1024, typed=True)
def _just(item: Any) -> Array:
    return vector(np.array([item]))


def _enclosed(a: Array) -> Array:
    return enclose(a) if a.ragged else regular(a.data, (0, *a.levels))


def enclose_native(x: Any) -> Any:
    """`⊂x`, or None."""
    kind = type(x)
    if kind in SCALARS:
        return x
    if kind is tuple or kind is NestedTuple or (kind is Array and 0 < x.depth < MAX_DEPTH - 1):
        return Enclosed(x)
    return None


def simple(values: list[Any] | tuple[Any, ...]) -> Any:
    """The vector of some numbers, or of some characters. None if they are neither."""
    kinds = set(map(type, values))
    if len(kinds) > 1 and float in kinds and kinds <= NUMBERS:
        values = list(map(float, values))
    elif not (kinds <= WHOLE or kinds == {float} or kinds == {str}):
        return None
    return tuple(values) if len(values) <= SHORT else vector(np.array(values))


def count_of(x: Any) -> int | None:
    """The whole number in a light scalar or one-item vector."""
    if type(x) is tuple and len(x) == 1:
        x = x[0]
    if type(x) in WHOLE or (type(x) is float and x.is_integer() and abs(x) < 2**53):
        return int(x)
    return None
