"""Stops a run that goes on too long: by a count of its steps, or by the clock.

A count stops the run at the same place on every machine. The clock is for what cannot be counted.
"""

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager


class TooLong(BaseException):
    """A run has reached its limit. This is not an Exception, so that the APL cannot trap it."""


class Budget(AbstractContextManager["Budget"]):
    """Counts the steps of one run, and raises TooLong at the first that is over the limit.

    `with budget:` ends its block quietly when that happens. A TooLong from another budget, or from
    a `time_limit` around the block, is raised as usual.
    """

    def __init__(self, limit: float = math.inf) -> None:
        self.limit, self.spent = limit, 0

    def spend(self, steps: int = 1) -> None:
        self.spent += steps
        if self.spent > self.limit:
            raise TooLong(self)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        return isinstance(error, TooLong) and self in error.args


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TooLong in this thread after `seconds`. Unlike an alarm, it works on every system."""
    thread = ctypes.c_ulong(threading.get_ident())
    unfinished = threading.Lock()  # taken by whichever comes first: the timer, or the block's end

    def interrupt() -> None:
        if unfinished.acquire(blocking=False):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TooLong))

    timer = threading.Timer(seconds, interrupt)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        if not unfinished.acquire(blocking=False):
            timer.join()  # so that TooLong is raised here at the latest
        timer.cancel()
