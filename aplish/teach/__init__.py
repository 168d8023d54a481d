"""Tools for teaching and verifying any listing."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .marking.exercise import check
    from .marking.listing_exercise import Porting

__all__ = ["Porting", "check"]
_HOMES = {"Porting": ".marking.listing_exercise", "check": ".marking.exercise"}


def __getattr__(name: str) -> Any:
    """Each is loaded on first use, so that the other tools start without it."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name], __name__), name)
