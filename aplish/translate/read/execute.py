"""Replaces `⍎` of a string with the string's own tokens, so that no text is run later.

    x←⍎'2+2'        x←(2+2)
    ⍎'a←1 ⋄ b←2'    a←1 ⋄ b←2
    ⍎(n=0)/'→0'     :If (n=0) ⋄ →0 ⋄ :EndIf

Any other `⍎` is left where it is, as a primitive that reads only numbers.
"""

from .source import Line
from .tokens import STRINGS, Kind, Token, split, tokens, tokens_at


def spliced(row: list[Token]) -> list[Token]:
    if not any(token.symbol == "⍎" for token in row):
        return row
    joined, *others = map(_in_statement, split(row))
    for statement in others:
        joined += tokens_at("⋄", row[0].span) + statement
    return joined


def _in_statement(statement: list[Token]) -> list[Token]:
    if not (statement and statement[0].symbol == "⍎" and statement[-1].kind in STRINGS):
        return _in_expressions(statement)
    execute, *between, string = statement
    inside = _inside(string)
    if not between:
        return inside
    *condition, slash = between
    if slash.symbol != "/" or not _is_one_array(condition):
        return statement
    begin, end = (Token(Kind.KEYWORD, word, execute.span) for word in ("if", "endif"))
    diamond = tokens_at("⋄", execute.span)
    return [begin, *condition, *diamond, *inside, *diamond, end]


def _in_expressions(statement: list[Token]) -> list[Token]:
    for i in reversed(range(len(statement) - 1)):
        execute, string, *after = statement[i : i + 3]
        is_whole_argument = not after or after[0].symbol in (*")]};⋄:",)
        if execute.symbol == "⍎" and string.kind in STRINGS and is_whole_argument:
            before = statement[i - 1].symbol if i else "("
            if before and before not in ")]∘⍤⍥⍣.":  # so ⍎ has no left argument and is no operand
                opener, closer = tokens_at("()", execute.span.to(string.span))
                statement[i : i + 2] = [opener, *_inside(string), closer]
    return statement


def _is_one_array(expression: list[Token]) -> bool:
    """Whether the tokens are a name, a number, or something in one pair of parentheses."""
    if len(expression) == 1:
        return expression[0].kind in (Kind.NAME, Kind.NUMBER)
    depth = 0
    for token in expression:
        depth += (token.symbol == "(") - (token.symbol == ")")
        if not depth:
            return token is expression[-1]
    return False


def _inside(string: Token) -> list[Token]:
    """The tokens of a string's text, each with its place in the string.

    A doubled quote would shift those places. Then every token has the place of the whole string.
    """
    line, start, end = string.span
    is_verbatim = end - start == len(string.text) + 2
    found = []
    for token in tokens(Line(string.text, line.row)):
        span = string.span
        if is_verbatim:
            span = span._replace(start=start + 1 + token.span.start, end=start + 1 + token.span.end)
        if token.fault:
            token.fault.where = line.pointing_at(span.start)
        found.append(token._replace(span=span))
    return spliced(found)
