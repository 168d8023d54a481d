"""Finds the smallest input on which a student's function differs from a reference."""

import contextlib
import copy
import functools
import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ...core.errors import APLError
from ...more.compare import as_lists, leaves
from ...translate.trials.limits import TooLong, time_limit
from ...translate.trials.rounding import agrees, shaken
from .cases import Arguments, Case, Hardship, Leeway, Trial
from .verdict import Verdict
from .worker import Answer, FromFile, Mishap, PythonFunction, Worker

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

EXAMPLES = 300  # inputs drawn from each strategy
SECONDS = 3.0  # for one call
PATIENCE = 20  # all the calls together may take this many times as long


class Exercise:
    """A reference function, and the inputs on which to try a student's.

    The reference is called once for each input, however many students are marked. A subclass may
    override the methods from `collect` to `hint`, to have its own inputs, test of a right answer,
    and hints.
    """

    names: tuple[str, ...] = ()  # of the arguments
    ready_made: tuple[str, ...] = ()  # packages that hold the answer, and that a port may not call
    author = "The APL"  # of the expected answers

    def __init__(
        self, reference: PythonFunction, strategies: "Sequence[SearchStrategy[Arguments]]" = ()
    ) -> None:
        self.reference, self.strategies = reference, strategies
        self._asked: dict[bytes, Case | None] = {}
        self._reruns: dict[tuple[bytes, int], Any] = {}

    @functools.cached_property
    def cases(self) -> list[Case]:
        """The ordinary inputs and then the hard ones, each from the smallest up."""
        cases = sorted(self.collect(), key=_difficulty)
        if not cases:
            raise ValueError("the reference rejects every input, so there is nothing to compare")
        return cases

    def collect(self) -> Iterable[Case]:
        """All the cases, in any order."""
        for strategy in self.strategies:
            from .sampling import drawn

            for arguments in drawn(strategy, EXAMPLES):
                self.ask_once(arguments)
        return filter(None, self._asked.values())

    def ask(self, arguments: Arguments) -> Case | None:
        """The case for these arguments. To reject them, return None or raise an APLError."""
        return Case(arguments, self.reference(*copy.deepcopy(arguments)))

    def given(self, arguments: Arguments) -> Arguments:
        """The arguments as the student's function takes them."""
        return arguments

    def accepts(self, case: Case, value: Any) -> bool:
        """Whether the student's `value` is a right answer."""
        return agrees(case.expected, value, case.arguments, self._rerun_once, unwrap=True)

    def rerun(self, arguments: Arguments, seed: int) -> Any:
        """The reference's answer when numbers have other last bits; None if it then has none."""
        with contextlib.suppress(Exception, TooLong), time_limit(SECONDS):
            return self.reference(*shaken(arguments, seed))

    def shrink(self, arguments: Arguments, fails: Callable[[Arguments], bool]) -> Arguments:
        """The simplest arguments that can be found to fail as these do."""
        from .sampling import shrunk

        found = (shrunk(strategy, fails, EXAMPLES) for strategy in self.strategies)
        simplest = next(filter(None, found), arguments)
        return min(simplest, arguments, key=lambda a: len(leaves(a)))

    def hint(self, trials: list[Trial]) -> str:
        """The mistake that would explain the student's answers to the ordinary inputs, if any."""
        return ""

    def ask_once(self, arguments: Arguments) -> Case | None:
        """As `ask`, but the case is remembered."""
        key = self._key(arguments)
        if key not in self._asked:
            try:
                self._asked[key] = self.ask(arguments)
            except APLError:
                self._asked[key] = None
        return self._asked[key]

    def remember(self, case: Case) -> None:
        self._asked[self._key(case.arguments)] = case

    def mark(self, worker: Worker) -> Verdict:
        if (loaded := worker.load()).mishap:
            return Verdict(failure=loaded)
        trials = list(self._trials(worker))
        if trials[-1].answer.mishap is Mishap.BORROWED:
            return Verdict(failure=trials[-1].answer)
        failed = next((trial for trial in trials if not (trial.right or trial.is_forgiven)), None)
        if failed is None:
            return Verdict(trials)
        case, answer, _ = failed if worker.closed else self._smallest(failed, worker)
        ordinary = [trial for trial in trials if not trial.case.hardship]
        hint = case.hardship.hint if case.hardship else self.hint(ordinary)
        return Verdict(trials, answer, case, self.names, hint, self.author)

    def _key(self, arguments: Arguments) -> bytes:
        return pickle.dumps(self.given(arguments))

    def _rerun_once(self, arguments: Arguments, seed: int) -> Any:
        key = self._key(arguments), seed
        if key not in self._reruns:
            self._reruns[key] = self.rerun(arguments, seed)
        return self._reruns[key]

    def _try(self, case: Case, worker: Worker) -> Trial:
        answer = worker.call(self.given(case.arguments))
        return Trial(case, answer, not answer.mishap and self.accepts(case, answer.value))

    def _trials(self, worker: Worker) -> Iterator[Trial]:
        """Try each case, until the port hangs, dies or is found to import its answer."""
        cases = self.cases  # collected now, so that the student is not charged for the time
        limit = PATIENCE * worker.seconds
        deadline = time.monotonic() + limit
        for case in cases:
            if time.monotonic() > deadline:
                account = f"did not get through the inputs within {limit:g} seconds"
                worker.close()
                yield Trial(case, Answer(None, Mishap.HUNG, account), False)
                return
            trial = self._try(case, worker)
            yield trial
            if worker.closed or trial.answer.mishap is Mishap.BORROWED:
                return

    def _smallest(self, failed: Trial, worker: Worker) -> Trial:
        """A failure of the same kind, on the simplest input that can be found."""
        trials = {self._key(failed.case.arguments): failed}

        def fails(arguments: Arguments) -> bool:
            case, key = self.ask_once(arguments), self._key(arguments)
            if case is None or case.hardship != failed.case.hardship:
                return False
            if key not in trials and not worker.closed:
                trials[key] = self._try(case, worker)
            trial = trials.get(key)
            if trial is None or trial.right or trial.is_forgiven:
                return False
            return trial.answer.mishap is failed.answer.mishap

        return trials.get(self._key(self.shrink(failed.case.arguments, fails)), failed)


def check(
    reference: PythonFunction | Exercise,
    student: PythonFunction | FromFile,
    *strategies: "SearchStrategy[Any]",
    seconds: float = SECONDS,
) -> Verdict:
    """Compare two functions on arguments drawn from `strategies`, one for each argument.

    An `Exercise` brings its own inputs. Those that the APL rejects are skipped. The student's
    function runs in another process, and is stopped if a call takes more than `seconds`.
    """
    if not isinstance(reference, Exercise):
        from hypothesis.strategies import tuples

        reference = Exercise(reference, [tuples(*strategies)])
    with contextlib.closing(Worker(student, reference.ready_made, seconds)) as worker:
        return reference.mark(worker)


def _difficulty(case: Case) -> tuple[Leeway, str, int, int]:
    """A key that sorts the ordinary cases first, and within each kind the smallest."""
    title, _, leeway = case.hardship or Hardship("")
    return leeway, title, len(leaves(case.arguments)), len(repr(as_lists(case.arguments)))
