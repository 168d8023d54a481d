"""A ragged array as a few regular ones: its items, sorted into *groups* that each have one form.

`(1 2)(3 4 5)(6 7)` has two groups. The items of a group make one regular array, its *part*:

    parts    (1 2)(6 7)  and  ,⊂3 4 5
    labels   0 1 0       which part each item is in
    rows     0 0 1       and where in that part

A function then costs a NumPy call for each group, not for each item. Its result is a `Grouped`,
which stays in groups until something asks for its items. This module has the groups, and the
structural primitives that use them. Each and the scalar functions are in `itemwise`.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array, Data, Shape
from ..core.declare import Spec
from ..core.errors import MAX_DEPTH, MAX_LOOP, within_limit
from ..core.functions import join
from ..more.selection import runs_of
from .batches import Unbatchable
from .constructors import vector

MIN_ITEMS_PER_CALL = 4  # groups smaller than this, on average, are slower than a loop


class Groups(NamedTuple):
    """Item `i`, in ravel order, is item `rows[i]` of `parts[labels[i]]`.

    A part is a regular vector, or a scalar that stands for all the items of its group.
    """

    labels: Data
    rows: Data
    parts: list[Array]

    def at(self, places: Data) -> "Groups":
        return Groups(self.labels[places], self.rows[places], self.parts)

    def part_for(self, places: Data) -> Array:
        """The items at `places`, which are all in one group. If they are empty, one will do."""
        part = self.parts[int(self.labels[places[0]])]
        rows = 0 if 0 in part.cell else self.rows[places]
        return part.like(part.data[rows]) if part.rank else part


class Grouped(Array):
    """A ragged array that becomes an ordinary one when its `data` is first asked for."""

    def __init__(self, groups: Groups, shape: Shape) -> None:
        super().__init__(np.broadcast_to(np.array(None), shape))
        del self.data
        self.groups = groups
        self.depth = max(1, *(part.depth for part in groups.parts))

    @functools.cached_property
    def data(self) -> Data:  # type: ignore[override]
        labels, rows, parts = self.groups
        items = [item for part in parts for item in _items(part)]
        starts = np.cumsum([0, *(part.size for part in parts)])
        in_groups = np.fromiter(items, object, len(items))
        data: Data = in_groups[starts[labels] + rows].reshape(self.shape)
        data.setflags(write=False)
        self.data, self.__class__ = data, Array  # type: ignore[assignment]
        return data


def _items(part: Array) -> list[Array]:
    """As `part.items()`, but quicker where they are simple vectors."""
    if part.levels != (1, 1):
        return part.items()
    return list(map(vector, map(np.ndarray.copy, part.data)))


def groups_of(a: Array) -> Groups | None:
    """The groups of `a`, which are kept for the next call. None if an item is itself ragged."""
    if not a.ragged:
        return Groups(np.zeros(a.size, int), np.arange(a.size), [a.reshaped((a.size,))])
    if "groups" not in vars(a):
        vars(a)["groups"] = _grouped_by_form(a.items())
    return vars(a)["groups"]  # type: ignore[no-any-return]


def _grouped_by_form(items: list[Array]) -> Groups | None:
    found = defaultdict(list)
    for place, item in enumerate(items):
        data = item.data
        found[item.levels, data.shape, data.dtype].append(place)
    if any(dtype.kind == "O" for _, _, dtype in found):
        return None
    parts = [
        Array(np.array([items[i].data for i in places]), (1, *levels))
        for (levels, _, _), places in found.items()
    ]
    return _placed(list(found.values()), parts)


def _placed(places_of_parts: Sequence[Data | list[int]], parts: list[Array]) -> Groups:
    """The groups that have the items of each part at that part's places."""
    labels, rows = np.empty((2, sum(map(len, places_of_parts))), int)
    for label, places in enumerate(places_of_parts):
        labels[places] = label
        rows[places] = np.arange(len(places)) if parts[label].rank else 0
    return Groups(labels, rows, parts)


def places_by_label(labels: Data) -> list[Data]:
    """The places of each label, from the least: [1, 0, 1] gives [1] and [0, 2]."""
    order = labels.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def assembled(places_of_parts: Sequence[Data], parts: list[Array], shape: Shape) -> Array:
    """The array that has the items of each part at that part's places. It may turn out regular."""
    if any(part.ragged for part in parts):
        raise Unbatchable
    if len({(part.levels[1:], part.cell, part.text) for part in parts}) > 1:
        return Grouped(_placed(places_of_parts, parts), shape)
    first = parts[0]
    dims = within_limit(shape + first.cell)
    dtype = np.result_type(*[part.data for part in parts])
    data = np.empty((math.prod(shape), *first.cell), dtype)
    for places, part in zip(places_of_parts, parts, strict=True):
        data[places] = part.data
    return Array(data.reshape(dims), (len(shape), *first.levels[1:]))


def catenate(spec: Spec, a: Array, b: Array, axis: Array | None) -> Array | None:
    """Two vectors, of which one is still in groups. Parts of one form become one."""
    if axis is not None or Grouped not in (type(a), type(b)) or not a.rank == b.rank == 1:
        return None
    # Adding a few items is left to `vectors`, so that a loop of appends stays linear.
    if min(a.size, b.size) * MIN_ITEMS_PER_CALL < max(a.size, b.size):
        return None
    by_form = defaultdict(list)
    for start, groups in (0, groups_of(a)), (a.size, groups_of(b)):
        if groups is None:
            return None
        for places in places_by_label(groups.labels):
            part = groups.part_for(places).stretched(places.shape)
            by_form[part.levels, part.cell, part.data.dtype].append((start + places, part))
    places_of_parts = [
        np.concatenate([places for places, _ in pairs]) for pairs in by_form.values()
    ]
    parts = [join([part for _, part in pairs], 0) for pairs in by_form.values()]
    return assembled(places_of_parts, parts, (a.size + b.size,))


def _measured_vectors(a: Array) -> tuple[Groups, Data, Any] | None:
    """The groups of `a`, the length of each item, and a dtype for them all.

    None unless the items are simple scalars or vectors, and all numbers or all text.
    """
    groups = groups_of(a) if a.ragged and a.size > MIN_ITEMS_PER_CALL else None
    if groups is None or any(p.levels[1:] not in ((), (1,)) for p in groups.parts):
        return None
    filled = [p.data for p in groups.parts if p.data.size]
    if not filled or len({p.text for p in groups.parts}) > 1:
        return None
    lengths = np.array([math.prod(p.cell) for p in groups.parts])[groups.labels]
    return groups, lengths, np.result_type(*{data.dtype for data in filled})


def _copied_into(groups: Groups, starts: Data, result: Data) -> Data:
    """`result`, with each item written into it from its start."""
    for places in places_by_label(groups.labels):
        part = groups.part_for(places)
        width = math.prod(part.cell)
        result[starts[places, None] + np.arange(width)] = part.data.reshape(part.size, width)
    return result


def disclose(spec: Spec, a: Array, b: None, axis: Array | None) -> Array | None:
    found = _measured_vectors(a) if axis is None else None
    if found is None:
        return None
    groups, lengths, dtype = found
    shape = within_limit((*a.shape, int(lengths.max())))
    blank = np.full(math.prod(shape), " " if dtype.kind == "U" else 0, dtype)
    return Array(_copied_into(groups, np.arange(a.size) * shape[-1], blank).reshape(shape))


def enlist(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    found = _measured_vectors(a) if type(a) is Grouped else None
    if found is None:
        return None
    groups, lengths, dtype = found
    empty = np.empty(within_limit((int(lengths.sum()),)), dtype)
    return vector(_copied_into(groups, lengths.cumsum() - lengths, empty))


def partition(spec: Spec, marks: Array, a: Array, axis: Array | None) -> Array | None:
    if axis is not None or a.rank != 1 or marks.rank > 1:
        return None
    starts, stops = runs_of(marks, a.size)
    return _pieces(a, starts, stops - starts)


def cut(a: Array, starts: Data, axis: int) -> Array | None:
    return None if axis else _pieces(a, starts, np.diff(starts, append=len(a)))


def _pieces(a: Array, starts: Data, lengths: Data) -> Array | None:
    """The pieces that Partition, Partitioned Enclose and Key make: a NumPy call for each length."""
    if a.ragged or a.depth >= MAX_DEPTH or not 2 * MIN_ITEMS_PER_CALL <= len(starts) <= MAX_LOOP:
        return None
    places_of_parts = places_by_label(lengths)
    if MIN_ITEMS_PER_CALL * len(places_of_parts) > len(starts):
        return None
    rows = (starts[places, None] + np.arange(lengths[places[0]]) for places in places_of_parts)
    parts = [Array(a.data[i], (1, *a.levels)) for i in rows]
    return assembled(places_of_parts, parts, starts.shape)
