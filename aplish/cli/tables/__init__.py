"""The one table reader, for both commands.

Whatever holds numbers is plainly data, plainly labelled as something else, or a question for the
user. `reader.read_table` is the way in, and these are its steps:

- `files` gives the text;
- `separators` or `workbooks` splits a file into cells, and `wrapping` refuses folded rows;
- `layout` finds the data among titles and notes;
- `block` reads them, with `cells` for each number;
- `questions` asks about faults, and about the rows and columns that `doubts` points out.
"""
