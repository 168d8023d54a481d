"""Runs one command of `aplish` or of `apl-cluster`, and imports none of the others.

Each command is a module with two functions. `add_options(parser)` declares its options, and
`run(arguments)` does the work and returns the exit status.
"""

import atexit
import contextvars
import gc
import importlib
import os
import sys
from argparse import ArgumentParser, Namespace
from typing import NoReturn

from .output import tell


class Parser(ArgumentParser):
    """Reports a mistake in one line, where argparse would print the whole usage."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def dispatch(
    program: str, description: str, commands: dict[str, str], package: str, words: list[str]
) -> int:
    """Run the command line `words`, and return the exit status.

    `commands` holds each command's name and summary. Their modules are in `package`.
    """
    atexit.register(gc.freeze)  # spares Python a last search for garbage, a tenth of a short run
    parser = Parser(prog=program, description=description)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    chosen = next((word for word in words if word in commands), None)
    for name, summary in commands.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = importlib.import_module(f"{package}.{name.replace('-', '_')}")
            module.add_options(subparser)
            subparser.set_defaults(run=module.run)
    return _run(program, parser.parse_args(words))


def _run(program: str, arguments: Namespace) -> int:
    """Bad input gives one line on standard error, and the status 2."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # APL's glyphs fit no other encoding
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # In a copy of the context, so that a setting such as ⎕IO←0 ends with the command.
        status: int = contextvars.copy_context().run(arguments.run, arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt as interrupt:
        for note in getattr(interrupt, "__notes__", []):
            tell(note)
        return 130
    except BrokenPipeError:
        # Python flushes standard output when it exits, and that would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        message = "WS FULL: out of memory"
    except ValueError as error:
        message = str(error)
    tell(f"{program}: {message}")
    return 2
