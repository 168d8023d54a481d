"""The APL side of an exercise: the function that an example calls, ready to be called again."""

import contextlib
import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...core.arrays import Array, Value, array
from ...core.errors import APLError
from ...more.compare import as_lists
from ...translate.choosing import Choice
from ...translate.ir import flow, steps
from ...translate.program import Program
from ...translate.run.workspace import Workspace
from ...translate.trials.limits import Budget, TooLong, time_limit
from .cases import Hardship
from .watcher import Watcher, is_value

EXAMPLE_SECONDS = 10
CALL_SECONDS = 2  # for a loop with no steps in it; any other is stopped by the count of its steps
SPARE_STEPS = 5_000  # a call may take ten times the example's steps, and so many more
MOST_STEPS = 100_000  # but never more than this


class Run(NamedTuple):
    answer: Array
    met: set[Hardship]  # on the way to the answer


@dataclass
class Callee:
    """A function in a workspace: that of the listing, or of an altered copy of the listing."""

    workspace: Workspace
    watcher: Watcher
    name: str
    most_steps: int  # for one call

    def run(self, arguments: Sequence[Array], seed: int = 0) -> Run | None:
        """None if the APL rejects the arguments, gives no result, or goes on too long.

        Any `seed` but 0 changes the last bits of the numbers that it adds and subtracts.
        """
        budget = Budget(self.most_steps)
        self.watcher.start(budget, seed)
        try:
            with contextlib.suppress(APLError), budget, time_limit(CALL_SECONDS):
                answer = self.workspace.call(self.name, *arguments)
                if is_value(answer):
                    return Run(array(answer), self.watcher.met)
        except TooLong:  # the clock stopped it, so charge it as much as any call may take
            budget.spent = MOST_STEPS
        return None

    def answer(self, arguments: Sequence[Array], seed: int = 0) -> Array | None:
        run = self.run(arguments, seed)
        return run.answer if run else None


class Reference(Callee):
    """The last function of `source` that `example` calls. It keeps that call's `arguments`."""

    def __init__(
        self, source: str, example: str, dialect: Choice, names: Mapping[str, Value]
    ) -> None:
        self.source, self.names = source, names
        self.program = Program.read(source, example, dialect=dialect)
        _require_translated(self.program)
        watcher = Watcher()
        workspace = self._loaded(source, watcher)
        program = workspace.read(example)
        call, name = _last_call(program, workspace)
        super().__init__(workspace, watcher, name, MOST_STEPS)
        if "⎕RL" in self.program.scopes.outside[name].writes:
            raise ValueError(f"{name} draws random numbers, so no port can be held to its answers")
        try:
            with time_limit(EXAMPLE_SECONDS):
                workspace.run(program)
                self.arguments = tuple(map(array, watcher.seen[call]))
                self.routine = watcher.callees.get(call)
                self.example_run = self._run_twice()
        except TooLong:
            raise ValueError(
                f"the example takes over {EXAMPLE_SECONDS} seconds; give a smaller one"
            ) from None
        self.most_steps = min(SPARE_STEPS + 10 * watcher.budget.spent, MOST_STEPS)
        self._outer_origin = int(workspace.evaluate("⎕IO"))  # outside the function
        self.origin = next(_origins_set(watcher), self._outer_origin)  # inside it

    @property
    def parameters(self) -> list[tuple[str, str]]:
        """Each argument's name in the listing, if it has one, and the name to use if not."""
        names = ["", "", *(self.routine.arguments if self.routine else [])][-2:]
        return list(zip(names, ["alpha", "omega"], strict=True))[2 - len(self.arguments) :]

    @functools.cached_property
    def constants(self) -> list[float | str]:
        """The numbers and strings that are written in the functions."""
        parts = (part for f in self.program.functions for part in f.contents)
        return [part.value for part in parts if isinstance(part, steps.Constant)]

    def altered(self, source: str, setting: str = "") -> Callee | None:
        """This function as another `source` defines it, or after a `setting` such as ⎕CT←0.

        None if that source cannot be run.
        """
        watcher = Watcher()
        variables = self.workspace.variables
        try:
            with time_limit(EXAMPLE_SECONDS):
                workspace = self._loaded(source, watcher)
                workspace.update(variables)
                workspace.run(f"⎕IO←{self._outer_origin}\n{setting}")
        except (APLError, TooLong):
            return None
        return Callee(workspace, watcher, self.name, self.most_steps)

    def _loaded(self, source: str, watcher: Watcher) -> Workspace:
        workspace = Workspace(self.program.dialect, show=lambda value: None, observer=watcher)
        workspace.update(self.names)
        workspace.run(source)
        return workspace

    def _run_twice(self) -> Run:
        """Call the function as the example does, and make sure that its answer is repeatable."""
        answers = []
        for _ in range(2):
            self.watcher.start(Budget())
            self.watcher.seen = {}
            answers.append(self.workspace.call(self.name, *self.arguments))
        if not is_value(answers[0]):
            raise ValueError(f"{self.name} gives no result to compare")
        if as_lists(answers[0]) != as_lists(answers[1]):
            raise ValueError(f"{self.name} keeps state, and answers the same call in two ways")
        return Run(answers[0], self.watcher.met)


def _require_translated(program: Program) -> None:
    """Raise the error of a function that cannot be translated, if the example can reach it."""
    for f in program.functions:
        if f.errors and f.name in program.effects.calls:
            raise f.errors[0]


def _origins_set(watcher: Watcher) -> Iterator[int]:
    for step, arguments in watcher.seen.items():
        if isinstance(step, steps.AssignSetting) and step.name == "⎕IO":
            yield int(arguments[0])


def _last_call(example: Program, workspace: Workspace) -> tuple[steps.Apply, str]:
    for statement in reversed(list(flow.statements_in(example.main.body))):
        for step in reversed(statement):
            if isinstance(step, steps.Apply) and isinstance(step.function, steps.Defined):
                return step, step.function.name
    names = ", ".join(name for name, value in workspace.items() if callable(value))
    raise ValueError(
        "the example must call a function, as '2 moving 1.5 4 2 8' does; "
        f"the listing defines {names or 'no function'}"
    )
