"""Dyalog's functions. Most see an array as a list of major cells, and use APL2's rule on those."""

import math
from dataclasses import replace
from typing import Any

import aplish as ap

from ..applying import apply, rule
from ..context import Context
from ..converting import as_list
from ..known.forms import LONGEST, Form, holding
from ..known.templates import lambda_
from ..known.values import Refused, Value, checked_to_fit, constant, form_of_any_item, new, py
from ..known.verbs import Axis, Verb
from . import search
from .logic import is_boolean
from .nesting import all_axes, merged_levels, moved_to
from .structure import as_vector, axis_unless_first, depth_of, one_axis, resized


def cells(w: Context, x: Value, rank: int) -> Value:
    """`x` with its last `rank` axes enclosed."""
    return apply(w, Verb(ap.enclose, axis=tuple(range(x.rank - rank, x.rank))), x)


def _on_leading_axes(function: Any, on_all: Any) -> None:
    """Declare a function such as Dyalog's Take, which needs no count for the trailing axes."""

    @rule(function, all_at_once=True, ragged=True)
    def write(w: Context, counts: Value, x: Value, axis: Axis = None) -> Value:
        if axis is None and x.rank > 1:
            counts = w.with_fixed_size(counts)
            axis = tuple(range(counts.size or 0))
        return apply(w, Verb(on_all, axis=axis), counts, x)


_on_leading_axes(ap.take_cells, ap.take)
_on_leading_axes(ap.drop_cells, ap.drop)
_on_leading_axes(ap.index_cells, ap.index)


@rule(ap.mix, all_at_once=True, ragged=True)
def mix(w: Context, x: Value, axis: Axis = None) -> Value:
    result = apply(w, ap.disclose, x)
    if axis is None:
        return result
    count, start = result.rank - x.rank, math.ceil(axis[0])
    return moved_to(result, range(start, start + count) if len(axis) == 1 else axis)


def mixed(w: Context, x: Value) -> Value:
    """An operator's results as one array. Dyalog knows their shape even if there are none."""
    return merged_levels(x) if x.form.item and x.regular else apply(w, ap.disclose, x)


@rule(ap.split, all_at_once=True, ragged=True)
def split(w: Context, x: Value, axis: Axis = None) -> Value:
    return apply(w, Verb(ap.enclose, axis=(one_axis(axis, x),)), x) if x.rank else x


@rule(ap.nest, all_at_once=True, ragged=True)
def nest(w: Context, x: Value) -> Value:
    return apply(w, ap.enclose, x) if depth_of(x.form) <= 1 else x


@rule(ap.partitioned_enclose)
def partitioned_enclose(w: Context, marks: Value, x: Value, axis: Axis = None) -> Value:
    x = w.shared(as_vector(w, x))
    at = one_axis(axis, x)
    if not marks.rank:
        marks = apply(w, ap.reshape, w.length(x, at), marks)
    starts = where(w, marks).plus(-w.origin)
    piece = resized(x, at, None)
    template = f"np.split({{}}, {{}}{axis_unless_first(at)})[1:]"
    return new(holding(piece, (None,), listed=True), template, x, starts)


@rule(ap.signed_depth, ragged=True)
def signed_depth(w: Context, x: Value) -> Value:
    depth = apply(w, ap.depth, x)
    return depth if _is_uniform(x.form) else apply(w, ap.negative, depth)


def _is_uniform(form: Form) -> bool:
    return len(set(map(depth_of, form.inner))) <= 1 and all(map(_is_uniform, form.inner))


@rule(ap.type_of, all_at_once=True)
def type_of(w: Context, x: Value) -> Value:
    if not x.ndim:
        return constant(" " if x.is_text else 0)
    template = 'np.full_like({}, " ")' if x.is_text else "np.zeros_like({})"
    return new(x.form.with_leaf(x.kind, 0, 0), template, x)


@rule(ap.index_of_cells, all_at_once=True, ragged=True)
def index_of_cells(w: Context, x: Value, wanted: Value) -> Value:
    if x.rank <= 1:
        return apply(w, ap.index_of, x, wanted)
    rank = x.rank - 1
    outer = wanted.shape[: wanted.rank - rank]
    wanted = wanted.as_form(wanted.form.shaped(*outer, *x.shape[1:]))  # as Dyalog insists
    return apply(w, ap.index_of, cells(w, x, rank), cells(w, wanted, rank))


@rule(ap.unique_mask, ragged=True)
def unique_mask(w: Context, x: Value) -> Value:
    x = w.shared(as_vector(w, x))
    return apply(w, ap.equal, index_of_cells(w, x, x), apply(w, ap.interval, w.length(x)))


@rule(ap.unique_cells, ragged=True)
def unique_cells(w: Context, x: Value) -> Value:
    if x.rank <= 1:
        return apply(w, ap.unique, x)
    x = w.shared(x)
    return apply(w, ap.replicate_first, unique_mask(w, x), x)


@rule(ap.where)
def where(w: Context, x: Value) -> Value:
    if x.rank > 1 and is_boolean(x):
        index = Form((x.rank,), int, w.origin, LONGEST)
        return new(holding(index, (None,)), "np.argwhere({})", x, offset=w.origin)
    x = w.measurable(x)
    indices = apply(w, ap.interval, apply(w, ap.shape, x))
    found = apply(w, ap.replicate, apply(w, ap.ravel, x), apply(w, ap.ravel, indices))
    return replace(found, made=None)  # so that it is known as `⍸x`, and not as a Replicate


@rule(ap.interval_index)
def interval_index(w: Context, bounds: Value, x: Value) -> Value:
    if bounds.rank != 1 or not form_of_any_item(bounds, x).scalar:
        raise Refused("Interval index (⍸) in anything but a simple vector")
    form = Form(x.shape, int, w.origin - 1, LONGEST)
    template = 'np.searchsorted({}, {}, side="right")'
    return new(form, template, bounds.loose, checked_to_fit(x).loose, offset=w.origin - 1)


def _total_grade(function: Any, simple: Any, backwards: str) -> None:
    """Declare Dyalog's Grade, which also orders a list of vectors."""

    @rule(function, ragged=True)
    def write(w: Context, x: Value) -> Value:
        if x.regular:
            return apply(w, simple, all_axes(x))
        x = w.shared(as_list(w, x))
        item, i = x.form.element, w.fresh("i", "j", "k")
        if not item.simple or item.rank != 1:
            raise Refused("Grade (⍋) of a ragged array that is not a list of vectors")
        key = lambda_([i], py("list({}[{}])", x, i))
        template = f"np.array(sorted(range(len({{}})), key={{}}{backwards}), int)"
        form = search.places_in(w, x.shape, x.shape[0])
        return new(form, template, x, key, offset=w.origin)


_total_grade(ap.grade_up_total, ap.grade_up, "")
_total_grade(ap.grade_down_total, ap.grade_down, ", reverse=True")
