"""Watches a run, decides which of its steps are shown, and keeps a slide for each."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextvars import Context, copy_context
from dataclasses import dataclass, field
from typing import Any

import aplish
from aplish import NO_VALUE, APLError, Array, array

from ...more.dyalog.records import with_contents
from ...translate.ir import steps
from ...translate.ir.flow import Flow
from ...translate.parse.names import is_temporary, written
from ...translate.program import Program
from ...translate.read.source import Line, Span
from ...translate.run.runner import Observer, watched
from ...translate.trials.limits import TooLong
from . import calls, control, failures, slides
from .figures import Plot
from .outline import Outline
from .passes import PASSES, Passes
from .pictures import is_large
from .slides import Callee, Slide, Values
from .words import Application, code, count, line_name

CALLS = 10  # that are shown of one function
BY_AN_OPERATOR = 3  # calls that are shown of the many that one step makes, as f¨ does
MOST_SLIDES = 1000
DEEPEST = 10_000  # calls in progress
LARGEST_KEPT = 100_000  # numbers in a value that is kept, to be compared with NumPy's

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
    settings: Context = field(default_factory=copy_context)  # such as ⎕IO, in case it fails

    @property
    def values(self) -> Values:
        pairs = zip(self.step.operands[::-1], self.arguments, strict=False)
        return {operand: value for operand, value in pairs if isinstance(value, Array)}


@dataclass
class Call:
    """A call that is in progress."""

    function: Callee | None  # None for the lines outside functions
    arguments: Sequence[Array]
    is_shown: bool
    running: Running | None = None
    passes: Passes = field(default_factory=Passes)
    branch: Slide | None = None  # the slide of a branch whose destination is not yet known


class Recorder(Observer):
    """`lines` are those outside functions that are to be shown. The others run unseen."""

    def __init__(self, program: Program, lines: Collection[Line], plot: Plot | None) -> None:
        self.outline, self.lines, self.plot = Outline(program), lines, plot
        self.slides: list[Slide] = []
        self.stack = [Call(None, [], is_shown=True)]
        self.turns = Counter[steps.Step]()  # how many times each step has ended
        self.shown_calls = Counter[Callee]()
        self.names: dict[str, steps.Function] = {}  # of functions such as sum←+/
        self.left_out = 0  # steps since the last slide
        self.abandoned: list[Call] = []  # the calls that an error has ended, innermost first

    @property
    def current(self) -> Call:
        """The innermost call."""
        return self.stack[-1]

    # Steps

    def starting(self, step: steps.Step, arguments: Sequence[Any]) -> None:
        call = self.current
        if call.is_shown:
            call.passes.count(step)
        if step in self.outline.unwritten:
            return
        self.notice_trap()
        self.finish_branch(step.span.line)
        call.running = Running(step, arguments, isinstance(step, SHOWN) and self.should_show(step))
        if isinstance(step, steps.Loop):
            self.step(step, [], arguments[0])

    def looping(self, loop: Flow) -> bool:
        self.current.passes.count(loop)
        return False

    def jumping(self, jump: Span) -> None:
        self.current.passes.count(jump)
        self.notice_trap()
        self.finish_branch(jump.line)
        if self.should_show(jump):
            self.add_branch(control.jump(jump))

    def notice_trap(self) -> None:
        """If the run goes on while a step has not ended, that step failed and was trapped."""
        call = self.current
        if call.running and call.running.is_shown and (failed := self.failed_step()):
            self.add(failures.trapped(failed.step, failed.values))
        self.abandoned, call.running = [], None

    def failed_step(self) -> Running | None:
        """The innermost step that has started and not ended."""
        unended = (call.running for call in [*self.abandoned, self.current])
        return next(filter(None, unended), None)

    def should_show(self, step: steps.Step | Span) -> bool:
        """Whether a step or a jump gets a slide. If not, it is counted as left out."""
        call = self.current
        line = step.line if isinstance(step, Span) else step.span.line
        if not (call.is_shown and (call.function or line in self.lines)):
            return False
        has_room = len(self.slides) < MOST_SLIDES and not call.passes.is_past_limit(step)
        is_result = not call.function and isinstance(step, steps.Show) and not self.turns[step]
        if is_result or has_room:
            return True
        self.left_out += not isinstance(step, steps.Assign)
        return False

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
        self.turns[step] += 1

    def narrate(self, running: Running, result: Any) -> None:
        """Add the slide for a step that has ended."""
        values = running.values
        match step := running.step:
            case steps.Apply(_, steps.Derived(_, aplish.modify)):
                self.add(slides.modification(step, values, result), result)
            case steps.Apply():
                self.applied(step, running, result)
            case steps.Index():
                self.add(slides.index(step, values, result), result)
            case steps.Strand():
                self.add(slides.strand(step, result), result)
            case steps.Field() | steps.AssignField():
                self.add(slides.of_field(step, result), result)
            case steps.Test():
                slide = control.test(step, values, result, self.outline.pieces.get(step))
                self.add_branch(slide, values[step.value])
            case steps.Choose(_, steps.Read(_, name)) if is_temporary(name) and result is None:
                pass  # it comes after a :Trap, and no branch in that was taken
            case steps.Choose():
                self.add_branch(control.choice(step, values), values[step.value])
            case steps.Loop():
                self.add(control.loop(step, result), result)
            case steps.Assign() if step.span.text.startswith(":"):  # a :For that a branch leaves
                self.add(control.loop(step, result), result)
            case steps.Assign():
                if not self.extend(step, f"It is kept as {code(written(step.name))}."):
                    self.add(slides.assignment(step, values, result), result)
            case steps.Use() if step.assigned:
                self.add(slides.assignment(step, values, result), result)

    def applied(self, step: steps.Apply, running: Running, result: Array) -> None:
        is_one_call = running.calls == 1 and not self.derived(step)
        if is_one_call and result is running.returned:
            return  # the slide of the function's return has shown this result
        if result is NO_VALUE:
            slide = slides.without_result(step, running.values)
        else:
            slide = slides.application(Application(step, running.values, result), self.named(step))
        if running.calls > running.shown_calls > 0:
            first = f"{running.shown_calls} were" if running.shown_calls > 1 else "was"
            slide.text += f" Of its {running.calls:,} calls, the first {first} shown."
        elif running.calls > running.shown_calls:
            limit = self.limit_reached(f"A function is shown {CALLS} times at most.")
            slide.text += f" Its inner steps are left out. {limit}"
        self.add(slide, result)

    def named(self, step: steps.Apply) -> steps.Function | None:
        """What the step's function stands for, if that is a name such as `sum←+/`."""
        f = self.names.get(step.function.name) if isinstance(step.function, steps.Defined) else None
        if isinstance(f, steps.Ambivalent):
            return f.dyadic if step.arguments[1:] else f.monadic
        return f

    def derived(self, step: steps.Step) -> steps.Derived | None:
        """The function that `step` applies, if a primitive operator has made it."""
        f = self.function_in(step)
        return f if isinstance(f, steps.Derived) else None

    def function_in(self, step: steps.Step) -> steps.Function | None:
        return (self.named(step) or step.function) if isinstance(step, steps.Apply) else None

    def show(self, value: Array) -> None:
        """The workspace calls this with each value that the APL prints."""
        running = self.current.running
        if not (running and running.is_shown and isinstance(running.step, steps.Use)):
            return
        if not self.extend(running.step, "APL prints it."):
            self.add(slides.output(running.step, value), value)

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
        if caller and is_shown:
            self.report_left_out()
            self.introduce_operator(caller)
        self.stack.append(Call(routine, given, is_shown))
        self.tell_plot(calls.parameters(routine, len(given)), given)
        if caller and is_shown:
            span = self.outline.span_of(routine)
            self.add(calls.call(routine, span, caller.step, given, is_again))

    def should_show_call(self, caller: Running, f: Callee) -> bool:
        """Those that are shown of a step's calls are always the first ones."""
        caller.calls += 1
        is_next = caller.calls == caller.shown_calls + 1 and caller.calls <= BY_AN_OPERATOR
        has_room = self.shown_calls[f] < CALLS and len(self.slides) < MOST_SLIDES
        if not (caller.is_shown and is_next and has_room):
            return False
        caller.shown_calls += 1
        self.shown_calls[f] += 1
        return True

    def introduce_operator(self, caller: Running) -> None:
        step = caller.step
        if caller.calls == 1 and isinstance(step, steps.Apply) and (f := self.derived(step)):
            self.add(calls.operator(step, f, caller.values))

    def returned(self, routine: Callee, result: Array | None) -> None:
        if result is None:
            self.abandon_call()
            return
        self.notice_trap()
        if self.current.is_shown:
            self.report_left_out()
        call = self.stack.pop()
        if call.is_shown and (caller := self.current.running):
            caller.returned = result
            is_direct = not self.derived(caller.step)
            slide = calls.returned(routine, caller.step, call.arguments, result, is_direct)
            self.add(slide, result)

    def abandon_call(self) -> None:
        """The innermost call has failed, or has been stopped."""
        call = self.stack.pop()
        self.abandoned.append(call)
        caller, innermost = self.current.running, self.abandoned[0]
        if caller and caller.is_shown and not call.is_shown and innermost.function:
            counts = caller.calls, caller.shown_calls, len(self.abandoned)
            slide = calls.unfinished(innermost.function, caller.step, innermost.arguments, *counts)
            self.add(slide)

    # Slides

    def add(self, slide: Slide, value: Array = NO_VALUE) -> None:
        """`value` is the one that the slide's step gives or tests."""
        self.report_left_out()
        slide.calls = [calls.name_of(c.function) for c in self.stack if c.function and c.is_shown]
        slide.figure = self.plot.figure() if self.plot else None
        if slide.step and value is not NO_VALUE:
            slide.turn, slide.has_value = self.turns[slide.step], True
            if not is_large(value, LARGEST_KEPT):
                (slide.value,) = with_contents([value], array)  # since its records may yet change
        self.slides.append(slide)

    def add_branch(self, slide: Slide, value: Array = NO_VALUE) -> None:
        self.add(slide, value)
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
            limit = self.limit_reached(f"A loop is shown for {PASSES} passes at most.")
            text = f"{limit} Here the page passes over {count(steps_left_out, 'step')}."
            self.add(Slide("Steps left out", text))

    def limit_reached(self, otherwise: str) -> str:
        is_full = len(self.slides) >= MOST_SLIDES
        return f"A chapter shows about {MOST_SLIDES:,} steps at most." if is_full else otherwise

    def tell_plot(self, names: Sequence[str], values: Sequence[Array]) -> None:
        if self.plot:
            for name, value in zip(names, values, strict=False):
                self.plot.assigned(name, value, len(self.stack) - 1)

    def fail(self, error: APLError) -> None:
        """Show the step that has ended the run."""
        if failed := self.failed_step():
            f = self.function_in(failed.step)
            self.add(failed.settings.run(failures.failure, failed.step, f, failed.values, error))
