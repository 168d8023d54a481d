"""A table of numbers from a file, with an account of all that was set aside."""

import array
import collections
import io
import itertools
import operator
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..shared import progress
from . import doubts
from .cells import MISSING, CellError, Notation, fused, kinds_of
from .files import SAMPLE, Row, Sheet, decoded, naming, read_bytes
from .layout import Layout, Role
from .options import Options, Ranges, TableError, column_question, refusal, shown, spans
from .separators import delimited

MAX_CELLS = 2**27
SAMPLE_CELLS = 50_000
MARKER = re.compile(r"\s*([^\w\s]{2}|\[[ \w]|end\b)", re.I)  # as in >>>End<<< or [EOF]
CUT_SHORT = re.compile(r"omitted \d+|\d+ (more (row|col|var)|\w+ omitted)")


class Table(NamedTuple):
    values: NDArray[np.float64]
    names: list[str] | None = None  # of the rows, if the file has them
    set_aside: tuple[str, ...] = ()

    def summary(self, source: str) -> str:
        rows, columns = self.values.shape
        size = f"{_counted(rows, 'row')} × {_counted(columns, 'column')}"
        aside = f" Set aside: {'; '.join(self.set_aside)}." if self.set_aside else ""
        return f"Read {size} from {'standard input' if source == '-' else source}.{aside}"


def read_table(path: str, options: Options = Options(), *, keep_counters: bool = True) -> Table:  # noqa: B008
    """Read delimited text, an .xlsx workbook or a .npy array. "-" is standard input.

    A named column that counts the rows or tells the time may be the x of a fit, but is no feature
    of a point: `keep_counters` says whether it stays.
    """
    rows, columns = Ranges(options.rows), Ranges(options.columns)
    with naming(path):
        content = read_bytes(str(path))
        if content.startswith(b"\x93NUMPY"):
            return _from_npy(content, rows, columns, options.transpose)
        if content.startswith(b"PK\x03\x04"):
            from .workbooks import workbook

            sheet = workbook(content, options.sheet)
        else:
            sheet = delimited(decoded(content, options.encoding), options)
        del content
        with np.errstate(all="ignore"):  # a doubt that overflows is no doubt
            return _Reader(sheet, rows, columns, options).table(keep_counters)


def _from_npy(content: bytes, rows: Ranges, columns: Ranges, turn: bool) -> Table:
    try:
        values = np.load(io.BytesIO(content), allow_pickle=False)
    except Exception as error:  # a damaged header raises whatever Python's parser does
        raise TableError(f"this .npy is damaged, or holds Python objects ({error})") from None
    if (
        values.dtype.kind not in "biuf"
        or values.ndim not in (1, 2)
        or not 0 < values.size <= MAX_CELLS
    ):
        raise TableError(f"a table of real numbers is needed, not {values.dtype} {values.shape}")
    values, kept, aside = values.reshape(len(values), -1), [], []
    for count, wanted, what in zip(values.shape, (rows, columns), ("row", "column"), strict=True):
        wanted.check(count, f"{what}s")
        kept.append([i for i in range(count) if i + 1 in wanted])
        others = [i for i in range(1, count + 1) if i not in wanted]
        aside += _left_out(what, others, f"not in --{what}s")
    values = (values[np.ix_(*kept)] if aside else values).astype(float, copy=False)
    if not np.isfinite(values).all():
        i, j = np.argwhere(~np.isfinite(values))[0]
        raise refusal(kept[0][i] + 1, kept[1][j] + 1, f"{values[i, j]} is missing or not finite")
    return Table(np.ascontiguousarray(values.T if turn else values), None, tuple(aside))


class _Reader:
    def __init__(self, sheet: Sheet, rows: Ranges, columns: Ranges, options: Options) -> None:
        self.sheet, self.wanted_rows, self.transpose = sheet, rows, options.transpose
        self.skipped: dict[str, list[int]] = collections.defaultdict(list)  # rows, by the reason
        self.worded: list[Row] = []  # skipped rows that may hold the titles
        self.lines: list[int] = []  # where each row of the table stands in the file
        rest = self._filled_rows()
        sample = _sample(rest)
        self.layout = layout = Layout(sheet, sample, self.worded, columns)
        self.skipped["title or header"] = [number for number, _ in sample[: layout.start]]
        self.data = layout.columns(Role.DATA)
        body = sample[layout.start :]
        numeric = (cells[j] for _, cells in body for j in self.data if j < len(cells))
        self.notation = Notation(numeric, options.decimal, sheet.separator == ";")
        self.text, self.empty = layout.text_columns(), layout.columns(Role.EMPTY)
        self.body = itertools.chain(body, rest)

    def table(self, keep_counters: bool) -> Table:
        layout = self.layout
        values, names = self._read()
        self._check_rows(values, names)
        if not layout.wanted.given:
            titles = {j: layout.title(j) for j in self.data}
            for j in doubts.counters(values, titles, self.lines[0], keep_counters):
                layout.roles[j] = Role.COUNTER
        if layout.columns(Role.COUNTER):
            values = values.compress([layout.roles[j] is Role.DATA for j in self.data], axis=1)
        if self.transpose:
            values = np.ascontiguousarray(values.T)
            names = [layout.title(j) for j in layout.columns(Role.DATA)] if layout.header else []
            self._check_columns(values, names, keep_counters)
        return Table(values, names or None, tuple(self._account()))

    def _filled_rows(self) -> Iterator[Row]:
        number = 0
        for number, cells in self.sheet.rows:
            first = next((cell.strip() for cell in cells if cell.strip()), "")
            if number not in self.wanted_rows:
                self.skipped["not in --rows"].append(number)
                if number < 100 and "n" not in kinds_of(cells):
                    self.worded.append((number, cells or [""]))
            elif number in self.sheet.hidden_rows and not self.wanted_rows.spells_out(number):
                self.skipped["hidden"].append(number)
            elif not first and (cells != [""] or self.sheet.separator != " "):  # "" is a cell
                self.skipped["blank"].append(number)
            elif first[:3] == "```" or (first[:1] == "#" and _is_comment(first, cells)):
                self._skip("comment", number, cells)
                self.worded.append((number, cells))
            else:
                yield number, cells
        self.wanted_rows.check(number, "rows")

    def _skip(self, reason: str, number: int, cells: list[str]) -> None:
        if CUT_SHORT.search(" ".join(cells)) and number > self.sheet.length - 5:
            raise refusal(number, 1, "it says that only part of the table was printed")
        self.skipped[reason].append(number)

    def _read(self) -> tuple[NDArray[np.float64], list[str]]:
        """The numbers, and the names of the rows: the first word or label that each has."""
        layout, values, names = self.layout, array.array("d"), []
        chosen = operator.itemgetter(*self.data, self.data[0])  # always a tuple
        naming = self.text + layout.columns(Role.LABELS) + layout.columns(Role.DATES)
        for number, cells in progress(self.body, "Reading", self.sheet.length):
            numbers = self.notation.numbers(chosen(cells)[:-1]) if cells[self.data[-1] :] else None
            if not numbers and self.lines and self._is_footnote(number, cells):
                self._skip("footnote", number, cells)
                continue
            if "footnote" in self.skipped:
                reason = "words stand among the rows of data, as between blocks of columns"
                raise refusal(self.skipped["footnote"][0], 1, reason)
            values.fromlist(numbers or [self._number(number, cells, j) for j in self.data])
            self._check_width(number, cells)
            self.lines.append(number)
            if naming:
                labels = (cells[j].strip() for j in naming if j < len(cells))
                names.append(next(filter(None, labels), ""))
            if len(values) > MAX_CELLS:
                raise TableError(f"it has more than the limit of {MAX_CELLS:,} numbers")
        return np.frombuffer(values).reshape(-1, len(self.data)), names

    def _is_footnote(self, number: int, cells: list[str]) -> bool:
        """Whether a row is words, and cannot be a row of the table that has lost its numbers."""
        kinds = kinds_of(cells)
        is_words = kinds.count("t") >= max(1, kinds.count("n")) and kinds.lstrip()[0] in "td"
        is_full = len(kinds) == self.layout.width
        if not is_words or fused(cells[0]) or (is_full and set(kinds) != {"t"} and kinds[1:]):
            return False
        if MARKER.match(" ".join(cells)):
            return True
        after_gap = number > self.lines[-1] + 1
        return len(self.data) > 1 and (after_gap or (self.data[0] == 0 and not is_full))

    def _check_width(self, number: int, cells: list[str]) -> None:
        layout, may_shift = self.layout, False
        if self.sheet.separator == " ":  # a cell more or less moves all those after it
            may_shift = bool(self.text) and self.text[0] < self.data[-1]
            lacking = range(len(cells), layout.width)
            if any(j not in self.text or layout.is_wanted(j) for j in lacking):
                raise self._short(number, cells)
        for j in (*self.empty, *range(len(layout.roles), len(cells))):
            kind = kinds_of(cells[j : j + 1])
            is_remark = kind == "t" and layout.title(j)
            if kind and not is_remark and (may_shift or layout.is_wanted(j)):
                reason = f"{shown(cells[j])} stands where other rows have nothing"
                raise refusal(number, j + 1, reason)

    def _number(self, number: int, cells: list[str], column: int) -> float:
        if column >= len(cells):
            raise self._short(number, cells)
        try:
            return self.notation.number(cells[column])
        except CellError as error:
            way_out = error.way_out or self._if_header(number)
            raise refusal(number, column + 1, error.reason, way_out) from None

    def _short(self, number: int, cells: list[str]) -> TableError:
        reason = f"the row is short: it ends after {len(cells)} of the table's columns"
        return refusal(number, len(cells) + 1, reason, self._if_header(number))

    def _if_header(self, number: int) -> str | None:
        """The way out for a faulty first row that has no header above it."""
        if self.lines or self.layout.header:
            return None
        return f"correct it, use --columns, or pass --rows {number + 1}- if the row is a header"

    def _check_rows(self, values: NDArray[np.float64], names: list[str]) -> None:
        """Ask about a row that seems a header or a summary, unless --rows spells its number out."""
        layout, spelt_out, first = self.layout, self.wanted_rows.spells_out, self.lines[0]
        trust_names = all(map(layout.is_wanted, self.text[:1]))
        summaries = doubts.summaries(values, names, trust_names)
        found = sorted({i for i in summaries if not spelt_out(self.lines[i])})
        if found:
            lines = [self.lines[i] for i in found]
            name = shown(names[found[0]]) if names and names[found[0]] else "the row"
            way_out = f"pass --rows without {spans(lines)}, or spell out its number to keep it"
            raise refusal(lines[0], 1, f"{name} looks like a summary of other rows", way_out)
        is_header = doubts.is_header(
            values, names if trust_names else [], layout.starts_with_a_count(), bool(layout.header)
        )
        if is_header and not spelt_out(first):
            reason = "the row has two readings, a header of numbers or data"
            way_out = f"pass --rows {first + 1}- to leave it out, or --rows {first}- to keep it"
            raise refusal(first, self.data[0] + 1, reason, way_out)

    def _check_columns(self, points: NDArray[np.float64], names: list[str], keep: bool) -> None:
        """With --transpose, ask the same of the columns, unless --columns has chosen them."""
        if self.layout.wanted.given or keep:
            return
        columns = self.layout.columns(Role.DATA)
        if (i := min(doubts.summaries(points, names), default=None)) is not None:
            raise column_question(self.lines[0], columns[i], "looks like a summary of the others")
        if doubts.is_header(points, [], counts=False, has_header=False):
            raise column_question(self.lines[0], columns[0], "looks like an axis, not a point")

    def _account(self) -> Iterator[str]:
        layout = self.layout
        self.skipped["blank"] = [i for i in self.skipped["blank"] if i < self.lines[-1]]
        for reason, numbers in self.skipped.items():
            yield from _left_out("row", numbers, reason)
        for role in list(Role)[1:]:
            columns = layout.columns(role)
            titles = ", ".join(shown(layout.title(j)) for j in columns[:6] if layout.title(j))
            is_titled = titles and role is not Role.UNWANTED
            reason = f"{role.value}: {titles}" if is_titled else role.value
            yield from _left_out("column", [j + 1 for j in columns], reason)


def _sample(rows: Iterator[Row]) -> list[Row]:
    """Take the first rows: fewer if they are wide."""
    sample, cells = [], 0
    for row in itertools.islice(rows, SAMPLE):
        sample.append(row)
        cells += len(row[1])
        if cells > SAMPLE_CELLS and len(sample) > 20:
            break
    return sample


def _is_comment(first: str, cells: list[str]) -> bool:
    """A row that starts with # is a comment, unless that is an error code or a name like #12."""
    is_data = (MISSING.fullmatch(first) or first[1:2].isalnum()) and (
        first[1:].isupper() if len(cells) == 1 else "n" in kinds_of(cells[1:])
    )
    return not is_data


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def _left_out(what: str, numbers: list[int], reason: str) -> list[str]:
    plural = "s" if len(numbers) > 1 else ""
    return [f"{what}{plural} {spans(numbers)} ({reason})"] if numbers else []
