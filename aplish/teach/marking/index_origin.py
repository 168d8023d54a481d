"""A listing's answers, with their indices counted from 0."""

from collections.abc import Callable

from ...core.arrays import Array
from ...more.compare import as_lists, leaves
from ...translate.trials.arguments import Arrays, changed
from .reference import Reference, Run

SAMPLE = 60  # inputs on which the two origins are compared


def recounter(apl: Reference, runs: list[Run]) -> Callable[[Arrays, Array], Array] | None:
    """A function that takes arguments and the APL's answer, and gives the answer from 0.

    None if the answers need no change. A listing that works in either origin shows which numbers
    are indices: they are 1 less under ⎕IO←0. In any other, every whole number is taken for one.
    """
    if apl.origin == 0:
        return None
    from_0 = apl.altered(apl.source, "⎕IO←0")
    if from_0 is None:
        return _lower_all

    def ask_from_0(arguments: Arrays, answer: Array) -> Array:
        other = from_0.answer(arguments)
        return lowered(answer) if other is None else other

    sample = runs[:: 1 + len(runs) // SAMPLE]
    answers = [(run.answer, from_0.answer(run.arguments)) for run in sample]
    drops = {drop for answer, other in answers for drop in _drops(answer, other)}
    if drops in ({1}, {0, 1}):
        return ask_from_0
    numbers = [x for answer, _ in answers for x in leaves(answer)]
    could_be_indices = all(type(x) is int and x >= 1 for x in numbers)
    if drops <= {0} and not could_be_indices:
        return None
    if all(as_lists(lowered(answer)) == as_lists(answer) for answer, _ in answers):
        return None  # they hold no whole number
    return _lower_all


def _lower_all(arguments: Arrays, answer: Array) -> Array:
    return lowered(answer)


def lowered(answer: Array) -> Array:
    """`answer`, with 1 taken from each whole number."""
    return changed([answer], lambda data: data - 1 if data.dtype.kind == "i" else data)[0]


def _drops(answer: Array, other: Array | None) -> list[int | None]:
    """For each number, how much less it is in `other`: 0, 1, or None for anything else."""
    ours, theirs = leaves(answer), leaves(other)
    if other is None or len(ours) != len(theirs):
        return [None]
    return [
        0 if a == b else 1 if not isinstance(a, str) and a - 1 == b else None
        for a, b in zip(ours, theirs, strict=True)
    ]
