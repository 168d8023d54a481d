"""The rows of cells that a file of any format gives, and how a message points at one cell."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from ..files import FileError

SAMPLE = 2000  # the layout of a file is learnt from this many rows

Line = tuple[int, str]  # its number in the file, and its text
Row = tuple[int, list[str]]  # the number of its line in the file, and its cells


class Sheet(NamedTuple):
    rows: Iterator[Row]
    length: int  # the number of the last row
    separator: str = ""  # a workbook has none
    hidden_rows: Container[int] = ()
    hidden_columns: Container[int] = ()


def refusal(row: int, column: int, reason: str, remedy: str) -> FileError:
    return FileError(f"row {row}, column {column}: {reason}; {remedy}")


def shown(text: str) -> str:
    """A user's text, made short and safe for a terminal."""
    return repr(text if len(text) <= 40 else f"{text[:39]}…")
