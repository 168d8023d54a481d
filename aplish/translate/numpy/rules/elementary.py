"""The other scalar functions that calculate: signs, logarithms, rounding and counting."""

import math
from dataclasses import replace
from typing import Any

import aplish as ap

from ....core.dyalog import SMALL_WHOLE
from ....more.scalars import EXACT
from ..context import Context, example_of
from ..known.conditions import assumes, is_idiomatic
from ..known.forms import INT64, Length, widest
from ..known.values import Refused, Value, cast, checked_to_fit, of_one_kind, py
from .arithmetic import booleans_as_ints, bounds_of, math_function
from .broadcasting import ANY_NUMBER, NOT_NEGATIVE, helper_result, scalar, scalar_result

CIRCLE = {  # by the left argument of ○
    1: "sin", 2: "cos", 3: "tan", 5: "sinh", 6: "cosh", 7: "tanh",
    -1: "arcsin", -2: "arccos", -3: "arctan", -5: "arcsinh", -6: "arccosh", -7: "arctanh",
}  # fmt: skip


@scalar(ap.conjugate)
def conjugate(w: Context, x: Value) -> Value:
    return x


@scalar(ap.direction)
def direction(w: Context, x: Value) -> Value:
    if x.kind is bool:
        return x
    template = "np.sign({}).astype(int)" if x.kind is float else "np.sign({})"
    return scalar_result(int, (-1 if x.low < 0 else 0, 1), template, checked_to_fit(x))


@scalar(ap.magnitude)
def magnitude(w: Context, x: Value) -> Value:
    return x if x.low >= 0 else scalar_result(x.kind, (0, x.most), "abs({})", x)


@scalar(ap.exponential)
def exponential(w: Context, x: Value) -> Value:
    return math_function("exp", x, NOT_NEGATIVE)


@scalar(ap.natural_log)
def natural_log(w: Context, x: Value) -> Value:
    return math_function("log", x)


@scalar(ap.logarithm)
def logarithm(w: Context, base: Value, x: Value) -> Value:
    if base.literal in (2, 10) and w.tolerance:  # without it, the last bit would show
        return math_function(f"log{base.literal:g}", x)
    if base.low > 1 or x.low > 1 or assumes("logarithm"):
        return scalar_result(float, ANY_NUMBER, "{} / {}", natural_log(w, x), natural_log(w, base))
    return helper_result(float, ANY_NUMBER, "logarithm({}, {})", base, x)


@scalar(ap.residue)
def residue(w: Context, a: Value, b: Value) -> Value:
    limit = SMALL_WHOLE - 1 if w.is_dyalog else INT64
    a, b = booleans_as_ints(checked_to_fit(a, limit)), booleans_as_ints(checked_to_fit(b, limit))
    if w.is_dyalog and a.most > limit and not is_idiomatic():
        a = w.shared(a)
        small = py("np.all(abs({}) < 2**{})", a, limit.bit_length())
        w.check(small, "Dyalog's ⎕CT may hide the residue")
    if float in (a.kind, b.kind):
        bounds = (0, a.high) if a.low > 0 else ANY_NUMBER
        template = "{1} % {0}" if assumes("residue") else "residue({}, {})"
        return helper_result(float, bounds, template, a, b)
    bounds = min(a.low + 1, 0), max(a.high - 1, 0)
    may_be_zero = not w.knows(a, "!= 0")
    if may_be_zero:  # 0|b is b
        bounds = min(bounds[0], b.low), max(bounds[1], b.high)
    if not may_be_zero or assumes("modulo"):
        return scalar_result(int, bounds, "{} % {}", b, a)
    if not a.rank and a.cheap and b.cheap:
        return scalar_result(int, bounds, "{0} % {1} if {1} else {0}", b, a)
    return scalar_result(int, bounds, "modulo({}, {})", b, a)


def _declare_rounding(function: Any, name: str) -> None:
    """Floor or Ceiling. Each dialect's has a helper of its own name, which applies ⎕CT."""

    @scalar(function)
    def rounded(w: Context, x: Value) -> Value:
        if x.kind is not float:
            return x
        most = EXACT - 1
        low, high = (min(max(bound, -most), most) for bound in bounds_of(x))
        template = function.spec.name + "({})"
        plain = f"np.{name}({{}}).astype(int)" if x.rank else f"math.{name}({{}})"
        if assumes(function.spec.name):
            template = plain
        # If that fails on ordinary inputs, as 100×0.29 does, a margin may still spare the helper.
        elif assumes("APL's ⌊ and ⌈ forgive only ⎕CT, and this line forgives 1e-9"):
            template = plain.format("{} + 1e-9" if name == "floor" else "{} - 1e-9")
        return scalar_result(int, (math.floor(low), math.ceil(high)), template, x)


_declare_rounding(ap.floor, "floor")
_declare_rounding(ap.round_down, "floor")
_declare_rounding(ap.ceiling, "ceil")
_declare_rounding(ap.round_up, "ceil")


def _extreme(name: str, a: Value, b: Value) -> Value:
    """Maximum or Minimum. If the ranges show which argument wins, that is the result."""
    extreme = max if name == "max" else min
    bounds = extreme(a.low, b.low), extreme(a.high, b.high)
    kind = widest([a.kind, b.kind])
    for sure, other in ((a, b), (b, a)):
        wins = sure.low >= other.high if name == "max" else sure.high <= other.low
        if wins and not other.rank and sure.kind is kind:
            return sure
    if a.rank or b.rank:
        a, b = (x if x.rank else checked_to_fit(x) for x in (a, b))
        return scalar_result(kind, bounds, f"np.{name}imum({{}}, {{}})", a, b)
    a, b = of_one_kind([a, b])
    return scalar_result(a.kind, bounds, name + "({}, {})", a, b)


@scalar(ap.maximum)
def maximum(w: Context, a: Value, b: Value) -> Value:
    result = _extreme("max", a, b)
    if result.form.scalar and a.form.equals and b.form.equals:
        longer = Length(longer_of=(a.form.equals, b.form.equals))
        return replace(result, form=replace(result.form, equals=longer))
    return result


@scalar(ap.minimum)
def minimum(w: Context, a: Value, b: Value) -> Value:
    return _extreme("min", a, b)


@scalar(ap.pi_times)
def pi_times(w: Context, x: Value) -> Value:
    return scalar_result(float, ANY_NUMBER, "np.pi" if x.literal == 1 else "np.pi * {}", x)


@scalar(ap.circle)
def circle(w: Context, number: Value, x: Value) -> Value:
    if number.literal in CIRCLE:
        return math_function(CIRCLE[int(number.literal)], x)
    if number.literal is not None and abs(float(number.literal)) > 7:
        raise Refused("a circle function for complex numbers")
    return helper_result(float, ANY_NUMBER, "circle({}, {})", cast(number, int), cast(x, float))


@scalar(ap.factorial)
def factorial(w: Context, x: Value) -> Value:
    if x.kind is float:
        template = "factorial({})" if x.rank else "math.gamma({} + 1)"
        return scalar_result(float, ANY_NUMBER, template, x)
    template = "factorials({})" if x.rank else "math.factorial({})"
    most = math.factorial(int(max(x.high, 0))) if x.high <= 20 else math.inf
    return scalar_result(int, (1, most), template, booleans_as_ints(x))


@scalar(ap.binomial)
def binomial(w: Context, k: Value, n: Value) -> Value:
    if float in (k.kind, n.kind):
        return helper_result(float, ANY_NUMBER, "binomial({}, {})", k, n)
    arguments = booleans_as_ints(n), booleans_as_ints(k)
    if k.rank or n.rank or example_of(k) < 0 or example_of(n) < 0:
        bounds = NOT_NEGATIVE if n.low >= 0 else ANY_NUMBER
        return helper_result(int, bounds, "choose({}, {})", *arguments)
    return scalar_result(int, NOT_NEGATIVE, "math.comb({}, {})", *arguments)
