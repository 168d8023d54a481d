"""A plain `:Namespace` script, read as if its names were the workspace's own."""

from collections.abc import Sequence
from dataclasses import replace

from ..dialects.dialect import Dialect
from ..lower.keywords import clause_of
from ..read.listing import Definition, Part, Row
from ..read.tokens import Kind, Token
from .names import defined_by


def unwrapped(parts: Sequence[Part], dialect: Dialect, known: str) -> tuple[list[Part], str]:
    """The parts without the namespace's own lines, and its name, which may be `known` already.

    As in Dyalog, its functions come first.
    """
    clauses = {
        i: c
        for i, p in enumerate(parts)
        if isinstance(p, Row) and p.tokens
        if (c := clause_of(p.tokens))
    }
    starts = [i for i, clause in clauses.items() if clause.word == "namespace"]
    ends = [i for i, clause in clauses.items() if clause.word == "endnamespace"]
    if not starts:
        return [_unqualified(part, known) if known else part for part in parts], known
    start, clause = starts[0], clauses[starts[0]]
    if not dialect.is_dyalog:
        raise clause.span.dyalog_only("a namespace")
    if starts[1:]:
        raise clauses[starts[1]].span.refusal("a second namespace")
    if len(ends) != 1 or ends[0] < start:
        raise clause.span.error("SYNTAX", ":Namespace needs one :EndNamespace")
    inside = sorted(parts[start + 1 : ends[0]], key=lambda part: not _is_function(part))
    name = clause.rest[0].text if clause.rest else ""
    if known not in ("", name):
        raise clause.span.refusal("a second namespace")
    ordered = (*parts[:start], *inside, *parts[ends[0] + 1 :])
    return [_unqualified(part, name) for part in ordered], name


def _is_function(part: Part) -> bool:
    return isinstance(part, Definition) or bool(defined_by(part.tokens))


def _unqualified(part: Part, namespace: str) -> Part:
    """`Stats.mean`, or `#.Stats.mean`, as `mean`."""
    if isinstance(part, Definition):
        return replace(part, rows=[_plain_row(row, namespace) for row in part.rows])
    return _plain_row(part, namespace)


def _plain_row(row: Row, namespace: str) -> Row:
    found: list[Token] = []
    for token in row.tokens:
        if (
            token.symbol == "."
            and found
            and (found[-1].kind, found[-1].text) == (Kind.NAME, namespace)
        ):
            found.pop()
            if [token.symbol for token in found[-2:]] == ["#", "."]:
                del found[-2:]
        else:
            found.append(token)
    return row._replace(tokens=found)
