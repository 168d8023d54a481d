"""What the page says and shows at one step, and the slides for the steps that give a value."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from aplish import Array

from ...more.selection import BRACKETS
from ...translate.ir import flow, steps
from ...translate.parse.names import written
from ...translate.read.source import Span
from . import notes, words
from .figures import Figure
from .meanings import explained, sentence
from .notes import Note
from .pictures import Cell, picture
from .words import Application, code, described, listed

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
    meaning: str = ""  # what its glyphs mean
    given: list[Drawn] = field(default_factory=list)
    result: Drawn | None = None
    notes: list[Note] = field(default_factory=list)
    span: Span | None = None  # the APL to highlight; it need be given only if there is no step
    callee: Callee | None = None  # the function to highlight, if a call starts or ends
    calls: list[str] = field(default_factory=list)  # the functions that are running
    figure: Figure | None = None
    notation: list[str] = field(default_factory=list)  # a sentence on each mark that is new here
    # These are for the NumPy pane, which looks for code that gives the same value.
    turn: int = 0  # how many times the step has run before
    has_value: bool = False
    value: Array | None = None  # unless it is too large to keep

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
    if steps.is_argument(step):
        return code(step.name)  # a train has these without writing them
    return "" if steps.is_constant(step) else code(step.span.text)


def application(done: Application, named: steps.Function | None) -> Slide:
    """`named` is what the step's function stands for, if that is a name such as `sum←+/`."""
    f = done.step.function
    title, meaning = explained(named or f, done.arguments, done.values)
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


def modification(step: steps.Apply, values: Values, result: Array) -> Slide:
    """`v[i]+←x`, whose arguments are all of `v`, and `x`."""
    old, new = (values[argument] for argument in step.arguments)
    meaning = "`←` after a function and a selection applies the function to the selected items."
    text = f"Here the items that are selected are combined with {described(new)}."
    given = [drawn("Before", old), drawn("Right", new)]
    return Slide("Modified assignment", text, step, meaning, given, drawn("After", result))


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
    meaning = sentence(BRACKETS)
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
        slide.meaning = "Where there are several names, each is given one item of the value."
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
        if names == ["`⍺`"]:
            slide.meaning = "`⍺←` gives a default. It runs only if there is no left argument."
    return slide


def output(step: steps.Step, value: Array) -> Slide:
    meaning = "APL prints a value that is given to `⎕`, or to no name at all."
    text = f"Here it prints {described(value)}."
    return Slide("Output", text, step, meaning, result=drawn("Printed", value))
