"""Defined functions that take and give light values."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from ...core.errors import MAX_CALLS, APLError, require
from ...core.settings import deeper
from ...more.defined import NO_VALUE, check_growth, shadowed
from .values import NATIVE, READY, to_array, to_native

LOOK = 4  # calls, between chances to see that the recursion has gone too deep
STRIDE = 32  # calls, for each time that Python's own limit is raised
PAUSE = 0.005  # seconds between looks at the memory in use


class Stack:
    """The calls in progress in a workspace, whose lock keeps other threads out."""

    def __init__(self) -> None:
        self.depth, self.room, self.raised = 0, STRIDE, ExitStack()
        self.next_look, self.memory, self.measured_at = 0.0, 0, 0

    def deepen(self) -> None:
        if self.depth > self.room:
            require(self.depth <= MAX_CALLS, "LIMIT", "calls are nested more than 20,000 deep")
            self.raised.enter_context(deeper(STRIDE))
            self.room += STRIDE
        if time.monotonic() > self.next_look:  # much memory cannot be taken in no time
            self.next_look = time.monotonic() + PAUSE
            if self.depth <= self.measured_at or not self.memory:
                self.memory, self.measured_at = 0, self.depth
            self.memory = check_growth(self.memory)

    def release(self) -> None:
        self.raised.close()
        self.room, self.memory = STRIDE, 0


def function(
    body: Any, name: str, stack: Stack, shadows: list[str], names: dict[str, Any], is_pure: bool
) -> Callable[..., Any]:
    """As `aplish.function`. `is_pure` says that a call changes nothing, so Each may batch it."""
    valence = body.__code__.co_argcount

    def call(a: Any = ..., b: Any = ..., /) -> Any:
        if b is ...:
            a, b = NO_VALUE, a
            if (b is ...) != (valence == 0):
                raise APLError(
                    "VALENCE ERROR", f"{name} does not take {int(b is not ...)} arguments"
                )
        elif valence != 2:
            raise APLError("VALENCE ERROR", f"{name} does not take 2 arguments")
        elif type(a) not in NATIVE:
            a = to_native(to_array(a))
        if type(b) not in NATIVE and valence:
            b = to_native(to_array(b))
        stack.depth = depth = stack.depth + 1
        try:
            if depth % LOOK == 1 < depth:
                stack.deepen()
            if shadows:
                with shadowed(shadows, names):
                    result = body(a, b) if valence == 2 else body(b) if valence else body()
            else:
                result = body(a, b) if valence == 2 else body(b) if valence else body()
        finally:
            stack.depth = depth - 1
            if depth == 1 and (stack.memory or stack.room > STRIDE):
                stack.release()
        if type(result) in READY or result is NO_VALUE:
            return result
        return NO_VALUE if result is None else to_native(to_array(result))

    call.has_no_effects = is_pure  # type: ignore[attr-defined]
    return call
