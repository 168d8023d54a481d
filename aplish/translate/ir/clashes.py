"""Where a call would change how its callee reads. Each is translated once, so that is refused."""

from collections.abc import Iterator

from ...core.errors import APLError
from ..parse.names import is_lexical, written
from . import steps
from .flow import Routine
from .hiding import calls_in
from .scopes import Scopes


class Clashes:
    def __init__(self, scopes: Scopes, dels: set[str]) -> None:
        self.scopes, self.dels = scopes, dels  # the names of the ∇ functions

    def of(self, f: Routine) -> list[APLError]:
        return [*self._hidden_functions(f), *self._lent_locals(f), *self._wrong_levels(f)]

    def _hidden_functions(self, f: Routine) -> Iterator[APLError]:
        """A callee was parsed with a name as a function, so `f` cannot make it a variable."""
        callees = [self.scopes.outside[name] for name in self.scopes.own[f].calls]
        named = {p.name for p in f.contents if isinstance(p, steps.Define | steps.NameFunction)}
        for name in sorted(set().union(*(callee.calls for callee in callees)) & f.locals - named):
            if not is_lexical(name):
                yield f.header.refusal(f"a local that hides the function {name} from a callee")

    def _lent_locals(self, f: Routine) -> Iterator[APLError]:
        """In Dyalog, a ∇ function that a dfn calls can see the dfn's locals. Here it cannot."""
        if not (f.hides and self.dels):
            return
        for *_, effects, assigned in calls_in(f.body, set(), self.scopes):
            lent = set(map(written, assigned & f.hides.keys())) & set().union(*effects)
            for callee in sorted(effects.calls & self.dels):
                for name in sorted(lent & set().union(*self.scopes.outside[callee])):
                    yield f.header.refusal(f"a dfn whose local {name} is used by {callee}")

    def _wrong_levels(self, f: Routine) -> Iterator[APLError]:
        """A function is translated for one ⎕ML, though in Dyalog it has its caller's."""
        for level, called in f.calls_at.items():
            reached = called.union(*(self.scopes.outside[name].calls for name in called))
            for g in self.scopes.own:
                if level in g.misread_at and {g.name, g.title} & reached:
                    what = f"a function that is called under another ⎕ML ({level})"
                    yield (f if f.name else g).header.refusal(what)
