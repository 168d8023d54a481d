"""Tells plain text, Markdown and a notebook apart."""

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
