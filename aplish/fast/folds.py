"""Reduce, Scan and inner product by scalar functions, with no loop where NumPy has one.

To *fold* an axis is to put a function between its items. APL does so from the right, and with
floats the order shows in the last digit, so these keep it unless they say otherwise.
"""

import functools
import math
from typing import Any

import numpy as np

from ..core.arrays import Array, Data, numbers, whole
from ..core.declare import Spec, spec_of
from ..core.dyalog import in_dyalog, is_held_as_integer
from ..core.errors import MAX_VISITS, require, within_limit
from ..core.functions import catenate, enclosed, join
from ..core.scalars import plus, times
from ..more.axis import axis_of
from ..more.scalars import EXACT
from . import deferred
from .arithmetic import LOGIC, is_boolean, overflowed
from .batches import Batch
from .bounds import SAFE_INTEGER, STRICT, bound, strict
from .constructors import regular

ASSOCIATIVE = {"+": np.add, "×": np.multiply, "⌊": np.minimum, "⌈": np.maximum}
ON_BOOLEANS = {"∧": "⌊", "∨": "⌈"}  # on 0 and 1, each pair is one function
KEEP_ONE_END = {"left": 0, "right": -1}  # ⊣/ gives the first item, and ⊢/ the last
LOGICAL = "∧∨⍲⍱<≤=≥>≠"
SHORT_AXIS = 8  # items; a loop over so few slices is faster than NumPy's reduction of each row
MIN_FOR_BLAS = 2**14  # multiplications; from here on, +.× of floats is left to BLAS


def reduce(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    if not a.rank or not a.size:
        return None
    f = spec.operands[0]
    along = a.rank - 1 if spec.axis is None else axis_of(spec.axis, a.rank)
    if f is catenate and a.shape[along] > 1 and (result := _catenated(a, along)) is not None:
        return result
    data = reduced(spec_of(f), a, along)
    return None if data is None else regular(data, (a.rank - 1, *a.levels[1:]))


def _catenated(a: Array, axis: int) -> Array | None:
    """`,/` of scalars and vectors, which one by one would take quadratic time."""
    if not a.ragged and a.levels[1:] in ((), (1,)):
        rows = _move_axis(a.data, axis, a.rank - 1)
        length = math.prod(within_limit(rows.shape)[a.rank - 1 :])
        return regular(rows.reshape(*rows.shape[: a.rank - 1], length), (a.rank - 1, 1))
    items = a.items() if a.rank == 1 else []
    if not items or any(x.rank > 1 for x in items):
        return None
    return enclosed(join([x if x.rank else x.reshaped((1,)) for x in items], 0), [0])


def reduce_first(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    if not a.rank or spec.axis is not None or type(a) is Batch:
        return None
    data = reduced(spec_of(spec.operands[0]), a, 0)
    return None if data is None else regular(data, (a.rank - 1, *a.levels[1:]))


def reduce_each(f: Spec, a: Array) -> Array | None:
    """`f¨a` where `f` is a reduction, as in `+/¨a`. This is quicker than a batch."""
    levels = a.levels
    if f.name != "reduce" or f.axis is not None or len(levels) < 2 or not levels[1]:
        return None
    data = reduced(spec_of(f.operands[0]), a, a.rank + levels[1] - 1)
    return None if data is None else regular(data, (a.rank, levels[1] - 1, *levels[2:]))


def reduced(f: Spec, a: Array, axis: int) -> Any:
    """The data of the regular array `a`, with `axis` of that data folded by `f`; or None.

    Where integers might overflow, Dyalog goes on in floats, and APL2 is left to the definition.
    """
    if f.name in KEEP_ONE_END and a.size and not a.ragged and 0 not in a.cell:
        return a.data.take([KEEP_ONE_END[f.name]], axis).squeeze(axis)
    if not _can_fold_data(f, a):
        return None
    store = deferred.store_of(a)
    if store.shape[axis] == 1:
        return a.data.squeeze(axis)
    if store.dtype.kind == "i" and not _stays_exact(f.glyph, a, axis):
        return reduced(f, a + 0.0, axis) if in_dyalog() else None
    glyph = ON_BOOLEANS.get(f.glyph, f.glyph) if store.dtype == bool else f.glyph
    if glyph in ASSOCIATIVE:
        if type(store) is np.ndarray:
            return _fold_associative(glyph, store, axis)
        return deferred.reduce(functools.partial(_fold_associative, glyph), store, axis)
    data = _move_axis(a.data, axis, 0)
    if f.glyph == "-":
        return _fold_associative("+", _alternating(data), 0)
    if f.glyph in LOGICAL and is_boolean(a):
        if f.name in LOGIC:
            return LOGIC[f.name].reduce(data)
        return np.array(_logical_prefixes(f, data)[-1])
    return _slice_by_slice(f, data)


def scan(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    f = spec_of(spec.operands[0])
    along = axis_of(spec.axis, a.rank)
    if not a.rank or not _can_fold_data(f, a):
        return None
    if not _stays_exact(f.glyph, a, along):
        return scan(spec, a + 0.0, b, axis) if in_dyalog() else None
    data = _move_axis(a.data, along, 0)
    is_logic = f.glyph in LOGICAL and is_boolean(a)
    result = _logical_prefixes(f, data) if is_logic else _prefixes(f, data)
    return None if result is None else regular(_move_axis(result, 0, along), a.levels)


def window_sums(spec: Spec, n: Array, a: Array, axis: None) -> Array | None:
    """`n+/a` of integers, as the differences of their running totals, which are exact."""
    if spec.operands[0] is not plus or not a.rank or not _can_fold_data(plus.spec, a):
        return None
    width = abs(whole(n))
    along = axis_of(spec.axis, a.rank)
    if a.data.dtype == float or not 0 < width <= a.shape[along] or not _stays_exact("+", a, along):
        return None
    totals = _move_axis(a.data, along, 0).cumsum(0)
    sums = totals[width - 1 :].copy()
    sums[1:] -= totals[:-width]
    return regular(_move_axis(sums, 0, along), a.levels)


def matrix_product(spec: Spec, a: Array, b: Array, axis: None) -> Array | None:
    """`a+.×b`. If it is large it is left to BLAS, which adds floats in its own order."""
    if spec.operands != (plus, times) or not a.depth == b.depth == 1 or a.shape[-1] != b.shape[0]:
        return None
    if not (_can_fold_data(plus.spec, a) and _can_fold_data(plus.spec, b)):
        return None
    shape = within_limit(a.shape[:-1] + b.shape[1:])
    length = b.shape[0]
    x, y = a.data.reshape(-1, length), b.data.reshape(length, -1)
    exact = x.dtype.kind != "f" and y.dtype.kind != "f"
    if exact and not is_held_as_integer(bound(a) * bound(b) * length, EXACT):
        return None
    if x.size * y.shape[1] >= MIN_FOR_BLAS:
        x, y = x.astype(float, copy=False), y.astype(float, copy=False)
        product = STRICT.copy().run(np.matmul, x, y)
        require(np.isfinite(product).all(), "DOMAIN", "the result is not a finite real number")
        product = product.astype(np.int64) if exact else product
    elif exact:
        product = np.matmul(x, y, dtype=np.int64)
    else:
        product = _fold_associative("+", STRICT.copy().run(np.multiply, x[:, :, None], y), 1)
    return regular(product.reshape(shape), (len(shape),))


def decode(spec: Spec, radices: Array, digits: Array, axis: None) -> Array | None:
    """Decode with a vector of radices, in integers that stay exact."""
    a, b = numbers(radices).ravel(), numbers(digits)
    if radices.rank > 1 or not b.ndim or not b.size or len(a) not in (1, len(b)):
        return None
    if float in (a.dtype, b.dtype):
        return None
    bases = np.broadcast_to(a, len(b))[:0:-1]  # from the right; the first radix weighs no digit
    with np.errstate(over="ignore"):
        largest_weight = float(np.maximum(abs(bases + 0.0), 1).prod())
    if not is_held_as_integer(largest_weight * max(bound(digits), 1) * len(b), SAFE_INTEGER):
        return None
    weights = np.append(1, bases.cumprod())[::-1]
    return Array(np.tensordot(weights, b, 1))


def _can_fold_data(f: Spec, a: Array) -> bool:
    """Whether folding an axis of the data is the same as folding the items."""
    is_dyadic_scalar = f.kernel is not None and f.valence == 2
    return is_dyadic_scalar and a.size > 0 and not (a.text or a.ragged or 0 in a.cell)


def _stays_exact(glyph: str, a: Array, axis: int) -> bool:
    """Whether no sum or product of integers along `axis` can overflow."""
    if glyph not in "+-×" or deferred.store_of(a).dtype.kind != "i":
        return True
    if glyph == "×":
        bits = np.log2(np.maximum(abs(a.data + 0.0), 1)).sum(axis).max()
        return is_held_as_integer(2 ** min(bits + 1, 63))  # with a bit to spare for rounding
    return is_held_as_integer(bound(a) * (a.shape + a.cell)[axis], SAFE_INTEGER)


def _fold_associative(glyph: str, data: Data, axis: int) -> Any:
    ufunc = ASSOCIATIVE[glyph]
    kind = data.dtype.kind
    if glyph == "+" and kind == "b" and data.ndim == 1:
        return np.asarray(np.count_nonzero(data))
    length = data.shape[axis]
    if 1 < length <= SHORT_AXIS and data.size > 8 * SHORT_AXIS * length and kind != "b":
        return STRICT.copy().run(functools.reduce, ufunc, _move_axis(data, axis, 0)[::-1])
    if kind != "f" or glyph in "⌊⌈":
        return ufunc.reduce(data, axis)
    backwards = data[(slice(None),) * axis + (slice(None, None, -1),)]
    if glyph == "×":
        return STRICT.copy().run(ufunc.accumulate, backwards, axis).take(-1, axis)
    # np.add.reduce adds floats in pairs, so it rounds otherwise than APL. np.subtract.reduce goes
    # in order, and 0-c-b-a rounds just as a+(b+c) does.
    return 0.0 - STRICT.copy().run(np.subtract.reduce, backwards, axis, initial=0.0)


@strict
def _slice_by_slice(f: Spec, data: Data) -> Data | None:
    """Fold the first axis with a NumPy call for each row, if the rows are long enough to gain."""
    assert f.kernel
    if data.size < 4 * len(data):
        return None
    result: Data = data[-1]
    for row in data[-2::-1]:
        before, result = result, f.kernel(row, result)
        if overflowed(f, result, row, before):
            return None
    return result


@strict
def _prefixes(f: Spec, data: Data) -> Data | None:
    """Scan the first axis."""
    if f.glyph == "-":
        return np.add.accumulate(_alternating(data))
    if f.glyph in ASSOCIATIVE:
        return ASSOCIATIVE[f.glyph].accumulate(data)
    assert f.kernel
    within_limit((data.size, len(data) // 2), MAX_VISITS)
    folded = data
    prefixes = [data[:1]]
    for width in range(1, len(data)):  # folded[i] is the reduction of data[i : i + width]
        before, folded = folded, f.kernel(data[:-width], folded[1:])
        if overflowed(f, folded, data, before):
            return None
        prefixes.append(folded[:1].copy())
    return np.concatenate(prefixes)


def _logical_prefixes(f: Spec, data: Data) -> Data:
    """Scan the first axis of 0s and 1s by a logical function, in linear time.

    Given its left argument, such a function passes the right one on, negates it, or is constant:
    `1∧x` is `x`, `1≠x` is `~x`, and `0∧x` is 0. So the value of a prefix is fixed by the first item
    that makes the function constant, and by the number of negations before that item.
    """
    data = data != 0
    if f.name in LOGIC:
        return LOGIC[f.name].accumulate(data)
    assert f.kernel
    of_0 = f.kernel(data, np.array(False))
    of_1 = f.kernel(data, np.array(True))
    undecided = np.ones_like(data)  # where no earlier item has made f constant
    undecided[1:] = np.logical_and.accumulate(of_0 != of_1)[:-1]
    result: Data = data & undecided
    result[1:] ^= np.logical_xor.accumulate(of_0 & undecided)[:-1]
    return result


def _alternating(data: Data) -> Data:
    """`data` with every other row negated, since a-(b-(c-d)) is a+(-b+(c+-d))."""
    signs = np.resize([1, -1], len(data)).reshape((-1,) + (1,) * (data.ndim - 1))
    return np.asarray(data * signs)


def _move_axis(data: Data, source: int, target: int) -> Data:
    """`np.moveaxis`, which is slow to start."""
    if source == target:
        return data
    order = list(range(data.ndim))
    order.insert(target, order.pop(source))
    return data.transpose(order)
