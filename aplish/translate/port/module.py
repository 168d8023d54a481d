"""A whole program as the text of a Python module that calls `aplish`."""

import itertools
import textwrap
from collections.abc import Iterator

from ..choosing import Choice
from ..emit.code import Statement, simple
from ..emit.layout import Row, lay_out
from ..program import Program
from .context import Context
from .statements import Writer


class Translation:
    """The port of a program. `rows` are the lines of its `text`, with where each came from.

    If `is_stepwise`, each step is to be shown alone, so none is merged or split for width.
    Unless `sets_up`, the system variables are taken to have the dialect's values already.
    """

    def __init__(
        self, source: str | Program, is_stepwise: bool = False, sets_up: bool = True
    ) -> None:
        self.program = program = Program.of(source) if isinstance(source, str) else source
        self.context = Context(program, is_stepwise)
        self.names = self.context.names
        writer = Writer(program.main, self.context)
        statements = self._setup(writer) if sets_up else []
        statements += writer.block(program.main.body)
        language = "Dyalog APL" if program.dialect.is_dyalog else "APL2"
        self.rows = [Row(f'"""Translated from {language} by aplish."""'), *self._import_rows()]
        for i, block in enumerate(_blocks(statements)):
            blank_lines = 2 if i or block[0].is_def else 1
            self.rows += [Row("")] * blank_lines + lay_out(block, breaks=not is_stepwise)

    @property
    def text(self) -> str:
        return "".join(f"{row.text}\n" for row in self.rows)

    def _setup(self, writer: Writer) -> list[Statement]:
        dialect = self.program.dialect
        settings = [
            simple(writer.use("quad"), f".{name[1:]} = {value}", comment="as Dyalog starts")
            for name, value in dialect.settings.items()
        ]
        return [simple('__dialect__ = "dyalog"'), *settings] if dialect.is_dyalog else settings

    def _import_rows(self) -> list[Row]:
        # Until the lines are wrapped, \0 stands for a space at which they must not break.
        names = [
            name if (alias := self.names.fresh(name)) == name else f"{name}\0as\0{alias}"
            for name in sorted(self.context.imports)
        ]
        text = ", ".join(names)
        lines = [f"from aplish import {text}"]
        if len(text) > 80:
            wrapped = textwrap.wrap(f"{text},", 96)
            lines = ["from aplish import (", *(f"    {line}" for line in wrapped), ")"]
        return [Row(line.replace("\0", " ")) for line in ["", *lines]] if names else []


def _blocks(statements: list[Statement]) -> Iterator[list[Statement]]:
    """Each `def` by itself, and each run of other statements together."""
    for is_def, run in itertools.groupby(statements, lambda statement: statement.is_def):
        together = list(run)
        yield from [[definition] for definition in together] if is_def else [together]


def to_python(source: str, *, dialect: Choice = None) -> str:
    """Translate APL text into the text of a Python module."""
    return Translation(Program.of(source, dialect=dialect)).text
