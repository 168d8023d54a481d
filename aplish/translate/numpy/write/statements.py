"""The steps that change something: assignments, output, and calls that have effects."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import aplish as ap

from ...emit.code import Code, Statement, quoted
from ...ir import steps
from ...ir.steps import Function, Step
from ...parse.names import is_temporary
from ..applying import apply, arguments_of
from ..converting import as_scalar, converted
from ..known.forms import NOTHING, Form
from ..known.program_names import Operand
from ..known.state import SETTINGS
from ..known.templates import atom, callees, mentions, text_of, unfill
from ..known.values import UNKNOWN, Refused, Value, apl_error, as_python, comma_list, new, py
from .amending import Amendment
from .expressions import Expressions, insist_on_ranks

if TYPE_CHECKING:
    from .bodies import Body

IN_ORDER = (
    ap.each,
    ap.outer,
    ap.reduce,
    ap.commute,
    ap.iterate,
    ap.until,
    ap.bind,
    ap.beside,
    ap.atop,
)
AUGMENTED = {ap.plus: "+", ap.minus: "-", ap.times: "*"}


class Statements(Expressions):
    """Writes one APL statement. The Python for it gathers in `before`."""

    def __init__(self, body: Body, root: Step | None = None) -> None:
        assert body.state
        self.body, self.root, self.directory = body, root, body.functions.directory
        super().__init__(body.state, self.directory, body.taken, body.functions.seen)
        self.bindings = body.bindings
        self.places: Value | None = None  # what the variable in a selection stands for
        self.repeated: dict[steps.Apply, Value] = {}  # calls with effects, in a comprehension
        self.is_shy = False  # whether the result of the last call is not printed

    def write(self, *parts: str | Code, comment: str = "") -> None:
        if self.inline:
            raise Refused("an assignment or an output inside an operand or a second condition")
        self.before.append(Statement(atom(*parts), comment=comment))

    def read(self, name: str) -> Value:
        if any(name in self.writes(call.function) for call in self.repeated):
            raise Refused("an operand that reads a name and changes it")
        variable, conversions = self.state.variables.get(name), self.body.conversions
        if variable and variable.form.blurred and not conversions.may_blur:
            variable = self.state.variables[name] = variable._replace(
                form=variable.form.sharpened()
            )
        if variable:
            conversions.learn(variable)
        return self.variable(name)

    def evaluate(self, step: Step) -> Value:
        if isinstance(step, steps.Places) and self.places:
            return self.places
        return super().evaluate(step)

    def call(self, f: Function, taken: Mapping[Step, Value]) -> Callable[..., Value]:
        called = f.operator if isinstance(f, steps.DerivedBy) else f
        assert isinstance(called, steps.Defined | steps.Anonymous)
        name = called.name if isinstance(called, steps.Defined) else called.routine.name
        routine = self.directory.routine(name)
        bindings, arrays = self.bindings if routine is self.body.f else (), {}
        if isinstance(f, steps.DerivedBy):
            given = list(zip(routine.operands, f.operands, strict=True))
            bindings = tuple((n, self._bound(g)) for n, g in given if isinstance(g, Function))
            arrays = {n: taken[operand] for n, operand in given if isinstance(operand, Step)}
        elif routine.operands:  # ∇ in an operator
            arrays = {n: self.read(n) for n in routine.operands if n in self.state.variables}
        else:  # a dfn inside an operator sees its operands
            calls = self.directory.scopes.outside[routine.name].calls
            bindings = tuple((n, g) for n, g in self.bindings if n in calls)
        return lambda *given: self.body.functions.call(self, routine, given, bindings, arrays)

    def _bound(self, f: Function) -> Operand:
        """An operand that is only passed on stays the same one, so that a recursion settles."""
        passed_on = dict(self.bindings).get(f.name) if isinstance(f, steps.Defined) else None
        return passed_on or Operand(f, self.bindings)

    def writes(self, f: Function) -> set[str]:
        found = self.directory.of_function(f, self.bindings).writes
        return {name for name in found if not is_temporary(name)}

    def application(self, step: steps.Apply, taken: Mapping[Step, Value]) -> Value:
        """A call with effects is a statement of its own, so that it runs once, and in its turn."""
        writes = self.writes(step.function)
        if not writes:
            return super().application(step, taken)
        is_plain = isinstance(step.function, steps.Primitive | steps.Defined | steps.Anonymous)
        self.make_way(writes)
        if not is_plain:  # it may change its own arguments before it has done with them
            taken = {operand: self._apart_from(writes, value) for operand, value in taken.items()}
        if self.is_dyalog and isinstance(step.function, steps.Derived):
            taken = {**taken, **{x: self._not_empty(taken[x]) for x in step.arguments}}
        self._insist_on_order(step.function)
        result = super().application(step, taken)
        self.forget(writes)
        if self.inline:
            self.repeated |= {step: result} if is_plain else {}
            return result
        repeated, self.repeated = list(self.repeated.values()), {}
        if repeated[1:] or any(result.text.count(call.text) != 1 for call in repeated):
            raise Refused("an operand with more than one effect")
        is_last = step is self.root or (self.root and self.root.operands == [step])
        if result.form == NOTHING or (is_last and result.form.size != 0):
            return result
        return self.kept(
            result, "drawn" if isinstance(step.function, steps.Primitive) else "result"
        )

    def _not_empty(self, x: Value) -> Value:
        for axis in range(x.rank):
            x = self.insist_on_items(x, axis, "on no items, Dyalog still calls the function once")
        return x

    def _insist_on_order(self, f: Function) -> None:
        """Rules are free to reorder and repeat what has no effects, so most operators may not."""
        while isinstance(f, steps.Derived) and f.operator in IN_ORDER:
            functions = [g for g in f.operands if isinstance(g, Function) and self.writes(g)]
            if len(functions) != 1:
                break
            f = functions[0]
        if isinstance(f, steps.Derived):
            raise Refused(f"{f.operator.spec.title} of a function with effects")

    def make_way(self, names: Iterable[str]) -> None:
        """Compute now whatever is waiting, if it needs variables that are about to change."""
        self.waiting = {step: self._apart_from(names, v) for step, v in self.waiting.items()}

    def _apart_from(self, names: Iterable[str], value: Value) -> Value:
        self.state.disown(value.shares.intersection(names))
        called_with = {name for version in callees(value.code) for name in version.outside}
        if any(
            name in called_with or mentions(value.text, self.names.get(name, "")) for name in names
        ):
            if self.inline:
                raise Refused("an operand that reads a name and changes it")
            return self.kept(value, "old")
        return value.without_history()

    def forget(self, names: Iterable[str]) -> None:
        self.open_checks, self.recipes = {}, {}
        for name in names:
            self.state.forget_facts_about(self.names.get(name, ""))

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
        """A statement that is there for its effects."""
        if value.text:
            self.write(value.code)

    def held(self, value: Value, source: Hashable, may_be_bare: bool = False) -> Value:
        """`value` as a variable is to hold it."""
        wanted = self.body.conversions.wanted.get(source)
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
        self.body.keeps |= bool(others - {name}) and name not in self.body.f.locals

    def bind(self, name: str, value: Value, source: Hashable) -> None:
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
        value = self.held(value, (step, name), self.body.is_private(name))
        if item := self._appended(name, value):
            self.write(py("{}.append({})", spelled, item).of(step))
        elif value.text != spelled:
            self.write(_assignment(spelled, value).of(step))
        self.bind(name, value, (step, name))
        return self.variable(name)

    def _appended(self, name: str, value: Value) -> Code | None:
        """The one item that `value` adds to the variable's list, if that may grow in place."""
        match unfill("{} + {}", value.code), arguments_of(value, ap.catenate):
            case [old, added], (_, tail) if value.form.listed and name not in tail.shares:
                if text_of(old) == self.names[name] and self.state.variables[name].owned:
                    return next(iter(unfill("[{}]", added)), None)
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
        held = [self.held(item, (step, name)) for item, name in zip(items, names, strict=True)]
        written = comma_list(held)
        if value.items is None and value.rank and value.form.size != 1:
            if all(ours is item for ours, item in zip(held, items, strict=True)):
                written = value.code
            elif value.form.simple and all(item.kind is value.kind for item in held):
                written = py("{}.tolist()", value)
        self.write(comma_list([self.names[name] for name in names]), " = ", written.of(step))
        for name, item in zip(names, held, strict=True):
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
        if self.directory.scopes.effects(inside).writes or any(
            isinstance(p, Step) for p in f.parts()
        ):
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
                return atom(f"{name} {symbol}= ", rest.code)
    return atom(name, " = ", value.code)
