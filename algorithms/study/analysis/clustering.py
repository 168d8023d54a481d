"""The handout's study of one table: the best cut, k-means and FOREL.

The answers come from the twins in `tuned`, which are fast. The ports are run too, as a check.
"""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from aplish import deal, enclose, system
from aplish.cli.output import progress
from aplish.core.errors import MAX_CALLS, MAX_NUMBERS
from aplish.core.functions import MODULUS

from ... import CKO, tuned
from ...idiomatic import SLACK, Floats, Integers
from ..agreement import Outcome, compare, compare_cuts
from ..pairs import BY_APL_NAME
from .radii import Scan, scan

DEFAULT_SEED = 16807  # ⎕RL in a clear workspace
# The port reads the whole table for each cut. If it would read over CUT_BUDGET numbers in all, or
# there are over MOST_CUTS cuts, it checks only a sample of them.
CUT_BUDGET = 10**9
MOST_CUTS = 3000
SAMPLED_CUTS = 50
FEW = 0.1  # the largest share of the rows that counts as outliers


@dataclass(frozen=True)
class Analysis:
    """Rows, cuts and labels count from 1 here, and the label 0 means in no sphere."""

    s: Floats
    curve: Floats  # CKO for each cut
    split: int  # the row after which the best cut is made
    cuts_checked: int
    start: list[int]  # the rows that k-means starts from
    kmeans_centres: Floats
    kmeans_labels: Integers
    scan: Scan
    radius: float | None
    forel_centres: Floats | None
    forel_labels: Integers | None
    outcomes: list[Outcome]  # of comparing each twin with its port

    @property
    def k(self) -> int:
        return len(self.start)

    @property
    def cut_labels(self) -> Integers:
        return 1 + (np.arange(len(self.s)) >= self.split)

    @property
    def pairing(self) -> tuple[int, int]:
        """The two different k-means clusters that best stand for the two sides of the cut."""
        # The size of each cluster before the cut, and after it.
        before, after = (
            np.bincount(part, minlength=max(self.k, 2) + 1)
            for part in np.split(self.kmeans_labels, [self.split])
        )
        two_largest = (np.argsort(-sizes[1:], kind="stable")[:2] + 1 for sizes in (before, after))
        pairs = ((i, j) for i, j in itertools.product(*two_largest) if i != j)
        i, j = max(pairs, key=lambda pair: before[pair[0]] + after[pair[1]])
        return int(i), int(j)

    @property
    def paired_labels(self) -> Integers:
        """For each row, the k-means cluster that stands for its side of the cut."""
        return np.array(self.pairing)[self.cut_labels - 1]

    @property
    def disagreement(self) -> int:
        return int((self.paired_labels != self.kmeans_labels).sum())

    @property
    def outliers(self) -> list[int]:
        """The rows outside FOREL's largest sphere, if it holds all but a few."""
        if self.forel_labels is None or self.forel_labels.max() < 2:
            return []
        rows = np.flatnonzero(self.forel_labels != np.bincount(self.forel_labels).argmax()) + 1
        return rows.tolist() if len(rows) <= FEW * len(self.s) else []

    @property
    def agree(self) -> bool:
        return all(outcome.explained for outcome in self.outcomes)


def analyze(
    s: Floats,
    k: int | None = None,
    start: list[int] | None = None,
    seed: int | None = None,
    radius: float | None = None,
) -> Analysis:
    if len(s) < 2:
        raise ValueError("a cut needs at least 2 rows; if the points are columns, use --transpose")
    start = starting_rows(len(s), k, start, seed)
    if radius is not None and not 0 <= radius < 1e150:
        raise ValueError("--radius must be at least 0, and less than 1E150")

    curve = tuned.cko_curve(s)
    split = int((curve <= curve.min() * SLACK).argmax()) + 1
    cuts = _cuts_to_check(s, split)
    outcomes = [_compare_cuts(s, cuts, curve)]

    first = s[np.array(start) - 1]
    centres = tuned.kmeans(s, first)
    labels = tuned.classify(s, centres)
    # To be checked: a function's name, its twin's answer, and the arguments after s.
    work: list[tuple[str, Any, list[Any]]]
    work = [("Kmean", centres, [first]), ("Class", labels, [centres])]

    radii = scan(s, len(start))
    radius = radii.radius if radius is None else radius
    spheres = forel_labels = None
    if radius is not None:
        spheres = _spheres(s, radius)
        sphere_labels = tuned.sphere_labels(s, spheres, radius)
        forel_labels = sphere_labels + 1
        work += [
            ("Forel", spheres, [radius]),
            ("fclass", tuned.members(s, spheres, radius), [spheres, radius]),
            ("FClassV", sphere_labels, [spheres, radius]),
        ]
    for name, answer, others in progress(work, "Running the port"):
        outcomes.append(compare(BY_APL_NAME[name], answer, s, *others))
    return Analysis(
        s, curve, split, len(cuts), start, centres, labels + 1,
        radii, radius, spheres, forel_labels, outcomes,
    )  # fmt: skip


def starting_rows(rows: int, k: int | None, start: list[int] | None, seed: int | None) -> list[int]:
    k = (len(start) if start else 2) if k is None else k
    if not 1 <= k <= rows:
        raise ValueError(f"--k must be from 1 to the number of rows, {rows}")
    if k * rows > MAX_NUMBERS:
        raise ValueError(f"--k times the number of rows is over the limit of {MAX_NUMBERS:,}")
    if start is None:
        with system(IO=1, RL=(seed or 0) % MODULUS or DEFAULT_SEED):  # ⎕RL cannot be 0
            return [int(row) for row in deal(k, rows)]
    if len(start) != k or len(set(start)) != k or not all(1 <= row <= rows for row in start):
        raise ValueError(f"--start must name {k} different rows from 1 to {rows}")
    return start


def _cuts_to_check(s: Floats, split: int) -> list[int]:
    """All the cuts if that is quick; else the best, its neighbours and an even sample."""
    count = len(s) - 1
    if count > min(CUT_BUDGET // s.size, MOST_CUTS):
        count = min(count, SAMPLED_CUTS)
    sample = np.rint(np.linspace(1, len(s) - 1, count)).astype(int).tolist()
    return sorted({*sample, *range(max(split - 1, 1), min(split + 2, len(s)))})


def _compare_cuts(s: Floats, cuts: list[int], curve: Floats) -> Outcome:
    points = enclose(s, axis=2)
    answers = [(k, float(CKO(k, points)), curve[k - 1]) for k in progress(cuts, "Checking cuts")]
    return compare_cuts(s, answers)


def _spheres(s: Floats, radius: float) -> Floats:
    found = itertools.islice(tuned.forel_centres(s, radius), MAX_CALLS + 1)
    spheres = np.array(list(progress(found, "Placing spheres")))
    if len(spheres) > MAX_CALLS:
        raise ValueError(f"radius {radius:g} gives over {MAX_CALLS:,} clusters; try a larger one")
    return spheres
