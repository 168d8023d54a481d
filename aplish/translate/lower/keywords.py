"""The statements of a function in order, with those that start with a keyword picked out."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from ...core.errors import APLError
from ..ir.flow import Flow, Start
from ..read.source import Span
from ..read.tokens import Kind, Token

Item: TypeAlias = Flow | list[Token]  # a piece that is ready, or a statement


class Clause(NamedTuple):
    """A statement that starts with a keyword."""

    word: str  # in lower case, and without its colon
    span: Span
    rest: list[Token]

    def out_of_place(self) -> APLError:
        return self.span.error("SYNTAX", f"{self.span.text} is out of place")

    def check_alone(self) -> None:
        if self.rest:
            raise self.rest[0].span.error("SYNTAX", f"nothing may follow {self.span.text}")


def clause_of(item: Item) -> Clause | None:
    if isinstance(item, Flow):
        return None
    if item[0].kind is Kind.KEYWORD:
        return Clause(item[0].text, item[0].span, item[1:])
    if item[0].symbol == ":" and item[1:] and item[1].kind is Kind.NAME:
        return Clause(item[1].text.lower(), item[0].span.to(item[1].span), item[2:])
    return None


class Cursor:
    def __init__(self, items: Iterable[Item]) -> None:
        self.items = list(items)[::-1]  # the next is last

    def take(self) -> Clause:
        clause = clause_of(self.items.pop())
        assert clause
        return clause

    def accept(self, *words: str) -> Clause | None:
        clause = clause_of(self.items[-1]) if self.items else None
        return self.take() if clause and clause.word in words else None

    def next_arm(self, block: list[Flow], *words: str) -> tuple[Clause | None, list[Flow]]:
        """The next clause, if it is one of `words`, with the Start of its line from `block`."""
        clause = self.accept(*words)
        starts = clause and block and isinstance(block[-1], Start)
        return clause, [block.pop()] if starts else []

    def end(self, opener: Clause, block: list[Flow]) -> None:
        clause = self.accept("end", f"end{opener.word}")
        if not clause:
            raise opener.span.error("SYNTAX", f"{opener.span.text} has no :End")
        clause.check_alone()
        if block and isinstance(start := block[-1], Start):
            start.is_quiet = "⍝" not in clause.span.line.text

    def starts(self) -> list[Flow]:
        """Take the Starts that come next."""
        found: list[Flow] = []
        while self.items and isinstance(start := self.items[-1], Start):
            found.append(start)
            self.items.pop()
        return found
