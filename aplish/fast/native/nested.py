"""Primitives on a Nest, or on Boxes. Each has the name of the one that it stands in for."""

from itertools import chain
from typing import Any

from ...core.arrays import Array
from .items import collected
from .values import FLAT, SCALARS, Enclosed, NestedTuple, simple


def _items(x: Any) -> Any:
    """The items of a light value, or None."""
    kind = type(x)
    if kind is NestedTuple or kind is tuple:
        return x
    return (x.item,) if kind is Enclosed else (x,) if kind in SCALARS else None


def _vector(items: Any) -> Any:
    return collected(items, (len(items),)) if items else None


def pervading(f: Any, a: Any, b: Any = None) -> Any:
    """The light scalar function `f`, on each item."""
    xs, ys = _items(a), (None,) if b is None else _items(b)
    if (
        not xs
        or not ys
        or not (type(a) in (NestedTuple, Enclosed) or type(b) in (NestedTuple, Enclosed))
    ):
        return None
    if len(xs) != len(ys):
        if len(xs) != 1 != len(ys):
            return None
        xs, ys = (xs * len(ys), ys) if len(xs) == 1 else (xs, ys * len(xs))
    results = list(map(f, xs) if b is None else map(f, xs, ys))
    if not FLAT.issuperset(map(type, results)):
        return None
    return _vector(results) if {type(a), type(b)} & {NestedTuple, tuple} else Enclosed(results[0])


def ravel(a: Any) -> Any:
    return _vector(_items(a)) if type(a) in (NestedTuple, Enclosed) else None


def enlist(a: Any) -> Any:
    if type(a) is not NestedTuple:
        return None
    leaves = list(chain.from_iterable(map(_items, a)))
    return simple(leaves) if leaves else None


def catenate(a: Any, b: Any) -> Any:
    if type(a) is Array and a.shape == (0,):
        a = ()
    xs, ys = _items(a), _items(b)
    if xs is None or ys is None or (not ys and not xs):
        return None
    return _vector((*xs, *ys))
