"""Shows what rounding does to an answer, by changing the last bits of numbers and asking again.

`aplish check` and `translate --numpy` both judge by this. `+/0.1 0.2 ¯0.3` is about 3E¯17, and
other last bits give it other digits, so a port may say 0. They leave the digits of `3×1.602E¯19`
as they are, so there a port that says 0 is wrong.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array, Data
from ..more.compare import close, leaves, same, scale_of
from . import steps
from .arguments import changed
from .runner import Observer

WAYS = (1, -1, 2, -2)  # in which arguments are nudged, to find a jump
MOST_RERUNS = 16  # to find cancellation; the first one nearly always shows it
CANCELLING = set("+-|○⍟⌹⊥")  # the functions in which the leading digits of numbers can cancel

# Takes arguments and a seed. Gives the reference's answer when what it adds is `shaken`, or None.
Rerun = Callable[[Any, int], Any]


def agrees(
    expected: Any, actual: Any, arguments: Sequence[Any], rerun: Rerun, *, unwrap: bool = False
) -> bool:
    """Whether each number is right in its first nine digits, or is shown to have lost them.

    A number that changes in a rerun is what cancellation has left. It need only be right to within
    the rounding of the data.
    """
    if same(expected, actual, unwrap=unwrap):
        return True
    if not same(expected, actual, scale_of(*arguments, expected), unwrap=unwrap):
        return False
    unexplained = ~close(_numbers(expected), _numbers(actual))
    usual = _numbers(rerun(arguments, 0))
    for seed in range(1, MOST_RERUNS + 1):
        other = _numbers(rerun(arguments, seed))
        if len(other) == len(usual) == len(unexplained):
            unexplained &= close(usual, other)
        if not unexplained.any():
            return True
    return False


def turns_on_rounding(
    expected: Any, arguments: Sequence[Array], rerun: Rerun, keep: Callable[[Data], Any] = np.isnan
) -> bool:
    """Whether the answer jumps with the last bits of the arguments, as it may at a tie."""
    others = (rerun(nudged(arguments, way, keep), 0) for way in WAYS)
    return not all(agrees(expected, other, arguments, rerun) for other in others)


def nudged(
    values: Sequence[Any], way: int, keep: Callable[[Data], Any] = np.isnan
) -> tuple[Any, ...]:
    """The floats, but for those to `keep`, with other last bits. Equal ones stay equal.

    Each `way` moves them differently, and its negative moves each in the other direction.
    """

    def nudge(data: Data) -> Data:
        if data.dtype != float:
            return data
        places = (data.view(np.int64) % (97 + abs(way)) % 17 - 8) * np.sign(way)
        return _moved(data, np.where(keep(data), 0, places))

    return changed(values, nudge)


def shaken(values: Sequence[Any], seed: int) -> tuple[Any, ...]:
    """The numbers with random last bits, so that even equal ones part. Seed 0 changes nothing.

    Integers cancel too, but a count must stay whole. So only the even seeds change them.
    """
    chance, kinds = np.random.default_rng(seed), "f" if seed % 2 else "fi"

    def shake(data: Data) -> Data:
        if data.dtype.kind not in kinds:
            return data
        return _moved(data.astype(float), chance.integers(-8, 9, data.shape))

    return changed(values, shake if seed else np.copy)


def _moved(data: Data, places: Any) -> Data:
    """Each float, moved by so many units in its last place. 0 and the very largest stay."""
    moves = (data != 0) & (abs(data) < 1e308)
    return np.asarray(data + places * np.spacing(data, out=np.zeros_like(data), where=moves))


class Shaker(Observer):
    """Unless `seed` is 0, shakes the arguments of each function in which digits can cancel."""

    seed = 0

    def given(self, step: steps.Apply, side: int, argument: Any) -> Any:
        if self.seed and _can_cancel(step.function):
            return shaken([argument], self.seed + 100 * side)[0]  # so that x-x changes too
        return argument


def _can_cancel(f: steps.Function | steps.Step) -> bool:
    match f:
        case steps.Primitive(_, function) | steps.Along(_, steps.Primitive(_, function)):
            return function.spec.glyph in CANCELLING
        case steps.Derived(_, _, operands):
            return any(map(_can_cancel, operands))
    return False


def _numbers(answer: Any) -> Data:
    return np.array([x for x in leaves(answer) if not isinstance(x, str)], float)
