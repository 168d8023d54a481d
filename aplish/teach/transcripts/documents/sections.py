"""The parts that any kind of document is read into, and the cleaning of their text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..outcomes import Reason
from ..print_styles import INDENT

INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\x1a\f]|\x1b\\[[0-9;]*[A-Za-z]")
LINE_END = re.compile("\r\n?|[\u2028\u2029\x85]")
BLANK = re.compile(r"[^\S\n\t]")


class Passage(NamedTuple):
    """Inputs and outputs, one below another."""

    lines: list[str]
    first: int  # the number of its first line in the file
    is_block: bool = False  # of Markdown, and so perhaps only a listing


class Cell(NamedTuple):
    """Inputs, and apart from them their outputs: a notebook's cell, or two blocks of Markdown."""

    lines: list[str]
    outputs: list[list[str]]
    number: int  # of the cell, or of the block's first line
    is_block: bool = False
    unseen_before: Reason | None = None  # if something that is not shown was run before it


class Prose(NamedTuple):
    """Text that is not run, though it may say that a name is set."""

    lines: list[str]
    first: int


Section = Passage | Cell | Prose


class Document(NamedTuple):
    sections: Sequence[Section]  # in the order in which they are to be run
    dialect: str | None = None  # if the document names it
    is_one_session: bool = True  # and not a book of examples, or a notebook that was run in parts


def cleaned(text: str) -> str:
    """The text with one kind of line end, and with every kind of space but a tab made a blank."""
    return BLANK.sub(" ", LINE_END.sub("\n", INVISIBLE.sub("", text)))


def lines_of(text: str) -> list[str]:
    """The clean lines, without tabs. One tab at the start of a line is APL's prompt."""
    lines = cleaned(text).removesuffix("\n").split("\n")
    return [re.sub("^\t(?=\\S)", INDENT, line.rstrip()).expandtabs() for line in lines]
