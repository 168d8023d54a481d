"""Which dialect a text is read in, when none is named. It is never the wrong one in silence.

Text that only Dyalog can read is Dyalog. Plain APL2 is APL2, with a note of the first thing that
Dyalog would read otherwise. Braces are not plain APL2, so with them such a thing is refused.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

from ..core.errors import APLError
from .dialects.apl2 import APL2
from .dialects.dialect import Dialect
from .dialects.dyalog import DYALOG
from .ir import steps
from .ir.flow import Routine, statements_in
from .read.listing import Part, rows_of
from .read.source import DyalogOnly, Span
from .read.tokens import Kind

if TYPE_CHECKING:
    from .program import Program

DIALECTS = {"apl2": APL2, "dyalog": DYALOG}

Choice: TypeAlias = Dialect | str | None  # None leaves it to the text

DIFFERENCES = {
    APL2.functions["↑"][0]: "↑ is First in APL2, and Mix in Dyalog",
    APL2.functions["⊃"][0]: "⊃ is Disclose in APL2, and First in Dyalog",
    APL2.functions["⊂"][1]: "⊂ is Partition in APL2, and Partitioned Enclose in Dyalog",
    APL2.functions["≡"][0]: "≡ is negative in Dyalog for an array of uneven depth",
}
HOW_TO_NAME = "name the dialect, apl2 or dyalog, with --dialect or dialect="


def named(choice: Choice) -> Dialect | None:
    if isinstance(choice, str) and choice not in DIALECTS:
        raise ValueError(f"the dialect is apl2 or dyalog, not {choice}")
    return DIALECTS[choice] if isinstance(choice, str) else choice


class Chooser:
    """Chooses for one text, or for the inputs of a workspace, which must all agree."""

    def __init__(self, choice: Choice) -> None:
        self.dialect = named(choice)  # None until it is named, or a text shows it
        self.assumed: Span | None = (
            None  # the first thing that was taken as APL2's for want of that
        )

    def translate(self, parts: Sequence[Part], as_read_in: Callable[[Dialect], Program]) -> Program:
        self.dialect = self.dialect or _by_first_line(parts)
        if self.dialect:
            return as_read_in(self.dialect)
        gnu = _gnu_only(parts)
        try:
            program = as_read_in(APL2)
            if needs := [
                e for f in program.functions for e in f.errors if isinstance(e, DyalogOnly)
            ]:
                raise needs[0]
        except DyalogOnly as need:
            return self._as_dyalog(need, gnu, as_read_in)
        if gnu:
            self.dialect = APL2
        elif first := min(_differences(program), key=_position, default=None):
            self._as_plain_apl2(program, *first)
        else:
            program.may_be_dyalog = _has_braces(program)
        return program

    def _as_dyalog(
        self, need: DyalogOnly, gnu: Span | None, as_read_in: Callable[[Dialect], Program]
    ) -> Program:
        if other := gnu or self.assumed:
            raise _undecided(need.span, f"this is Dyalog, but {other.text} was APL2")
        program = as_read_in(DYALOG)
        program.notes.append(f"{need.span.line.place}: read as Dyalog, because of {need.what}")
        self.dialect = DYALOG
        return program

    def _as_plain_apl2(self, program: Program, span: Span, difference: str) -> None:
        if _has_braces(program):
            raise _undecided(span, difference)
        if not self.assumed:
            self.assumed = span
            program.notes.append(f"{span.line.place}: read as APL2; {difference}")


def hint_for(error: APLError, program: Program) -> str | None:
    """What to say if text that both dialects read fails in a glyph of which Dyalog takes more."""
    glyph, side = error.glyph, len(error.shapes) - 1
    ours, theirs = (d.functions.get(glyph, (None, None))[side] for d in (APL2, DYALOG))
    if program.may_be_dyalog and ours is not theirs:
        return f"read as APL2, but Dyalog's {glyph} has other rules; {HOW_TO_NAME}"
    return None


def _has_braces(program: Program) -> bool:
    parts = (part for f in program.scopes.own for part in f.contents)
    is_named = any(f.is_braces for f in program.functions)
    return is_named or any(isinstance(part, steps.Lambda) for part in parts)


def _undecided(span: Span, why: str) -> APLError:
    return span.error("DIALECT", f"{why}; {HOW_TO_NAME}")


def _position(difference: tuple[Span, str]) -> tuple[int, int]:
    return difference[0].line.row, difference[0].start


def _by_first_line(parts: Sequence[Part]) -> Dialect | None:
    """The dialect of the interpreter that a `#!` line names."""
    rows = rows_of(parts[0]) if parts else []
    text = rows[0].line.text.lower() if rows else ""
    if not text.startswith("#!") or not ("apl" in text or "dyalog" in text):
        return None
    return DYALOG if "dyalog" in text else APL2


def _gnu_only(parts: Sequence[Part]) -> Span | None:
    """The first token that Dyalog cannot read, and APL2 can."""
    only_apl2 = {*APL2.functions, *APL2.arrays} - {*DYALOG.functions, *DYALOG.arrays}
    tokens = (token for part in parts for row in rows_of(part) for token in row.tokens)
    return next(
        (t.span for t in tokens if t.kind is Kind.GNU_STRING or t.symbol in only_apl2), None
    )


def _differences(program: Program) -> Iterator[tuple[Span, str]]:
    """What Dyalog would read otherwise, in a program that was read as APL2."""
    for f in program.scopes.own:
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
                    for bracket in _indices_after_a_neighbour(items):
                        yield bracket, "Dyalog's brackets index the whole strand"
                case steps.Assign(span) | steps.Unpack(span) if _outlasts(part, f, program):
                    yield span, "a name that is assigned in braces is local in Dyalog"


def _is_scalar_function(f: steps.Function | steps.Step) -> bool:
    return isinstance(f, steps.Primitive) and bool(f.function.spec.kernel)


def _outlasts(assignment: steps.Step, f: Routine, program: Program) -> bool:
    """Whether an assignment is in braces, and has more to do than to name a value for them."""
    if not f.is_braces:
        return False
    before = f.contents[: f.contents.index(assignment)]
    used = {part.name for part in before if isinstance(part, steps.Read)}
    others = (own for g, own in program.scopes.own.items() if g is not f and g not in f.inner)
    used = used.union(*(own.reads for own in others))
    return assignment is f.contents[-1] or bool(used & set(assignment.assigned))


def _indices_after_a_neighbour(items: list[steps.Step]) -> Iterator[Span]:
    bare = [isinstance(item, steps.Index) and item.span.text[-1:] == "]" for item in items]
    for i, item in enumerate(items):
        if i and bare[i] and not bare[i - 1] and isinstance(item, steps.Index):
            yield item.bracket
