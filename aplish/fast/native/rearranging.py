"""Rearranging a small array by a remembered plan.

Where a primitive only moves items about, what it does depends on the shape and not on the items.
So it is run once on the numbered places of its argument. From then on, it is one NumPy `take`.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Array, Data, Shape
from ...core.errors import APLError
from ...core.settings import IO
from ..constructors import regular
from .values import NATIVE, SCALARS, to_array, to_native

SMALL = 256  # numbers, in the argument and in the result

OF_THE_RIGHT = """
    reshape ravel table take drop replicate replicate_first expand expand_first index reverse
    reverse_first rotate rotate_first transpose transpose_by enclose partition
    take_cells drop_cells repeat repeat_first index_cells split
"""
OF_BOTH = "catenate catenate_first"


class Plan(NamedTuple):
    places: Data  # in the data of the arguments, end to end; ¯1 is a fill
    levels: Shape
    has_fills: bool


@functools.lru_cache(2048)
def _plan(f: Any, left: Any, axis: Any, origin: int, *forms: tuple[Shape, Shape]) -> Plan | None:
    arguments, start = [] if left is None else [to_array(left)], 1
    if arguments and not arguments[0].text and arguments[0].largest > SMALL:
        return None
    for dims, levels in forms:
        places = np.arange(start, start + np.prod(dims, dtype=int)).reshape(dims)
        arguments.append(Array(places, levels))
        start += places.size
    try:
        result = f(*arguments) if axis is None else f(*arguments, axis=to_array(axis))
    except APLError:
        return None
    if result.ragged or result.data.size > 4 * SMALL:
        return None
    return Plan(result.data - 1, result.levels, not result.data.all())


def _data(a: Any) -> Array | None:
    """A small regular array that is not empty."""
    if type(a) is not Array:
        a = to_array(a) if type(a) in NATIVE else a
    return a if type(a) is Array and not a.ragged and 0 < a.data.size <= SMALL else None


def _followed(plan: Plan | None, data: Data) -> Any:
    if plan is None:
        return None
    if plan.has_fills:
        data = np.append(data, np.full((), " " if data.dtype.kind == "U" else 0, data.dtype))
    return to_native(regular(data.take(plan.places), plan.levels))


def _is_key(x: Any) -> bool:
    return x is None or type(x) is tuple or type(x) in SCALARS


def of_the_right(f: Any, axis: Any, a: Any, b: Any = None) -> Any:
    left, right = (None, _data(a)) if b is None else (a, _data(b))
    if right is None or not _is_key(left):
        return None
    return _followed(_plan(f, left, axis, IO.get(), (right.data.shape, right.levels)), right.data)


def of_both(f: Any, axis: Any, a: Any, b: Any) -> Any:
    x, y = _data(a), _data(b)
    if x is None or y is None or x.text != y.text:
        return None
    plan = _plan(f, None, axis, IO.get(), (x.data.shape, x.levels), (y.data.shape, y.levels))
    return _followed(plan, np.concatenate([x.data, y.data], axis=None))


@functools.lru_cache(1024)
def _indexing(*indices: Any) -> Callable[[Array], Array]:
    return lambda a: a[tuple(slice(None) if i is None else to_array(i) for i in indices)]


def indexed(a: Any, indices: tuple[Any, ...]) -> Any:
    return of_the_right(_indexing(*indices), None, a) if all(map(_is_key, indices)) else None


def planned(f: Any, axis: Any = None) -> Callable[..., Any] | None:
    """The light form of the primitive `f`, or of `f[axis]`, if it can follow a plan."""
    name = f.spec.name
    if not _is_key(axis) or name not in (OF_THE_RIGHT + OF_BOTH).split():
        return None
    return functools.partial(of_both if name in OF_BOTH.split() else of_the_right, f, axis)
