"""The primitives that add or remove a level of nesting. On a regular array that costs nothing."""

from collections.abc import Sequence
from dataclasses import replace

import aplish as ap

from ..applying import ANY_ARGUMENTS, apply, rule
from ..context import Context
from ..converting import as_list, split
from ..known.conditions import assumes
from ..known.forms import Length, holding, join, least, table_of_rows
from ..known.values import Cells, Refused, Value, as_letters, cast, enclosed, new, py, view
from ..known.verbs import Axis, derived
from .operators import stacked
from .structure import transposed, with_prototype


@rule(ap.enclose, **ANY_ARGUMENTS)
def enclose(w: Context, x: Value, axis: Axis = None) -> Value:
    if axis is not None and x.form.either:
        return split(w, lambda decided: enclose(w, decided, axis), x)
    x = x if axis is None else as_letters(x)
    if axis is None or (x.rank == len(axis) and list(axis) == sorted(axis)):
        return enclosed(x)
    inner = [int(i) for i in axis]
    if not inner and x.form.listed:
        return apply(w, derived(ap.each, ap.enclose), x)
    if not x.regular or not set(inner) <= set(range(x.rank)):
        raise Refused("Enclose (⊂) of such an array along an axis")
    outer = [i for i in range(x.rank) if i not in inner]
    x = transposed(x, outer + inner)
    item = x.form.shaped(*x.shape[len(outer) :])
    return replace(x.as_form(holding(item, x.shape[: len(outer)])), made=Cells())


@rule(ap.disclose, all_at_once=True, ragged=True)
def disclose(w: Context, x: Value, axis: Axis = None) -> Value:
    if x.simple:
        return x
    if not x.rank:
        result = w.items(x)[0]
    elif x.regular:
        result = merged_levels(with_prototype(w, x))
    else:
        result = _mixed(w, x)
    return moved_to(result, axis or ())


def moved_to(x: Value, places: Sequence[int]) -> Value:
    """`x` with its last axes moved to these places."""
    goes = [*(i for i in range(x.rank) if i not in places), *places]
    return transposed(x, [goes.index(place) for place in range(x.rank)])


def merged_levels(x: Value) -> Value:
    """A regular array with its items' axes as its own."""
    return x.as_form(x.form.element.shaped(*x.shape, *x.form.element.shape))


def all_axes(x: Value) -> Value:
    """A regular array with no nesting."""
    return x if x.simple else x.as_form(x.form.leaf.shaped(*x.form.axes))


def _mixed(w: Context, x: Value) -> Value:
    """Disclose of a list, whose rows are padded to one length."""
    if x.form.element.parts:
        return view(table_of_rows((*x.shape, *x.form.element.shape)), "{}", x)
    item = x.form.element
    if item.item and not item.rank:  # each is enclosed, and so was held as the array inside
        return x.as_form(holding(item.item, x.shape, listed=True))
    x, choices = _of_letters(w, x), item.choices
    leaf = join(choice.element for choice in choices)
    if x.form.element.regular and item.rank and (item.rank > 1 or item.item or assumes("mix")):
        return stacked(item.shaped(*x.shape, *item.shape), x)  # NumPy raises unless they are alike
    if not leaf.scalar or max(choice.rank for choice in choices) != 1:
        raise Refused("Disclose (⊃) of a ragged array that is not a list of rows")
    if len(choices) > 1 and not x.items:
        x = w.shared(x)
        w.check(py("any(map(np.ndim, {}))", x), "if all the items are scalars, APL adds no axis")
    return new(leaf.shaped(*x.shape, None).with_fill(), "mix({})", x)


def _of_letters(w: Context, x: Value) -> Value:
    """A list, with any str in it as an ndarray."""
    if any(form.is_str for form in x.form.inner):
        return as_list(w, x, join(replace(form, is_str=False) for form in x.form.inner))
    return x


@rule(ap.enlist, ragged=True)
def enlist(w: Context, x: Value) -> Value:
    if x.regular:
        return x.ravelled or apply(w, ap.ravel, all_axes(x))
    if x.items or x.form.parts or not x.rank:
        *others, result = [apply(w, ap.enlist, item) for item in w.items(x)]
        for other in reversed(others):
            result = apply(w, ap.catenate, other, result)
    else:
        item = x.form.element
        if not (item.simple and item.rank == 1):
            x = as_list(w, apply(w, derived(ap.each, ap.enlist), x))
        result = _end_to_end(x)
    if not result.simple:
        raise Refused("an array of both characters and numbers")
    return result


def _end_to_end(x: Value) -> Value:
    """A list of simple vectors as one."""
    form = x.form.element.shaped(Length())
    if x.form.element.is_str:
        return new(form.with_strings(), '"".join({})', x)
    if least(x.shape[0]) or assumes("APL's ∊ joins no vectors too, where np.concatenate needs one"):
        return new(form, "np.concatenate({})", x)
    return new(form, f"np.concatenate([np.empty(0, {form.kind.__name__}), *{{}}])", x)


@rule(ap.partition)
def partition(w: Context, marks: Value, x: Value, axis: Axis = None) -> Value:
    if x.rank != 1:
        raise Refused("Partition (⊂) of anything but a vector")
    marks = cast(marks, int) if marks.kind is float else marks
    form = holding(x.form.shaped(None), (None,), listed=True)
    return new(form, "partition({}, {})", marks.loose, x)
