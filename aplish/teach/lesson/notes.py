"""Where a habit from NumPy would mislead. Each note is made from what its step took and gave."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, cast

import numpy as np

from aplish import Array

from ...core.declare import Spec
from ...core.settings import CT, IO
from ...translate.emit.code import COMPARE, UNARY
from ...translate.ir import flow, steps
from ...translate.port.expressions import PRECEDENCE
from .pictures import is_large
from .retrying import divides_zero_by_zero, turns_on_tolerance
from .words import Application, code, count, declared_in, described

# Primitives by their glyph and number of arguments: "⍳2" is `a⍳b`.
GIVE_INDICES = {"⍳1", "⍳2", "⍋1", "⍋2", "⍒1", "⍒2", "?1", "?2", "⍸1", "⍸2"}
TOLERANT = {*(f"{glyph}2" for glyph in "=≠<≤≥>≡≢⍳∊~∩∪⍷|"), "⌊1", "⌈1", "∪1", "≠1"}
COUNTS = ("+/", "+⌿", "≢", "⍴")  # functions whose result is 0 if there are no items
MOST = 2  # notes at one step
# With these pairs of signs, a f (b g c) is what Python's a f b g c gives anyway.
SAME_EITHER_WAY = {("+", "+"), ("+", "-"), ("*", "*"), ("*", "/"), ("**", "**")}
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Note(NamedTuple):
    title: str
    text: str


# The primitives whose declared trap is always worth a note.
ALWAYS_NOTED = [
    "power", "not_", "residue", "binomial", "rotate", "transpose_by", "unique", "unique_cells",
    "key",
]  # fmt: skip
# All those whose trap may be worth one, each with the test of whether it applies.
DECLARED: dict[str, Callable[[Array, Array], bool]] = {  # given the right argument and the result
    **dict.fromkeys(ALWAYS_NOTED, lambda a, result: True),
    **dict.fromkeys(["take", "take_cells"], lambda a, result: result.size > a.size),
    **dict.fromkeys(["disclose", "mix"], lambda a, result: _differ_in_shape(a)),
    **dict.fromkeys(["shape", "transpose"], lambda a, result: a.depth > 1),
    "reshape": lambda a, result: result.size != a.size,
    "enclose": lambda a, result: not a.depth,
    "first": lambda a, result: not a.size,
}


def on_application(done: Application) -> list[Note]:
    """The first notes that the `RULES` give. Each rule yields a note only where it is true."""
    if not done.arguments or any(map(is_large, [*done.arguments, done.result])):
        return []
    return [note for rule in RULES for note in rule(done)][:MOST]


def _key(spec: Spec) -> str:
    return f"{spec.glyph}{spec.valence}"


def _primitive(step: steps.Step) -> Spec | None:
    """The declaration of the one primitive that `step` applies, if that is all that it does."""
    match step:
        case steps.Apply(_, steps.Primitive(_, function)):
            return cast(Spec, function.spec)
    return None


def _holds_floats(a: Array) -> bool:
    return any(map(_holds_floats, a.data.flat)) if a.has_parts else a.data.dtype.kind == "f"


def _unbroken(*parts: object) -> str:
    """A shape as code, that stays on one line."""
    return code(" ".join(map(str, parts))).replace(" ", "\N{NO-BREAK SPACE}")


def _differ_in_shape(a: Array) -> bool:
    return a.ragged and len({item.shape for item in a.data.flat}) > 1


def declared(done: Application) -> Iterator[Note]:
    f = done.step.function
    spec = f.operator.spec if isinstance(f, steps.Derived) else _primitive(done.step)
    if spec and spec.name in DECLARED and DECLARED[spec.name](done.arguments[-1], done.result):
        yield Note(spec.title, spec.trap)


def right_to_left(done: Application) -> Iterator[Note]:
    """Where Python, given the same signs with no parentheses, would group them otherwise."""
    inner = done.step.arguments[-1]
    f, g = _primitive(done.step), _primitive(inner)
    if not (f and g and f.infix and g.infix and g.valence == 2 and isinstance(inner, steps.Apply)):
        return
    # Whether the right argument is written without parentheses.
    is_bare = inner.span.start == inner.arguments[0].span.start < inner.function.span.start
    binding = UNARY if f.valence == 1 else PRECEDENCE.get(f.infix, COMPARE)
    is_same_anyway = (f.infix, g.infix) in SAME_EITHER_WAY
    if is_bare and binding >= PRECEDENCE.get(g.infix, COMPARE) and not is_same_anyway:
        yield Note(
            "Right to left",
            f"APL has no precedence: `{f.glyph}` takes all that is on its right, "
            f"{code(inner.span.text)}. Python needs parentheses for that.",
        )


def mask(done: Application) -> Iterator[Note]:
    spec, counts = _primitive(done.step), done.arguments[0]
    if not spec or _key(spec) not in ("/2", "⌿2") or counts.ragged:
        return
    if counts.size > 1 and np.isin(counts.data, (0, 1)).all():
        yield Note(
            "A mask",
            "Each 1 keeps an item, and each 0 drops one. In NumPy such a mask must be Boolean: "
            "the integers 0 and 1 would be taken as indices.",
        )


def regrouping(done: Application) -> Iterator[Note]:
    a, result = done.arguments[-1], done.result
    names = [spec.name for spec in declared_in(done.step.function).values()]
    if names not in (["enclose"], ["disclose"], ["mix"], ["split"]) or a.ragged or result.ragged:
        return
    if a.levels != result.levels and np.array_equal(a.data, result.data):
        yield Note(
            "Only boxes change",
            "Nothing moves; it is only boxed in another way. NumPy has no boxes, so there both "
            f"are one array, of shape {_unbroken(result.data.shape)}.",
        )


def origin(done: Application) -> Iterator[Note]:
    for spec in declared_in(done.step.function).values():
        if _key(spec) in GIVE_INDICES and IO.get() == 1 and done.result.size:
            yield Note(
                "Origin 1",
                f"`{spec.glyph}` gives indices, and APL counts from 1. "
                "As indices into a NumPy array, each would have to be one less.",
            )
            return


def axes(done: Application) -> Iterator[Note]:
    f = done.step.function
    axis = f.axis if isinstance(f, steps.Along | steps.Derived) else None
    if axis and IO.get() == 1 and done.values[axis].size == 1:
        number = done.values[axis].data.item()
        if number % 1 == 0:
            text = f"Axes count from 1 too: APL's `[{number:g}]` is NumPy's `axis={number - 1:g}`."
            yield Note("Axes from 1", text)


def zero_by_zero(done: Application) -> Iterator[Note]:
    """Where 0 is divided by 0, and where the divisor is a count, which other data may make 0."""
    if not any(spec.name == "divide" for spec in declared_in(done.step.function).values()):
        return
    dividend, divisor = done.step.arguments[0], done.step.arguments[-1]
    is_by_count = isinstance(divisor, steps.Apply) and divisor.caret.text in COUNTS
    if divides_zero_by_zero(done):
        yield Note("0÷0 is 1", "This divides 0 by 0. APL gives 1, where NumPy's `/` gives NaN.")
    elif is_by_count and _primitive(done.step) and not steps.is_constant(dividend):
        text = "A count can be 0. APL's `0÷0` is 1, not NaN, and any other `x÷0` is an error."
        yield Note("0÷0 is 1", text)


def tolerance(done: Application) -> Iterator[Note]:
    compares = [spec for spec in declared_in(done.step.function).values() if _key(spec) in TOLERANT]
    may_matter = compares and CT.get() and any(map(_holds_floats, done.arguments))
    if may_matter and turns_on_tolerance(done):
        size = f"10{str(round(-math.log10(CT.get()))).translate(SUPERSCRIPTS)}"
        yield Note(
            "Tolerance",
            f"`{compares[0].glyph}` forgives a difference of about one part in {size}, which is "
            "⎕CT. Here that changes the result. NumPy's own comparisons are exact.",
        )


def inside_each(done: Application) -> Iterator[Note]:
    a = done.arguments[-1]
    match done.step.function:
        case steps.Derived(_, each, [steps.Derived(span, reduce, _, None)]) if (
            each.spec.name == "each" and reduce.spec.name == "reduce" and a.depth > 1 and a.rank
        ):
            items = count(a.shape[-1], "item") + (" of each row" if a.rank > 1 else "")
            if a.shape[-1] > 1:
                yield Note(
                    "Inside each item",
                    f"With `¨`, {code(span.text)} works inside each item. "
                    f"Alone, it would combine the {items} with one another.",
                )


def reduction(done: Application) -> Iterator[Note]:
    a = done.arguments[-1]
    match done.step.function:
        case steps.Derived(span, reduce, [f]) if reduce.spec.name in ("reduce", "reduce_first"):
            if not a.rank or not done.result.size:
                return
            name, sign, length = code(span.text), f.span.text, a.shape[done.axis]
            if length == 0:
                yield Note(
                    "Reducing nothing",
                    f"There are no items to combine, so {name} gives the identity of {code(sign)}.",
                )
            elif length > 2 and isinstance(f, steps.Primitive) and sign in "-÷*|⍟!<≤≥>⍲⍱":
                yield Note(
                    "Folding from the right",
                    f"{name} on `a b c` is `a{sign}(b{sign}c)`. NumPy reduces from the left.",
                )
            elif a.rank > 1 or a.depth > 1:
                yield Note(
                    "One axis only",
                    f"By default NumPy reduces all the axes. {name} takes away just one, of "
                    f"length {length:,}, and leaves {described(done.result)}.",
                )


def nesting(done: Application) -> Iterator[Note]:
    f, result = done.step.function, done.result
    is_outer = isinstance(f, steps.Derived) and f.operator.spec.name == "outer"
    if is_outer and result.cell and any(a.depth > 1 for a in done.arguments):
        yield Note(
            "Nesting against axes",
            f"`∘.` pairs whole items, and each result is one item: the shape is "
            f"{_unbroken(*result.shape)}. "
            f"NumPy has only axes: there the shape is {_unbroken(result.data.shape)}.",
        )


def extension(done: Application) -> Iterator[Note]:
    spec = _primitive(done.step)
    if not (spec and spec.kernel and spec.valence == 2):
        return
    for a, other in (done.arguments, done.arguments[::-1]):
        if a.rank == 0 and a.depth > 1 and other.size > 1:
            yield Note(
                "A scalar extends",
                f"One side is {described(a)}. Being a scalar, it goes whole with each of the "
                f"{other.size:,} items on the other side.",
            )
        elif a.depth == 1 and other.depth > 1 and a.shape == other.shape and a.size > 1:
            yield Note(
                "Pairing from the outside",
                "Each number on one side goes with a whole item on the other. NumPy lines up the "
                "last axes instead, so there the numbers need a new axis.",
            )


RULES = [
    tolerance, zero_by_zero, right_to_left, origin, axes, inside_each, reduction, nesting,
    extension, mask, regrouping, declared,
]  # fmt: skip


def on_index(result: Array) -> list[Note]:
    found = []
    if IO.get() == 1 and result.size:
        found.append(Note("Origin 1", "APL's first item is at index 1, and NumPy's is at 0."))
    if result.rank == 0 and result.depth > 1:
        text = f"Brackets do not open an item, as Python's do. This is {described(result)}."
        found.append(Note("Still in its box", text))
    return found


def on_branch(piece: flow.If | flow.While, step: steps.Test, result: bool) -> list[Note]:
    """What the Python does at a branch, since its test is often the opposite of APL's."""
    match [inner for inner in piece.blocks[0] if not isinstance(inner, flow.Note)]:
        case _ if isinstance(piece, flow.While):
            form, outcomes = "a `while`", ("the loop ends", "the loop goes on")
        case [flow.Break()]:
            form, outcomes = "an `if` that leaves a loop", ("it does not break", "it breaks")
        case [flow.Return()]:
            form, outcomes = "an `if` that returns", ("it does not return", "it returns")
        case _:
            form, outcomes = "an `if`", ("its block is passed over", "its block runs")
    text = f"Python has no go-to, so the `aplish` pane has {form}"
    if piece.negated == step.taken_if:
        text += ", on the opposite condition"
    holds = result != piece.negated  # the Python's condition
    return [Note("No go-to", f"{text}. That is {str(holds).lower()} here, so {outcomes[holds]}.")]
