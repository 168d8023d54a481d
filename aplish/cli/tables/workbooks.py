"""The sheet of an .xlsx workbook, as a spreadsheet shows it."""

import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl

from ..files import MAX_BYTES, FileError
from .cells import StoredNumber, UnsavedFormula, kinds_of
from .sheet import SAMPLE, Sheet, shown

# These are looked for in the XML inside a workbook.
FORMULA_OR_HIDDEN = re.compile(rb"</(?:\w+:)?f>|hidden=.[1t]")
NOT_WORKED_OUT = re.compile(rb"fullCalcOnLoad=.[1t]")


def workbook(content: bytes, name: str | None) -> Sheet:
    try:
        with warnings.catch_warnings(action="ignore"):  # they are about styles and the like
            return _sheet(content, name)
    except FileError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise FileError(f"this is not a readable .xlsx workbook ({error!r:.80})") from error


def _sheet(content: bytes, name: str | None) -> Sheet:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
        raise FileError("the workbook unpacks to more than the limit of 1 GiB")
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    name, rows = _choose(book, name)
    parts = (archive.read(part) for part in archive.namelist() if "worksheets/" in part)
    if not any(map(FORMULA_OR_HIDDEN.search, parts)):
        return Sheet(enumerate(rows, 1), len(rows))
    settings = (archive.read(part) for part in archive.namelist() if part.endswith("workbook.xml"))
    # Only a full load, which is slower, shows the formulas and what is hidden.
    full_sheet = openpyxl.load_workbook(io.BytesIO(content))[name]
    _mark_unsaved(rows, full_sheet, any(map(NOT_WORKED_OUT.search, settings)))
    hidden_rows = {i for i, row in full_sheet.row_dimensions.items() if row.hidden}
    groups = [group for group in full_sheet.column_dimensions.values() if group.hidden]
    hidden_columns = {j for group in groups for j in range(group.min or 1, (group.max or 0) + 1)}
    return Sheet(enumerate(rows, 1), len(rows), "", hidden_rows, hidden_columns)


def _choose(book: Any, name: str | None) -> tuple[str, list[list[str]]]:
    """The name and cells of the sheet asked for, or else of the one visible sheet with numbers."""
    sheets = [
        (sheet.title, _cells(sheet))
        for sheet in book.worksheets
        if sheet.title == name or (name is None and sheet.sheet_state == "visible")
    ]
    names = ", ".join(shown(title) for title in book.sheetnames)
    if not sheets:
        raise FileError(f"there is no sheet {shown(name or '')}; there are {names}")
    with_numbers = [(title, rows) for title, rows in sheets if _numbers_in(rows) > 1]
    if name is None and book.sheetnames[1:] and len(with_numbers) != 1:
        count = "several sheets hold" if with_numbers else "no visible sheet holds"
        raise FileError(f"{count} numbers; pass --sheet with one of {names}")
    return (with_numbers or sheets)[0]


def _cells(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs record them wrongly
    return [list(map(_text, row)) for row in sheet.iter_rows()]


def _text(cell: Any) -> str:
    if cell.value is None:
        return " " if cell.data_type == "str" else ""  # a formula may give "", and that is a value
    return StoredNumber(cell.value) if cell.data_type == "n" else str(cell.value)


def _numbers_in(rows: list[list[str]]) -> int:
    return sum(kinds_of(row[:50]).count("n") for row in rows[:SAMPLE])


def _mark_unsaved(rows: list[list[str]], full_sheet: Any, is_stale: bool) -> None:
    """Put an `UnsavedFormula` in each cell whose formula has no stored value.

    A program that writes formulas but cannot work them out stores nothing for them. Or it stores
    0 for them all, and marks the workbook as stale.
    """
    cells = (full_sheet.cell(i, j + 1) for i, row in enumerate(rows, 1) for j in range(len(row)))
    formulas = [(c.row - 1, c.column - 1, c.value) for c in cells if c.data_type == "f"]
    all_zero = is_stale and all(rows[i][j] == "0" for i, j, _ in formulas)
    for i, j, formula in formulas:
        if all_zero or not rows[i][j]:
            rows[i][j] = UnsavedFormula(getattr(formula, "text", formula))
