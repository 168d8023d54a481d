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
from ...translate.choosing import Choice, named
from ...translate.dialects.apl2 import APL2
from ...translate.dialects.dyalog import DYALOG
from .assumptions import Assumption, excused, others
from .documents import read_document
from .outcomes import CONFIRMED, CONTRADICTED, NEEDS_DATA, UNDECIDED, VERDICTS
from .pairing import claims_in
from .replay import SECONDS, Replay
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

    def replay(assumed: Assumption) -> Replay:
        return Replay(assumed, data or {}, seconds)

    given = named(dialect or document.dialect)
    chosen = given or APL2
    first = replay(Assumption(chosen))
    claims = list(claims_in(document, first))
    has_sign = first.needs_dyalog or bool(PRINTED_BY_DYALOG.search(text))
    if not given and (has_sign or first.fails_only_here):
        as_dyalog = list(claims_in(document, replay(Assumption(DYALOG))))
        ours, theirs = _confirmed(claims), _confirmed(as_dyalog)
        if ours < theirs or (has_sign and len(ours) <= len(theirs)):
            chosen, claims = DYALOG, as_dyalog
    for other in others(chosen, bool(given), claims):
        if any(claim.verdict == CONTRADICTED for claim in claims):
            claims = excused(claims, other, claims_in(document, replay(other)), document.is_book)
    return [c._replace(dialect=chosen.name) for c in sorted(claims, key=lambda c: c.line or 0)]


def _confirmed(claims: list[Claim]) -> set[tuple[int | None, str]]:
    return {(claim.line, claim.apl) for claim in claims if claim.verdict == CONFIRMED}
