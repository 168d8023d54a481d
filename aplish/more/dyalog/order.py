"""Dyalog's total array ordering, which says of any two arrays which comes first."""

import functools
from typing import Any

from ...core.arrays import Array, pack
from .nesting import with_rank


def total_order(a: Array) -> list[int]:
    """The places of the items of a vector, counted from 0, from the least item to the greatest."""
    items = a.items()
    if _has_no_table(a):
        keys = [_key(item, a.depth - 1) for item in items]
    else:
        keys = list(map(functools.cmp_to_key(_compare), items))
    return sorted(range(len(keys)), key=keys.__getitem__)


def _has_no_table(a: Array) -> bool:
    """Whether `a` has only scalars and vectors, at every level."""
    parts = (a.items() or [a.prototype]) if a.ragged else []
    return max(a.levels) <= 1 and all(map(_has_no_table, parts))


def _key(a: Array, depth: int) -> Any:
    """A key by which Python sorts as `_compare` does, but faster.

    Keys can be compared only if they are equally deep. So each goes down to `depth`, and a simple
    scalar counts as its own item.
    """
    if depth == 0:
        return a.text, a.data.item()
    if depth == 1 and not a.ragged:
        return a.size > 0, [(a.text, x) for x in a.data.ravel().tolist() or [0]], a.rank
    return a.size > 0, [_key(x, depth - 1) for x in a.items() or [a.prototype]], a.rank


def _compare(a: Array, b: Array) -> int:
    """Negative if `a` comes first, positive if `b` does, and 0 if they are the same."""
    if a.depth == b.depth == 0:
        return _sign(_key(a, 0), _key(b, 0))
    if a.rank != b.rank:  # leading axes of length 1 make them alike
        rank = max(a.rank, b.rank)
        return _compare(with_rank(a, rank), with_rank(b, rank)) or a.rank - b.rank
    if not a.size or not b.size:
        return _sign(a.size > 0, b.size > 0) or _compare(_filled(a), _filled(b))
    parts = (a, b) if a.rank else (a.items(), b.items())
    # The first pair that differs decides. If none does, the shorter array comes first.
    return next(filter(None, map(_compare, *parts)), _sign(a.shape, b.shape))


def _filled(a: Array) -> Array:
    """An empty array, made one longer along each axis."""
    return pack([a.prototype], ()).stretched(tuple(n + 1 for n in a.shape))


def _sign(x: Any, y: Any) -> int:
    return int(x > y) - int(x < y)
