"""Lowers a `{…}`: to a Lambda if it is one expression, and otherwise to a Routine."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.errors import APLError
from ..dialects.dialect import EITHER
from ..ir import steps
from ..ir.flow import Do, Flow, If, Return, Routine, Try, annotated
from ..ir.steps import in_order
from ..parse import tree
from ..parse.names import BY_OPERANDS, Binding, Role, operands_of, own_tokens
from ..parse.parser import check_known
from ..read.source import DyalogOnly
from . import dfns, item_loops
from .operand_variants import for_each_role

if TYPE_CHECKING:
    from .lowering import Lowering

EXTENSIONS = {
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
    is_one_expression = symbols and not (symbols & {*EXTENSIONS, "←", "⎕NC"} or may_loop)
    if braces in lowering.routines:
        f = lowering.routines[braces]
    elif lowering.is_naming and lowering.scope.dfn:  # it may use a local that comes later
        f = named(lowering, braces, "")
    elif is_one_expression and valence != EITHER:
        if "⍺" in symbols and valence == 1:
            raise braces.span.error("VALUE", "the function uses ⍺, but has no left argument")
        return _lambda(lowering, braces, valence)
    else:
        _lower(lowering, braces, f := _unlowered(lowering, braces, ""))
        if f.errors:
            raise f.errors[0]
    lowering.routines[braces] = f
    return steps.Anonymous(braces.span, f, valence)


def named(lowering: Lowering, braces: tree.Braces, title: str) -> Routine:
    """A `{…}` that is called later. It is lowered when all the names around it are known."""
    f = _unlowered(lowering, braces, title)

    def lower() -> None:
        braces.scope = lowering.scope
        _lower(lowering, braces, f)

    lowering.later.append(lower)
    return f


def _lambda(lowering: Lowering, braces: tree.Braces, valence: int) -> steps.Lambda:
    inner = lowering.deeper(braces.span)
    inner.scope, inner.is_naming = braces.scope.inner(lowering.scope.declared, False), False
    body = in_order(inner.value(inner.parse(braces.tokens)))
    return steps.Lambda(braces.span, ["⍺", "⍵"][-valence:], body)


def _unlowered(lowering: Lowering, braces: tree.Braces, title: str) -> Routine:
    own = own_tokens(braces.tokens)
    has_left = any("⍺" in (token.symbol, token.text.strip()) for token in own)
    f = Routine(f"{{{next(lowering.scope.serial)}}}", braces.span.line, title=title)
    f.arguments = ["⍺", "⍵"] if has_left else ["⍵"]
    f.ignores_left = not has_left and (lowering.dialect.is_dyalog or not title)
    f.operands = [f"{name}@{f.name}" for name in "fg"[: operands_of(braces.tokens)]]
    return f


def _lower(lowering: Lowering, braces: tree.Braces, f: Routine) -> None:
    """Give `f` its body, or else its errors."""
    for token in own_tokens(braces.tokens):
        try:
            check_known(token, lowering.dialect)
            if token.symbol in EXTENSIONS and not lowering.dialect.is_dyalog:
                raise token.span.dyalog_only(EXTENSIONS[token.symbol])
        except APLError as error:
            f.errors.append(error)
    try:
        if not f.errors:
            inner, operands = _inside(lowering, braces, f), ["⍺⍺", "⍵⍵"][: len(f.operands)]
            f.body = annotated(for_each_role(inner, operands, lambda way: dfns.body(way, braces)))
            f.may_give_nothing = not _always_gives(f.body)
            inner.finish()
    except APLError as error:
        f.errors.append(error)
    f.errors.sort(key=lambda error: not isinstance(error, DyalogOnly))


def _always_gives(block: list[Flow]) -> bool:
    """Whether `block` is sure to return a value, unless it fails."""
    for piece in block:
        match piece:
            case Return(result):
                return bool(result)
            case Do([steps.Fail()]):
                return True
            case If(_, _, [Return([])]):
                return False
            case If() | Try() if all(map(_always_gives, piece.blocks)):
                return True
    return False


def _inside(lowering: Lowering, braces: tree.Braces, f: Routine) -> Lowering:
    inner = lowering.deeper(braces.span)
    inner.f, inner.later, inner.is_naming, inner.is_conditional = f, [], False, False
    inner.inherits_level |= bool(f.title and not lowering.f.name)
    inner.scope = braces.scope.inner(f.declared, lowering.dialect.is_dyalog)
    own, inner.scope.hides = inner.scope.own, f.hides
    own["∇"] = Binding(f.derived if f.operands else f.name, Role.FUNCTION)
    if f.operands:
        own["∇∇"] = Binding(f.name, BY_OPERANDS[len(f.operands)])
    for symbol, name in zip(("⍺⍺", "⍵⍵"), f.operands, strict=False):
        own[symbol] = Binding(name, Role.FUNCTION)
    return inner
