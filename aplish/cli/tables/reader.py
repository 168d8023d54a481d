"""A table of numbers from a file, with an account of all that was set aside."""

import io
from typing import NamedTuple

import numpy as np

from ..files import FileError, decoded, naming, read_bytes, source_name
from ..output import counted
from .block import MAX_CELLS, Block
from .doubts import Floats
from .options import Choice, Options
from .questions import ask
from .separators import delimited
from .sheet import refusal


class Table(NamedTuple):
    values: Floats
    names: list[str] | None = None  # of the rows, if the file has them
    set_aside: tuple[str, ...] = ()  # each such as "row 1 (title or header)"

    def summary(self, source: str) -> str:
        rows, columns = self.values.shape
        size = f"{counted(rows, 'row')} × {counted(columns, 'column')}"
        aside = f" Set aside: {'; '.join(self.set_aside)}." if self.set_aside else ""
        return f"Read {size} from {source_name(source)}.{aside}"


def read_table(path: str, options: Options = Options(), *, keep_counters: bool = True) -> Table:  # noqa: B008
    """Read delimited text, an .xlsx workbook or a .npy array. "-" is standard input.

    `keep_counters` says whether to keep a column that counts the rows or tells the time. Such a
    column may be the x of a fit, but it is not a feature to cluster by.
    """
    rows, columns = Choice("row", options.rows), Choice("column", options.columns)
    with naming(path), np.errstate(all="ignore"):  # the rules in `doubts` may overflow, harmlessly
        content = read_bytes(str(path))
        if content.startswith(b"\x93NUMPY"):
            values, names = _from_npy(content, rows, columns), None
        else:
            if content.startswith(b"PK\x03\x04"):  # a zip file, as a workbook is
                from .workbooks import workbook  # openpyxl is slow to load

                sheet = workbook(content, options.sheet)
            else:
                sheet = delimited(
                    decoded(content, options.encoding), rows, columns, options.decimal
                )
            del content  # it may be large
            block = Block(sheet, rows, columns, options.decimal)
            ask(block, options.transpose, keep_counters)
            values = block.values
            names = block.titles() if options.transpose else block.names
    values = np.ascontiguousarray(values.T if options.transpose else values)
    return Table(values, names or None, (*rows.account(), *columns.account()))


def _from_npy(content: bytes, rows: Choice, columns: Choice) -> Floats:
    try:
        values = np.load(io.BytesIO(content), allow_pickle=False)
    except Exception as error:  # a damaged header raises whatever Python's parser does
        raise FileError(f"this .npy is damaged, or holds Python objects ({error})") from None
    is_real = values.dtype.kind in "biuf"
    if not (is_real and values.ndim in (1, 2) and 0 < values.size <= MAX_CELLS):
        raise FileError(f"a table of real numbers is needed, not {values.dtype} {values.shape}")
    values = values.reshape(len(values), -1)
    kept = []  # the indices of the chosen rows, and those of the chosen columns
    for count, choice in zip(values.shape, (rows, columns), strict=True):
        choice.check(count)
        kept.append([i for i in range(count) if choice.takes(i + 1)])
    if rows.given or columns.given:
        values = values[np.ix_(*kept)]
    if not np.isfinite(values).all():
        i, j = np.argwhere(~np.isfinite(values))[0]
        reason = f"{values[i, j]} is missing or not finite"
        raise refusal(kept[0][i] + 1, kept[1][j] + 1, reason, "correct it, or leave it out")
    return np.asarray(values, float)
