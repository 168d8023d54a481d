"""What is plainly true of an example: it has no negative number, it is sorted, its rows sum to 1.

A listing may be written only for inputs with such a property, and random inputs seldom have one. So
each property comes with a way to impose it. An input has the property if that changes nothing.
"""

import calendar
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Array, Data
from ...more.compare import leaves, same
from .arguments import Arrays, ceiling, changed, is_boolean, is_lone_integer

SMALL_INTEGERS = 1000  # a lone integer below this is in any example's range
YEARS = range(1500, 2500)  # an example that starts with one may be a date
CALENDAR = {31, 365, 365.25, 400, 1461, 10000}  # a listing that works on dates has one of these


class Trait(NamedTuple):
    """A property that an array may have. In its texts, {0} stands for the array's name."""

    lack: str  # says what an array without it is like
    apl: str  # gives only 1s if the array has it
    impose: Callable[[Data], Any]
    spoil: Callable[[Data], Any] = np.copy  # for a trait that random arrays would often have
    is_range: bool = False

    def holds(self, a: Array) -> bool:
        return same(a, _with_numbers_changed(a, self.impose))


class Property(NamedTuple):
    """A trait of the argument at `place`, which counts from 0."""

    place: int
    trait: Trait

    def imposed_on(self, arguments: Arrays, spoilt: bool = False) -> Arrays:
        change = self.trait.spoil if spoilt else self.trait.impose
        return tuple(
            _with_numbers_changed(a, change) if i == self.place else a
            for i, a in enumerate(arguments)
        )

    def holds(self, arguments: Arrays) -> bool:
        return self.trait.holds(arguments[self.place])


def _with_numbers_changed(a: Array, change: Callable[[Data], Any]) -> Array:
    def on_numbers(data: Data) -> Data:
        with np.errstate(all="ignore"):  # near 1E308
            return np.nan_to_num(change(data)) if data.size and data.dtype.kind in "if" else data

    return changed([a], on_numbers)[0]


def _square(impose: Callable[[Data], Data]) -> Callable[[Data], Data]:
    """A trait of square matrices is imposed on the largest square in the corner."""
    return lambda m: impose(m[: min(m.shape), : min(m.shape)])


def _shares(data: Data, axis: int) -> Data:
    weights = abs(data) + ~data.any(axis, keepdims=True)
    return np.asarray(weights / weights.sum(axis, keepdims=True))


def _date(v: Data) -> Data:
    """Three numbers, each wrapped round into the range of a year, a month or a day."""
    year, month, day = np.resize(v, 3).tolist()
    year, month = 1 + (year - 1) % 9999, 1 + (month - 1) % 12
    return np.array([year, month, 1 + (day - 1) % calendar.monthrange(year, month)[1]])


SIGN = Trait("a negative number in {0}", "{0}≥0", abs, lambda data: data - 2 * data.flat[0])
SYMMETRIC = Trait("{0} not symmetric", "{0}≡⍉{0}", _square(lambda m: np.triu(m) + np.triu(m, 1).T))
HOLLOW = Trait(
    "{0} without zeros on its diagonal",
    "0=(2⍴⎕IO)⍉{0}",
    _square(lambda m: np.triu(m, 1) + np.tril(m, -1)),
)
UPPER = Trait("{0} not triangular", "({0}=0)∨(⍳≢{0})∘.≤⍳≢{0}", _square(np.triu))
LOWER = Trait("{0} not triangular", "({0}=0)∨(⍳≢{0})∘.≥⍳≢{0}", _square(np.tril))
ROW_SUMS = Trait("a sum other than 1 in {0}", "1=+/{0}", lambda data: _shares(data, -1))
COLUMN_SUMS = Trait("a column's sum other than 1 in {0}", "1=+⌿{0}", lambda data: _shares(data, 0))
RISING = Trait("{0} not sorted", "2≤/{0}", np.sort)
FALLING = Trait("{0} not sorted", "2≥/{0}", lambda data: np.sort(data)[..., ::-1])
ORDERS = RISING, FALLING
PERMUTATION = Trait(
    "{0} not a permutation", "(⍳≢{0})∊{0}+⎕IO-1", lambda v: v.argsort(kind="stable").argsort() + 1
)
# The APL condition is looser than `_date`: it lets any month have 31 days.
DATE = Trait("{0} not a date", "(3=≢{0})∧(0<{0})∧{0}≤9999 12 31", _date)


def properties_of(examples: Sequence[Arrays], constants: Sequence[Any] = ()) -> list[Property]:
    """Those that all the examples have, in the order in which to impose them."""
    found = []
    for place, arrays in enumerate(zip(*examples, strict=True)):
        numbers = np.array([x for x in leaves(arrays) if not isinstance(x, str)])
        if numbers.size:
            traits = []
            if not all(is_boolean(a.data) for a in arrays):  # which only ever get 0s and 1s
                traits += [SIGN] if numbers.min() >= 0 else []
                traits += [_range(numbers, constants, any(map(is_lone_integer, arrays)))]
            if CALENDAR.intersection(constants) and all(map(_may_be_a_date, arrays)):
                traits += [DATE]
            else:
                shared = set.intersection(*[set(structure_of(a)) for a in arrays])
                traits += [trait for trait in structure_of(arrays[0]) if trait in shared]
            found += [Property(place, trait) for trait in traits]
    in_order = [examples[0][p.place] for p in found if p.trait in ORDERS]
    is_chance = sum(np.diff(a.data).size for a in in_order) < 3  # as in `5 5 8`
    return [p for p in found if not (is_chance and p.trait in ORDERS)]


def structure_of(a: Array) -> Iterator[Trait]:
    """The traits of a vector or matrix, if it is large enough to show them."""
    data = a.data
    if a.depth != 1 or a.rank > 2 or data.dtype.kind not in "if" or not data.size:
        return
    candidates = []
    if a.rank == 2 and a.shape[0] == a.shape[1] > 1:
        candidates += [SYMMETRIC, HOLLOW] + [UPPER, LOWER] * (len(data) > 2)
    if data.dtype == float and data.size > 1:
        candidates += [ROW_SUMS, COLUMN_SUMS][: a.rank]
    # `⍳6` or `2 3⍴⍳6` is only a quick way to type some numbers.
    if (np.diff(data.ravel()) != 1).any() and np.ptp(data) and not is_boolean(data):
        candidates += [*ORDERS] * (np.diff(data).size > 1)
        candidates += [PERMUTATION] * (a.rank == 1 and data.dtype != float and len(data) > 3)
    yield from (trait for trait in candidates if trait.holds(a))


def _may_be_a_date(a: Array) -> bool:
    return a.shape == (3,) and a.data.dtype.kind == "i" and a.data[0] in YEARS and DATE.holds(a)


def _range(numbers: Data, constants: Sequence[Any], is_lone: bool) -> Trait:
    """To be below a power of ten, as fractions, digits and percentages are.

    A listing that compares its argument with 60 is meant for numbers past 60, so its constants
    raise the bound, unless the example holds only fractions.
    """
    bound, largest = ceiling(numbers), abs(numbers).max()
    if bound > 1:
        most = max(SMALL_INTEGERS, 10 * largest)
        usable = [c for c in constants if not isinstance(c, str) and 10 < abs(c) < most]
        bound = max(bound, ceiling(np.array(usable)), SMALL_INTEGERS * is_lone)
    text = f"{bound:g}" if 0.01 < bound < 1e5 else f"1E{np.log10(bound):.0f}".replace("-", "¯")
    return Trait(
        f"a number of {text} or more in {{0}}",
        f"{text}>|{{0}}",
        lambda data: np.where(abs(data) < bound, data, largest).astype(data.dtype),
        lambda data: data * 10 if bound < 1e17 else data,
        is_range=True,
    )
