"""What a check has found: the grade, and the report that the student reads."""

import shlex
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from ...more.compare import as_lists
from .cases import Arguments, Hardship, Trial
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
    failure: Answer | None = None  # the answer in the first of `failures`, or the file's own fault
    failures: Sequence[Trial] = ()  # the smallest ordinary one, then the smallest of each hard kind
    unfinished: Sequence[Hardship] = ()  # kinds of input for which the port grew too slow
    names: tuple[str, ...] = ()  # of the arguments
    slip: str = ""  # the hint that explains the ordinary failures
    author: str = "The APL"  # of the expected answers

    def __bool__(self) -> bool:
        return self.failure is None

    @property
    def tried(self) -> int:
        return self.ordinary.tried + self.hard.tried

    @property
    def arguments(self) -> Arguments | None:
        """The smallest input on which they differ. It is an ordinary one, if any is."""
        return self.failures[0].case.arguments if self.failures else None

    @property
    def hardships(self) -> list[Hardship]:
        """Each kind of hard input on which the port fails."""
        return [trial.hardship for trial in self.failures if trial.hardship]

    @property
    def hint(self) -> str:
        return self.hardships[0].hint if self.grade is Grade.REASONABLE else self.slip

    @property
    def ordinary(self) -> Score:
        return _score([trial for trial in self.trials if not trial.hardship])

    @property
    def hard(self) -> Score:
        return _score([t for t in self.trials if t.hardship and not t.is_forgiven])

    @property
    def grade(self) -> Grade:
        if self.failure is None:
            return Grade.RIGHT
        if self.failures and self.failures[0].hardship:
            return Grade.REASONABLE
        return GRADES.get(self.failure.mishap, Grade.CRASHES)

    @property
    def summary(self) -> str:
        """What went wrong, in one line."""
        if self.failure is None:
            unlike = [h for h in self._forgiven() if h.is_lack or h.is_mild]
            notes = {"not counted": _titles(unlike), "too slow for some": _titles(self.unfinished)}
            return ". ".join(f"{what}: {titles}" for what, titles in notes.items() if titles)
        if self.grade is Grade.REASONABLE:
            is_hanging = all(t.answer.mishap is Mishap.HUNG for t in self.failures)
            what = f"{'hangs' if is_hanging else 'fails'} on {_titles(self.hardships)}"
            return f"{what}. {_advice(self.hardships)}".rstrip(". ")
        given = ", ".join(self._given(self.arguments or ()))
        line = self.hint or f"differs on {given}"
        if account := self.failure.account:
            line = f"{account} on {given}" if given else account
        return textwrap.shorten(line, 200, placeholder=" …")

    def __repr__(self) -> str:
        if self.failure and not self.failures:
            return f"The file {self.failure.account}"
        if self.grade is Grade.RIGHT:
            lines = self._agreement()
        elif self.grade is Grade.REASONABLE:
            lines = [f"They agree on all {self.ordinary.tried} ordinary inputs."]
            for trial in self.failures:
                lines += self._difference(trial)
            lines += _wrapped("", _advice(self.hardships))
        else:
            lines = self._difference(self.failures[0])
            # A slip gives wrong values on hard inputs too, which is no news.
            news = [t.hardship for t in self.failures if t.answer.mishap or not self.slip]
            lines += _wrapped("They differ on hard inputs too: ", _titles(filter(None, news)))
        lines += _wrapped("Not all tried, since yours grows slow: ", _titles(self.unfinished))
        return "\n".join(lines)

    def _agreement(self) -> list[str]:
        forgiven = self._forgiven()
        count = f"{self.tried}" if forgiven else f"all {self.tried}"
        inputs = "1 input" if self.tried == 1 else f"{count} inputs"
        lines = [f"They agree on {inputs}."]
        if hard := self.hard.tried:
            lines.append(f"Those are {self.ordinary.tried} ordinary and {hard} hard inputs.")
        counts = "; ".join(f"{hardship.title} ({n})" for hardship, n in forgiven.items())
        lines += _wrapped("Not counted, though yours differs or refuses: ", counts)
        return lines + _wrapped("", _advice(forgiven))

    def _forgiven(self) -> Counter[Hardship]:
        return Counter(t.hardship for t in self.trials if t.hardship and t.is_forgiven)

    def _difference(self, trial: Trial) -> list[str]:
        case, answer, hardship = trial.case, trial.answer, trial.hardship
        where = f" on hard inputs with {hardship.title}" if hardship else ""
        lines = [f"They differ{where}. The smallest input found:"]
        lines += [f"  {given}" for given in self._given(case.arguments)]
        if case.quirk is None:
            lines.append(f"{self.author} gives  {shown(case.expected)}")
        else:
            lines.append(f"Expected       {shown(case.expected)}")
            lines.append(f"or, as in APL, {shown(case.quirk)}")
        lines.append(f"Yours {answer.account or f'gives    {shown(answer.value)}'}")
        hint = hardship.hint if hardship else self.slip
        return [*lines, f"Hint: {hint}"] if hint else lines

    def _given(self, arguments: Arguments) -> list[str]:
        names = self.names or [f"argument {i + 1}" for i in range(len(arguments))]
        return [f"{name} = {shown(a)}" for name, a in zip(names, arguments, strict=True)]


def _titles(hardships: Iterable[Hardship]) -> str:
    return "; ".join(hardship.title for hardship in hardships)


def _advice(hardships: Iterable[Hardship]) -> str:
    """How the teacher can say whether the exercise takes inputs that are unlike its example."""
    conditions = dict.fromkeys(h.condition for h in hardships if h.is_lack)
    options = " ".join(f"--given {shlex.quote(condition)}" for condition in conditions)
    return f"Pass {options} to rule such inputs out, or add an example of one." if options else ""


def _wrapped(heading: str, text: str) -> list[str]:
    return textwrap.wrap(heading + text, 100, break_on_hyphens=False) if text else []


def _score(trials: list[Trial]) -> Score:
    return Score(sum(trial.right for trial in trials), len(trials))


def shown(value: Any) -> str:
    text = repr(as_lists(value))
    return text if len(text) <= LONGEST else f"{text[:LONGEST]} …"
