"""Any listing as an exercise: its inputs come from an example, and its hints from its own text."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ...core.arrays import Array, Data, Value
from ...more.compare import as_lists
from ...translate.choosing import Choice
from ...translate.emit.spelling import Spelling
from ...translate.trials.arguments import changed
from ...translate.trials.limits import Budget
from ...translate.trials.shrinking import shrunk
from . import hints, inputs
from .cases import Arguments, Case, Trial
from .exercise import Exercise
from .hard_inputs import Hardness
from .index_origin import lowered, recounter
from .reference import Reference

ALL_STEPS = 500_000  # of APL, after which no more inputs are collected
MOST_SLIPS = 300  # that are tried in looking for a hint
MOST_SHRINKS = 500  # simpler inputs that are tried
UNEXPLAINED = 0.05  # the share of wrong answers that a slip need not explain, as where ⎕CT decides

Slipped = Callable[[Case], Any]  # gives the answer that a slip leads to


class Porting(Exercise):
    """The exercise of porting the function of `source` that `example` calls.

    With `origin=0`, the port is to return indices from 0. `names` are given to the APL.
    """

    ready_made = ("aplish.translate",)

    def __init__(
        self,
        source: str,
        example: str,
        /,
        *,
        origin: int = 1,
        dialect: Choice = None,
        names: Mapping[str, Value] | None = None,
    ) -> None:
        self.apl = apl = Reference(source, example, dialect, names or {})
        super().__init__(apl.run)
        spelling = Spelling(apl.program)
        self.name = spelling[apl.name]
        self.names = tuple(spelling.get(name) or default for name, default in apl.parameters)
        self.recount = recounter(apl) if origin == 0 else None
        if self.recount:
            self.author = "The APL, from 0,"
        self._hardness = Hardness(apl)
        self._altered = functools.cache(apl.altered)
        self.example = self._case(apl.arguments, apl.example_run.answer)

    def given(self, arguments: Arguments) -> Arguments:
        """What is ragged in the example is always a list, even where its items happen to match."""
        return tuple(
            [_for_a_port(item) for item in a] if model.ragged and a.rank else _for_a_port(a)
            for a, model in zip(arguments, self.apl.arguments, strict=True)
        )

    def collect(self) -> Iterable[Case]:
        self.remember(self.example)
        example, watcher = self.apl.arguments, self.apl.watcher
        others = inputs.ordinary(example, self.apl.constants), inputs.shifted(example)
        spent = 0
        for arguments in itertools.chain(*others):
            watcher.start(Budget())  # so that an input that has been asked before costs nothing
            self.ask_once(arguments)
            spent += watcher.budget.spent
            if spent > ALL_STEPS:
                break
        return super().collect()

    def ask(self, arguments: Arguments) -> Case | None:
        if (run := self.apl.run(arguments)) is None:
            return None
        case = self._case(arguments, run.answer)
        return case._replace(hardship=next(self._hardness.of(arguments, run), None))

    def accepts(self, case: Case, value: Any) -> bool:
        """Python has no enclosed scalar, so `⊂1 2` may be given as `[1, 2]` or as `[[1, 2]]`."""
        if super().accepts(case, value):
            return True
        is_enclosed = case.expected.rank == 0 and case.expected.depth > 1
        return is_enclosed and super().accepts(Case(case.arguments, [case.expected]), value)

    def rerun(self, arguments: Arguments, seed: int) -> Any:
        return self.apl.answer(arguments, seed)

    def shrink(self, arguments: Arguments, fails: Callable[[Arguments], bool]) -> Arguments:
        return shrunk(arguments, self.apl.arguments, fails, MOST_SHRINKS)

    def hint(self, trials: list[Trial]) -> str:
        """The first slip that would lead to the port's answers."""
        # The wrong answers come first, since they rule a slip out soonest.
        answered = sorted((t for t in trials if not t.answer.mishap), key=lambda t: t.right)
        if len(answered) < len(trials) / 2 or all(trial.right for trial in answered):
            return ""
        allowed = int(UNEXPLAINED * sum(not trial.right for trial in answered))
        for hint, slipped in self._slips():
            misses = (trial for trial in answered if not self._leads_to(slipped, trial))
            if len(list(itertools.islice(misses, allowed + 1))) <= allowed:
                return hint
        return ""

    def _leads_to(self, slipped: Slipped, trial: Trial) -> bool:
        answer = slipped(trial.case)
        case = Case(trial.case.arguments, answer)
        return answer is not None and self.accepts(case, trial.answer.value)

    def _case(self, arguments: Arguments, answer: Array) -> Case:
        answer = self.recount(arguments, answer) if self.recount else answer
        return Case(arguments, changed([answer], _without_booleans)[0])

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
            answer = edited.answer(case.arguments) if edited else None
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
