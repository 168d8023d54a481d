"""A ragged array as a few regular ones: its items, sorted into groups that each have one form.

Each and the scalar functions then cost a NumPy call for each group, not for each item. A result
stays in groups until something asks for its items.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array, Data, Shape, array, pack
from ..core.declare import Operand, Spec, spec_of
from ..core.errors import MAX_AXES, MAX_LOOP, MAX_NUMBERS, APLError, within_limit
from ..core.functions import join
from ..core.scalars import conform, paired
from .batches import Unbatchable, at_once, takes_batches
from .constructors import vector
from .folds import reduce_each
from .vectors import count_in, item_of

MIN_ITEMS_PER_CALL = 4  # items for each call
SAMPLED = 64  # items, at least, for each one whose result is measured beforehand
MOST_PAIRS = 2**24  # numbers that an outer product may spread its arguments over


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
        self.groups, self.depth = groups, max(1, *(part.depth for part in groups.parts))

    def __getattr__(self, name: str) -> Data:
        if name != "data":
            raise AttributeError(name)
        labels, rows, parts = self.groups
        items = [item for part in parts for item in _items(part)]
        starts = np.cumsum([0, *(part.size for part in parts)])
        data: Data = np.fromiter(items, object, len(items))[starts[labels] + rows].reshape(
            self.shape
        )
        data.setflags(write=False)
        self.data, self.__class__ = data, Array  # type: ignore[assignment]
        return data


def _items(part: Array) -> list[Array]:
    if part.levels != (1, 1):
        return part.items()
    return list(map(vector, map(np.ndarray.copy, part.data)))


def groups_of(a: Array) -> Groups | None:
    """None if an item is itself ragged."""
    if not a.ragged:
        return Groups(np.zeros(a.size, int), np.arange(a.size), [a.reshaped((a.size,))])
    if "groups" not in vars(a):
        vars(a)["groups"] = _sorted(a.items())
    return vars(a)["groups"]  # type: ignore[no-any-return]


def _sorted(items: list[Array]) -> Groups | None:
    found = defaultdict(list)
    for place, item in enumerate(items):
        data = item.data
        found[item.levels, data.shape, data.dtype].append(place)
    if any(dtype.kind == "O" for _, _, dtype in found):
        return None
    labels, rows, parts = np.empty(len(items), int), np.empty(len(items), int), list[Array]()
    for (levels, _, _), places in found.items():
        labels[places], rows[places] = len(parts), np.arange(len(places))
        parts.append(Array(np.array([items[i].data for i in places]), (1, *levels)))
    return Groups(labels, rows, parts)


def _by_value(a: Array) -> Groups | None:
    """Integers in groups of equal ones, so that each can be a count."""
    if a.depth > 1 or a.ragged or a.data.dtype.kind not in "bi":
        return groups_of(a)
    values, labels = np.unique(a.data.ravel(), return_inverse=True)
    if MIN_ITEMS_PER_CALL * len(values) > a.size > 1:
        return None
    return Groups(labels, np.zeros(a.size, int), list(map(array, values.tolist())))


def places_by_label(labels: Data) -> list[Data]:
    order = labels.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def assembled(chosen: Sequence[Data], parts: list[Array], shape: Shape) -> Array:
    """The array in which each part has the places chosen for it."""
    if any(part.ragged for part in parts):
        raise Unbatchable
    labels, rows = np.empty((2, math.prod(shape)), int)
    for label, (places, part) in enumerate(zip(chosen, parts, strict=True)):
        labels[places], rows[places] = label, np.arange(len(places)) if part.rank else 0
    if len({(part.levels[1:], part.cell, part.text) for part in parts}) > 1:
        return Grouped(Groups(labels, rows, parts), shape)
    first = parts[0]
    data = np.empty(
        within_limit((len(rows), *first.cell)), np.result_type(*[p.data for p in parts])
    )
    for places, part in zip(chosen, parts, strict=True):
        data[places] = part.data
    return Array(data.reshape(shape + first.cell), (len(shape), *first.levels[1:]))


def _in_groups(
    f: Operand,
    arguments: Sequence[Groups | None],
    shape: Shape,
    min_items_per_call: int = MIN_ITEMS_PER_CALL,
) -> Array | None:
    """`f¨`, of arguments that have an item for each place."""
    given = [groups for groups in arguments if groups]
    if len(given) < len(arguments):
        return None
    chosen = places_by_label(given[0].labels * len(given[-1].parts) + given[-1].labels)
    if min_items_per_call * len(chosen) > math.prod(shape):
        return None
    results, total = [], 0
    for places in chosen:
        parts = [groups.part_for(places) for groups in given]
        if any(part.rank for part in parts):
            results.append(at_once(f, parts, places.shape))
        else:
            results.append(pack([array(f(*[part.items()[0] for part in parts]))], ()))
        (total,) = within_limit((total + len(places) * math.prod(results[-1].cell),))
    return assembled(chosen, results, shape)


def _spread(a: Array, view: Shape, shape: Shape, sort: Any = groups_of) -> Groups | None:
    """The groups of `a`, with its items broadcast from `view` to `shape`."""
    if a.size == 1 and not a.ragged:
        zeros = np.zeros(math.prod(shape), int)
        return Groups(zeros, zeros, [a.reshaped(())])
    groups: Groups | None = sort(a)
    if groups is None or view == shape:
        return groups
    return groups.at(np.broadcast_to(np.arange(a.size).reshape(view), shape).ravel())


def over_items(
    f: Operand,
    arguments: Sequence[Array],
    views: Sequence[Shape] = (),
    min_items_per_call: int = MIN_ITEMS_PER_CALL,
) -> Array | None:
    """`f¨` without a call for each item, or None. `f` must take batches."""
    result = _without_a_loop(f, arguments, views, min_items_per_call)
    if result is None:
        _refuse_if_too_large(f, arguments, views or [(x.size,) for x in arguments])
    return result


def _without_a_loop(
    f: Operand, arguments: Sequence[Array], views: Sequence[Shape], min_items_per_call: int
) -> Array | None:
    a, b = arguments[0], arguments[-1]
    try:
        if len(arguments) == 1 and (result := reduce_each(spec_of(f), a)) is not None:
            return result
    except (APLError, ArithmeticError):  # the loop will name the function that fails
        return None
    shape = np.broadcast_shapes(*views) if views else conform(a.shape, b.shape)
    if not shape or 0 in shape:
        return None
    ways = [None if not (a.ragged or b.ragged or views) else groups_of, _by_value]
    for sort in ways:
        try:
            if sort is None:
                return at_once(f, arguments, shape)
            if not 2 * MIN_ITEMS_PER_CALL <= math.prod(shape) <= MAX_LOOP:
                return None
            seen = views or [x.shape if x.shape == shape else () for x in arguments]
            spread = [
                _spread(x, view, shape, sort) for x, view in zip(arguments, seen, strict=True)
            ]
            return _in_groups(f, spread, shape, min_items_per_call)
        except APLError:  # the loop will find the first item that fails, if one does
            return None
        except Unbatchable:
            if all(x.depth > 1 or x.size == 1 for x in arguments):
                return None
    return None


def _refuse_if_too_large(f: Operand, arguments: Sequence[Array], views: Sequence[Shape]) -> None:
    """Spare a loop the gigabytes that it would fill before it came to the limit.

    If a sample of its results says that it may come there, they are all counted, and not kept.
    """
    count = math.prod(map(max, zip(*views, strict=True)))
    if not SAMPLED <= count <= MAX_LOOP or not all(x.size for x in arguments):
        return
    vectors = [x if x.rank == 1 else x.reshaped((x.size,)) for x in arguments]
    places = np.broadcast_arrays(*[np.arange(math.prod(view)).reshape(view) for view in views])

    def numbers_at(i: int) -> int:
        given = zip(vectors, places, strict=True)
        items = [item_of(x, where.flat[i], enclosed=False) for x, where in given]
        return int(array(f(*items)).data.size)

    sample = range(count - 1, 0, -max(SAMPLED, count // 8))  # about eight places, at most
    try:
        estimate = count * max(map(numbers_at, sample))
        if 2 * estimate < MAX_NUMBERS:
            return
        totals = itertools.accumulate(map(numbers_at, range(count)))
        excess = next((total for total in totals if total > MAX_NUMBERS), 0)
    except APLError:  # the loop will find the first item that fails
        return
    within_limit((excess,))


def each(spec: Spec, a: Array, b: Array | None, axis: None) -> Array | None:
    f, arguments = spec.operands[0], [a] if b is None else [a, b]
    is_few = a.size < MIN_ITEMS_PER_CALL > arguments[-1].size and (a.ragged or arguments[-1].ragged)
    return over_items(f, arguments) if not is_few and takes_batches(f) else None


def neighbours(spec: Spec, n: Array, a: Array, axis: None) -> Array | None:
    """`2 f/a` is `f¨` of each item and the next, unless a float makes its neighbour one too."""
    is_pairs = spec.axis is None and count_in(n) == 2 and a.ragged and a.rank == 1 and a.size > 2
    groups = groups_of(a) if is_pairs and takes_batches(spec.operands[0]) else None
    if groups is None or any(part.data.dtype == float for part in groups.parts):
        return None
    sides = [groups.at(np.arange(start, start + a.size - 1)) for start in (0, 1)]
    try:
        return _in_groups(spec.operands[0], sides, (a.size - 1,))
    except (APLError, Unbatchable):
        return None


def outer(spec: Spec, a: Array, b: Array, axis: None) -> Array | None:
    f, cells = spec.operands[0], math.prod(a.cell) + math.prod(b.cell)
    if not takes_batches(f) or a.size * b.size * cells > MOST_PAIRS or a.rank + b.rank > MAX_AXES:
        return None
    return over_items(f, [a, b], [a.shape + (1,) * b.rank, (1,) * a.rank + b.shape])


def pervading(f: Operand) -> Callable[..., Array | None]:
    """The accelerator for the scalar function `f` on ragged arrays, where `f` is `f¨`."""

    def accelerator(spec: Spec, a: Array, b: Array | None, axis: Array | None) -> Array | None:
        arguments = [a] if b is None else [a, b]
        if axis is not None or not any(x.ragged for x in arguments):
            return None
        if not all(x.size for x in arguments):
            return None
        result, shape = over_items(f, arguments), conform(a.shape, arguments[-1].shape)
        return (
            pack([array(f(*x)) for x in paired(shape, *arguments)], shape)
            if result is None
            else result
        )

    return accelerator


def catenate(spec: Spec, a: Array, b: Array, axis: Array | None) -> Array | None:
    """Two vectors, of which one is still in groups. Parts of one form become one."""
    if axis is not None or Grouped not in (type(a), type(b)) or not a.rank == 1 == b.rank:
        return None
    if min(a.size, b.size) * MIN_ITEMS_PER_CALL < max(
        a.size, b.size
    ):  # so that appending stays linear
        return None
    alike = defaultdict(list)
    for start, groups in (0, groups_of(a)), (a.size, groups_of(b)):
        if groups is None:
            return None
        for places in places_by_label(groups.labels):
            part = groups.part_for(places).stretched(places.shape)
            alike[part.levels, part.cell, part.data.dtype].append((start + places, part))
    chosen = [np.concatenate([places for places, _ in pairs]) for pairs in alike.values()]
    parts = [join([part for _, part in pairs], 0) for pairs in alike.values()]
    return assembled(chosen, parts, (a.size + b.size,))


def _vectors(a: Array) -> tuple[Groups, Data, Any] | None:
    """For items that are simple, at most vectors, and all numbers or all text: their lengths."""
    groups = groups_of(a) if a.ragged and a.size > MIN_ITEMS_PER_CALL else None
    if groups is None or any(p.levels[1:] not in ((), (1,)) for p in groups.parts):
        return None
    filled = [p.data for p in groups.parts if p.data.size]
    if not filled or len({p.text for p in groups.parts}) > 1:
        return None
    lengths = np.array([math.prod(p.cell) for p in groups.parts])[groups.labels]
    return groups, lengths, np.result_type(*{data.dtype for data in filled})


def _laid_out(groups: Groups, starts: Data, result: Data) -> Data:
    """`result`, with each item written into it from its start."""
    for places in places_by_label(groups.labels):
        part = groups.part_for(places)
        width = math.prod(part.cell)
        result[starts[places, None] + np.arange(width)] = part.data.reshape(part.size, width)
    return result


def disclose(spec: Spec, a: Array, b: None, axis: Array | None) -> Array | None:
    found = _vectors(a) if axis is None else None
    if found is None:
        return None
    groups, lengths, dtype = found
    shape = within_limit((*a.shape, int(lengths.max())))
    blank = np.full(math.prod(shape), " " if dtype.kind == "U" else 0, dtype)
    return Array(_laid_out(groups, np.arange(a.size) * shape[-1], blank).reshape(shape))


def enlist(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    found = _vectors(a) if type(a) is Grouped else None
    if found is None:
        return None
    groups, lengths, dtype = found
    empty = np.empty(within_limit((int(lengths.sum()),)), dtype)
    return vector(_laid_out(groups, lengths.cumsum() - lengths, empty))
