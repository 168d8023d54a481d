"""Dyalog's operators."""

from dataclasses import replace

import aplish as ap

from ..applying import ANY_ARGUMENTS, FEW_ITEMS, apply, rule
from ..context import Context, example_of
from ..converting import converted
from ..known.forms import LONGEST, Form, Length, holding, join
from ..known.state import MOST_PASSES, widened
from ..known.values import UNKNOWN, Refused, Value, cast, checked_to_fit, new, shape_code, view
from ..known.verbs import Verb, derived
from .dyalog_functions import cells, index_of_cells, mixed
from .indexing import indexed
from .logic import is_boolean
from .operators import as_function, giving_form, item_by_item
from .structure import as_vector, numbered_places


@rule(ap.beside, **ANY_ARGUMENTS)
def beside(w: Context, f: Verb, g: Verb, *arguments: Value) -> Value:
    return apply(w, f, *arguments[:-1], apply(w, g, arguments[-1]))


@rule(ap.bind, **ANY_ARGUMENTS)
def bind(w: Context, left: Verb | Value, right: Verb | Value, x: Value) -> Value:
    if isinstance(left, Value):
        return apply(w, right, left, x)
    assert isinstance(right, Value)
    return apply(w, left, x, right)


@rule(ap.atop, **ANY_ARGUMENTS)
def atop(w: Context, f: Verb, g: Verb, *arguments: Value) -> Value:
    return apply(w, f, apply(w, g, *arguments))


@rule(ap.over, **ANY_ARGUMENTS)
def over(w: Context, f: Verb, g: Verb, *arguments: Value) -> Value:
    return apply(w, f, *[apply(w, g, x) for x in arguments])


@rule(ap.behind, **ANY_ARGUMENTS)
def behind(w: Context, f: Verb, g: Verb, *arguments: Value) -> Value:
    a, b = arguments if len(arguments) == 2 else [w.shared(arguments[0])] * 2
    return apply(w, g, apply(w, f, a), b)


@rule(ap.constant, **ANY_ARGUMENTS)
def constant_function(w: Context, value: Value, *arguments: Value) -> Value:
    return value


@rule(ap.inner_product, ragged=True)
def inner_product(w: Context, f: Verb, g: Verb, a: Value, b: Value) -> Value:
    if f.is_scalar and g.is_scalar and a.simple and b.simple:
        return apply(w, derived(ap.inner, f, g), a, b)
    rows = cells(w, as_vector(w, a), 1)
    columns = apply(w, Verb(ap.enclose, axis=(0,)), as_vector(w, b))
    pairs = apply(w, derived(ap.outer, derived(ap.each, g)), rows, columns)
    return apply(w, derived(ap.reduce, f), apply(w, ap.disclose, pairs))


@rule(ap.rank, all_at_once=True, ragged=True)
def rank(w: Context, f: Verb, ranks: Value, *arguments: Value) -> Value:
    # Of three ranks, the first is for a lone argument. Fewer are repeated, counting from the right.
    lone, left, right = (w.fixed(ranks) * 3)[-3:]
    parts = []
    for x, n in zip(arguments, [left, right] if len(arguments) == 2 else [lone], strict=True):
        parts.append(cells(w, x, int(min(n, x.rank) if n >= 0 else max(x.rank + n, 0))))
    if all(x.rank for x in parts):  # Dyalog insists that there are as many cells in each
        parts = [x.as_form(replace(x.form, shape=parts[-1].shape)) for x in parts]
    return mixed(w, apply(w, derived(ap.each, f), *parts))


@rule(ap.key, ragged=True)
def key(w: Context, f: Verb, keys: Value, values: Value | None = None) -> Value:
    keys = w.shared(keys, "keys")
    values = values and w.shared(values, "values")
    owners = replace(index_of_cells(w, keys, keys), offset=0)
    group = Form((None,), int, 0, LONGEST)
    groups = new(holding(group, (None,), listed=True), "groups({})", owners)

    def of_group(places: Value) -> Value:
        places = places.as_form(replace(group, shape=(Length(1),))).plus(w.origin)
        own = _major(w, keys, apply(w, ap.first, places))
        return apply(w, f, own, _major(w, values, places) if values else places)

    return mixed(w, item_by_item(w, of_group, groups))


def _major(w: Context, x: Value, index: Value) -> Value:
    """The major cells of `x` at `index`."""
    return indexed(w, x, [index, *[None] * (x.rank - 1)])


@rule(ap.stencil)
def stencil(w: Context, f: Verb, sizes: Value, x: Value) -> Value:
    widths = [int(n) for n in w.fixed(sizes)]
    are_odd = sizes.rank <= 1 and all(n % 2 for n in widths)
    if not (are_odd and x.simple and len(widths) == x.rank):
        raise Refused("Stencil (⌺) with anything but an odd size for each axis of a simple array")
    margins = [(n // 2,) * 2 for n in widths]
    margin = str(margins[0][0] if len(set(widths)) == 1 else margins)
    blank = ', constant_values=" "' if x.is_text else ""
    leaf = x.form.with_fill()
    template = f"sliding_window_view(np.pad({{}}, {margin}{blank}), {{}})"
    windows = new(holding(leaf.shaped(*widths), x.shape), template, x, shape_code(widths))
    padding = view(Form((len(widths),)), "{}", "⍺")  # is not Python, and must go unused
    result = apply(w, derived(ap.each, derived(ap.bind, padding, f)), windows)
    if "⍺" in result.text:
        raise Refused("Stencil (⌺) with a function that uses the padding")
    return replace(mixed(w, result), shares=frozenset([UNKNOWN]), is_new=False)


@rule(ap.at)
def at(w: Context, new_items: Verb | Value, where: Verb | Value, *arguments: Value) -> Value:
    x = w.shared(arguments[-1])
    chooser = w.shared(apply(w, where, x) if isinstance(where, Verb) else where)
    if not (x.simple and chooser.simple) or chooser.rank > x.rank:
        raise Refused("At (@) on a nested array, or at nested indices")

    def select(a: Value) -> Value:
        if isinstance(where, Value):
            return _major(w, a, chooser)
        if chooser.rank != x.rank:
            raise Refused("At (@) with a mask of lower rank")
        return view(a.form.shaped(None), "{}[{}]", a, cast(chooser, bool))

    items = new_items
    if isinstance(items, Verb):
        items = apply(w, items, *arguments[:-1], select(x))
    item = join([x.form.element, items.form.element])
    if not item.scalar or items.rank not in (0, select(x).rank):
        raise Refused("At (@) with items of another kind or rank")
    if isinstance(where, Verb) and not items.rank:
        return new(item.shaped(*x.shape), "np.where({}, {}, {})", chooser, checked_to_fit(items), x)
    places = select(numbered_places(w, x))
    return new(
        item.shaped(*x.shape), "amend({}, {}, {})", x, places.loose, checked_to_fit(items).loose
    )


@rule(ap.iterate, ragged=True)
def iterate(w: Context, f: Verb, times: Value, *arguments: Value) -> Value:
    n, x = w.count(times), arguments[-1]
    step = derived(ap.bind, w.shared(arguments[0]), f) if len(arguments) == 2 else f
    if n.low < 0 and (n.high < 0 or example_of(n) < 0):
        return _undone(w, step, n, x)
    if isinstance(n.literal, int) and n.literal <= FEW_ITEMS:
        for _ in range(n.literal):
            x = apply(w, step, x)
        return x
    if is_boolean(n):
        x = w.shared(x)
        changed = w.inside(lambda: apply(w, step, x))
        form = join([x.form, changed.form])
        return view(form, "{} if {} else {}", converted(w, changed, form), n, converted(w, x, form))
    function, form = _settled(w, step, x)
    return view(form, "iterate({}, {}, {})", function, n, converted(w, x, form))


def _undone(w: Context, f: Verb, n: Value, x: Value) -> Value:
    """`f⍣¯1`. The only inverse that is written is `base∘⊥⍣¯1`, the digits of a number."""
    match f:
        case Verb(ap.bind, (Value() as base, Verb(ap.decode))) if n.literal == -1 and not base.rank:
            if base.kind is x.kind is int and x.simple:
                form = Form((None, *x.shape), int, 0, base.high - 1)
                return new(form, "digits({}, {})", base, checked_to_fit(x))
    raise Refused("an inverse (⍣¯1)")


@rule(ap.until, ragged=True)
def until(w: Context, f: Verb, is_done: Verb, *arguments: Value) -> Value:
    x = arguments[-1]
    step = derived(ap.bind, w.shared(arguments[0]), f) if len(arguments) == 2 else f
    function, form = _settled(w, step, x)
    test, _ = as_function(w, is_done, form, form)
    return view(form, "until({}, {}, {})", function, test, converted(w, x, form))


def _settled(w: Context, f: Verb, x: Value) -> tuple[Value, Form]:
    """To apply `f` repeatedly: a Python function for it, and one form for `x` and every result."""
    form = x.form
    for _ in range(MOST_PASSES):
        grown = widened(join([form, as_function(w, f, form)[1].form]), form)
        if grown == form:
            return as_function(w, giving_form(f, form), form)[0], form
        form = grown
    raise Refused("a Power (⍣) whose results keep changing in rank or depth")
