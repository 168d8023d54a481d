"""Compares a twin's answer with the port's. A quirk excuses only a difference that it causes.

`Kmean` and `Forel` move their centres step by step, so one small difference can lead to quite
another answer. To excuse that, the twin's answer must follow from the twin's rule, and each move
that the port recorded must follow from APL's rule. The quirk is whatever made their paths part.
"""

import contextlib
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from aplish import enclose, plus, reduce
from aplish.more.compare import same

from .. import CKO, FClassV, Forel, Kmean, idiomatic, tuned
from ..guards import EndlessError, Move, recorded_moves
from ..idiomatic import SLACK, Floats, Integers
from .pairs import Pair


class Quirk(Enum):
    EMPTIED = "emptied cluster: Kmean gives it the centre 0÷0, which is 1; the twin leaves it be"
    STOPPED = "tolerance: so far from 0, APL's M≡M1 holds while the centres are still moving"
    ROUNDING = "rounding: APL's mean is out in its last digits, and on this table that shows"
    ENDLESS = "endless: rounding brings the APL back to an earlier state, so it never returns"
    DROPPED = "dropped rows: FClassV leaves out the points that are in no sphere; here they get 0"
    SCALAR = "one cluster: Forel returns a scalar, not a vector of one centre"


class Finding(Enum):
    SAME = auto()
    EXPLAINED = auto()  # they differ, and a quirk is shown to be the cause
    INCONCLUSIVE = auto()  # the port gives no answer
    DIFFERENT = auto()


class Outcome(NamedTuple):
    function: str
    finding: Finding
    quirk: Quirk | None = None

    @property
    def explained(self) -> bool:
        return self.finding in (Finding.SAME, Finding.EXPLAINED)


def compare(pair: Pair, answer: Any, s: Floats, *others: Any) -> Outcome:
    """Compare `answer`, which the twin gave for the arguments `s, *others`, with the port's."""
    if pair.transcription is CKO:
        return compare_cuts(s, [(others[0], pair.port(s, *others), answer)])
    if pair.transcription in (Kmean, Forel):
        return _compare_centres(pair, answer, s, *others)
    if not same(pair.port(s, *others), answer):
        return Outcome(pair.apl_name, Finding.DIFFERENT)
    dropped = pair.transcription is FClassV and (answer < 0).any()
    return Outcome(pair.apl_name, Finding.SAME, Quirk.DROPPED if dropped else None)


def compare_cuts(s: Floats, answers: list[tuple[int, float, float]]) -> Outcome:
    """`answers` holds each cut, with the port's CKO and the twin's."""
    apart = [(k, ported, twin) for k, ported, twin in answers if not same(ported, twin)]
    if not apart:
        return Outcome("CKO", Finding.SAME)
    if all(same(ported, twin + _excess(s[:k]) + _excess(s[k:])) for k, ported, twin in apart):
        return Outcome("CKO", Finding.EXPLAINED, Quirk.ROUNDING)
    return Outcome("CKO", Finding.DIFFERENT)


def _excess(part: Floats) -> float:
    """How much a sum of squares grows if it is taken about APL's rounded mean.

    It is 0 if APL's mean is further off than rounding could explain.
    """
    rounded = np.asarray(reduce(plus)(enclose(part, axis=2) / len(part)))
    error = rounded - part[0] - (part - part[0]).mean(axis=0)
    return len(part) * float(error @ error) if _alike(rounded, idiomatic.mean(part), part) else 0


def _compare_centres(pair: Pair, answer: Floats, s: Floats, given: Any) -> Outcome:
    """`given` is the radius for `Forel`, or the starting centres for `Kmean`."""
    name = pair.apl_name
    is_forel = pair.transcription is Forel
    ported = None
    with recorded_moves() as moves, contextlib.suppress(EndlessError):
        ported = pair.port(s, given)
    if ported is not None and _alike(ported, answer, s):
        return Outcome(name, Finding.SAME, Quirk.SCALAR if is_forel and len(answer) == 1 else None)
    if not _alike((idiomatic.forel if is_forel else _plain_kmeans)(s, given), answer, s):
        return Outcome(name, Finding.DIFFERENT)
    if ported is None:
        return Outcome(name, Finding.INCONCLUSIVE, Quirk.ENDLESS)
    quirk = (_forel_quirk if is_forel else _kmean_quirk)(s, given, moves, ported)
    return Outcome(name, Finding.EXPLAINED if quirk else Finding.DIFFERENT, quirk)


def _kmean_quirk(s: Floats, start: Floats, moves: list[Move], ported: Floats) -> Quirk | None:
    """Why the port first left the twin's path. None if one of its moves breaks APL's rule."""
    quirk = None
    centres = by_twin = start  # where the port's centres are, and where the twin would put them
    for move in moves:
        labels = tuned.classify(s, centres)
        if not _is_move(move, centres, _means(s, labels, np.ones_like(start)), s):
            return None
        if (labels != tuned.classify(s, by_twin)).any():
            quirk = quirk or Quirk.ROUNDING
        if len(np.unique(labels)) < len(start):
            quirk = quirk or Quirk.EMPTIED
        if move.is_last and np.array_equal(centres, ported):
            return quirk or Quirk.STOPPED
        centres = np.asarray(move.after, float)
        by_twin = _means(s, labels, by_twin)
    return None


def _forel_quirk(s: Floats, radius: float, moves: list[Move], ported: Floats) -> Quirk | None:
    """The same, for `Forel`."""
    quirk = None
    left = s  # the points that are in no sphere yet
    centre = by_twin = s[0]
    found = []

    def around(point: Floats) -> Any:
        return np.linalg.norm(left - point, axis=1) <= radius * SLACK

    for move in moves:
        inside = around(centre)
        mean = idiomatic.mean(left[inside]) if inside.any() else np.zeros_like(centre)
        if not _is_move(move, centre, mean, s):
            return None
        if (inside != around(by_twin)).any():
            quirk = quirk or Quirk.ROUNDING
        centre = np.asarray(move.after, float)
        by_twin = mean
        if move.is_last:
            if (inside != around(by_twin)).any():
                quirk = quirk or Quirk.STOPPED
            found.append(centre)
            left = left[~inside]
            if not len(left):
                return quirk if np.array_equal(found, ported) else None
            centre = by_twin = left[0]
    return None


def _is_move(move: Move, before: Floats, after: Floats, s: Floats) -> bool:
    """Whether a move goes from `before` to `after`, and is the last only if it is within ⎕CT."""
    moved = np.asarray(move.after, float)
    if not np.array_equal(move.before, before) or not _alike(moved, after, s):
        return False
    return not move.is_last or np.allclose(moved, before, rtol=2 * (SLACK - 1), atol=0)


def _plain_kmeans(s: Floats, centres: Floats) -> Floats:
    """The answer of `idiomatic.kmeans`, which would need too much memory for a large table."""
    seen = set()
    while True:
        labels = tuned.classify(s, centres)
        if labels.tobytes() in seen:
            return centres
        seen.add(labels.tobytes())
        centres = _means(s, labels, centres)


def _means(s: Floats, labels: Integers, if_empty: Floats) -> Floats:
    """The mean of each cluster. A cluster with no rows gets its row of `if_empty`."""
    parts = (s[labels == i] for i in range(len(if_empty)))
    return np.array([idiomatic.mean(p) if len(p) else if_empty[i] for i, p in enumerate(parts)])


def _alike(a: Floats, b: Floats, s: Floats) -> bool:
    """Whether two centres are the same, to within the rounding of sums over `s`.

    Each feature is judged on its own scale. Both are measured from a point of the table, so that a
    large offset cannot hide a difference.
    """
    return same(a - s[0], b - s[0], abs(s).sum(axis=0))
