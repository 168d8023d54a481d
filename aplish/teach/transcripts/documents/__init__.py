"""Reads plain text, Markdown or a notebook into sections.

markdown   finds the blocks of APL, and those that hold their outputs
notebooks  puts the cells in the order in which they ran, and makes text of their outputs
sections   the passages, cells and prose that a document is read into
"""

import re

from .notebooks import read_notebook
from .sections import Document, Passage, lines_of

MAX_TEXT = 50_000_000  # characters; a notebook may hold pictures


def read_document(text: str) -> Document:
    if len(text) > MAX_TEXT:
        raise ValueError(f"the text is over the limit of {MAX_TEXT:,} characters")
    if re.match(r'\ufeff?\s*\{\s*"', text):
        return read_notebook(text)
    if "```" in text or "~~~" in text:
        from .markdown import read_markdown  # its parser is slow to load

        if document := read_markdown(text):
            return document
    return Document([Passage(lines_of(text), 1)])
