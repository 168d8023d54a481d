"""`aplish verify`: a verdict for each output of a transcript."""

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from ..core.arrays import Value
from .shared import add_dialect, add_seconds, dialect_for, listing_encoding

if TYPE_CHECKING:
    from ..teach.transcripts import Claim

DIALECTS = {"apl2": "APL2", "dyalog": "Dyalog"}
MOST_LINES = 12  # of a value in the report


def add_to(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", help="a transcript, Markdown or a notebook; - for standard input")
    command.add_argument("--json", action="store_true", help="print the claims as JSON")
    add_seconds(command, "input", default=10)
    add_dialect(command)


def run(arguments: argparse.Namespace, data: Mapping[str, Value]) -> int:
    import json

    from ..teach.transcripts import CONTRADICTED, VERDICTS, verify
    from .tables.files import read_text

    dialect = dialect_for(arguments.file, arguments.dialect)
    text = read_text(arguments.file, listing_encoding(arguments))
    claims = verify(text, data, dialect=dialect, seconds=arguments.seconds)
    if not claims:
        raise ValueError(
            f"{arguments.file} has no output to verify: indent each input by six blanks, "
            "and put its output below it"
        )
    found = Counter(claim.verdict for claim in claims)
    counts = {verdict: found[verdict] for verdict in VERDICTS}
    if arguments.json:
        report = {"claims": [claim._asdict() for claim in claims], "counts": counts}
        print(json.dumps(report, ensure_ascii=False))
    else:
        for claim in claims:
            print(*_described(claim, in_full=claim.verdict == CONTRADICTED), sep="\n")
        tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.items() if count)
        print(f"{tally}; read as {DIALECTS[claims[0].dialect]}")
    return int(CONTRADICTED in found)


def _described(claim: "Claim", in_full: bool) -> Iterator[str]:
    first, _, more = claim.apl.partition("\n")
    yield f"{claim.line:5}  {claim.verdict:12}  {first}{' …' if more else ''}"
    if in_full:
        yield from _labelled("printed", claim.printed)
        yield from _labelled("computed", claim.computed)
    if claim.note:
        yield from _labelled("", claim.note)


def _labelled(label: str, text: str) -> Iterator[str]:
    lines = [line if len(line) <= 200 else line[:200] + "…" for line in text.split("\n")]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = ["⋮"]
    for line in lines if text else ["(nothing)"]:
        yield f"{label:>19}  {line}".rstrip()
        label = ""
