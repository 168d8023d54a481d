"""From an array to a list of its items, and back."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.arrays import Array, Shape, pack
from ..constructors import SHORT_VECTOR, packed, regular
from ..ragged import MIN_ITEMS_PER_CALL, Grouped, assembled
from .values import FLAT, SCALARS, NestedTuple, simple_vector, to_array, to_native


def items_of(a: Array) -> list[Any]:
    """The items of an Array. Those that can be native values are."""
    if type(a) is Grouped:
        labels, rows, parts = a.groups
        lists = list(map(items_of, parts))
        return [lists[i][j] for i, j in zip(labels.tolist(), rows.tolist(), strict=True)]
    # NumPy gives "" for character 0, and an empty tuple would stand for numbers, not for text.
    is_plain = not a.ragged and (not a.text or (a.data.size and "" not in a.data))
    if is_plain and a.depth <= 1:
        return list(a.data.ravel().tolist())
    if is_plain and a.levels[1:] == (1,) and a.cell[0] <= SHORT_VECTOR:
        return list(map(tuple, a.data.reshape(a.size, *a.cell).tolist()))
    return list(map(to_native, a.items()))


def packed_items(items: Sequence[Any], shape: Shape) -> Any:
    """As `pack`, for one or more items that are native values or plain Arrays."""
    if type(items[0]) in SCALARS and (result := simple_vector(items)) is not None:
        return result if len(shape) == 1 else to_native(to_array(result).reshaped(shape))
    if len(shape) == 1 and len(items) <= SHORT_VECTOR and _can_nest(items):
        return NestedTuple(items)
    if len(items) > SHORT_VECTOR and (result := _in_groups(items, shape)) is not None:
        return result
    arrays = list(map(to_array, items))
    return to_native(packed(arrays) if len(shape) == 1 else pack(arrays, shape))


def _can_nest(items: Sequence[Any]) -> bool:
    """Whether a NestedTuple of `items` stands for the same array as `pack` would make."""
    kinds = set(map(type, items))
    if tuple not in kinds or not kinds <= FLAT:
        return False
    if len(kinds) > 1 or not all(items):
        return True
    inside = {type(item[0]) for item in items}
    return float not in inside or len(inside) == 1  # or else `pack` may make all floats


def _in_groups(items: Sequence[Any], shape: Shape) -> Array | None:
    """Pack tuples with one NumPy call for each length and kind. Any other item is a group alone."""
    found = defaultdict(list)
    for place, x in enumerate(items):
        found[(len(x), type(x[0])) if type(x) is tuple and x else id(x)].append(place)
    if MIN_ITEMS_PER_CALL * len(found) > len(items):
        return None
    parts = [
        regular(np.array([items[i] for i in places]), (1, 1))
        if type(key) is tuple
        else pack([to_array(items[places[0]])], ())
        for key, places in found.items()
    ]
    if any(part.ragged for part in parts):
        return None
    return assembled(list(map(np.array, found.values())), parts, shape)
