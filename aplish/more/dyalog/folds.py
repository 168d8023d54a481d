"""Reduce with Dyalog's identities, and Dyalog's inner product.

`fold` is the core's `reduce`, called from this module. That is the whole difference: `reduce` sees
the `__dialect__` below, and so leaves an empty argument to Dyalog's rule in `empties`.

    reduce(catenate)(take(0, [[1, 2]]))    # in APL2, a DOMAIN ERROR
    fold(catenate)(take(0, [[1, 2]]))      # an enclosed empty vector, whoever calls it
"""

from ...core.arrays import Array
from ...core.declare import Definition, Operand, operator, spec_of
from ...core.errors import require
from ...core.functions import enclose
from ...core.operators import each, inner, outer, reduce
from ...core.settings import IO
from ..axis import at_least_vector
from ..operators import reduce_first
from .nesting import cells, mix

__dialect__ = "dyalog"


@operator("/", ",/0⍴⊂v")
def fold(f: Operand, *, axis: Array | None = None) -> Definition:
    """Reduce: puts the function between the items of each row.
    An empty row gives an identity that suits its prototype: `,/` gives an empty vector.
    """
    return lambda a: reduce(f, axis=axis)(a)  # the lambda is the caller that `in_dyalog` finds


@operator("⌿", ",⌿0⍴⊂v")
def fold_first(f: Operand, *, axis: Array | None = None) -> Definition:
    """Reduce on the first axis: puts the function between the items of each column."""
    return lambda a: reduce_first(f, axis=axis)(a)


@operator(".", "v,.+b")
def inner_product(f: Operand, g: Operand) -> Definition:
    """Inner product: `f/row g¨column`, for each row and column. `+.×` is the matrix product."""

    def derived(a: Array, b: Array) -> Array:
        fits = a.shape[-1:] == b.shape[:1] or 1 in (a.size, b.size)
        require(fits, "LENGTH", "the last axis on the left must match the first on the right")
        if spec_of(f).kernel and spec_of(g).kernel and max(a.depth, b.depth) <= 1:
            return inner(f, g)(a, b)  # for scalar functions on simple arrays, APL2 agrees
        rows = cells(at_least_vector(a), 1)
        columns = enclose(at_least_vector(b), axis=IO.get())
        products = outer(each(g))(rows, columns)
        return reduce(f)(mix(products)) if products.size else mix(each(reduce(f))(products))

    return derived
