"""The statements that a writer puts before the one that it is writing.

APL evaluates from the right and Python from the left. Where that could matter, because one part
changes what another uses, the part on the right is moved into a statement of its own. So is a part
that makes its line too long.
"""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence

from ..emit.code import LAMBDA, Code, PythonBlock, call, code, commas, simple
from ..emit.spelling import first_free
from ..ir import steps
from ..ir.flow import Routine
from ..ir.scopes import Effects
from ..ir.steps import Step, in_order, within
from .context import Context

WIDEST = 96  # columns of one expression
WORTH_NAMING = 19  # columns: a narrower part is left where it is, however long its line


class OrderedWriter(ABC):
    """The first layer of the writer of the function `f`. It holds the state of all three."""

    def __init__(self, f: Routine, context: Context) -> None:
        self.f, self.context, self.names = f, context, context.names
        self.unsure = context.may_have_no_value(f)
        self.line_name = self.names.fresh("line")  # of the variable that holds the next line
        self.arguments: dict[str, Code] = {}  # ⍺ and ⍵, while a Lambda is written in line
        self.before: PythonBlock = []  # must run before the statement being written
        self.temporaries = itertools.count(1)
        self.has_effects = True  # if not, the order within this statement cannot matter

    @abstractmethod
    def value(self, step: Step) -> Code:
        """A step as an expression."""

    @abstractmethod
    def assignment(self, step: steps.Use) -> Code:
        """An assignment as a statement."""

    def use(self, name: str) -> str:
        """Import `name` from aplish, and give its spelling in this module."""
        self.context.imports.add(name)
        return self.names.fresh(name)

    def call_aplish(self, name: str, *arguments: str | Code) -> Code:
        return call(self.use(name), *arguments)

    def effects(self, *last: Step) -> Effects:
        """What these steps, and all that they take results from, may read and change."""
        return self.context.scopes.effects(p for step in last for p in within(in_order(step)))

    def start(self, last: Step) -> None:
        """Begin the statement that ends in the step `last`."""
        self.before, self.temporaries = [], itertools.count(1)
        self.has_effects = bool(self.effects(*last.operands).writes or self.effects(last).calls)

    def as_array(self, written: Code) -> Code:
        """A Python literal as an Array. Other code stays as it is."""
        return self.call_aplish("array", written) if written.literal else written

    def in_any_order(self, neighbours: Sequence[Step | None]) -> list[Code]:
        """Code for steps that stand side by side, which Python may then evaluate from the left.

        None is an index that is left out, as in `m[;1]`.
        """
        to_the_left = Effects.none()
        moved_up = set()  # the steps that must be evaluated before those on their left
        own_statements = set()  # those of them that need no temporary, such as `a←1` in `a+a←1`
        for step in filter(None, neighbours if self.has_effects else ()):
            effects = self.effects(step)
            if effects.conflicts_with(to_the_left):
                moved_up.add(step)
                if isinstance(step, steps.Assign) and step.name not in to_the_left.writes:
                    own_statements.add(step)
            to_the_left.add(effects)
        written = []
        for neighbour in reversed(neighbours):
            if neighbour is None:
                written.append(code(":"))
            elif neighbour in own_statements:
                self.before.append(simple(self.assignment(neighbour)))
                written.append(code(self.names[neighbour.name]))
            else:
                value = self.value(neighbour)
                written.append(self.named(value) if neighbour in moved_up else value)
        return written[::-1]

    def named(self, value: Code) -> Code:
        """Evaluate `value` now, into a name of its own."""
        name = self.temporary("t")
        self.before.append(simple(name, " = ", self.as_array(value).at_least(LAMBDA)))
        return code(name)

    def temporary(self, letter: str) -> str:
        names = (f"{letter}{number}" for number in self.temporaries)
        return first_free(names, self.names.taken)

    def narrowed(self, parts: list[Code], other_width: int = 0) -> list[Code]:
        """`parts`, with the widest of them evaluated beforehand until they fit on a line."""
        parts = list(parts)
        while not self.context.is_stepwise and other_width + commas(parts).width > WIDEST:
            widths = [0 if part.literal else part.width for part in parts]
            widest = widths.index(max(widths))
            if widths[widest] < WORTH_NAMING:
                break
            parts[widest] = self.named(parts[widest])
        return parts
