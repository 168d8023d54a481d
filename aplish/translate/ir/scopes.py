"""Which names each step and function can read or change.

APL's scope is dynamic: a function sees its callers' locals. A local that no callee touches is an
ordinary Python local. The others are globals, saved and restored around each call.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ..parse.names import is_lexical
from . import steps
from .flow import Routine
from .steps import Function, Step

OUTPUT = "⎕"  # stands for the printed output, whose order matters as a variable's does
OPERANDS = "⍺⍺"  # stands for every function that is given to a defined operator
IMPLICIT = frozenset({"⎕IO", "⎕CT", "⎕PP", "⎕DIV"})  # any primitive may read these


class Effects(NamedTuple):
    """Names that may be used. System variables are among them: `?` reads and writes ⎕RL."""

    reads: set[str]
    writes: set[str]
    calls: set[str]

    @classmethod
    def none(cls) -> "Effects":
        return cls(set(), set(), set())

    def add(self, other: "Effects") -> None:
        for ours, theirs in zip(self, other, strict=True):
            ours |= theirs

    def conflicts_with(self, other: "Effects") -> bool:
        return bool(self.writes & (other.reads | other.writes) or self.reads & other.writes)


def direct_effects(contents: Iterable[Step | Function]) -> Effects:
    """What steps do themselves, not counting the functions that they call."""
    reads, writes, calls = effects = Effects.none()
    for part in contents:
        match part:
            case steps.Defined(name=name) | steps.NameClass(name=name, is_function=True):
                calls.add(name)
            case steps.Anonymous(routine=routine):
                calls.add(routine.name)
            case steps.Read() | steps.ReadSetting() | steps.NameClass() | steps.Absent():
                reads.add(part.name)
            case steps.AssignIndexed():
                reads.update(IMPLICIT, [part.name])
            case steps.Primitive(function=f) if f.spec.glyph == "?":
                reads.update(IMPLICIT, ["⎕RL"])
                writes.add("⎕RL")
            case steps.Primitive() | steps.Index():
                reads.update(IMPLICIT)
            case steps.Show() | steps.Print():
                writes.add(OUTPUT)
        if isinstance(part, Step):
            writes.update(part.assigned)
    return effects


class Scopes:
    """`known` has the effects of functions that are called, but are not among `routines`."""

    def __init__(self, routines: list[Routine], known: Mapping[str, Effects]) -> None:
        self.own = {f: direct_effects(f.contents) for f in routines}
        self.locals = {f: f.locals for f in routines}
        self.outside = self._outside(known)

    def effects(self, contents: Iterable[Step | Function]) -> Effects:
        """What steps can do, in the functions that they call too."""
        effects = direct_effects(contents)
        for callee in list(effects.calls):
            effects.add(self.outside[callee])
        return effects

    def seen_by_callees(self, f: Routine) -> set[str]:
        callees = [self.outside[name] for name in self.own[f].calls]
        return {name for name in self.locals[f] if any(name in part for c in callees for part in c)}

    def shadowed(self, f: Routine) -> list[str]:
        """The locals of `f` that cannot be Python locals."""
        own = self.own[f]
        never_set = (own.reads & set(f.declared)) - own.writes - {*f.arguments, *f.labels}
        system = {name for name in f.declared if name[0] == "⎕"}
        names = self.seen_by_callees(f) | never_set | system
        return sorted(name for name in names if not is_lexical(name) and name not in ("⍺", "⍵"))

    def globals_set(self, f: Routine) -> list[str]:
        """The variables that `f` assigns and that are Python globals."""
        names = (self.own[f].writes - self.locals[f]) | set(self.shadowed(f))
        return sorted(name for name in names if name[0] != "⎕" and not is_lexical(name))

    def nonlocals_set(self, f: Routine) -> list[str]:
        """The locals of the dfns around `f` that it assigns."""
        return sorted(filter(is_lexical, self.own[f].writes - self.locals[f]))

    def labels_read(self, f: Routine) -> dict[str, int]:
        """The labels of `f` that are needed as values."""
        needed = self.own[f].reads | self.seen_by_callees(f)
        return {label: number for label, number in f.labels.items() if label in needed}

    def _outside(self, known: Mapping[str, Effects]) -> dict[str, Effects]:
        """For each function's name, what a call can do to names that are not its own."""
        outside: dict[str, Effects] = defaultdict(Effects.none)
        callers = defaultdict(list)  # name -> (the name of a function that calls it, its locals)
        sources = [(f.name, own, self.locals[f]) for f, own in self.own.items()]
        sources += [(name, effects, set()) for f in self.own for name, effects in _aliases(f)]
        for name, effects, own_names in sources:
            for callee in effects.calls:
                callers[callee].append((name, own_names))
        todo = [(name, known[name], set[str]()) for name in callers if name in known]
        todo += reversed(sources)
        while todo:
            name, effects, own_names = todo.pop()
            new = Effects(*(a - own_names - b for a, b in zip(effects, outside[name], strict=True)))
            outside[name].add(new)
            if any(new):
                todo += [(caller, new, names) for caller, names in callers[name]]
        return defaultdict(Effects.none, {**known, **outside})


def _aliases(f: Routine) -> Iterator[tuple[str, Effects]]:
    """The other names by which functions are called in `f`, and what a call of each does."""
    for name in f.operands:
        yield name, Effects(set(), set(), {OPERANDS})
    if f.operands:
        yield f.derived, Effects(set(), set(), {f.name})
    for part in f.contents:
        match part:
            case steps.Define(_, name, routine):
                yield name, Effects(set(), set(), {routine.name})
            case steps.NameFunction(_, name):
                yield name, _of_a_call(part.function)
            case steps.DerivedBy(_, _, operands):
                for g in (operand for operand in operands if isinstance(operand, Function)):
                    yield OPERANDS, _of_a_call(g)._replace(reads=set())


def _of_a_call(f: Function) -> Effects:
    return direct_effects(steps.within([steps.Apply(f.span, f, [])]))
