"""The few corners of the core in which Dyalog's rule is not APL2's.

Elsewhere, a glyph that Dyalog reads differently is translated to another name. That cannot be done
for `+`, which is Python's own operator, so in these corners a primitive asks who is calling.
"""

import sys
from typing import Any

SMALL_WHOLE = 2**46  # below this, Dyalog's ⎕CT takes no two whole numbers for equal

# Dyalog's rule for an empty argument, by the name of the operator. `aplish.more` supplies them.
DYALOG_ON_EMPTY: dict[str, Any] = {}


def in_dyalog() -> bool:
    """Whether the APL that is running is Dyalog's.

    Code that was translated from Dyalog has the global `__dialect__ = "dyalog"`, and the nearest
    caller that names a dialect decides. So importing such a module changes no other's answers,
    as a setting like ⎕CT would.
    """
    caller: Any = sys._getframe()
    while caller and "__dialect__" not in caller.f_globals:
        caller = caller.f_back
    return bool(caller and caller.f_globals["__dialect__"] == "dyalog")


def is_held_as_integer(magnitude: float, limit: int = 2**63) -> bool:
    """Whether a whole number is held as an integer. Dyalog holds a large one as a float."""
    return magnitude < SMALL_WHOLE or (magnitude < limit and not in_dyalog())
