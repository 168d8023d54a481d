"""What `translate`, `run`, `eval` and `trace` share: reading a program, and reporting errors."""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence

from ..core.errors import APLError
from ..more.display import RENDER, to_json
from ..translate.choosing import hint_for
from ..translate.program import Program
from ..translate.read.source import Span
from .inputs import Tables, read_listing, read_tables
from .output import counted, json_text, note, tell


def with_program(
    arguments: Namespace, action: Callable[[Program, Tables], object], *, as_json: bool = False
) -> int:
    """Translate the file and then the expression, and pass the result to `action`.

    The exit status is 2 for an APL error in translating, and 1 for an APL error in `action`.
    With `as_json`, each value that the APL shows is printed as JSON, and so is an error.
    """
    if as_json:
        RENDER.set(lambda value: json_text(to_json(value)))
    program = None
    try:
        program = _read_program(arguments)
        action(program, read_tables(arguments))
    except APLError as error:
        if as_json:
            print(json_text({"error": error.name}))
        sys.stdout.flush()
        tell(error)
        if program and (hint := hint_for(error, program)):
            note(hint)
        return 1 if program else 2
    return 0


def _read_program(arguments: Namespace) -> Program:
    """Notes how the dialect was chosen, and each line that cannot be translated."""
    listing = read_listing(arguments)
    program = Program.read(listing.text, arguments.expression or "", dialect=listing.dialect)
    note(*program.notes)
    note_refusals(program.refusals)
    if stop := program.stop:
        note(f"{stop.span.line.place} is outside functions, so a run or an import may stop there")
    return program


def note_refusals(refusals: Sequence[tuple[Span, APLError]], to: str = "") -> None:
    """List what cannot be translated, and count its lines. `to` may name the language."""
    note(*(str(error) for _, error in refusals))
    if lines := {span.line for span, _ in refusals}:
        note(f"{counted(len(lines), 'line')} cannot be translated{to}, and will fail if reached")
