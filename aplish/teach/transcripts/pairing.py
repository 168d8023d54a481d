"""Goes through a document: runs each input, finds its printed output, and has that judged."""

from collections import Counter
from collections.abc import Iterator

from . import editor
from .layout import (
    end_of_output,
    is_code,
    is_prose,
    other_layout,
    prompt_of,
    read_input,
    without_margin,
)
from .outcomes import CONFIRMED, CONTRADICTED, Doubt, Outcome, strongest
from .replay import Replay
from .sections import Cell, Document, Passage
from .touched_names import assignments_in, may_print_text
from .verdicts import PRINT, Claim, is_blank, judge, reports_error


def claims_in(document: Document, replay: Replay) -> Iterator[Claim]:
    for section in document.sections:
        if isinstance(section, Passage):
            yield from _of_passage(section, replay)
        elif isinstance(section, Cell):
            if unseen := section.unseen_before:
                replay.session.excuse(replay.session.workspace, unseen)
                replay.session.excuse(_set_twice(document), unseen._replace(is_slight=False))
            yield from _of_cell(section, replay)
        else:
            replay.pass_over(section.lines, f"after line {section.first - 1}")


def _set_twice(document: Document) -> list[str]:
    """The names that a notebook's own cells would change, if one of them were run again."""
    lines = (line for section in document.sections for line in section.lines)
    counts = Counter(name for name, _ in assignments_in(lines))
    return [name for name, count in counts.items() if count > 1]


def _of_passage(passage: Passage, replay: Replay) -> list[Claim]:
    """A passage in which nothing is printed is a listing. It is run, but it claims nothing."""
    lines = without_margin(passage.lines)
    prompt = prompt_of(lines)
    claims: list[Claim] = []
    start = 0
    while start < len(lines):
        prose, start = start, end_of_output(lines, start, prompt, Outcome(), replay.session.grounds)
        replay.pass_over(lines[prose:start], f"line {passage.first + prose}")
        if start == len(lines):
            break
        number = passage.first + start
        if editor.opens(lines[start]):
            start, listed = _edit(lines, start, number, replay)
            claims += listed
            continue
        line = lines[start]
        apl, below = read_input(lines, start)
        ours = replay.enter(apl)
        start = end_of_output(lines, below, prompt, ours, replay.session.grounds)
        printed = lines[below:start]
        replay.settle(printed, f"line {number}")
        ours.excuse = strongest(
            ours.excuse, other_layout(line, printed, prompt, replay.session.grounds)
        )
        is_input = prompt > 0 or is_code(line, replay.session.grounds) or ours.shown_name
        if is_input and _has_output(printed, ours):
            claims.append(judge(apl, number, printed, ours, is_last=start == len(lines)))
        if not (ours.shown or reports_error(printed, ours)):
            replay.pass_over(printed, f"after line {number}")
    is_listing = (passage.is_block or not prompt) and not any(claim.printed for claim in claims)
    return [claim for claim in claims if claim.verdict == CONFIRMED or not is_listing]


def _edit(lines: list[str], start: int, number: int, replay: Replay) -> tuple[int, list[Claim]]:
    """Define the function that is edited at `start`, and give the index of the line after it.

    If the lines only list a function that is already defined, they are an output, and get a claim.
    """
    asked = editor.listing_request(lines[start])
    function, end = editor.read(lines, start + bool(asked), replay.session.listings)
    if asked in replay.session.listings:
        return end, [
            _of_listing(lines[start].strip(), number, function, replay.session.listings[asked])
        ]
    if function:
        replay.enter(editor.with_dels(function))
        replay.settle([], f"line {number}")
    return end, []


def _of_listing(apl: str, line: int, printed: list[str], known: list[str]) -> Claim:
    number = editor.first_difference(printed, known)
    verdict = CONFIRMED if number is None else CONTRADICTED
    note = "" if number is None else f"line [{number}] differs"
    return Claim(apl, "\n".join(printed), "\n".join(known), verdict, PRINT, note, line)


def _of_cell(cell: Cell, replay: Replay) -> list[Claim]:
    """Pair the outputs with the inputs that print. If the counts differ, the cell is one claim."""
    inputs = list(_inputs(cell))
    can_pair = sum(may_print_text(apl) for apl, _ in inputs) == len(cell.outputs)
    outputs = iter(cell.outputs)
    printed = next(outputs, [])
    outcomes, printing, claims = [], [], []
    for apl, number in inputs:
        place = f"{'line' if cell.is_block else 'cell'} {number}"
        ours = replay.enter(apl)
        outcomes.append(ours)
        failed = bool(ours.error) and reports_error(printed, ours)
        has_output = ours.prints or failed or (ours.error and not ours.doubt)
        replay.settle(printed if has_output else [], place, is_whole=can_pair)
        replay.session.drop_halted()  # a notebook keeps no function halted
        if has_output:
            printing.append(number)
            if not ours.is_housekeeping:
                claims.append(judge(apl, number, printed, ours, is_last=cell.is_block))
            printed = next(outputs, [])
    if len(printing) == len(cell.outputs):
        return claims
    if not cell.outputs:
        return []
    ours = Outcome.of_all(outcomes)
    if cell.is_block and len(printing) > 1:
        some = Doubt("the block may show only some of the outputs", is_slight=True)
        ours.excuse = strongest(ours.excuse, some)
    printed = [line for output in cell.outputs for line in output]
    return [judge("\n".join(cell.lines).strip(), cell.first, printed, ours, is_last=cell.is_block)]


def _inputs(cell: Cell) -> Iterator[tuple[str, int]]:
    """Each input, with the number of its line or its cell."""
    start = 0
    while start < len(cell.lines):
        number = cell.first + start if cell.is_block else cell.first
        if editor.opens(cell.lines[start]):
            function, start = editor.read(cell.lines, start, {})
            yield editor.with_dels(function), number
        else:
            apl, start = read_input(cell.lines, start)
            yield apl, number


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
