"""The verdict on one printed output."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import aplish as ap

from .compare_print import NUMERAL, Fit, compare
from .drawn_functions import Structure, is_drawn
from .print_styles import plain

VERDICTS = CONFIRMED, CONTRADICTED, NEEDS_DATA, UNDECIDED = (
    "confirmed", "contradicted", "needs-data", "undecided",
)  # fmt: skip

ERROR = re.compile(r"\s*⍎?([A-Z]+ ERROR|WS FULL|INTERRUPT|SYSTEM LIMIT)\b")
CARET = re.compile(r"\s*[\^∧][\s^∧]*$")
COMPLEX = re.compile(rf"(?<!\w){NUMERAL}[Jj]{NUMERAL}")
SYNONYMS = {"VALENCE ERROR", "SYNTAX ERROR"}  # Dyalog has only the second
ARITHMETIC = {*"+-×÷⌈⌊"}  # every APL fails in these alike
OF_THE_MACHINE = {"WS FULL", "INTERRUPT", "SYSTEM LIMIT", "LIMIT ERROR", "NONCE ERROR"}


class Claim(NamedTuple):
    apl: str
    printed: Any
    computed: Any  # None if nothing could be computed
    verdict: str
    basis: str  # what `computed` came from: "printed output", or "data" that was supplied
    note: str = ""  # the first place that differs, or why there is no decision
    line: int | None = None  # of the input; in a notebook, the number of its cell
    dialect: str = "apl2"  # in which the input was read


class Doubt(NamedTuple):
    """Why a value is not known."""

    verdict: str
    reason: str
    place: str = ""  # of the input that raised it, once a name has taken it on
    through: str = ""  # the name by which it was inherited

    def at(self, place: str) -> "Doubt":
        return self._replace(place=self.place or place)

    def __str__(self) -> str:
        if not self.through:
            return self.reason
        return f"it depends on {self.through} ({self.place}: {self.reason})"


@dataclass
class Outcome:
    """What an input did when it was run again."""

    shown: list[ap.Array] = field(default_factory=list)
    error: ap.APLError | None = None
    doubt: Doubt | None = None  # if there is one, the rest proves nothing
    excuse: Doubt | None = None  # a doubt that counts only if the print disagrees
    function: "Structure | None" = None  # if the input is a function with no argument
    precision: int = 10  # ⎕PP
    used_data: bool = False
    may_print: bool = False  # by its form: it is more than assignments and definitions
    is_housekeeping: bool = False  # a command whose reply is not a result

    @classmethod
    def of_all(cls, parts: Sequence["Outcome"]) -> "Outcome":
        """The outcome of several inputs, taken as one."""
        shown = [value for part in parts for value in part.shown]
        error = next((part.error for part in parts if part.error), None)
        doubt = next((part.doubt for part in parts if part.doubt), None)
        if not doubt and any(part.error for part in parts[:-1]):
            doubt = Doubt(UNDECIDED, "its outputs cannot be paired with its lines")
        return cls(shown, error, doubt, used_data=any(part.used_data for part in parts))

    @property
    def prints(self) -> bool:
        return self.may_print if self.doubt or self.error else bool(self.shown)

    @cached_property
    def lines(self) -> list[str]:
        """The values that it showed, as APL prints them."""
        with ap.system(PP=self.precision):
            return [line for value in self.shown for line in plain(value).split("\n")]


def judge(apl: str, line: int, printed: list[str], ours: Outcome, last: bool = False) -> Claim:
    """`last` says that the document ends with this output, which may therefore be cut short."""
    verdict, note = _verdict(printed, ours, last)
    if verdict == CONTRADICTED and ours.excuse:
        verdict, note = ours.excuse.verdict, str(ours.excuse)
    computed = None
    if ours.function and verdict == CONFIRMED:
        computed = "a function"
    elif not ours.doubt or verdict == CONFIRMED:
        computed = _tidy([*ours.lines, ours.error.name if ours.error else ""])
    basis = "data" if ours.used_data else "printed output"
    return Claim(apl, _tidy(printed), computed, verdict, basis, note, line)


def _verdict(printed: list[str], ours: Outcome, last: bool) -> tuple[str, str]:
    before, error = split_report(printed, ours)
    failed_alike = bool(error and ours.error and _is_called(ours.error, error))
    if ours.doubt and not (failed_alike and ours.doubt.verdict == NEEDS_DATA):
        return ours.doubt.verdict, str(ours.doubt)
    if error in OF_THE_MACHINE:
        return UNDECIDED, f"{error} depends on the interpreter"
    if ours.function and not error:
        drawn = is_drawn(printed, ours.function)
        return (CONFIRMED, "") if drawn else (UNDECIDED, "a function is drawn in another way")
    if ours.error and not error:
        return _unreported(printed, ours.error)
    if error and not ours.error:
        return CONTRADICTED, f"printed {error}, but there is no error"
    verdict, note = _of_values(before, ours, last)
    if verdict == CONFIRMED and ours.error and not failed_alike:
        certain = ours.error.glyph in ARITHMETIC or ours.error.name == "INDEX ERROR"
        note = f"printed {error}, but here it gives {_first_line(ours.error)}"
        return CONTRADICTED if certain else UNDECIDED, note
    return verdict, note


def _is_called(error: ap.APLError, printed: str) -> bool:
    """A program that signals an error has its own message printed in place of the name."""
    return printed in (error.name, error.reason) or {printed, error.name} == SYNONYMS


def _of_values(printed: list[str], ours: Outcome, last: bool) -> tuple[str, str]:
    fit, difference, agreed = compare(printed, ours.shown, ours.precision)
    if fit is Fit.SAME:
        return CONFIRMED, ""
    if fit is Fit.ROUNDING:
        return UNDECIDED, f"it differs only by rounding error; {difference}"
    if fit is Fit.ILLEGIBLE:
        return UNDECIDED, "its boxes are out of line, and cannot be read"
    if not "".join(printed).strip():
        return UNDECIDED, "its output is not printed"
    if fit is Fit.ELIDED or (fit is Fit.SHORT and last and agreed):
        return UNDECIDED, "it is cut short; what is printed before the cut agrees"
    if COMPLEX.search("\n".join(printed)):
        return UNDECIDED, "complex numbers are not supported"
    if _both_empty("\n".join(printed), ours.shown):
        return UNDECIDED, "it is empty, but interpreters differ on the prototype that is drawn"
    return CONTRADICTED, difference


def _both_empty(printed: str, values: list[ap.Array]) -> bool:
    drawn_empty = re.search("[⊖⌽]", printed) and not re.search("[1-9]", printed)
    return bool(drawn_empty and values) and not any(value.size for value in values)


def _unreported(printed: list[str], error: ap.APLError) -> tuple[str, str]:
    """It fails here, and the print has no error. An interpreter may take more than APL2 does."""
    if COMPLEX.search("\n".join(printed)):
        return UNDECIDED, "complex numbers are not supported"
    extensible = error.name in ("DOMAIN ERROR", "RANK ERROR") and error.glyph not in ARITHMETIC
    if extensible or error.name == "SYNTAX ERROR" or not "".join(printed).strip():
        return UNDECIDED, f"here it gives {_first_line(error)}"
    return CONTRADICTED, f"it gives {_first_line(error)}"


def split_report(printed: list[str], ours: Outcome) -> tuple[list[str], str]:
    """What is printed before a report of an error, and the error's name."""
    shown = {line.strip() for line in ours.lines}
    for i, line in enumerate(printed):
        if line.strip() in shown:  # text may look like a report
            continue
        if name := ERROR.match(line):
            return printed[:i], name[1]
        if any(map(CARET.match, printed[i + 2 : i + 3])) and not any(map(CARET.match, shown)):
            return printed[:i], line.strip()  # a message that the program chose
    return printed, ""


def _first_line(error: ap.APLError) -> str:
    return str(error).partition("\n")[0]


def _tidy(lines: Sequence[str]) -> str:
    return "\n".join(line.rstrip() for line in lines).strip("\n")
