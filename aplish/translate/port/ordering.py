"""The statements that a writer puts before the one that it is writing.

APL evaluates from the right and Python from the left. Where that could matter, because one part
changes what another uses, the part on the right is moved into a statement of its own. So is a part
that makes its line too long.
"""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence

from ..emit.code import LAMBDA, Code, Statement, call, code, commas
from ..ir import steps
from ..ir.scopes import Effects
from ..ir.steps import Step, in_order, within
from .context import Context

WIDEST = 96  # columns of one expression


class OrderedWriter(ABC):
    def __init__(self, context: Context) -> None:
        self.context, self.names = context, context.names
        self.before: list[Code | Statement] = []  # must run before the statement being written
        self.temporaries = itertools.count(1)
        self.has_effects = True

    @abstractmethod
    def value(self, step: Step) -> Code:
        """A step as an expression."""

    @abstractmethod
    def assignment(self, step: steps.Use) -> Code:
        """An assignment as a statement."""

    def use(self, name: str) -> str:
        self.context.imports.add(name)
        return self.names.fresh(name)

    def effects(self, *last: Step) -> Effects:
        return self.context.scopes.effects(p for step in last for p in within(in_order(step)))

    def start(self, last: Step) -> None:
        self.before, self.temporaries = [], itertools.count(1)
        self.has_effects = bool(self.effects(*last.operands).writes or self.effects(last).calls)

    def converted(self, written: Code) -> Code:
        return call(self.use("array"), written) if written.literal else written

    def in_any_order(self, neighbours: Sequence[Step | None]) -> list[Code]:
        """Code for neighbouring steps that Python may then evaluate from the left."""
        to_the_left, hoisted, keep_name = Effects.none(), set(), set()
        for step in filter(None, neighbours if self.has_effects else ()):
            effects = self.effects(step)
            if effects.conflicts_with(to_the_left):
                hoisted.add(step)
                if isinstance(step, steps.Assign) and step.name not in to_the_left.writes:
                    keep_name.add(step)
            to_the_left.add(effects)
        written = []
        for neighbour in reversed(neighbours):
            if neighbour is None:
                written.append(code(":"))
            elif neighbour in keep_name:
                self.before.append(self.assignment(neighbour))
                written.append(code(self.names[neighbour.name]))
            else:
                value = self.value(neighbour)
                written.append(self.kept(value) if neighbour in hoisted else value)
        return written[::-1]

    def kept(self, value: Code) -> Code:
        """Evaluate `value` now, into a name of its own."""
        name = self.temporary("t")
        self.before.append(code(name, " = ", self.converted(value).at_least(LAMBDA)))
        return code(name)

    def temporary(self, letter: str) -> str:
        names = (f"{letter}{number}" for number in self.temporaries)
        return next(name for name in names if name not in self.names.taken)

    def narrowed(self, parts: list[Code], beside: int = 0) -> list[Code]:
        """`parts`, with the widest of them evaluated beforehand until they fit on a line."""
        parts = list(parts)
        while not self.context.is_stepwise and beside + commas(parts).width > WIDEST:
            widths = [0 if part.literal else part.width for part in parts]
            if widths[widest := widths.index(max(widths))] < WIDEST // 5:
                break
            parts[widest] = self.kept(parts[widest])
        return parts
