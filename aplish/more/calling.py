"""What translated dfns, trains and control structures call."""

from collections.abc import Callable

from ..core.arrays import Array, Value, array, pack, single
from ..core.declare import Definition, Operand, operator, spec_of
from ..core.errors import require
from ..core.functions import catenate
from ..core.operators import each, fold_items
from .assignment import amend, require_shape
from .defined import NO_VALUE
from .structure import ravel, reshape
from .system import system


def ambivalent(monadic: Operand, dyadic: Operand) -> Callable[..., Value]:
    """One function that is `monadic` with one argument and `dyadic` with two, as a glyph is.

    >>> ambivalent(negative, minus)(3), ambivalent(negative, minus)(5, 3)
    (¯3, 2)
    """

    def either(a: Value, b: Value = NO_VALUE, /) -> Value:
        return monadic(a) if b is NO_VALUE else dyadic(a, b)

    is_pure = spec_of(monadic).pure and spec_of(dyadic).pure
    either.spec = spec_of(dyadic)._replace(valence=0, pure=is_pure, kernel=None)  # type: ignore[attr-defined]
    either.ways = monadic, dyadic  # type: ignore[attr-defined]
    return either


def truth(condition: Value) -> bool:
    """The condition of a guard or of `:If`, which must be a single 0 or 1."""
    number = single(array(condition))
    require(number in (0, 1), "DOMAIN", "a condition must be 0 or 1")
    return bool(number)


def joined(*arrays: Value) -> Array:
    """`a,b,c`: Catenate between the arrays, from the right."""
    return fold_items(catenate, [array(a) for a in arrays])


@operator("←", "")
def modify(f: Operand, chosen: Value) -> Definition:
    """Modified assignment: applies the function to the items that are selected.
    A place that is chosen twice is changed twice, as by `np.add.at`.
    """

    def derived(a: Array, b: Array) -> Array:
        where = array(chosen)
        new = reshape(where.shape, b) if b.size == 1 else b
        require_shape(new.shape, where.shape, "one new item for each place is needed")
        numbers = where.data.ravel().tolist()
        # If no place is fill or is chosen twice, they can all be changed at once.
        if 0 not in numbers and len(set(numbers)) == len(numbers):
            with system(IO=1):
                old = ravel(a)[where]
            return amend(a, where, each(f)(old, new))
        items = a.items()
        for number, item in zip(numbers, new.items(), strict=True):
            if number:
                items[number - 1] = array(f(items[number - 1], item))
        return pack(items, a.shape)

    return derived
