"""Dyalog's primitives and operators, where APL2 has none or has another rule.

Dyalog sees an array as a list of *major cells*: the items of a vector, the rows of a matrix.
Most of these functions enclose the cells, and leave the rest to a function of the core.
"""

import functools
from typing import Any

__dialect__ = "dyalog"


def as_dyalog(f: Any) -> Any:
    """`f`, made to follow Dyalog's rules whoever calls it.

    >>> reduce(plus)(take(0, [[1, 2]])).depth, as_dyalog(reduce(plus))(take(0, [[1, 2]])).depth
    (0, 2)
    """
    return functools.wraps(f)(lambda *arguments, **options: f(*arguments, **options))
