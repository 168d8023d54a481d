"""Says which run of a step in NumPy is the same as a run of it in APL.

It will not do to count them. In `(f 1),(f 2)` APL calls `f 2` first, and Python `f 1`. So the runs
are counted apart for each chain of calls that leads to them.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from typing import Any, NamedTuple

from ....translate.ir.steps import Loop, Step
from ....translate.numpy.example import Example
from ....translate.run.runner import Observer
from ....translate.run.workspace import Workspace


class Moment(NamedTuple):
    chain: int  # a number for the calls that are in progress
    turn: int  # how many times the step has already run in such calls


class Clock:
    """Follows the APL's run, and then the NumPy's, so that both have one number for each chain."""

    def __init__(self, sites: Collection[Step]) -> None:
        """`sites` are the steps that are calls in both languages. A tail call is not one."""
        on_line = Counter(site.span.line for site in set(sites))
        # A call that is alone on its line is made in APL's order, so it needs no chain.
        self.sites = {site for site in sites if on_line[site.span.line] > 1}
        self.chains: dict[tuple[int, Step], int] = {}  # by the chain before, and the last call
        self.stack = [0]
        self.turns = Counter[tuple[int, Hashable]]()

    def enter(self, step: Step) -> None:
        if step in self.sites:
            self.stack.append(self.chains.setdefault((self.stack[-1], step), len(self.chains) + 1))

    def leave(self, step: Step) -> None:
        if step in self.sites:
            self.stack.pop()

    def tick(self, what: Hashable) -> Moment:
        """Count a run of `what`."""
        chain = self.stack[-1]
        self.turns[chain, what] += 1
        return Moment(chain, self.turns[chain, what] - 1)


def moments_in_apl(
    example: Example, clock: Clock, wanted: Collection[Step]
) -> dict[Step, list[Moment]]:
    """Run the APL again, and give the Moment of each time that a `wanted` step runs.

    The lesson's own run cannot do this, since the clock's sites are known only from the NumPy.
    """
    observer = _Timekeeper(clock, wanted)
    workspace = Workspace(example.program.dialect, show=lambda value: None, observer=observer)
    workspace.update(example.names)
    workspace.run(example.program)
    return observer.moments


class _Timekeeper(Observer):
    def __init__(self, clock: Clock, wanted: Collection[Step]) -> None:
        self.clock = clock
        self.moments: dict[Step, list[Moment]] = {step: [] for step in wanted}

    def starting(self, step: Step, arguments: Sequence[Any]) -> None:
        self.clock.enter(step)
        if isinstance(step, Loop):  # an observer is told only of its start
            self.step(step, arguments, None)

    def step(self, step: Step, arguments: Sequence[Any], result: Any) -> None:
        self.clock.leave(step)
        if step in self.moments:
            self.moments[step].append(self.clock.tick(step))
