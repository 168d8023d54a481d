"""What `verify` and `analyze` share: reading the table, printing JSON and drawing pictures."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from aplish.cli import options
from aplish.cli.files import check_output, source_name, write_whole
from aplish.cli.output import json_text
from aplish.cli.tables.options import Options
from aplish.cli.tables.reader import Table, read_table

from ..analysis.clustering import Analysis
from ..audit import stand_in


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("data", nargs="?", help="a table, or -; else the constructed stand-in")
    options.add_json(parser, "the result")
    parser.add_argument("--plots", metavar="DIR", help="draw four pictures into a folder")
    options.add_table_reading(parser)


def read(arguments: Namespace, *, announce: bool = True) -> tuple[Table, str]:
    """The table, and what to call it. `announce` prints what was read, unless JSON will say so."""
    reading = Options.of(arguments)
    if arguments.data is not None:
        table = read_table(arguments.data, reading, keep_counters=False)
    elif any(reading):
        raise ValueError("the options for reading a table need a file to read")
    else:
        table = Table(stand_in.matrix())
    source = source_name(arguments.data or stand_in.NAME)
    lines = [table.summary(source)]
    if stand_in.is_stand_in(table.values):
        if arguments.data:
            lines.append(f"This is {stand_in.NAME}.")
        lines.append(stand_in.CAVEAT)
        source = f"{stand_in.NAME}, not the handout's data"
    if announce and not arguments.json:
        print(*lines, "", sep="\n", flush=True)
    return table, source


def print_json(fields: dict[str, Any], table: Table, source: str) -> None:
    about_table = {
        "source": source,
        "constructed": stand_in.is_stand_in(table.values),
        "set_aside": table.set_aside,
    }
    print(json_text(about_table | fields))


def plotter(arguments: Namespace) -> Callable[[Analysis, str], None] | None:
    """With --plots, a function that draws an analysis, given the name of its table.

    The folder is made and checked at once, so that a bad one is refused before any work is done.
    """
    if not arguments.plots:
        return None
    from ..analysis import plots  # matplotlib is slow to load

    os.makedirs(arguments.plots, exist_ok=True)
    paths = {name: os.path.join(arguments.plots, name) for name in plots.PICTURES}
    for path in paths.values():
        check_output(path, arguments.data)

    def draw(analysis: Analysis, source: str) -> None:
        for name, path in paths.items():
            write_whole(path, plots.picture(name, analysis, f"Data: {os.path.basename(source)}"))

    return draw
