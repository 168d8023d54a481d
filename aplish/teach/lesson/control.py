"""The slides for branches, conditions and loops."""

from aplish import Array, not_

from ...translate.ir import flow, steps
from ...translate.parse.names import is_temporary, written
from ...translate.read.source import Span
from . import notes
from .meanings import sentence
from .slides import Slide, Values, drawn
from .words import code, described

BRANCH = "`→` goes to the line whose number is on its right, or just goes on if that is empty."
KEYWORD_JUMPS = {
    ":continue": "skips the rest of this pass of the loop",
    ":leave": "ends the innermost loop at once",
    ":return": "ends the function at once",
    ":goto": "goes to the line that it names",
}
TRUTH = {True: "true (1)", False: "false (0)"}


def test(
    step: steps.Test, values: Values, holds: bool, piece: flow.If | flow.While | None
) -> Slide:
    """A control structure's condition, a guard or a branch. `piece` is what it is in Python."""
    given = [drawn("Condition", values[step.value])]
    if step.keyword.lower().startswith(":case"):
        text = f"The value {'matches' if holds else 'does not match'} {code(step.span.text)}."
        meaning = "A case is compared with the value of `:Select` or, in `:Trap`, the error number."
        return Slide("Case", text, step, meaning, given)
    if step.keyword:
        text = f"The condition of {code(step.keyword)} is {TRUTH[holds]}."
        return Slide("Condition", text, step, given=given)
    if step.strict:
        meaning = "`condition:result` is a guard. It ends the function early if the condition is 1."
        outcome = "what follows the colon is the result" if holds else "the function goes on"
        text = f"Here {code(step.value.span.text)} is {TRUTH[holds]}, so {outcome}."
        return Slide("Guard", text, step, meaning, given)
    taken = "taken" if holds == step.taken_if else "not taken"
    text = (
        f"This branch is taken when {code(step.value.span.text)} is {TRUTH[step.taken_if]}. "
        f"Here it is {TRUTH[holds]}, so the branch is {taken}."
    )
    meaning = f"{BRANCH} The condition either keeps the line number or leaves nothing."
    if step.absorbs_not:
        meaning += " " + sentence(not_.spec)
    found = notes.on_branch(piece, step, holds) if piece else []
    return Slide(f"Branch, {taken}", text, step, meaning, given, notes=found)


def choice(step: steps.Choose, values: Values) -> Slide:
    """A branch to a line number that is computed."""
    lines = values[step.value]
    taken = "taken" if lines.size else "not taken"
    text = f"Here it is given {described(lines)}, so the branch is {taken}."
    if lines.size and lines.data.flat[0] == 0:
        text += " A branch to line 0 leaves the function."
    return Slide(f"Branch, {taken}", text, step, BRANCH, [drawn("Line numbers", lines)])


def jump(span: Span) -> Slide:
    """A jump with no condition, such as `→L` or `:Leave`."""
    text = "This branch has no condition, so it is always taken."
    for keyword, does in KEYWORD_JUMPS.items():
        if span.text.lower().startswith(keyword):
            word = code(span.text[: len(keyword)])
            return Slide(word, f"{word} {does}.", span=span)
    return Slide("Branch, taken", text, span=span, meaning=BRANCH)


def loop(step: steps.Loop | steps.Assign, item: Array) -> Slide:
    """A pass of `:For`, or of `f¨` if `f` has no result."""
    is_for = step.span.text.startswith(":")
    meaning = "`:For` runs its block" if is_for else "`¨` calls the function"
    name = "the item" if is_temporary(step.name) else code(written(step.name))
    text = f"This time {name} is {described(item)}."
    shown = drawn("Item" if is_temporary(step.name) else name, item)
    return Slide("Next item", text, step, f"{meaning} once for each item.", result=shown)
