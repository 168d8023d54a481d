"""What a careful reader would point out in a listing. None of it stops the translation."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator

from .ir import steps
from .ir.flow import Routine
from .ir.scopes import Scopes
from .parse.names import is_lexical
from .program import Program
from .read.listing import Row
from .read.source import Line

CYRILLIC = str.maketrans("АВЕКМНОРСТУХЅІЈаеорсухѕіјк", "ABEKMHOPCTYXSIJaeopcyxsijk")


def review(program: Program, given: Collection[str] = ()) -> list[str]:
    """Remarks, in the order of the text. `given` are names that get their values from outside."""
    scopes = program.scopes
    set_globally = {*given, *program.roles, "⍺", "⍵"}
    for f, own in scopes.own.items():
        set_globally |= (own.writes - scopes.locals[f]) | scopes.seen_by_callees(f)
    lent = set().union(*(scopes.seen_by_callees(f) for f in program.functions))
    remarks = [*_confusable(program)]
    remarks += [
        (part.line, f"{part.command} is passed over")
        for part in program.parts
        if isinstance(part, Row) and part.command
    ]
    for f in scopes.own:
        if not f.errors:
            remarks += _scope_remarks(scopes, f, set_globally, lent)
    remarks.sort(key=lambda remark: remark[0].row)
    return [f"{line.place}: {text}" for line, text in remarks]


def _scope_remarks(
    scopes: Scopes, f: Routine, set_globally: set[str], lent: set[str]
) -> Iterator[tuple[Line, str]]:
    own, local, shared = scopes.own[f], scopes.locals[f], scopes.seen_by_callees(f)
    for name in f.declared:
        if name[0] != "⎕" and not is_lexical(name) and name not in shared.union(*own, f.labels):
            yield f.header, f"{name} is local but never used"
    if f.result and not f.lists and f.result not in own.writes | shared | set(f.arguments):
        yield f.header, f"the result {f.result} is never set"
    set_locally = own.writes | shared | {*f.arguments, *f.labels}
    read, written = _variables(f)
    for name, line in written.items():
        if f.name and name not in local | lent:
            yield line, f"{name} is assigned but not localised"
    for name, line in read.items():
        if name not in (set_locally if name in local else set_globally):
            yield line, f"{name} is read but never set"


def _variables(f: Routine) -> tuple[dict[str, Line], dict[str, Line]]:
    """The variables that `f` reads and those that it assigns, each with the first such line."""
    read: dict[str, Line] = {}
    written: dict[str, Line] = {}
    for step in sorted(f.contents, key=lambda part: part.span.line.row):
        if isinstance(step, steps.Read | steps.AssignIndexed) and not is_lexical(step.name):
            read.setdefault(step.name, step.span.line)
        if isinstance(step, steps.Use) and not isinstance(step, steps.AssignSetting):
            for name in itertools.filterfalse(is_lexical, step.assigned):
                written.setdefault(name, step.span.line)
    return read, written


def _confusable(program: Program) -> Iterator[tuple[Line, str]]:
    """Names that look the same anywhere; or differ by case, where both can be seen at once."""
    earlier: dict[str, dict[str, bool]] = defaultdict(dict)  # the names so far; whether global
    scopes = program.scopes
    for f in program.functions:
        earlier[_folded(f.name)][f.name] = True
    reported = set()
    for f in scopes.own:
        names = dict.fromkeys(sorted(scopes.locals[f]), f.header)
        read, written = _variables(f)
        called = {g.name: g.span.line for g in f.contents if isinstance(g, steps.Defined)}
        for name, line in (*written.items(), *read.items(), *called.items()):
            names.setdefault(name, line)
        for name, line in ((name, line) for name, line in names.items() if not is_lexical(name)):
            group, is_global = earlier[_folded(name)], name not in scopes.locals[f]
            group[name] = is_global or group.get(name, False)
            for other in sorted(set(group) - {name}):
                by_case = name.lower() == other.lower()
                visible = other in names or (is_global and group[other])
                pair = (frozenset((name, other)), f if by_case else None)
                if (visible or not by_case) and pair not in reported:
                    reported.add(pair)
                    yield line, f"{name} and {other} differ only {_difference(name, other)}"


def _folded(name: str) -> str:
    return name.translate(CYRILLIC).lower().translate(CYRILLIC)


def _difference(name: str, other: str) -> str:
    if name.lower() == other.lower():
        return "by case"
    return f"by Cyrillic look-alikes ({name!a} and {other!a})"
