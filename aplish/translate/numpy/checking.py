"""Checks a NumPy module against the APL: on the example, and on generated arguments."""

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
from ..trials.limits import Budget
from ..trials.rounding import agrees, turns_on_rounding
from .example import Call, Example
from .known.forms import Form
from .write.module import NumPyModule
from .write.versions import Version

TRIALS = 60  # sets of generated arguments, for each function
STEPS_A_TRIAL = 5_000  # of APL, past which the trial is dropped
STEPS_IN_ALL = 60_000  # of APL, past which a function gets no more trials
MOST_LINES = 3_000_000  # of Python in a trial, past which the module is taken never to end

# What a trial can show without failing the check.
SAME, NO_ANSWER = "same", "the APL has no answer"
RAISES, ROUNDING = "it raises", "the answer turns on rounding, and differs"


def check(module: NumPyModule) -> list[str]:
    """A sentence on each thing that was checked. A difference raises an APLError."""
    compiled = compile(module.text, "<numpy>", "exec")
    said = [_check_top_level(module, compiled)] if module.has_lines else []
    return said + [
        _Trials(module, compiled, *entry).run() for entry in module.called_by_example.items()
    ]


def _check_top_level(module: NumPyModule, compiled: Any) -> str:
    """Compare what the lines outside functions print, and the variables that they leave."""
    try:
        namespace, shown = _loaded(module, compiled)
    except Exception as error:
        raise APLError("NONCE ERROR", f"the NumPy {_failure(module, error)}") from None
    example, names = module.example, module.symbols.names
    in_both = [name for name in example.listing_variables if names.get(name) in namespace]

    def outcome(run: Example | None) -> list[Any] | None:
        return [*run.listing_output, *map(run.listing_variables.get, in_both)] if run else None

    actual = [*shown, *(namespace[names[name]] for name in in_both)]
    data = [*example.names.values()]
    if not agrees(outcome(example), actual, data, lambda _, seed: outcome(example.again(seed))):
        raise APLError("NONCE ERROR", "the NumPy differs in the lines outside functions")
    return "the lines outside functions give what they do in APL"


def _failure(module: NumPyModule, error: Exception) -> str:
    """Describe an error on the example. Quote the module's line, whose comment may say why."""
    numbers = [n for frame, n in traceback.walk_tb(error.__traceback__) if _is_in_module(frame)]
    rows = [row for row in (module.rows[n - 1] for n in numbers) if row.line] or module.rows[-1:]
    where = " ".join(rows[-1].text.split())
    return f"fails on the example, with {type(error).__name__}({error}) at: {where}"


def _is_in_module(frame: FrameType) -> bool:
    return frame.f_code.co_filename == "<numpy>"


def _loaded(module: NumPyModule, compiled: Any) -> tuple[dict[str, Any], list[Any]]:
    """Run the module. Give its namespace, and a list that gathers what it prints, now or later."""
    shown = []
    names = module.symbols.names
    namespace = {names[n]: as_python(a) for n, a in module.example.names.items() if n in names}

    def keep(*values: Any, sep: str | None = None) -> None:
        shown.append(copy.deepcopy(values[0]) if sep is None else np.array(values, "U1"))

    namespace["print"] = keep
    exec(compiled, namespace)
    return namespace, shown


def as_python(a: Array, form: Form | None = None) -> Any:
    """An array as a module takes it: a number, an ndarray, or nested lists if it is ragged."""
    if a.ragged or (form and form.rank and not form.regular):
        items = [as_python(item) for item in a.items()]
        return np.fromiter(items, object).reshape(a.shape).tolist()
    return np.array(a.data) if a.data.ndim else a.data.item()


class _Trials:
    """Compares one function of the module with its APL. `call` is how the example calls it."""

    def __init__(self, module: NumPyModule, compiled: Any, version: Version, call: Call) -> None:
        self.module, self.compiled, self.version, self.call = module, compiled, version, call
        self.example = module.example
        self.changed = [name for name in version.changes if name[0] != "⎕"]  # globals that it sets
        changing = {"⎕RL", *module.program.effects.writes} & call.settings.keys()
        self.reset_settings = "\n".join(f"{name}←{call.settings[name]:.30f}" for name in changing)
        self.steps_spent = 0

    def run(self) -> str:
        self._try_example(self.call.arguments)
        self.steps_spent = 0  # the example's steps do not count
        counts = Counter(
            self._try(arguments)
            for arguments in variations(self.call.arguments, TRIALS if self.call.arguments else 0)
            if self.steps_spent < STEPS_IN_ALL
        )
        name = self.module.names[self.version]
        others = f" and on {counts[SAME]} other arguments" if self.call.arguments else ""
        rest = [f"on {counts[what]} {what}" for what in (RAISES, ROUNDING) if counts[what]]
        return "; ".join([f"{name} gives APL's answer on the example{others}", *rest])

    def _try_example(self, arguments: Sequence[Array]) -> None:
        """The example has no limit on its steps, and nothing is forgiven on it."""
        self.example.start(Budget())
        expected = self._in_apl(arguments)
        try:
            actual = self._in_numpy(arguments)
        except Exception as error:
            raise self._error(_failure(self.module, error)) from None
        if self._compare(expected, actual, arguments) == ROUNDING:
            raise self._error("differs on the example, whose answer turns on rounding; try another")

    def _try(self, arguments: Sequence[Array]) -> str:
        expected = self._rerun(arguments, 0, STEPS_A_TRIAL)
        if expected is None:
            return NO_ANSWER
        actual = ["no end"]
        try:
            with _line_limit(MOST_LINES):
                actual = self._in_numpy(arguments)
        except Exception:
            return RAISES
        return self._compare(expected, actual, arguments)

    def _compare(self, expected: list[Any], actual: list[Any], arguments: Sequence[Array]) -> str:
        if agrees(expected, actual, arguments, self._rerun):
            return SAME
        # A rerun that has no answer shows nothing, so it counts as unchanged.
        if turns_on_rounding(expected, arguments, lambda *a: self._rerun(*a) or expected):
            return ROUNDING
        given = " and ".join(map(_brief, arguments))
        raise self._error(f"differs on {given}: {_brief(actual)}, not {_brief(expected)}")

    def _rerun(
        self, arguments: Sequence[Array], seed: int, most_steps: int = STEPS_IN_ALL
    ) -> list[Any] | None:
        """As `_in_apl`, with a `seed` for the last bits of its sums. None if it has no answer."""
        answer = None
        with contextlib.suppress(APLError), Budget(most_steps) as budget:
            self.example.start(budget, seed)
            answer = self._in_apl(arguments)
        self.steps_spent += budget.spent
        return answer

    def _error(self, what: str) -> APLError:
        return self.version.routine.header.error("NONCE", f"the NumPy {what}")

    def _in_apl(self, arguments: Sequence[Array]) -> list[Any]:
        """The result, the output, the globals that were set, and the arguments afterwards."""
        workspace, shown = self.example.workspace, self.example.shown
        workspace.update(self.call.variables)
        workspace.run(self.reset_settings)
        shown.clear()
        result = workspace.call(self.call.name, *arguments)
        variables = [workspace[name] for name in self.changed if name in workspace]
        return [*([] if result is ap.NO_VALUE else [result]), *shown, *variables, *arguments]

    def _in_numpy(self, arguments: Sequence[Array]) -> list[Any]:
        """The same list as `_in_apl` gives, from a fresh copy of the module."""
        namespace, shown = _loaded(self.module, self.compiled)
        names = self.module.symbols.names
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
    """A global's value, in the type that the module's code expects it to have."""
    value = as_python(a, form)
    if form and form.regular and not a.ragged and not a.text and form.leaf.kind is not str:
        kind = form.leaf.kind
        return value.astype(kind) if isinstance(value, np.ndarray) else kind(value)
    return value


@contextlib.contextmanager
def _line_limit(lines: int) -> Iterator[None]:
    """End the block quietly if the module runs more than so many lines of Python."""
    budget, before = Budget(lines), sys.gettrace()

    def count(frame: FrameType, event: str, argument: Any) -> Callable[..., Any] | None:
        budget.spend()
        return count if _is_in_module(frame) else None

    with budget:
        sys.settrace(count)
        try:
            yield
        finally:
            sys.settrace(before)


def _brief(value: Any) -> str:
    """An argument, or the result that heads a list from `_in_apl`, as text for a message."""
    text = str(as_lists(value[0] if isinstance(value, list) and value else value))
    return text if len(text) <= 200 else f"{text[:200]}…"
