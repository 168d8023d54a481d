"""Answers that others recorded from Dyalog 20.0. They are kept outside, and may be absent."""

import json

from aplish import APLError, as_text, system
from aplish.more.formatting import lines_of
from aplish.translate import Workspace


def printed(case):
    """The lines that a case prints, or None for an error."""
    lines = []
    with system(IO=case["io"]):
        try:
            Workspace("dyalog", show=lambda a: lines.extend(lines_of(as_text(a)))).run(case["apl"])
        except APLError:
            return None
    return lines


def trimmed(lines):
    return None if lines is None else "\n".join(map(str.rstrip, lines)).rstrip()


def test_what_dyalog_printed_is_printed(outside):
    cases = list(map(json.loads, (outside / "dyalog.jsonl").read_text("utf-8").splitlines()))
    differing = [c["apl"] for c in cases if trimmed(printed(c)) != trimmed(c["printed"])]
    assert not differing
