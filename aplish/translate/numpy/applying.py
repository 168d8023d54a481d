"""Applying a function to values: the table of rules, and what is tried before a rule.

In order, `apply` takes apart an argument whose form depends on the path, works out a result that is
constant, looks for an idiom, and at last calls the function's rule.
"""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

import aplish as ap

from ...core.arrays import Array
from .context import Context
from .converting import as_list, split
from .known.forms import LONGEST, Form
from .known.state import SETTINGS
from .known.values import (
    Applied,
    Filled,
    Refused,
    Value,
    array_of,
    as_letters,
    constant,
    new,
    view,
    written_out,
)
from .known.verbs import Rule, Verb
from .patterns import as_idiom

FEW_ITEMS = 3  # an array of up to so many items is worked on item by item
MOST_WRITTEN_ITEMS = 12  # items that are written out one by one stay so, up to this many

MOVE_ITEMS = {
    ap.shape, ap.tally, ap.ravel, ap.catenate, ap.enclose, ap.first, ap.pick, ap.index_cells,
    ap.take_cells, ap.drop_cells, ap.reverse, ap.reduce_nwise, ap.each, ap.outer,
    ap.reduce, ap.iterate, ap.until,
}  # fmt: skip

Write = TypeVar("Write", bound=Callable[..., Value])


class OneAtATime(Exception):
    """The rule cannot do all the items of an Each at once. The Each becomes a comprehension."""


class _NotConstant(Exception):
    """The function cannot be run now, since it is not made of primitives alone, or is random."""


RULES: dict[Any, Rule] = {}  # by the function or operator in aplish
# The flags of a rule that accepts every argument, such as one that only passes its arguments on
ANY_ARGUMENTS = {"all_at_once": True, "ragged": True, "undecided": True}


def rule(*functions: Any, **flags: bool) -> Callable[[Write], Write]:
    """Declare the rule for these functions. The flags are those of `Rule`."""

    def declare(write: Write) -> Write:
        RULES.update(dict.fromkeys(functions, Rule(write, **flags)))
        return write

    return declare


def apply(w: Context, function: Any, *arguments: Value) -> Value:
    """The value of a Verb, or of a primitive, on one or two arguments."""
    f = function if isinstance(function, Verb) else Verb(function)
    found = f.own or RULES.get(f.function)
    if not found:
        raise Refused(f.title)
    if any(x.form.blurred if found.undecided else x.form.either for x in arguments):
        return split(w, lambda *decided: apply(w, f, *decided), *arguments)
    if not found.undecided and any(x.form.kind is list for x in arguments):
        raise Refused("working on a table of unlike items")
    if any(x.form.has_records for x in arguments) and not _only_moves_items(f, found):
        raise Refused(f"{f.title} of a record")
    if not found.undecided:
        arguments = tuple(map(as_letters, arguments))
    if not found.all_at_once and (f.has_each_axes or any(x.each_axes for x in arguments)):
        raise OneAtATime
    if not w.spells_out(*arguments):
        result = _constant_result(w, f, arguments) or (found.selects and _picked(w, f, arguments))
        if result:
            return result
    if not found.ragged and not all(x.regular for x in arguments):
        if not found.selects or arguments[-1].rank > 1 or not arguments[0].regular:
            raise Refused(f"{f.title} of a ragged array")
        return _selected_from_list(w, f, arguments)
    axis = {} if f.axis is None else {"axis": f.axis}
    if axis and "axis" not in found.write.__code__.co_varnames:
        raise Refused(f"{f.title} along an axis")
    idiom = None if found.finds_idioms or f.own else as_idiom(w, f, *arguments)
    result = idiom or found.write(w, *f.operands, *arguments, **axis)
    if result.made or result in arguments:
        return result
    return replace(result, made=Applied(f, arguments))


def _only_moves_items(f: Verb, found: Rule) -> bool:
    """Whether a rule never looks into an item. Python's `==` would compare two records' fields."""
    return bool(f.own or found.selects or found.undecided or f.function in MOVE_ITEMS)


def arguments_of(value: Value, function: Any) -> tuple[Value, ...]:
    """The arguments from which a primitive made `value`, or else ()."""
    match value.made:
        case Applied(f, arguments) if f == Verb(function):
            return arguments
    return ()


def _in_aplish(w: Context, f: Verb, arguments: Sequence[Array]) -> Array | None:
    """What aplish itself gives, for a function made of primitives."""

    def callable_(f: Verb | Value) -> Any:
        if isinstance(f, Value) or f.own or f.function.spec.glyph == "?":
            raise _NotConstant
        axis = {} if f.axis is None else {"axis": [n + w.origin for n in f.axis]}
        if f.operands:
            return f.function(*map(callable_, f.operands), **axis)
        return ap.along(f.function, axis["axis"]) if axis else f.function

    settings = {name[1:]: w.setting(name) for name in SETTINGS}
    with contextlib.suppress(_NotConstant, ap.APLError), ap.system(**settings):
        function = ap.as_dyalog(callable_(f)) if w.is_dyalog else callable_(f)
        return ap.array(function(*arguments))
    return None


def _constant_result(w: Context, f: Verb, arguments: Sequence[Value]) -> Value | None:
    """The result for constant arguments, if it is no longer to write than they are."""
    known = [a for x in arguments if (a := x.known) is not None]
    result = _in_aplish(w, f, known) if known and len(known) == len(arguments) else None
    if result is None or result.depth > 1 or result.ragged:
        return None
    if result.size > max(FEW_ITEMS, *(a.size for a in known)):
        return None
    if any(len(repr(item)) > 6 for item in result.data.ravel().tolist()):
        return None
    return written_out(result + 0 if result.data.dtype == bool else result)


def _picked(w: Context, f: Verb, arguments: Sequence[Value]) -> Value | None:
    """A constant selection from items that are written out, such as `1↑⍴x`."""
    *others, x = arguments
    known = [a for other in others if (a := other.known) is not None]
    if len(known) < len(others) or x.each_axes or not (x.items is not None or x.form.scalar):
        return None
    items = w.items(x)
    numbers = np.arange(1, len(items) + 1).reshape([n for n in x.shape if isinstance(n, int)])
    places = _in_aplish(w, f, [*known, ap.array(numbers)])
    if (
        places is None
        or not places.rank
        or places.size > (MOST_WRITTEN_ITEMS if x.rank else FEW_ITEMS)
    ):
        return None
    chosen = places.data.ravel().tolist()  # counted from 1, with 0 for a fill
    if not x.simple and (places.rank > 1 or 0 in chosen or not chosen):
        return None
    items = [w.shared(item) if chosen.count(i) > 1 else item for i, item in enumerate(items, 1)]
    fill = constant(" " if x.is_text else 0)
    return array_of([items[i - 1] if i else fill for i in chosen], places.shape, x.kind)


def _selected_from_list(w: Context, f: Verb, arguments: Sequence[Value]) -> Value:
    """A selection from a list, made by selecting from its indices. There is no fill."""
    x = w.shared(as_list(w, arguments[-1]))
    indices = view(Form(x.shape, int, 1, LONGEST), "np.arange(1, {})", w.length(x).plus(1))
    places = apply(w, f, *arguments[:-1], indices)
    if places.rank != 1:
        raise Refused("a ragged table")
    if isinstance(places.made, Filled):  # as by `n⍴⊂x`
        return new(x.form.shaped(*places.shape), "{} * {}", x, places.made.shape)
    return view(x.form.shaped(*places.shape), "gather({}, {})", x, places)
