"""How a program uses its functions, so that the Python for people has only what is needed.

After `f←+/`, `f x` is Reduce and `2 f x` is N-wise Reduce. If the program has only the first, only
that is written. Likewise an operator's operand may be a function or an array, and its body is
written only for what it is given. For a function that the program never uses, both valences are
written, and its operands are taken to be functions.
"""

from collections import defaultdict
from typing import TypeVar

from ..dialects.dialect import EITHER
from ..ir import steps
from ..ir.flow import Do, Flow, If, Routine, pieces_in, statements_in
from ..ir.steps import Function, Step
from ..program import Program

T = TypeVar("T")
BOTH = {1, 2}  # valences: one argument, and two


class Usage:
    def __init__(self, program: Program) -> None:
        self.routines: dict[str, list[Routine]] = defaultdict(list)  # by any name that they go by
        self.valences: dict[object, set[int]] = defaultdict(set)  # by name, or by Ambivalent
        self.is_function: dict[str, set[bool]] = defaultdict(set)  # by the name of an operand
        # The functions that a name with no Routine stands for: `sum` in `sum←+/`, or an operand.
        self.meanings: dict[str, set[Function]] = defaultdict(set)
        self.titles: dict[Routine, str] = {}  # the name that each `{…}` or ∇ function is given
        parts = [part for f in program.scopes.own for part in f.contents]
        named = [part for part in parts if isinstance(part, steps.Define | steps.NameFunction)]
        for step in named:
            if isinstance(step, steps.Define):
                self.routines[step.name].append(step.routine)
                self.titles[step.routine] = step.name
        for f in program.functions:
            if f.is_braces:
                self.routines[f.name].append(f)
        self.program = program
        self._follow_calls()
        # An operator that is never used is given what its body can take.
        for f in program.functions:
            for operand in f.operands:
                if not self.is_function[operand]:
                    self.is_function[operand].add(_reads_as_function(f, operand))
        self._follow_calls()
        # A tacit function that is never called may be called in either way.
        for step in named:
            is_tacit = isinstance(step, steps.NameFunction) or step.routine.is_train
            if is_tacit and not self.valences[step.name]:
                self.valences[step.name] |= BOTH
        self._follow_calls()

    def calls_of(self, f: Routine) -> set[int]:
        """The numbers of arguments with which `f` is called."""
        return self.valences[f.name] | self.valences[f.derived] | self.valences[self.titles.get(f)]

    def needed(self, f: steps.Ambivalent) -> list[Function]:
        """Those of its monadic and dyadic meanings that are used."""
        return [(f.monadic, f.dyadic)[n - 1] for n in sorted(self.valences[f] or BOTH)]

    def body(self, f: Routine) -> list[Flow]:
        """The body of `f`, without the ways of reading it that are not used."""
        calls = self.calls_of(f)
        match f.body:
            case [If(_, _, monadic), dyadic] if f.is_train and calls != BOTH:
                if 1 in calls:
                    return monadic
                return [dyadic] if calls else []
        return self._pruned(f.body)

    def _pruned(self, block: list[Flow]) -> list[Flow]:
        """`block` may end in a test of whether an operand is a function. Keep the arms in use."""
        last = block[-1] if block else None
        if not (isinstance(last, If) and isinstance(test := last.steps[0], steps.IsFunction)):
            return block
        roles = self.is_function[test.name]
        for_function, for_array = map(self._pruned, last.blocks)
        if len(roles) == 2:
            return [*block[:-1], If([test], False, for_function, for_array, line=last.line)]
        if not roles:
            return block[:-1]
        return block[:-1] + (for_function if True in roles else for_array)

    def _follow_calls(self) -> None:
        """What one function needs depends on how it is called, so go round until nothing is new."""
        self.changed = True
        while self.changed:
            self.changed = False
            for f in (self.program.main, *reversed(self.program.functions)):
                for statement in reversed(list(statements_in(self.body(f)))):
                    self._note_steps(statement)

    def _add(self, known: set[T], new: set[T]) -> None:
        self.changed |= not known >= new
        known |= new

    def _note_steps(self, statement: list[Step]) -> None:
        for step in statement:
            if isinstance(step, steps.Apply):
                self._note_call(step.function, {len(step.arguments)})
            elif isinstance(step, steps.NameFunction):
                self._note_call(step.function, self.valences[step.name])
                self.meanings[step.name].add(step.function)
                # An operator that has a second name may be given anything.
                for g in self.routines_of(step.function):
                    for operand in g.operands:
                        self._add(self.is_function[operand], {True, False})
            elif isinstance(step, steps.Junction):
                self._note_steps(step.second)

    def _note_call(self, f: Function | Step, valences: set[int]) -> None:
        """Note that `f` is called with these numbers of arguments, and what follows from that."""
        match f:
            case steps.Defined(_, name, n) | steps.Anonymous(_, Routine(name=name), n):
                self._add(self.valences[name], valences if n == EITHER else {n})
            case steps.Ambivalent():
                self._add(self.valences[f], valences)
                for way in self.needed(f) if valences else ():
                    self._note_call(way, valences)
            case steps.Lambda(_, _, body):
                self._note_steps(body)
            case steps.Prepared(_, _, function):
                self._note_call(function, valences)
            case steps.Derived(_, _, operands):
                for operand in operands:
                    self._note_call(operand, BOTH)
            case steps.DerivedBy(_, operator, operands):
                self._note_call(operator, valences)
                for i, operand in enumerate(operands):
                    names = [g.operands[i] for g in self.routines_of(operator) if g.operands[i:]]
                    for name in names:
                        self._add(self.is_function[name], {isinstance(operand, Function)})
                        if isinstance(operand, Function):
                            self.meanings[name].add(operand)
                    wanted = [self.valences[name] for name in names] or [BOTH]
                    self._note_call(operand, set().union(*wanted))

    def routines_of(self, f: Function) -> list[Routine]:
        """The `{…}` that a call of `f` may run."""
        if isinstance(f, steps.Anonymous):
            return [f.routine]
        return self.routines[f.name] if isinstance(f, steps.Defined) else []


def _reads_as_function(f: Routine, operand: str) -> bool:
    """Whether the body of the operator `f` makes sense if this operand is a function."""
    for piece in pieces_in(f.body):
        match piece:
            case If([steps.IsFunction(_, name)], _, [Do([steps.Fail()])]) if name == operand:
                return False
    return True
