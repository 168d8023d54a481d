"""The edge cases on which GNU APL is known to give another answer than `aplish`.

An output that went through one is confirmed if it agrees, but is no misprint if it does not.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

import aplish as ap

from ... import Array
from ...core.arrays import Data
from ...translate.dialects.dialect import Dialect
from ...translate.ir import steps
from .halted_locals import Halts

NEAR = 1e-12  # in proportion: somewhat more than any dialect's ⎕CT


class Disputes(Halts):
    """Also notes the first such case that it sees. `dialect` is that of the transcript."""

    def __init__(self, dialect: Dialect) -> None:
        super().__init__()
        self._is_dyalog = dialect.is_dyalog
        self.forget()

    def forget(self) -> None:
        self.halted = {}
        self.of_value: str | None = None  # a case in which the value is disputed
        self.of_error: str | None = None  # one in which only the error is, or whether there is one

    def starting(self, step: steps.Step, arguments: Sequence[Any]) -> None:
        if not isinstance(step, steps.Apply) or not step.arguments:
            return
        f, arrays = step.function, [arguments[0], arguments[-1]][-len(step.arguments) :]
        if not all(isinstance(a, Array) for a in arrays):
            return
        if not self._is_dyalog:
            self.of_value = self.of_value or _value_in_apl2(f, arrays)
            self.of_error = self.of_error or _error_in_apl2(f, arrays)


def _value_in_apl2(f: steps.Function, arguments: Sequence[Array]) -> str | None:
    a, b = arguments[0], arguments[-1]
    match _meaning(f), len(arguments):
        case ap.union, 2 if max(a.rank, b.rank) <= 1 and (_has_repeats(a) or _has_repeats(b)):
            return "∪ of vectors with repeated items"
        case ap.or_, 2 if _has_zero_and_negative(np.append(_numbers(a), _numbers(b))):
            return "∨ of 0 and a negative number"
        case ap.binomial, 2 if _chooses_more_than_there_are(_numbers(a), _numbers(b)):
            return "! of fractions, where the left is the larger"
        case ap.residue, 2 if _is_nearly_a_multiple(a, b):
            return "| at the limit of precision"
        case ap.grade_up | ap.grade_down, 1 if _has_near_ties(b):
            return "the grade of numbers that are equal within ⎕CT"
        case ap.enlist | ap.find, _ if not a.size:
            return "∊ and ⍷ of an empty array"
        case ap.inner, 2 if a.size == 1 and b.shape[:1] > (1,) and a.rank:
            return "the inner product of a single item with many"
        case ap.inner, 2 if a.size == 1 and not b.size:
            return "the inner product of a single item with none"
    return None


def _error_in_apl2(f: steps.Function, arguments: Sequence[Array]) -> str | None:
    a, b = arguments[0], arguments[-1]
    match _meaning(f), len(arguments):
        case ap.encode, 2 if (_numbers(b) < 0).any():
            return "⊤ of negative numbers"
        case ap.decode, 2 if not a.size or not b.size:
            return "⊥ of an empty array"
        case ap.index, 2 if (_numbers(a) < 0).any():
            return "the error for a negative index"
        case ap.each, 2 if _operand(f) is ap.reshape and a.text and not a.size:
            return "⍴¨ with empty text on its left"
        case ap.each, 2 if any(x.size == 1 and x.rank > 1 for x in (a, b)):
            return "¨ of a matrix of one item"
    return None


def _meaning(f: steps.Function | steps.Step) -> Any:
    """The primitive function or operator that `f` is, if it is one."""
    if isinstance(f, steps.Derived):
        return f.operator
    return f.function if isinstance(f, steps.Primitive) else None


def _operand(f: steps.Function) -> Any:
    return _meaning(f.operands[0]) if isinstance(f, steps.Derived) else None


def _numbers(a: Array) -> Data:
    return np.empty(0) if a.ragged or a.text else a.data.ravel()


def _has_repeats(a: Array) -> bool:
    return ap.unique(a).size < a.size


def _chooses_more_than_there_are(k: Data, n: Data) -> bool:
    """Whether that may be so, and there is a fraction among them."""
    return bool(k.size and n.size and k.max() > n.min() and (np.append(k, n) % 1).any())


def _has_zero_and_negative(numbers: Data) -> bool:
    return bool((numbers == 0).any() and (numbers < 0).any())


def _has_near_ties(a: Array) -> bool:
    distinct = np.unique(_numbers(a))
    is_near = np.isclose(distinct[1:], distinct[:-1], NEAR, 0)
    return distinct.dtype.kind == "f" and bool(is_near.any())


@np.errstate(all="ignore")
def _is_nearly_a_multiple(divisors: Array, values: Array) -> bool:
    a, b = _numbers(divisors), _numbers(values)
    if "f" not in a.dtype.kind + b.dtype.kind or not (a.size == b.size or 1 in (a.size, b.size)):
        return False
    is_near = np.isclose(b / a, np.rint(b / a), NEAR, NEAR)
    return bool(((is_near & (abs(np.fmod(b, a)) > 0)) | (abs(b) >= 2**53)).any())
