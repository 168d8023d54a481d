"""The observer of a trial: it limits a run, notes its way, and can disturb its rounding."""

from collections.abc import Sequence
from typing import Any

from ...core.arrays import Array
from ..ir import flow, steps
from ..run.runner import Observer
from .limits import Budget
from .rounding import shaken

CANCELLING = set("+-|○⍟⌹⊥")  # the functions in which the leading digits of numbers can cancel
ITEMS_A_STEP = 200  # a large result costs more steps, so that a trial cannot use up the memory

Branch = tuple[steps.Step, bool]  # a step that gives one truth value, and which it gave


class TrialObserver(Observer):
    """Call `start` before each run. A subclass may take notes on the run as well."""

    def start(self, budget: Budget, seed: int = 0) -> None:
        """Any `seed` but 0 changes the last bits of the arguments of each CANCELLING function."""
        self.budget, self.seed = budget, seed
        self.branches: set[Branch] = set()
        self.largest = 0.0  # of the numbers in the answer
        self.steps = 0  # unlike the budget, it takes no account of sizes

    def step(self, step: steps.Step, arguments: Sequence[Any], result: Any) -> None:
        self.steps += 1
        size = result.size if isinstance(result, Array) else 0
        self.budget.spend(1 + size // ITEMS_A_STEP)
        if isinstance(result, bool):
            self.branches.add((step, result))
        elif size == 1 and not result.cell and result.data.dtype == bool:
            self.branches.add((step, result.data.item()))

    def looping(self, loop: flow.Flow) -> bool:
        self.budget.spend()
        return False

    def returned(self, routine: flow.Routine, result: Array | None) -> None:
        if isinstance(result, Array) and not (result.text or result.ragged):
            self.largest = result.largest

    def given(self, step: steps.Apply, side: int, argument: Any) -> Any:
        glyphs = glyphs_in(step.function) if self.seed else set()
        if glyphs.isdisjoint(CANCELLING):
            return argument
        seed = self.seed + 100 * side  # the two sides must differ, or x-x would still be 0
        return shaken([argument], seed, by_largest="⌹" in glyphs)[0]  # ⌹ mixes all its numbers


def glyphs_in(f: steps.Function | steps.Step) -> set[str]:
    """The primitive functions in `f`. For `+.×` they are + and ×."""
    match f:
        case steps.Primitive(_, function) | steps.Along(_, steps.Primitive(_, function)):
            return {function.spec.glyph}
        case steps.Derived(_, _, operands):
            return set().union(*map(glyphs_in, operands))
    return set()
