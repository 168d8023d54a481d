"""What a ∇ function needs beyond a Python `def`: valence, dynamic scope and computed branches."""

import functools
import mmap
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from typing import Any, NoReturn, cast, overload

from ..core.arrays import Array, Value, array, integers, numbers
from ..core.errors import APLError, require
from ..core.settings import CALLS, deeper
from .dyalog.records import RecordScalar
from .system import quad, system

Body = Callable[..., "Value | None"]

LOCK = "<dynamic scope>"  # the key of a lock in a module's globals; no variable can have this name
MAX_GROWTH = 3 * 2**30  # bytes by which a recursion may grow the process

_memory_at_start = ContextVar("the bytes in use when the recursion began", default=0)


class _NoValue:
    """An argument that was left out, or the result of a function that set none."""

    def _fail(self, *arguments: Any, **options: Any) -> NoReturn:
        raise APLError("VALUE ERROR", "an argument or a result has no value")

    __array__ = __getitem__ = __bool__ = __neg__ = __invert__ = _fail
    __add__ = __sub__ = __mul__ = __truediv__ = __pow__ = _fail
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rpow__ = _fail
    __lt__ = __le__ = __eq__ = __ne__ = __ge__ = __gt__ = _fail

    def __repr__(self) -> str:
        return "NO_VALUE"


NO_VALUE = cast(Array, _NoValue())


@overload
def function(body: Body, /) -> Callable[..., Array]: ...
@overload
def function(*, shadows: str) -> Callable[[Body], Callable[..., Array]]: ...
def function(body: Body | None = None, /, *, shadows: str = "") -> Any:
    """Make a Python function behave as a ∇ function.

    Its arguments become Arrays, a left argument may be left out, and it may recurse deeply.
    `shadows` lists globals and system variables, such as "k ⎕IO", that are local to each call:
    the functions that it calls see its values, and the old ones come back when it returns.
    In a module that shadows a global, threads take turns, so that none sees another's value.
    """
    if body is None:
        return functools.partial(function, shadows=shadows)
    valence = body.__code__.co_argcount
    names = shadows.split()
    module = body.__globals__
    if any(name[0] != "⎕" for name in names):
        module.setdefault(LOCK, threading.RLock())

    @functools.wraps(body)
    def call(a: Any = ..., b: Any = ..., /) -> Array:
        given = (a is not ...) + (b is not ...)
        if given != valence and (given, valence) != (1, 2):  # a left argument may be left out
            raise APLError("VALENCE ERROR", f"{body.__name__} does not take {given} arguments")
        scope = shadowed(names, module) if names else nullcontext()
        with module.get(LOCK, nullcontext()), scope, _one_call_deeper():
            # Plain calls, unlike body(*arguments), use none of the C stack.
            if valence == 2:
                result = body(NO_VALUE, array(a)) if given == 1 else body(array(a), array(b))
            else:
                result = body(array(a)) if valence else body()
        return NO_VALUE if result is None or result is NO_VALUE else array(result)

    return call


@contextmanager
def _one_call_deeper() -> Iterator[None]:
    """Count a call, and at every fourth level check that recursion is not using up the memory."""
    depth = CALLS.get()
    before = _memory_at_start.get()
    token = _memory_at_start.set(check_growth(before) if depth and depth % 4 == 0 else before)
    try:
        with deeper():
            yield
    finally:
        _memory_at_start.reset(token)


def check_growth(before: int) -> int:
    """Raise WS FULL if far more bytes are in use than `before`.

    Returns what to pass next time. The first time, pass 0, and the present use is returned.
    """
    now = 0
    with suppress(OSError), open("/proc/self/statm", "rb", buffering=0) as pages:  # Linux only
        now = int(pages.read().split()[1]) * mmap.PAGESIZE
    if before and now - before > MAX_GROWTH:
        raise APLError("WS FULL", f"the recursion has taken over {MAX_GROWTH >> 30} GiB")
    return before or now


@contextmanager
def shadowed(names: list[str], module: dict[str, Any]) -> Iterator[None]:
    """Make `names` local: hide those globals, and restore them and any ⎕ names afterwards."""
    settings = {name[1:]: getattr(quad, name[1:]) for name in names if name[0] == "⎕"}
    hidden = {name: module.pop(name) for name in names if name in module}
    try:
        with system(**settings) if settings else nullcontext():
            yield
    finally:
        for name in names:
            module.pop(name, None)
        module.update(hidden)


def branch(lines: Value, otherwise: int | None = None) -> int | None:
    """The line that `→lines` goes to: the first, or `otherwise` if there is none."""
    a = array(lines)
    require(a.rank <= 1, "RANK", "a branch needs a scalar or a vector")
    return int(integers(numbers(a).ravel()[:1])[0]) if a.size else otherwise


def name_class(read: Callable[[], object]) -> Array:
    """`⎕NC 'a'` is `name_class(lambda: a)`: 0 for no value, 2 for an array, 3 for a function.

    A record gives 9.
    """
    try:
        value = read()
    except NameError:
        value = NO_VALUE
    if isinstance(value, RecordScalar):
        return array(9)
    return array(0 if value is NO_VALUE else 3 if callable(value) else 2)
