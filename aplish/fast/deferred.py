"""Large results that are described first, and computed only when they are needed.

A `Deferred` is an Array whose numbers are not there yet. It has one of two descriptions of them:

- A `Formula` is scalar arithmetic that has been proved unable to fail. A reduction computes it in
  *blocks*, slices that fit the processor's cache, so `+/¨(x∘.-M)*2` never holds n×k×d numbers.
- A `Selection` is most of the rows of another array, as in `b/X`. A recursion on what is left of
  `X` then holds one copy of it, and not one for each call.

A *store* is either of those, or an ndarray. To *force* a store is to compute all its numbers.
"""

import collections
import contextvars
import functools
import math
import os
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ..core.arrays import Array, Data, Shape
from ..core.errors import MAX_NUMBERS, MAX_VISITS, within_limit
from .constructors import regular

Store: TypeAlias = "Data | Formula | Selection"
Slices = tuple[slice, ...]  # one for each axis
T = TypeVar("T")

LARGE = 2**17  # numbers; a smaller result is quicker to compute at once
BLOCK = 2**18  # numbers in a block, at most
MAX_OPERATIONS = 8  # in a Formula, which is computed again each time that it is reduced
SHORT_ROW = 32  # numbers; shorter rows are quicker to reduce when transposed
THREADS = min(4, os.cpu_count() or 1)
BUFFER = 64  # numbers; with its usual buffer, NumPy copies the short rows that it broadcasts


class Formula:
    """A scalar function, not yet applied, and the stores that it is to be applied to."""

    def __init__(self, kernel: Callable[..., Data], operands: Sequence[Store], dtype: Any) -> None:
        operands = [o.force() if isinstance(o, Formula) and o.is_long else o for o in operands]
        self.recipe: tuple[Callable[..., Data], Sequence[Store]] = kernel, operands
        self.dtype = dtype
        lengths = tuple(map(max, zip(*(o.shape for o in operands), strict=True)))
        self.shape: Shape = within_limit(lengths, MAX_VISITS)
        self.operations: int = 1 + sum(o.operations for o in operands if isinstance(o, Formula))
        self.value: Data | None = None  # once it has been forced

    @property
    def is_long(self) -> bool:
        """Whether it is better forced than computed again. One too large to hold never is."""
        return self.operations >= MAX_OPERATIONS and math.prod(self.shape) <= MAX_NUMBERS

    @property
    def expands(self) -> bool:
        """Whether the result is several times larger than any array that it is made from."""
        size = math.prod(self.shape)
        return all(
            4 * math.prod(o.shape) <= size or (isinstance(o, Formula) and o.expands)
            for o in self.recipe[1]
        )

    def block(self, where: Slices, transposed: bool = False) -> Data:
        """Compute the numbers that lie within one slice of each axis."""
        kernel, operands = self.recipe
        return kernel(*[_block(o, _slices_for(o, where), transposed) for o in operands])

    def force(self) -> Data:
        if self.value is None:
            value = np.empty(within_limit(self.shape), self.dtype)
            blocks = _blocks(self.shape, _axis_to_cut(self.shape))
            _on_threads(lambda where: np.copyto(value[where], self.block(where)), blocks)
            self.value = value
            self.recipe = np.asarray, [value]  # so that the operands can be freed
        return self.value

    def __getitem__(self, where: Slices) -> Store:
        if self.value is not None:
            return self.value[where]
        shape = [len(range(n)[part]) for n, part in zip(self.shape, where, strict=True)]
        if 0 in shape:
            return np.empty(shape, self.dtype)
        kernel, operands = self.recipe
        return Formula(kernel, [o[_slices_for(o, where)] for o in operands], self.dtype)

    def reshape(self, shape: Shape) -> Store:
        """Stay deferred if only axes of length 1 come or go."""
        axes = [i for i, n in enumerate(self.shape) if n != 1]
        if self.value is not None or [self.shape[i] for i in axes] != [n for n in shape if n != 1]:
            return self.force().reshape(shape)
        kernel, operands = self.recipe
        reshaped = []
        for operand in operands:
            lengths = (operand.shape[i] for i in axes)
            reshaped.append(operand.reshape(tuple(n if n == 1 else next(lengths) for n in shape)))
        return Formula(kernel, reshaped, self.dtype)


class Selection:
    """`base` indexed along one axis. The copy is dropped once a later selection replaces it."""

    def __init__(self, base: Data, index: Data, axis: int) -> None:
        self.base = base
        self.index = index
        self.axis = axis
        self.dtype = base.dtype
        self.shape = (*base.shape[:axis], len(index), *base.shape[axis + 1 :])
        self.value: Data | None = None

    def force(self) -> Data:
        value = self.value
        if value is None:
            value = self.value = self.base.take(self.index, self.axis)
        return value

    def __getitem__(self, where: Slices) -> Data:
        return self.force()[where]

    def reshape(self, shape: Shape) -> Data:
        return self.force().reshape(shape)


class Deferred(Array):
    """A regular array whose `data` is computed when it is first asked for."""

    def __init__(self, store: Store, levels: Shape, bound: float | None) -> None:
        super().__init__(np.broadcast_to(np.zeros((), store.dtype), store.shape), levels)
        del self.data
        self.store = store
        self.bound = bound

    def __getattr__(self, name: str) -> Data:
        if name != "data":
            raise AttributeError(name)
        data = force(self.store)
        data.setflags(write=False)
        if not isinstance(self.store, Selection):  # a Selection may drop its data again
            self.data, self.__class__ = data, Array  # type: ignore[assignment]
        return data

    def __reduce__(self) -> tuple[Any, ...]:
        return Array, (self.data, self.levels)


def store_of(a: Array) -> Store:
    return a.store if type(a) is Deferred else a.data


def held_in(store: Store, levels: Shape, source: Array) -> Array:
    """The array in `store`, whose numbers all come from `source` and so have its bound."""
    bound = getattr(source, "bound", None)
    if isinstance(store, (Formula, Selection)):
        return Deferred(store, levels, bound)
    return regular(store, levels, bound)


def force(store: Store) -> Data:
    return store if isinstance(store, np.ndarray) else store.force()


def select(store: Store, index: Data, axis: int) -> Store:
    """`store.take(index, axis)`, which shares its base if it keeps most of a large array."""
    length = store.shape[axis]
    if not length // 2 < len(index) <= length or math.prod(store.shape) < LARGE:
        return force(store).take(index, axis)
    if isinstance(store, Selection) and store.axis == axis:
        store.value = None
        return Selection(store.base, store.index[index], axis)
    return Selection(force(store), index.astype(np.int32), axis)


def reduce(fold: Callable[[Data, int], Data], store: Store, axis: int) -> Data:
    """`fold(store, axis)`, where `fold` reduces an axis from the right, a block at a time."""
    if not isinstance(store, Formula) or store.value is not None:
        return fold(force(store), axis)
    within_limit(store.shape[:axis] + store.shape[axis + 1 :])
    cut = _axis_to_cut(store.shape)
    blocks = _blocks(store.shape, cut)
    if cut != axis:
        # NumPy folds a first axis much faster than a last. Transposing the operands to gain that
        # pays if they are smaller than the result, or if its rows are short.
        is_last = axis == len(store.shape) - 1
        transposed = is_last and (store.shape[axis] < SHORT_ROW or store.expands)

        def part(where: Slices) -> Data:
            block = store.block(where, transposed)
            return fold(block, 0).T if transposed else fold(block, axis)

        return np.concatenate(_on_threads(part, blocks), cut - (cut > axis))
    # The blocks lie along the folded axis, so each goes on from the result of those to its right.
    result = fold(store.block(blocks.pop()), axis)
    for where in reversed(blocks):
        carried = np.concatenate([store.block(where), np.expand_dims(result, axis)], axis)
        result = fold(carried, axis)
    return result


def largest(formula: Formula) -> Any:
    """The greatest magnitude, in a dtype that can hold every number."""
    blocks = _blocks(formula.shape, _axis_to_cut(formula.shape))
    return np.max(_on_threads(lambda where: abs(formula.block(where)).max(), blocks))


def map_rows(work: Callable[[slice], T], shape: Shape) -> list[T]:
    """Do `work` on each block of the rows of an array of `shape`."""
    return _on_threads(work, [where[0] for where in _blocks(shape, 0)])


def _block(store: Store, where: Slices, transposed: bool) -> Data:
    if isinstance(store, Formula):
        return store.block(where, transposed)
    return np.ascontiguousarray(store[where].T) if transposed else store[where]


def _slices_for(store: Store, where: Slices) -> Slices:
    """`where`, but taking the whole of each axis along which `store` is broadcast."""
    return tuple([slice(None) if n == 1 else s for n, s in zip(store.shape, where, strict=True)])


def _axis_to_cut(shape: Shape) -> int:
    """The first axis that is long enough to be cut into blocks, or else the longest."""
    enough = min(max(shape), math.prod(shape) // BLOCK)
    return next(axis for axis, n in enumerate(shape) if n >= enough)


def _blocks(shape: Shape, axis: int) -> list[Slices]:
    """For each block, its slice of each axis. Only `axis` is cut."""
    size = math.prod(shape)
    block = min(BLOCK, max(BLOCK // 4, size // 16))  # enough blocks to share among threads
    step = max(1, block * shape[axis] // size)
    cuts = [slice(start, start + step) for start in range(0, shape[axis], step)]
    return [tuple(cut if i == axis else slice(None) for i in range(len(shape))) for cut in cuts]


def _on_threads(work: Callable[[Any], T], blocks: Sequence[Any]) -> list[T]:
    """Do `work` on each block, on several threads: NumPy lets them run side by side."""
    queue = enumerate(blocks)
    results: list[Any] = [None] * len(blocks)
    failures: list[BaseException] = []

    def drain() -> None:
        np.setbufsize(BUFFER)
        try:
            for i, where in queue:
                results[i] = work(where)
        except BaseException as failure:
            failures.append(failure)
            collections.deque(queue, 0)  # leave the other threads nothing to do

    others = range(min(THREADS, len(blocks) // 2) - 1)
    workers = [_pool(os.getpid()).submit(contextvars.copy_context().run, drain) for _ in others]
    contextvars.copy_context().run(drain)
    for worker in workers:
        if not worker.cancel():
            worker.result()
    if failures:
        raise failures[0]
    return results


@functools.cache
def _pool(process: int) -> Any:
    """One pool for each process: a forked child does not inherit its parent's threads."""
    from concurrent.futures import ThreadPoolExecutor  # slow to import, and seldom needed

    return ThreadPoolExecutor(THREADS)
