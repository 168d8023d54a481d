"""The scalar functions of single numbers, in Python's own arithmetic, which is quicker for one.

Each declines by raising one of `DECLINED`, and then the definition decides: `1÷0` raises
ZeroDivisionError here, and is a DOMAIN ERROR there. A result counts only if it `fits`.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from ..core.dyalog import SMALL_WHOLE, in_dyalog, is_held_as_integer
from ..core.settings import CT
from ..more.scalars import is_hidden_in_dyalog, is_nearly_multiple
from .bounds import SAFE_FLOAT, SAFE_INTEGER

DECLINED = (ArithmeticError, ValueError)
CIRCLE = {1: math.sin, 2: math.cos, 3: math.tan, -1: math.asin, -2: math.acos, -3: math.atan}

tolerance = CT.get


class OnNumbers(NamedTuple):
    on_integers: Callable[..., Any]
    on_floats: Callable[..., Any]  # used if either argument is a float
    may_grow: bool = True  # whether the results for two vectors must be checked with `fits`


def fits(x: float) -> bool:
    """Whether an Array would hold `x` as it is: neither overflowing, nor turned into a float."""
    if type(x) is float:
        return -SAFE_FLOAT < x < SAFE_FLOAT
    return is_held_as_integer(abs(x), SAFE_INTEGER)


def _decline(*arguments: float) -> NoReturn:
    raise ArithmeticError


def close(a: float, b: float) -> bool:
    """Tolerant equality, as `core.scalars.close` has it for ndarrays."""
    difference = abs(a - b)
    limit = tolerance()
    return difference <= limit * abs(a) or difference <= limit * abs(b)


def _less(a: float, b: float) -> bool:
    difference = b - a
    limit = tolerance()
    return difference > limit * abs(a) and difference > limit * abs(b)


def _power(a: float, b: float) -> float:
    if b == 2:
        return float(a) * a
    return math.sqrt(a) if b == 0.5 else math.pow(a, b)


def _residue(a: float, b: float) -> float:
    a, b = float(a), float(b)
    rest = b % a
    size = abs(a) + abs(b)
    is_large_in_dyalog = size >= SMALL_WHOLE and in_dyalog()
    if not is_large_in_dyalog and a.is_integer() and b.is_integer():
        return rest
    if size >= SAFE_FLOAT:
        _decline()
    is_multiple = is_nearly_multiple(a, b, rest, close)
    if is_large_in_dyalog:
        return _decline() if is_hidden_in_dyalog(a, b, rest, is_multiple, close) else rest
    return 0.0 if is_multiple else rest


def _floor(a: float) -> int:
    """APL2's Floor, whose tolerance is absolute."""
    nearest = round(a)
    return nearest - (nearest - a > tolerance())


def _round_down(a: float) -> int:
    """Dyalog's Floor, whose tolerance grows with the number."""
    nearest = round(a)
    return nearest - (nearest - a > tolerance() * max(1, abs(a)))


def _and(a: int, b: int) -> int:
    if 0 <= a | b <= 1:  # both are 0 or 1
        return a & b
    return a // (math.gcd(a, b) or 1) * b


def _circle(a: float, b: float) -> float:
    return CIRCLE[int(a)](b) if a in CIRCLE else _decline()


def _for_both(f: Callable[..., Any]) -> OnNumbers:
    return OnNumbers(f, f)


ON_NUMBERS = {
    "plus": _for_both(operator.add),
    "minus": _for_both(operator.sub),
    "times": _for_both(operator.mul),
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
    "logarithm": _for_both(lambda a, b: math.log(float(b)) / math.log(float(a))),
    "circle": _for_both(_circle),
    "conjugate": _for_both(operator.pos),
    "negative": _for_both(operator.neg),
    "magnitude": _for_both(abs),
    "direction": _for_both(lambda a: (a > 0) - (a < 0)),
    "reciprocal": _for_both(lambda a: 1 / float(a)),
    "exponential": _for_both(math.exp),
    "natural_log": _for_both(lambda a: math.log(float(a))),
    "pi_times": _for_both(lambda a: math.pi * a),
    "factorial": OnNumbers(lambda a: math.factorial(a) if a < 21 else _decline(), _decline),
    "floor": OnNumbers(operator.pos, _floor),
    "ceiling": OnNumbers(operator.pos, lambda a: -_floor(-a)),
    "round_down": OnNumbers(operator.pos, _round_down),
    "round_up": OnNumbers(operator.pos, lambda a: -_round_down(-a)),
    "not_": _for_both(lambda a: a == 0 if a in (0, 1) else _decline()),
}
