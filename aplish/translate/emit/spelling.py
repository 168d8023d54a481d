"""The choice of Python names, for code that people read.

Every name is chosen in one way: `first_free` takes the first of some candidates that is not in use.
`Spelling` does that for the APL's own names, and the writers do it for their temporaries.
"""

import builtins
import itertools
import keyword
import unicodedata
from collections.abc import Container, Iterable, Iterator

from ..ir import steps
from ..ir.flow import Routine
from ..parse.names import is_lexical, unqualified, written
from ..program import Program

BUILTINS = {*dir(builtins), "_", "exit", "quit", "help", "display", "get_ipython"}
RESERVED = {"__debug__", "callable"}
SPELLINGS = {"⍺": "alpha", "⍵": "omega"}


def first_free(candidates: Iterable[str], *taken: Container[str]) -> str:
    """The first candidate that is not a keyword, and is in none of the `taken`."""
    allowed = itertools.filterfalse(keyword.iskeyword, candidates)
    return next(name for name in allowed if not any(name in names for names in taken))


def underscored(name: str) -> Iterator[str]:
    """x, x_, x__, …"""
    return (name + "_" * count for count in itertools.count())


def numbered(name: str, start: int) -> Iterator[str]:
    """x, x2, x3, … if `start` is 2."""
    yield name
    for number in itertools.count(start):
        yield f"{name}{number}"


class Spelling(dict[str, str]):
    """The Python name of each APL name in a program.

    A name that Python allows is kept, except that a global is never spelled as a built-in. If it
    were, reading it while it has no value would find the built-in, and raise no error.
    """

    def __init__(self, program: Program) -> None:
        scopes = program.scopes
        self.taken = set(RESERVED)
        self.mentioned = {f: scopes.locals[f].union(*own) for f, own in scopes.own.items()}
        global_names = {f.name for f in program.functions}.union(*program.effects)
        for f, own in scopes.own.items():
            global_names |= (own.names - scopes.locals[f]) | set(scopes.shadowed(f))
        names = global_names.union(*self.mentioned.values())
        dynamic = {name for name in names if name[:1] not in "⎕{" and not is_lexical(name)}
        self._spell_dynamic(dynamic, global_names)
        for f in scopes.own:
            self._spell_lexical(f)
        self._spell_braces(program)

    def _spell_dynamic(self, names: set[str], global_names: set[str]) -> None:
        """Names that any callee may see need one spelling each, for the whole program.

        `Stats.mean` is `Stats_mean`. A local has no prefix, unless it would hide a global.
        """
        local = {name for name in names - global_names if unqualified(name) not in global_names}
        names = (names - local) | set(map(unqualified, local))
        for name in sorted(names, key=lambda name: (_identifier(name) != name, name)):
            candidates = underscored(_identifier(name))
            unclaimed = (new for new in candidates if new == name or new not in names)
            self[name] = first_free(unclaimed, self.taken, BUILTINS if name in global_names else ())
            self.taken.add(self[name])
        self.update({name: self[unqualified(name)] for name in local})

    def _spell_lexical(self, f: Routine) -> None:
        """A dfn's local may be spelled as any name that the dfn does not otherwise use."""
        seen = {self.get(name, "") for g in (f, *f.inner) for name in self.mentioned[g]} | RESERVED
        derived = [f.derived] if f.operands else []
        for name in (*f.operands, *derived, f.result, *f.arguments, *f.declared):
            if is_lexical(name) and name not in self:
                base = _identifier(written(name))
                candidates = numbered(base, 1) if base == "t" else underscored(base)
                self[name] = first_free(candidates, seen)
                self.taken.add(self[name])
                seen.add(self[name])

    def _spell_braces(self, program: Program) -> None:
        """A `{…}` goes by the name that it is given, or else by a number."""
        parts = [part for f in program.scopes.own for part in f.contents]
        self.update({p.routine.name: self[p.name] for p in parts if isinstance(p, steps.Define)})
        places = {
            part.routine.name: (part.span.line.row, part.span.start)
            for part in parts
            if isinstance(part, steps.Anonymous)
        }
        for number, name in enumerate(sorted(places, key=places.__getitem__), 1):
            self[name] = self.fresh(f"dfn_{number}")

    def alone(self, name: str) -> str:
        """The spelling of a name without its namespace, for a file that has only one function."""
        name = unqualified(name)
        return self.get(name) or first_free(underscored(_identifier(name)), BUILTINS)

    def fresh(self, name: str) -> str:
        """`name`, changed if need be so that it is not one of the listing's."""
        return first_free(underscored(name), self.taken)


def _identifier(name: str) -> str:
    """The nearest thing to an APL name that Python can read."""
    name = SPELLINGS.get(name, name).replace("∆", "Δ").replace("⍙", "Δ_")
    name = "".join(c if f"x{c}".isidentifier() else "_" for c in name)
    name = unicodedata.normalize("NFKC", name)
    return name if name.isidentifier() and not name.startswith("__") else f"v{name}"
