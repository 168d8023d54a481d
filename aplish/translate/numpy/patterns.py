"""Finding an idiom: the pattern in a row of `idioms.py`, matched against what is being applied.

A pattern is APL, and aplish's own parser turns it into steps. In a pattern,

    v          a name matches any array. Used twice, it must match the same Python twice
    1          a number matches that number, written out
    t←+/v      an assignment matches what is on its right, and names it as well
    f          matches any function
    +/[k]v     matches with any axis or with none. Without the brackets there must be none

The row's function is given each name's match, as the keyword argument of that name.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import aplish as ap

from ..ir import steps
from ..ir.steps import Function, Step
from ..program import Program
from .context import Context
from .known.values import Applied, Value
from .known.verbs import BRACKETS, Verb

ANY_FUNCTION = "∇z←a f b\n∇"  # makes the parser take `f` for a function
SAME_IN_APL2 = {ap.repeat: ap.replicate, ap.signal: ap.simulate_event}  # for Dyalog's functions

Write: TypeAlias = Callable[..., Value | None]


# The three ways to ask where an argument came from. Each row names one, as its `history`.


def of_value(x: Value) -> Applied | None:
    """The application that gave this APL array. This is the usual way."""
    return x.made if isinstance(x.made, Applied) else None


def of_data(x: Value) -> Applied | None:
    """The operation that gave the ndarray, however it has been enclosed or split up since.

    In `(⊂[2]m)⍳¨⌊/m`, Index of meets a row and one item. Its data are still `m` and `⌊/m`.
    Only some rules record this: see `Value.computed_as`.
    """
    return x.computed


def of_step(x: Step) -> Applied | None:
    """The primitive that a step applies. It is for an idiom whose parts must not be written."""
    match x:
        case steps.Apply(_, steps.Primitive(_, function), arguments):
            return Applied(Verb(function), tuple(arguments))
    return None


@dataclass
class Idiom:
    """A row of the table. As a decorator, it takes the function that writes its NumPy."""

    pattern: str
    numpy: str  # text that the NumPy for the example must contain
    example: str = ""  # with none, the pattern is its own
    history: Callable[[Any], Applied | None] = of_value
    dialect: str = "apl2"  # of the pattern and the example

    def __call__(self, write: Write) -> Write:
        self.write = write  # gives None if the row's condition does not hold
        IDIOMS.append(self)
        return write


IDIOMS: list[Idiom] = []  # in the order in which they are tried


def as_idiom(w: Context, f: Verb, *arguments: Value) -> Value | None:
    """What the first row that suits `f` and its arguments gives, if there is one."""
    for row in _rows_for(f.function):
        found = _Match(row)
        suits = row.history is not of_step and found.application(Applied(f, arguments))
        if suits and (result := row.write(w, **found.names)):
            return result
    return None


def step_as_idiom(w: Context, step: Step, evaluate: Callable[[Step], Value]) -> Value | None:
    """The same for a step whose operands are not yet written. Such a row has no condition."""
    applied = of_step(step)
    for row in _rows_for(applied.function.function) if applied else ():
        found = _Match(row)
        if row.history is of_step and found.application(applied):
            return row.write(w, **{name: evaluate(part) for name, part in found.names.items()})
    return None


@functools.cache
def _rows_for(function: Any) -> list[Idiom]:
    """The rows that have the function's glyph, so that the others need not be parsed."""
    glyph = SAME_IN_APL2.get(function, function).spec.glyph if function else "["
    return [row for row in IDIOMS if glyph in row.pattern]


@functools.cache
def _parsed(pattern: str, dialect: str) -> Step:
    contents = Program.of(ANY_FUNCTION, pattern, dialect=dialect).main.contents
    return [part for part in contents if isinstance(part, steps.Apply | steps.Index)][-1]


class _Match:
    """One attempt to match a row's pattern. What its names have matched gathers in `names`."""

    def __init__(self, row: Idiom) -> None:
        self.row = row
        self.names: dict[str, Any] = {}

    def application(self, applied: Applied | None, pattern: Step | None = None) -> bool:
        if not applied or not isinstance(applied.function, Verb):
            return False
        match pattern or _parsed(self.row.pattern, self.row.dialect):
            case steps.Index(_, array, [Step() as index]) if applied.function == BRACKETS:
                wanted = [array, index]
            case steps.Apply(_, f, parts) if self.function(applied.function, f):
                wanted = parts
            case _:
                return False
        arguments = applied.arguments
        return len(arguments) == len(wanted) and all(map(self.array, arguments, wanted))

    def array(self, x: Any, pattern: Step) -> bool:
        match pattern:
            case steps.Read(_, name):
                earlier = self.names.setdefault(name, x)
                return earlier is x or earlier.is_like(x)
            case steps.Constant(_, number):
                return x.known is not None and x.known.data.ravel().tolist() == [number]
            case steps.Assign(_, inner, name):
                self.names[name] = x
                return self.array(x, inner)
        return self.application(self.row.history(x), pattern)

    def function(self, f: Any, pattern: Function | Step) -> bool:
        operands: list[Function | Step] = []
        axis: Step | None = None
        match pattern:  # all but the first case only take it apart, as `wanted`, operands and axis
            case steps.Defined(_, name):
                return bool(self.names.setdefault(name, f) == f)
            case steps.Primitive(_, wanted):
                pass
            case steps.Along(_, steps.Primitive(_, wanted), axis):
                pass
            case steps.Derived(_, wanted, operands, axis):
                pass
        if isinstance(axis, steps.Read):
            self.names[axis.name] = f.axis
        elif f.axis is not None:
            return False
        is_same = SAME_IN_APL2.get(f.function, f.function) is wanted
        return is_same and all(map(self.function, f.operands, operands))
