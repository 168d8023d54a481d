"""Places in APL text: a line, a span of it, and the errors that point there."""

from typing import NamedTuple

from ...core.errors import APLError


class DyalogOnly(APLError):
    """Raised where text that is being read as APL2 needs Dyalog."""

    span: "Span"
    what: str  # such as "a train"


class Origin(NamedTuple):
    file: str = ""
    rows_before: int = 0  # in the whole text, before the first line of that file


class Line:
    """One line of APL, without the `[3]` that a listing prints before it.

    `row` counts the lines of the whole text. In a ∇ definition, `function` is its name and
    `number` is APL's line number. If the text is made of several files, `origin` says where in them
    the line is. Lines are told apart by identity.
    """

    def __init__(
        self,
        text: str,
        row: int,
        function: str = "",
        number: float = 0,
        origin: "Origin | None" = None,
    ) -> None:
        self.text, self.row, self.function, self.number = text, row, function, number
        self.origin = origin or Origin()

    @property
    def place(self) -> str:
        file, rows_before = self.origin
        in_function = f"{self.function}[{self.number}]"
        within = in_function if self.function else f"line {self.row - rows_before}"
        return f"{file}, {within}" if file else within

    @property
    def listed(self) -> str:
        """The line as APL lists it: with its number, if it is in a function."""
        return f"[{self.number}] {self.text}".rstrip() if self.function else self.text

    @property
    def whole(self) -> "Span":
        return Span(self, 0, len(self.text))

    def pointing_at(self, column: int) -> str:
        """The line, with a caret under one column. A very long line is cut around it."""
        start = column - 60 if column > 120 else 0
        text = "".join(c if c.isprintable() else " " for c in self.text[start : column + 80])
        indent = " " * (len(self.place) + 2 + column - start)
        return f"{self.place}  {text}\n{indent}^"

    def error(self, kind: str, reason: str, column: int = 0) -> APLError:
        error = APLError(f"{kind} ERROR", reason)
        error.where = self.pointing_at(column)
        return error

    def refusal(self, what: str, column: int = 0) -> APLError:
        """The error for valid APL that is not translated. APL's name for it is NONCE ERROR."""
        return self.error("NONCE", f"{what} cannot be translated", column)


class Span(NamedTuple):
    """The columns of a line from `start` up to `end`."""

    line: Line
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.line.text[self.start : self.end]

    def to(self, last: "Span") -> "Span":
        """From the start of this span to the end of `last`, or of this line if that is sooner."""
        end = last.end if last.line is self.line else len(self.line.text)
        return Span(self.line, self.start, end)

    def error(self, kind: str, reason: str) -> APLError:
        return self.line.error(kind, reason, self.start)

    def syntax_error(self, reason: str) -> APLError:
        return self.error("SYNTAX", reason)

    def refusal(self, what: str) -> APLError:
        return self.line.refusal(what, self.start)

    def out_of_place(self) -> APLError:
        return self.syntax_error(f"{self.text} is out of place")

    def dyalog_only(self, what: str) -> APLError:
        error = DyalogOnly("SYNTAX ERROR", f"{what} is Dyalog's, and this is read as APL2")
        error.span, error.what, error.where = self, what, self.line.pointing_at(self.start)
        return error
