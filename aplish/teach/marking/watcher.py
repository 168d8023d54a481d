"""Watches a run of the APL for steps at which NumPy would do otherwise, such as `0÷0`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...core.arrays import Array, array
from ...more.compare import leaves
from ...more.defined import NO_VALUE
from ...more.scalars import EXACT
from ...translate.ir import steps
from ...translate.ir.flow import Flow, Routine
from ...translate.trials.limits import Budget
from ...translate.trials.observer import TrialObserver, glyphs_in
from . import hardships
from .cases import Hardship

CUT_AFTER = 10  # passes


class Watcher(TrialObserver):
    def __init__(self) -> None:
        self.seen: dict[steps.Step, Sequence[Any]] = {}  # each step, with its latest arguments
        self.callees: dict[steps.Step, Routine] = {}  # the function that each step called
        self.routines: dict[Routine, None] = {}
        self.loops: dict[Flow, None] = {}  # that have run
        self.cut_loop: Flow | None = None  # for a mutant: the loop to leave after CUT_AFTER passes
        self.takes_notes = True  # a run is quicker without
        self._returned: Routine | None = None
        self.start(Budget())

    def start(self, budget: Budget, seed: int = 0) -> None:
        super().start(budget, seed)
        self.met: set[Hardship] = set()  # in this run
        self.passes = Counter[Flow]()  # through each loop

    def step(self, step: steps.Step, arguments: Sequence[Any], result: Any) -> None:
        super().step(step, arguments, result)
        if not self.takes_notes:
            return
        self.seen[step] = arguments
        if isinstance(step, steps.Unpack) and array(arguments[0]).size != len(step.names):
            self.met.add(hardships.LENGTH)
        if not isinstance(step, steps.Apply) or not is_value(result):
            return
        if isinstance(step.function, steps.Defined) and self._returned:
            self.callees[step] = self._returned
        if not (result.ragged or result.text) and result.largest >= EXACT:
            self.met.add(hardships.HUGE)
        if len(step.arguments) == 2:
            left, right, glyphs = arguments[0], arguments[-1], glyphs_in(step.function)
            if "÷" in glyphs and 0 in leaves(left) and 0 in leaves(right):
                self.met.add(hardships.ZERO_BY_ZERO)
            if glyphs == {"⍴"} and result.size and not right.size:
                self.met.add(hardships.FILLING)
            if glyphs == {"↑"} and _is_padded(right, result):
                self.met.add(hardships.PADDING)
            if glyphs == {"⍳"} and left.text and not set(leaves(right)) <= set(leaves(left)):
                self.met.add(hardships.UNLISTED)

    def looping(self, loop: Flow) -> bool:
        super().looping(loop)
        self.loops[loop] = None
        self.passes[loop] += 1
        return loop is self.cut_loop and self.passes[loop] > CUT_AFTER

    def returned(self, routine: Routine, result: Array | None) -> None:
        super().returned(routine, result)
        self._returned = routine
        self.routines[routine] = None


def is_value(answer: Any) -> bool:
    """Whether a step or a call gave an array."""
    return answer is not None and answer is not NO_VALUE


def _is_padded(given: Array, taken: Array) -> bool:
    return any(new > old for new, old in zip(taken.shape, given.shape, strict=False))
