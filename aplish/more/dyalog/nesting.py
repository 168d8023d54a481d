"""The primitives that add, remove or measure a level of nesting."""

import numpy as np

from ...core.arrays import Array, Data, array, axes_of, blanked, integers, numbers, pack
from ...core.declare import primitive
from ...core.errors import MAX_LOOP, require, within_limit
from ...core.functions import disclose, enclose, first, shape
from ...core.operators import each
from ...core.settings import IO, accelerated
from ..axis import at_least_vector, axis_of, new_axis
from ..structure import tally


def cells(a: Array, rank: int) -> Array:
    """`a` with its last `rank` axes enclosed."""
    if rank == a.rank:
        return enclose(a)
    return enclose(a, axis=range(a.rank - rank + IO.get(), a.rank + IO.get()))


def with_rank(a: Array, rank: int) -> Array:
    """`a` with leading axes of length 1 added, so that it has this rank."""
    return a.reshaped((1,) * (rank - a.rank) + a.shape)


@primitive("↑", "↑v(1 2)")
def mix(a: Array, axis: Array | None = None) -> Array:
    """Mix: one level of boxes less, if it has any, the items' axes becoming the last ones.
    Items of lower rank or shorter length are padded, where `np.stack` refuses.
    """
    result = _disclose_any_ranks(a) if a.ragged and a.size else disclose(a)
    if axis is None:
        return result
    # The axis says where the items' axes go: one place for them all, or a place for each.
    count = result.rank - a.rank
    start = new_axis(axis, a.rank)
    if start is None and axis.size == 1:
        start = axis_of(axis, a.rank + 1)
    places = axes_of(axis, result.rank) if start is None else range(start, start + count)
    require(len(places) == count, "AXIS", "name one axis, or one for each of an item's")
    return result.like(np.moveaxis(result.data, range(a.rank, result.rank), places))


def _disclose_any_ranks(a: Array) -> Array:
    """Disclose, after adding leading axes of length 1 to the items of lower rank."""
    ranks = set(each(tally)(each(shape)(a)).data.ravel().tolist())
    if ranks == {0}:
        return each(first)(a)
    if len(ranks - {0}) > 1:
        a = pack([with_rank(item, max(ranks)) for item in a.items()], a.shape)
    return disclose(a)


@primitive("↓", "↓m")
def split(a: Array, axis: Array | None = None) -> Array:
    """Split: the rows, as items."""
    along = axis_of(axis, a.rank)
    return enclose(a, axis=along + IO.get()) if a.rank else a


@primitive("⊆", "≢⊆v")
def nest(a: Array) -> Array:
    """Nest: a simple array enclosed, or a nested one as it is."""
    return enclose(a) if a.depth <= 1 else a


@primitive("⊂", "b⊂v")
def partitioned_enclose(marks: Array, a: Array, axis: Array | None = None) -> Array:
    """Partitioned enclose: the array in pieces, of which each mark says how many start there.
    Whatever is before the first mark is left out.
    """
    require(marks.rank <= 1, "RANK", "the marks are a vector")
    a = at_least_vector(a)
    along = axis_of(axis, a.rank)
    counts = integers(numbers(marks))
    length = a.shape[along]
    counts = counts if marks.rank else counts.repeat(length)
    require(len(counts) <= length + 1, "LENGTH", "there are more marks than places")
    require((counts >= 0).all(), "DOMAIN", "a mark is negative")
    within_limit((int(counts.sum(dtype=float)),), MAX_LOOP)
    return cut(a, np.arange(len(counts)).repeat(counts), along)


@accelerated
def cut(a: Array, starts: Data, axis: int) -> Array:
    """The vector of the pieces of `a` along `axis`. Each runs from its start to the next."""

    def piece(start: int, stop: int | None) -> Array:
        return a.like(a.data[(slice(None),) * axis + (slice(start, stop),)])

    lengths = np.diff(starts, append=a.shape[axis])
    if len(starts) and (lengths == lengths[0]).all():  # the pieces are the cells of one array
        table = (*a.shape[:axis], len(starts), int(lengths[0]), *a.shape[axis + 1 :])
        others = [i + IO.get() for i in range(a.rank + 1) if i != axis]
        return enclose(piece(starts[0], None).reshaped(table), axis=others)
    pieces = list(map(piece, starts.tolist(), (starts + lengths).tolist()))
    return pack(pieces, (len(pieces),), piece(0, 0))


@primitive("≡", "≡1 v")
def signed_depth(a: Array) -> Array:
    """Depth: the number of levels of nesting, negated if the items are not all equally deep."""
    return array(a.depth if _is_uniform(a) else -a.depth)


def _is_uniform(a: Array) -> bool:
    if not a.has_parts:
        return True
    return all(x.depth == a.depth - 1 and _is_uniform(x) for x in a.items() or [a.prototype])


@primitive("∊", "⎕ML←0 ⋄ ∊m")
def type_of(a: Array) -> Array:
    """Type: the array with 0 for each number, and a blank for each character."""
    return blanked(a)
