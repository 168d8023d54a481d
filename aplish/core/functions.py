"""The primitives that are not scalar functions: they measure, join, nest, choose and search."""

from collections.abc import Sequence

import numpy as np

from .arrays import (
    Array, Data, Value, array, axes_of, blanked, form, integers, numbers, pack, whole, wholes,
)  # fmt: skip
from .declare import primitive
from .errors import MAX_DEPTH, MAX_LOOP, APLError, require, within_limit
from .scalars import close
from .settings import IO, RL, STACKED_DEAL, accelerated, in_dyalog

MULTIPLIER, MODULUS = 16807, 2**31 - 1  # of APL2's random link


@primitive("⍴", "⍴m")
def shape(a: Array) -> Array:
    """Shape: the length of each axis. It is always a vector, and says nothing of the items."""
    return Array(np.array(a.shape, np.int64))


@primitive("⍳", "⍳5")
def interval(a: Array) -> Array:
    """Interval: the first so many indices. They count from ⎕IO, which is 1 unless you set it."""
    counts = tuple(wholes(a))
    require(min(counts, default=0) >= 0, "DOMAIN", "a count is negative")
    within_limit((*counts, len(counts)))
    indices = np.moveaxis(np.indices(counts), 0, -1) + IO.get()
    return Array(indices[:, 0]) if len(counts) == 1 else Array(indices, (len(counts), 1))


@primitive("↑", "7↑v")
def take(counts: Array, a: Array) -> Array:
    """Take: the first so many items along each axis, or the last if the count is negative.
    Taking more than there is pads with the prototype; a slice stops short.

    >>> take(4, [7, 8])
    7 8 0 0
    """
    result = _with_axis_for_each(counts, a)
    for axis, n in enumerate(within_limit(tuple(wholes(counts)))):
        start = 0 if n >= 0 else result.shape[axis] + n
        result = gather(result, axis, np.arange(start, start + abs(n)), a.prototype)
    return result


@primitive("↓", "¯2↓v")
def drop(counts: Array, a: Array) -> Array:
    """Drop: all but the first so many items along each axis, or the last if it is negative.
    `¯0↓v` drops nothing, while `v[:-0]` drops everything.

    >>> drop(-1, [7, 8, 9])
    7 8
    """
    a = _with_axis_for_each(counts, a)
    kept = [slice(n, None) if n >= 0 else slice(n) for n in wholes(counts)]
    return a.like(a.data[(*kept, ...)].copy())


def _with_axis_for_each(counts: Array, a: Array) -> Array:
    require(a.rank in (0, len(wholes(counts))), "LENGTH", "one count for each axis is needed")
    return a if a.rank else a.reshaped((1,) * counts.size)


@primitive("/", "b/v")
def replicate(counts: Array, a: Array) -> Array:
    """Replicate: each item as many times as its count says. `v[b]` on integers would index."""
    require(counts.rank <= 1, "RANK", "the counts are a vector")
    a = a if a.rank else a.reshaped((1,))
    times, length = integers(numbers(counts)).ravel(), a.shape[-1]
    uses_item = times >= 0  # a negative count gives fill instead
    if len(times) == 1:
        times, uses_item = times.repeat(length), uses_item.repeat(length)
    else:
        require(length in (1, uses_item.sum()), "LENGTH", "the counts do not match the items")
    within_limit((int(abs(times).sum(dtype=float)),))
    places = np.where(uses_item, uses_item.cumsum() - 1 if length > 1 else 0, -1)
    return gather(a, a.rank - 1, np.repeat(places, np.abs(times)))


def gather(a: Array, axis: int, places: Data, fill: Array | None = None) -> Array:
    """The slices at `places` along `axis`. Outside `a` is `fill`, or else each row's prototype."""
    before, length, after = a.shape[:axis], a.shape[axis], a.shape[axis + 1 :]
    within_limit((*before, len(places), *after, *a.cell))
    outside = (places < 0) | (places >= length)
    if outside.any():  # put a slice of fill at the end, and point there
        padding = pack([a.prototype if fill is None else fill], ())
        if fill is None and a.size:
            padding = blanked(a.like(a.data.take([0], axis)))
        a = join([a, padding.stretched((*before, 1, *after))], axis)
    return a.like(a.data.take(np.where(outside, length, places), axis))


@accelerated
def brackets(a: Array, indices: Sequence["Value | slice"]) -> Array:
    """`m[2, :]` is APL's `m[2;]`. An item of a nested vector comes back enclosed."""
    try:
        require(len(indices) == a.rank, "RANK", "one index for each axis is needed")
        places = [positions(i, length) for i, length in zip(indices, a.shape, strict=True)]
        dims = within_limit(sum((p.shape for p in places), ()) + a.cell)
        return a.like(a.data[np.ix_(*[p.ravel() for p in places]) or ...].reshape(dims))
    except APLError as error:
        error.glyph, error.shapes = "[]", (a.shape,)
        raise


def positions(index: "Value | slice", length: int) -> Data:
    """`index` counted from 0, and checked against the `length` of its axis."""
    if isinstance(index, slice):
        require(index == slice(None), "DOMAIN", "use take and drop to slice")
        return np.arange(length)
    places = np.asarray(integers(numbers(array(index))) - IO.get())
    require(((places >= 0) & (places < length)).all(), "INDEX", "an index is outside its axis")
    return places


@primitive(",", "m,0")
def catenate(a: Array, b: Array) -> Array:
    """Catenate: the two, joined along the last axis. A scalar extends to a whole column."""
    rank = max(a.rank, b.rank, 1)
    require(all(x.rank in (0, rank - 1, rank) for x in (a, b)), "RANK", "the ranks differ")
    rows, *others = {x.shape[: rank - 1] for x in (a, b) if x.rank} or {()}
    require(not others, "LENGTH", "the other axes differ")
    parts = [x if x.rank == rank else x.stretched(rows).reshaped((*rows, 1)) for x in (a, b)]
    return join(parts, rank - 1)


def join(parts: Sequence[Array], axis: int) -> Array:
    """Arrays of the same rank, end to end along `axis`."""
    length, last = sum(part.shape[axis] for part in parts), parts[-1]
    lengths = within_limit((*last.shape[:axis], length, *last.shape[axis + 1 :]))
    filled = [part for part in parts if part.size]
    if len({(x.levels, x.cell, x.text, x.ragged) for x in filled}) == 1:
        within_limit(lengths + filled[0].cell)
        return filled[0].like(np.concatenate([part.data for part in filled], axis))
    if not filled and in_dyalog():  # its type is the left's, unless only the right has a length
        last = next((part for part in parts if part.shape[axis]), parts[0])
    boxes = [np.fromiter(part.items(), object).reshape(part.shape) for part in parts]
    return pack(list(np.concatenate(boxes, axis).flat), lengths, last.prototype)


@primitive("⊂", "⊂[2]m")
def enclose(a: Array, axis: Array | None = None) -> Array:
    """Enclose: the array, or its parts along the axes named, as items. A simple scalar stays."""
    return enclosed(a, range(a.rank) if axis is None else axes_of(axis, a.rank))


def enclosed(a: Array, inner: Sequence[int]) -> Array:
    """`a` with the axes `inner`, counted from 0, moved into its items."""
    require(a.depth < MAX_DEPTH, "LIMIT", f"the result is nested more than {MAX_DEPTH} deep")
    rank = a.rank - len(inner)
    data = np.moveaxis(a.data, inner, range(rank, a.rank))
    if not a.ragged:
        return Array(data, (rank, len(inner), *a.levels[1:]))
    items = [a.like(data[(*place, ...)]) for place in np.ndindex(data.shape[:rank])]
    model = None if items else pack([a.prototype], ()).stretched(data.shape[rank:])
    return pack(items, data.shape[:rank], model)


@primitive("⊃", "⊃v b")
def disclose(a: Array) -> Array:
    """Disclose: one level less, the items' axes becoming the last ones. Short items are padded."""
    if not a.ragged:
        return Array(a.data, (sum(a.levels[:2]), *a.levels[2:]))
    items = a.items() or [a.prototype]
    rank = max(item.rank for item in items)
    require(all(item.rank in (0, rank) for item in items), "RANK", "the items differ in rank")
    widest = np.max([item.shape or (1,) * rank for item in items], axis=0).tolist()
    if 0 in within_limit((*a.shape, *widest)):
        return pack([], (*a.shape, *widest), items[0].prototype)
    rows = [take(widest, item).reshaped((1, *widest)) for item in items]
    return join(rows, 0).reshaped((*a.shape, *widest))


@primitive("↑", "↑v b")
def first(a: Array) -> Array:
    """First: the first item, opened. If there is none, it gives the prototype."""
    return a.like(a.data[(0,) * a.rank + (...,)]).items()[0] if a.size else a.prototype


@primitive("∊", "∊v m")
def enlist(a: Array) -> Array:
    """Enlist: all the numbers and characters, as a vector. Ravel flattens only the outer level."""
    if not a.ragged:
        return Array(a.data.ravel())
    parts = [enlist(item) for item in a.items()] or [take(0, enlist(a.prototype))]
    return join([part for part in parts if part.size] or parts[:1], 0)


@primitive("≡", "v≡b")
def match(a: Array, b: Array) -> Array:
    """Match: 1 if the arrays are the same in shape, nesting and contents. ⎕CT applies."""
    if form(a) != form(b):
        return array(False)
    if a.ragged:
        return array(all(map(match, a.items() or [a.prototype], b.items() or [b.prototype])))
    return Array(close(a.data, b.data).all())


@primitive("⍳", "v⍳⌊/v")
def index_of(items: Array, wanted: Array) -> Array:
    """Index of: where each item on the right first is, in the vector on the left.
    What is missing gets one past the end. ⎕CT applies, so it is not `argmin`.

    >>> index_of([5, 7, 7], [7, 9])
    2 4
    """
    require(items.rank <= 1, "RANK", "the left argument is a vector")
    known, places = items.items(), []
    for item in wanted.items():
        matches = (i for i, other in enumerate(known) if match(other, item))
        places.append(next(matches, len(known)) + IO.get())
    return array(places).reshaped(wanted.shape)


@primitive("~", "v~1 5")
def without(a: Array, b: Array) -> Array:
    """Without: the left, less the items on the right. `np.setdiff1d` sorts, and drops repeats."""
    require(a.rank <= 1 and b.rank <= 1, "RANK", "vectors are needed")
    return replicate(index_of(b, a) == b.size + IO.get(), a)


@primitive("⍋", "⍋v")
def grade_up(a: Array) -> Array:
    """Grade up: the indices that would sort it. Equal items keep their order."""
    require(a.rank and a.depth == 1 and not a.ragged, "DOMAIN", "a simple array is needed")
    return array(sorted(range(len(a)), key=a.data.tolist().__getitem__)) + IO.get()


@primitive("?", "+/5?5", pure=False)
def deal(count: Array, size: Array) -> Array:
    """Deal: `k?n` draws k of `⍳n` without repeats. Each APL system draws in its own way."""
    k, n, hand = whole(count), whole(size), STACKED_DEAL.get()
    require(0 <= k <= n, "DOMAIN", f"{k} cannot be dealt from {n}")
    if hand is None:
        hand, moved = [], dict[int, int]()  # The deck is n, n-1, …, 1, but for the cards moved.
        for i in range(*within_limit((k,), MAX_LOOP)):
            RL.set(RL.get() * MULTIPLIER % MODULUS)
            j = i + (n - i) * RL.get() // MODULUS
            hand.append(moved.get(j, n - j))
            moved[j] = moved.get(i, n - i)
    fits = len(set(hand)) == len(hand) == k and all(0 < i <= n for i in hand)
    require(fits, "DOMAIN", f"the stacked deal is not {k} different numbers from 1 to {n}")
    return array(hand) + (IO.get() - 1)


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
