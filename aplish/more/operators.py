"""The other operators: commute, axis, and the rest of the family of Reduce."""

import numpy as np

from ..core.arrays import Array, Value, array, pack, whole
from ..core.declare import Definition, Function, Operand, operator, spec_of
from ..core.errors import MAX_LOOP, MAX_VISITS, APLError, require, within_limit
from ..core.functions import catenate, disclose, enclosed
from ..core.operators import fold_items, reduce
from ..core.scalars import minus, plus
from ..core.settings import IO
from .axis import at_least_vector, axis_of, first_axis, moved

ASSOCIATIVE = ("plus", "times", "minimum", "maximum")


@operator("⍨", "1-⍨v")
def commute(f: Operand) -> Definition:
    """Commute: swaps the arguments, or uses a single one twice."""

    def derived(a: Array, b: Array | None = None) -> Array:
        return array(f(a if b is None else b, a))

    return derived


@operator("[]", "⌽[1]¨m m")
def along(f: Function, axis: Value) -> Definition:
    """Axis: fixes the `axis=` of a function that is to be an operand."""
    fixed = array(axis)

    def derived(a: Array, b: Array | None = None) -> Array:
        return f(a, axis=fixed) if b is None else f(a, b, axis=fixed)

    return derived


@operator("⌿", "+⌿m")
def reduce_first(f: Operand, *, axis: Array | None = None) -> Definition:
    """Reduce on the first axis: puts the function between the items of each column."""
    return lambda a: reduce(f, axis=first_axis(axis, a))(a)


@operator("/", "2-/v")
def reduce_nwise(f: Operand, *, axis: Array | None = None) -> Definition:
    """N-wise reduce: reduces each window of n items. A negative width reverses them."""

    def derived(n: Array, a: Array) -> Array:
        width = whole(n)
        along = axis_of(axis, a.rank)
        if a.rank == 0 and abs(width) == 1:
            return a
        a = at_least_vector(a)
        count = a.shape[along] - abs(width) + 1
        require(count >= 0, "DOMAIN", "the window is too wide")
        # A view of the data with two axes in place of one: which window, and where in it.
        dims, steps = list(a.data.shape), list(a.data.strides)
        dims[along : along + 1] = count, abs(width)
        within_limit(tuple(dims), MAX_LOOP if a.ragged else MAX_VISITS)
        steps.insert(along, steps[along])
        windows = np.lib.stride_tricks.as_strided(a.data, dims, steps)
        windows = np.flip(windows, along + 1) if width < 0 else windows
        return reduce(f, axis=along + 1 + IO.get())(a.like(windows))

    return derived


@operator("⌿", "2+⌿m")
def reduce_nwise_first(f: Operand, *, axis: Array | None = None) -> Definition:
    """N-wise reduce on the first axis: reduces each window of n rows."""
    return lambda n, a: reduce_nwise(f, axis=first_axis(axis, a))(n, a)


@operator("\\", "+\\v")
def scan(f: Operand, *, axis: Array | None = None) -> Definition:
    """Scan: reduces each row up to its first item, then up to its second, and so on.
    Each prefix is reduced from the right, so `-\\` is not `np.subtract.accumulate`.
    """

    def derived(a: Array) -> Array:
        along = axis_of(axis, a.rank)
        if a.rank == 0 or a.size == 0:
            return a
        is_joining = f is catenate and all(item.rank <= 1 for item in a.items())
        is_running = is_joining or f is minus or spec_of(f).name in ASSOCIATIVE
        if is_joining:
            within_limit((a.data.size, a.shape[along] // 2))
        elif not is_running and a.size * a.shape[along] // 2 > MAX_LOOP:
            raise APLError("WS FULL", f"reducing each prefix needs more than {MAX_LOOP:,} calls")
        rows = enclosed(a, [along])
        scanned = [pack(_prefixes(f, row.items(), is_running), row.shape) for row in rows.items()]
        return moved(disclose(pack(scanned, rows.shape)), -1, along)

    return derived


@operator("⍀", "+⍀m")
def scan_first(f: Operand, *, axis: Array | None = None) -> Definition:
    """Scan on the first axis: reduces each column down to each of its items."""
    return lambda a: scan(f, axis=first_axis(axis, a))(a)


def _prefixes(f: Operand, items: list[Array], is_running: bool) -> list[Array]:
    """The reduction of each prefix of `items`.

    If `is_running`, each comes from the one before. That is quicker, but may round differently.
    """
    results = items[:1]
    for i, item in enumerate(items[1:], 1):
        if f is minus:  # a-(b-(c-d)) is ((a-b)+c)-d
            results.append((minus if i % 2 else plus)(results[-1], item))
        elif is_running:
            results.append(array(f(results[-1], item)))
        else:
            results.append(fold_items(f, items[: i + 1]))
    return results
