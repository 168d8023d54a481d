"""A plain `:Namespace` script, read as if its names were the workspace's own."""

from collections.abc import Sequence
from dataclasses import replace

from ..dialects.dialect import Dialect
from ..read.listing import Definition, Part, Row
from ..read.tokens import Kind, Token
from .keywords import clause_of
from .names import defined_by


def unwrapped(parts: Sequence[Part], dialect: Dialect, known: str) -> tuple[list[Part], str]:
    """The parts without `:Namespace` and `:EndNamespace`, and the namespace's name.

    `known` is the name of a namespace that the workspace has read already, if any. As in Dyalog,
    the functions in a namespace are defined before its other lines run.
    """
    starts, ends = {}, []  # by their indices among the parts
    for i, part in enumerate(parts):
        if isinstance(part, Row) and (clause := clause_of(part.tokens)):
            if clause.word == "namespace":
                starts[i] = clause
            elif clause.word == "endnamespace":
                ends.append(i)
    if not starts:
        return [_unqualified(part, known) if known else part for part in parts], known
    (start, clause), *others = starts.items()
    if not dialect.is_dyalog:
        raise clause.span.dyalog_only("a namespace")
    if others:
        _, second = others[0]
        raise second.span.refusal("a second namespace")
    if len(ends) != 1 or ends[0] < start:
        raise clause.span.syntax_error(":Namespace needs one :EndNamespace")
    name = clause.rest[0].text if clause.rest else ""
    if known not in ("", name):
        raise clause.span.refusal("a second namespace")
    inside = sorted(parts[start + 1 : ends[0]], key=_is_function, reverse=True)
    ordered = (*parts[:start], *inside, *parts[ends[0] + 1 :])
    return [_unqualified(part, name) for part in ordered], name


def _is_function(part: Part) -> bool:
    return isinstance(part, Definition) or bool(defined_by(part.tokens))


def _unqualified(part: Part, namespace: str) -> Part:
    """`Stats.mean`, or `#.Stats.mean`, as `mean`."""
    if isinstance(part, Definition):
        return replace(part, rows=[_unqualified_row(row, namespace) for row in part.rows])
    return _unqualified_row(part, namespace)


def _unqualified_row(row: Row, namespace: str) -> Row:
    found: list[Token] = []
    for token in row.tokens:
        match found:
            case [*_, Token(Kind.NAME, name)] if name == namespace and token.symbol == ".":
                found.pop()
                if [token.symbol for token in found[-2:]] == ["#", "."]:
                    del found[-2:]
            case _:
                found.append(token)
    return row._replace(tokens=found)
