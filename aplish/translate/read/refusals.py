"""The glyphs and system names that are left out on purpose, so that an error can name each."""

import re

from ...core.errors import APLError
from .tokens import Token

REFUSED_SYMBOLS = {
    "⍞": "character input and output (⍞)",
    "“”": "a string in curly double quotes",
    "⍠": "Dyalog's Variant (⍠)",
    "⌶": "an I-beam other than 8415⌶",
    "&": "a thread (&)",
}
# By a pattern for the name after ⎕. The first that matches is used.
REFUSED_SYSTEM_NAMES = {
    "LC": "⎕LC outside a branch",
    "SV[OCRSQE]": "a shared variable (⎕{})",
    "FIO|F(?!X|MT|C$|R$)[A-Z]+|N(?!C$|L$|S$|A$|EW$|ULL$)[A-Z]{2,}|CSV": "a file function (⎕{})",
    "CS|SE": "a namespace (⎕{})",
    "NEW|WC|WS|WG|USING": "an object (⎕{})",
    "E[ACB]": "execute (⎕{})",
    ".*": "the system name ⎕{}",
}


def unknown(token: Token) -> APLError:
    """The error for a glyph or a system name that the dialect lacks."""
    text, span = token.text, token.span
    if text[0] == "⎕":
        for pattern, what in REFUSED_SYSTEM_NAMES.items():
            if re.fullmatch(pattern, text[1:]):
                return span.refusal(what.format(text[1:]))
    for symbols, what in REFUSED_SYMBOLS.items():
        if text in symbols:
            return span.refusal(what)
    return span.syntax_error(f"{text!r} (U+{ord(text):04X}) is not an APL symbol")
