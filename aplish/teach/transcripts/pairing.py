"""Goes through a document: runs each input, finds its printed output, and has that judged."""

from collections import Counter
from collections.abc import Iterator

from . import editor
from .documents.sections import Cell, Document, Passage, Prose
from .layout import (
    end_of_output,
    is_code,
    is_prose,
    may_be_data,
    other_layout,
    prompt_of,
    read_input,
    without_margin,
)
from .outcomes import CONFIRMED, CONTRADICTED, Outcome, Reason, strongest
from .print_styles import INDENT
from .replay import Replay
from .touched_names import may_print_text, names_set_in
from .verdicts import PRINT, Claim, is_blank, judge, reports_error


def claims_in(document: Document, replay: Replay) -> Iterator[Claim]:
    set_twice = _set_twice(document)
    for section in document.sections:
        if isinstance(section, Passage):
            yield from _of_passage(section, replay)
        elif isinstance(section, Prose):
            replay.session.pass_over(section.lines, f"after line {section.first - 1}")
        else:
            if unseen := section.unseen_before:
                # A cell that was run again can change a name that is set twice. Only one that has
                # been edited or deleted can change the others.
                replay.session.excuse(set_twice, unseen)
                replay.session.excuse(replay.session.workspace, unseen._replace(is_weak=True))
            yield from _of_cell(section, replay)


def _set_twice(document: Document) -> list[str]:
    cells = (section for section in document.sections if isinstance(section, Cell))
    counts = Counter(name for cell in cells for name in names_set_in(cell.lines))
    return [name for name, count in counts.items() if count > 1]


def _of_passage(passage: Passage, replay: Replay) -> Iterator[Claim]:
    """Until some APL has an output, it may be a listing or prose, and claims nothing."""
    lines = without_margin(passage.lines)
    prompt = prompt_of(lines)
    is_session = prompt == len(INDENT) and not passage.is_block
    held: list[Claim] = []
    for claim in _of_lines(lines, passage.first, prompt, replay):
        held.append(claim)
        is_decided = claim.verdict in (CONFIRMED, CONTRADICTED)
        is_session |= bool(claim.printed) and (passage.is_block or is_decided or is_code(claim.apl))
        if is_session:
            yield from held
            held.clear()


def _of_lines(lines: list[str], first: int, prompt: int, replay: Replay) -> Iterator[Claim]:
    end = 0  # of what has been read
    while (start := end_of_output(lines, end, prompt, Outcome(), replay.names)) < len(lines):
        replay.session.pass_over(lines[end:start], f"line {first + end}")  # it is prose
        number = first + start
        if editor.opens(lines[start]):
            end, claims = _edit(lines, start, number, replay)
            yield from claims
            continue
        apl, below = read_input(lines, start)
        ours = replay.enter(apl, f"line {number}")
        end = end_of_output(lines, below, prompt, ours, replay.names)
        printed = lines[below:end]
        replay.settle(printed)
        ours.excuse = strongest(ours.excuse, other_layout(lines, start, printed, replay.names))
        is_input = prompt > 0 or ours.shown_name or not may_be_data(lines[start], replay.names)
        if is_input and _has_output(printed, ours):
            yield judge(apl, number, printed, ours, is_last=end == len(lines))
        if not reports_error(printed, ours):
            replay.session.pass_over(list(set(printed) - set(ours.lines)), f"after line {number}")


def _edit(lines: list[str], start: int, number: int, replay: Replay) -> tuple[int, list[Claim]]:
    """Define the function that is edited at `start`, and give the index of the line after it.

    If the lines only list a function that is already defined, they are an output, and get a claim.
    """
    session = replay.session
    asked = editor.listing_request(lines[start])
    function, end = editor.read(lines, start + bool(asked), session.listings)
    if asked in session.listings:
        claim = _of_listing(lines[start].strip(), number, function, session.listings[asked])
        doubt, excuse, _ = session.grounds_of({asked})
        if claim.verdict == CONTRADICTED and (why := doubt or excuse):
            claim = claim._replace(verdict=why.verdict, note=str(why))
        return end, [claim]
    if function:
        replay.enter(editor.definition_of(function), f"line {number}")
        replay.settle([])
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
        ours = replay.enter(apl, f"{'line' if cell.is_block else 'cell'} {number}")
        outcomes.append(ours)
        failed = bool(ours.error) and reports_error(printed, ours)
        has_output = ours.prints or failed or (ours.error and not ours.doubt)
        replay.settle(printed if has_output else [], is_whole=can_pair)
        replay.session.drop_halted()  # a notebook keeps no function halted
        if has_output:
            printing.append(number)
            if not ours.is_housekeeping:
                claims.append(judge(apl, number, printed, ours, is_last=cell.is_block))
            printed = next(outputs, [])
    is_paired = len(printing) == len(cell.outputs)
    has_failed = any(reports_error(output, Outcome()) for output in cell.outputs)
    if has_failed and (len(inputs) > 1 or not is_paired):
        why = Reason("the cell may have stopped at its error", place=f"cell {cell.number}")
        replay.session.excuse(names_set_in(cell.lines), why)
    if is_paired:
        return claims
    if not cell.outputs or (cell.is_block and not printing):  # then that block is something else
        return []
    ours = Outcome.of_all(outcomes)
    if cell.is_block and len(printing) > 1:
        some = Reason("the block may show only some of the outputs", is_weak=True)
        ours.excuse = strongest(ours.excuse, some)
    printed = [line for output in cell.outputs for line in output]
    return [judge("\n".join(cell.lines).strip(), cell.number, printed, ours, is_last=cell.is_block)]


def _inputs(cell: Cell) -> Iterator[tuple[str, int]]:
    """Each input, with the number of its line or its cell."""
    start = 0
    while start < len(cell.lines):
        number = cell.number + start if cell.is_block else cell.number
        if editor.opens(cell.lines[start]):
            function, start = editor.read(cell.lines, start, {})
            yield editor.definition_of(function), number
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
