"""A whole program as the text of a Python module that calls `aplish`."""

import itertools
import textwrap
from collections.abc import Iterator
from pathlib import Path

from ..choosing import Choice
from ..emit.code import PythonBlock, simple
from ..emit.layout import Row, lay_out
from ..program import Program
from .context import Context
from .statements import Writer


class Translation:
    """The port of a program. `rows` are the lines of its `text`, with where each came from.

    If `is_stepwise`, each step is to be shown alone, so none is merged or split for width.
    Unless `sets_up`, the system variables are taken to have the dialect's values already.
    """

    def __init__(self, program: Program, is_stepwise: bool = False, sets_up: bool = True) -> None:
        context = Context(program, is_stepwise)
        self.names = context.names
        writer = Writer(program.main, context)
        statements = _setup(writer) if sets_up else []
        statements += writer.block(program.main.body)
        language = "Dyalog APL" if program.dialect.is_dyalog else "APL2"
        self.rows = [Row(f'"""Translated from {language} by aplish."""'), *_import_rows(context)]
        for i, block in enumerate(_blocks(statements)):
            blank_lines = 2 if i or block[0].is_def else 1
            self.rows += [Row("")] * blank_lines + lay_out(block, breaks=not is_stepwise)

    @property
    def text(self) -> str:
        return "".join(f"{row.text}\n" for row in self.rows)


def _setup(writer: Writer) -> PythonBlock:
    dialect = writer.context.dialect
    settings = [
        simple(writer.use("quad"), f".{name[1:]} = {value}", comment="as Dyalog starts")
        for name, value in dialect.settings.items()
    ]
    return [simple('__dialect__ = "dyalog"'), *settings] if dialect.is_dyalog else settings


def _import_rows(context: Context) -> list[Row]:
    # Until the lines are wrapped, \0 stands for a space at which they must not break.
    names = [
        name if (alias := context.names.fresh(name)) == name else f"{name}\0as\0{alias}"
        for name in sorted(context.imports)
    ]
    text = ", ".join(names)
    lines = [f"from aplish import {text}"]
    if len(text) > 80:
        wrapped = textwrap.wrap(f"{text},", 96)
        lines = ["from aplish import (", *(f"    {line}" for line in wrapped), ")"]
    return [Row(line.replace("\0", " ")) for line in ["", *lines]] if names else []


def _blocks(statements: PythonBlock) -> Iterator[PythonBlock]:
    """Each `def` by itself, and each run of other statements together."""
    for is_def, run in itertools.groupby(statements, lambda statement: statement.is_def):
        together = list(run)
        yield from [[definition] for definition in together] if is_def else [together]


def to_python(source: str | Path, *, dialect: Choice = None) -> str:
    """Translate APL text, a file or a folder into the text of a Python module."""
    return Translation(Program.of(source, dialect=dialect)).text
