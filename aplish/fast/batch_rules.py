"""What each primitive does when an argument is a Batch. Read `batches` first.

A rule is called as `rule(f, leading, *arguments)`. `leading` is the shape of the array that Each
is looping over, and so the first axes of the data behind each Batch: in `⌽¨(1 2 3)(4 5 6)` it
is (2,). The rule returns what the whole of `f¨` would, or raises `Unbatchable`.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array, Shape, array, form
from ..core.declare import Function, Spec, spec_of
from ..core.errors import APLError
from ..core.scalars import close, conform
from ..core.settings import IO
from ..more.axis import axis_of
from . import folds, lookups
from .arithmetic import overflowed
from .batches import Batch, Unbatchable, each_as_batch, takes_batches
from .constructors import regular
from .deferred import store_of

Rule = Callable[..., Array]


def rule_for(function: Any, rule: Rule) -> Callable[..., Array | None]:
    """The accelerator that gives `function` a `rule` for batches."""

    def accelerator(spec: Spec, a: Array, b: Array | None, axis: Array | None) -> Array | None:
        if type(a) is not Batch and type(b) is not Batch:
            return None
        f = function(*spec.operands, axis=spec.axis) if spec.operands else function
        arguments = [a] if b is None else [a, b]
        return _applied(rule, f, arguments, **{} if axis is None else {"axis": axis})

    return accelerator


def _applied(rule: Rule, f: Any, arguments: Sequence[Array], **axis: Array) -> Array:
    """Run a rule, and give its result as a Batch of the same Each as its arguments."""
    first, *others = [x for x in arguments if isinstance(x, Batch)]
    _need(all(x.tag is first.tag for x in others))
    try:
        return Batch(rule(f, first.whole.shape, *arguments, **axis), first.tag)
    except APLError:  # all the items together may pass a limit that none passes alone
        raise Unbatchable from None


def _need(condition: object) -> None:
    if not condition:
        raise Unbatchable


def _unbatched(a: Array) -> Array:
    """The array of all the items that a Batch stands for. Any other array is enclosed, as `⊂a`."""
    if isinstance(a, Batch):
        return a.whole
    _need(not a.ragged)
    return Array(a.data, (0, *a.levels)) if a.depth else a


def _all_items(a: Array, leading: Shape) -> Array:
    """As `_unbatched`, but an array that is not a Batch is repeated, once for each item."""
    return a.whole if isinstance(a, Batch) else _unbatched(a).stretched(leading)


def pervading(f: Function, leading: Shape, *arguments: Array, **axis: Array) -> Array:
    _need(not axis)
    wholes = list(map(_unbatched, arguments))
    result = f(*wholes)
    _need(not overflowed(f.spec, store_of(result), store_of(wholes[0]), store_of(wholes[-1])))
    return result


def of_each_leaf(f: Function, leading: Shape, left: Array, a: Array) -> Array:
    """For a function that pervades its right argument only."""
    _need(not isinstance(left, Batch))
    return f(left, _unbatched(a))


def rearranging(f: Any, leading: Shape, *arguments: Array, **axis: Array) -> Array:
    """For a function that moves the items of its right argument, and does not look inside them."""
    *left, a = arguments
    _need(Batch not in map(type, left))
    return _batch_outside(f(*left, _batch_inside(a, leading), **axis), leading, len(a.levels))


def pairing(f: Function, leading: Shape, a: Array, b: Array, **axis: Array) -> Array:
    """As `rearranging`, for a function of the items of both arguments, if they are equally deep."""
    _need(len(a.levels) == len(b.levels))
    return _batch_outside(_with_batches_inside(f, leading, a, b, **axis), leading, len(a.levels))


def inner(f: Function, leading: Shape, a: Array, b: Array) -> Array:
    _need(a.depth == b.depth == 1 and a.size and b.size and a.shape[-1] == b.shape[0])
    product = _with_batches_inside(f, leading, a, b)
    return _batch_outside(Array(product.data, (product.rank, len(leading))), leading, 1)


def _with_batches_inside(f: Function, leading: Shape, a: Array, b: Array, **axis: Array) -> Array:
    """`f` of the `_batch_inside` of each argument. Any operands must be scalar functions."""
    _need(all(spec_of(g).kernel for g in f.spec.operands))
    x, y = _batch_inside(a, leading), _batch_inside(b, leading)
    _need(not f.spec.operands or (x.data.size and y.data.size))
    result = f(x, y, **axis)
    _need(not overflowed(f.spec, result.data, x.data, y.data))
    return result


def scanning(f: Function, leading: Shape, *arguments: Array) -> Array:
    data = _unbatched(arguments[-1]).data
    operand = spec_of(f.spec.operands[0])
    _need(operand.kernel and data.size)
    result = rearranging(f, leading, *arguments)
    _need(not overflowed(operand, result.data, data, data))
    return result


def _batch_inside(a: Array, leading: Shape) -> Array:
    """Move the leading axes innermost: a Batch of `(1 2 3)(4 5 6)` becomes `(1 4)(2 5)(3 6)`.

    That has the shape of one item, so `⌽` or `2↑` of it does the work for all the items.
    """
    data = _all_items(a, leading).data
    rank = len(leading)
    return regular(data.transpose(*range(rank, data.ndim), *range(rank)), (*a.levels, rank))


def _batch_outside(a: Array, leading: Shape, levels: int) -> Array:
    """Undo `_batch_inside`, on a result whose items are to have so many `levels`."""
    _need(not a.ragged and len(a.levels) == levels + 1 and a.levels[-1] == len(leading))
    split = a.data.ndim - len(leading)
    data = a.data.transpose(*range(split, a.data.ndim), *range(split))
    return regular(data, (len(leading), *a.levels[:-1]))


def reduce(f: Function, leading: Shape, a: Batch) -> Array:
    along = axis_of(f.spec.axis, a.rank)
    if not a.rank:
        _need(f.spec.axis is None)
        return a.whole
    data = folds.reduced(spec_of(f.spec.operands[0]), a.whole, len(leading) + along)
    _need(data is not None)
    return regular(data, (len(leading), a.rank - 1, *a.levels[1:]))


def each(f: Function, leading: Shape, *arguments: Array) -> Array:
    """An Each within an Each: the axes that it loops over join the leading ones."""
    shape = conform(arguments[0].shape, arguments[-1].shape)
    _need(0 not in shape)
    merged = []
    for a in arguments:
        if isinstance(a, Batch) or a.size > 1:
            view = leading + (a.shape if a.shape == shape else (1,) * len(shape))
            data = _all_items(a, leading).data.reshape(view + a.cell)
            a = Array(data, (len(view), *a.levels[1:])).stretched(leading + shape)
        else:
            a = a.reshaped(())
        merged.append(a)
    _need(takes_batches(f))
    result = each_as_batch(f.spec.operands[0], merged, leading + shape)
    _need(not result.ragged)
    return Array(result.data, (len(leading), len(shape), *result.levels[1:]))


def enclose(f: Function, leading: Shape, a: Batch, **axis: Array) -> Array:
    if not axis:
        return Array(a.whole.data, (len(leading), 0, *a.levels))
    _need(a.rank)
    return _batch_outside(f(_batch_inside(a, leading), **axis), leading, len(a.levels) + 1)


def disclose(f: Function, leading: Shape, a: Batch, **axis: Array) -> Array:
    _need(not axis)
    return Array(a.whole.data, (len(leading), sum(a.levels[:2]), *a.levels[2:]))


def first(f: Function, leading: Shape, a: Batch) -> Array:
    _need(a.size)
    data = a.whole.data[(slice(None),) * len(leading) + (0,) * a.rank]
    return Array(data.copy(), (len(leading), *a.levels[1:]))


def enlist(f: Function, leading: Shape, a: Batch) -> Array:
    return Array(a.whole.data.reshape((*leading, math.prod(a.shape + a.cell))), (len(leading), 1))


def match(f: Function, leading: Shape, a: Array, b: Array) -> Array:
    x, y = _unbatched(a), _unbatched(b)
    if not lookups.have_one_item_form(x, y):
        return Array(np.zeros(leading, bool))
    return Array(close(x.data, y.data).all(tuple(range(-len(x.cell), 0))))


def index_of(f: Function, leading: Shape, items: Array, wanted: Array) -> Array:
    _need(items.rank <= 1 and items.size and lookups.have_one_item_form(items, wanted))
    width = math.prod(items.cell)
    x, y = (_all_items(a, leading).data.reshape((*leading, a.size, width)) for a in (items, wanted))
    _need(min(items.size, wanted.size) <= 64)  # or else it is quicker to sort, item by item
    places = lookups.compare_all(x, y).reshape(leading + wanted.shape)
    return regular(places + IO.get(), (len(leading), wanted.rank))


def grade_up(f: Function, leading: Shape, a: Batch) -> Array:
    _need(a.rank and a.depth == 1 and a.size)
    order = lookups.row_order(a.whole.data.reshape((*leading, len(a), -1)))
    return Array(order + IO.get(), (len(leading), 1))


def brackets(a: Array, indices: Sequence[Any]) -> Array | None:
    if Batch in map(type, indices):
        _need(a.rank == len(indices) == 1)
        return _applied(_indexed, None, [a, *indices])
    if type(a) is Batch:
        return _applied(rearranging, lambda x: x[tuple(indices)], [a])
    return None


def _indexed(f: None, leading: Shape, a: Array, index: Batch) -> Array:
    _need(index.depth <= 1 and index.whole.data.dtype.kind == "i")
    places = index.whole.data - IO.get()
    _need(((places >= 0) & (places < a.size)).all())
    rows = np.indices(leading + (1,) * index.rank, sparse=True)[: len(leading)]
    data = _all_items(a, leading).data[(*rows, places)]
    return Array(data, (len(leading), index.rank, *a.levels[1:]))


def strand(value: Any) -> Array | None:
    """A list such as `⍵ 1 ⍵`, in which there is a Batch."""
    if type(value) not in (list, tuple) or Batch not in map(type, value):
        return None
    return _applied(_side_by_side, None, list(map(array, value)))


def _side_by_side(f: None, leading: Shape, *items: Array) -> Array:
    wholes = [_all_items(x, leading) for x in items]
    _need(len(set(map(form, wholes))) == 1)
    data = np.stack([x.data for x in wholes], len(leading))
    return Array(data, (len(leading), 1, *wholes[0].levels[1:]))
