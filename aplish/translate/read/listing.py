"""A listing as people paste or save it, read into definitions and the lines between them."""

import itertools
import re
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ...core.errors import APLError
from .execute import spliced
from .headers import Header, is_header, read_header, read_locals
from .source import Line, Span
from .tokens import NAME, PLAIN, Kind, Token, tokens

MAX_SOURCE = 2_000_000  # characters

LINE_NUMBER = re.compile(r"\s*\[\s*([0-9]{1,9}(?:\.[0-9]+)?)\s*\]")
DISPLAY_REQUEST = re.compile(rf"∇\s*{NAME}\s*\[⎕\]\s*∇")  # what one types to list a function
DELS = ("∇", "⍫")
COMMAND = re.compile(r"[)\]][A-Za-z]+")
LAST_COMMANDS = {")OFF", ")CONTINUE", "]NEXTFILE"}  # nothing after them is read
HARMLESS_COMMANDS = {
    ")CLEAR", ")WSID", ")SAVE", ")DUMP", ")RESET", ")SIC", ")SI", ")SIS", ")SINL", ")FNS", ")VARS",
    ")OPS", ")NMS", ")CHECK", "]BOX", "]BOXING", "]ROWS", "]COLOR", "]DINPUT",
}  # fmt: skip


class Row(NamedTuple):
    """A line as its label, if it has one, and the tokens after that.

    The tokens go on to the line that closes an open `{`, with a ⋄ for each line's end.
    """

    line: Line
    label: str
    tokens: list[Token]
    command: str = ""  # a system command that is passed over


@dataclass(eq=False)
class Definition(Header):
    """A ∇ function whose lines are not yet parsed: that depends on the functions around it."""

    rows: list[Row] = field(default_factory=list)

    @property
    def labels(self) -> dict[str, int]:
        return {row.label: int(row.line.number) for row in self.rows if row.label}

    @property
    def locals(self) -> set[str]:
        return {self.result, *self.arguments, *self.operands, *self.declared, *self.labels} - {""}

    @property
    def last_line(self) -> int:
        if not self.rows:
            return 0
        last = self.rows[-1]
        return int((last.tokens[-1].span.line if last.tokens else last.line).number)


Part: TypeAlias = Definition | Row


def read_listing(*texts: str) -> list[Part]:
    """What stands in the texts, in order: definitions, and lines outside them."""
    if sum(map(len, texts)) > MAX_SOURCE:
        raise APLError("LIMIT ERROR", f"the text is over {MAX_SOURCE:,} characters")
    return [part for text in texts for part in _Reader(text).parts]


def rows_of(part: Part) -> list[Row]:
    return part.rows if isinstance(part, Definition) else [part]


def with_dels(text: str, name: str) -> str:
    """A file that holds one function, as a listing: Dyalog saves it with no ∇, or with no name."""
    rows = re.split(r"\r\n?|\n", text)
    for i, row in enumerate(rows):
        if found := tokens(Line(row, i)):
            if is_header(found):
                rows[i:] = [f"∇{row}", *rows[i + 1 :], "∇"]
            elif found[0].symbol == "{":
                rows[i] = f"{name}←{row}"
            break
    return "\n".join(rows)


class _Reader:
    """Gathers the parts of one text, a printed line at a time."""

    def __init__(self, text: str) -> None:
        self.parts: list[Part] = []
        self.f: Definition | None = None  # that is not yet closed
        self.unclosed: list[Row] = []  # the lines so far of a {…} that goes on
        self.awaits_del = False  # Dyalog may list a dfn between a pair of ∇
        printed = _printed_lines(text)
        for (row, number, line), following in itertools.pairwise([*printed, (0, "", "")]):
            plain = line.translate(PLAIN)
            has_del = plain[:1] in DELS and not self.unclosed
            if self.f:
                self.inside(self.f, line, row, number, has_del)
            elif not (DISPLAY_REQUEST.fullmatch(plain) or (has_del and following[1] == "0")):
                self.outside(line[has_del:].strip(), row, has_del, number)
            if self.parts and _ends_the_file(self.parts[-1]):
                self.parts.pop()
                break
        if self.unclosed:
            brace = next(token for token in self.unclosed[0].tokens if token.symbol == "{")
            raise brace.span.error("SYNTAX", "{ is not closed")
        if self.f:
            raise self.f.header.error("DEFN", f"{self.f.name} has no closing ∇")

    def outside(self, text: str, row: int, has_del: bool, number: str) -> None:
        is_header_line = has_del or number == "0"
        if is_header_line and not _names_braces(text) and (text or not self.awaits_del):
            self.f = Definition(**vars(read_header(Line(text, row))))
            return
        self.awaits_del = bool(text) if is_header_line else self.awaits_del
        self.unclosed.append(_row(Line(text, row)))
        self.parts += _joined(self.unclosed)

    def inside(self, f: Definition, text: str, row: int, number: str, has_del: bool) -> None:
        plain = text.translate(PLAIN)
        if has_del and re.match(rf"∇\s*{NAME}", plain):
            raise f.header.error("DEFN", f"{f.name} has no closing ∇ before line {row}")
        ends_in_del = plain.endswith(DELS) and "⍝" not in plain and not self.unclosed
        if not has_del:
            self.add_line(f, text[: -1 if ends_in_del else None].rstrip(), row, number)
        if has_del or ends_in_del:
            self.parts.append(f)
            self.f = None

    def add_line(self, f: Definition, text: str, row: int, printed: str) -> None:
        expected = (self.unclosed[-1].line.number if self.unclosed else f.last_line) + 1
        line = Line(text, row, f.name, int(printed) if printed.isdigit() else expected)
        if printed and (not printed.isdigit() or line.number < expected):
            order = f"line [{printed}] follows [{expected - 1}]"
            raise line.error("DEFN", f"{order}; is a line wrapped or out of order?")
        if text[:1] == ";" and not any(earlier.tokens for earlier in f.rows):
            read_locals(f, tokens(line))
            f.rows.append(Row(line, "", []))
        else:
            self.unclosed.append(_row(line, may_be_labelled=not self.unclosed))
            f.rows += _joined(self.unclosed)


def _printed_lines(source: str) -> list[tuple[int, str, str]]:
    """The row in the text, the printed line number and the rest, of each line that has any."""
    rows = []
    for row, text in enumerate(re.split(r"\r\n?|\n", source), 1):
        plain = text.translate(PLAIN)
        number = LINE_NUMBER.match(plain)
        start = len(plain) - len(plain[number.end() if number else 0 :].lstrip())
        if number or plain.strip():
            rows.append((row, number[1] if number else "", text[start : len(plain.rstrip())]))
    return rows


def _ends_the_file(part: Part) -> bool:
    if not isinstance(part, Row):
        return False
    return part.command in LAST_COMMANDS or [token.symbol for token in part.tokens] == ["⎕OFF"]


def _names_braces(text: str) -> bool:
    """Whether a line starts as `name←{`, and so is not a header, though it is listed as one."""
    found = tokens(Line(text, 0))
    return [token.symbol for token in found[1:3]] == ["←", "{"] and not is_header(found)


def _open_braces(found: list[Token]) -> int:
    return sum((token.symbol == "{") - (token.symbol == "}") for token in found)


def _joined(unclosed: list[Row]) -> list[Row]:
    """Take the rows as one, if their braces are all closed by now."""
    if len(unclosed) > 1 and not any(token.symbol == "}" for token in unclosed[-1].tokens):
        return []
    first, *rest = unclosed
    found = list(first.tokens)
    for row in rest:
        found += [Token(Kind.MARK, "⋄", Span(row.line, 0, 0)), *row.tokens]
    if _open_braces(found) > 0:
        return []
    unclosed.clear()
    return [first._replace(tokens=spliced(found))]


def _row(line: Line, may_be_labelled: bool = False) -> Row:
    found = tokens(line)
    if word := COMMAND.match(line.text):
        if (command := word[0].upper()) in HARMLESS_COMMANDS | LAST_COMMANDS and not line.function:
            return Row(line, "", [], command)
        fault = line.refusal(f"the system command {word[0]}")
        return Row(line, "", [Token(Kind.FAULT, "", found[0].span, fault)])
    if may_be_labelled and found[1:] and found[0].kind is Kind.NAME and found[1].symbol == ":":
        return Row(line, found[0].text, found[2:])
    return Row(line, "", found)
