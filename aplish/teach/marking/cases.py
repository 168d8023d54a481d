"""An input with its expected answer, what makes it hard, and a student's try at it."""

import math
from enum import IntEnum
from typing import Any, NamedTuple

from ...more.compare import as_lists, leaves
from .worker import Answer, Mishap

Arguments = tuple[Any, ...]


class Leeway(IntEnum):
    """What is forgiven on a hard input."""

    NONE = 0
    MAY_REFUSE = 1  # a deliberate error
    MAY_FAIL = 2  # any error, or NaN
    NOT_COUNTED = 3  # any answer


class Hardship(NamedTuple):
    """What makes an input hard, such as an empty array. A reasonable port may fail on it.

    A *mild* one, such as a longer array, leaves the input ordinary for a port that answers it. It
    makes the input hard only for a port that refuses it, or that hangs on it for its size.
    """

    title: str
    leeway: Leeway
    hint: str = ""
    is_mild: bool = False
    condition: str = ""  # the APL for `--given` that rules such inputs out

    @property
    def is_lack(self) -> bool:
        """Whether it is the lack of a property of the example. Only those have a condition."""
        return bool(self.condition)


class Case(NamedTuple):
    arguments: Arguments
    expected: Any
    hardship: Hardship | None = None
    quirk: Any = None  # the APL's answer, where the exercise expects another; both are right

    @property
    def is_ordinary(self) -> bool:
        """For a port that answers it. `Trial.hardship` says how it counts for one that does not."""
        return self.hardship is None or self.hardship.is_mild

    @property
    def size(self) -> tuple[int, int]:
        """How much there is to read: the number of items, and then of characters."""
        return len(leaves(self.arguments)), len(repr(as_lists(self.arguments)))


class Trial(NamedTuple):
    """A case, with the student's answer to it."""

    case: Case
    answer: Answer
    right: bool

    @property
    def hardship(self) -> Hardship | None:
        """None if this counts as a try at an ordinary input."""
        is_answered = self.answer.mishap not in (Mishap.REFUSED, Mishap.HUNG)
        return None if self.case.is_ordinary and is_answered else self.case.hardship

    @property
    def is_forgiven(self) -> bool:
        """Whether it is a difference that does not count."""
        leeway = self.hardship.leeway if self.hardship else Leeway.NONE
        return not self.right and leeway >= _leeway_needed(self.answer)

    @property
    def fails(self) -> bool:
        return not (self.right or self.is_forgiven)


def _leeway_needed(answer: Answer) -> Leeway:
    if answer.mishap is Mishap.REFUSED:
        return Leeway.MAY_REFUSE
    floats = (x for x in leaves(answer.value) if isinstance(x, float))
    has_no_answer = answer.mishap is Mishap.RAISED or not all(map(math.isfinite, floats))
    return Leeway.MAY_FAIL if has_no_answer else Leeway.NOT_COUNTED
