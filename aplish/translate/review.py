"""Remarks on a listing, such as "R is assigned but not localised". None stops the translation."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from .ir import steps
from .ir.flow import Routine
from .ir.scopes import Scopes
from .parse.names import is_lexical
from .program import Program
from .read.listing import Row, tokens_of
from .read.source import Line

# Each Cyrillic letter that looks like a Latin one, to that letter.
CYRILLIC = str.maketrans("АВЕКМНОРСТУХЅІЈаеорсухѕіјк", "ABEKMHOPCTYXSIJaeopcyxsijk")


def review(program: Program, given: Collection[str] = ()) -> list[str]:
    """Remarks, in the order of the text. `given` are names that get their values from outside."""
    scopes = program.scopes
    # A callee may assign one of these without localising it: it is some caller's local.
    callers_locals = {name for f in program.functions for name in scopes.seen_by_callees(f)}
    set_globally = {*given, *program.roles, *callers_locals, "⍺", "⍵"}
    for f, own in scopes.own.items():
        set_globally |= own.writes - scopes.locals[f]
    refused = {span.line for span, _ in program.refusals}  # which may set any name that they have
    for part in program.parts:
        set_globally.update(token.text for token in tokens_of(part) if token.span.line in refused)
    remarks = list(_confusable(program))
    for part in program.parts:
        if isinstance(part, Row) and part.command:
            remarks.append((part.line, f"{part.command} is passed over"))
    for f in scopes.own:
        if not (f.errors or any(isinstance(step, steps.Fail) for step in f.contents)):
            remarks += _scope_remarks(scopes, f, set_globally, callers_locals)
    remarks.sort(key=lambda remark: remark[0].row)
    return [f"{line.place}: {text}" for line, text in remarks]


def _scope_remarks(
    scopes: Scopes, f: Routine, set_globally: set[str], callers_locals: set[str]
) -> Iterator[tuple[Line, str]]:
    own, local, shared = scopes.own[f], scopes.locals[f], scopes.seen_by_callees(f)
    used = own.names.union(shared, f.labels)
    for name in f.declared:
        if name[0] != "⎕" and not is_lexical(name) and name not in used:
            yield f.header, f"{name} is local but never used"
    has_value = own.writes.union(shared, f.arguments)
    if f.result and not f.name_lists and f.result not in has_value:
        yield f.header, f"the result {f.result} is never set"
    set_locally = has_value.union(f.labels)
    read, written = _variables(f)
    for name, line in written.items():
        if f.name and name not in local | callers_locals:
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
            for name in step.assigned:
                if not is_lexical(name):
                    written.setdefault(name, step.span.line)
    return read, written


def _confusable(program: Program) -> Iterator[tuple[Line, str]]:
    """Names that look the same anywhere; or differ by case, where both can be seen at once."""
    # The names so far, grouped by their `_folded` spelling, and whether each is ever global.
    groups: dict[str, dict[str, bool]] = defaultdict(dict)
    for f in program.functions:
        groups[_folded(f.name)][f.name] = True
    reported = set()
    for f, local in program.scopes.locals.items():
        names = _first_lines(f)
        for name, line in names.items():
            if is_lexical(name):
                continue
            group = groups[_folded(name)]
            is_global = name not in local
            group[name] = is_global or group.get(name, False)
            for other in sorted(set(group) - {name}):
                by_case = name.lower() == other.lower()
                visible = other in names or (is_global and group[other])
                pair = (frozenset((name, other)), f if by_case else None)
                if (visible or not by_case) and pair not in reported:
                    reported.add(pair)
                    how = "case" if by_case else f"Cyrillic look-alikes ({name!a} and {other!a})"
                    yield line, f"{name} and {other} differ only by {how}"


def _first_lines(f: Routine) -> dict[str, Line]:
    """Each name in `f`, with a line to point at: the header for a local."""
    names = dict.fromkeys(sorted(f.locals), f.header)
    read, written = _variables(f)
    called = {g.name: g.span.line for g in f.contents if isinstance(g, steps.Defined)}
    for name, line in (*written.items(), *read.items(), *called.items()):
        names.setdefault(name, line)
    return names


def _folded(name: str) -> str:
    """A name in lower case and in Latin letters, so that look-alikes are equal."""
    return name.translate(CYRILLIC).lower().translate(CYRILLIC)
