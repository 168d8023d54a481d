"""Native forms that are tried only if an argument is a NestedTuple or an Enclosed.

Each but `pervading` has the name of its primitive.
"""

from itertools import chain
from typing import Any

from ...core.arrays import Array
from .items import packed_items
from .values import FLAT, Enclosed, NestedTuple, native_items, simple_vector


def _vector(items: Any) -> Any:
    return packed_items(items, (len(items),)) if items else None


def pervading(f: Any, a: Any, b: Any = None) -> Any:
    """Apply `f`, the native form of a scalar function, to each item."""
    xs = native_items(a)
    ys = (None,) if b is None else native_items(b)
    if not xs or not ys:
        return None
    if len(xs) == 1:
        xs *= len(ys)
    elif len(ys) == 1:
        ys *= len(xs)
    elif len(xs) != len(ys):
        return None
    results = list(map(f, xs) if b is None else map(f, xs, ys))
    if not FLAT.issuperset(map(type, results)):
        return None
    return _vector(results) if {type(a), type(b)} & {NestedTuple, tuple} else Enclosed(results[0])


def ravel(a: Any) -> Any:
    return _vector(native_items(a))


def enlist(a: Any) -> Any:
    if type(a) is not NestedTuple:
        return None
    leaves = list(chain.from_iterable(map(native_items, a)))
    return simple_vector(leaves) if leaves else None


def catenate(a: Any, b: Any) -> Any:
    if type(a) is Array and a.shape == (0,):
        a = ()
    xs, ys = native_items(a), native_items(b)
    if xs is None or ys is None:
        return None
    return _vector((*xs, *ys))
