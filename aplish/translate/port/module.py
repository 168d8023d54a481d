"""A whole program as the text of a Python module that calls `aplish`."""

import itertools
import textwrap

from ..choosing import Choice
from ..emit.code import Statement, code
from ..emit.layout import Row, lay_out
from ..program import Program
from .context import Context
from .statements import Writer


class Translation:
    """If `is_stepwise`, each step is to be shown alone, so none is merged or split for width.

    Unless `sets_up`, the system variables are taken to have the dialect's values already.
    """

    def __init__(
        self, source: str | Program, is_stepwise: bool = False, sets_up: bool = True
    ) -> None:
        self.program = program = Program.of(source) if isinstance(source, str) else source
        self.context = Context(program, is_stepwise)
        self.scopes, self.names = program.scopes, self.context.names
        writer = Writer(program.main, self.context)
        settings = [
            Statement(
                code(writer.use("quad"), f".{name[1:]} = {value}"), comment="as Dyalog starts"
            )
            for name, value in program.dialect.settings.items()
            if sets_up
        ]
        if sets_up and program.dialect.is_dyalog:
            settings.insert(0, Statement(code('__dialect__ = "dyalog"')))
        statements = settings + writer.block(program.main.body)
        language = "Dyalog APL" if program.dialect.is_dyalog else "APL2"
        self.rows = [Row(f'"""Translated from {language} by aplish."""'), *self._import_rows()]
        gap = 1
        for is_function, run in itertools.groupby(statements, lambda s: s.is_def):
            for block in [[each] for each in run] if is_function else [list(run)]:
                self.rows += [Row("")] * (2 if is_function else gap) + lay_out(
                    block, not is_stepwise
                )
                gap = 2

    @property
    def text(self) -> str:
        return "".join(f"{row.text}\n" for row in self.rows)

    def _import_rows(self) -> list[Row]:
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


def to_python(source: str, *, dialect: Choice = None) -> str:
    """Translate APL text into the text of a Python module."""
    return Translation(Program.of(source, dialect=dialect)).text
