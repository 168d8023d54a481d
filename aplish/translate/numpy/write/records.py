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
from ..known.values import UNKNOWN, Refused, Value, array_of, comma_list, py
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
    w.insist_on_field_order(record)
    names, values = step.name.split(), []
    record = _one_record(w, record, len(names))
    for name in names:
        form, place = _form_of(w, step, name), attribute(record, name)
        written = place if is_idiomatic() else checked(place, form, depth=1)
        shares = frozenset() if form.scalar else frozenset([UNKNOWN])
        values.append(Value(form.named(), written, python=form.scalar, shares=shares))
    return array_of(values) if len(names) > 1 else values[0]


def assign_field(w: Assignments, step: steps.AssignField, value: Value) -> None:
    names = step.name.split()
    w.waiting[step] = value
    record = _one_record(w, w.value(step.record), len(names))
    value = w.waiting.pop(step)
    items = w.shared_out(value, len(names))[1] if len(names) > 1 else [value]
    given = [_as_held(w, step, name, item) for name, item in zip(names, items, strict=True)]
    w.make_way([FIELDS])
    places = comma_list([attribute(record, name) for name in names])
    w.write(code(places, " = ", comma_list(given)).of(step))
    w.forget([FIELDS])
    stored = w.scope.module.stored
    for name, item in zip(names, given, strict=True):
        w.state.disown(item.shares)
        for key in (w.scope.f, name), (None, name):
            stored[key] = general(join([item.form, stored.get(key, item.form)]))


def _one_record(w: Assignments, record: Value, uses: int) -> Value:
    if not record.form.is_record:
        raise Refused("a field of what may not be one record")
    return w.shared(record, "record") if uses > 1 else record


def _as_held(w: Assignments, step: steps.AssignField, name: str, value: Value) -> Value:
    """An idiomatic module converts a field as it is stored, since it does not as it is read."""
    value = w.as_stored(value, (step, name))
    form = join([value.form, _form_of(w, step, name, value.form)])
    return converted(w, value, form) if is_idiomatic() and not form.either else value


def _form_of(w: Assignments, step: steps.Step, name: str, unseen: Form | None = None) -> Form:
    """The example's form, widened by what the module stores in a field of this name.

    Another function's field may be of another kind of record, so it counts only if it is alike.
    """
    shown, stored = w.scope.module.fields_seen, w.scope.module.stored
    seen = shown.get((step, name)) or shown.get((None, name)) or stored.get((None, name)) or unseen
    if not seen:
        raise Refused("a field that the example does not set")
    seen = seen if seen.either else seen.with_strings()
    anywhere = stored.get((None, name), seen).choices
    alike = [form for form in anywhere if any(merge(form, choice) for choice in seen.choices)]
    form = join([seen, *alike, stored.get((w.scope.f, name), seen)])
    return limited(form) if is_within_limit(seen) else general(form)
