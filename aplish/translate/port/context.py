"""What the writers of all a program's functions share."""

import itertools
from collections import Counter

from ..emit.spelling import Spelling
from ..emit.usage import Usage
from ..ir import steps
from ..ir.flow import Return, Routine, pieces_in
from ..ir.steps import Function, Step
from ..program import Program

MAX_CHAIN = 100  # calls that are followed, to see if a result is shy


class Context:
    """If `is_stepwise`, each step is to be shown alone, so no line is too long."""

    def __init__(self, program: Program, is_stepwise: bool) -> None:
        self.dialect, self.scopes, self.is_stepwise = program.dialect, program.scopes, is_stepwise
        self.names, self.usage = Spelling(program), Usage(program)
        self.imports: set[str] = set()
        unsure = [f for f in program.functions if f.may_give_nothing]
        self._may_give_nothing = {f.name for f in unsure} | {
            self.usage.titles.get(f, "") for f in unsure
        }
        done = [part for f in self.scopes.own for part in f.contents if isinstance(part, Step)]
        self._assignments = Counter(name for step in done for name in step.assigned)

    def may_change(self, name: str) -> bool:
        """Whether a name may have another value when a train that uses it is called."""
        return self._assignments[name] > 1

    def unsure(self, f: Routine) -> set[str]:
        """The names that may hold, or return, no value."""
        has_default = any(isinstance(part, steps.Absent) for part in f.contents)
        is_optional = 1 in self.usage.calls_of(f) and not has_default
        return self._may_give_nothing.union(f.arguments[:-1] if is_optional else [])

    def is_shy(self, step: Step, seen: tuple[Function, ...] = ()) -> bool:
        """Whether `step` is a call whose result is sure to be shy."""
        return isinstance(step, steps.Apply) and self._gives_shy(step.function, seen)

    def _gives_shy(self, f: Function, seen: tuple[Function, ...]) -> bool:
        """`seen` are the calls that led here. A recursive one is as shy as the other results."""
        if f in seen or len(seen) > MAX_CHAIN:
            return f in seen
        seen, f = (*seen, f), steps.giver(f)
        if isinstance(f, steps.Lambda):
            return self.is_shy(f.steps[-1], seen)
        routines = self.usage.routines_of(f.operator if isinstance(f, steps.DerivedBy) else f)
        meanings = self.usage.meanings[f.name] if isinstance(f, steps.Defined) else ()
        results = itertools.chain(
            (self._gives_shy(g, seen) for g in meanings),
            (
                g.is_shy or piece.is_shy or self.is_shy(piece.steps[-1], seen)
                for g in routines
                for piece in pieces_in(self.usage.body(g))
                if isinstance(piece, Return) and piece.steps
            ),
            (g.is_shy for g in routines if not g.is_braces),
        )
        return next(results, False) and all(results)
