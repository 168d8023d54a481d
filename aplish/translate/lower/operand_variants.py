"""Text that cannot be parsed until it is called: whether `⍺⍺` or `⍺` is a function decides.

It is lowered once for each case, under an If. A case in which it makes no sense is a Fail.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ...core.errors import APLError
from ..ir import steps
from ..ir.flow import Do, Flow, If
from ..parse.names import Binding, Role

if TYPE_CHECKING:
    from .lowering import Lowering

    Body = Callable[[Lowering], list[Flow]]


def for_each_role(lowering: Lowering, operands: list[str], body: Body) -> list[Flow]:
    """An operator's body, with each operand as a function and as an array."""
    if not operands:
        return body(lowering)
    first, *rest = operands
    name = lowering.scope.own[first].name
    as_function, as_array = lowering.branched(), lowering.branched()
    as_function.scope.own[first] = Binding(name, Role.FUNCTION)
    as_array.scope.own[first] = Binding(name, Role.ARRAY)
    test = steps.IsFunction(lowering.f.header.whole, name)
    return [either_way(test, [as_function, as_array], lambda way: for_each_role(way, rest, body))]


def either_way(test: steps.Step, ways: list[Lowering], body: Body) -> If:
    """`body` as it reads if `test` holds, and if it does not. At least one must make sense."""
    arms, errors = [], []
    for way in ways:
        way.later = []
        try:
            arms.append(body(way))
            way.finish()
        except APLError as error:
            arms.append([Do([steps.Fail(test.span, error)], line=test.span.line)])
            errors.append(error)
    if len(errors) == len(ways):
        raise errors[0]
    return If([test], False, *arms, line=test.span.line)
