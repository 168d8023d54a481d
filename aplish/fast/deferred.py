"""Large results that are described first and computed when needed.

A `Formula` is scalar arithmetic that has been proved unable to fail. A reduction consumes it in
blocks that fit the cache, so `+/¨(x∘.-M)*2` never holds n×k×d numbers. A `Selection` is most of
the rows of another array, so a recursion on what is left of `X` holds one copy, not one a level.
"""

import collections
import contextvars
import functools
import math
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ..core.arrays import Array, Data, Shape
from ..core.errors import MAX_NUMBERS, MAX_VISITS, within_limit
from .constructors import regular

Store: TypeAlias = "Data | Formula | Selection"
T = TypeVar("T")

LARGE = 2**17  # numbers; below this, plain evaluation is faster
BLOCK = 2**18  # numbers in a block, at most
LONGEST = 8  # operations in a chain, which is recomputed each time that it is reduced
SHORT = 32  # numbers in a row
THREADS = min(4, os.cpu_count() or 1)
BUFFER = 64  # numbers; with its usual buffer, NumPy copies the short rows that it broadcasts


class Formula:
    """A scalar function of broadcastable stores, not yet applied."""

    def __init__(self, kernel: Callable[..., Data], operands: Sequence[Store], dtype: Any) -> None:
        operands = [o.force() if isinstance(o, Formula) and o.is_long else o for o in operands]
        self.recipe: tuple[Callable[..., Data], Sequence[Store]] = kernel, operands
        self.dtype = dtype
        lengths = tuple(map(max, zip(*(o.shape for o in operands), strict=True)))
        self.shape: Shape = within_limit(lengths, MAX_VISITS)
        self.length: int = 1 + sum(o.length for o in operands if isinstance(o, Formula))
        self.value: Data | None = None

    @property
    def is_long(self) -> bool:
        """Whether it is better held than computed again. What is too large to hold never is."""
        return self.length >= LONGEST and math.prod(self.shape) <= MAX_NUMBERS

    @property
    def expands(self) -> bool:
        """Whether the result is several times larger than any array that it is made from."""
        size = math.prod(self.shape)
        return all(
            4 * math.prod(o.shape) <= size or (isinstance(o, Formula) and o.expands)
            for o in self.recipe[1]
        )

    def block(self, where: tuple[slice, ...], turned: bool = False) -> Data:
        """Compute the numbers in one slice of each axis; transposed, if `turned`."""
        kernel, operands = self.recipe
        return kernel(*[_block(o, _within(o, where), turned) for o in operands])

    def force(self) -> Data:
        if self.value is None:
            value = np.empty(within_limit(self.shape), self.dtype)
            blocks = list(_blocks(self.shape, _longest_axis(self.shape)))
            _for_each(lambda where: np.copyto(value[where], self.block(where)), blocks)
            self.value, self.recipe = value, (np.asarray, [value])  # which frees the operands
        return self.value

    def __getitem__(self, where: tuple[slice, ...]) -> Store:
        if self.value is not None:
            return self.value[where]
        shape = [len(range(n)[part]) for n, part in zip(self.shape, where, strict=True)]
        if 0 in shape:
            return np.empty(shape, self.dtype)
        kernel, operands = self.recipe
        return Formula(kernel, [o[_within(o, where)] for o in operands], self.dtype)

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
        self.base, self.index, self.axis, self.dtype = base, index, axis, base.dtype
        self.shape: Shape = (*base.shape[:axis], len(index), *base.shape[axis + 1 :])
        self.value: Data | None = None

    def force(self) -> Data:
        value = self.value
        if value is None:
            value = self.value = self.base.take(self.index, self.axis)
        return value

    def __getitem__(self, where: tuple[slice, ...]) -> Data:
        return self.force()[where]

    def reshape(self, shape: Shape) -> Data:
        return self.force().reshape(shape)


class Deferred(Array):
    """A regular array whose `data` is computed when it is first asked for."""

    def __init__(self, store: Store, levels: Shape, bound: float | None) -> None:
        super().__init__(np.broadcast_to(np.zeros((), store.dtype), store.shape), levels)
        del self.data
        self.store, self.bound = store, bound

    def __getattr__(self, name: str) -> Data:
        if name != "data":
            raise AttributeError(name)
        data = force(self.store)
        data.setflags(write=False)
        if not isinstance(self.store, Selection):  # which may drop its data again
            self.data, self.__class__ = data, Array  # type: ignore[assignment]
        return data

    def __reduce__(self) -> tuple[Any, ...]:
        return Array, (self.data, self.levels)


def store_of(a: Array) -> Store:
    return a.store if type(a) is Deferred else a.data


def held_in(store: Store, levels: Shape, bound: float | None) -> Array:
    """The array in `store`. No number in it is larger than `bound`, if that is known."""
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
    cut = _longest_axis(store.shape)
    blocks = list(_blocks(store.shape, cut))
    if cut != axis:
        # NumPy folds a first axis much faster than a last. Transposing the operands to gain that
        # pays if they are smaller than the result, or if its rows are short.
        turned = axis == len(store.shape) - 1 and (store.shape[axis] < SHORT or store.expands)

        def part(where: tuple[slice, ...]) -> Data:
            return fold(store.block(where, True), 0).T if turned else fold(store.block(where), axis)

        parts = _for_each(part, blocks)
        result = np.concatenate(parts, cut - (cut > axis))
    else:
        result = fold(store.block(blocks.pop()), axis)
        for where in reversed(blocks):
            carried = np.concatenate([store.block(where), np.expand_dims(result, axis)], axis)
            result = fold(carried, axis)
    return result


def largest(chain: Formula) -> Any:
    """The greatest magnitude, in a dtype that can hold every number."""
    blocks = list(_blocks(chain.shape, _longest_axis(chain.shape)))
    return np.max(_for_each(lambda where: abs(chain.block(where)).max(), blocks))


def map_rows(work: Callable[[slice], T], shape: Shape) -> list[T]:
    """Do `work` on each block of the rows of an array of `shape`."""
    return _for_each(work, [where[0] for where in _blocks(shape, 0)])


def _block(store: Store, where: tuple[slice, ...], turned: bool) -> Data:
    if isinstance(store, Formula):
        return store.block(where, turned)
    return np.ascontiguousarray(store[where].T) if turned else store[where]


def _within(store: Store, where: tuple[slice, ...]) -> tuple[slice, ...]:
    """`where`, but for the axes along which `store` is broadcast."""
    return tuple([slice(None) if n == 1 else s for n, s in zip(store.shape, where, strict=True)])


def _longest_axis(shape: Shape) -> int:
    """The axis to cut into blocks: the first that is long enough, or else the longest."""
    enough = min(max(shape), math.prod(shape) // BLOCK)
    return next(axis for axis, n in enumerate(shape) if n >= enough)


def _blocks(shape: Shape, axis: int) -> Iterator[tuple[slice, ...]]:
    size = math.prod(shape)
    block = min(BLOCK, max(BLOCK // 4, size // 16))  # enough blocks to share among threads
    step = max(1, block * shape[axis] // size)
    for start in range(0, shape[axis], step):
        cut = slice(start, start + step)
        yield tuple(cut if i == axis else slice(None) for i in range(len(shape)))


def _for_each(work: Callable[[Any], T], blocks: Sequence[Any]) -> list[T]:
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
    helpers = [_pool(os.getpid()).submit(contextvars.copy_context().run, drain) for _ in others]
    contextvars.copy_context().run(drain)
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    if failures:
        raise failures[0]
    return results


@functools.cache
def _pool(process: int) -> Any:
    """One pool for each process: a forked child does not inherit its parent's threads."""
    from concurrent.futures import ThreadPoolExecutor  # slow to import, and seldom needed

    return ThreadPoolExecutor(THREADS)
