"""Tells the inputs that are like an example from the hard ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.arrays import Array, Data
from ...more.compare import leaves
from ...translate.trials.rounding import agrees, turns_on_rounding
from . import hints, inputs
from .cases import Hardship
from .inputs import Arrays
from .reference import Reference, Run


class Hardness:
    """Whatever the example itself has or meets is ordinary."""

    def __init__(self, apl: Reference) -> None:
        self.example, self.usual = apl.arguments, apl.example_run.met
        self.exact = apl.altered(apl.source, "⎕CT←0") or apl
        self.constants = [c for c in apl.constants if not isinstance(c, str)]
        self.is_far, self.has_empty = _is_far(self.example), _has_empty(self.example)
        self.fixed = set(_fixed_lengths(apl))

    def of(self, arguments: Arrays, run: Run) -> Iterator[Hardship]:
        """What is hard about the arguments; first what is the least fair to ask."""
        met, is_far = run.met - self.usual, _is_far(arguments) and not self.is_far
        yield from met & {hints.HUGE}
        if self._hangs_on_rounding(arguments, run.answer, is_far):
            yield hints.ROUNDING
        strays = list(self._strays(arguments))
        if any(is_count and (n < 0 or not run.answer.size) for n, is_count in strays):
            yield hints.SENSELESS
        if _has_empty(arguments) and not self.has_empty:
            yield hints.EMPTY
        yield from met & {hints.PADDING}
        for _, is_count in strays:
            yield hints.COUNT if is_count else hints.SIGN
        axes = inputs.axes(arguments, self.example)
        if any(axis.usual in self.fixed and axis.length != axis.usual for axis in axes):
            yield hints.LENGTH
        yield from met & {hints.ZERO_BY_ZERO}
        if is_far:
            yield hints.OFFSET

    def _strays(self, arguments: Arrays) -> Iterator[tuple[int, bool]]:
        """Each lone whole number that has left the example's range, and whether it is a count."""
        for a, model in zip(arguments, self.example, strict=True):
            if model.data.ndim == 0 and model.data.dtype.kind == "i" and int(model) > 0:
                is_count = int(model) <= _length(self.example)
                if int(a) < 1 or (is_count and int(a) > _length(arguments)):
                    yield int(a), is_count

    def _hangs_on_rounding(self, arguments: Arrays, answer: Array, is_far: bool) -> bool:
        """Whether the answer changes without ⎕CT, or with the last digit of an inexact number."""

        def is_exact(data: Data) -> Any:
            return not is_far and (data % 2**-10 == 0) | np.isin(data, self.constants)

        floats = np.unique([x for x in leaves(arguments) if isinstance(x, float)])
        if (np.diff(floats) <= 1e-13 * abs(floats[1:])).any():
            return True
        rerun = self.exact.answer
        if not agrees(answer, rerun(arguments), arguments, rerun):
            return True
        has_inexact = not np.all(is_exact(floats))
        return has_inexact and turns_on_rounding(answer, arguments, rerun, is_exact)


def _fixed_lengths(apl: Reference) -> Iterator[int]:
    """The example's lengths that the listing cannot do with less of, as in `(w h)←v`."""
    example = apl.arguments
    for axis in inputs.axes(example, example):
        if axis.length > 1:
            run = apl.run(inputs.without(axis.length - 1, axis, example, example))
            if run is None or hints.LENGTH in run.met:
                yield axis.usual


def _length(arguments: Arrays) -> int:
    return max([length for a in arguments for length in a.shape], default=0)


def _is_far(arguments: Arrays) -> bool:
    return any(not isinstance(x, str) and abs(x) > inputs.OFFSET / 2 for x in leaves(arguments))


def _has_empty(arrays: Arrays) -> bool:
    return any(not a.data.size or (a.ragged and _has_empty(tuple(a.items()))) for a in arrays)
