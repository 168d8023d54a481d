"""Marks a translation of one of the six, with hints for the classic mistakes."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from aplish.more.compare import same
from aplish.teach import check
from aplish.teach.marking.cases import Arguments, Case, Hardship, Leeway, Trial
from aplish.teach.marking.exercise import Exercise
from aplish.teach.marking.hardships import OFFSET
from aplish.teach.marking.verdict import Verdict
from aplish.teach.marking.worker import FromFile, Mishap

from ... import CKO, Class, FClassV, Kmean, fclass
from ...idiomatic import Floats, classify, mean
from ..pairs import PAIRS, Pair
from ..strategies import kinds_for, of_kind
from .starter import pair_called, parameters

ORIGIN = "index origin: APL counts from 1, but the twins count from 0"
STRICT = "a strict inequality: R≥ takes in the points on the sphere, so use <=, not <"
UNSQUARED = "an unsquared radius: squared distances must be compared with radius**2"
SQUARED = "a squared radius: distances, once rooted, must be compared with the radius itself"
LAST = "ties: where several centres would do, APL takes the first, and yours takes the last"
DROPPED = "dropped rows: FClassV leaves out a row in no sphere, but its twin gives it -1"
EMPTIED = Hardship(
    "a cluster that empties",
    Leeway.MAY_FAIL,
    "an emptied cluster: NumPy's mean of no rows is NaN; leave the cluster's centre where it is",
)


class Clustering(Exercise):
    """The exercise of writing one twin. The port gives the right answers."""

    ready_made = ("algorithms", "aplish.translate")

    def __init__(self, pair: Pair) -> None:
        super().__init__(pair.port, [of_kind(pair.name, kind) for kind in kinds_for(pair.name)])
        self.pair, self.names = pair, parameters(pair)

    def ask(self, arguments: Arguments) -> Case | None:
        hardship = OFFSET if abs(arguments[0]).max() > 1e6 else None
        case = Case(arguments, self.pair.port(*arguments), hardship)
        if self.pair.transcription is Kmean and empties_a_cluster(*arguments):
            # The twin's answer is the one wanted, but APL's is accepted.
            emptied = Case(arguments, self.pair.twin(*arguments), EMPTIED, quirk=case.expected)
            return None if hardship else emptied  # one hardship at a time
        return case

    def accepts(self, case: Case, value: Any) -> bool:
        s = case.arguments[0]
        scale = np.square(s - s[0]).sum() if self.pair.transcription is CKO else abs(s).sum()
        right = [case.expected] if case.quirk is None else [case.expected, case.quirk]
        return any(same(answer, value, scale, unwrap=True) for answer in right)

    def shrink(self, arguments: Arguments, fails: Callable[[Arguments], bool]) -> Arguments:
        """Leave out rows of the table. No number changes, so a grid's means stay exact."""
        s, *others = arguments
        for i in reversed(range(len(s))):
            fewer = np.delete(s, i, axis=0)
            # A cut needs a row on each side, and k-means starts from rows of the table.
            with contextlib.suppress(ValueError, StopIteration):
                s = fewer if len(fewer) and fails((fewer, *others)) else s
        return s, *others

    def hint(self, trials: list[Trial]) -> str:
        has_radius = "radius" in self.names
        answered = [t for t in trials if not t.answer.mishap]
        usual = [t for t in answered if not has_radius or t.case.arguments[-1] > 0]
        if not all(t.right for t in usual):
            # A mistake is named only if it accounts for every answer.
            for hint, mistaken in self._mistakes():
                cases = (Case(t.case.arguments, mistaken(*t.case.arguments)) for t in usual)
                if all(map(self.accepts, cases, (t.answer.value for t in usual))):
                    return hint
        only_at_0 = has_radius and all(t.right or t.case.arguments[-1] == 0 for t in trials)
        return STRICT if only_at_0 else ""

    def _mistakes(self) -> Iterator[tuple[str, Callable[..., Any]]]:
        """Each classic mistake: its hint, and what the twin would be if it made that mistake."""
        twin = self.pair.twin

        def last_of_a_tie(s: Any, centres: Any, *radius: float) -> Any:
            labels = twin(s, centres[::-1], *radius)
            return np.where(labels < 0, -1, len(centres) - 1 - labels)

        if self.pair.transcription is fclass:
            yield ORIGIN, lambda *a: [rows + 1 for rows in twin(*a)]
        if self.pair.transcription in (Class, FClassV):
            yield ORIGIN, lambda *a: twin(*a) + 1
            yield ORIGIN, lambda *a: twin(*a) + (twin(*a) >= 0)
            yield LAST, last_of_a_tie
            yield DROPPED, lambda *a: twin(*a)[twin(*a) >= 0]
        if "radius" in self.names:
            yield STRICT, lambda *a: twin(*a[:-1], a[-1] * (1 - 1e-10))
            yield UNSQUARED, lambda *a: twin(*a[:-1], a[-1] ** 0.5)
            yield SQUARED, lambda *a: twin(*a[:-1], a[-1] ** 2)


def empties_a_cluster(s: Floats, centres: Floats) -> bool:
    """Whether any pass of k-means leaves a centre with no rows. A later one may give it some."""
    history = []
    while (labels := classify(s, centres).tolist()) not in history:
        if len(set(labels)) < len(centres):
            return True
        history.append(labels)
        centres = np.array([mean(s[np.equal(labels, k)]) for k in range(len(centres))])
    return False


def twins_for(name: str) -> list[Pair]:
    """The pair that is asked for, first. For `CKO`, a file may define either of its two twins."""
    wanted = pair_called(name)
    return [wanted, *(p for p in PAIRS.values() if p.transcription is wanted.transcription)]


def marker(name: str, seconds: float) -> Callable[[str], Verdict]:
    """A function that marks a file."""
    exercises = {pair.name: Clustering(pair) for pair in twins_for(name)}

    def mark(path: str) -> Verdict:
        verdicts = []
        for twin, exercise in exercises.items():
            verdict = check(exercise, FromFile(path, twin), seconds=seconds)
            if not (verdict.failure and verdict.failure.mishap is Mishap.UNDEFINED):
                return verdict
            verdicts.append(verdict)
        return verdicts[0]  # the file defines none of them, so report the one that was asked for

    return mark
