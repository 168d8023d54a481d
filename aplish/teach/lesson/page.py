"""Chapters as one file of HTML that needs nothing else."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from importlib import resources
from typing import Any

from ...translate.ir import steps
from .chapter import Chapter
from .font import font_for
from .panes import APLPane, PythonPane
from .slides import Slide
from .words import plain

Panes = dict[str, APLPane | PythonPane]  # by the names that `page.js` has for them

SCRIPTS = ["drawing.js", "fitting.js", "scrolling.js", "page.js", "moving.js"]
ABOUT = (
    "The `aplish` pane is the APL in Python, line for line: `aplish` is a library with a function "
    "for each glyph. The NumPy pane is what a NumPy programmer would write. It gives APL's answer "
    "on this example, but may not on every other."
)


def page(chapters: Sequence[Chapter], title: str, about: str = "") -> str:
    """`about` is added to what the first step of each chapter says of the page."""
    names = _distinct([chapter.name for chapter in chapters])
    data = [_data(chapter, name, about) for chapter, name in zip(chapters, names, strict=True)]
    parts = {
        "title": html.escape(title),
        "style": _asset("page.css"),
        "script": "\n".join(map(_asset, SCRIPTS)),
        # With no < in it, nothing in the data can close its element.
        "data": json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    }
    parts["font"] = font_for("".join(parts.values()))
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], _asset("page.html"))


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _distinct(names: list[str]) -> Iterator[str]:
    """Number the names that come again: moving, moving 2."""
    for i, name in enumerate(names):
        yield f"{name} {names[: i + 1].count(name)}" if name in names[:i] else name


def _data(chapter: Chapter, name: str, about: str) -> dict[str, Any]:
    """A chapter, as `page.js` reads it."""
    panes: Panes = {"apl": chapter.apl, "aplish": chapter.aplish}
    if isinstance(chapter.numpy, PythonPane):
        panes["numpy"] = chapter.numpy
    figures: list[Any] = []
    shown = [_step(slide, panes, figures) for slide in chapter.slides]
    if chapter.last_word:
        title, text, python = chapter.last_word
        first = next((slide for slide in chapter.slides if slide.callee), chapter.slides[0])
        last = Slide(title, text, span=first.span, callee=first.callee)
        shown.append(_step(last, panes, figures) | {"python": python})
    return {
        "name": name,
        "example": chapter.example,
        "purpose": chapter.purpose,
        "about": f"{ABOUT} {about}".strip(),
        "code": {key: pane.lines for key, pane in panes.items()},
        "whyNoNumpy": chapter.numpy if isinstance(chapter.numpy, str) else "",
        "steps": shown,
        "traps": _traps(chapter.slides),
        "figures": figures,
    }


def _step(slide: Slide, panes: Panes, figures: list[Any]) -> dict[str, Any]:
    """A slide's data. Its figure is added to `figures`, unless that is the last one there."""
    if slide.figure and figures[-1:] != [slide.figure]:
        figures.append(slide.figure)
    values = [*slide.given, *filter(None, [slide.result])]
    return {
        "title": slide.title,
        "calls": slide.calls,
        "meaning": slide.meaning,
        "text": slide.text,
        "notation": " ".join(slide.notation),
        "given": [value[:3] for value in slide.given],
        "result": slide.result and slide.result[:3],
        "key": " ".join(dict.fromkeys(line for value in values for line in value.key)),
        "notes": slide.notes,
        "figure": len(figures) - 1 if slide.figure else None,
        "places": {key: pane.place(slide) for key, pane in panes.items()},
    }


def _traps(slides: list[Slide]) -> list[tuple[str, str, int]]:
    """The title and the glyph of each note, with the first step at which it stands."""
    found: dict[tuple[str, str], int] = {}
    for position, slide in enumerate(slides):
        for note in slide.notes:
            found.setdefault((note.title, _glyph(slide.step)), position)
    return [(title, glyph, position) for (title, glyph), position in found.items()]


def _glyph(step: steps.Step | None) -> str:
    if isinstance(step, steps.Apply):
        return plain(step.function.span.text, most=8)
    return "[]" if isinstance(step, steps.Index) else "→"
