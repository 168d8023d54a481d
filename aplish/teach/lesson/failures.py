"""The slide for a step that fails: the rule that it breaks, and where in its arguments."""

import contextlib
from collections.abc import Sequence
from typing import Any

from ...core.arrays import Array
from ...core.errors import APLError
from ...core.scalars import conform, paired
from ...translate.ir import steps
from .meanings import explained
from .notes import RETRIED, Note, as_function
from .slides import Slide, Values, drawn, operands
from .words import code, declared_in, ordinal, plain


def trapped(step: steps.Step, values: Values) -> Slide:
    text = f"{code(step.span.text)} fails, and the listing's own handler takes over."
    return Slide("An error, trapped", text, step, given=operands(step, values))


def failure(step: steps.Step, values: Values, error: APLError) -> Slide:
    slide = Slide(plain(error.name), f"APL stops at {code(step.caret.text)}", step)
    slide.given = operands(step, values)
    culprit = "it"
    if isinstance(step, steps.Apply):
        slide.meaning = explained(step.function, [], values).meaning
        for part, spec in declared_in(step.function).items():
            if spec.glyph == error.glyph and isinstance(part, steps.Primitive):
                culprit = code(part.span.text)
                slide.notes = [Note(spec.title, spec.trap)] if error.name in spec.trap else []
        arguments = [values[argument] for argument in step.arguments if argument in values]
        path, items = _inside(as_function(step.function), arguments)
        if path:
            slide.text += f", in {' of '.join(reversed(path))}"
            sides = ["left", "right"] if items[1:] else ["argument"]
            slide.given += [
                drawn(f"There, the {side}", a) for side, a in zip(sides, items, strict=True)
            ]
    reason = plain(error.reason, most=200)
    if reason.startswith("it "):
        reason = culprit + reason.removeprefix("it")
    slide.text += f": {reason}." if reason else "."
    return slide


def _inside(f: Any, arguments: Sequence[Array]) -> tuple[list[str], Sequence[Array]]:
    """If `f` goes item by item, the path to the first items that it fails on, and those items."""
    is_itemwise = f and arguments and (f.spec.kernel or f.spec.name == "each")
    if not is_itemwise or max(a.data.size for a in arguments) > RETRIED:
        return [], arguments
    of_item = f if f.spec.kernel else f.spec.operands[0]
    with contextlib.suppress(APLError):  # if the items cannot be paired, the fault is here
        shape = conform(arguments[0].shape, arguments[-1].shape)
        is_last_level = f.spec.kernel and not any(a.depth for a in arguments)
        for number, items in enumerate([] if is_last_level else paired(shape, *arguments), 1):
            try:
                of_item(*items)
            except APLError:
                path, items_at_fault = _inside(of_item, items)
                by_rows = " (row by row)" if shape[1:] else ""
                return [f"the {ordinal(number)} item{by_rows}", *path], items_at_fault
    return [], arguments
