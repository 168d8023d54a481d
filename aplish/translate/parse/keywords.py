"""Statements that start with a keyword, such as `:If x` or `:Namespace Stats`."""

from typing import NamedTuple

from ..read.source import Span
from ..read.tokens import Kind, Token

SKIPPING = ("if", "while", "for", "select", "trap")  # the keywords that may skip a line


class Clause(NamedTuple):
    word: str  # the keyword, in lower case and without its colon
    span: Span  # of the keyword
    rest: list[Token]

    def check_alone(self) -> None:
        if self.rest:
            raise self.rest[0].span.syntax_error(f"nothing may follow {self.span.text}")


def clause_of(statement: list[Token]) -> Clause | None:
    match statement:
        case [Token(Kind.KEYWORD, word, span), *rest]:
            return Clause(word, span, rest)
        case [Token(Kind.MARK, ":", colon), Token(Kind.NAME, word, span), *rest]:
            return Clause(word.lower(), colon.to(span), rest)
    return None
