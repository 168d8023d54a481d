"""`aplish trace`: each step of an expression, or of a listing."""

import os
from argparse import ArgumentParser, Namespace

from ...teach.tracer import trace
from .. import options
from ..running import with_program


def add_options(parser: ArgumentParser) -> None:
    options.add_expression(parser, "APL, or a listing")
    options.add_dialect(parser)
    options.add_data(parser)


def run(arguments: Namespace) -> int:
    if not arguments.file and os.path.isfile(arguments.expression):
        arguments.file, arguments.expression = arguments.expression, None
    return with_program(arguments, trace)
