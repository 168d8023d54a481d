"""`aplish run`: runs a listing as `eval` does, after pointing out what looks wrong in it."""

from argparse import ArgumentParser, Namespace

from ...translate.program import Program
from ...translate.review import review
from .. import options
from ..inputs import Tables
from ..output import note
from ..running import with_program
from .eval import execute


def add_options(parser: ArgumentParser) -> None:
    options.add_listing(parser)
    parser.add_argument("expression", nargs="?", help="APL to run after it, such as a call")
    options.add_dialect(parser)
    options.add_json(parser, "each value")
    options.add_data(parser)


def run(arguments: Namespace) -> int:
    return with_program(arguments, _review_and_execute, as_json=arguments.json)


def _review_and_execute(program: Program, tables: Tables) -> None:
    note(*review(program, tables))
    execute(program, tables)
