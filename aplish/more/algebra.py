"""Number systems and linear equations."""

import numpy as np

from ..core.arrays import Array, Data, numbers
from ..core.declare import primitive
from ..core.errors import require, within_limit
from ..core.scalars import divide
from .scalars import residue
from .structure import reshape


@primitive("⊥", "2⊥b")
def decode(radices: Array, digits: Array) -> Array:
    """Decode: the number that has these digits in this base. Each column is one number."""
    a, b = np.atleast_1d(numbers(radices), numbers(digits))
    count = len(b) if a.shape[-1] == 1 else a.shape[-1]
    require(len(b) in (1, count), "LENGTH", "one radix for each digit is needed")
    shape = within_limit(a.shape[:-1] + b.shape[1:])
    # Now `a[i]` holds the i-th radix of every base, and broadcasts against `b[i]`.
    a = np.moveaxis(a, -1, 0).reshape(a.shape[-1:] + a.shape[:-1] + (1,) * (b.ndim - 1))
    total = reshape(shape, 0)
    for i in range(count):  # Horner's rule
        radix, digit = (Array(np.broadcast_to(x[i % len(x)], shape)) for x in (a, b))
        total = digit + radix * total
    return total


@primitive("⊤", "2 2 2⊤v")
def encode(radices: Array, values: Array) -> Array:
    """Encode: the digits of each number, down the first axis. A radix of 0 takes all the rest."""
    a, b = np.atleast_1d(numbers(radices)), numbers(values)
    shape = within_limit(a.shape[1:] + b.shape)
    within_limit((len(a), *shape))
    rest = np.broadcast_to(b, shape)
    digits = []  # the last comes first
    for row in a[::-1]:
        radix = np.broadcast_to(np.reshape(row, a.shape[1:] + (1,) * b.ndim), shape)
        digits.append(residue(Array(radix), Array(rest)).data)
        whole = np.asarray(rest - digits[-1])
        divisor = np.where(radix == 0, 1, radix)
        inexact = whole.dtype.kind == "f"
        rest = np.asarray(np.rint(divide(whole, divisor).data) if inexact else whole // divisor)
    return Array(np.array(digits[::-1]).reshape(radices.shape + values.shape))


@primitive("⌹", "⌹2 2⍴v")
def matrix_inverse(a: Array) -> Array:
    """Matrix inverse: the matrix that undoes it. A tall one gets its least-squares inverse."""
    return Array(_solve(_matrix(a), None).reshape(a.shape[::-1]))


@primitive("⌹", "v⌹⍪b")
def matrix_divide(b: Array, a: Array) -> Array:
    """Matrix divide: the x for which the right times x is the left, or is nearest to it."""
    wanted, matrix = _matrix(b), _matrix(a)
    require(len(wanted) == len(matrix), "LENGTH", "both sides need as many rows")
    return Array(_solve(matrix, wanted).reshape(a.shape[1:] + b.shape[1:]))


def _matrix(a: Array) -> Data:
    """A matrix of floats. A vector becomes a column, and a scalar a 1 by 1 matrix."""
    require(a.rank <= 2, "RANK", "a matrix is needed")
    return np.column_stack([numbers(a)]).astype(float)


@np.errstate(all="raise", under="ignore")
def _solve(matrix: Data, wanted: Data | None) -> Data:
    """The x for which `matrix @ x` is nearest to `wanted`. If that is None, x is the inverse."""
    rows, unknowns = matrix.shape
    require(rows >= unknowns, "DOMAIN", "there are more unknowns than equations")
    # Scale each column, so that one in tiny units does not make the matrix look singular.
    column_units = _units(matrix)
    matrix = matrix / column_units
    if rows > unknowns:  # least squares, as a square system
        q, matrix = np.linalg.qr(matrix)
        wanted = q.T if wanted is None else q.T @ wanted
        balanced = matrix
    else:
        balanced = matrix.T / _units(matrix.T)  # for the test below, scale each row as well
    is_solvable = not unknowns or np.linalg.cond(balanced, 1) * unknowns < 1e15
    require(is_solvable, "DOMAIN", "the matrix is singular")
    solution = np.linalg.solve(matrix, np.eye(rows) if wanted is None else wanted)
    require(np.isfinite(solution).all(), "DOMAIN", "the result is too large")
    return solution / column_units[:, None] + 0.0  # adding 0 turns -0.0 into 0.0


def _units(matrix: Data) -> Data:
    """For each column, a power of 2 near its size. Dividing by one rounds nothing."""
    return np.asarray(np.ldexp(0.5, np.frexp(abs(matrix).max(axis=0, initial=0))[1]))
