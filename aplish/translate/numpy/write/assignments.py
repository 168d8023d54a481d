"""Assignment to whole variables: the Python, and what is known of them afterwards."""

from collections.abc import Hashable
from dataclasses import replace

import aplish as ap

from ...emit.code import Code, code, simple
from ...ir import steps
from ..applying import arguments_of
from ..converting import converted, with_strings
from ..known.conditions import is_idiomatic
from ..known.forms import Form
from ..known.state import SETTINGS
from ..known.templates import text_of
from ..known.values import UNKNOWN, Applied, Refused, Value, apl_error, as_python, comma_list, py
from .calls import Calls
from .expressions import insist_on_ranks

AUGMENTED = {ap.plus: "+", ap.minus: "-", ap.times: "*"}


class Assignments(Calls):
    """The layer of `Statements` that `amending` builds on."""

    def write(self, *parts: str | Code, comment: str = "") -> None:
        if self.inline:
            raise Refused("an assignment or an output inside an operand or a second condition")
        self.before.append(simple(*parts, comment=comment))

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
        value = with_strings(self, value)
        if wanted:
            value = converted(self, value, wanted.sharpened())
        if may_be_bare and value.items and value.shape == (1,) and value.simple:
            number = _stored(value.items[0])
            return replace(number, form=replace(number.form, shape=(1,), bare=True))
        return _stored(value)

    def as_counted(self, name: str, value: Value) -> Value:
        """`value`, less 1 if its variable counts from 0. Only one that is always an integer can."""
        if name not in self.from_zero:
            return value
        if all(form.simple and form.kind is int for form in value.form.choices):
            return value.plus(-1)
        self.scope.conversions.not_indices.add(name)
        self.scope.conversions.has_learnt = True
        return value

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

    def assign(self, name: str, value: Value, step: steps.Step) -> Value:
        spelled = self.names[name]
        self.make_way([name])
        value = self.as_stored(value, (step, name), self.scope.is_private(name))
        held = self.as_counted(name, value)
        if item := self._appended(name, value):
            self.write(py("{}.append({})", spelled, item).of(step))
        elif held.text != spelled:
            self.write(_assignment(spelled, held).of(step))
        self.bind(name, replace(held, form=value.form), (step, name))
        # In `z←k←0`, z need not read k, which may then turn out to be a dead store.
        return value if value.literal is not None and value.form.scalar else self.variable(name)

    def _appended(self, name: str, value: Value) -> Value | None:
        """The item that `z←z,⊂item` adds to a list, if the list may grow in place."""
        match value.computed, arguments_of(value, ap.catenate):
            case Applied(_, (old, Value(items=(item,)))), (_, tail) if name not in tail.shares:
                if old.text == self.names[name] and self.state.variables[name].owned:
                    return item
        return None

    def set_system(self, name: str, value: Value) -> None:
        if name == "⎕RL":
            self.write(py("set_link({})", value))
        elif name in SETTINGS:
            if value.low != value.high:
                raise Refused(f"a {name} that is computed")
            self.state.set(name, Form((), value.kind, value.low, value.high))

    def shared_out(self, value: Value, count: int) -> tuple[Value, list[Value]]:
        """`value`, named if need be, and its item for each of so many names."""
        if value.form.either or value.rank > 1:
            raise Refused("sharing out anything but a vector")
        if value.size == 1:
            return value, [self.shared(self.items(value)[0])] * count
        if value.size not in (None, count):
            raise apl_error("LENGTH")
        value = self.shared(value) if value.items is None else value
        return value, self.items(value.of_length(count))

    def unpack(self, step: steps.Unpack, value: Value) -> None:
        names = step.names
        value, items = self.shared_out(value, len(names))
        self.make_way(names)
        stored = [
            self.as_stored(item, (step, name)) for item, name in zip(items, names, strict=True)
        ]
        written = comma_list(stored)
        # Python can unpack the vector itself, if its items need no conversion or all the same one.
        if value.items is None and value.rank and value.size != 1:
            if all(ours is item for ours, item in zip(stored, items, strict=True)):
                written = value.code
            elif value.simple and all(item.kind is value.kind for item in stored):
                written = py("{}.tolist()", value)
        self.write(comma_list([self.names[name] for name in names]), " = ", written.of(step))
        for name, item in zip(names, stored, strict=True):
            shared = replace(item, shares=item.shares | {UNKNOWN}, is_new=False)
            self.bind(name, shared, (step, name))


def _stored(value: Value) -> Value:
    """A scalar as Python's own, whose integers cannot wrap round. NumPy's floats act alike."""
    return value if is_idiomatic() and value.kind is float else as_python(value)


def _assignment(name: str, value: Value) -> Code:
    """`name = value`, or `name += …` for a Python number."""
    if value.python and value.offset and text_of(value.core) == name:
        return code(f"{name} {'+' if value.offset > 0 else '-'}= {abs(value.offset)}")
    for function, symbol in AUGMENTED.items():
        for rest in arguments_of(value, function)[1:]:
            spellings = f"{name} {symbol} {rest.text}", f"{name} {symbol} ({rest.text})"
            if value.form.scalar and value.text in spellings:
                return code(f"{name} {symbol}= ", rest.code)
    return code(name, " = ", value.code)
