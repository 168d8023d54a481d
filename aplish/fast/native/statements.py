"""What the compiled code calls, besides the primitives. Each takes native values and Arrays.

`scatters` says that a single nested index picks scattered items, as in `m[(1 2)(2 1)]`.
"""

from collections.abc import Callable
from typing import Any

from ...core.arrays import array
from ...core.functions import unpack
from ...more import defined
from ...more.assignment import amend, places
from . import in_place, rearranging
from .items import packed_items
from .values import NUMBERS, READY, Mutable, NestedTuple, enclose_native, to_array, to_native


def checked_value(value: Any) -> Any:
    """The value of a variable that holds a Mutable. If it holds NO_VALUE, a VALUE ERROR."""
    return to_native(to_array(value))


def frozen(value: Any) -> Any:
    """`value`, or if it is a Mutable the Array that it now stands for."""
    return value.value() if isinstance(value, Mutable) else value


def strand(*items: Any) -> Any:
    if READY.issuperset(map(type, items)):
        return packed_items(items, (len(items),))
    return array(items)


def _subscript(scatters: bool, indices: tuple[Any, ...]) -> Any:
    each = tuple([slice(None) if i is None else to_array(i) for i in indices])
    return each[0] if scatters and len(each) == 1 else each


def indexed(scatters: bool, a: Any, *indices: Any) -> Any:
    result = rearranging.indexed(a, indices) if len(indices) > 1 else None
    return to_native(to_array(a)[_subscript(scatters, indices)]) if result is None else result


def amended(scatters: bool, a: Any, new: Any, *indices: Any) -> Any:
    old = to_array(a)
    return to_native(amend(old, places(old)[_subscript(scatters, indices)], new))


def picked_into(a: Any, new: Any, path: Any) -> Any:
    """`(path⊃a)←new` in place, or None."""
    item = enclose_native(new) if type(path) is int else None
    return None if item is None else in_place.amended(a, item, path)


def modified(f: Any, a: Any, b: Any, *indices: Any) -> Any:
    """`a[indices] f←b` in place, or None. `f` is the native form of a scalar function."""
    if type(b) not in NUMBERS or any(type(i) is not int for i in indices):
        return None
    old = in_place.at(a, *indices) if len(indices) == 1 else in_place.at_indices(a, *indices)
    new = f(old, b) if type(old) in NUMBERS else None
    return None if new is None else in_place.amended(a, new, *indices)


def unpacked(value: Any, count: int) -> Any:
    if type(value) in (tuple, NestedTuple) and len(value) == count:
        return value
    return map(to_native, unpack(value, count))


def is_true(value: Any) -> bool:
    return bool(array(value))


def test(value: Any, slow: Callable[[Any], bool]) -> bool:
    """Whether a condition holds. `slow` decides for anything but a single 0 or 1."""
    if type(value) is tuple and len(value) == 1:
        value = value[0]
    return value == 1 if type(value) in NUMBERS and value in (0, 1) else slow(value)


def branch(lines: Any, otherwise: int | None) -> int | None:
    if type(lines) is tuple and (not lines or type(lines[0]) is int):
        return lines[0] if lines else otherwise
    return lines if type(lines) is int else defined.branch(lines, otherwise)
