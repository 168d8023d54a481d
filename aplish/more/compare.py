"""When two answers are the same: the one tolerance that every check in the project uses.

A number must be right in its first nine digits. Where larger numbers have cancelled, it may also
be out by the rounding of those numbers, which is why a comparison takes the data's `scale`.
Give a scale only where numbers have cancelled. `translate.trials.rounding` finds out if they have.

>>> data = [0.1, 0.2, -0.3]
>>> same(sum(data), 0.0), same(sum(data), 0.0, scale_of(data))
(False, True)
>>> same(3e-12, 0.0, scale_of([1e-12, 2e-12]))
False
"""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.arrays import Array, Data, array
from .dyalog.records import RecordScalar
from .scalars import EXACT

RELATIVE = 1e-9  # of the number itself
ROUNDING = 1e-15  # of the data's scale: a few units in a float's last place


class Difference(NamedTuple):
    """The first place where two answers differ, and what each holds there."""

    place: tuple[int | str, ...]  # indices from 0, outermost first; () is the whole answer
    expected: Any
    actual: Any


def scale_of(*data: Any) -> float:
    """How large the numbers in a calculation on `data` may grow.

    That is the sum of its magnitudes, and up to 1,000 times more where products would be larger
    still. A lone integer is a count, and is left out.
    """
    parts = (part for value in data for part in _regular_parts(value))
    measured = (p for p in parts if p.dtype.kind == "f" or (p.dtype.kind in "iu" and p.ndim))
    with np.errstate(over="ignore"):
        total = sum(float(np.abs(p[np.isfinite(p)], dtype=float).sum()) for p in measured)
    return min(total * min(max(total, 1), 1000), float(np.finfo(float).max))


def close(
    expected: ArrayLike, actual: ArrayLike, scale: ArrayLike = 0.0, margin: ArrayLike = 0.0
) -> NDArray[np.bool_]:
    """Which numbers are the same. `margin` is for digits that were lost in printing.

    An integer is exact, however large: 10¹²+1 is not 10¹².
    """
    is_integer = np.asarray(expected).dtype.kind in "biu"
    a, b = np.asarray(expected, float), np.asarray(actual, float)
    allowed = RELATIVE * abs(a) + ROUNDING * np.asarray(scale)
    if is_integer:
        allowed = np.where(abs(a) < EXACT, np.minimum(allowed, 0.25), allowed)
    with np.errstate(all="ignore"):
        return np.asarray((a == b) | (np.isfinite(a) & (abs(a - b) <= allowed + margin)))


def same(expected: Any, actual: Any, scale: ArrayLike = 0.0, *, unwrap: bool = False) -> bool:
    """Whether there is no `difference`."""
    return difference(expected, actual, scale, unwrap=unwrap) is None


def difference(
    expected: Any, actual: Any, scale: ArrayLike = 0.0, *, unwrap: bool = False
) -> Difference | None:
    """Where two answers first differ in shape or in value, or None if they do not.

    Each may be an Array, an ndarray, a number, a string, or lists, tuples and dicts of those.
    Axes and nesting look alike, as they do to NumPy; compare `to_json` forms to tell them apart.
    With `unwrap`, a vector of one item counts as that item.
    """
    a, b = _normalised(expected), _normalised(actual)
    if unwrap:
        a, b = _unwrapped(a, b), _unwrapped(b, a)
    whole = Difference((), expected, actual)
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and a.shape == b.shape:
        return _first_unequal(a, b, scale)
    ours, theirs = _items(a), _items(b)
    if ours is None or theirs is None:
        return None if a is b is None else whole
    if ours.keys() != theirs.keys():
        return whole
    for key in ours:
        if inner := difference(ours[key], theirs[key], scale, unwrap=unwrap):
            return inner._replace(place=(key, *inner.place))
    return None


def as_lists(value: Any) -> Any:
    """An answer as Python would write it: numbers, strings and nested lists."""
    normal = _normalised(value)
    if isinstance(normal, list):
        return [as_lists(item) for item in normal]
    if isinstance(normal, dict):
        return {key: as_lists(item) for key, item in normal.items()}
    if not isinstance(normal, np.ndarray):
        return normal
    if normal.dtype.kind == "U" and normal.ndim:
        return "".join(normal) if normal.ndim == 1 else [as_lists(row) for row in normal]
    return normal.tolist()


def leaves(value: Any) -> list[Any]:
    """Every number and character in an answer."""
    return [leaf for part in _regular_parts(value) for leaf in part.ravel().tolist()]


def _normalised(value: Any) -> Any:
    """`value` as an ndarray of numbers or of characters if it can be, or else a list of items.

    A record is a dict. Anything else, such as a dict or None, is left as it is.
    """
    if isinstance(value, RecordScalar | SimpleNamespace):
        return value.fields if isinstance(value, RecordScalar) else vars(value)
    if isinstance(value, Array | str):
        value = array(value).data
    elif isinstance(value, int) and abs(value) >= 2**63:
        value = np.asarray(float(value) if value.bit_length() < 1024 else np.inf)
    elif isinstance(value, Fraction | Decimal):
        value = np.asarray(float(value))
    elif isinstance(value, tuple | range | list):
        value = list(value)
    elif isinstance(value, int | float) or hasattr(value, "__array__"):
        value = np.asarray(value)
    if isinstance(value, np.ndarray) and not _is_simple(value):
        return _normalised(value.tolist())
    return value


def _is_simple(a: Data) -> bool:
    """Whether each item is one number or one character, which takes 4 bytes."""
    return a.dtype.kind != "O" and not (a.dtype.kind == "U" and a.itemsize > 4)


def _unwrapped(normal: Any, other: Any) -> Any:
    """The item of a one-item vector, if it is to be compared with a scalar."""
    is_vector = isinstance(normal, list) or (isinstance(normal, np.ndarray) and normal.ndim == 1)
    faces_scalar = isinstance(other, np.ndarray) and other.ndim == 0
    return _normalised(normal[0]) if faces_scalar and is_vector and len(normal) == 1 else normal


def _items(normal: Any) -> dict[Any, Any] | None:
    """The items by their indices or keys; None for a scalar."""
    if isinstance(normal, list) or (isinstance(normal, np.ndarray) and normal.ndim):
        return dict(enumerate(normal))
    return normal if isinstance(normal, dict) else None


def _first_unequal(a: Data, b: Data, scale: ArrayLike) -> Difference | None:
    if a.dtype.kind in "biuf" and b.dtype.kind in "biuf":
        equal = a == b if (a == b).all() else close(a, b, scale)
    else:
        equal = a == b if a.dtype.kind == b.dtype.kind else np.zeros(a.shape, bool)
    if equal.all():
        return None
    place = tuple(map(int, np.unravel_index(equal.argmin(), a.shape)))
    return Difference(place, a[place].item(), b[place].item())


def _regular_parts(value: Any) -> Iterator[Data]:
    """The ndarrays that an answer is made of, in order."""
    normal = _normalised(value)
    if isinstance(normal, np.ndarray):
        yield normal
    elif isinstance(normal, dict):
        yield from _regular_parts([normal[key] for key in sorted(normal, key=repr)])
    elif isinstance(normal, list):
        for item in normal:
            yield from map(np.atleast_1d, _regular_parts(item))
