"""Lowers a whole text: the lines outside functions, and then the functions that they define."""

import functools
from collections.abc import Container, Iterator, Sequence

from ...core.errors import APLError
from ..dialects.dialect import Dialect
from ..ir import steps
from ..ir.flow import Flow, Routine, as_statements, with_comments
from ..parse.names import Role, Scope, assigned_by
from ..parse.tacit_names import is_refused_function
from ..read.listing import Part, Row
from ..read.source import Line
from ..read.tokens import Token, statements
from . import tradfns
from .control_structures import Item, Reader, items_of
from .lowering import Lowering, Survey


def lower(
    parts: Sequence[Part], scope: Scope, dialect: Dialect, survey: Survey
) -> tuple[Routine, Dialect]:
    """The text as a Routine with no name, and the dialect that its ⎕ML leaves in force."""
    main = Routine("", Line("", 0), declared=scope.declared)
    lowering = Lowering(main, scope, dialect, survey)
    reader = _TopLevelReader(lowering, _items(parts, lowering))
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


class _TopLevelReader(Reader):
    def statement(self, tokens: list[Token]) -> list[Flow]:
        """A named function that cannot be translated fails when it is called, and not before."""
        try:
            return super().statement(tokens)
        except APLError as error:
            name, scope = assigned_by(tokens), self.lowering.scope
            is_function = scope.find(name).role is Role.FUNCTION
            if not (is_function and is_refused_function(tokens, error, scope)):
                raise
            span = tokens[0].span.to(tokens[-1].span)
            f = Routine(name, span.line, arguments=["⍺", "⍵"], errors=[error], title=name)
            return as_statements(steps.Define(span, name, f))
