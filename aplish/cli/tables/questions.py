"""What the user is asked about a block that was read, and the options that answer it.

An answer leaves out all that is in doubt at once, since --rows and --columns silence other doubts.
"""

import re
from collections.abc import Container

import numpy as np

from . import doubts
from .block import MOST_FAULTS, WHOLE_ROW, Block
from .options import runs
from .sheet import refusal, shown

LABEL_TITLE = re.compile(r"Unnamed: \d+|date|datetime|timestamp|дата", re.I)
SUMMARY = "looks like a summary of the others"

Reasons = dict[int, str]  # for each row or column that is in doubt, by its place in the file


def ask(block: Block, transpose: bool, keep_counters: bool) -> None:
    """Raise the first question about a block, if there is one."""
    columns = {} if block.columns.given else _doubtful_columns(block, transpose, keep_counters)
    rows = _doubtful_rows(block, transpose and not keep_counters)
    bad_rows, bad_columns = {*rows, *block.faults}, {*columns, *block.faulty_columns}
    leave_rows, leave_columns = _rows_option(block, bad_rows), _columns_option(block, bad_columns)
    if block.faults:
        line = min(block.faults)
        column, reason = block.faults[line]
        ways = ["correct it"]
        if leave_rows and len(block.faults) <= MOST_FAULTS:
            ways.append(f"{leave_rows} to leave out the rows in doubt")
        if leave_columns and all(j != WHOLE_ROW for j, _ in block.faults.values()):
            ways.append(f"{leave_columns} to leave out the columns in doubt")
        last_words = max(block.faults.keys() - block.lines, default=0)
        last_block = _rows_option(block, bad_rows.union(range(last_words)))
        if last_block not in ("", leave_rows):
            ways.append(f"{last_block} for the last block alone")
        raise refusal(line, max(column, 0) + 1, reason, ", or pass ".join(ways))
    if rows:
        remedy = _either(leave_rows, _rows_option(block, (), spelt_out=rows))
        raise refusal(min(rows), 1, rows[min(rows)], remedy)
    if columns and len(block.data) > 1:
        j = min(columns)
        remedy = _either(leave_columns or _columns_option(block, [j]), _columns_option(block, ()))
        raise refusal(block.lines[0], j + 1, f"the column {columns[j]}", remedy)


def _doubtful_rows(block: Block, are_features: bool) -> Reasons:
    table, names = block.values, block.names
    headers = doubts.headers(
        table, names, bool(block.layout.titles), block.layout.starts_with_a_count
    )
    found = dict.fromkeys(headers, "has two readings, a header of numbers or data")
    are_remarks = any(j + 1 not in block.columns for j in block.text[:1])
    summaries = set(doubts.summaries(table, names, are_remarks))
    for i in range(len(table))[-doubts.EDGE :]:  # a foot of summaries runs on to the end
        if {i - 2, i - 1} <= summaries:
            summaries.add(i)
    found |= dict.fromkeys(summaries, SUMMARY)
    if are_features:
        found |= doubts.labels(table.T)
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
    found = dict(doubts.labels(table))
    for i in np.flatnonzero(doubts.axes(table[:: len(table) // 2000 + 1])).tolist():
        found[i] = "only rises or only falls, as an axis, a count or a clock does"
    if transpose:
        found |= dict.fromkeys(doubts.summaries(table.T, block.titles()), SUMMARY)
    return {block.data[i]: doubt for i, doubt in found.items()} | untitled


def _set_labels_aside(block: Block, keep_counters: bool) -> Reasons:
    """Set aside the columns whose titles show them to be no data. Give those that lack a title."""
    layout, labels, untitled = block.layout, [], {}
    counting = doubts.counts_rows(block.values)
    for j, values, counts in zip(block.data, block.values.T, counting, strict=True):
        title = layout.title(j)
        if title:
            is_counter = counts or doubts.is_as_titled(values, title)
            if LABEL_TITLE.fullmatch(title) or (is_counter and not keep_counters):
                labels.append(j)
        elif layout.titles:
            is_complete = layout.titles in layout.head  # if not, the titles are one short
            if (np.diff(values) == 1).all() or (is_complete and (values % 1 == 0).all()):
                labels.append(j)
            else:
                untitled[j] = "has no title, so it may label the rows"
        elif counts:
            untitled[j] = "counts the rows"
    if 0 < len(labels) < len(block.data):
        block.set_aside(labels, "a count, an identifier or a clock, which --columns can keep")
        block.values = block.values.compress(~np.isin(block.data, labels), axis=1)
        block.data = [j for j in block.data if j not in labels]
    return untitled


def _either(leave: str, keep: str) -> str:
    first = f"{leave} to leave out all in doubt, or " if leave else ""
    return f"pass {first}{keep} to keep all"


def _rows_option(block: Block, without: Container[int], spelt_out: Reasons | None = None) -> str:
    """The option that reads the block without some lines, or "" if nothing would be left."""
    left = [line for line in block.lines if line not in without]
    if not left:
        return ""
    blank = [line for line in block.rows.aside["blank"] if line > left[0]]
    stops = block.rows.spelt_out().union(spelt_out or ())
    return "--rows " + ",".join(runs(sorted(left + blank), stops))


def _columns_option(block: Block, without: Container[int]) -> str:
    left = [j + 1 for j in block.data if j not in without]
    return "--columns " + ",".join(runs(left)) if left else ""
