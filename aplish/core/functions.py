"""The primitives that are not scalar functions: they measure, join, nest, choose and search."""

from collections.abc import Sequence

import numpy as np

from .arrays import (
    Array, Data, Value, array, axes_of, blanked, form, integers, numbers, pack, whole, wholes,
)  # fmt: skip
from .declare import primitive
from .dyalog import in_dyalog
from .errors import MAX_LOOP, APLError, require, within_depth, within_limit
from .scalars import close
from .settings import IO, RL, STACKED_DEAL, accelerated

# APL2's random numbers: each draw multiplies ⎕RL, the random link, and keeps the remainder.
MULTIPLIER = 16807
MODULUS = 2**31 - 1


@primitive("⍴", "⍴m")
def shape(a: Array) -> Array:
    """Shape: the length of each axis. It is always a vector, and says nothing of the items."""
    return Array(np.array(a.shape, np.int64))


@primitive("⍳", "⍳5")
def interval(a: Array) -> Array:
    """Interval: the first n indices, given n. They count from ⎕IO, which is 1 unless you set it."""
    counts = tuple(wholes(a))
    require(min(counts, default=0) >= 0, "DOMAIN", "a count is negative")
    within_limit((*counts, len(counts)))
    indices = np.moveaxis(np.indices(counts), 0, -1) + IO.get()
    if len(counts) == 1:
        return Array(indices[:, 0])
    return Array(indices, (len(counts), 1))  # as in ⍳2 3, each item is a vector of indices


@primitive("↑", "7↑v")
def take(counts: Array, a: Array) -> Array:
    """Take: the first n items along each axis, or the last if the count n is negative.
    Taking more than there is pads with the prototype; a slice stops short.

    >>> take(4, [7, 8])
    7 8 0 0
    """
    result = _with_axis_for_each(counts, a)
    lengths = tuple(wholes(counts))
    within_limit(lengths)
    for axis, n in enumerate(lengths):
        start = 0 if n >= 0 else result.shape[axis] + n
        result = gather(result, axis, np.arange(start, start + abs(n)), a.prototype)
    return result


@primitive("↓", "¯2↓v")
def drop(counts: Array, a: Array) -> Array:
    """Drop: all but the first n items along each axis, or the last if the count n is negative.
    `¯0↓v` drops nothing, while `v[:-0]` drops everything.

    >>> drop(-1, [7, 8, 9])
    7 8
    """
    a = _with_axis_for_each(counts, a)
    kept = [slice(n, None) if n >= 0 else slice(n) for n in wholes(counts)]
    return a.like(a.data[(*kept, ...)].copy())


def _with_axis_for_each(counts: Array, a: Array) -> Array:
    """`a`, which must have an axis for each count. A scalar is given them, of length 1."""
    require(a.rank in (0, len(wholes(counts))), "LENGTH", "one count for each axis is needed")
    return a if a.rank else a.reshaped((1,) * counts.size)


@primitive("/", "b/v")
def replicate(counts: Array, a: Array) -> Array:
    """Replicate: each item as many times as its count says. `v[b]` on integers would index."""
    require(counts.rank <= 1, "RANK", "the counts are a vector")
    a = a if a.rank else a.reshaped((1,))
    length = a.shape[-1]
    times = integers(numbers(counts)).ravel()
    if len(times) == 1:
        times = times.repeat(length)
    else:
        require(length in (1, (times >= 0).sum()), "LENGTH", "one count for each item is needed")
    within_limit((int(abs(times).sum(dtype=float)),))
    # A negative count inserts fill. The place -1 is outside the array, so `gather` fills it.
    uses_item = times >= 0
    items = uses_item.cumsum() - 1 if length > 1 else 0
    places = np.where(uses_item, items, -1)
    return gather(a, a.rank - 1, np.repeat(places, np.abs(times)))


def gather(a: Array, axis: int, places: Data, fill: Array | None = None) -> Array:
    """The slices at `places` along `axis`, counted from 0.

    A place outside `a` gives `fill`, or by default the prototype of the row that it is in.
    """
    before = a.shape[:axis]
    length = a.shape[axis]
    after = a.shape[axis + 1 :]
    within_limit((*before, len(places), *after, *a.cell))
    outside = (places < 0) | (places >= length)
    if outside.any():  # put a slice of fill at the end, and point there
        if fill is None and a.size:
            padding = blanked(a.like(a.data.take([0], axis)))
        else:
            padding = pack([a.prototype if fill is None else fill], ())
        a = join([a, padding.stretched((*before, 1, *after))], axis)
        places = np.where(outside, length, places)
    return a.like(a.data.take(places, axis))


@accelerated
def brackets(a: Array, indices: Sequence["Value | slice"]) -> Array:
    """`m[2, :]` is APL's `m[2;]`. An item of a nested vector comes back enclosed."""
    try:
        require(len(indices) == a.rank, "RANK", "one index for each axis is needed")
        places = [positions(i, length) for i, length in zip(indices, a.shape, strict=True)]
        dims = sum((p.shape for p in places), ()) + a.cell  # the indices' shapes, end to end
        within_limit(dims)
        grid = np.ix_(*[p.ravel() for p in places])
        return a.like(a.data[grid or ...].reshape(dims))  # `...` keeps a scalar an ndarray
    except APLError as error:
        error.glyph = "[]"
        error.shapes = (a.shape,)
        raise


def positions(index: "Value | slice", length: int) -> Data:
    """`index` counted from 0, and checked against the `length` of its axis."""
    if isinstance(index, slice):
        require(index == slice(None), "DOMAIN", "use take and drop to slice")
        return np.arange(length)
    places = np.asarray(integers(numbers(array(index))) - IO.get())
    is_outside = (places < 0) | (places >= length)
    if is_outside.any():
        wrong = str(places[is_outside][0] + IO.get()).replace("-", "¯")
        reason = f"an axis of length {length}, counted from {IO.get()}, has no index {wrong}"
        raise APLError("INDEX ERROR", reason)
    return places


@primitive(",", "m,0")
def catenate(a: Array, b: Array) -> Array:
    """Catenate: the two, joined along the last axis. A scalar extends to a whole column."""
    rank = max(a.rank, b.rank, 1)
    ranks_fit = all(x.rank in (0, rank - 1, rank) for x in (a, b))
    require(ranks_fit, "RANK", "the ranks may differ only by 1")
    other_axes = {x.shape[: rank - 1] for x in (a, b) if x.rank}
    require(len(other_axes) <= 1, "LENGTH", "all axes but the joined one must agree")
    rows = other_axes.pop() if other_axes else ()
    # An argument of lower rank becomes one column.
    parts = [x if x.rank == rank else x.stretched(rows).reshaped((*rows, 1)) for x in (a, b)]
    return join(parts, rank - 1)


def join(parts: Sequence[Array], axis: int) -> Array:
    """Arrays of the same rank, end to end along `axis`."""
    model = parts[-1]  # it gives the other axes, and the prototype if all the parts are empty
    length = sum(part.shape[axis] for part in parts)
    lengths = (*model.shape[:axis], length, *model.shape[axis + 1 :])
    within_limit(lengths)
    filled = [part for part in parts if part.size]
    item_forms = {(x.levels, x.cell, x.text, x.ragged) for x in filled}
    if len(item_forms) == 1:
        within_limit(lengths + filled[0].cell)
        return filled[0].like(np.concatenate([part.data for part in filled], axis))
    if not filled and in_dyalog():
        # Dyalog keeps the left part's prototype, unless only the right has a length on this axis.
        model = next((part for part in parts if part.shape[axis]), parts[0])
    items = [np.fromiter(part.items(), object).reshape(part.shape) for part in parts]
    return pack(list(np.concatenate(items, axis).flat), lengths, model.prototype)


@primitive("⊂", "⊂[2]m")
def enclose(a: Array, axis: Array | None = None) -> Array:
    """Enclose: the array, or its parts along the axes named, as items. A simple scalar stays."""
    return enclosed(a, range(a.rank) if axis is None else axes_of(axis, a.rank))


def enclosed(a: Array, inner: Sequence[int]) -> Array:
    """`a` with the axes `inner`, counted from 0, moved into its items."""
    within_depth(a.depth + 1)
    rank = a.rank - len(inner)
    data = np.moveaxis(a.data, inner, range(rank, a.rank))
    if not a.ragged:  # the same data, with one more level
        return Array(data, (rank, len(inner), *a.levels[1:]))
    outer = data.shape[:rank]
    items = [a.like(data[(*place, ...)]) for place in np.ndindex(outer)]
    model = None if items else pack([a.prototype], ()).stretched(data.shape[rank:])
    return pack(items, outer, model)


@primitive("⊃", "⊃v b")
def disclose(a: Array) -> Array:
    """Disclose: one level of boxes less, if it has any, the items' axes becoming the last ones.
    Short items are padded.
    """
    if not a.ragged:  # the same data, with its first two levels as one
        return Array(a.data, (sum(a.levels[:2]), *a.levels[2:]))
    items = a.items() or [a.prototype]
    rank = max(item.rank for item in items)
    require(all(item.rank in (0, rank) for item in items), "RANK", "the items differ in rank")
    widest = np.max([item.shape or (1,) * rank for item in items], axis=0).tolist()
    lengths = (*a.shape, *widest)
    within_limit(lengths)
    if 0 in lengths:
        return pack([], lengths, items[0].prototype)
    rows = [take(widest, item).reshaped((1, *widest)) for item in items]
    return join(rows, 0).reshaped(lengths)


@primitive("↑", "↑v b")
def first(a: Array) -> Array:
    """First: the first item, opened. If there is none, it gives the prototype."""
    if not a.size:
        return a.prototype
    corner = (0,) * a.rank + (...,)
    return a.like(a.data[corner]).items()[0]


@primitive("∊", "∊v m")
def enlist(a: Array) -> Array:
    """Enlist: all the numbers and characters, as a vector. Ravel flattens only the outer level."""
    if not a.has_parts:
        return Array(a.data.ravel())
    parts = [enlist(item) for item in a.items()] or [take(0, enlist(a.prototype))]
    filled = [part for part in parts if part.size]
    return join(filled or parts[:1], 0)


@primitive("≡", "v≡b")
def match(a: Array, b: Array) -> Array:
    """Match: 1 if the arrays are the same in shape, nesting and contents. ⎕CT applies."""
    if form(a) != form(b):
        return array(False)
    if not (a.has_parts or b.has_parts):
        return Array(close(a.data, b.data).all())
    if not a.size:
        return match(a.prototype, b.prototype)
    return array(all(map(match, a.items(), b.items())))


@primitive("⍳", "v⍳⌊/v")
def index_of(items: Array, wanted: Array) -> Array:
    """Index of: where each item on the right first is, in the vector on the left.
    What is missing gets one past the end. ⎕CT applies, so it is not `argmin`.

    >>> index_of([5, 7, 7], [7, 9])
    2 4
    """
    require(items.rank <= 1, "RANK", "the left argument is a vector")
    known = items.items()
    places = []
    for item in wanted.items():
        matches = (i for i, other in enumerate(known) if match(other, item))
        places.append(next(matches, len(known)) + IO.get())
    return array(places).reshaped(wanted.shape)


@primitive("~", "v~1 5")
def without(a: Array, b: Array) -> Array:
    """Without: the left, less the items on the right. `np.setdiff1d` sorts, and drops repeats."""
    require(a.rank <= 1 and b.rank <= 1, "RANK", "vectors are needed")
    is_missing = index_of(b, a) == b.size + IO.get()
    return replicate(is_missing, a)


@primitive("⍋", "⍋v")
def grade_up(a: Array) -> Array:
    """Grade up: the indices that would sort it. Equal items keep their order."""
    require(a.rank and a.depth == 1 and not a.ragged, "DOMAIN", "a simple array is needed")
    rows = a.data.tolist()
    order = sorted(range(len(rows)), key=lambda i: rows[i])
    return array(order) + IO.get()


@primitive("?", "+/5?5", pure=False)
def deal(count: Array, size: Array) -> Array:
    """Deal: `k?n` draws k of `⍳n` without repeats. Each APL system draws in its own way."""
    k = whole(count)
    n = whole(size)
    require(0 <= k <= n, "DOMAIN", f"{k} cannot be dealt from {n}")
    dealt = STACKED_DEAL.get()
    if dealt is None:
        dealt = _shuffled(k, n)
    fits = len(set(dealt)) == len(dealt) == k and all(0 < i <= n for i in dealt)
    require(fits, "DOMAIN", f"the stacked deal is not {k} different numbers from 1 to {n}")
    return array(dealt) + (IO.get() - 1)


def _shuffled(k: int, n: int) -> list[int]:
    """The first k cards of n, n-1, …, 1, when each in turn is swapped with a random later one."""
    within_limit((k,), MAX_LOOP)
    dealt = []
    swapped: dict[int, int] = {}  # by place, each card that has moved; n may be huge
    for i in range(k):
        RL.set(RL.get() * MULTIPLIER % MODULUS)
        j = i + (n - i) * RL.get() // MODULUS
        dealt.append(swapped.get(j, n - j))
        swapped[j] = swapped.get(i, n - i)
    return dealt


def holds(condition: Value) -> bool:
    """Whether `→condition/L` branches: it does if any item is 1, and not if there is none."""
    counts = wholes(array(condition))
    require(min(counts, default=0) >= 0, "DOMAIN", "a branch condition is negative")
    return any(counts)


def unpack(value: Value, count: int) -> list[Array]:
    """`(a b)←x` is `a, b = unpack(x, 2)`: an item for each name. A scalar goes to them all."""
    a = array(value)
    require(a.rank <= 1, "RANK", "a vector is needed to give a value to each name")
    require(a.size in (1, count), "LENGTH", f"{a.size} items do not fit {count} names")
    return a.items() * count if a.size == 1 else a.items()
