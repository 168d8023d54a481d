"""Which names each step and function can read or change.

APL's scope is dynamic: a function sees its callers' locals. A local that no callee touches is an
ordinary Python local. The others are globals, saved and restored around each call.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import aplish as ap

from ..parse.names import is_lexical
from . import steps
from .flow import Routine
from .steps import Function, Step

OUTPUT = "⎕"  # stands for the printed output, whose order matters as a variable's does
FIELDS = "⎕NS"  # stands for every field of every record, since any two names may share one
OPERANDS = "⍺⍺"  # stands for every function that is given to a defined operator
IMPLICIT = frozenset({"⎕IO", "⎕CT", "⎕PP", "⎕DIV"})  # any primitive may read these


class Effects(NamedTuple):
    """The names that some code may use, system variables too: `?` reads and writes ⎕RL."""

    reads: set[str]
    writes: set[str]
    calls: set[str]

    @classmethod
    def none(cls) -> "Effects":
        return cls(set(), set(), set())

    @property
    def names(self) -> set[str]:
        return self.reads | self.writes | self.calls

    def add(self, other: "Effects") -> None:
        for ours, theirs in zip(self, other, strict=True):
            ours |= theirs

    def conflicts_with(self, other: "Effects") -> bool:
        """Whether it matters which of the two runs first."""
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
            case steps.Field():
                reads.add(FIELDS)
            case steps.AssignField() | steps.Primitive(function=ap.record):
                writes.add(FIELDS)
            case steps.Primitive() | steps.Index():
                reads.update(IMPLICIT)
            case steps.Show() | steps.Print():
                writes.add(OUTPUT)
        if isinstance(part, Step):
            writes.update(part.assigned)
    return effects


class Scopes:
    """The use of names in `routines`. `known` has the effects of other functions that they call.

    `own[f]` is what the steps of `f` do themselves. `outside[name]` is what a caller can see of a
    call of that function: the effects of its callees are added, and its locals are left out.
    """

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
        """The locals of `f` that a function which it calls may use."""
        callees = [self.outside[name] for name in self.own[f].calls]
        return {name for name in self.locals[f] if any(name in part for c in callees for part in c)}

    def shadowed(self, f: Routine) -> list[str]:
        """The locals of `f` that cannot be Python locals, and so are saved and restored."""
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
        """Pass each function's effects up to its callers, and to theirs, until nothing is new."""
        outside: dict[str, Effects] = defaultdict(Effects.none)
        # Each of these is a function's name, some effects that it has, and its locals.
        direct = [(f.name, own, self.locals[f]) for f, own in self.own.items()]
        direct += [(name, effects, set()) for f in self.own for name, effects in _aliases(f)]
        callers = defaultdict(list)  # by a function's name, each caller's name and locals
        for name, effects, local in direct:
            for callee in effects.calls:
                callers[callee].append((name, local))
        todo = [(name, known[name], set[str]()) for name in callers if name in known]
        todo += reversed(direct)
        while todo:
            name, effects, local = todo.pop()
            pairs = zip(effects, outside[name], strict=True)
            new = Effects(*(names - local - so_far for names, so_far in pairs))
            outside[name].add(new)
            if any(new):
                todo += [(caller, new, its_locals) for caller, its_locals in callers[name]]
        return defaultdict(Effects.none, {**known, **outside})


def _aliases(f: Routine) -> Iterator[tuple[str, Effects]]:
    """The names in `f` that stand for other functions, as `g` does after `g←h¨`, with effects."""
    for name in f.operands:
        yield name, _calling(OPERANDS)
    if f.operands:
        yield f.derived, _calling(f.name)
    for part in f.contents:
        match part:
            case steps.Define(_, name, routine):
                yield name, _calling(routine.name)
            case steps.NameFunction(_, name, function):
                yield name, _of_a_call(function)
            case steps.DerivedBy(_, _, operands):
                for g in operands:
                    if isinstance(g, Function):
                        yield OPERANDS, _of_a_call(g)._replace(reads=set())


def _calling(name: str) -> Effects:
    return Effects(set(), set(), {name})


def _of_a_call(f: Function) -> Effects:
    return direct_effects(steps.within([steps.Apply(f.span, f, [])]))
