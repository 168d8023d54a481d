"""Goes through a document: runs each input, finds its output, and has that judged."""

import re
from collections.abc import Iterator, Mapping

from ...core.arrays import Value
from ...translate.choosing import HOW_TO_NAME, Choice, named
from ...translate.dialects.apl2 import APL2
from ...translate.dialects.dialect import Dialect
from ...translate.dialects.dyalog import DYALOG
from . import editor
from .documents import Cell, Passage, read_document
from .layout import end_of_output, is_prose, prompt_of, read_input, without_margin
from .replay import SECONDS, Replay
from .strict_apl2 import STRICT_APL2
from .verdicts import CONFIRMED, CONTRADICTED, UNDECIDED, Claim, Outcome, judge, split_report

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
        replay = Replay(STRICT_APL2 if dialect is APL2 else dialect, data or {}, seconds)
        claims = [claim for piece in document.pieces for claim in _of_piece(piece, replay)]
        return [claim._replace(dialect=dialect.name) for claim in claims], replay.needs_dyalog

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
    open_ = _inputs(as_apl2, CONTRADICTED) & _inputs(as_dyalog, CONFIRMED)
    note = f"it is right in Dyalog, but not in APL2; {HOW_TO_NAME}"
    return [
        claim._replace(verdict=UNDECIDED, note=note) if (claim.line, claim.apl) in open_ else claim
        for claim in as_apl2
    ]


def _inputs(claims: list[Claim], verdict: str) -> set[tuple[int | None, str]]:
    return {(claim.line, claim.apl) for claim in claims if claim.verdict == verdict}


def _of_piece(piece: Passage | Cell, replay: Replay) -> Iterator[Claim]:
    return _of_cell(piece, replay) if isinstance(piece, Cell) else _of_passage(piece, replay)


def _of_passage(passage: Passage, replay: Replay) -> Iterator[Claim]:
    lines = without_margin(passage.lines)
    prompt = prompt_of(lines)
    start = end_of_output(lines, 0, prompt, Outcome())
    while start < len(lines):
        number = passage.first + start
        if editor.opens(lines[start]):
            start, claims = _edit(lines, start, number, replay)
            yield from claims
            start = end_of_output(lines, start, prompt, Outcome())
            continue
        apl, below = read_input(lines, start)
        ours = replay.enter(apl)
        start = end_of_output(lines, below, prompt, ours)
        printed = lines[below:start]
        replay.settle(bool(split_report(printed, ours)[1]), f"line {number}")
        if _has_output(printed, ours):
            yield judge(apl, number, printed, ours, last=start == len(lines))


def _edit(lines: list[str], start: int, number: int, replay: Replay) -> tuple[int, list[Claim]]:
    """Take a function from the editor. A listing of one that is known is an output, to judge."""
    asked = editor.listing_request(lines[start])
    function, end = editor.read(lines, start + bool(asked), replay.listings)
    if asked in replay.listings:
        return end, [_of_listing(lines[start].strip(), number, function, replay.listings[asked])]
    if function:
        replay.enter("\n".join([f"∇{function[0]}", *function[1:], "∇"]))
        replay.settle(False, f"line {number}")
    return end, []


def _of_listing(apl: str, line: int, printed: list[str], known: list[str]) -> Claim:
    number = editor.first_difference(printed, known)
    verdict = CONFIRMED if number is None else CONTRADICTED
    note = "" if number is None else f"line [{number}] differs"
    return Claim(apl, "\n".join(printed), "\n".join(known), verdict, "printed output", note, line)


def _of_cell(cell: Cell, replay: Replay) -> Iterator[Claim]:
    """Each output goes with an input that prints. Failing that, the cell is one claim."""
    inputs, outputs = _printing_inputs(cell, replay), cell.outputs
    if outputs and len(inputs) != len(outputs):
        inputs = [("\n".join(cell.lines).strip(), Outcome.of_all([ours for _, ours in inputs]))]
        outputs = [[line for output in outputs for line in output]]
    for (apl, ours), printed in zip(inputs, outputs, strict=False):
        if not ours.is_housekeeping:
            yield judge(apl, cell.number, printed, ours)


def _printing_inputs(cell: Cell, replay: Replay) -> list[tuple[str, Outcome]]:
    """Run a cell. A notebook keeps no function halted."""
    failures = [bool(split_report(output, Outcome())[1]) for output in cell.outputs]
    inputs: list[tuple[str, Outcome]] = []
    start = 0
    while start < len(cell.lines):
        if editor.opens(cell.lines[start]):
            start = _edit(cell.lines, start, cell.number, replay)[0]
            continue
        apl, start = read_input(cell.lines, start)
        ours = replay.enter(apl)
        failed = bool(ours.prints or ours.error) and any(failures[len(inputs) :][:1])
        replay.settle(failed, f"cell {cell.number}")
        replay.drop_halted()
        if ours.prints or failed or (ours.error and not ours.doubt):
            inputs.append((apl, ours))
    return inputs


def _has_output(printed: list[str], ours: Outcome) -> bool:
    """Whether there is anything to judge. Words below an input that prints nothing are prose."""
    if ours.is_housekeeping:
        return False
    failed = ours.error and ours.error.name != "SYNTAX ERROR"  # which indented prose gives
    if (ours.shown or failed) and not ours.doubt:
        return True
    if split_report(printed, ours)[1]:
        return True
    if ours.prints:
        return bool("".join(printed).strip())
    return not is_prose(printed)
