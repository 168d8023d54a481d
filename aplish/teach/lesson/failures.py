"""The slide for a step that fails: the rule that it breaks, and where in its arguments."""

from ...core.errors import APLError, spelled
from ...translate.ir import steps
from .meanings import explained
from .notes import Note
from .retrying import as_function, failing_items
from .slides import Slide, Values, drawn, operands
from .words import code, declared_in, plain


def trapped(step: steps.Step, values: Values) -> Slide:
    meaning = "`:Trap`, or an error guard such as `0::`, says what to run if there is an error."
    text = f"{code(step.span.text)} fails, and the listing's own handler takes over."
    return Slide("An error, trapped", text, step, meaning, operands(step, values))


def failure(step: steps.Step, f: steps.Function | None, values: Values, error: APLError) -> Slide:
    """`f` is the function that the step applies, if it applies one."""
    slide = Slide(plain(error.name), "", step, given=operands(step, values))
    where, rule = code(step.caret.text), plain(error.reason, most=200)
    if f and isinstance(step, steps.Apply):
        arguments = [values[argument] for argument in step.arguments if argument in values]
        slide.meaning = explained(f, arguments, values).meaning
        traps = (spec for spec in declared_in(f).values() if spec.glyph == error.glyph)
        slide.notes = [Note(spec.title, spec.trap) for spec in traps if error.name in spec.trap]
        if rule.startswith("it pairs"):  # as `conform` says
            rule = _pairer(f, error) + rule.removeprefix("it")
        elif error.name == "LENGTH ERROR" and len(error.shapes) == 2:
            rule += f", and the shapes are {' and '.join(map(spelled, error.shapes))}"
        path, items = failing_items(as_function(f), arguments)
        if path:
            where += f", in {' of '.join(reversed(path))}"
            sides = ["Left item", "Right item"] if len(items) == 2 else ["That item"]
            slide.given += map(drawn, sides, items)
    slide.text = f"APL stops at {where}: {rule}." if rule else f"APL stops at {where}."
    return slide


def _pairer(f: steps.Function, error: APLError) -> str:
    """The part of `f` that could not pair its items: an Each, or else a scalar function."""
    if error.glyph.endswith("¨"):
        return "`¨`"
    for part, spec in declared_in(f).items():
        if spec.kernel and spec.glyph in error.glyph:
            return code(part.span.text)
    return "it"
