"""A scalar function on regular arrays, however nested, is one NumPy call on their data.

`a` and `b` are the arguments as Arrays, and `x` and `y` are their data, shaped to broadcast.
"""

import contextvars
import functools
import itertools
import math
from typing import Any

import numpy as np

from ..core.arrays import Array, Data, Shape
from ..core.declare import Spec, spec_of
from ..core.dyalog import in_dyalog, is_held_as_integer
from ..core.errors import MAX_AXES, MAX_NUMBERS, within_limit
from ..core.scalars import conform
from ..core.settings import CT
from ..more.dyalog import as_dyalog
from ..more.scalars import EXACT
from . import deferred
from .batches import Batch
from .bounds import SAFE_FLOAT, SAFE_INTEGER, STRICT, bound, known_bound, strict
from .constructors import regular, scalar, shaped_like, vector
from .python_numbers import DECLINED, ON_NUMBERS, fits

# The ufuncs that can stand in for scalar functions, by the functions' names.
PLUS_MINUS_TIMES = {"plus": np.add, "minus": np.subtract, "times": np.multiply}
SIGNS = {"negative": np.negative, "magnitude": np.absolute}
EXTREMES = {"minimum": np.minimum, "maximum": np.maximum}
LOGIC = {"and_": np.logical_and, "or_": np.logical_or}
ORDER = {
    "less": np.less,
    "less_equal": np.less_equal,
    "greater": np.greater,
    "greater_equal": np.greater_equal,
}
COMPARISONS = {**ORDER, "equal": np.equal, "not_equal": np.not_equal}
GIVE_FLOATS = {  # even of integers, and so not as a sign of overflow
    "divide", "reciprocal", "exponential", "natural_log", "logarithm", "pi_times", "circle",
}  # fmt: skip


def pervading(spec: Spec, a: Array, b: Array | None, axis: Array | None) -> Array | None:
    """The accelerator of every scalar function.

    It tries single numbers, then data that line up as they are, and then data to be broadcast.
    """
    other = a if b is None else b
    if axis is not None or a.ragged or other.ragged or type(a) is Batch or type(other) is Batch:
        return None
    if type(a) is type(other) is Array and not (a.text or other.text):
        x, y = a.data, other.data
        model = a if a.depth else other  # the result has its structure
        are_single = x.size == y.size == 1 and x.ndim <= 1 and y.ndim <= 1
        if are_single and a.depth <= 1 and other.depth <= 1:
            result = _on_numbers(spec, x.item(), None if b is None else y.item(), model.rank)
            if result is not None:
                return result
        is_aligned = not (a.depth and other.depth) or (a.levels, x.shape) == (other.levels, y.shape)
        if is_aligned and model.depth and 0 < model.data.size < deferred.LARGE:
            data, result_bound = _monadic(spec, a, x) if b is None else _dyadic(spec, a, b, x, y)
            if model.depth > 1 and overflowed(spec, data, x, y):
                return None
            return shaped_like(model, data, result_bound)
    layout = _alignment(a.shape + a.cell, a.levels, other.shape + other.cell, other.levels)
    return _broadcast(spec, a, b, *layout)


def outer(spec: Spec, a: Array, b: Array, axis: None) -> Array | None:
    f = spec_of(spec.operands[0])
    if not (f.kernel and f.valence == 2) or a.ragged or b.ragged or not a.size * b.size:
        return None
    if f.name in PLUS_MINUS_TIMES and (_would_round(a) or _would_round(b)):
        return None
    if a.depth == b.depth == 1 and a.size * b.size < deferred.LARGE and not (a.text or b.text):
        x = a.data.reshape(a.shape + (1,) * b.rank)
        rank = len(within_limit(a.shape + b.shape))
        data, result_bound = _dyadic(f, a, b, x, b.data)
        return regular(data, (rank,), result_bound)
    left, right, dims, levels = _alignment(a.cell, a.levels[1:], b.cell, b.levels[1:])
    left = a.shape + (1,) * b.rank + left
    right = (1,) * a.rank + b.shape + right
    return _broadcast(f, a, b, left, right, a.shape + b.shape + dims, (a.rank + b.rank, *levels))


def _would_round(a: Array) -> bool:
    """Whether `a` may have an integer that no float holds exactly.

    If one result overflowed, all would be computed from floats, and this one rounded twice.
    """
    return deferred.store_of(a).dtype.kind == "i" and bound(a) > EXACT


def overflowed(spec: Spec, result: Any, x: Any, y: Any) -> bool:
    """Whether integers `x` and `y` gave floats, where item by item some might have stayed exact."""
    whole = x.dtype.kind != "f" and y.dtype.kind != "f"
    return whole and result.dtype.kind == "f" and spec.name not in GIVE_FLOATS


def is_boolean(a: Array) -> bool:
    data = a.data
    return data.dtype.kind == "b" or np.count_nonzero(data == 1) == np.count_nonzero(data)


def _on_numbers(spec: Spec, x: float, y: float | None, rank: int) -> Array | None:
    """The result for single numbers: a scalar, or if `rank` is 1 a vector of one item."""
    f = ON_NUMBERS.get(spec.name)
    if f is None:
        return None
    g = f.on_floats if type(x) is float or type(y) is float else f.on_integers
    try:
        result = g(x) if y is None else g(x, y)
    except DECLINED:
        return None
    if not fits(result):
        return None
    return vector(np.array([result]), abs(result)) if rank else scalar(result)


@functools.lru_cache(4096)
def _alignment(a: Shape, a_levels: Shape, b: Shape, b_levels: Shape) -> tuple[Shape, ...]:
    """Shapes in which NumPy's broadcasting extends single items as APL does, at every level.

    `a` and `b` are the shapes of the data. This gives a new shape for each, and the shape and the
    levels of the result's data. For `10 20+(1 2 3)(4 5 6)`: (2, 1), (2, 3), (2, 3) and (1, 1).
    """
    left: Shape = ()
    right: Shape = ()
    dims: Shape = ()
    levels: Shape = ()
    for a_rank, b_rank in itertools.zip_longest(a_levels, b_levels, fillvalue=0):
        x, a = a[:a_rank], a[a_rank:]
        y, b = b[:b_rank], b[b_rank:]
        # The dialects differ on two single items of different rank, so no answer can be cached.
        # Call the result empty, which leaves it to the definition.
        are_single = len(x) > len(y) > 0 and math.prod(x + y) == 1
        shape = (0,) if are_single else conform(x, y)
        left += x if x == shape else (1,) * len(shape)
        right += y if y == shape else (1,) * len(shape)
        dims += shape
        levels += (len(shape),)
        if 0 in shape:
            break
    return left, right, dims, levels


def _broadcast(
    spec: Spec, a: Array, b: Array | None, left: Shape, right: Shape, dims: Shape, levels: Shape
) -> Array | None:
    """Apply the function in the shapes that `_alignment` gave. A large result is deferred."""
    size = math.prod(dims)
    other = a if b is None else b
    has_text = a.text or other.text
    if not size or len(dims) > MAX_AXES or (has_text and spec.name not in ("equal", "not_equal")):
        return None
    if size >= deferred.LARGE and b is not None:
        postponed = _deferred(spec.name, a, b, left, right, levels)
        if postponed is not None:
            return postponed
    if size > MAX_NUMBERS:
        stores = [deferred.store_of(a).reshape(left), deferred.store_of(other).reshape(right)]
        return _too_large_to_hold(spec, stores[: spec.valence], levels)
    x = a.data.reshape(left) if a.depth else a.data
    y = other.data.reshape(right) if other.depth else other.data
    data, result_bound = _monadic(spec, a, x) if b is None else _dyadic(spec, a, b, x, y)
    if len(levels) > 1 and overflowed(spec, data, x, y):
        return None
    return regular(data, levels, result_bound)


def _monadic(spec: Spec, a: Array, x: Data) -> tuple[Data, float | None]:
    """The data of the result, and a bound on it if one costs nothing."""
    name = spec.name
    kind = x.dtype.kind
    if name == "not_" and kind == "b":
        return ~x, 1
    if name in SIGNS and (kind == "f" or (kind == "i" and bound(a) < SAFE_INTEGER)):
        return SIGNS[name](x), known_bound(a)
    return _by_kernel(spec, x), None


def _dyadic(spec: Spec, a: Array, b: Array, x: Data, y: Data) -> tuple[Data, float | None]:
    """As `_monadic`. A bare ufunc is used wherever the definition's checks are not needed."""
    name = spec.name
    kinds = x.dtype.kind + y.dtype.kind
    if name in PLUS_MINUS_TIMES:
        ufunc = PLUS_MINUS_TIMES[name]
        if "f" in kinds:
            return STRICT.copy().run(ufunc, x, y), None
        result_bound = _result_bound(name, a, b)
        if is_held_as_integer(result_bound, SAFE_INTEGER):
            return ufunc(x, y) if "i" in kinds else ufunc(x, y, dtype=np.int64), result_bound
    elif name in COMPARISONS:
        if "f" not in kinds and kinds.count("U") != 1:
            return COMPARISONS[name](x, y), 1
        if name in ORDER and not (x.ndim and y.ndim):
            least, most = _compared_either_side(ORDER[name], x, y)
            if np.count_nonzero(least) == np.count_nonzero(most):  # so ⎕CT does not matter
                return least, 1
    elif name == "divide" and np.count_nonzero(y) == y.size:
        return STRICT.copy().run(np.divide, x, y, dtype=float), None
    elif name == "power" and y.ndim == 0 and kinds[0] == "f" and y.item() in (2, 0.5):
        return STRICT.copy().run(np.square if y.item() == 2 else np.sqrt, x), None
    elif name == "residue" and kinds == "ii" and np.count_nonzero(x) == x.size:
        return STRICT.copy().run(np.mod, y, x), None if x.ndim else abs(x.item())
    elif name in EXTREMES:
        return EXTREMES[name](x, y), None
    elif name in LOGIC and "f" not in kinds and is_boolean(a) and is_boolean(b):
        return LOGIC[name](x, y), 1
    return _by_kernel(spec, x, y), None


@strict
def _by_kernel(spec: Spec, *arguments: Data) -> Data:
    assert spec.kernel
    return spec.kernel(*arguments)


def _compared_either_side(compare: Any, x: Data, y: Data) -> tuple[Data, Data]:
    """Compare exactly, with the scalar moved a little more than ⎕CT down, and then up."""
    single = float((x if y.ndim else y).item())
    margin = 2 * (CT.get() + 1e-15) * abs(single)
    if y.ndim:
        return compare(single - margin, y), compare(single + margin, y)
    return compare(x, single - margin), compare(x, single + margin)


def _result_bound(name: str, a: Array, b: Array) -> float:
    """A bound on the result, or infinity if none is known."""
    if name in PLUS_MINUS_TIMES:
        return bound(a) * bound(b) if name == "times" else bound(a) + bound(b)
    if name == "divide" and type(b) is Array and (least := float(abs(b.data).min())):
        return bound(a) / least
    if name == "power" and b.depth == 0 and b.data.item() == 2:
        return bound(a) * bound(a)
    return math.inf


def _deferred(
    name: str, a: Array, b: Array, left: Shape, right: Shape, levels: Shape
) -> Array | None:
    """Arithmetic that cannot fail is put off, in case only its reduction is wanted."""
    result_bound = _result_bound(name, a, b)
    x, y = deferred.store_of(a), deferred.store_of(b)
    whole = name != "divide" and "f" not in x.dtype.kind + y.dtype.kind
    if not (is_held_as_integer(result_bound, SAFE_INTEGER) if whole else result_bound < SAFE_FLOAT):
        return None
    dtype = np.dtype(np.int64 if whole else float)
    ufunc = np.square if name == "power" else PLUS_MINUS_TIMES.get(name, np.divide)
    operands = [x.reshape(left), y.reshape(right)][: ufunc.nin]
    formula = deferred.Formula(strict(functools.partial(ufunc, dtype=dtype)), operands, dtype)
    return deferred.Deferred(formula, levels, result_bound)


def _too_large_to_hold(spec: Spec, operands: list[deferred.Store], levels: Shape) -> Array:
    """A result that can only be reduced. It keeps the present ⎕CT and dialect until then.

    Unless it is a comparison it is computed once here, to raise any error and to learn its dtype.
    """
    settings = contextvars.copy_context()
    apply = as_dyalog(_by_kernel) if in_dyalog() else _by_kernel

    def formula(dtype: Any) -> deferred.Formula:
        def kernel(*parts: Data) -> Data:
            return np.asarray(settings.copy().run(apply, spec, *parts), dtype)

        return deferred.Formula(kernel, operands, dtype)

    if spec.name in COMPARISONS:
        return deferred.Deferred(formula(np.dtype(bool)), levels, 1)
    largest = deferred.largest(formula(None))
    return deferred.Deferred(formula(largest.dtype), levels, float(largest))
