"""Reduce, Scan and N-wise reduce."""

import aplish as ap

from ..applying import FEW_ITEMS, OneAtATime, apply, arguments_of, rule
from ..context import Context
from ..converting import not_a_tuple
from ..known.conditions import is_idiomatic
from ..known.forms import Form, Length, greatest, holding
from ..known.templates import text_of
from ..known.values import (
    Refused,
    Value,
    as_letters,
    cast,
    constant,
    item_of_each,
    new,
    py,
    subscripted,
    view,
    whole_of_each,
)
from ..known.verbs import Axis, Verb, derived, is_primitive
from .arithmetic import (
    bounds_of,
    largest_power,
    may_wrap,
    overflows,
    product_bounds,
    signed_bounds,
    sum_kind,
)
from .indexing import between
from .logic import is_boolean
from .nesting import merged_levels
from .operators import item_by_item, loop_through
from .repeating import repeated
from .slicing import drop
from .structure import axis_argument, numbered_places, one_axis, resized, transposed, with_length

IDENTITY = "APL's reduction of no arrays is a scalar"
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
    if method == "prod" and overflows(kind, bounds) and x.ndim == 1 and is_idiomatic():
        return new(form, "math.prod({}.tolist())", x, python=True)  # NumPy's would soon wrap round
    if may_wrap(kind, bounds):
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
    if is_primitive(f, ap.catenate) and x.simple and x.rank > 1 and not x.each_axes:
        x = w.measurable(x)
        w.check(py("{} > 1", w.length(x, at)), "APL's ,/ of fewer than two items is no vector")
        return apply(w, Verb(ap.enclose, axis=(at,)), x)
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
    if x.regular or x.form.element.is_str:
        return apply(w, ap.enlist, x)
    return new(x.form.element.shaped(None), "np.concatenate({})", x)


def _as_vector_of_cells(f: Verb, x: Value, at: int) -> tuple[Verb, Value]:
    """`f/[at]x` reduces a vector of the cells along that axis. This gives it and the function."""
    if x.rank == 1:
        return f, x
    x = transposed(x, [at, *(i for i in range(x.rank) if i != at)])
    cells = x.as_form(holding(x.form.shaped(*x.shape[1:]), x.shape[:1]))
    return f if f.is_scalar else derived(ap.each, f), cells


def _folded(w: Context, f: Verb, x: Value, at: int) -> Value:
    """Reduce by a function that NumPy has no reduction for."""
    if x.each_axes:
        if not f.is_scalar:
            raise OneAtATime
        return item_of_each(_folded(w, f, whole_of_each(x), len(x.each_axes) + at), x.each_axes)
    if x.rank > 1 and w.expected is not None and w.expected.depth > len(x.form.levels):
        rows = apply(w, Verb(ap.enclose, axis=(at,)), x)  # each result is an array of its own
        return item_by_item(w, lambda row: w.items(reduce(w, f, row))[0], rows)
    step, items = _as_vector_of_cells(f, x, at)
    start, others = _from_the_right(w, items)
    item, source = loop_through(w, others, "a")
    result = repeated(w, lambda last: apply(w, step, item, last), start, text_of(item.core), source)
    if x.rank == 1:
        return apply(w, ap.enclose, result)
    if not result.regular:
        raise Refused("a table of items that may differ in shape")
    return result.as_form(holding(result.form.element, with_length(x.shape, at)))


def _from_the_right(w: Context, x: Value) -> tuple[Value, Value]:
    """The last item, and the others backwards. In `f/v,⊂z`, they need not be of one kind."""
    match arguments_of(x, ap.catenate):
        case (others, last) if others.rank == 1 and not (last.rank or last.form.either):
            return w.items(last)[0], apply(w, ap.reverse, others)
    match arguments_of(apply(w, ap.reverse, x), ap.catenate):
        case (last, others) if others.rank == 1 and not (last.rank or last.form.either):
            return w.items(last)[0], others
    x = w.shared(x)
    return subscripted(x.form.element, x, -1), subscripted(x.form.shaped(None), x, "-2::-1")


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
    step, cells = _as_vector_of_cells(f, not_a_tuple(w, x), at)
    cells = w.shared(cells)
    result = _of_prefixes(w, step, cells)
    if result.regular and cells.form.item and f.is_scalar:  # np.stack needs at least one
        result = view(result.form, "{} if len({}) else {}", result, cells, cast(cells, result.kind))
    if x.rank == 1:
        return result
    if not result.regular:
        raise Refused("a Scan whose results may differ in shape")
    result = merged_levels(result)
    return transposed(result, [*range(1, at + 1), 0, *range(at + 1, x.rank)])


def _of_prefixes(w: Context, f: Verb, x: Value) -> Value:
    """Scan as APL defines it: Reduce of each prefix."""

    def reduced(length: Value) -> Value:
        prefix = subscripted(x.form.shaped(Length(1)), x, between(None, length))
        return w.items(apply(w, derived(ap.reduce, f), prefix))[0]

    return item_by_item(w, reduced, numbered_places(w, x))


@rule(ap.reduce_nwise, all_at_once=True, ragged=True)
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
    if not x.regular:
        raise Refused("N-wise reduce (/) of a ragged array, by more than pairs,")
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
    x = w.shared(not_a_tuple(w, x))
    pair = [as_letters(drop(w, constant(n), x, (at,))).as_form(form) for n in (-1, 1)]
    return apply(w, derived(ap.each, f), *(pair[::-1] if backwards else pair))
