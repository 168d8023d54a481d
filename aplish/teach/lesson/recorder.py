"""Watches a run, decides which of its steps are shown, and keeps a slide for each."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from aplish import NO_VALUE, APLError, Array, array

from ...translate.ir import steps
from ...translate.parse.names import written
from ...translate.program import Program
from ...translate.read.source import Line
from ...translate.run.runner import Observer, watched
from ...translate.trials.limits import TooLong
from . import slides
from .figures import Plot
from .outline import Outline
from .slides import Callee, Slide, Values
from .words import Application, code, count, line_name

PASSES = 10  # times that a step is shown in one call, and calls that are shown of one function
BY_AN_OPERATOR = 3  # calls that are shown of the many that one step makes, as f¨ does
MOST_SLIDES = 1000
DEEPEST = 10_000  # calls in progress

SHOWN = (steps.Apply, steps.Index, steps.Field, steps.Strand, steps.Use)


@dataclass
class Running:
    """A step that has started and not yet ended."""

    step: steps.Step
    arguments: Sequence[Any]
    is_shown: bool
    calls: int = 0  # that it has made so far
    shown_calls: int = 0
    returned: Array | None = None  # by the last call that was shown

    @property
    def values(self) -> Values:
        pairs = zip(self.step.operands[::-1], self.arguments, strict=False)
        return {operand: value for operand, value in pairs if isinstance(value, Array)}


@dataclass
class Call:
    """A call that is in progress."""

    function: Callee | None  # None for the lines outside functions
    is_shown: bool
    running: Running | None = None
    passes: Counter[steps.Step] = field(default_factory=Counter)
    branch: Slide | None = None  # the slide of a branch whose destination is not yet known


class Recorder(Observer):
    """`lines` are those outside functions that are to be shown. The others run unseen."""

    def __init__(self, program: Program, lines: Collection[Line], plot: Plot | None) -> None:
        self.outline, self.lines, self.plot = Outline(program), lines, plot
        self.slides: list[Slide] = []
        self.stack = [Call(None, is_shown=True)]
        self.shown_calls = Counter[Callee]()
        self.names: dict[str, steps.Function] = {}  # of functions such as sum←+/
        self.left_out = 0  # steps since the last slide
        self.failed: Running | None = None  # the innermost step that an error has ended

    @property
    def current(self) -> Call:
        """The innermost call."""
        return self.stack[-1]

    # Steps

    def starting(self, step: steps.Step, arguments: Sequence[Any]) -> None:
        if step in self.outline.unwritten:
            return
        call = self.current
        self.notice_trap()
        self.finish_branch(step.span.line)
        call.running = Running(step, arguments, self.should_show(step))
        if isinstance(step, steps.Loop):
            self.step(step, [], arguments[0])

    def notice_trap(self) -> None:
        """If the run goes on while a step has not ended, that step failed and was trapped."""
        call = self.current
        if call.running and call.running.is_shown:
            self.fail(None)
        self.failed = call.running = None

    def should_show(self, step: steps.Step) -> bool:
        """Count a pass of `step`, and say whether it gets a slide."""
        call = self.current
        if not (call.is_shown and isinstance(step, SHOWN)):
            return False
        if not call.function and step.span.line not in self.lines:
            return False
        call.passes[step] += 1
        if not call.function and isinstance(step, steps.Show) and call.passes[step] == 1:
            return True  # the example's result, however long the chapter is
        # Once steps are being left out, only a step that has never run is shown.
        most = 1 if self.left_out else PASSES
        is_shown = call.passes[step] <= most and len(self.slides) < MOST_SLIDES
        self.left_out += not is_shown and not isinstance(step, steps.Assign)
        return is_shown

    def step(self, step: steps.Step, arguments: Sequence[Any], result: Any) -> None:
        call = self.current
        if not call.running or call.running.step is not step:
            return
        running, call.running = call.running, None
        if isinstance(step, steps.NameFunction):
            self.names[step.name] = step.function
        if self.plot and isinstance(step, steps.Use) and step.assigned:
            self.tell_plot(step.assigned, result.items() if len(step.assigned) > 1 else [result])
        if running.is_shown:
            self.narrate(running, result)
            is_taken = isinstance(step, steps.Test) and result == step.taken_if
            if step in self.outline.jumps and not is_taken:
                self.add_branch(slides.jump(self.outline.jumps[step]))

    def narrate(self, running: Running, result: Any) -> None:
        """Add the slide for a step that has ended."""
        match step := running.step:
            case steps.Apply():
                self.applied(step, running, result)
            case steps.Index():
                self.add(slides.index(step, running.values, result))
            case steps.Strand():
                self.add(slides.strand(step, result))
            case steps.Field() | steps.AssignField():
                self.add(slides.of_field(step, result))
            case steps.Test():
                piece = self.outline.pieces.get(step)
                self.add_branch(slides.test(step, running.values, result, piece))
            case steps.Choose():
                self.add_branch(slides.choice(step, running.values))
            case steps.Loop():
                self.add(slides.loop(step, result))
            case steps.Assign() if self.extend(step, f"It is kept as {code(written(step.name))}."):
                pass
            case steps.Use() if step.assigned:
                self.add(slides.assignment(step, running.values, result))

    def applied(self, step: steps.Apply, running: Running, result: Array) -> None:
        f = step.function
        is_one_call = running.calls == 1 and not isinstance(f, steps.Derived)
        if is_one_call and result is running.returned:
            return  # the slide of the function's return has shown this result
        if result is NO_VALUE:
            slide = slides.without_result(step, running.values)
        else:
            named = self.names.get(f.name) if isinstance(f, steps.Defined) else None
            slide = slides.application(Application(step, running.values, result), named)
        if running.calls > running.shown_calls > 0:
            slide.text += (
                f" Of its {running.calls:,} calls, the first {running.shown_calls} were shown."
            )
        elif running.calls > running.shown_calls:
            slide.text += (
                f" Its inner steps are left out: a function is shown {PASSES} times at most."
            )
        self.add(slide)

    def show(self, value: Array) -> None:
        """The workspace calls this with each value that the APL prints."""
        running = self.current.running
        if not (running and running.is_shown and isinstance(running.step, steps.Use)):
            return
        if not self.extend(running.step, "APL prints it."):
            self.add(slides.output(running.step, value))

    # Calls

    def inline(self, f: steps.Lambda, function: Callable[..., Array]) -> Callable[..., Array]:
        return watched(function, f, self)

    def call(self, routine: Callee, arguments: Sequence[Any]) -> None:
        if len(self.stack) > DEEPEST:
            raise TooLong(f"{DEEPEST:,} calls deep")
        caller = self.current.running
        given = list(map(array, arguments))
        is_shown = bool(caller and self.should_show_call(caller, routine))
        is_again = is_shown and any(call.function is routine for call in self.stack)
        if is_shown:
            self.report_left_out()
        self.stack.append(Call(routine, is_shown))
        self.tell_plot(slides.parameters(routine, len(given)), given)
        if caller and is_shown:
            span = self.outline.span_of(routine)
            self.add(slides.call(routine, span, caller.step, given, is_again))

    def should_show_call(self, caller: Running, f: Callee) -> bool:
        caller.calls += 1
        has_room = caller.calls <= BY_AN_OPERATOR and len(self.slides) < MOST_SLIDES
        if not (caller.is_shown and has_room and self.shown_calls[f] < PASSES):
            return False
        caller.shown_calls += 1
        self.shown_calls[f] += 1
        return True

    def returned(self, routine: Callee, result: Array | None) -> None:
        if result is None:  # the call failed
            failed = self.stack.pop().running
            self.failed = self.failed or failed
            return
        self.notice_trap()
        if self.current.is_shown:
            self.report_left_out()
        call = self.stack.pop()
        if call.is_shown and (caller := self.current.running):
            caller.returned = result
            self.add(slides.returned(routine, caller.step, result))

    # Slides

    def add(self, slide: Slide) -> None:
        self.report_left_out()
        slide.calls = [slides.name_of(c.function) for c in self.stack if c.function and c.is_shown]
        slide.figure = self.plot.figure() if self.plot else None
        self.slides.append(slide)

    def add_branch(self, slide: Slide) -> None:
        if slide.span:
            self.finish_branch(slide.span.line)
        self.add(slide)
        self.current.branch = slide

    def finish_branch(self, line: Line) -> None:
        """The run has reached `line`. If a branch led there, say so on that branch's slide."""
        branch, self.current.branch = self.current.branch, None
        if branch and branch.span and line is not branch.span.line:
            branch.text += f" Next comes {line_name(line)}."

    def extend(self, step: steps.Use, more: str) -> bool:
        """If the last slide shows the value that `step` uses, add `more` to it. Say if it did."""
        last = self.slides[-1] if self.slides else None
        if not (last and last.step is step.value and last.result):
            return False
        last.text += f" {more}"
        last.figure = self.plot.figure() if self.plot else None
        return True

    def report_left_out(self) -> None:
        """If steps have been left out since the last slide, add a slide that says how many."""
        steps_left_out, self.left_out = self.left_out, 0
        if steps_left_out:
            limit = f"A loop is shown for {PASSES} passes at most."
            if len(self.slides) >= MOST_SLIDES:
                limit = f"A chapter shows about {MOST_SLIDES:,} steps at most."
            text = f"{limit} Here the page passes over {count(steps_left_out, 'step')}."
            self.add(Slide("Steps left out", text))

    def tell_plot(self, names: Sequence[str], values: Sequence[Array]) -> None:
        if self.plot:
            for name, value in zip(names, values, strict=False):
                self.plot.assigned(name, value, len(self.stack) - 1)

    def fail(self, error: APLError | None) -> None:
        """Show the step that has failed. There is no `error` if it was trapped."""
        if failed := self.failed or self.current.running:
            self.add(slides.failure(failed.step, failed.values, error))
