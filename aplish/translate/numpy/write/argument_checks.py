"""A function's first line, which checks for the ranks and kinds that it was written for.

x, k = floats(x, ndim=2), whole(k, below=10**12)
"""

from collections.abc import Sequence
from dataclasses import replace

from ....core.arrays import Array
from ...emit.code import Code, PythonBlock, code, simple
from ..known.conditions import assumes, is_idiomatic
from ..known.forms import Form, form_of, general, join
from ..known.templates import text_of
from ..known.values import comma_list, py

LIMITS = ARRAY_LIMIT, SCALAR_LIMIT = 9, 12  # powers of 10 below which most results fit 64 bits
HELPERS = {float: "floats", int: "integers", bool: "booleans", str: "characters", object: "numbers"}
NOT_A_MASK = "NumPy does not take 0s and 1s for Booleans"


def _limit(form: Form) -> int:
    return int(10 ** (SCALAR_LIMIT if form.scalar else ARRAY_LIMIT))


def limited(form: Form) -> Form:
    """The form of all such values whose integers are of moderate size."""
    return general(form, _limit(form))


def is_within_limit(form: Form) -> bool:
    return _largest_integer(form) <= _limit(form)


def _largest_integer(form: Form) -> float:
    own = max(-form.low, form.high) if form.kind is int else 0
    return max(map(_largest_integer, form.inner), default=own)


def form_for(a: Array) -> Form:
    """The form of arguments like the example's. They are limited, unless its own are large."""
    return form_of(a) if _is_large(a) else limited(form_of(a))


def form_as_held(a: Array) -> Form:
    """The form of `a` as it is stored: `1 0 1` holds integers, and `v>0` holds Booleans."""
    form = form_for(a)
    if form.regular and a.data.dtype == bool:
        return form.with_leaf(bool)
    return form.with_leaf(int, 0, 1) if form.regular and form.leaf.kind is bool else form


def as_list_if_alike(form: Form) -> Form:
    """`(1.5 2)(3 4 8)` is more likely a list of vectors than a pair of floats and integers."""
    return form.shaped(None) if form.parts and not form.element.either else form


def with_letters(form: Form) -> Form:
    """`form`, where any word may be a lone character, as Python's "a" is."""
    if form.listed:
        return replace(form, item=with_letters(form.element))
    if form.simple and form.kind is str and form.rank == 1:
        return join([form, form.element])
    return replace(form, parts=tuple(map(with_letters, form.parts)))


def _is_large(a: Array) -> bool:
    """Whether its integers come anywhere near the limit."""
    if a.has_parts:
        return any(map(_is_large, a.items()))
    return a.data.dtype.kind == "i" and 10 * a.largest > _limit(form_of(a))


def checked_arguments(
    names: Sequence[str], given: Sequence[str], forms: Sequence[Form]
) -> PythonBlock:
    """Check the `given` parameters against the `forms`, and assign them to the `names`."""
    if not names:
        return []
    if is_idiomatic():
        return [s for each in zip(names, given, forms, strict=True) for s in _unchecked(*each)]
    pairs = list(zip(given, forms, strict=True))
    counts = [py("len({}) == {}", name, len(form.parts)) for name, form in pairs if form.parts]
    values = {name: checked(code(x), form, 0) for name, (x, form) in zip(names, pairs, strict=True)}
    values = {name: value for name, value in values.items() if text_of(value) != name}
    assignment = [simple(comma_list([*values]), " = ", comma_list([*values.values()]))]
    return [simple("assert ", count) for count in counts] + (assignment if values else [])


def _unchecked(name: str, given: str, form: Form) -> PythonBlock:
    """An idiomatic function takes an argument as it comes, but 0s and 1s may have to be a mask."""
    if form.regular and form.leaf.kind is bool and not assumes(NOT_A_MASK):
        return [simple(name, " = ", py("np.asarray({}, bool)", given))]
    return [] if name == given else [simple(f"{name} = {given}")]


def checked(x: Code, form: Form, depth: int) -> Code:
    """`x`, checked and converted to `form`. It stands inside `depth` comprehensions."""
    ranks = {len(choice.axes) for choice in form.either if choice.regular}
    if form.kind is list or len(ranks) < len(form.either):  # the function cannot look inside it
        return x
    if form.is_record:  # its fields are checked when they are read
        return x
    if form.either:
        one, *others = form.either
        rest = checked(x, Form(either=tuple(others)) if others[1:] else others[0], depth)
        test = f"np.ndim({{0}}) == {len(one.axes)}"
        if one.scalar and one.kind is str:
            test = "isinstance({0}, str) and len({0}) == 1"
        return py("{} if {} else {}", checked(x, one, depth), py(test, x), rest)
    if form.parts:
        parts = [checked(py("{}[{}]", x, i), part, depth) for i, part in enumerate(form.parts)]
        return code("(", comma_list(parts), ")")
    if form.item and not form.regular:
        if not form.rank:
            return checked(x, form.item, depth)
        item = code(f"item{depth or ''}")
        return py("[{} for {} in {}]", checked(item, form.item, depth + 1), item, x)
    return _regular(x, form.leaf, len(form.axes))


def _regular(x: Code, leaf: Form, ndim: int) -> Code:
    below = "".join(f", below=10**{n}" for n in LIMITS if leaf.high == 10**n)
    if not ndim and leaf.kind in (int, float):
        return py(f"whole({{}}{below})" if leaf.kind is int else "real({})", x)
    written = py(f"{HELPERS[leaf.kind]}({{}}, ndim={ndim}{below})", x)
    return written if ndim or leaf.kind is str else py("{}.item()", written)
