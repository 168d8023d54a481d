"""What a user can tell the table reader, and how it reports what it cannot read."""

import argparse
import re
import sys
from typing import NamedTuple


class TableError(ValueError):
    """A file cannot be read for certain. The message gives the place and the way out."""


def refusal(row: int, column: int, reason: str, way_out: str | None = None) -> TableError:
    way_out = way_out or "correct it, or leave it out with --rows or --columns"
    return TableError(f"row {row}, column {column}: {reason}; {way_out}")


def column_question(row: int, column: int, doubt: str) -> TableError:
    """`column` counts from 0."""
    way_out = f"pass --columns without {column + 1}, or --columns 1- to keep it"
    return refusal(row, column + 1, f"the column {doubt}", way_out)


class Ranges:
    """Numbers from 1, written like `2-287`, `1,3,5-7` or `2-`. Any other part is a name."""

    def __init__(self, text: str | None) -> None:
        self.given = text is not None
        self.spans: list[tuple[int, int]] = []
        self.names: list[str] = []
        for part in [] if text is None else text.split(","):
            found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:([-–])\s*([0-9]{1,9})?)?\s*", part)
            if part.strip() and not found:
                self.names.append(part.strip())
                continue
            first = int(found[1]) if found else 0
            last = first if not found or not found[2] else int(found[3] or sys.maxsize)
            if not 1 <= first <= last:
                raise TableError(f"{text!r} is not a range such as 2-287, 1,3,5-7 or 2-")
            self.spans.append((first, last))

    def __contains__(self, number: int) -> bool:
        return not self.given or any(first <= number <= last for first, last in self.spans)

    def spells_out(self, number: int) -> bool:
        """Whether the user wrote this very number, and so has looked at its row or column."""
        return any(number in span for span in self.spans)

    def check(self, count: int, what: str) -> None:
        if self.names:
            raise TableError(f"--{what}: {shown(self.names[0])} is not a range such as 2-287 or 2-")
        highest = max((n for span in self.spans for n in span if n != sys.maxsize), default=0)
        if highest > count:
            raise TableError(f"--{what} asks for number {highest}, but there are {count} {what}")


class Options(NamedTuple):
    """`rows` and `columns` count as in the file, before `transpose`."""

    rows: str | None = None
    columns: str | None = None
    transpose: bool = False
    decimal: str | None = None
    sheet: str | None = None
    encoding: str | None = None

    @staticmethod
    def add_to(parser: argparse.ArgumentParser) -> None:
        group = parser.add_argument_group("reading a table")
        group.add_argument("--rows", metavar="2-60", help="lines of the file to use, from 1")
        group.add_argument("--columns", metavar="2-287", help="columns to use, from 1 or by name")
        group.add_argument("--transpose", action="store_true", help="the points are the columns")
        group.add_argument("--decimal", choices=["point", "comma"], help="the decimal mark")
        group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
        parser.add_argument(
            "--encoding", metavar="NAME", help="of the text files, as cp1252 (default: detected)"
        )

    @classmethod
    def of(cls, arguments: argparse.Namespace) -> "Options":
        return cls(*(getattr(arguments, name) for name in cls._fields))


def spans(numbers: list[int]) -> str:
    """Increasing numbers in the form that `Ranges` reads; a long list is cut short."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return ",".join("-".join(map(str, run)) for run in runs[:8]) + ",…" * (len(runs) > 8)


def shown(text: str) -> str:
    """A user's text, short and safe for a terminal."""
    return repr(text if len(text) <= 40 else f"{text[:39]}…")
