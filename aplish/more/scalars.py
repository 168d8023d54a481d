"""The scalar functions that the six algorithms do not use. The others are in `core/scalars.py`."""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.arrays import Data, integers
from ..core.dyalog import SMALL_WHOLE, in_dyalog, is_held_as_integer
from ..core.errors import require
from ..core.scalars import booleans, close, exact, scalar
from ..core.settings import CT

EXACT = 2**53  # below this, a float holds every whole number


@scalar("+", "+v")
def conjugate(a: Data) -> Data:
    """Conjugate: each number as it is. There are no complex numbers here."""
    return a


@scalar("×", "×v-3")
def direction(a: Data) -> Data:
    """Direction: ¯1, 0 or 1, by the sign of each number."""
    return np.asarray(np.sign(a.astype(float)), np.int64)


@scalar("÷", "÷v")
def reciprocal(a: Data) -> Data:
    """Reciprocal: 1 over each number. `÷0` is a DOMAIN ERROR, not infinity."""
    return np.divide(1, a)


@scalar("*", "*b")
def exponential(a: Data) -> Data:
    """Exponential: e to the power of each number."""
    return np.asarray(np.exp(a.astype(float)))


@scalar("⍟", "⍟v")
def natural_log(a: Data) -> Data:
    """Natural logarithm: the power of e that gives each number."""
    return np.asarray(np.log(a.astype(float)))


@scalar("⍟", "2⍟v")
def logarithm(a: Data, b: Data) -> Data:
    """Logarithm: the power of the left that gives the right. `1⍟1` is 1."""
    same = a == b
    return np.log(np.where(same, 2.0, b)) / np.log(np.where(same, 2.0, a))


@scalar("|", "|3-v")
def magnitude(a: Data) -> Data:
    """Magnitude: each number without its sign."""
    return exact(np.absolute, a)


@scalar("|", "3|v", identity=0)
def residue(a: Data, b: Data) -> Data:
    """Residue: what is left of the right, after taking out multiples of the left.
    The modulus is on the left, `0|x` is `x`, and `0.1|0.3` is 0, not nearly 0.1.
    """
    modulus = np.where(a == 0, 1, a)
    rest = np.mod(b, modulus)
    if rest.dtype.kind == "f":
        has_fraction = (b != np.rint(b)) | (a != np.rint(a))
        is_multiple = is_nearly_multiple(modulus, b, rest, close)
        rest = np.where(is_multiple & has_fraction, 0, rest)
        is_large = np.maximum(abs(a), abs(b)).max(initial=0) >= SMALL_WHOLE
        if is_large and CT.get() and in_dyalog():
            rest = np.where(modulus + b == modulus, 0, rest)  # as in Dyalog's recorded answers
            is_hidden = is_hidden_in_dyalog(modulus, b, rest, is_multiple, close)
            require(not is_hidden.any(), "NONCE", "⎕CT hides so small a residue; set ⎕CT←0")
    return np.where(a == 0, b, rest)


def is_nearly_multiple(modulus: Any, b: Any, rest: Any, equal: Callable[..., Any]) -> Any:
    """Whether `b`, which leaves `rest`, is within ⎕CT of a multiple of `modulus`.

    `equal` is tolerant equality, of ndarrays or of Python's numbers: this serves for both.
    NumPy modules cannot import it, so the helper `residue` is its twin, held to it by a test.
    """
    below = b - rest
    return equal(below, b) | equal(below + modulus, b) | equal(rest, modulus)


def is_hidden_in_dyalog(
    modulus: Any, b: Any, rest: Any, is_multiple: Any, equal: Callable[..., Any]
) -> Any:
    """Whether Dyalog might give 0 for `rest`, since it applies ⎕CT to whole numbers too."""
    return (rest != 0) & (is_multiple | equal(modulus + b, modulus))


@scalar("⌊", "⌊v÷2")
def floor(a: Data) -> Data:
    """Floor: each number rounded down. ⎕CT applies: a hair below a whole number counts as it."""
    return floored(a, CT.get())


@scalar("⌈", "⌈v÷2")
def ceiling(a: Data) -> Data:
    """Ceiling: each number rounded up. ⎕CT applies, as in Floor."""
    return -floored(-a, CT.get()) if a.dtype.kind == "f" else a


def floored(a: Data, slack: Data | float) -> Data:
    """`a` rounded down, unless it is within `slack` of the whole number above."""
    if a.dtype.kind != "f":
        return a
    nearest = np.rint(a)
    result = np.asarray(nearest - (nearest - a > slack))
    return result.astype(np.int64) if is_held_as_integer(abs(result).max(initial=0)) else result


@scalar("⌈", "3⌈v", identity=-sys.float_info.max)
def maximum(a: Data, b: Data) -> Data:
    """Maximum: the larger of each pair."""
    return np.maximum(a, b)


@scalar("○", "○v")
def pi_times(a: Data) -> Data:
    """Pi times: each number multiplied by π."""
    return np.pi * a


CIRCLE: dict[int, Callable[[Data], Any]] = {
    0: lambda x: np.sqrt(1 - x * x),
    1: np.sin,
    2: np.cos,
    3: np.tan,
    4: lambda x: np.hypot(1, x),
    5: np.sinh,
    6: np.cosh,
    7: np.tanh,
    9: np.real,
    10: np.abs,
    11: np.imag,
    12: np.angle,
    -1: np.arcsin,
    -2: np.arccos,
    -3: np.arctan,
    -4: lambda x: np.sign(x) * np.sqrt(x * x - 1),
    -5: np.arcsinh,
    -6: np.arccosh,
    -7: np.arctanh,
    -9: np.real,
    -10: np.conjugate,
    -11: lambda x: x * 1j,
    -12: lambda x: np.exp(x * 1j),
}


@scalar("○", "1○v")
def circle(a: Data, b: Data) -> Data:
    """Circle functions: the one that the left picks, of the right. 1 is sine, ¯1 its inverse."""
    codes, x = np.broadcast_arrays(integers(a), b + 0.0)
    result = np.empty(x.shape)
    for code in set(integers(a).ravel().tolist()):
        require(code in CIRCLE, "DOMAIN", f"no real circle function has the number {code}")
        values = CIRCLE[code](x[codes == code])
        require((abs(values.imag) <= CT.get() * abs(values)).all(), "DOMAIN", "it is complex")
        result[codes == code] = values.real
    return result


@scalar("!", "!v")
def factorial(a: Data) -> Data:
    """Factorial: the product of the numbers up to each or, for a fraction, Γ of one more."""
    distinct, places = np.unique(a, return_inverse=True)
    return _for_each(_factorial, distinct)[places.reshape(a.shape)]


@scalar("!", "2!v", identity=1)
def binomial(a: Data, b: Data) -> Data:
    """Binomial: the ways to choose the left from the right. `k!n` is `math.comb(n, k)`."""
    return _for_each(_choose, a, b)


def _factorial(x: float) -> float:
    require(x >= 0 or x % 1 != 0, "DOMAIN", "a negative whole number has no factorial")
    return math.factorial(int(x)) if x % 1 == 0 and x <= 170 else math.gamma(x + 1)


def _choose(k: float, n: float) -> float:
    """`k!n`, which Γ extends to fractions and to negative numbers."""
    if k % 1 or n % 1:
        is_at_pole = any(x < 0 and x % 1 == 0 for x in (k, n - k))  # where Γ is infinite
        one = np.float64(1)  # NumPy's division is a DOMAIN ERROR if Γ has underflowed to 0
        return _factorial(n) * (0 if is_at_pole else float(one / _factorial(k) / _factorial(n - k)))
    k, n = int(k), int(n)
    if n < 0:  # k!-m is (¯1*k)×k!m+k-1
        k = k if k >= 0 else n - k
        return 0 if k < 0 else (-1 if k % 2 else 1) * _choose(k, k - n - 1)
    require(min(k, n - k) < 1024, "DOMAIN", "the result is too large")
    return math.comb(n, k) if k >= 0 else 0


def _for_each(f: Callable[..., float], *arguments: Data) -> Data:
    """Apply a function of Python's numbers, whose integers are exact at any size."""
    columns = np.broadcast_arrays(*arguments)
    values = list(map(f, *[column.ravel().tolist() for column in columns]))
    whole = all(isinstance(x, int) and is_held_as_integer(abs(x)) for x in values)
    return np.array(values, np.int64 if whole else float).reshape(columns[0].shape)


@scalar("∧", "b∧v>1", identity=1)
def and_(a: Data, b: Data) -> Data:
    """And: 1 where both are 1. On other numbers it is the least common multiple."""
    if a.dtype.kind == b.dtype.kind == "b":
        return np.logical_and(a, b)
    divisor = _gcd(a, b)
    if divisor.dtype.kind == "f":
        return np.rint(a / np.where(divisor == 0, 1, divisor)) * b
    return exact(np.multiply, np.asarray(integers(a) // np.maximum(divisor, 1)), integers(b))


@scalar("∨", "b∨v>4", identity=0)
def or_(a: Data, b: Data) -> Data:
    """Or: 1 where either is 1. On other numbers it is the greatest common divisor."""
    return np.logical_or(a, b) if a.dtype.kind == b.dtype.kind == "b" else _gcd(a, b)


def _gcd(a: Data, b: Data) -> Data:
    if (a % 1 == 0).all() and (b % 1 == 0).all():
        return np.gcd(integers(a), integers(b))
    return _for_each(_common_measure, a, b)


def _common_measure(a: float, b: float) -> float:
    """The greatest number of which both are multiples, within ⎕CT."""
    require(max(abs(a), abs(b)) < 2**63, "DOMAIN", "numbers below 2*63 are needed")
    if a % 1 == b % 1 == 0:
        return math.gcd(int(a), int(b))
    small, large = sorted((abs(a), abs(b)))
    # Euclid's algorithm. `count` is how many times the present divisor goes into `large`.
    rest, divisor = small, large
    count, previous_count = 1.0, 0.0
    while rest > max(CT.get(), 1e-15) * small * count:
        times, remainder = divmod(divisor, rest)
        rest, divisor = remainder, rest
        count, previous_count = times * count + previous_count, count
    return large / count


@scalar("⍲", "b⍲v>1")
def nand(a: Data, b: Data) -> Data:
    """Nand: 0 where both are 1."""
    return ~(booleans(a) & booleans(b))


@scalar("⍱", "b⍱v>4")
def nor(a: Data, b: Data) -> Data:
    """Nor: 1 where both are 0."""
    return ~(booleans(a) | booleans(b))
