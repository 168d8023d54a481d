"""Runs a step's function again, to learn what the run itself did not show."""

import contextlib
from collections.abc import Sequence
from typing import Any

from aplish import APLError, Array, divide, magnitude, match, system

from ...core.scalars import conform, paired
from ...translate.ir import steps
from .words import Application, ordinal

MOST_AT_ONCE = 100_000  # numbers in the arguments of a function that is run again
MOST_ONE_BY_ONE = 2_000  # and of one that is then called for each of them


def turns_on_tolerance(done: Application) -> bool:
    """Whether the step is seen to give another result, or none, with ⎕CT←0."""
    f = as_function(done.step.function)
    if not f or _size(done.arguments) > MOST_AT_ONCE:
        return False
    with system(CT=0), contextlib.suppress(APLError):
        return not match(f(*done.arguments), done.result)
    return True


def divides_zero_by_zero(done: Application) -> bool:
    """Whether a `÷` anywhere in the step's function is seen to divide 0 by 0."""
    found = []

    def watched_divide(a: Array, b: Array) -> Array:
        found.append(_holds_zero(magnitude(a) + magnitude(b)))
        return divide(a, b)

    f = as_function(done.step.function, watched_divide)
    most = MOST_AT_ONCE if f is watched_divide else MOST_ONE_BY_ONE
    if f and _size([*done.arguments, done.result]) <= most:
        with contextlib.suppress(APLError):
            f(*done.arguments)
    return any(found)


def failing_items(f: Any, arguments: Sequence[Array]) -> tuple[list[str], Sequence[Array]]:
    """If `f` goes item by item, the path to the first items that it fails on, and those items."""
    if not (f and arguments) or _size(arguments) > MOST_AT_ONCE:
        return [], arguments
    if f.spec.name == "each":
        of_item = f.spec.operands[0]
    elif f.spec.kernel and any(a.depth for a in arguments):
        of_item = f
    else:
        return [], arguments
    with contextlib.suppress(APLError):  # if the items cannot be paired, the fault is here
        shape = conform(arguments[0].shape, arguments[-1].shape)
        for number, items in enumerate(paired(shape, *arguments), 1):
            try:
                of_item(*items)
            except APLError:
                path, at_fault = failing_items(of_item, items)
                by_rows = " (row by row)" if shape[1:] else ""
                return [f"the {ordinal(number)} item{by_rows}", *path], at_fault
    return [], arguments


def as_function(f: steps.Component, dividing: Any = divide) -> Any:
    """`f` as a function of `aplish`, if it is made of primitives alone and none is random."""
    match f:
        case steps.Primitive(_, function) if function.spec.pure:
            return dividing if function is divide else function
        case steps.Derived(_, operator, operands, None):
            functions = [as_function(operand, dividing) for operand in operands]
            return operator(*functions) if all(functions) else None
    return None


def _size(arrays: Sequence[Array]) -> int:
    return sum(a.data.size for a in arrays)


def _holds_zero(a: Array) -> bool:
    return any(map(_holds_zero, a.data.flat)) if a.has_parts else not a.data.all()
