"""The checks that the twins make of their arguments. Each gives the clean value, or raises."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def as_table(rows: object, name: str = "points", least: float = 1e-300) -> NDArray[np.float64]:
    """A matrix of floats. Unless all are 0, the sum of their squares must be at least `least`."""
    given: np.ma.MaskedArray = np.ma.asarray(rows)
    require(given.ndim == 2 and given.size, f"the {name} must be a table, with a row for each")
    is_real = given.dtype.kind in "biuf"
    require(is_real and not given.mask.any(), f"the {name} must be real, and not masked")
    s = np.ascontiguousarray(given, float)
    squares = np.vdot(s, s)
    require(squares < 1e307 / len(s), f"the {name} hold NaN, or squares overflow")
    require(squares >= least or not s.any(), f"the {name} are so small that their squares vanish")
    return s


def as_tables(s: ArrayLike, centres: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The points, and a copy of the centres. A vector is taken as one centre."""
    s = as_table(s)
    m = as_table([centres] if np.ndim(centres) == 1 else centres, "centres", least=0)
    require(m.shape[1] == s.shape[1], f"the centres have {m.shape[1]} features, not {s.shape[1]}")
    return s, m.copy()


def as_cut(k: int, count: int) -> int:
    """How many of `count` rows come before the cut. Neither side may be empty."""
    require(k in range(1, count), f"k must be a whole number from 1 to {count - 1}")
    return int(k)


def as_radius(radius: float) -> float:
    require(0 <= float(radius) < 1e154, "the radius is negative or NaN, or its square overflows")
    return float(radius)


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)
