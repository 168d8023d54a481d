"""Calls a student's function in another process, so that one that never returns can be stopped."""

import contextlib
import dis
import faulthandler
import multiprocessing
import os
import pickle
import re
import signal
import site
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from enum import Enum, auto
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from ...more.compare import leaves
from .scripts import defined_by

LOADING = 10.0  # seconds for the student's file to import what it needs
GRACE = 2.0  # seconds past a limit for the parent to stop the process, before that ends itself

LIMIT = re.compile("out of range|must be in ")  # as `datetime` says of a date that does not exist
SHAPES = re.compile("(?i)shape|dimension|axis|length|size|square|empty")
LIBRARIES = (os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages())

PythonFunction = Callable[..., Any]


class Mishap(Enum):
    """What happened in place of an answer."""

    UNDEFINED = auto()  # the file has no such function
    RAISED = auto()
    REFUSED = auto()  # it raised an error on purpose, and so states a limit of its own
    DIED = auto()
    HUNG = auto()
    BORROWED = auto()  # it called a package that holds the answer


class Answer(NamedTuple):
    value: Any = None
    mishap: Mishap | None = None
    account: str = ""  # the mishap in words, such as "did not return within 3 seconds"


class _Undefined(Exception):
    pass


class FromFile(NamedTuple):
    """The function called `name` in a Python file or a notebook."""

    path: str
    name: str

    def load(self) -> Any:
        sys.dont_write_bytecode = True
        path = Path(self.path).absolute()
        os.chdir(path.parent)  # where its data is, and where it may write
        sys.path.append(str(path.parent))  # last, so that a classmate's random.py hides nothing
        bare = self.name.removesuffix("_")  # the starter file has `round_` for the APL's `round`
        names = defined_by(path, {self.name, bare})
        for name in (self.name, bare):
            if callable(names.get(name)):
                return names[name]
        own = [n for n, f in names.items() if getattr(f, "__module__", "") == names["__name__"]]
        only = f", only {', '.join(own)}" if own else ""
        raise _Undefined(f"defines no function {self.name}{only}")


class _InMemory(NamedTuple):
    """A function, even a lambda, in a form that can be sent to a process that was not forked."""

    function: PythonFunction

    def load(self) -> PythonFunction:
        return self.function

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle  # type: ignore[import-untyped]

        return _unpickled, (cloudpickle.dumps(self.function),)


def _unpickled(function: bytes) -> _InMemory:
    return _InMemory(pickle.loads(function))


class Worker:
    """One process for one function, which runs from `start` until `close`, or until it hangs.

    `ready_made` names the packages that the function may not call. `seconds` is for each call.
    """

    def __init__(
        self, function: PythonFunction | FromFile, ready_made: tuple[str, ...], seconds: float
    ) -> None:
        self.source = function if isinstance(function, FromFile) else _InMemory(function)
        self.ready_made, self.seconds = ready_made, seconds
        self.closed = True
        self.waited = 0.0  # seconds, for all the answers so far

    def start(self) -> Answer:
        """Start the process, unless it is running. The answer has a mishap if the file fails."""
        if not self.closed:
            return Answer()
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(
            target=_serve, args=(self.source, self.ready_made, self.seconds, theirs)
        )
        self.process.start()
        theirs.close()
        self.closed = False
        if self._receive(6 * LOADING).mishap:
            advice = 'a script must call check under `if __name__ == "__main__":`'
            raise RuntimeError(f"the student's process did not start; {advice}")
        return self._receive(LOADING)

    def call(self, arguments: bytes, share: float = 1) -> Answer:
        """`arguments` are a pickled tuple. The call is allowed a `share` of the usual time."""
        with contextlib.suppress(ConnectionError):  # then no answer will come, which is reported
            self.pipe.send_bytes(arguments)
        sent = time.monotonic()
        answer = self._receive(share * self.seconds)
        self.waited += time.monotonic() - sent
        return answer

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self.process.kill()
            self.process.join()
            self.pipe.close()

    def _receive(self, seconds: float) -> Answer:
        try:
            if self.pipe.poll(seconds):
                return Answer(*self.pipe.recv())
            plural = "" if seconds == 1 else "s"
            account = f"did not return within {seconds:.3g} second{plural}"
            answer = Answer(None, Mishap.HUNG, account)
        except (EOFError, ConnectionError):
            answer = Answer(None, Mishap.DIED, "ended its process")
        except Exception as error:
            return Answer(None, Mishap.RAISED, f"gave a value that cannot be read: {error}")
        self.close()
        return answer


def _serve(
    source: FromFile | _InMemory, ready_made: tuple[str, ...], seconds: float, pipe: Any
) -> None:
    """The other process. It says when it has started and when it has loaded, then answers calls."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent will stop this process
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _silence()
    sys.setrecursionlimit(4000)  # so that a recursive port can take the long arrays
    threading.Thread(target=_end_with_parent, daemon=True).start()
    pipe.send(())
    try:
        with _ending_after(LOADING):
            function = source.load()
    except _Undefined as error:
        pipe.send((None, Mishap.UNDEFINED, str(error)))
        return
    except BaseException as error:
        pipe.send(_raised(error))
        return
    pipe.send(())
    while True:
        arguments = pipe.recv()
        try:
            with _ending_after(seconds):
                pipe.send(_watched_call(function, arguments, ready_made))
        except BaseException as error:
            pipe.send(_raised(error))


def _end_with_parent() -> None:
    """A parent that is killed has no chance to stop this process."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextlib.contextmanager
def _ending_after(seconds: float) -> Iterator[None]:
    """End the process if its parent has not, even within `9**9**9`, where no thread can run."""
    faulthandler.dump_traceback_later(seconds + GRACE, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def _silence() -> None:
    """Keep what the student prints out of the report."""
    warnings.simplefilter("ignore")
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        os.dup2(nowhere, descriptor)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8")


def _watched_call(
    function: PythonFunction, arguments: tuple[Any, ...], ready_made: tuple[str, ...]
) -> Answer:
    """Call the function, and notice if it runs any code of the `ready_made` packages."""
    prefixes = tuple(f"{package}." for package in ready_made)
    borrowed = []

    def notice(frame: FrameType, event: str, argument: Any) -> None:
        module = frame.f_globals.get("__name__")
        if f"{module}.".startswith(prefixes):
            borrowed.append(module)

    sys.settrace(notice if ready_made else None)
    try:
        value = function(*arguments)
        if isinstance(value, tuple | Iterator):  # a generator, or the file's own kind of tuple
            value = list(value)
    finally:
        sys.settrace(None)
    if isinstance(value, list):
        leaves(value)  # a list that holds itself fails here, and not in the parent
    if borrowed:
        return Answer(None, Mishap.BORROWED, f"imports its answer from {borrowed[0]}")
    return Answer(value)


def _raised(error: BaseException) -> Answer:
    """The error, with the line of the student's own file at which it arose."""
    places = ((frame.f_code.co_filename, n) for frame, n in traceback.walk_tb(error.__traceback__))
    ours = (os.path.dirname(__file__) + os.sep, "<frozen", *LIBRARIES)
    theirs = [(file, n) for file, n in places if not file.startswith(ours)]
    own = [n for file, n in theirs if file == theirs[0][0]]
    line = f" (line {own[-1]})" if own else ""
    mishap = Mishap.REFUSED if _is_deliberate(error) else Mishap.RAISED
    return Answer(None, mishap, f"raised {type(error).__name__}: {error}{line}")


def _is_deliberate(error: BaseException) -> bool:
    """Whether it comes from `raise` or `assert`, but is not a library's complaint about shapes."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    instruction = dis.opname[frame.f_code.co_code[frame.f_lasti]]  # the last that Python ran
    if instruction != "RAISE_VARARGS":  # the error is Python's own, or that of a library in C
        return isinstance(error, ValueError) and bool(LIMIT.search(str(error)))
    if frame.f_code.co_filename.startswith(LIBRARIES):
        return isinstance(error, ValueError) and not SHAPES.search(str(error))
    return not isinstance(error, NotImplementedError)  # which the starter file raises
