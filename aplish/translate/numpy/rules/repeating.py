"""Applying a function again and again, each time to its last result, as Reduce and Power do.

That is a `for` loop. Inside a comprehension, where no statement can go, it is `functools.reduce`.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...emit.code import Code, compound, simple
from ..context import Context
from ..converting import converted, with_strings
from ..known.forms import join
from ..known.state import MOST_PASSES, widened
from ..known.templates import lambda_
from ..known.values import UNKNOWN, Refused, Value, view

Repeat = Callable[[Value], Value]  # gives the next result from the last


def settled(w: Context, repeat: Repeat, start: Value, name: str) -> tuple[Value, Value]:
    """The variable `name`, in one form that holds `start` and every result; and the next result."""
    form = start.form
    for _ in range(MOST_PASSES):
        last = replace(view(form, "{}", name), shares=start.shares | {UNKNOWN})
        names = set(w.temporaries)
        result = w.inside(partial(repeat, last))
        grown = widened(join([form, result.form]), form)
        if grown == form:
            result = w.inside(partial(converted, w, result, last.form))
            return replace(last, shares=last.shares | result.shares), result
        form, w.temporaries = grown, names
    raise Refused("a function whose results keep changing in rank or depth as it is repeated")


def repeated(w: Context, repeat: Repeat, start: Value, item: str, items: Code) -> Value:
    """The last result, after one call of `repeat` for each `item` of the `items`."""
    start, name = with_strings(w, start), w.fresh("result", "z")
    last, result = settled(w, repeat, start, name)
    start = converted(w, start, last.form)
    if w.inline:
        function = lambda_([name, item], result.code)
        whole = view(last.form, "functools.reduce({}, {}, {})", function, items, start)
        return replace(whole, shares=last.shares)
    w.before.append(simple(name, " = ", start.code))
    w.before.append(compound(f"for {item} in ", items, body=[simple(name, " = ", result.code)]))
    return last
