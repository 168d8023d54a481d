"""Lowers the statements of a dfn.

They run in order, until one that is not an assignment gives the result. A guard is an `if` that
returns, and an error guard is a `try` around all that follows it.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...core.errors import APLError
from ..ir import steps
from ..ir.flow import Flow, If, Return, Start, Try, contents_of, done
from ..ir.steps import in_order
from ..parse import tree
from ..parse.binding import is_array
from ..parse.names import Binding, Role, own_tokens
from ..read.source import Line, Span
from ..read.tokens import Kind, Token, split
from . import assignments, item_loops, tacit
from .operand_variants import either_way

if TYPE_CHECKING:
    from .lowering import Lowering


def body(lowering: Lowering, braces: tree.Braces) -> list[Flow]:
    own = own_tokens(braces.tokens)
    diamonds = (token for token in own if token.symbol == "⋄")
    items: list[Line | list[Token]] = []
    for statement in split(braces.tokens):
        items += [statement] if statement else []
        if (
            diamond := next(diamonds, None)
        ) and not diamond.span.text:  # it stands for a line's end
            items.append(diamond.span.line)
    asks = any(token.kind is Kind.STRING and token.text in ("⍺⍺", "⍵⍵") for token in own)
    return _Rest(lowering, items[::-1], asks).block()


@dataclass
class _Rest:
    """The statements that are yet to be lowered, and the lines as they start; the next is last."""

    lowering: Lowering
    items: list[Line | list[Token]]
    asks_of_operands: bool  # by ⎕NC, so that a result may make sense only for one kind of operand
    has_default: bool = False  # only the first ⍺← counts

    def block(self) -> list[Flow]:
        block: list[Flow] = []
        while self.items:
            item = self.items.pop()
            if isinstance(item, Line):
                block.append(Start(line=item, is_quiet="⍝" not in item.text))
            else:
                block += self.statement(item)
        return block

    def statement(self, tokens: list[Token]) -> list[Flow]:
        match list(split(tokens, ":")):
            case [[first, arrow, _, *_]] if (first.symbol, arrow.symbol) == ("⍺", "←"):
                return self.default(first.span, tokens[2:])
            case [_]:
                return self.plain(tokens)
            case [[first, *_] as condition, result]:
                span = first.span.to(condition[-1].span)
                test = in_order(self.lowering.test(self.lowering.parse(condition), span))
                return [If(test, False, self.result(result), line=span.line)]
            case [[_, *_] as numbers, [], result]:
                return self.error_guard(numbers, result)
        colon = next(token for token in own_tokens(tokens) if token.symbol == ":")
        raise colon.span.error("SYNTAX", "a dfn has guards, and no control structures or labels")

    def plain(self, tokens: list[Token]) -> list[Flow]:
        if all(isinstance(item, Line) for item in self.items):
            self.items.clear()
            return self.result(tokens, self.lowering)
        node = self.lowering.parse(tokens)
        if isinstance(node, tree.Assign | tree.Modify | tree.Define):
            return self.lowering.statement(node)
        self.items.clear()
        return _returning(self.lowering, node)

    def result(self, tokens: list[Token], lowering: Lowering | None = None) -> list[Flow]:
        """A statement that ends the dfn. By default, what it assigns is seen by no other."""
        lowering = lowering or self.lowering.branched()
        try:
            return _returning(lowering, lowering.parse(tokens)) if tokens else [Return()]
        except APLError as error:
            if not self.asks_of_operands or error.name == "NONCE ERROR":
                raise
            return done([steps.Fail(tokens[0].span, error)])

    def error_guard(self, numbers: list[Token], result: list[Token]) -> list[Flow]:
        """The handler sees the locals as they are at the guard, whatever is assigned later."""
        lowering, span = self.lowering, numbers[0].span
        before, again = lowering.kept(lowering.value(lowering.parse(numbers)))
        handler = self.result(result)
        lowering.scope.freeze({p.name for p in contents_of(handler) if isinstance(p, steps.Read)})
        lowering.depth = lowering.deeper(span).depth
        return [*done(before), Try(in_order(again()), self.block(), handler, line=span.line)]

    def default(self, alpha: Span, tokens: list[Token]) -> list[Flow]:
        if not self.lowering.dialect.is_dyalog:
            raise alpha.dyalog_only("a default for ⍺")
        if self.has_default:
            return []
        self.has_default, node = True, self.lowering.parse(tokens)
        span = alpha.to(node.span)
        if not is_array(node):
            return [self.default_function(span, node)]
        assignment = steps.Assign(span, self.lowering.value(node), "⍺")
        return [If([steps.Absent(span, "⍺")], False, done([assignment]), line=span.line)]

    def default_function(self, span: Span, f: tree.Node) -> Flow:
        """After `⍺←⊢`, the rest is read twice: with ⍺ as that function, and as an array."""
        if not isinstance(f, tree.Function):
            raise f.span.error("SYNTAX", "⍺ cannot be an operator")
        absent, present = self.lowering.branched(), self.lowering.branched()
        is_same = isinstance(f, tree.Glyph) and f.glyph == "⊢"
        naming = tree.Define(span, "⊢" if is_same else absent.scope.fresh("⍺"), f, "⍺")
        absent.scope.own["⍺"] = Binding(naming.name, Role.FUNCTION)

        def rest(way: Lowering) -> list[Flow]:
            start = done(tacit.definition(way, naming)) if way is absent and not is_same else []
            return start + replace(self, lowering=way, items=list(self.items)).block()

        both = either_way(steps.Absent(span, "⍺"), [absent, present], rest)
        self.items.clear()
        self.lowering.scope.own = absent.scope.own | present.scope.own  # for those named earlier
        return both


def _returning(lowering: Lowering, node: tree.Node) -> list[Flow]:
    """Leave with the value of `node`. That of an assignment is shy."""
    line = node.span.line
    if isinstance(node, tree.Define):
        return [*lowering.statement(node), Return(line=line)]
    if loop := item_loops.for_effect(lowering, node):
        return [loop, Return(line=line)]
    if isinstance(node, tree.Branch):
        raise node.span.error("SYNTAX", "a dfn has guards, and no branches")
    if not isinstance(node, tree.Assign | tree.Modify):
        return [Return(in_order(lowering.value(node)), lowering.is_shy(node), line=line)]
    before, last = assignments.passing_on(lowering, node)
    return [*done(before), Return(in_order(last), lowering.dialect.is_dyalog, line=line)]
