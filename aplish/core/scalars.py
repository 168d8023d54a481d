"""Scalar functions. Each is written for plain ndarrays, and `scalar` makes it pervade nesting."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .arrays import Array, Data, Shape, blanked, integers, pack
from .declare import Function, primitive
from .dyalog import in_dyalog, is_held_as_integer
from .errors import APLError, require, spelled
from .settings import CT


def scalar(glyph: str, example: str, **facts: Any) -> Callable[..., Function]:
    """Declare a function of ndarrays as a scalar function."""

    def declare(kernel: Callable[..., Data]) -> Function:
        def monadic(a: Array) -> Array:
            return pervade(kernel, a)

        def dyadic(a: Array, b: Array) -> Array:
            return pervade(kernel, a, b)

        body = monadic if kernel.__code__.co_argcount == 1 else dyadic
        declared = primitive(glyph, example, kernel=kernel, **facts)
        return declared(functools.wraps(kernel)(body))

    return declare


def pervade(kernel: Callable[..., Data], *arguments: Array) -> Array:
    """Go down through the nesting, item by item, and apply `kernel` to the simple arrays."""
    shape = conform(arguments[0].shape, arguments[-1].shape)
    if 0 in shape:  # no items meet, and the empty argument keeps its structure
        return blanked(arguments[0] if arguments[-1].size else arguments[-1], 0)
    if any(a.depth > 1 or a.has_parts for a in arguments):
        return pack([pervade(kernel, *items) for items in paired(shape, *arguments)], shape)
    takes_text = kernel in (equal.spec.kernel, not_equal.spec.kernel)
    are_numbers = not any(a.text or a.ragged for a in arguments)
    require(takes_text or are_numbers, "DOMAIN", "numbers are needed")
    with np.errstate(all="raise", under="ignore"):
        result = kernel(*[a.data for a in arguments])
    return Array(np.reshape(result, shape))


def conform(a: Shape, b: Shape) -> Shape:
    """The shape in which two arguments meet. One of a single item extends to the other's."""
    if a == b:
        return a
    a_is_single = math.prod(a) == 1
    b_is_single = math.prod(b) == 1
    if a_is_single and b_is_single:  # APL2 keeps the right's shape, and Dyalog the higher rank
        keeps_left = b == () or (len(a) > len(b) and in_dyalog())
        return a if keeps_left else b
    if a_is_single:
        return b
    if b_is_single:
        return a
    rule = "it pairs items, so both sides need one"
    require(len(a) == len(b), "RANK", f"{rule} rank: {len(a)} against {len(b)}")
    if len(a) == 1:
        raise APLError("LENGTH ERROR", f"{rule} length: {a[0]} against {b[0]}")
    raise APLError("LENGTH ERROR", f"{rule} shape: {spelled(a)} against {spelled(b)}")


def paired(shape: Shape, *arguments: Array) -> list[tuple[Array, ...]]:
    """The items that meet at each place of `shape`. A single item meets them all."""
    columns = [a.items() * math.prod(shape) if a.size == 1 else a.items() for a in arguments]
    return list(zip(*columns, strict=True))


def exact(ufunc: Any, *arguments: Data) -> Data:
    """Apply `ufunc` in integers if they are given and the results fit, and else in floats."""
    in_floats: Data = ufunc(*arguments, dtype=float)
    has_floats = any(a.dtype.kind == "f" for a in arguments)
    if has_floats or not is_held_as_integer(abs(in_floats).max(initial=0)):
        return in_floats
    return np.asarray(ufunc(*arguments, dtype=np.int64))


def close(a: Data, b: Data) -> Data:
    """Tolerant equality: the difference is within ⎕CT of the larger magnitude."""
    kinds = a.dtype.kind + b.dtype.kind
    if "f" not in kinds or "U" in kinds or "O" in kinds:
        return np.asarray(a == b)
    with np.errstate(over="ignore"):
        return np.asarray(abs(a - b) <= CT.get() * np.maximum(abs(a), abs(b)))


def booleans(a: Data) -> Data:
    a = integers(a)
    require(((a == 0) | (a == 1)).all(), "DOMAIN", "only 0 and 1 are allowed")
    return np.asarray(a == 1)


@scalar("+", "b+b", infix="+", identity=0)
def plus(a: Data, b: Data) -> Data:
    """Add: the sum of each pair. Booleans count, and integers overflow into floats."""
    return exact(np.add, a, b)


@scalar("-", "10-v-1", infix="-", identity=0)
def minus(a: Data, b: Data) -> Data:
    """Subtract: the left less the right. APL groups from the right, Python from the left."""
    return exact(np.subtract, a, b)


@scalar("-", "-v", infix="-x")
def negative(a: Data) -> Data:
    """Negative: each number with its sign changed. It takes all on its right: `-1+2` is `¯3`."""
    return exact(np.negative, a)


@scalar("×", "2×v+1", infix="*", identity=1)
def times(a: Data, b: Data) -> Data:
    """Multiply: the product of each pair. It binds no tighter than any other function."""
    return exact(np.multiply, a, b)


@scalar("÷", "v÷2", infix="/", identity=1)
def divide(a: Data, b: Data) -> Data:
    """Divide: the left over the right. `0÷0` is 1, and any other `x÷0` a DOMAIN ERROR."""
    by_zero = b == 0
    require(not (by_zero & (a != 0)).any(), "DOMAIN", "division by 0")
    return np.divide(np.where(by_zero, 1, a), np.where(by_zero, 1, b))


@scalar("*", "v*2", infix="**", identity=1)
def power(a: Data, b: Data) -> Data:
    """Power: the left raised to the right. `*` is not multiplication."""
    if (b < 0).any():  # NumPy refuses an integer to a negative integer power
        b = b.astype(float)
    return exact(np.power, a, b)


@scalar("⌊", "3⌊v", identity=float(np.finfo(float).max))
def minimum(a: Data, b: Data) -> Data:
    """Minimum: the smaller of each pair."""
    return np.minimum(a, b)


@scalar("=", "v=1", infix="==", identity=1)
def equal(a: Data, b: Data) -> Data:
    """Equal: 1 where the two are equal. ⎕CT applies to every comparison: `0.3=0.1+0.2` is 1."""
    return close(a, b)


@scalar("≠", "v≠1", infix="!=", identity=0)
def not_equal(a: Data, b: Data) -> Data:
    """Not equal: 1 where the two differ."""
    return ~close(a, b)


@scalar("<", "0<v<4", infix="<", identity=0)
def less(a: Data, b: Data) -> Data:
    """Less than: 1 where the left is smaller. Comparisons do not chain as Python's do."""
    return (a < b) & ~close(a, b)


@scalar("≤", "v≤3", infix="<=", identity=1)
def less_equal(a: Data, b: Data) -> Data:
    """Less than or equal: 1 where the left is not larger."""
    return (a < b) | close(a, b)


@scalar("≥", "v≥3", infix=">=", identity=1)
def greater_equal(a: Data, b: Data) -> Data:
    """Greater than or equal: 1 where the left is not smaller. ⎕CT keeps a point on a sphere in."""
    return (a > b) | close(a, b)


@scalar(">", "v>3", infix=">", identity=0)
def greater(a: Data, b: Data) -> Data:
    """Greater than: 1 where the left is larger."""
    return (a > b) & ~close(a, b)


@scalar("~", "~b", infix="~x")
def not_(a: Data) -> Data:
    """Not: 1 for 0, and 0 for 1. NumPy's `~` on integers flips bits: `~1` is -2."""
    return ~booleans(a)
