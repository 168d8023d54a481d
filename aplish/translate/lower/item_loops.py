"""`f¨v` as a loop, where `f` is a procedure: a ∇ function that has no result."""

from __future__ import annotations

from typing import TYPE_CHECKING

import aplish as ap

from ..ir import steps
from ..ir.flow import Flow, For, as_statements
from ..ir.steps import Step, applied, in_order
from ..parse import tree
from ..parse.names import own_tokens
from ..read.source import Span
from ..read.tokens import Kind

if TYPE_CHECKING:  # one recursion with `lowering`, as the folder's docstring says
    from .lowering import Lowering


def zipped(span: Span, arrays: Step) -> Step:
    """`⊃,¨/⊂¨¨arrays`: like Python's `zip(*arrays)`."""

    def each(f: steps.Function) -> steps.Function:
        return steps.Derived(span, ap.each, [f])

    enclose = steps.Primitive(span, ap.enclose, is_implied=True)
    catenate = steps.Primitive(span, ap.catenate, is_implied=True)
    boxed = steps.Apply(span, each(each(enclose)), [arrays])
    joined = steps.Derived(span, ap.reduce, [each(catenate)])
    return applied(span, ap.first, steps.Apply(span, joined, [boxed]))


def each_as_loop(lowering: Lowering, node: tree.Node) -> Flow | None:
    """A statement `f¨v` as a loop, if `f` has no result, so that there is no array to make."""
    match node:
        case tree.Apply(span, left, tree.Derived(_, "¨", [f]), right) if _is_procedure(lowering, f):
            sides = [lowering.value(side) for side in (left, right) if side]
        case _:
            return None
    item = lowering.scope.fresh("item")
    items, names, start = sides[0], [item], []
    if left:  # each item is then a pair, which is unpacked
        items = zipped(span, steps.Strand(span, sides))
        names = [lowering.scope.fresh(name) for name in "ab"]
        start = [steps.Unpack(span, steps.Read(span, item), names)]
    arguments: list[Step] = [steps.Read(span, name) for name in names]
    body = as_statements(*start, steps.Apply(span, lowering.function(f, len(names)), arguments))
    return For(in_order(steps.Loop(span, items, item)), body, line=span.line)


def _is_procedure(lowering: Lowering, f: tree.Node) -> bool:
    """Whether `f` is a procedure, or braces that call one and have no guard."""
    if not isinstance(f, tree.Braces):
        return isinstance(f, tree.FunctionName) and f.name in lowering.survey.procedures
    return calls_a_procedure(lowering, f) and all(t.symbol != ":" for t in own_tokens(f.tokens))


def calls_a_procedure(lowering: Lowering, braces: tree.Braces) -> bool:
    names = (token.text for token in own_tokens(braces.tokens) if token.kind is Kind.NAME)
    return any(braces.scope.find(name).name in lowering.survey.procedures for name in names)
