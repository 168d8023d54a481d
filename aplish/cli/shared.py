"""What both commands do alike: report failure in one line, write files whole, show progress."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

if TYPE_CHECKING:
    from ..translate.program import Program

T = TypeVar("T")

DYALOG_FILES = (".aplf", ".aplo", ".apln", ".apls", ".dyalog")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def run_command(name: str, command: Callable[[], int]) -> int:
    """Run `command`, and give the exit status. Bad input is one line and status 2."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # APL's glyphs fit no other encoding
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = command()
        sys.stdout.flush()
        return status
    except KeyboardInterrupt as interrupt:
        for note in getattr(interrupt, "__notes__", []):
            print(note, file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would complain
        return 141
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        message = "WS FULL: out of memory"
    except ValueError as error:
        message = str(error)
    print(f"{name}: {message}", file=sys.stderr)
    return 2


def add_command(commands: Any, name: str, summary: str) -> argparse.ArgumentParser:
    """A subcommand, whose own help starts with its line from the list of commands."""
    command: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    return command


def add_seconds(parser: argparse.ArgumentParser, what: str, default: float) -> None:
    summary = f"the time that one {what} may take (default: {default:g})"
    parser.add_argument("--seconds", type=seconds, default=default, help=summary)


def seconds(text: str) -> float:
    if not 0 < float(text) < 10**6:
        raise argparse.ArgumentTypeError("it must be above 0 and below 1,000,000")
    return float(text)


def add_dialect(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dialect",
        choices=["apl2", "dyalog"],
        help="which APL it is (default: told from the text)",
    )


def dialect_for(path: str | None, chosen: str | None) -> str | None:
    """The dialect that --dialect names, or else the one that the file's name tells."""
    return chosen or ("dyalog" if path and path.lower().endswith(DYALOG_FILES) else None)


def read_program(
    path: str | None, expression: str | None, dialect: str | None, encoding: str | None
) -> "Program":
    """A listing and then APL that uses it, translated. `dialect` is the value of --dialect.

    How the dialect was chosen, and each function that cannot be translated, go to standard error.
    """
    from ..translate.program import Program

    listing = "" if path is None else read_listing_file(path, encoding)
    program = Program.read(listing, expression or "", dialect=dialect_for(path, dialect))
    for note in program.notes:
        print(f"note: {note}", file=sys.stderr)
    for f in program.functions:
        for error in f.errors:
            print(
                f"note: {f.title or 'a function'} fails if it is called: {error}", file=sys.stderr
            )
    return program


def listing_encoding(arguments: argparse.Namespace) -> str | None:
    """--encoding names that of the tables. Only if there are none is it the listing's."""
    return None if arguments.data else arguments.encoding


def read_listing_file(path: str, encoding: str | None) -> str:
    """The text of a file of APL, as a listing."""
    from ..translate.read.listing import with_dels
    from .tables.files import read_text

    name, suffix = os.path.splitext(os.path.basename(path))
    text = read_text(path, encoding)
    return with_dels(text, name) if suffix.lower() in (".aplf", ".aplo") else text


def check_output(path: str, inputs: Iterable[str | None]) -> None:
    """Refuse, before any work is done, an output that is an input or that cannot be written."""
    for given in filter(None, inputs):
        source = sys.stdin.fileno() if given == "-" else given
        if os.path.exists(path) and os.path.exists(source) and os.path.samefile(path, source):
            raise ValueError(f"{path} is an input, and will not be overwritten; name another file")
    if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
        raise ValueError(f"{path} cannot be written: it is a folder, or its folder does not exist")


def write_whole(path: str, content: bytes) -> None:
    """Write a file so that it is either complete or as it was before."""
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe
        with open(path, "wb") as file:
            file.write(content)
        return
    path = os.path.realpath(path)
    draft = f"{path}.{os.getpid()}.part"
    try:
        with open(draft, "xb") as file:
            if os.path.exists(path):
                os.chmod(draft, os.stat(path).st_mode)
            file.write(content)
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def progress(items: Iterable[T], what: str, total: int | None = None) -> Iterable[T]:
    """`items`, with a bar on a terminal if they take more than a second."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, what, total, leave=False, delay=1)
