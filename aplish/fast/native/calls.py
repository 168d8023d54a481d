"""Defined functions that take and give native values."""

import time
from contextlib import ExitStack
from typing import Any

from ...core.errors import MAX_CALLS, APLError, require
from ...core.settings import deeper
from ...more.defined import NO_VALUE, check_growth, shadowed
from .values import NATIVE, READY, NativeForm, to_array, to_native

CALLS_PER_CHECK = 4  # the depth of a recursion is checked once in so many calls
CALLS_PER_RAISE = 32  # Python's recursion limit is raised by enough for so many calls at a time
SECONDS_PER_MEASURE = 0.005  # of the memory in use, which cannot grow much in less time


class Stack:
    """The calls in progress in a workspace, whose lock keeps other threads out."""

    def __init__(self) -> None:
        self.depth = 0
        self.allowed_depth = CALLS_PER_RAISE
        self.raised_limits = ExitStack()
        self.next_measure = 0.0  # a time
        self.memory = 0  # in use when the recursion was first measured; 0 if it has not been
        self.measured_depth = 0  # at that time

    def check(self) -> None:
        """Stop a recursion that is too deep or takes too much memory, and else make room for it."""
        if self.depth > self.allowed_depth:
            require(self.depth <= MAX_CALLS, "LIMIT", "calls are nested more than 20,000 deep")
            self.raised_limits.enter_context(deeper(CALLS_PER_RAISE))
            self.allowed_depth += CALLS_PER_RAISE
        if time.monotonic() > self.next_measure:
            self.next_measure = time.monotonic() + SECONDS_PER_MEASURE
            if self.depth <= self.measured_depth or not self.memory:
                self.memory = 0
                self.measured_depth = self.depth
            self.memory = check_growth(self.memory)

    def release(self) -> None:
        """Put back Python's recursion limit, when the outermost call has returned."""
        self.raised_limits.close()
        self.allowed_depth = CALLS_PER_RAISE
        self.memory = 0


def function(
    body: Any, name: str, stack: Stack, shadows: list[str], names: dict[str, Any], is_pure: bool
) -> NativeForm:
    """As `aplish.function`. `is_pure` says that a call changes nothing, so Each may batch it."""
    valence = body.__code__.co_argcount

    def call(a: Any = ..., b: Any = ..., /) -> Any:
        if b is ...:  # a single argument is the right one
            a, b = NO_VALUE, a
            if (b is ...) != (valence == 0):
                raise _valence_error(name, 0 if b is ... else 1)
        elif valence != 2:
            raise _valence_error(name, 2)
        elif type(a) not in NATIVE:
            a = to_native(to_array(a))
        if type(b) not in NATIVE and valence:
            b = to_native(to_array(b))
        stack.depth = depth = stack.depth + 1
        try:
            if depth % CALLS_PER_CHECK == 1 and depth > 1:
                stack.check()
            if shadows:
                with shadowed(shadows, names):
                    result = body(a, b) if valence == 2 else body(b) if valence else body()
            else:
                result = body(a, b) if valence == 2 else body(b) if valence else body()
        finally:
            stack.depth = depth - 1
            if depth == 1 and (stack.memory or stack.allowed_depth > CALLS_PER_RAISE):
                stack.release()
        if type(result) in READY or result is NO_VALUE:
            return result
        return NO_VALUE if result is None else to_native(to_array(result))

    call.has_no_effects = is_pure  # type: ignore[attr-defined]
    return call


def _valence_error(name: str, count: int) -> APLError:
    return APLError("VALENCE ERROR", f"{name} does not take {count} arguments")
