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
    if a.has_parts and a.size:
        return pack([roll(item) for item in a.items()], a.shape)
    require(not (a.text or a.ragged) or not a.data.size, "DOMAIN", "numbers are needed")
    sides = integers(a.data)
    require((sides > 0).all(), "DOMAIN", "a die needs at least one side")
    links = next_links(sides.size).reshape(sides.shape)
    # This is `sides * links // MODULUS`, in two parts so that no product overflows.
    rolled = sides // MODULUS * links + sides % MODULUS * links // MODULUS
    return Array(rolled + IO.get(), a.levels)


def next_links(count: int) -> Data:
    """Advance the random link ⎕RL so many times, and return each value that it takes."""
    links = np.array([RL.get()])
    step = MULTIPLIER  # multiplying by this advances a link len(links) times
    while len(links) <= count:  # each pass doubles the run of links
        links = np.append(links, links * step % MODULUS)
        step = step * step % MODULUS
    RL.set(int(links[count]))
    return links[1 : count + 1]


@contextmanager
def stacked_deal(indices: Sequence[int] | None) -> Iterator[None]:
    """Make `k?n` return these `indices`, counted from 1, instead of random ones.

    This replays a run from another APL system, which would deal differently.
    """
    token = STACKED_DEAL.set(indices)
    try:
        yield
    finally:
        STACKED_DEAL.reset(token)
