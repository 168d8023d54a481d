"""Dyalog's operators."""

from dataclasses import replace

import aplish as ap

from ...emit.code import Code, code, compound, simple
from ..applying import ANY_ARGUMENTS, FEW_ITEMS, apply, rule
from ..context import Context, example_of
from ..converting import converted, with_strings
from ..known.conditions import assumes, is_idiomatic
from ..known.forms import LONGEST, NOTHING, TRUTH, Form, Length, holding, join
from ..known.templates import lambda_, mentions
from ..known.values import (
    UNKNOWN,
    Argument,
    Refused,
    Value,
    as_letters,
    cast,
    checked_to_fit,
    comma_list,
    constant,
    new,
    py,
    shape_code,
    subscripted,
    view,
)
from ..known.verbs import Verb, derived, is_primitive
from .dyalog_functions import cells, index_of_cells, mixed
from .indexing import indexed
from .logic import is_boolean
from .operators import collected, range_of
from .repeating import repeated, settled
from .search import keys_of
from .structure import NO_PROTOTYPE, as_vector, numbered_places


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
    """A comprehension over a dict of each key's places, or a Counter if `f` only counts them."""
    keys = w.insist_on_items(w.shared(keys, "keys"), 0, NO_PROTOTYPE)
    values = values and w.shared(values, "values")
    name, places, count = w.fresh("key"), w.fresh("places"), w.fresh("count")
    mark, size = Length(), Length(1)  # see `collected`
    hashed, own = _hashed(w, keys, name)
    group = new(Form((size,), int, w.origin, LONGEST), "np.array({})", places, offset=w.origin)
    if values and values.regular and values.rank == 1:  # NumPy takes a list of indices as it is
        group = replace(group, core=code(places))

    def of_group(length: Code) -> Value:
        """What `f` gives, where this is the Python for the size of the group."""
        w.recipes[size] = new(Form((), int, 1, LONGEST, equals=size), "{}", length, python=True)
        return apply(w, f, own, _major(w, values, group) if values else group)

    result = w.inside(lambda: of_group(code(count)))
    clauses = code(f"for {name}, {count} in ", py("Counter({}).items()", hashed))
    if mentions(result.text, places):  # so a count is not enough
        result = w.inside(lambda: of_group(py("len({})", places)))
        clauses = code(f"for {name}, {places} in ", py("{}.items()", _groups(w, hashed, name)))
    distinct = hashed.as_form(Form((Length(1),)))  # only its shape is used
    return mixed(w, collected(w, result, clauses, [distinct], mark))


def _hashed(w: Context, keys: Value, name: str) -> tuple[Value, Value]:
    """The major cells as keys for a dict, and the cell whose key is in the variable `name`."""
    items = cells(w, keys, keys.rank - 1) if keys.rank > 1 else keys
    if not (hashed := keys_of(w, items)):  # each stands for the first that is like it
        owners = replace(index_of_cells(w, keys, keys), offset=0)
        first = new(owners.form.element, "{}", name, offset=w.origin)
        return new(owners.form, "{}.tolist()", owners), _major(w, keys, first)
    form = items.form.element.with_strings()
    template = "{}" if form.scalar or form.is_str else f"np.array({{}}, {form.kind.__name__})"
    item = new(form, template, name, python=True)
    return hashed, item if keys.rank > 1 else apply(w, ap.enclose, item)


def _groups(w: Context, keys: Value, key: str) -> Value:
    """A dict of the places that have each key."""
    if w.inline or not is_idiomatic():
        return new(NOTHING, "grouped({})", keys)
    groups, i = w.kept(Value(NOTHING, code("{}")), "groups"), w.fresh("i", "j", "k")
    add = simple(f"{groups.text}.setdefault({key}, []).append({i})")
    w.before.append(compound(f"for {i}, {key} in ", py("enumerate({})", keys), body=[add]))
    return groups


def _major(w: Context, x: Value, index: Value) -> Value:
    """The major cells of `x` at `index`."""
    return indexed(w, x, [index, *[None] * (x.rank - 1)])


@rule(ap.stencil)
def stencil(w: Context, f: Verb, sizes: Value, x: Value) -> Value:
    widths = [w.shared(n, "width") for n in w.counts(sizes)]
    if not (sizes.rank <= 1 and x.simple and len(widths) == x.rank):
        raise Refused("Stencil (⌺) with anything but one size for each axis of a simple array")
    # Dyalog pads each side with (width - 1) // 2 fills.
    halves: list[Argument] = [
        py("{} // 2", n.plus(-1)) if n.low < n.high else int(n.low - 1) // 2 for n in widths
    ]
    margins = py("[{}]", comma_list([py("({0}, {0})", n) for n in halves]))
    margin = halves[0] if len({n.text for n in widths}) == 1 else margins
    shape = x.shape if all(n.low == n.high and n.low % 2 for n in widths) else (None,) * x.rank
    blank = ', constant_values=" "' if x.is_text else ""
    cell = x.form.with_fill().shaped(*map(w.dim, widths))
    template = f"sliding_window_view(np.pad({{}}, {{}}{blank}), {{}})"
    windows = new(holding(cell, shape), template, x, margin, shape_code(widths))
    padding = view(Form((len(widths),)), "{}", "⍺")  # is not Python, and must go unused
    result = apply(w, derived(ap.each, derived(ap.bind, padding, f)), windows)
    if "⍺" in result.text:
        raise Refused("Stencil (⌺) with a function that uses the padding")
    return replace(mixed(w, result), shares=frozenset([UNKNOWN]), is_new=False)


@rule(ap.at)
def at(w: Context, new_items: Verb | Value, where: Verb | Value, *arguments: Value) -> Value:
    x = w.shared(arguments[-1])
    chooser = w.shared(apply(w, where, x) if isinstance(where, Verb) else where)
    if not x.simple or chooser.rank > x.rank:
        raise Refused("At (@) on a nested array")

    def select(a: Value) -> Value:
        if isinstance(where, Value):
            return _major(w, a, chooser) if chooser.simple else indexed(w, a, [chooser])
        if chooser.rank != x.rank:
            raise Refused("At (@) with a mask of lower rank")
        return subscripted(a.form.shaped(None), a, cast(chooser, bool))

    items = new_items
    if isinstance(items, Verb):
        items = apply(w, items, *arguments[:-1], select(x))
    item = join([x.form.element, items.form.element])
    if not item.scalar or items.rank not in (0, select(x).rank):
        raise Refused("At (@) with items of another kind or rank")
    if isinstance(where, Verb) and not items.rank:
        return new(item.shaped(*x.shape), "np.where({}, {}, {})", chooser, checked_to_fit(items), x)
    form, items = item.shaped(*x.shape), checked_to_fit(as_letters(items))
    if not w.inline:
        copy = w.kept(new(form, "{}.copy()", x) if item.kind is x.kind else cast(x, item.kind), "z")
        target = select(copy.as_form(form))
        if target.is_part_of(copy):
            w.before.append(simple(target.code, " = ", items.loose))
            return copy.as_form(form)
    return new(form, "amend({}, {}, {})", x, select(numbered_places(w, x)).loose, items.loose)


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
    if n.low < 0:
        n = w.shared(n, "times")
        w.insist(n, ">= 0", "a negative power is the inverse")
    return repeated(w, lambda last: apply(w, step, last), x, w.fresh("_"), range_of(constant(0), n))


def _undone(w: Context, f: Verb, n: Value, x: Value) -> Value:
    """`f⍣¯1`. The only inverse that is written is `base∘⊥⍣¯1`, the digits of a number."""
    match f:
        case Verb(ap.bind, (Value() as base, Verb(ap.decode))) if n.literal == -1 and not base.rank:
            if base.kind is x.kind is int and x.simple:
                form = Form((None, *x.shape), int, 0, base.high - 1)
                return new(form, "in_base({}, {})", base, checked_to_fit(x))
    raise Refused("an inverse (⍣¯1)")


@rule(ap.until, ragged=True)
def until(w: Context, f: Verb, is_done: Verb, *arguments: Value) -> Value:
    x = arguments[-1]
    step = derived(ap.bind, w.shared(arguments[0]), f) if len(arguments) == 2 else f
    x, name = with_strings(w, x), w.fresh("new", "z")
    old, result = settled(w, lambda last: apply(w, step, last), x, w.fresh("old"))
    start = converted(w, x, old.form)
    latest = replace(view(result.form, "{}", name), shares=old.shares)
    are_floats = latest.regular and latest.kind is float
    is_fixed_point = are_floats and is_primitive(is_done, ap.match, ap.equal)
    if is_fixed_point and assumes("np.allclose broadcasts two shapes that APL's ≡ tells apart"):
        # ⎕CT is kept here: with plain ==, floats may go round in their last bits for ever.
        test = new(TRUTH, f"np.allclose({{}}, {{}}, rtol={w.tolerance}, atol=0)", latest, old)
    else:
        test = w.inside(lambda: apply(w, is_done, latest, old))
    if w.inline:
        functions = lambda_([old.text], result.code), lambda_([name, old.text], test.code)
        return replace(view(old.form, "until({}, {}, {})", *functions, start), shares=old.shares)
    leave = compound("if ", test.code, body=[simple("break")])
    body = [simple(name, " = ", result.code), leave, simple(old.code, " = ", name)]
    w.before += [simple(old.code, " = ", start.code), compound("while True", body=body)]
    return latest
