"""`aplish verify`: replays printed APL, and judges each output.

An output is contradicted only if all that it rests on was understood and run. Two words say why it
may not have been. A *doubt* is a reason why a value is not known, as after `x←?6`: then nothing is
decided. An *excuse* is a reason why the printed session may have had another value, as after a call
of a function that is not shown: then a print that agrees is confirmed, and any other is undecided.
A *weak* excuse is for a change that is possible but unlikely. It does not cover one wrong number
among right ones, which is more likely a misprint.

`verify`, below, chooses the dialect. A text then goes through these modules.

Reading:

    documents/       reads plain text, Markdown or a notebook into sections
    pairing          goes through the sections, and pairs each input with its output
    layout           tells the lines that were typed from the lines that were printed
    editor           reads a function that is typed, changed or listed in the ∇ editor

Running:

    replay           runs each input, and notes what can be trusted after it
    attempt          what one input rests on, and what it may have changed
    session          the names, and what the value of each rests on
    touched_names    the names that an input may use or change, even if it cannot be run
    printed_values   reads back the printed value of a random or missing name, to adopt it
    halted_locals    the locals of a function that an error has halted
    disputes         a table of the edge cases on which interpreters and aplish differ
    strict_apl2      APL2 without aplish's extension of Expand
    outcomes         what an input did when it was run again

Judging:

    verdicts         judges a printed output against that outcome
    compare_print    compares printed text with arrays, word by word
    print_styles     reads folded lines and boxes, and draws arrays in each interpreter's style
    prose            the signs that some print is the author's
    drawn_functions  reads Dyalog's drawings of a function
    assumptions      excuses what is right under another dialect, ⎕IO or ⎕ML

To add a transcript form:

- A kind of document, such as HTML or LaTeX: write a function that makes a `Document` of the text,
  as `documents/markdown` does, and call it from `read_document`.
- A layout of inputs and outputs, such as a `>` prompt: change `layout`, where `prompt_of` finds the
  indent, `read_input` the end of an input, and `end_of_output` the end of its output. It is given
  a passage's lines after Markdown's own margin has been removed.
- A way to print a value: in `print_styles`, add a function to `STYLES` that draws an array in that
  way. New border characters go in the constants at the top, and in `layout.BORDER`. A new way to
  fold long lines goes in `readings`.

Then add a case in `tests/teach/transcripts/`.
"""

import re
from collections.abc import Mapping

from ...core.arrays import Value
from ...translate.choosing import Choice, named
from ...translate.dialects.apl2 import APL2
from ...translate.dialects.dyalog import DYALOG
from .assumptions import Assumption, excused, other_forms, other_settings
from .documents import read_document
from .outcomes import ADOPTED, CONFIRMED, CONTRADICTED, NEEDS_DATA, UNDECIDED, VERDICTS
from .pairing import claims_in
from .replay import SECONDS, Replay
from .verdicts import Claim, key_of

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
    given = named(dialect or document.dialect)
    chosen = given or APL2
    replay = Replay(Assumption(chosen), data or {}, seconds)
    claims = list(claims_in(document, replay))

    looks_like_dyalog = replay.needs_dyalog or bool(PRINTED_BY_DYALOG.search(text))
    if not given and (looks_like_dyalog or replay.fails_only_here):
        in_dyalog = Replay(Assumption(DYALOG), data or {}, seconds)
        as_dyalog = list(claims_in(document, in_dyalog))
        by_apl2, by_dyalog = _confirmed(claims), _confirmed(as_dyalog)
        confirms_all_and_more = by_dyalog > by_apl2
        if confirms_all_and_more or (looks_like_dyalog and len(by_apl2) <= len(by_dyalog)):
            chosen, replay, claims = DYALOG, in_dyalog, as_dyalog

    others = list(other_settings(chosen, bool(given), document.is_one_session))
    if any(ADOPTED in claim.basis for claim in claims if claim.verdict == CONTRADICTED):
        others += other_forms(chosen)
    for other in others:
        if any(claim.verdict == CONTRADICTED for claim in claims):
            claims = excused(claims, other, claims_in(document, replay.again(other)))
    claims.sort(key=lambda claim: claim.line or 0)  # a notebook may have run in another order
    return [claim._replace(dialect=chosen.name) for claim in claims]


def _confirmed(claims: list[Claim]) -> set[tuple[int | None, str]]:
    return {key_of(claim) for claim in claims if claim.verdict == CONFIRMED}
