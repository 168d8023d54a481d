"""`apl-cluster stand-in`."""

from argparse import ArgumentParser, Namespace

from ..audit import stand_in


def add_options(parser: ArgumentParser) -> None:
    """This command has none."""


def run(arguments: Namespace) -> int:
    print(stand_in.text(), end="")
    return 0
