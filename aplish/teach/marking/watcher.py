"""Watches a run of the reference, for its length and for what makes its input a hard one."""

import math
from collections.abc import Sequence
from typing import Any

import aplish as ap

from ... import Array
from ...more.compare import EXACT, leaves
from ...translate.ir import steps
from ...translate.ir.flow import Routine
from ...translate.trials.rounding import Shaker
from ..limit import TooLong
from . import hints
from .cases import Hardship


class Watcher(Shaker):
    """Counts steps, and notices where APL does what NumPy would not."""

    def __init__(self) -> None:
        self.count, self.limit = 0, math.inf
        self.met: set[Hardship] = set()
        self.seen: dict[steps.Step, Sequence[Any]] = {}  # each step, with its latest arguments
        self.callees: dict[steps.Step, Routine] = {}
        self._returned: Routine | None = None

    def step(self, step: steps.Step, arguments: Sequence[Any], result: Any) -> None:
        self.count += 1
        if self.count > self.limit:
            raise TooLong
        self.seen[step] = arguments
        match step:
            case steps.Apply(_, steps.Defined()) if self._returned:
                self.callees[step] = self._returned
            case steps.Apply(_, f, [_, _]) if _is(f, "÷") and 0 in leaves(arguments[1]):
                self.met.add(hints.ZERO_BY_ZERO)
            case steps.Apply(_, f, [_, _]) if _is(f, "↑") and _is_padded(arguments[1], result):
                self.met.add(hints.PADDING)
            case steps.Unpack(names=names) if ap.array(arguments[0]).size != len(names):
                self.met.add(hints.LENGTH)
            case steps.Apply() if _is_huge(result):
                self.met.add(hints.HUGE)

    def returned(self, routine: Routine, result: Array | None) -> None:
        self._returned = routine


def _is(f: steps.Function, glyph: str) -> bool:
    return isinstance(f, steps.Primitive) and f.function.spec.glyph == glyph


def is_value(answer: Any) -> bool:
    return answer is not None and answer is not ap.NO_VALUE


def _is_padded(given: Array, taken: Array) -> bool:
    return any(new > old for new, old in zip(taken.shape, given.shape, strict=False))


def _is_huge(result: Any) -> bool:
    is_numeric = is_value(result) and not (result.ragged or result.text)
    return is_numeric and bool((abs(result.data) >= EXACT).any())
