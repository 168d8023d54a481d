"""Judges one printed output against what its input did when it was run again."""

import itertools
import re
from typing import Any, NamedTuple

from aplish import APLError, Array

from .compare_print import NUMERAL, Fit, compare
from .drawn_functions import is_drawn
from .outcomes import ADOPTED, CONFIRMED, CONTRADICTED, DATA, NEEDS_DATA, UNDECIDED, Outcome
from .print_styles import without_comments
from .prose import HEADING, IN_PLACE_OF_OUTPUT, MESSAGE, PAGE_NUMBER

PRINT = "printed output"  # the basis of a claim that rests only on the document's inputs

CENTRED = 20  # blanks before a line, at the least

ERROR = re.compile(r"\s*⍎?([A-Z]+ ERROR|WS FULL|INTERRUPT|SYSTEM LIMIT)\b")
CARET = re.compile(r"\s*[\^∧][\s^∧]*$")
COMPLEX = re.compile(rf"(?<!\w){NUMERAL}[Jj]{NUMERAL}")
SYNONYMS = {"VALENCE ERROR", "SYNTAX ERROR"}  # Dyalog has only the second
LACKING_A_FORM = {*SYNONYMS, "AXIS ERROR"}  # an interpreter gives these for what it has not got
ARITHMETIC = {*"+-×÷⌈⌊"}  # every APL gives the same errors for these
INTERPRETER_LIMITS = {"WS FULL", "INTERRUPT", "SYSTEM LIMIT", "LIMIT ERROR", "NONCE ERROR"}


class Claim(NamedTuple):
    """An input and its printed output, with the verdict on them."""

    apl: str
    printed: Any
    computed: Any  # None if nothing could be computed
    verdict: str
    basis: str  # what `computed` came from: PRINT, or else DATA, ADOPTED or both
    note: str = ""  # the first place that differs, or why there is no decision
    line: int | None = None  # of the input; in a notebook, the number of its cell
    dialect: str = "apl2"  # in which the input was read


def judge(apl: str, line: int, printed: list[str], ours: Outcome, is_last: bool = False) -> Claim:
    """`is_last` says that the document ends with this output, which may therefore be cut short."""
    verdict, note = _verdict(printed, ours, is_last)
    if verdict == CONTRADICTED and ours.excuse and is_excused(printed, ours):
        verdict, note = ours.excuse.verdict, str(ours.excuse)
    computed = None
    if ours.function and verdict == CONFIRMED:
        computed = "a function"
    elif not ours.doubt or verdict == CONFIRMED:
        computed = _tidy([*ours.lines, ours.error.name if ours.error else ""])
    bases = [DATA] if DATA in ours.sources else []
    if adopted := sorted(ours.sources - {DATA}):
        bases.append(ADOPTED)
        note = "; ".join(filter(None, [note, f"with {' and '.join(adopted)}"]))
    return Claim(apl, _tidy(printed), computed, verdict, " and ".join(bases) or PRINT, note, line)


def key_of(claim: Claim) -> tuple[int | None, str]:
    """What identifies the same output in another run of the document."""
    return claim.line, claim.apl


def adopted_in(claim: Claim) -> str:
    """The end of its note, which names the adopted values that it rests on, if there are any."""
    return claim.note.rpartition("with ")[2] if ADOPTED in claim.basis else ""


def _agrees(printed: list[str], ours: Outcome) -> bool:
    return compare(printed, ours.shown, ours.precision).fit is Fit.SAME


def is_excused(printed: list[str], ours: Outcome) -> bool:
    """Whether the outcome has an excuse that covers this difference."""
    if not (ours.excuse and ours.excuse.is_weak):
        return bool(ours.excuse)
    comparison = compare(printed, ours.shown, ours.precision)
    return not (comparison.is_one_number and comparison.agreed)


def _verdict(printed: list[str], ours: Outcome, is_last: bool) -> tuple[str, str]:
    """The verdict, and a note on it."""
    before, error = _split_report(printed, ours)
    failed_alike = bool(error and ours.error and _is_named(ours.error, error))
    if ours.doubt and not (failed_alike and ours.doubt.verdict == NEEDS_DATA):
        return ours.doubt.verdict, str(ours.doubt)
    if error in INTERPRETER_LIMITS:
        return UNDECIDED, f"{error} depends on the interpreter"
    if COMPLEX.search("\n".join(before)) and not _agrees(before, ours):
        return UNDECIDED, "complex numbers are not supported"
    if ours.function and not error:
        drawn = is_drawn(printed, ours.function)
        return (CONFIRMED, "") if drawn else (UNDECIDED, "a function is drawn in another way")
    if ours.error and not error:
        return _unreported(printed, ours.error)
    if error and not ours.error:
        verdict = UNDECIDED if error in LACKING_A_FORM else CONTRADICTED
        return verdict, f"printed {error}, but here there is no error"
    verdict, note = _of_values(before, ours, is_last)
    if verdict == CONFIRMED and ours.error and not failed_alike:
        is_certain = _is_arithmetic(ours.error) or ours.error.name == "INDEX ERROR"
        note = f"printed {error}, but here it gives {_first_line(ours.error)}"
        return CONTRADICTED if is_certain else UNDECIDED, note
    return verdict, note


def _is_named(error: APLError, printed: str) -> bool:
    """Whether `printed` names the error. One that a program signals is printed as its message."""
    return printed in (error.name, error.reason) or {printed, error.name} == SYNONYMS


def _of_values(printed: list[str], ours: Outcome, is_last: bool) -> tuple[str, str]:
    fit, difference, agreed, _ = compare(printed, ours.shown, ours.precision)
    if fit is Fit.SAME:
        return CONFIRMED, ""
    if fit is Fit.ROUNDING:
        return UNDECIDED, f"it differs only by rounding error; {difference}"
    if fit is Fit.REMARK or _agrees_without_messages(printed, ours):
        return UNDECIDED, "it agrees but for some words, which may be a remark or a message"
    if fit is Fit.ILLEGIBLE:
        return UNDECIDED, "its boxes are out of line, and cannot be read"
    if is_blank(printed) or (fit is Fit.ELIDED and not agreed):
        return UNDECIDED, "its output is not printed"
    if fit is Fit.ELIDED or (fit is Fit.SHORT and is_last and agreed):
        return UNDECIDED, "it is cut short; what is printed before the cut agrees"
    if _both_empty("\n".join(printed), ours.shown):
        return UNDECIDED, "it is empty, but interpreters differ on the prototype that is drawn"
    return CONTRADICTED, difference


def _agrees_without_messages(printed: list[str], ours: Outcome) -> bool:
    our_rows = [line.split() for line in ours.lines]
    rest = [
        line
        for above, line in itertools.pairwise(["the input", *printed])
        if line.split() in our_rows or not _may_be_inserted(line, above)
    ]
    return rest != printed and _agrees(rest, ours)


def _may_be_inserted(line: str, above: str) -> bool:
    """Whether it may be a message, or a heading or page number that is set apart."""
    is_set_apart = not above or line.startswith(" " * CENTRED)
    is_of_the_page = is_set_apart and (HEADING.match(line) or PAGE_NUMBER.match(line))
    return bool(MESSAGE.search(line) or is_of_the_page)


def _both_empty(printed: str, values: list[Array]) -> bool:
    """Whether the values are empty, and the print is a box with the mark of an empty axis."""
    drawn_empty = re.search("[⊖⌽]", printed) and not re.search("[1-9]", printed)
    return bool(drawn_empty and values) and not any(value.size for value in values)


def _unreported(printed: list[str], error: APLError) -> tuple[str, str]:
    """The verdict if the input fails here but not in print. Some interpreters extend APL2."""
    is_certain = _is_arithmetic(error) or error.name in ("INDEX ERROR", "LENGTH ERROR")
    has_a_value = not is_blank(printed) and not IN_PLACE_OF_OUTPUT.match(_tidy(printed).strip())
    if is_certain and has_a_value:
        return CONTRADICTED, f"it gives {_first_line(error)}"
    return UNDECIDED, f"here it gives {_first_line(error)}"


def _is_arithmetic(error: APLError) -> bool:
    return error.glyph in ARITHMETIC and error.name not in LACKING_A_FORM


def is_blank(printed: list[str]) -> bool:
    return not "".join(without_comments(printed))


def reports_error(printed: list[str], ours: Outcome) -> bool:
    return bool(_split_report(printed, ours)[1])


def _split_report(printed: list[str], ours: Outcome) -> tuple[list[str], str]:
    """The lines before the report of an error, and the error's name, or "" if there is none."""
    shown = {line.strip() for line in ours.lines}
    for i, line in enumerate(printed):
        if line.strip() in shown:  # the input may print text that looks like a report
            continue
        if name := ERROR.match(line):
            return printed[:i], name[1]
        has_caret_below = any(map(CARET.match, printed[i + 2 : i + 3]))  # after the statement
        if has_caret_below and not any(map(CARET.match, shown)):
            return printed[:i], line.strip()  # a message that the program chose
    return printed, ""


def _first_line(error: APLError) -> str:
    return str(error).partition("\n")[0]


def _tidy(lines: list[str]) -> str:
    return "\n".join(line.rstrip() for line in lines).strip("\n")
