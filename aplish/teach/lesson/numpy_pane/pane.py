"""Chooses the NumPy to highlight at each slide, and the label that says how it differs."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ....more.compare import same
from ....translate.ir import steps
from ....translate.ir.steps import Step
from ....translate.numpy import NumPyModule
from ..outline import all_steps
from ..panes import APLPane, Place, PythonPane
from ..slides import Slide
from .moments import Clock, moments_in_apl
from .probes import Probe, Probed

# The labels, which say how a highlight differs from the value shown.
SAME = ""
RESHAPED = "in another shape"
NEGATED = "negated"
FROM_0 = "counted from 0"
AT_ONCE = "all the calls at once"
DIFFERENT = "another value here"
TOO_LARGE = "too large to compare"
MERGED = "merged with other steps"
DEFINITION = "the function's code"
NEAREST_FIRST = [SAME, RESHAPED, NEGATED, FROM_0, AT_ONCE, DIFFERENT, TOO_LARGE]


class Sighting(NamedTuple):
    """A probe has given a value, at a turn of its step that has a slide."""

    label: str
    probe: Probe

    @property
    def distance(self) -> tuple[int, int]:
        """The least is the nearest in value and, of those, the widest in the text."""
        _, start, end = self.probe.columns
        return NEAREST_FIRST.index(self.label), start - end


class NumPyPane(PythonPane):
    def __init__(self, module: NumPyModule, apl: APLPane, slides: Sequence[Slide]) -> None:
        super().__init__(module.rows, apl)
        self.takers = _takers(module)
        valued = [(slide.step, slide) for slide in slides if slide.step and slide.has_value]
        # For each step, by its turn.
        self.sightings: dict[Step, dict[int, list[Sighting]]] = {step: {} for step, _ in valued}
        self.runs = Counter[tuple[Step, int]]()  # of each probe, by its step and number
        self.clock = Clock()
        probed = Probed(module, self.sightings)
        self.moments = moments_in_apl(module.example, self.clock, self.sightings, probed.sites)
        self.slides = {(step, self.moments[step][slide.turn]): slide for step, slide in valued}
        probed.run(self.clock, self.compare)

    def compare(self, probe: Probe, value: Any) -> None:
        """The NumPy has given a value. If a slide shows that moment, see how near it is."""
        self.runs[probe.step, probe.number] += 1
        moment = self.clock.tick((probe.step, probe.number))
        if slide := self.slides.get((probe.step, moment)):
            label = _likeness(slide, value)
            if label is not None and not (probe.is_borrowed and label in (FROM_0, DIFFERENT)):
                self.sightings[probe.step].setdefault(slide.turn, []).append(Sighting(label, probe))

    def place(self, slide: Slide) -> Place | None:
        if not slide.step:
            return self.of_callee(slide) if slide.callee else super().place(slide)
        if own := self.nearest(slide.step, slide.turn):
            return self.at(own.probe, own.label)
        at_another_turn = self.nearest(slide.step)
        if at_another_turn and not slide.has_value:
            return self.at(at_another_turn.probe, SAME)
        if at_another_turn and at_another_turn.label == AT_ONCE:
            return self.at(at_another_turn.probe, AT_ONCE)
        if slide.step in self.columns and not slide.has_value:
            return super().place(slide)
        place = self.around(slide.step)
        return place and place._replace(label=MERGED)

    def of_callee(self, slide: Slide) -> Place | None:
        f = slide.callee
        place = self.around(f.steps[-1]) if isinstance(f, steps.Lambda) else super().place(slide)
        return place and place._replace(label=DEFINITION)

    def nearest(self, step: Step, turn: int | None = None) -> Sighting | None:
        """The best sighting at one turn of a step, or else at any."""
        by_turn = self.sightings.get(step, {})
        found = [s for at, each in by_turn.items() if turn in (at, None) for s in each]
        return min(filter(self.is_sound, found), key=lambda s: s.distance, default=None)

    def is_sound(self, sighting: Sighting) -> bool:
        """Two of the labels hold only if the probe ran as often as they suppose."""
        step, number, *_ = sighting.probe
        runs, turns = self.runs[step, number], len(self.moments[step])
        if sighting.label == DIFFERENT:
            return runs == turns
        return runs < turns or sighting.label != AT_ONCE

    def around(self, step: Step) -> Place | None:
        """The code of `step`, or of the first later step that has some, or else its whole line."""
        while not (sighting := self.nearest(step)):
            if step not in self.takers:
                return self.of_line(step.span.line)
            step = self.takers[step]
        return self.at(sighting.probe, SAME)

    def at(self, probe: Probe, label: str) -> Place:
        row, start, end = probe.columns
        return Place(row, (start, min(end, len(self.lines[row]))), label=label)


def _takers(module: NumPyModule) -> dict[Step, Step]:
    """The step that takes each step's result. That of a `{…}` goes to the step that applies it."""
    takers: dict[Step, Step] = {}
    for step in all_steps(module.program):
        inner = step.function.parts() if isinstance(step, steps.Apply) else ()
        results = [part.steps[-1] for part in inner if isinstance(part, steps.Lambda)]
        takers |= dict.fromkeys([*step.operands, *results], step)
    return takers


def _likeness(slide: Slide, value: Any) -> str | None:
    """The label for NumPy's `value`, or None if it has nothing to do with the one on the slide."""
    if (shown := slide.value) is None:
        return TOO_LARGE
    if isinstance(value, range):  # it stands for all the tests of a loop, and may be huge
        return None
    if same(shown, value, scale=1):
        return SAME
    if shown.ragged or not isinstance(value, np.ndarray | np.generic | int | float | str):
        return None
    ours, theirs = shown.data.ravel(), np.ravel(list(value) if isinstance(value, str) else value)
    if same(ours, theirs[: ours.size], scale=1):
        return RESHAPED if ours.size == theirs.size else AT_ONCE
    if ours.size != theirs.size:
        return None
    is_logical = theirs.dtype.kind == "b" or isinstance(slide.step, steps.Test)
    if is_logical and same(ours, theirs == 0):
        return NEGATED
    if theirs.dtype.kind == "i" and same(ours, theirs + 1):
        return FROM_0
    return DIFFERENT
