"""The twins for large tables: the names and answers of `idiomatic`, in less time and memory.

Read that module first. The shortcuts here bound their rounding, and settle close calls as it does.
"""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import idiomatic
from .idiomatic import SLACK, Floats, Integers, cko
from .twin_checks import as_radius, as_table, as_tables, require

__all__ = [
    "cko", "cko_curve", "classify", "forel", "forel_centres", "kmeans", "members", "sphere_labels",
]  # fmt: skip

EPSILON = float(np.finfo(float).eps)


def cko_curve(s: ArrayLike) -> Floats:
    """`cko(s, k)` for every k from 1 to n-1, in linear time."""
    s = as_table(s)
    require(len(s) > 1, "a cut needs at least 2 rows")
    # Welford's update, from both ends at once: the i-th row adds (i-1)/i times its squared
    # distance from the mean of those before it. No term is negative, so nothing cancels.
    rows = np.stack([s[:-1], s[:0:-1]], axis=1)
    rows -= rows[0].copy()
    counts = np.arange(1.0, len(s))
    means = _running_sums(rows)
    means /= counts[:, None, None]
    rows[1:] -= means[:-1]
    before, after = (np.vecdot(rows, rows).T * (1 - 1 / counts)).cumsum(axis=1)
    return np.asarray(before + after[::-1])


def classify(s: ArrayLike, centres: ArrayLike) -> Integers:
    """The index of each row's nearest centre; the first, in a tie."""
    s, centres = as_tables(s, centres)
    labels, lead = _nearest(s, _squares(s), centres)
    _settle_close_calls(labels, lead == 0, s, centres)
    return labels


def kmeans(s: ArrayLike, centres: ArrayLike) -> Floats:
    """Move each centre to the mean of its rows until none moves. An emptied one stays put.

    Two things save work. A row's *lead* is how much nearer its own centre is than any other, and
    the row is not measured again until the centres have moved that far. And each cluster's sum
    is corrected for the rows that came and went, not added up afresh.
    """
    s, centres = as_tables(s, centres)
    origin = np.zeros(s.shape[1])
    shifted, norms = s, _squares(s)
    if norms.min() > 0.99 * norms.max():  # the rows may be far from 0 and close to each other
        origin = s[0]
        shifted = s - origin
        norms = _squares(shifted)
    # The most that rounding can move a centre, and so change a squared distance from it.
    last_place = 2 * EPSILON * float(np.linalg.norm(origin))
    drift = last_place * (last_place + 8 * np.sqrt(norms.max()))
    heavy = norms.sum() / 4  # if the rows that move weigh more, the sums are made afresh

    clusters = np.arange(len(centres))[:, None]
    labels = np.full(len(s), -1)
    lead = np.zeros(len(s))
    sums = np.zeros_like(centres)
    counts = np.zeros((len(centres), 1))
    seen = set()
    while True:
        doubtful = np.flatnonzero(lead <= 0)
        rows = doubtful if len(doubtful) < len(s) / 2 else slice(None)
        before = labels.copy()
        labels[rows], lead[rows] = _nearest(shifted[rows], norms[rows], centres - origin, drift)
        if not lead.all():  # there are close calls, which need the centres to the last bit
            for i in np.flatnonzero(counts):
                centres[i] = idiomatic.mean(s[before == i])
            _settle_close_calls(labels, lead == 0, s, centres)
            if labels.tobytes() in seen:  # only close calls can lead in a circle
                return centres
            seen.add(labels.tobytes())

        moved = np.flatnonzero(labels != before)
        if not len(moved):
            return centres
        if norms[moved].sum() < heavy:
            change = 1.0 * (labels[moved] == clusters) - (before[moved] == clusters)
            sums += change @ shifted[moved]
            counts += change.sum(axis=1, keepdims=True)
        else:
            member = 1.0 * (labels == clusters)
            sums = member @ shifted
            counts = member.sum(axis=1, keepdims=True)

        means = np.where(counts > 0, origin + sums / np.maximum(counts, 1), centres)
        shifts = np.sqrt(_squares(means - centres))
        lead -= (shifts + shifts.max())[labels]
        centres = means


def forel(s: ArrayLike, radius: float) -> Floats:
    """The centres of FOREL's spheres, a row for each."""
    return np.array(list(forel_centres(s, radius)))


def forel_centres(s: ArrayLike, radius: float) -> Iterator[Floats]:
    """The centres one by one, for a caller that may not want them all."""
    s = as_table(s)
    reach = (as_radius(radius) * SLACK) ** 2  # Forel compares distances, and fclass their squares
    while len(s):
        centre = s[0].copy()
        seen = set()
        while True:
            inside = _distances(s, centre) <= reach
            if inside.tobytes() in seen:
                break
            seen.add(inside.tobytes())
            offsets = s[inside]  # `idiomatic.mean`, in place
            first = offsets[0].copy()
            offsets -= first
            centre = first + offsets.mean(axis=0)
        yield centre
        s = s[~inside]


def members(s: ArrayLike, centres: ArrayLike, radius: float) -> list[Integers]:
    """For each centre, the indices of the rows in its sphere."""
    s, centres = as_tables(s, centres)
    reach = as_radius(radius) ** 2 * SLACK
    return [np.flatnonzero(_distances(s, centre) <= reach) for centre in centres]


def sphere_labels(s: ArrayLike, centres: ArrayLike, radius: float) -> Integers:
    """The index of the first sphere that holds each row, or -1 if none does."""
    s = as_table(s)
    labels = np.full(len(s), -1)
    for label, rows in reversed(list(enumerate(members(s, centres, radius)))):
        labels[rows] = label
    return labels


def _running_sums(rows: Floats) -> Floats:
    """`cumsum` goes column by column, which for long rows is slower than a loop over them."""
    if rows[0].size < 128:
        return rows.cumsum(axis=0)
    sums = rows.copy()
    for above, row in itertools.pairwise(sums):
        row += above
    return sums


def _nearest(
    s: Floats, norms: Floats, centres: Floats, drift: float = 0
) -> tuple[Integers, Floats]:
    """Each row's nearest centre, and its lead: at least how much further the next nearest is.

    |x-c|² = |x|² - 2x·c + |c|² takes one matrix product, but it rounds badly. A row that it
    leaves in doubt has a lead of 0, and no label to rely on.
    """
    sizes = _squares(centres)
    scores = np.add((s @ (-2 * centres.T)).T, sizes[:, None], order="C")  # a row for each centre
    error = (4 * (SLACK - 1) + 1e-15 * s.shape[1]) * (norms + sizes.max()) + drift
    best = scores.min(axis=0)
    contenders = scores <= best + error
    labels = np.einsum("k,kn->n", np.arange(len(centres)), contenders)
    scores[contenders] = np.inf
    lead = np.sqrt(scores.min(axis=0) + norms - error / 2) - np.sqrt(best + norms + error / 2)
    if np.count_nonzero(contenders) > len(s):
        lead[contenders.sum(axis=0) > 1] = 0
    return labels, lead


def _settle_close_calls(
    labels: Integers, close: NDArray[np.bool_], s: Floats, centres: Floats
) -> None:
    """Relabel the `close` rows by the distances that `idiomatic.classify` measures."""
    if close.any():
        rows = s[close]
        r = np.array([((rows - centre) ** 2).sum(axis=1) for centre in centres])
        labels[close] = (r <= r.min(axis=0) * SLACK).argmax(axis=0)


def _distances(s: Floats, centre: Floats) -> Floats:
    """Squared distances from one centre, computed in blocks that fit the cache."""
    step = 1 + 2**16 // s.shape[1]
    return np.concatenate([_squares(s[i : i + step] - centre) for i in range(0, len(s), step)])


def _squares(rows: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->i", rows, rows)
    return squares
