"""Short cuts for the commonest uses of the structural primitives, mostly on vectors."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array, Data, Shape, pack
from ..core.declare import Spec
from ..core.errors import MAX_DEPTH, MAX_LOOP, MAX_NUMBERS, within_limit
from ..core.settings import IO
from ..more.formatting import number
from . import deferred
from .bounds import bound, known_bound
from .constructors import packed, ragged_vector, regular, scalar, vector
from .lookups import exact_key, have_one_item_form


def count_in(a: Array) -> int | None:
    """The integer in a scalar or a one-item vector. None for any other array."""
    if a.size == 1 and a.depth <= 1 and a.rank <= 1 and a.data.dtype.kind in "bi":
        return int(a.data.item())
    return None


def rearranged(a: Array, store: deferred.Store) -> Array:
    """As `a.like`, for a result of the same rank. It keeps the bound of `a`."""
    if not a.ragged:
        return deferred.held_in(store, a.levels, a)
    data = deferred.force(store)
    if a.depth == 2 and data.ndim == 1 and len({item.shape for item in data[:8]}) > 1:
        return ragged_vector(data, 2)  # the first few items show that it is still ragged
    return packed(data.tolist()) if data.ndim == 1 and data.size else a.like(data)


@functools.lru_cache(1024)
def _shape_vector(shape: Shape) -> Array:
    return vector(np.array(shape, np.int64), max(shape, default=0))


def shape(spec: Spec, a: Array, b: None, axis: None) -> Array:
    return _shape_vector(a.shape)


def interval(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    n = count_in(a)
    origin = IO.get()
    if n is None or not 0 <= n <= MAX_NUMBERS:
        return None
    return vector(np.arange(origin, origin + n), n)


def reshape(spec: Spec, counts: Array, a: Array, axis: None) -> Array | None:
    n = count_in(counts)
    if n is None or not 0 < n <= MAX_NUMBERS // 2 or a.depth > 1 or a.ragged or not a.size:
        return None
    items = a.data.reshape(1, a.size)[:, :n]
    copies = -(-n // items.size)  # rounded up
    return vector(items.repeat(copies, 0).ravel()[:n], known_bound(a))


def take(spec: Spec, counts: Array, a: Array, axis: Array | None) -> Array | None:
    n = count_in(counts)
    if n is None or a.rank != 1 or axis is not None:
        return None
    if abs(n) <= a.size:
        return _sliced(a, slice(n) if n >= 0 else slice(n, None))
    if a.ragged or not a.size:
        return None
    data = np.full(within_limit((abs(n), *a.cell)), " " if a.text else 0, a.data.dtype)
    data[slice(a.size) if n > 0 else slice(-n - a.size, None)] = a.data
    return rearranged(a, data)


def drop(spec: Spec, counts: Array, a: Array, axis: Array | None) -> Array | None:
    n = count_in(counts)
    if n is None or a.rank != 1 or axis is not None:
        return None
    return _sliced(a, slice(n, None) if n >= 0 else slice(n))


def _sliced(a: Array, kept: slice) -> Array:
    if type(a) is not deferred.Deferred:
        return rearranged(a, _unshared(a.data[kept]))
    part = a.store[(kept, *[slice(None)] * len(a.cell))]
    return rearranged(a, _unshared(part) if isinstance(part, np.ndarray) else part)


def replicate(spec: Spec, counts: Array, a: Array, axis: Array | None) -> Array | None:
    if axis is not None or counts.levels != (1,) or counts.shape != a.shape[-1:] or not a.size:
        return None
    times = counts.data
    along = a.rank - 1
    if times.dtype.kind == "b":
        return rearranged(a, deferred.select(deferred.store_of(a), times.nonzero()[0], along))
    if times.dtype.kind != "i" or np.count_nonzero(times < 0):
        return None
    if bound(counts) * max(a.data.size, a.size) > MAX_NUMBERS:
        within_limit((*a.shape[:-1], int(times.sum(dtype=float)), *a.cell))
    return rearranged(a, a.data.repeat(times, along))


def brackets(a: Array, indices: Sequence[Any]) -> Array | None:
    """A vector, indexed by integers."""
    if a.rank != 1 or len(indices) != 1 or type(indices[0]) not in (int, Array):
        return None
    index = indices[0]
    if type(index) is Array and (index.data.dtype.kind != "i" or index.depth > 1 or not index.size):
        return None
    if type(index) is int or not index.rank:
        place = (index if type(index) is int else index.data.item()) - IO.get()
        return item_of(a, place, enclosed=True) if 0 <= place < a.size else None
    places = index.data - IO.get()
    if np.count_nonzero(places.view(np.uint64) >= a.size):  # a negative one reads as huge
        return None
    within_limit(places.shape + a.cell)
    data = a.data.take(places, 0)
    return rearranged(a, data) if places.ndim == 1 else a.like(data)


def item_of(a: Array, place: int, *, enclosed: bool) -> Array:
    """The item of the vector `a` at `place`, from 0: as `a[i]` if `enclosed`, and else as `i⊃a`."""
    if a.ragged:
        item: Array = a.data[place]
        return a.like(a.data[place, ...].copy()) if enclosed else item
    levels = (0, *a.levels[1:]) if enclosed else a.levels[1:]
    return deferred.held_in(a.data[place, ...].copy(), levels or (0,), a)


def first(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    return item_of(a, 0, enclosed=False) if a.rank == 1 and a.size else None


def catenate(spec: Spec, a: Array, b: Array, axis: Array | None) -> Array | None:
    """Along the first axis, where the two need no reshaping."""
    is_first_axis = a.rank <= 1 if axis is None else count_in(axis) == IO.get()
    if not is_first_axis:
        return None
    if a.rank == 1 and b.rank <= 1 and not a.size and b.size and not b.ragged:
        return b if b.rank else regular(b.data[None], (1, *b.levels[1:]))
    if not (a.size and b.size) or (a.ragged and (a.rank != 1 or b.rank > 1)):
        return None
    if a.ragged:
        return _with_items(a, b.items())
    if b.ragged or not have_one_item_form(a, b):
        return packed(a.items() + b.items()) if a.rank <= 1 and b.rank <= 1 else None
    x = a.data if a.rank else a.data[None]
    y = b.data if b.data.ndim == x.ndim else b.data[None]
    if a.rank > 1 and not b.rank:
        y = np.broadcast_to(b.data, (1, *x.shape[1:]))
    if x.shape[1:] != y.shape[1:]:
        return None
    if len(x) > 8 * len(y) and x.dtype == np.result_type(x, y):  # perhaps a loop of appends
        return extended(a, y)
    within_limit((len(x) + len(y), *x.shape[1:]))
    return regular(np.concatenate([x, y]), (a.rank or 1, *a.levels[1:]))


def extended(a: Array, rows: Any) -> Array:
    """`a` with more `rows`, which its dtype can hold, in a buffer that has room for yet more.

    The buffer is kept in a list, as the result's `spare`. The first append to an array takes its
    buffer and writes past its end, so a loop of `z←z,i` takes linear time. A second append to the
    same array finds the list empty, and copies. So no array's items ever change.
    """
    used, needed = len(a.data), len(a.data) + len(rows)
    try:
        buffer = a.spare.pop()  # type: ignore[attr-defined]
    except (AttributeError, IndexError):
        buffer = ()
    if len(buffer) < needed:
        row = within_limit((needed, *a.data.shape[1:]))[1:]
        room = min(needed + needed // 8 + 8, MAX_NUMBERS // max(math.prod(row), 1))
        buffer = np.empty((room, *row), a.data.dtype)
        buffer[:used] = a.data
    buffer[used:needed] = rows
    result = regular(buffer[:needed], a.levels)
    result.spare = [buffer]  # type: ignore[attr-defined]
    return result


def _with_items(a: Array, items: list[Array]) -> Array:
    """A ragged vector, with more items."""
    result = extended(a, np.fromiter(items, object, len(items)))
    result.ragged = True  # `extended` takes its result for regular
    result.depth = max(a.depth, 1 + max([item.depth for item in items]))
    if len(items) == 1 and (index := vars(a).pop("index", None)):  # see lookups.exact_index
        index.setdefault(exact_key(items[0]), a.size)
        vars(result)["index"] = index
    return result


def appended(a: Array, item: Array) -> Array | None:
    """`a,⊂item`, if `a` is a ragged vector."""
    fits = a.ragged and a.rank == 1 and a.size and item.depth < MAX_DEPTH
    return _with_items(a, [item]) if fits else None


def rotate(spec: Spec, counts: Array, a: Array, axis: Array | None) -> Array | None:
    n = count_in(counts)
    if n is None or a.rank != 1 or not a.size or axis is not None:
        return None
    return rearranged(a, np.concatenate([a.data[n % a.size :], a.data[: n % a.size]]))


def reverse(spec: Spec, a: Array, b: None, axis: Array | None) -> Array | None:
    """A ragged vector is still ragged when reversed, so its items need not be compared again."""
    is_vector = a.rank == 1 and a.size and axis is None
    return ragged_vector(a.data[::-1], a.depth) if a.ragged and is_vector else None


def enclose(spec: Spec, a: Array, b: None, axis: Array | None) -> Array | None:
    """The whole array, or its rows: only the levels change."""
    if a.ragged or a.depth >= MAX_DEPTH or not a.rank:
        return None
    if axis is not None and count_in(axis) != a.rank - 1 + IO.get():
        return None
    inner = a.rank if axis is None else 1
    return _with_levels(a, (a.rank - inner, inner, *a.levels[1:]))


def disclose(spec: Spec, a: Array, b: None, axis: Array | None) -> Array | None:
    """Of a regular array only the levels change. Ragged items of one shape become rows."""
    if axis is not None:
        return None
    if not a.ragged:
        return _with_levels(a, (sum(a.levels[:2]), *a.levels[2:]))
    records = a.items()
    if not records or not all(x.ragged and x.size and x.shape == records[0].shape for x in records):
        return None
    shape = within_limit(a.shape + records[0].shape)
    return pack([field for record in records for field in record.items()], shape)


def _with_levels(a: Array, levels: Shape) -> Array:
    result = deferred.held_in(deferred.store_of(a), levels, a)
    if known_bound(a) is not None and "largest" in vars(a):
        result.largest = a.largest
    return result


def enlist(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    if not a.ragged:
        return vector(a.data.ravel(), known_bound(a))
    parts = [a]
    while any(x.has_parts for x in parts if x.ragged):
        within_limit((sum(x.size for x in parts if x.ragged),))
        parts = [part for x in parts for part in (x.data.flat if x.ragged else [x])]
    leaves = [x.data for x in parts if x.data.size]
    (count,) = within_limit((sum(x.size for x in leaves),))
    kinds = {x.dtype.kind for x in leaves}
    if "O" in kinds:  # a record
        return None
    if kinds == {"U"} or (kinds and "U" not in kinds):
        return vector(np.concatenate(leaves, axis=None))
    if not 0 < count <= MAX_LOOP or {"f", "i"} <= kinds:  # some integers would become floats
        return None
    items = (scalar(item) for x in leaves for item in x.ravel().tolist())
    return ragged_vector(np.fromiter(items, object, count), 1)


def _unshared(view: Data) -> Data:
    """`view`, copied if it would keep a much larger array alive."""
    return view if 2 * view.nbytes >= getattr(view.base, "nbytes", math.inf) else view.copy()


def format_(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    """Format of a simple vector of numbers, which has no columns to line up."""
    if a.levels != (1,) or a.text or a.ragged or not 0 < a.size <= MAX_LOOP:
        return None
    text = " ".join(map(number, a.data.tolist()))
    return vector(np.frombuffer(text.encode("utf-32-le"), "<U1"))
