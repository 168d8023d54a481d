"""The conditions under which a rule's simple NumPy is APL.

`np.lcm(a, b)` is APL's `a∧b` unless one of them is negative. So the rule for And says:

    template = "np.lcm({}, {})" if assumes("lcm") else "lcm({}, {})"

The exact module enforces every condition, with a helper or an `assert`. The idiomatic module
assumes them, and notes each one, so that its docstring can list them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple

from ...read.source import Line


class Condition(NamedTuple):
    line: Line
    reason: str  # how APL differs: a sentence, or the name of the helper whose docstring says it
    mends: bool  # enforcing it gives APL's answer, by a helper. If not, it raises, by an assert


@dataclass
class Assumptions:
    """What one attempt at an idiomatic module may assume, and what it has assumed."""

    line: Line  # of APL, that is being written
    enforced: frozenset[Condition] = frozenset()  # these may not be assumed
    made: list[Condition] = field(default_factory=list)


IDIOMATIC = ContextVar[Assumptions | None]("IDIOMATIC", default=None)


@contextmanager
def assuming(assumptions: Assumptions | None) -> Iterator[None]:
    """Write idiomatic NumPy inside the block. With None, write exact NumPy."""
    token = IDIOMATIC.set(assumptions)
    try:
        yield
    finally:
        IDIOMATIC.reset(token)


def is_idiomatic() -> bool:
    return IDIOMATIC.get() is not None


def now_writing(line: Line) -> None:
    if assumptions := IDIOMATIC.get():
        assumptions.line = line


def assumes(reason: str, mends: bool = True) -> bool:
    """Whether the simple NumPy is to be written, though APL may differ from it for this reason.

    The reason may be the name of a helper: `assumes("divide")` is true if that is to be left out.
    """
    assumptions = IDIOMATIC.get()
    if not assumptions:
        return False
    condition = Condition(assumptions.line, reason, mends)
    if condition in assumptions.enforced:
        return False
    assumptions.made.append(condition)
    return True
