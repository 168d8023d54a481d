"""The primitives that make characters, or change them."""

from typing import Any

import aplish as ap

from ....core.dyalog import SMALL_WHOLE
from ..applying import rule
from ..context import Context
from ..known.conditions import assumes, is_idiomatic
from ..known.forms import Form, Length, form_of, general
from ..known.values import Refused, Value, apl_error, as_string, cast, constant, new
from .algebra import numbers
from .arithmetic import booleans_as_ints
from .operators import item_by_item


@rule(ap.ucs)
def ucs(w: Context, x: Value) -> Value:
    if x.is_text:
        name, dtype, form = "ord", "int", x.form.with_leaf(int, 0, 0x10FFFF)
    else:
        name, dtype, form = "chr", '"U1"', x.form.with_leaf(str)
        x = cast(x, int)
    if x.string:
        return item_by_item(w, lambda letter: ucs(w, letter), x)
    if x.ndim == 1 and not x.is_text and is_idiomatic():
        return new(form.with_strings(), '"".join(map(chr, {}))', x)
    template = f"np.vectorize({name}, [{dtype}])({{}})" if x.ndim else name + "({})"
    return new(form, template, x, python=True)


@rule(ap.format_, ap.as_text)
def format_(w: Context, x: Value) -> Value:
    if x.is_text and x.simple:
        return x
    if x.rank > 1 or not x.simple or w.setting("⎕PP") != 10:
        raise Refused("Format (⍕) of a table or a nested array, or with another ⎕PP")
    form, x = Form((Length(int(not x.rank)),), str), booleans_as_ints(x)
    if x.kind is int and assumes("formatted"):
        return new(form.with_strings(), '" ".join(map(str, {}))' if x.rank else "str({})", x)
    return new(form, "formatted({})", x)


@rule(ap.execute)
def execute(w: Context, x: Value) -> Value:
    """A lone character is a digit. A text is taken to spell what the example's did."""
    if not (x.is_text and x.simple and x.rank <= 1):
        raise apl_error("DOMAIN")
    if not x.rank:
        digit = "int({})" if assumes("executed") else "executed({}, int)"
        return new(Form((), int, 0, 9), digit, x, python=True)
    if x.seen is None or (number := ap.execute(x.seen)).rank:
        raise Refused("Execute (⍎) of a text, unless the example shows that it is one number,")
    form = general(form_of(number), SMALL_WHOLE)
    return new(form, f"executed({{}}, {form.kind.__name__})", x, python=True)


def _in_columns(function: Any, helper: str) -> None:
    """Declare a dialect's dyadic Format, and the helper that does it."""

    @rule(function)
    def write(w: Context, fields: Value, x: Value) -> Value:
        width, *places = w.counts(fields)
        if len(places) != 1 or width.low <= 0 or not 0 <= places[0].low <= places[0].high <= 6:
            raise Refused("Format (⍕) by anything but one width and up to six decimals")
        (x,) = numbers(x)
        return new(Form((*x.shape[:-1], None), str), helper + "({}, {}, {})", x, width, places[0])


_in_columns(ap.format_by, "in_columns")
_in_columns(ap.as_fields, "in_fields")


@rule(ap.fold_case, all_at_once=True)
def fold_case(w: Context, x: Value) -> Value:
    return map_case(w, constant(-3), x)


@rule(ap.map_case, all_at_once=True)
def map_case(w: Context, case: Value, x: Value) -> Value:
    method = {1: "upper", -1: "lower", -3: "casefold"}.get(w.fixed(case)[0])
    if (text := as_string(x).string) and assumes("cased"):
        return new(text.form, f"{{}}.{method}()", text)
    return new(x.form, f"cased({{}}, str.{method})", x) if x.is_text else x
