"""The observer of a trial: it limits the steps of a run, and can disturb the run's rounding."""

from collections.abc import Sequence
from typing import Any

from ..ir import steps
from ..run.runner import Observer
from .limits import Budget
from .rounding import shaken

CANCELLING = set("+-|○⍟⌹⊥")  # the functions in which the leading digits of numbers can cancel


class TrialObserver(Observer):
    """Call `start` before each run. A subclass may take notes on the run as well."""

    def start(self, budget: Budget, seed: int = 0) -> None:
        """Any `seed` but 0 changes the last bits of the arguments of each CANCELLING function."""
        self.budget, self.seed = budget, seed

    def step(self, step: steps.Step, arguments: Sequence[Any], result: Any) -> None:
        self.budget.spend()

    def given(self, step: steps.Apply, side: int, argument: Any) -> Any:
        glyphs = _glyphs(step.function) if self.seed else set()
        if glyphs.isdisjoint(CANCELLING):
            return argument
        seed = self.seed + 100 * side  # the two sides must differ, or x-x would still be 0
        return shaken([argument], seed, by_largest="⌹" in glyphs)[0]  # ⌹ mixes all its numbers


def _glyphs(f: steps.Function | steps.Step) -> set[str]:
    """The primitive functions in `f`. For `+.×` they are + and ×."""
    match f:
        case steps.Primitive(_, function) | steps.Along(_, steps.Primitive(_, function)):
            return {function.spec.glyph}
        case steps.Derived(_, _, operands):
            return set().union(*map(_glyphs, operands))
    return set()
