"""The Power operator: a function applied again and again, or undone."""

from ...core.arrays import Array, Value, array, whole
from ...core.declare import Definition, Operand, operator
from ..calling import truth
from .combinators import ambivalently, applied
from .inverses import OF_DERIVED, inverse


@operator("⍣", "2×⍣3⊢v")
def iterate(f: Operand, count: Value) -> Definition:
    """Power: applies the function n times, for a count n. A negative one applies its inverse."""

    def derived(a: Array | None, b: Array) -> Array:
        times = whole(array(count))
        step = f if times >= 0 else inverse(f)
        for _ in range(abs(times)):
            b = applied(step, a, b)
        return b

    return ambivalently(derived)


# The inverse of f⍣n is f⍣-n. It is entered here because `inverses` cannot import this module.
OF_DERIVED["iterate"] = lambda spec, f, count: iterate(f, -array(count))


@operator("⍣", "1+∘÷⍣=1")
def until(f: Operand, is_done: Operand) -> Definition:
    """Power limit: applies the function until a test of the new and the old result gives 1."""

    def derived(a: Array | None, old: Array) -> Array:
        while True:
            new = applied(f, a, old)
            if truth(is_done(new, old)):
                return new
            old = new

    return ambivalently(derived)
