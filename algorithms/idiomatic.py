"""The six jobs in plain NumPy. `s` has a row for each point, and everything counts from 0."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .twin_checks import as_cut, as_radius, as_table, as_tables, require

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

SLACK = 1 + 1e-13  # as in APL, two numbers count as equal if their ratio is within this


def kmeans(s: ArrayLike, centres: ArrayLike) -> Floats:
    """Label the rows, and move each centre to the mean of its own, until the labels settle.

    A centre that has no rows stays where it is.
    """
    s, centres = as_tables(s, centres)
    # The labels of every pass are kept, because rounding can make them cycle and never settle.
    history = []
    while True:
        labels = classify(s, centres)
        if labels.tolist() in history:
            return centres
        history.append(labels.tolist())
        for k in np.unique(labels):
            centres[k] = mean(s[labels == k])


def classify(s: ArrayLike, centres: ArrayLike) -> Integers:
    """The index of each row's nearest centre; the first, in a tie."""
    s, centres = as_tables(s, centres)
    distances = ((s[:, None] - centres) ** 2).sum(axis=2)
    # Not `distances.argmin(axis=1)`, which would let rounding decide a tie.
    is_nearest = distances <= distances.min(axis=1, keepdims=True) * SLACK
    labels: Integers = is_nearest.argmax(axis=1)
    return labels


def mean(rows: Floats) -> Floats:
    # Not `rows.mean(axis=0)`, which can miss by a rounding error even when all the rows are equal.
    centre: Floats = rows[0] + (rows - rows[0]).mean(axis=0)
    return centre


def forel(s: ArrayLike, radius: float) -> Floats:
    """The centres of FOREL's spheres, a row for each."""
    s, radius = as_table(s), as_radius(radius)
    centres = []
    while len(s):
        centre = s[0]
        history = []
        while True:  # move the sphere to the mean of its rows, until it rests
            inside = np.linalg.norm(s - centre, axis=1) <= radius * SLACK
            if inside.tolist() in history:
                break
            history.append(inside.tolist())
            centre = mean(s[inside])
        centres.append(centre)
        s = s[~inside]
    return np.array(centres)


def members(s: ArrayLike, centres: ArrayLike, radius: float) -> list[Integers]:
    """For each centre, the indices of the rows in its sphere."""
    s, centres = as_tables(s, centres)
    reach = as_radius(radius) ** 2 * SLACK
    return [np.flatnonzero(((s - centre) ** 2).sum(axis=1) <= reach) for centre in centres]


def sphere_labels(s: ArrayLike, centres: ArrayLike, radius: float) -> Integers:
    """The index of the first sphere that holds each row, or -1 if none does."""
    labels = np.full(len(as_table(s)), -1)
    for label, rows in enumerate(members(s, centres, radius)):
        unclaimed = rows[labels[rows] == -1]
        labels[unclaimed] = label
    return labels


def cko(s: ArrayLike, k: int) -> float:
    """The sum of squared distances to the two means, when the first k rows are one cluster."""
    s = as_table(s)
    k = as_cut(k, len(s))
    return scatter(s[:k]) + scatter(s[k:])


def scatter(rows: Floats) -> float:
    """The sum of the rows' squared distances to their mean."""
    rows = rows - rows[0]  # changes no distance, and keeps a large offset from costing digits
    return float(len(rows) * rows.var(axis=0).sum())


def cko_curve(s: ArrayLike) -> Floats:
    """`cko(s, k)` for every k from 1 to n-1, in linear time."""
    s = as_table(s)
    require(len(s) > 1, "a cut needs at least 2 rows")
    before = running_scatter(s[:-1])
    after = running_scatter(s[1:][::-1])[::-1]
    return before + after


def running_scatter(rows: Floats) -> Floats:
    """The `scatter` of the first row, of the first two rows, and so on."""
    rows = rows - rows[0]
    n = np.arange(1, len(rows) + 1)[:, None]
    means = rows.cumsum(axis=0) / n
    # Welford's update: the n-th row adds n/(n-1) times its squared distance from the new mean.
    growth: Floats = ((rows - means) ** 2 * (n / np.maximum(n - 1, 1))).sum(axis=1)
    return growth.cumsum()
