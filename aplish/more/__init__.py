"""The other glyphs, the axis forms, format and display. They are built on the core.

Primitives, each declared as the core's are:

    scalars      the other scalar functions, such as `⌈ | ○ ! ∧`
    structure    measuring and rearranging: `⍴ ≢ ≡ ⌽ ⍉`
    selection    choosing by place: `⌷ ⊃ ⊂ \\`
    search       comparing whole items: `∊ ∪ ∩ ⍷ ⍒`
    algebra      `⊥ ⊤ ⌹`
    formatting   `⍕`, and `⍎` of numbers
    chance       `?`
    operators    `⍨`, scan and N-wise reduce
    axis         `f[axis]`, for the core's primitives
    dyalog/      where Dyalog has another rule, or APL2 has none

What translated programs call besides:

    assignment   `v[i]←x`, and selective assignment
    calling      for dfns, trains and control structures
    defined      for ∇ functions
    events       raising and trapping errors
    system       the system variables

For Python callers:

    display      draws an array
    compare      says whether two answers are the same
"""

from collections.abc import Iterable
from typing import Any, TypeGuard

from ..core.arrays import extras
from ..core.declare import Function, spec_of
from ..core.dyalog import DYALOG_ON_EMPTY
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
    extras.summary = display.summary
    extras.as_html = display.as_html
    extras.formatted = display.formatted
    extras.scattered = scattered
