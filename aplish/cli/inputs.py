"""Reads what the command line of `aplish` names: the file of APL, and the tables of --data."""

import os
import re
from argparse import Namespace

from ..core.arrays import Value
from ..translate.read.listing import with_dels
from ..translate.read.tokens import NAME, PLAIN
from .files import read_text
from .output import tell

ONE_FUNCTION_FILES = (".aplf", ".aplo")  # Dyalog saves these without the ∇ lines
DYALOG_FILES = (*ONE_FUNCTION_FILES, ".apln", ".apls", ".dyalog")

Tables = dict[str, Value]  # by the names that the APL knows them by


def dialect_of(arguments: Namespace) -> str | None:
    """The dialect that --dialect names, or else the one that the file's name implies."""
    is_dyalog_file = arguments.file and arguments.file.lower().endswith(DYALOG_FILES)
    return arguments.dialect or ("dyalog" if is_dyalog_file else None)


def read_file(arguments: Namespace) -> str:
    """The text of the file of APL. If there are tables, --encoding applies only to them."""
    return read_text(arguments.file, None if arguments.data else arguments.encoding)


def read_listing(arguments: Namespace) -> str:
    """The text of the file of APL, with ∇ lines added if its format leaves them out."""
    name, suffix = os.path.splitext(os.path.basename(arguments.file))
    text = read_file(arguments)
    return with_dels(text, name) if suffix.lower() in ONE_FUNCTION_FILES else text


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
