"""The pieces that Partition, Partitioned Enclose and Key make: a NumPy call for each length."""

import numpy as np

from ..core.arrays import Array, Data
from ..core.declare import Spec
from ..core.errors import MAX_DEPTH, MAX_LOOP
from ..more.selection import runs_of
from .ragged import MIN_ITEMS_PER_CALL, assembled, places_by_label


def partition(spec: Spec, marks: Array, a: Array, axis: Array | None) -> Array | None:
    if axis is not None or a.rank != 1 or marks.rank > 1:
        return None
    starts, stops = runs_of(marks, a.size)
    return _pieces(a, starts, stops - starts)


def cut(a: Array, starts: Data, axis: int) -> Array | None:
    return None if axis else _pieces(a, starts, np.diff(starts, append=len(a)))


def _pieces(a: Array, starts: Data, lengths: Data) -> Array | None:
    if a.ragged or a.depth >= MAX_DEPTH or not 2 * MIN_ITEMS_PER_CALL <= len(starts) <= MAX_LOOP:
        return None
    chosen = places_by_label(lengths)
    if MIN_ITEMS_PER_CALL * len(chosen) > len(starts):
        return None
    rows = (starts[places, None] + np.arange(lengths[places[0]]) for places in chosen)
    return assembled(chosen, [Array(a.data[i], (1, *a.levels)) for i in rows], starts.shape)
