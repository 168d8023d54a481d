"""Chooses the NumPy to highlight at each slide, and the label that says how it differs."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ....more.compare import same
from ....translate.ir import steps
from ....translate.ir.steps import Step
from ....translate.numpy import NumPyModule
from ....translate.numpy.checking import as_python
from ..panes import APLPane, Place, PythonPane
from ..slides import Slide
from .moments import Clock, moments_in_apl
from .probes import Probe, Probed

# The labels, which say how a highlight differs from the value shown.
SAME = ""
RESHAPED = "in another shape"  # `len(v)`, for `⍴v`
NEGATED = "negated"  # `len(v) == 0`, for `0<≢v`
FROM_0 = "counted from 0"  # `np.argsort(v)`, for `⍋v`
AT_ONCE = "all the calls at once"  # `v * 2`, for the `⍵×2` of `{⍵×2}¨v`
DIFFERENT = "another value here"  # `x / x`, for `0÷0`
TOO_LARGE = "too large to compare"
NEAREST_FIRST = [SAME, RESHAPED, NEGATED, FROM_0, AT_ONCE, DIFFERENT, TOO_LARGE]
# These are for a step whose value no code gives at that moment.
OTHER_TURN = "in another pass or call"  # a loop's limit, which `range` takes only once
MERGED = "merged with other steps"  # `r.argmin()`, for the `⌊/r` of `r⍳⌊/r`
DEFINITION = "the function's code"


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
        # The step that each step's result goes to, and the last row that has code for each.
        self.takers = {s: step for step in module.program.all_steps for s in steps.taken_by(step)}
        self.last_rows = {step: i for i, row in enumerate(self.rows) for *_, step in row.marks}
        valued = [(slide.step, slide) for slide in slides if slide.step and slide.has_value]
        # What the probes have been seen to give, by step and then by turn.
        self.sightings: dict[Step, dict[int, list[Sighting]]] = {step: {} for step, _ in valued}
        self.runs = Counter[tuple[Step, int]]()  # of each probe, by its step and number
        probed = Probed(module, self.sightings)
        self.clock = Clock(probed.sites)
        self.moments = moments_in_apl(module.example, self.clock, self.sightings)
        self.slides = {(step, self.moments[step][slide.turn]): slide for step, slide in valued}
        probed.run(self.clock, self.compare)

    def compare(self, probe: Probe, value: Any) -> None:
        """The NumPy has given a value. If a slide shows that moment, see how near it is."""
        self.runs[probe.step, probe.number] += 1
        moment = self.clock.tick((probe.step, probe.number))
        if slide := self.slides.get((probe.step, moment)):
            label = _likeness(slide, value)
            # Another step's code counts only if it is seen to give the same items or truth.
            is_doubtful = probe.is_borrowed and label in (FROM_0, DIFFERENT, TOO_LARGE)
            if label is not None and not is_doubtful:
                self.sightings[probe.step].setdefault(slide.turn, []).append(Sighting(label, probe))

    def place(self, slide: Slide) -> Place | None:
        if not slide.step:  # a call, a return or a jump
            return self.of_callee(slide) if slide.callee else super().place(slide)
        if own := self.nearest(slide.step, slide.turn):
            return self.at(own.probe, own.label)
        if other := self.nearest(slide.step):
            label = AT_ONCE if other.label == AT_ONCE else OTHER_TURN
            return self.at(other.probe, label if slide.has_value else SAME)
        if slide.step in self.columns and not slide.has_value:  # a call that has no result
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
        turns = list(by_turn) if turn is None else [turn]
        found = [sighting for each in turns for sighting in by_turn.get(each, [])]
        return min(filter(self.is_sound, found), key=lambda s: s.distance, default=None)

    def is_sound(self, sighting: Sighting) -> bool:
        """Whether the probe ran as often as the label supposes.

        If it ran less or more often than the step, a difference may come from pairing wrong turns.
        """
        step, number, *_ = sighting.probe
        runs, turns = self.runs[step, number], len(self.moments[step])
        if sighting.label == AT_ONCE:
            return runs < turns
        return runs == turns or sighting.label not in (NEGATED, FROM_0, DIFFERENT)

    def around(self, first: Step) -> Place | None:
        """The code of `first`, or else of the nearest step that its result goes to.

        If none was seen to run, it is a line that one of them is in. A dead store is in none.
        """
        chain = [first]
        while chain[-1] in self.takers:
            chain.append(self.takers[chain[-1]])
        if sighting := next(filter(None, map(self.nearest, chain)), None):
            return self.at(sighting.probe, SAME)
        rows = [self.last_rows[step] for step in chain if step in self.last_rows]
        return self.whole(rows[-1]) if rows else None

    def at(self, probe: Probe, label: str) -> Place:
        row, start, end = probe.columns
        return Place(row, (start, min(end, len(self.lines[row]))), label=label)


def _likeness(slide: Slide, value: Any) -> str | None:
    """The label for NumPy's `value`, or None if it has nothing to do with the one on the slide."""
    if (shown := slide.value) is None:
        return TOO_LARGE
    if isinstance(value, range):  # it may be huge, and stand for all the tests of a loop
        value = np.array(value) if len(value) == shown.size and shown.rank else None
    # Python's "a" may be a word of one letter.
    if same(shown, value, scale=1) or same(as_python(shown, strings=True), value, scale=1):
        return SAME
    if shown.ragged or not isinstance(value, np.ndarray | np.generic | int | float | str):
        return None
    ours, theirs = shown.data.ravel(), np.ravel(list(value) if isinstance(value, str) else value)
    if same(ours, theirs[: ours.size], scale=1):  # the first call's result is at the start
        return RESHAPED if ours.size == theirs.size else AT_ONCE
    if ours.size != theirs.size:
        return None
    is_logical = theirs.dtype.kind == "b" or isinstance(slide.step, steps.Test)
    if is_logical and same(ours, theirs == 0):
        return NEGATED
    if theirs.dtype.kind == "i":  # any other offset is made up for by a later step
        return FROM_0 if same(ours, theirs + 1) else None
    return DIFFERENT
