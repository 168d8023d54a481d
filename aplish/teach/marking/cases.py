"""An input with its expected answer, what makes it hard, and a student's try at it."""

import math
from enum import IntEnum
from typing import Any, NamedTuple

from ...more.compare import leaves
from .worker import Answer, Mishap

Arguments = tuple[Any, ...]


class Leeway(IntEnum):
    """What is forgiven on a hard input."""

    NONE = 0
    MAY_ASSERT = 1  # an assertion that rules the input out
    MAY_REFUSE = 2  # any exception, or NaN
    NOT_COUNTED = 3  # any answer


class Hardship(NamedTuple):
    """What makes an input hard, such as an empty array. A reasonable port may fail on it."""

    title: str
    hint: str = ""
    leeway: Leeway = Leeway.NONE


class Case(NamedTuple):
    arguments: Arguments
    expected: Any
    hardship: Hardship | None = None  # None for an ordinary input
    quirk: Any = None  # the APL's answer, where the exercise expects another; both are right


class Trial(NamedTuple):
    """A case, with the student's answer to it."""

    case: Case
    answer: Answer
    right: bool

    @property
    def is_forgiven(self) -> bool:
        """Whether it is a difference that does not count."""
        leeway = self.case.hardship.leeway if self.case.hardship else Leeway.NONE
        return not self.right and leeway >= _leeway_needed(self.answer)


def _leeway_needed(answer: Answer) -> Leeway:
    if answer.mishap is Mishap.ASSERTED:
        return Leeway.MAY_ASSERT
    floats = (x for x in leaves(answer.value) if isinstance(x, float))
    is_refusal = answer.mishap is Mishap.RAISED or not all(map(math.isfinite, floats))
    return Leeway.MAY_REFUSE if is_refusal else Leeway.NOT_COUNTED
