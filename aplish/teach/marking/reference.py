"""The APL side of an exercise: the function that an example calls, ready to be called again."""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...core.arrays import Array, Value, array
from ...core.errors import APLError
from ...more.compare import as_lists, leaves
from ...more.dyalog.records import has_records
from ...translate.choosing import Choice
from ...translate.ir import flow, steps
from ...translate.parse.names import is_lexical, unqualified
from ...translate.program import Program
from ...translate.run.workspace import Workspace
from ...translate.trials.arguments import Arrays
from ...translate.trials.limits import Budget, TooLong, time_limit
from .cases import Hardship
from .watcher import Watcher, is_value

CONDITION = "∆given"  # the name of the function that holds a teacher's condition
EXAMPLE_SECONDS = 10
CALL_SECONDS = 2  # for a loop with no steps in it; any other is stopped by the count of its steps
SPARE_STEPS = 12_000  # a call may take ten times the example's steps, and so many more
MOST_STEPS = 100_000  # but never more than this


class Run(NamedTuple):
    arguments: Arrays
    answer: Array
    met: set[Hardship]  # on the way to the answer


@dataclass
class Callee:
    """A function in a workspace: that of the listing, or of an altered copy of the listing."""

    workspace: Workspace
    watcher: Watcher
    name: str
    most_steps: int  # for one call
    cut_loop: flow.Flow | None = None  # for a mutant: a loop that is left early

    def run(self, arguments: Sequence[Array], seed: int = 0, notes: bool = True) -> Run | None:
        """None if the APL rejects the arguments, gives no result, or goes on too long.

        Any `seed` but 0 changes the last bits of the numbers that it adds and subtracts.
        """
        budget = Budget(self.most_steps)
        self.watcher.start(budget, seed)
        self.watcher.cut_loop, self.watcher.takes_notes = self.cut_loop, notes
        try:
            with contextlib.suppress(APLError), budget, time_limit(CALL_SECONDS):
                answer = self.workspace.call(self.name, *arguments)
                if is_value(answer):
                    return Run(tuple(arguments), array(answer), self.watcher.met)
        except TooLong:  # the clock stopped it, so charge it as much as any call may take
            budget.spent = MOST_STEPS
        return None

    def answer(self, arguments: Sequence[Array], seed: int = 0) -> Array | None:
        run = self.run(arguments, seed, notes=False)
        return run.answer if run else None


class Reference(Callee):
    """The last function of `source` that `example` calls.

    Each statement of `example` that calls it gives one of the `examples`.
    """

    def __init__(
        self, source: str, example: str, dialect: Choice, names: Mapping[str, Value]
    ) -> None:
        self.source, self.names = source, names
        self.program = Program.read(source, example, dialect=dialect)
        _require_translated(self.program)
        watcher = Watcher()
        workspace = self._loaded(source, watcher)
        program = workspace.read(example)
        calls, name = _calls(program, workspace)
        super().__init__(workspace, watcher, name, MOST_STEPS)
        if "⎕RL" in self.program.scopes.outside[name].writes:
            raise ValueError(f"{name} draws random numbers, so no port can be held to its answers")
        try:
            with time_limit(EXAMPLE_SECONDS):
                workspace.run(program)
                self.examples = [tuple(map(array, watcher.seen[call])) for call in calls]
                if any(has_records(a) for arguments in self.examples for a in arguments):
                    raise ValueError(
                        f"{name} takes a record, and inputs are made only of arrays; "
                        "mark a function that makes the record and uses it"
                    )
                self.routine = watcher.callees.get(calls[0])
                watcher.seen = {}
                self.most_steps = 0
                self.example_runs = [self._run_twice(arguments) for arguments in self.examples]
        except TooLong:
            raise ValueError(
                f"the example takes over {EXAMPLE_SECONDS} seconds; give a smaller one"
            ) from None
        self.slack = self._slack()
        self._outer_origin = int(workspace.evaluate("⎕IO"))  # outside the function
        self.origin = next(_origins_set(watcher), self._outer_origin)  # inside it

    @property
    def parameters(self) -> list[str]:
        """Each argument's name in the listing, or else ⍺ or ⍵."""
        names = ["", "", *(self.routine.arguments if self.routine else [])][-2:]
        shown = [n if n and not is_lexical(n) else g for n, g in zip(names, "⍺⍵", strict=True)]
        return list(map(unqualified, shown[2 - len(self.examples[0]) :]))

    def condition(self, text: str) -> Callable[[Arrays], bool]:
        """The test that APL such as `w≥0` makes of the arguments. Each item it gives must be 1."""
        workspace = self._loaded(self.source, watcher := Watcher())
        f = text if re.fullmatch(r"\s*\{.*\}\s*", text) else "{" + text + "}"
        call = f"⍺{f}⍵" if len(self.parameters) == 2 else f"{f}⍵"
        condition = Callee(workspace, watcher, CONDITION, MOST_STEPS)

        def is_met(arguments: Arrays) -> bool:
            named = zip(self.parameters, arguments, strict=True)
            workspace.update({name: a for name, a in named if name not in ("⍺", "⍵")})
            answer = condition.answer(arguments)
            return answer is not None and set(leaves(answer)) <= {1}

        try:
            workspace.run(f"{CONDITION}←{{{call}}}")
            for example in self.examples:
                if not is_met(example):
                    workspace.call(CONDITION, *example)  # which raises its error, if that is why
                    raise ValueError(f"the example itself does not meet the condition {text}")
        except APLError as error:
            error.where = f"in the condition {text}"
            raise
        return is_met

    def _slack(self) -> float:
        """How far the answer may be from the limit of a loop such as `→(1E¯12<|x-old)/L`.

        A port may find that limit by another method. The slack is 100 times the loop's tolerance,
        and less if the answers are small. A loop's test went both ways in the last example's run.
        """
        found, taken = [0.0], self.watcher.branches
        for step in self.watcher.seen:
            match step:
                case steps.Apply(_, _, given) if {(step, True), (step, False)} <= taken:
                    constants = [a.value for a in given if isinstance(a, steps.Constant)]
                    found += [c for c in constants if isinstance(c, float) and c <= 1e-8]
                case steps.Apply(_, steps.Derived(_, operator)) if operator.spec.name == "until":
                    found.append(1e-13)  # ⎕CT
        sizes = [abs(x) for x in leaves(self.example_runs[-1].answer) if isinstance(x, float)]
        return 100 * max(found) * min(max(sizes, default=0), 1)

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

    def _run_twice(self, arguments: Arrays) -> Run:
        """Call the function as the example does, and make sure that its answer is repeatable."""
        answers = []
        for _ in range(2):
            self.watcher.start(Budget())
            answers.append(self.workspace.call(self.name, *arguments))
        if not is_value(answers[0]):
            raise ValueError(f"{self.name} gives no result to compare")
        if as_lists(answers[0]) != as_lists(answers[1]):
            raise ValueError(f"{self.name} keeps state, and answers the same call in two ways")
        allowed = min(SPARE_STEPS + 10 * self.watcher.budget.spent, MOST_STEPS)
        self.most_steps = max(self.most_steps, allowed)
        return Run(arguments, answers[0], self.watcher.met)


def _require_translated(program: Program) -> None:
    """Raise the error of a function that cannot be translated, if the example can reach it."""
    for f in program.functions:
        if f.errors and f.name in program.effects.calls:
            raise f.errors[0]


def _origins_set(watcher: Watcher) -> Iterator[int]:
    for step, arguments in watcher.seen.items():
        if isinstance(step, steps.AssignSetting) and step.name == "⎕IO":
            yield int(arguments[0])


def _calls(example: Program, workspace: Workspace) -> tuple[list[steps.Apply], str]:
    """The name of the function that is called last, and each statement's last call of it."""
    calls = {
        (i, step.function.name): step
        for i, statement in enumerate(flow.statements_in(example.main.body))
        for step in statement
        if isinstance(step, steps.Apply) and isinstance(step.function, steps.Defined)
    }
    if not calls:
        names = ", ".join(name for name, value in workspace.items() if callable(value))
        raise ValueError(
            "the example must call a function, as '2 moving 1.5 4 2 8' does; "
            f"the listing defines {names or 'no function'}"
        )
    _, name = list(calls)[-1]
    wanted = [call for (_, called), call in calls.items() if called == name]
    if len({len(call.arguments) for call in wanted}) > 1:
        raise ValueError(f"the examples must all give {name} a left argument, or none may")
    return wanted, name
