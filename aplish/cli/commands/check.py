"""`aplish check`: tests hand-written Python against any listing."""

from argparse import ArgumentParser, Namespace

from ...teach.marking.marker import check
from ...teach.marking.worker import FromFile
from .. import marks, options
from ..inputs import input_paths
from .exercise import add_exercise_options, read_exercise


def add_options(parser: ArgumentParser) -> None:
    add_exercise_options(parser)
    marks.add_options(parser)
    parser.add_argument("--function", metavar="NAME", help="the port's name, if not the APL's")
    options.add_data(parser)


def run(arguments: Namespace) -> int:
    exercise = read_exercise(arguments)
    name = arguments.function or exercise.name
    return marks.report(
        arguments,
        lambda path: check(exercise, FromFile(path, name), seconds=arguments.seconds),
        [name, name.removesuffix("_")],
        input_paths(arguments),
        lambda: exercise.strength,
    )
