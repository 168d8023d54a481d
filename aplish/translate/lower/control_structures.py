"""Statements and control structures, such as `:If … :EndIf`, as flow.

The flow still has a Start for each line, and a Jump for each branch. `branches` takes those out.
An arm of a structure is a clause such as `:ElseIf` or `:Case`, with the block that follows it.
"""

from collections.abc import Callable, Iterable, Iterator
from copy import copy

import aplish as ap

from ...core.errors import APLError
from ..ir import steps
from ..ir.flow import (
    Break,
    Continue,
    Flow,
    For,
    If,
    Start,
    Try,
    While,
    as_statements,
    if_true,
    pieces_outside_loops,
)
from ..ir.steps import Step, applied, in_order
from ..parse import tree
from ..parse.keywords import Clause, clause_of
from ..read.listing import Row
from ..read.tokens import Kind, Token, split, statements, tokens_at
from ..record import Record
from .item_loops import zipped
from .lowering import Lowering

Item = Flow | list[Token]  # a piece that is ready, or a statement to lower

MAX_CLAUSES = 100
IGNORED = ("section", "endsection", "access", "require")
INNER_KEYWORDS = ("else", "elseif", "andif", "orif", "case", "caselist", "until")
LOOP_JUMPS = {"leave": Break, "continue": Continue}
REFUSED_STRUCTURES = {"with": "a namespace", "hold": "a thread", "disposable": "an object"}
REFUSED = REFUSED_STRUCTURES | {
    "include": "a namespace",
    "implements": "an object",
    "using": "an object",
}


class Jump(Record, Flow):
    """A branch that is not yet lowered."""

    branch: tree.Branch


def items_of(row: Row) -> list[Item]:
    return [Start(row.line), *statements(row.tokens)]


class Reader:
    """Reads the items of a function. Errors that spoil the whole of it are gathered in `errors`."""

    def __init__(self, lowering: Lowering, items: Iterable[Item]) -> None:
        self.lowering = lowering
        self.items = list(items)[::-1]  # the next is last
        self.errors: list[APLError] = []
        self.loops = 0  # how many are around the next item
        self.structures: dict[str, Callable[[Clause], list[Flow]]] = {
            "if": self.if_, "while": self.loop, "repeat": self.loop, "for": self.for_,
            "select": self.select, "trap": self.trap,
        }  # fmt: skip

    def read(self) -> list[Flow]:
        try:
            block = self.block()
        except APLError as error:
            self.errors.append(error)
            return []
        if not self.errors and (stray := self.next_clause()):
            self.errors.append(stray.span.out_of_place())
        return block

    def block(self) -> list[Flow]:
        """The pieces up to a keyword that continues or ends the structure around them."""
        block: list[Flow] = []
        while self.items:
            clause = self.next_clause()
            if clause and _ends_a_block(clause.word):
                break
            item = self.items.pop()
            if isinstance(item, Flow):
                block.append(item)
            elif clause:
                block += self.structure(clause, item[0])
            else:
                try:
                    block += self.statement(item)
                except APLError as error:
                    self.errors.append(error)
        return block

    def statement(self, tokens: list[Token]) -> list[Flow]:
        try:
            node = self.lowering.parse(tokens)
            if isinstance(node, tree.Branch) and self.lowering.f.name:
                return [Jump(node)]
            return self.lowering.statement(node)
        except APLError as error:
            return self.lowering.refuse_statement(tokens, error)

    def structure(self, clause: Clause, first: Token) -> list[Flow]:
        """A statement that starts with a keyword, with the rest of its structure if it has one."""
        lowering = self.lowering
        word, span, rest = clause
        is_written = first.kind is not Kind.KEYWORD  # and not the :If that stands for a ⍎
        if is_written and not lowering.dialect.is_dyalog:
            raise span.dyalog_only(f"the keyword {span.text}")
        if word in self.structures:
            before = lowering.depth, lowering.is_conditional, self.loops
            lowering.depth = lowering.deeper(span).depth
            lowering.is_conditional = True
            self.loops += word in ("while", "repeat", "for")
            try:
                return self.structures[word](clause)
            finally:
                lowering.depth, lowering.is_conditional, self.loops = before
        if word in LOOP_JUMPS and self.loops and not rest:
            return [LOOP_JUMPS[word](line=span.line, jump=span)]
        if word == "goto" or (word == "return" and not rest):
            return self.statement([*tokens_at("→" if rest else "→0", span), *rest])
        if word in REFUSED:
            error = span.refusal(f"{REFUSED[word]} ({span.text})")
            block = lowering.refuse_statement([first, *rest], error)
            if word in REFUSED_STRUCTURES:
                block += self.block()
                block += self.otherwise(clause, block)
            return block
        if word not in IGNORED:
            raise span.out_of_place()
        return []

    # Taking items

    def next_clause(self) -> Clause | None:
        item = self.items[-1] if self.items else None
        return clause_of(item) if isinstance(item, list) else None

    def accept(self, *words: str) -> Clause | None:
        """Take the next item, if its keyword is one of `words`."""
        clause = self.next_clause()
        if not clause or clause.word not in words:
            return None
        self.items.pop()
        return clause

    def next_arm(self, block: list[Flow], *words: str) -> tuple[Clause | None, list[Flow]]:
        """As `accept`. Also move the Start of the clause's line from `block` to a new block."""
        clause = self.accept(*words)
        starts_a_line = clause and block and isinstance(block[-1], Start)
        return clause, [block.pop()] if starts_a_line else []

    def end(self, opener: Clause, block: list[Flow]) -> None:
        """Take the :End that follows `block`. Its line is listed only if it has a comment."""
        clause = self.accept("end", f"end{opener.word}")
        if not clause:
            raise opener.span.syntax_error(f"{opener.span.text} has no :End")
        clause.check_alone()
        if block and isinstance(start := block[-1], Start):
            start.is_quiet = "⍝" not in clause.span.line.text

    def starts(self) -> list[Flow]:
        """Take the Starts that come next."""
        found: list[Flow] = []
        while self.items and isinstance(start := self.items[-1], Start):
            found.append(start)
            self.items.pop()
        return found

    # The parts of a structure

    def value(self, clause: Clause) -> Step:
        """The expression after a keyword. After an error it is 0, so that reading can go on."""
        try:
            if not clause.rest:
                raise clause.span.syntax_error("an expression is missing")
            return self.lowering.value_or_refusal(clause.rest)
        except APLError as error:
            self.errors.append(error)
            return steps.Constant(clause.span, 0)

    def condition(self, clause: Clause) -> tuple[list[Step], list[Flow]]:
        """The test of a clause, with any :AndIf or :OrIf; and the block that follows them."""
        test = _test(clause, self.value(clause))
        pieces: list[Flow] = []
        while True:
            block = self.starts() if clause.word == "until" else self.block()
            pieces += block
            has_statements = not all(isinstance(piece, Start) for piece in block)
            if has_statements or not (more := self.accept("andif", "orif")):
                return in_order(test), pieces
            second = in_order(_test(more, self.value(more)))
            test = steps.Junction(more.span, more.word.removesuffix("if"), test, second)

    def otherwise(self, opener: Clause, block: list[Flow]) -> list[Flow]:
        """The :Else that may follow `block`, up to the end of the structure."""
        clause, rest = self.next_arm(block, "else")
        if clause:
            clause.check_alone()
            rest += self.block()
        self.end(opener, rest if clause else block)
        return rest

    # The structures

    def if_(self, opener: Clause) -> list[Flow]:
        whole: list[Flow] = []
        place = whole  # where the next arm goes: in the `otherwise` of the one before
        clause = opener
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

    def loop(self, opener: Clause) -> list[Flow]:
        """:While or :Repeat. An :Until is tested after the body, and before each :Continue."""
        test, body = self.condition(opener) if opener.word == "while" else ([], self.block())
        loop = While(test, False, body, line=opener.span.line)
        if not (until := self.accept("until")):
            self.end(opener, body)
            return [loop]
        test, after = self.condition(until)
        leave = If(test, False, [Break()], line=until.span.line)
        for block, piece in list(pieces_outside_loops(body)):
            if isinstance(piece, Continue):
                first = copy(leave)  # The reader's :Continue comes before this test.
                first.jump, piece.jump = piece.jump, None
                block.insert(block.index(piece), first)
        body.append(leave)
        return [loop, *after]

    def for_(self, opener: Clause) -> list[Flow]:
        lowering, span = self.lowering, opener.span
        malformed = span.syntax_error("a loop is like :For name :In array")
        names, *after = split(opener.rest, ":")
        word = after[0][0].text.lower() if len(after) == 1 and after[0] else ""
        if word not in ("in", "ineach") or not names:
            raise malformed
        items = self.value(opener._replace(rest=after[0][1:]))
        if word == "ineach":
            items = zipped(span, items)
        # The names are parsed as if they were assigned, which makes them variables.
        assignment = lowering.parse([*names, *tokens_at("←0", names[0].span)])
        if not isinstance(assignment, tree.Assign):
            raise malformed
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
        before, subject = self.lowering.in_temporary(self.value(opener), "subject")
        starts = self.starts()
        cases = self.cases(opener, starts, subject, ap.match)
        return [*as_statements(*before), *starts, *cases]

    def trap(self, opener: Clause) -> list[Flow]:
        span = opener.span
        before, numbers = self.lowering.in_temporary(self.value(opener))
        body = self.block()
        handler = self.cases(opener, body, lambda: applied(span, ap.error_number), ap.member)
        return [*as_statements(*before), Try(in_order(numbers()), body, handler, line=span.line)]

    def cases(
        self, opener: Clause, block: list[Flow], subject: Callable[[], Step], compare: object
    ) -> list[Flow]:
        """The :Case arms after `block`, as a chain of Ifs. The primitive `compare` tests each."""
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
            piece = if_true(_test(clause, fits), block)
            place += [*start, piece]
            place = piece.otherwise
        place += self.otherwise(opener, block)
        return whole


def _ends_a_block(word: str) -> bool:
    return word in INNER_KEYWORDS or (word.startswith("end") and word not in IGNORED)


def _test(clause: Clause, value: Step) -> Step:
    span = clause.span.to(clause.rest[-1].span) if clause.rest else clause.span
    return steps.Test(span, value, strict=True, keyword=clause.span.text)


def _clauses(opener: Clause) -> Iterator[int]:
    """Counts the arms of a structure. Each lies inside the one before, so there is a limit."""
    yield from range(MAX_CLAUSES)
    raise opener.span.error("LIMIT", f"{opener.span.text} has more than {MAX_CLAUSES} clauses")
