"""`aplish verify`: replays printed APL, and judges each output.

`verify`, below, chooses the dialect. A text then goes through these modules, in order:

    documents        splits plain text, Markdown or a notebook into passages or cells
    pairing          goes through those, and pairs each input with its output
    layout           tells the lines that were typed from the lines that were printed
    editor           reads a function that is typed, changed or listed in the ∇ editor
    replay           runs each input, and keeps track of the names whose values are in doubt
    touched_names    the names that an input may use or change, even if it cannot be run
    halted_locals    the locals of a function that an error has halted
    disputes         a table of the edge cases on which GNU APL and aplish differ
    strict_apl2      APL2 without aplish's extension of Expand
    outcomes         what an input did when it was run again
    verdicts         judges a printed output against that outcome
    compare_print    compares printed text with arrays, number by number
    print_styles     reads folded lines and boxes, and draws arrays in each interpreter's style
    drawn_functions  reads Dyalog's drawings of a function

To add a transcript form:

- A kind of document, such as HTML or LaTeX: in `documents`, write a function that makes a
  `Document` of the text, and call it from `read_document`.
- A layout of inputs and outputs, such as a `>` prompt: change `layout`, where `prompt_of` finds the
  indent, `read_input` the end of an input, and `end_of_output` the end of its output. It is given
  a passage's lines after Markdown's own margin has been removed.
- A way to print a value: in `print_styles`, add a function to `STYLES` that draws an array in that
  way. New border characters go in the constants at the top, and in `layout.BORDER`. A new way to
  fold long lines goes in `readings`.

Then add a case to `tests/teach/transcripts/test_transcripts.py`.
"""

import re
from collections.abc import Mapping

from ...core.arrays import Value
from ...translate.choosing import HOW_TO_NAME, Choice, named
from ...translate.dialects.apl2 import APL2
from ...translate.dialects.dialect import Dialect
from ...translate.dialects.dyalog import DYALOG
from .documents import read_document
from .outcomes import CONFIRMED, CONTRADICTED, NEEDS_DATA, UNDECIDED, VERDICTS
from .pairing import claims_in
from .replay import SECONDS, Replay
from .strict_apl2 import STRICT_APL2
from .verdicts import Claim

__all__ = ["CONFIRMED", "CONTRADICTED", "NEEDS_DATA", "UNDECIDED", "VERDICTS", "Claim", "verify"]

PRINTED_BY_DYALOG = re.compile(r"(?im)^[^\S\n]*(?:\](?:box|dinput|rows)\b|∧\s*$)|┬")


def verify(
    text: str,
    data: Mapping[str, Value] | None = None,
    *,
    dialect: Choice = None,
    seconds: float = SECONDS,
) -> list[Claim]:
    """A claim for each output of a transcript, a Markdown file or a notebook.

    `data` gives values to names that the text uses. `seconds` is the time for each input.
    """
    if not 0 < seconds < 1e6:
        raise ValueError("the time for an input is a number of seconds above 0 and below 1E6")
    document = read_document(text)

    def read_in(dialect: Dialect) -> tuple[list[Claim], bool]:
        """The claims, and whether there was an input that only Dyalog can read."""
        replay = Replay(STRICT_APL2 if dialect is APL2 else dialect, data or {}, seconds)
        claims = [claim._replace(dialect=dialect.name) for claim in claims_in(document, replay)]
        return claims, replay.needs_dyalog

    if chosen := named(dialect or document.dialect):
        return read_in(chosen)[0]
    as_apl2, needs_dyalog = read_in(APL2)
    needs_dyalog |= bool(PRINTED_BY_DYALOG.search(text))
    if not needs_dyalog and not _inputs(as_apl2, CONTRADICTED):
        return as_apl2
    as_dyalog = read_in(DYALOG)[0]
    if needs_dyalog and len(_inputs(as_dyalog, CONFIRMED)) >= len(_inputs(as_apl2, CONFIRMED)):
        return as_dyalog
    return _unless_dyalog(as_apl2, as_dyalog)


def _unless_dyalog(as_apl2: list[Claim], as_dyalog: list[Claim]) -> list[Claim]:
    """If no output shows that the text is APL2, what Dyalog would print is not a misprint."""
    if _inputs(as_apl2, CONFIRMED) & _inputs(as_dyalog, CONTRADICTED):
        return as_apl2
    excused = _inputs(as_apl2, CONTRADICTED) & _inputs(as_dyalog, CONFIRMED)
    note = f"it is right in Dyalog, but not in APL2; {HOW_TO_NAME}"
    return [
        c._replace(verdict=UNDECIDED, note=note) if (c.line, c.apl) in excused else c
        for c in as_apl2
    ]


def _inputs(claims: list[Claim], verdict: str) -> set[tuple[int | None, str]]:
    """The line and the APL of each claim that has this verdict."""
    return {(claim.line, claim.apl) for claim in claims if claim.verdict == verdict}
