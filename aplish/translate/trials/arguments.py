"""Other arguments like an example's, on which to compare two versions of a function.

They keep the example's ranks, nesting and kinds, and axes of equal length stay equal. Sizes and
values change. Small ones come first, so the first difference that is found is easy to read.
"""

import math
import random
import string
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from ...core.arrays import Array, Data, pack

T = TypeVar("T")
Arrays = tuple[Array, ...]

LONGEST = 9  # items on an axis, unless the example's length is kept
MOST_KEPT = 300  # an axis longer than this is always shortened
STYLES = (
    "near",  # small values with the signs or kinds of the example's
    "few",  # so few different values that there are ties
    "own",  # the example's own values, rearranged
    "edges",  # zeros, negative numbers, counts past the end, and near ties
)
TIES = (0.3, 0.1 + 0.2, 0.6, 0.1 * 6, 1.0, 1 - 2**-53)  # in pairs that only ⎕CT makes equal


def variations(example: Sequence[Array], count: int = 100, seed: int = 0) -> Iterator[Arrays]:
    """`count` other sets of arguments. The APL may well refuse some, or never end on them.

    >>> from aplish import array
    >>> all(a.shape == b.shape for a, b in variations([array([1, 2]), array([0.5, 4])]))
    True
    """
    chance = random.Random(seed)
    for i in range(count):
        maker = _Maker(chance, STYLES[i % len(STYLES)], progress=(i + 1) / count)
        yield tuple(maker.like(a) for a in example)


def ordinary(example: Sequence[Array], count: int) -> Iterator[Arrays]:
    """Arguments with no edge cases put in: as long as the example's or longer, and in its range.

    Real data is often rounded, so two in three have only one or two decimals.
    """
    chance = random.Random(0)
    for i in range(count):
        maker = _OrdinaryMaker(chance, "own", progress=1)
        maker.decimals = (15, 1, 2)[i % 3]
        yield tuple(maker.like(a) for a in example)


def enlarged(arguments: Arrays) -> Arrays:
    """Larger integers, to see if they overflow. A lone one may be a count, so it grows less."""

    def enlarge(data: Data) -> Data:
        is_small = data.dtype.kind == "i" and 1 < abs(data).max(initial=0) < 100
        return data * (10**4 if data.ndim else 25) if is_small else data

    return changed(arguments, enlarge)


class _Maker:
    """Makes one set of arguments. `progress` goes from 0 to 1 as the sets grow."""

    def __init__(self, chance: random.Random, style: str, progress: float) -> None:
        self.chance, self.style, self.progress = chance, style, progress
        self.size = 2 + round(progress * (LONGEST - 2))  # the greatest new length or whole number
        self.lengths: dict[int, int] = {}  # for each length in the example, the new one

    def like(self, model: Array) -> Array:
        if model.ragged:
            return self.ragged(model) if model.size else model
        shape = tuple(map(self.length, model.data.shape))
        if not model.data.size and not model.text:  # it has no number to imitate, so take 2
            model = Array(np.full((1,) * len(shape), 2), model.levels)
        items = [self.item(model.data) for _ in range(math.prod(shape))]
        dtype = np.int64 if model.data.dtype == bool else model.data.dtype
        return Array(np.array(items, dtype).reshape(shape), model.levels)

    def length(self, old: int) -> int:
        """The length of the axes that have the length `old` in the example."""
        if old not in self.lengths:
            luck = self.chance.random()
            odds_of_keeping = 0.25 if old <= 3 else 0.4 * self.progress
            is_kept = luck < odds_of_keeping and old <= MOST_KEPT
            shortest = int(luck < 0.85)  # now and then an axis may be empty
            self.lengths[old] = old if is_kept else self.chance.randint(shortest, self.size)
        return self.lengths[old]

    def ragged(self, model: Array) -> Array:
        """A record such as `'name' 3 (1 2)` keeps its items' places. A list of words may grow."""
        items = model.items()
        alike = len({(item.levels, item.text, item.ragged) for item in items}) == 1
        if not alike or self.chance.random() < (0.8 if len(items) == 2 else 0.3):
            return pack([self.like(item) for item in items], model.shape)
        shape = tuple(map(self.length, model.shape))
        # A length that all the example's items share is shared again. Each item draws the others.
        common = set.intersection(*[set(item.data.shape) for item in items])
        kept = {n: self.length(n) for n in sorted(common)}
        outer = self.lengths
        made = []
        for _ in range(math.prod(shape)):
            self.lengths = dict(kept)
            made.append(self.like(self.chance.choice(items)))
        self.lengths = outer
        return pack(made, shape)

    def item(self, data: Data) -> float | str:
        """A number or a character, like one that is picked from `data`."""
        own = data.flat[self.chance.randrange(data.size)].item() if data.size else "a"
        if isinstance(own, str):
            others = "ab " if self.style == "few" else string.ascii_letters + " .1"
            return own if self.style in ("own", "near") else self.chance.choice(others)
        if isinstance(own, float):
            return self.fraction(own)
        if data.ndim and ((data == 0) | (data == 1)).all():
            return self.chance.randint(0, 1)
        return self.whole(int(own), is_count=not data.ndim)

    def whole(self, own: int, is_count: bool) -> int:
        """A lone whole number is often a count or an index, so it stays small."""
        if self.style == "edges":
            return self.chance.choice([0, 0, 1, -1, -1, -2, self.size + 1])
        if self.style == "own" and (not is_count or abs(own) <= MOST_KEPT * self.progress):
            return own
        most = 2 if self.style == "few" else self.size
        return self.chance.randint(1, most) * (-1 if own < 0 else 1)

    def fraction(self, own: float) -> float:
        """Most are multiples of 0.25. Those add up without rounding, so their ties are exact."""
        if self.style == "edges":
            return self.chance.choice([0.0, 0.0, -1.0, 0.5, *TIES])
        if self.style == "own":
            return own
        if self.style == "few":
            return float(self.chance.randint(0, 2))
        return self.chance.randint(-self.size, 4 * self.size) / 4


class _OrdinaryMaker(_Maker):
    decimals: int

    def length(self, old: int) -> int:
        more = self.chance.choice([0, self.chance.randint(1, LONGEST)])
        return self.lengths.setdefault(old, min(old, MOST_KEPT) + more)

    def item(self, data: Data) -> float | str:
        if data.dtype.kind == "U":
            return super().item(data)
        low, high = data.min().item(), data.max().item()
        if not data.ndim:  # a lone number may be a count, which must not outgrow the arrays
            low, high = sorted([high - high // 2 if isinstance(high, int) else high / 2, high])
        if data.dtype != float:
            return self.chance.randint(low, high)
        return float(min(max(round(self.chance.uniform(low, high), self.decimals), low), high))


def changed(arguments: Sequence[T], change: Callable[[Data], Data]) -> tuple[T, ...]:
    """`arguments`, with `change` applied to each ndarray and number in them, however nested."""

    def rebuilt(a: Any) -> Any:
        if type(a) in (list, tuple):
            return type(a)(map(rebuilt, a))
        if isinstance(a, np.ndarray | float | int):
            return np.array(change(np.asarray(a)))[()]
        if not isinstance(a, Array):
            return a
        if not a.ragged:
            return Array(change(a.data), a.levels)
        return pack([rebuilt(item) for item in a.items()], a.shape) if a.size else a

    return tuple(map(rebuilt, arguments))
