"""A value in another form: for a variable that paths set differently, and for a list's items.

After `z←0` on one path and `z←0.5×v` on another, `z` may have either of two forms. `converted`
makes forms agree where they can. Where they cannot, `split` writes a rule once for each.
"""

import contextlib
import functools
from collections.abc import Callable
from dataclasses import replace

from ..emit.code import Code
from .context import Context
from .known.forms import Form, join, merge
from .known.values import (
    Fails,
    Refused,
    Value,
    array_of,
    as_letters,
    as_python,
    as_string,
    cast,
    form_of_any_item,
    new,
    py,
    view,
)


class Blurred(Exception):
    """It matters whether a number is a scalar or a vector, and the Python cannot tell."""


class _TakeBack(Exception):
    """Ends an `attempt` that was made only to see what it would write."""


def split(w: Context, write: Callable[..., Value], *arguments: Value) -> Value:
    """Write for each form that an argument may have, and choose between them as the code runs."""
    at, x = next((i, x) for i, x in enumerate(arguments) if x.form.either)
    if x.form.blurred:
        return _for_both_ranks(w, lambda one: write(*arguments[:at], one, *arguments[at + 1 :]), x)
    x = w.shared(x)
    choices = sorted(x.form.either, key=lambda choice: choice.regular)
    if len(set(map(_test_for, choices))) < len(choices):
        raise Refused("a value whose kind or nesting depends on the path taken")
    others = [x if other is arguments[at] else w.shared(other) for other in arguments]
    branches = []
    for choice in choices:
        test = py(_test_for(choice), x)
        decided = [*others[:at], x.as_form(choice), *others[at + 1 :]]
        try:
            branches.append((test, w.inside(functools.partial(write, *decided))))
        except Fails as failure:
            if choice is choices[-1] and not branches:
                raise
            w.check(py("not {}", test), failure.args[1])
    return _chosen(w, branches)


def _test_for(form: Form) -> str:
    """The template of a test that a value has this form, and not another that it might have."""
    return f"np.ndim({{}}) == {len(form.axes)}" if form.regular else "isinstance({}, list | tuple)"


def _chosen(w: Context, branches: list[tuple[Code, Value]]) -> Value:
    """The value of the first branch whose test holds. Branches that read alike need no test."""
    if any(result.form.blurred for _, result in branches):
        raise Blurred
    form = join(result.form for _, result in branches)
    *others, (_, whole) = [
        (test, w.inside(functools.partial(converted, w, result, form))) for test, result in branches
    ]
    for test, result in reversed(others):
        if not result.is_like(whole):
            whole = view(form, "{} if {} else {}", result, test, whole)
    return replace(view(form, "{}", whole), computation=whole.computation)


def _for_both_ranks(w: Context, write: Callable[[Value], Value], x: Value) -> Value:
    """Write for a blurred number as a vector and as a scalar. Both must give the same Python."""
    number = as_scalar(x)
    with contextlib.suppress(_TakeBack), w.attempt():
        of_vector = write(array_of([number]))
        raise _TakeBack
    result = write(number)
    if of_vector.form.layout == result.form.layout and of_vector.is_like(result):
        return result
    is_number = result.form.scalar or result.form.blurred
    if not (is_number and of_vector.items and of_vector.shape == (1,)):
        raise Blurred
    result = as_python(as_scalar(result))
    if not as_python(of_vector.items[0]).is_like(result):
        raise Blurred
    return replace(result, form=join([result.form, replace(result.form, shape=(1,), bare=True)]))


def as_scalar(x: Value) -> Value:
    """A blurred number, for a use in which its rank does not matter."""
    if not x.form.blurred:
        return x
    return replace(x, form=form_of_any_item(x))


def converted(w: Context, value: Value, wanted: Form) -> Value:
    """`value`, held as `wanted` says. `wanted` must be the `join` of its form with others."""
    form = value.form
    if wanted.covers(form):
        return value
    if form.blurred or wanted.blurred:
        raise Blurred
    if form.either:
        return split(w, lambda decided: converted(w, decided, wanted), value)
    target = next((choice for choice in wanted.choices if merge(form, choice)), form)
    if target.layout == form.layout:
        return value
    if form.shape == (0,) and (target.regular or target.is_str):
        value = array_of([], kind=target.leaf.kind)
    if target.is_str:
        return as_string(value)
    if target.regular:
        return cast(as_letters(value), target.leaf.kind)
    if target.parts:
        parts = zip(w.items(value), target.parts, strict=True)
        return array_of([converted(w, item, part) for item, part in parts])
    if not target.rank:
        return converted(w, w.items(value)[0], target.element).as_form(target)
    return as_list(w, value, target.element)


def with_strings(w: Context, x: Value) -> Value:
    """`x` as a variable holds it. In an idiomatic module, each word in it is a str."""
    return x if x.form.either else converted(w, x, x.form.with_strings())


def not_a_tuple(w: Context, x: Value) -> Value:
    """`x` as an ndarray or a list, which Python can go through whatever its length."""
    return as_list(w, x) if x.form.parts else x


def as_list(w: Context, x: Value, wanted: Form | None = None) -> Value:
    """A scalar or a vector as a list, whose items are held as `wanted` is."""
    item = wanted or x.form.element
    form = Form(x.shape or (1,), item=item.with_dims(lambda n: None), listed=True)
    if x.items is not None or x.rank == 0 or x.form.parts:
        items = [converted(w, each, item) for each in w.items(x)]
        result = view(form, f"[{', '.join(['{}'] * len(items))}]", *items)
        return replace(result, items=tuple(items), is_new=True)
    name = w.fresh("item")
    own = view(x.form.element, "{}", name)
    changed = w.inside(lambda: converted(w, own, item))
    if changed is own:
        w.temporaries.remove(name)
        return x.as_form(form) if x.form.listed else new(form, "list({})", x.string or x)
    return new(form, "[{} for {} in {}]", changed, name, x)
