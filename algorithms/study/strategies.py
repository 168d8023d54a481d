"""Hypothesis strategies for the arguments of each twin. The tests and `check` both draw on them.

Most tables lie on a small grid, where ties, duplicates and points on the sphere are common. Where
a job takes means, the grid's unit is divisible by every cluster size. All the arithmetic is then
exact, even 10⁹ from the origin, so right answers are equal and no tolerance hides a wrong one.
The other tables are random reals, which have no ties at all, and up to 200 features. For the two
jobs that iterate, some are ramps, along which the centres creep for many passes.
"""

import math
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from aplish.teach.marking.cases import Arguments

from ..idiomatic import Floats


class Space(NamedTuple):
    """A table, with strategies for centres and radii that suit it."""

    s: Floats
    centres: st.SearchStrategy[Floats]
    radii: st.SearchStrategy[float]


@st.composite
def grids(draw: st.DrawFn, least: int, means: bool) -> Space:
    """At `least` so many points on a grid. With `means`, every mean of them is a whole number."""
    d = draw(st.integers(1, 4))
    square = draw(st.integers(0, 4)) == 4  # in a square table, a wrong axis raises no error
    cells = draw(st.sampled_from([st.integers(-4, 4), st.integers(0, 2)]))
    row = st.lists(cells, min_size=d, max_size=d)
    fewest = max(least, d if square else 1)
    rows = draw(st.lists(row, min_size=fewest, max_size=fewest if square else 8))
    unit = math.lcm(*range(1, len(rows) + 1)) if means else 1
    offset = draw(st.sampled_from([0, 0, 0, 10**9 // unit]))

    def placed(rows: list[list[int]]) -> Floats:
        return np.asarray((np.array(rows) + offset) * unit, float)

    centres = st.lists(row, min_size=d if square else 1, max_size=d if square else 4)
    radii = st.sampled_from([1, 2, 3, 0, 4, 5, 1.5, 0.5]).map(lambda r: float(r * unit))
    return Space(placed(rows), centres.map(placed), radii)


@st.composite
def clouds(draw: st.DrawFn, most_rows: int) -> Space:
    """`n` random points with `d` features, around `k` middles."""
    n = draw(st.integers(9, most_rows))
    k = draw(st.integers(1, 4))
    d = draw(st.sampled_from([1, 2, 3, 4, 5, 70, 200]))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    middles = random.normal(0, 3, (k, d))
    s = middles[random.integers(k, size=n)] + random.normal(size=(n, d))
    return Space(s, st.just(middles), st.just(random.uniform(0.2, 3) * math.sqrt(d)))


@st.composite
def ramps(draw: st.DrawFn) -> Space:
    """Points in order along a line, ever closer together, so that a centre drifts along them."""
    n = draw(st.integers(9, 120))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    along = np.log1p(np.arange(n) + random.uniform(0, 0.5, n)) ** draw(st.sampled_from([1, 4]))
    # On a short line, or an upright one, a careless test for convergence holds too soon.
    s = along[:, None] * draw(st.sampled_from([[1], [2, -1], [0, 1], [1e-5]]))
    radius = random.uniform(0.05, 0.3) * np.linalg.norm(s[-1])
    return Space(s, st.just(s[: draw(st.integers(2, 8))]), st.just(float(radius)))


def kinds_for(name: str) -> list[str]:
    """The kinds of table for the twin called `name`."""
    return ["grid", "cloud", "ramp"] if name in ("kmeans", "forel") else ["grid", "cloud"]


def arguments(name: str) -> st.SearchStrategy[Arguments]:
    """Arguments for the twin called `name`. Most are on a grid."""
    kinds = ["grid"] * 3 + kinds_for(name)
    return st.integers(0, len(kinds) - 1).flatmap(lambda i: of_kind(name, kinds[i]))


@st.composite
def of_kind(draw: st.DrawFn, name: str, kind: str, most_rows: int = 30) -> Arguments:
    """Arguments for the twin called `name`, with one kind of table."""
    least = 2 if name.startswith("cko") else 1
    means = name in ("cko", "cko_curve", "kmeans", "forel")
    spaces = {"grid": grids(least, means), "cloud": clouds(most_rows), "ramp": ramps()}
    s, centres, radii = draw(spaces[kind])
    if name == "cko_curve":
        return (s,)
    if name == "cko":
        return s, draw(st.integers(1, len(s) - 1))
    if name == "kmeans" and kind != "ramp":
        k = draw(st.integers(1, min(len(s), 4)) | st.just(min(s.shape)))
        return s, s[draw(st.permutations(range(len(s))))[:k]]
    if name == "forel":
        return s, draw(radii)
    return (s, draw(centres)) if name in ("classify", "kmeans") else (s, draw(centres), draw(radii))
