"""The steps that change something: assignments and output."""

from collections.abc import Hashable
from dataclasses import replace

import aplish as ap

from ...emit.code import Code, code, quoted, simple
from ...ir import steps
from ...ir.steps import Function, Step
from ..applying import apply, arguments_of
from ..converting import as_scalar, converted
from ..known.forms import NOTHING, Form
from ..known.state import SETTINGS
from ..known.values import (
    UNKNOWN,
    Applied,
    Refused,
    Value,
    apl_error,
    as_python,
    code_of,
    comma_list,
    new,
    py,
)
from .amending import Amendment
from .calls import Calls
from .expressions import insist_on_ranks

AUGMENTED = {ap.plus: "+", ap.minus: "-", ap.times: "*"}


class Statements(Calls):
    """Writes one APL statement. The Python for it gathers in `before`."""

    places: Value | None = None  # what the variable stands for, in the selection of `(2↑v)←x`

    def write(self, *parts: str | Code, comment: str = "") -> None:
        if self.inline:
            raise Refused("an assignment or an output inside an operand or a second condition")
        self.before.append(simple(*parts, comment=comment))

    def evaluate(self, step: Step) -> Value:
        if isinstance(step, steps.Places) and self.places:
            return self.places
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
            case steps.Unpack():
                self.unpack(step, value)
            case steps.AssignIndexed() | steps.Amend():
                self.amend(step, value)
        return value

    def discard(self, value: Value) -> None:
        """Write `value` as a statement, for its effects alone."""
        if value.text:
            self.write(value.code)

    def as_stored(self, value: Value, source: Hashable, may_be_bare: bool = False) -> Value:
        """`value`, converted to the way in which its variable holds it on other paths.

        `source` is the assignment, as `Conversions` knows it. If `may_be_bare`, a vector of one
        number may be held as that number.
        """
        wanted = self.scope.conversions.wanted.get(source)
        may_be_bare = may_be_bare and (not wanted or any(form.bare for form in wanted.choices))
        if value.form.blurred and may_be_bare and not wanted:
            return value
        insist_on_ranks(value)
        if wanted:
            value = converted(self, value, wanted.sharpened())
        if may_be_bare and value.items and value.shape == (1,) and value.form.simple:
            number = as_python(value.items[0])
            return replace(number, form=replace(number.form, shape=(1,), bare=True))
        return as_python(value)

    def share(self, name: str, others: frozenset[str]) -> None:
        """Note that a variable now uses the memory of these others."""
        self.state.disown(others)
        self.scope.keeps_argument |= bool(others - {name}) and name not in self.scope.f.locals

    def bind(self, name: str, value: Value, source: Hashable) -> None:
        """Note in the state that the variable now has this value."""
        was_owned = name in self.state.variables and self.state.variables[name].owned
        others = value.shares - {name} if was_owned else value.shares
        if value.offset:  # adding it makes a new array
            others = frozenset()
        self.share(name, others)
        self.state.set(name, value.form, source, owned=value.is_new or not others)
        self.forget([name])

    def assign(self, name: str, value: Value, step: Step) -> Value:
        spelled = self.names[name]
        self.make_way([name])
        value = self.as_stored(value, (step, name), self.scope.is_private(name))
        if item := self._appended(name, value):
            self.write(py("{}.append({})", spelled, item).of(step))
        elif value.text != spelled:
            self.write(_assignment(spelled, value).of(step))
        self.bind(name, value, (step, name))
        return self.variable(name)

    def _appended(self, name: str, value: Value) -> Code | None:
        """The item that `z←z,⊂item` adds to a list, if the list may grow in place."""
        match value.computed, arguments_of(value, ap.catenate):
            case Applied(_, (old, Value(items=(item,)))), (_, tail) if name not in tail.shares:
                if old.text == self.names[name] and self.state.variables[name].owned:
                    return code_of(item)
        return None

    def set_system(self, name: str, value: Value) -> None:
        if name == "⎕RL":
            self.write(py("set_link({})", value))
        elif name not in SETTINGS:
            return
        elif value.low != value.high:
            raise Refused(f"a {name} that is computed")
        else:
            self.state.set(name, Form((), value.kind, value.low, value.high))

    def unpack(self, step: steps.Unpack, value: Value) -> None:
        names = step.names
        if value.form.either or value.rank > 1:
            raise Refused("sharing out anything but a vector")
        if value.form.size == 1:
            items = [self.shared(self.items(value)[0])] * len(names)
        elif value.form.size in (None, len(names)):
            value = self.shared(value) if value.items is None else value
            items = self.items(value.of_length(len(names)))
        else:
            raise apl_error("LENGTH")
        self.make_way(names)
        stored = [
            self.as_stored(item, (step, name)) for item, name in zip(items, names, strict=True)
        ]
        written = comma_list(stored)
        # Python can unpack the vector itself, if its items need no conversion or all the same one.
        if value.items is None and value.rank and value.form.size != 1:
            if all(ours is item for ours, item in zip(stored, items, strict=True)):
                written = value.code
            elif value.form.simple and all(item.kind is value.kind for item in stored):
                written = py("{}.tolist()", value)
        self.write(comma_list([self.names[name] for name in names]), " = ", written.of(step))
        for name, item in zip(names, stored, strict=True):
            shared = replace(item, shares=item.shares | {UNKNOWN}, is_new=False)
            self.bind(name, shared, (step, name))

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
    if value.known is not None and value.kind is str and value.rank == 1 and value.form.size != 1:
        return new(NOTHING, "print({})", quoted("".join(value.known.data)))
    is_text = value.form.simple and value.kind is str and value.rank == 1
    return new(NOTHING, 'print(*{}, sep="")' if is_text else "print({})", as_python(value))


def _assignment(name: str, value: Value) -> Code:
    """`name = value`, or `name += …` for a Python number."""
    for function, symbol in AUGMENTED.items():
        for rest in arguments_of(value, function)[1:]:
            spellings = f"{name} {symbol} {rest.text}", f"{name} {symbol} ({rest.text})"
            if value.python and value.text in spellings:
                return code(f"{name} {symbol}= ", rest.code)
    return code(name, " = ", value.code)
