"""Inverses, for `f⍣¯1`. A derived function is undone by undoing its operands.

The tables at the end say which inverses are known. In them, `y` is the result to be undone.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.arrays import Array, array, integers, numbers
from ...core.declare import Operand, Spec, spec_of
from ...core.errors import require, within_limit
from ...core.functions import catenate, disclose, drop, enclose, first, interval, match, take
from ...core.operators import each, outer
from ...core.scalars import divide, equal, minus, negative, not_, not_equal, plus, power, times
from ...core.settings import IO
from .. import scalars, structure
from ..algebra import decode, matrix_divide, matrix_inverse
from ..axis import axis_of, first_axis
from ..formatting import ucs
from ..operators import along, commute
from ..scalars import circle, conjugate, exponential, logarithm, natural_log, pi_times, reciprocal
from ..selection import expand, expand_first
from ..structure import ravel, reverse, reverse_first, rotate, rotate_first, transpose, transpose_by
from .combinators import atop, beside, bind
from .nesting import cells, mix, split
from .operators import rank
from .scalars import encode_exactly, one_over, quotient
from .search import grade_up_total, where
from .selection import drop_cells, repeat, repeat_first, take_cells


def inverse(f: Operand) -> Operand:
    """The function that gives `x` from `f x`, or from `a` and `a f x`."""
    # An `ambivalent` function may have an inverse for only one valence, so wait for the call.
    if ways := getattr(f, "ways", None):
        return lambda a, b=None: inverse(ways[0])(a) if b is None else inverse(ways[1])(a, b)
    spec = spec_of(f)
    if spec.operands and spec.name in OF_DERIVED:
        return OF_DERIVED[spec.name](spec, *spec.operands)
    return _listed(INVERSES, f)


def _left_inverse(f: Operand) -> Operand:
    """The function that gives `x` from `b` and `x f b`."""
    spec = spec_of(f)
    return inverse(spec.operands[0]) if spec.name == "commute" else _listed(LEFT_INVERSES, f)


def _listed(inverses: dict[Any, Operand], f: Operand) -> Operand:
    f = _dyadic(f)
    _require_known(f in inverses, f)
    return inverses[f]


def _dyadic(f: Operand) -> Operand:
    """The dyadic half of an `ambivalent` function, or else `f` itself."""
    ways: list[Operand] = getattr(f, "ways", [f])
    return ways[-1]


def _require_known(condition: bool, f: Operand) -> None:
    """Refuse `f` unless `condition` holds. It is a NONCE ERROR, as Dyalog may know an inverse."""
    what = spec_of(f).glyph if hasattr(f, "spec") else "a train or a defined function"
    require(condition, "NONCE", f"no inverse is known for this use of {what}")


def _digits(radices: Array, a: Array) -> Array:
    """The inverse of decode. With one radix, it gives as many digits as the largest needs."""
    if radices.rank:
        return encode_exactly(radices, a)
    base = float(radices)
    largest = abs(numbers(a)).max(initial=0).item()
    require(base > 1 and (numbers(a) >= 0).all(), "DOMAIN", "no digits give this number")
    count = 0
    while largest >= 1:
        largest //= int(base) if base % 1 == 0 else base
        count += 1
    return encode_exactly(radices.stretched((count,)), a)


def _counts(indices: Array) -> Array:
    """The least array whose `⍸` is `indices`."""
    require(indices.rank == 1, "RANK", "a vector of indices is needed")
    places = integers(numbers(disclose(indices))) - IO.get()
    require((places >= 0).all(), "DOMAIN", "an index is too small")
    columns = np.atleast_2d(places.T)
    counts = np.zeros(within_limit(tuple((columns.max(1, initial=-1) + 1).tolist())), np.int64)
    np.add.at(counts, tuple(columns), 1)
    return _checked(where, Array(counts), indices)


def _checked(f: Operand, guess: Array, wanted: Array) -> Array:
    """`guess`, provided that `f` of it is `wanted`."""
    require(match(f(guess), wanted), "DOMAIN", "no argument gives this result")
    return guess


def _of_scan(spec: Spec, f: Operand) -> Operand:
    """Each item is found from two neighbouring results, as differences undo a running sum."""
    f = _dyadic(f)
    _require_known(f in (plus, times, equal, not_equal), f)

    def undo(a: Array) -> Array:
        if not a.rank or not a.size:
            return a
        given = first_axis(spec.axis, a) if spec.name == "scan_first" else spec.axis
        axis = axis_of(given, a.rank) + IO.get()
        steps = inverse(f)(drop(-1, a, axis=axis), drop(1, a, axis=axis))
        return catenate(take(1, a, axis=axis), steps, axis=axis)

    return undo


def _of_commute(spec: Spec, f: Operand) -> Operand:
    return lambda a, b=None: _listed(OF_SELF, f)(a) if b is None else _left_inverse(f)(a, b)


def _of_bind(spec: Spec, left: Any, right: Any) -> Operand:
    return bind(right, _left_inverse(left)) if callable(left) else bind(left, inverse(right))


def _of_over(spec: Spec, f: Operand, g: Operand) -> Operand:
    undo = atop(inverse(g), inverse(f))
    return lambda a, b=None: undo(a) if b is None else undo(g(a), b)


def _of_outer(spec: Spec, f: Operand) -> Operand:
    """The right argument can be found from the first item on the left, and its results."""

    def undo(a: Array, y: Array) -> Array:
        require(a.size and y.shape[: a.rank] == a.shape, "DOMAIN", "no argument gives this result")
        guess = each(inverse(f))(enclose(first(a)), first(cells(y, y.rank - a.rank)))
        return _checked(bind(a, outer(f)), guess, y)

    return undo


def _of_inner_product(spec: Spec, f: Operand, g: Operand) -> Operand:
    _require_known((_dyadic(f), _dyadic(g)) == (plus, times), g)
    return commute(matrix_divide)


def _tried(f: Operand, guess: Operand) -> Operand:
    """An inverse of the dyadic `f` that is right for some arguments, and refuses the others."""
    return lambda a, y: _checked(bind(a, f), array(guess(a, y)), y)


def _undropped(counts: Array, y: Array) -> Array:
    """`y` with fill where cells were dropped."""
    lengths = take(counts.size, y.shape) + scalars.magnitude(counts)
    return take_cells(lengths * (1 - 2 * (counts > 0)), y)


OWN_INVERSES = (
    conjugate, negative, reciprocal, one_over, not_, minus, divide, quotient, equal, not_equal,
    reverse, reverse_first, transpose, matrix_inverse, ucs,
    structure.same, structure.same_left, structure.right,
)  # fmt: skip

INVERSES: dict[Any, Operand] = {
    **{f: f for f in OWN_INVERSES},
    exponential: natural_log,
    natural_log: exponential,
    pi_times: lambda y: y / np.pi,
    enclose: lambda y: _checked(enclose, first(y), y),
    first: enclose,
    mix: split,
    split: mix,
    where: _counts,
    interval: lambda y: _checked(interval, array(y.shape if y.rank != 1 else len(y)), y),
    grade_up_total: lambda y: _checked(grade_up_total, grade_up_total(y), y),
    plus: lambda a, y: y - a,
    times: lambda a, y: y / a,
    power: logarithm,
    logarithm: power,
    circle: lambda a, y: circle(-a, y),
    rotate: lambda a, y, **axis: rotate(-a, y, **axis),
    rotate_first: lambda a, y, **axis: rotate_first(-a, y, **axis),
    transpose_by: lambda a, y: transpose_by(grade_up_total(ravel(a)), y),
    decode: _digits,
    encode_exactly: decode,
    repeat: _tried(repeat, expand),
    repeat_first: _tried(repeat_first, expand_first),
    expand: _tried(expand, repeat),
    expand_first: _tried(expand_first, repeat_first),
    take_cells: _tried(take_cells, structure.right),
    drop_cells: _undropped,
    catenate: _tried(catenate, lambda a, y: drop_cells(ravel(a).size, y)),
}

LEFT_INVERSES: dict[Any, Operand] = {  # each finds the left argument, given the right one `b`
    **{f: INVERSES[f] for f in (plus, times, equal, not_equal)},
    minus: plus,
    divide: times,
    quotient: times,
    power: lambda b, y: y ** (1 / b),
    catenate: lambda b, y: _checked(bind(catenate, b), drop_cells(-b.size, y), y),
    logarithm: lambda b, y: b ** (1 / y),
}

ALONG: dict[Any, Operand] = {  # f[axis]
    **{f: INVERSES[f] for f in (reverse, reverse_first, rotate, rotate_first, mix, split)},
    enclose: mix,
}

OF_SELF: dict[Any, Operand] = {plus: lambda y: y / 2, times: lambda y: y**0.5}  # f⍨

# By the name of an operator. Each is given the derived function's Spec, and its operands.
OF_DERIVED: dict[str, Callable[..., Operand]] = {
    "each": lambda spec, f: each(inverse(f)),
    "along": lambda spec, f, axis: along(_listed(ALONG, f), axis),
    "rank": lambda spec, f, ranks: rank(inverse(f), ranks),
    "beside": lambda spec, f, g: atop(inverse(g), inverse(f)),
    "atop": lambda spec, f, g: beside(inverse(g), inverse(f)),
    "over": _of_over,
    "bind": _of_bind,
    "commute": _of_commute,
    "outer": _of_outer,
    "inner_product": _of_inner_product,
    "scan": _of_scan,
    "scan_first": _of_scan,
}
