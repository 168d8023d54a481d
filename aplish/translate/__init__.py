"""APL text to Python. Start with `program.py`, which lists the stages.

From text to a program. Each of these imports only from those above it:

    record.py     the base of the classes for tree nodes, steps and flow
    read/         text → lines of tokens
    dialects/     what each glyph means in APL2 and in Dyalog; a new primitive is entered here
    parse/        tokens → a tree
    ir/           the steps, flow and scopes that a program is made of
    lower/        tree → steps and flow
    choosing.py   which dialect a text is in, if none is named
    program.py    the pipeline, and `Program`, which is its result

From a program onwards:

    review.py     remarks on a listing, such as a local that is never used
    emit/         what the three back ends share: Python's expressions, names and layout
    port/         writes Python that calls `aplish`, line for line: `to_python`
    run/          compiles and runs it: `Workspace`, `evaluate` and `load`
    trials/       tries a listing on other arguments, and with other rounding
    numpy/        writes plain NumPy: `to_numpy`
"""

from typing import TYPE_CHECKING

from ..lazy import loader

if TYPE_CHECKING:
    from .numpy import to_numpy
    from .port.module import to_python
    from .run.loading import evaluate, load
    from .run.workspace import Workspace

__all__ = ["Workspace", "evaluate", "load", "to_numpy", "to_python"]
__getattr__ = loader(
    __name__,
    {
        "Workspace": ".run.workspace",
        "evaluate": ".run.loading",
        "load": ".run.loading",
        "to_numpy": ".numpy",
        "to_python": ".port.module",
    },
)


def __dir__() -> list[str]:
    return __all__
