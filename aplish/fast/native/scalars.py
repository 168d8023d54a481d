"""The native forms of the scalar functions: `python_numbers`, applied to scalars and to tuples.

These run for nearly every step of a loop, so their cases are written out, to save calls.
"""

import operator
from itertools import repeat
from math import hypot
from typing import Any

from ...core.dyalog import SMALL_WHOLE, is_held_as_integer
from ..bounds import SAFE_FLOAT, SAFE_INTEGER
from ..python_numbers import DECLINED, OnNumbers, fits
from .values import NUMBERS, SCALARS, NativeForm, SimpleTuple


def monadic(f: OnNumbers) -> NativeForm:
    on_integers, on_floats, _ = f

    def call(a: Any) -> Any:
        kind = type(a)
        try:
            if kind in NUMBERS:
                result = on_floats(a) if kind is float else on_integers(a)
                return result if fits(result) else None
            if kind is tuple and not a:
                return a
            if kind is tuple and type(a[0]) is not str:
                return _if_all_fit(tuple(map(on_floats if type(a[0]) is float else on_integers, a)))
        except DECLINED:
            pass
        return None

    return call


def dyadic(f: OnNumbers) -> NativeForm:
    on_integers, on_floats, may_grow = f
    takes_text = on_integers in (operator.eq, operator.ne)
    least = -SMALL_WHOLE

    def call(a: Any, b: Any) -> Any:
        left, right = type(a), type(b)
        try:
            if left is not tuple and right is not tuple:  # two scalars
                if left is not int or right is not int:
                    if left not in NUMBERS or right not in NUMBERS:
                        is_text = takes_text and left in SCALARS and right in SCALARS
                        return on_integers(a, b) if is_text else None
                    if left is float or right is float:
                        result = on_floats(a, b)
                        return result if -SAFE_FLOAT < result < SAFE_FLOAT else None
                result = on_integers(a, b)
                if least < result < SMALL_WHOLE or is_held_as_integer(abs(result), SAFE_INTEGER):
                    return result
                return float(result) if abs(result) < SAFE_INTEGER else None  # as Dyalog holds it

            # A vector. Extend a single item, and let `left` and `right` be the types of the items.
            if left is not tuple:
                if left not in SCALARS or not b:
                    return () if left in SCALARS else None
                a, right = repeat(a), type(b[0])
            elif right is not tuple:
                if right not in SCALARS or not a:
                    return () if right in SCALARS else None
                b, left = repeat(b), type(a[0])
            elif a and b and (len(a) == len(b) or len(a) == 1 or len(b) == 1):
                left, right = type(a[0]), type(b[0])
                if len(a) != len(b):
                    a, b = (a * len(b), b) if len(a) == 1 else (a, b * len(a))
            else:
                return None if a or b else ()
            if left is str or right is str:
                return tuple(map(on_integers, a, b)) if takes_text else None
            result = tuple(map(on_floats if left is float or right is float else on_integers, a, b))
            return _if_all_fit(result) if may_grow else result
        except DECLINED:
            return None

    return call


def _if_all_fit(results: SimpleTuple) -> Any:
    size = hypot(*results)  # no less than the largest, and quicker to find
    if type(results[0]) is float:
        return results if size < SAFE_FLOAT else None
    return results if is_held_as_integer(size, SAFE_INTEGER) else None
