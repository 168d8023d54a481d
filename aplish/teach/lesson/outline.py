"""What the recorder must know of a program's text, since a run does not tell it."""

import itertools
from collections.abc import Iterator

from ...translate.ir import flow, steps
from ...translate.parse.names import is_temporary
from ...translate.program import Program
from ...translate.read.source import Span
from ...translate.read.tokens import span_of, statements

BOOKKEEPING = (
    steps.Chosen, steps.GoTo, steps.Junction, steps.Absent, steps.IsFunction, steps.Define,
)  # fmt: skip


class Outline:
    def __init__(self, program: Program) -> None:
        routines = [program.main, *program.functions]
        contents = [part for f in routines for part in f.contents]
        # The steps that the translator needs, but that the reader has not written.
        self.unwritten = {step for part in contents for step in _unwritten(part)}
        # The `if` or `while` that each test has become.
        self.pieces = {
            piece.steps[-1]: piece
            for f in routines
            for piece in flow.pieces_in(f.body)
            if isinstance(piece, flow.If | flow.While) and piece.steps
        }
        # A branch such as `→L` has no step, so its text is kept under the step before it.
        self.jumps = {step: jump for f in program.functions for step, jump in _jumps(f)}
        # Where each `{…}` is written.
        self.braces = {f.routine: f.span for f in contents if isinstance(f, steps.Anonymous)}

    def span_of(self, f: flow.Routine | steps.Lambda) -> Span:
        """Where a function starts."""
        return f.span if isinstance(f, steps.Lambda) else self.braces.get(f, f.header.whole)


def _unwritten(part: steps.Step | steps.Function) -> Iterator[steps.Step]:
    if isinstance(part, BOOKKEEPING):
        yield part
    elif isinstance(part, steps.Amend):
        yield from (step for last in part.operands[1:] for step in steps.in_order(last))
    elif isinstance(part, steps.Assign) and is_temporary(part.name):
        yield part


def _jumps(f: flow.Routine) -> Iterator[tuple[steps.Step, Span]]:
    """Each branch of `f` that has no step of its own, with the step that comes before it."""
    lasts = [found[-1] for found in flow.statements_in(f.body)]
    by_end = {(s.span.line, s.span.end): s for s in lasts if isinstance(s, steps.Use)}
    written = [tokens for row in f.rows for tokens in statements(row.tokens)]
    for before, tokens in itertools.pairwise(written):
        span, end = span_of(tokens), before[-1].span
        has_no_step = tokens[0].symbol == "→" and (span.line, span.end) not in by_end
        if has_no_step and (step := by_end.get((end.line, end.end))):
            yield step, span
