"""`apl-cluster exercise`."""

from argparse import ArgumentParser, Namespace

from ..exercises.starter import starter


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("name", help="CKO, Kmean, Class, Forel, fclass or FClassV; or a twin")


def run(arguments: Namespace) -> int:
    print(starter(arguments.name), end="")
    return 0
