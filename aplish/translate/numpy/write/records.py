"""The fields of records. A record is a SimpleNamespace, so that two names for it share its fields.

Any call may have changed a field through another name. So nothing is remembered of one: each read
is checked as an argument is, for the form that the example showed there.
"""

import keyword
import re

from ...emit.code import ATOM, Code, code, quoted
from ...ir import steps
from ...ir.scopes import FIELDS
from ..converting import converted
from ..known.conditions import is_idiomatic
from ..known.forms import Form, general, join, merge
from ..known.values import UNKNOWN, Refused, Value, py
from ..rules.operators import item_by_item
from .argument_checks import checked, is_within_limit, limited
from .assignments import Assignments


def attribute(record: Value, name: str) -> Code:
    """`r.name`, or an item of `vars(r)` if Python cannot have that name after a dot."""
    if re.fullmatch("(?!__)[A-Za-z0-9_]+", name) and not keyword.iskeyword(name):
        return code(record.code.at_least(ATOM), f".{name}")
    return py("vars({})[{}]", record, code(quoted(name)))


def read_field(w: Assignments, step: steps.Field, record: Value) -> Value:
    if record.form.item and record.rank == 1:
        return item_by_item(w, lambda item: read_field(w, step, item), record)
    _insist_on_one(record)
    w.insist_on_field_order(record)
    form, place = _form_of(w, step), attribute(record, step.name)
    written = place if is_idiomatic() else checked(place, form, depth=1)
    shares = frozenset() if form.scalar else frozenset([UNKNOWN])
    return Value(form.named(), written, python=form.scalar, shares=shares)


def assign_field(w: Assignments, step: steps.AssignField, value: Value) -> None:
    w.waiting[step] = value
    record = w.value(step.record)
    _insist_on_one(record)
    value = w.as_stored(w.waiting.pop(step), step)
    if is_idiomatic() and not (form := join([value.form, _form_of(w, step, value.form)])).either:
        value = converted(w, value, form)  # since no read will convert it
    w.make_way([FIELDS])
    w.write(code(attribute(record, step.name), " = ", value.code).of(step))
    w.state.disown(value.shares)
    w.forget([FIELDS])
    stored = w.scope.module.stored
    stored[step.name] = general(join([value.form, stored.get(step.name, value.form)]))


def _insist_on_one(record: Value) -> None:
    if not record.form.is_record:
        raise Refused("a field of what may not be one record")


def _form_of(
    w: Assignments, step: steps.Field | steps.AssignField, unseen: Form | None = None
) -> Form:
    """The example's form, widened to any like it that the module stores in a field of this name."""
    module = w.scope.module
    stored = module.stored.get(step.name)
    seen = module.fields_seen.get(step) or module.fields_seen.get(step.name) or stored or unseen
    if not seen:
        raise Refused("a field that the example does not set")
    alike = [form for form in (stored or seen).choices if any(merge(form, s) for s in seen.choices)]
    form = join([seen, *alike])
    return limited(form) if is_within_limit(seen) else general(form)
