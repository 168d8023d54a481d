"""Checks around the six, for the arguments on which the APL gives nonsense or never returns.

Each of the six is decorated with one of the guards here: `cut`, `clusters`, `centres`, `radius` or
`spheres`. Before line 1, a guard checks the arguments, turns a table into the vector of vectors
that the listings expect, and sets ⎕IO to 1. During a run, `match` notices a loop that never ends.
"""

import functools
import inspect
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import NamedTuple, ParamSpec

import aplish
from aplish import APLError, Array, array, enclose
from aplish.core.arrays import Value, single, whole, wholes
from aplish.core.errors import require
from aplish.core.settings import IO, STACKED_DEAL, deeper

P = ParamSpec("P")

SMALLEST = 1e-150  # the square of anything less is lost to underflow


class EndlessError(APLError):
    """A run has come back to an earlier state, so APL would never return from it."""


class Call(NamedTuple):
    """Arguments that have been checked. `start` is what `Kmean` takes in place of its deal."""

    left: Value
    right: Array
    start: list[int] | None = None


class Run(NamedTuple):
    """A call in progress."""

    name: str
    size: int  # of its right argument
    seen: set[bytes]  # the centres that its loop has moved from


class Move(NamedTuple):
    """One pass of the loop of `Kmean` or `Forel`."""

    before: Array
    after: Array
    is_last: bool  # the two matched, so the loop ended


_run: ContextVar[Run | None] = ContextVar("run", default=None)
_moves: ContextVar[list[Move] | None] = ContextVar("moves", default=None)


def guard(check: Callable[P, Call]) -> Callable[[Callable[..., Array]], Callable[P, Array]]:
    """Make a decorator that passes a function's arguments through `check`."""

    def checked(name: str, /, *arguments: P.args, **options: P.kwargs) -> Call:
        origin = IO.set(1)
        try:
            return check(*arguments, **options)
        except APLError as error:
            raise type(error)(error.name, f"{name}: {error.reason}") from None
        finally:
            IO.reset(origin)

    def decorate(body: Callable[..., Array]) -> Callable[P, Array]:
        @functools.wraps(body)
        def guarded(*arguments: P.args, **options: P.kwargs) -> Array:
            left, right, start = checked(body.__name__, *arguments, **options)
            is_recursive = _run.get() is not None
            deal = STACKED_DEAL.set(start or STACKED_DEAL.get())
            origin = IO.set(1)
            run = _run.set(Run(body.__name__, right.size, set()))
            try:
                with deeper() if is_recursive else nullcontext():
                    return body(array(left), right)
            finally:
                STACKED_DEAL.reset(deal)
                IO.reset(origin)
                _run.reset(run)

        signature = inspect.signature(check).replace(return_annotation=Array)
        guarded.__signature__ = signature  # type: ignore[attr-defined]
        return guarded

    return decorate


@guard
def cut(k: Value, x: Value) -> Call:
    points = _points(x)
    return Call(_count(k, points.size - 1, "to leave a point on each side"), points)


@guard
def clusters(k: Value, x: Value, start: "Value | None" = None) -> Call:
    points = _points(x)
    require(points.cell, "AXIS", "line 6 needs vectors as points; make the numbers a column")
    count = _count(k, points.size, "the number of points")
    rows = None if start is None else wholes(array(start))
    if rows is not None:
        require(len(rows) == count, "LENGTH", f"start must name {count} points")
        in_range = all(1 <= row <= points.size for row in rows)
        require(in_range, "INDEX", f"start is from 1 to {points.size}")
        require(len(set(rows)) == count, "DOMAIN", "start names a point twice")
    return Call(count, points, rows)


@guard
def centres(m: Value, x: Value) -> Call:
    points = _points(x)
    return Call(_centres(m, points), points)


@guard
def radius(R: Value, X: Value) -> Call:
    caller = _run.get()
    if caller is None:
        return Call(_radius(R), _points(X))
    left_over = array(X)  # Forel's line 7 calls it again, on the points outside the sphere
    if left_over.size == caller.size:
        raise EndlessError("LIMIT ERROR", "it never ends: rounding has left a sphere empty")
    return Call(R, left_over)


@guard
def spheres(R: Value, x: Value) -> Call:
    pair = x if isinstance(x, Sequence) else array(x)
    is_pair = (isinstance(pair, Sequence) or pair.rank == 1) and len(pair) == 2
    require(is_pair, "LENGTH", "the right argument is a pair: the points and the centres")
    given_points, given_centres = pair
    points = _points(given_points)
    return Call(_radius(R), array([points, _centres(given_centres, points)]))


def match(before: Array, after: Array) -> Array:
    """APL's `≡`, where it ends a loop. Centres that come round again would do so for ever."""
    result = aplish.match(before, after)
    is_last = bool(result)
    moves = _moves.get()
    if moves is not None:
        moves.append(Move(before, after, is_last))
    run = _run.get()
    if run and not is_last:
        state = before.data.tobytes()
        if state in run.seen:
            reason = "it never ends: rounding brings a centre back to where it has been"
            raise EndlessError("LIMIT ERROR", f"{run.name}: {reason}")
        run.seen.add(state)
    return result


@contextmanager
def recorded_moves() -> Iterator[list[Move]]:
    """Collect each move that `Kmean` and `Forel` make."""
    moves: list[Move] = []
    token = _moves.set(moves)
    try:
        yield moves
    finally:
        _moves.reset(token)


def _points(value: Value) -> Array:
    points = _vector(array(value), "points")
    require(not 0 < points.largest < SMALLEST, "DOMAIN", "the points' squares vanish")
    return points


def _centres(value: Value, points: Array) -> Array:
    a = array(value)
    if a.levels == (1,) and a.size and not a.ragged and _features(points) > 1:
        a = enclose(a)  # one centre, opened
    a = _vector(a.reshaped((1,)) if a.rank == 0 else a, "centres")
    if _features(a) != _features(points):
        widths = f"the centres have {_features(a)} features and the points {_features(points)}"
        raise APLError("LENGTH ERROR", widths)
    return a


def _vector(a: Array, noun: str) -> Array:
    """`a` as a vector of points, each of them a number or a vector of numbers."""
    if not a.size:
        raise APLError("LENGTH ERROR", f"there are no {noun}")
    if a.ragged or a.text:
        raise APLError("DOMAIN ERROR", f"the {noun} must be numbers, as many in each")
    if a.levels == (2,):
        a = enclose(a, axis=2)
    if a.levels not in ((1,), (1, 1)):
        raise APLError("RANK ERROR", f"the {noun} must be a table, or a vector")
    if not _features(a):
        raise APLError("LENGTH ERROR", f"the {noun} have no features")
    if not a.largest < math.sqrt(sys.float_info.max / (4 * a.size * _features(a))):
        raise APLError("DOMAIN ERROR", f"the {noun} are so large that their squares overflow")
    return a


def _features(points: Array) -> int:
    return math.prod(points.cell)


def _count(value: Value, most: int, why: str) -> int:
    k = whole(array(value))
    require(1 <= k <= most, "DOMAIN", f"k is {k}, but must be from 1 to {most}, {why}")
    return k


def _radius(value: Value) -> float:
    r: float = single(array(value))
    require(r >= 0, "DOMAIN", "the radius is negative")
    require(r < math.sqrt(sys.float_info.max), "DOMAIN", "the radius's square overflows")
    return r
