"""Tokens with their brackets matched."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from ..read.source import Span
from ..read.tokens import Kind, Token
from .tree import MAX_NESTING, too_deep

CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Group(NamedTuple):
    """What stands between a pair of brackets."""

    symbol: str  # the opening one
    span: Span
    items: list[Item]
    tokens: list[Token]  # the same, ungrouped


Item: TypeAlias = Token | Group


def grouped(tokens: list[Token]) -> list[Item]:
    """The items of a statement. Braces are left as tokens, to be parsed on their own."""
    items: list[Item] = []
    opened: list[tuple[int, list[Item]]] = []  # where, and the items before it
    braces = 0
    for i, token in enumerate(tokens):
        symbol = token.symbol
        braces -= symbol == "}"
        if braces > 0:
            pass
        elif symbol in CLOSERS:
            if len(opened) == MAX_NESTING:
                raise too_deep(token.span)
            opened.append((i, items))
            items = []
        elif symbol in CLOSERS.values():
            if not opened:
                raise out_of_place(token)
            start, before = opened.pop()
            opener = tokens[start]
            if CLOSERS[opener.text] != symbol:
                raise _not_closed(opener)
            group = Group(opener.text, opener.span.to(token.span), items, tokens[start + 1 : i])
            items = before
            items.append(group)
        else:
            items.append(token)
        braces += symbol == "{"
    if opened:
        raise _not_closed(tokens[opened[-1][0]])
    return items


def between(items: list[Item], mark: str) -> list[list[Item]]:
    runs: list[list[Item]] = [[]]
    for item in items:
        if item.symbol == mark:
            runs.append([])
        else:
            runs[-1].append(item)
    return runs


def text_of(item: Item, kind: Kind) -> str | None:
    return item.text if isinstance(item, Token) and item.kind is kind else None


def out_of_place(item: Item) -> Exception:
    return item.span.error("SYNTAX", f"{item.span.text} is out of place")


def _not_closed(opener: Token) -> Exception:
    return opener.span.error("SYNTAX", f"{opener.text} is not closed")
