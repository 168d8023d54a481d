"""`aplish lesson`: a page that steps through a call."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import APLError
from ...teach import lesson
from .. import options
from ..files import check_output, write_page
from ..inputs import input_paths, read_listing, read_tables
from ..output import note, tell
from ..running import note_refusals


def add_options(parser: ArgumentParser) -> None:
    options.add_listing(parser)
    parser.add_argument(
        "examples",
        nargs="+",
        metavar="example",
        help="APL to step through, such as '2 f 1.5 4 2', or '' for the file's own lines",
    )
    options.add_page(parser, title=None)
    options.add_seconds(parser, "run", default=10)
    options.add_dialect(parser)
    options.add_data(parser)


def run(arguments: Namespace) -> int:
    tables = read_tables(arguments)
    check_output(arguments.output, *input_paths(arguments))
    try:
        listing = read_listing(arguments)
        text, dialect = listing.text, listing.dialect
        chapters = [
            lesson.chapter(text, example, tables, dialect=dialect, seconds=arguments.seconds)
            for example in arguments.examples
        ]
    except APLError as error:
        tell(error)
        return 2
    remarks = [remark for chapter in chapters for remark in chapter.program.notes]
    note(*dict.fromkeys(remarks))  # each of them once
    note_refusals(chapters[0].program.refusals)
    for chapter in chapters:
        if chapter.trouble:
            tell(f"{chapter.name} ends early. {chapter.trouble}")
        elif isinstance(chapter.numpy, str):
            note(f"{chapter.name} has no NumPy pane: {chapter.numpy}")
    name = "An APL listing" if arguments.file == "-" else Path(arguments.file).absolute().name
    write_page(arguments.output, lesson.page(chapters, arguments.title or f"{name}, step by step"))
    return int(any(chapter.trouble for chapter in chapters))
