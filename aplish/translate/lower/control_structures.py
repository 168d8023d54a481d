"""Statements and control structures, such as `:If … :EndIf`, as flow.

The flow still has a Start for each line, and a Jump for each branch. `branches` takes those out.
"""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import aplish as ap

from ...core.errors import APLError
from ..ir import steps
from ..ir.flow import Break, Continue, Flow, For, If, Start, Try, While, done
from ..ir.steps import Step, applied, in_order
from ..parse import tree
from ..read.tokens import Kind, Token, spelled, split
from .item_loops import zipped
from .keywords import Clause, Cursor, Item, clause_of
from .lowering import Lowering

T = TypeVar("T")

MAX_CLAUSES = 100
PASSED_OVER = ("section", "endsection", "access")
REFUSED = {
    "with": "a namespace",
    "hold": "a thread",
    "class": "an object",
    "interface": "an object",
}


@dataclass(eq=False)
class Jump(Flow):
    branch: tree.Branch


class Reader(Cursor):
    """Reads the items of a function. The errors in its statements are gathered in `errors`."""

    def __init__(self, lowering: Lowering, items: Iterable[Item]) -> None:
        super().__init__(items)
        self.lowering = lowering
        self.errors: list[APLError] = []
        self.loops = 0
        self.structures: dict[str, Callable[[Clause], list[Flow]]] = {
            "if": self.if_, "while": self.while_, "repeat": self.repeat, "for": self.for_,
            "select": self.select, "trap": self.trap,
        }  # fmt: skip

    def read(self) -> list[Flow]:
        block: list[Flow] = self.attempt(self.block, [])
        if self.items and not self.errors:
            self.errors.append(self.take().out_of_place())
        return block

    def attempt(self, read: Callable[[], T], otherwise: T) -> T:
        try:
            return read()
        except APLError as error:
            self.errors.append(error)
            return otherwise

    def block(self) -> list[Flow]:
        """The pieces up to a keyword that belongs to the structure around them."""
        block: list[Flow] = []
        while self.items:
            item, clause = self.items[-1], clause_of(self.items[-1])
            if clause and self.is_inner(clause.word):
                break
            self.items.pop()
            if isinstance(item, Flow):
                block.append(item)
            elif clause:
                block += self.structure(clause, item[0])
            else:
                block += self.attempt(functools.partial(self.statement, item), [])
        return block

    def is_inner(self, word: str) -> bool:
        inner = ("else", "elseif", "andif", "orif", "case", "caselist", "until")
        return word in inner or (word.startswith("end") and word not in PASSED_OVER)

    def statement(self, tokens: list[Token]) -> list[Flow]:
        node = self.lowering.parse(tokens)
        if isinstance(node, tree.Branch) and self.lowering.f.name:
            return [Jump(node, line=node.span.line)]
        return self.lowering.statement(node)

    def structure(self, clause: Clause, first: Token) -> list[Flow]:
        lowering, (word, span, rest) = self.lowering, clause
        if first.kind is not Kind.KEYWORD and not lowering.dialect.is_dyalog:
            raise span.dyalog_only(f"the keyword {span.text}")
        if word in self.structures:
            before = lowering.depth, lowering.is_conditional, self.loops
            lowering.depth, lowering.is_conditional = lowering.deeper(span).depth, True
            self.loops += word in ("while", "repeat", "for")
            try:
                return self.structures[word](clause)
            finally:
                lowering.depth, lowering.is_conditional, self.loops = before
        if word in ("leave", "continue") and self.loops and not rest:
            return [(Break if word == "leave" else Continue)(line=span.line)]
        if word == "goto" or (word == "return" and not rest):
            return self.statement([*spelled("→" if rest else "→0", span), *rest])
        if word in REFUSED:
            raise span.refusal(f"{REFUSED[word]} ({span.text})")
        if word not in PASSED_OVER:
            raise clause.out_of_place()
        return []

    def value(self, clause: Clause, tokens: list[Token] | None = None) -> Step:
        def read() -> Step:
            if not (found := clause.rest if tokens is None else tokens):
                raise clause.span.error("SYNTAX", "an expression is missing")
            return self.lowering.value(self.lowering.parse(found))

        stand_in: Step = steps.Constant(clause.span, 0)
        return self.attempt(read, stand_in)

    def test(self, clause: Clause, value: Step) -> Step:
        span = clause.span.to(clause.rest[-1].span) if clause.rest else clause.span
        return steps.Test(
            span, value, any_item=False, taken_if=True, strict=True, keyword=clause.span.text
        )

    def condition(self, clause: Clause) -> tuple[list[Step], list[Flow]]:
        """The test of a clause, with any :AndIf or :OrIf; and the block that follows them."""
        test, starts = self.test(clause, self.value(clause)), []
        while True:
            block = self.block() if clause.word != "until" else self.starts()
            if not all(isinstance(piece, Start) for piece in block):
                break
            if not (more := self.accept("andif", "orif")):
                break
            second = in_order(self.test(more, self.value(more)))
            test = steps.Junction(more.span, more.word.removesuffix("if"), test, second)
            starts += block
        return in_order(test), starts + block

    def otherwise(self, opener: Clause, block: list[Flow]) -> list[Flow]:
        """The :Else that may follow `block`, up to the end of the structure."""
        clause, rest = self.next_arm(block, "else")
        if clause:
            clause.check_alone()
            rest += self.block()
        self.end(opener, rest if clause else block)
        return rest

    def if_(self, opener: Clause) -> list[Flow]:
        whole: list[Flow] = []
        clause, place = opener, whole  # where the next test goes
        for _ in _clauses(opener):
            test, then = self.condition(clause)
            piece = If(test, False, then, line=clause.span.line)
            place.append(piece)
            following, piece.otherwise = self.next_arm(then, "elseif")
            place = piece.otherwise
            if not following:
                break
            clause = following
        place += self.otherwise(opener, then)
        return whole

    def while_(self, opener: Clause) -> list[Flow]:
        test, body = self.condition(opener)
        return self.loop(opener, While(test, False, body, line=opener.span.line))

    def repeat(self, opener: Clause) -> list[Flow]:
        return self.loop(opener, While([], False, self.block(), line=opener.span.line))

    def loop(self, opener: Clause, loop: While) -> list[Flow]:
        if not (until := self.accept("until")):
            self.end(opener, loop.body)
            return [loop]
        test, after = self.condition(until)
        leave = If(test, False, [Break()], line=until.span.line)
        _before_each_continue(loop.body, leave)
        loop.body.append(leave)
        return [loop, *after]

    def for_(self, opener: Clause) -> list[Flow]:
        lowering, span = self.lowering, opener.span
        names, *after = split(opener.rest, ":")
        word = after[0][0].text.lower() if len(after) == 1 and after[0] else ""
        if word not in ("in", "ineach") or not names:
            raise span.error("SYNTAX", "a loop is like :For name :In array")
        items = self.value(opener, after[0][1:])
        if word == "ineach":
            items = zipped(span, items)
        assignment = lowering.parse([*names, *spelled("←0", names[0].span)])
        if not isinstance(assignment, tree.Assign):
            raise span.error("SYNTAX", "a loop is like :For name :In array")
        body: list[Flow] = []
        if isinstance(assignment.target, tree.Variable):
            name = assignment.target.name
        else:
            name = lowering.scope.fresh("item")
            unpacking = tree.Assign(assignment.span, assignment.target, tree.Variable(span, name))
            body = lowering.statement(unpacking)
        body += self.block()
        self.end(opener, body)
        return [For(in_order(steps.Loop(span, items, name)), body, line=span.line)]

    def select(self, opener: Clause) -> list[Flow]:
        before, subject = self.lowering.kept(self.value(opener), "subject")
        starts = self.starts()
        cases = self.cases(opener, starts, subject, ap.match)
        return [*done(before), *starts, *cases]

    def trap(self, opener: Clause) -> list[Flow]:
        span = opener.span
        before, numbers = self.lowering.kept(self.value(opener))
        body = self.block()
        handler = self.cases(opener, body, lambda: applied(span, ap.error_number), ap.member)
        return [*done(before), Try(in_order(numbers()), body, handler, line=span.line)]

    def cases(
        self,
        opener: Clause,
        block: list[Flow],
        subject: Callable[[], Step],
        compare: object,
    ) -> list[Flow]:
        """The :Case clauses that follow `block`, as a chain of tests."""
        whole: list[Flow] = []
        place = whole
        for _ in _clauses(opener):
            clause, start = self.next_arm(block, "case", "caselist")
            if not clause:
                break
            span, value = clause.span, self.value(clause)
            if clause.word == "caselist":
                fits = applied(span, ap.member, applied(span, ap.enclose, subject()), value)
            else:
                fits = applied(span, compare, subject(), value)
            block = self.block()
            piece = If(in_order(self.test(clause, fits)), False, block, line=span.line)
            place += [*start, piece]
            place = piece.otherwise
        place += self.otherwise(opener, block)
        return whole


def _clauses(opener: Clause) -> Iterator[int]:
    """Counts the arms of a structure. Each lies inside the one before, so there is a limit."""
    yield from range(MAX_CLAUSES)
    raise opener.span.error("LIMIT", f"{opener.span.text} has more than {MAX_CLAUSES} clauses")


def _before_each_continue(block: list[Flow], piece: Flow) -> None:
    for i, old in reversed(list(enumerate(block))):
        if isinstance(old, Continue):
            block.insert(i, replace(piece))
        elif not isinstance(old, While | For):
            for inner in old.blocks:
                _before_each_continue(inner, piece)
