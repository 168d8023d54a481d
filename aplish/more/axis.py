"""The axis in `f[axis]`, and what it means for the primitives of the core."""

import math

import numpy as np

from ..core.arrays import Array, Shape, array, axes_of, wholes
from ..core.declare import Definition, Function
from ..core.errors import require, within_limit
from ..core.functions import catenate, disclose, drop, gather, replicate, take
from ..core.settings import IO


def axis_of(axis: Array | None, rank: int) -> int:
    """The one axis that `axis` names, counted from 0; by default the last."""
    axes = [max(rank - 1, 0)] if axis is None else axes_of(axis, rank)
    require(len(axes) == 1, "AXIS", "one axis is needed")
    return axes[0]


def first_axis(axis: Array | None, a: Array) -> Array | None:
    """`axis`, or else the first axis of `a`, if it has one."""
    return array(IO.get()) if axis is None and a.rank else axis


def new_axis(axis: Array, rank: int) -> int | None:
    """Where a fractional axis such as [0.5] puts a new one; None for any other."""
    is_one_float = axis.data.size == 1 and axis.depth <= 1 and axis.data.dtype == float
    if not is_one_float or axis.data % 1 == 0:
        return None
    place = math.ceil(axis) - IO.get()
    require(0 <= place <= rank, "AXIS", "the new axis is out of range")
    return place


def at_least_vector(a: Array) -> Array:
    """`a`, or a vector of its one item if it is a scalar."""
    return a if a.rank else a.reshaped((1,))


def moved(a: Array, source: int, target: int) -> Array:
    """`a` with one of its outer axes in another place. The last is -1."""
    return a.like(np.moveaxis(a.data, source % a.rank, target % a.rank))


def omitted(lengths: Shape, axis: int) -> Shape:
    """A shape without one of its axes."""
    return lengths[:axis] + lengths[axis + 1 :]


def scalar_along(f: Function) -> Definition:
    """`a f[axes] b` stretches the argument of lower rank across the axes that are not named."""

    def stretched(small: Array, large: Array, axis: Array) -> Array:
        axes = sorted(axes_of(axis, large.rank))
        if small.rank == 0:
            return small
        require(len(axes) == small.rank, "AXIS", "name an axis for each of the smaller argument's")
        lengths = tuple(large.shape[i] for i in axes)
        require(small.shape == lengths, "LENGTH", "the axes named must agree in length")
        view = tuple(n if i in axes else 1 for i, n in enumerate(large.shape))
        return small.reshaped(view).stretched(large.shape)

    def along(a: Array, b: Array, axis: Array) -> Array:
        return f(stretched(a, b, axis), b) if a.rank < b.rank else f(a, stretched(b, a, axis))

    return along


def _counts_by_axis(counts: Array, a: Array, axis: Array) -> dict[int, int]:
    lengths, axes = wholes(counts), axes_of(axis, a.rank)
    require(len(lengths) == len(axes), "LENGTH", "one count for each axis is needed")
    return dict(zip(axes, lengths, strict=True))


def _take_along(counts: Array, a: Array, axis: Array) -> Array:
    """Each row along an axis is padded with its own prototype."""
    for i, n in _counts_by_axis(counts, a, axis).items():
        start = 0 if n >= 0 else a.shape[i] + n
        within_limit((n,))
        a = gather(a, i, start + np.arange(abs(n)))
    return a


def _drop_along(counts: Array, a: Array, axis: Array) -> Array:
    unwanted = _counts_by_axis(counts, a, axis)
    return drop([unwanted.get(i, 0) for i in range(a.rank)], a)


def _replicate_along(counts: Array, a: Array, axis: Array) -> Array:
    a = at_least_vector(a)
    along = axis_of(axis, a.rank)
    return moved(replicate(counts, moved(a, along, -1)), -1, along)


def _catenate_along(a: Array, b: Array, axis: Array) -> Array:
    """A fractional axis laminates: the two are joined along a new one."""
    rank = max(a.rank, b.rank)
    along = new_axis(axis, rank)
    if along is None:
        along = axis_of(axis, max(rank, 1))
        a, b = (moved(x, along, -1) if x.rank == rank > 0 else x for x in (a, b))
    else:
        require(a.rank == b.rank or 0 in (a.rank, b.rank), "RANK", "both sides need one rank")
        a, b = (x.reshaped((*x.shape, 1)) if x.rank else x for x in (a, b))
    return moved(catenate(a, b), -1, along)


def _disclose_along(a: Array, axis: Array) -> Array:
    result = disclose(a)
    inner = axes_of(axis, result.rank)
    require(len(inner) == result.rank - a.rank, "AXIS", "name one axis for each of an item's")
    return result.like(np.moveaxis(result.data, range(a.rank, result.rank), inner))


AXIS_FORMS: dict[Function, Definition] = {
    take: _take_along,
    drop: _drop_along,
    replicate: _replicate_along,
    catenate: _catenate_along,
    disclose: _disclose_along,
}
