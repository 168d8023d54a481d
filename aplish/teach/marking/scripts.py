"""Runs a student's file as it was saved: a script, a notebook, or a script exported from one."""

import __future__

import ast
import importlib.util
import json
import os
import re
import sys
import types
from pathlib import Path
from typing import Any

# A cell starts as Jupyter and VS Code mark one, unless the code below the mark is indented.
EXPORTED_CELL = re.compile(r"(?m)^(?=# In\[|# ?%%)(?!.*\n+[ \t]+\S)")
LAZY_HINTS = __future__.annotations.compiler_flag  # for all cells, since one may ask for it
MAGIC = re.compile(r"(?m)^([ \t]*)(?=[%!])")


class _Shell:
    """Stands for IPython. A cell such as `%%time` is run, and anything else does nothing."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names

    def run_cell_magic(self, magic: str, line: str, cell: str) -> None:
        exec(cell, self._names)

    def __getattr__(self, name: str) -> Any:
        return _ignore


def _ignore(*arguments: Any, **options: Any) -> None:
    pass


def defined_by(path: str, wanted: str) -> dict[str, Any]:
    """The names that the file defines.

    As in Jupyter, a cell that fails does not stop the next. Its error is raised only if the
    `wanted` name is never defined. A plain script's error is always raised.
    """
    os.environ["MPLBACKEND"] = "agg"  # so that plt.show() waits for nobody
    module = sys.modules["submission"] = types.ModuleType("submission")
    names = vars(module)
    names.update(__file__=path, get_ipython=lambda: _Shell(names), display=_ignore)
    cells = cells_of(Path(path))
    errors: list[BaseException] = []
    for cell in cells:
        try:
            exec(_compiled(cell, path), names)
        except (Exception, SystemExit) as error:
            is_definition = f"def {wanted}" in cell  # then its error is the one to report
            errors.insert(0 if is_definition else len(errors), error)
    if errors and (wanted not in names or len(cells) == 1):
        raise errors[0]
    return names


def cells_of(path: Path) -> list[str]:
    """The code. A script's cell starts with enough empty lines to keep its lines' numbers."""
    if path.suffix.lower() == ".ipynb":
        cells = json.loads(path.read_bytes())["cells"]
        return ["", *("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")]
    text = importlib.util.decode_source(path.read_bytes())
    cells, lines = [], 0
    for cell in EXPORTED_CELL.split(text):
        cells.append("\n" * lines + cell)
        lines += cell.count("\n")
    return cells


def _compiled(cell: str, path: str) -> types.CodeType:
    """If the cell is not Python as it stands, its lines such as `%time` and `!pip` are skipped."""
    try:
        ast.parse(cell)
    except SyntaxError:
        cell = MAGIC.sub(r"\1pass  # ", cell)
    code: types.CodeType = compile(cell, path, "exec", LAZY_HINTS)
    return code
