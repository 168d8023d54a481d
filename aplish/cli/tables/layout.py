"""Where the block of data starts, which lines around it are notes, and what its columns are called.

Rows are judged by their kinds, a letter for each cell as `kind_of` gives it: "tnnn" is a name and
three numbers. Columns count from 0 here. What --columns chooses makes no difference to the layout.
"""

import collections
import re

from ..files import FileError
from .cells import kind_of, kinds_of, weight
from .sheet import Row, shown

MARKER = re.compile(r"\s*([^\w\s]{2}|\[[ \w]|end\b)", re.I)  # as in >>>End<<< or [EOF]


class Layout:
    """Learnt from the first rows, and from the comments and left-out rows that may hold titles."""

    def __init__(self, sample: list[Row], passed_over: list[Row], separator: str) -> None:
        self.separator = separator
        lines = [line for line, _ in sample]
        rows = [[cell.strip() for cell in cells] for _, cells in sample]
        kinds = [kinds_of(cells) for _, cells in sample]
        self.pattern = pattern = _pattern(kinds)
        self.width = len(pattern)
        self.numeric = [j for j, kind in enumerate(pattern) if kind in "ndm"]
        regular = [i for i, found in enumerate(kinds) if found == pattern]
        self.first_column = [rows[i][0] for i in regular]

        start = regular[0]
        while start and not self.is_note(kinds[start - 1]):
            start -= 1
        above = [self._uncommented(cells) for line, cells in passed_over if line < lines[start]]
        self.head = above + rows[: start + 1]  # where a column's name may stand
        full = [row for row in above[-2:] if len(row) == self.width]
        self.titles = self._titles(rows[:start]) or self._titles(full)
        self.has_corner = start < regular[-1] and self._has_corner(self._aligned(rows[start]))
        if self.has_corner:
            self.titles = self._aligned(rows[start])
            start += 1
        # Under the titles, a name alone is a row that has lost its numbers. But under two rows of
        # titles with an empty corner, it is what pandas calls the index.
        while self.titles in rows[:start][:-1] and self._is_cut_short(rows[start - 1]):
            if start > 2 and not (rows[start - 2][0] or rows[start - 3][0]):
                break
            start -= 1
        self.starts_with_a_count = rows[start][0] == "0" and _counts(rows[start][: self.width])
        self.start, self.body = start, kinds[start : regular[-1] + 1]

    def title(self, column: int) -> str:
        return "".join(self.titles[column : column + 1])

    def lacks_titles(self, cells: list[str]) -> bool:
        """Whether the line above the data seems a header, but has fewer commas than they have."""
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
        """Whether a row is plainly a title or a note, and not a row of data with a slip in it.

        `is_apart` says that a line of words stands between it and the data.
        """
        differs_in_name = self.pattern[0] == "t" and kinds.lstrip("t") == self.pattern.lstrip("t")
        if kinds == self.pattern or (differs_in_name and not is_apart):
            return False
        if len(self.numeric) > 1:
            kinds = kinds.replace("d", "t")  # a title may be "400 nm"
        in_place = set(self._in_place(kinds))
        if "t" not in kinds or in_place == {"n"}:
            return False
        starts_with_word = kinds.lstrip().startswith("t")
        is_wordy = kinds.count("t") >= kinds.count("n")
        if is_apart:
            return starts_with_word or is_wordy
        if not in_place & {"n", "d"}:
            return "t" in in_place or "m" not in in_place
        is_like_a_row = len(kinds) == self.width or self.pattern.startswith(kinds)
        return starts_with_word and is_wordy and not is_like_a_row

    def is_footnote(self, cells: list[str], follows_note: bool, follows_gap: bool) -> bool:
        """Whether a row below the data is a note. Right below, even words may be a spoilt row."""
        kinds = kinds_of(cells)
        may_be_spoilt = len(kinds) == self.width or self._is_cut_short(cells)
        stands_off = follows_gap or MARKER.match(cells[0]) or not may_be_spoilt
        return bool(stands_off) and self.is_note(kinds, is_apart=follows_note)

    def _is_cut_short(self, cells: list[str]) -> bool:
        return self.pattern.startswith(kinds_of(cells)) and not MARKER.match(cells[0])

    def _aligned(self, titles: list[str]) -> list[str]:
        """A header that is one short has left out the corner above the labels of the rows."""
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

    def _has_corner(self, row: list[str]) -> bool:
        """Whether a row is a header of numbers, from whose corner the rows or the columns count."""
        counts_rows = len(self.first_column) > 2 and not row[0] and _counts(self.first_column)
        counts_columns = row[1:2] == ["0"] and _counts(row[1 : self.width])
        return kind_of(row[0]) != self.pattern[0] and (counts_rows or counts_columns)

    def _titles(self, head: list[list[str]]) -> list[str]:
        """The row of the head with a title for each column of numbers. Units may follow it."""
        fitting = []
        longest = self.width if self.separator == " " else self.width + 2  # with remarks
        for titles in map(self._aligned, head):
            kinds = kinds_of(title.strip("-=:+") for title in titles)
            if re.fullmatch(" *[tdm]+", self._in_place(kinds)) and len(kinds) <= longest:
                fitting.append(titles)
        return next(iter(fitting[-2:]), [])

    def _in_place(self, kinds: str) -> str:
        """What a row has where the data have numbers."""
        return "".join(kinds[j : j + 1] or " " for j in self.numeric)


def _pattern(kinds: list[str]) -> str:
    """The kinds of a row of data: those under which most of the numbers stand."""
    counts = collections.Counter(reversed(kinds))  # of two that weigh the same, the later one wins
    pattern = max(counts, key=lambda row: weight(row, counts[row]), default="")
    if not weight(pattern, 1):
        raise FileError("there are no numbers in it")
    return pattern


def _counts(cells: list[str]) -> bool:
    """Whether the cells count in ones, from 0 or from 1."""
    numbers = list(map(str, range(len(cells) + 1)))
    return cells in (numbers[:-1], numbers[1:])
