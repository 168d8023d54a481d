"""Each, without the loop: the operand is called once, on a stand-in for all the items.

In `{+/⍵×⍵}¨(1 2 3)(4 5 6)`, `⍵` is a `Batch`: an Array that says it is a vector of three numbers,
and keeps both items behind it. `×` and `+/` each work on both at once, and give another Batch.

A function that only asks for the shape or the depth, or only calls other primitives, works on a
Batch as it is. `batch_rules` has the primitives that need a rule. Anything else asks for the
Batch's `data`, which raises `Unbatchable`, and Each loops after all.
"""

import math
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np

from ..core import operators
from ..core.arrays import Array, Shape, array, pack
from ..core.declare import Operand, Spec, spec_of
from ..core.errors import APLError
from ..more.axis import axis_of
from .constructors import regular


class Unbatchable(Exception):
    """What was asked of a Batch may differ from item to item."""


class Batch(Array):
    """Stands for any item of the regular array `whole`.

    The Batches of one call of Each share a `tag`, so that those of two calls are never paired.
    """

    def __init__(self, whole: Array, tag: object) -> None:
        if whole.ragged:
            raise Unbatchable
        self.whole = whole
        self.tag = tag
        self.text = whole.text
        self.ragged = False
        self.levels = whole.levels[1:] or (0,)
        self.depth = whole.depth - 1
        self.rank = self.levels[0]
        self.shape = whole.cell[: self.rank]
        self.cell = whole.cell[self.rank :]
        self.size = math.prod(self.shape)

    @property
    def data(self) -> NoReturn:  # type: ignore[override]
        raise Unbatchable

    def reshaped(self, shape: Shape) -> Array:
        data = self.whole.data.reshape(self.whole.shape + shape + self.cell)
        return Batch(Array(data, (self.whole.rank, len(shape), *self.levels[1:])), self.tag)

    def items(self) -> list[Array]:
        leading = self.whole.shape
        levels = (self.whole.rank, *self.levels[1:])
        data = self.whole.data.reshape((*leading, self.size, *self.cell))
        return [Batch(Array(x, levels), self.tag) for x in np.moveaxis(data, len(leading), 0)]


def takes_batches(f: Any) -> bool:
    """Whether a call of `f` changes nothing, so that it may be tried and abandoned."""
    spec = spec_of(f)
    if spec.pure or not spec.operands:
        return spec.pure or getattr(f, "has_no_effects", False)
    return all(takes_batches(g) for g in spec.operands if callable(g))


def _only_item(a: Array) -> Array:
    return regular(a.data.reshape(a.cell), a.levels[1:] or (0,))


def each_as_batch(f: Operand, arguments: Sequence[Array], shape: Shape) -> Array:
    """`f¨` of regular arrays, in one call of `f`. The result has `shape`.

    An argument of a single item is passed as that item, so that `2↑¨a` sees the count 2.
    """
    tag = object()
    items = [Batch(a, tag) if a.shape == shape else _only_item(a) for a in arguments]
    result = array(f(*items))
    if not isinstance(result, Batch):  # it is the same for every item
        return pack([result], ()).stretched(shape)
    if result.tag is not tag:
        raise Unbatchable
    return result.whole


def reduce(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    """Fold all the rows at once, with a Batch for each column, if there are fewer columns."""
    f = spec.operands[0]
    along = axis_of(spec.axis, a.rank)
    if a.rank < 2 or a.ragged or not takes_batches(f) or not 0 < a.shape[along] ** 2 <= a.size:
        return None
    slices = [a.like(data) for data in np.moveaxis(a.data, along, 0)]
    try:
        return each_as_batch(
            lambda *items: operators.fold_items(f, list(items)), slices, slices[0].shape
        )
    except (Unbatchable, APLError):
        return None
