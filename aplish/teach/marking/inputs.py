"""The inputs on which a port is tried, and simpler forms of one on which it fails."""

import functools
import itertools
import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Array, Data
from ...more.compare import leaves
from ...translate.trials.arguments import changed, variations

Arrays = tuple[Array, ...]

VARIED = 250  # inputs that are like the example
SPRINKLED = 200  # more of those, with the listing's own constants among their items
SHIFTED = 30  # and more, with OFFSET added to their numbers
OFFSET = 10**9


class Axis(NamedTuple):
    """Axes that have one length in the example count as one axis, and are shortened together."""

    usual: int  # its length in the example
    length: int  # and in this input


def ordinary(example: Arrays, constants: Sequence[float | str]) -> Iterator[Arrays]:
    """Variations on the example, then more that hold the `constants`: `v≥60` needs a 60."""
    yield from variations(example, VARIED)
    pool = _Pool(example, constants)
    for arguments in variations(example, SPRINKLED, seed=1):
        yield changed(arguments, pool.sprinkled)


def shifted(example: Arrays) -> Iterator[Arrays]:
    """Variations far from 0. Lone whole numbers and Booleans stay as they are."""

    def shift(data: Data) -> Data:
        is_measured = data.dtype.kind == "f" or (data.dtype.kind == "i" and data.ndim)
        return data + OFFSET if is_measured and not _is_boolean(data) else data

    for arguments in variations(example, SHIFTED, seed=2):
        yield changed(arguments, shift)


def simpler(arguments: Arrays, example: Arrays) -> Iterator[Arrays]:
    """The arguments with one item less, and then with one number made 0 or 1."""
    for axis in axes(arguments, example):
        for i in range(axis.length):
            yield without(i, axis, arguments, example)
    distinct = dict.fromkeys(leaves(arguments))
    numbers = [x for x in distinct if not isinstance(x, str) and x not in (0, 1)]
    for old, new in itertools.product(numbers, (0, 1)):
        simplest = changed(arguments, functools.partial(_replaced, old, new))
        yield simplest
        for i in range(len(arguments)):
            yield (*arguments[:i], simplest[i], *arguments[i + 1 :])


def axes(arguments: Arrays, example: Arrays) -> list[Axis]:
    return list(dict.fromkeys(itertools.chain(*map(_axes, arguments, example))))


def without(i: int, axis: Axis, arguments: Arrays, example: Arrays) -> Arrays:
    """The arguments without item `i` of `axis`, wherever they have that axis."""

    def shortened(a: Array, model: Array) -> Array:
        data = a.data
        for j, own in enumerate(_axes(a, model)):
            data = np.delete(data, i, j) if own == axis else data
        return a.like(data)

    return tuple(map(shortened, arguments, example))


def _axes(a: Array, model: Array) -> Iterator[Axis]:
    return map(Axis, model.data.shape, a.data.shape)


def _replaced(old: float, new: int, data: Data) -> Data:
    return np.where(data == old, new, data) if data.dtype.kind in "if" else data


def _is_boolean(data: Data) -> bool:
    return data.dtype.kind in "bi" and bool(np.isin(data, (0, 1)).all())


class _Pool:
    """Values that matter to a listing: its constants, the example's, and their neighbours."""

    def __init__(self, example: Arrays, constants: Sequence[float | str]) -> None:
        own = list(dict.fromkeys(leaves(example)))[:20]
        self.letters = "".join(c for c in (*constants, *own) if isinstance(c, str))
        self.own = [x for x in own if not isinstance(x, str)]
        most = max([1000, *(10 * abs(x) for x in self.own)])  # more might be used as a length
        self.numbers = [c for c in constants if not isinstance(c, str) and abs(c) <= most]
        self.chance = random.Random(0)

    def sprinkled(self, data: Data) -> Data:
        """`data`, with most of its items replaced from the pool."""
        if data.ndim and _is_boolean(data):
            return data
        items = [
            self._like(item) if self.chance.random() < 0.6 else item
            for item in data.ravel().tolist()
        ]
        return np.array(items, data.dtype).reshape(data.shape)

    def _like(self, item: Any) -> Any:
        one_of = self.chance.choice
        if isinstance(item, str):
            return one_of(self.letters or item)
        near = one_of(one_of([self.numbers, self.own]) or [item])
        if abs(near) >= 2**50:
            return item
        anywhere = self.chance.randint(0, int(2 * abs(near)) + 1)
        return one_of([near, near, near, near + 1, near - 1, near * item, anywhere])
