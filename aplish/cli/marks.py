"""What both `check` commands print: a report on one file, or a line for each of many files."""

import collections
import contextlib
import signal
import sys
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ..teach.marking.verdict import Verdict
from .files import check_output, write_whole
from .options import add_seconds
from .output import counted, json_text, progress, tell
from .spreadsheet import csv_bytes, csv_text
from .submissions import CODE, File, Submissions


class Mark(NamedTuple):
    file: File
    verdict: Verdict | None  # None if the file could not be marked

    @property
    def fields(self) -> dict[str, Any]:
        verdict = self.verdict if self.verdict is not None else Verdict()
        return {
            "file": self.file.name,
            "verdict": "unmarked" if self.file.problem else verdict.grade.value,
            "ordinary_right": verdict.ordinary.right,
            "ordinary_tried": verdict.ordinary.tried,
            "hard_right": verdict.hard.right,
            "hard_tried": verdict.hard.tried,
            "note": self.file.problem or verdict.summary,
        }

    @property
    def report(self) -> str:
        return f"Not marked: {self.file.problem}" if self.file.problem else str(self.verdict)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ports", nargs="+", metavar="PORT.py", help="Python files, notebooks, folders or zip files"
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


def report(
    arguments: Namespace,
    mark: Callable[[str], Verdict],
    functions: Sequence[str],
    inputs: Sequence[str] = (),
    strength: Callable[[], object] = str,
) -> int:
    """Mark each port of one of the `functions`, and return the exit status.

    --csv may not overwrite any of `inputs`. `strength` says how good the test is.
    """
    given, csv_path = arguments.ports, arguments.csv
    if csv_path and not csv_path.lower().endswith((".csv", "-")):  # a bare --csv took a port
        given, csv_path = [csv_path, *given], "-"
    writes_csv = csv_path and csv_path != "-"
    with _cleaning_up_if_terminated(), tempfile.TemporaryDirectory() as temporary:
        found = Submissions(given, functions, [*inputs, csv_path or "-"], temporary)
        if writes_csv:
            check_output(csv_path, *(str(file.path) for file in found.rows), *inputs)
        is_one_file = [file.name for file in found.rows] == given[:1]
        if is_one_file:
            open(given[0], "rb").close()  # a missing file is bad input, not a wrong answer
        files = progress(found.rows, "Checking")
        marks = [Mark(file, None if file.problem else mark(str(file.path))) for file in files]

    rows = [each.fields for each in marks]
    extras = [f"Not marked: {file.name}: {file.problem}" for file in found.extras]
    # A difference that was found stands, however weak the test is.
    is_settled = is_one_file and rows[0]["verdict"] not in ("right", "reasonable")
    remarks = "\n".join([*extras, "" if is_settled else str(strength())]).strip()
    as_csv = csv_text(rows[0], (row.values() for row in rows))
    if writes_csv:
        write_whole(csv_path, csv_bytes(as_csv))
    if csv_path == "-":
        print(as_csv.replace("\r\n", "\n"), end="")
    elif arguments.json:
        reports = [each.fields | {"report": each.report} for each in marks]
        print(json_text({"files": reports, "remarks": remarks.splitlines()}))
    else:
        print(marks[0].report if is_one_file else _as_table(rows))
    if remarks and not arguments.json:
        (tell if csv_path == "-" else print)(remarks)
    return 0 if all(each.verdict for each in marks) else 1


@contextlib.contextmanager
def _cleaning_up_if_terminated() -> Iterator[None]:
    """Make these signals exceptions, so that the worker is stopped and unpacked files removed."""
    ending = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    before = [signal.signal(each, lambda number, _: sys.exit(128 + number)) for each in ending]
    try:
        yield
    finally:
        for each, handler in zip(ending, before, strict=True):
            signal.signal(each, handler)


def _csv_path(name: str) -> str:
    if name != "-" and not name.lower().endswith((".csv", ".zip", *CODE)):
        raise ArgumentTypeError("name a .csv file, or put --csv last to print the marks")
    return name


def _as_table(rows: list[dict[str, Any]]) -> str:
    def score(row: dict[str, Any], kind: str) -> str:
        return f"{row[f'{kind}_right']}/{row[f'{kind}_tried']}" if row[f"{kind}_tried"] else "-"

    table = [("file", "verdict", "ordinary", "hard", "")]
    table += [
        (row["file"], row["verdict"], score(row, "ordinary"), score(row, "hard"), row["note"])
        for row in rows
    ]
    width = max(len(cells[0]) for cells in table)
    lines = [
        f"{name:{width}}  {grade:10}  {ordinary:>9}  {hard:>7}  {note}".rstrip()
        for name, grade, ordinary, hard, note in table
    ]
    grades = collections.Counter(row["verdict"] for row in rows)
    total = ", ".join(f"{count} {grade}" for grade, count in grades.most_common())
    return "\n".join([*lines, f"{counted(len(rows), 'file')}: {total}."])
