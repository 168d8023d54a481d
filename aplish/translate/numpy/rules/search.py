"""The primitives that compare whole items: match, search, sets and grades."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import aplish as ap

from ...emit.code import Code
from ..applying import OneAtATime, apply, rule
from ..context import Context
from ..converting import not_a_tuple, with_strings
from ..known.conditions import assumes, is_idiomatic
from ..known.forms import NOTHING, TRUTH, Dim, Form, Shape, greatest, same_lengths
from ..known.templates import lambda_
from ..known.values import (
    Refused,
    Value,
    apl_error,
    checked_to_fit,
    constant,
    form_of_any_item,
    item_of_each,
    new,
    py,
    view,
    whole_of_each,
)
from ..known.verbs import derived
from .broadcasting import broadcast_shape, with_axes_added
from .logic import equal, needs_tolerance
from .nesting import all_axes
from .operators import item_by_item, names_for
from .structure import as_vector, reshaped


@rule(ap.match, all_at_once=True, ragged=True)
def match(w: Context, a: Value, b: Value) -> Value:
    if a.each_axes or b.each_axes:
        return _all_match(w, a, b)
    texts = [x.string or x for x in (a, b) if x.string or (x.form.scalar and x.is_text)]
    if texts[1:] and (a.rank == b.rank or assumes("APL tells the letter 'a' from the word ,'a'")):
        return new(TRUTH, "{} == {}", *texts, python=True)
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
    template = "match({}, {})" if needs_tolerance(w, a, b, "match") else "np.array_equal({}, {})"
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
    if items.big and wanted.big:
        items = checked_to_fit(items)
    are_simple = items.simple and wanted.simple
    if items.each_axes or wanted.each_axes or (are_simple and not (wanted.rank or items.string)):
        if not are_simple:
            raise OneAtATime
        found = _comparisons(w, items, wanted)
        template = "np.append({}, True).argmax()" if found.ndim == 1 else "first_true({})"
        return new(form, template, found, offset=w.origin)
    if are_simple and needs_tolerance(w, items, wanted):
        return new(form, "index_near({}, {})", items, wanted, offset=w.origin)
    if wanted.rank > 1:
        wanted = w.measurable(wanted)
        places = apply(w, ap.index_of, items, apply(w, ap.ravel, wanted))
        return reshaped(w, places, w.lengths(wanted), wanted.shape)
    is_one_row = items.regular and not (items.simple or wanted.rank)  # which NumPy finds sooner
    if not is_one_row and (keys := _keys_of_both(w, items, wanted)):
        return replace(_looked_up(w, *keys, form), offset=w.origin)
    return _searched(w, items, wanted, form)


def keys_of(w: Context, x: Value) -> Value | None:
    """The items of a vector as Python can hash them: numbers, strings, or tuples of numbers.

    A scalar gives its one item. This is None if the items have no such form, or need ⎕CT.
    """
    item = x.form.element
    if x.form.parts or not item.simple or item.rank > 1 or needs_tolerance(w, x, x):
        return None
    if x.is_text and is_idiomatic():
        return with_strings(w, x)
    if x.simple:
        return new(x.form, "{}.tolist()", x) if x.rank else x
    if not x.rank:
        return new(x.form, "tuple({}.tolist())", x)
    return new(x.form, "[tuple({0}.tolist()) for {0} in {1}]", w.fresh(*names_for(item), "x"), x)


def _keys_of_both(w: Context, items: Value, wanted: Value) -> tuple[Value, Value] | None:
    """The keys of two arrays, if equal keys are then sure to be matching items."""
    if items.form.element.rank != wanted.form.element.rank or items.is_text != wanted.is_text:
        return None
    first, second = keys_of(w, items), keys_of(w, wanted)
    return (first, second) if first and second else None


def _looked_up(w: Context, items: Value, wanted: Value, form: Form) -> Value:
    """Where each wanted key is first among the keys of the items, counted from 0."""
    key = w.fresh(*names_for(wanted.form.element), "key") if wanted.rank else wanted
    if items.form.is_str or not wanted.rank:  # an alphabet is short, however long a text is
        items = w.shared(items, "keys")
        if not wanted.rank:
            key = w.shared(wanted, "key")
        if assumes("first_true"):
            place = py("{}.index({})", items, key)
        else:  # the key is put at the end, so that it is always found
            searched = py("{} + {}" if items.form.is_str else "[*{}, {}]", items, key)
            place = py("{}.index({})", searched, key)
    elif w.inline or not is_idiomatic():
        return new(form, "index_of({}, {})", items, wanted)
    else:
        items, i = w.measurable(items), w.fresh("i", "j", "k")
        template = "{{0}: {1} for {1}, {0} in reversed(list(enumerate({2})))}"
        places = w.kept(new(NOTHING, template, key, i, items), "places")
        place = py("{}.get({}, {})", places, key, w.length(items))
    if not wanted.rank:
        return new(form, "{}", place, python=True)
    return new(form, "np.array([{} for {} in {}], int)", place, key, wanted)


def _searched(w: Context, items: Value, wanted: Value, form: Form) -> Value:
    """Index of, where the items cannot be hashed. Each one is compared with every other."""
    a, b = items.form.element, wanted.form.element
    are_regular = items.regular and wanted.regular
    if are_regular and a.simple and b.simple and same_lengths(a.shape, b.shape):
        pairs = all_axes(apply(w, derived(ap.outer, ap.equal), wanted, items))
        inner = tuple(range(wanted.rank + 1, pairs.rank))
        found = py(f"{{}}.all(axis={inner if inner[1:] else inner[0]})", pairs) if inner else pairs
        return new(form, "first_true({})", found, offset=w.origin)
    items = w.shared(not_a_tuple(w, items))

    def search(one: Value) -> Value:
        same = _matcher(w, items.form.element, one.form)
        template = "position({}, {}, {})"
        return new(form.element, template, items, one, same, python=True, offset=w.origin)

    return item_by_item(w, search, wanted)


def _matcher(w: Context, *forms: Form) -> Code:
    """A Python function for Match, on two arguments of these forms."""
    names = [w.fresh("a", "x"), w.fresh("b", "y")]
    a, b = (view(form, "{}", name) for form, name in zip(forms, names, strict=True))
    return lambda_(names, w.inside(lambda: apply(w, ap.match, a, b)).code)


@rule(ap.member, all_at_once=True, ragged=True)
def member(w: Context, wanted: Value, items: Value) -> Value:
    form = TRUTH.shaped(*wanted.shape)
    if items.each_axes:
        if items.rank != 1 or not (items.simple and wanted.simple) or items.big:
            raise OneAtATime
        return new(form, "{}.any(axis=-1)", _comparisons(w, items, wanted))
    if wanted.each_axes:
        return item_of_each(apply(w, ap.member, whole_of_each(wanted), items), wanted.each_axes)
    if items.simple and wanted.simple and items.size == 1:
        return apply(w, ap.equal, wanted, w.items(items)[0])
    if wanted.big and items.big:
        items = checked_to_fit(items)
    if items.simple and wanted.form.scalar:
        has_python_items = items.items or (items.string and wanted.is_text)
        if has_python_items and not needs_tolerance(w, wanted, items):
            return new(TRUTH, "{} in {}", wanted, items.string or items.loose, python=True)
        return new(TRUTH, "{}.any()", apply(w, ap.equal, items, wanted))
    if items.form.element.is_str and wanted.form.element.is_str:
        template = "np.isin({}, {})" if wanted.rank else "{} in {}"
        return new(form, template, wanted, apply(w, ap.ravel, items), python=True)
    are_alike = items.simple and wanted.simple and wanted.is_text == items.is_text
    if not are_alike or needs_tolerance(w, wanted, items):
        items = w.measurable(apply(w, ap.ravel, items))
        places = apply(w, ap.index_of, items, wanted)
        return apply(w, ap.less, places, w.length(items).plus(w.origin))
    if wanted.offset and (wanted.offset == items.offset):
        wanted, items = wanted.plus(-wanted.offset), items.plus(-items.offset)
    return new(form, "np.isin({}, {})", wanted.loose, items.loose)


def _vector(w: Context, x: Value) -> Value:
    if x.rank > 1:
        raise apl_error("RANK")
    return w.shared(apply(w, ap.ravel, x))


def _letters(w: Context, text: Value, test: str, others: Value) -> Value:
    """The letters of a str that are, or are not, in another."""
    template = f'"".join({{0}} for {{0}} in {{1}} if {{0}} {test} {{2}})'
    return new(
        text.form.shaped(None).with_strings(), template, w.fresh("letter"), text, w.shared(others)
    )


@rule(ap.without, ap.excluding, ragged=True)
def without(w: Context, a: Value, b: Value) -> Value:
    if a.string and b.string:
        return _letters(w, a.string, "not in", b.string)
    if a.string and b.form.scalar and b.is_text:
        return new(a.form.shaped(None).with_strings(), '{}.replace({}, "")', a.string, b)
    a = _vector(w, a)
    return apply(w, ap.replicate, apply(w, ap.not_, apply(w, ap.member, a, b)), a)


@rule(ap.intersection, ragged=True)
def intersection(w: Context, a: Value, b: Value) -> Value:
    if a.string and b.string:
        return _letters(w, a.string, "in", b.string)
    a = _vector(w, a)
    return apply(w, ap.replicate, apply(w, ap.member, a, b), a)


@rule(ap.union, ragged=True)
def union(w: Context, a: Value, b: Value) -> Value:
    a = w.shared(a)
    return apply(w, ap.catenate, a, apply(w, ap.without, b, a))


@rule(ap.unique, ragged=True)
def unique(w: Context, x: Value) -> Value:
    if x.string:
        return new(x.form.shaped(None).with_strings(), '"".join(dict.fromkeys({}))', x.string)
    if x.rank == 1 and x.form.element.is_str and x.form.listed:
        return new(x.form.shaped(None), "list(dict.fromkeys({}))", x)
    x = _vector(w, x)
    if x.simple and not needs_tolerance(w, x, x):  # np.unique alone would sort them
        template = "{0}[np.sort(np.unique({1}, return_index=True)[1])]"
        return new(x.form.shaped(None), template, x, checked_to_fit(x))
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
