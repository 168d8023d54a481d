"""Replicate and Expand, which choose items by a mask or by counts."""

import aplish as ap

from ..applying import apply, rule
from ..context import Context, example_of
from ..converting import as_list
from ..known.forms import LONGEST, Dim, Form
from ..known.values import Refused, Value, apl_error, cast, new, py, subscripted, view
from ..known.verbs import Axis, derived
from .indexing import indexed
from .logic import is_boolean
from .operators import in_step
from .structure import (
    as_vector,
    axis_argument,
    axis_unless_first,
    one_axis,
    resized,
    with_prototype,
)


@rule(ap.replicate, ap.repeat, selects=True, ragged=True)
def replicate(w: Context, counts: Value, x: Value, axis: Axis = None) -> Value:
    if not counts.simple or counts.rank > 1:
        raise apl_error("DOMAIN")
    at = one_axis(axis, x)
    is_mask = is_boolean(counts) and counts.size != 1
    if counts.high < 0 or example_of(counts) < 0:
        return _with_fills(w, cast(counts, int), as_vector(w, x), at)
    if counts.known is not None and counts.size == 1 and counts.low == 1:
        return as_vector(w, x)
    if not x.regular:
        return _replicated_list(w, counts, as_list(w, x), is_mask)
    if x.rank <= 1 and x.size == 1:
        if counts.low < 0 and counts.rank:  # NumPy refuses a negative total by itself
            counts = w.shared(counts)
            w.check(py("np.all({} >= 0)", counts), "a negative count gives fill")
        total = apply(w, derived(ap.reduce, ap.plus), cast(counts, int) if not is_mask else counts)
        return apply(w, ap.reshape, total, x)
    if not is_mask:
        times = w.count(counts) if counts.size == 1 else cast(counts, int)
        form = resized(x, at, None)
        return new(form, f"np.repeat({{}}, {{}}{axis_argument(x, at, ', ')})", x.loose, times.loose)
    mask = cast(counts, bool)
    length: Dim = None
    if mask.known is not None:
        length = int(mask.known.data.sum())
    elif mask.shape == x.shape[at : at + 1]:
        length = w.dim(new(Form((), int, 0, LONGEST), "{}.sum()", mask))
    return subscripted(resized(x, at, length), x, *[":"] * at, mask.loose)


def _with_fills(w: Context, counts: Value, x: Value, axis: int) -> Value:
    """Replicate where a count may be negative, and so give fills."""
    if not x.simple:
        raise Refused("Replicate (/) of a nested array by a negative count")
    place = axis_unless_first(axis)
    return new(resized(x, axis, None).with_fill(), f"replicate({{}}, {{}}{place})", counts.loose, x)


def _replicated_list(w: Context, counts: Value, x: Value, is_mask: bool) -> Value:
    item, keep = w.fresh("item", "x", "y"), w.fresh("keep")
    if is_mask:
        template = "[{0} for {0}, {1} in {2} if {1}]"
        return view(x.form.shaped(None), template, item, keep, in_step(x, counts.loose))
    x = w.shared(x)
    places = apply(w, ap.replicate, counts, apply(w, ap.interval, w.length(x)))
    return indexed(w, x, [places])


@rule(ap.expand, selects=True)
def expand(w: Context, counts: Value, x: Value, axis: Axis = None) -> Value:
    if counts.rank > 1 or not counts.simple:
        raise apl_error("DOMAIN")
    mask, at = apply(w, ap.ravel, counts), one_axis(axis, x)
    mask = cast(mask, bool) if is_boolean(mask) else new(mask.form, "booleans({}, ndim=1)", mask)
    x = with_prototype(w, as_vector(w, x))
    form = resized(x, at, mask.shape[0]).with_fill()
    return new(form, f"expand({{}}, {{}}{axis_unless_first(at)})", mask.loose, x)
