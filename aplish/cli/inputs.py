"""Reads what the command line of `aplish` names: the file of APL, and the tables of --data."""

import re
from argparse import Namespace
from pathlib import Path

from ..core.arrays import Value
from ..translate.read.files import Listing
from ..translate.read.tokens import NAME, PLAIN
from .files import check_output, read_text
from .output import tell

Tables = dict[str, Value]  # by the names that the APL knows them by


def read_file(arguments: Namespace, path: str) -> str:
    """The text of a file of APL. If there are tables, --encoding applies only to them."""
    return read_text(path, None if arguments.data else arguments.encoding)


def read_listing(arguments: Namespace) -> Listing:
    """The file or folder of APL. Its dialect is that of --dialect, if that is given."""
    if arguments.file in (None, "-"):
        listing = Listing(read_file(arguments, "-") if arguments.file else "")
    else:
        listing = Listing(Path(arguments.file), lambda path: read_file(arguments, str(path)))
    listing.dialect = arguments.dialect or listing.dialect
    if output := getattr(arguments, "output", None):
        check_output(output, *map(str, listing.paths))
    return listing


def read_tables(arguments: Namespace) -> Tables:
    """Read each `--data name=path`, and say on standard error what was read."""
    if not arguments.data:
        return {}
    from .tables.options import Options
    from .tables.reader import read_table

    tables: Tables = {}
    for binding in arguments.data:
        name, _, path = binding.partition("=")
        name = name.translate(PLAIN)
        if not path or not re.fullmatch(NAME, name) or name in tables:
            raise ValueError(
                f"--data takes a new name and a file, as in s=table.csv, not {binding}"
            )
        table = read_table(path, Options.of(arguments))
        tell(table.summary(path))
        tables[name] = table.values
    return tables


def input_paths(arguments: Namespace) -> list[str]:
    """The files that the command reads, and so must not overwrite."""
    return [arguments.file, *(binding.partition("=")[2] for binding in arguments.data)]
