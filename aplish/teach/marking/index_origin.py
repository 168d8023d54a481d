"""A listing's answers, with their indices counted from 0."""

from collections.abc import Callable

from ...core.arrays import Array
from ...more.compare import as_lists, leaves
from ...translate.trials.arguments import changed, variations
from .inputs import Arrays
from .reference import Reference

SAMPLE = 60


def recounter(apl: Reference) -> Callable[[Arrays, Array], Array] | None:
    """What turns the answer to some arguments into one from 0; None if it holds no indices.

    A listing that works in either origin shows which numbers are indices: they are 1 less under
    ⎕IO←0. In any other, every whole number is taken for one.
    """
    from_0 = apl.altered(apl.source, "⎕IO←0")
    if apl.origin == 0 or from_0 is None:
        return None if apl.origin == 0 else lambda _, answer: lowered(answer)
    sample = [apl.arguments, *variations(apl.arguments, SAMPLE)]
    answers = [(answer, from_0.answer(a)) for a in sample if (answer := apl.answer(a)) is not None]
    drops = {drop for answer, other in answers for drop in _drops(answer, other)}
    if drops in ({1}, {0, 1}):
        return lambda arguments, answer: _or(from_0.answer(arguments), answer)
    numbers = [x for answer, _ in answers for x in leaves(answer)]
    if drops <= {0} and not all(type(x) is int and x >= 1 for x in numbers):
        return None
    if all(as_lists(lowered(answer)) == as_lists(answer) for answer, _ in answers):
        return None
    return lambda _, answer: lowered(answer)


def lowered(answer: Array) -> Array:
    """`answer`, with 1 taken from each whole number."""
    return changed([answer], lambda data: data - 1 if data.dtype.kind == "i" else data)[0]


def _drops(answer: Array, other: Array | None) -> list[int | None]:
    """For each number, 0 if the other is the same, 1 if it is 1 less, or else None."""
    ours, theirs = leaves(answer), leaves(other)
    if other is None or len(ours) != len(theirs):
        return [None]
    return [
        0 if a == b else 1 if not isinstance(a, str) and a - 1 == b else None
        for a, b in zip(ours, theirs, strict=True)
    ]


def _or(answer: Array | None, from_1: Array) -> Array:
    return lowered(from_1) if answer is None else answer
