"""Counts the passes of each loop, so that a lesson can show only the first ones."""

from collections.abc import Hashable

PASSES = 10  # that are shown of a loop, each time that it is entered


class Passes:
    """Finds the loops of one call from the order of its steps, since any branch may make one.

    When a step runs again, it is the head of a loop, and the steps since its last run are the body.
    Those are then forgotten, so an inner loop counts from 1 in each pass of the outer one.
    """

    def __init__(self) -> None:
        self.counts: dict[Hashable, int] = {}  # of the steps that are not forgotten, oldest first
        self.spent: dict[Hashable, set[Hashable]] = {}  # by its head, each loop that is past PASSES

    def count(self, step: Hashable) -> None:
        """Count a run of a step, of a jump, or of a loop as it starts a pass.

        Nested loops may begin with the same step. Counting the loops themselves keeps them apart.
        """
        body = {step}
        while step in self.counts and next(reversed(self.counts)) != step:
            later, _ = self.counts.popitem()
            body |= {later, *self.spent.pop(later, ())}
        self.counts[step] = self.counts.get(step, 0) + 1
        if self.counts[step] > PASSES:
            self.spent.setdefault(step, set()).update(body)

    def is_past_limit(self, step: Hashable) -> bool:
        return any(step in loop for loop in self.spent.values())
