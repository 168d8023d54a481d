"""Chooses the dialect of a text when none is named, and never picks the wrong one in silence.

(+/÷≢)v    Only Dyalog has trains, so this is Dyalog.
⊃⌽v        This is APL2, with a note that ⊃ means something else in Dyalog.
{⊃⌽⍵}v     This is refused. Braces are not plain APL2, so either meaning of ⊃ is likely.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Protocol, TypeVar

from ..core.errors import APLError
from .dialects.apl2 import APL2
from .dialects.dialect import Dialect
from .dialects.dyalog import DYALOG
from .ir import steps
from .ir.flow import Routine, statements_in
from .ir.scopes import Scopes
from .read.listing import Part, Row, tokens_of
from .read.source import DyalogOnly, Span
from .read.tokens import Kind

DIALECTS = {"apl2": APL2, "dyalog": DYALOG}

Choice = Dialect | str | None  # None leaves it to the text

DIFFERENCES = {
    APL2.functions["↑"][0]: "↑ is First in APL2, and Mix in Dyalog",
    APL2.functions["⊃"][0]: "⊃ is Disclose in APL2, and First in Dyalog",
    APL2.functions["⊂"][1]: "⊂ is Partition in APL2, and Partitioned Enclose in Dyalog",
    APL2.functions["≡"][0]: "≡ is negative in Dyalog for an array of uneven depth",
}
HOW_TO_NAME = "name the dialect, apl2 or dyalog, with --dialect or dialect="


class Translation(Protocol):
    """The part of a `Program` that the choice of a dialect reads or sets."""

    functions: list[Routine]
    scopes: Scopes
    notes: list[str]
    may_be_dyalog: bool


T = TypeVar("T", bound=Translation)


def named(choice: Choice) -> Dialect | None:
    if not isinstance(choice, str):
        return choice
    if choice not in DIALECTS:
        raise ValueError(f"the dialect is apl2 or dyalog, not {choice}")
    return DIALECTS[choice]


class Chooser:
    """Chooses for one text, or for the inputs of a workspace, which must all agree."""

    def __init__(self, choice: Choice) -> None:
        self.dialect = named(choice)  # None until it is named, or a text shows it
        self.assumed: Span | None = None  # the first place that got APL2's meaning by default

    def translate(self, parts: Sequence[Part], translate_as: Callable[[Dialect], T]) -> T:
        """Unless the dialect is known, try APL2, and start again if the text needs Dyalog."""
        self.dialect = self.dialect or _by_first_line(parts)
        if self.dialect:
            return translate_as(self.dialect)
        apl2_only = _apl2_only(parts)
        try:
            program = translate_as(APL2)
            for f in program.functions:
                for error in f.errors:
                    if isinstance(error, DyalogOnly):
                        raise error
        except DyalogOnly as sign:
            if other := apl2_only or self.assumed:
                raise _undecided(sign.span, f"this is Dyalog, but {other.text} was APL2") from sign
            program = translate_as(DYALOG)
            program.notes.append(f"{sign.span.line.place}: read as Dyalog, because of {sign.what}")
            self.dialect = DYALOG
            return program
        if apl2_only:
            self.dialect = APL2
        else:
            self._assume_apl2(program)
        return program

    def _assume_apl2(self, program: Translation) -> None:
        """Both dialects can read the text. Note or refuse the first place where they differ."""
        differences = list(_differences(program.scopes))
        if not differences:
            program.may_be_dyalog = _has_braces(program)
            return
        span, difference = min(differences, key=_position)
        if _has_braces(program):
            raise _undecided(span, difference)
        if not self.assumed:
            self.assumed = span
            program.notes.append(f"{span.line.place}: read as APL2; {difference}")


def hint_for(error: APLError, program: Translation) -> str | None:
    """What to add to the error of a glyph that has other rules in Dyalog, such as `⍋'ab' 'c'`."""
    glyph, valence = error.glyph, len(error.shapes)
    if program.may_be_dyalog and APL2.meaning(glyph, valence) is not DYALOG.meaning(glyph, valence):
        return f"read as APL2, but Dyalog's {glyph} has other rules; {HOW_TO_NAME}"
    return None


def _has_braces(program: Translation) -> bool:
    parts = (part for f in program.scopes.own for part in f.contents)
    has_lambda = any(isinstance(part, steps.Lambda) for part in parts)
    return has_lambda or any(f.is_braces for f in program.functions)


def _undecided(span: Span, why: str) -> APLError:
    return span.error("DIALECT", f"{why}; {HOW_TO_NAME}")


def _position(difference: tuple[Span, str]) -> tuple[int, int]:
    span, _ = difference
    return span.line.row, span.start


def _by_first_line(parts: Sequence[Part]) -> Dialect | None:
    """The dialect of the interpreter that a `#!` line names."""
    lines = (part.line for part in parts if isinstance(part, Row))
    first = next((line for line in lines if not line.origin.file.endswith(".apla")), None)
    text = first.text.lower() if first else ""
    if not text.startswith("#!"):
        return None
    if "dyalog" in text:
        return DYALOG
    return APL2 if "apl" in text else None


def _apl2_only(parts: Sequence[Part]) -> Span | None:
    """The first token that Dyalog cannot read, and APL2 can."""
    symbols = {*APL2.functions, *APL2.arrays} - {*DYALOG.functions, *DYALOG.arrays}
    for part in parts:
        for token in tokens_of(part):
            if token.kind is Kind.GNU_STRING or token.symbol in symbols:
                return token.span
    return None


def _differences(scopes: Scopes) -> Iterator[tuple[Span, str]]:
    """What Dyalog would read otherwise, in a program that was read as APL2."""
    for f in scopes.own:
        for *_, last in statements_in(f.body):
            if isinstance(last, steps.Apply) and last.caret.text == "⊣" and not f.is_braces:
                yield last.caret, "⊣ keeps a value from being printed in GNU APL, and not in Dyalog"
        for part in f.contents:
            match part:
                case steps.Primitive(span, function) if function in DIFFERENCES:
                    yield span, DIFFERENCES[function]
                case steps.Derived(span, operator, operands) if operator.spec.glyph == ".":
                    if not all(map(_is_scalar_function, operands)):
                        yield span, "Dyalog's inner product applies its right operand to each item"
                case steps.Strand(_, items):
                    for before, item in pairwise(items):  # as in `3 v[1]`
                        if _ends_in_index(item) and not _ends_in_index(before):
                            yield item.caret, "Dyalog's brackets index the whole strand"
                case steps.Assign(span) | steps.Unpack(span) if f.is_braces:
                    if _matters_outside(part, f, scopes):
                        yield span, "a name that is assigned in braces is local in Dyalog"


def _is_scalar_function(f: steps.Function | steps.Step) -> bool:
    return isinstance(f, steps.Primitive) and bool(f.function.spec.kernel)


def _ends_in_index(item: steps.Step) -> bool:
    """True of `v[1]`, and not of `(v[1])`."""
    return isinstance(item, steps.Index) and item.span.text.endswith("]")


def _matters_outside(assignment: steps.Step, f: Routine, scopes: Scopes) -> bool:
    """Whether an assignment in the braces `f` does more than name a value for the rest of `f`.

    It does if it is the last step, or if the name is read earlier in `f` or anywhere outside it.
    """
    before = f.contents[: f.contents.index(assignment)]
    read = {part.name for part in before if isinstance(part, steps.Read)}
    for g, own in scopes.own.items():
        if g is not f and g not in f.inner:
            read |= own.reads
    return assignment is f.contents[-1] or not read.isdisjoint(assignment.assigned)
