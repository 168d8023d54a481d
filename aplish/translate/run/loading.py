"""APL from Python: run a text in a workspace of its own."""

from typing import Any

from ...core.arrays import Array, Value
from ..choosing import Choice
from .workspace import Workspace


def evaluate(source: str, /, *, dialect: Choice = None, **names: Value) -> Array:
    """Translate `source`, run it with `names` bound, and return the value of its last line.

    It starts with the caller's system variables, and leaves them as they were.
    """
    workspace = Workspace(dialect)
    workspace.update(names)
    return workspace.evaluate(workspace.read(source).checked())


def load(source: str, /, *, dialect: Choice = None, **names: Value) -> Any:
    """Translate and run `source`. Return its functions and variables, as attributes.

    The functions keep the system variables that the APL sets; the others are their caller's.
    """
    workspace = Workspace(dialect)
    workspace.update(names)
    workspace.run(workspace.read(source).checked())
    return Loaded(workspace)


class Loaded:
    """A workspace whose names are attributes, to read and to set."""

    __slots__ = ("__workspace__",)
    __workspace__: Workspace

    def __init__(self, workspace: Workspace) -> None:
        object.__setattr__(self, "__workspace__", workspace)

    def __getattr__(self, name: str) -> Any:
        if name == "__workspace__" or name not in self.__workspace__:
            raise AttributeError(f"the APL has no name {name}")
        return self.__workspace__[name]

    def __setattr__(self, name: str, value: Value) -> None:
        self.__workspace__[name] = value

    def __dir__(self) -> list[str]:
        return list(self.__workspace__)

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        return dict(self.__workspace__)

    def __repr__(self) -> str:
        return f"<APL with {', '.join(self.__workspace__) or 'no names'}>"
