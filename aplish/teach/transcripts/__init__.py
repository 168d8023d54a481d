"""Replay printed APL, and judge each output.

`verifying` goes through a document, with the help of the rest:

    documents   plain text, Markdown or a notebook, as passages and cells
    lines       which lines of a passage were typed, and which were printed
    editor      the ∇ editor
    replay      runs each input; `mentions`, `halts`, `limit` and `strict` serve it
    claims      the verdict on an output
    comparing   print against arrays, number by number
    pictures    boxes and folds, as flat text
    functions   the drawings that Dyalog makes of a function
"""

from .pairing import verify
from .verdicts import CONFIRMED, CONTRADICTED, NEEDS_DATA, UNDECIDED, VERDICTS, Claim

__all__ = ["CONFIRMED", "CONTRADICTED", "NEEDS_DATA", "UNDECIDED", "VERDICTS", "Claim", "verify"]
