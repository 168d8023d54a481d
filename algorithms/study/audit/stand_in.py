"""A constructed stand-in for the handout's lost matrix `s`.

It was built so that the printed numbers come out. It shows that they can all hold at once, and
nothing about the real spectra. `data/stand_in.csv` is `construct(SEED)`.
"""

import numpy as np

from ...idiomatic import Floats
from ..listings import packaged
from . import handout

NAME = "the constructed stand-in"
CAVEAT = "It was made to give the handout's numbers, so it confirms none of them."
SEED = 69499  # the first for which every printed number comes out
START = [3, 1]  # the rows from which k-means reaches the printed labels


def construct(seed: int) -> Floats:
    """Place the rows along one direction by their printed labels, and blur them in three more."""
    random = np.random.RandomState(seed)  # this generator's stream never changes
    rows = np.arange(1, handout.SHAPE[0] + 1)
    labels = np.array(handout.LABELS)
    # Each row is of the first kind that fits it, and each kind has a range of positions.
    kinds = [np.isin(rows, handout.OUTSIDE_SPHERE), labels == 1, rows <= handout.SPLIT, True]
    along = random.uniform(np.select(kinds, [97, -12, 24, 55]), np.select(kinds, [106, 10, 48, 85]))
    across = random.normal(0, random.uniform(3, 9), (len(rows), 3))

    # Four peaks, made orthonormal so that they keep all distances, on a falling baseline.
    x = np.linspace(0, 1, handout.SHAPE[1])
    peaks = [(0.38, 0.035), (0.14, 0.03), (0.62, 0.04), (0.84, 0.05)]
    shapes = np.array([np.exp(-0.5 * ((x - at) / width) ** 2) for at, width in peaks])
    directions, triangle = np.linalg.qr(shapes.T)
    directions *= np.sign(triangle.diagonal())
    baseline = 4 + 12 * np.exp(-3 * x) + np.array([6, 14, 10, 7]) @ shapes
    s: Floats = baseline + np.column_stack([along, across]) @ directions.T
    return s.round(3)


def text() -> str:
    return packaged("data/stand_in.csv")


def matrix() -> Floats:
    return np.loadtxt(text().splitlines(), delimiter=",")


def is_stand_in(s: Floats) -> bool:
    """Whether `s` is the stand-in, even if it was saved again with fewer decimals."""
    ours = matrix()
    if s.shape != ours.shape:
        return False
    decimals = next((d for d in (0, 1) if (s == s.round(d)).all()), 2)
    return bool(abs(s - ours).max() <= 0.51 * 10.0**-decimals)
