"""The primitives that search an array, or sort it, by its major cells."""

import numpy as np

from ...core.arrays import Array, integers, numbers
from ...core.declare import primitive
from ...core.errors import require
from ...core.functions import catenate, grade_up, index_of, interval, replicate, without
from ...core.settings import IO
from ..axis import at_least_vector
from ..search import descending
from ..selection import replicate_first
from ..structure import ravel
from .nesting import cells
from .order import total_order
from .records import has_records


@primitive("⍳", "m⍳4 5 6")
def index_of_cells(a: Array, wanted: Array) -> Array:
    """Index of: where each cell on the right first is, among the major cells on the left.
    A matrix is searched by rows. What is missing gets one past the end.
    """
    return index_of(*_comparable(a, wanted))


def _comparable(a: Array, wanted: Array) -> tuple[Array, Array]:
    """The major cells of `a`, and the cells of `wanted` that have their shape, as items."""
    require(0 < a.rank <= wanted.rank + 1, "RANK", "the right must hold cells of the left")
    rank = a.rank - 1
    fits = a.shape[1:] == wanted.shape[wanted.rank - rank :]
    require(fits, "LENGTH", "both sides need cells of one shape")
    return (cells(a, rank), cells(wanted, rank)) if rank else (a, wanted)


@primitive("≠", "≠v")
def unique_mask(a: Array) -> Array:
    """Unique mask: 1 for each major cell that is the first of its kind."""
    a = at_least_vector(a)
    return index_of_cells(a, a) == interval(len(a))


@primitive("∪", "∪m⍪m")
def unique_cells(a: Array) -> Array:
    """Unique: the major cells without their repeats. They stay in order; `np.unique` sorts."""
    return replicate_first(unique_mask(a), at_least_vector(a))


@primitive("~", "v~m-2")
def excluding(a: Array, b: Array) -> Array:
    """Excluding: the left, less the items on the right, which may have any rank."""
    return without(a, ravel(b))


@primitive("⍸", "⍸b")
def where(a: Array) -> Array:
    """Where: each index, as many times as the array says there. A matrix gives pairs."""
    counts = integers(numbers(a)) if a.data.dtype != bool else numbers(a)
    require((counts >= 0).all(), "DOMAIN", "a count is negative")
    return replicate(ravel(Array(counts)), ravel(interval(a.shape)))


@primitive("⍸", "2 4⍸v")
def interval_index(bounds: Array, a: Array) -> Array:
    """Interval index: for each cell on the right, the last on the left that is not above it.
    The left must be sorted, and ⎕CT does not apply.
    """
    bounds, a = _comparable(bounds, a)
    # Sort the bounds and the values together, and count the bounds that come before each value.
    order = grade_up_total(catenate(bounds, ravel(a))).data - IO.get()
    is_bound = order < bounds.size
    require((np.diff(order[is_bound]) > 0).all(), "DOMAIN", "the left argument is not sorted")
    passed = np.empty_like(order)
    passed[order] = is_bound.cumsum()
    return Array(passed[bounds.size :].reshape(a.shape) + (IO.get() - 1))


@primitive("⍋", "⍋v b(3 1)")
def grade_up_total(a: Array) -> Array:
    """Grade up: the indices that would sort the major cells of any array.
    Numbers come before characters, and a vector before any that it begins.
    """
    require(a.rank, "RANK", "a scalar has no cells to sort")
    if not a.size:
        return interval(len(a))
    if a.ragged:
        require(not has_records(a), "DOMAIN", "records have no order")
        return Array(np.array(total_order(cells(a, a.rank - 1) if a.rank > 1 else a)) + IO.get())
    return grade_up(a if a.depth == 1 else Array(a.data))


@primitive("⍒", "⍒v b(3 1)")
def grade_down_total(a: Array) -> Array:
    """Grade down: the indices that would sort the major cells of any array, largest first.
    Equal cells still keep their order.
    """
    return descending(grade_up_total, a)
