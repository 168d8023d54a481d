"""Tokens with their brackets matched: `2×(a+b)` is the two tokens `2×`, and a Group."""

from __future__ import annotations

from ..read.source import Span
from ..read.tokens import Kind, Token
from ..record import Record
from .tree import MAX_NESTING, too_deep

CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Group(Record):
    """What stands between a pair of brackets."""

    symbol: str  # the opening bracket
    span: Span
    items: list[Item]
    tokens: list[Token]  # the same as `items`, but not grouped


Item = Token | Group


def grouped(tokens: list[Token]) -> list[Item]:
    """The items of a statement. The inside of braces is not grouped, as it is parsed later."""
    items: list[Item] = []
    opened: list[tuple[int, list[Item]]] = []  # each open bracket's index, and the items before it
    open_braces = 0
    for i, token in enumerate(tokens):
        symbol = token.symbol
        open_braces -= symbol == "}"
        if open_braces > 0:
            pass
        elif symbol in CLOSERS:
            if len(opened) == MAX_NESTING:
                raise too_deep(token.span)
            opened.append((i, items))
            items = []
        elif symbol in CLOSERS.values():
            if not opened:
                raise token.span.out_of_place()
            start, before = opened.pop()
            opener = tokens[start]
            if CLOSERS[opener.text] != symbol:
                raise _not_closed(opener)
            group = Group(opener.text, opener.span.to(token.span), items, tokens[start + 1 : i])
            items = before
            items.append(group)
        else:
            items.append(token)
        open_braces += symbol == "{"
    if [token.symbol for token in tokens[-2:]] in (["←", "("], ["←", "["]):
        raise tokens[-1].span.refusal("array notation")  # which goes on in the next line
    if opened:
        raise _not_closed(tokens[opened[-1][0]])
    return items


def between(items: list[Item], mark: str) -> list[list[Item]]:
    """The runs of items between marks, empty ones too."""
    runs: list[list[Item]] = [[]]
    for item in items:
        if item.symbol == mark:
            runs.append([])
        else:
            runs[-1].append(item)
    return runs


def text_of(item: Item, *kinds: Kind) -> str:
    """The text of a token of one of these kinds, and "" for any other item."""
    return item.text if isinstance(item, Token) and item.kind in kinds else ""


def _not_closed(opener: Token) -> Exception:
    return opener.span.syntax_error(f"{opener.text} is not closed")
