"""Take and Drop: a slice where one will do, and a helper where APL's rule is wider."""

from dataclasses import replace

import aplish as ap

from ...emit.code import Code
from ..applying import OneAtATime, apply, rule
from ..context import Context, example_of
from ..converting import not_a_tuple
from ..known.conditions import assumes, is_idiomatic
from ..known.forms import Dim, Length, least
from ..known.templates import text_of
from ..known.values import (
    Argument,
    Concatenated,
    Subscripted,
    Value,
    apl_error,
    array_of,
    new,
    py,
    shape_code,
    subscripted,
)
from ..known.verbs import Axis, Verb
from .arithmetic import is_negated
from .indexing import between
from .structure import axis_unless_first, resized, with_prototype

PADS = "APL's ↑ pads where a slice stops short"
NO_SLICE = "APL's ↑ is not this slice if the count is too large, 0 or of the other sign"
FROM_THE_END = "APL's ↓ drops a negative count from the end"

Slices = dict[int, tuple[Argument, Dim]]  # for each axis that is cut, the slice and the length left


def _with_axes(w: Context, counts: Value, x: Value, axis: Axis) -> tuple[dict[int, Value], Value]:
    """The count for each axis, and the array. A scalar is given an axis for each count."""
    if counts.each_axes or (x.each_axes and not x.rank):
        raise OneAtATime
    x = not_a_tuple(w, x)
    wanted = x.rank if axis is None else len(axis)
    if wanted:  # APL insists on this length
        counts = counts.of_length(wanted)
    numbers = w.counts(counts)
    if not x.rank and numbers:
        x = array_of(w.items(x), (1,) * len(numbers))
    if len(numbers) != (wanted or len(numbers)) or not set(axis or ()) <= set(range(x.rank)):
        raise apl_error("LENGTH")
    return dict(zip(map(int, axis or range(len(numbers))), numbers, strict=True)), x


def _sliced(x: Value, slices: Slices) -> Value:
    shape = [slices[i][1] if i in slices else n for i, n in enumerate(x.shape)]
    subscripts = [slices[i][0] if i in slices else ":" for i in range(x.rank)]
    return subscripted(x.form.shaped(*shape), x, *subscripts)


@rule(ap.take, all_at_once=True, selects=True, ragged=True)
def take(w: Context, counts: Value, x: Value, axis: Axis = None) -> Value:
    numbers, x = _with_axes(w, counts, x, axis)
    slices: Slices = {}
    for i, n in numbers.items():
        if n.form.equals is x.shape[i]:
            continue
        if found := _slice_for_take(w, n, x, i):
            slices[i] = found
        else:
            x = _padded(w, n, x, i)
    result = _sliced(x, slices)
    is_vector = x.rank == 1 and x.simple and not x.each_axes
    if is_vector and slices and numbers[0].literal in (1, -1):  # its one item is `x[0]` or `x[-1]`
        end = subscripted(x.form.element, x, 0 if numbers[0].literal == 1 else -1)
        return replace(result, items=(end,))
    return result


def _padded(w: Context, n: Value, x: Value, axis: int) -> Value:
    """Take on one axis, with fills where `x` runs out."""
    x = with_prototype(w, x)
    length = w.dim(apply(w, ap.magnitude, n)) if n.low >= 0 or n.high <= 0 else None
    form = resized(x, axis, length).with_fill()
    place = axis_unless_first(len(x.each_axes) + axis)
    amount, backwards = _amount(w, n)
    is_plain = (x.string or (x.ndim == x.rank and not x.is_text)) and is_idiomatic()
    if not (is_plain and (w.knows(amount, "> 0" if backwards else ">= 0") or assumes("take"))):
        return new(form, f"take({{}}, {{}}{place})", n, x)
    amount = w.shared(amount, "n")
    if x.string:
        template = "{}.rjust({})" if backwards else "{}.ljust({})"
        padded = new(x.string.form, template, x.string, amount)
    else:
        sides = [py("(0, 0)")] * x.rank
        sides[axis] = py("({}, 0)" if backwards else "(0, {})", amount)
        padded = new(form, "np.pad({}, {})", x, shape_code(sides))
    kept = between(apply(w, ap.negative, amount), None) if backwards else between(None, amount)
    return subscripted(form, padded, *[":"] * axis, kept)


def _amount(w: Context, n: Value) -> tuple[Value, bool]:
    """The size of a count, and whether it counts from the end: `n` and True, for `-n`."""
    backwards = n.high < 0 or (n.low < 0 and is_negated(n))
    if not backwards:
        return n, False
    return replace(apply(w, ap.negative, n), seen=None if n.seen is None else -n.seen), True


def _is_plain(w: Context, amount: Value, least: int) -> bool:
    """Whether a count is a constant or a name, and the example's is one that a slice can take."""
    is_short = amount.literal is not None or text_of(amount.core).isidentifier()
    return is_short and not w.inline and not example_of(amount) < least


def _slice_for_take(w: Context, n: Value, x: Value, axis: int) -> tuple[Code, Dim] | None:
    """The slice for `n↑x` and its length, or None if the Take may be meant to pad.

    A slice is right if the count is known to stay inside `x`. It is also used, with a check, if the
    count is plain, the length of `x` is a variable's, and the example stays inside it.
    """
    amount, backwards = _amount(w, n)
    length = w.length(x, axis)
    claim = "> 0" if backwards else ">= 0"
    is_inside = w.knows_at_most(amount, length) or (amount.high == 1 and w.knows(length, "> 0"))
    if not (w.knows(amount, claim) and is_inside):
        is_data = any(x.shape[axis] in v.form.axes for v in w.state.variables.values())
        overtakes = x.seen is not None and example_of(amount) > (*x.seen.shape, 1)[axis]
        overtakes |= bool(n.form.equals and x.shape[axis] in n.form.equals.longer_of)
        suits = _is_plain(w, amount, backwards) and is_data and not overtakes
        if x.regular and is_idiomatic():
            seems_long_enough = is_data or isinstance(x.made, Concatenated)
            if overtakes or not seems_long_enough or not assumes(NO_SLICE):
                return None
        elif x.regular and not (suits and x.size is None):
            return None
        elif amount.literal == 1:
            w.insist(length, "> 0", PADS)
        elif isinstance(amount.literal, int):
            w.check(py("{} >= {}", length, amount), PADS)
        else:
            w.insist(amount, claim, PADS)
            w.insist(amount, "<=", PADS, length)
    return between(n, None) if backwards else between(None, n), w.dim(amount.within(0))


@rule(ap.drop, all_at_once=True, selects=True, ragged=True)
def drop(w: Context, counts: Value, x: Value, axis: Axis = None) -> Value:
    numbers, x = _with_axes(w, counts, x, axis)
    slices: Slices = {}
    for i, n in numbers.items():
        amount, backwards = _amount(w, n)
        claim = "> 0" if backwards else ">= 0"
        if _is_plain(w, amount, backwards) and not is_idiomatic():
            w.insist(amount, claim, "[:-0] would drop everything" if backwards else FROM_THE_END)
        if n.literal != 0:
            plain = between(None, n) if backwards else between(n, None)
            is_plain = w.knows(amount, claim) or assumes("dropping")
            written = plain if is_plain else py("dropping({})", n)
            slices[i] = written, _length_left(w, n, x, i)
    result = _sliced(x, slices)
    if x.ndim == 1 and slices and isinstance(result.made, Subscripted):
        return result.computed_as(Verb(ap.drop), numbers[0], result.made.array)
    return result


def _length_left(w: Context, n: Value, x: Value, axis: int) -> Dim:
    length = w.known_length(x.shape[axis])
    if length and length.literal is not None and n.literal is not None:
        return int(max(length.low - abs(n.low), 0))
    if length and w.knows(n, ">= 0") and w.knows_at_most(n, length):
        return w.dim(apply(w, ap.minus, length, n).within(0))
    return Length(int(max(least(x.shape[axis]) - n.most, 0)))
