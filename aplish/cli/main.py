"""The `aplish` command."""

import re
import sys

from .dispatch import dispatch

DESCRIPTION = "Carry APL2 or Dyalog APL into Python, and know that it is right."
COMMANDS = {
    "translate": "print a listing as a Python module",
    "run": "translate a listing and run it",
    "eval": "print the value of an expression",
    "trace": "show each step of an expression, or of a listing",
    "verify": "replay printed APL, and judge each output",
    "check": "test hand-written Python against a listing",
    "exercise": "print a starter file for a port",
    "phrasebook": "list each glyph with its Python and its NumPy",
    "lesson": "write a page that steps through a call",
}
# A word such as -⍳3: it starts with a minus, but is not -, --, -h, -f, -o or a long option.
NEGATED_APL = r"-(?!$|[hfo]$|-$|-[a-z]{2})"


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    # A blank in front stops argparse from taking the word for an option.
    words = [f" {word}" if re.match(NEGATED_APL, word) else word for word in words]
    return dispatch("aplish", DESCRIPTION, COMMANDS, "aplish.cli.commands", words)
