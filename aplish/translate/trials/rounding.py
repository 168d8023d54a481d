"""Shows what rounding does to an answer, by changing the last bits of numbers and asking again.

`aplish check` and `translate --numpy` both judge by this. `+/0.1 0.2 ¯0.3` is about 3E¯17, and
other last bits give it other digits, so a port may say 0. They leave the digits of `3×1.602E¯19`
as they are, so there a port that says 0 is wrong.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...core.arrays import Array, Data
from ...more.compare import close, leaves, same, scale_of
from .arguments import changed

WAYS = (1, -1, 2, -2)  # the four patterns in which `turns_on_rounding` nudges the arguments
MOST_RERUNS = 16  # to find cancellation; the first one nearly always shows it
MARGIN = 10  # a port's number may be out by this many times as much as a rerun moves it

# `rerun(arguments, seed)` runs the reference again, with other last bits in the numbers that it
# adds and subtracts. It gives the answer, or None if there is none. Seed 0 changes nothing.
Rerun = Callable[[Any, int], Any]


def _keep_none(data: Data) -> bool:
    return False


def agrees(
    expected: Any, actual: Any, arguments: Sequence[Any], rerun: Rerun, *, unwrap: bool = False
) -> bool:
    """Whether each number is right in its first nine digits, or is shown to have lost them.

    A number that moves in a rerun has lost digits by cancellation, and may be out by about as much
    as it moves. If it has lost them all, it need only be right to the rounding of the data.
    With `unwrap`, a vector of one item counts as that item.
    """
    if same(expected, actual, unwrap=unwrap):
        return True
    scale = scale_of(*arguments, expected)
    # No rerun excuses more than the rounding of the data, or of a constant such as the 1 in 1-2○x.
    if not same(expected, actual, scale + 1, unwrap=unwrap):
        return False
    wanted, given, usual = map(_numbers, (expected, actual, rerun(arguments, 0)))
    is_right = close(wanted, given)
    for seed in range(1, MOST_RERUNS + 1):
        other = _numbers(rerun(arguments, seed))
        if len(other) == len(usual) == len(wanted):
            moved = abs(other - usual)
            is_lost = moved > abs(usual)
            is_right |= close(wanted, given, scale * is_lost, margin=MARGIN * moved)
        if is_right.all():
            return True
    return False


def turns_on_rounding(
    expected: Any,
    arguments: Sequence[Array],
    rerun: Rerun,
    keep: Callable[[Data], Any] = _keep_none,
) -> bool:
    """Whether the answer jumps with the last bits of the arguments, as it may at a tie."""
    others = (rerun(nudged(arguments, way, keep), 0) for way in WAYS)
    return not all(agrees(expected, other, arguments, rerun) for other in others)


def is_noise(expected: Any, actual: Any, arguments: Sequence[Array], rerun: Rerun) -> bool:
    """Whether the answer scatters as far as `actual`, as when the huge terms of a series cancel.

    A number that scatters is different in each rerun. One that jumps at a tie has only two values.
    """
    found = [_numbers(x) for x in (expected, actual, rerun(arguments, 1), rerun(arguments, 3))]
    if len(set(map(len, found))) > 1:
        return False
    wanted, given, first, second = found
    scatters = (wanted != first) & (wanted != second) & (first != second)
    moved = scatters * (abs(first - wanted) + abs(second - wanted))
    return bool(scatters.any() and close(wanted, given, margin=MARGIN * moved).all())


def nudged(
    values: Sequence[Any], way: int, keep: Callable[[Data], Any] = _keep_none
) -> tuple[Any, ...]:
    """`values`, with other last bits in their floats. Floats that were equal stay equal.

    Each `way` moves them differently, and `-way` moves each one in the opposite direction.
    `keep` gives a mask of the floats that must not move.
    """

    def nudge(data: Data) -> Data:
        if data.dtype != float:
            return data
        scrambled = data.view(np.int64) % (97 + abs(way))  # which depends on the value alone
        places = (scrambled % 17 - 8) * np.sign(way)  # from -8 to 8
        return _moved(data, np.where(keep(data), 0, places), data)

    return changed(values, nudge)


def shaken(values: Sequence[Any], seed: int, *, by_largest: bool = False) -> tuple[Any, ...]:
    """`values`, with random last bits, so that even equal numbers differ. Seed 0 changes nothing.

    Integers cancel too, but a count must stay whole. So only the even seeds change integers.
    With `by_largest`, every number of an array, even 0, moves by the last bits of the largest.
    """
    chance = np.random.default_rng(seed)
    kinds = "f" if seed % 2 else "fi"

    def shake(data: Data) -> Data:
        if data.dtype.kind not in kinds:
            return data
        floats = data.astype(float)
        places = chance.integers(-8, 9, data.shape)
        return _moved(floats, places, abs(floats).max(initial=0) if by_largest else floats)

    return changed(values, shake if seed else np.copy)


def _moved(data: Data, places: Any, sizes: Any) -> Data:
    """`data`, plus `places` units in the last place of `sizes`. A size of 0 or 1E308 adds none."""
    moves = (sizes != 0) & (abs(sizes) < 1e308)
    return np.asarray(data + places * np.spacing(sizes, out=np.zeros_like(data), where=moves))


def _numbers(answer: Any) -> Data:
    return np.array([x for x in leaves(answer) if not isinstance(x, str)], float)
