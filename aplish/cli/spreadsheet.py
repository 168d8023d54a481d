"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Iterable

FORMULA = tuple("=+-@\t\r")  # a spreadsheet runs a cell that starts with one of these


def csv_text(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Text is quoted, so that a spreadsheet that splits on semicolons cannot cut it in two."""
    out = io.StringIO()
    out.write(",".join(header) + "\r\n")
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_escaped, row) for row in rows)
    return out.getvalue()


def csv_bytes(text: str) -> bytes:
    """Excel reads a file as UTF-8 only if it starts with a byte-order mark."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def _escaped(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA) else cell
