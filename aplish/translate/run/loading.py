"""APL from Python: run a text in a workspace of its own."""

from pathlib import Path
from typing import Any

from ...core.arrays import Array, Value
from ..choosing import Choice
from ..parse.spaces import Space
from .workspace import Workspace


def evaluate(source: str | Path, /, *, dialect: Choice = None, **names: Value) -> Array:
    """Translate `source`, run it with `names` bound, and return the value of its last line.

    It starts with the caller's system variables, and leaves them as they were.
    """
    workspace = Workspace(dialect)
    workspace.update(names)
    return workspace.evaluate(workspace.read(source).checked())


def load(source: str | Path, /, *, dialect: Choice = None, **names: Value) -> Any:
    """Translate and run `source`. Return its functions and variables, as attributes.

    The functions keep the system variables that the APL sets; the others are their caller's.
    """
    workspace = Workspace(dialect)
    workspace.update(names)
    workspace.run(workspace.read(source).checked())
    return Loaded(workspace)


class Loaded:
    """A workspace, or a namespace in one, whose names are attributes, to read and to set."""

    __slots__ = ("__space__", "__workspace__")
    __workspace__: Workspace
    __space__: Space

    def __init__(self, workspace: Workspace, space: Space = ()) -> None:
        object.__setattr__(self, "__workspace__", workspace)
        object.__setattr__(self, "__space__", space)

    def __getattr__(self, name: str) -> Any:
        if name not in self.__slots__:
            workspace, space = self.__workspace__, self.__space__
            if (key := workspace.namespaces.name(space, name)) in workspace:
                return workspace[key]
            if inner := workspace.namespaces.inner(space, name):
                return Loaded(workspace, inner)
        raise AttributeError(f"the APL has no name {name}")

    def __setattr__(self, name: str, value: Value) -> None:
        self.__workspace__[self.__workspace__.namespaces.name(self.__space__, name)] = value

    def __dir__(self) -> list[str]:
        prefix = self.__workspace__.namespaces.name(self.__space__, "")
        own = (key.removeprefix(prefix) for key in self.__workspace__ if key.startswith(prefix))
        return list(dict.fromkeys(key.partition(".")[0] for key in own))

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        return {name: getattr(self, name) for name in self.__dir__()}

    def __repr__(self) -> str:
        return f"<APL with {', '.join(self.__dir__()) or 'no names'}>"
