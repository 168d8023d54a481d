"""Scalar functions on Python's own numbers.

Each raises ArithmeticError or ValueError where the definition must decide. A result counts only if
it `fits`.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from ..core.scalars import SMALL_WHOLE, is_held_as_integer
from ..core.settings import CT, in_dyalog
from .constructors import SAFE_INTEGER

DECLINED = (ArithmeticError, ValueError)
FINITE = 1e300
CIRCLE = {1: math.sin, 2: math.cos, 3: math.tan, -1: math.asin, -2: math.acos, -3: math.atan}

tolerance = CT.get


class OnNumbers(NamedTuple):
    on_integers: Callable[..., Any]
    on_floats: Callable[..., Any]  # if either argument is one
    may_grow: bool = True  # whether a result may fail to fit


def fits(x: float) -> bool:
    return -FINITE < x < FINITE if type(x) is float else is_held_as_integer(abs(x), SAFE_INTEGER)


def _decline(*arguments: float) -> NoReturn:
    raise ArithmeticError


def close(a: float, b: float) -> bool:
    difference, limit = abs(a - b), tolerance()
    return difference <= limit * abs(a) or difference <= limit * abs(b)


def _less(a: float, b: float) -> bool:
    difference, limit = b - a, tolerance()
    return difference > limit * abs(a) and difference > limit * abs(b)


def _power(a: float, b: float) -> float:
    if b == 2:
        return float(a) * a
    return math.sqrt(a) if b == 0.5 else math.pow(a, b)


def _residue(a: float, b: float) -> float:
    a, b = float(a), float(b)
    rest = b % a
    if abs(a) + abs(b) >= SMALL_WHOLE and in_dyalog():  # which applies ⎕CT to whole numbers too
        is_near = close(b - rest, b) or close(b - rest + a, b) or close(a + b, a) or close(rest, a)
        return _decline() if (is_near and rest) or not fits(abs(a) + abs(b)) else rest
    if a.is_integer() and b.is_integer():
        return rest
    if not fits(abs(a) + abs(b)):
        _decline()
    return 0.0 if close(b - rest, b) or close(b - rest + a, b) or close(rest, a) else rest


def _floor(a: float) -> int:
    nearest = round(a)
    return nearest - (nearest - a > tolerance())


def _round_down(a: float) -> int:
    nearest = round(a)
    return nearest - (nearest - a > tolerance() * max(1, abs(a)))


def _and(a: int, b: int) -> int:
    return a & b if 0 <= a | b <= 1 else a // (math.gcd(a, b) or 1) * b


def _circle(a: float, b: float) -> float:
    return CIRCLE[int(a)](b) if a in CIRCLE else _decline()


def _either(f: Callable[..., Any], may_grow: bool = True) -> OnNumbers:
    return OnNumbers(f, f, may_grow)


ON_NUMBERS = {
    "plus": _either(operator.add),
    "minus": _either(operator.sub),
    "times": _either(operator.mul),
    "divide": OnNumbers(lambda a, b: float(a) / b, operator.truediv),
    "power": OnNumbers(lambda a, b: a**b if 0 <= b < 63 else _decline(), _power),
    "residue": OnNumbers(lambda a, b: b % a, _residue, False),
    "minimum": OnNumbers(lambda a, b: a if a < b else b, lambda a, b: float(min(a, b)), False),
    "maximum": OnNumbers(lambda a, b: a if a > b else b, lambda a, b: float(max(a, b)), False),
    "equal": OnNumbers(operator.eq, close, False),
    "not_equal": OnNumbers(operator.ne, lambda a, b: not close(a, b), False),
    "less": OnNumbers(operator.lt, _less, False),
    "less_equal": OnNumbers(operator.le, lambda a, b: not _less(b, a), False),
    "greater": OnNumbers(operator.gt, lambda a, b: _less(b, a), False),
    "greater_equal": OnNumbers(operator.ge, lambda a, b: not _less(a, b), False),
    "and_": OnNumbers(_and, _decline),
    "or_": OnNumbers(math.gcd, _decline),
    "binomial": OnNumbers(lambda a, b: math.comb(b, a) if b < 1024 else _decline(), _decline),
    "logarithm": _either(lambda a, b: math.log(float(b)) / math.log(float(a))),
    "circle": _either(_circle),
    "conjugate": _either(operator.pos, False),
    "negative": _either(operator.neg),
    "magnitude": _either(abs),
    "direction": _either(lambda a: (a > 0) - (a < 0), False),
    "reciprocal": _either(lambda a: 1 / float(a)),
    "exponential": _either(math.exp),
    "natural_log": _either(lambda a: math.log(float(a))),
    "pi_times": _either(lambda a: math.pi * a),
    "factorial": OnNumbers(lambda a: math.factorial(a) if a < 21 else _decline(), _decline),
    "floor": OnNumbers(operator.pos, _floor),
    "ceiling": OnNumbers(operator.pos, lambda a: -_floor(-a)),
    "round_down": OnNumbers(operator.pos, _round_down),
    "round_up": OnNumbers(operator.pos, lambda a: -_round_down(-a)),
    "not_": _either(lambda a: a == 0 if a in (0, 1) else _decline(), False),
}
