"""`aplish exercise`: a starter file for a port of any listing."""

import shlex
from argparse import ArgumentParser, Namespace

from ...teach.marking.listing_exercise import Porting
from ...teach.marking.starter import starter
from .. import options
from ..inputs import read_listing, read_tables
from ..running import note_refusals
from ..tables.options import Options


def add_options(parser: ArgumentParser) -> None:
    add_exercise_options(parser)
    options.add_data(parser)


def run(arguments: Namespace) -> int:
    print(starter(read_exercise(arguments), _check_command(arguments)), end="")
    return 0


def add_exercise_options(parser: ArgumentParser) -> None:
    """The options that define an exercise, here and in `aplish check`."""
    parser.add_argument("file", help="the listing, a folder of them, or - for standard input")
    parser.add_argument(
        "example", help="APL that calls its function, as '2 moving 1.5 4 2 8'; join several with ⋄"
    )
    parser.add_argument(
        "--given",
        action="append",
        default=[],
        metavar="APL",
        help="a condition on the arguments, such as 'v≥0'; only inputs that meet it are tried",
    )
    parser.add_argument(
        "--origin", type=int, choices=[0, 1], default=1, help="0 if the port's indices start at 0"
    )
    options.add_dialect(parser)


def read_exercise(arguments: Namespace) -> Porting:
    tables = read_tables(arguments)
    listing = read_listing(arguments)
    exercise = Porting(
        listing.text,
        arguments.example,
        origin=arguments.origin,
        given=arguments.given,
        dialect=listing.dialect,
        names=tables,
    )
    note_refusals(exercise.apl.program.refusals)
    return exercise


def _check_command(arguments: Namespace) -> str:
    """The command that marks this exercise, for the starter file to show."""
    words = ["aplish", "check", arguments.file, arguments.example, "this_file.py"]
    if arguments.origin == 0:
        words += ["--origin", "0"]
    for condition in arguments.given:
        words += ["--given", condition]
    for binding in arguments.data:
        words += ["--data", binding]
    for option in ("dialect", *Options._fields):
        if value := getattr(arguments, option):
            words += [f"--{option}"] if value is True else [f"--{option}", value]
    return shlex.join(words)
