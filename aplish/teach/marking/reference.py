"""The function that an example calls, run on other arguments and watched as it goes."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import aplish as ap

from ... import APLError, Array
from ...core.arrays import Value
from ...more.compare import as_lists
from ...translate.choosing import Choice
from ...translate.ir import steps
from ...translate.ir.flow import statements_in
from ...translate.program import Program
from ...translate.run.workspace import Workspace
from ..limit import TooLong, time_limit
from .cases import Hardship
from .watcher import Watcher, is_value

EXAMPLE_SECONDS = 10
CALL_SECONDS = 2  # for a loop with no steps in it; any other is stopped by their count
SPARE_STEPS, MOST_STEPS = 5_000, 100_000  # a call may take ten times the example's, within these


class Run(NamedTuple):
    answer: Array
    met: set[Hardship]  # on the way to it


class Version:
    """One function of a listing that has been run."""

    def __init__(self, workspace: Workspace, watcher: Watcher, name: str) -> None:
        self.workspace, self.watcher, self.name = workspace, watcher, name

    def run(self, arguments: Sequence[Array], seed: int = 0) -> Run | None:
        """None if the APL rejects the arguments, gives no result, or goes on too long.

        Any `seed` but 0 changes the last bits of the numbers that it adds and subtracts.
        """
        self.watcher.count, self.watcher.met, self.watcher.seed = 0, set(), seed
        try:
            with time_limit(CALL_SECONDS):
                answer = self.workspace.call(self.name, *arguments)
                return Run(ap.array(answer), self.watcher.met) if is_value(answer) else None
        except TooLong:
            if self.watcher.count <= self.watcher.limit:  # the clock stopped it
                self.watcher.count = MOST_STEPS
        except APLError:
            pass
        return None

    def answer(self, arguments: Sequence[Array], seed: int = 0) -> Array | None:
        run = self.run(arguments, seed)
        return run.answer if run else None


class Reference(Version):
    """The last function of `source` that `example` calls, with what it was given and gave."""

    def __init__(
        self, source: str, example: str, dialect: Choice, names: Mapping[str, Value]
    ) -> None:
        self.source, self.example, self.names = source, example, names
        self.program = _usable(Program.read(source, example, dialect=dialect))
        watcher = Watcher()
        workspace = self._loaded(source, watcher)
        program = workspace.read(example)
        call, name = _last_call(program, workspace)
        super().__init__(workspace, watcher, name)
        if "⎕RL" in self.program.scopes.outside[name].writes:
            raise ValueError(f"{name} draws random numbers, so no port can be held to its answers")
        try:
            with time_limit(EXAMPLE_SECONDS):
                workspace.run(program)
                self.arguments = tuple(map(ap.array, watcher.seen[call]))
                self.routine = watcher.callees.get(call)
                self.own = self._run_twice()
        except TooLong:
            raise ValueError(
                f"the example takes over {EXAMPLE_SECONDS} seconds; give a smaller one"
            ) from None
        limit = min(SPARE_STEPS + 10 * watcher.count, MOST_STEPS)
        self._outer_origin = int(workspace.evaluate("⎕IO"))
        self.origin = next(_origins_set(watcher), self._outer_origin)  # as the function runs
        watcher.limit = limit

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

    def altered(self, source: str, setting: str = "") -> Version | None:
        """The same function in another text, or after a `setting` such as ⎕CT←0."""
        watcher = Watcher()
        variables = {name: value for name, value in self.workspace.items() if not callable(value)}
        try:
            with time_limit(EXAMPLE_SECONDS):
                workspace = self._loaded(source, watcher)
                workspace.update(variables)
                workspace.run(f"⎕IO←{self._outer_origin}\n{setting}")
        except (APLError, TooLong):
            return None
        watcher.limit = self.watcher.limit
        return Version(workspace, watcher, self.name)

    def _loaded(self, source: str, watcher: Watcher) -> Workspace:
        workspace = Workspace(self.program.dialect, show=lambda value: None, observer=watcher)
        workspace.update(self.names)
        workspace.run(source)
        return workspace

    def _run_twice(self) -> Run:
        answers = []
        for _ in range(2):
            self.watcher.count, self.watcher.met, self.watcher.seen = 0, set(), {}
            answers.append(self.workspace.call(self.name, *self.arguments))
        if not is_value(answers[0]):
            raise ValueError(f"{self.name} gives no result to compare")
        if as_lists(answers[0]) != as_lists(answers[1]):
            raise ValueError(f"{self.name} keeps state, and answers the same call in two ways")
        return Run(answers[0], self.watcher.met)


def _usable(program: Program) -> Program:
    """A function that cannot be translated does no harm, unless the example can reach it."""
    reached = program.effects.calls
    for f in program.functions:
        if f.errors and f.name in reached:
            raise f.errors[0]
    return program


def _origins_set(watcher: Watcher) -> Iterator[int]:
    for step, arguments in watcher.seen.items():
        if isinstance(step, steps.AssignSetting) and step.name == "⎕IO":
            yield int(arguments[0])


def _last_call(example: Program, workspace: Workspace) -> tuple[steps.Apply, str]:
    for statement in reversed(list(statements_in(example.main.body))):
        for step in reversed(statement):
            if isinstance(step, steps.Apply) and isinstance(step.function, steps.Defined):
                return step, step.function.name
    names = ", ".join(name for name, value in workspace.items() if callable(value))
    raise ValueError(
        "the example must call a function, as '2 moving 1.5 4 2 8' does; "
        f"the listing defines {names or 'no function'}"
    )
