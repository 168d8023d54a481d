"""Each of the six functions beside its twin in `idiomatic`.

The functions here have the twins' names, arguments and results, and count from 0 as the twins do.
But they get their answers from the line-for-line transcriptions, so that the two can be compared.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from aplish import each, enclose, interval

from .. import CKO, Class, FClassV, Forel, Kmean, fclass, idiomatic
from ..idiomatic import Floats, Integers


class Pair(NamedTuple):
    transcription: Callable[..., Any]  # such as `Kmean`
    twin: Callable[..., Any]  # such as `idiomatic.kmeans`
    port: Callable[..., Any]  # the transcription, wrapped so that it is called as the twin is

    @property
    def name(self) -> str:
        return self.twin.__name__

    @property
    def apl_name(self) -> str:
        return self.transcription.__name__


def cko(s: Floats, k: int) -> float:
    return float(CKO(k, s))


def cko_curve(s: Floats) -> Floats:
    return np.asarray(each(CKO)(interval(len(s) - 1), enclose(enclose(s, axis=2))), float)


def kmeans(s: Floats, centres: Floats) -> Floats:
    """The centres must be rows of `s`, as the listing can start from nothing else."""
    return np.asarray(Kmean(len(centres), s, start=rows_of(s, centres)), float)


def classify(s: Floats, centres: Floats) -> Integers:
    return np.asarray(Class(centres, s) - 1)


def forel(s: Floats, radius: float) -> Floats:
    return np.atleast_2d(np.asarray(Forel(radius, s), float))


def members(s: Floats, centres: Floats, radius: float) -> list[Integers]:
    return [np.asarray(rows) - 1 for rows in fclass(radius, (s, centres))]


def sphere_labels(s: Floats, centres: Floats, radius: float) -> Integers:
    """`FClassV` leaves out the rows in no sphere, and `fclass` tells which those are."""
    labels = np.full(len(s), -1)
    inside = np.unique(np.concatenate(members(s, centres, radius)))
    labels[inside] = np.asarray(FClassV(radius, (s, centres))) - 1
    return labels


def rows_of(s: Floats, centres: Floats) -> list[int]:
    """A different row of `s`, counted from 1, for each centre."""
    rows: list[int] = []
    for centre in centres:
        equal = np.flatnonzero((s == centre).all(axis=1)) + 1
        rows.append(next(int(row) for row in equal if row not in rows))
    return rows


PAIRS = {
    pair.name: pair
    for pair in (
        Pair(CKO, idiomatic.cko, cko),
        Pair(CKO, idiomatic.cko_curve, cko_curve),
        Pair(Kmean, idiomatic.kmeans, kmeans),
        Pair(Class, idiomatic.classify, classify),
        Pair(Forel, idiomatic.forel, forel),
        Pair(fclass, idiomatic.members, members),
        Pair(FClassV, idiomatic.sphere_labels, sphere_labels),
    )
}
BY_APL_NAME = {pair.apl_name: pair for pair in PAIRS.values() if pair.port is not cko_curve}
