"""The system variables as APL arrays, to read, to assign and to localise."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from ..core.arrays import Array, Value, array, single, whole
from ..core.errors import require
from ..core.settings import CT, IO, RL

PP = ContextVar("⎕PP", default=10)  # printing precision
PW = ContextVar("⎕PW", default=80)  # printing width; it can be set, but no line is wrapped
DIV = ContextVar("⎕DIV", default=0)  # division method, which `quotient` and `one_over` follow

VARIABLES: dict[str, tuple[ContextVar[Any], float, float]] = {  # with least and greatest values
    "IO": (IO, 0, 1),
    "CT": (CT, 0, 1e-9),
    "RL": (RL, 1, 2**31 - 2),
    "DIV": (DIV, 0, 1),
    "PP": (PP, 1, 34),
    "PW": (PW, 30, 32767),
}


class Quad:
    """`quad.IO` is ⎕IO, to read or to assign; likewise the rest of `VARIABLES`."""

    def __getattr__(self, name: str) -> Array:
        if name not in VARIABLES:
            raise AttributeError(f"there is no ⎕{name}")
        return array(VARIABLES[name][0].get())

    def __setattr__(self, name: str, value: Value) -> None:
        getattr(self, name)  # raises if there is no such variable
        variable, least, greatest = VARIABLES[name]
        number = single(array(value)) if variable is CT else whole(array(value))
        require(least <= number <= greatest, "DOMAIN", f"⎕{name} is from {least} to {greatest}")
        variable.set(number)


quad = Quad()


@contextmanager
def system(**values: Value) -> Iterator[None]:
    """Localise system variables: `with system(IO=0, CT=0): ...`."""
    before = {name: getattr(quad, name) for name in values}
    try:
        for name, value in values.items():
            setattr(quad, name, value)
        yield
    finally:
        for name, value in before.items():
            setattr(quad, name, value)
