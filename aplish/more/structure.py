"""The other primitives that measure an array, or rearrange its items."""

import math

import numpy as np

from ..core.arrays import Array, array, axes_of, integers, numbers, pack, wholes
from ..core.declare import primitive
from ..core.dyalog import in_dyalog
from ..core.errors import require, within_limit
from ..core.functions import catenate
from ..core.settings import IO
from .axis import axis_of, first_axis, new_axis, omitted


@primitive("≢", "≢m")
def tally(a: Array) -> Array:
    """Tally: the length of the first axis, or 1 for a scalar."""
    return array(a.shape[0] if a.rank else 1)


@primitive("≡", "≡v m")
def depth(a: Array) -> Array:
    """Depth: the number of levels of nesting. NumPy has axes but no nesting."""
    return array(a.depth)


@primitive("⍴", "2 4⍴v")
def reshape(lengths: Array, a: Array) -> Array:
    """Reshape: the items, in a new shape. They are repeated or left out; `np.reshape` refuses."""
    new = tuple(wholes(lengths))
    require(min(new, default=0) >= 0, "DOMAIN", "a length is negative")
    within_limit(new + a.cell)
    items = ravel(a) if a.size else pack([a.prototype], (1,))
    size = math.prod(new)
    if size == 0:
        return pack([], new, a.prototype)
    copies = items.data[None, :size].repeat(math.ceil(size / items.size), axis=0)
    run = copies.reshape(len(copies) * copies.shape[1], *items.cell)
    return items.like(run[:size].reshape(new + items.cell))


@primitive(",", ",m")
def ravel(a: Array, axis: Array | None = None) -> Array:
    """Ravel: the items, as a vector. With axes it merges those; a fractional axis makes one."""
    if axis is None:
        return a.reshaped((a.size,))
    start = stop = new_axis(axis, a.rank)
    if start is None:
        axes = axes_of(axis, a.rank)
        start, stop = (axes[0], axes[-1] + 1) if axes else (a.rank, a.rank)
        require(axes == list(range(start, stop)), "AXIS", "the axes must be neighbours")
    return a.reshaped((*a.shape[:start], math.prod(a.shape[start:stop]), *a.shape[stop:]))


@primitive("⍪", "⍪v")
def table(a: Array) -> Array:
    """Table: a matrix, with all the axes after the first merged."""
    return a.reshaped((math.prod(a.shape[:1]), math.prod(a.shape[1:])))


@primitive("⍪", "m⍪0")
def catenate_first(a: Array, b: Array, axis: Array | None = None) -> Array:
    """Catenate on the first axis: the one above the other."""
    return catenate(a, b, axis=IO.get() if axis is None else axis)


@primitive("⌽", "⌽m")
def reverse(a: Array, axis: Array | None = None) -> Array:
    """Reverse: each row, back to front."""
    along = axis_of(axis, a.rank)
    return a.like(a.data[(slice(None),) * along + (slice(None, None, -1),)]) if a.rank else a


@primitive("⊖", "⊖m")
def reverse_first(a: Array, axis: Array | None = None) -> Array:
    """Reverse on the first axis: the array upside down."""
    return reverse(a, axis=first_axis(axis, a))


@primitive("⌽", "2⌽v")
def rotate(counts: Array, a: Array, axis: Array | None = None) -> Array:
    """Rotate: each row, with n items moved from its front to its back, for a count n.
    Positive is to the left, unlike `np.roll`. Each row may have its own count.
    """
    along = axis_of(axis, a.rank)
    by = integers(numbers(counts))
    if counts.size != 1 or (counts.rank > 1 and not in_dyalog()):
        require(counts.rank == max(a.rank - 1, 0), "RANK", "one count for each row is needed")
        require(counts.shape == omitted(a.shape, along), "LENGTH", "one count a row is needed")
    if a.rank == 0 or a.size == 0:
        return a
    length = a.shape[along]
    if counts.size == 1:
        return a.like(np.roll(a.data, -by.item() % length, along))
    index = np.moveaxis((by[..., None] % length + np.arange(length)) % length, -1, along)
    return a.like(np.take_along_axis(a.data, index.reshape(a.shape + (1,) * len(a.cell)), along))


@primitive("⊖", "1⊖m")
def rotate_first(counts: Array, a: Array, axis: Array | None = None) -> Array:
    """Rotate on the first axis: each column, with n items moved from top to bottom."""
    return rotate(counts, a, axis=first_axis(axis, a))


@primitive("⍉", "⍉m")
def transpose(a: Array) -> Array:
    """Transpose: the axes in reverse order. Only the outer axes turn; the items stay."""
    return a.like(a.data.transpose(*range(a.rank)[::-1], *range(a.rank, a.data.ndim)))


@primitive("⍉", "1 1⍉m")
def transpose_by(places: Array, a: Array) -> Array:
    """General transpose: each axis, moved to the place that the left gives it.
    `np.transpose` says instead where each is from. Two axes in one place give a diagonal.
    """
    targets = [place - IO.get() for place in wholes(places)]
    require(len(targets) == a.rank, "LENGTH", "one place for each axis is needed")
    rank = len(set(targets))
    require(set(targets) == set(range(rank)), "DOMAIN", "the places have a gap")
    if rank == a.rank:
        return a.like(np.moveaxis(a.data, range(rank), targets))
    # A diagonal is as long as the shortest of the axes that go into it.
    lengths = [
        min(n for n, to in zip(a.shape, targets, strict=True) if to == i) for i in range(rank)
    ]
    grid = np.indices(lengths, sparse=True)
    return a.like(a.data[tuple(grid[to] for to in targets)])


@primitive("⊢", "⊢v")
def same(a: Array) -> Array:
    """Same: the argument as it is."""
    return a


@primitive("⊣", "⊣v")
def same_left(a: Array) -> Array:
    """Same: the argument as it is."""
    return a


@primitive("⊢", "b⊢v")
def right(a: Array, b: Array) -> Array:
    """Right: the right argument."""
    return b


@primitive("⊣", "b⊣v")
def left(a: Array, b: Array) -> Array:
    """Left: the left argument."""
    return a
