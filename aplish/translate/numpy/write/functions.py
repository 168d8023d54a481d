"""Writes a function once for each way in which it is called."""

import itertools
from collections.abc import Hashable
from dataclasses import replace

from ....core.errors import APLError
from ...ir import flow
from ..converting import Blurred
from ..known.conditions import is_idiomatic
from ..known.forms import INT64, Form, general, join
from ..known.state import MOST_PASSES, SETTINGS, Conversions, State, at_any_time, joined, widened
from ..known.values import Refused
from .argument_checks import limited
from .bodies import RESULT, Body
from .scope import ModuleScope
from .tidying import tidied
from .versions import Version, VersionName

MOST_NESTED = 12  # versions of one function, in a chain of calls
OVERFLOW_GUARDS = {"exact", "fits", "floor", "round_down", "int"}  # a limit may spare these


class Functions(ModuleScope):
    def version(self, wanted: Version, may_limit: bool) -> Version:
        """Integers of any size are allowed, unless a limit on them makes the code plainer."""
        f, forms = wanted.routine, wanted.arguments
        variables = tuple(wanted.callers_locals.items()), tuple(wanted.outside.items())
        key = f, may_limit, wanted.bindings, tuple(forms), variables
        if key in self.versions:
            return self.versions[key]
        if sum(version.routine is f for version in self.unfinished) > MOST_NESTED:
            raise Refused("a recursion whose arguments keep changing in rank or depth")
        smaller = list(map(limited, forms))
        if may_limit and is_idiomatic():
            return self._written(key, wanted.for_arguments(smaller))
        unlimited = self._written(key, wanted)
        if may_limit and smaller != forms and OVERFLOW_GUARDS.intersection(unlimited.words):
            with_limit = self._written(key, wanted.for_arguments(smaller))
            if with_limit.words == unlimited.words:  # the limit gains nothing
                self.versions[key] = unlimited
        return self.versions[key]

    def _written(self, key: Hashable, version: Version) -> Version:
        """Write a version, and keep it under `key`.

        A recursive call must assume what the function gives. So a recursive function is written
        again and again, until what it gives is what was assumed.
        """
        earlier = self.versions
        version.arguments = [form.named() for form in version.arguments]
        recurses = self.symbols.recurses(version.routine, version.bindings)
        self.unfinished.append(version)
        names = self.symbols.names
        # While `version` is being written, the table spells ⍺ and ⍵ as its own parameters.
        callers = {name: names[name] for name in "⍺⍵"}
        if is_idiomatic() and version.routine.is_braces:
            names |= dict.fromkeys("⍺⍵", "")
            names |= self.symbols.short_names(
                version.routine, version.given, version.callers_locals
            )
        version.parameters = [names[name] for name in version.given]
        try:
            while True:
                self.versions = {**earlier, key: version}
                assumed = version.result, version.changes
                self._write(version)
                if (version.result, version.changes) == assumed or not recurses:
                    return version
        except BaseException:
            self.versions = earlier
            raise
        finally:
            self.unfinished.pop()
            names |= callers

    def _write(self, version: Version) -> None:
        """Write the body, again and again until all paths agree on how to hold each variable."""
        f, conversions = version.routine, Conversions()
        writes = self.symbols.effects(f, version.bindings).writes
        for _ in range(MOST_PASSES):
            conversions.has_learnt = False
            body = Body(self, f, State(), conversions, version)
            try:
                written = body.start(version) + body.block(f.body)
            except Blurred:  # start again, keeping scalars apart from vectors of one number
                conversions = Conversions()
                conversions.may_blur = False
                continue
            closing = "" if f.is_braces else f"[{f.last_line + 1}] ∇"
            if body.state:
                written += body.block([flow.Return(line=f.header, comment=closing)])
            elif written and not (written[-1].line or written[-1].comment):
                written[-1] = written[-1]._replace(line=f.header, comment=closing)
            end = joined(body.exits.values()) or State()
            leaving = {name: v for name, v in end.variables.items() if name in {RESULT, *writes}}
            for variable in leaving.values():
                conversions.learn(variable)
            if not conversions.has_learnt:
                written = body.copies_of_arguments(version) + written
                own = {body.names.get(name) for name in f.locals if body.is_python_local(name)}
                version.body = tidied(written, body.taken - own)
                version.is_shy = f.is_shy or body.is_shy
                _note_ending(version, {name: v.form for name, v in leaving.items()})
                return
        raise f.header.error(
            "NONCE", "a value whose kind keeps changing cannot be written in NumPy"
        )

    def insist_on_repeating(self, version: Version) -> None:
        """Refuse a function that changes a setting, such as ⎕IO, if its next call would differ."""
        left = {name: form for name, form in version.changes.items() if name in SETTINGS}
        again = replace(version, outside=version.outside | left)
        if left and self._written(None, again).words != version.words:
            raise Refused("a function that uses a setting, and leaves another for its next call,")

    def accepted(self, version: Version) -> list[Form]:
        """The forms that a version's first line should let in.

        Code that was written for integers often reads the same for floats. Then it takes either.
        """
        forms = version.arguments
        integers = [i for i, f in enumerate(forms) if f.regular and f.leaf.kind in (bool, int)]
        if version.is_called or not integers or is_idiomatic():
            return forms
        singly = [[i] for i in integers if len(integers) > 1]
        for chosen in [integers, *singly]:
            trials = itertools.product([int, float], repeat=len(chosen))
            if all(self._suits(version, dict(zip(chosen, kinds, strict=True))) for kinds in trials):
                return [
                    f.with_leaf(object, high=_limit(f)) if i in chosen else f
                    for i, f in enumerate(forms)
                ]
        return forms

    def _suits(self, version: Version, kinds: dict[int, type]) -> bool:
        """Whether the code is the same if the arguments at these positions have these kinds."""
        forms = list(version.arguments)
        for i, kind in kinds.items():
            forms[i] = general(forms[i].with_leaf(kind), _limit(forms[i]))
        earlier = self.versions, set(self.tolerances), self.stored
        self.stored = dict(self.stored)
        try:
            other = self._written(None, version.for_arguments(forms))
        except APLError:
            return False
        finally:
            self.versions, self.tolerances, self.stored = earlier
        return list(map(_identity, other.words)) == list(map(_identity, version.words))


def _limit(form: Form) -> float:
    """The largest integer to let in, where the example had integers or Booleans."""
    return INT64 if form.leaf.kind is bool else form.leaf.high


def _identity(word: str) -> object:
    """Calls of two versions are spelled alike for now, but are not the same code."""
    return word.version if isinstance(word, VersionName) else word


def _note_ending(version: Version, forms: dict[str, Form]) -> None:
    """Record a version's result and globals. A caller knows only its arguments' lengths."""
    own = {n for form in version.arguments for n in form.axes}
    if result := forms.pop(RESULT, None):
        result = result.with_dims(lambda n: n if isinstance(n, int) or n in own else None)
        before = version.result
        version.result = widened(join([before, result]), before) if before else result
    version.changes = {n: form if n in SETTINGS else at_any_time(form) for n, form in forms.items()}
