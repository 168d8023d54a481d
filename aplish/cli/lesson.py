"""`aplish lesson`: a page that steps through a call."""

import argparse
import os
import sys
from collections.abc import Mapping

from ..core.arrays import Value
from ..core.errors import APLError
from .shared import (
    add_dialect,
    add_seconds,
    check_output,
    dialect_for,
    listing_encoding,
    read_listing_file,
    write_whole,
)


def add_to(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", help="APL text, or - for standard input")
    command.add_argument(
        "examples",
        nargs="+",
        metavar="example",
        help="APL to step through, such as '2 f 1.5 4 2', or '' for the file's own lines",
    )
    add_page_options(command, title=None)
    add_seconds(command, "run", default=10)
    add_dialect(command)


def add_page_options(command: argparse.ArgumentParser, title: str | None) -> None:
    command.add_argument(
        "-o",
        "--output",
        default="lesson.html",
        metavar="FILE",
        help="the page (default: lesson.html)",
    )
    command.add_argument("--title", default=title, help="the page's heading")


def run(arguments: argparse.Namespace, data: Mapping[str, Value]) -> int:
    from ..teach.lesson import chapter, page

    tables = [binding.partition("=")[2] for binding in arguments.data]
    check_output(arguments.output, [arguments.file, *tables])
    listing = read_listing_file(arguments.file, listing_encoding(arguments))
    dialect = dialect_for(arguments.file, arguments.dialect)
    try:
        chapters = [
            chapter(listing, example, data, dialect=dialect, seconds=arguments.seconds)
            for example in arguments.examples
        ]
    except APLError as error:
        print(error, file=sys.stderr)
        return 2
    for note in dict.fromkeys(note for each in chapters for note in each.program.notes):
        print(f"note: {note}", file=sys.stderr)
    for each in chapters:
        if each.trouble:
            print(f"{each.name} ends early. {each.trouble}", file=sys.stderr)
        elif isinstance(each.numpy, str):
            print(f"note: {each.name} has no NumPy pane: {each.numpy}", file=sys.stderr)
    name = "An APL listing" if arguments.file == "-" else os.path.basename(arguments.file)
    write_page(arguments.output, page(chapters, arguments.title or f"{name}, step by step"))
    return int(any(each.trouble for each in chapters))


def write_page(path: str, text: str) -> None:
    write_whole(path, text.encode(errors="replace"))
    print(f"Wrote {path}. Open it in a browser; it needs no network.")
