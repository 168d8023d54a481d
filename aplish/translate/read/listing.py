"""A listing as people paste or save it, read into definitions and the lines between them."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.errors import APLError
from .execute import spliced
from .headers import Header, is_header, read_header, read_locals
from .source import Line, Origin, Span
from .tokens import NAME, PLAIN, Kind, Token, brace_depth_change, refused_at, statements, tokens

MAX_SOURCE = 2_000_000  # characters

LINE_END = re.compile(r"\r\n?|\n")
FILE_SEPARATOR = "\x1c"  # ASCII's own, which no listing has
FILE_MARK = re.compile(FILE_SEPARATOR + "([0-9]{1,9}) (.*)")
LINE_NUMBER = re.compile(r"\s*\[\s*([0-9]{1,9}(?:\.[0-9]+)?)\s*\]")
DISPLAY_REQUEST = re.compile(rf"∇\s*{NAME}\s*\[⎕\]\s*∇")  # what one types to list a function
DELS = ("∇", "⍫")  # "del" is the name of ∇; ⍫ also locks the function
COMMAND = re.compile(r"[)\]][A-Za-z]+")
LAST_COMMANDS = {")OFF", ")CONTINUE", "]NEXTFILE"}  # nothing after them is read
HARMLESS_COMMANDS = {
    ")CLEAR", ")WSID", ")SAVE", ")DUMP", ")RESET", ")SIC", ")SI", ")SIS", ")SINL", ")FNS", ")VARS",
    ")OPS", ")NMS", ")CHECK", "]BOX", "]BOXING", "]ROWS", "]COLOR", "]DINPUT",
}  # fmt: skip
# The lines of GNU APL's )DUMP that erase its own temporaries, or set what changes no value here.
DUMP_HOUSEKEEPING = re.compile(
    r"""⊣⎕EX ⊃( '⍙¯_\w+∆¯')+|⎕FC←"\.,⋆0_¯"|⎕PR←' '|⎕PS←0 0|⎕LX←(""|'')|⎕(L|R|X|TZ)←¯?[0-9.]+"""
)


class Row(NamedTuple):
    """A line as its label, if it has one, and the tokens after that.

    A `{…}` of several lines is one Row, with a ⋄ of no width where each new line starts.
    """

    line: Line
    label: str
    tokens: list[Token]
    command: str = ""  # if the line is a system command that is ignored, such as )SAVE


@dataclass(eq=False)
class Definition(Header):
    """A ∇ function whose lines are not yet parsed: that depends on the functions around it."""

    rows: list[Row] = field(default_factory=list)
    prologue: list[Token] = field(default_factory=list)  # statements that come before line 1

    @property
    def labels(self) -> dict[str, int]:
        return {row.label: int(row.line.number) for row in self.rows if row.label}

    @property
    def locals(self) -> set[str]:
        return {self.result, *self.arguments, *self.operands, *self.declared, *self.labels} - {""}

    @property
    def last_line(self) -> int:
        """The number of the last line so far."""
        if not self.rows:
            return 0
        last = self.rows[-1]
        return int((last.tokens[-1].span.line if last.tokens else last.line).number)


Part = Definition | Row


def read_listing(*texts: str) -> list[Part]:
    """What stands in the texts, in order: definitions, and lines outside them."""
    check_size(sum(map(len, texts)))
    return [part for text in texts for piece in _pieces(text) for part in _Reader(*piece).parts]


def check_size(characters: int) -> None:
    if characters > MAX_SOURCE:
        raise APLError("LIMIT ERROR", f"the text is over {MAX_SOURCE:,} characters")


def file_mark(file: str, row: int) -> str:
    """A line which says that those after it are from `file`, starting at this row of it."""
    return f"{FILE_SEPARATOR}{row} {''.join(filter(str.isprintable, file))}"


def _pieces(text: str) -> Iterator[tuple[list[tuple[int, str]], Origin]]:
    """The rows between file marks, each with its number in the text; and where they are from."""
    rows: list[tuple[int, str]] = []
    origin = Origin()
    for row, line in enumerate(LINE_END.split(text), 1):
        if mark := FILE_MARK.fullmatch(line):
            yield rows, origin
            rows, origin = [], Origin(mark[2], row + 1 - int(mark[1]))
        else:
            rows.append((row, line))
    yield rows, origin


def first_line(part: Part) -> Line:
    return part.line if isinstance(part, Row) else part.header


def rows_of(part: Part) -> list[Row]:
    return part.rows if isinstance(part, Definition) else [part]


def tokens_of(part: Part) -> list[Token]:
    return [token for row in rows_of(part) for token in row.tokens]


def statements_of(part: Part) -> list[list[Token]]:
    return [statement for row in rows_of(part) for statement in statements(row.tokens)]


def with_late_clears_refused(parts: Sequence[Part], has_run: bool) -> Iterator[Part]:
    """Refuse each )CLEAR that has something to clear. Any other is safely ignored."""
    for part in parts:
        if isinstance(part, Row) and part.command == ")CLEAR" and has_run:
            part = refused(part.line, ")CLEAR after other lines")
        has_run |= isinstance(part, Definition) or bool(part.tokens)
        yield part


def refused(line: Line, what: str) -> Row:
    """A row in place of a line that cannot be translated."""
    return Row(line, "", [refused_at(line.whole, what)])


def with_dels(text: str, name: str) -> str:
    """A file that holds one function, as a listing.

    Dyalog saves a ∇ function with no ∇ around it, and may save a dfn with no `name←` before it.
    """
    rows = LINE_END.split(text)
    for i, row in enumerate(rows):
        if found := tokens(Line(row, i)):
            if is_header(found):
                rows[i:] = [f"∇{row}", *rows[i + 1 :], "∇"]
            elif found[0].symbol == "{":
                rows[i] = f"{name}←{row}"
            break
    return "\n".join(rows)


class _Reader:
    """Gathers the parts of one file, a printed line at a time."""

    def __init__(self, rows: list[tuple[int, str]], origin: Origin) -> None:
        self.origin = origin
        self.parts: list[Part] = []
        self.f: Definition | None = None  # the definition whose closing ∇ is yet to come
        self.unclosed: list[Row] = []  # the lines so far of a {…} whose } is yet to come
        self.awaits_del = False  # whether a dfn came after a ∇, as Dyalog may list it
        printed = _printed_lines(rows)
        for (row, number, line), (_, next_number, _) in itertools.pairwise([*printed, (0, "", "")]):
            plain = line.translate(PLAIN)
            has_del = plain.startswith(DELS) and not self.unclosed
            is_title = has_del and next_number == "0"  # `∇Name`, above a header numbered [0]
            if self.f:
                self.inside(self.f, line, row, number, has_del)
            elif not (is_title or DISPLAY_REQUEST.fullmatch(plain)):
                self.outside(line[1:] if has_del else line, row, number, has_del)
            if self.parts and _ends_the_file(self.parts[-1]):
                self.parts.pop()
                break
        if self.unclosed:
            brace = next(token for token in self.unclosed[0].tokens if token.symbol == "{")
            raise brace.span.syntax_error("{ is not closed")
        if self.f:
            raise self.f.header.error("DEFN", f"{self.f.name} has no closing ∇")

    def outside(self, text: str, row: int, number: str, has_del: bool) -> None:
        """Read a line that is in no definition, and may start one."""
        line = Line(text.strip(), row, origin=self.origin)
        if has_del or number == "0":
            closes_a_dfn = self.awaits_del and not line.text
            if not (closes_a_dfn or _names_a_dfn(line)):
                self.f = Definition(**vars(read_header(line)))
                return
            self.awaits_del = not closes_a_dfn
        self.unclosed.append(_row(line))
        self.parts += _take_if_closed(self.unclosed)

    def inside(self, f: Definition, text: str, row: int, number: str, has_del: bool) -> None:
        """Read a line of `f`, or its closing ∇, which may stand at the end of its last line."""
        plain = text.translate(PLAIN)
        if has_del and re.match(rf"∇\s*{NAME}", plain):
            following = row - self.origin.rows_before
            raise f.header.error("DEFN", f"{f.name} has no closing ∇ before line {following}")
        ends_in_del = plain.endswith(DELS) and "⍝" not in plain and not self.unclosed
        if not has_del:
            self.add_line(f, text[:-1].rstrip() if ends_in_del else text, row, number)
        if has_del or ends_in_del:
            self.parts.append(f)
            self.f = None

    def add_line(self, f: Definition, text: str, row: int, printed: str) -> None:
        """`printed` is the line number that the listing shows, if it shows any."""
        expected = (self.unclosed[-1].line.number if self.unclosed else f.last_line) + 1
        line = Line(text, row, f.name, int(printed) if printed.isdigit() else expected, self.origin)
        if printed and (not printed.isdigit() or line.number < expected):
            order = f"line [{printed}] follows [{expected - 1}]"
            raise line.error("DEFN", f"{order}; is a line wrapped or out of order?")
        if text[:1] == ";" and not any(earlier.tokens for earlier in f.rows):
            read_locals(f, tokens(line))
            f.rows.append(Row(line, "", []))
        else:
            self.unclosed.append(_row(line, may_be_labelled=not self.unclosed))
            f.rows += _take_if_closed(self.unclosed)


def _printed_lines(source: list[tuple[int, str]]) -> list[tuple[int, str, str]]:
    """Of each line that is not blank: its row in the text, its printed number, and the rest."""
    rows = []
    for row, text in source:
        plain = text.translate(PLAIN)
        number = LINE_NUMBER.match(plain)
        after_number = plain[number.end() :] if number else plain
        start = len(plain) - len(after_number.lstrip())
        if number or plain.strip():
            rows.append((row, number[1] if number else "", text[start : len(plain.rstrip())]))
    return rows


def _ends_the_file(part: Part) -> bool:
    if not isinstance(part, Row):
        return False
    return part.command in LAST_COMMANDS or [token.symbol for token in part.tokens] == ["⎕OFF"]


def _names_a_dfn(line: Line) -> bool:
    """Whether a line starts as `name←{`, and is not a header such as `z←{a}f b`."""
    found = tokens(line)
    return [token.symbol for token in found[1:3]] == ["←", "{"] and not is_header(found)


def _take_if_closed(unclosed: list[Row]) -> list[Row]:
    """If the rows' braces are all closed by now, empty the list and give the rows as one."""
    if len(unclosed) > 1 and not any(token.symbol == "}" for token in unclosed[-1].tokens):
        return []  # without joining the rows, which would be slow for each line of a long dfn
    first, *rest = unclosed
    found = list(first.tokens)
    for row in rest:
        found += [Token(Kind.MARK, "⋄", Span(row.line, 0, 0)), *row.tokens]
    if sum(map(brace_depth_change, found)) > 0:
        return []
    unclosed.clear()
    return [first._replace(tokens=spliced(found))]


def _row(line: Line, may_be_labelled: bool = False) -> Row:
    found = tokens(line)
    if DUMP_HOUSEKEEPING.fullmatch(line.text):
        return Row(line, "", [])
    if line.text.startswith("⎕LX←") and not (line.function or len(statements(found)) > 1):
        return Row(line, "", [], "⎕LX")  # it would run only when a saved workspace is loaded
    if word := COMMAND.match(line.text):
        command = word[0].upper()
        if command in HARMLESS_COMMANDS | LAST_COMMANDS and not line.function:
            return Row(line, "", [], command)
        if command == ")COPY":  # `files` has put in each one that it can
            return refused(
                line, "a )COPY whose file is not found beside the listing, or that lists names,"
            )
        return refused(line, f"the system command {word[0]}")
    match found:
        case [Token(Kind.NAME, label), Token(Kind.MARK, ":"), *rest] if may_be_labelled:
            return Row(line, label, rest)
    return Row(line, "", found)
