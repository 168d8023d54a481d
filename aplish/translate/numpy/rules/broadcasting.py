"""What all scalar functions share: lining their arguments up, so that NumPy broadcasts as APL does.

A scalar function's own rule is then given simple arrays with no `each_axes`, and need only say what
becomes of their numbers. It is called a *kernel*, as its counterpart in `core/scalars.py` is.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import aplish as ap

from ....core.dyalog import SMALL_WHOLE
from ....more.scalars import EXACT
from ..applying import FEW_ITEMS, apply, rule
from ..context import Context
from ..known.forms import Dim, Form, Length, Shape, least, nested, same_lengths
from ..known.values import (
    Refused,
    Stretched,
    Value,
    apl_error,
    array_of,
    checked_to_fit,
    new,
    py,
    subscripted,
)
from ..known.verbs import Axis, Verb, derived
from ..patterns import as_idiom

Bounds = tuple[float, float]
Kernel = Callable[..., Value]
ANY_NUMBER = (-math.inf, math.inf)
NOT_NEGATIVE = (0, math.inf)
COMPARISONS = (ap.equal, ap.not_equal, ap.less, ap.less_equal, ap.greater, ap.greater_equal)
AS_FLOATS = {  # from what size each function would show that Dyalog holds whole numbers as floats
    ap.minus: EXACT,
    **dict.fromkeys(COMPARISONS, SMALL_WHOLE),
}


def scalar(function: Any, *, takes_text: bool = False) -> Callable[[Kernel], Kernel]:
    """Declare the kernel of a scalar function."""

    def declare(plain: Kernel) -> Kernel:
        def kernel(w: Context, *arguments: Value) -> Value:
            return as_idiom(w, Verb(function), *arguments) or plain(w, *arguments)

        def write(w: Context, *arguments: Value, axis: Axis = None) -> Value:
            if not all(x.regular for x in arguments):
                return apply(w, derived(ap.each, function), *arguments)
            if not takes_text and any(x.is_text for x in arguments):
                raise apl_error("DOMAIN")
            if w.is_dyalog and (limit := AS_FLOATS.get(function)):
                arguments = _not_both_large(*arguments, limit=limit - 1)
            if axis is not None:
                rank = max(x.rank for x in arguments)
                arguments = tuple(_stretched(x, axis, rank) for x in arguments)
            return _one_by_one(w, function, arguments) or _broadcast(w, kernel, arguments)

        rule(function, all_at_once=True, ragged=True, finds_idioms=True)(write)
        return kernel

    return declare


def _not_both_large(a: Value, b: Value, *, limit: int) -> tuple[Value, Value]:
    """The arguments, with a check on one of them if both may be integers past `limit`."""
    both = a.kind is b.kind is int and min(a.most, b.most) > limit
    return a, checked_to_fit(b, limit) if both else b


def scalar_result(kind: type, bounds: Bounds, template: str, *arguments: Value) -> Value:
    """The result of a scalar function. Python's operators keep Python's numbers."""
    shape = max((x.shape for x in arguments), key=len)
    python = all(x.python for x in arguments) and "np." not in template
    python = python or template.startswith("math.")
    return new(Form(shape).with_leaf(kind, *bounds), template, *arguments, python=python)


def helper_result(kind: type, bounds: Bounds, template: str, *arguments: Value) -> Value:
    """The same for a helper that gives NumPy's numbers, even if it is given Python's."""
    return replace(scalar_result(kind, bounds, template, *arguments), python=False)


def boolean_result(template: str, *arguments: Value) -> Value:
    return scalar_result(bool, (0, 1), template, *arguments)


def broadcast_shape(a: Shape, b: Shape) -> Shape:
    """The shape that NumPy broadcasts two others to."""
    pairs = itertools.zip_longest(a[::-1], b[::-1], fillvalue=1)
    return tuple(_longer(m, n) for m, n in pairs)[::-1]


def _longer(m: Dim, n: Dim) -> Dim:
    """The length that two lengths broadcast to."""
    if m == n or n == 1:
        return m
    if m == 1 or isinstance(n, int):
        return n
    return m if isinstance(m, int) else Length(min(least(m), least(n)))


def with_axes_added(x: Value, present: Sequence[bool]) -> Value:
    """`x` as a plain array, with a new axis of length 1 wherever one is not `present`."""
    lengths = iter(x.each_axes + x.form.axes)
    wanted = list(itertools.dropwhile(lambda there: not there, present))
    form = x.form.leaf.shaped(*(next(lengths) if there else 1 for there in wanted))
    if all(wanted) and x.simple and not x.each_axes:
        return x
    subscripts = [":" if there else "None" for there in wanted]
    return subscripted(form, replace(x, each_axes=()), *subscripts)


def _one_by_one(w: Context, function: Any, arguments: Sequence[Value]) -> Value | None:
    """On a few items that are written out, such as a shape, work on each of them."""
    arrays = [x for x in arguments if x.rank]
    are_simple = all(x.simple and not x.each_axes for x in arguments)
    if w.spells_out(*arguments) or not (arrays and are_simple):
        return None
    if any(x.items is None or len(x.items) > FEW_ITEMS for x in arrays):
        return None
    if w.is_dyalog:  # of two single items, it keeps the higher rank
        arrays.sort(key=lambda x: x.rank)
    shape = next((x.shape for x in arrays if x.size != 1), arrays[-1].shape)
    count = Form(shape).size or 0
    if any(x.size != 1 and x.shape != shape for x in arrays):
        raise apl_error("LENGTH")
    columns = [
        w.items(x) if x.size == count else [w.shared(w.items(x)[0])] * count for x in arguments
    ]
    return array_of([apply(w, function, *items) for items in zip(*columns, strict=True)], shape)


def _broadcast(w: Context, kernel: Kernel, arguments: Sequence[Value]) -> Value:
    """Give the arguments matching axes at each level of nesting, and apply the kernel to them."""
    if len(arguments) == 2:
        arguments = with_singles_as_scalars(w, *_unstretched(*arguments))
    each_axes = broadcast_shape(arguments[0].each_axes, arguments[-1].each_axes)
    levels = list(itertools.zip_longest(*(x.form.levels for x in arguments), fillvalue=()))
    if any(all(shapes) and len(shapes[0]) != len(shapes[-1]) for shapes in levels):
        raise Refused("items of different ranks")
    shapes = [broadcast_shape(shapes[0], shapes[-1]) for shapes in levels]
    plain = []
    for i, x in enumerate(arguments):
        inner = [bool(own[i]) for own, shape in zip(levels, shapes, strict=True) for _ in shape]
        plain.append(with_axes_added(x, [True] * len(x.each_axes) + inner))
    result = kernel(w, *plain)
    if result.form.scalar and not each_axes and not any(shapes):
        return result
    return replace(result.as_form(nested(shapes, result.form)), each_axes=each_axes)


def _unstretched(a: Value, b: Value) -> tuple[Value, Value]:
    """`m-(⍴m)⍴v` is `m - v`: one argument need not be copied out to the other's shape."""
    are_plain = all(x.simple and not x.each_axes for x in (a, b))
    if are_plain and same_lengths(a.shape, b.shape):
        if isinstance(b.made, Stretched):
            return a, b.made.array
        if isinstance(a.made, Stretched):
            return a.made.array, b
    return a, b


def with_singles_as_scalars(w: Context, a: Value, b: Value) -> tuple[Value, Value]:
    """APL lets an array of one item meet any other, as a scalar does."""
    if not a.rank or not b.rank:
        return a, b
    if a.rank == b.rank:
        if a.items and a.size == 1:
            return only_item(w, a), b
        return a, only_item(w, b) if b.items and b.size == 1 else b
    if w.is_dyalog and a.rank > b.rank:  # of two single items, it keeps the higher rank
        return with_singles_as_scalars(w, b, a)[::-1]
    if _is_single(a):
        return only_item(w, a), b
    if not _is_single(b):
        raise Refused("arguments of different ranks")
    if a.size is None and all(least(n) < 2 for n in a.shape):
        a = w.measurable(a)
        size = product(w, w.lengths(a))
        w.check(py("{} != 1", size), "of two single items, APL keeps the other one's shape")
    return a, only_item(w, b)


def product(w: Context, lengths: list[Value]) -> Value:
    return apply(w, derived(ap.reduce, ap.times), array_of(lengths))


def _is_single(x: Value) -> bool:
    """Whether `x` is known to have one item, or had one in the example."""
    return x.size == 1 or (x.seen is not None and x.seen.size == 1 and not x.each_axes)


def only_item(w: Context, x: Value) -> Value:
    """The one item of `x`, as a scalar."""
    if x.items:
        return apply(w, ap.enclose, x.items[0])
    if x.size == 1:
        return subscripted(x.form.shaped(), x, *[0] * x.rank)
    if not x.simple:
        raise Refused("arguments of different ranks")
    return new(x.form.element, "{}.item()", x, python=True)


def _stretched(x: Value, axis: tuple[int, ...], rank: int) -> Value:
    """`a f[axes] b` lays the argument of lower rank along the axes that are named."""
    if x.rank in (0, rank):
        return x
    lengths = iter(x.shape)
    form = x.form.shaped(*(next(lengths) if i in axis else 1 for i in range(rank)))
    return subscripted(form, x, *(":" if i in axis else "None" for i in range(rank)))
