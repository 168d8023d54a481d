"""The native forms of the operators: Python loops, which call the native form of the operand.

An operand may itself be derived, as in `+/¨`, so finding any function's native form is here too.
"""

import functools
import itertools
import math
import operator
from typing import Any

from ...core.arrays import Array, array
from ...core.declare import spec_of
from ...core.dyalog import is_held_as_integer
from ...core.errors import MAX_LOOP, within_limit
from ...core.functions import enclose
from ...core.scalars import plus, times
from ..batches import takes_batches
from ..itemwise import each_without_a_loop
from . import functions, matrices, rearranging
from .dispatch import call_on_arrays, native_primitive, primitive_fallback
from .in_place import MUTABLE
from .items import items_of, packed_items
from .values import (
    NATIVE,
    SCALARS,
    NativeForm,
    NestedTuple,
    SimpleTuple,
    enclose_native,
    native_items,
    simple_vector,
    to_array,
    to_native,
)

FEW_ITEMS = 12  # a loop over so few is quicker than a batch


def native_form(f: Any) -> NativeForm | None:
    """The native form of a primitive or derived function, if it has one."""
    spec = spec_of(f)
    is_ambivalent = hasattr(f, "ways")  # a monadic and a dyadic function under one name
    if spec.axis is not None or is_ambivalent or not spec.name:
        return None
    if not spec.operands:
        return native_primitive(f)
    if spec.name == "along":
        return rearranging.remembering(spec.operands[0], to_native(array(spec.operands[1])))
    derive = OPERATORS.get(spec.name)
    g, *others = spec.operands
    if derive is None or others:
        return derive and functools.partial(derive, *spec.operands)
    # Unlike a partial, this uses none of the C stack, so `g` may recurse deeply.
    return lambda a, b=None: derive(g, a) if b is None else derive(g, a, b)


def fallback(f: Any) -> NativeForm:
    """What to call when the native form of `f` declines."""
    if hasattr(f, "accelerators") and not f.spec.operands:
        return primitive_fallback(f)
    return lambda a, b=None: call_on_arrays(f, a, b)


def for_native_values(f: Any) -> Any:
    """`f`, made to take and give native values. It never declines."""
    if hasattr(f, "has_no_effects"):  # a defined function does so already
        return f
    return _remembered(f) if spec_of(f).pure else _with_fallback(f)


def _with_fallback(f: Any) -> NativeForm:
    quick, slow = native_form(f), fallback(f)
    if quick is None:
        return slow

    def call(a: Any, b: Any = None) -> Any:
        result = quick(a) if b is None else quick(a, b)
        return slow(a, b) if result is None else result

    return call


_remembered = functools.lru_cache(256)(_with_fallback)


def _enclosed(x: Any) -> Any:
    enclosed = enclose_native(x)
    return call_on_arrays(enclose, x) if enclosed is None else enclosed


def each(f: Any, a: Any, b: Any = None) -> Any:
    if type(a) in MUTABLE or type(b) in MUTABLE:
        return None
    left, right = functions.shape(a), functions.shape(a if b is None else b)
    if left is None or right is None or (left and right and left != right):
        return None
    shape = left or right
    size = math.prod(shape)
    if not 0 < size <= MAX_LOOP:
        return None
    if size > FEW_ITEMS and NestedTuple not in (type(a), type(b)) and takes_batches(f):
        arguments = [to_array(a)] if b is None else [to_array(a), to_array(b)]
        result = each_without_a_loop(f, arguments, min_items_per_call=FEW_ITEMS)
        if result is not None:
            return to_native(result)
    xs = (native_items(a) or items_of(a)) * (1 if left else size)
    ys = [None] * size if b is None else (native_items(b) or items_of(b)) * (1 if right else size)
    g = for_native_values(f)
    results = []
    total = 0
    for x, y in zip(xs, ys):  # noqa: B905
        result = g(x) if y is None else g(x, y)
        if type(result) not in NATIVE:
            result = array(result)
            (total,) = within_limit((total + result.data.size,))
        results.append(result)
    return packed_items(results, shape) if shape else _enclosed(results[0])


def reduce(f: Any, a: Any) -> Any:
    spec = spec_of(f)
    kind = type(a)
    if kind is tuple:
        total = _common_reduction(spec.name, a) if a else spec.identity
        if total is not None:
            return total
    elif kind is not NestedTuple and (kind is not Array or a.rank != 1):
        return a if kind in SCALARS else None
    # Of an Array, a primitive's own accelerators are quicker, unless it is short and ragged.
    if not len(a) or (kind is Array and spec.name and (len(a) > FEW_ITEMS or not a.ragged)):
        return None
    g = for_native_values(f)
    *items, result = native_items(a) or items_of(a)
    for item in reversed(items):
        result = g(item, result)
        if type(result) not in NATIVE:
            result = to_native(array(result))
    return _enclosed(result)


def _common_reduction(name: str, a: SimpleTuple) -> Any:
    """The commonest reductions, with no loop in Python."""
    kind = type(a[0])
    # The sum of at most 64 numbers is no more than 8 times their norm.
    if kind is str or not is_held_as_integer(8 * math.hypot(*a), 2**59):
        return None
    if name == "plus":
        return functools.reduce(operator.add, a[::-1]) if kind is float else sum(a)
    if name in ("and_", "or_") and kind is bool and set(map(type, a)) == {bool}:
        return all(a) if name == "and_" else any(a)
    return max(a) if name == "maximum" else min(a) if name == "minimum" else None


def reduce_nwise(f: Any, n: Any, a: Any) -> Any:
    g = native_form(f) if spec_of(f).kernel else None
    if g is None or type(n) is not int or type(a) is not tuple or not 2 <= n <= len(a):
        return None
    count = len(a) - n + 1  # of windows, which are all folded at once
    result = a[n - 1 :]
    for start in range(n - 1)[::-1]:
        if (result := g(a[start : start + count], result)) is None:
            break
    return result


def scan(f: Any, a: Any) -> Any:
    is_associative = spec_of(f).name in ("plus", "times", "minimum", "maximum")
    if type(a) is not tuple or not a or not is_associative or type(a[0]) is str:
        return None
    return simple_vector(list(itertools.accumulate(a, for_native_values(f))))


def inner(f: Any, g: Any, a: Any, b: Any) -> Any:
    if f is plus and g is times and (product := matrices.product(a, b)) is not None:
        return product
    on_pairs = native_form(g) if spec_of(f).kernel and spec_of(g).kernel else None
    if on_pairs is None or not (type(a) is type(b) is tuple and len(a) == len(b) > 0):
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
