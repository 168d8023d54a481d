"""Finds the fields of records in a statement. A dot after a function is an inner product instead.

`a.b+v[1].c` is three items: a Group for `a.b`, the token `+`, and a Group for `v[1].c`.
"""

from collections.abc import Callable

from ..read.tokens import Kind
from .brackets import Group, Item, text_of
from .names import unqualified

# The symbol of such a Group. Its last item is the field, and the others are the record.
FIELD = "field"


def is_field(item: Item) -> bool:
    return item.symbol == FIELD


def with_fields(items: list[Item], is_array: Callable[[Item], bool]) -> list[Item]:
    """`items`, with each `record.name` as a Group."""
    found: list[Item] = []
    for item in items:
        if isinstance(item, Group) and item.symbol != "{":
            item.items = with_fields(item.items, is_array)
        start = len(found) - 2  # of the record, if a dot comes last
        while start > 0 and found[start].symbol == "[":
            start -= 1
        if start >= 0 and found[-1].symbol == "." and is_array(found[start]):
            found[start:] = [_dotted(found[start:-1], item)]
        else:
            found.append(item)
    return found


def _dotted(record: list[Item], field: Item) -> Group:
    span = record[0].span.to(field.span)
    if not all(names_in(field)):
        raise span.refusal("a function or an expression inside a namespace")
    return Group(FIELD, span, [*record, field], [])


def names_in(field: Item) -> list[str]:
    """The names after a dot: one, or several as in `r.(a b)`. Anything else gives an empty one."""
    items = field.items if isinstance(field, Group) and field.symbol == "(" else []
    return [unqualified(text_of(item, Kind.NAME)) for item in items or [field]]
