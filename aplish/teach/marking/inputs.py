"""The inputs on which a port is tried."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...core.arrays import Data
from ...more.compare import leaves
from ...translate.trials.arguments import Arrays, changed, variations

VARIED = 250  # inputs that are like the example
SPRINKLED = 200  # more of those, with the listing's own constants among their items
SHIFTED = 30  # and more, with OFFSET added to their numbers
OFFSET = 10**9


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
