"""APL's errors, and the limits past which they are raised."""

import math

MAX_NUMBERS = 2**28  # in one array: 2 GiB of floats
MAX_VISITS = 2**32  # numbers that NumPy works through, but that are never held at once
MAX_LOOP = 10**7  # items that are visited one at a time
MAX_AXES = 32  # over all the levels of a regular array
MAX_DEPTH = 64  # levels of nesting
MAX_CALLS = 20_000  # defined functions that have not yet returned


class APLError(ValueError):
    """An APL error. `name` is APL's name for it, such as "LENGTH ERROR"."""

    __module__ = "aplish.errors"  # its public home, which tracebacks show
    glyph = ""  # the primitive that failed
    shapes: tuple[tuple[int, ...], ...] = ()  # of its arguments
    where = ""  # the APL line with a caret under it, when APL text is at fault

    def __init__(self, name: str, reason: str = "") -> None:
        self.name, self.reason = name, reason

    def __str__(self) -> str:
        shapes = " and ".join(f"({' '.join(map(str, shape))})" for shape in self.shapes)
        noun = "shapes" if len(self.shapes) > 1 else "shape"
        text = f"{self.name} in {self.glyph} on {noun} {shapes}" if self.glyph else self.name
        text += f": {self.reason}" if self.reason else ""
        return f"{text}\n{self.where}" if self.where else text


def require(condition: object, kind: str, reason: str = "") -> None:
    """Raise `kind` ERROR unless `condition` holds."""
    if not condition:
        raise APLError(f"{kind} ERROR", reason)


def within_limit(shape: tuple[int, ...], limit: int = MAX_NUMBERS) -> tuple[int, ...]:
    """Return `shape`, or refuse it before anything of that size is allocated."""
    if abs(math.prod(filter(None, shape))) > limit:
        raise APLError("WS FULL", f"the result needs more than {limit:,} items")
    require(len(shape) <= MAX_AXES, "LIMIT", "the result has too many axes")
    return shape
