"""The table of idioms: combinations of primitives that have better NumPy than their parts give.

A row is a pattern in APL, a sample of the NumPy that it becomes, and a function that writes it:

    @Idiom("v[⍋v]", "np.sort(v)")
    def sort_up(w, v):
        return new(v.form, "np.sort({})", v) if v.simple else None

The function is given what the pattern's names matched, as the Values of `known/values.py`. If its
condition does not hold it returns None, and then the next row is tried, and in the end the
primitive's own rule. A scalar function's arguments have already been lined up as plain arrays.
`patterns.py` says what a pattern may hold, and what a row's `history` is.

Inside an Each, a Value may stand for all the items at once, and its ndarray then has extra leading
axes, its `each_axes`. So name an axis by `axis_argument(v, 0)`, or return None if `v.each_axes`.

To add an idiom, add a row. A test translates the row's `example`, or else the pattern itself, and
looks for the sample in the result. It also checks the answers, inside an Each too. In an example,
`v` is a vector of floats, `m` a matrix, `b` a Boolean vector, `i` a vector of integers, `n` an
integer and `t` a text.

One function with a particular operand or constant, such as `≠/` or `x*0.5`, is a case in that
function's rule. So is the way to write one subscript or count, as in `m[⍳n;]` or `(2,-n)↑m`.
"""

import math
from dataclasses import replace

import aplish as ap

from ...more.scalars import EXACT
from .applying import apply, arguments_of
from .context import Context
from .known.conditions import assumes, is_idiomatic
from .known.forms import LONGEST, TRUTH, Form, holding
from .known.values import Mean, Value, cast, checked_to_fit, new, py, subscripted, view
from .known.verbs import Axis, Verb, derived, is_primitive
from .patterns import Idiom, of_data, of_step
from .rules.arithmetic import (
    WRAPS,
    booleans_as_ints,
    bounds_of,
    difference_bounds,
    is_nonzero,
    may_wrap,
    overflows,
    product_bounds,
    signed_bounds,
    sum_kind,
)
from .rules.broadcasting import broadcast_shape, scalar_result
from .rules.effects import signal_if
from .rules.indexing import position
from .rules.logic import equal, is_boolean, needs_tolerance
from .rules.operators import item_by_item
from .rules.reductions import method_for, reduce
from .rules.replicating import replicate
from .rules.search import graded, places_in
from .rules.structure import axis_argument, one_axis, resized

ONES = "ones"  # for `computed_as`: the places where a mask is true
SHORT_MASK = "a mask must be as long as the array, where APL's indices need not reach its end"

# Indexing and sorting


@Idiom("v[i]", "i + 1", example="(1+⍳n)[i]")
def item_of_interval(w: Context, v: Value, i: Value) -> Value | None:
    """If `v` is `⍳n`, with any constant added, its items can be worked out from their indices."""
    if v.arange_size and v.simple:
        return position(w, i).plus(v.offset).within(v.low, v.high)
    return None


@Idiom("v[n]", "v[-1]", example="v[≢v]")
def last_item(w: Context, v: Value, n: Value) -> Value | None:
    """If `n` is known to be the length of `v`."""
    if w.origin and n.form.scalar and n.form.equals is v.shape[0]:
        return subscripted(v.form.shaped(), v, -1)
    return None


@Idiom("v[⍋v]", "np.sort(v)")
def sort_up(w: Context, v: Value) -> Value | None:
    if v.string:
        return new(v.string.form, '"".join(sorted({}))', v.string)
    return new(v.form, "np.sort({})", v) if v.simple else None


@Idiom("v[⍒v]", "np.sort(v)[::-1]")
def sort_down(w: Context, v: Value) -> Value | None:
    return new(v.form, "np.sort({})[::-1]", v) if v.simple else None


@Idiom("v[i]", "v[v > 0]", example="v[(v>0)/⍳⍴v]")
def by_mask(w: Context, v: Value, i: Value) -> Value | None:
    """If `i` is where a mask has 1s, and the mask is as long as `v`."""
    mask = replace(i, offset=i.offset - w.origin).argument_of(ONES)
    if mask and v.regular and (mask.shape == v.shape or assumes(SHORT_MASK)):
        return replace(subscripted(v.form.shaped(*i.shape), v, mask), shares=frozenset())
    return None


@Idiom("⍋i←⍋v", 'np.argsort(np.argsort(v, kind="stable"))', example="⍋⍋v")
@Idiom("⍋i←⍒v", 'np.argsort(np.argsort(-v, kind="stable"))', example="⍋⍒v")
def ranks(w: Context, i: Value, v: Value) -> Value:
    """A grade has no ties, so its own grade need not be stable."""
    return graded(w, i, "np.argsort({})")


@Idiom("↑i←⍋v", ".argmin()", example="↑⍋v,1")
@Idiom("↑i←⍒v", ".argmax()", example="↑⍒v,1")
def first_in_order(w: Context, i: Value, v: Value) -> Value | None:
    """If `v` is a vector of numbers. Like a grade, `argmin` takes the first of equal items."""
    if v.ndim == 1 and not v.is_text and (w.knows(w.length(v), "> 0") or assumes("first")):
        template = "{}.argmin()" if arguments_of(i, ap.grade_up) else "{}.argmax()"
        return new(i.form.element, template, v, offset=w.origin)
    return None


# Searching


@Idiom("b/[k]i", "np.flatnonzero(b) + 1", example="b/⍳⍴b")
def indices_of_ones(w: Context, b: Value, k: Axis, i: Value) -> Value | None:
    """If `i` is `⍳n`, with any constant added, and `n` is known to be the length of `b`."""
    is_mask = b.simple and is_boolean(b) and b.size != 1
    if is_mask and i.arange_size and i.simple and i.shape == b.shape:
        form = replicate(w, b, i, k).form
        b = cast(b, bool)
        return new(form, "np.flatnonzero({})", b, offset=i.offset).computed_as(ONES, b)
    return None


@Idiom(
    "≢⍸b",
    "(i[:, None] == i).sum(axis=1)",
    example="{≢⍸⍵}¨↓i∘.=i",
    history=of_step,
    dialect="dyalog",
)
def count_of_ones(w: Context, b: Value) -> Value:
    """`⍸` cannot do all the items of an Each at once, but a sum can."""
    return apply(w, derived(ap.reduce, ap.plus), apply(w, ap.ravel, b))


@Idiom("v⍳x←f/v", "i.argmin()", example="i⍳⌊/i", history=of_data)
def index_of_extreme(w: Context, v: Value, x: Value, f: Verb) -> Value | None:
    """The least or the greatest item is sure to be found."""
    is_vector = v.rank == 1 and v.simple and len(v.each_axes) == len(x.each_axes)
    if not (is_vector and is_primitive(f, ap.minimum, ap.maximum)):
        return None
    form, method = places_in(w, x.shape, v.shape[0], extra=1), method_for(f, v)
    each_axes = broadcast_shape(v.each_axes, x.each_axes)
    if needs_tolerance(w, v, x):  # an earlier item may be equal to it, within ⎕CT
        if x.ndim:
            x = new(x.form, f"{{}}.{method}({axis_argument(v, 0)}, keepdims=True)", v)
        result = new(form, f"{{}}.argmax({axis_argument(v, 0)})", equal(w, v, x))
    else:
        result = new(form, f"{{}}.arg{method}({axis_argument(v, 0)})", v)
    return replace(result, offset=w.origin, each_axes=each_axes)


# Reductions


@Idiom("(total←+/[k]x)÷n", "v.mean()", example="(+/v)÷⍴v")
def mean(w: Context, total: Value, k: Axis, x: Value, n: Value) -> Value | None:
    """If `n` is known to be the length of the axis that is summed."""
    if not x.simple or x.items is not None or x.each_axes:
        return None
    axis = one_axis(k, x)
    is_count = n.form.equals and n.form.equals is x.shape[axis]
    if is_count and (w.knows(total, "!= 0") or is_nonzero(w, n)):
        form = Form(total.shape, float, *signed_bounds(math.inf, total, n))
        return replace(new(form, f"{{}}.mean({axis_argument(x, axis)})", x), made=Mean())
    return None


@Idiom("f/[k]v←,m", "m.sum()", example="+/,m", history=of_data)
@Idiom("f/[k]v←f/[j]m", "m.max()", example="⌈/⌈⌿m", history=of_data)
def reduction_of_all(
    w: Context, f: Verb, k: Axis, v: Value, m: Value, j: Axis = None
) -> Value | None:
    return _by_method(w, f, k, v, m, "") if v.ndim == 1 else None


@Idiom("f/[k]v←,m", "sum(axis=(1, 2))", example="{+/,⍵}¨⊂[2 3]m∘.+v")
def reduction_of_each(w: Context, f: Verb, k: Axis, v: Value, m: Value) -> Value | None:
    """Inside an Each, one reduction takes in all the axes of each item."""
    axes = tuple(range(len(m.each_axes), m.ndim))
    return _by_method(w, f, k, v, m, f"axis={axes}") if v.each_axes else None


def _by_method(w: Context, f: Verb, k: Axis, v: Value, m: Value, axes: str) -> Value | None:
    """`f/v`, written as a method of `m`, which has the same items. The total must not overflow."""
    if v.rank == 1 and v.simple and (method := method_for(f, v)):
        total = reduce(w, f, v, k)
        if not (total.big or total.python):
            return replace(total, core=py(f"{{}}.{method}({axes})", m))
    return None


@Idiom("a+.×b", "m @ v", example="m+.×v")
def matrix_product(w: Context, a: Value, b: Value) -> Value | None:
    if not all(x.simple and x.rank in (1, 2) and x.size != 1 for x in (a, b)):
        return None
    a = booleans_as_ints(a) if b.kind is bool else a
    kind = sum_kind(a, b)
    bounds = product_bounds(product_bounds(bounds_of(a), bounds_of(b)), (0, LONGEST))
    form = Form(a.shape[:-1] + b.shape[1:], kind, *bounds)
    if not may_wrap(kind, bounds):
        return new(form, "{} @ {}", a, b)
    has_overflowed = w.expected is not None and w.expected.data.dtype == float
    if w.inline or is_idiomatic() or has_overflowed or not (a.cheap and b.cheap) or a.big or b.big:
        return new(form, "exact(np.matmul, {}, {})", a, b)
    w.check(py("np.all(abs({} * 1.0 @ {}) < 2**62)", a, b), WRAPS)
    return new(form, "{} @ {}", a, b).within(-(2**62), 2**62)


@Idiom("a∨.∧b", "b @ b", example="b∨.∧b")
def reaches(w: Context, a: Value, b: Value) -> Value | None:
    """NumPy's product of Booleans has Or for its sum."""
    if all(x.simple and is_boolean(x) and x.rank in (1, 2) and x.size != 1 for x in (a, b)):
        form = TRUTH.shaped(*a.shape[:-1], *b.shape[1:])
        return new(form, "{} @ {}", cast(a, bool), cast(b, bool))
    return None


@Idiom("i∘.=i", "np.eye(n, dtype=bool)", example="(⍳n)∘.=⍳n")
def identity(w: Context, i: Value) -> Value | None:
    """If `i` is `⍳n`."""
    if i.arange_size and i.simple and not i.each_axes:
        return new(TRUTH.shaped(*i.shape * 2), "np.eye({}, dtype=bool)", i.arange_size)
    return None


@Idiom("+/[k]t←i∘.=v", "np.bincount(", example="+/(⍳n)∘.=i")
def counts_of_each(w: Context, k: Axis, t: Value, i: Value, v: Value) -> Value | None:
    """If `i` is `⍳n` or `v` is a str, the items can be counted without a table of them all."""
    if one_axis(k, t) != 1 or t.each_axes or not (i.rank == v.rank == 1 and i.simple and v.simple):
        return None
    form = Form(i.shape, int, 0, LONGEST)
    if i.is_text and (text := v.string):
        return item_by_item(w, lambda c: new(form.element, "{}.count({})", text, c), i)
    if i.arange_size and v.kind is int and not v.big:
        v, n = v.plus(-i.offset), w.shared(i.arange_size, "n")
        if not assumes("APL counts an item that is out of range in no bin"):
            v = view(v.form, "{0}[({0} >= 0) & ({0} < {1})]", w.shared(v, "bins"), n)
        return new(form, "np.bincount({0}, minlength={1})[:{1}]", v, n)
    return None


# Text


@Idiom("(t≠c)⊂t", "t.split()", example="(t≠' ')⊂t")
@Idiom("(c≠t)⊂t", "t.split()", example="(' '≠t)⊂t")
def words(w: Context, t: Value, c: Value) -> Value | None:
    """If `t` is a str, and `c` one character."""
    if not (t.string and c.form.scalar and c.is_text):
        return None
    form = holding(Form((None,), str, is_str=True), (None,))
    if c.literal == " " and assumes("Python's split() also cuts at a tab or a new line"):
        return new(form, "{}.split()", t.string)
    return new(form, "[{0} for {0} in {1}.split({2}) if {0}]", w.fresh("word"), t.string, c)


# Arithmetic


@Idiom("(a←1↓v)-¯1↓v", "np.diff(v)", example="(1↓v)-¯1↓v", history=of_data)
def differences(w: Context, a: Value, v: Value) -> Value | None:
    bounds = difference_bounds(a)
    if a.rank == 1 and a.kind is not bool and not overflows(a.kind, bounds) and not a.big:
        return scalar_result(a.kind, bounds, "np.diff({})", replace(a, core=v.code))
    return None


@Idiom("(n←¯2)-/[k]v", "np.diff(m, axis=1)", example="¯2-/m")
@Idiom("(n←2)-/[k]v", "-np.diff(v)", example="2-/v")
def neighbours_subtracted(w: Context, n: Value, k: Axis, v: Value) -> Value | None:
    if not v.rank or overflows(v.kind, difference_bounds(v)):
        return None
    axis = one_axis(k, v)
    call = "-np.diff" if w.count(n).literal == 2 else "np.diff"
    form = resized(v, axis, None).with_leaf(sum_kind(v), *difference_bounds(v))
    return new(form, f"{call}({{}}{axis_argument(v, axis, ', ')})", booleans_as_ints(v))


@Idiom("-y←-x", "z = n ", example="--n", history=of_data)
def negated_twice(w: Context, y: Value, x: Value) -> Value | None:
    """The result must be a new array, so `x` may only be a number or an `⍳n`."""
    if not y.rank or x.arange_size:
        return replace(scalar_result(y.kind, (-y.high, -y.low), "-{}", y), core=x.code)
    return None


@Idiom("⌊a÷b", "i // 2", example="⌊i÷2")
@Idiom("⌊a÷b", "// 2", example="⌊i÷2", dialect="dyalog")
def floor_division(w: Context, a: Value, b: Value) -> Value | None:
    """Unless ⎕CT or a float's rounding could show. `a` is checked against a limit."""
    limit, scale = EXACT - 1, b.most
    if w.is_dyalog:  # its tolerance grows with the quotient, so that must be smaller
        limit = 2**43 - 1
        scale = max(scale, limit)
    are_whole = a.kind is b.kind is int and a.simple and b.simple
    is_exact = are_whole and (scale * w.tolerance < 0.9 or assumes("floor"))
    if is_exact and b.rank in (0, a.rank) and is_nonzero(w, b):
        a = checked_to_fit(a, limit)
        return scalar_result(int, signed_bounds(a.most, a, b), "{} // {}", a, b)
    return None


# Errors


@Idiom("⎕ES event←n/x", "if n < 0:", example="⎕ES (n<0)/'negative'")
@Idiom("⎕ES event←n⍴x", "if n < 0:", example="⎕ES (n<0)⍴'negative'")
@Idiom("text ⎕ES event←n/x", "if n < 0:", example="'negative' ⎕ES (n<0)/5 4")
@Idiom("text ⎕ES event←n⍴x", "if n < 0:", example="'negative' ⎕ES (n<0)⍴5 4")
def error_if(w: Context, event: Value, n: Value, x: Value, text: Value | None = None) -> Value:
    """Dyalog's ⎕SIGNAL matches too."""
    return signal_if(w, event, [text or event, x], n)
