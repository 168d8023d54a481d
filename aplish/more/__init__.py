"""The other glyphs, the axis forms, format and display. They are built on the core."""

from collections.abc import Iterable
from typing import Any, TypeGuard

from ..core.arrays import Array
from ..core.declare import DYALOG_ON_EMPTY, Function, spec_of
from . import axis, display
from .dyalog import empties
from .dyalog.scatter import scattered


def is_scalar_function(f: Any) -> TypeGuard[Function]:
    return spec_of(f).kernel is not None


def install(scalar_functions: Iterable[Function]) -> None:
    """Give the core what the six do not need of it: `f[axis]`, nested indices and so on."""
    DYALOG_ON_EMPTY.update(empties.RULES)
    for function, definition in axis.AXIS_FORMS.items():
        function.with_axis = definition
    for function in scalar_functions:
        if function.spec.valence == 2:
            function.with_axis = axis.scalar_along(function)
    methods: dict[str, Any] = {"__repr__": display.summary, "__format__": display.formatted}
    methods |= {"_repr_html_": display.as_html, "scattered": scattered}
    for name, method in methods.items():
        setattr(Array, name, method)
