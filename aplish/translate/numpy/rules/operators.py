"""Each, and the operators that are built on it.

An Each is first tried on all the items at once: the function is applied to one Value that stands
for any item, with the array's axes as its `each_axes`. So `+/¨x` is `x.sum(axis=1)`. If some rule
cannot do that, it raises `OneAtATime`, and the Each is written as a comprehension.
"""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace

import aplish as ap

from ...emit.code import Code, code
from ..applying import ANY_ARGUMENTS, OneAtATime, apply, rule
from ..context import Context
from ..converting import not_a_tuple
from ..known.conditions import assumes, is_idiomatic
from ..known.forms import NOTHING, Dim, Form, Length, Shape, holding
from ..known.values import (
    UNKNOWN,
    Argument,
    Refused,
    Value,
    apl_error,
    array_of,
    as_letters,
    as_string,
    comma_list,
    constant,
    new,
    py,
    storable,
    subscripted,
    view,
)
from ..known.verbs import Verb, derived
from .broadcasting import broadcast_shape, with_singles_as_scalars
from .structure import with_new_axis


@rule(ap.commute, **ANY_ARGUMENTS)
def commute(w: Context, f: Verb, *arguments: Value) -> Value:
    a, b = arguments if len(arguments) == 2 else [w.shared(arguments[0])] * 2
    return apply(w, f, b, a)


@rule(ap.each, all_at_once=True, ragged=True)
def each(w: Context, f: Verb, *arguments: Value) -> Value:
    if len(arguments) == 2:
        arguments = with_singles_as_scalars(w, *arguments)
    rank = max(x.rank for x in arguments)
    if f.has_each_axes:
        raise OneAtATime
    if rank and all(x.regular for x in arguments):
        with contextlib.suppress(OneAtATime), w.attempt():
            opened = [_any_item(x, 0, rank - x.rank) for x in arguments]
            return _all_results(apply(w, f, *opened), opened, rank)
    return item_by_item(w, lambda *items: apply(w, f, *items), *arguments)


@rule(ap.outer, all_at_once=True, ragged=True)
def outer(w: Context, f: Verb, a: Value, b: Value) -> Value:
    if not (a.rank and b.rank):
        return apply(w, derived(ap.each, f), a, b)
    if f.has_each_axes:
        raise OneAtATime
    if a.regular and b.regular:
        with contextlib.suppress(OneAtATime), w.attempt():
            opened = [_any_item(a, 0, b.rank), _any_item(b, a.rank, 0)]
            return _all_results(apply(w, f, *opened), opened, a.rank + b.rank)
    if a.each_axes or b.each_axes:
        raise OneAtATime
    a, b = w.measurable(a), w.shared(b)
    mark = Length()
    (x, xs), (y, ys) = loop_through(w, a, "a"), loop_through(w, b, "b")
    result = w.inside(lambda: apply(w, f, x, y))
    clauses = code("for ", x.core, " in ", xs, " for ", y.core, " in ", ys)
    return collected(w, result, clauses, [a, b], mark)


@rule(ap.inner, ragged=True)
def inner(w: Context, f: Verb, g: Verb, a: Value, b: Value) -> Value:
    rows = apply(w, Verb(ap.enclose, axis=tuple(range(a.rank))[-1:]), a)
    columns = apply(w, Verb(ap.enclose, axis=tuple(range(b.rank))[:1]), b)
    pairs = apply(w, derived(ap.outer, g), rows, columns)
    return apply(w, derived(ap.each, derived(ap.reduce, f)), pairs)


def _any_item(x: Value, before: int, after: int) -> Value:
    """The Value that stands for any item of `x`. The axes of `x` are added to its `each_axes`.

    So many axes of length 1 go `before` and `after` them, to broadcast against another argument's.
    """
    if not x.rank and not x.each_axes:
        return x.as_form(x.form.item) if x.form.item else x
    before = before if x.each_axes else 0
    subscripts = ["None"] * before + [":"] * x.rank + ["None"] * after
    item = subscripted(x.form.element, x, *subscripts)
    each_axes = (*x.each_axes, *[1] * before, *x.shape, *[1] * after)
    return replace(item, each_axes=each_axes, made=None, shares=x.shares)


def _all_results(result: Value, opened: Sequence[Value], rank: int) -> Value:
    """The array of results, of this `rank`, where `result` stands for any one of them.

    Its `each_axes` must be the arguments'. They are not if the function ignored an argument.
    """
    wanted = broadcast_shape(opened[0].each_axes, opened[-1].each_axes)
    given = {n for x in opened for n in x.each_axes}
    if len(result.each_axes) != len(wanted) or not result.regular:
        raise OneAtATime
    for m, n in zip(result.each_axes, wanted, strict=True):
        if m != n and (m in given or n in given):
            raise OneAtATime
    each_axes, shape = result.each_axes[:-rank], result.each_axes[-rank:]
    return replace(result.as_form(holding(result.form, shape)), each_axes=each_axes)


def item_by_item(w: Context, body: Callable[..., Value], *arguments: Value) -> Value:
    """`body` of each item, or of each pair of items, one at a time."""
    arrays = [x for x in arguments if x.rank]
    if not arrays:
        return apply(w, ap.enclose, body(*(w.items(x)[0] for x in arguments)))
    if any(x.each_axes for x in arguments):
        raise OneAtATime
    arguments = tuple(x if x.rank == 1 else w.shared(x) for x in arguments)
    tuple_lengths = [len(x.form.parts) for x in arrays if x.form.parts]
    if tuple_lengths:
        return array_of([body(*items) for items in _paired(w, arguments, tuple_lengths[0])])
    mark = Length()
    loops = [loop_through(w, x, name) for x, name in zip(arguments, "ab", strict=False)]
    result = w.inside(lambda: body(*(item for item, _ in loops)))
    looped = [loop for loop, x in zip(loops, arguments, strict=True) if x.rank]
    names, source = comma_list([item.core for item, _ in looped]), in_step(*(s for _, s in looped))
    model = next(x for x in arguments if x.rank)
    if len(looped) == 2 and arguments[0].shape != arguments[1].shape:
        model = model.as_form(model.form.shaped(*broadcast_shape(*(x.shape for x in arguments))))
    return collected(w, result, code("for ", names, " in ", source), [model], mark)


def in_step(*sources: Argument) -> Code:
    """What a comprehension goes through. With one item against many, APL would repeat the one."""
    if not sources[1:]:
        return comma_list(sources)
    reason = "APL pairs a lone item with each of the others, where zip stops"
    is_plain = assumes(reason, mends=False)
    return py("zip({})" if is_plain else "zip({}, strict=True)", comma_list(sources))


def _paired(w: Context, arguments: Sequence[Value], count: int) -> list[tuple[Value, ...]]:
    """The arguments' items, paired up, where one argument is a tuple of `count` items."""
    columns = []
    for x in arguments:
        items = w.items(w.with_length(x, count, "the code is for as many items as the strand has"))
        columns.append(items * count if len(items) == 1 else items)
    if any(len(column) != count for column in columns):
        raise apl_error("LENGTH")
    return list(zip(*columns, strict=True))


def loop_through(w: Context, x: Value, wish: str) -> tuple[Value, Code]:
    """A loop variable for the items of `x`, and what it goes through."""
    if not x.rank:
        return w.items(x)[0], x.code
    x = not_a_tuple(w, x)
    is_range = x.arange_size and x.simple and x.rank == 1
    is_count = is_range or (x.simple and x.kind is int and x.known is not None)
    name = w.fresh("i", "j", "k") if is_count else w.fresh(*names_for(x.form.element), wish, "x")
    item = replace(view(x.form.element, "{}", name), shares=x.shares | {UNKNOWN})
    if is_range:
        offset = x.offset if is_idiomatic() else 0
        return replace(item, python=True, offset=offset), counting_through(x.plus(-offset))
    if x.string:
        return replace(item, python=True), x.string.code
    if x.items and x.rank == 1:
        return replace(item, python=all(each.python for each in x.items)), x.loose
    return item, apply(w, ap.ravel, x).code


def names_for(item: Form) -> list[str]:
    """What a reader would call any one of such items."""
    if item.simple and item.kind is str and item.rank < 2:
        return ["word" if item.rank else "letter", "item"]
    return ["row", "item"] if item.simple and item.rank == 1 else ["item"]


def counting_through(x: Value) -> Code:
    """The `range` for what `⍳` gave."""
    assert x.arange_size
    return range_of(constant(x.offset), x.arange_size.plus(x.offset))


def range_of(start: Value, stop: Value, step: int = 1) -> Code:
    if step != 1:
        return py("range({}, {}, {})", start, stop, step)
    return py("range({})", stop) if start.literal == 0 else py("range({}, {})", start, stop)


def collected(w: Context, item: Value, clauses: Code, models: list[Value], mark: Length) -> Value:
    """The comprehension `[item clauses]`, with the shapes of the `models` as its own.

    `mark` is a Length that was made just before the loop. If all the lengths of `item` are older,
    they are the same on every pass, and the result is an ndarray. Otherwise it is a list.
    """
    shape: Shape = sum((x.shape for x in models), ())
    if item.form == NOTHING:
        return new(NOTHING, "[{}]", code(item.code, " ", clauses))

    def is_earlier(n: Dim) -> bool:
        return not isinstance(n, Length) or n.serial < mark.serial

    if item.items and item.shape == (1,) and item.simple:
        flat = collected(w, item.items[0], clauses, models, mark)
        column = with_new_axis(flat, flat.rank).as_form(holding(item.form, shape))
        return replace(column, ravelled=flat if flat.rank == 1 else None)
    item = as_string(item) if len(shape) == 1 else as_letters(item)
    # A table has to be an ndarray. If the example's items are alike, np.stack can check the rest.
    is_table = len(shape) > 1 and not (w.expected is not None and w.expected.ragged)
    if not (item.regular and (is_table or all(map(is_earlier, item.form.axes)))):
        if len(shape) > 1:
            raise Refused("a table of items that may differ in shape")
        form = holding(item.form, shape, listed=True)
        return replace(new(form, "[{}]", code(item.code, " ", clauses)), shares=item.shares)
    item = storable(item)
    form, items = holding(item.form, shape), code("[", item.loose, " ", clauses, "]")
    if item.form.scalar:
        dtype = "" if item.kind is float else f", {item.kind.__name__}"
        result = new(form, f"np.array({{}}{dtype})", items)
    else:
        result = stacked(form, items)
    if len(shape) == 1:
        return result
    lengths = [n for x in models for n in w.lengths(x)]
    cell = [w.known_length(n) for n in item.form.axes]
    if cell.count(None) > 1:
        raise Refused("a table of tables whose shape is not known")
    lengths += [n or constant(-1) for n in cell]
    table = new(form, "{}.reshape({})", result, w.shape_of(lengths))
    return table.computed_as(Verb(ap.reshape), result)


def stacked(form: Form, items: Argument) -> Value:
    """A list of arrays of one shape, as an ndarray."""
    is_plain = assumes("with no items, APL still knows the shape of one", mends=False)
    return new(form, "np.array({})" if is_plain else "np.stack({})", items)
