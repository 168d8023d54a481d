"""What an input did when it was run again, and any reason not to trust that."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import aplish as ap

from .drawn_functions import Structure
from .print_styles import plain

VERDICTS = CONFIRMED, CONTRADICTED, NEEDS_DATA, UNDECIDED = (
    "confirmed", "contradicted", "needs-data", "undecided",
)  # fmt: skip
# What a computed value may rest on, besides the document's inputs.
DATA, ADOPTED = "data", "adopted value"


class Reason(NamedTuple):
    """A doubt or an excuse. After `x←?6`, x is in doubt, and so is all that is made from x."""

    text: str
    verdict: str = UNDECIDED  # or NEEDS_DATA
    place: str = ""  # of the input at which the doubt arose, such as "line 3"
    through: str = ""  # the variable by which it reached this input, if it arose earlier
    is_weak: bool = False  # of an excuse: it does not cover one wrong number among right ones

    def at(self, place: str) -> "Reason":
        return self._replace(place=self.place or place)

    def __str__(self) -> str:
        if not self.through:
            return self.text
        return f"it depends on {self.through} ({self.place}: {self.text})"


def strongest(*excuses: Reason | None) -> Reason | None:
    """The first that is not weak, or else the first."""
    return min(filter(None, excuses), key=lambda excuse: excuse.is_weak, default=None)


class Grounds(NamedTuple):
    """What a value rests on. With no doubt and no excuse, it can contradict a print."""

    doubt: Reason | None = None  # why the value is not known
    excuse: Reason | None = None  # why the printed session may have had another
    sources: frozenset[str] = frozenset()  # DATA, and texts such as "v as printed at line 2"


@dataclass
class Outcome:
    shown: list[ap.Array] = field(default_factory=list)  # the values that it printed
    error: ap.APLError | None = None
    doubt: Reason | None = None  # if there is one, the other fields prove nothing
    excuse: Reason | None = None  # a doubt that counts only if the print disagrees
    function: "Structure | None" = None  # if the input is a function with no argument
    precision: int = 10  # ⎕PP
    sources: frozenset[str] = frozenset()  # as in Grounds
    shown_name: str = ""  # if all that it prints is a name's value, as `x` and `⎕←x←?6` do
    may_print: bool = False  # to judge by its text: it is more than assignments and definitions
    is_housekeeping: bool = False  # a comment, or a command whose reply is not a result

    @classmethod
    def of_all(cls, parts: Sequence["Outcome"]) -> "Outcome":
        """The outcome of several inputs, taken as one."""
        shown = [value for part in parts for value in part.shown]
        error = next((part.error for part in parts if part.error), None)
        doubt = next((part.doubt for part in parts if part.doubt), None)
        if not doubt and any(part.error for part in parts[:-1]):
            doubt = Reason("its outputs cannot be paired with its lines")
        return cls(
            shown,
            error,
            doubt,
            excuse=strongest(*(part.excuse for part in parts)),
            precision=min((part.precision for part in parts), default=cls.precision),
            sources=frozenset(source for part in parts for source in part.sources),
        )

    @property
    def prints(self) -> bool:
        return self.may_print if self.doubt or self.error else bool(self.shown)

    @cached_property
    def lines(self) -> list[str]:
        """The values that it showed, as APL prints them."""
        with ap.system(PP=self.precision):
            return [line for value in self.shown for line in plain(value).split("\n")]
