"""Runs the example once, to learn the ranks, nesting and kinds that the functions are given."""

import contextlib
import itertools
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import aplish as ap

from ...core.arrays import Array, Value
from ...more.dyalog.records import with_contents
from ..ir import steps
from ..ir.flow import Routine
from ..ir.steps import Step
from ..program import Program
from ..read.listing import Row, read_listing
from ..run.workspace import Workspace
from ..trials.arguments import Arrays
from ..trials.limits import Budget
from ..trials.observer import TrialObserver
from .known.forms import FieldForms, join
from .known.state import current_settings
from .write.argument_checks import form_as_held, form_for


class Call(NamedTuple):
    """A call of one of the listing's functions that the example makes directly."""

    name: str
    arguments: tuple[Array, ...]
    variables: dict[str, Array]  # the globals, as they were at the call
    settings: dict[str, Any]  # and the system variables

    @property
    def parts(self) -> Arrays:
        """What a trial may vary: the arguments, with any record's fields in place of it."""
        found: list[Array] = []

        def keep(part: Array) -> Array:
            found.append(part)
            return part

        with_contents(self.arguments, keep)
        return tuple(found)

    def with_parts(self, parts: Sequence[Array]) -> "Call":
        """The same call on other `parts`. Its records are new ones, which it is free to change."""
        others, count = iter(parts), len(self.arguments)
        made = with_contents([*self.arguments, *self.variables.values()], partial(next, others))
        variables = dict(zip(self.variables, made[count:], strict=True))
        return self._replace(arguments=made[:count], variables=variables)


class Example(TrialObserver):
    """Runs a program whose last lines are the `example`, and keeps what the run shows.

    The workspace is kept too, so that `checking` can call the functions on other arguments.
    """

    def __init__(
        self,
        program: Program,
        example: str,
        names: Mapping[str, Value],
        seed: int = 0,
        budget: Budget | None = None,
    ) -> None:
        self.program, self.text = program, example
        parts = program.parts[len(program.parts) - len(read_listing(example)) :]
        self.lines = {part.line for part in parts if isinstance(part, Row)}  # the example's own
        self.names = {name: ap.array(value) for name, value in names.items()}
        # The names of functions such as sum←+/. An observer's `call` is not told of those.
        self._tacit = {p.name for p in program.main.contents if isinstance(p, steps.NameFunction)}

        self.settings: dict[str, float] = {}  # the system variables, as the program starts
        self.seen: dict[Step, Array] = {}  # each step's first result
        self.fields_seen: FieldForms = {}  # by the step that uses one
        self.calls: list[Call] = []  # one for each function and form of arguments
        self.shown: list[Array] = []  # what has been printed

        self._stack: list[bool] = []  # for each running call, whether the listing defines it
        self._signatures: list[object] = []  # the name and the forms of each of `calls`
        self._is_recording = True
        self._is_in_example = False

        self.workspace = Workspace(program.dialect, show=self.shown.append, observer=self)
        self.workspace.update(self.names)
        self.start(budget or Budget(), seed)
        self.workspace.run(program)
        self._steps_taken = self.budget.spent
        self._is_recording = False
        self._end_listing()

    def again(self, seed: int) -> "Example | None":
        """Another run, with other last bits in its sums. None if it fails or runs twice as long."""
        with contextlib.suppress(ap.APLError), Budget(2 * self._steps_taken) as budget:
            return Example(self.program, self.text, self.names, seed, budget)
        return None

    def starting(self, step: Step, arguments: Sequence[Any]) -> None:
        if self._is_recording and not self._stack:
            self.settings = self.settings or current_settings()
            if step.span.line in self.lines:
                self._end_listing()
            match step:
                case steps.Apply(_, steps.Defined(_, name)) if name in self._tacit:
                    self._note_call(name, arguments)

    def step(self, step: Step, arguments: Sequence[Any], result: Any) -> None:
        super().step(step, arguments, result)
        if self._is_recording and isinstance(result, Array):
            self.seen.setdefault(step, result)
            if isinstance(step, steps.Field | steps.AssignField):
                self._note_field(step, arguments[0])

    def _note_field(self, step: steps.Field | steps.AssignField, records: Array) -> None:
        for record, name in itertools.product(ap.enlist(records).items(), step.name.split()):
            form = form_as_held(ap.field(record, name))
            for key in (step, name), (None, name):
                self.fields_seen[key] = join([form, self.fields_seen.get(key, form)])

    def call(self, routine: Routine, arguments: Sequence[Any]) -> None:
        is_listed = self._is_recording and routine.title in self.workspace and not routine.operands
        if is_listed and not any(self._stack):
            self._note_call(routine.title, arguments)
        self._stack.append(is_listed)

    def returned(self, routine: Routine, result: Array | None) -> None:
        super().returned(routine, result)
        self._stack.pop()

    def _end_listing(self) -> None:
        """Keep what the listing's own lines have printed and assigned, before the example runs."""
        if not self._is_in_example:
            self._is_in_example = True
            self.listing_output = list(self.shown)
            variables = self.workspace.variables
            copies = with_contents([*variables.values()], ap.array)  # since records may yet change
            self.listing_variables = dict(zip(variables, copies, strict=True))

    def _note_call(self, name: str, arguments: Sequence[Any]) -> None:
        given = tuple(map(ap.array, arguments))
        signature = name, [*map(form_for, given)]
        if self._is_in_example and signature not in self._signatures:
            self._signatures.append(signature)
            call = Call(name, given, self.workspace.variables, current_settings())
            self.calls.append(call.with_parts(call.parts))  # since its records may yet change
