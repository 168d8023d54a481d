"""Errors as APL programs raise and trap them. Dyalog knows each by a number."""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from ..core.arrays import Array, Value, array, whole, wholes
from ..core.declare import primitive
from ..core.errors import APLError, require
from .defined import NO_VALUE
from .formatting import string_of

NUMBERS = {  # Dyalog's number for each error
    "WS FULL": 1, "SYNTAX ERROR": 2, "VALENCE ERROR": 2, "INDEX ERROR": 3, "RANK ERROR": 4,
    "AXIS ERROR": 4, "LENGTH ERROR": 5, "VALUE ERROR": 6, "LIMIT ERROR": 10, "DOMAIN ERROR": 11,
    "NONCE ERROR": 16,
}  # fmt: skip
TYPES = {  # APL2 knows each error by two numbers
    (1, 3): "WS FULL", (2, 1): "SYNTAX ERROR", (3, 1): "VALUE ERROR", (5, 1): "VALENCE ERROR",
    (5, 2): "RANK ERROR", (5, 3): "LENGTH ERROR", (5, 4): "DOMAIN ERROR", (5, 5): "INDEX ERROR",
    (5, 6): "AXIS ERROR",
}  # fmt: skip
FROM_PYTHON = {NameError: "VALUE ERROR", MemoryError: "WS FULL", RecursionError: "LIMIT ERROR"}

_last = ContextVar("the number and message of the last error that was trapped", default=(0, ""))


class Signalled(APLError):
    """An error that the APL raised itself."""

    number = 0
    heading = ""  # its message, without the detail that ⎕SIGNAL may add


def _system_function(glyph: str) -> Callable[[Callable[..., Array]], Any]:
    """Declare a primitive, but do not wrap it, since the wrapper would add its glyph to errors."""

    def declare(body: Any) -> Any:
        body.spec = primitive(glyph, "", pure=False)(body).spec
        return body

    return declare


def trapped(numbers: Value) -> tuple[type[BaseException], ...]:
    """For `except trapped(11):`, which catches DOMAIN ERROR. 0 stands for any error.

    Python evaluates this only when an error has been raised. It looks at that error, and returns
    either a class that matches it or none. A NONCE ERROR for something that could not be translated
    is never caught, so that it is not mistaken for an error in the APL.
    """
    error = sys.exc_info()[1]
    if isinstance(error, Signalled):
        number, message = error.number, error.heading or error.name
    elif isinstance(error, APLError) and error.name != "NONCE ERROR":
        number, message = NUMBERS.get(error.name, 2), error.name
    elif name := next((FROM_PYTHON[kind] for kind in FROM_PYTHON if isinstance(error, kind)), ""):
        number, message = NUMBERS[name], name
    else:
        return ()
    if not {0, number} & set(wholes(array(numbers))):
        return ()
    _last.set((number, message))
    return (BaseException,)


@_system_function("⎕EN")
def error_number() -> Array:
    """Event number: that of the last error that was trapped."""
    return array(_last.get()[0])


@_system_function("⎕DMX.EM")
def error_message() -> Array:
    """Event message: that of the last error that was trapped, such as `DOMAIN ERROR`."""
    return array(list(_last.get()[1]) or "")


@_system_function("⎕DM")
def error_report() -> Array:
    """Diagnostic message: the last trapped error's message, with two blank lines for its place."""
    return array([error_message(), "", ""] if _last.get()[0] else [])


@_system_function("⎕SIGNAL")
def signal(a: Value, b: Value = NO_VALUE) -> Array:
    """Signal: raises the error with the first number, if there is one, and any message."""
    message, event = ("", array(a)) if b is NO_VALUE else (_text(a), array(b))
    detail = ""
    if event.depth > 1 and event.size:  # pairs such as ('EN' 11)('Message' 'why')
        pairs = event.items()[0].items()
        fields = {
            _text(name): value
            for name, value in (pair.items()[:2] for pair in pairs if pair.size > 1)
        }
        require("EN" in fields, "DOMAIN", "a signal needs an EN")
        message, detail = (_text(fields.get(key, "")) for key in ("EM", "Message"))
        event = fields["EN"]
    number = whole(event.items()[0]) if event.size else 0
    if not number:
        return event
    require(0 < number < 1000, "DOMAIN", "an event number is from 1 to 999")
    name = next((name for name, n in NUMBERS.items() if n == number), f"ERROR {number}")
    error = Signalled(name, ": ".join(filter(None, (message, detail))))
    error.number = number
    error.heading = message
    raise error


@_system_function("⎕ES")
def simulate_event(a: Value, b: Value = NO_VALUE) -> Array:
    """Event simulate: raises the error with this message or type, unless that is empty or 0 0."""
    message, event = ("", array(a)) if b is NO_VALUE else (_text(a), array(b))
    if event.text and event.size:
        text = _text(event)
        raise Signalled(text) if text in NUMBERS else Signalled("ERROR", text)
    kind = tuple(wholes(event)) if event.size else (0, 0)
    require(len(kind) == 2, "DOMAIN", "an event is a message, or two numbers")
    if any(kind):
        raise Signalled(TYPES.get(kind, f"ERROR {kind[0]} {kind[1]}"), message)  # type: ignore[arg-type]
    return NO_VALUE


def _text(value: Value) -> str:
    a = array(value)
    require(a.depth <= 1 and (a.text or not a.size), "DOMAIN", "a message is text")
    return string_of(a)
