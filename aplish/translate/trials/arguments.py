"""Other arguments like an example's, on which to compare two versions of a function.

They keep the example's ranks, nesting and kinds. Their lengths and values change.
"""

import math
import random
import string
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from ...core.arrays import Array, Data, Shape, pack
from ...more.compare import leaves
from ...more.dyalog.records import RecordScalar

T = TypeVar("T")
Arrays = tuple[Array, ...]

SHORT = 9  # most axes have no more items than this
MOST_KEPT = 300  # an axis longer than this is always shortened
FIELDS = 4  # an axis that is no longer than this may hold the fields of a record
STYLES = (  # of the values
    "small",  # from 1 to 9; or letters like the example's
    "few",  # so few different values that there are ties
    "own",  # the example's own values, rearranged
    "edges",  # zeros, negative numbers, counts past the end, and near ties
    "spread",  # anywhere in the example's range
    "wide",  # of any size up to ten times the example's; or any printable character
    "constants",  # the listing's own, and their neighbours: `v≥60` needs a 60
    "close",  # within a few percent of each other
    "edges",  # again, since they find most
)
TIES = (0.3, 0.1 + 0.2, 0.6, 0.1 * 6, 1.0, 1 - 2**-53)  # in pairs that only ⎕CT makes equal
ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
PRINTABLE = "".join(ALPHABETS) + string.punctuation + " " * 8


class Maker:
    """Makes one set of arguments. As `progress` goes from 0 to 1, the sets grow.

    A long vector has up to `longest` items, and so has a large matrix.

    >>> from aplish import array
    >>> maker = Maker(random.Random(0), "small", progress=1)
    >>> maker.like(array([1, 2])).shape == maker.like(array([0.5, 4])).shape
    True
    """

    def __init__(
        self,
        chance: random.Random,
        style: str,
        progress: float,
        longest: int = SHORT,
        constants: Sequence[float | str] = (),
    ) -> None:
        self.chance, self.style, self.longest = chance, style, longest
        self.numbers = [c for c in constants if not isinstance(c, str)]
        self.letters = "".join(c for c in constants if isinstance(c, str))
        self.size = 2 + round(progress * (SHORT - 2))  # the greatest short length, or small number
        self.digits = chance.choice([1, 2, 2, 3, 3, 15])  # real data is mostly rounded
        self.density = chance.choice([0.1, 0.3, 0.5, 0.5, 0.9])  # of the 1s among Booleans
        self.stickiness = 0.85 if chance.random() < 0.1 else 0  # the odds that a run goes on
        self.ties_axes = chance.random() < 0.85  # whether the lengths that are equal stay equal
        self.keeps_shape = chance.random() < 0.15
        self.keeps_fields = chance.random() < 0.6
        self.lengths: dict[int, int] = {}  # for each length in the example, the new one

    def like(self, model: Array) -> Array:
        if model.ragged:
            return self.ragged(model) if model.size else model
        data = model.data
        shape = tuple(self.length(n, data.ndim) for n in data.shape)
        if not data.size:  # it has no item to imitate
            data = np.array(["a" if model.text else 2])
        items = [self.item(self.fields(data, shape, at)) for at in np.ndindex(shape)]
        for i in range(1, len(items)):
            if self.chance.random() < self.stickiness:
                items[i] = items[i - 1]
        dtype = np.int64 if model.data.dtype == bool else model.data.dtype
        return Array(np.array(items, dtype).reshape(shape), model.levels)

    def fields(self, data: Data, shape: Shape, at: Shape) -> Data:
        """The items of `data` to imitate `at` a place. A date's second number is a month."""
        if not self.keeps_fields or data.dtype.kind == "U":
            return data
        places = zip(at, shape, data.shape, strict=False)
        index = [i if new == old <= FIELDS else slice(None) for i, new, old in places]
        return data if is_boolean(data) else data[*index, ...]

    def length(self, old: int, rank: int) -> int:
        """The new length for an axis of length `old`, in an array with `rank` axes."""
        if old not in self.lengths or not self.ties_axes:
            luck = self.chance.random()
            if old <= MOST_KEPT and (self.keeps_shape or luck < 0.15):
                new = old
            elif luck < 0.45 and (longest := self.longest ** (1 / rank)) > SHORT:
                leaning = self.chance.random() ** 2  # towards the shorter ones
                new = round(SHORT * (longest / SHORT) ** leaning)
            else:
                new = self.chance.randint(int(luck < 0.9), self.size)  # now and then it is empty
            self.lengths[old] = new
        return self.lengths[old]

    def ragged(self, model: Array) -> Array:
        """A record such as `'name' 3 (1 2)` keeps its items' places. A list of words may grow."""
        items = model.items()
        if not _are_alike(items) or self.chance.random() < (0.8 if len(items) == 2 else 0.3):
            return pack([self.like(item) for item in items], model.shape)
        shape = tuple(self.length(n, model.rank + 1) for n in model.shape)
        # A length that all the example's items share is shared again. Each item draws the others.
        common = set.intersection(*[set(item.data.shape) for item in items])
        kept = {n: self.length(n, 2) for n in sorted(common)}
        outer = self.lengths, self.longest
        made = []
        for _ in range(math.prod(shape)):
            self.lengths, self.longest = dict(kept), SHORT  # so that the items are short
            made.append(self.like(self.chance.choice(items)))
        self.lengths, self.longest = outer
        return pack(made, shape)

    def item(self, data: Data) -> float | str:
        """A number or a character for an array whose example is `data`."""
        places = min(data.size, 3) if self.style == "few" else data.size
        own: float | str = data.flat[self.chance.randrange(places)].item()
        if isinstance(own, str):
            return self.character(own)
        if own in (0, 1) and is_boolean(data):
            return int(self.chance.random() < self.density)
        number = self.number(own, data)
        return number if isinstance(own, float) else max(-(2**62), min(round(number), 2**62))

    def character(self, own: str) -> str:
        choices = {
            "small": next((alphabet for alphabet in ALPHABETS if own in alphabet), own),
            "edges": "aAzZ09 .,",
            "wide": PRINTABLE,
            "constants": self.letters + own,
        }
        return self.chance.choice(choices.get(self.style, own))

    def number(self, own: float, data: Data) -> float:
        """`own` is one of the example's numbers, `data`."""
        chance, is_float = self.chance, isinstance(own, float)
        sign = -1 if own < 0 else 1
        match self.style:
            case "small" if is_float:  # quarters add up without rounding, so their ties are exact
                return sign * chance.randint(1, 4 * self.size) / 4 * min(1, ceiling(data) / 10)
            case "small":
                return sign * chance.randint(1, self.size)
            case "few" if self.density < 0.4:
                return chance.randint(0, 2)
            case "edges":
                return chance.choice([0, 0, 1, -1, -1, -2, *(TIES if is_float else [self.size])])
            case "spread":
                low, high = (data.min(), data.max()) if data.ndim else (own / 2, own)
                return self.rounded(chance.uniform(low, high))
            case "wide":
                most = ceiling(data) * (1 if is_float and chance.random() < 0.97 else 10)
                return sign * self.rounded(most * math.pow(min(1 / most, 0.01), chance.random()))
            case "constants":
                # A much larger one might be used as a length, and a much smaller is a tolerance.
                least, most = ceiling(data) / 1e7, max(1000, 10 * abs(own))
                usable = [c for c in self.numbers if least <= abs(c) <= most or c == 0]
                near = chance.choice([*usable, own])
                others = near + 1, near - 1, near * chance.randint(2, 9)
                return chance.choice([near, near, *others])
            case "close":
                change = chance.randint(-9, 9) / (1000 if is_float else 100)
                return float(data.flat[0]) * (1 + change)
        return own

    def rounded(self, number: float) -> float:
        return float(f"{number:.{self.digits}g}")

    def perturbed(self, arguments: Arrays, example: Arrays) -> Arrays:
        """`arguments`, with one change in one of them.

        Now and then it is first made a copy of the other, so that the two nearly match.
        """
        changing = list(arguments)
        i = self.chance.randrange(len(changing))
        kinds = {(a.levels, a.data.dtype, is_boolean(a.data)) for a in example}
        if len(kinds) == 1 and not example[i].ragged and self.chance.random() < 0.15:
            changing[i] = changing[i - 1]
        others = leaves(changing[:i] + changing[i + 1 :])
        changing[i] = self._changed(changing[i], example[i], others)
        return tuple(changing)

    def _changed(self, a: Array, model: Array, others: list[Any]) -> Array:
        """`others` are the items of the other arguments."""
        if not a.data.size or not model.data.size:
            return a
        chance, is_ragged = self.chance, a.ragged or model.ragged
        items: list[Any] = a.items() if is_ragged else a.data.ravel().tolist()
        i = chance.randrange(len(items))
        j = chance.choice([min(i + 1, len(items) - 1), chance.randrange(len(items))])
        if is_ragged:  # one item is repeated, or changes within itself
            is_repeat = _are_alike(items) and chance.random() < 0.5
            items[i] = items[j] if is_repeat else self._changed(items[i], items[i], [])
            return pack(items, a.shape)

        is_measured = not a.text and not is_boolean(model.data)
        others = [x for x in others if type(x) is type(items[i]) and not is_boolean(model.data)]
        changes = ["redraw"] + ["move"] * 3 * is_measured + ["borrow"] * bool(others)
        match chance.choice(changes + ["repeat", "swap", "sort", "mirror"] * (i != j)):
            case "redraw":
                items[i] = self.item(model.data)
            case "move":
                items[i] = self._moved(items[i])
            case "borrow":  # as a word is found in a text, or a key in a table
                part = others[chance.choice([0, chance.randrange(len(others))]) :][: len(items)]
                items[: len(part)] = part
            case "repeat":
                items[i] = items[j]
            case "swap":
                items[i], items[j] = items[j], items[i]
            case "sort":
                items.sort(reverse=chance.random() < 0.5)
            case "mirror":
                half = len(items) // 2
                items[-half:] = items[:half][::-1]
        return Array(np.array(items, a.data.dtype).reshape(a.data.shape), a.levels)

    def _moved(self, number: float) -> float:
        """A number that is a little larger or smaller."""
        step = number * self.chance.uniform(-1, 1) * self.chance.choice([0.03, 0.3])
        if isinstance(number, float):
            return float(f"{number + step:.3g}")
        return min(number + (round(step) or self.chance.choice([1, -1])), 2**62)


class _OrdinaryMaker(Maker):
    """Makes no axis shorter than the example's, and rounds to decimals, not to digits."""

    def length(self, old: int, rank: int) -> int:
        more = self.chance.choice([0, self.chance.randint(1, SHORT)])
        return self.lengths.setdefault(old, min(old, MOST_KEPT) + more)

    def rounded(self, number: float) -> float:
        """Real data often has only one or two decimals."""
        return round(number, self.digits) or number


def _are_alike(items: list[Array]) -> bool:
    return len({(item.levels, item.text, item.ragged) for item in items}) == 1


def ordinary(example: Arrays, count: int) -> Iterator[Arrays]:
    """Arguments with no edge cases put in: as long as the example's or longer, and in its range."""
    chance = random.Random(0)
    for _ in range(count):
        maker = _OrdinaryMaker(chance, "spread", progress=1)
        maker.stickiness, maker.keeps_fields = 0, False
        yield tuple(map(maker.like, example))


def enlarged(arguments: Arrays) -> Arrays:
    """Larger integers, to see if they overflow. A lone one may be a count, so it grows less."""

    def enlarge(data: Data) -> Data:
        is_small = data.dtype.kind == "i" and 1 < abs(data).max(initial=0) < 100
        return data * (10**4 if data.ndim else 25) if is_small else data

    return changed(arguments, enlarge)


def ceiling(data: Data) -> float:
    """The first power of ten that is above all these numbers: 1 for 0.25, and 100 for 55 72 90."""
    largest = min(float(abs(data).max(initial=0)), 1e300) or 1
    return float(f"1e{math.floor(math.log10(largest)) + 1}")


def is_boolean(data: Data) -> bool:
    """A lone 0 or 1 is taken for a number like any other."""
    return bool(data.ndim and data.dtype.kind in "bi" and ((data == 0) | (data == 1)).all())


def is_lone_integer(a: Array) -> bool:
    return not a.data.ndim and a.data.dtype.kind in "bi"


def changed(arguments: Sequence[T], change: Callable[[Data], Data]) -> tuple[T, ...]:
    """`arguments`, with `change` applied to each ndarray and number in them, however nested."""

    def rebuilt(a: Any) -> Any:
        if type(a) in (list, tuple):
            return type(a)(map(rebuilt, a))
        if isinstance(a, np.ndarray | float | int):
            return np.array(change(np.asarray(a)))[()]
        if not isinstance(a, Array) or isinstance(a, RecordScalar):
            return a
        if not a.ragged:
            return Array(change(a.data), a.levels)
        return pack([rebuilt(item) for item in a.items()], a.shape) if a.size else a

    return tuple(map(rebuilt, arguments))
