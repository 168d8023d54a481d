"""Reduce, Scan and N-wise reduce."""

from dataclasses import replace

import aplish as ap

from ..applying import FEW_ITEMS, OneAtATime, apply, rule
from ..context import Context
from ..converting import as_list, not_a_tuple
from ..known.forms import Form, Length, greatest, holding, join
from ..known.state import MOST_PASSES, widened
from ..known.values import Refused, Value, cast, constant, new, subscripted, view, whole_of_each
from ..known.verbs import Axis, Verb, derived, is_primitive
from .arithmetic import (
    bounds_of,
    largest_power,
    overflows,
    product_bounds,
    signed_bounds,
    sum_kind,
)
from .indexing import between
from .logic import is_boolean
from .operators import as_function, giving_form, item_by_item
from .slicing import drop
from .structure import axis_argument, numbered_places, one_axis, resized, transposed, with_length

IDENTITY = "with no items APL gives a scalar"
REDUCTIONS = {ap.maximum: "max", ap.minimum: "min", ap.plus: "sum", ap.times: "prod"}
LOGICAL = {ap.and_: "all", ap.or_: "any"}
ACCUMULATIONS = {ap.and_: "logical_and", ap.or_: "logical_or", ap.not_equal: "logical_xor"}


def method_for(f: Verb, x: Value) -> str | None:
    """The method of an ndarray that does `f/x`, if there is one."""
    if not (f.is_scalar and x.regular and not x.is_text):
        return None
    methods = REDUCTIONS | LOGICAL if is_boolean(x) else REDUCTIONS
    return methods.get(f.function)


def _totalled(f: Verb, x: Value, at: int, form: Form, method: str) -> Value:
    """`x.sum(axis=…)`, `x.cumsum(axis=…)` and their like, with the range of the results."""
    count = greatest(x.shape[at])
    kind, bounds = x.kind, bounds_of(x)
    if f.function is ap.plus:
        kind, bounds = sum_kind(x), product_bounds(bounds, (0, count))
    elif f.function is ap.times:
        kind, bounds = sum_kind(x), signed_bounds(largest_power(x, count), x)
    elif f.function in LOGICAL:
        kind = bool
    form = form.with_leaf(kind, *bounds)
    if overflows(kind, bounds):
        return new(form, f"exact(np.{method}, {{}}{axis_argument(x, at, ', ')})", x)
    result = new(form, f"{{}}.{method}({axis_argument(x, at)})", x)
    if method.startswith("cum"):
        return result
    axis = len(x.each_axes) + at
    return result.computed_as(derived(ap.reduce, f, axis=None if axis == x.ndim - 1 else axis), x)


@rule(ap.reduce, ap.fold, all_at_once=True, ragged=True)
def reduce(w: Context, f: Verb, x: Value, axis: Axis = None) -> Value:
    if not x.rank:
        return x
    at = one_axis(axis, x)
    is_short = x.items and len(x.items) <= FEW_ITEMS and not w.spells_out(x)
    if x.rank == 1 and (x.form.parts or is_short):
        *others, result = w.items(x)
        for item in reversed(others):
            result = apply(w, f, item, result)
        return apply(w, ap.enclose, result)
    holds_vectors = x.form.element.simple and x.form.element.rank == 1
    if is_primitive(f, ap.catenate) and holds_vectors and x.rank == 1 and not x.each_axes:
        return apply(w, ap.enclose, _joined(w, x))
    if is_primitive(f, ap.left, ap.right):
        end = 0 if f.function is ap.left else -1
        return subscripted(resized(x, at), x, *[":"] * at, end)
    if not (f.is_scalar and x.regular and not x.is_text):
        return _folded(w, f, x, at)
    if x.form.item:
        x = w.insist_on_items(x, at, IDENTITY)
    form = resized(x, at)
    if method := method_for(f, x):
        return _totalled(f, x, at, form, method)
    if f.function is ap.not_equal and is_boolean(x):
        return new(form.with_leaf(bool), f"{{}}.sum({axis_argument(x, at)}) % 2 == 1", x)
    if f.function is ap.minus:  # `-/x` is the sum of every other item, less the sum of the rest
        x = w.shared(x)
        halves = (subscripted(resized(x, at, None), x, *[":"] * at, s) for s in ("::2", "1::2"))
        return apply(w, ap.minus, *(_totalled(Verb(ap.plus), h, at, form, "sum") for h in halves))
    return _folded(w, f, x, at)


def _joined(w: Context, x: Value) -> Value:
    """`,/` of a list of vectors."""
    x = w.insist_on_items(x, 0, IDENTITY)
    if x.regular:
        return apply(w, ap.enlist, x)
    return new(x.form.element.shaped(None), "np.concatenate({})", x)


def _stepwise(w: Context, f: Verb, x: Value, at: int) -> tuple[Value, Value, Form]:
    """For the helpers `fold` and `scan`: a Python function, the items, and the form of a result.

    Each result is the next call's argument, so the form is widened until it holds them all.
    """
    if x.rank == 1 and not x.each_axes:
        items, step = x, f
    elif x.regular and not x.each_axes:
        order = [at, *(i for i in range(x.rank) if i != at)]
        x = transposed(x, order)
        items = x.as_form(holding(x.form.shaped(*x.shape[1:]), x.shape[:1]))
        step = f if f.is_scalar else derived(ap.each, f)
    elif f.is_scalar:
        return _stepwise(w, f, whole_of_each(x), len(x.each_axes) + at)
    else:
        raise OneAtATime
    total = items.form.element
    for _ in range(MOST_PASSES):
        function, result = as_function(w, step, items.form.element, total)
        grown = widened(join([total, result.form]), total)
        if not grown.covers(items.form.element):
            wanted = holding(grown, items.shape)
            items = cast(items, grown.leaf.kind) if wanted.regular else as_list(w, items, grown)
        elif grown == total:
            break
        total = grown
    else:
        raise Refused("a reduction whose results keep changing in rank or depth")
    if not total.covers(result.form):
        function, _ = as_function(w, giving_form(step, total), items.form.element, total)
    return function, items, total


def _folded(w: Context, f: Verb, x: Value, at: int) -> Value:
    """Reduce by a function that NumPy has no reduction for."""
    function, items, total = _stepwise(w, f, x, at)
    result = view(total, "fold({}, {})", function, items)
    if x.rank == 1 and not x.each_axes:
        return apply(w, ap.enclose, result)
    if not total.regular:
        raise Refused("a table of items that may differ in shape")
    form = holding(total.element, with_length(x.shape, at))
    return replace(result.as_form(form), each_axes=x.each_axes)


@rule(ap.scan, all_at_once=True, ragged=True)
def scan(w: Context, f: Verb, x: Value, axis: Axis = None) -> Value:
    if not x.rank:
        return x
    at = one_axis(axis, x)
    if f.is_scalar and x.regular and not x.is_text:
        if f.function in (ap.plus, ap.times):
            return _totalled(f, x, at, x.form, f"cum{REDUCTIONS[f.function]}")
        if f.function in REDUCTIONS:
            name = f.function.spec.name
            return new(x.form, f"np.{name}.accumulate({{}}{axis_argument(x, at, ', ')})", x)
        if f.function in ACCUMULATIONS and is_boolean(x):
            template = (
                f"np.{ACCUMULATIONS[f.function]}.accumulate({{}}{axis_argument(x, at, ', ')})"
            )
            return new(x.form.with_leaf(bool), template, cast(x, bool))
        if f.function is ap.less and is_boolean(x):  # `<\x` keeps only the first 1
            x = w.shared(cast(x, bool))
            return new(x.form, f"{{0}} & ({{0}}.cumsum({axis_argument(x, at)}) == 1)", x)
        if f.function is ap.minus and x.simple and at == x.rank - 1:
            x = w.measurable(x)
            signs = new(Form(x.shape[-1:], int, -1, 1), "(-1) ** np.arange({})", w.length(x, at))
            form = x.form.with_leaf(sum_kind(x), -x.most, x.most)
            return scan(w, Verb(ap.plus), new(form, "{} * {}", x, signs))
    if x.each_axes:
        raise OneAtATime
    if x.rank == 1 and not (f.is_scalar and x.regular):
        return _of_prefixes(w, f, w.shared(not_a_tuple(w, x)))
    function, items, total = _stepwise(w, f, x, at)
    if not total.regular or total.axes != items.form.element.axes:
        raise Refused("a Scan whose results may differ in shape")
    leaf = total.leaf
    form = x.form.shaped(*items.form.axes[: x.rank]).with_leaf(leaf.kind, leaf.low, leaf.high)
    result = new(form, "scan({}, {})", function, items)
    return transposed(result, [*range(1, at + 1), 0, *range(at + 1, x.rank)])


def _of_prefixes(w: Context, f: Verb, x: Value) -> Value:
    """Scan as APL defines it: Reduce of each prefix."""

    def reduced(length: Value) -> Value:
        prefix = subscripted(x.form.shaped(Length(1)), x, between(None, length))
        return w.items(apply(w, derived(ap.reduce, f), prefix))[0]

    return item_by_item(w, reduced, numbered_places(w, x))


@rule(ap.reduce_nwise, all_at_once=True)
def reduce_nwise(w: Context, f: Verb, width: Value, x: Value, axis: Axis = None) -> Value:
    if width.each_axes:
        raise OneAtATime
    if not x.rank:
        if not width.low == width.high in (1, -1):
            raise Refused("N-wise reduce (/) of a scalar")
        return x
    at, n = one_axis(axis, x), w.count(width)
    if n.literal in (2, -2):
        return _of_neighbours(w, f, x, at, backwards=n.literal == -2)
    backwards = n.high < 0
    n = apply(w, ap.negative, n) if backwards else n  # NumPy refuses any other negative width
    shape = with_length(x.shape, at, None)
    windows = view(
        x.form.leaf.shaped(*shape, *x.form.cell, w.dim(n)),
        f"sliding_window_view({{}}, {{}}{axis_argument(x, at, ', ')})",
        x,
        n,
    )
    last = windows.rank - 1
    windows = transposed(windows, [*range(x.rank), last, *range(x.rank, last)])
    windows = windows.as_form(x.form.shaped(*windows.shape[: x.rank + 1]))
    return apply(w, derived(ap.reduce, f), apply(w, ap.reverse, windows) if backwards else windows)


def _of_neighbours(w: Context, f: Verb, x: Value, at: int, backwards: bool) -> Value:
    """`2 f/x` is `(¯1↓x)f¨1↓x`."""
    form = resized(x, at, None).named()
    x = w.shared(x)
    pair = [drop(w, constant(n), x, (at,)).as_form(form) for n in (-1, 1)]
    return apply(w, derived(ap.each, f), *(pair[::-1] if backwards else pair))
