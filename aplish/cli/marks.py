"""What both `check` commands print: a report on one file, or a line for each of many files."""

import collections
import glob
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any

from ..teach.marking.verdict import Verdict
from .files import check_output, write_whole
from .options import add_seconds
from .output import json_text, progress
from .spreadsheet import csv_bytes, csv_text


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ports", nargs="+", metavar="PORT.py", help="Python files, or a folder of them"
    )
    add_seconds(parser, "call", default=3)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the marks as JSON")
    form.add_argument(
        "--csv",
        nargs="?",
        const="-",
        type=_csv_path,
        metavar="OUT.csv",
        help="print them as CSV, or write a file",
    )


def report(arguments: Namespace, mark: Callable[[str], Verdict], *inputs: str) -> int:
    """Mark each file, and return the exit status. --csv may not overwrite any of `inputs`."""
    given, csv_path = arguments.ports, arguments.csv
    if csv_path and csv_path.lower().endswith(".py"):  # a bare --csv took the first of the files
        given, csv_path = [csv_path, *given], "-"
    paths = [path for name in given for path in _files(name)]
    writes_csv = csv_path and csv_path != "-"
    if writes_csv:
        check_output(csv_path, *paths, *inputs)
    is_one_file = paths == given[:1]
    if is_one_file:
        open(paths[0], "rb").close()  # a missing file is bad input, not a wrong answer

    verdicts = [(path, mark(path)) for path in progress(paths, "Checking")]
    if writes_csv:
        write_whole(csv_path, csv_bytes(_as_csv(verdicts)))
    if csv_path == "-":
        print(_as_csv(verdicts).replace("\r\n", "\n"), end="")
    elif arguments.json:
        files = [_fields(path, verdict) | {"report": str(verdict)} for path, verdict in verdicts]
        print(json_text({"files": files}))
    else:
        print(verdicts[0][1] if is_one_file else _as_table(verdicts))
    return 0 if all(verdict for _, verdict in verdicts) else 1


def _csv_path(name: str) -> str:
    if name != "-" and not name.lower().endswith((".csv", ".py")):
        raise ArgumentTypeError("name a .csv file, or put --csv last to print the marks")
    return name


def _files(name: str) -> list[str]:
    if not os.path.isdir(name):
        return [name]
    paths = sorted(glob.glob(os.path.join(glob.escape(name), "*.py")))
    if not paths:
        raise ValueError(f"the folder {name} holds no .py file")
    return paths


def _fields(path: str, verdict: Verdict) -> dict[str, Any]:
    return {
        "file": path,
        "verdict": verdict.grade.value,
        "ordinary_right": verdict.ordinary.right,
        "ordinary_tried": verdict.ordinary.tried,
        "hard_right": verdict.hard.right,
        "hard_tried": verdict.hard.tried,
        "note": verdict.summary,
    }


def _as_csv(verdicts: list[tuple[str, Verdict]]) -> str:
    rows = [_fields(path, verdict) for path, verdict in verdicts]
    return csv_text(rows[0], (row.values() for row in rows))


def _as_table(verdicts: list[tuple[str, Verdict]]) -> str:
    rows = [("file", "verdict", "ordinary", "hard", "")]
    for path, verdict in verdicts:
        ordinary, hard = (
            f"{right}/{tried}" if tried else "-"
            for right, tried in (verdict.ordinary, verdict.hard)
        )
        rows.append((path, verdict.grade.value, ordinary, hard, verdict.summary))
    width = max(len(row[0]) for row in rows)
    lines = [
        f"{path:{width}}  {grade:10}  {ordinary:>8}  {hard:>7}  {summary}".rstrip()
        for path, grade, ordinary, hard, summary in rows
    ]
    grades = collections.Counter(verdict.grade.value for _, verdict in verdicts)
    total = ", ".join(f"{count} {grade}" for grade, count in grades.most_common())
    return "\n".join([*lines, f"{len(verdicts)} files: {total}."])
