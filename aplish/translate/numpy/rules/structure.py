"""The primitives that measure an array, or rearrange its items."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import aplish as ap

from ...emit.code import Code
from ..applying import ANY_ARGUMENTS, OneAtATime, apply, rule
from ..context import Context
from ..converting import not_a_tuple
from ..known.conditions import assumes, is_idiomatic
from ..known.forms import LONGEST, Form, Length, Shape, holding, least, same_lengths
from ..known.values import (
    UNKNOWN,
    Cells,
    Refused,
    Stretched,
    Value,
    apl_error,
    array_of,
    cast,
    comma_list,
    constant,
    full,
    new,
    py,
    shape_code,
    subscripted,
    view,
)
from ..known.verbs import Axis, Verb, derived
from .broadcasting import product

NO_PROTOTYPE = "of an empty array, APL uses the prototype"


def one_axis(axis: Axis, x: Value) -> int:
    """The axis that is named, or else the last."""
    if axis is not None and (len(axis) != 1 or axis[0] not in range(max(x.rank, 1))):
        raise apl_error("AXIS")
    return max(x.rank - 1, 0) if axis is None else int(axis[0])


def axis_argument(x: Value, axis: int, first: str = "") -> str:
    """The text `axis=…`, with `first` before it. For a vector NumPy needs none, and it is ""."""
    return f"{first}axis={len(x.each_axes) + axis}" if x.ndim > 1 else ""


def axis_unless_first(axis: int) -> str:
    """The text `, axis=…`, for a function whose default is the first axis."""
    return f", axis={axis}" if axis else ""


def with_length(shape: Shape, axis: int, *n: Any) -> Shape:
    """`shape` with other lengths, or with none, in place of one."""
    return (*shape[:axis], *n, *shape[axis + 1 :])


def resized(x: Value, axis: int, *n: Any) -> Form:
    """The form of `x` with another length on one axis, or without that axis."""
    return x.form.shaped(*with_length(x.shape, axis, *n))


def as_vector(w: Context, x: Value) -> Value:
    """A scalar as a vector of one item, and any other array as it is."""
    return x if x.rank else apply(w, ap.ravel, x)


def _on_first_axis(function: Any, on_last_axis: Any) -> None:
    """Declare a function such as `⊖`, which is `⌽` with another default axis."""

    @rule(function, all_at_once=True, ragged=True)
    def write(w: Context, *given: Any, axis: Axis = None) -> Value:
        operands = tuple(f for f in given if isinstance(f, Verb))
        arguments = given[len(operands) :]
        default = (0,) if max(x.rank for x in arguments) > 1 else None
        return apply(w, Verb(on_last_axis, operands, axis or default), *arguments)


_on_first_axis(ap.reverse_first, ap.reverse)
_on_first_axis(ap.rotate_first, ap.rotate)
_on_first_axis(ap.catenate_first, ap.catenate)
_on_first_axis(ap.replicate_first, ap.replicate)
_on_first_axis(ap.repeat_first, ap.repeat)
_on_first_axis(ap.expand_first, ap.expand)
_on_first_axis(ap.fold_first, ap.reduce)
_on_first_axis(ap.reduce_first, ap.reduce)
_on_first_axis(ap.reduce_nwise_first, ap.reduce_nwise)
_on_first_axis(ap.scan_first, ap.scan)


@rule(ap.same, ap.same_left, ap.right, **ANY_ARGUMENTS)
def right(w: Context, *arguments: Value) -> Value:
    return arguments[-1]


@rule(ap.left, **ANY_ARGUMENTS)
def left(w: Context, a: Value, b: Value) -> Value:
    return a


@rule(ap.shape, ragged=True)
def shape(w: Context, x: Value) -> Value:
    lengths = w.lengths(w.measurable(x) if x.rank > 1 else x)
    result = array_of(lengths)
    return replace(result, core=py("np.array({})", w.shape_of(lengths))) if x.rank > 1 else result


@rule(ap.tally, ragged=True)
def tally(w: Context, x: Value) -> Value:
    return w.length(x) if x.rank else constant(1)


@rule(ap.depth, ragged=True)
def depth(w: Context, x: Value) -> Value:
    if x.form.item:
        _not_empty(w, x)
    return constant(depth_of(x.form))


def depth_of(form: Form) -> int:
    if form.either:
        raise Refused("Depth (≡) of a list of unlike items")
    return 1 + max(map(depth_of, form.inner)) if form.inner else int(form.rank > 0)


def with_prototype(w: Context, x: Value) -> Value:
    """`x`, for a rule that needs its prototype.

    If Each made a nested array from no items, its inner lengths may not be APL's. So `x` is checked
    to have items, unless it is an argument or was made by `⊂[k]`.
    """
    variable = next((v for n, v in w.state.variables.items() if w.names.get(n) == x.text), None)
    is_argument = variable and all(isinstance(source, str) for source, _ in variable.sources)
    if x.form.item and not (is_argument or isinstance(x.made, Cells)):
        return _not_empty(w, x)
    return x


def _not_empty(w: Context, x: Value) -> Value:
    """`x`, checked not to be empty at any level of nesting but the last."""
    for axis in range(len(x.form.axes) - x.form.leaf.rank if x.regular else x.rank):
        x = w.insist_on_items(x, axis, NO_PROTOTYPE)
    return x


def size(w: Context, x: Value) -> Value:
    """The number of items."""
    if x.rank > 1 and x.simple and x.size is None:
        return new(Form((), int, 0, LONGEST), "{}.size", x.core, python=True)
    return product(w, w.lengths(x)).within(0, LONGEST)


def numbered_places(w: Context, x: Value) -> Value:
    """An array of the shape of `x`, which counts its places from 1."""
    if x.rank == 1:
        return apply(w, ap.interval, w.length(x)).plus(1 - w.origin)
    form = Form(x.shape, int, 1, LONGEST)
    return new(form, "np.arange(1, {}).reshape({})", size(w, x).plus(1), w.shape_of(w.lengths(x)))


@rule(ap.interval)
def interval(w: Context, x: Value) -> Value:
    """A vector of lengths gives an array of index vectors, so the argument's length matters."""
    counts, origin = w.counts(x), w.origin
    leaf = Form((), int, origin, min(max([n.high for n in counts] or [1]), LONGEST) + origin - 1)
    lengths = tuple(map(w.dim, counts))
    if len(counts) == 1:
        result = new(leaf.shaped(*lengths), "np.arange({})", counts[0], offset=origin)
        return replace(result, arange_size=counts[0])
    if not counts:
        raise Refused("the indices of a scalar")
    form = holding(leaf.shaped(len(counts)), lengths)
    return new(form, "np.stack(np.indices({}), axis=-1)", shape_code(counts), offset=origin)


def shape_for_items(w: Context, lengths: Sequence[Value], x: Value) -> Code:
    """NumPy's shape for an array of these `lengths`, whose items are like those of `x`."""
    cell = [w.length(x, i) for i in range(x.rank, len(x.form.axes))]
    return w.shape_of([*lengths, *cell])


def reshaped(w: Context, x: Value, lengths: Sequence[Value], shape: Shape) -> Value:
    """The same items in another shape of the same size."""
    source = x.argument_of(Verb(ap.reshape)) or x  # one `reshape` does for two
    written = shape_for_items(w, lengths, x)
    result = view(x.form.shaped(*shape), "{}.reshape({})", source.code, written)
    return replace(result, shares=x.shares).computed_as(Verb(ap.reshape), source)


@rule(ap.reshape, selects=True)
def reshape(w: Context, lengths: Value, x: Value) -> Value:
    counts = w.counts(lengths)
    form = x.form.shaped(*map(w.dim, counts))
    if not counts:
        return apply(w, ap.enclose, apply(w, ap.first, x))
    if x.simple and x.size == 1:
        return full(form, w.shape_of(counts), w.items(x)[0])
    if form.shape == x.shape:
        return x
    only_ones = [n for n in form.shape if n != 1] == [n for n in x.shape if n != 1]
    if only_ones or (form.size is not None and form.size == x.size):
        return reshaped(w, w.measurable(x) if x.form.item else x, counts, form.shape)
    if x.form.item:
        x = w.shared(with_prototype(w, x))
    written = shape_for_items(w, counts, x)
    if not all(map(least, x.shape)):  # with no items, the fill is repeated
        form = form.with_fill()
        if x.is_text and not assumes("reshape"):
            return new(form, "reshape({}, {})", x, written)
    result = new(form, "np.resize({}, {})", x.loose, written)
    added, cell = form.shape[: -x.rank], form.shape[-x.rank :]
    if added and x.simple and (same_lengths(cell, x.shape) or _fills_a_cell(w, x)):
        return replace(result, made=Stretched(x.as_form(x.form.shaped(*[1] * len(added), *cell))))
    return result


def _fills_a_cell(w: Context, x: Value) -> bool:
    """Whether to assume, as in the example, that each row of a Reshape is the whole of `x`."""
    if x.seen is None or w.expected is None or w.expected.shape[-x.rank :] != x.seen.shape:
        return False
    return assumes("APL's ⍴ repeats or cuts items, where broadcasting needs the lengths to agree")


@rule(ap.ravel, all_at_once=True, selects=True, ragged=True)
def ravel(w: Context, x: Value, axis: Axis = None) -> Value:
    if x.each_axes and (x.rank != 1 or axis):
        if axis or x.form.item:
            raise OneAtATime
        if not x.rank:
            return with_new_axis(x, 0)
        template = f"{{0}}.reshape(*{{0}}.shape[:{len(x.each_axes)}], {x.size or -1})"
        return view(x.form.shaped(x.size), template, x)
    if axis is not None:
        return _merged(w, x, axis)
    if x.rank < 2:
        return x if x.rank else array_of(w.items(x))
    if x.simple:
        total = x.size or Length(math.prod(map(least, x.shape)))
        source = replace(x, offset=0)
        result = view(x.form.shaped(total), "{}.ravel()", source)
        return x.ravelled or replace(result.computed_as(Verb(ap.ravel), source), offset=x.offset)
    return _merged(w, x, tuple(range(x.rank)))


def _merged(w: Context, x: Value, axis: tuple[Any, ...]) -> Value:
    """`,[axis]x`: neighbouring axes become one. A fractional axis, or none, makes a new one."""
    if not x.regular:
        raise Refused("Ravel (,) of a ragged array along an axis")
    if not axis or axis[0] % 1:
        place = math.ceil(axis[0]) if axis else x.rank
        return with_new_axis(x, place) if x.rank else array_of(w.items(x))
    start, stop = int(axis[0]), int(axis[-1]) + 1
    x = w.measurable(x)
    lengths = w.lengths(x)
    total = product(w, lengths[start:stop])
    lengths[start:stop] = [total]
    return reshaped(w, x, lengths, (*x.shape[:start], w.dim(total), *x.shape[stop:]))


def with_new_axis(x: Value, place: int) -> Value:
    form = x.form.shaped(*x.shape[:place], 1, *x.shape[place:])
    return subscripted(form, x, *[":"] * place, "None")


@rule(ap.table, selects=True)
def table(w: Context, x: Value) -> Value:
    if x.rank < 2:
        return with_new_axis(apply(w, ap.ravel, x), 1)
    return x if x.rank == 2 else _merged(w, x, tuple(range(1, x.rank)))


@rule(ap.reverse, all_at_once=True, selects=True, ragged=True)
def reverse(w: Context, x: Value, axis: Axis = None) -> Value:
    x = not_a_tuple(w, x)
    return subscripted(x.form, x, *[":"] * one_axis(axis, x), "::-1") if x.rank else x


@rule(ap.rotate, all_at_once=True, selects=True)
def rotate(w: Context, counts: Value, x: Value, axis: Axis = None) -> Value:
    if counts.each_axes:
        raise OneAtATime
    at = one_axis(axis, x)
    if not x.rank or counts.literal == 0:
        return x
    if x.rank == 1 or counts.size == 1:
        shift = apply(w, ap.negative, w.count(counts))
        return new(x.form, f"np.roll({{}}, {{}}{axis_argument(x, at, ', ')})", x, shift)
    if x.each_axes:
        raise OneAtATime
    if not x.simple or counts.rank != x.rank - 1:
        raise Refused("Rotate (⌽) of such an array by a count for each row")
    if x.rank == 2 and is_idiomatic():
        rows = apply(w, Verb(ap.enclose, axis=(at,)), x)
        rotated = apply(w, derived(ap.each, ap.rotate), counts, rows)
        return apply(w, Verb(ap.disclose, axis=(at,)), rotated)
    return new(x.form, f"rotate({{}}, {{}}, axis={at})", cast(counts, int), x)


def transposed(x: Value, order: Sequence[int]) -> Value:
    """`x` with its outer axes taken in this order."""
    if list(order) == sorted(order):
        return x
    form, skip = x.form.shaped(*(x.shape[i] for i in order)), len(x.each_axes)
    axes = [*range(skip), *(skip + i for i in order), *range(skip + x.rank, x.ndim)]
    if axes == sorted(axes, reverse=True):
        if original := x.argument_of(Verb(ap.transpose)):  # `m.T.T` is `m`
            return replace(x.as_form(form), core=original.code, computation=original.computation)
        result = view(form, "{}.T", x).computed_as(Verb(ap.transpose), x)
        if isinstance(x.made, Stretched) and x.rank == 2:
            row = x.made.array
            column = subscripted(row.form.shaped(*row.shape[::-1]), row, ":", "None")
            return replace(result, made=Stretched(column))
        return result
    return view(form, "{}.transpose({})", x, comma_list(axes))


@rule(ap.transpose, all_at_once=True, selects=True)
def transpose(w: Context, x: Value) -> Value:
    return transposed(x, range(x.rank)[::-1])


@rule(ap.transpose_by, selects=True)
def transpose_by(w: Context, places: Value, x: Value) -> Value:
    goes = [int(place) - w.origin for place in w.fixed(places)]
    if len(goes) != x.rank:
        raise apl_error("LENGTH")
    while repeated := [place for place in goes if goes.count(place) > 1]:
        i = goes.index(repeated[0])
        j = goes.index(repeated[0], i + 1)
        x = _diagonal(x, i, j)
        goes = [place for k, place in enumerate(goes) if k not in (i, j)] + [repeated[0]]
    return transposed(x, [goes.index(place) for place in sorted(goes)])


def _diagonal(x: Value, i: int, j: int) -> Value:
    """NumPy puts the diagonal of two axes last."""
    rest = [n for k, n in enumerate(x.shape) if k not in (i, j)]
    form = x.form.shaped(*rest, x.shape[i] if x.shape[i] == x.shape[j] else None)
    result = view(form, "{}.diagonal()" if x.rank == 2 else f"{{}}.diagonal(0, {i}, {j})", x)
    if x.form.item:
        result = view(form, "np.moveaxis({}, -1, {})", result, len(rest))
    return replace(result, shares=result.shares | {UNKNOWN})  # it is read-only, so must be copied
