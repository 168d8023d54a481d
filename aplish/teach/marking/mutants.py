"""Judges the inputs themselves: do they take each branch, and would they show a small fault?

A mutant is the listing with one small change. If no input tells it from the listing, a port with
the same fault would pass. But some mutants change no answer, so no input could catch them.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...translate.ir import steps
from ...translate.read.source import Span
from ...translate.trials.observer import Branch
from .hints import Slip
from .reference import Callee, Reference
from .watcher import CUT_AFTER

MOST_EDITS = 40
TOO_FEW = 20  # inputs
MOST_NAMED = 5  # of the branches and mutants that were missed
PAIRS = ["<≤", ">≥", "=≠", "+-", "×÷", "⌈⌊", "∧∨", "⍋⍒", "↑↓"]  # each may stand for the other
SWAPS = {old: pair.replace(old, "") for pair in PAIRS for old in pair}
SWAPS |= dict.fromkeys("⌽⊖⍉|~∪", "⊢")  # these may be forgotten


class Strength(NamedTuple):
    """For each branch and each mutant, in words, whether the inputs take it or catch it."""

    inputs: int
    branches: list[tuple[str, bool]]
    mutants: list[tuple[str, bool]]

    def __str__(self) -> str:
        def score(found: list[tuple[str, bool]]) -> str:
            return f"{sum(is_met for _, is_met in found)} of {len(found)}"

        taken = f" take {score(self.branches)} branches and" if self.branches else ""
        caught = "have no mutant to catch"
        if self.mutants:
            caught = f"catch {score(self.mutants)} mutants"
        heading = f"Strength: {self.inputs} inputs{taken} {caught}."
        if self.inputs < TOO_FEW:
            heading += " They are too few to trust."
        missed = [
            f"  Missed: {what}" for what, is_met in self.branches + self.mutants if not is_met
        ]
        if len(missed) > MOST_NAMED:
            missed[MOST_NAMED:] = [f"  and {len(missed) - MOST_NAMED} more"]
        return "\n".join([heading, *missed])


def strength(
    apl: Reference, inputs: int, taken: set[Branch], catches: Callable[[Callee], bool]
) -> Strength:
    """`taken` are the branches that the inputs took, and `catches` tries them on a mutant."""
    parts = [part for routine in apl.watcher.routines for part in routine.contents]
    branches = [
        (f"one way of the branch at {part.span.line.place}: {part.span.text}", (part, way) in taken)
        for part in parts
        if isinstance(part, steps.Test)
        for way in (True, False)
    ]
    mutants = [(what, catches(mutant)) for what, mutant in _mutants(apl, parts)]
    return Strength(inputs, branches, mutants)


def _mutants(
    apl: Reference, parts: list[steps.Step | steps.Function]
) -> Iterator[tuple[str, Callee]]:
    edits = list(dict.fromkeys(edit for part in parts for edit in _edits(part)))
    for span, new in edits[:: 1 + len(edits) // MOST_EDITS]:
        if mutant := apl.altered(Slip((span,), new, "").made_in(apl.source)):
            line = span.line.text[: span.start] + new + span.line.text[span.end :]
            yield f"{span.line.place} with {new} for {span.text}: {line.strip()}", mutant
    for loop in list(apl.watcher.loops):
        cut = Callee(apl.workspace, apl.watcher, apl.name, apl.most_steps, loop)
        place = loop.line.place if loop.line else apl.name
        yield f"the loop at {place}, cut after {CUT_AFTER} passes", cut


def _edits(part: steps.Step | steps.Function) -> Iterator[tuple[Span, str]]:
    """Each change that can be made at a part of the listing: where, and the APL to put there."""
    match part:
        case steps.Primitive(span) if span.text in SWAPS:
            yield span, SWAPS[span.text]
        case steps.Constant(span, int(n)) if span.text == _as_apl(n):
            yield from ((span, _as_apl(other)) for other in (n + 1, n - 1))
        case steps.Derived(_, operator, [_, test]) if operator.spec.name == "until":
            yield test.span, f"({CUT_AFTER})"


def _as_apl(n: int) -> str:
    return str(n).replace("-", "¯")
