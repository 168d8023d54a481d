"""Finds the students' work among files, folders and zip archives, and accounts for every file.

Each thing in the class's folder is one student's, be it a file, a folder or an archive.
"""

import contextlib
import itertools
import os
import re
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..teach.marking.scripts import cells_of
from .files import MAX_BYTES

CODE = (".py", ".ipynb")
MOST_FILES = 20_000  # in all the archives together; they may unpack to MAX_BYTES
DEEPEST = 20  # folders and archives, one inside another
SYSTEM = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|venv")


class File(NamedTuple):
    parts: tuple[str, ...]  # of the name that the teacher knows, as in class.zip/ann/hw.py
    path: Path
    problem: str = ""  # why it is not marked

    @property
    def name(self) -> str:
        return os.path.join(*self.parts)


class Submissions:
    """Archives are unpacked into `temporary`. A port is a file that defines one of `functions`.

    `inputs` are the command's own files, such as the listing, which may lie among the students'.
    """

    def __init__(
        self, given: Sequence[str], functions: Sequence[str], inputs: Sequence[str], temporary: str
    ) -> None:
        self.rows: list[File] = []  # the ports, and the files of students who have none
        self.extras: list[File] = []  # the rest, such as a report that came with a port
        self._temporary, self._inputs = temporary, {Path(name).resolve() for name in inputs}
        self._bytes = self._files = 0  # unpacked so far
        self._folders: set[Path] = set()
        names = "|".join(map(re.escape, functions))
        self._definition = re.compile(rf"(?m)^[ \t]*def\s+({names})\b|^({names})\s*=[^=]")

        groups = [list(self._within(File((name,), Path(name)))) for name in given]
        self._code = {file: _code(file) for files in groups for file in files}
        if not self._code:
            raise ValueError(f"{given[0]} holds no work to mark")
        # Of several folders, one that has only one port is a student's, and not a class's.
        folders = sum(any(len(file.parts) > 1 for file in files) for files in groups)
        for files in groups:
            ports = self._defining(files)
            is_class = folders == 1 or len(ports) > 1
            for student in _by_student(files, ports) if is_class else [files]:
                self._sort(student)

    def _defining(self, files: list[File]) -> list[File]:
        return [file for file in files if self._definition.search(self._code[file])]

    def _within(self, file: File) -> Iterator[File]:
        """The files in a folder or an archive, at any depth. Any other file gives itself."""
        path, is_given = file.path, len(file.parts) == 1
        if not is_given and (SYSTEM.fullmatch(path.name) or path.resolve() in self._inputs):
            self.extras.append(file._replace(problem="it is not a student's work"))
        elif path.is_dir() or path.suffix.lower() == ".zip":
            try:
                children = self._children(file)
            except Exception as error:  # zipfile has many kinds, for damage and for passwords
                if is_given and not path.exists():
                    raise
                yield file._replace(problem=f"it cannot be opened: {error}")
                return
            inside = [found for child in children for found in self._within(child)]
            yield from inside or ([] if is_given else [file._replace(problem="it is empty")])
        elif is_given or path.suffix.lower() in CODE:
            yield file
        else:
            yield file._replace(problem="it is not a .py, .ipynb or .zip file")

    def _children(self, file: File) -> list[File]:
        folder = file.path if file.path.is_dir() else self._unpacked(file.path)
        if len(file.parts) > DEEPEST or folder.resolve() in self._folders:
            raise ValueError("it is nested too deep, or is a link to another folder here")
        self._folders.add(folder.resolve())
        return [File((*file.parts, path.name), path) for path in sorted(folder.iterdir())]

    def _unpacked(self, path: Path) -> Path:
        """`extractall` keeps each file inside the folder, and to the size that is declared."""
        with zipfile.ZipFile(path) as archive:
            sizes = [member.file_size for member in archive.infolist()]
            if self._bytes + sum(sizes) > MAX_BYTES or self._files + len(sizes) > MOST_FILES:
                raise ValueError(f"archives may hold 1 GiB in all, and {MOST_FILES:,} files")
            self._bytes, self._files = self._bytes + sum(sizes), self._files + len(sizes)
            for member in archive.infolist():  # as Windows PowerShell names them
                member.filename = member.filename.replace("\\", "/")
            folder = tempfile.mkdtemp(dir=self._temporary)
            archive.extractall(folder, archive.infolist())
        return Path(folder)

    def _sort(self, student: list[File]) -> None:
        """Mark the files that define the function or, if none does, all the student's code."""
        defining = self._defining(student)
        helpers = [file for file in student if file not in defining and self._is_imported(file)]
        others = [file for file in student if file not in helpers]
        rows = defining or [file for file in others if not file.problem] or others
        self.rows += rows
        reason = "it does not define the function"
        self.extras += [f._replace(problem=f.problem or reason) for f in student if f not in rows]

    def _is_imported(self, helper: File) -> bool:
        """Whether a port beside this file imports it. A file that is named is always marked."""
        imports = re.compile(rf"(?m)^\s*(from|import)\s+{re.escape(helper.path.stem)}\b")
        beside = (code for file, code in self._code.items() if file.parts[:-1] == helper.parts[:-1])
        return len(helper.parts) > 1 and not helper.problem and any(map(imports.search, beside))


def _by_student(files: list[File], ports: list[File]) -> list[list[File]]:
    """The files of a class. A folder with all the ports, such as `week 1`, is no student's."""
    known, depth = ports if len(ports) > 1 else files, 0
    while len({file.parts[: depth + 1] for file in known}) == 1 and depth < len(known[0].parts):
        depth += 1
    return [list(own) for _, own in itertools.groupby(files, lambda file: file.parts[: depth + 1])]


def _code(file: File) -> str:
    with contextlib.suppress(Exception):  # which is reported when the file is marked
        return "" if file.problem else "\n".join(cells_of(file.path))
    return ""
