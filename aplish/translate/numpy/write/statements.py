"""The steps that change something: output, and each kind of assignment."""

from dataclasses import replace

import aplish as ap

from ....more.formatting import string_of
from ...emit.code import quoted
from ...ir import steps
from ...ir.steps import Function, Step
from ..applying import apply
from ..converting import as_scalar
from ..known.forms import NOTHING
from ..known.values import UNKNOWN, Refused, Value, as_python, new
from .amending import Amendment
from .assignments import Assignments
from .expressions import insist_on_ranks
from .records import assign_field, read_field


class Statements(Assignments):
    """Writes one APL statement. Its Python gathers in `before`."""

    places: Value | None = None  # what the variable stands for, in the selection of `(2↑v)←x`

    def evaluate(self, step: Step) -> Value:
        if isinstance(step, steps.Places) and self.places:
            return self.places
        if isinstance(step, steps.Field):
            return read_field(self, step, self.value(step.record))
        return super().evaluate(step)

    def use(self, step: steps.Use) -> Value:
        match step:
            case steps.Assign(
                _, steps.Apply(_, steps.Derived(_, ap.modify, [f, selection]), [_, x])
            ):
                assert isinstance(f, Function) and isinstance(selection, Step)
                return self.modify(step, f, selection, as_scalar(self.value(x)))
        value = self.value(step.value)
        if isinstance(step, steps.AssignIndexed) and step is self.root:
            value = as_scalar(value)
        elif not isinstance(step, steps.Assign):
            insist_on_ranks(value)
        if isinstance(step, steps.Show):
            is_quiet = value.form == NOTHING or (self.is_shy and steps.may_be_shy(step.value))
            self.discard(value if is_quiet else _printed(value))
            return value
        if value.form == NOTHING:
            raise Refused("the result of a function that has none")
        if isinstance(step, steps.Assign):
            return self.assign(step.name, value, step)
        if step is not self.root:
            value = replace(self.kept(value), is_new=False, shares=value.shares | {UNKNOWN})
        match step:
            case steps.Print():
                self.discard(_printed(value))
            case steps.AssignSetting():
                self.set_system(step.name, self.count(value) if value.rank else value)
            case steps.AssignField():
                assign_field(self, step, value)
            case steps.Unpack():
                self.unpack(step, value)
            case steps.AssignIndexed() | steps.Amend():
                self.amend(step, value)
        return value

    def discard(self, value: Value) -> None:
        """Write `value` as a statement, for its effects alone."""
        if value.text:
            self.write(value.code)

    def amend(self, step: steps.AssignIndexed | steps.Amend, value: Value) -> None:
        self.waiting[step] = value
        if isinstance(step, steps.AssignIndexed):
            taken = self.operands(step.operands[1:])
            indices = [as_scalar(taken[index]) if index else None for index in step.indices]
            amendment = Amendment(self, step, lambda x: self.index(x, indices))
        elif step.depth:
            raise Refused("assignment inside the items of an array")
        else:
            amendment = Amendment(self, step, lambda x: self._selected(step.selection, x))
        value = self.waiting.pop(step)
        self.make_way([step.name])
        is_item = isinstance(step, steps.Amend) and step.opens
        amendment.write(apply(self, ap.enclose, value) if is_item else value)

    def modify(self, step: steps.Assign, f: Function, selection: Step, value: Value) -> Value:
        """`v[i]+←x`."""
        inside = [*steps.within(steps.in_order(selection)), *f.parts()]
        has_array_operand = any(isinstance(part, Step) for part in f.parts())
        if has_array_operand or self.symbols.scopes.effects(inside).writes:
            raise Refused("so intricate a modified assignment")
        self.make_way([step.name])
        amendment = Amendment(self, step, lambda x: self._selected(selection, x))
        amendment.modify(self.verb(f, {}), value)
        return self.variable(step.name)

    def _selected(self, selection: Step, x: Value) -> Value:
        self.places = x
        return self.value(selection)


def _printed(value: Value) -> Value:
    if value.string:
        return new(NOTHING, "print({})", value.string)
    if value.known is not None and value.kind is str and value.rank == 1 and value.size != 1:
        return new(NOTHING, "print({})", quoted(string_of(value.known)))
    is_text = value.simple and value.kind is str and value.rank == 1
    return new(NOTHING, 'print(*{}, sep="")' if is_text else "print({})", as_python(value))
