"""The handout's listings as text, and the other files that come with `algorithms`."""

import re
from importlib import resources


def packaged(path: str) -> str:
    return resources.files("algorithms").joinpath(path).read_text("utf-8")


def listing(name: str = "repaired") -> str:
    """All six functions, "repaired" or "as-printed"."""
    return packaged(f"{name}.apl")


def function_lines(name: str) -> list[str]:
    """One repaired function, with line numbers, as an APL session would list it."""
    for text in re.findall(r"∇([^∇]+)\n∇", listing()):
        header, *lines = text.splitlines()
        if header.split()[1] == name:
            return [f"[{i}] {line}" for i, line in enumerate([header, *lines, "∇"])]
    raise KeyError(name)
