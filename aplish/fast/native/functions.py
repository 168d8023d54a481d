"""The native forms of the primitives that are not scalar functions. Each has its primitive's name.

`dispatch.ON_VECTORS` lists them. The items of a tuple are of one kind, so the first speaks for all.
"""

from itertools import chain, compress, cycle, groupby, repeat
from operator import itemgetter
from typing import Any

from ...core.arrays import Array, array
from ...core.dyalog import is_held_as_integer
from ...core.functions import MODULUS, MULTIPLIER
from ...core.settings import IO, RL
from ...more.formatting import number
from ...more.system import PP
from ..bounds import SAFE_INTEGER
from ..constructors import SHORT_VECTOR
from ..lookups import exact_index, exact_key
from ..python_numbers import close
from ..ragged import Grouped
from ..vectors import appended, extended
from .in_place import MUTABLE, item_at
from .values import (
    FLAT,
    NATIVE,
    SCALARS,
    WHOLE,
    Enclosed,
    NestedTuple,
    SimpleTuple,
    count_of,
    enclose_native,
    simple_vector,
    to_array,
)

HAVE_A_SHAPE = MUTABLE | {Array, Grouped}
WHOLE_OR_CHARACTER = WHOLE | {str}

_DTYPE_KINDS = {bool: "if", int: "if", float: "f", str: "U"}  # the kinds that can hold each type
_DEPTHS = {**dict.fromkeys(SCALARS, 0), tuple: 1, NestedTuple: 2}
_BOOLEANS = {0, 1}
_NO_TEXT = array("")

origin = IO.get


def _as_tuple(x: Any) -> Any:
    """A native scalar or simple vector as a tuple, or None."""
    return x if type(x) is tuple else (x,) if type(x) in SCALARS else None


def _selection(part: SimpleTuple, whole: SimpleTuple) -> Any:
    """`part`, taken from `whole`. An empty tuple is numeric, so empty text must be an Array."""
    return part if part or not whole or type(whole[0]) is not str else _NO_TEXT


def shape(a: Any) -> Any:
    kind = type(a)
    if kind is tuple or kind is NestedTuple:
        return (len(a),)
    return a.shape if kind in HAVE_A_SHAPE else () if kind in SCALARS or kind is Enclosed else None


def tally(a: Any) -> Any:
    lengths = shape(a)
    if lengths is None:
        return None
    return lengths[0] if lengths else 1


def depth(a: Any) -> Any:
    return a.depth if type(a) is Array else _DEPTHS.get(type(a))


def interval(a: Any) -> Any:
    n = count_of(a)
    if n is None or not 0 <= n <= SHORT_VECTOR:
        return None
    return tuple(range(origin(), origin() + n))


def ravel(a: Any) -> Any:
    return a if type(a) is Array and a.rank == 1 else _as_tuple(a)


def enlist(a: Any) -> Any:
    return _as_tuple(a.item if type(a) is Enclosed else a)


def reshape(counts: Any, a: Any) -> Any:
    n = count_of(counts)
    items = _as_tuple(a)
    if type(counts) is tuple and not counts and items:
        return items[0]
    if n is None or not items or not 0 <= n <= SHORT_VECTOR:
        return None
    copies = -(-n // len(items))  # rounded up
    return _selection((items * copies)[:n], items)


def catenate(a: Any, b: Any) -> Any:
    if type(a) is Array:
        if a.rank == 1 and a.size and type(b) is tuple and not b:
            return a
        if a.shape == (0,) and (items := _as_tuple(b)):
            return items
        if type(b) is Enclosed:
            return appended(a, to_array(b.item))
        rows = _as_tuple(b)
        if not rows or a.levels != (1,) or a.size <= SHORT_VECTOR:
            return None
        return extended(a, rows) if a.data.dtype.kind in _DTYPE_KINDS[type(rows[0])] else None
    x = a if type(a) is tuple else _as_tuple(a)
    y = b if type(b) is tuple else _as_tuple(b)
    if not x or not y:
        return None if x is None or y is None else x or y
    both = x + y
    return both if type(x[0]) is type(y[0]) and len(both) <= SHORT_VECTOR else simple_vector(both)


def take(counts: Any, a: Any) -> Any:
    n = count_of(counts)
    items = _as_tuple(a)
    if n is None or abs(n) > SHORT_VECTOR:
        return None
    if items is None:
        is_simple = type(a) is Array and a.levels == (1,) and not (a.ragged or a.text)
        if not is_simple or not 0 < abs(n) <= a.size:
            return None
        return tuple((a.data[:n] if n > 0 else a.data[n:]).tolist())
    if abs(n) <= len(items):
        return _selection(items[:n] if n >= 0 else items[n:], items)
    fill = 0 if not items else " " if type(items[0]) is str else type(items[0])(0)
    padding = (fill,) * (abs(n) - len(items))
    return items + padding if n > 0 else padding + items


def drop(counts: Any, a: Any) -> Any:
    n = count_of(counts)
    if n is None or type(a) is not tuple:
        return None
    return _selection(a[n:] if n >= 0 else a[:n], a)


def first(a: Any) -> Any:
    kind = type(a)
    if kind is tuple:
        return a[0] if a else 0
    return a if kind in SCALARS else a.item if kind is Enclosed else item_at(a, 0)


def pick(path: Any, a: Any) -> Any:
    if type(path) is tuple and len(path) > 1 and type(path[0]) is int:
        for step in path:
            a = item_at(a, step - origin())
        return a
    i = count_of(path)
    return None if i is None else item_at(a, i - origin())


def index(indices: Any, a: Any) -> Any:
    return None if count_of(indices) is None else enclose_native(pick(indices, a))


enclose = enclose_native


def disclose(a: Any) -> Any:
    return a.item if type(a) is Enclosed else a if type(a) in FLAT else None


def reverse(a: Any) -> Any:
    return a[::-1] if type(a) is tuple else None


def rotate(counts: Any, a: Any) -> Any:
    n = count_of(counts)
    if n is None or type(a) is not tuple or not a:
        return None
    return a[n % len(a) :] + a[: n % len(a)]


def replicate(counts: Any, a: Any) -> Any:
    times, items = _as_tuple(counts), _as_tuple(a)
    if times is None or items is None or (times and type(times[0]) not in WHOLE):
        return None
    if len(times) == 1:
        times *= len(items)
    elif len(items) == 1 and times:
        items *= len(times)
    if len(times) != len(items):
        return None
    if _BOOLEANS.issuperset(times):
        return _selection(tuple(compress(items, times)), items)
    if min(times) < 0 or sum(times) > SHORT_VECTOR:
        return None
    return tuple(chain.from_iterable(map(repeat, items, times)))


def match(a: Any, b: Any) -> Any:
    if type(a) is type(b) is Enclosed:
        a, b = a.item, b.item
    x, y = _as_tuple(a), _as_tuple(b)
    if x is None or y is None:
        return None
    if (type(a) is tuple) != (type(b) is tuple) or len(x) != len(y):
        return False
    if not x or (type(x[0]) is not float and type(y[0]) is not float):
        return x == y
    return type(x[0]) is not str and type(y[0]) is not str and all(map(close, x, y))


def not_match(a: Any, b: Any) -> Any:
    same = match(a, b)
    return None if same is None else not same


def _key(x: Any) -> Any:
    """As `exact_key`, for a native value."""
    return x if type(x) is tuple and x and type(x[0]) is not float else exact_key(to_array(x))


def _places(items: Any, wanted: Any) -> Any:
    """Where each wanted item first is in a NestedTuple or an Array, from 0; if nowhere, the length.

    None if ⎕CT may matter.
    """
    keys = (_key(wanted.item),) if type(wanted) is Enclosed else _as_tuple(wanted)
    if keys is None or None in keys or (keys and type(keys[0]) is float):
        return None
    if type(items) is NestedTuple:
        known = list(map(_key, items))
        if None in known:
            return None
        return [(*known, key).index(key) for key in keys]
    if type(items) is not Array or items.rank != 1:
        return None
    places = exact_index(items) if items.ragged or items.size <= 8 * SHORT_VECTOR else None
    if places is None:
        return None
    return [min(places.get(key, items.size), items.size) for key in keys]


def _has_no_floats(x: Any) -> bool:
    """Whether `x` is a tuple to which ⎕CT does not apply."""
    return type(x) is tuple and not (x and type(x[0]) is float)


def index_of(items: Any, wanted: Any) -> Any:
    io = origin()
    if _has_no_floats(items) and type(wanted) in WHOLE_OR_CHARACTER:
        return io + (items.index(wanted) if wanted in items else len(items))
    if _has_no_floats(items) and _has_no_floats(wanted):
        return tuple([io + (items.index(x) if x in items else len(items)) for x in wanted])
    places = _places(items, wanted)
    if places is None:
        return None
    return tuple([i + io for i in places]) if type(wanted) is tuple else places[0] + io


def member(wanted: Any, items: Any) -> Any:
    items = (items,) if type(items) in SCALARS else items
    if _has_no_floats(items) and type(wanted) in WHOLE_OR_CHARACTER:
        return wanted in items
    if _has_no_floats(items) and _has_no_floats(wanted):
        return tuple(map(items.__contains__, wanted))
    places = _places(items, wanted)
    if places is None:
        return None
    count = len(items)
    return tuple([i < count for i in places]) if type(wanted) is tuple else places[0] < count


def without(a: Any, b: Any) -> Any:
    found = member(a, b) if type(a) is tuple else None
    return None if found is None else _selection(tuple(compress(a, [not x for x in found])), a)


def unique(a: Any) -> Any:
    return tuple(dict.fromkeys(a)) if _has_no_floats(a) else None


def grade_up(a: Any, descending: bool = False) -> Any:
    if type(a) is not tuple:
        return None
    io = origin()
    return tuple([i + io for i in sorted(range(len(a)), key=a.__getitem__, reverse=descending)])


def grade_down(a: Any) -> Any:
    return grade_up(a, descending=True)


def decode(radices: Any, digits: Any) -> Any:
    bases = _as_tuple(radices)
    if not bases or type(digits) is not tuple or not digits or len(bases) not in (1, len(digits)):
        return None
    if type(bases[0]) not in WHOLE or type(digits[0]) not in WHOLE:
        return None
    total = 0
    for radix, digit in zip(cycle(bases), digits):
        total *= radix
        if not is_held_as_integer(abs(total) + abs(digit), SAFE_INTEGER):
            return None
        total += digit
    return total


def encode(radices: Any, value: Any) -> Any:
    if type(radices) is not tuple or not radices or type(value) is not int:
        return None
    if type(radices[0]) is not int or min(radices) < 0 or abs(value) >= SAFE_INTEGER:
        return None
    digits = []
    for radix in radices[::-1]:
        value, digit = divmod(value, radix) if radix else (0, value)
        digits.append(digit)
    return tuple(digits[::-1]) if max(radices) < SAFE_INTEGER else None


def format_(a: Any) -> Any:
    items = _as_tuple(a)
    if not items:
        return None
    return a if type(items[0]) is str else simple_vector(list(" ".join(map(number, items))))


def as_text(a: Any) -> Any:
    """Dyalog writes an integer as APL2 does, if ⎕PP has room for it."""
    return format_(a) if type(a) is int and abs(a) < 10 ** min(PP.get(), 9) else None


def ucs(a: Any) -> Any:
    items = _as_tuple(a)
    if not items or type(items[0]) not in (str, int):
        return None
    if type(items[0]) is int and not 0 < min(items) <= max(items) < 0xD800:  # below surrogates
        return None
    converted = tuple(map(ord if type(items[0]) is str else chr, items))
    return converted if type(a) is tuple else converted[0]


def find(pattern: Any, a: Any) -> Any:
    wanted = _as_tuple(pattern)
    if not wanted or type(a) is not tuple or not a or float in (type(wanted[0]), type(a[0])):
        return None
    return tuple([a[i : i + len(wanted)] == wanted for i in range(len(a))])


def partition(marks: Any, a: Any) -> Any:
    if type(marks) is not tuple or type(a) is not tuple or len(marks) != len(a):
        return None
    if not _BOOLEANS.issuperset(marks) or not any(marks):
        return None
    runs = groupby(zip(marks, a, strict=True), itemgetter(0))
    return NestedTuple([tuple([item for _, item in run]) for is_kept, run in runs if is_kept])


def roll(a: Any) -> Any:
    if type(a) is not int or a <= 0:
        return None
    RL.set(RL.get() * MULTIPLIER % MODULUS)
    return a * RL.get() // MODULUS + origin()


def same(a: Any) -> Any:
    return a if type(a) in NATIVE else None


def right(a: Any, b: Any) -> Any:
    return same(b) if type(a) in NATIVE else None


def left(a: Any, b: Any) -> Any:
    return right(b, a)
