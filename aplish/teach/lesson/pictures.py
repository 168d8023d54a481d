"""Values as grids of cells, cut down to what a screen can hold, and the key to reading them."""

import functools
import itertools
import math
from typing import Any, NamedTuple, TypeAlias

from ...core.arrays import Array
from ...more.formatting import RECORD, number
from ...more.system import PP

LARGEST = 10**7  # a value with more numbers than this is not drawn
WIDTH, HEIGHT = 60, 18  # of a picture, in characters and lines
WIDTH_IF_CUT = 38  # so that three large values can stand side by side
LONGEST = 100  # items drawn along one axis
DEEPEST = 6  # boxes drawn inside one another
DIGITS = 4  # of a number, unless its whole part needs more

Cell: TypeAlias = "str | Grid"


class Grid(NamedTuple):
    kind: str  # scalar, vector, matrix, board (of 0s and 1s), planes (of matrices) or empty
    rows: list[list[Cell]]


KEY = {
    "box": "A box is one item; depth counts levels of nesting.",
    "planes": "Dashes part the planes of an array that has more than two axes.",
    "minus": "`¯` is a minus sign.",
    "exponent": "`2E3` is 2×10³.",
    "rounded": "Numbers are shown rounded.",
    "cut": "… stands for items that do not fit. The shape counts them all.",
    "large": f"A value of over {LARGEST:,} numbers is not drawn.",
}


class Picture(NamedTuple):
    cell: Cell
    key: list[str]  # what a newcomer must be told to read it


def is_large(a: Array, most: int = LARGEST) -> bool:
    return a.size * math.prod(a.cell) > most


def is_boolean(a: Array) -> bool:
    if a.has_parts:
        return all(map(is_boolean, a.data.flat))
    return not a.ragged and not a.text and bool(((a.data == 0) | (a.data == 1)).all())


def picture(a: Array) -> Picture:
    """As much of `a` as fits in WIDTH and HEIGHT. Each attempt draws fewer items than the last."""
    if is_large(a):
        return Picture("…", [KEY["large"]])
    rows, columns, has_boards = HEIGHT, LONGEST, is_boolean(a)
    while True:
        drawing = _Drawing(rows, columns, has_boards)
        cell = drawing.cell(a)
        width, height = _extent(cell)
        widest = WIDTH_IF_CUT if "cut" in drawing.features else WIDTH
        if a.text and a.rank == a.depth == 1:
            width = 1  # the page folds it
        elif a.rank in (1, 3) and isinstance(cell, Grid):
            width, height = _folded_extent(cell, widest)
        fits = width <= widest and height <= HEIGHT and drawing.cells_left >= 0
        if fits or rows == columns == 1:
            return Picture(cell, [line for name, line in KEY.items() if name in drawing.features])
        if width > widest and drawing.most_columns > 1:
            columns = _fewer(drawing.most_columns, widest / width)
        elif height > HEIGHT and drawing.most_rows > 1:
            rows = _fewer(drawing.most_rows, HEIGHT / height)
        elif drawing.most_columns > 1:
            columns = _fewer(drawing.most_columns, 0.8)
        else:
            rows = columns = 1


def _fewer(count: int, share: float) -> int:
    """About that share of `count`, erring high, since nested items shrink twice over."""
    return max(1, min(count - 1, math.ceil(count * share**0.7)))


class _Drawing:
    """One attempt at a picture, with at most so many rows and columns of each array."""

    def __init__(self, rows: int, columns: int, has_boards: bool) -> None:
        self.rows, self.columns = rows, columns
        self.has_boards = has_boards  # whether the whole value is of 0s and 1s
        self.most_rows = self.most_columns = 0  # that have been drawn of any array
        self.cells_left = WIDTH * HEIGHT // 2
        self.features: set[str] = set()  # the entries of KEY that it needs

    def cell(self, a: Array, depth: int = 0) -> Cell:
        if a.depth == 0:
            return RECORD if a.ragged else self.scalar(a.data.item())
        if not a.size:
            return Grid("empty", [["empty"]])
        if depth == DEEPEST or self.cells_left < 0:
            return self.gap()
        if a.depth > 1:
            self.features.add("box")
        if a.rank > 2:
            self.features.add("planes")
            inner = (2, *a.levels[1:])
            planes = a.data.reshape(math.prod(a.shape[:-3]), *a.data.shape[a.rank - 3 :])
            return Grid("planes", self.table(planes, inner, depth))
        kind = ("scalar", "vector", "matrix")[a.rank]
        if a.rank == 2 and a.depth == 1 and self.has_boards:
            kind = "board"
        items = a.data.reshape(*(1, 1, *a.shape)[-2:], *a.cell)
        if a.text and a.depth == 1:
            return Grid(kind, self.cut([[self.text(row)] for row in items[: self.rows]], items))
        return Grid(kind, self.table(items, a.levels[1:], depth))

    def table(self, items: Any, levels: tuple[int, ...], depth: int) -> list[list[Cell]]:
        """The cells of the first two axes of an ndarray. `levels` are those of each item."""
        part = items[: self.rows, : self.columns]
        self.most_columns = max(self.most_columns, part.shape[1])
        self.cells_left -= part.shape[0] * part.shape[1]
        rows = [self.row(row, levels, depth) for row in part]
        if items.shape[1] > self.columns:
            rows = [[*row, self.gap()] for row in rows]
        return self.cut(rows, items)

    def row(self, items: Any, levels: tuple[int, ...], depth: int) -> list[Cell]:
        if levels:
            return [self.cell(Array(item, levels), depth + 1) for item in items]
        return [
            self.cell(item, depth + 1) if isinstance(item, Array) else self.scalar(item)
            for item in items.tolist()
        ]

    def cut(self, rows: list[list[Cell]], items: Any) -> list[list[Cell]]:
        self.most_rows = max(self.most_rows, len(rows))
        return [*rows, [self.gap()]] if len(items) > len(rows) else rows

    def text(self, characters: Any) -> str:
        self.most_columns = max(self.most_columns, min(len(characters), self.columns))
        shown = quoted("".join(c or "\0" for c in characters[: self.columns].tolist()))
        return shown + self.gap() if len(characters) > self.columns else shown

    def gap(self) -> str:
        self.features.add("cut")
        return "…"

    def scalar(self, x: float | str) -> str:
        if isinstance(x, str):
            return quoted(x or "\0")
        self.features.update(_features_of(x))
        return rounded(x)


@functools.lru_cache(10_000, typed=True)
def _features_of(x: float) -> list[str]:
    shown = rounded(x)
    is_rounded = float(shown.replace("¯", "-")) != float(x)
    found = {"minus": "¯" in shown, "exponent": "E" in shown, "rounded": is_rounded}
    return [name for name, is_there in found.items() if is_there]


@functools.lru_cache(10_000, typed=True)
def rounded(x: float) -> str:
    """A number as APL writes it, but with few digits. A whole number keeps them all."""
    if isinstance(x, int) or (x % 1 == 0 and abs(x) < 1e15):
        return number(int(x))
    whole_digits = len(str(int(abs(x)))) if abs(x) < 1e9 else 0
    token = PP.set(max(DIGITS, whole_digits + 1))
    try:
        return number(x)
    finally:
        PP.reset(token)


def quoted(text: str) -> str:
    return "'" + printable(text).replace("'", "''") + "'"


def printable(text: str) -> str:
    """`text`, with a blank or � for each character that cannot be printed. Its length is kept."""
    return "".join(c if c.isprintable() else " " if c in "\t\xa0" else "�" for c in text)


def _extent(cell: Cell) -> tuple[float, float]:
    """The width and height that the page gives a cell, roughly."""
    if isinstance(cell, str):
        return len(cell), 1
    extents = [[_extent(item) for item in row] for row in cell.rows]
    columns = itertools.zip_longest(*extents, fillvalue=(0, 0))  # a last row of … has one cell
    widths = [max(w for w, _ in column) for column in columns]
    return sum(widths) + len(widths), sum(max(h for _, h in row) for row in extents) + 0.5


def _folded_extent(grid: Grid, width: int) -> tuple[float, float]:
    """As `_extent`, for one row, which the page folds as it does a line of words."""
    widths, heights = zip(*map(_extent, grid.rows[0]), strict=True)
    on_a_line = max(width // (max(widths) + 1), 1)
    return max(widths), math.ceil(len(widths) / on_a_line) * max(heights)
