"""Makes arguments that show a difference as small and plain as they can be."""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, Data
from ...more.compare import leaves
from .arguments import Arrays, changed


class Axis(NamedTuple):
    """Axes that have one length in the example count as one axis, and are shortened together."""

    usual: int  # its length in the example
    length: int  # and in this input


def shrunk(
    arguments: Arrays, example: Arrays, fails: Callable[[Arrays], bool], most: int
) -> Arrays:
    """The simplest arguments that still fail, of the `most` that are tried."""
    tries = iter(range(most))  # shared by all the rounds
    while True:
        candidates = zip(tries, simpler(arguments, example), strict=False)
        smaller = next((candidate for _, candidate in candidates if fails(candidate)), None)
        if smaller is None:
            return arguments
        arguments = smaller


def simpler(arguments: Arrays, example: Arrays) -> Iterator[Arrays]:
    """The arguments with one item less, and then with one number made 0, 1 or whole."""
    for axis in axes(arguments, example):
        for i in range(axis.length):
            yield without([i], axis, arguments, example)
    distinct = dict.fromkeys(leaves(arguments))
    numbers = [x for x in distinct if not isinstance(x, str) and x not in (0, 1)]
    for old, new in [(x, y) for x in numbers for y in (0, 1, np.round(x).item()) if x != y]:
        simplest = changed(arguments, functools.partial(_replaced, old, new))
        yield simplest
        for i, a in enumerate(arguments):
            if old in leaves(a):
                yield (*arguments[:i], simplest[i], *arguments[i + 1 :])


def axes(arguments: Arrays, example: Arrays) -> list[Axis]:
    return list(dict.fromkeys(itertools.chain(*map(_axes, arguments, example))))


def without(places: list[int], axis: Axis, arguments: Arrays, example: Arrays) -> Arrays:
    """The arguments without these items of `axis`, wherever they have that axis."""
    return _along(axis, lambda data, j: np.delete(data, places, j), arguments, example)


def in_reverse(place: int, arguments: Arrays, example: Arrays) -> Arrays:
    """The arguments, with the vector at `place` reversed, and any that run beside it."""
    return _along(next(_axes(arguments[place], example[place])), np.flip, arguments, example)


def _along(
    axis: Axis, change: Callable[[Data, int], Data], arguments: Arrays, example: Arrays
) -> Arrays:
    def changed_along(a: Array, model: Array) -> Array:
        data = a.data
        for j, own in enumerate(_axes(a, model)):
            data = change(data, j) if own == axis else data
        return a.like(data)

    return tuple(map(changed_along, arguments, example))


def _axes(a: Array, model: Array) -> Iterator[Axis]:
    return map(Axis, model.data.shape, a.data.shape)


def _replaced(old: float, new: float, data: Data) -> Data:
    return np.where(data == old, new, data) if data.dtype.kind in "if" else data
