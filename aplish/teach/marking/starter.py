"""The file from which a student starts to port a listing."""

import textwrap
from typing import Any

import numpy as np

from ...translate.read.listing import FILE_MARK
from .cases import Leeway
from .listing_exercise import Porting
from .verdict import shown

PROMISES = {
    Leeway.MAY_REFUSE: "Hard inputs are marked apart. You may refuse these, by raise or assert:",
    Leeway.MAY_FAIL: "On these hard ones, you may give NaN or raise any error:",
}
KINDS = {"i": "integers", "f": "floats", "U": "characters"}


def starter(exercise: Porting, command: str) -> str:
    """The file's text. `command` is the command line that tests it."""
    origin = 0 if exercise.recount else exercise.apl.origin
    notes = [
        f"Translate {exercise.apl.name} into Python, counting indices from {origin}. To test it:",
        f"    {command}",
        "",
        *_listing(exercise).strip("\r\n").splitlines(),
        "",
        *(line for text in _what_is_tried(exercise) for line in textwrap.wrap(text, 96)),
    ]
    given = exercise.for_port(exercise.example.arguments)
    lines = [f"{name}: {_kind(a)}" for name, a in zip(exercise.names, given, strict=True)]
    docstring = "\n    ".join(lines or ["It takes no arguments."])
    if len(lines) > 1:
        docstring += "\n    "
    example = f"For {', '.join(map(shown, given))}" if given else "Each time"
    return f'''\
{_comment(notes)}

import numpy as np


def {exercise.name}({", ".join(exercise.names)}):
    """{docstring}"""
    {_comment([f"{example}, it returns {shown(exercise.example.expected)}"])}
    raise NotImplementedError("write your translation here")
'''


def _listing(exercise: Porting) -> str:
    """The APL. Of a folder, only the arrays and the files whose functions were called."""
    program = exercise.apl.program
    reached = program.effects.calls
    called = {"", *(line.origin.file for name, line in program.texts if name in reached)}
    unmarked, *marked = FILE_MARK.split(exercise.apl.source)
    files = zip(marked[1::3], marked[2::3], strict=True)  # each mark gave a row, a name and a text
    shown = (f"⍝ {name}{text}" for name, text in files if name in called or name.endswith(".apla"))
    return unmarked + "".join(shown)


def _what_is_tried(exercise: Porting) -> list[str]:
    ordinary = sum(case.is_ordinary for case in exercise.cases)
    texts = [
        f"Ordinary inputs, {ordinary} of them, have the example's ranks and kinds, "
        "but other sizes and values."
    ]
    texts += [f"Every input meets {condition}." for condition in exercise.conditions]
    hardships = dict.fromkeys(case.hardship for case in exercise.cases if not case.is_ordinary)
    for leeway, promise in PROMISES.items():
        if titles := [h.title for h in hardships if h and h.leeway is leeway]:
            texts.append(f"{promise} {'; '.join(titles)}.")
    return texts


def _kind(value: Any) -> str:
    if not isinstance(value, np.ndarray):
        return {int: "an int", float: "a float", str: "a str", list: "a list"}[type(value)]
    return f"a {value.ndim}-D array of {KINDS[value.dtype.kind]}"


def _comment(lines: list[str]) -> str:
    """Lines as a Python comment, made safe whatever the listing holds.

    No character may end the comment early, and its first two lines may not declare an encoding.
    """
    visible = ["".join(c if c.isprintable() else " " for c in line) for line in lines]
    for i, line in enumerate(visible[:2]):
        visible[i] = line.replace("coding:", "coding'':").replace("coding=", "coding''=")
    return "\n".join(f"# {line}".rstrip() for line in visible)
