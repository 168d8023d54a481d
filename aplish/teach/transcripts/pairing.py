"""Goes through a document: runs each input, finds its printed output, and has that judged."""

from collections.abc import Iterator

from . import editor
from .documents import Cell, Document, Passage
from .layout import end_of_output, is_prose, prompt_of, read_input, without_margin
from .outcomes import CONFIRMED, CONTRADICTED, Outcome
from .replay import Replay
from .verdicts import Claim, is_blank, judge, reports_error


def claims_in(document: Document, replay: Replay) -> Iterator[Claim]:
    for section in document.sections:
        if isinstance(section, Cell):
            yield from _of_cell(section, replay)
        else:
            yield from _of_passage(section, replay)


def _of_passage(passage: Passage, replay: Replay) -> Iterator[Claim]:
    lines = without_margin(passage.lines)
    prompt = prompt_of(lines)
    start = end_of_output(lines, 0, prompt, Outcome())  # pass over any prose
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
        replay.settle(reports_error(printed, ours), f"line {number}")
        if _has_output(printed, ours):
            yield judge(apl, number, printed, ours, is_last=start == len(lines))


def _edit(lines: list[str], start: int, number: int, replay: Replay) -> tuple[int, list[Claim]]:
    """Define the function that is edited at `start`, and give the index of the line after it.

    If the lines only list a function that is already defined, they are an output, and get a claim.
    """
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
    """Pair the outputs with the inputs that print. If the counts differ, the cell is one claim."""
    inputs, outputs = _printing_inputs(cell, replay), cell.outputs
    if outputs and len(inputs) != len(outputs):
        inputs = [("\n".join(cell.lines).strip(), Outcome.of_all([ours for _, ours in inputs]))]
        outputs = [[line for output in outputs for line in output]]
    for (apl, ours), printed in zip(inputs, outputs, strict=False):
        if not ours.is_housekeeping:
            yield judge(apl, cell.number, printed, ours)


def _printing_inputs(cell: Cell, replay: Replay) -> list[tuple[str, Outcome]]:
    """Run a cell, and give those of its inputs that should have an output."""
    failures = [reports_error(output, Outcome()) for output in cell.outputs]
    inputs: list[tuple[str, Outcome]] = []
    start = 0
    while start < len(cell.lines):
        if editor.opens(cell.lines[start]):
            start = _edit(cell.lines, start, cell.number, replay)[0]
            continue
        apl, start = read_input(cell.lines, start)
        ours = replay.enter(apl)
        next_output_is_error = len(inputs) < len(failures) and failures[len(inputs)]
        failed = bool(ours.prints or ours.error) and next_output_is_error
        replay.settle(failed, f"cell {cell.number}")
        replay.drop_halted()  # a notebook keeps no function halted
        if ours.prints or failed or (ours.error and not ours.doubt):
            inputs.append((apl, ours))
    return inputs


def _has_output(printed: list[str], ours: Outcome) -> bool:
    """Whether there is anything to judge. Words below an input that prints nothing are prose."""
    if ours.is_housekeeping:
        return False
    failed = ours.error and ours.error.name != "SYNTAX ERROR"  # that may be indented prose
    if (ours.shown or failed) and not ours.doubt:
        return True
    if reports_error(printed, ours):
        return True
    if ours.prints:
        return not is_blank(printed)
    return not is_prose(printed)
