"""Operators on light values: Python loops, which call the light form of the operand."""

import functools
import itertools
import math
import operator
from typing import Any

from ...core.arrays import Array, Shape, array
from ...core.declare import spec_of
from ...core.errors import MAX_LOOP, within_limit
from ...core.functions import enclose
from ...core.scalars import is_held_as_integer, plus, times
from ..batches import takes_batches
from ..ragged import Grouped, over_items
from . import matrices, rearranging
from .dispatch import NativeForm, first_choice, second_choice, slowly
from .items import collected, items_of
from .values import (
    NATIVE,
    SCALARS,
    Enclosed,
    NestedTuple,
    enclose_native,
    simple,
    to_array,
    to_native,
)

FEW = 12  # items; a loop over so few is quicker than a batch


def stand_in(f: Any) -> NativeForm | None:
    """The light form of a primitive or derived function, which gives None where it declines."""
    spec = spec_of(f)
    if spec.axis is not None or hasattr(f, "ways") or not spec.name:
        return None
    if not spec.operands:
        return first_choice(f)
    if spec.name == "along":
        return rearranging.planned(spec.operands[0], to_native(array(spec.operands[1])))
    derive, (g, *others) = OPERATORS.get(spec.name), spec.operands
    if derive is None or others:
        return derive and functools.partial(derive, *spec.operands)
    # Unlike a partial, this uses none of the C stack, so `g` may recurse deeply.
    return lambda a, b=None: derive(g, a) if b is None else derive(g, a, b)


def fallback(f: Any) -> NativeForm:
    """What to call when that declines."""
    if hasattr(f, "accelerators") and not f.spec.operands:
        return second_choice(f)
    return lambda a, b=None: slowly(f, a, b)


def for_native_values(f: Any) -> Any:
    """`f`, made to take and give light values."""
    if hasattr(f, "has_no_effects"):  # a defined function does so already
        return f
    return _remembered(f) if spec_of(f).pure else _both_ways(f)


def _both_ways(f: Any) -> NativeForm:
    quick, slow = stand_in(f), fallback(f)
    if quick is None:
        return slow

    def call(a: Any, b: Any = None) -> Any:
        result = quick(a) if b is None else quick(a, b)
        return slow(a, b) if result is None else result

    return call


_remembered = functools.lru_cache(256)(_both_ways)


def _shape(x: Any) -> Shape | None:
    kind = type(x)
    if kind is tuple or kind is NestedTuple:
        return (len(x),)
    return x.shape if kind in (Array, Grouped) else () if kind in NATIVE else None


def _items(x: Any) -> Any:
    kind = type(x)
    if kind is tuple or kind is NestedTuple:
        return x
    return items_of(x) if kind in (Array, Grouped) else [x.item if kind is Enclosed else x]


def _enclosed(x: Any) -> Any:
    box = enclose_native(x)
    return slowly(enclose, x) if box is None else box


def each(f: Any, a: Any, b: Any = None) -> Any:
    left, right = _shape(a), _shape(a if b is None else b)
    if left is None or right is None or (left and right and left != right):
        return None
    shape = left or right
    size = math.prod(shape)
    if not 0 < size <= MAX_LOOP:
        return None
    if size > FEW and type(a) is not NestedTuple is not type(b) and takes_batches(f):
        arguments = [to_array(a)] if b is None else [to_array(a), to_array(b)]
        result = over_items(f, arguments, min_items_per_call=FEW)
        if result is not None:
            return to_native(result)
    xs = _items(a) * (1 if left else size)
    ys = [None] * size if b is None else _items(b) * (1 if right else size)
    g, results, total = for_native_values(f), [], 0
    for x, y in zip(xs, ys):  # noqa: B905
        result = g(x) if y is None else g(x, y)
        if type(result) not in NATIVE:
            result = array(result)
            (total,) = within_limit((total + result.data.size,))
        results.append(result)
    return collected(results, shape) if shape else _enclosed(results[0])


def reduce(f: Any, a: Any) -> Any:
    spec, kind = spec_of(f), type(a)
    if kind is tuple and a and (total := _total(spec.name, a)) is not None:
        return total
    if kind is tuple and not a:
        return spec.identity
    if kind is not tuple and kind is not NestedTuple and (kind is not Array or a.rank != 1):
        return a if kind in SCALARS else None
    if not len(a) or (kind is Array and spec.name and (len(a) > FEW or not a.ragged)):
        return None
    g, (*items, result) = for_native_values(f), _items(a)
    for item in reversed(items):
        result = g(item, result)
        result = result if type(result) in NATIVE else to_native(array(result))
    return _enclosed(result)


def _total(name: str, a: tuple[Any, ...]) -> Any:
    """The commonest reductions, with no loop in Python."""
    kind = type(a[0])
    if kind is str or not is_held_as_integer(8 * math.hypot(*a), 2**59):  # which exceeds the sum
        return None
    if name == "plus":
        return functools.reduce(operator.add, a[::-1]) if kind is float else sum(a)
    if name in ("and_", "or_") and kind is bool and set(map(type, a)) == {bool}:
        return all(a) if name == "and_" else any(a)
    return max(a) if name == "maximum" else min(a) if name == "minimum" else None


def reduce_nwise(f: Any, n: Any, a: Any) -> Any:
    g = stand_in(f) if spec_of(f).kernel else None
    if g is None or type(n) is not int or type(a) is not tuple or not 2 <= n <= len(a):
        return None
    result, count = a[n - 1 :], len(a) - n + 1
    for start in range(n - 1)[::-1]:
        if (result := g(a[start : start + count], result)) is None:
            break
    return result


def scan(f: Any, a: Any) -> Any:
    is_associative = spec_of(f).name in ("plus", "times", "minimum", "maximum")
    if type(a) is not tuple or not a or not is_associative or type(a[0]) is str:
        return None
    return simple(list(itertools.accumulate(a, for_native_values(f))))


def inner(f: Any, g: Any, a: Any, b: Any) -> Any:
    if f is plus and g is times and (product := matrices.product(a, b)) is not None:
        return product
    on_pairs = stand_in(g) if spec_of(f).kernel and spec_of(g).kernel else None
    if on_pairs is None or not (type(a) is tuple is type(b) and len(a) == len(b) > 0):
        return None
    products = on_pairs(a, b)
    return None if products is None else reduce(f, products)


OPERATORS: dict[str, NativeForm] = {
    "each": each,
    "reduce": reduce,
    "reduce_first": reduce,
    "reduce_nwise": reduce_nwise,
    "scan": scan,
    "inner": inner,
    "inner_product": inner,
    "fold": reduce,
}
