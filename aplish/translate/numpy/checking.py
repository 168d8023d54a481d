"""Checks a NumPy module against the APL: on the example, and on generated arguments."""

from __future__ import annotations

import contextlib
import copy
import functools
import itertools
import math
import sys
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from types import CodeType, FrameType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

import aplish as ap

from ...core.arrays import Array
from ...core.errors import APLError
from ...more.compare import as_lists
from ...more.dyalog.records import RecordScalar
from ...more.formatting import is_simple_text, string_of
from ..read.source import Line
from ..trials.arguments import Arrays, changed
from ..trials.limits import Budget
from ..trials.rounding import agrees, is_noise, turns_on_rounding
from ..trials.search import Effort, Search
from .example import Call, Example
from .known.forms import Form
from .write.module import NumPyModule
from .write.versions import Version

TRIALS = 48  # sets of generated arguments, for each function
STEPS_A_TRIAL = 5_000  # of APL, besides twice the example's, past which the trial is dropped
STEPS_IN_ALL = 60_000  # of APL, past which a function gets no more trials
FEWEST_TRIALS = 6  # but a slow function is allowed the steps for this many like its example
MOST_LINES = 3_000_000  # of Python in a trial, past which the module is taken never to end
LINES_A_STEP = 10  # but it may always run this many for each step that the APL took

# What a trial can show. WRONG fails the check of an exact module.
SAME, ROUNDING = "same", "the answer turns on rounding, and differs"
RAISES, WRONG = "it raises", "it differs"

_compiled = functools.lru_cache(lambda text: compile(text, "<numpy>", "exec"))


class Outcome(NamedTuple):
    verdict: str
    detail: str = ""  # the error or the wrong answer, in words
    line: Line | None = None  # of APL, whose NumPy raised


@dataclass
class Trial:
    """Arguments on which a function's APL has an answer."""

    function: Comparison
    arguments: Arrays
    expected: list[Any]  # the result, the output, the globals that were set, and the arguments
    most_lines: float = MOST_LINES
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # by the text of the module

    def outcome(self, module: NumPyModule) -> Outcome:
        if module.text not in self.outcomes:
            self.outcomes[module.text] = self._run(module)
        return self.outcomes[module.text]

    def passes(self, module: NumPyModule) -> bool:
        """Whether the module is right. Rounding is an excuse, except on the example."""
        verdict = self.outcome(module).verdict
        return verdict == SAME or (verdict == ROUNDING and self is not self.function.on_example)

    def error(self, outcome: Outcome) -> APLError:
        given = " and ".join(map(brief, self.arguments))
        reason = f"the NumPy differs on {given}: {outcome.detail}, not {brief(self.expected)}"
        return (outcome.line or self.function.version.routine.header).error("NONCE", reason)

    def _run(self, module: NumPyModule) -> Outcome:
        arguments, expected, rerun = self.arguments, self.expected, self.function.rerun
        actual = ["no end"]
        try:
            with line_limit(self.most_lines):
                actual = self.function.in_numpy(module, arguments)
        except Exception as error:
            return _raised(module, error)
        # Python's "a" stands for a vector of one character too.
        if agrees(expected, actual, arguments, rerun, unwrap=module.idiomatic):
            return Outcome(SAME)
        # A rerun that has no answer shows nothing, so it counts as unchanged.
        is_excused = turns_on_rounding(expected, arguments, lambda *a: rerun(*a) or expected)
        is_excused = is_excused or is_noise(expected, actual, arguments, rerun)
        return Outcome(ROUNDING if is_excused else WRONG, brief(actual))


def check_exact(module: NumPyModule) -> list[str]:
    """On every trial, the module must give APL's answer or raise."""
    said = [check_top_level(module)] if module.has_lines else []
    for i in range(len(module.called_by_example)):
        function = Comparison(module, i)
        function.insist_on_example(module)
        counts = Counter[str]()
        for trial in function.searched():
            outcome = trial.outcome(module)
            if outcome.verdict == WRONG:
                raise trial.error(outcome)
            counts[outcome.verdict] += 1
        said.append(function.summary(counts))
    return said


def check_top_level(module: NumPyModule) -> str:
    """Compare what the lines outside functions print, and the variables that they leave."""
    try:
        namespace, shown = loaded(module)
    except Exception as error:
        raise _failure_on_example(_raised(module, error)) from None
    example, names = module.example, module.symbols.names
    in_both = [name for name in example.listing_variables if names.get(name) in namespace]

    def outcome(run: Example | None) -> list[Any] | None:
        return [*run.listing_output, *map(run.listing_variables.get, in_both)] if run else None

    def rerun(_: Any, seed: int) -> list[Any] | None:
        return outcome(example.again(seed))

    actual = [*shown, *(namespace[names[name]] for name in in_both)]
    data = [*example.names.values()]
    if not agrees(outcome(example), actual, data, rerun, unwrap=module.idiomatic):
        raise APLError("NONCE ERROR", "the NumPy differs in the lines outside functions")
    return "the lines outside functions give what they do in APL"


def _raised(module: NumPyModule, error: Exception) -> Outcome:
    """Describe an error. The reason for an `assert` of ours is in the comment beside it."""
    numbers = [n for frame, n in traceback.walk_tb(error.__traceback__) if _is_in_module(frame)]
    rows = [row for row in (module.rows[n - 1] for n in numbers) if row.line] or module.rows[-1:]
    reason = str(error).strip() or rows[-1].text.rpartition("  # ")[2]
    return Outcome(RAISES, reason.partition("\n")[0], rows[-1].line)


def _failure_on_example(outcome: Outcome) -> APLError:
    reason = f"the NumPy for this line fails on the example: {outcome.detail}"
    return outcome.line.error("NONCE", reason) if outcome.line else APLError("NONCE ERROR", reason)


def _is_in_module(frame: FrameType) -> bool:
    return frame.f_code.co_filename == "<numpy>"


def loaded(
    module: NumPyModule, code: CodeType | None = None, **more: Any
) -> tuple[dict[str, Any], list[Any]]:
    """Run the module. Give its namespace, and a list that gathers what it prints, now or later.

    Other `code` may be run in its place, with `more` names.
    """
    shown = []
    names, given = module.symbols.names, module.example.names.items()
    namespace = {names[n]: as_python(a, None, module.idiomatic) for n, a in given if n in names}

    def keep(*values: Any, sep: str | None = None) -> None:
        shown.append(copy.deepcopy(values[0]) if sep is None else np.array(values, "U1"))

    namespace.update(more, print=keep)
    with warnings.catch_warnings(action="ignore"):
        exec(code or _compiled(module.text), namespace)
    return namespace, shown


def as_python(
    a: Array, form: Form | None = None, strings: bool = False, made: dict[Array, Any] | None = None
) -> Any:
    """An array as a module takes it: a number, an ndarray, or nested lists if it is ragged.

    With `strings`, each vector of characters is a str. `made` has the records so far, so that
    each becomes one SimpleNamespace however often it is met.
    """
    made = {} if made is None else made
    if isinstance(a, RecordScalar):
        if a not in made:
            fields = vars(made.setdefault(a, SimpleNamespace()))
            fields |= {name: as_python(x, None, strings, made) for name, x in a.fields.items()}
        return made[a]
    if strings and a.rank == 1 and is_simple_text(a):
        return string_of(a)
    has_words = strings and a.text and a.depth > 1
    if a.ragged or has_words or (form and form.rank and not form.regular):
        forms = itertools.cycle(form.inner if form and form.inner and not form.either else [None])
        items = [as_python(item, next(forms), strings, made) for item in a.items()]
        return np.fromiter(items, object).reshape(a.shape).tolist()
    return np.array(a.data) if a.data.ndim else a.data.item()


class Comparison:
    """Compares the APL of one function that the example calls with a module's, by its `number`."""

    def __init__(self, module: NumPyModule, number: int) -> None:
        self.number, self.example, self.strings = number, module.example, module.idiomatic
        self.version, self.call = self._entry(module)
        self.name, self.arguments = module.names[self.version], self.call.parts
        self.changed = [name for name in self.version.changes if name[0] != "⎕"]  # its globals
        settings = self.call.settings
        changing = {"⎕RL", *module.program.effects.writes} & settings.keys()
        resets = "\n".join(f"{name}←{settings[name]:.30f}" for name in changing)
        self.reset_settings = self.example.workspace.read(resets)
        self.example.start(Budget())  # the example has no limit on its steps
        self.on_example = Trial(self, self.arguments, self._in_apl(self.arguments), math.inf)
        self.example_steps = self.example.budget.spent
        self.most_steps = max(STEPS_IN_ALL, FEWEST_TRIALS * self.example_steps)

    def trial(self, arguments: Arrays, most_lines: int = MOST_LINES) -> Trial | None:
        """None if the APL has no answer."""
        expected = self.rerun(arguments, 0)
        most_lines = max(most_lines, LINES_A_STEP * self.example.budget.spent)
        return None if expected is None else Trial(self, arguments, expected, most_lines)

    def searched(self, most_lines: int = MOST_LINES) -> list[Trial]:
        """Trials on the inputs that `aplish check` would find, though fewer."""
        effort = Effort(inputs=TRIALS, numbers=TRIALS // 3, longest=40, steps=self.most_steps)
        ask = functools.partial(self.trial, most_lines=most_lines)
        constants = self.example.program.constants
        return Search([self.arguments], constants, ask, self.example, effort).found

    def trials(self, candidates: Iterable[Arrays], most_lines: int = MOST_LINES) -> Iterator[Trial]:
        """Those on which the APL has an answer, until they have taken too many steps."""
        spent = 0
        for arguments in candidates if self.arguments else ():
            trial = self.trial(arguments, most_lines)
            spent += self.example.budget.spent
            yield from [trial] if trial else []
            if spent >= self.most_steps:
                return

    def insist_on_example(self, module: NumPyModule) -> None:
        """Nothing is forgiven on the example."""
        outcome = self.on_example.outcome(module)
        if outcome.verdict == RAISES:
            raise _failure_on_example(outcome)
        if outcome.verdict == ROUNDING:
            reason = "the NumPy differs on the example, whose answer turns on rounding; try another"
            raise self.version.routine.header.error("NONCE", reason)
        if outcome.verdict == WRONG:
            raise self.on_example.error(outcome)

    def summary(self, counts: Counter[str]) -> str:
        others = f" and on {counts[SAME]} other arguments" if counts[SAME] else ""
        if self.arguments and not counts[SAME]:
            why = "it agrees on none" if counts else "none was found that the APL accepts"
            others = f", but is NOT checked on other arguments: {why}"
        rest = [f"on {counts[what]} {what}" for what in (RAISES, ROUNDING, WRONG) if counts[what]]
        return "; ".join([f"{self.name} gives APL's answer on the example{others}", *rest])

    def _entry(self, module: NumPyModule) -> tuple[Version, Call]:
        return list(module.called_by_example.items())[self.number]

    def rerun(self, arguments: Sequence[Array], seed: int) -> list[Any] | None:
        """As `_in_apl`, with a `seed` for the last bits of its sums. None if it has no answer."""
        answer = None
        budget = Budget(STEPS_A_TRIAL + 2 * self.example_steps)
        with contextlib.suppress(APLError), budget:
            self.example.start(budget, seed)
            answer = self._in_apl(arguments)
        return answer

    def _in_apl(self, arguments: Sequence[Array]) -> list[Any]:
        """What a Trial expects."""
        workspace, shown = self.example.workspace, self.example.shown
        call = self.call.with_parts(arguments)
        workspace.update(call.variables)
        workspace.run(self.reset_settings)
        shown.clear()
        result = workspace.call(call.name, *call.arguments)
        variables = [workspace[name] for name in self.changed if name in workspace]
        return [*([] if result is ap.NO_VALUE else [result]), *shown, *variables, *call.arguments]

    def in_numpy(self, module: NumPyModule, arguments: Sequence[Array]) -> list[Any]:
        """The same list as `_in_apl` gives, from a fresh copy of the module."""
        namespace, shown = loaded(module)
        names, (version, _) = module.symbols.names, self._entry(module)
        for name in self.changed:
            namespace.pop(names[name], None)
        call = self.call.with_parts(arguments)
        made: dict[Array, Any] = {}
        for name, value in call.variables.items():
            if name in version.outside:
                namespace[names[name]] = _held_as(value, version.outside[name], self.strings, made)
        if module.link:
            namespace[module.link] = self.call.settings["⎕RL"]
        shown.clear()
        pairs = zip(call.arguments, version.arguments, strict=True)
        given = [as_python(a, form, self.strings, made) for a, form in pairs]
        with warnings.catch_warnings(action="ignore"):
            result = namespace[module.names[version]](*given)
        variables = [namespace[names[name]] for name in self.changed if names[name] in namespace]
        return [*([] if result is None else [result]), *shown, *variables, *given]


def _held_as(a: Array, form: Form, strings: bool, made: dict[Array, Any] | None = None) -> Any:
    """A global's value, in the type that the module's code expects it to have."""
    if form.regular and not a.ragged and not a.text and form.leaf.kind is not str:
        value, kind = as_python(a), form.leaf.kind
        return value.astype(kind) if isinstance(value, np.ndarray) else kind(value)
    return as_python(a, form, strings and not form.regular, made)


@contextlib.contextmanager
def line_limit(lines: float) -> Iterator[None]:
    """End the block quietly if the module runs more than so many lines of Python."""
    budget, before = Budget(lines), sys.gettrace()

    def count(frame: FrameType, event: str, argument: Any) -> Callable[..., Any] | None:
        budget.spend()
        return count if _is_in_module(frame) else None

    with budget:
        sys.settrace(count if lines < math.inf else before)
        try:
            yield
        finally:
            sys.settrace(before)


def brief(value: Any) -> str:
    """An argument, or the result that heads a list from `_in_apl`, as text for a message."""
    first = value[:1] if isinstance(value, list) and value else [value]
    text = repr(as_lists(*changed(first, lambda data: data + 0 if data.dtype == bool else data)))
    return text if len(text) <= 200 else f"{text[:200]}…"
