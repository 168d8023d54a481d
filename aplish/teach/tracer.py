"""Each application in a run of the translated code, in APL's order, with what it gave."""

import collections
import contextlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..core.arrays import Array, Value, array
from ..core.errors import APLError
from ..more.defined import NO_VALUE
from ..more.display import boxed
from ..translate.ir import steps
from ..translate.ir.flow import Routine
from ..translate.numpy import StepByStep
from ..translate.port.module import Translation
from ..translate.program import Program
from ..translate.run.runner import Observer
from ..translate.run.workspace import Workspace

PASSES = 3  # times that one application is shown; its later steps are only counted
MOST = 8  # items of an axis that are drawn
REHEARSED = 1_000  # steps of a notebook's cell

TITLES = {  # of the steps that are shown, besides applications
    steps.Index: "Bracket index",
    steps.Test: "Branch",
    steps.Choose: "Branch",
    steps.Unpack: "Assignment",
    steps.AssignIndexed: "Assignment",
    steps.Amend: "Assignment",
}


class Event(NamedTuple):
    """A step that has run, with its Python and its result. It may have no NumPy."""

    step: steps.Step
    python: str
    value: Any
    numpy: str = ""

    @property
    def title(self) -> str:
        step = self.step
        if isinstance(step, steps.Test) and step.strict:
            return "Condition"
        return in_words(step.function) if isinstance(step, steps.Apply) else TITLES[type(step)]

    @property
    def measures(self) -> str:
        if isinstance(self.step, steps.Choose):
            return "not taken" if self.value is None else f"to line {self.value}"
        if isinstance(self.step, steps.Test) and self.step.strict:
            return "it holds" if self.value else "it does not hold"
        if isinstance(self.step, steps.Test):
            return "taken" if self.value == self.step.taken_if else "not taken"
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
            *([f"  NumPy: {self.numpy}"] if self.numpy else []),
            f"  {self.measures}",
            *(f"    {line}".rstrip() for line in self.picture.splitlines()),
        ]
        return "\n".join(lines) + "\n"


def in_words(f: steps.Function | steps.Step) -> str:
    match f:
        case steps.Primitive(_, function):
            return str(function.spec.title)
        case steps.Along(_, primitive, axis):
            return f"{in_words(primitive)} along axis {axis.span.text}"
        case steps.Derived(_, operator, operands, axis):
            words = f"{operator.spec.title} with {' and '.join(map(in_words, operands))}"
            return f"{words} along axis {axis.span.text}" if axis else words
        case steps.DerivedBy(_, operator, operands):
            return f"the operator {operator.span.text} with {' and '.join(map(in_words, operands))}"
        case steps.Prepared(_, _, function):
            return in_words(function)
        case steps.Step():
            return f.span.text
    return f"the function {f.span.text}"


class Recorder(Observer):
    """Keeps an Event for each step that is worth showing."""

    def __init__(self, translation: Translation) -> None:
        self.events: list[Event] = []
        self.python = {
            origin: row.text[start:end]
            for row in translation.rows
            for start, end, origin in row.marks
            if type(origin) in (steps.Apply, *TITLES)
        }

    def step(self, step: steps.Step, arguments: Sequence[Any], result: Any) -> None:
        if step in self.python:
            self.record(Event(step, self.python[step], result))

    def record(self, event: Event) -> None:
        self.events.append(event)


class _WithNumPy(Recorder):
    def __init__(self, translation: Translation) -> None:
        super().__init__(translation)
        self.run = StepByStep(translation.program)

    def step(self, step: steps.Step, arguments: Sequence[Any], result: Any) -> None:
        self.run.step(step, arguments, result)
        super().step(step, arguments, result)

    def returned(self, routine: Routine, result: Array | None) -> None:
        self.run.returned(routine, result)

    def with_numpy(self, event: Event) -> Event:
        """Ask soon after the step, since its NumPy is for the latest values."""
        return event._replace(numpy=self.run.numpy(event.step))


class Rehearsal(Observer):
    """A second workspace that runs the start of each input, to learn the NumPy of its steps."""

    def __init__(self) -> None:
        self.workspace = Workspace(show=lambda value: None, observer=self)

    def events(self, source: str, dialect: str, variables: Mapping[str, Value]) -> list[Event]:
        """The first pass of each step in `source`, up to any error."""
        self.workspace.choose(dialect)
        self.workspace.update(variables)
        self.first: dict[steps.Step, Event] = {}
        with contextlib.suppress(APLError, _Enough):
            program = self.workspace.read(source)
            self.recorder, self.left = _WithNumPy(Translation(program, is_stepwise=True)), REHEARSED
            self.workspace.run(program)
        return list(self.first.values())

    def step(self, step: steps.Step, arguments: Sequence[Any], result: Any) -> None:
        self.recorder.step(step, arguments, result)
        if step in self.recorder.python and step not in self.first:
            self.first[step] = self.recorder.with_numpy(self.recorder.events[-1])
        self.left -= 1
        if self.left < 0:
            raise _Enough

    def returned(self, routine: Routine, result: Array | None) -> None:
        self.recorder.returned(routine, result)


class _Enough(Exception):
    pass


def trace(program: Program, names: Mapping[str, Value]) -> None:
    """Run, printing each step as it is taken. A failing line is shown up to its failure."""
    printer = _Printer(Translation(program, is_stepwise=True))
    workspace = Workspace(program.dialect, observer=printer)
    workspace.update(names)
    try:
        result = workspace.evaluate(program)
    except (APLError, KeyboardInterrupt):
        printer.catch_up(printer.events)
        raise
    printer.catch_up([])
    if result is not NO_VALUE:
        print(f"Result\n{_drawn(result)}")


class _Printer(_WithNumPy):
    """Prints the first passes of each step. It keeps the hidden events of the running line."""

    def __init__(self, translation: Translation) -> None:
        super().__init__(translation)
        self.passes: collections.Counter[steps.Step] = collections.Counter()
        self.hidden = 0

    def record(self, event: Event) -> None:
        step = event.step
        self.passes[step] += 1
        if self.passes[step] <= PASSES:
            self.catch_up([])
            print(self.with_numpy(event))
            return
        if any(e.step is step or e.step.span.line is not step.span.line for e in self.events):
            self.events = []
        self.events.append(event)
        self.hidden += 1

    def catch_up(self, events: list[Event]) -> None:
        """Count the hidden events, but show the last ones, `events`."""
        if self.hidden > len(events):
            print(f"… {self.hidden - len(events):,} more steps on lines already shown …\n")
        for event in events:
            print(self.with_numpy(event))
        self.hidden, self.events = 0, []


def _drawn(value: Value) -> str:
    a = array(value)
    return boxed(a, 20 if a.rank == a.depth == 1 else MOST)
