"""What compiled steps run against: a namespace, an observer, and APL's report of a failure."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from ...core.arrays import Array
from ...core.declare import spec_of
from ...core.errors import APLError
from ...fast.native.calls import Stack
from ..ir import steps
from ..ir.flow import Flow, Routine
from ..ir.steps import Step
from ..parse.names import written
from ..read.source import Span

Compiled = Callable[..., Array]  # an APL function, as Python

FAILURES = (APLError, NameError, RecursionError, MemoryError, KeyboardInterrupt)


class Observer:
    """Is told of a run as it goes. Override what you need. A step that fails gives no `step`."""

    def starting(self, step: Step, arguments: Sequence[Any]) -> None:
        """A step other than a constant is about to run. A Loop is told with each of its items."""

    def step(self, step: Step, arguments: Sequence[Any], result: Any) -> None:
        """`arguments` are the results of `step.operands`, as they stand from left to right.

        The result of a step that changes part of a variable is told as the whole new variable.
        """

    def given(self, step: steps.Apply, side: int, argument: Any) -> Any:
        """What a function is to be given in place of an argument. Its first is on `side` 0."""
        return argument

    def looping(self, loop: Flow) -> bool:
        """A loop is starting a pass, which may have no steps. Return True to leave it instead."""
        return False

    def jumping(self, jump: Span) -> None:
        """A jump that has no step is being taken, such as `→L` or `:Leave`."""

    def call(self, routine: Routine, arguments: Sequence[Any]) -> None:
        """A function is about to run."""

    def returned(self, routine: Routine, result: Array | None) -> None:
        """A function has ended: with NO_VALUE if it set no result, or with None if it failed."""

    def inline(self, f: steps.Lambda, function: Compiled) -> Compiled:
        """What to run for a Lambda. Its calls are not told, unless this makes it `watched`."""
        return function


class Machine:
    """What all the compiled code of one workspace shares."""

    def __init__(self, show: Callable[[Array], object], observer: Observer | None) -> None:
        self.show = show
        self.observer = observer
        self.namespace: dict[str, Any] = {"__builtins__": {}}
        self.stack = Stack()
        self.shy = [False]  # whether the last result was shy


def watched(function: Compiled, f: Any, observer: Observer) -> Compiled:
    """`function`, made to tell the observer of its calls and returns as those of `f`."""

    def call(*arguments: Any) -> Array:
        observer.call(f, arguments)
        result = None
        try:
            result = function(*arguments)
            return result
        finally:
            observer.returned(f, result)

    return call


def returns_defined_result(f: Any) -> bool:
    """Whether the result of `f` is that of a defined function, and so may be shy.

    The result of `g⍨` is that of `g`, but the result of `g/` is never shy.
    """
    spec = spec_of(f)
    if spec.name not in steps.RESULT_OPERAND:
        return not spec.name
    functions = list(filter(callable, spec.operands))
    return returns_defined_result(functions[steps.RESULT_OPERAND[spec.name]])


def keeping_shyness(test: Compiled, shy: list[bool]) -> Compiled:
    """The test of `f⍣test`, made to leave the result of `f` as shy as it was."""

    def call(new: Any, old: Any) -> Any:
        was_shy = shy[0]
        is_done = test(new, old)
        shy[0] = was_shy
        return is_done

    return call


@functools.lru_cache(4096)
def identifier(name: str) -> str:
    """The key of an APL name in the namespace. No two names share one."""
    return "v_" + re.sub("[^A-Za-z0-9]", lambda c: f"_{ord(c[0]):x}_", name)


def apl_name(key: str) -> str:
    """The inverse of `identifier`."""
    return re.sub("_([0-9a-f]+)_", lambda c: chr(int(c[1], 16)), key[2:])


def raiser(error: APLError) -> Callable[..., NoReturn]:
    """A function that raises `error`, to stand for one that could not be translated."""

    def call(*arguments: Any) -> NoReturn:
        raise error.with_traceback(None)

    return call


def located(failure: BaseException, lines: Mapping[int, Step]) -> BaseException:
    """A failure as APL reports it, at the innermost step that it passed through.

    `lines` has the step for each line number of the compiled Python.
    """
    line = failure.__traceback__.tb_lineno if failure.__traceback__ else 0
    if isinstance(failure, KeyboardInterrupt):  # it may come between steps, at the head of a loop
        line = min((later for later in lines if later >= line), default=0)
    step = lines.get(line)
    where = step.caret.line.pointing_at(step.caret.start) if step else ""
    if isinstance(failure, KeyboardInterrupt):
        if where and not hasattr(failure, "__notes__"):
            failure.add_note(f"INTERRUPT\n{where}")
        return failure
    if isinstance(failure, APLError):
        error = failure.with_traceback(None)
    elif isinstance(failure, NameError):
        error = APLError("VALUE ERROR", f"{_missing(failure, step)} has no value")
    elif isinstance(failure, MemoryError):
        error = APLError("WS FULL", "out of memory")
    else:
        error = APLError("LIMIT ERROR", "calls are nested too deep")
    error.where = error.where or where
    return error


def _missing(failure: NameError, step: Step | None) -> str:
    if isinstance(step, steps.Read | steps.AssignIndexed):
        return written(step.name)
    return written(apl_name(failure.name)) if failure.name else "a name"
