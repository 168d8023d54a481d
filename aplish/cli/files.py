"""Reading and writing files. The path "-" is standard input."""

import contextlib
import os
import sys
from collections.abc import Iterator

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp1252"]
MAX_BYTES = 2**30


class FileError(ValueError):
    """A file cannot be read for certain. The message says where, and what the user can do."""


def source_name(path: str) -> str:
    return "standard input" if path == "-" else path


@contextlib.contextmanager
def naming(path: str) -> Iterator[None]:
    """Put the name of the file in front of the message of a `FileError`."""
    try:
        yield
    except FileError as error:
        raise FileError(f"{source_name(path)}: {error}") from None


def read_bytes(path: str) -> bytes:
    with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
        too_large = os.fstat(file.fileno()).st_size > MAX_BYTES
        content = b"" if too_large else file.read(MAX_BYTES + 1)  # a pipe does not know its size
    if too_large or len(content) > MAX_BYTES:
        raise FileError("the file is larger than the limit of 1 GiB")
    return content


def decoded(content: bytes, encoding: str | None) -> str:
    """The text of a file. `encoding` is the value of --encoding; without it, chardet chooses."""
    if encoding is None:
        import chardet

        guess = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=MAX_BYTES)
        encoding = guess["encoding"]
    if encoding is None:
        raise FileError("this is not a text file; if it is one, name its encoding with --encoding")
    try:
        return content.decode(encoding).removeprefix("\N{BYTE ORDER MARK}")
    except LookupError:
        known = "utf-8, utf-16, cp1251 or cp1252"
        raise FileError(f"--encoding takes a name such as {known}, not {encoding!r}") from None
    except UnicodeError as error:
        raise FileError(f"this is not {encoding} ({error}); name another --encoding") from None


def read_text(path: str, encoding: str | None) -> str:
    """The text of a listing or a transcript.

    APL's glyphs need Unicode, so the encoding is by default UTF-8, UTF-16 or UTF-32. The `json`
    module has a function that tells those apart.
    """
    import json

    with naming(path):
        content = read_bytes(path)
        return decoded(content, encoding or json.detect_encoding(content))


def check_output(path: str, *inputs: str | None) -> None:
    """Refuse, before any work is done, an output that is an input or that cannot be written."""
    for given in filter(None, inputs):
        source = sys.stdin.fileno() if given == "-" else given
        if os.path.exists(path) and os.path.exists(source) and os.path.samefile(path, source):
            raise ValueError(f"{path} is an input, and will not be overwritten; name another file")
    if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
        raise ValueError(f"{path} cannot be written: it is a folder, or its folder does not exist")


def write_whole(path: str, content: bytes) -> None:
    """Write a file so that it is either complete or as it was before."""
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe
        with open(path, "wb") as file:
            file.write(content)
        return
    path = os.path.realpath(path)
    temporary = f"{path}.{os.getpid()}.part"
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(path):
                os.chmod(temporary, os.stat(path).st_mode)
            file.write(content)
        os.replace(temporary, path)
    finally:
        if os.path.exists(temporary):
            os.remove(temporary)


def write_page(path: str, html: str) -> None:
    """Write a lesson, and tell the user."""
    write_whole(path, html.encode(errors="replace"))
    print(f"Wrote {path}. Open it in a browser; it needs no network.")
