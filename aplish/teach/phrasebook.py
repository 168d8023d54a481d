"""The phrasebook, written from the primitives' declarations and the NumPy writer's rules."""

import re
from typing import NamedTuple

import aplish as ap

from ..core.declare import Spec
from ..more import dyalog, events
from ..more.display import boxed
from ..more.selection import BRACKETS
from ..translate.ir import steps
from ..translate.numpy import StepByStep
from ..translate.numpy.write import library
from ..translate.port.module import Translation
from ..translate.program import Program
from ..translate.read.tokens import PLAIN
from ..translate.run.workspace import Workspace

SETUP = "v←3 1 4 1 5 ⋄ b←1 0 1 1 0=1 ⋄ m←2 3⍴⍳6"
INTRODUCTION = f"""# Phrasebook

Every example uses `{SETUP}`. In NumPy, `v` and `m` are integer ndarrays and `b` is a Boolean one.
The NumPy is what [the translator](numpy.md) writes, and a name that NumPy lacks is one of the
[helpers](#helpers) that it adds. `aplish phrasebook` prints this page, and `aplish phrasebook ⍋`
one glyph."""


class Phrase(NamedTuple):
    spec: Spec
    dialect: str
    python: str
    numpy: str  # empty if the example has none
    value: ap.Array

    @classmethod
    def of(cls, spec: Spec, dialect: str) -> "Phrase":
        program = Program.of(SETUP, spec.example, dialect=dialect)
        run = StepByStep(program, idiomatic=False)
        value = Workspace(dialect, observer=run).evaluate(program)
        last = [part for part in program.main.contents if isinstance(part, steps.Step)][-1]
        return cls(spec, dialect, python_for(spec.example, dialect), run.numpy(last), value)

    @property
    def helpers(self) -> list[str]:
        """The functions that the NumPy calls, and that the translator would add to a module."""
        called = re.findall(r"(?<![\w.])(\w+)\(", self.numpy)
        return [name for name in library.catalogue() if name in called]


def sections() -> dict[str, list[tuple[Spec, str]]]:
    """Under each heading, the declarations, each with the dialect of its example."""
    declared = [f for f in vars(ap).values() if hasattr(f, "spec")]
    declared = [f for f in declared if f.spec.example and f.__module__ != events.__name__]
    of_dyalog = [f.spec for f in declared if f.__module__.startswith(dyalog.__name__)]
    specs = sorted([BRACKETS, *(f.spec for f in declared)], key=lambda spec: spec.title)
    apl2 = [(spec, "apl2") for spec in specs if spec not in of_dyalog]
    others = [(spec, "dyalog") for spec in specs if spec in of_dyalog]
    return {
        "Scalar functions": [each for each in apl2 if each[0].kernel],
        "Other functions": [each for each in apl2 if each[0].valence and not each[0].kernel],
        "Operators": [each for each in apl2 if not each[0].valence],
        "Dyalog's own functions": [each for each in others if each[0].valence],
        "Dyalog's own operators": [each for each in others if not each[0].valence],
    }


def python_for(example: str, dialect: str | None = None) -> str:
    """The `aplish` expression for a line of APL, without its comment or the `show(…)` around it."""
    translation = Translation(Program.of(example, dialect=dialect), is_stepwise=True)
    row = translation.rows[-1].text.partition("  # ")[0].strip()
    return row.removeprefix("show(").removesuffix(")") if row.startswith("show(") else row


def phrasebook() -> str:
    lines, used = [INTRODUCTION], set()
    for heading, entries in sections().items():
        lines += ["", f"## {heading}", "", "| Glyph | Name | APL | aplish | NumPy | The trap |"]
        lines.append("| --- " * 6 + "|")
        for spec, dialect in entries:
            phrase = Phrase.of(spec, dialect)
            codes = (spec.glyph, spec.example, phrase.python, phrase.numpy)
            glyph, *examples = (_as_code(code) if code else "refused" for code in codes)
            name = f"{spec.title} (`{spec.name}`)" if spec.infix else spec.title
            lines.append(_row(glyph, name, *examples, spec.trap))
            used.update(phrase.helpers)
    lines += ["", "## Helpers", "", "| Name | Why it is needed |", "| --- | --- |"]
    lines += [_row(f"`{name}`", library.catalogue()[name].reason) for name in sorted(used)]
    return "\n".join(lines) + "\n"


def _as_code(text: str) -> str:
    return "<br>".join(f"`{line}`" for line in text.splitlines())


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def about(wanted: str) -> str:
    """Each meaning of a glyph, or the primitive of this name, as plain text."""
    key = wanted.strip().translate(PLAIN).casefold()
    found = [
        Phrase.of(spec, dialect)
        for entries in sections().values()
        for spec, dialect in entries
        if key in (spec.glyph.casefold(), spec.name, spec.title.casefold())
    ]
    if not found:
        raise ValueError(f"the phrasebook has no glyph or name {wanted.strip()}")
    return "\n\n".join([f"With {SETUP}", *map(_entry, found)]) + "\n"


def _entry(phrase: Phrase) -> str:
    spec = phrase.spec
    only = " (Dyalog)" if phrase.dialect == "dyalog" else ""
    facts = {
        "APL": spec.example,
        "gives": boxed(phrase.value),
        "aplish": phrase.python,
        "NumPy": phrase.numpy or "refused",
        "trap": spec.trap,
        "with": "\n".join(library.catalogue()[name].text for name in phrase.helpers),
    }
    lines = [f"{spec.glyph}  {spec.title}{only}: {spec.meaning}."]
    for label, text in facts.items():
        for i, line in enumerate(text.splitlines()):
            lines.append(f"   {'' if i else label:8}{line}".rstrip())
    return "\n".join(lines)
