"""The primitives that choose cells by their places. The axes that they omit are taken whole."""

from ...core.arrays import Array, Shape, Value, array, axes_of, numbers, wholes
from ...core.declare import primitive
from ...core.errors import require
from ...core.functions import drop, replicate, take
from ...core.settings import IO
from ..axis import axis_of, first_axis
from ..selection import index


@primitive("↑", "1↑m")
def take_cells(counts: Array, a: Array, axis: Array | None = None) -> Array:
    """Take: the first n cells along the leading axes, or the last if the count n is negative.
    Taking more than there is pads with the prototype; a slice stops short.
    """
    return take(_for_every_axis(counts, a.shape, axis), a)


@primitive("↓", "1↓m")
def drop_cells(counts: Array, a: Array, axis: Array | None = None) -> Array:
    """Drop: all but the first n cells along the leading axes, or the last if n is negative."""
    return drop(_for_every_axis(counts, (0,) * a.rank, axis), a)


def _for_every_axis(counts: Array, defaults: Shape, axis: Array | None) -> Value:
    """A count for every axis, as APL2 wants: the one given, or else the axis's default."""
    if axis is None and len(defaults) in (0, counts.size):
        return counts
    given = wholes(counts)
    axes = range(len(given)) if axis is None else axes_of(axis, len(defaults))
    require(len(given) <= len(defaults), "RANK", "there are more counts than axes")
    require(len(given) == len(axes), "LENGTH", "one count for each axis named is needed")
    chosen = dict(zip(axes, given, strict=True))
    return [chosen.get(i, default) for i, default in enumerate(defaults)]


@primitive("/", "1 ¯2 1/m")
def repeat(counts: Array, a: Array, axis: Array | None = None) -> Array:
    """Replicate: each item as many times as its count says, or as many fills if it is negative.
    `v[b]` on integers would index.
    """
    one_for_each = counts.size > 1 and a.rank and counts.size == a.shape[axis_of(axis, a.rank)]
    if one_for_each and numbers(counts).min() < 0:
        # Here a negative count replaces its item with fill. In APL2 it has no item, so drop those.
        a = replicate(counts >= 0, a, axis=axis)
    return replicate(counts, a, axis=axis)


@primitive("⌿", "¯1 1⌿m")
def repeat_first(counts: Array, a: Array, axis: Array | None = None) -> Array:
    """Replicate on the first axis: each row as its count says, or as fills if that is negative."""
    return repeat(counts, a, axis=first_axis(axis, a) if a.rank != 1 else axis)


@primitive("⌷", "2⌷m")
def index_cells(indices: Array, a: Array, axis: Array | None = None) -> Array:
    """Index: the cells at the places on the left, which has an index for each leading axis."""
    if axis is None and indices.size != a.rank:
        require(indices.size < a.rank, "LENGTH", "there are more indices than axes")
        axis = array(range(IO.get(), IO.get() + indices.size))
    return index(indices, a, axis=axis)
