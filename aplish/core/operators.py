"""Operators: each takes functions, and returns the function that applies them to items."""

import contextlib
import itertools
from collections.abc import Iterable, Sequence

from .arrays import Array, Shape, array, axes_of, blanked, pack
from .declare import Definition, Operand, operator, spec_of
from .errors import MAX_LOOP, APLError, require, within_limit
from .functions import enclosed, first
from .scalars import conform, paired


@operator("¨", "+/¨⊂[2]m")
def each(f: Operand) -> Definition:
    """Each: applies the function to every item, or to every pair of matching items.

    >>> each(first)([[1, 2, 3], [4, 5]])
    1 4
    """

    def derived(a: Array, b: Array | None = None) -> Array:
        arguments = [a] if b is None else [a, b]
        shape = conform(a.shape, arguments[-1].shape)
        if 0 in shape:
            return _of_nothing(f, arguments, shape)
        return _results(f, paired(shape, *arguments), shape)

    return derived


@operator("∘.", "v∘.×b")
def outer(f: Operand) -> Definition:
    """Outer product: the table of every item on the left with every item on the right.
    It pairs items, so on vectors of vectors the inner axis is not crossed.

    >>> outer(times)([1, 2], [3, 4, 5])
    3 4  5
    6 8 10
    """

    def derived(a: Array, b: Array) -> Array:
        shape = a.shape + b.shape
        within_limit(shape, MAX_LOOP)
        if spec_of(f).kernel and not b.size:  # an empty right argument keeps its structure
            return pack([], shape, blanked(b.prototype, 0))
        return _results(f, itertools.product(a.items(), b.items()), shape)

    return derived


@operator("/", "-/v")
def reduce(f: Operand, *, axis: Array | None = None) -> Definition:
    """Reduce: puts the function between the items of each row.
    It folds from the right, on the last axis; `sum()` with no axis takes them all.

    >>> reduce(minus)([10, 3, 2])  # 10-(3-2)
    9
    """

    def derived(a: Array) -> Array:
        along = _last_axis(a) if axis is None else axes_of(axis, a.rank)
        require(axis is None or len(along) == 1, "AXIS", "one axis is needed")
        rows = enclosed(a, along)
        identity = spec_of(f).identity
        if rows.prototype.size == 0 and identity is not None:
            return array(identity).stretched(rows.shape)
        require(a.size or not rows.size, "DOMAIN", "there is nothing to reduce, and no identity")
        within_limit(a.shape, MAX_LOOP)
        results = [fold_items(f, row.items()) for row in rows.items()]
        return pack(results, rows.shape, a.prototype)

    return derived


def fold_items(f: Operand, items: Sequence[Array]) -> Array:
    """`f` between the items, from the right."""
    result = items[-1]
    for item in reversed(items[:-1]):
        result = array(f(item, result))
    return result


@operator(".", "m+.×⍉m")
def inner(f: Operand, g: Operand) -> Definition:
    """Inner product: `f/row g column`, for each row and column. `∧.=` compares them."""

    def derived(a: Array, b: Array) -> Array:
        rows = enclosed(a, _last_axis(a))
        columns = enclosed(b, [0] if b.rank else [])
        if not rows.size or not columns.size:
            return pack([], rows.shape + columns.shape)
        if spec_of(g).kernel:  # any other function has its own rule on lengths
            fits = a.shape[-1:] == b.shape[:1] or 1 in (a.size, b.size)
            require(fits, "LENGTH", "the last axis on the left must match the first on the right")
        return each(reduce(f))(outer(g)(rows, columns))

    return derived


def _last_axis(a: Array) -> list[int]:
    return [a.rank - 1] if a.rank else []


def _results(f: Operand, calls: Iterable[tuple[Array, ...]], shape: Shape) -> Array:
    """The array of what `f` gives for each set of arguments."""
    results = []
    total_size = 0
    for x in calls:
        # Unlike f(*x), a plain call uses none of the C stack, so `f` may recurse.
        result = array(f(x[0]) if len(x) == 1 else f(x[0], x[1]))
        results.append(result)
        total_size += result.data.size
        within_limit((total_size,))
    return pack(results, shape)


def _of_nothing(f: Operand, arguments: list[Array], shape: Shape) -> Array:
    """Each on no items. A primitive is tried on the prototypes; a user's function is not."""
    if spec_of(f).kernel:
        return array(f(*arguments))
    with contextlib.suppress(APLError):
        if spec_of(f).pure:
            return pack([], shape, array(f(*map(first, arguments))))
    return pack([], shape, arguments[-1].prototype)
