"""What the user is asked about a block that was read, and the options that answer it.

Each option that is suggested leaves out everything in doubt at once. It must, because once the user
passes --rows or --columns, the reader takes that choice as meant and asks less.
"""

import re
from collections.abc import Container, Iterable

import numpy as np

from . import doubts
from .block import MOST_FAULTS, WHOLE_ROW, Block
from .options import runs
from .sheet import refusal, shown

LABEL_TITLE = re.compile(r"Unnamed: \d+|date|datetime|timestamp|дата", re.I)
SUMMARY = "looks like a summary of the others"

Reasons = dict[int, str]  # for each row or column that is in doubt, by its place in the file


def ask(block: Block, transpose: bool, keep_counters: bool) -> None:
    """Refuse a block if it has a fault, or else a doubtful row, or else a doubtful column."""
    columns = {} if block.columns.given else _doubtful_columns(block, transpose, keep_counters)
    rows = _doubtful_rows(block, transpose and not keep_counters)
    bad_rows = {*rows, *block.faults}
    leave_rows = _rows_option(block, bad_rows)
    leave_columns = _columns_option(block, {*columns, *block.faulty_columns})
    if block.faults:
        line = min(block.faults)
        column, reason = block.faults[line]
        ways = ["correct it"]
        if leave_rows and len(block.faults) <= MOST_FAULTS:
            ways.append(f"{leave_rows} to leave out the rows in doubt")
        if leave_columns and all(j != WHOLE_ROW for j, _ in block.faults.values()):
            ways.append(f"{leave_columns} to leave out the columns in doubt")
        # Words between rows of data may divide the file into several blocks.
        last_divider = max(block.faults.keys() - block.lines, default=0)
        last_block = _rows_option(block, bad_rows.union(range(last_divider)))
        if last_block not in ("", leave_rows):
            ways.append(f"{last_block} for the last block alone")
        raise refusal(line, max(column, 0) + 1, reason, ", or pass ".join(ways))
    if rows:
        remedy = _either(leave_rows, _rows_option(block, (), spelt_out=rows))
        raise refusal(min(rows), 1, rows[min(rows)], remedy)
    if columns and len(block.data_columns) > 1:
        j = min(columns)
        remedy = _either(leave_columns or _columns_option(block, [j]), _columns_option(block, ()))
        raise refusal(block.lines[0], j + 1, f"the column {columns[j]}", remedy)


def _doubtful_rows(block: Block, are_features: bool) -> Reasons:
    """`are_features` says that the table will be transposed, and its columns clustered."""
    table, names = block.values, block.names
    headers = doubts.header_rows(
        table, names, bool(block.layout.titles), block.layout.starts_with_a_count
    )
    found = dict.fromkeys(headers, "has two readings, a header of numbers or data")
    # If --columns leaves out the column of names, those may be mere remarks.
    are_remarks = any(j + 1 not in block.columns for j in block.text_columns[:1])
    summaries = set(doubts.summary_rows(table, names, are_remarks))
    for i in range(len(table))[-doubts.EDGE :]:  # a last row under two summaries is one too
        if {i - 2, i - 1} <= summaries:
            summaries.add(i)
    found |= dict.fromkeys(summaries, SUMMARY)
    if are_features:
        found |= doubts.label_columns(table.T)
    return {
        block.lines[i]: f"{shown(names[i]) if names else 'the row'} {doubt}"
        for i, doubt in found.items()
        if block.lines[i] not in block.rows.spelt_out()
    }


def _doubtful_columns(block: Block, transpose: bool, keep_counters: bool) -> Reasons:
    untitled = _set_labels_aside(block, keep_counters)
    if keep_counters:
        return untitled
    table = block.values
    found = dict(doubts.label_columns(table))
    for i in np.flatnonzero(doubts.like_axes(table[:: len(table) // 2000 + 1])).tolist():
        found[i] = "only rises or only falls, as an axis, a count or a clock does"
    if transpose:
        found |= dict.fromkeys(doubts.summary_rows(table.T, block.titles()), SUMMARY)
    return {block.data_columns[i]: doubt for i, doubt in found.items()} | untitled


def _set_labels_aside(block: Block, keep_counters: bool) -> Reasons:
    """Set aside the columns that plainly label the rows. Return the doubtful, untitled ones."""
    layout = block.layout
    labels, untitled = [], {}
    counting = doubts.counts_rows(block.values)
    for j, values, counts in zip(block.data_columns, block.values.T, counting, strict=True):
        title = layout.title(j)
        if title:
            is_counter = counts or doubts.is_as_titled(values, title)
            if LABEL_TITLE.fullmatch(title) or (is_counter and not keep_counters):
                labels.append(j)
        elif layout.titles:
            is_complete = layout.titles in layout.head  # if not, the header was one title short
            if (np.diff(values) == 1).all() or (is_complete and (values % 1 == 0).all()):
                labels.append(j)
            else:
                untitled[j] = "has no title, so it may label the rows"
        elif counts:
            untitled[j] = "counts the rows"
    if 0 < len(labels) < len(block.data_columns):
        block.set_aside(labels, "a count, an identifier or a clock, which --columns can keep")
        block.values = block.values.compress(~np.isin(block.data_columns, labels), axis=1)
        block.data_columns = [j for j in block.data_columns if j not in labels]
    return untitled


def _either(leave: str, keep: str) -> str:
    first = f"{leave} to leave out all in doubt, or " if leave else ""
    return f"pass {first}{keep} to keep all"


def _rows_option(block: Block, without: Container[int], spelt_out: Iterable[int] = ()) -> str:
    """The option that reads the block without some lines, or "" if nothing would be left.

    It writes out the numbers of the lines in `spelt_out`, so that they are not questioned again.
    """
    left = [line for line in block.lines if line not in without]
    if not left:
        return ""
    blank = [line for line in block.rows.aside["blank"] if line > left[0]]
    stops = block.rows.spelt_out().union(spelt_out)
    return "--rows " + ",".join(runs(sorted(left + blank), stops))


def _columns_option(block: Block, without: Container[int]) -> str:
    """The option that reads the block without some columns, or "" if nothing would be left."""
    left = [j + 1 for j in block.data_columns if j not in without]
    return "--columns " + ",".join(runs(left)) if left else ""
