"""Searching and sorting, without comparing each item with every other."""

import math
from collections import defaultdict
from collections.abc import Hashable
from itertools import repeat
from typing import Any

import numpy as np

from ..core.arrays import Array, Data, form
from ..core.declare import Spec
from ..core.errors import within_limit
from ..core.scalars import close
from ..core.settings import IO
from ..more.dyalog.records import RecordScalar
from .batches import Batch
from .constructors import SHORT_VECTOR, regular, scalar
from .python_numbers import close as are_close

FEW_COMPARISONS = 2**14  # below this, making them all is faster than sorting


def match(spec: Spec, a: Array, b: Array, axis: None) -> Array | None:
    """Decide unless both are ragged, or the first difference between them is within ⎕CT."""
    if a is b:
        return scalar(True)
    if a.ragged or b.ragged or form(a) != form(b):
        return None if a.ragged and b.ragged else scalar(False)
    differ = a.data != b.data
    if not np.count_nonzero(differ):
        return scalar(True)
    x, y = (data.item(differ.argmax()) for data in (a.data, b.data))
    return None if float in (type(x), type(y)) and are_close(x, y) else scalar(False)


def member(spec: Spec, wanted: Array, items: Array, axis: None) -> Array | None:
    if type(wanted) is Batch or type(items) is Batch:
        return None
    return regular(first_places(items, wanted) < items.size, (wanted.rank,))


def unique(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    if a.rank != 1 or not a.size:
        return None
    return a.like(a.data[first_places(a, a) == np.arange(a.size)])


def grade_up(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    if not a.rank or a.depth != 1 or a.ragged or not a.size:
        return None
    return regular(row_order(a.data.reshape(len(a), -1)) + IO.get(), (1,), len(a))


def row_order(rows: Data) -> Data:
    """The stable order of the rows in the last two axes."""
    if rows.shape[-1] == 1:
        return rows[..., 0].argsort(kind="stable")
    return np.lexsort(np.moveaxis(rows[..., ::-1], -1, 0))


def index_of(spec: Spec, items: Array, wanted: Array, axis: None) -> Array | None:
    if items.rank > 1:
        return None
    return regular(first_places(items, wanted) + IO.get(), (wanted.rank,), items.size + 1)


def without(spec: Spec, a: Array, b: Array, axis: None) -> Array | None:
    if a.rank != 1 or b.rank > 1 or not a.size:
        return None
    if not b.size:
        return a
    return a.like(a.data[first_places(b, a) == b.size])


def first_places(items: Array, wanted: Array) -> Data:
    """Where each item of `wanted` first is among `items`, from 0; their count if it is nowhere."""
    count = items.size
    if count and wanted.size and (items.ragged or wanted.ragged):
        return _among_ragged(items, wanted).reshape(wanted.shape)
    if not count or not wanted.size or not have_one_item_form(items, wanted):
        return np.full(wanted.shape, count)
    width = math.prod(items.cell)
    known, rows = (_leaves(x).reshape(x.size, width) for x in (items, wanted))
    return _first_rows(known, rows).reshape(wanted.shape)


def have_one_item_form(a: Array, b: Array) -> bool:
    """Whether the items of two regular arrays have one form."""
    return (a.levels[1:], a.cell, a.text) == (b.levels[1:], b.cell, b.text)


def exact_index(items: Array) -> dict[Hashable, int] | None:
    """For the `exact_key` of each item, its first place. None if an item has no key.

    It is kept on the array for the next search, and `vectors` extends it when an item is appended.
    """
    if "index" not in vars(items):
        keys = list(map(exact_key, items.items()))
        vars(items)["index"] = dict(zip(keys[::-1], range(len(keys))[::-1], strict=True))
    index: dict[Hashable, int] = vars(items)["index"]
    return None if None in index else index


def _among_ragged(items: Array, wanted: Array) -> Data:
    count = items.size
    index = exact_index(items)
    if index is not None and None not in (keys := list(map(exact_key, wanted.items()))):
        return np.minimum([index.get(key, count) for key in keys], count)
    places = np.full(wanted.size, count)
    known = _by_form(items)
    for structure, (where, rows) in _by_form(wanted).items():  # only items of one form can match
        if structure in known:
            known_places, known_rows = known[structure]
            places[where] = np.append(known_places, count)[_first_rows(known_rows, rows)]
    return places


def exact_key(a: Array) -> Hashable:
    """A dictionary key, equal for arrays that match. None if there is a float, and so ⎕CT."""
    if a.ragged:
        if isinstance(a, RecordScalar):
            return RecordScalar, id(a)
        keys = tuple(map(exact_key, a.items() or [a.prototype]))
        return None if None in keys else (a.shape, keys)
    data = a.data
    if data.dtype.kind == "f" and data.size:
        return None
    if a.depth <= 1 and a.rank <= 1 and a.size <= SHORT_VECTOR and (a.size or not a.text):
        return tuple(data.tolist()) if a.rank else data.item()
    return a.levels, data.shape, a.text, (data + 0 if data.dtype.kind == "b" else data).tobytes()


def _structure(a: Array) -> Hashable:
    """All there is to an array but its numbers and characters."""
    if isinstance(a, RecordScalar):
        return RecordScalar, id(a)
    return (a.shape, tuple(map(_structure, a.items() or [a.prototype]))) if a.ragged else form(a)


def _leaves(a: Array) -> Data:
    """The numbers and character codes of an array, in a row."""
    if a.ragged:
        items = [item for item in a.items() if not isinstance(item, RecordScalar)]
        return np.concatenate([np.zeros(0, np.int64), *map(_leaves, items)])
    return a.data.ravel().view(np.uint32) if a.text else a.data.ravel()


def _by_form(a: Array) -> dict[Hashable, tuple[list[int], Data]]:
    """For each form of item in `a`: the places of those items, and their leaves in rows."""
    items = a.items()
    places = defaultdict(list)
    for place, item in enumerate(items):
        places[_structure(item)].append(place)
    return {key: (ps, np.array([_leaves(items[i]) for i in ps])) for key, ps in places.items()}


def _first_rows(known: Data, wanted: Data) -> Data:
    """For each row of `wanted`, the first row of `known` within ⎕CT of it; else `len(known)`."""
    count, width = known.shape
    has_floats = "f" in known.dtype.kind + wanted.dtype.kind
    if width == 1 and not has_floats and len(wanted) == 1:
        hits = known[:, 0] == wanted[0, 0]
        first = hits.argmax()
        return np.array([first if hits[first] else count])
    if width == 1 and not has_floats and count + len(wanted) <= 4 * SHORT_VECTOR:
        index = dict(zip(known.ravel().tolist()[::-1], range(count)[::-1], strict=True))
        return np.array(list(map(index.get, wanted.ravel().tolist(), repeat(count))))
    if min(count, len(wanted)) <= 4 or count * len(wanted) * width <= FEW_COMPARISONS:
        return compare_all(known, wanted)

    # Give equal rows one code, and note the first place of each code among the known rows.
    codes = _codes(np.concatenate([known, wanted]))
    if width > 1:  # view each row as one item of raw bytes
        codes = np.unique(codes.view(f"V{codes.itemsize * width}"), return_inverse=True)[1]
    codes = codes.ravel()
    firsts = np.full(codes.max() + 1, count)
    np.minimum.at(firsts, codes[:count], np.arange(count))
    places = firsts[codes[count:]]

    # Tolerance is not transitive, so rows with the same codes can still differ.
    found = np.flatnonzero(places < count)
    for i in found[~close(known[places[found]], wanted[found]).all(-1)]:
        places[i] = compare_all(known, wanted[i, None])[0]
    return places


def _codes(numbers: Data) -> Data:
    """Small integers that are equal wherever `numbers` are tolerantly equal."""
    if numbers.dtype.kind != "f" and int(numbers.max()) - int(numbers.min()) <= 4 * numbers.size:
        return numbers.astype(np.int64) - int(numbers.min())
    values, places = np.unique(numbers, return_inverse=True)
    is_new = ~close(values[1:], values[:-1])
    return np.append(0, np.cumsum(is_new))[places.reshape(numbers.shape)]


def compare_all(known: Data, wanted: Data) -> Data:
    """As `_first_rows`, by making every comparison. Any earlier axes hold separate searches."""
    within_limit((*wanted.shape, known.shape[-2]))
    hits: Any = close(known[..., None, :, :], wanted[..., :, None, :])
    hits = hits[..., 0] if hits.shape[-1] == 1 else hits.all(-1)
    # A last hit, past the end, makes a miss give the count.
    with_last_hit = np.ones((*hits.shape[:-1], hits.shape[-1] + 1), bool)
    with_last_hit[..., :-1] = hits
    return np.asarray(with_last_hit.argmax(-1))
