"""Assignment to part of a variable: `v[i] = x` where that is safe, and otherwise a new array."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

import aplish as ap

from ...emit.code import Statement, code, simple
from ...ir import steps
from ..applying import apply
from ..converting import as_list, converted
from ..known.conditions import is_idiomatic
from ..known.forms import LONGEST, Form, holding, join, same_lengths
from ..known.templates import text_of
from ..known.values import (
    Refused,
    Subscripted,
    Value,
    apl_error,
    array_of,
    as_letters,
    cast,
    checked_to_fit,
    comma_list,
    new,
    py,
    with_boolean_constants,
)
from ..known.verbs import Verb, derived
from ..rules.arithmetic import WRAPS, bounds_of, overflows, product_bounds, sum_kind
from ..rules.structure import numbered_places
from .assignments import Assignments

# Comments in the module that is written
SHARED = "in APL no other name sees the change"
TWICE = "APL would change a place twice"


class Indirect(Exception):
    """A selection that is not a plain subscript, and so cannot stand left of Python's `=`."""


def own_copy(name: str, form: Form) -> Statement:
    """Copy a variable. An idiomatic function may be given integers where it stores floats."""
    is_float = is_idiomatic() and form.regular and form.leaf.kind is float
    return simple(f"{name} = {name}.{'astype(float)' if is_float else 'copy()'}", comment=SHARED)


class Amendment:
    """One assignment to part of a variable, such as `v[i]←x`, `(2↑v)←x` or `v[i]+←x`.

    `select` gives the chosen part of any array that has the variable's shape.
    """

    def __init__(
        self,
        w: Assignments,
        step: steps.AssignIndexed | steps.Amend | steps.Assign,
        select: Callable[[Value], Value],
    ) -> None:
        self.w, self.step, self.name, self.select = w, step, step.name, select

    def write(self, value: Value) -> None:
        x, value = as_letters(self.w.read(self.name)), as_letters(value)
        if x.form.either or value.form.either:
            raise Refused("assignment to part of a value whose rank depends on the path taken")
        _, value = with_boolean_constants([x, checked_to_fit(value) if value.regular else value])
        with contextlib.suppress(Indirect), self.w.attempt():
            self._in_place(value)
            return
        self.w.assign(self.name, self._copy_with(x, value), self.step)

    def modify(self, f: Verb, value: Value) -> None:
        """Apply `f` at the chosen places. One that is chosen twice is changed twice."""
        w = self.w
        old = self.select(w.read(self.name))
        changed = apply(w, derived(ap.each, f), old, value)
        if old.size == 1:
            self.write(changed)
        elif f.function is ap.plus and old.simple and old.is_part_of(w.read(self.name)):
            self._add_at(value)
        else:
            places = w.shared(self.select(numbered_places(w, w.read(self.name))), "places")
            if places.known is None or len(ap.unique(ap.ravel(places.known))) < places.known.size:
                w.check(py("len(np.unique({0})) == np.size({0})", places), TWICE)
            self.write(changed)

    def _add_at(self, value: Value) -> None:
        """`v[i]+←x`. Python's `v[i] += x` would add only once at an index that is repeated."""
        w, x = self.w, self.w.read(self.name)
        low, high = product_bounds(bounds_of(value), (0, LONGEST))
        total = Form((), sum_kind(x, value), x.low + low, x.high + high)
        if overflows(total.kind, (total.low, total.high)):
            w.check(py("abs({}).max() < 2**61", x), WRAPS)
            w.check(py("np.max(abs({})) < 2**32", w.shared(value)), WRAPS)
            total = replace(total, low=-(2**62), high=2**62)
        x = self._ready_for(Value(total, code()))
        chosen = self.select(x).made
        assert isinstance(chosen, Subscripted)
        index = chosen.index_
        if ":" in text_of(index) or x.rank != 1:
            index = py("np.s_[{}]", index)
        w.write(py("np.add.at({}, {}, {})", x, index, value.loose).of(self.step))
        w.forget([self.name])

    def _copy_with(self, x: Value, value: Value) -> Value:
        """Select from the variable's places, numbered, and have a helper put the value there."""
        w = self.w
        places = self.select(numbered_places(w, x))
        item = join([x.form.element, value.form.element])
        if x.form.parts and places.literal is not None and value.size == 1:
            parts = w.items(x)
            parts[int(places.literal) - 1] = w.items(value)[0]
            return array_of(parts)
        if item.scalar:
            return new(item.shaped(*x.shape), "amend({}, {}, {})", x, places.loose, value)
        if x.rank != 1 or value.rank > 1:
            raise Refused("such an assignment to a nested table")
        items, others = as_list(w, x, item), as_list(w, value, item)
        return new(items.form, "amend_list({}, {}, {})", items, places.loose, others)

    def _in_place(self, value: Value) -> None:
        """Write `v[i] = x`, or `v[i], v[j] = x, y`, or else raise Indirect."""
        w, x = self.w, self._ready_for(value)
        chosen = self.select(x)
        targets = list(chosen.items or [chosen])
        if not all(target.is_part_of(x) for target in targets):
            raise Indirect
        if chosen.items or not chosen.rank or (value.size == 1 and x.regular):
            items = self._items(value, len(targets))
        elif x.regular:
            items = [value]
        else:
            raise Indirect
        if not x.regular:
            items = [converted(w, item, x.form.element) for item in items]
            w.share(self.name, value.shares)
        written = [item.loose if x.regular else item for item in items]
        w.write(code(comma_list(targets), " = ", comma_list(written)).of(self.step))
        w.forget([self.name])

    def _items(self, value: Value, count: int) -> list[Value]:
        """An item of `value` for each of so many places."""
        w = self.w
        if value.size == 1:
            item = w.items(value)[0]
            return [w.shared(item) if count > 1 else item] * count
        if value.size not in (None, count):
            raise apl_error("LENGTH")
        if value.rank != 1 or not (value.items or value.simple):
            raise Indirect
        if count > 1 and not value.simple:  # they may be views of the places to be changed
            raise Indirect
        return w.items(w.with_length(value, count, "APL would put a lone item in every place"))

    def _ready_for(self, value: Value) -> Value:
        """The variable, with an array of its own that can hold the items of `value`."""
        w, spelled, x = self.w, self.w.names[self.name], self.w.read(self.name)
        variable, item = w.state.variables[self.name], join([x.form.element, value.form.element])
        if not x.rank or variable.form.bare or x.form.parts:
            raise Indirect
        if (x.regular or x.string) and item.regular and same_lengths(item.axes, item.axes):
            changed = cast(as_letters(x), item.leaf.kind).as_form(holding(item, x.shape))
        elif x.rank == 1:
            changed = as_list(w, x, item)
        else:
            raise Indirect
        if not changed.is_like(x):
            w.write(spelled, " = ", changed.code)
        elif not variable.owned:
            w.before.append(own_copy(spelled, x.form))
        if changed.form.layout == x.form.layout:
            w.state.variables[self.name] = variable._replace(form=changed.form, owned=True)
        else:
            w.state.set(self.name, changed.form, (self.step, self.name), owned=True)
        return w.variable(self.name)
