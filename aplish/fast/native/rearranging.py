"""Take, Rotate and the like on a small array, by remembering where the items go.

Where a primitive only moves items about, what it does depends on the shape and not on the items.
So it is run once on the numbered places of its argument: `⌽2 2⍴1 2 3 4` is `2 2⍴2 1 4 3`. From
then on, `⌽` of any 2 by 2 matrix is one NumPy `take` of those places.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Array, Data, Shape
from ...core.errors import APLError
from ...core.settings import IO
from ..constructors import regular
from .values import NATIVE, SCALARS, Indices, NativeForm, to_array, to_native

MAX_SMALL = 256  # numbers, in the argument and in the result

# The names of the primitives that only move the items of their right argument, or those of both.
OF_THE_RIGHT = """
    reshape ravel table take drop replicate replicate_first expand expand_first index reverse
    reverse_first rotate rotate_first transpose transpose_by enclose partition
    take_cells drop_cells repeat repeat_first index_cells split
"""
OF_BOTH = "catenate catenate_first"


class Rearrangement(NamedTuple):
    places: Data  # for each number of the result, where it is in the arguments' data; -1 is a fill
    levels: Shape
    has_fills: bool


@functools.lru_cache(2048)
def _rearrangement(
    f: Any, left: Any, axis: Any, origin: int, *forms: tuple[Shape, Shape]
) -> Rearrangement | None:
    """Run `f` on numbered places. `forms` has the data's shape and the levels of each argument.

    `origin` is ⎕IO, which is here only to be part of the cache's key.
    """
    arguments = [] if left is None else [to_array(left)]
    if arguments and not arguments[0].text and arguments[0].largest > MAX_SMALL:
        return None
    start = 1  # so that a 0 in the result is a fill
    for dims, levels in forms:
        places = np.arange(start, start + np.prod(dims, dtype=int)).reshape(dims)
        arguments.append(Array(places, levels))
        start += places.size
    try:
        result = f(*arguments) if axis is None else f(*arguments, axis=to_array(axis))
    except APLError:
        return None
    if result.ragged or result.data.size > 4 * MAX_SMALL:
        return None
    return Rearrangement(result.data - 1, result.levels, not result.data.all())


def _small_array(a: Any) -> Array | None:
    """`a` as an Array, if it is small, regular and not empty."""
    if type(a) in NATIVE:
        a = to_array(a)
    return a if type(a) is Array and not a.ragged and 0 < a.data.size <= MAX_SMALL else None


def _applied(rearrangement: Rearrangement | None, data: Data) -> Any:
    if rearrangement is None:
        return None
    if rearrangement.has_fills:
        data = np.append(data, np.full((), " " if data.dtype.kind == "U" else 0, data.dtype))
    return to_native(regular(data.take(rearrangement.places), rearrangement.levels))


def _can_be_cached(x: Any) -> bool:
    return x is None or type(x) is tuple or type(x) in SCALARS


def of_the_right(f: Any, axis: Any, a: Any, b: Any = None) -> Any:
    left, right = (None, _small_array(a)) if b is None else (a, _small_array(b))
    if right is None or not _can_be_cached(left):
        return None
    form = right.data.shape, right.levels
    return _applied(_rearrangement(f, left, axis, IO.get(), form), right.data)


def of_both(f: Any, axis: Any, a: Any, b: Any) -> Any:
    x, y = _small_array(a), _small_array(b)
    if x is None or y is None or x.text != y.text:
        return None
    forms = (x.data.shape, x.levels), (y.data.shape, y.levels)
    rearrangement = _rearrangement(f, None, axis, IO.get(), *forms)
    return _applied(rearrangement, np.concatenate([x.data, y.data], axis=None))


@functools.lru_cache(1024)
def _indexing(*indices: Any) -> Callable[[Array], Array]:
    return lambda a: a[tuple(slice(None) if i is None else to_array(i) for i in indices)]


def indexed(a: Any, indices: Indices) -> Any:
    return of_the_right(_indexing(*indices), None, a) if all(map(_can_be_cached, indices)) else None


def remembering(f: Any, axis: Any = None) -> NativeForm | None:
    """The native form of the primitive `f`, or of `f[axis]`, if it only moves items."""
    name = f.spec.name
    if not _can_be_cached(axis) or name not in (OF_THE_RIGHT + OF_BOTH).split():
        return None
    return functools.partial(of_both if name in OF_BOTH.split() else of_the_right, f, axis)
