"""Each, and the functions that work item by item as it does, without a call for each item.

A regular array is one batch (see `batches`). A ragged one is a batch for each of its groups (see
`ragged`). If the operand must know the value of an integer, as `↑` must in `2 3 2 3↑¨a`, equal
integers make a group.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array, Shape, array, pack
from ..core.declare import Operand, Spec, spec_of
from ..core.errors import MAX_AXES, MAX_LOOP, MAX_NUMBERS, APLError, within_limit
from ..core.scalars import conform, paired
from .batches import Unbatchable, each_as_batch, takes_batches
from .folds import reduce_each
from .ragged import MIN_ITEMS_PER_CALL, Groups, assembled, groups_of, places_by_label
from .vectors import count_in, item_of

MIN_ITEMS_PER_SAMPLE = 64  # when the size of a result is estimated from a few of its items
MAX_PAIRED_NUMBERS = 2**24  # in the copies of its arguments that an outer product makes


def each(spec: Spec, a: Array, b: Array | None, axis: None) -> Array | None:
    f = spec.operands[0]
    arguments = [a] if b is None else [a, b]
    last = arguments[-1]
    if (a.ragged or last.ragged) and max(a.size, last.size) < MIN_ITEMS_PER_CALL:
        return None
    return each_without_a_loop(f, arguments) if takes_batches(f) else None


def neighbours(spec: Spec, n: Array, a: Array, axis: None) -> Array | None:
    """`2 f/a` of a ragged vector, as `f¨` of each item and the next.

    Not if there are floats: the definition packs each pair, which may turn integers into floats.
    """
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
    f = spec.operands[0]
    paired_numbers = a.size * b.size * (math.prod(a.cell) + math.prod(b.cell))
    if not takes_batches(f) or paired_numbers > MAX_PAIRED_NUMBERS or a.rank + b.rank > MAX_AXES:
        return None
    return each_without_a_loop(f, [a, b], [a.shape + (1,) * b.rank, (1,) * a.rank + b.shape])


def pervading(f: Operand) -> Callable[..., Array | None]:
    """The accelerator for the scalar function `f` on ragged arrays, where `f` is `f¨`."""

    def accelerator(spec: Spec, a: Array, b: Array | None, axis: Array | None) -> Array | None:
        arguments = [a] if b is None else [a, b]
        last = arguments[-1]
        if axis is not None or not (a.ragged or last.ragged) or not (a.size and last.size):
            return None
        if a.depth == last.depth == 0:  # one is a record
            return None
        result = each_without_a_loop(f, arguments)
        if result is not None:
            return result
        shape = conform(a.shape, last.shape)
        return pack([array(f(*items)) for items in paired(shape, *arguments)], shape)

    return accelerator


def each_without_a_loop(
    f: Operand,
    arguments: Sequence[Array],
    views: Sequence[Shape] = (),
    min_items_per_call: int = MIN_ITEMS_PER_CALL,
) -> Array | None:
    """`f¨` without a call for each item, or None. `f` must take batches.

    For an outer product, `views` has the shape in which each argument is to be broadcast.
    """
    result = _by_batches(f, arguments, views, min_items_per_call)
    if result is None:
        _refuse_if_too_large(f, arguments, views or [(x.size,) for x in arguments])
    return result


def _by_batches(
    f: Operand, arguments: Sequence[Array], views: Sequence[Shape], min_items_per_call: int
) -> Array | None:
    """Try the items in groups of one form, and if `f` cannot take those, in groups of one value."""
    a, b = arguments[0], arguments[-1]
    try:
        if len(arguments) == 1 and (result := reduce_each(spec_of(f), a)) is not None:
            return result
    except (APLError, ArithmeticError):  # the loop will name the function that fails
        return None
    shape = np.broadcast_shapes(*views) if views else conform(a.shape, b.shape)
    if not shape or 0 in shape:
        return None
    is_regular = not (a.ragged or b.ragged or views)
    for grouping in (None if is_regular else groups_of, _groups_by_value):
        try:
            if grouping is None:
                return each_as_batch(f, arguments, shape)
            if not 2 * MIN_ITEMS_PER_CALL <= math.prod(shape) <= MAX_LOOP:
                return None
            shapes = views or [x.shape if x.shape == shape else () for x in arguments]
            given = zip(arguments, shapes, strict=True)
            groups = [_broadcast(x, view, shape, grouping) for x, view in given]
            return _in_groups(f, groups, shape, min_items_per_call)
        except APLError:  # the loop will find the first item that fails, if one does
            return None
        except Unbatchable:
            if all(x.depth > 1 or x.size == 1 for x in arguments):  # none can be grouped by value
                return None
    return None


def _in_groups(
    f: Operand,
    arguments: Sequence[Groups | None],
    shape: Shape,
    min_items_per_call: int = MIN_ITEMS_PER_CALL,
) -> Array | None:
    """`f¨`, with a call for each group, or for each pair of groups that meet.

    Each argument has an item for each place in `shape`. None if an argument has no groups, or if
    the groups are too small to gain.
    """
    given = [groups for groups in arguments if groups]
    if len(given) < len(arguments):
        return None
    pairs_of_labels = given[0].labels * len(given[-1].parts) + given[-1].labels
    places_of_parts = places_by_label(pairs_of_labels)
    if min_items_per_call * len(places_of_parts) > math.prod(shape):
        return None
    results = []
    total = 0
    for places in places_of_parts:
        parts = [groups.part_for(places) for groups in given]
        if any(part.rank for part in parts):
            results.append(each_as_batch(f, parts, places.shape))
        else:
            results.append(pack([array(f(*[part.items()[0] for part in parts]))], ()))
        (total,) = within_limit((total + len(places) * math.prod(results[-1].cell),))
    return assembled(places_of_parts, results, shape)


def _broadcast(a: Array, view: Shape, shape: Shape, grouping: Any) -> Groups | None:
    """The groups of `a`, with its items broadcast from `view` to `shape`."""
    if a.size == 1 and not a.ragged:
        zeros = np.zeros(math.prod(shape), int)
        return Groups(zeros, zeros, [a.reshaped(())])
    groups: Groups | None = grouping(a)
    if groups is None or view == shape:
        return groups
    return groups.at(np.broadcast_to(np.arange(a.size).reshape(view), shape).ravel())


def _groups_by_value(a: Array) -> Groups | None:
    """Groups of equal integers, so that `f` is given a plain number, which can serve as a count."""
    if a.depth > 1 or a.ragged or a.data.dtype.kind not in "bi":
        return groups_of(a)
    values, labels = np.unique(a.data.ravel(), return_inverse=True)
    if 1 < a.size < MIN_ITEMS_PER_CALL * len(values):
        return None
    return Groups(labels, np.zeros(a.size, int), list(map(array, values.tolist())))


def _refuse_if_too_large(f: Operand, arguments: Sequence[Array], views: Sequence[Shape]) -> None:
    """Raise WS FULL now, if the loop over the items would fill gigabytes and then raise it.

    If a few sample results suggest that, all the results are measured, and none is kept.
    """
    count = math.prod(map(max, zip(*views, strict=True)))
    if not MIN_ITEMS_PER_SAMPLE <= count <= MAX_LOOP or not all(x.size for x in arguments):
        return
    vectors = [x if x.rank == 1 else x.reshaped((x.size,)) for x in arguments]
    places = np.broadcast_arrays(*[np.arange(math.prod(view)).reshape(view) for view in views])

    def numbers_at(i: int) -> int:
        given = zip(vectors, places, strict=True)
        items = [item_of(x, where.flat[i], enclosed=False) for x, where in given]
        return int(array(f(*items)).data.size)

    step = max(MIN_ITEMS_PER_SAMPLE, count // 8)  # for about eight places, at most
    sample = range(count - 1, 0, -step)
    try:
        estimate = count * max(map(numbers_at, sample))
        if 2 * estimate < MAX_NUMBERS:
            return
        totals = itertools.accumulate(map(numbers_at, range(count)))
        excess = next((total for total in totals if total > MAX_NUMBERS), 0)
    except APLError:  # the loop will find the first item that fails
        return
    within_limit((excess,))
