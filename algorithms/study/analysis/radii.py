"""The scan of FOREL radii for the range that gives k centres."""

import itertools
from typing import NamedTuple

import numpy as np

from aplish.cli.output import progress

from ...idiomatic import Floats
from ...tuned import forel_centres

MANY_NUMBERS, MANY_ROWS = 500_000, 20_000  # past either, the scan takes fewer radii


class Scan(NamedTuple):
    counts: dict[float, int]  # the number of centres for each radius tried, in order of radius
    cap: int  # where the counting of centres stops
    range: tuple[float, float] | None  # the widest range of radii that gives k centres
    radius: float | None  # its middle


def scan(s: Floats, k: int) -> Scan:
    """Try evenly spaced radii, then bisect where the count reaches k, or passes over it.

    The count need not fall as the radius grows, so a range between two tried radii can be missed.
    """
    large = s.size > MANY_NUMBERS or len(s) > MANY_ROWS
    steps, halvings, cap = (24, 5, k + 1) if large else (200, 14, max(12, 2 * k))
    counts: dict[float, int] = {}

    def count(radius: float) -> int:
        if radius not in counts:
            counts[radius] = sum(1 for _ in itertools.islice(forel_centres(s, radius), cap))
        return counts[radius]

    # No two points are further apart than this, so here there is one sphere.
    diameter = 2 * float(np.linalg.norm(s - s.mean(axis=0), axis=1).max())
    grid = np.linspace(0, diameter, steps + 1).tolist()
    for radius in progress(grid, "Scanning radii"):
        count(radius)
    # Where the count jumps over k between two neighbours, look between them for k itself.
    for low, high in itertools.pairwise(grid):
        for _ in range(3 * halvings):
            if (count(low) - k) * (count(high) - k) >= 0:
                break
            middle = (low + high) / 2
            if (count(middle) > k) == (count(low) > k):
                low = middle
            else:
                high = middle

    def edge(inside: float, outside: float) -> float:
        """The radius nearest to `outside` that gives k centres, as `inside` does."""
        for _ in range(halvings):
            middle = (inside + outside) / 2
            if count(middle) == k:
                inside = middle
            else:
                outside = middle
        return inside

    radii = sorted(counts)
    runs = [list(run) for fits, run in itertools.groupby(radii, lambda r: counts[r] == k) if fits]
    widest = chosen = None
    if runs:
        run = max(runs, key=lambda run: run[-1] - run[0])
        low = edge(run[0], radii[max(radii.index(run[0]) - 1, 0)])
        high = edge(run[-1], radii[min(radii.index(run[-1]) + 1, len(radii) - 1)])
        widest = low, high
        middle = (low + high) / 2
        # A short number is best, but not every radius in the range need give k centres.
        choices = [float(f"{middle:.4g}"), middle, min(run, key=lambda r: abs(r - middle))]
        chosen = next(r for r in choices if low <= r <= high and count(r) == k)
    return Scan(dict(sorted(counts.items())), cap, widest, chosen)
