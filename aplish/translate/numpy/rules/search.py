"""The primitives that compare whole items: match, search, sets and grades."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import aplish as ap

from ..applying import OneAtATime, apply, rule
from ..context import Context
from ..converting import not_a_tuple
from ..known.forms import TRUTH, Dim, Form, Shape, greatest, same_lengths
from ..known.values import (
    Refused,
    Value,
    apl_error,
    checked_to_fit,
    constant,
    form_of_any_item,
    item_of_each,
    new,
    whole_of_each,
)
from ..known.verbs import Verb, derived
from .broadcasting import broadcast_shape, with_axes_added
from .logic import equal, needs_tolerance
from .nesting import all_axes
from .operators import as_function, item_by_item
from .structure import as_vector


@rule(ap.match, all_at_once=True, ragged=True)
def match(w: Context, a: Value, b: Value) -> Value:
    if a.each_axes or b.each_axes:
        return _all_match(w, a, b)
    if a.rank != b.rank:
        w.compares_letters |= a.is_text and b.is_text
        return constant(False)
    if not (a.regular and b.regular):
        a, b = w.shared(a), w.shared(b)
        if not a.rank:
            return apply(w, ap.match, w.items(a)[0], w.items(b)[0])
        each = apply(w, derived(ap.each, ap.match), a, b)
        return new(TRUTH, "len({}) == len({}) and all({})", a, b, each, python=True)
    same_nesting = list(map(len, a.form.levels)) == list(map(len, b.form.levels))
    if not same_nesting or a.is_text != b.is_text:
        return constant(False)
    if not a.ndim:
        return apply(w, ap.equal, a, b)
    template = "match({}, {})" if needs_tolerance(w, a, b) else "np.array_equal({}, {})"
    return new(TRUTH, template, checked_to_fit(a) if b.big else a, b, python=True)


def _all_match(w: Context, a: Value, b: Value) -> Value:
    """Match of all the items of an Each at once."""
    if not (form_of_any_item(a, b).scalar and same_lengths(a.shape, b.shape)):
        raise OneAtATime
    found = apply(w, ap.equal, a, b)
    return apply(w, derived(ap.reduce, ap.and_), apply(w, ap.ravel, found)) if a.rank else found


@rule(ap.not_match, all_at_once=True, ragged=True)
def not_match(w: Context, a: Value, b: Value) -> Value:
    return apply(w, ap.not_, apply(w, ap.match, a, b))


def places_in(w: Context, shape: Shape, count: Dim, extra: int = 0) -> Form:
    """The form of indices into `count` items. `extra` is 1 if an index may be one past the end."""
    return Form(shape, int, w.origin, greatest(count) + w.origin - 1 + extra)


def _comparisons(w: Context, items: Value, wanted: Value) -> Value:
    """The table `wanted∘.=items`, with the items along its last axis."""
    rows = with_axes_added(items, [*[True] * len(items.each_axes), *[False] * wanted.rank, True])
    columns = with_axes_added(wanted, [True] * wanted.ndim + [False]) if wanted.ndim else wanted
    found = rows if rows.kind is bool and columns.literal == 1 else equal(w, rows, columns)
    return replace(found, each_axes=broadcast_shape(items.each_axes, wanted.each_axes))


@rule(ap.index_of, all_at_once=True, ragged=True)
def index_of(w: Context, items: Value, wanted: Value) -> Value:
    if items.rank > 1:
        raise apl_error("RANK")
    if items.each_axes and not items.rank:
        raise OneAtATime
    items = as_vector(w, items)
    form = places_in(w, wanted.shape, items.shape[0], extra=1)
    if not (items.simple and wanted.simple):
        return _searched(w, items, wanted, form)
    if items.big and wanted.big:
        items = checked_to_fit(items)
    if needs_tolerance(w, items, wanted) or items.each_axes or wanted.each_axes or not wanted.rank:
        return new(form, "first_true({})", _comparisons(w, items, wanted), offset=w.origin)
    return new(form, "index_of({}, {})", items, wanted, offset=w.origin)


def _searched(w: Context, items: Value, wanted: Value, form: Form) -> Value:
    """Index of, where the items are arrays."""
    if items.each_axes or wanted.each_axes:
        raise OneAtATime
    a, b = items.form.element, wanted.form.element
    are_regular = items.regular and wanted.regular
    if are_regular and a.simple and b.simple and same_lengths(a.shape, b.shape):
        pairs = all_axes(apply(w, derived(ap.outer, ap.equal), wanted, items))
        inner = tuple(range(wanted.rank + 1, pairs.rank))
        template = f"first_true({{}}.all(axis={inner if inner[1:] else inner[0]}))"
        return new(form, template, pairs, offset=w.origin)
    items = w.shared(not_a_tuple(w, items))

    def search(one: Value) -> Value:
        same, _ = as_function(w, Verb(ap.match), items.form.element, one.form)
        template = "position({}, {}, {})"
        return new(form.element, template, items, one, same, python=True, offset=w.origin)

    return item_by_item(w, search, wanted)


@rule(ap.member, all_at_once=True, ragged=True)
def member(w: Context, wanted: Value, items: Value) -> Value:
    form = TRUTH.shaped(*wanted.shape)
    if items.each_axes:
        if items.rank != 1 or not (items.simple and wanted.simple) or items.big:
            raise OneAtATime
        return new(form, "{}.any(axis=-1)", _comparisons(w, items, wanted))
    if wanted.each_axes:
        return item_of_each(apply(w, ap.member, whole_of_each(wanted), items), wanted.each_axes)
    if not (items.simple and wanted.simple):
        items = w.measurable(apply(w, ap.ravel, items))
        places = apply(w, ap.index_of, items, wanted)
        return apply(w, ap.less, places, w.length(items).plus(w.origin))
    if items.size == 1:
        return apply(w, ap.equal, wanted, w.items(items)[0])
    if wanted.big and items.big:
        items = checked_to_fit(items)
    if not wanted.rank:
        if items.items and not needs_tolerance(w, wanted, items):
            return new(TRUTH, "{} in {}", wanted, items.loose, python=True)
        return new(TRUTH, "{}.any()", apply(w, ap.equal, items, wanted))
    if needs_tolerance(w, wanted, items) or wanted.is_text != items.is_text:
        found = _comparisons(w, apply(w, ap.ravel, items), wanted)
        result = new(form, f"{{}}.any(axis={wanted.rank})", found)
        return result.computed_as(derived(ap.reduce, ap.or_), found)
    if wanted.offset and (wanted.offset == items.offset):
        wanted, items = wanted.plus(-wanted.offset), items.plus(-items.offset)
    return new(form, "np.isin({}, {})", wanted.loose, items.loose)


def _vector(w: Context, x: Value) -> Value:
    if x.rank > 1:
        raise apl_error("RANK")
    return w.shared(apply(w, ap.ravel, x))


@rule(ap.without, ap.excluding, ragged=True)
def without(w: Context, a: Value, b: Value) -> Value:
    a = _vector(w, a)
    return apply(w, ap.replicate, apply(w, ap.not_, apply(w, ap.member, a, b)), a)


@rule(ap.intersection, ragged=True)
def intersection(w: Context, a: Value, b: Value) -> Value:
    a = _vector(w, a)
    return apply(w, ap.replicate, apply(w, ap.member, a, b), a)


@rule(ap.union, ragged=True)
def union(w: Context, a: Value, b: Value) -> Value:
    a = w.shared(a)
    return apply(w, ap.catenate, a, apply(w, ap.without, b, a))


@rule(ap.unique, ragged=True)
def unique(w: Context, x: Value) -> Value:
    if x.rank == 1 and x.simple and not needs_tolerance(w, x, x):
        return new(x.form.shaped(None), "unique({})", checked_to_fit(x))
    if x.rank == 1 and x.form.listed:
        same, _ = as_function(w, Verb(ap.match), x.form.element, x.form.element)
        return new(x.form.shaped(None), "distinct({}, {})", x, same)
    x = _vector(w, x)
    own = apply(w, ap.interval, w.length(x))
    return apply(w, ap.replicate, apply(w, ap.equal, apply(w, ap.index_of, x, x), own), x)


@rule(ap.find)
def find(w: Context, pattern: Value, x: Value) -> Value:
    if pattern.form.item or x.form.item or pattern.rank > x.rank:
        raise Refused("Find (⍷) of nested arrays, or of one of higher rank")
    if not pattern.rank:
        return apply(w, ap.equal, pattern, x)
    same = ", equal" if needs_tolerance(w, pattern, x) else ""
    return new(TRUTH.shaped(*x.shape), f"find({{}}, {{}}{same})", pattern.loose, checked_to_fit(x))


def graded(w: Context, x: Value, template: str) -> Value:
    """A grade of `x`. The order does not depend on its offset, so that is left out."""
    if not x.rank or not x.simple:
        raise Refused("Grade (⍋) of a scalar or a nested array")
    form = places_in(w, x.shape[:1], x.shape[0])
    return new(form, template, replace(x, offset=0), offset=w.origin)


@rule(ap.grade_up)
def grade_up(w: Context, x: Value) -> Value:
    if x.rank > 1:
        return graded(w, apply(w, ap.table, x), "np.lexsort({}.T[::-1])")
    return graded(w, x, 'np.argsort({}, kind="stable")')


@rule(ap.grade_down)
def grade_down(w: Context, x: Value) -> Value:
    if x.rank > 1 or x.is_text:
        return graded(w, x, "grade_down({})")
    return graded(w, x, f'np.argsort({"~" if x.kind is bool else "-"}{{}}, kind="stable")')


def _by_alphabet(function: Any, grade: Callable[[Context, Value], Value]) -> None:
    """Declare a dyadic Grade, which grades the place of each character in an alphabet."""

    @rule(function)
    def write(w: Context, alphabet: Value, x: Value) -> Value:
        if alphabet.rank != 1:
            raise Refused("Grade (⍋) by an alphabet of several rows")
        return grade(w, apply(w, ap.index_of, alphabet, x))


_by_alphabet(ap.grade_up_by, grade_up)
_by_alphabet(ap.grade_down_by, grade_down)
