"""Reads a table of numbers from a file, for both `aplish` and `apl-cluster`.

The reader does not guess. A number in the file is either plainly data, or plainly labelled as
something else and so *set aside*. Otherwise the file is refused, with a message that gives the
place and the options that would settle the question.

    reader       `read_table`, which takes a file through all the steps below
    options      --rows, --columns and the rest, and the record of what was set aside
    sheet        a file as rows of cells
    separators   makes a sheet from delimited text
    wrapping     refuses text whose rows are wrapped over several lines
    workbooks    makes a sheet from an .xlsx workbook
    cells        what one cell holds, and the value of a number
    layout       finds the block of data among titles and notes
    block        reads that block, and collects its faults
    doubts       rules that spot numbers which may not be data, such as an axis or a total
    questions    turns the faults and the doubts into one refusal
"""
