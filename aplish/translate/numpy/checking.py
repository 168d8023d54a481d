"""A module, run against the faithful translation: on the example, and on generated arguments."""

import contextlib
import copy
import sys
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from types import FrameType
from typing import Any

import numpy as np

import aplish as ap

from ...core.arrays import Array
from ...core.errors import APLError
from ...more.compare import as_lists
from ..trials.arguments import variations
from ..trials.rounding import agrees, turns_on_rounding
from .example import Call, Example, OutOfSteps
from .known.forms import Form
from .write.module import NumPyModule
from .write.versions import Version

TRIALS = 60  # for each function
STEPS_A_TRIAL = 5_000
STEPS_IN_ALL = 60_000
MOST_LINES = 3_000_000  # of Python in a trial, past which the module is taken never to end

SAME, RAISES, ROUNDING = "same", "it raises", "the answer turns on rounding, and differs"


def check(module: NumPyModule) -> list[str]:
    """Say what was checked. A difference is an APLError."""
    compiled = compile(module.text, "<numpy>", "exec")
    said = [_top_level(module, compiled)] if module.has_lines else []
    return said + [_Trials(module, compiled, *entry).run() for entry in module.entries.items()]


def _top_level(module: NumPyModule, compiled: Any) -> str:
    """Compare what the lines outside functions print, and the variables that they leave."""
    shown: list[Any] = []
    try:
        namespace = _loaded(module, compiled, shown)
    except Exception as error:
        raise APLError("NONCE ERROR", f"the NumPy {_failure(module, error)}") from None
    example, names = module.example, module.directory.names
    both = [name for name in example.listed[1] if names.get(name) in namespace]

    def outcome(run: Example) -> list[Any]:
        printed, variables = run.listed
        return [*printed, *map(variables.get, both)]

    def rerun(arguments: object, seed: int) -> list[Any] | None:
        with contextlib.suppress(APLError, OutOfSteps):
            return outcome(example.again(seed))
        return None

    actual = [*shown, *(namespace[names[name]] for name in both)]
    if not agrees(outcome(example), actual, [*example.names.values()], rerun):
        raise APLError("NONCE ERROR", "the NumPy differs in the lines outside functions")
    return "the lines outside functions give what they do in APL"


def _failure(module: NumPyModule, error: Exception) -> str:
    """An error on the example, with the module's own line, whose comment may say why."""
    numbers = [n for frame, n in traceback.walk_tb(error.__traceback__) if _is_ours(frame)]
    rows = [row for row in (module.rows[n - 1] for n in numbers) if row.line] or module.rows[-1:]
    where = " ".join(rows[-1].text.split())
    return f"fails on the example, with {type(error).__name__}({error}) at: {where}"


def _is_ours(frame: FrameType) -> bool:
    return frame.f_code.co_filename == "<numpy>"


def _loaded(module: NumPyModule, compiled: Any, shown: list[Any]) -> dict[str, Any]:
    names = module.directory.names
    namespace = {names[n]: as_python(a) for n, a in module.example.names.items() if n in names}

    def keep(*values: Any, sep: str | None = None) -> None:
        shown.append(copy.deepcopy(values[0]) if sep is None else np.array(values, "U1"))

    namespace["print"] = keep
    exec(compiled, namespace)
    return namespace


def _is_array(value: object) -> bool:
    return isinstance(value, np.ndarray)


def as_python(a: Array, form: Form | None = None) -> Any:
    """An array as a module takes it."""
    if a.ragged or (form and form.rank and not form.regular):
        items = [as_python(item) for item in a.items()]
        return np.fromiter(items, object).reshape(a.shape).tolist()
    return np.array(a.data) if a.data.ndim else a.data.item()


class _Trials:
    def __init__(self, module: NumPyModule, compiled: Any, version: Version, call: Call) -> None:
        self.module, self.compiled, self.version, self.call = module, compiled, version, call
        self.example = module.example
        self.changed = [name for name in version.changes if name[0] != "⎕"]
        changing = {"⎕RL", *module.program.effects.writes} & call.settings.keys()
        self.restoring = "\n".join(f"{name}←{call.settings[name]:.30f}" for name in changing)
        self.outcomes: Counter[str] = Counter()

    def run(self) -> str:
        self.example.most_steps = float("inf")
        self._trial(self.call.arguments, is_example=True)
        start = self.example.steps
        for arguments in variations(self.call.arguments, TRIALS if self.call.arguments else 0):
            if self.example.steps - start < STEPS_IN_ALL:
                self.example.most_steps = self.example.steps + STEPS_A_TRIAL
                self.outcomes[self._trial(arguments)] += 1
        name, counts = self.module.names[self.version], self.outcomes
        others = f" and on {counts[SAME]} other arguments" if self.call.arguments else ""
        rest = [
            f"on {counts[outcome]} {outcome}" for outcome in (RAISES, ROUNDING) if counts[outcome]
        ]
        return "; ".join([f"{name} gives APL's answer on the example{others}", *rest])

    def _trial(self, arguments: Sequence[Array], is_example: bool = False) -> str:
        try:
            expected = self._in_apl(arguments)
        except (APLError, OutOfSteps):
            if is_example:
                raise
            return "no answer"
        try:
            with _limited(None if is_example else MOST_LINES):
                actual = self._in_numpy(arguments)
        except OutOfSteps:
            actual = ["no end"]
        except Exception as error:
            if is_example:
                raise self._error(_failure(self.module, error)) from None
            return RAISES
        if agrees(expected, actual, arguments, self._rerun):
            return SAME
        # A rerun that has no answer shows nothing, so it counts as unchanged.
        if turns_on_rounding(expected, arguments, lambda *a: self._rerun(*a) or expected):
            if is_example:
                raise self._error(
                    "differs on the example, whose answer turns on rounding; try another"
                )
            return ROUNDING
        given = " and ".join(_brief(a) for a in arguments)
        raise self._error(f"differs on {given}: {_brief(actual)}, not {_brief(expected)}")

    def _rerun(self, arguments: Sequence[Array], seed: int) -> list[Any] | None:
        """As `_in_apl`, with other last bits in its sums. None if it then has no answer."""
        self.example.most_steps, self.example.seed = self.example.steps + STEPS_IN_ALL, seed
        try:
            return self._in_apl(arguments)
        except (APLError, OutOfSteps):
            return None
        finally:
            self.example.seed = 0

    def _error(self, what: str) -> APLError:
        return self.version.routine.header.error("NONCE", f"the NumPy {what}")

    def _in_apl(self, arguments: Sequence[Array]) -> list[Any]:
        """The result, the output, the globals that were set, and the arguments afterwards."""
        workspace, shown = self.example.workspace, self.example.shown
        workspace.update(self.call.variables)
        workspace.run(self.restoring)
        shown.clear()
        result = workspace.call(self.call.name, *arguments)
        variables = [workspace[name] for name in self.changed if name in workspace]
        return [*([] if result is ap.NO_VALUE else [result]), *shown, *variables, *arguments]

    def _in_numpy(self, arguments: Sequence[Array]) -> list[Any]:
        shown: list[Any] = []
        namespace, names = _loaded(self.module, self.compiled, shown), self.module.directory.names
        for name in self.changed:
            namespace.pop(names[name], None)
        for name, value in self.call.variables.items():
            if name in self.version.outside:
                namespace[names[name]] = _held_as(value, self.version.outside[name])
        if self.module.link:
            namespace[self.module.link] = self.call.settings["⎕RL"]
        shown.clear()
        given = list(map(as_python, arguments, self.version.arguments))
        with warnings.catch_warnings(action="ignore"):
            result = namespace[self.module.names[self.version]](*given)
        variables = [namespace[names[name]] for name in self.changed if names[name] in namespace]
        return [*([] if result is None else [result]), *shown, *variables, *given]


def _held_as(a: Array, form: Form | None) -> Any:
    value = as_python(a, form)
    if form and form.regular and not a.ragged and not a.text and form.leaf.kind is not str:
        return value.astype(form.leaf.kind) if _is_array(value) else form.leaf.kind(value)
    return value


@contextlib.contextmanager
def _limited(lines: int | None) -> Iterator[None]:
    """Stop the module if it runs more than so many lines."""
    before, left = sys.gettrace(), lines or 0

    def count(frame: FrameType, event: str, argument: Any) -> Callable[..., Any] | None:
        nonlocal left
        left -= 1
        if left < 0:
            raise OutOfSteps
        return count if _is_ours(frame) else None

    sys.settrace(count if lines else before)
    try:
        yield
    finally:
        sys.settrace(before)


def _brief(value: Any) -> str:
    text = str(as_lists(value[0] if isinstance(value, list) and value else value))
    return text if len(text) <= 200 else f"{text[:200]}…"
