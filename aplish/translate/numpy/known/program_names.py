"""The program's names: what each is called in Python, which are functions, and which are global."""

import builtins
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from ...emit.spelling import Spelling, first_free, numbered
from ...ir import flow, steps
from ...ir.flow import Routine
from ...ir.scopes import Effects, Scopes
from ...ir.steps import Function, Step
from ...parse.names import is_lexical
from ...program import Program
from .forms import Form
from .indices import indices_in
from .values import Refused

EVERYDAY = {  # a variable of such a name is respelled, so that the Python can be plain
    *("np", "math", "abs", "all", "any", "len", "max", "min", "print", "range", "round", "zip"),
    *("bool", "float", "int", "list", "str"),
}

# For each function operand of a defined operator, its name and what it has been given.
Bindings: TypeAlias = tuple[tuple[str, "Operand"], ...]


class Operand(NamedTuple):
    """A function that a defined operator is given, with the operands that the function can see."""

    function: Function
    bindings: Bindings


class Tacit(Routine):
    """The function that `sum←+/` names, written out as a dfn that applies `+/` to ⍵, or ⍺ and ⍵."""

    is_braces = True

    @classmethod
    def of(cls, step: steps.NameFunction) -> "Tacit":
        def result(*names: str) -> flow.Return:
            arguments: list[Step] = [steps.Read(step.span, name) for name in names]
            call = steps.Apply(step.span, step.function, arguments)
            return flow.Return(steps.in_order(call), line=step.span.line)

        choice = flow.If([steps.Absent(step.span, "⍺")], False, [result("⍵")], [result("⍺", "⍵")])
        f = cls(step.name, step.span.line, arguments=["⍺", "⍵"], body=[choice])
        inner = [part for operand in step.operands for part in steps.in_order(operand)]
        f.declared = [name for part in inner for name in part.assigned]
        f.captured = [part.name for part in inner if isinstance(part, steps.Read)]
        return f


class SymbolTable:
    """The program's symbol table: `names` in Python, `routines` by name, and their `scopes`."""

    def __init__(self, program: Program) -> None:
        self.is_dyalog = program.dialect.is_dyalog
        parts = program.contents
        self.defined: dict[Step, Routine] = {
            part: part.routine if isinstance(part, steps.Define) else Tacit.of(part)
            for part in parts
            if isinstance(part, steps.Define | steps.NameFunction)
        }
        functions = program.functions + [f for f in self.defined.values() if isinstance(f, Tacit)]
        self.scopes = Scopes([program.main, *functions], {})
        self.routines = {name: f for f in functions for name in (f.name, f.derived)}
        self.routines |= {step.assigned[0]: f for step, f in self.defined.items()}
        # The names that any function assigns, and how often each name is assigned in all.
        self.changing = {name for f in functions for name in self.scopes.own[f].writes}
        self.assignments = Counter(n for p in parts if isinstance(p, Step) for n in p.assigned)
        self.main = program.main
        self.names = Spelling(program)
        self.names.setdefault("⍺", self.names.fresh("alpha"))
        self.names.setdefault("⍵", self.names.fresh("omega"))
        self._respell(functions)

    def _respell(self, functions: list[Routine]) -> None:
        """Change the spellings that the port can use, but a NumPy module cannot."""
        # A dfn's local becomes a global if a callee changes it. It must then clash with no other.
        shared = {name for f in functions for name in self.shadowed(f) if is_lexical(name)}
        shared |= {name for f in functions for name in f.operands}  # or it may hide its operator
        for name, spelled in self.names.items():
            is_taken = name in shared and (spelled in self.outermost or hasattr(builtins, spelled))
            if is_taken or (spelled in EVERYDAY and name not in self.routines):
                self.names[name] = self.names.fresh(spelled)
                self.names.taken.add(self.names[name])
        self.names.taken -= EVERYDAY - set(self.names.values())

    @property
    def outermost(self) -> set[str]:
        """The Python names that may be a global's."""
        return {s for name, s in self.names.items() if not is_lexical(name) and name[0] != "{"}

    def routine(self, name: str) -> Routine:
        """The function to write for a call of `name`, if it can be written."""
        if name not in self.routines:
            raise Refused(f"a call of {name}, which the listing does not define,")
        f = self.routines[name]
        if f.errors:
            raise f.errors[0]
        if any(self.assignments[name] > 1 for name in f.captured):
            raise Refused("a function that keeps the value of a name that later changes")
        return f

    def shadowed(self, f: Routine) -> set[str]:
        """The locals that must be Python globals, because callees change them.

        A local that callees only read is passed to them as a further argument.
        """
        changed = set().union(*(self.scopes.outside[n].writes for n in self.scopes.own[f].calls))
        return {name for name in changed & f.locals if name[0] != "⎕" and name not in self.routines}

    def visible_in(self, f: Routine) -> set[str]:
        """The Python names that a temporary in `f` must not hide."""
        names = f.locals.union(*self.scopes.own[f], *self.scopes.effects(f.contents), self.routines)
        return {self.names[name] for name in names if name in self.names}

    def short_names(
        self, f: Routine, given: dict[str, Form], passed: Iterable[str]
    ) -> dict[str, str]:
        """What an idiomatic module calls the ⍺ and ⍵ of `f`, which have the `given` forms."""
        taken = self.visible_in(f) | {self.names[name] for name in passed}
        found = {}
        with_default = given | {"⍺": given.get("⍺", Form())}  # `⍺←2` needs a name for ⍺ too
        for i, (name, form) in enumerate(with_default.items()):
            wishes = self._names_in_calls(f, i, len(given))
            candidates = itertools.chain(wishes, _letters_for(form), numbered("x", 2))
            found[name] = self._only_copy(f, name) or first_free(candidates, taken)
            taken.add(found[name])
        return found

    def _names_in_calls(self, f: Routine, i: int, count: int) -> Iterator[str]:
        """The variables that lines outside functions give to `f`, as argument `i` of `count`."""
        for step in self.main.contents:
            match step:
                case steps.Apply(_, steps.Defined(_, f.title), given) if i < len(given) == count:
                    if isinstance(argument := given[i], steps.Read):
                        yield self.names[argument.name]

    def _only_copy(self, f: Routine, name: str) -> str | None:
        """`k`, if all that `f` does with its argument is `k←⍺`, and `k` never changes."""
        reads = reads_of(name, f)
        for step in f.contents:
            if isinstance(step, steps.Assign) and reads == [step.value]:
                is_plain = step.name in f.locals - self.shadowed(f) - indices_in(f)
                if is_plain and self.assignments[step.name] == 1:
                    return self.names[step.name]
        return None

    def effects(self, f: Routine, bindings: Bindings) -> Effects:
        """What a call of `f` can do to names that are not its own, through its operands too."""
        found = Effects.none()
        found.add(self.scopes.outside[f.name])
        for _, operand in bindings:
            found.add(self.of_function(*operand))
        return Effects(*(names - f.locals - {"⍺", "⍵"} for names in found))

    def recurses(self, f: Routine, bindings: Bindings) -> bool:
        reached = [self.scopes.effects(f.contents), *(self.of_function(*g) for _, g in bindings)]
        return any(self.routines.get(name) is f for effects in reached for name in effects.calls)

    def of_function(self, f: Function, bindings: Bindings = ()) -> Effects:
        """What applying `f` can do, where `bindings` are the operands that it can see."""
        found = self.scopes.effects(steps.within([steps.Apply(f.span, f, [])]))
        for name, operand in bindings:
            if name in found.calls:
                found.add(self.of_function(*operand))
        return found


def reads_of(name: str, f: Routine) -> list[Step]:
    return [step for step in f.contents if isinstance(step, steps.Read) and step.name == name]


def _letters_for(form: Form) -> list[str]:
    """The names that a textbook might give an argument."""
    if form.is_str:
        return ["text", "other"]
    if form.scalar and form.kind is int:
        return ["n", "k", "j"]
    return ["items", "others"] if form.listed else list("mab" if form.rank > 1 else "xyv")
