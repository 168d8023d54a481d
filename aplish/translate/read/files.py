"""A file or a folder of APL as one text. A folder is laid out as Dyalog's Link has it.

    The files                  The text
    stats/⎕IO.apla             ⎕IO←0
                               :Namespace stats
    stats/mean.aplf            mean←{…}
                               :Namespace fit
    stats/fit/line.aplf        line←{…}
                               :EndNamespace
                               :EndNamespace

Each piece of the text starts with a `listing.file_mark`, so that an error can name its file.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path

from .headers import is_header
from .listing import LINE_END, Row, check_size, file_mark, read_listing, with_dels
from .source import Line
from .tokens import tokens

ONE_FUNCTION = (".aplf", ".aplo")  # Dyalog saves these without the ∇ lines
IN_A_LIBRARY = (".apla", *ONE_FUNCTION, ".apln", ".aplc", ".apli", ".dyalog", ".apl")
DYALOG_FILES = {*IN_A_LIBRARY, ".apls"} - {".apl"}
SETTINGS = ("⎕IO", "⎕ML", "⎕DIV", "⎕CT", "⎕PP", "⎕FR")  # those whose .apla file can change a result
SETTING_FILES = [os.fsdecode(f"{name}.apla".encode()) for name in SETTINGS]
COPY = re.compile(r"(?i)\)COPY\s+(\S+)\s*(?:⍝.*)?")


def read_text(path: Path) -> str:
    import json  # only here, since it would slow the start of `aplish eval`

    content = path.read_bytes()
    return content.decode(json.detect_encoding(content))  # which tells UTF-8, 16 and 32 apart


def dialect_by_name(path: Path) -> str | None:
    return "dyalog" if path.suffix.lower() in DYALOG_FILES else None


class Listing:
    """The `text` of a file or a folder, and the `paths` that were read for it.

    A string is taken for the text itself.
    """

    def __init__(self, source: str | Path, read: Callable[[Path], str] = read_text) -> None:
        self.paths: set[Path] = set()
        self.dialect: str | None = None  # if the name of a file implies one
        self._read, self._size = read, 0
        self._pieces: list[tuple[str, str]] = []  # each a mark, and the text after it
        if isinstance(source, str):
            self.text = source
            return
        self._source = source
        self._top = (source if source.is_dir() else source.parent).resolve()
        for name in SETTING_FILES:  # the nearest file counts
            above = (folder / name for folder in (self._top, *self._top.parents))
            if path := next(filter(Path.is_file, above), None):
                self._add_array(path)
        if source.is_dir():
            self._add_library(source)
        else:
            self._add_file(source, ())
        if len(self._pieces) == 1 and not (source.is_dir() or self._label(source)):
            self.text = self._pieces[0][1]
        else:
            self.text = "\n".join(f"{mark}\n{text}" for mark, text in self._pieces)

    def _add_library(self, folder: Path) -> None:
        files = _files_in(folder)
        if not files:
            raise ValueError(f"{folder} has no file of APL, such as .aplf, .apln or .apl")
        if all(path.suffix.lower() == ".apl" and path.parent == folder for path in files):
            for path in files:  # they need no namespace, and so may be APL2
                self._add_file(path, ())
            return
        self.dialect = "dyalog"
        own_settings = {folder / name for name in SETTING_FILES}
        self._add_folder(folder, [path for path in files if path not in own_settings])

    def _add_folder(self, folder: Path, files: list[Path]) -> None:
        """`files` are those in it, at any depth. Its arrays come first, and its folders last."""
        self._add(f":Namespace {_name_of(folder.resolve().name)}", folder)
        own = [path for path in files if path.parent == folder]
        for path in sorted(own, key=lambda path: (not _is_setting(path), not _is_array(path))):
            self._add_file(path, ())
        inner: dict[Path, list[Path]] = {}
        for path in files:
            if path.parent != folder:
                inner.setdefault(folder / path.relative_to(folder).parts[0], []).append(path)
        for subfolder, its_files in inner.items():
            self._add_folder(subfolder, its_files)
        self._add(":EndNamespace", folder)

    def _add_file(self, path: Path, copying: tuple[Path, ...]) -> None:
        """`copying` are the files whose )COPY has led here."""
        if self._source.is_dir() and path.resolve() in self.paths:  # a library has each file once
            return
        self.dialect = self.dialect or dialect_by_name(path)
        if _is_array(path):
            self._add_array(path)
            return
        text = self._text_of(path)
        if _is_one_function(path, text):
            text = with_dels(text, _name_of(path.stem))
        rows, done = LINE_END.split(text), 0
        for i, copied in self._copies_in(text, path):
            self._add("\n".join(rows[done:i]), path, done + 1)
            if copied not in (*copying, path.resolve()):
                self._add_file(copied, (*copying, path.resolve()))
            done = i + 1
        self._add("\n".join(rows[done:]), path, done + 1)

    def _copies_in(self, text: str, path: Path) -> list[tuple[int, Path]]:
        """Each )COPY's index among the rows, and its file, if that is in the listing's folder."""
        found = []
        marked = f"{file_mark(self._label(path), 1)}\n{text}"
        for part in read_listing(marked) if ")COPY" in text.upper() else ():
            if isinstance(part, Row) and (command := COPY.fullmatch(part.line.text)):
                has_suffix = command[1].lower().endswith((*IN_A_LIBRARY, ".txt"))
                copied = (path.parent / (command[1] + ("" if has_suffix else ".apl"))).resolve()
                if copied.is_relative_to(self._top) and copied.is_file():
                    found.append((part.line.row - part.line.origin.rows_before - 1, copied))
        return found

    def _add_array(self, path: Path) -> None:
        text = self._text_of(path).strip()
        name = _as_utf8(path.stem) if _is_setting(path) else _name_of(path.stem)
        symbols = {token.symbol for token in tokens(Line(text, 1))}
        is_empty = symbols <= {"(", ")"}  # `()` is an empty namespace, in array notation
        if not is_empty and "\n" not in text and symbols.isdisjoint("⋄[:"):
            self._add(f"{name}←{text}", path)
        elif name in SETTINGS:
            raise ValueError(f"{self._label(path) or name} must hold one number")
        else:  # Array notation is refused. As a function, it fails only if the array is used.
            self._add(f"∇z←{name}\nz←{{\n{text}\n}}0\n∇", path)

    def _text_of(self, path: Path) -> str:
        self.paths.add(path.resolve())
        return self._read(path)

    def _add(self, text: str, path: Path, first_row: int = 1) -> None:
        self._pieces.append((file_mark(self._label(path), first_row), text))
        self._size += sum(map(len, self._pieces[-1]))
        check_size(self._size)

    def _label(self, path: Path) -> str:
        """What an error calls a file. A whole listing that is given alone needs no name."""
        if path == self._source and path.suffix.lower() not in ONE_FUNCTION:
            return ""
        return _as_utf8(Path(os.path.relpath(path.resolve(), self._top)).as_posix())


def _files_in(folder: Path) -> list[Path]:
    """The files of a library, but for hidden ones and the settings that change nothing."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in IN_A_LIBRARY and path.is_file()
        if not any(name.startswith(".") for name in path.relative_to(folder).parts)
        if _is_setting(path) or not _as_utf8(path.stem).startswith("⎕")
    ]


def _is_one_function(path: Path, text: str) -> bool:
    """Whether Dyalog has left out the ∇ lines. A .dyalog file then starts with its own header."""
    if path.suffix.lower() != ".dyalog":
        return path.suffix.lower() in ONE_FUNCTION
    first = tokens(Line(text.strip().partition("\n")[0], 1))
    return is_header(first) and _name_of(path.stem) in (token.text for token in first)


def _is_array(path: Path) -> bool:
    return path.suffix.lower() == ".apla"


def _is_setting(path: Path) -> bool:
    return _as_utf8(path.stem) in SETTINGS


def _as_utf8(name: str) -> str:
    """The name of a file as Link wrote it, whatever the locale takes its bytes for."""
    return os.fsencode(name).decode(errors="replace")


def _name_of(stem: str) -> str:
    """The APL name for a file or a folder. Link may add the case of its letters, as in `Mean-1`."""
    name = re.sub(r"[^\w∆⍙]", "_", re.sub(r"-[0-7]+$", "", _as_utf8(stem)))
    return name if re.match(r"[^\d]", name) else f"_{name}"
