"""Catenate: of arrays, of lists, and along a new axis."""

import math
from dataclasses import replace

import aplish as ap

from ..applying import ANY_ARGUMENTS, MOST_WRITTEN_ITEMS, OneAtATime, apply, rule
from ..context import Context
from ..converting import as_list, split
from ..known.conditions import is_idiomatic
from ..known.forms import Dim, Form, Length, holding, join, least
from ..known.values import (
    Concatenated,
    Refused,
    Value,
    apl_error,
    array_of,
    as_letters,
    as_string,
    comma_list,
    form_of_any_item,
    full,
    item_of_each,
    new,
    storable,
    view,
    whole_of_each,
    with_boolean_constants,
)
from ..known.verbs import Axis, Verb
from .structure import axis_unless_first, one_axis, shape_for_items, with_length, with_new_axis


@rule(ap.catenate, **ANY_ARGUMENTS)
def catenate(w: Context, a: Value, b: Value, axis: Axis = None) -> Value:
    a, b = as_letters(a), as_letters(b)
    if a.each_axes or b.each_axes:
        return _for_all_items(w, a, b, axis)
    choices = [*a.form.choices, *b.form.choices]
    if any(form.kind is list for form in choices):
        raise Refused("working on a table of unlike items")
    laminates = bool(axis and axis[0] % 1)
    if not laminates and all(form.rank <= 1 for form in choices):
        return _end_to_end(w, a, b)
    if a.form.either or b.form.either:
        return split(w, lambda a, b: apply(w, Verb(ap.catenate, axis=axis), a, b), a, b)
    if not _fit_one_ndarray(w, a, b):
        raise Refused("a table of unlike items")
    a, b = with_boolean_constants([a, b])
    if axis and laminates:
        return _laminated(w, a, b, math.ceil(axis[0]))
    return _side_by_side(w, a, b, one_axis(axis, max(a, b, key=lambda x: x.rank)))


def _for_all_items(w: Context, a: Value, b: Value, axis: Axis) -> Value:
    """`a,¨b` for all the items at once is one Catenate, on the last axis of the whole arrays."""
    each_axes = a.each_axes or b.each_axes
    in_step = all(x.simple and (x.each_axes == each_axes or not x.ndim) for x in (a, b))
    is_mixed = a.is_text != b.is_text
    if axis or not in_step or is_mixed or (a.ndim and b.ndim and abs(a.rank - b.rank) > 1):
        raise OneAtATime
    last = Verb(ap.catenate, axis=None if a.rank or b.rank else (len(each_axes) - 0.5,))
    return item_of_each(apply(w, last, whole_of_each(a), whole_of_each(b)), each_axes)


def _fit_one_ndarray(w: Context, a: Value, b: Value) -> bool:
    """Whether the items of `a` and `b` have one shape.

    For two whole arrays it is enough that they had in the example, since NumPy raises if not.
    """
    forms = [*a.form.choices, *b.form.choices]
    item = form_of_any_item(a, b)
    if not item.regular or not all(form.regular for form in forms):
        return False
    trusted = a.rank and b.rank and a.items is b.items is None and item.leaf.kind is not str
    stayed_regular = w.expected is None or not w.expected.ragged
    return None not in item.axes or bool(trusted and stayed_regular)


def _total(lengths: list[Dim]) -> Dim:
    known = [n for n in lengths if isinstance(n, int)]
    return sum(known) if len(known) == len(lengths) else Length(sum(map(least, lengths)))


def _end_to_end(w: Context, a: Value, b: Value) -> Value:
    """Catenate of scalars and vectors."""
    for empty, other in ((a, b), (b, a)):
        if empty.shape == (0,):
            if w.is_dyalog and empty is a and b.rank and a.is_text != b.is_text:
                other = w.insist_on_items(b, 0, "of two empty vectors, Dyalog keeps the left")
            return apply(w, ap.ravel, other)
    if is_idiomatic() and (a.rank or b.rank) and all(x.simple and x.is_text for x in (a, b)):
        length = _total([(*x.shape, 1)[0] for x in (a, b)])
        return new(Form((length,), str, is_str=True), "{} + {}", as_string(a), as_string(b))
    if all(x.items is not None or not (x.rank or x.form.either) for x in (a, b)):
        items = [*w.items(a), *w.items(b)]
        if len(items) <= MOST_WRITTEN_ITEMS or all(item.literal is not None for item in items):
            return array_of(items)
    item = form_of_any_item(a, b)
    length = _total([Length() if x.form.either else (*x.shape, 1)[0] for x in (a, b)])
    if not _fit_one_ndarray(w, a, b):
        return _lists(w, a, b, Form((length,), item=item.with_dims(lambda n: None), listed=True))
    pieces = [*_pieces_of(a), *_pieces_of(b)]
    if not (a.form.either or b.form.either):
        pieces = with_boolean_constants(pieces)
        item = join(x.form.element for x in pieces)
    result = _concatenated(holding(item, (length,)), pieces)
    return replace(result, made=Concatenated(pieces))


def _pieces_of(x: Value) -> list[Value]:
    return x.made.pieces if isinstance(x.made, Concatenated) else [x]


def _concatenated(form: Form, pieces: list[Value]) -> Value:
    pieces = [x.items[0] if x.items and x.shape == (1,) and form.simple else x for x in pieces]
    written = [storable(x).loose for x in pieces]
    if all(x.rank for x in pieces):
        return new(form, "np.concatenate([{}])", comma_list(written))
    if form.simple:
        template = "np.append({})" if len(pieces) == 2 else "np.hstack([{}])"
        return new(form, template, comma_list(written))
    if len(form.cell) == 1:
        return new(form, "np.vstack([{}])", comma_list(written))
    if any(x.form.either for x in pieces):
        raise Refused("a value whose nesting depends on the path taken")
    rows = [x if x.rank else view(x.form, "[{}]", x) for x in pieces]
    return new(form, "np.concatenate([{}])", comma_list(rows))


def _lists(w: Context, a: Value, b: Value, form: Form) -> Value:
    if a.form.either or b.form.either:
        return split(w, lambda a, b: _end_to_end(w, a, b), a, b)
    lists = as_list(w, a, form.element), as_list(w, b, form.element)
    return new(form, "{} + {}", *lists).computed_as(Verb(ap.catenate), *lists)


def _both_arrays(w: Context, a: Value, b: Value, axis: int | None = None) -> list[Value]:
    """The arguments, with a scalar repeated to the other's shape, less any `axis`."""
    if a.rank and b.rank:
        return [a, b]
    model = w.measurable(a if a.rank else b)
    lengths = [n for i, n in enumerate(w.lengths(model)) if i != axis]
    return [model if x.rank else _repeated(w, x, lengths, model) for x in (a, b)]


def _repeated(w: Context, x: Value, lengths: list[Value], model: Value) -> Value:
    """A scalar, repeated to make an array of these lengths."""
    form = x.form.shaped(*map(w.dim, lengths))
    if x.form.item:
        return new(form, "np.full({}, {})", shape_for_items(w, lengths, model), x)
    return full(form, w.shape_of(lengths), x)


def _side_by_side(w: Context, a: Value, b: Value, axis: int) -> Value:
    """Catenate along an axis, where an argument is a matrix or has a higher rank."""
    rank = max(a.rank, b.rank)
    if any(x.rank not in (0, rank - 1, rank) for x in (a, b)):
        raise apl_error("RANK")
    a, b = _both_arrays(w, a, b, axis)
    whole = [x if x.rank == rank else with_new_axis(x, axis) for x in (a, b)]
    shape = with_length(whole[0].shape, axis, _total([x.shape[axis] for x in whole]))
    form = holding(form_of_any_item(a, b), shape)
    if rank == 2 and form.simple:
        stack = "vstack" if axis == 0 else "hstack" if a.rank == b.rank else "column_stack"
        return new(form, f"np.{stack}([{{}}, {{}}])", a.loose, b.loose)
    return new(form, f"np.concatenate([{{}}, {{}}], axis={axis})", *whole)


def _laminated(w: Context, a: Value, b: Value, axis: int) -> Value:
    if not (a.rank or b.rank):
        return array_of([*w.items(a), *w.items(b)])
    a, b = _both_arrays(w, a, b)
    if a.rank != b.rank or not 0 <= axis <= a.rank:
        raise apl_error("RANK")
    form = holding(form_of_any_item(a, b), (*a.shape[:axis], 2, *a.shape[axis:]))
    return new(form, f"np.stack([{{}}, {{}}]{axis_unless_first(axis)})", a.loose, b.loose)
