"""What the runner's steps call, besides the primitives. Each takes light values and Arrays."""

from collections.abc import Callable
from typing import Any

from ...core.arrays import array
from ...core.functions import unpack
from ...more import defined
from ...more.assignment import amend, places
from . import in_place, rearranging
from .items import collected
from .values import NUMBERS, READY, Mutable, NestedTuple, enclose_native, to_array, to_native


def settled(value: Any) -> Any:
    return to_native(to_array(value))


def frozen(value: Any) -> Any:
    return value.value() if isinstance(value, Mutable) else value


def strand(*items: Any) -> Any:
    if READY.issuperset(map(type, items)):
        return collected(items, (len(items),))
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
    """`a[indices] f←b` in place, or None. `f` is the light form of a scalar function."""
    if type(b) not in NUMBERS or any(type(i) is not int for i in indices):
        return None
    old = in_place.at(a, *indices) if len(indices) == 1 else in_place.at_each(a, *indices)
    new = f(old, b) if type(old) in NUMBERS else None
    return None if new is None else in_place.amended(a, new, *indices)


def unpacked(value: Any, count: int) -> Any:
    if type(value) in (tuple, NestedTuple) and len(value) == count:
        return value
    return map(to_native, unpack(value, count))


def is_true(value: Any) -> bool:
    return bool(array(value))


def test(value: Any, slow: Callable[[Any], bool]) -> bool:
    if type(value) is tuple and len(value) == 1:
        value = value[0]
    return value == 1 if type(value) in NUMBERS and value in (0, 1) else slow(value)


def branch(lines: Any, otherwise: int | None) -> int | None:
    if type(lines) is tuple and (not lines or type(lines[0]) is int):
        return lines[0] if lines else otherwise
    return lines if type(lines) is int else defined.branch(lines, otherwise)
