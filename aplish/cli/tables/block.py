"""The numbers in a sheet's block of data, and the faults that were met in reading them."""

import array
import collections
import itertools
import operator
import re
from collections.abc import Iterable, Iterator

import numpy as np

from ..files import FileError
from ..output import progress
from .cells import CellError, Notation, kinds_of
from .layout import Layout
from .options import Choice
from .separators import separator_and_kinds
from .sheet import SAMPLE, Row, Sheet, refusal, shown

MAX_CELLS = 2**27
SAMPLE_CELLS = 20_000
WHOLE_ROW = -1  # stands for the column, if a fault is in no one cell
MOST_FAULTS = 1000  # the reading stops after this many faulty rows

COMMENT = re.compile(r"#(?!\w*\d\w*$|N/A|[A-Z/0]+[!?]$)")  # but not a name like #12, or an error
POWER_OF_TEN = r"1([.,]0*)?[eEdD][-+]?\d+|10(0+|\^[-+]?\d+|⁻?[⁰¹²³⁴-⁹]+)"
# Notes which show that the file is a program's display of a table, and not the table itself.
# They change the meaning of the numbers, and so cannot be set aside.
DISPLAYS = {
    "is a scale factor": rf"^\W*([*×x] *({POWER_OF_TEN})|({POWER_OF_TEN}) *[*×x])\W*$"
    r"|[Ss]cale factor( is)?\W+(?!1(\.0*)?$)\d\S*$",
    "says that only part of the table was printed": r"omitted \d+ (row|entr)"
    r"|\d+ (more (row|col|var)|(row|col)\w+ omitted)",
    "heads one of several blocks of columns": r"^Columns \d+ (through|and) \d+:?$",
}


class Block:
    """The data of a sheet. A *fault* is a cell or a row that could not be read as data.

    `values` has a row for each of `lines` and a column for each of `data_columns`, with 0 at a
    fault. Lines count from 1, and columns from 0. `rows` and `columns` are what the user chose.
    """

    def __init__(self, sheet: Sheet, rows: Choice, columns: Choice, decimal: str | None) -> None:
        self.sheet, self.rows, self.columns = sheet, rows, columns
        self.lines: list[int] = []
        self.names: list[str] = []  # of the rows: the first word that each has
        self.faults: dict[int, tuple[int, str]] = {}  # by line: the column and the reason
        self.faulty_columns: set[int] = set()
        self.passed_over: list[Row] = []  # comments, and lines that --rows leaves out
        rows.check(sheet.length)

        rest = self._filled_rows()
        sample = _sample(rest)
        self.layout = layout = Layout(sample, self.passed_over, sheet.separator)
        head, body = sample[: layout.start], sample[layout.start :]
        while columns.names:  # turn the names in --columns into numbers
            number = layout.column_named(columns.names.pop()) + 1
            columns.spans.append((number, number))
        columns.check(max(len(cells) for _, cells in sample))
        self._choose_columns()
        cells = (cells[j] for _, cells in body for j in self.data_columns if j < len(cells))
        self.notation = Notation(cells, decimal, sheet.separator == ";")

        foot = self._read(itertools.chain(body, rest))
        if head and layout.lacks_titles(head[-1][1]):
            self._fault(head[-1], "there are too few titles, as if commas had split the numbers")
        self._check_notes((head[:-1] if layout.has_numeric_header else head) + foot)
        rows.aside["blank"] = [line for line in rows.aside["blank"] if line < self.lines[-1]]
        rows.aside["title or header"] = [line for line, _ in head]
        rows.aside["footnote"] = [line for line, _ in foot]

    def titles(self) -> list[str]:
        return list(map(self.layout.title, self.data_columns)) if self.layout.titles else []

    def set_aside(self, columns: list[int], reason: str) -> None:
        titles = ", ".join(map(shown, filter(None, map(self.layout.title, columns[:6]))))
        self.columns.aside[f"{reason}: {titles}" if titles else reason] += [j + 1 for j in columns]

    def _filled_rows(self) -> Iterator[Row]:
        """The chosen rows that are neither blank nor comments. The others are set aside."""
        for line, cells in self.sheet.rows:
            first = _first_filled(cells)
            if not self.rows.takes(line, self.sheet.hidden_rows):
                if first and line < SAMPLE:
                    self.passed_over.append((line, cells))
            # Between spaces, an empty cell can only have been quoted, and so is a missing value.
            elif not first and (cells != [""] or self.sheet.separator != " "):
                self.rows.aside["blank"].append(line)
            elif COMMENT.match(first):
                _check_not_a_display(line, cells)
                self.rows.aside["comment"].append(line)
                self.passed_over.append((line, cells))
            else:
                yield line, cells

    def _choose_columns(self) -> None:
        layout, columns = self.layout, self.columns
        self.width = max(layout.width, len(layout.titles), *columns.spelt_out())
        holds = [layout.holds(j) for j in range(self.width)]
        wanted = [j for j in range(self.width) if columns.takes(j + 1, self.sheet.hidden_columns)]
        self.data_columns = [j for j in wanted if holds[j] == "numbers"]
        self.text_columns = [j for j in range(layout.width) if holds[j] == "text"]
        self.empty_columns = [j for j in wanted if holds[j] == "empty"]
        self.set_aside([j for j in wanted if holds[j] == "text"], "text")
        self.set_aside(self.empty_columns, "empty")
        if not self.data_columns:
            raise FileError("none of the chosen columns holds numbers")

    def _read(self, rows: Iterable[Row]) -> list[Row]:
        """Read the rows of data, and return the notes that follow them."""
        layout = self.layout
        values = array.array("d")
        notes: list[Row] = []
        # The first column is repeated, and dropped again, so that the result is always a tuple.
        chosen = operator.itemgetter(*self.data_columns, self.data_columns[0])
        for line, cells in progress(rows, "Reading", self.sheet.length):
            cells += [""] * (self.width - len(cells))
            numbers = self.notation.numbers(chosen(cells)[:-1])
            follows_gap = bool(self.lines) and line > self.lines[-1] + 1
            is_plain = numbers and cells[layout.numeric[-1]] and not follows_gap
            if self.lines and not is_plain and layout.is_footnote(cells, bool(notes), follows_gap):
                notes.append((line, cells))
                continue
            while notes:  # more data follow them, so they were no footnotes
                self._fault(notes.pop(), "words stand among the rows of data")
            self._check_width(line, cells)
            values.fromlist(numbers or [self._number(line, cells, j) for j in self.data_columns])
            self.lines.append(line)
            if self.text_columns:
                self.names.append(_first_filled(cells[j] for j in self.text_columns))
            if len(values) > MAX_CELLS:
                raise FileError(f"it has more than the limit of {MAX_CELLS:,} numbers")
            if len(self.faults) > MOST_FAULTS:
                break
        self.values = np.frombuffer(values).reshape(-1, len(self.data_columns))
        return notes

    def _check_width(self, line: int, cells: list[str]) -> None:
        """Note a fault if a row has too many cells or too few.

        Where spaces are the separator, that shifts all the cells after the mistake.
        """
        is_spaced = self.sheet.separator == " "
        if is_spaced and self.layout.width > 1 and not cells[self.layout.numeric[-1]]:
            self._fault((line, cells), "the row is short of a value")
        for j in (*self.empty_columns, *range(self.width, len(cells))):
            kind = kinds_of([cells[j]])
            if kind and is_spaced and self.layout.pattern[0] == "t":
                self._fault((line, cells), "the row has a word or a value too many")
            elif kind and j + 1 in self.columns and not (kind == "t" and self.layout.title(j)):
                reason = f"{shown(cells[j])} stands where other rows have nothing"
                may_be_shifted = kind != "t" and self.sheet.separator  # a workbook has none
                self._fault((line, cells), reason, WHOLE_ROW if may_be_shifted else j)

    def _number(self, line: int, cells: list[str], column: int) -> float:
        try:
            return self.notation.number(cells[column])
        except CellError as error:
            if error.remedy:
                raise refusal(line, column + 1, error.reason, error.remedy) from None
            self._fault((line, cells), error.reason, column)
            return 0

    def _check_notes(self, notes: list[Row]) -> None:
        """Numbers outside the block are a fault, unless they are plainly in a title or a note."""
        forms = [_kinds_of_note(cells) for _, cells in notes]
        uses = collections.Counter(forms)
        for note, kinds in zip(notes, forms, strict=True):
            _check_not_a_display(*note)
            # Many notes of one form are another table.
            is_block = uses[kinds] >= (3 if "nn" in kinds else 3 * len(self.lines))
            if "n" in kinds and (is_block or not self.layout.is_note(kinds, is_apart=True)):
                self._fault(note, "there are numbers outside the block of data")

    def _fault(self, row: Row, reason: str, column: int = WHOLE_ROW) -> None:
        """Record a fault in one cell, or in a whole row. Only a row's leftmost fault is kept."""
        line, fault = row[0], (column, reason)
        _check_not_a_display(*row)
        self.faults[line] = min(fault, self.faults.get(line, fault))
        if self.faults[line][0] != WHOLE_ROW:
            self.faulty_columns.add(column)


def _sample(rows: Iterator[Row]) -> list[Row]:
    """Take the first rows: fewer if they are wide."""
    sample, cells = [], 0
    for row in itertools.islice(rows, SAMPLE):
        sample.append(row)
        cells += len(row[1])
        if cells > SAMPLE_CELLS and len(sample) > 20:
            break
    return sample


def _first_filled(cells: Iterable[str]) -> str:
    return next(filter(None, map(str.strip, cells)), "")


def _kinds_of_note(cells: list[str]) -> str:
    """The kinds of a note. If it is a single cell, it may be numbers with another separator."""
    kinds = kinds_of(cells)
    return separator_and_kinds(cells[0])[1] if len(kinds) == 1 else kinds


def _check_not_a_display(line: int, cells: list[str]) -> None:
    text = " ".join(cells).strip()[:200]
    for reason, pattern in DISPLAYS.items():
        if re.search(pattern, text):
            raise refusal(line, 1, f"{shown(text)} {reason}", "save the whole table, in full")
