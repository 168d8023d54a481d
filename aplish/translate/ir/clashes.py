"""Refuses a call that would change the meaning of its callee, which is translated only once."""

from collections.abc import Iterator

from ...core.errors import APLError
from ..parse.names import is_lexical, written
from . import steps
from .flow import Routine
from .hiding import calls_in
from .scopes import Scopes


def clashes_in(f: Routine, scopes: Scopes, tradfns: set[str]) -> Iterator[APLError]:
    """`tradfns` are the names of the ∇ functions."""
    yield from _hidden_functions(f, scopes)
    if f.hides and tradfns:
        yield from _exposed_locals(f, scopes, tradfns)
    yield from _wrong_levels(f, scopes)


def _hidden_functions(f: Routine, scopes: Scopes) -> Iterator[APLError]:
    """If a callee was parsed with a name as a function, `f` cannot make that name a variable."""
    called = {name for callee in scopes.own[f].calls for name in scopes.outside[callee].calls}
    defined = {p.name for p in f.contents if isinstance(p, steps.Define | steps.NameFunction)}
    for name in sorted((called & f.locals) - defined):
        if not is_lexical(name):
            yield f.header.refusal(f"a local that hides the function {name} from a callee")


def _exposed_locals(f: Routine, scopes: Scopes, tradfns: set[str]) -> Iterator[APLError]:
    """In Dyalog, a ∇ function that a dfn calls can see the dfn's locals. Here it cannot."""
    for call in calls_in(f.body, set(), scopes):
        exposed = set(map(written, call.assigned & f.hides.keys())) & call.effects.names
        for callee in sorted(call.effects.calls & tradfns):
            for name in sorted(exposed & scopes.outside[callee].names):
                yield f.header.refusal(f"a dfn whose local {name} is used by {callee}")


def _wrong_levels(f: Routine, scopes: Scopes) -> Iterator[APLError]:
    """A function is translated for one ⎕ML, though in Dyalog it has its caller's."""
    for level, called in f.calls_by_level.items():
        reached = called.union(*(scopes.outside[name].calls for name in called))
        for g in scopes.own:
            if level in g.wrong_at_levels and {g.name, g.title} & reached:
                what = f"a function that is called under another ⎕ML ({level})"
                yield (f if f.name else g).header.refusal(what)
