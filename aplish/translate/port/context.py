"""What the writers of all a program's functions share."""

from collections import Counter
from collections.abc import Iterator

from ..emit.spelling import Spelling
from ..emit.usage import Usage
from ..ir import steps
from ..ir.flow import Return, Routine, pieces_in
from ..ir.steps import Function, Step
from ..program import Program

MAX_CHAIN = 100  # calls that are followed, to see if a result is shy


class Context:
    """If `is_stepwise`, each step is to be shown alone, so none is merged or split for width."""

    def __init__(self, program: Program, is_stepwise: bool) -> None:
        self.dialect, self.scopes, self.is_stepwise = program.dialect, program.scopes, is_stepwise
        self.names, self.usage = Spelling(program), Usage(program)
        self.imports: set[str] = set()
        unsure = [f for f in program.functions if f.may_give_nothing]
        titles = {self.usage.titles.get(f, "") for f in unsure}
        self._may_give_nothing = titles | {f.name for f in unsure}
        all_steps = [part for f in self.scopes.own for part in f.contents if isinstance(part, Step)]
        self._assignments = Counter(name for step in all_steps for name in step.assigned)

    def may_change(self, name: str) -> bool:
        """Whether a name may have another value when a train that uses it is called."""
        return self._assignments[name] > 1

    def may_have_no_value(self, f: Routine) -> set[str]:
        """The names that may hold, or return, no value."""
        has_default = any(isinstance(part, steps.Absent) for part in f.contents)
        is_optional = 1 in self.usage.calls_of(f) and not has_default
        return self._may_give_nothing.union(f.arguments[:-1] if is_optional else [])

    def is_shy(self, step: Step, callers: tuple[Function, ...] = ()) -> bool:
        """Whether `step` is a call whose result is sure to be shy. The `callers` led to it."""
        return isinstance(step, steps.Apply) and self._is_always_shy(step.function, callers)

    def _is_always_shy(self, f: Function, callers: tuple[Function, ...]) -> bool:
        if f in callers:  # a recursive call is as shy as the function's other results
            return True
        if len(callers) > MAX_CHAIN:
            return False
        results = self._shyness_of_results(steps.result_source(f), (*callers, f))
        return next(results, False) and all(results)  # there is at least one, and all are shy

    def _shyness_of_results(self, f: Function, callers: tuple[Function, ...]) -> Iterator[bool]:
        """For each way in which `f` can give a result, whether that result is shy."""
        if isinstance(f, steps.Lambda):
            yield self.is_shy(f.steps[-1], callers)
        if isinstance(f, steps.Defined):
            for meaning in self.usage.meanings[f.name]:
                yield self._is_always_shy(meaning, callers)
        for g in self.usage.routines_of(f.operator if isinstance(f, steps.DerivedBy) else f):
            for piece in pieces_in(self.usage.body(g)):
                if isinstance(piece, Return) and piece.steps:
                    yield g.is_shy or piece.is_shy or self.is_shy(piece.steps[-1], callers)
            if not g.is_braces:
                yield g.is_shy
