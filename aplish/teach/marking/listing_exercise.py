"""Any listing as an exercise: its inputs come from an example, and its hints from its own text."""

import functools
import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...core.arrays import Array, Data, Value
from ...more.compare import ROUNDING, as_lists, leaves, same
from ...translate.choosing import Choice
from ...translate.emit.spelling import Spelling
from ...translate.read.files import Listing
from ...translate.trials.arguments import changed
from ...translate.trials.rounding import shaken
from ...translate.trials.search import Effort, Search
from ...translate.trials.shrinking import shrunk
from . import hardships, hints, mutants
from .cases import Arguments, Case, Trial
from .exercise import Exercise
from .hard_inputs import Hardness, shifted
from .index_origin import lowered, recounter
from .reference import Callee, Reference, Run
from .worker import Answer, Mishap

EFFORT = Effort(inputs=500, numbers=1000, longest=400, steps=400_000)
SHIFTED = 20  # of the inputs are tried again, far from 0
STEPS_A_MUTANT = 60_000  # after which it counts as missed
UNNAMED = {"⍺": "alpha", "⍵": "omega"}
MOST_SLIPS = 300  # that are tried in looking for a hint
MOST_EXPLAINED = 150  # answers on which each is tried
MOST_SHRINKS = 500  # simpler inputs that are tried
UNEXPLAINED = 0.05  # the share of wrong answers that a slip need not explain

Slipped = Callable[[Case], Any]  # gives the answer that a slip leads to


class Porting(Exercise):
    """The exercise of porting the function of `source` that `example` calls.

    With `origin=0`, the port is to return indices from 0. `names` are given to the APL. Only
    inputs that meet each condition in `given`, such as `"w≥0"`, are tried.
    """

    ready_made = ("aplish.translate",)

    def __init__(
        self,
        source: str | Path,
        example: str,
        /,
        *,
        origin: int = 1,
        given: Sequence[str] = (),
        dialect: Choice = None,
        names: Mapping[str, Value] | None = None,
    ) -> None:
        listing = Listing(source)
        self.apl = apl = Reference(listing.text, example, dialect or listing.dialect, names or {})
        super().__init__(apl.run)
        spelling = Spelling(apl.program)
        self.name = spelling.alone(apl.name)
        self.names = tuple(UNNAMED.get(name) or spelling.alone(name) for name in apl.parameters)
        self.conditions = [given] if isinstance(given, str) else list(given)
        self._tests = [apl.condition(text) for text in self.conditions]
        search = Search(apl.examples, apl.program.constants, self._run, apl.watcher, EFFORT)
        self._hardness, self._branches = Hardness(apl, search), search.branches
        shiftable = itertools.islice(filter(self._hardness.may_shift, search.found), SHIFTED)
        far = (self._run(shifted(run.arguments)) for run in shiftable)
        self._runs = [*apl.example_runs, *search.found, *filter(None, far)]
        self.recount = recounter(apl, self._runs) if origin == 0 else None
        if self.recount:
            self.author = "The APL, from 0,"
        self._altered = functools.cache(apl.altered)

    @property
    def example(self) -> Case:
        return next(case for case in self.cases if case.arguments is self._runs[0].arguments)

    @functools.cached_property
    def strength(self) -> mutants.Strength:
        """How well the inputs would show a small fault."""
        return mutants.strength(self.apl, len(self.cases), self._branches, self._catches)

    def for_port(self, arguments: Arguments) -> Arguments:
        """What is ragged in the example is always a list, even where its items happen to match."""
        return tuple(
            [_for_a_port(item) for item in a] if model.ragged and a.rank else _for_a_port(a)
            for a, model in zip(arguments, self.apl.examples[0], strict=True)
        )

    def collect(self) -> Iterable[Case | None]:
        return map(self._case, self._runs)

    def ask(self, arguments: Arguments) -> Case | None:
        run = self._run(arguments)
        return self._case(run) if run else None

    def reconsidered(self, case: Case) -> Case:
        if any(case.arguments is run.arguments for run in self.apl.example_runs):
            return case
        if self.once(self._hardness.depends_on_rounding, case.arguments):
            return case._replace(hardship=hardships.ROUNDING)
        return case

    def accepts(self, case: Case, value: Any) -> bool:
        """Allows more than the usual tolerance far from 0, or if the APL iterates to a limit."""
        is_far = case.hardship == hardships.OFFSET
        margin = self.once(self._margin_far_from_0, case.arguments) if is_far else self.apl.slack
        scale = margin / ROUNDING  # `same` allows for the rounding of data of this size
        if margin and same(case.expected, value, scale, unwrap=True):
            return True
        if super().accepts(case, value):
            return True
        # Python has no enclosed scalar, so `⊂1 2` may be given as `[1, 2]` or as `[[1, 2]]`.
        is_enclosed = case.expected.rank == 0 and case.expected.depth > 1
        return is_enclosed and super().accepts(Case(case.arguments, [case.expected]), value)

    def rerun(self, arguments: Arguments, seed: int) -> Any:
        return self.apl.answer(arguments, seed)

    def shrink(self, arguments: Arguments, fails: Callable[[Arguments], bool]) -> Arguments:
        return shrunk(arguments, self.apl.examples[0], fails, MOST_SHRINKS)

    def hint(self, trials: list[Trial]) -> str:
        """The first slip that would lead to the port's answers."""
        # The wrong answers come first, since they rule a slip out soonest.
        answered = sorted((t for t in trials if not t.answer.mishap), key=lambda t: t.right)
        if len(answered) < len(trials) / 2 or all(trial.right for trial in answered):
            return ""
        answered = answered[:: 1 + len(answered) // MOST_EXPLAINED]
        allowed = int(UNEXPLAINED * sum(not trial.right for trial in answered))
        for hint, slipped in self._slips():
            misses = (trial for trial in answered if not self._leads_to(slipped, trial))
            if len(list(itertools.islice(misses, allowed + 1))) <= allowed:
                return hint
        return ""

    def _margin_far_from_0(self, arguments: Arguments) -> float:
        """A port may be out by 100 times as much as the last bits of the data move the answer."""
        usual = leaves(self.apl.answer(arguments))
        other = leaves(self.apl.answer(shaken(arguments, seed=2)))  # an even seed moves integers
        moves = [abs(a - b) for a, b in zip(usual, other, strict=False) if isinstance(a, float)]
        return 100 * max(moves, default=0)

    def _catches(self, mutant: Callee) -> bool:
        """Whether a port that answered as the mutant does would lose its mark."""
        # A mutant counts as the APL does, so it needs the answers from before `--origin 0`.
        unlowered = {id(run.arguments): run.answer for run in self._runs}
        spent = 0
        for case in random.Random(0).sample(self.cases, len(self.cases)):
            value = mutant.answer(case.arguments)
            spent += mutant.watcher.budget.spent
            answer = Answer(value) if value is not None else Answer(mishap=Mishap.RAISED)
            if self.judged(case._replace(expected=unlowered[id(case.arguments)]), answer).fails:
                return True
            if spent > STEPS_A_MUTANT:
                break
        return False

    def _leads_to(self, slipped: Slipped, trial: Trial) -> bool:
        """Whether the slip gives the port's answer, or the answer depends on rounding anyway."""
        case = Case(trial.case.arguments, slipped(trial.case))
        is_same = case.expected is not None and self.accepts(case, trial.answer.value)
        return is_same or not self.reconsidered(trial.case).is_ordinary

    def _run(self, arguments: Arguments) -> Run | None:
        is_allowed = all(is_met(arguments) for is_met in self._tests)
        return self.apl.run(arguments) if is_allowed else None

    def _case(self, run: Run) -> Case | None:
        found = self._hardness.of(run)
        if hardships.are_mixed(found):
            return None
        answer = self.recount(run.arguments, run.answer) if self.recount else run.answer
        return Case(run.arguments, changed([answer], _without_booleans)[0], next(iter(found), None))

    def _slips(self) -> Iterator[tuple[str, Slipped]]:
        if self.apl.origin == 0:
            yield hints.FROM_1, self._answers_of(self.apl.source, "⎕IO←1")
        elif self.recount:
            yield hints.FROM_1, lambda case: self.apl.answer(case.arguments)
        else:
            yield hints.FROM_0, lambda case: lowered(case.expected)
            yield hints.ORIGIN, self._answers_of(self.apl.source, "⎕IO←0")
        for slip in itertools.islice(hints.slips(list(self.apl.watcher.seen)), MOST_SLIPS):
            yield str(slip), self._answers_of(slip.made_in(self.apl.source))

    def _answers_of(self, source: str, setting: str = "") -> Slipped:
        """The answers of an edited `source`, or of the listing after a `setting` such as ⎕IO←0."""
        edited = self._altered(source, setting)

        def slipped(case: Case) -> Any:
            answer = self.once(edited.answer, case.arguments) if edited else None
            return lowered(answer) if self.recount and answer is not None else answer

        return slipped


def _for_a_port(a: Array) -> Any:
    """An argument as a port takes it: a number, a string, an ndarray, or a list of those."""
    if a.ragged:
        return [_for_a_port(item) for item in a] if a.rank else _for_a_port(a.items()[0])
    if a.text and a.levels[-1] <= 1:
        return as_lists(a)
    data = _without_booleans(a.data)
    return data.copy() if data.ndim else data.item()


def _without_booleans(data: Data) -> Data:
    """APL has only the numbers 0 and 1, and NumPy's Booleans add up to no more than True."""
    return data.astype(int) if data.dtype == bool else data
