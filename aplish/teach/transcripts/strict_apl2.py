"""APL2 as its interpreters have it, without the one extension that `aplish` takes from Dyalog."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import aplish as ap

from ...core.errors import require
from ...translate.dialects.apl2 import APL2


def _boolean_only(expand: Callable[..., ap.Array]) -> Callable[..., ap.Array]:
    @functools.wraps(expand)
    def strict(mask: Any, *rest: Any, **axis: Any) -> ap.Array:
        others = ap.without(ap.enlist(mask), [0, 1])
        require(
            not others.size, "DOMAIN", "APL2's Expand takes only 0 and 1; Dyalog's takes counts"
        )
        return expand(mask, *rest, **axis)

    return strict


STRICT_APL2 = dataclasses.replace(
    APL2,
    functions={
        **APL2.functions,
        "\\": (None, _boolean_only(ap.expand)),
        "⍀": (None, _boolean_only(ap.expand_first)),
    },
)
