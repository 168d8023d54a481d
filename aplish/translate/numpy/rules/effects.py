"""The primitives that have effects: they draw random numbers, make a record or raise an error."""

from collections.abc import Sequence

import aplish as ap

from ....more.formatting import string_of
from ...emit.code import code, compound, quoted, simple
from ..applying import apply, rule
from ..context import Check, Context
from ..known.forms import INT64, NOTHING, RECORD, Form, least
from ..known.values import Fails, Refused, Value, cast, checked_to_fit, new, py


@rule(ap.roll)
def roll(w: Context, sides: Value) -> Value:
    sides = checked_to_fit(cast(sides, int))
    form = sides.form.with_leaf(int, w.origin, sides.high + w.origin - 1)
    return new(form, "roll({})", sides, offset=w.origin)


@rule(ap.deal)
def deal(w: Context, count: Value, size: Value) -> Value:
    k, n = w.count(count), w.count(size)
    form = Form((w.dim(k),), int, w.origin, min(n.high, INT64) + w.origin - 1)
    return new(form, "deal({}, {})", k, n, offset=w.origin)


@rule(ap.random)
def random(w: Context, sides: Value) -> Value:
    if sides.high > 0 or not sides.simple:
        return apply(w, ap.roll, sides)
    return new(sides.form.with_leaf(float, 0, 1), "fractions(np.shape({}))", sides)


@rule(ap.record)
def record(w: Context, names: Value) -> Value:
    if names.size != 0:
        raise Refused("a ⎕NS of a computed argument")
    return new(RECORD, "SimpleNamespace()")


@rule(ap.signal, ap.simulate_event, ragged=True)
def signal(w: Context, *arguments: Value) -> Value:
    """No error is trapped, so it only matters that the module raises one."""
    return signal_if(w, arguments[-1], arguments)


def signal_if(
    w: Context, event: Value, messages: Sequence[Value], count: Value | None = None
) -> Value:
    """Raise unless `event` is empty, or the one `count` that it was repeated by is 0.

    The reason that is given is the first of the `messages` that is a text, written out.
    """
    texts = [a for x in messages if (a := x.known) is not None and a.text]
    message = string_of(texts[0]) if texts else "APL signals an error"
    if all(map(least, event.shape)):
        raise Fails("ValueError", message)
    happens = w.items(count)[0] if count and count.size == 1 else w.length(event)
    if w.inline:
        w.before.append(Check(py("not {}", happens), reasons=[message]))
    else:
        error = simple("raise ", py("ValueError({})", quoted(message)))
        w.before.append(compound("if ", happens.code, body=[error]))
    return Value(NOTHING, code())
