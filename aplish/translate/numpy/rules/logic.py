"""The scalar functions that compare, and those that combine Booleans."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import aplish as ap

from ..applying import arguments_of
from ..context import Context
from ..known.conditions import assumes
from ..known.forms import INT64
from ..known.state import Fact
from ..known.templates import callees
from ..known.values import Applied, Value, cast, checked_to_fit, new
from ..known.verbs import Verb
from .arithmetic import booleans_as_ints
from .broadcasting import ANY_NUMBER, boolean_result, helper_result, scalar, scalar_result

OPPOSITES = {ap.equal: ap.not_equal, ap.less: ap.greater_equal, ap.greater: ap.less_equal}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}
MIRRORED = {ap.less: ap.greater, ap.less_equal: ap.greater_equal}
MIRRORED |= {second: first for first, second in MIRRORED.items()}
ONE_LESS = {"<=": "<", ">": ">="}  # `i + 1 <= n` is `i < n`
CLAIMS = {ap.not_equal: "!= 0", ap.greater: "> 0", ap.greater_equal: ">= 0"}


def facts_from(truth: Value, holds: bool) -> set[Fact]:
    """What a test such as `n>0` shows about `n`, on the path where it `holds` or on the other."""
    if callees(truth.code):
        return set()
    if inner := arguments_of(truth, ap.not_):
        return facts_from(inner[0], not holds)
    number, shown = truth, ap.not_equal if holds else ap.equal  # a test of the number itself
    for function in OPPOSITES:
        match arguments_of(truth, function):
            case (a, b) if 0 in (a.literal, b.literal):
                shown = function if holds else OPPOSITES[function]
                number, shown = (a, shown) if b.literal == 0 else (b, MIRRORED.get(shown, shown))
    match arguments_of(number, ap.residue):
        case (a, b) if shown is ap.equal:
            return {Fact(b.text, f"is a multiple of {a.text}")}
    return {Fact(number.text, CLAIMS[shown])} if shown in CLAIMS else set()


def needs_tolerance(w: Context, a: Value, b: Value, helper: str = "equal") -> bool:
    """Integers are compared exactly, and nothing but 0 is within ⎕CT of 0.

    An idiomatic module does without the `helper`, and notes that as a condition.
    """
    kinds = {a.kind, b.kind}
    is_zero = any(x.low == x.high == 0 for x in (a, b))
    matters = float in kinds and str not in kinds and not is_zero and w.tolerance > 0
    return matters and not assumes(helper)


def _comparison(function: Any, symbol: str, helper: str) -> Callable[..., Value]:
    """Declare a comparison, with Python's operator for it and the helper that applies ⎕CT."""

    @scalar(function, takes_text=symbol in ("==", "!="))
    def compare(w: Context, a: Value, b: Value) -> Value:
        if needs_tolerance(w, a, b, helper):
            return boolean_result(helper + "({}, {})", a, b)
        if a.big and b.big:
            a, b = checked_to_fit(a), checked_to_fit(b)
        written = symbol
        # Python's habit is to put a constant last and an index first: `i < 9`, `i < n`.
        if a.literal is not None or (b.offset > 0 and not a.offset):
            a, b, written = b, a, symbol.translate(str.maketrans("<>", "><"))
        if a.offset and (a.offset == b.offset or isinstance(b.literal, int)):
            a, b = a.plus(-a.offset), b.plus(-a.offset)
        elif a.offset == 1 and b.kind is int and written in ONE_LESS:
            a, written = a.plus(-1), ONE_LESS[written]
        if b.literal == 0 and a.low >= 0 and written == "<=":
            written = "=="
        result = boolean_result(f"{{}} {written} {{}}", a, b)
        return result.computed_as(Verb(function), a, b) if written == symbol else result

    return compare


equal = _comparison(ap.equal, "==", "equal")
unequal = _comparison(ap.not_equal, "!=", "unequal")
_comparison(ap.less, "<", "less")
_comparison(ap.less_equal, "<=", "at_most")
_comparison(ap.greater, ">", "greater")
_comparison(ap.greater_equal, ">=", "at_least")


def is_boolean(x: Value) -> bool:
    return x.kind in (bool, int) and 0 <= x.low <= x.high <= 1


@scalar(ap.not_)
def not_(w: Context, x: Value) -> Value:
    x = cast(x, int) if x.kind is float else x
    match x.computed:
        case Applied(Verb(ap.equal), (a, b)):
            return unequal(w, a, b)
    if not x.rank:
        return replace(boolean_result("not {}", x), python=True)
    return boolean_result("~{}" if x.kind is bool else "{} == 0", x)


def _connected(symbol: str, word: str, a: Value, b: Value) -> Value:
    """And or Or of Booleans: the `symbol` for arrays, and the `word` for two scalars."""
    a, b = cast(a, bool), cast(b, bool)
    for neutral, other in ((a, b), (b, a)):
        if neutral.literal == (word == "and"):
            return other
    return boolean_result(f"{{}} {symbol if a.rank or b.rank else word} {{}}", a, b)


def as_integers(x: Value) -> Value:
    """`x`, checked to be integers. APL takes fractions too, but no NumPy is written for those."""
    if x.kind is not float:
        return booleans_as_ints(checked_to_fit(x))
    if assumes("APL's ∧, ∨ and ⊤ take fractions too", mends=False):
        return cast(x, int)
    return new(x.form.with_leaf(int, -INT64, INT64), f"integers({{}}, ndim={x.rank})[()]", x)


@scalar(ap.and_)
def and_(w: Context, a: Value, b: Value) -> Value:
    if is_boolean(a) and is_boolean(b):
        return _connected("&", "and", a, b)
    template = "np.lcm({}, {})" if assumes("lcm") else "lcm({}, {})"
    return helper_result(int, ANY_NUMBER, template, as_integers(a), as_integers(b))


@scalar(ap.or_)
def or_(w: Context, a: Value, b: Value) -> Value:
    if is_boolean(a) and is_boolean(b):
        return _connected("|", "or", a, b)
    a, b = as_integers(a), as_integers(b)
    template = "np.gcd({}, {})" if a.rank or b.rank else "math.gcd({}, {})"
    return scalar_result(int, (0, max(a.most, b.most)), template, a, b)


@scalar(ap.nand)
def nand(w: Context, a: Value, b: Value) -> Value:
    return not_(w, _connected("&", "and", a, b))


@scalar(ap.nor)
def nor(w: Context, a: Value, b: Value) -> Value:
    return not_(w, _connected("|", "or", a, b))
