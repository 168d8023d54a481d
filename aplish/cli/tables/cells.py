"""What one cell holds: a number in one of its spellings, a missing value, or text."""

import math
import re
from collections.abc import Iterable, Sequence

from .options import shown

# Minus signs, spaces and an apostrophe. Ї is the byte of ¯ as Windows-1251 shows it.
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


class CellError(Exception):
    """Why a cell is no number, and the way out if it is not the usual one."""

    def __init__(self, reason: str, way_out: str | None = None) -> None:
        self.reason, self.way_out = reason, way_out


class Typed(str):
    """A number that a workbook holds as a number, so that no decimal mark applies to it."""


class Unsaved(str):
    """A formula whose value the workbook does not hold."""


def _spelling(mark: str, groups: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{groups}][0-9]{{3}})+)"
    return re.compile(
        rf"[-+]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+|[dD][-+][0-9]+)?"
    )


SPELLINGS = {"point": _spelling(".", ", '"), "comma": _spelling(",", ". '")}
MARKS = {"point": ".", "comma": ","}
OTHER = {"point": "comma", "comma": "point"}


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
    if MISSING.fullmatch(text) or isinstance(cell, Unsaved):
        return "m"
    return "d" if DECORATED.fullmatch(text) else "t"


def kinds_of(cells: Iterable[str]) -> str:
    """The kinds of a row: "tnnn" is a name and three numbers."""
    return "".join(map(kind_of, cells)).rstrip()


def fused(cell: str) -> int:
    """How many numbers a cell holds, if it holds several and nothing else."""
    kinds = kinds_of(re.findall(r'[^ \t;|,"]+', cell))
    return len(kinds) if re.fullmatch("nn+", kinds) else 0


class Notation:
    """The decimal mark of a table, and whether the other mark is known to group thousands."""

    def __init__(self, cells: Iterable[str], given: str | None, semicolons: bool) -> None:
        texts = {plain(cell) for cell in cells if not isinstance(cell, Typed)}
        votes = dict.fromkeys(MARKS, 0)
        grouped = dict.fromkeys(MARKS, False)
        for text in texts:
            readings = [name for name in MARKS if SPELLINGS[name].fullmatch(text)]
            if len(readings) == 1:
                votes[readings[0]] += 1
                grouped[readings[0]] |= MARKS[OTHER[readings[0]]] in text
        self.name = given or max(votes, key=votes.__getitem__)
        if semicolons and not given and not any(votes.values()):
            # Semicolons go with decimal commas, so 1.234 beside 987 may well mean thousands.
            have_points = {"." in text for text in texts if kind_of(text) == "n"}
            self.name = "point" if have_points == {True} else "comma"
        self.grouped = bool(given) or grouped[self.name]
        self.mark, self.other = MARKS[self.name], MARKS[OTHER[self.name]]

    def numbers(self, cells: Sequence[str]) -> list[float] | None:
        """The quick way for a row of ordinary numbers; None if `number` must look at each."""
        text = ";".join(cells)
        is_plain = self.other not in text and "_" not in text and text.isascii()
        if not is_plain and not all(isinstance(cell, Typed) for cell in cells):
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
            raise _fault(cell)
        if isinstance(cell, Typed):
            return float(cell)
        if not SPELLINGS[self.name].fullmatch(text):
            raise CellError(f"{shown(cell)} does not fit the table's decimal {self.name}")
        if self.other in text and not self.grouped:
            reason = f"{shown(cell)} has two readings, a fraction or thousands"
            raise CellError(reason, "pass --decimal comma or --decimal point")
        digits = re.sub(rf"[{self.other} ']", "", text).replace(",", ".")
        value = float(digits.lower().replace("d", "e"))
        if math.isinf(value):
            raise CellError(f"{shown(cell)} is too large")
        return value


def _fault(cell: str) -> CellError:
    text, kind = shown(cell), kind_of(cell)
    if isinstance(cell, Unsaved):
        way_out = "save the workbook from a spreadsheet, or leave it out with --rows or --columns"
        return CellError(f"the formula {text} has no stored value", way_out)
    if cell.strip() in ("...", "…", "⋮"):
        return CellError(f"{text} stands for values that were not printed", "save them all")
    if kind == "d":
        way_out = "save the numbers alone, or leave it out with --rows or --columns"
        return CellError(f"{text} has a bracket, a unit or another mark", way_out)
    if kind == "t":
        return CellError(f"{text} is not {'one' if fused(cell) else 'a'} number")
    return CellError(f"{text} is missing or not finite" if kind == "m" else "the value is missing")
