"""Lowers a `{…}`: to a Lambda if it is one expression, and otherwise to a Routine."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.errors import APLError
from ..dialects.dialect import EITHER
from ..ir import steps
from ..ir.flow import Do, Flow, If, Return, Routine, Try, with_comments
from ..parse import tree
from ..parse.names import ROLE_BY_OPERAND_COUNT, Binding, Role, operand_count, own_tokens
from ..parse.parser import check_dialect
from . import dfns, item_loops

if TYPE_CHECKING:  # one recursion with `lowering`, as the folder's docstring says
    from .lowering import Lowering

# What the braces of GNU APL cannot hold, with the words for an error.
DYALOG_ONLY = {
    "⋄": "a {…} of several statements or lines",
    ":": "a guard",
    "∇": "recursion by ∇",
    "∇∇": "recursion by ∇∇",
    "⍺⍺": "an operator in braces",
    "⍵⍵": "an operator in braces",
}


def function(lowering: Lowering, braces: tree.Braces, valence: int) -> steps.Function:
    """A `{…}` that is used where it stands."""
    symbols = {token.symbol for token in own_tokens(braces.tokens)}
    may_loop = "¨" in symbols and item_loops.calls_a_procedure(lowering, braces)
    needs_statements = may_loop or symbols & {*DYALOG_ONLY, "←", "⎕NC"}
    if braces in lowering.routines:
        f = lowering.routines[braces]
    elif lowering.is_naming and lowering.scope.dfn_serial:  # it may use a local that comes later
        f = named(lowering, braces, "")
    elif symbols and not needs_statements and valence != EITHER:
        if "⍺" in symbols and valence == 1:
            raise braces.span.error("VALUE", "the function uses ⍺, but has no left argument")
        return _lambda(lowering, braces, valence)
    else:
        f = _empty_routine(lowering, braces, "")
        _lower(lowering, braces, f)
        if f.errors:
            raise f.errors[0]
    lowering.routines[braces] = f
    return steps.Anonymous(braces.span, f, valence)


def named(lowering: Lowering, braces: tree.Braces, title: str) -> Routine:
    """A `{…}` that is called later. It is lowered when all the names around it are known."""
    f = _empty_routine(lowering, braces, title)

    def lower() -> None:
        braces.scope = lowering.scope
        _lower(lowering, braces, f)

    lowering.deferred.append(lower)
    return f


def _lambda(lowering: Lowering, braces: tree.Braces, valence: int) -> steps.Lambda:
    inner = lowering.deeper(braces.span)
    inner.scope = braces.scope.inner(lowering.scope.declared, is_dfn=False)
    inner.is_naming = False
    body = steps.in_order(inner.value_of(braces.tokens))
    return steps.Lambda(braces.span, ["⍺", "⍵"][-valence:], body)


def _empty_routine(lowering: Lowering, braces: tree.Braces, title: str) -> Routine:
    has_left = any(token.text.strip() == "⍺" for token in own_tokens(braces.tokens))  # or ⎕NC'⍺'
    f = lowering.new_routine(braces.span.line, title)
    f.arguments = ["⍺", "⍵"] if has_left else ["⍵"]
    f.ignores_left = not has_left and (lowering.dialect.is_dyalog or not title)
    f.operands = [f"{name}@{f.name}" for name in "fg"[: operand_count(braces.tokens)]]
    return f


def _lower(lowering: Lowering, braces: tree.Braces, f: Routine) -> None:
    """Give `f` its body, or else its errors."""
    try:
        for token in own_tokens(braces.tokens):
            check_dialect(token, lowering.dialect)
            if token.symbol in DYALOG_ONLY and not lowering.dialect.is_dyalog:
                raise token.span.dyalog_only(DYALOG_ONLY[token.symbol])
        inner = _inside(lowering, braces, f)
        operands = ["⍺⍺", "⍵⍵"][: len(f.operands)]
        block = inner.for_each_role(operands, lambda way: dfns.body(way, braces))
        f.body = with_comments(block)
        f.may_give_nothing = not _always_returns_a_value(f.body)
        inner.lower_deferred()
    except APLError as error:
        f.errors.append(error)


def _always_returns_a_value(block: list[Flow]) -> bool:
    """Whether `block` is sure to return a value, unless it fails."""
    for piece in block:
        match piece:
            case Return(result):
                return bool(result)
            case Do([steps.Fail()]):
                return True
            case If(_, _, [Return([])]):
                return False
            case If() | Try() if all(map(_always_returns_a_value, piece.blocks)):
                return True
    return False


def _inside(lowering: Lowering, braces: tree.Braces, f: Routine) -> Lowering:
    """A lowering for the body of `f`, which knows ∇, ∇∇, ⍺⍺ and ⍵⍵."""
    inner = lowering.deeper(braces.span)
    inner.f, inner.deferred = f, []
    inner.is_naming = inner.is_conditional = False
    # A dfn that is named outside all functions may be called from anywhere, under any ⎕ML.
    inner.inherits_level |= bool(f.title and not lowering.f.name)
    inner.scope = braces.scope.inner(f.declared, lowering.dialect.is_dyalog)
    inner.scope.hides = f.hides
    own = inner.scope.own
    own["∇"] = Binding(f.derived if f.operands else f.name, Role.FUNCTION)
    if f.operands:
        own["∇∇"] = Binding(f.name, ROLE_BY_OPERAND_COUNT[len(f.operands)])
    for symbol, name in zip(("⍺⍺", "⍵⍵"), f.operands, strict=False):
        own[symbol] = Binding(name, Role.FUNCTION)
    return inner
