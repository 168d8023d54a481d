"""What both check commands print: a report on one file, or a line for each of a class."""

import argparse
import collections
import glob
import json
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from .shared import add_seconds, check_output, progress, write_whole

if TYPE_CHECKING:
    from ..teach.marking.verdict import Verdict


def add_options(parser: argparse.ArgumentParser) -> None:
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
        type=_sheet,
        metavar="OUT.csv",
        help="print them as CSV, or write a file",
    )


def report(
    arguments: argparse.Namespace, mark: Callable[[str], "Verdict"], inputs: Iterable[str] = ()
) -> int:
    """Mark each file, and give the exit status. `inputs` are other files, never to be written."""
    from .spreadsheet import csv_file, csv_text

    given, sheet = arguments.ports, arguments.csv
    if sheet and sheet.lower().endswith(".py"):  # a bare --csv came before the files
        given, sheet = [sheet, *given], "-"
    paths = [path for name in given for path in _files(name)]
    if sheet and sheet != "-":
        check_output(sheet, [*paths, *inputs])
    is_alone = paths == given[:1]
    if is_alone:
        open(paths[0], "rb").close()  # a missing file is bad input, not a wrong answer
    verdicts = [(path, mark(path)) for path in progress(paths, "Checking")]
    rows = [_fields(path, verdict) for path, verdict in verdicts]
    if sheet and sheet != "-":
        write_whole(sheet, csv_file(rows[0], [list(row.values()) for row in rows]))
    if sheet == "-":
        print(csv_text(rows[0], [list(row.values()) for row in rows]).replace("\r\n", "\n"), end="")
    elif arguments.json:
        files = [row | {"report": str(v)} for row, (_, v) in zip(rows, verdicts, strict=True)]
        print(json.dumps({"files": files}, ensure_ascii=False))
    else:
        print(verdicts[0][1] if is_alone else _table(verdicts))
    return 0 if all(verdict for _, verdict in verdicts) else 1


def _sheet(name: str) -> str:
    if name != "-" and not name.lower().endswith((".csv", ".py")):
        raise argparse.ArgumentTypeError("name a .csv file, or put --csv last to print the marks")
    return name


def _files(name: str) -> list[str]:
    if not os.path.isdir(name):
        return [name]
    if not (paths := sorted(glob.glob(os.path.join(glob.escape(name), "*.py")))):
        raise ValueError(f"the folder {name} holds no .py file")
    return paths


def _fields(path: str, verdict: "Verdict") -> dict[str, Any]:
    return {
        "file": path,
        "verdict": verdict.grade.value,
        "ordinary_right": verdict.ordinary.right,
        "ordinary_tried": verdict.ordinary.tried,
        "hard_right": verdict.hard.right,
        "hard_tried": verdict.hard.tried,
        "note": verdict.summary,
    }


def _table(verdicts: list[tuple[str, "Verdict"]]) -> str:
    rows = [("file", "verdict", "ordinary", "hard", "")]
    for path, verdict in verdicts:
        ordinary, hard = (
            f"{right}/{tried}" if tried else "-"
            for right, tried in (verdict.ordinary, verdict.hard)
        )
        rows.append((path, verdict.grade.value, ordinary, hard, verdict.summary))
    width = max(len(row[0]) for row in rows)
    lines = ["{:{}}  {:10}  {:>8}  {:>7}  {}".format(r[0], width, *r[1:]).rstrip() for r in rows]
    grades = collections.Counter(verdict.grade.value for _, verdict in verdicts)
    total = ", ".join(f"{count} {grade}" for grade, count in grades.most_common())
    return "\n".join([*lines, f"{len(verdicts)} files: {total}."])
