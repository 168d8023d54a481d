"""The top of a module: its imports, and the text of the helpers that it uses."""

import ast
import builtins
import functools
import inspect
import io
import tokenize
from collections.abc import Iterable
from typing import NamedTuple

from .. import helpers
from ..known.templates import Respell

STANDARD = {name: f"import {name}" for name in ("builtins", "decimal", "functools", "math")}
STANDARD |= {"Counter": "from collections import Counter", "deepcopy": "from copy import deepcopy"}
STANDARD |= {"SimpleNamespace": "from types import SimpleNamespace"}
NUMPY = {
    "np": "import numpy as np",
    "sliding_window_view": "from numpy.lib.stride_tricks import sliding_window_view",
}
IMPORTS = STANDARD | NUMPY


class Helper(NamedTuple):
    text: str
    uses: set[str]  # the globals and built-ins that it mentions

    @property
    def reason(self) -> str:
        return self.text.split('"""')[1]


@functools.cache
def catalogue() -> dict[str, Helper]:
    """Each function and constant in `helpers`, by its name."""
    source = "\n".join(map(inspect.getsource, helpers.FILES))
    found = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.Assign):
            name = node.name if isinstance(node, ast.FunctionDef) else ast.unparse(node.targets[0])
            text = "\n".join(source.splitlines()[node.lineno - 1 : node.end_lineno])
            found[name] = Helper(text, {n.id for n in ast.walk(node) if isinstance(n, ast.Name)})
    outer = {*found, *IMPORTS, *dir(builtins)}
    return {name: Helper(text, uses & outer) for name, (text, uses) in found.items()}


def sentence(reason: str) -> str:
    """The reason for a Condition, as a sentence."""
    helper = catalogue().get(reason)
    return helper.reason if helper else f"{reason[0].upper()}{reason[1:]}."


def needed(names: Iterable[str]) -> set[str]:
    """`names`, and all that the helpers among them mention."""
    found, todo = set(), list(names)
    while todo:
        if (name := todo.pop()) not in found:
            found.add(name)
            todo += catalogue()[name].uses if name in catalogue() else ()
    return found


def preamble(names: set[str], spell: Respell, constants: dict[str, float]) -> str:
    """The imports and helpers that define the `names`, with this module's `constants`.

    `spell` gives each name's spelling, which differs if the listing has taken the name.
    """
    groups = [
        [_import(name, spell) for name in group if name in names] for group in (STANDARD, NUMPY)
    ]
    imports = "\n\n".join("\n".join(group) for group in groups if group)
    texts = {name: helper.text for name, helper in catalogue().items() if name in names}
    for name in constants.keys() & texts.keys():
        texts[name] = f"{name} = {constants[name]!r}  #{texts[name].partition('#')[2]}"
    settings = [_respelled(text, names, spell) for name, text in texts.items() if name.isupper()]
    functions = [_respelled(text, names, spell) for name, text in texts.items() if name.islower()]
    top = "\n\n".join(filter(None, [imports, "\n".join(settings)]))
    return "\n\n\n".join(filter(None, [top, *functions]))


def _import(name: str, spell: Respell) -> str:
    plain = IMPORTS[name].removesuffix(f" as {name}")
    return IMPORTS[name] if spell(name) == name else f"{plain} as {spell(name)}"


def _respelled(text: str, names: set[str], spell: Respell) -> str:
    if all(spell(name) == name for name in names):
        return text
    lines, before = text.splitlines(), ""
    found = []
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.string in names and before != ".":  # an attribute is never respelled
            found.append(token)
        before = token.string
    for token in reversed(found):
        (row, start), (_, end) = token.start, token.end
        lines[row - 1] = lines[row - 1][:start] + spell(token.string) + lines[row - 1][end:]
    return "\n".join(lines)
