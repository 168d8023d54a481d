"""Finds the names that Dyalog text gives to tacit functions, as in `mean←+/÷≢`.

`a←b c` names a function if `c` is one, and an array if it is not. Only a parse can tell, so each
such statement is parsed once beforehand, for the role alone.
"""

import itertools
from collections import ChainMap
from collections.abc import MutableMapping

from ...core.errors import APLError
from ..dialects.dialect import Dialect
from ..read.listing import Definition, Part, statements_of
from ..read.tokens import Kind, Token
from .binding import SLASHES
from .names import Role, Scope, assigned_by
from .parser import Parser

LITERALS = (Kind.NUMBER, Kind.STRING)
TAKE_AN_ARRAY_OPERAND = {*"∘⍤⍣@⌺⍠", "⎕R", "⎕S"}  # on their right


def find_tacit_functions(
    parts: list[Part], roles: MutableMapping[str, Role], dialect: Dialect
) -> None:
    """Add to `roles` each global name that an assignment makes a function or an operator."""
    for part in parts:
        local = part.locals if isinstance(part, Definition) else set()
        scope = Scope(ChainMap(dict.fromkeys(local, Role.ARRAY), roles), itertools.count(1))
        for tokens in filter(assigned_by, statements_of(part)):
            name = tokens[0].text
            try:
                Parser(scope, dialect).statement(tokens)
            except APLError as error:
                if is_refused_function(tokens, error, scope) and name not in roles:
                    scope.bind(name, Role.FUNCTION)
            if name not in local and name in scope.roles:
                roles[name] = scope.roles[name]


def is_refused_function(tokens: list[Token], error: APLError, scope: Scope) -> bool:
    """Whether `error` refuses an assignment that ends as only a function can, as `f←⎕FX¨` does."""
    if not assigned_by(tokens) or tokens[2].symbol in SLASHES:  # `red←/` is no plain function
        return False
    from_the_end = list(itertools.dropwhile(lambda token: token.symbol == ")", reversed(tokens)))
    last = from_the_end[0]
    if last.kind in LITERALS or last.symbol[:1] == "⎕":  # as in f←⎕FX⍤1 2, or f←'I5'∘⎕FMT
        others = (token for token in from_the_end[1:] if token.kind not in LITERALS)
        is_function = next(others, last).symbol in TAKE_AN_ARRAY_OPERAND
    elif last.kind is Kind.NAME:
        may_be_a_field = any(token.symbol == "." for token in tokens)
        is_function = scope.find(last.text).role is Role.FUNCTION and not may_be_a_field
    else:
        is_function = last.symbol == "}" or (last.kind is Kind.GLYPH and last.text[0] not in "⍞#")
    return is_function and error.name == "NONCE ERROR"
