"""The other primitives that compare whole items."""

import numpy as np

from ..core.arrays import Array
from ..core.declare import Function, primitive
from ..core.errors import require
from ..core.functions import catenate, grade_up, index_of, interval, match, replicate, without
from ..core.settings import IO
from .structure import ravel, reverse, reverse_first


@primitive("≢", "v≢b")
def not_match(a: Array, b: Array) -> Array:
    """Not match: 1 if the arrays differ in shape, nesting or contents."""
    return ~match(a, b)


@primitive("∊", "v∊1 5")
def member(wanted: Array, items: Array) -> Array:
    """Member: 1 for each item on the left that is among those on the right. ⎕CT applies."""
    return index_of(ravel(items), wanted) < items.size + IO.get()


@primitive("∪", "∪v")
def unique(a: Array) -> Array:
    """Unique: the items without their repeats. They stay in order; `np.unique` sorts them."""
    require(a.rank <= 1, "RANK", "a vector is needed")
    return replicate(index_of(a, a) == interval(a.size), a)


@primitive("∪", "b∪v")
def union(a: Array, b: Array) -> Array:
    """Union: the left, then the items on the right that it lacks. Repeats are kept."""
    require(a.rank <= 1, "RANK", "vectors are needed")
    return catenate(a, without(b, a))


@primitive("∩", "v∩b")
def intersection(a: Array, b: Array) -> Array:
    """Intersection: the items on the left that are also on the right."""
    require(a.rank <= 1 and b.rank <= 1, "RANK", "vectors are needed")
    return replicate(member(a, b), a)


@primitive("⍷", "1 4⍷v")
def find(pattern: Array, a: Array) -> Array:
    """Find: 1 wherever the left starts inside the right. Overlaps count."""
    found = np.zeros(a.shape, bool)
    shape = (1,) * (a.rank - pattern.rank) + pattern.shape
    starts = [n - m + 1 for n, m in zip(a.shape, shape, strict=False)]
    if pattern.rank <= a.rank and min(starts, default=1) > 0:
        # Number the items by their first place in the pattern, so that NumPy can compare them.
        codes = index_of(ravel(pattern), a).data
        wanted = index_of(ravel(pattern), pattern).data.reshape(shape)
        corner = found[tuple(map(slice, starts)) or ...]  # a view of where the pattern would fit
        corner[...] = True
        for offset in np.ndindex(shape):
            window = tuple(slice(i, i + n) for i, n in zip(offset, starts, strict=True))
            corner &= codes[window] == wanted[offset]
            if not corner.any():
                break
    return Array(found)


@primitive("⍒", "⍒v")
def grade_down(a: Array) -> Array:
    """Grade down: the indices that would sort it, largest first.
    It is not Grade up reversed: equal items still keep their order.
    """
    return descending(grade_up, a)


def descending(grade: Function, a: Array) -> Array:
    """Grade down, by a function that grades up. Reversing twice keeps equal items in order."""
    from_the_end = reverse(grade(reverse_first(a)))
    return (2 * IO.get() + len(a) - 1) - from_the_end


@primitive("⍋", "'cba'⍋'abc'")
def grade_up_by(alphabet: Array, a: Array) -> Array:
    """Grade up by an alphabet: the indices that would sort the text on the right."""
    return grade_up(_collated(alphabet, a))


@primitive("⍒", "'cba'⍒'abc'")
def grade_down_by(alphabet: Array, a: Array) -> Array:
    """Grade down by an alphabet: the indices that would sort the text, last letter first."""
    return grade_down(_collated(alphabet, a))


def _collated(alphabet: Array, a: Array) -> Array:
    """The keys to sort text by: each letter's least index along each axis of the alphabet.

    The alphabet's last axis is compared first.
    """
    simple = all(x.text and x.depth == 1 for x in (alphabet, a))
    require(simple, "DOMAIN", "arrays of characters are needed")
    letters = ravel(alphabet)
    own, wanted = (index_of(letters, x).data - IO.get() for x in (letters, a))
    keys = []
    for places, length in zip(np.indices(alphabet.shape), alphabet.shape, strict=True):
        least = np.full(alphabet.size + 1, length)
        np.minimum.at(least, own, places.ravel())
        keys.append(least[wanted])
    return Array(np.stack(keys[::-1], axis=1))
