"""A function's arguments, as the docstring of an idiomatic module shows them."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from ..trials.arguments import Arrays
from .checking import as_python
from .known.forms import Form
from .write.argument_checks import LIMITS
from .write.versions import Version

KINDS = {bool: "Boolean", int: "integer", float: "float", str: "character"}


def signature(name: str, version: Version) -> str:
    """What a function takes. Nothing in its code checks that."""
    pairs = zip(version.parameters, version.arguments, strict=True)
    return f"{name} takes {' and '.join(f'{p} ({_in_words(form)})' for p, form in pairs)}."


def _in_words(form: Form) -> str:
    if form.regular:
        kind = KINDS[form.leaf.kind]
        limit = "".join(f" below 10**{n}" for n in LIMITS if form.leaf.high == 10**n)
        return (f"{len(form.axes)}-d array of {kind}s" if form.axes else kind) + limit
    if form.is_str:
        return "str"
    if form.is_record:
        return "SimpleNamespace"
    inner = [_in_words(each) for each in form.inner]
    return " or ".join(inner) if form.either else f"list of {', '.join(inner) or 'rows'}"


def as_call(name: str, version: Version, arguments: Arrays) -> str:
    """Python that calls the function on these arguments."""
    pairs = zip(arguments, version.arguments, strict=True)
    return f"{name}({', '.join(_literal(as_python(*pair, strings=True)) for pair in pairs)})"


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, SimpleNamespace):
        fields = (f"{name}={_literal(x)}" for name, x in vars(value).items())
        return f"SimpleNamespace({', '.join(fields)})"
    if not isinstance(value, np.ndarray):
        return repr(value)
    if not value.size:
        return f"np.empty({value.shape}, {str(value.dtype)!r})"
    return f"np.array({value.tolist()})"
