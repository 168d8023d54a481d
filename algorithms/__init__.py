"""The handout's six clustering functions, one Python statement for each line of APL.

The left argument comes first, and everything counts from 1. Points are a vector of vectors, a
table of rows or, except for `Kmean`, a vector of numbers. Each function returns what APL returns,
quirks included.

    kmean, cko, forel   the six, beside their APL
    guards              checks around them, for arguments on which the APL gives nonsense
    idiomatic           their twins: the same jobs in plain NumPy
    twin_checks         the twins' checks of their arguments
    tuned               the twins again, made fast for large tables
    study/              the `apl-cluster` command
"""

from .cko import CKO
from .forel import FClassV, Forel, fclass
from .kmean import Class, Kmean

__all__ = ["CKO", "Class", "FClassV", "Forel", "Kmean", "fclass"]
