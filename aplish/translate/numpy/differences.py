"""Checks an idiomatic module, and lists in its docstring the places where it is not the APL.

The module assumes some conditions. To learn what one of them does, it is written again with that
one enforced, and both are run. A condition that the example or an ordinary input breaks stays
enforced. The others are listed, each with the smallest input that was seen to break it.
"""

import contextlib
import copy
import functools
from collections import Counter
from collections.abc import Callable, Iterable

from ...core.errors import APLError
from ..read.source import Line
from ..trials.arguments import Arrays, enlarged, ordinary
from ..trials.rounding import shaken
from ..trials.shrinking import shrunk
from . import checking
from .checking import RAISES, SAME, WRONG, Comparison, Trial, brief
from .context import SAME_RANKS
from .known.conditions import Condition
from .wording import as_call, signature
from .write import library
from .write.argument_checks import NOT_A_MASK
from .write.module import NumPyModule

ORDINARY_TRIALS = 24  # for each function
MOST_RAISING = 5  # of those: a window may be drawn that is longer than the data
MOST_SHRINKS = 60  # simpler inputs that are tried, for each difference
MOST_LINES = 30_000  # of Python in a trial: a nan can keep a loop from ever ending

Shows = Callable[[Trial], bool]  # whether a trial shows a certain difference


def check_idiomatic(module: NumPyModule) -> list[str]:
    """A sentence on each thing that was checked. The module is left with its final text."""
    search, said = _Search(module), []
    if module.has_lines:
        search.enforce_for(_top_level_agrees)
        said.append(checking.check_top_level(module))
    functions = [Comparison(module, i) for i in range(len(module.called_by_example))]
    usual = {f: search.ordinary_trials(f) for f in functions}
    for f in functions:
        for trial in [f.on_example, *usual[f]]:
            search.enforce_for(trial.passes)
    said += [search.try_all(f, usual[f]) for f in functions]

    functions.sort(key=lambda f: f.version.routine.header.row)
    takes = [signature(f.name, f.version) for f in functions if f.call.arguments]
    entries = sorted(search.differences(), key=lambda entry: entry[0].row)
    listed = [f"- {line.place}: {text}" for line, text in entries]
    module.write(module.enforced, [takes, listed and ["Where this is not the APL:", *listed]])
    return said


class _Search:
    """Writes a module with other conditions enforced, to learn what each one does."""

    def __init__(self, module: NumPyModule) -> None:
        self.module = module
        self.enforcing = functools.cache(self._enforcing)
        self.failures: list[Trial] = []  # on which the module does not give APL's answer

    def _enforcing(self, conditions: frozenset[Condition]) -> NumPyModule:
        """The module with these conditions enforced, or as it is if that cannot be written."""
        other = copy.copy(self.module)
        with contextlib.suppress(APLError):
            other.write(conditions)
            return other
        return self.module

    def _conditions(self, asserts: bool = False) -> frozenset[Condition]:
        """The conditions that helpers can mend and, with `asserts`, the others too.

        To enforce one may bring up another: once `↑` pads, it assumes the sign of its count.
        """
        found, module = self.module.enforced, self.module
        while more := {c for c in module.assumed if asserts or c.mends} - found:
            found |= more
            module = self.enforcing(found)
        return found

    def ordinary_trials(self, f: Comparison) -> list[Trial]:
        """Only those that have the example's ranks all through. In `s⍴x`, `s` must not grow."""
        trials = f.trials(ordinary(f.arguments, ORDINARY_TRIALS), 10 * MOST_LINES)
        ranks = frozenset(c for c in self.module.assumed if c.reason == SAME_RANKS)
        checked = self.enforcing(ranks)
        outside = SAME_RANKS, "NONCE ERROR"  # the second is raised by a line that has no NumPy
        return [trial for trial in trials if not trial.outcome(checked).detail.startswith(outside)]

    def enforce_for(self, passes: Callable[[NumPyModule], bool]) -> None:
        """Enforce the fewest conditions that make the module pass a test, if any do."""
        if passes(self.module) or not passes(self.enforcing(needed := self._conditions())):
            return
        candidates = sorted(needed - self.module.enforced, key=lambda c: (c.line.row, c.reason))
        for condition in candidates:
            if passes(self.enforcing(needed - {condition})):
                needed -= {condition}
        self.module.write(needed)

    def try_all(self, f: Comparison, usual: list[Trial]) -> str:
        """No `usual` trial may be wrong, and few may raise. Others may fail for a listed reason."""
        f.insist_on_example(self.module)
        varied = f.searched(MOST_LINES)
        near_ties = [shaken(trial.arguments, seed=1) for trial in varied[1::4]]
        larger = [enlarged(trial.arguments) for trial in usual[:3]]
        counts, strictest = Counter[str](), self.enforcing(self._conditions(asserts=True))
        for i, trial in enumerate(usual + varied + _trials(f, near_ties + larger)):
            outcome = trial.outcome(self.module)
            counts[outcome.verdict] += 1
            if outcome.verdict == SAME:
                continue
            self.failures.append(trial)
            if i < len(usual) and (counts[WRONG] or counts[RAISES] > MOST_RAISING):
                raise trial.error(outcome)
            if Trial(f, trial.arguments, trial.expected).outcome(strictest).verdict == WRONG:
                raise trial.error(outcome)  # no condition explains it
        return f.summary(counts)

    def differences(self) -> Iterable[tuple[Line, str]]:
        """Each condition that changes the text, and each other line that was seen to raise."""
        mending, unexplained = self._conditions(), self.failures
        for condition in self.module.assumed:
            kept = self.enforcing(mending | {condition})
            broken = self.enforcing(mending - {condition})
            shows = functools.partial(self._tells_apart, kept, broken, condition.mends)
            if kept.text != broken.text:
                unexplained = [trial for trial in unexplained if not shows(trial)]
                witness = self._witness(shows)
                if witness or condition.reason != NOT_A_MASK:  # which `signature` has said
                    yield condition.line, library.sentence(condition.reason) + witness
        mended = self.enforcing(mending)
        for line in dict.fromkeys(trial.outcome(mended).line for trial in unexplained):
            shows = functools.partial(_raise_at, line, [self.module, mended])
            if line and (witness := self._witness(shows)):
                yield line, "NumPy may raise where APL has an answer." + witness

    def _tells_apart(
        self, kept: NumPyModule, broken: NumPyModule, mends: bool, trial: Trial
    ) -> bool:
        """Whether one condition is why the module fails. `kept` enforces it, and `broken` does not.

        For `0÷0`, `kept` gives APL's 1 by a helper, and `broken` gives nan.
        """
        own, good, bad = map(trial.outcome, (self.module, kept, broken))
        has_effect = good.verdict == (SAME if mends else RAISES) and good != bad
        return has_effect and SAME not in (own.verdict, bad.verdict)

    def _witness(self, shows: Shows) -> str:
        """A line on the smallest call that shows a difference. Empty arrays are the last choice."""
        found = min(filter(shows, self.failures), key=_size, default=None)
        if not found:
            return ""
        f, may_be_empty = found.function, _is_empty(found)

        def fails(arguments: Arrays) -> bool:
            return any(
                shows(t) for t in _trials(f, [arguments]) if may_be_empty or not _is_empty(t)
            )

        (found,) = _trials(f, [shrunk(found.arguments, f.arguments, fails, MOST_SHRINKS)])
        call = as_call(f.name, f.version, f.call.with_parts(found.arguments).arguments)
        verdict, detail, _ = found.outcome(self.module)
        ours = f"raises {detail!r}" if verdict == RAISES else f"gives {detail}"
        return f"\n  Try {call}.\n  APL gives {brief(found.expected)}, and this {ours}."


def _is_empty(trial: Trial) -> bool:
    return not all(a.data.size for a in trial.arguments)


def _size(trial: Trial) -> tuple[bool, int]:
    return _is_empty(trial), len(brief([trial.arguments]))


def _raise_at(line: Line | None, modules: list[NumPyModule], trial: Trial) -> bool:
    return all(trial.outcome(module).line is line for module in modules)


def _trials(f: Comparison, candidates: Iterable[Arrays]) -> list[Trial]:
    return list(f.trials(candidates, MOST_LINES))


def _top_level_agrees(module: NumPyModule) -> bool:
    """A module that runs too long does not agree, since a nan may have made a loop endless."""
    most_lines = 10 * MOST_LINES + checking.LINES_A_STEP * module.example.budget.spent
    with contextlib.suppress(APLError), checking.line_limit(most_lines):
        return bool(checking.check_top_level(module))
    return False
