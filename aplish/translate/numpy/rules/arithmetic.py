"""Sums, products, quotients and powers. Each rule also works out the range of its results."""

import math
from dataclasses import replace

import aplish as ap

from ....more.scalars import EXACT
from ..applying import arguments_of
from ..context import Context, example_of
from ..known.conditions import assumes, is_idiomatic
from ..known.forms import INT64, widest
from ..known.state import Fact
from ..known.templates import callees
from ..known.values import Value, as_python, cast, checked_to_fit, constant
from ..known.verbs import Verb
from .broadcasting import ANY_NUMBER, NOT_NEGATIVE, Bounds, boolean_result, scalar, scalar_result

WRAPS = "NumPy's integers would wrap round"
UFUNCS = {"+": "np.add", "-": "np.subtract", "*": "np.multiply", "**": "np.power"}


def booleans_as_ints(x: Value) -> Value:
    """Booleans as integers: NumPy's True + True is True."""
    return cast(x, int) if x.kind is bool else x


def sum_kind(*arguments: Value) -> type:
    """The kind that sums and products of these have."""
    return widest([int, *(x.kind for x in arguments)])


def overflows(kind: type, bounds: Bounds) -> bool:
    return kind is int and max(-bounds[0], bounds[1]) > INT64


def may_wrap(kind: type, bounds: Bounds) -> bool:
    """Whether NumPy's integers must be kept from wrapping round, by the helper `exact`.

    An idiomatic module assumes that they need not, and notes that as a condition.
    """
    return overflows(kind, bounds) and not assumes("exact")


def product_bounds(a: Bounds, b: Bounds) -> Bounds:
    corners = [m * n if m and n else 0 for m in a for n in b]
    return _capped(min(corners)), _capped(max(corners))


def _capped(bound: float) -> float:
    """A huge bound becomes infinite, so that bounds do not grow without end."""
    return bound if abs(bound) < 2**100 else math.inf if bound > 0 else -math.inf


def signed_bounds(most: float, *arguments: Value) -> Bounds:
    """The range of a result of this magnitude, which is negative only if an argument may be."""
    return (-most if any(x.low < 0 for x in arguments) else 0), most


def bounds_of(x: Value) -> Bounds:
    return x.low, x.high


def _operation(symbol: str, bounds: Bounds, a: Value, b: Value) -> Value:
    """`a + b` and its like. Python's integers cannot wrap round, but NumPy's can."""
    kind = sum_kind(a, b)
    if a.kind is b.kind is bool and not (a.python and b.python):
        a = cast(a, int)
    if overflows(kind, bounds):
        if None not in (a.literal, b.literal):
            return _operation(symbol, bounds, cast(a, float), b)
        if a.rank or b.rank:
            if may_wrap(kind, bounds):
                return scalar_result(int, bounds, f"exact({UFUNCS[symbol]}, {{}}, {{}})", a, b)
        # Two scalars become Python's. Only a sum of two of NumPy's may be assumed to be safe.
        elif "*" in symbol or a.python or b.python or may_wrap(kind, bounds):
            a, b = as_python(a), as_python(b)
    return scalar_result(kind, bounds, f"{{}} {symbol} {{}}", a, b)


def _are_huge(a: Value, b: Value) -> bool:
    """Whether APL may have rounded one of two Python integers, and the other may be as large."""
    are_alike = a.kind is b.kind and not (a.rank or b.rank)
    return are_alike and (a.big or b.big) and min(a.most, b.most) > 2**62


def _sum(w: Context, a: Value, sign: int, b: Value) -> Value:
    """`a + b`, or `a - b` if `sign` is -1. A whole constant goes in the offset, and may cancel."""
    low, high = (b.low, b.high) if sign > 0 else (-b.high, -b.low)
    bounds = a.low + low, a.high + high
    symbol = "+" if sign > 0 else "-"
    may_cancel = a.low < 0 < high or low < 0 < a.high
    is_total = sign > 0 and b.computed and callees(b.core)  # of recursive calls, which may round
    if may_cancel and _are_huge(a, b) and not is_total and not assumes("fits", mends=False):
        return scalar_result(int, bounds, "add({}, {})", a, b if sign > 0 else negative(w, b))
    if b.literal == 0 and a.kind is sum_kind(a, b):
        return a
    if a.kind is not int or b.kind is not int or (overflows(int, bounds) and not a.python):
        return _operation(symbol, bounds, a, b)
    if isinstance(b.literal, int):
        return a.plus(sign * b.literal)
    if overflows(int, bounds) and not b.python:
        return _operation(symbol, bounds, a, b)
    if isinstance(a.literal, int) and (sign > 0 or a.literal == b.offset):
        rest = b if sign > 0 else negative(w, b)
        return rest.plus(a.literal)
    if isinstance(a.literal, int):
        return _operation("-", bounds, a.plus(-b.offset), b.plus(-b.offset))
    offset = a.offset + sign * b.offset
    rest = _operation(symbol, bounds, a.plus(-a.offset), b.plus(-b.offset))
    return replace(rest, offset=offset)


@scalar(ap.plus)
def plus(w: Context, a: Value, b: Value) -> Value:
    if isinstance(a.literal, int | float) and a.literal < 0 and b.kind is not bool:
        return _sum(w, b, -1, constant(-a.literal))
    return _sum(w, a, 1, b)


@scalar(ap.minus)
def minus(w: Context, a: Value, b: Value) -> Value:
    return _sum(w, a, -1, b)


def difference_bounds(x: Value) -> Bounds:
    """The range of the difference between two of its items."""
    return x.low - x.high, x.high - x.low


@scalar(ap.negative)
def negative(w: Context, x: Value) -> Value:
    x = booleans_as_ints(x)
    if isinstance(x.literal, int | float):
        return constant(-x.literal)
    if x.offset:
        return replace(negative(w, replace(x, offset=0)), offset=-x.offset)
    result = scalar_result(x.kind, (-x.high, -x.low), "-{}", x)
    return result.computed_as(Verb(ap.negative), x)


def is_negated(x: Value) -> bool:
    """Whether `x` is written as `-n`, and so is probably meant to be negative."""
    return bool(arguments_of(x, ap.negative))


@scalar(ap.times)
def times(w: Context, a: Value, b: Value) -> Value:
    for one, other in ((a, b), (b, a)):
        if one.literal == 1 and one.kind is not float:
            return other
        if one.literal == -1 and one.kind is int:
            return negative(w, other)
        if one.literal == 0 and not other.rank and other.kind is not float:
            return one
    if a.kind is b.kind is bool:
        return boolean_result("{} & {}", a, b)
    low, high = product_bounds(bounds_of(a), bounds_of(b))
    return _operation("*", (max(low, 0) if a.is_like(b) else low, high), a, b)


@scalar(ap.divide)
def divide(w: Context, a: Value, b: Value) -> Value:
    if Fact(a.text, f"is a multiple of {b.text}") in w.state.facts and a.kind is b.kind is int:
        a = checked_to_fit(a, EXACT - 1)
        return scalar_result(int, signed_bounds(a.most, a, b), "{} // {}", a, b)
    is_safe = w.knows(a, "!= 0") or is_nonzero(w, b)  # 0÷0 is 1 in APL, and nan in NumPy
    template = "{} / {}" if is_safe else "divide({}, {})"
    return scalar_result(float, signed_bounds(math.inf, a, b), template, a, b)


def is_nonzero(w: Context, divisor: Value) -> bool:
    """Whether `divisor` is sure not to be 0. If it is a count, a check makes sure."""
    if w.knows(divisor, "!= 0") or assumes("divide"):
        return True
    is_count = divisor.kind is int and not divisor.rank and divisor.cheap
    if is_count and not (w.inline or is_idiomatic()) and example_of(divisor) != 0:
        w.insist(divisor, "!= 0", "APL's 0÷0 is 1")
    return w.knows(divisor, "!= 0")


@scalar(ap.reciprocal)
def reciprocal(w: Context, x: Value) -> Value:
    return divide(w, constant(1), x)


@scalar(ap.quotient)
def quotient(w: Context, a: Value, b: Value) -> Value:
    if not w.setting("⎕DIV") or w.knows(b, "!= 0"):
        return divide(w, a, b)
    return scalar_result(float, ANY_NUMBER, "quotient({}, {})", a, b)


@scalar(ap.one_over)
def one_over(w: Context, x: Value) -> Value:
    return quotient(w, constant(1), x)


@scalar(ap.power)
def power(w: Context, a: Value, b: Value) -> Value:
    a, b = booleans_as_ints(a), booleans_as_ints(b)
    is_even = isinstance(b.literal, int) and b.literal % 2 == 0
    bounds = NOT_NEGATIVE if is_even or a.low >= 0 else ANY_NUMBER
    if b.literal == 0.5:
        return math_function("sqrt", a, NOT_NEGATIVE)
    if float in (a.kind, b.kind):
        return scalar_result(float, bounds, "{} ** {}", a, b)
    if b.low < 0 and (b.high <= 0 or is_negated(b) or example_of(b) < 0):
        return scalar_result(float, bounds, "{} ** {}", cast(a, float), b)
    if b.low < 0 and not (a.rank or b.rank):  # NumPy's integers make this check themselves
        b = b if is_idiomatic() else w.shared(b)
        w.insist(b, ">= 0", "a negative power is not a whole number")
    most = largest_power(a, b.high)
    return _operation("**", (1 if a.low >= 1 else max(bounds[0], -most), most), a, b)


def largest_power(x: Value, count: float) -> float:
    """The greatest magnitude that a product of up to so many items of `x` may have."""
    base = math.ceil(min(max(x.most, 1), 2**100))
    return _capped(base ** int(min(max(count, 0), 100)))


def math_function(name: str, x: Value, bounds: Bounds = ANY_NUMBER) -> Value:
    """`np.sqrt(x)` and its like. On one number, `math` is plainer and faster than NumPy."""
    function = f"np.{name}" if x.rank else "math." + name.replace("arc", "a")
    return scalar_result(float, bounds, function + "({})", booleans_as_ints(x))
