"""Dyalog's primitives and operators, where APL2 has none or has another rule.

Dyalog sees an array as a list of *major cells*: the items of a vector, the rows of a matrix.
Most of these functions enclose the cells, and leave the rest to a function of the core.

    scalars       the scalar functions that have another rule
    nesting       mix, split and partitioned enclose, and `cells`, which the others build on
    selection     take, drop, replicate and index
    search        index of, unique, where and grade
    order         which of any two arrays comes first, for grade
    formatting    `⍕`
    text          `⎕C`, `⎕UCS` and `⎕VFI`
    records       `⎕NS`, and the fields of what it makes
    svd           `8415⌶`
    combinators   `∘ ⍤ ⍥ ⍛ ⍨`, which make one function of two
    operators     rank, key and stencil
    folds         reduce and the inner product
    empties       what Each, the outer product and reduce give for an empty argument
    scatter       nested indices, and `@`
    power         `⍣`
    inverses      what `f⍣¯1` does

A primitive of the core follows Dyalog's rule if it is called from a module that sets `__dialect__`,
as this one does: see `core.dyalog.in_dyalog`.
"""

import functools
from typing import Any

__dialect__ = "dyalog"


def as_dyalog(f: Any) -> Any:
    """`f`, made to follow Dyalog's rules whoever calls it.

    >>> reduce(plus)(take(0, [[1, 2]])).depth, as_dyalog(reduce(plus))(take(0, [[1, 2]])).depth
    (0, 2)
    """
    # The lambda is the caller that `in_dyalog` finds.
    return functools.wraps(f)(lambda *arguments, **options: f(*arguments, **options))
