"""Watches a run of the APL for steps at which NumPy would do otherwise, such as `0÷0`."""

from collections.abc import Sequence
from typing import Any

from aplish import NO_VALUE, Array, array

from ...more.compare import leaves
from ...more.scalars import EXACT
from ...translate.ir import steps
from ...translate.ir.flow import Routine
from ...translate.trials.limits import Budget
from ...translate.trials.observer import TrialObserver
from . import hints
from .cases import Hardship


class Watcher(TrialObserver):
    def __init__(self) -> None:
        self.seen: dict[steps.Step, Sequence[Any]] = {}  # each step, with its latest arguments
        self.callees: dict[steps.Step, Routine] = {}  # the function that each step called
        self._returned: Routine | None = None
        self.start(Budget())

    def start(self, budget: Budget, seed: int = 0) -> None:
        super().start(budget, seed)
        self.met: set[Hardship] = set()  # in this run

    def step(self, step: steps.Step, arguments: Sequence[Any], result: Any) -> None:
        super().step(step, arguments, result)
        self.seen[step] = arguments
        match step:
            case steps.Apply(_, steps.Defined()) if self._returned:
                self.callees[step] = self._returned
            case steps.Apply(_, steps.Primitive(_, f), [_, _]) if (
                f.spec.glyph == "÷" and 0 in leaves(arguments[1])
            ):
                self.met.add(hints.ZERO_BY_ZERO)
            case steps.Apply(_, steps.Primitive(_, f), [_, _]) if (
                f.spec.glyph == "↑" and _is_padded(arguments[1], result)
            ):
                self.met.add(hints.PADDING)
            case steps.Unpack(names=names) if array(arguments[0]).size != len(names):
                self.met.add(hints.LENGTH)
            case steps.Apply() if _is_huge(result):
                self.met.add(hints.HUGE)

    def returned(self, routine: Routine, result: Array | None) -> None:
        self._returned = routine


def is_value(answer: Any) -> bool:
    """Whether a step or a call gave an array."""
    return answer is not None and answer is not NO_VALUE


def _is_padded(given: Array, taken: Array) -> bool:
    return any(new > old for new, old in zip(taken.shape, given.shape, strict=False))


def _is_huge(result: Any) -> bool:
    is_numeric = is_value(result) and not (result.ragged or result.text)
    return is_numeric and bool((abs(result.data) >= EXACT).any())
