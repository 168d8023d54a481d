"""`aplish phrasebook`: each glyph with its Python and its NumPy."""

from argparse import ArgumentParser, Namespace

from ...teach.phrasebook import about, phrasebook


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("glyph", nargs="?", help="show just this glyph, or this primitive")


def run(arguments: Namespace) -> int:
    print(about(arguments.glyph) if arguments.glyph else phrasebook(), end="")
    return 0
