"""What is left out on purpose, so that each such thing is refused by its name."""

import re

from ...core.errors import APLError
from .tokens import Token

OUTSIDE = {
    "⍎": "execute (⍎) of computed text",
    "⍞": "character input and output (⍞)",
    "#": "a namespace (#)",
    "“”": "a string in curly double quotes",
    "⍠": "Dyalog's Variant (⍠)",
    "⌶": "Dyalog's I-beam (⌶)",
    "&": "a thread (&)",
}
QUADS_OUTSIDE = {
    "LC": "⎕LC outside a branch",
    "SV[OCRSQE]|SVQ": "a shared variable (⎕{})",
    "FIO|F(?!X|MT|C$|R$)[A-Z]+|N(?!C$|L$|S$|A$|EW$|ULL$)[A-Z]{2,}|CSV": "a file function (⎕{})",
    "NS|CS|THIS": "a namespace (⎕{})",
    "NEW|WC|WS|WG|USING": "an object (⎕{})",
    "E[ACB]": "execute (⎕{})",
    ".*": "the system name ⎕{}",
}


def unknown(token: Token) -> APLError:
    """The error for a glyph or a system name that the dialect lacks."""
    text, span = token.text, token.span
    if text[0] == "⎕":
        name = text[1:]
        what = next(what for names, what in QUADS_OUTSIDE.items() if re.fullmatch(names, name))
        return span.refusal(what.format(name))
    for symbols, what in OUTSIDE.items():
        if text in symbols:
            return span.refusal(what.format(text))
    return span.error("SYNTAX", f"{text!r} (U+{ord(text):04X}) is not an APL symbol")
