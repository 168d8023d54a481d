"""Brackets, and the primitives that choose items by their indices."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

import aplish as ap

from ...emit.code import Code, code
from ..applying import apply, arguments_of, rule
from ..context import Context
from ..known.conditions import assumes
from ..known.forms import join
from ..known.values import (
    Argument,
    Refused,
    Value,
    apl_error,
    array_of,
    as_letters,
    cast,
    comma_list,
    new,
    py,
    subscripted,
    view,
)
from ..known.verbs import BRACKETS, Axis
from ..patterns import as_idiom


def between(start: Value | None, stop: Value | None) -> Code:
    """The slice `start:stop`."""
    return code(start.code if start else "", ":", stop.code if stop else "")


def position(w: Context, index: Value) -> Value:
    """An index as NumPy takes it: a whole number that counts from 0."""
    if not index.simple or (index.is_text and index.size != 0):
        raise Refused("an index that is not a simple number")
    match arguments_of(index, ap.plus):  # `x[⎕IO+b]` chooses by a Boolean
        case (one, choice) if one.literal == w.origin and choice.kind is bool:
            return cast(choice, int)
    return cast(index, int).plus(-w.origin)


def subscript(w: Context, index: Value | None) -> Argument:
    """One subscript in brackets. APL insists that `x[⍳n]` stays inside, so it is a slice."""
    if index is None:
        return ":"
    if index.arange_size and index.simple and index.offset == w.origin:
        return between(None, index.arange_size)
    return position(w, index).loose


def indexed(w: Context, x: Value, indices: Sequence[Value | None]) -> Value:
    """`x[i;j]`."""
    x, pairs = as_letters(x), indices[0] if len(indices) == 1 else None
    if pairs and pairs.form.item and pairs.form.item.simple and x.regular:
        return _scattered(w, x, pairs)
    if len(indices) != x.rank:
        raise apl_error("RANK")
    if x.rank == 1 and (only := indices[0]):
        result = as_idiom(w, BRACKETS, x, only) or _from_vector(w, x, only)
        if result:
            return result
    shapes = [index.shape if index else (n,) for index, n in zip(indices, x.shape, strict=True)]
    form = x.form.shaped(*sum(shapes, ()))
    chosen = [index for index in indices if index]
    arrays = [index for index in chosen if index.rank]
    if len(chosen) == 1 or not arrays or (len(arrays) == 1 and len(chosen) == x.rank):
        result = subscripted(form, x, *(subscript(w, index) for index in indices))
        is_copy = any(not index.arange_size for index in arrays)  # as NumPy indexes by an array
        return replace(result, shares=frozenset()) if is_copy else result
    if all(index and index.rank == 1 for index in indices):
        grid = py("np.ix_({})", comma_list([position(w, index).loose for index in chosen]))
        return subscripted(form, x, grid)
    for axis, index in reversed(list(enumerate(indices))):  # NumPy would pair the arrays up
        x = subscripted(form, x, *[":"] * axis, subscript(w, index))
    return replace(x, made=None)


def _scattered(w: Context, x: Value, places: Value) -> Value:
    """Dyalog's `m[(1 2)(3 1)]`, where an item has an index for each axis. NumPy wants columns."""
    form = places.form.leaf.shaped(*places.shape, x.rank)
    table = places.as_form(form) if places.regular else new(form, "np.array({})", places)
    table = w.shared(table, "places")
    w.check(py("{}.shape[-1] == {}", table.core, x.rank), "a shorter index chooses a whole cell")
    columns = "tuple({}.T)" if places.rank < 2 else "tuple(np.moveaxis({}, -1, 0))"
    x = replace(x, computation=None)  # a str cannot take a tuple
    return subscripted(x.form.shaped(*places.shape), x, py(columns, position(w, table)))


def _from_vector(w: Context, x: Value, index: Value) -> Value | None:
    """`x[index]`, where `x` is a list, or either one has its items written out."""
    if isinstance(index.literal, int) and (x.items or x.form.parts):
        with contextlib.suppress(IndexError):
            return apply(w, ap.enclose, w.items(x)[index.literal - w.origin])
    items = x.items or ()
    are_python = all(i.python and i.form.layout == x.form.element.layout for i in items)
    if items and are_python and index.form.scalar:
        form = join(item.form for item in items)
        return new(form, "[{}][{}]", comma_list(items), position(w, index), python=True)
    if index.items and index.rank == 1 and len(index.items) <= 2 and index.known is None:
        x = w.shared(x) if index.items[1:] else x
        return array_of([w.items(indexed(w, x, [i]))[0] for i in index.items])
    if index.items and index.shape == (1,):
        return array_of(w.items(indexed(w, x, index.items)))
    if not x.regular and index.rank == 1:
        name, x = w.fresh("i"), w.shared(x)
        template = "[{0}[{1}] for {1} in {2}]"
        return view(x.form.shaped(*index.shape), template, x, name, position(w, index).loose)
    if not x.regular and index.rank:
        raise Refused("a ragged table")
    return None


@rule(ap.index, ragged=True)
def index(w: Context, indices: Value, x: Value, axis: Axis = None) -> Value:
    axes = range(x.rank) if axis is None else axis
    indices = indices.of_length(len(axes))  # as APL insists
    if len(items := w.items(indices)) != len(axes):
        raise apl_error("RANK")
    chosen = dict(zip(axes, items, strict=True))
    return indexed(w, x, [chosen.get(i) for i in range(x.rank)])


@rule(ap.pick, ragged=True)
def pick(w: Context, path: Value, x: Value) -> Value:
    for step in w.items(path):
        chosen = indexed(w, x, w.items(step.of_length(x.rank)))  # as APL insists
        x = replace(w.items(chosen)[0], made=chosen.made)
    return x


@rule(ap.first, all_at_once=True, ragged=True)
def first(w: Context, x: Value) -> Value:
    """An empty list, or an empty array of arrays, raises an IndexError for want of a prototype."""
    if x.items or not x.rank:
        return w.items(x)[0]
    has_items = all(w.knows(w.length(x, i), "> 0") for i in range(x.rank))
    if x.simple and not x.each_axes and not has_items and not assumes("first"):
        return new(x.form.element.with_fill(), "first({})", x)
    return subscripted(x.form.parts[0] if x.form.parts else x.form.element, x, *[0] * x.rank)
