"""Where the block of data starts, which lines around it are notes, and what its columns are called.

Rows are judged by their kinds, a letter for each cell as `kind_of` gives it: "tnnn" is a name and
three numbers. Columns count from 0 here. What --columns chooses makes no difference to the layout.
"""

import collections
import re

from ..files import FileError
from .cells import kind_of, kinds_of, table_score
from .sheet import Row, shown

MARKER = re.compile(r"\s*([^\w\s]{2}|\[[ \w]|end\b)", re.I)  # as in >>>End<<< or [EOF]


class Layout:
    """Learnt from a `sample` of the first rows.

    `passed_over` are the comments and the rows that --rows leaves out, which may hold the titles.
    """

    def __init__(self, sample: list[Row], passed_over: list[Row], separator: str) -> None:
        self.separator = separator
        rows = [[cell.strip() for cell in cells] for _, cells in sample]
        kinds = [kinds_of(cells) for _, cells in sample]
        self.pattern = _pattern(kinds)  # the kinds of a row of data
        self.width = len(self.pattern)
        self.numeric = [j for j, kind in enumerate(self.pattern) if kind in "ndm"]  # columns
        regular = [i for i, found in enumerate(kinds) if found == self.pattern]
        self.first_column = [rows[i][0] for i in regular]

        # The data start at the first regular row, or above it if the rows there are no notes.
        start = regular[0]
        while start and not self.is_note(kinds[start - 1]):
            start -= 1
        first_line, _ = sample[start]
        above = [self._uncommented(cells) for line, cells in passed_over if line < first_line]
        self.head = above + rows[: start + 1]  # the rows in which --columns may find a name
        full = [row for row in above[-2:] if len(row) == self.width]
        self.titles = self._titles(rows[:start]) or self._titles(full)
        first_row = self._aligned(rows[start])
        self.has_numeric_header = start < regular[-1] and self._is_numeric_header(first_row)
        if self.has_numeric_header:
            self.titles = first_row
            start += 1
        # Under the titles, a name alone is a row of data that has lost its numbers. But under two
        # rows of titles whose first cells are empty, it is the name that pandas gives the index.
        while self.titles in rows[:start][:-1] and self._is_cut_short(rows[start - 1]):
            if start > 2 and not (rows[start - 2][0] or rows[start - 3][0]):
                break
            start -= 1
        self.starts_with_a_count = rows[start][0] == "0" and _is_count(rows[start][: self.width])
        self.start = start  # the index in `sample` of the first row of data
        self.body = kinds[start : regular[-1] + 1]

    def title(self, column: int) -> str:
        """The title of a column, or "" if it has none."""
        return "".join(self.titles[column : column + 1])

    def lacks_titles(self, cells: list[str]) -> bool:
        """Whether the line above the data seems a header, but has fewer cells than the data."""
        is_short = kinds_of(cells).startswith("tt") and len(cells) < self.width
        return is_short and self.separator == "," and not self.titles

    def column_named(self, name: str) -> int:
        titles = next((self._aligned(row) for row in self.head if name in row), [])
        if titles.count(name) != 1:
            problem = "several columns are" if titles else "no column is"
            raise FileError(f"{problem} named {shown(name)}; give --columns its number")
        return titles.index(name)

    def holds(self, column: int) -> str:
        """One of "numbers", "text" and "empty". A column is text only if nearly all of it is."""
        found = "".join(kinds[column : column + 1] for kinds in self.body)
        if not found.strip():
            return "empty"
        return "text" if found.count("t") > 3 * found.count("n") + found.count("d") else "numbers"

    def is_note(self, kinds: str, is_apart: bool = False) -> bool:
        """Whether a row is plainly a title or a note, and not a row of data with a mistake in it.

        `is_apart` says that a line of words stands between this row and the data.
        """
        differs_in_name = self.pattern[0] == "t" and kinds.lstrip("t") == self.pattern.lstrip("t")
        if kinds == self.pattern or (differs_in_name and not is_apart):
            return False
        if len(self.numeric) > 1:
            kinds = kinds.replace("d", "t")  # a title may be "400 nm"
        found = set(self._where_numbers_go(kinds))
        if "t" not in kinds or found == {"n"}:
            return False
        starts_with_word = kinds.lstrip().startswith("t")
        is_wordy = kinds.count("t") >= kinds.count("n")
        if is_apart:
            return starts_with_word or is_wordy
        if not found & {"n", "d"}:
            return "t" in found or "m" not in found
        is_like_a_row = len(kinds) == self.width or self.pattern.startswith(kinds)
        return starts_with_word and is_wordy and not is_like_a_row

    def is_footnote(self, cells: list[str], follows_note: bool, follows_gap: bool) -> bool:
        """Whether a row below the data is a note.

        Directly under the data, even a row of words may be data with mistakes in it.
        """
        kinds = kinds_of(cells)
        may_be_data = len(kinds) == self.width or self._is_cut_short(cells)
        stands_off = follows_gap or MARKER.match(cells[0]) or not may_be_data
        return bool(stands_off) and self.is_note(kinds, is_apart=follows_note)

    def _is_cut_short(self, cells: list[str]) -> bool:
        """Whether a row could be the beginning of a row of data."""
        return self.pattern.startswith(kinds_of(cells)) and not MARKER.match(cells[0])

    def _aligned(self, titles: list[str]) -> list[str]:
        """The titles, each above its column.

        A header that is one title short, as R writes it, has none for the labels of the rows.
        """
        labels = self.first_column
        are_serial = all(map(str.isdigit, labels)) and len(set(labels)) == len(labels)
        is_short = len(titles) == self.width - 1 and (len(titles) > 1 or self.separator == " ")
        return ["", *titles] if is_short and (are_serial or self.pattern[0] == "t") else titles

    def _uncommented(self, cells: list[str]) -> list[str]:
        """The titles in a comment such as `# t,x,y`. In `#,x,y` the # is itself a title."""
        first, *others = (cell.strip() for cell in cells)
        if first == "#" and self.separator == " ":
            return others
        return [first.lstrip("# ") or first, *others]

    def _is_numeric_header(self, row: list[str]) -> bool:
        """Whether a row is a header of numbers, such as `,0,1,2`.

        Its first cell is unlike those below it, and either the rows or the columns are numbered.
        """
        counts_rows = len(self.first_column) > 2 and not row[0] and _is_count(self.first_column)
        counts_columns = row[1:2] == ["0"] and _is_count(row[1 : self.width])
        return kind_of(row[0]) != self.pattern[0] and (counts_rows or counts_columns)

    def _titles(self, head: list[list[str]]) -> list[str]:
        """The row of `head` that has a title for each column of numbers.

        If several have, it is the last but one, because the last gives the units.
        """
        fitting = []
        longest = self.width if self.separator == " " else self.width + 2  # with remarks
        for titles in map(self._aligned, head):
            kinds = kinds_of(title.strip("-=:+") for title in titles)
            if re.fullmatch(" *[tdm]+", self._where_numbers_go(kinds)) and len(kinds) <= longest:
                fitting.append(titles)
        return next(iter(fitting[-2:]), [])

    def _where_numbers_go(self, kinds: str) -> str:
        """The kinds that a row has in the columns where the data have numbers."""
        return "".join(kinds[j : j + 1] or " " for j in self.numeric)


def _pattern(kinds: list[str]) -> str:
    """The kinds of a row of data: those of the rows that hold most of the numbers."""
    counts = collections.Counter(reversed(kinds))  # of two that score the same, the later one wins
    pattern = max(counts, key=lambda row: table_score(row, counts[row]), default="")
    if not table_score(pattern, 1):
        raise FileError("there are no numbers in it")
    return pattern


def _is_count(cells: list[str]) -> bool:
    """Whether the cells count in ones, from 0 or from 1."""
    numbers = list(map(str, range(len(cells) + 1)))
    return cells in (numbers[:-1], numbers[1:])
