"""Finds the APL of a Markdown file, and the blocks that hold its outputs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from ..layout import has_outputs, looks_typed
from .sections import Cell, Document, Passage, Prose, Section, cleaned, lines_of


def _line_of_prose(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A rule for the parser that makes each line a paragraph, so that any fence can follow it."""
    state.line = start + 1
    return True


# Real books put a fence inside an indented note, or on the line after an HTML tag. In strict
# CommonMark the note, the tag or the paragraph above would take it for its own text.
PARSER = MarkdownIt("commonmark").disable(["code", "html_block", "inline", "lheading", "reference"])
PARSER.block.ruler.at("paragraph", _line_of_prose)

# As in ```apl, ```{.apl} and MyST's ```{code-block} apl.
LANGUAGE = re.compile(r"(?i)(?:\{code[-\w]*\})?[\s{.]*(apl2?|dyalog)\b")
COMMENT = re.compile(r"(?ms)^<!--.*?(?:-->|\Z)")  # which the rule for HTML would have hidden
# The words of a lead-in to an output, as in "This prints the following:".
ANNOUNCING = re.compile(
    r"\b(?:output|result|answer|print|give|return|get|see|show|display|produce)s?\b"
)
FILLER = re.compile(r"\b(?:the|this|that|which|it|here|is|we|us|you|should|will|and|following)\b")
UNTAGGED = ("", "text", "output")
DEEPEST = 4  # blocks, one inside another


class Block(NamedTuple):
    tag: str
    lines: list[str]
    first: int  # the number of its first line, below the fence

    @property
    def end(self) -> int:
        """The number of the line of its closing fence."""
        return self.first + len(self.lines)

    @property
    def language(self) -> str:
        """The APL that it is marked as, or "" if it is not."""
        name = LANGUAGE.match(self.tag)
        return name[1].lower() if name else ""


def read_markdown(text: str) -> Document | None:
    """None if the text is not Markdown: its only fences are outputs, as of `3⍴'~'`."""
    text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), cleaned(text))
    page = text.split("\n")
    blocks = list(_blocks(text, 1))
    languages = {block.language for block in blocks} - {""}
    if languages:
        dialect = "dyalog" if "dyalog" in languages else None
        return Document(_sections(blocks, page), dialect, is_one_session=False)
    if re.search(r"(?m)^```|(?:\A|\n\n)~~~", text):
        raise ValueError("no block of this Markdown file is marked as APL, with ```apl")
    return None


def _blocks(text: str, first: int, depth: int = 0) -> Iterator[Block]:
    """The fenced blocks. Those inside a MyST directive or an unclosed fence are found too."""
    for token in PARSER.parse(text):
        if token.type == "fence" and token.map:
            lines = lines_of(token.content) if token.content else []
            block = Block(token.info.strip(), lines, first + token.map[0] + 1)
            may_hold_blocks = block.tag[:1] in ("", "{") and not block.language and depth < DEEPEST
            inner = list(_blocks(token.content, block.first, depth + 1)) if may_hold_blocks else []
            yield from inner if any(b.language for b in inner) else [block]


def _sections(blocks: list[Block], page: list[str]) -> list[Section]:
    sections: list[Section] = []
    read = 0  # how many lines of the page
    for block in blocks:
        between = page[read : block.first - 2]
        is_untagged = block.tag.lower() in UNTAGGED
        last = sections[-1] if sections and _is_lead_in(between) else None
        if block.language or (is_untagged and looks_typed(block.lines)):
            sections += [Prose(between, read + 1), Passage(block.lines, block.first, True)]
        elif is_untagged and isinstance(last, Passage):
            sections[-1] = _with_output(last, block.lines)
        else:
            sections.append(Prose([*between, "", *block.lines], read + 1))
        read = block.end
    return sections


def _is_lead_in(lines: list[str]) -> bool:
    """Whether they only announce an output. Other words may say that it is of something else."""
    text = " ".join(lines).lower()
    if not ANNOUNCING.search(text):
        return not re.search(r"\w", text)
    other_words = re.findall(r"\w+", FILLER.sub("", ANNOUNCING.sub("", text)))
    return len(other_words) <= 1  # as in "Sample output"


def _with_output(passage: Passage, output: list[str]) -> Section:
    """If the passage has outputs of its own, this one belongs to its last input."""
    if has_outputs(passage.lines):
        return passage._replace(lines=passage.lines + output)
    return Cell(passage.lines, [output], passage.first, is_block=True)
