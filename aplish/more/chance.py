"""Roll, and a way to replay another system's Deal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from ..core.arrays import Array, Data, integers, pack
from ..core.declare import primitive
from ..core.errors import require
from ..core.functions import MODULUS, MULTIPLIER
from ..core.settings import IO, RL, STACKED_DEAL


@primitive("?", "?6 6", pure=False)
def roll(a: Array) -> Array:
    """Roll: a random index up to each number. It follows APL2's ⎕RL, and NumPy does not."""
    if a.ragged and a.size:
        return pack([roll(item) for item in a.items()], a.shape)
    require(not a.text or not a.data.size, "DOMAIN", "numbers are needed")
    sides = integers(a.data) if a.data.size else np.zeros(a.data.shape, np.int64)
    require((sides > 0).all(), "DOMAIN", "a die needs at least one side")
    links = next_links(sides.size).reshape(sides.shape)
    return Array(sides // MODULUS * links + sides % MODULUS * links // MODULUS + IO.get(), a.levels)


def next_links(count: int) -> Data:
    """Step ⎕RL so many times, and give its values."""
    links, step = np.array([RL.get()]), MULTIPLIER
    while len(links) <= count:  # each pass doubles the run of links
        links, step = np.append(links, links * step % MODULUS), step * step % MODULUS
    RL.set(int(links[count]))
    return links[1 : count + 1]


@contextmanager
def stacked_deal(hand: Sequence[int] | None) -> Iterator[None]:
    """Make Deal give `hand`, counted from 1, so as to replay a run from another APL system."""
    token = STACKED_DEAL.set(hand)
    try:
        yield
    finally:
        STACKED_DEAL.reset(token)
