"""Marks one port: tries it on each case of an exercise, and shrinks the cases that it fails."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .cases import Arguments, Case, Hardship, Leeway, Trial
from .exercise import SECONDS, Exercise
from .verdict import Verdict
from .worker import Answer, FromFile, Mishap, PythonFunction, Worker

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

# Limits on time, as multiples of the time for one call.
FOR_THE_PLAIN_INPUTS = 20  # all those that have no hardship, not even a mild one
FOR_A_KIND = 1 / 2  # all the inputs with one hardship; less, after another kind has run out of time
FOR_EACH_OF_A_KIND = 1 / 200  # added for each input, so that an evenly slow port gets through
FOR_A_HARD_CALL = 1 / 3
FOR_AN_UNCOUNTED_CALL = 1 / 10

FATAL = (Mishap.HUNG, Mishap.DIED)  # to the port's process
FEWEST_ANSWERED = 20  # ordinary inputs, before a port may plead that others are unlike the example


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
        return _Marker(reference, worker).verdict()


class _Marker:
    def __init__(self, exercise: Exercise, worker: Worker) -> None:
        self.exercise, self.worker = exercise, worker
        self.too_large: tuple[int, ...] = ()  # the size of a long input on which the port has hung
        self.unfinished: list[Hardship] = []  # kinds of input for which the port grew too slow

    def verdict(self) -> Verdict:
        exercise, cases = self.exercise, self.exercise.cases
        if (loaded := self.worker.start()).mishap:
            return Verdict(failure=loaded)
        trials: list[Trial] = []
        for hardship, kind in itertools.groupby(cases, lambda case: case.hardship):
            trials += self._trials(hardship, kind)
            if trials[-1].answer.mishap is Mishap.BORROWED:
                return Verdict(failure=trials[-1].answer)
            if trials[-1].answer.mishap in FATAL and not trials[-1].hardship:
                break
        trials = _without_blanket_excuses(trials)
        if not (failures := self._failures(trials)):
            return Verdict(trials, unfinished=self.unfinished)
        first = failures[0]
        slip = "" if first.hardship else exercise.hint([t for t in trials if not t.hardship])
        return Verdict(
            trials,
            failure=first.answer,
            failures=failures,
            unfinished=self.unfinished,
            names=exercise.names,
            slip=slip,
            author=exercise.author,
        )

    def _trials(self, hardship: Hardship | None, kind: Iterator[Case]) -> Iterator[Trial]:
        """Try cases of one kind, until the port hangs, dies, imports its answer or grows slow."""
        worker = self.worker
        worker.start()  # again, if the last kind stopped it
        share = FOR_A_KIND / (1 + len(self.unfinished)) if hardship else FOR_THE_PLAIN_INPUTS
        limit = share * worker.seconds
        deadline = worker.waited + limit
        for case in kind:
            if hardship:
                deadline += FOR_EACH_OF_A_KIND * worker.seconds
                if worker.waited > deadline:
                    self.unfinished.append(hardship)
                    return
            elif worker.waited > deadline:
                worker.close()
                account = f"did not get through the inputs within {limit:g} seconds"
                yield Trial(case, Answer(None, Mishap.HUNG, account), False)
                return
            if self.too_large and case.size >= self.too_large:
                return
            trial = self._try(case)
            if trial.hardship and trial.answer.mishap is Mishap.HUNG:
                if case.is_ordinary:
                    self.too_large = case.size
                if self.unfinished:  # the port is known to be slow, so this shows no fault
                    self.unfinished.append(trial.hardship)
                    return
            yield trial
            if worker.closed or trial.answer.mishap is Mishap.BORROWED:
                return

    def _try(self, case: Case) -> Trial:
        share: float = 1
        if case.hardship and not case.is_ordinary:
            is_counted = case.hardship.leeway < Leeway.NOT_COUNTED
            share = FOR_A_HARD_CALL if is_counted else FOR_AN_UNCOUNTED_CALL
        answer = self.worker.call(self.exercise.pickled(case.arguments), share)
        if answer.mishap is Mishap.HUNG and case.is_ordinary and not self._is_large(case):
            case = case._replace(hardship=None)  # its size is no excuse
        return self.exercise.judged(case, answer)

    def _is_large(self, case: Case) -> bool:
        """Whether it has more items than any case that is within the example's lengths."""
        return all(case.size[0] > c.size[0] for c in self.exercise.cases if not c.hardship)

    def _failures(self, trials: list[Trial]) -> list[Trial]:
        """The smallest failure on ordinary inputs, and then on each kind of hard one."""
        first: dict[Hardship | None, Trial] = {}
        for trial in sorted((t for t in trials if t.fails), key=lambda t: t.case.size):
            first.setdefault(trial.hardship, trial)
        if ordinary := first.pop(None, None):  # the hard ones are then only named
            return [self._smallest(ordinary), *first.values()]
        return [self._smallest(trial) for trial in first.values()]

    def _smallest(self, failed: Trial) -> Trial:
        """A failure of the same kind, on the simplest input that can be found."""
        if failed.answer.mishap in FATAL:  # each try would cost seconds
            return failed
        exercise = self.exercise
        trials = {exercise.pickled(failed.case.arguments): failed}
        self.worker.start()

        def fails(arguments: Arguments) -> bool:
            case, key = exercise.ask_once(arguments), exercise.pickled(arguments)
            if case is None or not (case.is_ordinary or case.hardship == failed.hardship):
                return False
            if key not in trials and not self.worker.closed:
                trials[key] = self._try(case)
            trial = trials.get(key)
            if trial is None or not trial.fails:
                return False
            return (trial.hardship, trial.answer.mishap) == (failed.hardship, failed.answer.mishap)

        return trials.get(exercise.pickled(exercise.shrink(failed.case.arguments, fails)), failed)


def _without_blanket_excuses(trials: list[Trial]) -> list[Trial]:
    """If a port answers little but the example, the inputs that it does not answer are ordinary."""
    answered = sum(not (trial.hardship or trial.answer.mishap) for trial in trials)
    ordinary = sum(trial.case.is_ordinary for trial in trials)
    if answered >= min(FEWEST_ANSWERED, ordinary / 2):
        return trials
    return [
        t._replace(case=t.case._replace(hardship=None)) if t.case.is_ordinary else t for t in trials
    ]
