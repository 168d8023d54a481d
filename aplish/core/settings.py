"""What each thread keeps for itself: system variables, the depth of calls, and `plain`."""

import functools
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, cast

from .errors import MAX_CALLS, require

F = TypeVar("F", bound=Callable[..., Any])

IO = ContextVar("⎕IO", default=1)  # index origin
CT = ContextVar("⎕CT", default=1e-13)  # comparison tolerance
RL = ContextVar("⎕RL", default=16807)  # random link
# The indices, counted from 1, that `k?n` returns instead of random ones.
STACKED_DEAL: ContextVar[Sequence[int] | None] = ContextVar("stacked deal", default=None)
PLAIN = ContextVar("whether accelerators are off", default=False)
CALLS = ContextVar("the functions that have not yet returned", default=0)

_FRAMES_PER_CALL = 16  # how many Python calls one APL call may take
_lock = threading.Lock()  # for the recursion limit, which all threads share


@contextmanager
def plain() -> Iterator[None]:
    """Run on the definitions alone, with every accelerator off."""
    token = PLAIN.set(True)
    try:
        yield
    finally:
        PLAIN.reset(token)


def accelerated(definition: F) -> F:
    """Give a function that is no primitive a list of `accelerators`, which are tried before it.

    Each gives the same answer sooner, or None.
    """

    def call(*arguments: Any) -> Any:
        for accelerator in () if PLAIN.get() else made.accelerators:
            if (result := accelerator(*arguments)) is not None:
                return result
        return definition(*arguments)

    made: Any = functools.wraps(definition)(call)
    made.accelerators = []
    return cast(F, made)


@contextmanager
def deeper(calls: int = 1) -> Iterator[None]:
    """Let a function recurse as deep as APL's may, which is deeper than Python's."""
    require(CALLS.get() + calls <= MAX_CALLS, "LIMIT", "calls are nested more than 20,000 deep")
    token = CALLS.set(CALLS.get() + calls)
    with _lock:
        sys.setrecursionlimit(sys.getrecursionlimit() + _FRAMES_PER_CALL * calls)
    try:
        yield
    finally:
        CALLS.reset(token)
        with _lock:
            sys.setrecursionlimit(sys.getrecursionlimit() - _FRAMES_PER_CALL * calls)
