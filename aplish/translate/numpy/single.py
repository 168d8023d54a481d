"""The NumPy for a single step, written for the values that the step was given in a run.

The tracer and the notebook show the idiomatic NumPy beside each step, and the phrasebook the exact.
No module is written.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...more.compare import same
from ..emit.layout import lay_out
from ..ir import steps
from ..ir.flow import Routine
from ..ir.steps import Function, Step
from ..program import Program
from ..run.runner import Observer
from .checking import as_python
from .context import Check
from .known.conditions import Assumptions, assuming
from .known.forms import NOTHING
from .known.program_names import SymbolTable
from .known.state import State, current_settings
from .known.values import Refused, Value, as_string, comma_list, view
from .write import library
from .write.argument_checks import form_as_held
from .write.expressions import Expressions, Results
from .write.records import attribute


class StepByStep(Observer):
    """Watches a run of `program`. `numpy(step)` is then the NumPy for a step that has just run."""

    def __init__(self, program: Program, idiomatic: bool = True) -> None:
        self.symbols, self.idiomatic = SymbolTable(program), idiomatic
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
        assumptions = Assumptions(step.span.line)
        try:
            with assuming(assumptions if self.idiomatic else None):
                writer = _StepWriter(self, step)
                is_test = isinstance(step, steps.Test)
                value = writer.truth(step, negated=False) if is_test else writer.value(step)
                value = as_string(value)
        except Exception:  # whatever is wrong, the run that is being watched must go on
            return ""
        if step.assigned or isinstance(step, steps.AssignField):
            return ""
        needed = writer.statements()
        lines = [row.text for row in lay_out([s._replace(comment="") for s in needed])]
        text = ("\n" if any(s.body for s in needed) else "; ").join([*lines, value.text])
        if self.idiomatic and self._differs(step, "\n".join(lines), value.text):
            reasons = dict.fromkeys(library.sentence(c.reason) for c in assumptions.made if c.mends)
            return f"{text}  # Here this is not APL's value. {' '.join(reasons)}".rstrip()
        return text

    def _differs(self, step: Step, statements: str, expression: str) -> bool:
        """Whether the NumPy is seen to give another value than the step gave."""
        if step not in self.results or "while " in statements:  # which might never end
            return False
        own = steps.in_order(step)
        reads: list[steps.Read | steps.Assign]
        reads = [part for part in steps.within(own) if isinstance(part, steps.Read)]
        # The last one counts. So an assignment hides the old value, and our ⍵ that of an inner {…}.
        reads += [part for part in own if isinstance(part, steps.Read | steps.Assign)]
        namespace = {
            self.symbols.names[part.name]: as_python(self.results[part], strings=True)
            for part in reads
            if part in self.results
        }
        try:
            with np.errstate(all="ignore"):
                exec("\n".join([*library.IMPORTS.values(), statements]), namespace)
                return not same(self.results[step], eval(expression, namespace), 1, unwrap=True)
        except Exception as error:  # a NameError is for a helper, or a function of the listing's
            return not isinstance(error, NameError)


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
            self.state.set(step.name, form_as_held(self.seen[step]))
        if (
            isinstance(step, steps.Field)
            and " " not in step.name
            and (record := self.value(step.record)).form.is_record
        ):
            return Value(form_as_held(self.seen[step]).named(), attribute(record, step.name))
        return super().evaluate(step)

    def use(self, step: steps.Use) -> Value:
        if not isinstance(step, steps.Assign):
            return self.value(step.value)
        self.state.set(step.name, form_as_held(self.seen[step]))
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
        form = form_as_held(result) if isinstance(result, Array) else NOTHING
        return lambda *given: replace(
            view(form, "{}({})", self.names[name], comma_list(given)), python=form.scalar
        )
