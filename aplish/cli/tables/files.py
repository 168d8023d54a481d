"""Files as bytes and as text, and the rows of cells that a file of any format gives."""

import contextlib
import json
import os
import sys
from collections.abc import Container, Iterator
from typing import NamedTuple

from .options import TableError

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp1252"]
MAX_BYTES = 2**30
SAMPLE = 2000  # rows from which the layout of a file is learnt

Line = tuple[int, str]  # its number in the file, and its text
Row = tuple[int, list[str]]  # its line in the file, and its cells


class Sheet(NamedTuple):
    rows: Iterator[Row]
    length: int  # the number of the last row
    separator: str = ""
    hidden_rows: Container[int] = ()
    hidden_columns: Container[int] = ()


def read_bytes(path: str) -> bytes:
    """A file, or standard input if `path` is "-"."""
    with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
        too_large = os.fstat(file.fileno()).st_size > MAX_BYTES
        content = b"" if too_large else file.read(MAX_BYTES + 1)
    if too_large or len(content) > MAX_BYTES:
        raise TableError("the file is larger than the limit of 1 GiB")
    return content


def decoded(content: bytes, encoding: str | None) -> str:
    """The text of a file. `encoding` is the value of --encoding; without it, chardet chooses."""
    if encoding is None:
        import chardet

        guess = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=MAX_BYTES)
        encoding = guess["encoding"]
    if encoding is None:
        raise TableError("this is not a text file; if it is one, name its encoding with --encoding")
    try:
        return content.decode(encoding).removeprefix("\N{BYTE ORDER MARK}")
    except LookupError:
        known = "utf-8, utf-16, cp1251 or cp1252"
        raise TableError(f"--encoding takes a name such as {known}, not {encoding!r}") from None
    except UnicodeError as error:
        raise TableError(f"this is not {encoding} ({error}); name another --encoding") from None


def read_text(path: str, encoding: str | None) -> str:
    """A listing or a transcript. APL's glyphs need Unicode, whose forms JSON's rule tells apart."""
    with naming(path):
        content = read_bytes(path)
        return decoded(content, encoding or json.detect_encoding(content))


@contextlib.contextmanager
def naming(path: str) -> Iterator[None]:
    """Put the name of the file in front of a refusal."""
    try:
        yield
    except TableError as error:
        raise TableError(f"{'standard input' if path == '-' else path}: {error}") from None
