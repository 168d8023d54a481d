"""Lowers a whole text: the lines outside functions, and then the functions that they define."""

import functools
from collections.abc import Container, Iterator, Sequence

from ..dialects.dialect import Dialect
from ..ir import steps
from ..ir.flow import Routine, as_statements, with_comments
from ..parse.names import Scope, assigned_by
from ..read.listing import Part, Row
from ..read.source import Line
from ..read.tokens import statements
from . import tradfns
from .control_structures import Item, Reader, items_of
from .lowering import Lowering, Survey


def lower(
    parts: Sequence[Part], scope: Scope, dialect: Dialect, survey: Survey
) -> tuple[Routine, Dialect]:
    """The text as a Routine with no name, and the dialect that its ⎕ML leaves in force."""
    main = Routine("", Line("", 0), declared=scope.declared)
    lowering = Lowering(main, scope, dialect, survey)
    reader = Reader(lowering, _items(parts, lowering))
    main.body, main.errors = with_comments(reader.read()), reader.errors
    lowering.lower_deferred()
    return main, lowering.dialect


def definitions(parts: Sequence[Part], functions: Container[str]) -> dict[tuple[str, Line], Part]:
    """The texts that define `functions`, by name and line. A workspace translates them again."""
    found: dict[tuple[str, Line], Part] = {}
    for part in parts:
        if isinstance(part, Row):
            for tokens in statements(part.tokens):
                if (name := assigned_by(tokens)) in functions:
                    found[name, part.line] = part._replace(tokens=tokens)
        elif part.name in functions:
            found[part.name, part.header] = part
    return found


def _items(parts: Sequence[Part], lowering: Lowering) -> Iterator[Item]:
    """A ∇ function is one Define step. Its body is left for `lowering.lower_deferred`."""
    for part in parts:
        if isinstance(part, Row):
            yield from items_of(part)
        else:
            f = Routine(**vars(part), title=part.name)
            f.declared, f.errors = list(f.declared), list(f.errors)  # the part may be read again
            lowering.deferred.append(functools.partial(tradfns.lower, f, lowering))
            yield from as_statements(steps.Define(f.header.whole, f.name, f))
