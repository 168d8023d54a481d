"""The NumPy for a single step, written for the values that the step was given in a run.

The tracer, the notebook and the phrasebook show this beside each step. No module is written.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ...core.arrays import Array
from ..ir import steps
from ..ir.flow import Routine
from ..ir.steps import Function, Step
from ..program import Program
from ..run.runner import Observer
from .context import Check
from .known.forms import NOTHING, Form
from .known.program_names import SymbolTable
from .known.state import State, current_settings
from .known.templates import text_of
from .known.values import Refused, Value, comma_list, view
from .write.argument_checks import form_for
from .write.expressions import Expressions, Results


class StepByStep(Observer):
    """Watches a run of `program`. `numpy(step)` is then the NumPy for a step that has just run."""

    def __init__(self, program: Program) -> None:
        self.symbols = SymbolTable(program)
        self.settings = current_settings()
        self.results: dict[Step, Array] = {}  # each step's latest result
        self.returns: dict[str, Array | None] = {}  # each function's latest result

    def step(self, step: Step, arguments: Sequence[Any], result: Any) -> None:
        if not self.results or isinstance(step, steps.AssignSetting):
            self.settings = current_settings()
        if isinstance(result, Array):
            self.results[step] = result

    def returned(self, routine: Routine, result: Array | None) -> None:
        self.returns[routine.name] = self.returns[routine.title] = result
        if any(name[0] == "⎕" for name in routine.declared):
            self.settings = current_settings()

    def numpy(self, step: Step) -> str:
        """An expression, after any statements that it needs; or "" if the step has no NumPy."""
        try:
            writer = _StepWriter(self, step)
            if isinstance(step, steps.Test):
                value = writer.truth(step, negated=False)
            else:
                value = writer.value(step)
        except Exception:  # whatever is wrong, the run that is being watched must go on
            return ""
        if step.assigned:
            return ""
        needed = [text_of(statement.code) for statement in writer.statements() if statement.code]
        return "; ".join([*needed, value.text])


class _StepWriter(Expressions):
    """Writes the step `root`. What it knows of variables and calls comes from the `run`."""

    folds_constants = False

    def __init__(self, run: StepByStep, root: Step) -> None:
        state = State()
        state.set_settings(run.settings)
        super().__init__(state, run.symbols, run.symbols.names.taken, run.results)
        self.run, self.root = run, root
        self.results: dict[Function, Array | None] = {}

    def operands(self, wanted: Sequence[Step]) -> Results:
        """Drop the checks that the root's operands need: their own steps have shown them."""
        taken = super().operands(wanted)
        if wanted == self.root.operands:
            self.before = [each for each in self.before if not isinstance(each, Check)]
            self.open_checks = {}
        return taken

    def evaluate(self, step: Step) -> Value:
        if isinstance(step, steps.Apply):
            self.results[step.function] = self.seen.get(step)
        if isinstance(step, steps.Read) and step.name not in self.state.variables:
            self.state.set(step.name, _form_held(self.seen[step]))
        return super().evaluate(step)

    def use(self, step: steps.Use) -> Value:
        if not isinstance(step, steps.Assign):
            return self.value(step.value)
        self.state.set(step.name, _form_held(self.seen[step]))
        return self.read(step.name)

    def writes(self, f: Function) -> set[str]:
        return self.run.symbols.of_function(f).writes

    def call(self, f: Function, taken: Results) -> Callable[..., Value]:
        if not isinstance(f, steps.Defined | steps.Anonymous):
            raise Refused("a defined operator")
        name = f.name if isinstance(f, steps.Defined) else f.routine.name
        result = self.results.get(f, self.run.returns.get(name))
        if result is None and f not in self.results:
            raise Refused("a function whose result is not known")
        form = _form_held(result) if isinstance(result, Array) else NOTHING
        return lambda *given: replace(
            view(form, "{}({})", self.names[name], comma_list(given)), python=form.scalar
        )


def _form_held(a: Array) -> Form:
    """The form of `a` as it is stored: `1 0 1` holds integers, and `v>0` holds Booleans."""
    form = form_for(a)
    if form.regular and a.data.dtype == bool:
        return form.with_leaf(bool)
    return form.with_leaf(int, 0, 1) if form.regular and form.leaf.kind is bool else form
