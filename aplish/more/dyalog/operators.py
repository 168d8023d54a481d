"""The operators that apply a function to parts of an array: cells, groups and windows."""

import contextlib

import numpy as np

from ...core.arrays import Array, Data, Value, array, integers, numbers, pack, wholes
from ...core.declare import Definition, Operand, operator
from ...core.errors import APLError, require, within_limit
from ...core.functions import enclose, first, gather, interval
from ...core.operators import each
from ...core.settings import IO
from ..assignment import require_shape
from .nesting import cells, cut, mix
from .search import index_of_cells


@operator("⍤", "m+⍤1⊢1 2 3")
def rank(f: Operand, ranks: Value) -> Definition:
    """Rank: applies the function to each cell of the rank given, and mixes the results.
    The other axes must agree, or one argument have none: nothing else is broadcast.
    """

    def derived(a: Array, b: Array | None = None) -> Array:
        given = wholes(array(ranks))
        require(1 <= len(given) <= 3, "LENGTH", "one, two or three ranks are needed")
        only, left, right = (given * 3)[-3:]  # two ranks l r mean r l r, and one means all three
        if b is None:
            return _mixed(f, _cells_of_rank(a, only))
        x, y = _cells_of_rank(a, left), _cells_of_rank(b, right)
        if x.rank and y.rank:
            require_shape(x.shape, y.shape, "both sides need as many cells, in the same shape")
        return _mixed(f, x, y)

    return derived


def _cells_of_rank(a: Array, wanted: int) -> Array:
    """A negative rank says how many axes to leave outside."""
    return cells(a, min(wanted, a.rank) if wanted >= 0 else max(a.rank + wanted, 0))


def _mixed(f: Operand, *arguments: Array) -> Array:
    """`↑f¨`. With no items, `f` is tried on their prototypes to learn the result's shape."""
    for a in arguments:
        if not a.size:
            with contextlib.suppress(APLError):
                return mix(pack([], a.shape, array(f(*map(first, arguments)))))
    return mix(each(f)(*arguments))


@operator("⌸", "{≢⍵}⌸b")
def key(f: Operand) -> Definition:
    """Key: applies the function to each distinct key, and the cells or indices that go with it.
    The groups are in order of first appearance; `np.unique` sorts them.
    """

    def derived(keys: Array, values: Array | None = None) -> Array:
        require(keys.rank and (values is None or values.rank), "RANK", "a scalar has no cells")
        values = interval(len(keys)) if values is None else values
        require(len(keys) == len(values), "LENGTH", "one key for each major cell is needed")
        groups = index_of_cells(keys, keys).data - IO.get()  # each is numbered by its first key
        order = groups.argsort(kind="stable")
        starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
        distinct = cells(gather(keys, 0, order[starts]), keys.rank - 1)
        return _mixed(f, distinct, cut(gather(values, 0, order), starts, 0))

    return derived


@operator("⌺", "{+/⍵}⌺3⊢v")
def stencil(f: Operand, sizes: Value) -> Definition:
    """Stencil: applies the function to the window around each place, padded at the edges.
    Its left argument is the padding on each axis: positive before, and negative after.
    """

    def derived(a: Array) -> Array:
        widths, steps = _widths_and_steps(array(sizes), a)
        windows = a
        paddings = []
        for axis, (width, step) in enumerate(zip(widths, steps, strict=True)):
            length = a.shape[axis]
            require(width <= 2 * length, "DOMAIN", "the window is too large for the array")
            starts = np.arange(0, length - (width + 1) % 2, step) - (width - 1) // 2
            paddings.append(np.where(starts < 0, -starts, np.minimum(length - width - starts, 0)))
            windows = _windows(windows, 2 * axis, starts, width)
        # The axes that go inside each window: all but those that say which window it is.
        within = [i + IO.get() for i in range(windows.rank) if i % 2 or i >= 2 * len(widths)]
        padding = np.stack(np.meshgrid(*paddings, indexing="ij"), -1)
        return _mixed(f, Array(padding, (len(widths), 1)), enclose(windows, axis=within))

    return derived


def _widths_and_steps(sizes: Array, a: Array) -> tuple[list[int], list[int]]:
    require(sizes.rank <= 2, "RANK", "the sizes are a vector, or a matrix with steps below")
    rows = np.atleast_2d(integers(numbers(sizes)))
    require(len(rows) in (1, 2), "LENGTH", "a row of sizes and one of steps are needed")
    require(0 < rows.shape[1] <= a.rank, "LENGTH", "one size for each leading axis is needed")
    require((rows > 0).all(), "DOMAIN", "sizes and steps are positive")
    return rows[0].tolist(), rows[1].tolist() if len(rows) == 2 else [1] * rows.shape[1]


def _windows(a: Array, axis: int, starts: Data, width: int) -> Array:
    """`a` with two axes for `axis`: which window, and where in it."""
    shape = within_limit((*a.shape[:axis], len(starts), width, *a.shape[axis + 1 :]))
    places = starts[:, None] + np.arange(width)
    return gather(a, axis, places.ravel(), a.prototype).reshaped(shape)
