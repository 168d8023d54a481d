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
        self.name = name
        self.reason = reason

    def __str__(self) -> str:
        text = self.name
        if self.glyph:
            noun = "shapes" if len(self.shapes) > 1 else "shape"
            text += f" in {self.glyph} on {noun} {' and '.join(map(spelled, self.shapes))}"
        if self.reason:
            text += f": {self.reason}"
        if self.where:
            text += f"\n{self.where}"
        return text


def spelled(shape: tuple[int, ...]) -> str:
    """A shape as errors print it: (2 3)."""
    return f"({' '.join(map(str, shape))})"


def require(condition: object, kind: str, reason: str = "") -> None:
    """Raise `kind` ERROR unless `condition` holds."""
    if not condition:
        raise APLError(f"{kind} ERROR", reason)


def within_limit(shape: tuple[int, ...], limit: int = MAX_NUMBERS) -> tuple[int, ...]:
    """Return `shape`, or refuse it before anything of that size is allocated."""
    lengths = filter(None, shape)  # without the 0s: an empty array's other axes count too
    if abs(math.prod(lengths)) > limit:
        raise APLError("WS FULL", f"the result needs more than {limit:,} items")
    require(len(shape) <= MAX_AXES, "LIMIT", "the result has too many axes")
    return shape


def within_depth(depth: int) -> None:
    require(depth <= MAX_DEPTH, "LIMIT", f"the result is nested more than {MAX_DEPTH} deep")
