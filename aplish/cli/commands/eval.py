"""`aplish eval`: the value of an expression."""

from argparse import ArgumentParser, Namespace

from ...translate.program import Program
from ...translate.run.workspace import Workspace
from .. import options
from ..inputs import Tables
from ..running import with_program


def add_options(parser: ArgumentParser) -> None:
    options.add_expression(parser, "APL")
    options.add_dialect(parser)
    options.add_json(parser, "each value")
    options.add_data(parser)


def run(arguments: Namespace) -> int:
    return with_program(arguments, execute, as_json=arguments.json)


def execute(program: Program, tables: Tables) -> None:
    workspace = Workspace(program.dialect)
    workspace.update(tables)
    workspace.run(program)
