"""Prints each step of a run, in APL's order, with its Python, its NumPy and its result."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..core.arrays import Value, array
from ..core.errors import APLError
from ..more.defined import NO_VALUE
from ..more.display import boxed
from ..translate.ir import steps
from ..translate.numpy import StepByStep
from ..translate.port.module import Translation
from ..translate.program import Program
from ..translate.run.workspace import Workspace

PASSES = 3  # times that one step is shown; after that it is only counted
MOST_ITEMS = 8  # that are drawn along an axis
MOST_IN_A_VECTOR = 20  # if it is a simple one

TITLES = {  # of the steps that are shown, besides applications
    steps.Index: "Bracket index",
    steps.Test: "Branch",
    steps.Choose: "Branch",
    steps.Unpack: "Assignment",
    steps.AssignIndexed: "Assignment",
    steps.Amend: "Assignment",
    steps.AssignField: "Assignment",
    steps.Field: "Field",
}


class Event(NamedTuple):
    """A step that has run."""

    step: steps.Step
    python: str
    value: Any
    numpy: str  # empty if the step has none

    @property
    def title(self) -> str:
        match self.step:
            case steps.Test(strict=True):
                return "Condition"
            case steps.Apply(_, function):
                return in_words(function)
        return TITLES[type(self.step)]

    @property
    def measures(self) -> str:
        match self.step:
            case steps.Choose():
                return "not taken" if self.value is None else f"to line {self.value}"
            case steps.Test(strict=True):
                return "it holds" if self.value else "it does not hold"
            case steps.Test(taken_if=taken_if):
                return "taken" if self.value == taken_if else "not taken"
        if self.value is NO_VALUE:
            return "no value"
        a = array(self.value)
        return f"shape {' '.join(map(str, a.shape)) if a.rank else '⍬ (a scalar)'}, depth {a.depth}"

    @property
    def picture(self) -> str:
        is_branch = isinstance(self.step, steps.Test | steps.Choose)
        return "" if is_branch or self.value is NO_VALUE else _drawn(self.value)

    def __str__(self) -> str:
        span = self.step.span
        place = span.line.place
        lines = [
            f"{place}  {span.line.text}",
            " " * (len(place) + 2 + span.start) + "^" * (span.end - span.start),
            f"  {self.title}: {self.python}",
            *([f"  NumPy: {self.numpy}".replace("\n", "\n         ")] if self.numpy else []),
            f"  {self.measures}",
            *(f"    {line}".rstrip() for line in self.picture.splitlines()),
        ]
        return "\n".join(lines) + "\n"


def in_words(f: steps.Component, titles: Mapping[steps.Function, str] | None = None) -> str:
    """A function's name in English: `+/` is "Reduce with Add". `titles` renames primitives."""

    def all_of(parts: Sequence[steps.Component]) -> str:
        return " and ".join(in_words(part, titles) for part in parts)

    match f:
        case steps.Primitive(_, function):
            return (titles or {}).get(f) or str(function.spec.title)
        case steps.Along(_, primitive, axis):
            return f"{in_words(primitive, titles)} along axis {axis.span.text}"
        case steps.Derived(_, operator, operands, axis):
            words = f"{operator.spec.title} with {all_of(operands)}"
            return f"{words} along axis {axis.span.text}" if axis else words
        case steps.DerivedBy(_, operator, operands):
            return f"the operator {operator.span.text} with {all_of(operands)}"
        case steps.Prepared(_, _, function):
            return in_words(function, titles)
        case steps.Step():
            return f.span.text
    return f"the function {f.span.text}"


class Tracer(StepByStep):
    """Watches a run, and can describe any step that has just run as an Event."""

    def __init__(self, program: Program) -> None:
        self.python = {  # of each step that is worth showing
            origin: row.text[start:end]
            for row in Translation(program, is_stepwise=True).rows
            for start, end, origin in row.marks
            if type(origin) in (steps.Apply, *TITLES)
        }
        super().__init__(program)

    def event(self, step: steps.Step, result: Any) -> Event:
        """Ask soon after the step, since its NumPy is written for the latest values."""
        return Event(step, self.python[step], result, self.numpy(step))


def trace(program: Program, names: Mapping[str, Value]) -> None:
    """Run, printing each step as it is taken. A failing line is shown up to its failure."""
    printer = _Printer(program)
    workspace = Workspace(program.dialect, observer=printer)
    workspace.update(names)
    try:
        result = workspace.evaluate(program)
    except (APLError, KeyboardInterrupt):
        printer.catch_up(printer.latest)
        raise
    printer.catch_up({})
    if result is not NO_VALUE:
        print(f"Result\n{_drawn(result)}")


class _Printer(Tracer):
    """Prints the first passes of each step, and counts the later ones."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.passes = Counter[steps.Step]()
        self.hidden = 0  # steps since the last that was printed
        # Those of them that are on the running line, with their results, in case the line fails.
        self.latest: dict[steps.Step, Any] = {}

    def step(self, step: steps.Step, arguments: Sequence[Any], result: Any) -> None:
        super().step(step, arguments, result)
        if step not in self.python:
            return
        self.passes[step] += 1
        if self.passes[step] <= PASSES:
            self.catch_up({})
            print(self.event(step, result))
            return
        if any(old is step or old.span.line is not step.span.line for old in self.latest):
            self.latest = {}
        self.latest[step] = result
        self.hidden += 1

    def catch_up(self, shown: Mapping[steps.Step, Any]) -> None:
        """Say how many steps were hidden. The last of them, `shown`, are printed after all."""
        if self.hidden > len(shown):
            print(f"… {self.hidden - len(shown):,} more steps on lines already shown …\n")
        for step, result in shown.items():
            print(self.event(step, result))
        self.hidden, self.latest = 0, {}


def _drawn(value: Value) -> str:
    a = array(value)
    return boxed(a, MOST_IN_A_VECTOR if a.rank == a.depth == 1 else MOST_ITEMS)
