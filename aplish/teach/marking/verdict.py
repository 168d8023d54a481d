"""What a check has found: the grade, and the report that the student reads."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from ...more.compare import as_lists
from .cases import Arguments, Case, Trial
from .worker import Answer, Mishap

LONGEST = 600  # characters of a value that are shown


class Score(NamedTuple):
    right: int
    tried: int


class Grade(Enum):
    RIGHT = "right"
    REASONABLE = "reasonable"  # it fails only on hard inputs
    WRONG = "wrong"
    CRASHES = "crashes"
    HANGS = "hangs"
    IMPORTED = "imported"


# The grade for failing on an ordinary input, by what happened. Any other mishap is a crash.
GRADES = {None: Grade.WRONG, Mishap.HUNG: Grade.HANGS, Mishap.BORROWED: Grade.IMPORTED}


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the two agreed on every input. Print it for the report."""

    trials: Sequence[Trial] = ()
    failure: Answer | None = None  # the student's answer to `smallest`, or the file's fault
    smallest: Case | None = None  # the smallest input on which they differ
    names: tuple[str, ...] = ()  # of the arguments
    hint: str = ""
    author: str = "The APL"  # of the expected answers

    def __bool__(self) -> bool:
        return self.failure is None

    @property
    def tried(self) -> int:
        return self.ordinary.tried + self.hard.tried

    @property
    def arguments(self) -> Arguments | None:
        return self.smallest.arguments if self.smallest else None

    @property
    def ordinary(self) -> Score:
        return _score([trial for trial in self.trials if not trial.case.hardship])

    @property
    def hard(self) -> Score:
        return _score([t for t in self.trials if t.case.hardship and not t.is_forgiven])

    @property
    def grade(self) -> Grade:
        if self.failure is None:
            return Grade.RIGHT
        if self.smallest and self.smallest.hardship:
            return Grade.REASONABLE
        return GRADES.get(self.failure.mishap, Grade.CRASHES)

    @property
    def summary(self) -> str:
        """What went wrong, in one line."""
        if self.failure is None:
            return ""
        if self.smallest and self.smallest.hardship:
            return f"fails on {self.smallest.hardship.title}"
        line = self.failure.account or self.hint or f"differs on {', '.join(self._given())}"
        return textwrap.shorten(line, 200, placeholder=" …")

    def __repr__(self) -> str:
        return "\n".join(self._agreement() if self.failure is None else self._report(self.failure))

    def _agreement(self) -> list[str]:
        forgiven = self._forgiven()
        count = f"{self.tried}" if forgiven else f"all {self.tried}"
        lines = [f"They agree on {'1 input' if self.tried == 1 else f'{count} inputs'}."]
        if hard := self.hard.tried:
            lines.append(f"Those are {self.ordinary.tried} ordinary and {hard} hard inputs.")
        if forgiven:
            lines += textwrap.wrap(
                f"Not counted, though yours differs or refuses: {forgiven}.", 100
            )
        return lines

    def _forgiven(self) -> str:
        found = Counter(t.case.hardship for t in self.trials if t.is_forgiven)
        return "; ".join(f"{hardship.title} ({n})" for hardship, n in found.items() if hardship)

    def _report(self, failure: Answer) -> list[str]:
        case = self.smallest
        if case is None:
            return [f"The file {failure.account}"]
        heading = "They differ. The smallest input found:"
        if case.hardship:
            heading = (
                f"They agree on all {self.ordinary.tried} ordinary inputs, "
                f"but differ on hard ones: {case.hardship.title}. The smallest found:"
            )
        lines = [heading, *(f"  {given}" for given in self._given())]
        if case.quirk is None:
            lines.append(f"{self.author} gives  {shown(case.expected)}")
        else:
            lines.append(f"Expected       {shown(case.expected)}")
            lines.append(f"or, as in APL, {shown(case.quirk)}")
        lines.append(f"Yours {failure.account or f'gives    {shown(failure.value)}'}")
        if self.hint:
            lines.append(f"Hint: {self.hint}")
        return lines

    def _given(self) -> list[str]:
        arguments = self.arguments or ()
        names = self.names or [f"argument {i + 1}" for i in range(len(arguments))]
        return [f"{name} = {shown(a)}" for name, a in zip(names, arguments, strict=True)]


def _score(trials: list[Trial]) -> Score:
    return Score(sum(trial.right for trial in trials), len(trials))


def shown(value: Any) -> str:
    text = repr(as_lists(value))
    return text if len(text) <= LONGEST else f"{text[:LONGEST]} …"
