"""`aplish check` and `aplish exercise`: hand-written Python against any listing."""

import argparse
import shlex
from collections.abc import Mapping

from ..core.arrays import Value
from . import marks
from .shared import add_dialect, dialect_for, listing_encoding, read_listing_file
from .tables.options import Options


def add_to(check: argparse.ArgumentParser, exercise: argparse.ArgumentParser) -> None:
    for command in (check, exercise):
        command.add_argument("file", help="the listing, or - for standard input")
        command.add_argument("example", help="APL that calls its function, as '2 moving 1.5 4 2 8'")
        command.add_argument(
            "--origin",
            type=int,
            choices=[0, 1],
            default=1,
            help="0 if the port's indices start at 0",
        )
        add_dialect(command)
    marks.add_options(check)
    check.add_argument("--function", metavar="NAME", help="the port's name, if not the APL's")


def run(arguments: argparse.Namespace, data: Mapping[str, Value]) -> int:
    from ..teach.marking.exercise import check
    from ..teach.marking.listing_exercise import Porting
    from ..teach.marking.starter import starter
    from ..teach.marking.worker import FromFile

    exercise = Porting(
        read_listing_file(arguments.file, listing_encoding(arguments)),
        arguments.example,
        origin=arguments.origin,
        dialect=dialect_for(arguments.file, arguments.dialect),
        names=data,
    )
    if arguments.command == "exercise":
        print(starter(exercise, _check_command(arguments)), end="")
        return 0
    name = arguments.function or exercise.name
    return marks.report(
        arguments,
        lambda path: check(exercise, FromFile(path, name), seconds=arguments.seconds),
        [arguments.file, *(binding.partition("=")[2] for binding in arguments.data)],
    )


def _check_command(arguments: argparse.Namespace) -> str:
    words = ["aplish", "check", arguments.file, arguments.example, "this_file.py"]
    words += ["--origin", "0"] if arguments.origin == 0 else []
    words += [word for binding in arguments.data for word in ("--data", binding)]
    for option in ("dialect", *Options._fields):
        if value := getattr(arguments, option):
            words += [f"--{option}"] if value is True else [f"--{option}", value]
    return shlex.join(words)
