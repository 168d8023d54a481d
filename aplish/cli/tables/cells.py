"""What one cell holds: a number in one of its spellings, a missing value, or text."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .sheet import shown

# Gives minus signs, spaces and an apostrophe their ASCII forms.
# Ї is the byte of ¯ as Windows-1251 shows it.
PLAIN = str.maketrans("¯Ї−–\u00a0\u202f\u2009’", "----   '")
MISSING = re.compile(
    r"[-+]?(nan|inf|infinity|∞)|<?n/?a>?|n\.[ad]\.|null|none|[-—]{1,2}|[?.…⋮]+|#[^\W\d][\w/]*[!?]?",
    re.I,
)
_DIGITS = r"[0-9][0-9,]*+(?:\.[0-9]*+)?(?:[eE][-+]?[0-9]+)?"
DECORATED = re.compile(
    rf"""(?! \[[0-9]*,[0-9]*\] | \#?[0-9]+:?$       # [1,] and #1 and 1: are labels,
           | [0-9]+\.[0-9]+\. | [0-9]+\ [A-Z][a-z]{{2}} )   # and 1.2. and 1 Jan are dates
    (?: \W*{_DIGITS}\W*                             # [1.5  12%  <0.1  $5
      | [-+]?[0-9]+(?:[.,][0-9]+\ ?|\ )[^\d\s]+     # 1.5kg  12 kg
      | \W*{_DIGITS}\ ?(?:±\ ?{_DIGITS}|[-+]\ ?{_DIGITS}[ij]\)?)    # 1.5±0.1  1+2j
      | \W*[\w.]+\([-\[]*[0-9]+\.[0-9]*\W*          # float64(1.5)
    )""",
    re.VERBOSE,
)


@dataclass
class CellError(Exception):
    """Why a cell is not a number. `remedy` is given only if leaving the cell out would not do."""

    reason: str
    remedy: str = ""


class StoredNumber(str):
    """A number that a workbook holds as a number, so that no decimal mark applies to it."""


class UnsavedFormula(str):
    """A formula whose value the workbook does not hold."""


def _spelling(mark: str, groups: str) -> re.Pattern[str]:
    """A number with this decimal mark, and perhaps one of `groups` between its thousands."""
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{groups}][0-9]{{3}})+)"
    return re.compile(
        rf"[-+]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+|[dD][-+][0-9]+)?"
    )


SPELLINGS = {"point": _spelling(".", ", '"), "comma": _spelling(",", ". '")}
THOUSANDS = {"point": ",", "comma": "."}


def plain(cell: str) -> str:
    return cell.strip() if cell.isascii() else cell.translate(PLAIN).strip()


def kind_of(cell: str) -> str:
    """One letter for what a cell holds, or a blank for nothing.

    n is a number, d a number decorated with a bracket or unit, m a missing value, and t text.
    """
    text = plain(cell)
    if not text:
        return " "
    if SPELLINGS["point"].fullmatch(text) or SPELLINGS["comma"].fullmatch(text):
        return "n"
    if MISSING.fullmatch(text) or isinstance(cell, UnsavedFormula):
        return "m"
    return "d" if DECORATED.fullmatch(text) else "t"


def kinds_of(cells: Iterable[str]) -> str:
    """The kinds of a row: "tnnn" is a name and three numbers."""
    return "".join(map(kind_of, cells)).rstrip()


def table_score(kinds: str, rows: int) -> float:
    """How likely it is that so many `rows`, each with these `kinds`, are the file's table.

    Many numbers and few words score most. A single row, or a single number in each, scores little.
    No numbers score 0.
    """
    numbers = kinds.count("n") + kinds.count("d") / 2
    share = numbers / (len(kinds.replace(" ", "")) or 1)
    return (rows - 0.9) * max(numbers - 0.9, numbers / 10) * share


class Notation:
    """How a table writes its numbers, learnt from some `cells` unless --decimal has `given` it."""

    def __init__(self, cells: Iterable[str], given: str | None, semicolons: bool) -> None:
        texts = {plain(cell) for cell in cells if not isinstance(cell, StoredNumber)}
        point, comma = (set(filter(form.fullmatch, texts)) for form in SPELLINGS.values())
        # The cells that fit only one decimal mark are the evidence for that mark.
        only = {"point": point - comma, "comma": comma - point}
        self.decimal = given or max(only, key=lambda name: len(only[name]))
        if semicolons and not given and point == comma and not all("." in text for text in point):
            # Semicolons go with decimal commas, so 1.234 beside 987 may well mean thousands.
            self.decimal = "comma"
        self.thousands_mark = THOUSANDS[self.decimal]
        is_seen = any(self.thousands_mark in text for text in only[self.decimal])
        self.groups_thousands = given or is_seen  # if not, 1,234 has two readings

    def numbers(self, cells: Sequence[str]) -> list[float] | None:
        """A row of ordinary numbers, read quickly. None if `number` must look at each cell."""
        text = ";".join(cells)
        is_plain = self.thousands_mark not in text and "_" not in text and text.isascii()
        if not is_plain and not all(isinstance(cell, StoredNumber) for cell in cells):
            return None
        if "," in text:
            cells = [cell.replace(",", ".") for cell in cells]
        try:
            values = list(map(float, cells))
        except ValueError:
            return None
        return values if math.isfinite(sum(values)) else None

    def number(self, cell: str) -> float:
        text = plain(cell)
        if kind_of(cell) != "n":
            raise _why_not_a_number(cell)
        if isinstance(cell, StoredNumber):
            return float(cell)
        if not SPELLINGS[self.decimal].fullmatch(text):
            raise CellError(f"{shown(cell)} does not fit the table's decimal {self.decimal}")
        if self.thousands_mark in text and not self.groups_thousands:
            reason = f"{shown(cell)} has two readings, a fraction or thousands"
            raise CellError(reason, "pass --decimal comma or --decimal point")
        digits = re.sub(rf"[{self.thousands_mark} ']", "", text).replace(",", ".")
        value = float(digits.lower().replace("d", "e"))
        if math.isinf(value):
            raise CellError(f"{shown(cell)} is too large")
        return value


def _why_not_a_number(cell: str) -> CellError:
    text = shown(cell)
    if isinstance(cell, UnsavedFormula):
        return CellError(f"the formula {text} has no stored value, until a spreadsheet saves it")
    if cell.strip() in ("...", "…", "⋮"):
        return CellError(f"{text} stands for values that were not printed", "save them all")
    reasons = {
        "d": f"{text} has a bracket, a unit or another mark",
        "t": f"{text} is not a number",
        "m": f"{text} is missing or not finite",
        " ": "the value is missing",
    }
    return CellError(reasons[kind_of(cell)])
