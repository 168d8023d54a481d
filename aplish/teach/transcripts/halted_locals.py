"""An error halts a ∇ function, and its locals hide the globals until `→` drops it.

A workspace of `aplish` ends the function instead, so its locals are followed here as it runs.
"""

from collections.abc import Sequence
from typing import Any

from aplish import Array, array, unpack

from ...translate.ir import flow, steps
from ...translate.run.runner import Observer

Locals = dict[str, Array | None]  # None for one that has no value


class LocalsWatcher(Observer):
    """Follows the locals of each call, so as to have them if the call fails."""

    def __init__(self) -> None:
        self._calls: list[Locals] = []
        self.halted: Locals = {}  # of the calls that the last error ended; the innermost wins
        self.assigned: set[str] = set()  # the names that a step has set, but not as locals

    def call(self, routine: flow.Routine, arguments: Sequence[Any]) -> None:
        own: Locals = dict.fromkeys(name for name in routine.locals if name[0] != "⎕")
        own |= {label: array(number) for label, number in routine.labels.items()}
        own |= zip(routine.arguments[::-1], arguments[::-1], strict=False)
        self._calls.append(own | dict.fromkeys(routine.declared))

    def step(self, step: steps.Step, arguments: Sequence[Any], result: Any) -> None:
        if self.halted:  # the error was trapped
            self.halted = {}
        names = step.assigned
        self.assigned.update(n for n in names if not any(n in own for own in self._calls))
        if not self._calls or not names:
            return
        values = unpack(result, len(names)) if isinstance(step, steps.Unpack) else [result]
        for name, value in zip(names, values, strict=False):
            owner = next((own for own in reversed(self._calls) if name in own), {})
            owner[name] = None if callable(value) else value

    def returned(self, routine: flow.Routine, result: Array | None) -> None:
        own = self._calls.pop()
        if result is None:
            self.halted = own | self.halted
