"""APL's names as Python's, for code that people read."""

import builtins
import itertools
import keyword
import unicodedata

from ..ir import steps
from ..ir.flow import Routine
from ..parse.names import is_lexical, written
from ..program import Program

BUILTINS = {*dir(builtins), "_", "exit", "quit", "help", "display", "get_ipython"}
RESERVED = {"__debug__", "callable"}
SPELLINGS = {"⍺": "alpha", "⍵": "omega"}


class Spelling(dict[str, str]):
    """The Python name of each APL name in a program.

    Each name that Python allows is kept. No global may be a built-in, lest it reach one.
    """

    def __init__(self, program: Program) -> None:
        scopes = program.scopes
        self.taken = set(RESERVED)
        self.mentioned = {f: scopes.locals[f].union(*own) for f, own in scopes.own.items()}
        global_names = {f.name for f in program.functions}.union(*program.effects)
        for f, own in scopes.own.items():
            global_names |= (set().union(*own) - scopes.locals[f]) | set(scopes.shadowed(f))
        names = global_names.union(*self.mentioned.values())
        self._spell_dynamic(
            {n for n in names if n[:1] not in "⎕{" and not is_lexical(n)}, global_names
        )
        for f in scopes.own:
            self._spell_lexical(f)
        self._spell_braces(program)

    def _spell_dynamic(self, names: set[str], global_names: set[str]) -> None:
        spelled = {name: _identifier(name) for name in names}
        for name in sorted(spelled, key=lambda name: (spelled[name] != name, name)):
            new = spelled[name]
            while (
                new in self.taken
                or keyword.iskeyword(new)
                or (new in BUILTINS and name in global_names)
                or (new != name and new in spelled)
            ):
                new += "_"
            self[name] = new
            self.taken.add(new)

    def _spell_lexical(self, f: Routine) -> None:
        """A dfn's local may be spelled as any name that the dfn does not otherwise use."""
        seen = {self.get(name) for g in (f, *f.inner) for name in self.mentioned[g]} | RESERVED
        derived = [f.derived] if f.operands else []
        for name in (*f.operands, *derived, f.result, *f.arguments, *f.declared):
            if is_lexical(name) and name not in self:
                base = _identifier(written(name))
                others = (
                    f"{base}{i}" if base == "t" else base + "_" * i for i in itertools.count(1)
                )
                is_free = lambda new: new not in seen and not keyword.iskeyword(new)  # noqa: E731
                self[name] = next(filter(is_free, itertools.chain([base], others)))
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

    def fresh(self, name: str) -> str:
        """`name`, changed if need be so that it is not one of the listing's."""
        while name in self.taken:
            name += "_"
        return name


def _identifier(name: str) -> str:
    name = SPELLINGS.get(name, name).replace("∆", "Δ").replace("⍙", "Δ_")
    name = "".join(c if f"x{c}".isidentifier() else "_" for c in name)
    name = unicodedata.normalize("NFKC", name)
    return name if name.isidentifier() and not name.startswith("__") else f"v{name}"
