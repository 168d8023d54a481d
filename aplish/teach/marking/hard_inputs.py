"""Tells the ordinary inputs, which are like the example, from the hard ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.arrays import Array, Data
from ...more.compare import leaves
from ...translate.trials import shrinking
from ...translate.trials.arguments import Arrays
from ...translate.trials.rounding import agrees, turns_on_rounding
from . import hints, inputs
from .cases import Hardship
from .reference import Reference, Run


class Hardness:
    """Nothing that is true of the example counts as hard. If it is empty, so may any input be."""

    def __init__(self, apl: Reference) -> None:
        self.example = apl.arguments
        self.usual = apl.example_run.met
        self.is_far = _is_far(self.example)
        self.has_empty = _has_empty(self.example)
        self.without_tolerance = apl.altered(apl.source, "⎕CT←0") or apl
        self.constants = [c for c in apl.constants if not isinstance(c, str)]
        self.fixed = set(_fixed_lengths(apl))

    def of(self, arguments: Arrays, run: Run) -> Iterator[Hardship]:
        """Each thing that is hard about the arguments, starting with the least fair to ask."""
        met = run.met - self.usual
        is_far = _is_far(arguments) and not self.is_far
        yield from met & {hints.HUGE}
        if self._hangs_on_rounding(arguments, run.answer, is_far):
            yield hints.ROUNDING
        out_of_range = list(self._out_of_range(arguments))
        if any(is_count and (n < 0 or not run.answer.size) for n, is_count in out_of_range):
            yield hints.SENSELESS
        if _has_empty(arguments) and not self.has_empty:
            yield hints.EMPTY
        yield from met & {hints.PADDING}
        for _, is_count in out_of_range:
            yield hints.COUNT if is_count else hints.SIGN
        axes = shrinking.axes(arguments, self.example)
        if any(axis.usual in self.fixed and axis.length != axis.usual for axis in axes):
            yield hints.LENGTH
        yield from met & {hints.ZERO_BY_ZERO}
        if is_far:
            yield hints.OFFSET

    def _out_of_range(self, arguments: Arrays) -> Iterator[tuple[int, bool]]:
        """Each whole-number argument that is out of its range, and whether it is a count.

        In `2 moving 1.5 4 2 8` the 2 is positive, so it should stay so. It is also no more than the
        length, so it is taken for a count, which should stay within the length.
        """
        for a, model in zip(arguments, self.example, strict=True):
            if model.data.ndim == 0 and model.data.dtype.kind == "i" and int(model) > 0:
                is_count = int(model) <= _longest_axis(self.example)
                if int(a) < 1 or (is_count and int(a) > _longest_axis(arguments)):
                    yield int(a), is_count

    def _hangs_on_rounding(self, arguments: Arrays, answer: Array, is_far: bool) -> bool:
        """Whether the answer changes without ⎕CT, or with the last digit of an inexact number."""

        def is_exact(data: Data) -> Any:  # as 0.25 is in binary, or a constant of the listing
            return not is_far and (data % 2**-10 == 0) | np.isin(data, self.constants)

        floats = np.unique([x for x in leaves(arguments) if isinstance(x, float)])
        if (np.diff(floats) <= 1e-13 * abs(floats[1:])).any():  # two are equal only within ⎕CT
            return True
        rerun = self.without_tolerance.answer
        if not agrees(answer, rerun(arguments), arguments, rerun):
            return True
        has_inexact = not np.all(is_exact(floats))
        return has_inexact and turns_on_rounding(answer, arguments, rerun, is_exact)


def _fixed_lengths(apl: Reference) -> Iterator[int]:
    """The example's lengths that cannot be shorter. With `(w h)←v`, v must have two items."""
    example = apl.arguments
    for axis in shrinking.axes(example, example):
        if axis.length > 1:
            run = apl.run(shrinking.without(axis.length - 1, axis, example, example))
            if run is None or hints.LENGTH in run.met:
                yield axis.usual


def _longest_axis(arguments: Arrays) -> int:
    return max([length for a in arguments for length in a.shape], default=0)


def _is_far(arguments: Arrays) -> bool:
    """Whether a number is about as far from 0 as `inputs.shifted` puts it."""
    return any(not isinstance(x, str) and abs(x) > inputs.OFFSET / 2 for x in leaves(arguments))


def _has_empty(arrays: Arrays) -> bool:
    return any(not a.data.size or (a.ragged and _has_empty(tuple(a.items()))) for a in arrays)
