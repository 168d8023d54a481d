"""`aplish translate`: a listing as a Python module, on `aplish` or on plain NumPy."""

from argparse import ArgumentParser, Namespace

from ...translate.port.module import Translation
from ...translate.program import Program
from ...translate.review import review
from .. import options
from ..files import check_output, write_whole
from ..inputs import Tables
from ..output import note, tell
from ..running import note_refusals, with_program


def add_options(parser: ArgumentParser) -> None:
    options.add_listing(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="write the module to a file")
    parser.add_argument(
        "--numpy",
        dest="expression",  # so that it is translated after the listing, as for `run`
        metavar="EXAMPLE",
        help="write plain NumPy, for arguments like those in this APL, such as '2 f 1.5 4 2'",
    )
    parser.add_argument(
        "--idiomatic",
        action="store_true",
        help="with --numpy, write what a teacher would, and list where it is not the APL",
    )
    options.add_dialect(parser)
    options.add_data(parser)


def run(arguments: Namespace) -> int:
    def translate(program: Program, tables: Tables) -> None:
        note(*review(program, tables))
        if arguments.expression is None:
            text = Translation(program).text
        else:
            text = _checked_numpy(program, arguments.expression, tables, arguments.idiomatic)
        if arguments.output:
            write_whole(arguments.output, text.encode())
        else:
            print(text, end="")

    if arguments.idiomatic and arguments.expression is None:
        raise ValueError("--idiomatic needs --numpy and an example, such as --numpy 'f 1.5 4 2'")
    if arguments.output:
        check_output(arguments.output, arguments.file)
    return with_program(arguments, translate)


def _checked_numpy(program: Program, example: str, tables: Tables, idiomatic: bool) -> str:
    """The NumPy module. What was checked, and what was left out, goes to standard error."""
    from ...translate.numpy import NumPyModule, check

    module = NumPyModule(program, example, tables, idiomatic)
    for line in check(module):
        tell(f"checked: {line}")
    note_refusals(module.refusals, " to NumPy")
    if module.left_out:
        names = ", ".join(module.left_out)
        note(f"left out, as they are not functions that the example reaches: {names}")
    return module.text
