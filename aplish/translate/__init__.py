"""APL text to Python. Each pass is a module, and `program` takes a text through them all.

    listing, tokens   the text, as definitions and lines of tokens
    choosing          which dialect it is; `dialects` and `dyalog_table` say what its glyphs mean
    names             which names are functions, and which are a dfn's own
    parser, binding   tokens → tree
    lowering          tree → steps; with `assignments`, `tacit`, `braces` and `dfns` for their kinds
    tradfns           a ∇ function's `control` structures and `branches` → flow
    scopes            which names are local, global or seen by callees
    hiding, clashes   what a call may see of the locals of its caller

`module` writes a program as Python for people to read, by `statements` and `expressions`. `numpy`
writes it as plain NumPy. A `workspace` compiles and runs it.
"""

from typing import Any

from .port.module import to_python
from .run.loading import evaluate, load
from .run.workspace import Workspace

__all__ = ["Workspace", "evaluate", "load", "to_numpy", "to_python"]


def __getattr__(name: str) -> Any:
    """The NumPy writer is loaded only if it is wanted."""
    if name != "to_numpy":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .numpy import to_numpy

    return to_numpy
