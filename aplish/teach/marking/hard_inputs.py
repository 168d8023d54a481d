"""Tells the ordinary inputs, which are like the example, from the hard ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.arrays import Data
from ...more.compare import leaves
from ...translate.trials import shrinking
from ...translate.trials.arguments import Arrays, changed, is_boolean, is_lone_integer
from ...translate.trials.rounding import agrees, turns_on_rounding
from ...translate.trials.search import Search
from . import hardships
from .cases import Hardship, Leeway
from .likeness import Likeness
from .reference import Reference, Run

OFFSET = 10**9


def shifted(arguments: Arrays) -> Arrays:
    """The arguments, far from 0. Lone whole numbers and Booleans stay as they are."""

    def shift(data: Data) -> Data:
        is_measured = data.dtype.kind == "f" or (data.dtype.kind == "i" and data.ndim)
        return data + OFFSET if is_measured and not is_boolean(data) else data

    return changed(arguments, shift)


class Hardness:
    """Finds an input's hardships. One that an example has too, such as being empty, is not hard."""

    def __init__(self, apl: Reference, search: Search[Run]) -> None:
        self.apl, self.example = apl, apl.examples[0]
        self.without_tolerance = apl.altered(apl.source, "⎕CT←0") or apl
        self.constants = [c for c in apl.program.constants if not isinstance(c, str)]
        self.likeness = Likeness(apl, search)
        self.usual = {h for run in apl.example_runs for h in self._edges(run)}

    def of(self, run: Run) -> list[Hardship]:
        """All that is hard about the arguments of a run, starting with the least fair to ask."""
        if any(run is example for example in self.apl.example_runs):
            return []
        found = [h for h in self._edges(run) if h not in self.usual]
        unlike = list(self.likeness.of(run))
        if hardships.UNLISTED in found and hardships.CHARACTERS not in unlike:
            found.remove(hardships.UNLISTED)  # an ordinary search that finds nothing
        if hardships.OFFSET in found:  # it says better why the numbers are out of range
            unlike = [h for h in unlike if h.leeway is not Leeway.MAY_REFUSE]
        return sorted(found + unlike, key=lambda h: (-h.leeway, h.is_mild))

    def may_shift(self, run: Run) -> bool:
        """An offset tests rounding, so it is added to ordinary inputs that involve floats."""
        has_floats = any(isinstance(x, float) for x in leaves([*run.arguments, run.answer]))
        return has_floats and all(hardship.is_mild for hardship in self.of(run))

    def depends_on_rounding(self, arguments: Arrays) -> bool:
        """Whether the answer changes without ⎕CT, or with the last digit of an inexact number."""
        is_far = _is_far(arguments) and hardships.OFFSET not in self.usual

        def is_exact(data: Data) -> Any:  # as 0.25 is in binary, or a constant of the listing
            is_short = np.frexp(data)[0] % 2**-20 == 0
            return not is_far and is_short | np.isin(data, self.constants)

        floats = np.unique([x for x in leaves(arguments) if isinstance(x, float)])
        if (np.diff(floats) <= 1e-13 * abs(floats[1:])).any():  # two are equal only within ⎕CT
            return True
        answer, rerun = self.apl.answer(arguments), self.without_tolerance.answer
        if not agrees(answer, rerun(arguments), arguments, rerun):
            return True
        has_inexact = not np.all(is_exact(floats))
        return has_inexact and turns_on_rounding(answer, arguments, rerun, is_exact)

    def _edges(self, run: Run) -> Iterator[Hardship]:
        arguments = run.arguments
        if _has_empty(arguments):
            yield hardships.EMPTY
        yield from sorted(run.met)
        for n, is_count in self._out_of_range(arguments):
            if is_count and (n < 0 or not run.answer.size):
                yield hardships.SENSELESS
            else:
                yield hardships.COUNT if is_count else hardships.ZERO
        axes = shrinking.axes(arguments, self.example)
        fixed = self.likeness.fixed_lengths
        if any(axis.usual in fixed and axis.length != axis.usual for axis in axes):
            yield hardships.LENGTH
        if _is_far(arguments):
            yield hardships.OFFSET

    def _out_of_range(self, arguments: Arrays) -> Iterator[tuple[int, bool]]:
        """Each whole-number argument that is out of its range, and whether it is a count.

        In `2 moving 1.5 4 2 8` the 2 is positive, so it should stay so. It is also no more than the
        length, so it is taken for a count, which should stay within the length.
        """
        for a, model in zip(arguments, self.example, strict=True):
            if is_lone_integer(model) and is_lone_integer(a) and int(model) > 0:
                is_count = int(model) <= _longest_axis(self.example)
                if int(a) == 0 or (is_count and not 0 < int(a) <= _longest_axis(arguments)):
                    yield int(a), is_count


def _longest_axis(arguments: Arrays) -> int:
    return max([length for a in arguments for length in a.shape], default=0)


def _is_far(arguments: Arrays) -> bool:
    """Whether a number is about as far from 0 as `shifted` puts it."""
    return any(not isinstance(x, str) and abs(x) > OFFSET / 2 for x in leaves(arguments))


def _has_empty(arrays: Arrays) -> bool:
    return any(not a.data.size or (a.has_parts and _has_empty(tuple(a.items()))) for a in arrays)
