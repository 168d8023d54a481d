"""`⍎` of a literal is put in its place before anything is parsed, so no text is run later.

x←⍎'2+2'        x←(2+2)
⍎'a←1 ⋄ b←2'    a←1 ⋄ b←2
⍎(n=0)/'→0'     :If (n=0) ⋄ →0 ⋄ :EndIf
"""

from .source import Line
from .tokens import Kind, Token, spelled, split, tokens

STRINGS = (Kind.STRING, Kind.GNU_STRING)


def spliced(found: list[Token]) -> list[Token]:
    if not any(token.symbol == "⍎" for token in found):
        return found
    first, *others = map(_statement, split(found))
    diamond = spelled("⋄", found[0].span)
    return first + [token for other in others for token in diamond + other]


def _statement(found: list[Token]) -> list[Token]:
    if not (found[1:] and found[0].symbol == "⍎" and found[-1].kind in STRINGS):
        return _in_expressions(found)
    span, between, inside = found[0].span, found[1:-1], _inside(found[-1])
    if not between:
        return inside
    if between[-1].symbol != "/" or not _is_one_array(between[:-1]):
        return found
    begin, end = (Token(Kind.KEYWORD, word, span) for word in ("if", "endif"))
    diamond = spelled("⋄", span)
    return [begin, *between[:-1], *diamond, *inside, *diamond, end]


def _in_expressions(found: list[Token]) -> list[Token]:
    for i in reversed(range(len(found) - 1)):
        execute, text, *after = found[i : i + 3]
        is_whole_argument = not after or after[0].symbol in (*")]};⋄:",)
        if execute.symbol == "⍎" and text.kind in STRINGS and is_whole_argument:
            before = found[i - 1].symbol if i else "("
            if before and before not in ")]∘⍤⍥⍣.":  # so it has no left argument and is no operand
                opener, closer = spelled("()", execute.span.to(text.span))
                found = [*found[:i], opener, *_inside(text), closer, *found[i + 2 :]]
    return found


def _is_one_array(found: list[Token]) -> bool:
    """Whether the tokens are a name, a number, or something in one pair of parentheses."""
    if len(found) == 1:
        return found[0].kind in (Kind.NAME, Kind.NUMBER)
    depth = 0
    for token in found:
        depth += (token.symbol == "(") - (token.symbol == ")")
        if not depth:
            return token is found[-1]
    return False


def _inside(string: Token) -> list[Token]:
    """The tokens of a string's text. They point into the string, where it has no doubled quote."""
    line, start, end = string.span
    found = tokens(Line(string.text, line.row))
    is_verbatim = end - start == len(string.text) + 2
    for i, token in enumerate(found):
        inner = string.span._replace(
            start=start + 1 + token.span.start, end=start + 1 + token.span.end
        )
        found[i] = token._replace(span=inner if is_verbatim else string.span)
        if token.fault:
            token.fault.where = line.pointing_at(found[i].span.start)
    return spliced(found)
