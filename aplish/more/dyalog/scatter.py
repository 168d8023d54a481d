"""Items at scattered places: brackets with nested indices, and the At operator.

m[(1 2)(2 1)]    choose: each item is an index, with a number for each axis
v[(2 1)(3 4)]    reach: each item is a path, as for Pick
"""

from typing import Any

import numpy as np

from ...core.arrays import Array, array, numbers
from ...core.declare import Definition
from ...core.errors import require
from ...core.functions import brackets, disclose, enclose, first, positions, replicate
from ...core.operators import each
from ...core.scalars import booleans, paired
from ...core.settings import IO
from ..assignment import amend, places, require_shape
from ..selection import pick
from ..structure import ravel
from .combinators import ambivalently, applied, array_operator
from .selection import index_cells


def scattered(a: Array, indices: Array) -> Array:
    """`a[indices]`, where they are nested."""
    if _reaches(a, indices):
        require(not hasattr(a, "is_places"), "NONCE", "assignment by reach indexing; use @")
        return each(lambda index: pick(_path(a, index), a))(indices)
    columns = np.moveaxis(numbers(disclose(indices)), -1, 0)  # one for each axis
    offsets = np.zeros(indices.shape, int)
    for column, length in zip(columns, a.shape, strict=True):
        offsets = offsets * length + positions(column, length)
    return ravel(a)[offsets + IO.get()]


def _reaches(a: Array, indices: Array) -> bool:
    """Whether the indices are paths into the items, and not just places in `a`."""
    return indices.depth > 1 and (indices.depth > 2 or indices.cell != (a.rank,))


def _path(a: Array, index: Array) -> Array:
    return enclose(index) if index.depth <= 1 and index.size == a.rank else index


@array_operator("@", "0@1 3⊢v")
def at(new: Any, where: Any) -> Definition:
    """At: a copy of the array, changed at some indices, or where a function gives 1.
    The new items are given, or a function makes them from all the old ones at once.
    """

    def derived(left: Array | None, a: Array) -> Array:
        require(left is None or callable(new), "SYNTAX", "only a function takes a left argument")
        chosen = array(where(a) if callable(where) else where)
        select = _by_mask if callable(where) else _by_index
        old = select(chosen, a)
        items = _fitted(applied(new, left, old) if callable(new) else array(new), old)
        if not _reaches(a, chosen):
            return amend(a, select(chosen, places(a)), items)
        for index, item in paired(chosen.shape, chosen, items):
            a = _put(item, _path(a, index).items(), a)
        return a

    return ambivalently(derived)


def _by_mask(mask: Array, a: Array) -> Array:
    """The items where `mask` is 1, as a vector."""
    require_shape(mask.shape, a.shape, "the mask does not fit the array")
    return replicate(booleans(numbers(mask)).ravel(), ravel(a))


def _by_index(indices: Array, a: Array) -> Array:
    if indices.depth > 1:
        return scattered(a, indices)
    require(a.rank, "RANK", "a scalar has no major cells")
    return index_cells(enclose(indices), a)


def _fitted(items: Array, old: Array) -> Array:
    """`items` in the shape of `old`. There may be one in all, or one for each of its cells."""
    if items.size == 1:
        return items
    fits = items.shape == old.shape[: items.rank]
    require(fits, "LENGTH", "one new item for each place is needed")
    return items.reshaped(items.shape + (1,) * (old.rank - items.rank)).stretched(old.shape)


def _put(item: Array, path: list[Array], a: Array) -> Array:
    """`a` with `item` at the end of `path`."""
    if not path:
        return item
    index = path[0].items()
    inner = _put(item, path[1:], first(brackets(a, index)))
    return amend(a, brackets(places(a), index), enclose(inner))
