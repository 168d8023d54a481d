"""The `apl-cluster` command."""

import argparse
import importlib.util
import json
import os
import tempfile
from collections.abc import Sequence
from typing import Any

from aplish.cli import marks
from aplish.cli.lesson import add_page_options, write_page
from aplish.cli.shared import Parser, add_command, check_output, run_command, write_whole
from aplish.cli.tables.options import Options
from aplish.cli.tables.reader import Table, read_table

from .analysis import report
from .analysis.clustering import DEFAULT_SEED, Analysis, analyze
from .audit import stand_in


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    return run_command("apl-cluster", lambda: int(arguments.run(arguments)))


def _parser() -> Parser:
    parser = Parser(
        prog="apl-cluster", description="Verify and teach six APL clustering functions."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Any, summary: str) -> argparse.ArgumentParser:
        sub = add_command(commands, name, summary)
        sub.set_defaults(run=run)
        return sub

    verify = command("verify", _verify, "replay the handout and judge each printed result")
    study = command("analyze", _analyze, "do the handout's study on a table")
    lesson = command("lesson", _lesson, "write a page that steps through the six functions")
    for sub in (verify, study):
        sub.add_argument("data", nargs="?", help="a table, or -; else the constructed stand-in")
        sub.add_argument("--json", action="store_true", help="print the result as JSON")
        sub.add_argument("--plots", metavar="DIR", help="draw four pictures into a folder")
        Options.add_to(sub)
    study.add_argument("--k", type=int, help="the number of clusters (default: 2)")
    study.add_argument(
        "--start", type=rows, metavar="1,15", help="the rows that k-means starts from"
    )
    study.add_argument("--seed", type=int, help="⎕RL for the random start (default: 16807)")
    study.add_argument("--radius", type=float, help="FOREL's radius, instead of the scan's")
    study.add_argument("--labels", metavar="FILE", help="write each row's labels as CSV")
    add_page_options(lesson, title="From APL to Python")

    exercise = command("exercise", _exercise, "print a starter file for a NumPy translation")
    check = command("check", _check, "test NumPy translations against the faithful port")
    for sub in (exercise, check):
        sub.add_argument("name", help="CKO, Kmean, Class, Forel, fclass or FClassV; or a twin")
    marks.add_options(check)
    command("stand-in", _stand_in, "print the constructed stand-in for s, as CSV")
    return parser


def rows(text: str) -> list[int]:
    return [int(number) for number in text.replace(",", " ").split()] or [int(text)]


def _analyze(arguments: argparse.Namespace) -> int:
    pictures = _picture_paths(arguments)
    if arguments.labels:
        check_output(arguments.labels, [arguments.data])
    table, source = _read(arguments)
    start, seed = arguments.start, DEFAULT_SEED if arguments.seed is None else arguments.seed
    if arguments.data is None and arguments.k in (None, 2) and arguments.seed is None:
        start = start or stand_in.START
    result = analyze(table.values, arguments.k, start, seed, arguments.radius)
    if arguments.labels:
        write_whole(arguments.labels, report.as_csv(result, table.names))
    _draw(pictures, result, source)
    print(
        _json(report.as_json(result), table, source) if arguments.json else report.as_text(result)
    )
    return 0 if result.agree else 1


def _verify(arguments: argparse.Namespace) -> int:
    from .audit.judging import nearest_start
    from .audit.verify import verify

    pictures = _picture_paths(arguments)
    table, source = _read(arguments, announce=bool(arguments.data))
    result = verify(table.values)
    if pictures:
        _draw(pictures, analyze(table.values, start=nearest_start(table.values)), source)
    print(_json(result.as_json(), table, source) if arguments.json else result.as_text())
    return 0 if result.passed else 1


def _lesson(arguments: argparse.Namespace) -> int:
    from .lesson import page

    check_output(arguments.output, [])
    write_page(arguments.output, page(arguments.title))
    return 0


def _exercise(arguments: argparse.Namespace) -> int:
    from .exercises.starter import starter

    print(starter(arguments.name), end="")
    return 0


def _check(arguments: argparse.Namespace) -> int:
    if importlib.util.find_spec("hypothesis") is None:
        raise ValueError("this needs Hypothesis: run `pip install hypothesis`, or add [check]")
    with tempfile.TemporaryDirectory() as folder:
        # Hypothesis would otherwise leave a cache in the student's folder.
        os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", folder)
        from .exercises.checking import marker

        return marks.report(arguments, marker(arguments.name, arguments.seconds))


def _stand_in(arguments: argparse.Namespace) -> int:
    print(stand_in.text(), end="")
    return 0


def _read(arguments: argparse.Namespace, *, announce: bool = True) -> tuple[Table, str]:
    """The table, and what to call it. With --json, the account of it is left to the JSON."""
    options = Options.of(arguments)
    if arguments.data is None and any(options):
        raise ValueError("the options for reading a table need a file to read")
    table = (
        Table(stand_in.matrix())
        if arguments.data is None
        else read_table(arguments.data, options, keep_counters=False)
    )
    source = "standard input" if arguments.data == "-" else arguments.data
    account = table.summary(source or stand_in.NAME)
    if stand_in.is_stand_in(table.values):
        account += f"\nThis is {stand_in.NAME}." * bool(source) + f"\n{stand_in.CAVEAT}"
        source = f"{stand_in.NAME}, not the handout's data"
    if announce and not arguments.json:
        print(f"{account}\n", flush=True)
    return table, source


def _json(fields: dict[str, Any], table: Table, source: str) -> str:
    about = {"source": source, "constructed": stand_in.is_stand_in(table.values)}
    return json.dumps(about | {"set_aside": table.set_aside} | fields, ensure_ascii=False)


def _picture_paths(arguments: argparse.Namespace) -> list[str]:
    if not arguments.plots:
        return []
    from .analysis.plots import PICTURES

    os.makedirs(arguments.plots, exist_ok=True)
    paths = [os.path.join(arguments.plots, name) for name in PICTURES]
    for path in paths:
        check_output(path, [arguments.data])
    return paths


def _draw(paths: list[str], result: Analysis, source: str) -> None:
    for path in paths:
        from .analysis.plots import picture

        write_whole(
            path, picture(os.path.basename(path), result, f"Data: {os.path.basename(source)}")
        )
