"""One line of APL as tokens. Look-alikes from PDFs and web pages count as the real glyphs."""

import math
import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ...core.errors import APLError
from .source import Line, Span

LOOK_ALIKES = {
    "∊": "∈εϵ∍", "~": "∼˜", "-": "−–‐‑", "|": "∣│ǀ", "*": "⋆∗", "∧": "^", "⋄": "◊◇♢", "⍴": "ρϱ",
    "⍳": "ιɩ", "⍺": "α", "⍵": "ω", "∆": "Δ", "∇": "▽", "¯": "‾⁻ˉ", "∘": "◦", "○": "◯", "\\": "∖",
    "≤": "⩽≦", "≥": "⩾≧", "←": "⟵", "→": "⟶", "⎕": "□▯", "⊥": "⟂", "×": "✕⨯",
    " ": "\u200b\u2060\ufeff\u00ad",
}  # fmt: skip
# For `str.translate`. Each character becomes one character, so no column moves.
PLAIN = str.maketrans({c: glyph for glyph, others in LOOK_ALIKES.items() for c in others})

NAME = r"(?:[^\W\d]|[∆⍙])[\w∆⍙¯]*"
NUMBER = r"¯?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[Ee][¯+]?[0-9]+)?"
TOKEN = re.compile(
    rf"""\s*(?:
      (?P<comment>⍝.*|(?<!\S)\#(?!\#?[.⍎]).*)
    | (?P<escaped>"(?:[^"\\]|\\.)*")
    | (?P<string>'(?:[^']|'')*'(?!')|[‘’](?:[^‘’']|[‘’']{{2}})*[‘’'](?![‘’']))
    | (?P<ibeam>8415\s*⌶)
    | (?P<complex>{NUMBER}[JjDR]{NUMBER})
    | (?P<number>{NUMBER})
    | (?P<name>{NAME})
    | (?P<quad>⎕(?i:DMX\.)?[A-Za-z]*)
    | (?P<symbol>∘\s*\.(?![0-9])|⍺⍺|⍵⍵|∇∇|\S))""",
    re.VERBOSE | re.DOTALL,
)
# The symbols of the grammar itself, which no dialect looks up in its tables.
MARKS = {*"()[]{};←→⋄:⍬⍺⍵∇", "⍺⍺", "⍵⍵", "∇∇"}
ESCAPES = dict(zip('abtnvfr["\\', '\a\b\t\n\v\f\r\x1b"\\', strict=True))  # by what follows a \
DEPTH_CHANGE = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Kind(Enum):
    NUMBER = auto()  # its text is in Python's form
    STRING = auto()  # its text is the characters
    GNU_STRING = auto()  # in double quotes, and so a vector even if it is one character
    NAME = auto()
    GLYPH = auto()  # any other symbol, or a system name: the dialect says what it means
    MARK = auto()  # one of MARKS
    KEYWORD = auto()  # "if" or "endif", made by `execute`; a written :If is a colon and a name
    FAULT = auto()  # text that cannot be read; the token's `fault` says why


STRINGS = (Kind.STRING, Kind.GNU_STRING)
SYMBOLS = (Kind.GLYPH, Kind.MARK)


class Token(NamedTuple):
    kind: Kind
    text: str
    span: Span
    fault: APLError | None = None
    is_qualified: bool = False  # whether it is a name that is written with its namespace

    @property
    def symbol(self) -> str:
        """The glyph or mark that this token is, if it is one."""
        return self.text if self.kind in SYMBOLS else ""


def tokens(line: Line) -> list[Token]:
    """The tokens of a line, without its comment. A fault is raised only when it is parsed."""
    found = []
    for match in TOKEN.finditer(line.text.translate(PLAIN).rstrip()):
        group = str(match.lastgroup)
        if group == "comment":
            break
        span = Span(line, *match.span(group))
        try:
            found.append(Token(*_read(group, match[group], span), span))
        except APLError as fault:
            found.append(Token(Kind.FAULT, "", span, fault))
    return found


def split(row: list[Token], mark: str = "⋄") -> Iterator[list[Token]]:
    """The runs of tokens between marks, empty ones too. A mark inside brackets does not count."""
    start = depth = 0
    for i, token in enumerate(row):
        depth += DEPTH_CHANGE.get(token.symbol, 0)
        if token.symbol == mark and not depth:
            yield row[start:i]
            start = i + 1
    yield row[start:]


def statements(row: list[Token]) -> list[list[Token]]:
    return [statement for statement in split(row) if statement]


def span_of(row: list[Token]) -> Span:
    return row[0].span.to(row[-1].span)


def refused_at(span: Span, what: str) -> Token:
    """A token in place of text that cannot be translated. It is refused when it is parsed."""
    return Token(Kind.FAULT, "", span, span.refusal(what))


def tokens_at(text: str, span: Span) -> list[Token]:
    """The tokens of APL that the translator writes itself. An error in them points at `span`."""
    return [token._replace(span=span) for token in tokens(Line(text, 0))]


def brace_depth_change(token: Token) -> int:
    return (token.symbol == "{") - (token.symbol == "}")


def _read(group: str, text: str, span: Span) -> tuple[Kind, str]:
    """The kind and text of a token. A string comes from `span`, so its look-alikes are kept."""
    if group == "complex":
        raise span.refusal("a complex number")
    if group == "string":
        quotes = "''" if text[0] == "'" else "[‘’']{2}"
        return Kind.STRING, re.sub(quotes, "'", span.text[1:-1])
    if group == "escaped":
        return Kind.GNU_STRING, re.sub(r"\\(.)", lambda c: ESCAPES.get(c[1], c[0]), span.text[1:-1])
    if group == "number":
        return Kind.NUMBER, _number(text, span)
    if group == "name":
        return Kind.NAME, text
    if text in "'\"‘’":
        raise span.syntax_error("the string is not closed")
    text = text.upper() if group == "quad" else "".join(text.split())
    return Kind.MARK if text in MARKS else Kind.GLYPH, text


def _number(text: str, span: Span) -> str:
    text = text.replace("¯", "-")
    value = float(text)
    if math.isinf(value):
        raise span.error("DOMAIN", "the number is too large")
    if re.match(r"\.[0-9]", span.line.text[span.end : span.end + 2]):
        raise span.syntax_error("a number has two points")
    fits_int64 = re.fullmatch(r"-?[0-9]{1,19}", text) and abs(int(text)) < 2**63
    return str(int(text)) if fits_int64 else repr(value)
