"""Knowing that arithmetic will not overflow, and noticing when it does.

NumPy's integers wrap round in silence, where APL's become floats. So an accelerator works in
integers only if a *bound* shows that the result fits. A bound is a number that no magnitude in an
array exceeds. It is noted on the array as `a.bound`, and carried from arguments to results: if
`a` is within 10 and `b` within 5, `a×b` is within 50, and nobody need look at its items.
"""

import contextvars
from typing import Any

import numpy as np

from ..core.arrays import Array
from .constructors import SHORT_VECTOR

SAFE_INTEGER = 2**62  # two integers below this can be added without overflow
SAFE_FLOAT = 1e300  # a float below this is well short of infinity

# Both make NumPy raise where it would give an infinity or a NaN. `strict` is a decorator.
# `STRICT.copy().run(ufunc, x, y)` costs less, and so is used for a single call.
strict = np.errstate(all="raise", under="ignore")
STRICT: Any = contextvars.Context()
STRICT.run(np.seterr, all="raise", under="ignore")


def known_bound(a: Array) -> float | None:
    return getattr(a, "bound", None)


def bound(a: Array) -> float:
    """A bound for the regular array `a`. It is measured, and noted, if no good one is known."""
    known: float | None = getattr(a, "bound", None)
    # A large bound may be far above the truth, but a deferred array is not computed to find out.
    if known is not None and (known < 2**30 or type(a) is not Array):
        return known
    if a.data.dtype.kind == "b":
        return 1
    is_short = a.data.size <= SHORT_VECTOR
    known = max(map(abs, a.data.ravel().tolist()), default=0) if is_short else a.largest
    a.bound = known  # type: ignore[attr-defined]
    return known
