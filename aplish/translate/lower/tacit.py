"""Lowers functions that do not mention their arguments: trains, and any that is given a name.

A train is written out as what it means: `(f g h)` is `{(f ⍵) g (h ⍵)}`. The arrays in it are
evaluated once, where the train stands, and not each time that it is called.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ...core.errors import APLError
from ..dialects.dialect import EITHER
from ..ir import steps
from ..ir.flow import Return, Routine, if_true
from ..ir.steps import Function, Step, in_order
from ..parse import tree
from ..parse.binding import is_array
from . import braces

if TYPE_CHECKING:  # one recursion with `lowering`, as the folder's docstring says
    from .lowering import Lowering

T = TypeVar("T")


def train(lowering: Lowering, f: tree.Train, valence: int) -> Function:
    parameters = ["⍺", "⍵"][-valence:]
    with _arrays_evaluated(lowering, f) as assignments:
        body = in_order(_written_out(lowering, f, parameters))
    return _after(assignments, steps.Lambda(f.span, parameters, body))


def either(lowering: Lowering, f: tree.Function) -> Function:
    """`f` for a place where it is not known how many arguments it will be given."""
    with _arrays_evaluated(lowering, f) as assignments:
        ways = list(_by_valence(partial(lowering.function, f)).values())
    return _after(assignments, steps.Ambivalent(f.span, *ways) if len(ways) == 2 else ways[0])


def definition(lowering: Lowering, node: tree.Define) -> list[Step]:
    """The last step of each statement that it takes to name a function."""
    f = node.function
    if node.name in lowering.survey.aliased:
        raise node.span.refusal("assignment to a ∇ function that has been given another name")
    if isinstance(f, tree.Braces | tree.OperatorBraces):
        inside = f if isinstance(f, tree.Braces) else f.braces
        return [steps.Define(node.span, node.name, braces.named(lowering, inside, node.spelling))]
    if node.spelling in lowering.survey.inverted and isinstance(f, tree.Train):
        node = tree.Define(node.span, node.name, composed(f), node.spelling)
        f = node.function
    was_naming, lowering.is_naming = lowering.is_naming, True
    try:
        named = (p for p in _parts(f) if isinstance(p, tree.FunctionName | tree.OperatorName))
        tradfns = {part.name for part in named} & lowering.survey.tradfns.keys()
        lowering.survey.aliased |= tradfns
        # After g←f, a new ∇ definition of f changes g too, so g must look f up at each call.
        needs_routine = tradfns or any(isinstance(part, tree.Train) for part in _parts(f))
        if not needs_routine or isinstance(f, tree.Operator):
            return [steps.NameFunction(node.span, node.name, lowering.function(f, EITHER))]
        with _arrays_evaluated(lowering, f) as assignments:
            return [*assignments, steps.Define(node.span, node.name, _routine(lowering, node))]
    finally:
        lowering.is_naming = was_naming


def named_in_passing(lowering: Lowering, node: tree.Define, valence: int) -> Function:
    """A function that is named and used in one expression, as in `(f←+/)v`."""
    assignments = [] if node in lowering.replacements else definition(lowering, node)
    return _after(assignments, steps.Defined(node.span, node.name, valence))


def composed(f: tree.Function) -> tree.Function:
    """A train such as `32+1.8×⊢` as `(32∘+)⍤(1.8∘×)⍤⊢`, whose inverse ⍣ can find."""
    match f:
        case tree.Train(span, None, middle, right):
            return tree.Derived(span, "⍤", [composed(middle), composed(right)])
        case tree.Train(span, left, middle, right) if left and is_array(left):
            bound = tree.Derived(left.span_to(middle), "∘", [left, middle])
            return tree.Derived(span, "⍤", [bound, composed(right)])
    return f


def _routine(lowering: Lowering, node: tree.Define) -> Routine:
    """A named function such as `mean←+/÷≢`, with a Return for each valence that it has."""
    f, line = node.function, node.span.line
    routine = lowering.new_routine(line, node.spelling)
    routine.is_train = True
    results = _by_valence(lambda valence: _written_out(lowering, f, "⍺⍵"[-valence:]))
    bodies = {valence: Return(in_order(last), line=line) for valence, last in results.items()}
    routine.arguments = ["⍺", "⍵"][-max(bodies) :]
    routine.body = [bodies[max(bodies)]]
    if len(bodies) == 2:
        routine.body.insert(0, if_true(steps.Absent(f.span, "⍺"), [bodies[1]]))
    for part in _parts(f):
        source = lowering.replacements[part]() if part in lowering.replacements else part
        if isinstance(source, tree.FunctionName | tree.OperatorName | tree.Variable | steps.Read):
            routine.captured += {source.name} - {*routine.captured, *lowering.survey.tradfns}
    return routine


def _written_out(lowering: Lowering, f: tree.Node, given: Sequence[str | tree.Node]) -> Step:
    """`f` applied to the `given` arguments: "⍺", "⍵", or an array such as the 2 of `2∘-`."""

    def result(g: tree.Node, *arguments: Step) -> Step:
        return steps.Apply(f.span, lowering.function(g, len(arguments)), list(arguments))

    def read(x: str | tree.Node) -> Step:
        return steps.Read(f.span, x) if isinstance(x, str) else lowering.value(x)

    match f:
        case tree.Train(_, left, middle, right):
            return result(middle, *[_written_out(lowering, g, given) for g in (left, right) if g])
        case tree.Glyph(_, "⊣" | "⊢" as tack):
            return read(given[0 if tack == "⊣" else -1])
        case tree.Derived(_, "⍤", [tree.Function() as g, tree.Function() as h]):
            return result(g, _written_out(lowering, h, given))
        case tree.Derived(_, "⍥", [tree.Function() as g, tree.Function() as h]):
            return result(g, *[_written_out(lowering, h, [x]) for x in given])
        case tree.Derived(_, "∘", [tree.Function() as g, tree.Function() as h]):
            return result(g, *map(read, given[:-1]), _written_out(lowering, h, given[-1:]))
        case tree.Derived(_, "∘", [a, tree.Function() as g]) if len(given) == 1:
            return _written_out(lowering, g, [a, *given])
        case tree.Derived(_, "∘", [tree.Function() as g, a]) if len(given) == 1:
            return _written_out(lowering, g, [*given, a])
        case tree.Function():
            return result(f, *map(read, given))
    return lowering.value(f)  # an array as the left part of a fork


def _by_valence(lower: Callable[[int], T]) -> dict[int, T]:
    """What `lower` gives for each number of arguments that makes sense. At least one must."""
    found, errors = {}, []
    for valence in (1, 2):
        try:
            found[valence] = lower(valence)
        except APLError as error:
            errors.append(error)
    if not found:
        raise min(errors, key=lambda error: error.name == "VALENCE ERROR")
    return found


@contextmanager
def _arrays_evaluated(lowering: Lowering, f: tree.Node) -> Iterator[list[Step]]:
    """Give assignments of the arrays in `f`. Within the `with`, `f` is lowered to read those.

    So each array is evaluated once, though `f` may be lowered or called many times.
    """
    assignments: list[Step] = []
    replacements: dict[tree.Node, Callable[[], Step]] = {}
    for part in _parts(f):
        is_plain = isinstance(part, tree.Variable) and part.name not in ("⍺", "⍵")
        if part in lowering.replacements or is_plain:
            continue
        if isinstance(part, tree.Define):
            assignments += definition(lowering, part)
            replacements[part] = partial(steps.Read, part.span, part.name)
        elif is_array(part):
            before, replacements[part] = lowering.in_temporary(lowering.value(part))
            assignments += before
    lowering.replacements.update(replacements)
    try:
        yield assignments
    finally:
        for part in replacements:
            del lowering.replacements[part]


def _parts(f: tree.Node) -> Iterator[tree.Node]:
    """`f` and what it is made of, from the right, but nothing inside an array or a definition."""
    yield f
    if not is_array(f) and not isinstance(f, tree.Define):
        for child in reversed(f.children):
            yield from _parts(child)


def _after(assignments: list[Step], f: Function) -> Function:
    return steps.Prepared(f.span, assignments, f) if assignments else f
