"""`apl-cluster lesson`."""

from argparse import ArgumentParser, Namespace

from aplish.cli import options
from aplish.cli.files import check_output, write_page

from .. import lesson


def add_options(parser: ArgumentParser) -> None:
    options.add_page(parser, title="From APL to Python")


def run(arguments: Namespace) -> int:
    check_output(arguments.output)
    write_page(arguments.output, lesson.page(arguments.title))
    return 0
