"""The `apl-cluster` command."""

import sys

from aplish.cli.dispatch import dispatch

DESCRIPTION = "Verify and teach six APL clustering functions."
COMMANDS = {
    "verify": "replay the handout and judge each printed result",
    "analyze": "do the handout's study on a table",
    "lesson": "write a page that steps through the six functions",
    "exercise": "print a starter file for a NumPy translation",
    "check": "test NumPy translations against the faithful port",
    "stand-in": "print the constructed stand-in for s, as CSV",
}


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    return dispatch("apl-cluster", DESCRIPTION, COMMANDS, "algorithms.study.commands", words)
