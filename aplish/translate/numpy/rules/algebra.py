"""Decode and Encode, and linear algebra."""

from dataclasses import replace

import aplish as ap

from ..applying import apply, rule
from ..context import Context, example_of
from ..known.conditions import assumes
from ..known.forms import LONGEST, NOTHING, Form, same_lengths
from ..known.values import Refused, Value, apl_error, checked_to_fit, new, view
from ..known.verbs import derived
from .arithmetic import booleans_as_ints, largest_power, may_wrap, signed_bounds, sum_kind
from .logic import as_integers
from .structure import as_vector

TOO_LARGE = "APL's ⊤ also takes a number that is negative, or has too many digits"


def numbers(*arguments: Value) -> list[Value]:
    """Arguments that must be simple and numeric, with any Booleans as integers."""
    if any(x.is_text or not x.simple for x in arguments):
        raise apl_error("DOMAIN")
    return [replace(booleans_as_ints(x), seen=x.seen) for x in arguments]


@rule(ap.decode)
def decode(w: Context, radices: Value, digits: Value) -> Value:
    radices, digits = numbers(radices, digits)
    kind, shape = sum_kind(radices, digits), radices.shape[:-1] + digits.shape[1:]
    bounds = _decoded_bounds(radices, digits)
    if radices.literal == 1 and digits.rank:
        return apply(w, derived(ap.reduce, ap.plus, axis=0), digits)
    if not radices.rank and (digits.rank == 1 or (digits.rank and assumes("decode"))):
        function, arguments = "np.polyval", [digits, radices]
    else:
        function, arguments = "decode", [radices, digits]
    call = f"exact({function}, " if may_wrap(kind, bounds) else f"{function}("
    return new(Form(shape, kind, *bounds), call + "{}, {})", *(x.loose for x in arguments))


def _decoded_bounds(radices: Value, digits: Value) -> tuple[float, float]:
    counts = [n for n in (*radices.shape[-1:], *digits.shape[:1]) if n != 1] or [1]
    count = next((n for n in counts if isinstance(n, int)), LONGEST)
    most = max(digits.most, 1) * largest_power(radices, count - 1) * max(count, 1)
    return signed_bounds(most, radices, digits)


@rule(ap.encode)
def encode(w: Context, radices: Value, x: Value) -> Value:
    radices, x = map(checked_to_fit, numbers(radices, x))
    if not radices.rank:
        return apply(w, ap.residue, radices, x)
    if radices.rank > 1:
        raise Refused("Encode (⊤) in several number systems at once")
    shape = radices.shape + x.shape
    if float in (radices.kind, x.kind):
        return new(Form(shape, float), "encode_fractions({}, {})", radices.loose, x)
    most = max(radices.most, x.most)
    bounds = (0, radices.high - 1) if radices.low > 0 else (-most, most)
    template = "encode({}, {})"
    if (radices.low > 0 or example_of(radices) > 0) and assumes(TOO_LARGE):
        template = "np.array(np.unravel_index({1}, {0}))"
    return new(Form(shape, int, *bounds), template, radices.loose, x)


def _is_square(x: Value) -> bool:
    """Whether a matrix is known to be square, or may be assumed so since the example's is."""
    if x.rank != 2 or same_lengths(x.shape[:1], x.shape[1:]):
        return x.rank == 2
    was_square = x.seen is not None and len(set(x.seen.shape)) == 1
    return was_square and assumes("APL's ⌹ also takes a matrix that has more rows than columns")


@rule(ap.matrix_inverse)
def matrix_inverse(w: Context, x: Value) -> Value:
    (x,) = numbers(x)
    if not x.rank:
        return apply(w, ap.reciprocal, x)
    if _is_square(x):
        return new(Form(x.shape[::-1], float), "np.linalg.inv({})", x)
    x = w.measurable(x)
    return matrix_divide(w, new(Form(x.shape[:1] * 2, float), "np.eye({})", w.length(x)), x)


@rule(ap.matrix_divide)
def matrix_divide(w: Context, b: Value, a: Value) -> Value:
    a, b = numbers(a, b)
    form = Form(a.shape[1:] + b.shape[1:], float)
    matrix, b = apply(w, ap.table, a), as_vector(w, b)
    if not _is_square(a):  # least squares. np.linalg.lstsq would drop a column that is only small
        qr = w.shared(new(NOTHING, "np.linalg.qr({})", matrix), "qr")
        matrix, b = view(matrix.form, "{}.R", qr), view(b.form, "{}.Q.T @ {}", qr, b)
    return new(form, "np.linalg.solve({}, {})" + ("" if a.rank == 2 else "[0]"), matrix, b)


@rule(ap.svd)
def svd(w: Context, x: Value) -> Value:
    (x,) = numbers(x)
    if x.rank != 2:
        raise apl_error("RANK")
    m, n = x.shape
    matrices = [Form(shape, float) for shape in ((m, m), (m, n), (n, n))]
    return new(Form((4,), parts=(*matrices, Form((), int, 1, 1))), "svd({})", x)


@rule(ap.encode_exactly)
def encode_exactly(w: Context, radices: Value, x: Value) -> Value:
    if float in (radices.kind, x.kind) and w.tolerance:
        radices, x = map(as_integers, numbers(radices, x))
    return encode(w, radices, x)
