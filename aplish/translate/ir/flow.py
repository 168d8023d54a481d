"""A function as a tree of Python's own control statements, with steps at its leaves.

Each Flow is called a piece, and a list of them is a block. A piece has the APL line that it comes
from. The first piece of a line also has the line's text, as the comment that a writer puts by it.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ..parse.names import Binding, Role
from ..read.listing import Definition
from ..read.source import Line, Span
from ..record import Record
from .steps import Anonymous, Define, Function, Step, in_order, within


@dataclass(eq=False, kw_only=True)
class Flow:
    """A subclass with more fields is a Record, or a dataclass if one has a list as its default."""

    line: Line | None = None
    comment: str = ""
    jump: Span | None = None  # the `→L` or `:Leave` that is taken here, and that has no step

    @property
    def blocks(self) -> list[list[Flow]]:
        return []


class Note(Flow):
    """A line that does nothing where it stands. Only its comment is written."""


class Start(Record, Flow):
    """Marks where a line starts, until `with_comments` makes its text a comment."""

    line: Line
    is_quiet: bool = False  # whether the text is dropped if the line has no statement


class Break(Flow):
    pass


class Continue(Flow):
    pass


class Do(Record, Flow):
    """One statement."""

    steps: list[Step]


@dataclass(eq=False)
class Return(Flow):
    """Leave with the result of the last step or, with no steps, with the function's result."""

    steps: list[Step] = field(default_factory=list)
    is_shy: bool = False  # the result is not printed unless it is used


@dataclass(eq=False)
class If(Flow):
    """Run `then` if the last step gives True or, when `negated`, if it gives False."""

    steps: list[Step]
    negated: bool
    then: list[Flow]
    otherwise: list[Flow] = field(default_factory=list)

    @property
    def blocks(self) -> list[list[Flow]]:
        return [self.then, self.otherwise]


class While(Record, Flow):
    """Test as If does before each pass. With no steps, only a jump ends the loop."""

    steps: list[Step]
    negated: bool
    body: list[Flow]

    @property
    def blocks(self) -> list[list[Flow]]:
        return [self.body]


class For(Record, Flow):
    """Run `body` once for each item. The last step is a Loop."""

    steps: list[Step]
    body: list[Flow]

    @property
    def blocks(self) -> list[list[Flow]]:
        return [self.body]


class Try(Record, Flow):
    """Run `body`. If it fails with an error whose number the steps give, run `handler`."""

    steps: list[Step]
    body: list[Flow]
    handler: list[Flow]

    @property
    def blocks(self) -> list[list[Flow]]:
        return [self.body, self.handler]


class Case(Record, Flow):
    """The `body` to run if the next line is over `after` and at most `number`."""

    after: float
    number: float
    body: list[Flow]


class Dispatch(Record, Flow):
    """A loop over line numbers, for branches that cannot be written as ifs and loops.

    The next line starts at 1. The cases are tried in turn, again and again, until it is in none.
    """

    cases: list[Case]

    @property
    def blocks(self) -> list[list[Flow]]:
        return [case.body for case in self.cases]


HasSteps = Do | Return | If | While | For | Try


def if_true(test: Step, *arms: list[Flow]) -> If:
    """An If on `test`, which also holds the steps that it needs."""
    return If(in_order(test), False, *arms, line=test.span.line)


def as_statements(*last_steps: Step) -> list[Flow]:
    """A Do for each of these steps, which also holds the steps that it needs."""
    return [Do(in_order(last), line=last.span.line) for last in last_steps]


def pieces_in(block: list[Flow]) -> Iterator[Flow]:
    """The pieces of `block`, at any depth."""
    for piece in block:
        yield piece
        for inner in piece.blocks:
            yield from pieces_in(inner)


def pieces_outside_loops(block: list[Flow]) -> Iterator[tuple[list[Flow], Flow]]:
    """As `pieces_in`, without going inside a loop. Each piece comes after the block that has it."""
    for piece in block:
        yield block, piece
        if not isinstance(piece, While | For):
            for inner in piece.blocks:
                yield from pieces_outside_loops(inner)


def leaves_a_loop(piece: Flow) -> bool:
    """Whether `piece` has a Break or a Continue that belongs to a loop around `piece`."""
    return any(isinstance(inner, Break | Continue) for _, inner in pieces_outside_loops([piece]))


def statements_in(block: list[Flow]) -> Iterator[list[Step]]:
    """The steps of each statement and test in `block`, at any depth."""
    for piece in pieces_in(block):
        if isinstance(piece, HasSteps) and piece.steps:
            yield piece.steps


def contents_of(block: list[Flow]) -> list[Step | Function]:
    """Every step and function in `block`, but for those in the Routines that it defines."""
    return [part for steps in statements_in(block) for part in within(steps)]


def with_comments(block: list[Flow]) -> list[Flow]:
    """`block`, with each Start made a comment on the next piece, or a Note if its line has none."""
    found: list[Flow] = []
    for piece, following in itertools.zip_longest(block, block[1:]):
        for inner in piece.blocks:
            inner[:] = with_comments(inner)
        if not isinstance(piece, Start):
            found.append(piece)
        elif following and not isinstance(following, Start):
            following.comment = piece.line.listed
        elif not piece.is_quiet:
            found.append(Note(line=piece.line, comment=piece.line.listed))
    return found


def is_final(block: list[Flow]) -> bool:
    """Whether `block` ends in a jump, so that control cannot fall off its end."""
    last = next((piece for piece in reversed(block) if not isinstance(piece, Note)), None)
    return isinstance(last, Return | Break | Continue)


@dataclass(eq=False)
class Routine(Definition):
    """A translated function or operator. With no name, it is the lines outside all functions.

    One that has `errors` has no body, and raises the first of them when it is called. A `{…}` or a
    train is named by a serial number in braces, which no APL text can spell. The body of an
    operator is that of the function that it derives.
    """

    body: list[Flow] = field(default_factory=list)
    may_give_nothing: bool = False  # whether it can return with no result
    title: str = ""  # the name that the text gives it, if any
    ignores_left: bool = False  # a dfn with no ⍺ may still be given a left argument
    is_train: bool = False  # its body is a Return, after an If Absent when it has both valences
    # The names whose values a train keeps from its definition: `n` in `g←n+⊢`.
    captured: list[str] = field(default_factory=list)
    # For each local of a dfn: what its name stood for until it was assigned, and its own role.
    hides: dict[str, tuple[Binding, Role]] = field(default_factory=dict)
    # The values of a caller's ⎕ML for which this translation would be wrong.
    wrong_at_levels: set[int] = field(default_factory=set)
    # For each value that it gives ⎕ML itself, the functions that it then calls.
    calls_by_level: dict[int, set[str]] = field(default_factory=dict)

    @property
    def is_braces(self) -> bool:
        return self.name.startswith("{")

    @property
    def derived(self) -> str:
        """For an operator, the name of the function that it derives: ∇, in a dfn."""
        return f"derived@{self.name}"

    @cached_property
    def contents(self) -> list[Step | Function]:
        return contents_of(self.body)

    @cached_property
    def inner(self) -> list[Routine]:
        """The Routines that are defined in the body, at any depth."""
        found = (part.routine for part in self.contents if isinstance(part, Define | Anonymous))
        return [each for f in dict.fromkeys(found) for each in (f, *f.inner)]
