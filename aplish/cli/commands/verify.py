"""`aplish verify`: a verdict for each output of a transcript."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...teach.transcripts import CONTRADICTED, VERDICTS, Claim, verify
from ...translate.read.files import dialect_by_name
from .. import options
from ..inputs import read_file, read_tables
from ..output import json_text

DIALECTS = {"apl2": "APL2", "dyalog": "Dyalog"}
MOST_LINES = 12  # of a value in the report
MOST_COLUMNS = 200


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="a transcript, Markdown or a notebook; - for standard input")
    options.add_json(parser, "the claims")
    options.add_seconds(parser, "input", default=10)
    options.add_dialect(parser)
    options.add_data(parser)


def run(arguments: Namespace) -> int:
    tables = read_tables(arguments)
    text = read_file(arguments, arguments.file)
    dialect = arguments.dialect or dialect_by_name(Path(arguments.file))
    claims = verify(text, tables, dialect=dialect, seconds=arguments.seconds)
    if not claims:
        raise ValueError(
            f"{arguments.file} has no output to verify: indent each input by six blanks, "
            "and put its output below it"
        )
    found = [claim.verdict for claim in claims]
    counts = {verdict: found.count(verdict) for verdict in VERDICTS}
    if arguments.json:
        print(json_text({"claims": [claim._asdict() for claim in claims], "counts": counts}))
    else:
        for claim in claims:
            _print_claim(claim)
        tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.items() if count)
        print(f"{tally}; read as {DIALECTS[claims[0].dialect]}")
    return int(CONTRADICTED in found)


def _print_claim(claim: Claim) -> None:
    first, _, more = claim.apl.partition("\n")
    print(f"{claim.line:5}  {claim.verdict:12}  {first}{' …' if more else ''}")
    if claim.verdict == CONTRADICTED:
        _print_labelled("printed", claim.printed)
        _print_labelled("computed", claim.computed)
    if claim.note:
        _print_labelled("", claim.note)


def _print_labelled(label: str, text: str) -> None:
    """Print `text`, cut short if it is large, with `label` beside its first line."""
    lines = (text or "(nothing)").split("\n")
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = ["⋮"]
    for line in lines:
        if len(line) > MOST_COLUMNS:
            line = line[:MOST_COLUMNS] + "…"
        print(f"{label:>19}  {line}".rstrip())
        label = ""
