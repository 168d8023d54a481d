"""Assignment to part of an array. The old array is never changed.

    v[i]←x      v = amend(v, places(v)[i], x)
    (2↑v)←x     v = amend(v, take(2, places(v)), x)

`places` numbers the items of the array. The selection is then made from those numbers, and `amend`
puts the new items at the numbers that were selected.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from ..core.arrays import Array, Value, array, form, numbers, pack, whole
from ..core.errors import require
from ..core.functions import enlist
from ..core.scalars import paired


def places(value: Value, depth: Value = 1) -> Array:
    """The array with its items numbered from 1; or the items of those, `depth` levels down."""
    a = array(value)
    levels = whole(array(depth))
    if a.ragged and levels > 1:
        return _rebuilt(a, levels, map(array, itertools.count(1)))
    merged = _merged(a, levels)
    numbered = Array(np.arange(1, merged.size + 1).reshape(merged.shape), a.levels[:levels])
    vars(numbered)["is_places"] = True  # so that `scattered` refuses to reach into it
    return numbered


def amend(value: Value, chosen: Value, new: Value, depth: Value = 1) -> Array:
    """A copy of `value` with `new` items at a selection of its `places`."""
    a, where, items = array(value), array(chosen), array(new)
    levels = whole(array(depth))
    if levels == 1:
        return _replaced(a, where, items)
    if not a.ragged and (where.depth <= 1 or items.depth == 0):
        # A regular array can be changed all at once, if the result is regular too.
        result = _replaced(_merged(a, levels), enlist(where) if where.depth > 1 else where, items)
        if not result.ragged:
            return Array(result.data, a.levels[:levels] + result.levels[1:])
    parts = _parts(a, levels)
    for place, item in _assignments(where, items):
        if place:
            parts[place - 1] = item
    return _rebuilt(a, levels, iter(parts))


def _merged(a: Array, levels: int) -> Array:
    """A regular array with its outer `levels` of nesting merged into one."""
    return a if levels == 1 else Array(a.data, (sum(a.levels[:levels]), *a.levels[levels:]))


def _replaced(a: Array, where: Array, items: Array) -> Array:
    """`a` with `items` at the places `where`, which are in its outer level."""
    _check_fit(where, items)
    index = numbers(where).ravel() - 1  # -1 where the selection added fill, as 9↑v may
    if not index.size:
        return a
    if not a.ragged and form(a.prototype) == form(items.prototype) and not items.ragged:
        result = a.data.astype(np.result_type(a.data, items.data), order="C")
        fresh = items.data.reshape(items.size, *a.cell)
    else:
        result, fresh = (np.fromiter(x.items(), object) for x in (a, items))
    chosen = index >= 0
    rows = result.reshape(a.size, *fresh.shape[1:])  # a view, so that `result` is changed
    rows[index[chosen]] = fresh if items.size == 1 else fresh[chosen]
    return pack(list(result), a.shape) if result.dtype == object else Array(result, a.levels)


def _check_fit(where: Array, items: Array) -> None:
    """Axes of length 1 aside, the shapes must agree, unless there is a single item."""
    wanted, given = ([n for n in a.shape if n != 1] for a in (where, items))
    if given:
        require_shape(given, wanted, "one new item for each place is needed")


def require_shape(given: Sequence[int], wanted: Sequence[int], reason: str) -> None:
    """Raise RANK ERROR or LENGTH ERROR if the two shapes differ."""
    require(given == wanted, "LENGTH" if len(given) == len(wanted) else "RANK", reason)


def _assignments(where: Array, items: Array) -> Iterator[tuple[int, Array]]:
    """Each place in `where`, however deeply it is nested, with its new item."""
    _check_fit(where, items)
    for place, item in paired(where.shape, where, items):
        yield from _assignments(place, item) if place.depth else [(whole(place), item)]


def _parts(a: Array, levels: int) -> list[Array]:
    """All that lies so many `levels` down in `a`, in the order that `places` numbers it."""
    if levels == 0 or a.depth == 0:
        return [a]
    return [part for item in a.items() for part in _parts(item, levels - 1)]


def _rebuilt(a: Array, levels: int, parts: Iterator[Array]) -> Array:
    """The reverse of `_parts`: the outer `levels` of `a`, filled with `parts`."""
    if levels == 0:
        return next(parts)
    items = [_rebuilt(item, levels - 1 if item.depth else 0, parts) for item in a.items()]
    return pack(items, a.shape) if items else a
