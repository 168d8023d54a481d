"""Records: the namespaces that `⎕NS` makes, as far as they hold named arrays.

>>> model = record("")
>>> alias = model
>>> set_field(alias, "weights", [1, 2])
>>> field(model, "weights"), field([model, model], "weights").shape
(1 2, (2,))
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...core.arrays import Array, Data, Value, array, pack
from ...core.declare import primitive
from ...core.errors import APLError, require
from ...core.functions import unpack
from ...core.scalars import conform, equal, paired


class RecordScalar(Array):
    """A simple scalar that refers to `fields`. Unlike any other Array, what it holds can change.

    It counts as ragged, and as its own one item. So `pack` keeps the record itself, and no copy.
    But it has no parts, so that a walk down through an array stops at it.
    """

    levels, rank, shape, cell, size, depth = (0,), 0, (), (), 1, 0
    text, ragged, has_parts = False, True, False

    fields: dict[str, Array]

    def __init__(self) -> None:
        vars(self)["fields"] = {}

    @property
    def data(self) -> Data:  # type: ignore[override]
        return np.fromiter([self], object, 1).reshape(())

    def __getattr__(self, name: str) -> Array:
        """For Python callers, `model.weights` is `field(model, "weights")`."""
        if name not in vars(self).get("fields", ()):
            raise AttributeError(f"the record has no field {name}")
        return self.fields[name]

    def __setattr__(self, name: str, value: Value) -> None:
        set_field(self, name, value)

    def __eq__(self, other: Any) -> Array:  # type: ignore[override]
        """Two records are equal only if they are one. NumPy asks this when it compares `data`."""
        return equal(self, other) if array(other).depth else array(self is other)

    def __hash__(self) -> int:
        return id(self)


@primitive("⎕NS", "⍴⎕NS''", pure=False)
def record(names: Array) -> Array:
    """Namespace: a new record, with no fields yet.
    Two records match only if they are one, where Python compares their fields.
    """
    require(not names.size, "NONCE", "only a namespace that starts empty can be translated")
    return RecordScalar()


def field(records: Value, name: str) -> Array:
    """`r.name`, or `r.(a b)` if the name is "a b". An array of records gives an item for each."""
    a = array(records)
    require(a.size, "NONCE", "an empty array has no fields")  # as in Dyalog
    if a.depth:
        return pack([field(item, name) for item in a.items()], a.shape)
    if " " in name:
        return array([field(a, each) for each in name.split()])
    fields = _fields_of(a)
    require(name in fields, "VALUE", f"the field {name} has no value")
    return fields[name]


def set_field(records: Value, name: str, value: Value) -> None:
    """`r.name←value`. An array of records shares out the items of the value."""
    a, new = array(records), array(value)
    if not a.depth:
        names = name.split()
        fields = _fields_of(a)
        values = unpack(new, len(names)) if len(names) > 1 else [new]
        fields.update(zip(names, values, strict=True))
        return
    for one, item in paired(conform(a.shape, new.shape), a, new):
        set_field(one, name, item)


def _fields_of(a: Array) -> dict[str, Array]:
    if not isinstance(a, RecordScalar):
        raise APLError("DOMAIN ERROR", "only a record has fields")
    return a.fields


def has_records(a: Array) -> bool:
    return isinstance(a, RecordScalar) or (a.ragged and any(map(has_records, a.items())))


def with_contents(arrays: Sequence[Array], change: Callable[[Array], Array]) -> tuple[Array, ...]:
    """`arrays` with new records, and with `change` applied to each part that has no record in it.

    A record that is met twice is made once, so the new ones share what the old ones did.
    """
    made: dict[Array, RecordScalar] = {}

    def rebuilt(a: Array) -> Array:
        if not has_records(a):
            return change(a)
        if not isinstance(a, RecordScalar):
            return pack(list(map(rebuilt, a.items())), a.shape)
        if a not in made:
            made[a] = RecordScalar()
            made[a].fields.update({name: rebuilt(value) for name, value in a.fields.items()})
        return made[a]

    return tuple(map(rebuilt, arrays))
