"""Numbers that were read as data, but whose values or names suggest that they are not.

A rule about columns is also the rule about rows, when it is given the table transposed.
"""

import collections
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

ID_TITLE = re.compile(
    r"(.*[ _.])?(id|idx|nr\.?|no\.|date)|.*(?-i:[a-z]I[Dd])|(row.?)?index|#|(№|номер).*", re.I
)
CLOCK_TITLE = re.compile(
    r"(?!(?-i:T\b|t\W+[CFK]\b))"  # "T (K)" is a temperature
    r"(?:(?! per )[^(\[/])*"  # and "rate (1/sec)" is no clock
    r"\b(t|ts|\w*(time|zeit|stamp)|дата|время|temps|tiempo|when|epoch|unix|elapsed|clock|utc|m?jd"
    r"|(sec(ond)?|minute|hour|day|year|frame|tick)s?|ms|millis)\b",
    re.I,
)
SUMMARY_NAME = re.compile(
    r"\b((sub)?totals?|sum(me)?|mean|average|avg|median|std(?! ?\d)|st\.? ?dev\w*|deviation"
    r"|variance|mittelwert|gesamt|moyenne|итого?|всего|сумма|среднее|медиана)\b"
    r"|^((min|max)(imum)?|s\.?[de]\.?m?|var|count|all|Σ|ско|мин|макс)\W*$",
    re.I,
)
STATISTICS: list[Callable[..., Any]] = [
    np.mean,
    np.median,
    np.min,
    np.max,
    np.std,
    np.var,
    partial(np.std, ddof=1),
    partial(np.var, ddof=1),
]
FAR_LARGER = 5  # a column that is this many times the others may be an axis
MOST_SUMMARIES = 6  # how many rows, at either end, are tested for being summaries by their values
EDGE = 3  # how many rows or columns, at either end, are the likely places of what is not data


def counts_rows(table: Floats) -> Flags:
    """For each column, whether it counts five rows or more in ones, from 0 or 1."""
    steps = np.diff(table[:200], axis=0)
    even = _is_even(steps)
    is_count = even & (abs(steps) == 1).all(axis=0) & np.isin(table.min(axis=0), [0, 1])
    return np.asarray(is_count & (len(table) >= 5 and not even.all()))  # 5 3⍴⍳15 has no count


def is_as_titled(values: Floats, title: str) -> bool:
    """Whether the title names an identifier or a clock, and the values bear it out."""
    runs_on = _runs_one_way if len(values) >= 5 else _is_even
    is_id = ID_TITLE.fullmatch(title) and _is_whole(values).all()
    is_clock = CLOCK_TITLE.match(title.replace("_", " ")) and runs_on(np.diff(values))
    return len(values) >= 3 and bool(is_id or is_clock)


def like_axes(table: Floats) -> Flags:
    """For each column, whether it only rises or only falls, as the axis of a plot does.

    So do the bands of spectra that drift with time. Those are told apart by being many, or by
    moving with a neighbour. Eight rows are needed to tell, or five if the column stands out by
    its size or its even steps.
    """
    steps = np.diff(table, axis=0)
    sizes = abs(table).max(axis=0)
    lengths = 1 + np.count_nonzero(steps, axis=0)  # in rows, not counting a repeated value
    one_way = _runs_one_way(steps) & (lengths >= 5)
    even = _is_even(steps, slack=0.2)
    third_largest = np.sort(sizes)[-3:][0]  # as there may be two axes
    is_large = _at_edge(table) & (sizes > FAR_LARGER * third_largest)
    is_alone = _at_edge(table) & (lengths >= 8) & (one_way.sum() < 3)
    stands_out = is_large | ((even | is_alone) & ~_is_band(table))
    return np.asarray(one_way & stands_out & ~even.all())


def _is_band(table: Floats) -> Flags:
    """For each column of a wide table, whether it moves with a neighbour, as a band does."""
    gaps = np.ptp(np.diff(table, prepend=np.nan, append=np.nan), axis=0)
    moves_with_one = np.fmin(gaps[1:], gaps[:-1]) < 0.7 * np.ptp(table, axis=0)
    return np.asarray(moves_with_one & (table.shape[1] > 2 * EDGE))


def label_columns(table: Floats) -> Iterator[tuple[int, str]]:
    """The columns of whole numbers that seem to be classes or row numbers, each with why."""
    whole = np.asarray(_is_whole(table[:2000]).all(axis=0))
    among_fractions = whole.mean() <= 0.5
    tried = np.flatnonzero(_at_edge(table) | (whole & among_fractions)).tolist()
    distinct = {j: len(np.unique(table[:, j])) for j in tried}
    # Among whole numbers, a column must be far less varied than another to stand out.
    most_classes = min(20, len(table) / 2 if among_fractions else max(distinct.values()) / 6)
    shuffled = []  # the columns that hold each of a run of whole numbers once
    for j, count in distinct.items():
        if whole[j] and 2 <= count <= most_classes:
            yield j, f"holds only {count} whole numbers, as if they were classes"
        if whole[j] and count == len(table) == np.ptp(table[:, j]) + 1:
            shuffled.append(j)
    # If there are several, they may be rankings. And a few small numbers may form a run by chance.
    if len(shuffled) == 1 and len(table) >= (10 if whole.all() else 6):
        yield shuffled[0], "numbers the points, in another order"


def header_rows(table: Floats, names: list[str], has_titles: bool, counts: bool) -> Iterator[int]:
    """The first rows, as long as they are axes or differ from the rest as headers do.

    `counts` says that the first row is written 0, 1, 2…, as pandas names its columns.
    """
    table = table[:200]
    if _is_whole(table).all() and table[0].max() < 8 and not counts:
        return  # a made-up example may well start with 1 2 3 4 5
    is_axis = like_axes(table.T)
    for i in range(min(EDGE, len(table) - 2)):
        signs = _signs_of_header(table[i:], names[i:200], counts and i == 0)
        if not is_axis[i] and signs < (3 if has_titles else 2):
            return
        yield i


def _signs_of_header(table: Floats, names: list[str], counts: bool) -> int:
    """In how many ways the first row differs from three or more others."""
    row, rest = table[0], table[1:]
    in_order = _runs_one_way(np.diff(table).T)
    alone_in_order = len(set(row)) == len(row) and in_order[0] and in_order[1:].mean() < 0.5
    gap = np.maximum(rest.min(axis=0) - row, row - rest.max(axis=0))
    stems = [re.sub(r"\d", "", name) for name in names]
    signs = [
        alone_in_order and len(row) > 2,
        alone_in_order and len(row) > 5,  # this counts twice, as it is seldom by chance
        counts and table.size >= 8 and not _runs_one_way(np.diff(table[:, 0])),
        # It is written with fewer decimals.
        any((row.round(d) == row).all() and (rest.round(d) == rest).mean() < 0.25 for d in (0, 1)),
        (gap > 3 * np.ptp(rest, axis=0)).all(),  # it is far outside their range
        len(row) > 3 and len(set(stems[1:])) == 1 and stems[0] != stems[1],  # "nm" over s1, s2
    ]
    return sum(map(bool, signs)) if len(rest) >= 3 else 0


def summary_rows(table: Floats, names: list[str], are_remarks: bool = False) -> Iterator[int]:
    """The rows that summarise others, as a total or a mean does, by their names or their values.

    If the names `are_remarks`, they count only at the foot of the table.
    """
    uses = collections.Counter(names)
    for i, name in list(enumerate(names))[-EDGE if are_remarks else 0 :]:
        is_named = len(name) < 25 and SUMMARY_NAME.search(name.replace("_", " "))
        is_no_class = uses[name] == 1 or "total" in name.lower()  # "average" may be a class
        is_count = name in ("n", "N") and not np.ptp(table[i])
        if is_no_class and (is_named or is_count):
            yield i
    yield from _last_summaries(table)
    yield from (len(table) - 1 - i for i in _last_summaries(table[::-1]))


def _last_summaries(table: Floats) -> Iterator[int]:
    """The last rows, if they are summaries. Each summarises the rows above the first summary."""
    end = None
    for i in range(4, len(table))[-MOST_SUMMARIES:]:
        if _summarises(table[i], table[: end or i]):
            end = end or i
            yield i


def _summarises(row: Floats, others: Floats) -> bool:
    """Whether `row` is a sum or a statistic of `others` to its last digit, and not by chance."""
    some = others[:2000]
    # The unit of the row's last decimal, by which it may have been rounded.
    unit = next((10.0**-d for d in range(12) if (row.round(d) == row).all()), 0)

    def gives_row(statistic: Callable[..., Floats]) -> bool:
        parts = slice(1), slice(None)  # one column is usually enough to say no
        return all(np.allclose(row[j], statistic(others[:, j], 0), 1e-9, unit / 2) for j in parts)

    if gives_row(np.sum):
        return len(row) > 1 and bool((abs(row) > abs(others).max(axis=0)).any())
    # For each column, how likely a row of data is to match a statistic by accident.
    chances = np.fmax(np.fmin(1, unit / some.std(axis=0)), (some == row).mean(axis=0))
    if chances.prod() >= 1e-4 or not any(map(gives_row, STATISTICS)):
        return False
    return not (others == row).all(axis=1).any()  # a copy of another row is data


def _at_edge(table: Floats) -> Flags:
    """For each column, whether it is among the first or the last few."""
    places = np.arange(table.shape[1])
    return np.minimum(places, places[::-1]) < EDGE


def _runs_one_way(steps: Floats) -> Flags:
    """For each column of `steps`, whether it only rises or only falls."""
    return np.asarray((steps > 0).any(axis=0) != (steps < 0).any(axis=0))


def _is_even(steps: Floats, slack: float = 0.05) -> Flags:
    """For each column of `steps`, whether they are all alike and not 0."""
    return np.asarray(np.isclose(steps, steps[:1], slack, 0).all(axis=0) & steps.any(axis=0))


def _is_whole(values: Floats) -> Flags:
    return np.asarray(values % 1 == 0)
