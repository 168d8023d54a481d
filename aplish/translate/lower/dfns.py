"""Lowers the statements of a dfn.

They run in order, until one that is not an assignment gives the result. A guard is an `if` that
returns, and an error guard is a `try` around all that follows it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.errors import APLError
from ..ir import steps
from ..ir.flow import Flow, Return, Start, Try, as_statements, contents_of, if_true
from ..ir.steps import in_order
from ..parse import tree
from ..parse.binding import is_array
from ..parse.names import Binding, Role, own_tokens
from ..read.source import Line, Span
from ..read.tokens import Kind, Token, span_of, split
from ..record import Record
from . import assignments, item_loops

if TYPE_CHECKING:  # one recursion with `lowering`, as the folder's docstring says
    from .lowering import Lowering


def body(lowering: Lowering, braces: tree.Braces) -> list[Flow]:
    own = own_tokens(braces.tokens)
    diamonds = (token for token in own if token.symbol == "⋄")
    items: list[Line | list[Token]] = []
    for statement in split(braces.tokens):
        if statement:
            items.append(statement)
        diamond = next(diamonds, None)
        if diamond and not diamond.span.text:  # a ⋄ of no width starts a new line
            items.append(diamond.span.line)
    asks = any(token.kind is Kind.STRING and token.text in ("⍺⍺", "⍵⍵") for token in own)
    return _Statements(lowering, items[::-1], asks).block()


class _Statements(Record):
    """The part of a dfn that is yet to be lowered."""

    lowering: Lowering
    items: list[Line | list[Token]]  # statements, and the starts of lines; the next is last
    # Whether the dfn has ⎕NC'⍺⍺'. Then a guard's result may suit only one kind of operand.
    asks_of_operands: bool
    has_default: bool = False  # only the first ⍺← counts

    def block(self) -> list[Flow]:
        block: list[Flow] = []
        while self.items:
            item = self.items.pop()
            if isinstance(item, Line):
                block.append(Start(item, is_quiet="⍝" not in item.text))
            else:
                block += self.statement(item)
        return block

    def statement(self, tokens: list[Token]) -> list[Flow]:
        match list(split(tokens, ":")):
            case [[first, arrow, _, *_]] if (first.symbol, arrow.symbol) == ("⍺", "←"):
                return self.default(first.span, tokens[2:])
            case [_]:
                return self.plain(tokens)
            case [[_, *_] as condition, result]:  # condition:result
                return self.guard(condition, result)
            case [[_, *_] as numbers, [], result]:  # numbers::result
                return self.error_guard(numbers, result)
        colon = next(token for token in own_tokens(tokens) if token.symbol == ":")
        raise colon.span.syntax_error("a dfn has guards, and no control structures or labels")

    def plain(self, tokens: list[Token]) -> list[Flow]:
        """A statement with no guard. Unless it assigns, it is the last that can run."""
        if all(isinstance(item, Line) for item in self.items):
            self.items.clear()
            return self.result(tokens, self.lowering)
        try:
            node = self.lowering.parse(tokens)
            if isinstance(node, tree.Assignment | tree.Define):
                return self.lowering.statement(node)
            self.items.clear()
            return _returning(self.lowering, node)
        except APLError as error:
            return self.lowering.refuse_statement(tokens, error)

    def result(self, tokens: list[Token], lowering: Lowering) -> list[Flow]:
        """A statement that ends the dfn. A guard forks `lowering`, so that no name leaks out."""
        try:
            return _returning(lowering, lowering.parse(tokens)) if tokens else [Return()]
        except APLError as error:
            if self.asks_of_operands and error.name != "NONCE ERROR":
                return as_statements(steps.Fail(tokens[0].span, error))
            return as_statements(lowering.refuse(tokens, error))

    def guard(self, condition: list[Token], result: list[Token]) -> list[Flow]:
        value = self.lowering.value_or_refusal(condition)
        test = steps.Test(span_of(condition), value, strict=True)
        return [if_true(test, self.result(result, self.lowering.forked()))]

    def error_guard(self, numbers: list[Token], result: list[Token]) -> list[Flow]:
        """The handler sees the locals as they are at the guard, whatever is assigned later."""
        lowering, span = self.lowering, numbers[0].span
        before, read_numbers = lowering.in_temporary(lowering.value_or_refusal(numbers))
        handler = self.result(result, lowering.forked())
        lowering.scope.freeze({p.name for p in contents_of(handler) if isinstance(p, steps.Read)})
        lowering.depth = lowering.deeper(span).depth
        guard = Try(in_order(read_numbers()), self.block(), handler, line=span.line)
        return [*as_statements(*before), guard]

    def default(self, alpha: Span, tokens: list[Token]) -> list[Flow]:
        """`⍺←value`, which is run only if there is no left argument."""
        if not self.lowering.dialect.is_dyalog:
            raise alpha.dyalog_only("a default for ⍺")
        if self.has_default:
            return []
        self.has_default = True
        span = alpha.to(span_of(tokens))
        try:
            node = self.lowering.parse(tokens)
            value = self.lowering.value(node) if is_array(node) else None
        except APLError as error:
            value = self.lowering.refuse(tokens, error)
        if not value:
            return [self.default_function(span, node)]
        assignment = steps.Assign(span, value, "⍺")
        return [if_true(steps.Absent(span, "⍺"), as_statements(assignment))]

    def default_function(self, span: Span, f: tree.Node) -> Flow:
        """After `⍺←⊢`, the rest is read twice: with ⍺ as that function, and as an array."""
        if not isinstance(f, tree.Function):
            raise f.span.syntax_error("⍺ cannot be an operator")
        absent, present = self.lowering.forked(), self.lowering.forked()
        is_identity = isinstance(f, tree.Glyph) and f.glyph == "⊢"  # which needs no definition
        naming = tree.Define(span, "⊢" if is_identity else absent.scope.fresh("⍺"), f, "⍺")
        absent.scope.own["⍺"] = Binding(naming.name, Role.FUNCTION)

        def rest(way: Lowering) -> list[Flow]:
            start = way.statement(naming) if way is absent and not is_identity else []
            after = _Statements(way, list(self.items), self.asks_of_operands, has_default=True)
            return start + after.block()

        both = self.lowering.either_way(steps.Absent(span, "⍺"), [absent, present], rest)
        self.items.clear()
        # A function that was named before ⍺← is yet to be lowered, and may use the later names.
        self.lowering.scope.own = absent.scope.own | present.scope.own
        return both


def _returning(lowering: Lowering, node: tree.Node) -> list[Flow]:
    """Leave with the value of `node`. In Dyalog, the value of an assignment is shy."""
    line = node.span.line
    if isinstance(node, tree.Define):
        return [*lowering.statement(node), Return(line=line)]
    if loop := item_loops.each_as_loop(lowering, node):
        return [loop, Return(line=line)]
    if isinstance(node, tree.Branch):
        raise node.span.syntax_error("a dfn has guards, and no branches")
    if not isinstance(node, tree.Assignment):
        return [Return(in_order(lowering.value(node)), lowering.is_shy(node), line=line)]
    before, last = assignments.statements_and_value(lowering, node)
    return [*as_statements(*before), Return(in_order(last), lowering.dialect.is_dyalog, line=line)]
