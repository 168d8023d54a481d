"""Indexing, and indexed assignment without a copy.

An Array never changes, so `v[i]←x` in a loop would copy `v` on each pass. Instead, the first
assignment copies it into a `Mutable`, which only that variable holds, and later ones change that.
Indexing reads the Mutable directly. Any other use of the variable gets its `value()`, an Array.
"""

import weakref
from typing import Any

import numpy as np

from ...core.arrays import Array, Data, Shape, form, pack
from ...core.errors import MAX_DEPTH, APLError
from ...core.functions import positions
from ...core.settings import IO
from ..constructors import SHORT_VECTOR, regular
from ..lookups import have_one_item_form
from .items import packed_items
from .values import (
    NUMBERS,
    SCALARS,
    WHOLE,
    Enclosed,
    Indices,
    Mutable,
    NestedTuple,
    SimpleTuple,
    count_of,
    enclose_native,
    to_array,
    to_native,
)

origin = IO.get


class MutableRegular(Mutable):
    """A regular array that is changed in place.

    `value` *lends* the data, without copying it. If that Array is still in use at the next change,
    as after `w←v ⋄ v[1]←0`, the change is made to a copy.
    """

    ragged = False

    def __init__(self, a: Array) -> None:
        self.shape = a.shape
        self.cell = a.cell
        self.levels = a.levels
        self.text = a.text
        self.hold(a.data.astype(np.int64 if a.data.dtype == bool else a.data.dtype, order="C"))

    def hold(self, data: Data) -> None:
        self.data = data
        # A memoryview reads and writes one number much faster than an ndarray does.
        self.buffer = (data.view(np.uint32) if self.text else data).ravel().data
        is_numeric = len(self.levels) == 1 and not self.text
        # The types of the scalars that can be written straight into the buffer.
        self.accepts = () if not is_numeric else NUMBERS if data.dtype == float else WHOLE
        self.lent: Any = None  # a weak reference to the ndarray that `value` last shared

    def value(self) -> Array:
        shared = self.lent and self.lent()
        if shared is None:
            # NumPy takes this for the owner of the data, so every view of it keeps it alive.
            shared = np.asarray(self.buffer)
            self.lent = weakref.ref(shared)
        return regular(shared.view(self.data.dtype).reshape(self.data.shape), self.levels)

    def reclaim(self) -> None:
        """Make the data safe to change after it has been lent."""
        if self.lent() is not None:
            self.hold(self.data.copy())
        self.lent = None


class MutableRagged(Mutable):
    """A ragged array that is changed in place, as a list of its items.

    A change may make it regular. `unlike_pair` has the places of two items that differ in form, so
    that this need be checked only when one of those two is replaced.
    """

    ragged = True

    def __init__(self, a: Array) -> None:
        self.shape = a.shape
        self.items: list[Any] = a.items()
        self.unlike_pair: tuple[int, ...] = ()
        self.last_value: Array | None = None

    def value(self) -> Array:
        if self.last_value is None:
            self.items = list(map(to_array, self.items))
            self.last_value = pack(self.items, self.shape)
        return self.last_value

    def put(self, place: int, item: Any) -> Any:
        """Replace an item, and give what the variable now holds: an Array, if it is regular."""
        self.items[place] = item
        self.last_value = None
        if self.unlike_pair and place not in self.unlike_pair:
            return self
        new_form = form(to_array(item))
        for other in range(len(self.items))[::-1]:
            if form(to_array(self.items[other])) != new_form:
                self.unlike_pair = place, other
                return self
        return to_native(self.value())


MUTABLE = {MutableRegular, MutableRagged}


def item_at(a: Any, place: int) -> Any:
    """The item of a vector at `place`, counted from 0, or None."""
    kind = type(a)
    if kind is tuple or kind is NestedTuple:
        return a[place] if 0 <= place < len(a) else None
    if (kind is not Array and kind not in MUTABLE) or len(a.shape) != 1:
        return None
    if not 0 <= place < a.shape[0]:
        return None
    if kind is MutableRagged:
        return to_native(a.items[place])
    if len(a.levels) > 1:
        return _native_copy(a.data[place], a.levels[1:])
    item = a.data.item(place)
    if isinstance(item, Array):
        return to_native(item)
    return None if item == "" else item  # NumPy gives "" for character 0


def _native_copy(part: Data, levels: Shape = ()) -> Any:
    """A copy of part of an array's data, as a native value if it can be one."""
    is_simple_vector = part.ndim == 1 and len(levels) <= 1
    if is_simple_vector and len(part) <= SHORT_VECTOR and part.dtype.kind != "U":
        return tuple(part.tolist())
    return to_native(regular(part.copy(), levels or (part.ndim,)))


def at(a: Any, i: Any) -> Any:
    """`a[i]`, or None."""
    if type(i) is not int:
        if type(i) is tuple:
            return _at_several(a, i)
        if (i := count_of(i)) is None:
            return None
    i -= origin()
    if type(a) is tuple:
        return a[i] if 0 <= i < len(a) else None
    if type(a) is MutableRegular and a.accepts and len(a.shape) == 1:
        return a.buffer[i] if 0 <= i < a.shape[0] else None
    if type(a) is Array and a.levels == (1,) and not (a.ragged or a.text):
        return a.data.item(i) if 0 <= i < a.size else None
    item = item_at(a, i)
    return item if type(item) in SCALARS else enclose_native(item)


def _at_several(a: Any, indices: SimpleTuple) -> Any:
    if type(a) is tuple or type(a) is NestedTuple:
        get = a.__getitem__
        length = len(a)
    elif type(a) in (Array, MutableRegular) and a.levels == (1,) and not a.ragged:
        get = a.data.item
        length = a.shape[0]
    else:
        return None
    io = origin()
    if not indices:
        return () if length and type(get(0)) in NUMBERS and type(a) is not NestedTuple else None
    if type(indices[0]) is not int or min(indices) < io or max(indices) >= length + io:
        return None
    items = tuple([get(i - io) for i in indices])
    if type(a) is NestedTuple:
        return packed_items(items, (len(items),))
    return None if type(items[0]) is str and "" in items else items


def _numpy_index(shape: Shape, indices: Indices) -> Any:
    """Scalar indices, counted from 0, with a slice for each that is left out; or None."""
    if len(indices) != len(shape):
        return None
    io = origin()
    place: list[Any] = []
    for i, length in zip(indices, shape):  # noqa: B905
        if i is None:
            place.append(slice(None))
        elif type(i) is int and 0 <= i - io < length:
            place.append(i - io)
        else:
            return None
    return tuple(place)


def _flat_place(shape: Shape, indices: Indices) -> int | None:
    """The place in ravel order, from 0, that scalar indices name."""
    io = origin()
    place = 0
    if len(shape) == len(indices) == 1:
        i = indices[0]
        return i - io if type(i) is int and io <= i < shape[0] + io else None
    if len(indices) != len(shape):
        return None
    for i, length in zip(indices, shape):  # noqa: B905
        if type(i) is not int or not io <= i < length + io:
            return None
        place = place * length + i - io
    return place


def at_indices(a: Any, *indices: Any) -> Any:
    """`a[i;j]` of a simple array, or None. An index that is left out is None."""
    if type(a) not in (Array, MutableRegular) or len(a.levels) > 1 or a.ragged:
        return None
    if (flat := _flat_place(a.shape, indices)) is not None:
        item = a.data.item(flat)
        return None if item == "" else item
    place = _numpy_index(a.shape, indices)
    return None if place is None else _native_copy(a.data[place])


def amended(a: Any, new: Any, *indices: Any) -> Any:
    """What the variable holds after `a[indices]←new`; or None, and then nothing has changed."""
    kind = type(a)
    if kind in MUTABLE and (place := _flat_place(a.shape, indices)) is not None:
        if kind is MutableRegular and type(new) in a.accepts:
            if a.lent:
                a.reclaim()
            a.buffer[place] = new
            return a
        if kind is MutableRagged and (type(new) is Enclosed or type(new) in SCALARS):
            return a.put(place, new.item if type(new) is Enclosed else new)
    is_mutable_vector = kind is MutableRegular and len(a.shape) == 1
    if is_mutable_vector and type(new) in SCALARS and _is_empty_index(*indices):
        return a
    if kind is tuple:
        return _in_tuple(a, new, indices)
    if kind is NestedTuple:
        a = to_array(a)
    elif kind not in MUTABLE and (kind is not Array or not a.size or not a.rank):
        return None
    result = None if a.ragged else _in_regular(a, new, indices)
    return _in_ragged(a, new, indices) if result is None else result


def _is_empty_index(index: Any, *others: Any) -> bool:
    return type(index) is tuple and not index and not others


def _in_tuple(a: SimpleTuple, new: Any, indices: Indices) -> Any:
    pairs = _places_and_items(len(a), new, indices)
    if not pairs:
        return None
    old, given = type(a[0]), type(pairs[0][1])
    if old is not given and not (old in WHOLE and given in WHOLE):
        return None
    items = list(a)
    for place, item in pairs:
        items[place] = item
    return tuple(items)


def _places_and_items(length: int, new: Any, indices: Indices) -> list[tuple[int, Any]]:
    """For `v[indices]←new`: each place, from 0, with its item. Empty if any does not fit."""
    where = indices[0] if type(indices[0]) is tuple else indices
    if len(indices) != 1 or not where or type(where[0]) is not int:
        return []
    items = new if type(new) is tuple else (new,) * len(where) if type(new) in SCALARS else ()
    io = origin()
    if len(items) != len(where) or min(where) < io or max(where) >= length + io:
        return []
    return [(i - io, item) for i, item in zip(where, items)]  # noqa: B905


def _in_regular(a: Any, new: Any, indices: Indices) -> MutableRegular | None:
    """The assignment, where the new items have the form of the old, so that `a` stays regular."""
    if type(a) is MutableRegular and len(a.shape) == 1 and not a.lent:
        pairs = _places_and_items(a.shape[0], new, indices)
        if pairs and type(pairs[0][1]) in a.accepts:
            for place, item in pairs:
                a.buffer[place] = item
            return a
    items = to_array(new)
    if items.ragged or not have_one_item_form(items, a):
        return None
    where, shape = _selection(a.shape, indices)
    if where is None or 0 in shape + a.cell or (items.size != 1 and items.shape != shape):
        return None
    mutable = a if type(a) is MutableRegular else MutableRegular(a)
    if items.data.dtype == float and mutable.data.dtype != float:
        mutable.hold(mutable.data.astype(float))
    elif mutable.lent:
        mutable.reclaim()
    selected = () if items.size == 1 else mutable.data[where].shape[: -len(a.cell) or None]
    mutable.data[where] = items.data.reshape(selected + a.cell)
    return mutable


def _selection(lengths: Shape, indices: Indices) -> tuple[Any, Shape]:
    """NumPy's index for APL's, and the shape that APL gives to what it selects."""
    if (place := _numpy_index(lengths, indices)) is not None:
        return place, tuple(n for n, i in zip(lengths, indices, strict=True) if i is None)
    try:
        places = [
            positions(slice(None) if i is None else to_array(i), n)
            for i, n in zip(indices, lengths, strict=True)
        ]
    except (APLError, ValueError):
        return None, ()
    return np.ix_(*[p.ravel() for p in places]), sum((p.shape for p in places), ())


def _in_ragged(a: Any, new: Any, indices: Indices) -> Any:
    """The assignment of one item of any form."""
    item = new.item if type(new) is Enclosed else new if type(new) in SCALARS else None
    if type(new) is Array and new.rank == 0 and new.depth < MAX_DEPTH:
        item = new.items()[0]
    where = tuple(i[0] if type(i) is tuple and len(i) == 1 else i for i in indices)
    place = None if item is None else _flat_place(a.shape, where)
    if place is None:
        return None
    if type(a) is not MutableRagged:
        a = MutableRagged(to_array(a))
    return a.put(place, item)
