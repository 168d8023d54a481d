"""Delimited text as numbered rows of cells."""

import collections
import csv
import itertools
import re
from collections.abc import Iterator

from .cells import kind_of, kinds_of, plain, table_score
from .options import Choice
from .sheet import SAMPLE, Line, Row, Sheet, refusal, shown
from .wrapping import check_not_wrapped

SEPARATORS = "\t;|, "  # in the order tried; a cell may contain any that comes later
QUOTED = re.compile(r'(?<![^\t;|, ])"([^"]*)"')
# A line such as 12,5 or 1,234.5, which may be one number or two. Or a whole number alone.
TWO_PARTS = re.compile(r"([-+]?[0-9]+)(?:,([0-9]{3}\.[0-9]+|[0-9]+)(?:[eE][-+]?[0-9]+)?)?")


def delimited(text: str, rows: Choice, columns: Choice, decimal: str | None) -> Sheet:
    text = text.rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n")
    lines = text.removesuffix("\n").split("\n")
    wanted = (line for line in enumerate(lines, 1) if line[0] in rows and line[1].strip())
    sample = list(itertools.islice(wanted, SAMPLE))
    separator = _separator(sample)
    if separator == "," and columns.spelt_out() <= {1} and _is_one_column(sample, decimal):
        separator = ";"  # so that the commas stay inside the numbers
    if separator != "\t":
        check_not_wrapped(sample)
    return Sheet(_split(lines, separator), len(lines), separator)


def _separator(sample: list[Line]) -> str:
    """The separator of the lines that hold the most numbers, not counting # comments."""
    some_lines = sample[:: len(sample) // 50 + 1]
    texts = [_unquoted(text) for _, text in some_lines if not re.match(r"\s*#\D", text)]
    forms = collections.Counter(map(separator_and_kinds, texts))
    best, kinds = max(forms, key=lambda form: table_score(form[1], forms[form]), default=("", ""))
    if not kinds:  # there are no numbers, which is reported later
        return " "
    return best or _as_in_header(texts[0], texts[-1], sample[0][0])


def _unquoted(line: str) -> str:
    """The start of a line, with a plain number or word for each quoted cell, whatever it held."""
    return QUOTED.sub(lambda cell: "0" if kind_of(cell[1]) in "nd" else "text", line)[:400].strip()


def _cells(line: str, separator: str) -> list[str]:
    return line.split(None if separator == " " else separator)


def separator_and_kinds(line: str) -> tuple[str, str]:
    """The first separator that cuts a line cleanly into cells, and the kinds of those cells.

    The separator is "" if each leaves some of the numbers together, as in `1,2,x|3|4`.
    """
    unclean = ""
    for separator in SEPARATORS:
        cells = _cells(line, separator)
        kinds = kinds_of(cells)
        if table_score(kinds, 1) and (len(cells) > 1 or (separator == " " and not unclean)):
            if not any(_is_uncut(cell, separator) for cell in cells):
                return separator, kinds
            unclean = kinds
    return "", unclean


def _is_uncut(cell: str, separator: str) -> bool:
    """Whether a cell still holds several numbers, which shows that `separator` is the wrong one.

    "5 200" is one number with its thousands grouped, except between commas, as in "1,5 200,5".
    """
    if cell.endswith(","):
        return True
    if kind_of(cell) == "n" and separator != ",":
        return False
    has_word = re.search(r"[^\W\deE]", cell)  # spaces in a cell with words separate nothing
    return "nn" in kinds_of(re.split(r"[\t;|,]" if has_word else r"[\s;|,]+", cell))


def _as_in_header(first: str, last: str, number: int) -> str:
    """The one separator that cuts the first line into as many titles as the last has cells."""
    fitting = [s for s in SEPARATORS.strip(" ") if first.count(s) == last.count(s) > 0]
    if len(fitting) != 1:
        reason = "the rows have two readings, for they hold separators of two kinds"
        raise refusal(number, 1, reason, "keep to one, or put the text in quotes")
    return fitting[0]


def _is_one_column(sample: list[Line], decimal: str | None) -> bool:
    """Whether lines such as "12,5" are one column. They are two, unless --decimal says one.

    Without that option, the user is asked if the header or the digits point to one column.
    """
    found = [TWO_PARTS.fullmatch(plain(text)) for _, text in sample]
    pairs = [pair for pair in found if pair and pair[2]]
    if 2 * len(pairs) <= sum("," in text for _, text in sample):
        return False
    mark = "point" if "." in pairs[0][0] else "comma"  # 1,234.5 or 12,5
    if decimal:
        return decimal == mark
    start = found.index(next(filter(None, found)))
    # A header with no comma has one title. If there is no header, only the digits can tell.
    is_doubtful = "," not in sample[start - 1][1] if start else _look_like_decimals(pairs)
    if is_doubtful:
        remedy = f"pass --decimal {mark} for one column, or --columns 1-2 for two"
        raise refusal(sample[start][0], 1, f"{shown(pairs[0][0])} has two readings", remedy)
    return False


def _look_like_decimals(pairs: list[re.Match[str]]) -> bool:
    """Whether the digits after the commas are written as those of fractions are."""
    tails = [pair[2] for pair in pairs]
    widths = set(map(len, tails))
    longest_whole = max(len(pair[1]) for pair in pairs)
    has_leading_zero = any(re.search(r"^-0,|,0\d", pair[0]) for pair in pairs)
    if has_leading_zero or (len(widths) == 1 and min(widths) > max(2, longest_whole)):
        return True
    vary_widely = int(max(tails)[0]) - int(min(tails)[0]) >= 5  # fractions run from .0 to .9
    are_tenths = widths == {1} and (longest_whole > 1 or len(pairs) >= 30)
    lost_zeros = not any(tail.endswith("0") for tail in tails)
    return len(pairs) >= 8 and vary_widely and (are_tenths or lost_zeros)


def _split(lines: list[str], separator: str) -> Iterator[Row]:
    source = enumerate(lines, 1)
    for number, line in source:
        if '"' not in line or line.lstrip()[:1] == "#":
            yield number, _cells(line, separator)
            continue
        if separator == " ":
            line = line.replace("\t", " ").strip()
        rest = (f"{more}\n" for _, more in source)  # a quoted cell may run over several lines
        pieces = itertools.chain([f"{line}\n"], rest)
        try:
            cells = next(csv.reader(pieces, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            cells = [f"\n0{separator}"]  # which the check below refuses
        for column, cell in enumerate(cells, 1):
            # A quote that is never closed swallows the rows below it.
            if re.search(rf"\n.*[0-9][{separator}]|\n[-0-9.]+\n", cell):
                raise refusal(number, column, "a quote is not closed", "close it")
        yield number, cells
