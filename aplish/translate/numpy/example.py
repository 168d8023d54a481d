"""One run of the example, which shows the ranks, nesting and kinds that the functions are given."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import aplish as ap

from ...core.arrays import Array, Value
from ..ir import steps
from ..ir.flow import Routine
from ..ir.steps import Step
from ..program import Program
from ..read.listing import Row, read_listing
from ..run.workspace import Workspace
from ..trials.rounding import Shaker
from .known.state import current_settings
from .write.argument_checks import form_for


class Call(NamedTuple):
    """A call that the example makes itself."""

    name: str
    arguments: tuple[Array, ...]
    variables: dict[str, Array]  # the globals, as they were
    settings: dict[str, Any]


class OutOfSteps(BaseException):
    """A run on generated arguments has gone on for too long."""


class Example(Shaker):
    """Runs a program whose last lines are the `example`, and keeps what that shows."""

    def __init__(
        self,
        program: Program,
        example: str,
        names: Mapping[str, Value],
        seed: int = 0,
        most_steps: float = math.inf,
    ) -> None:
        self.program, self.text, self.seed = program, example, seed
        parts = program.parts[len(program.parts) - len(read_listing(example)) :]
        self.lines = {part.line for part in parts if isinstance(part, Row)}
        self.names = {name: ap.array(value) for name, value in names.items()}
        self.tacit = {p.name for p in program.main.contents if isinstance(p, steps.NameFunction)}
        self.settings: dict[str, float] = {}  # as the program starts
        self.seen: dict[Step, Array] = {}  # each step's first result
        self.calls: list[Call] = []
        self.steps, self.most_steps = 0, most_steps
        self.shown: list[Array] = []
        self.listed: tuple[
            list[Array], dict[str, Array]
        ]  # output and variables, before the example
        self._open: list[
            bool
        ] = []  # for each call, whether it is of one of the listing's functions
        self._ways: list[object] = []
        self._is_recording, self._is_in_example = True, False
        self.workspace = Workspace(program.dialect, show=self.shown.append, observer=self)
        self.workspace.update(self.names)
        self.workspace.run(program)
        self._is_recording = False
        if not self._is_in_example:
            self.listed = list(self.shown), self._variables()

    def again(self, seed: int) -> "Example":
        """Another run, with other last bits in its sums. It may take twice as many steps."""
        return Example(self.program, self.text, self.names, seed, 2 * self.steps)

    def starting(self, step: Step, arguments: Sequence[Any]) -> None:
        if self._is_recording and not self._open:
            self.settings = self.settings or current_settings()
            if step.span.line in self.lines and not self._is_in_example:
                self.listed, self._is_in_example = (list(self.shown), self._variables()), True
            match step:
                case steps.Apply(_, steps.Defined(_, name)) if name in self.tacit:
                    self._note(name, arguments)

    def looping(self) -> None:
        self._count()

    def _count(self) -> None:
        self.steps += 1
        if self.steps > self.most_steps:
            raise OutOfSteps

    def step(self, step: Step, arguments: Sequence[Any], result: Any) -> None:
        self._count()
        if self._is_recording and isinstance(result, Array):
            self.seen.setdefault(step, result)

    def call(self, routine: Routine, arguments: Sequence[Any]) -> None:
        is_listed = self._is_recording and routine.title in self.workspace and not routine.operands
        if is_listed and not any(self._open):
            self._note(routine.title, arguments)
        self._open.append(is_listed)

    def returned(self, routine: Routine, result: Array | None) -> None:
        self._open.pop()

    def _note(self, name: str, arguments: Sequence[Any]) -> None:
        """Keep one call for each way of calling."""
        given = tuple(map(ap.array, arguments))
        forms = name, [*map(form_for, given)]
        if self._is_in_example and forms not in self._ways:
            self._ways.append(forms)
            self.calls.append(Call(name, given, self._variables(), current_settings()))

    def _variables(self) -> dict[str, Array]:
        return {name: value for name, value in self.workspace.items() if not callable(value)}
