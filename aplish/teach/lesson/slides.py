"""What the page says and shows at each kind of step."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from aplish import NO_VALUE, APLError, Array, not_

from ...more.selection import BRACKETS
from ...translate.ir import flow, steps
from ...translate.parse.names import written
from ...translate.read.source import Span
from ..tracer import in_words
from . import notes, words
from .figures import Figure
from .notes import Note
from .pictures import Cell, picture
from .words import Application, code, described, line_name, listed

Callee: TypeAlias = flow.Routine | steps.Lambda
Values: TypeAlias = dict[steps.Step, Array]  # of a step's operands


class Drawn(NamedTuple):
    """An array as a slide shows it."""

    label: str
    measures: str  # its shape and depth
    cell: Cell
    key: list[str]  # sentences that explain the picture


@dataclass
class Slide:
    title: str
    text: str  # what happened this time
    step: steps.Step | None = None  # by which to find the APL and the Python to highlight
    meaning: str = ""  # what its glyphs always mean
    given: list[Drawn] = field(default_factory=list)
    result: Drawn | None = None
    notes: list[Note] = field(default_factory=list)
    span: Span | None = None  # the APL to highlight; it need be given only if there is no step
    callee: Callee | None = None  # the function to highlight, if a call starts or ends
    calls: list[str] = field(default_factory=list)  # the functions that are running
    figure: Figure | None = None

    def __post_init__(self) -> None:
        if self.step:
            self.span = self.step.span


def drawn(label: str, a: Array) -> Drawn:
    return Drawn(label, words.measures(a), *picture(a))


def operands(step: steps.Step, values: Values) -> list[Drawn]:
    """The arrays that a step took, from left to right."""
    roles: dict[steps.Step, str] = {}
    if isinstance(step, steps.Apply):
        names = ("Left", "Right") if step.arguments[1:] else ("Argument",)
        roles = dict(zip(step.arguments, names, strict=False))
        values = {s: a for s, a in values.items() if s in roles or not steps.is_constant(s)}
    return [drawn(f"{roles.get(s, '')} {_source(s)}".strip(), a) for s, a in values.items()]


def _source(step: steps.Step) -> str:
    """The APL that gave a value, for its label. A constant needs none."""
    if isinstance(step, steps.Read) and step.name in ("⍺", "⍵"):
        return code(step.name)  # a train has these without writing them
    return "" if steps.is_constant(step) else code(step.span.text)


def application(done: Application, named: steps.Function | None) -> Slide:
    """`named` is what the step's function stands for, if that is a name such as `sum←+/`."""
    f = done.step.function
    if isinstance(named, steps.Ambivalent):
        named = named.dyadic if done.arguments[1:] else named.monadic
    title = words.capitalised(words.plain(in_words(named or f), most=90))
    meaning = words.meaning(*words.specs_in(named or f))
    if named:
        meaning = f"{code(f.span.text)} names {code(named.span.text)}. {meaning}"
    return Slide(
        title,
        words.account(done),
        done.step,
        meaning,
        given=operands(done.step, done.values),
        result=drawn("Result", done.result),
        notes=notes.on_application(done),
    )


def without_result(step: steps.Apply, values: Values) -> Slide:
    arguments = words.taking([values[argument] for argument in step.arguments])
    text = f"Here {code(step.function.span.text)} gets {arguments}, and gives no result."
    return Slide("No result", text, step, given=operands(step, values))


def index(step: steps.Index, values: Values, result: Array) -> Slide:
    indices = [described(values[i]) if i else "a whole axis" for i in step.indices]
    text = (
        f"Here {described(values[step.array])} is indexed by {listed(indices)}, "
        f"which gives {described(result)}."
    )
    given = [drawn(_source(step.array) or "Array", values[step.array])]
    given += [drawn(f"Index {_source(i)}", values[i]) for i in step.indices if i]
    meaning = words.meaning(BRACKETS)
    found = notes.on_index(result)
    return Slide(BRACKETS.title, text, step, meaning, given, drawn("Result", result), found)


def strand(step: steps.Strand, result: Array) -> Slide:
    meaning = "Values that stand side by side make a vector, with each as one item."
    text = f"Here {len(step.items)} values make {described(result)}."
    return Slide("Strand", text, step, meaning, result=drawn("Result", result))


def of_field(step: steps.Field | steps.AssignField, value: Array) -> Slide:
    meaning = (
        "A record holds named arrays, its fields. All the names for a record see the same ones."
    )
    verb = "holds" if isinstance(step, steps.Field) else "is given"
    name = f"{code(step.name)} of {code(step.record.span.text)}"
    text = f"Here the field {name} {verb} {described(value)}."
    return Slide("Field", text, step, meaning, result=drawn(code(step.name), value))


def assignment(step: steps.Use, values: Values, result: Array) -> Slide:
    names = [code(written(name)) for name in step.assigned]
    slide = Slide("Assignment", "", step, "`←` gives the value on its right to a name.")
    if isinstance(step, steps.Unpack):
        slide.meaning = "`(a b)←` gives each name one item of the value on its right."
        slide.text = f"Here {described(result)} is shared out among {listed(names)}."
        items = result.items() * (len(names) if result.size == 1 else 1)
        slide.given = list(map(drawn, names, items))[:4]
    elif isinstance(step, steps.AssignIndexed | steps.Amend):
        new = values[step.value]
        slide.meaning = "`←` after a selection changes only the items that are selected."
        slide.text = f"Here part of {names[0]} is replaced by {described(new)}."
        slide.given, slide.result = [drawn("New", new)], drawn(f"{names[0]} is now", result)
    else:
        slide.text = f"Here {names[0]} becomes {described(result)}."
        slide.result = drawn(names[0], result)
    return slide


def loop(step: steps.Loop, item: Array) -> Slide:
    meaning = "`:For` runs its block once for each item."
    text = f"This time the item is {described(item)}."
    return Slide("Next item", text, step, meaning, result=drawn("Item", item))


def output(step: steps.Step, value: Array) -> Slide:
    meaning = "APL prints a value that is given to `⎕`, or to no name at all."
    text = f"Here it prints {described(value)}."
    return Slide("Output", text, step, meaning, result=drawn("Printed", value))


# Control


BRANCH = "`→` goes to the line whose number is on its right, or just goes on if that is empty."


def test(
    step: steps.Test, values: Values, holds: bool, piece: flow.If | flow.While | None
) -> Slide:
    """A control structure's condition, a guard or a branch. `piece` is what it is in Python."""
    truth = {True: "true (1)", False: "false (0)"}
    given = [drawn("Condition", values[step.value])]
    if step.keyword:
        text = f"The condition of {code(step.keyword)} is {truth[holds]}."
        return Slide("Condition", text, step, given=given)
    if step.strict:
        meaning = "`condition:result` is a guard. It ends the function early if the condition is 1."
        outcome = "what follows the colon is the result" if holds else "the function goes on"
        text = f"Here {code(step.span.text)} is {truth[holds]}, so {outcome}."
        return Slide("Guard", text, step, meaning, given)
    taken = "taken" if holds == step.taken_if else "not taken"
    text = (
        f"This branch is taken when {code(step.value.span.text)} is {truth[step.taken_if]}. "
        f"Here it is {truth[holds]}, so the branch is {taken}."
    )
    meaning = f"{BRANCH} The condition either keeps the line number or leaves nothing."
    if step.absorbs_not:
        meaning += " " + words.meaning(not_.spec)
    found = notes.on_branch(piece, step, holds) if piece else []
    return Slide(f"Branch, {taken}", text, step, meaning, given, notes=found)


def choice(step: steps.Choose, values: Values) -> Slide:
    """A branch to a line number that is computed."""
    lines = values[step.value]
    taken = "taken" if lines.size else "not taken"
    text = f"Here it is given {described(lines)}, so the branch is {taken}."
    return Slide(f"Branch, {taken}", text, step, BRANCH, [drawn("Line numbers", lines)])


def jump(span: Span) -> Slide:
    text = "This branch has no condition, so it is always taken."
    return Slide("Branch, taken", text, span=span, meaning=BRANCH)


# Calls


def name_of(f: Callee) -> str:
    if isinstance(f, steps.Lambda):
        return code(f.span.text)
    return code(f.title or "{…}")


def parameters(f: Callee, count: int) -> list[str]:
    """The names of a function's arguments, when it is given so many."""
    names = f.parameters if isinstance(f, steps.Lambda) else f.arguments
    return ["⍺", *names][-count:] if count else []


def call(
    f: Callee, span: Span, site: steps.Step, arguments: Sequence[Array], is_again: bool
) -> Slide:
    """`site` is the step that calls `f`.

    `is_again` says that an earlier call of `f` has not yet returned.
    """
    names = [code(written(name)) for name in parameters(f, len(arguments))]
    bound = [f"{name} is {described(a)}" for name, a in zip(names, arguments, strict=True)]
    if isinstance(site, steps.Apply) and isinstance(site.function, steps.Derived):
        caller = code(site.function.span.text)
    elif site.span.line.function:
        caller = line_name(site.span.line)
    else:
        caller = code(site.span.text) if arguments else "the example"
    text = f"{words.capitalised(caller)} calls {name_of(f)}{' again' if is_again else ''}."
    if is_again:
        text += " The earlier call waits, and keeps its own arguments and locals."
    if bound:
        text += f" Inside, {listed(bound)}."
    given = list(map(drawn, names, arguments))
    return Slide(f"Call of {name_of(f)}", text, None, _how_to_read(f), given, span=span, callee=f)


TRAIN = (
    "This is a train, which does not name its arguments. In `(f g h)`, `f` and `h` each get "
    "them, and `g` combines the two results. In `(g h)`, `g` gets the result of `h`."
)
BRACES = "In braces, `⍵` is the right argument and `⍺` the left. Each line runs from the right."
OPERANDS = "`⍺⍺` and `⍵⍵` are what this operator was given to its left and right."
HEADER = "Line 0 names the result, the arguments and any locals. Each line runs from the right."


def _how_to_read(f: Callee) -> str:
    if isinstance(f, steps.Lambda):
        return TRAIN if f.steps[-1].span == f.span else BRACES
    if f.is_train:
        return TRAIN
    if f.is_braces:
        return f"{BRACES} {OPERANDS}" if f.operands else BRACES
    return HEADER


def returned(f: Callee, site: steps.Step, result: Array) -> Slide:
    line = site.span.line
    where = f", and the run returns to {line_name(line)}" if line.function else ""
    text = f"{name_of(f)} ends{where}."
    if result is NO_VALUE:
        text += " It has no result."
    elif isinstance(f, flow.Routine) and f.result:
        text += f" Its result is {code(written(f.result))}, {described(result)}."
    else:
        text += f" Its result is {described(result)}."
    shown = None if result is NO_VALUE else drawn("Result", result)
    return Slide(f"Return from {name_of(f)}", text, site, result=shown, callee=f)


# Errors


def failure(step: steps.Step, values: Values, error: APLError | None) -> Slide:
    """`error` is None for one that the listing traps."""
    given = operands(step, values)
    if error is None:
        text = f"{code(step.span.text)} fails, and the listing's own handler takes over."
        return Slide("An error, trapped", text, step, given=given)
    reason = f": {words.plain(error.reason, most=200)}" if error.reason else ""
    text = f"APL stops at {code(step.caret.text)}{reason}."
    specs = words.specs_in(step.function) if isinstance(step, steps.Apply) else []
    return Slide(words.plain(error.name), text, step, words.meaning(*specs), given)
