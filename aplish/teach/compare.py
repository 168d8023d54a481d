"""The one tolerance, for those who write checks of their own.

It is defined in `aplish.more.compare`, because the translator needs it and may not import `teach`.
"""

from ..more.compare import as_lists, close, difference, leaves, same, scale_of
from ..more.scalars import EXACT

__all__ = ["EXACT", "as_lists", "close", "difference", "leaves", "same", "scale_of"]
