"""The other primitives that choose items by their places."""

import numpy as np

from ..core.arrays import Array, Data, axes_of, integers, numbers, pack
from ..core.declare import Spec, primitive
from ..core.errors import require, within_limit
from ..core.functions import brackets, enclosed, first, gather, replicate, take
from .axis import at_least_vector, axis_of, first_axis, moved
from .structure import ravel

# Brackets are syntax and not a function, but the phrasebook and the lessons describe them as one.
BRACKETS = Spec(
    "[]",
    1,
    "brackets",
    "Bracket index",
    "the items at these places",
    "They count from ⎕IO, and come back enclosed.",
    "m[2 1;1 3]",
)


@primitive("⌿", "0 1⌿m")
def replicate_first(counts: Array, a: Array, axis: Array | None = None) -> Array:
    """Replicate on the first axis: each row as many times as its count says."""
    return replicate(counts, a, axis=first_axis(axis, a))


@primitive("\\", "b\\7 8 9")
def expand(counts: Array, a: Array, axis: Array | None = None) -> Array:
    """Expand: the items, with a fill put in for each 0. Counts above 1 repeat, as in Dyalog."""
    require(counts.rank <= 1, "RANK", "the counts are a vector")
    a = at_least_vector(a)
    along = axis_of(axis, a.rank)
    length = a.shape[along]
    given = integers(numbers(counts)).ravel()
    uses_item = given > 0  # any other count gives fill
    times = np.maximum(abs(given), 1)
    require(length in (1, uses_item.sum()), "LENGTH", "one positive count for each item is needed")
    within_limit((int(times.sum(dtype=float)),))
    places = np.where(uses_item, uses_item.cumsum() - 1 if length > 1 else 0, -1)
    return gather(a, along, places.repeat(times))


@primitive("⍀", "1 0 1⍀m")
def expand_first(counts: Array, a: Array, axis: Array | None = None) -> Array:
    """Expand on the first axis: the rows, with a row of fill put in for each 0."""
    return expand(counts, a, axis=first_axis(axis, a))


@primitive("⌷", "2 3⌷m")
def index(indices: Array, a: Array, axis: Array | None = None) -> Array:
    """Index: the items at the places on the left, which has an index for each axis."""
    require(indices.rank <= 1, "RANK", "the indices are a vector")
    axes = range(a.rank) if axis is None else axes_of(axis, a.rank)
    require(indices.size == len(axes), "RANK", "one index for each axis is needed")
    chosen = dict(zip(axes, indices.items(), strict=True))
    return brackets(a, [chosen.get(i, slice(None)) for i in range(a.rank)])


@primitive("⊃", "2⊃v b")
def pick(path: Array, a: Array) -> Array:
    """Pick: the item at the end of a path, opened. Each step of it goes one level down."""
    require(path.rank <= 1, "RANK", "the path is a vector")
    for step in path.items():
        require(step.rank <= 1 and step.size == a.rank, "RANK", "one index an axis is needed")
        require(step.depth <= 1, "DOMAIN", "an index is a simple number")
        a = first(brackets(a, step.items()))
    return a


@primitive("⊂", "1 1 0 2 2⊂v")
def partition(marks: Array, a: Array, axis: Array | None = None) -> Array:
    """Partition: the items in runs. One starts where the marks rise, and a 0 leaves a place out."""
    require(a.rank and marks.rank <= 1, "RANK", "a vector of marks and an array are needed")
    along = axis_of(axis, a.rank)
    starts, stops = runs_of(marks, a.shape[along])
    runs = list(map(slice, starts.tolist(), stops.tolist()))
    rows = enclosed(a, [along])
    pieces = [row.like(row.data[run].copy()) for row in rows.items() for run in runs]
    return moved(pack(pieces, (*rows.shape, len(runs)), take(0, ravel(a))), -1, along)


def runs_of(marks: Array, length: int) -> tuple[Data, Data]:
    """Where each of Partition's runs starts and stops, counted from 0."""
    levels = integers(numbers(marks)).ravel()
    require(len(levels) in (1, length), "LENGTH", "one mark for each item is needed")
    require((levels >= 0).all(), "DOMAIN", "a mark is negative")
    levels = np.broadcast_to(levels, length)
    rises = np.diff(levels, prepend=0) > 0
    starts = np.flatnonzero(rises)
    stops = np.flatnonzero(np.append(rises | (levels == 0), True))  # wherever a run could stop
    return starts, stops[np.searchsorted(stops, starts, "right")]
