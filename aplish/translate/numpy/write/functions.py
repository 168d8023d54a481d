"""Calls of the user's functions. Each function is written once for each way it is called."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

import aplish as ap

from ....core.arrays import Array
from ....core.errors import APLError
from ...ir import flow, steps
from ...ir.flow import Routine
from ...ir.steps import Step
from ...program import Program
from ..converting import Blurred
from ..known.forms import INT64, Dim, Form, general, holding, join, unmeasured
from ..known.program_names import Bindings, Directory
from ..known.state import MOST_PASSES, SETTINGS, Conversions, State, joined, widened
from ..known.templates import Callee, atom
from ..known.values import Fails, Refused, Value, as_python, comma_list, view
from .argument_checks import is_within_limit, limited
from .bodies import RESULT, Body
from .expressions import insist_on_ranks
from .statements import Statements
from .versions import Version, parameters

MOST_NESTED = 12  # versions of one function that call one another
GUARDS = {"exact", "fits", "floor", "round_down", "int"}  # that integers of any size may need


class Functions:
    def __init__(self, program: Program, seen: Mapping[Step, Array]) -> None:
        self.directory, self.seen = Directory(program), seen
        self.versions: dict[Hashable, Version] = {}
        self.open: list[Version] = []  # those that are being written
        self.tolerances: set[float] = set()  # each ⎕CT under which a helper is to compare
        self.compares_letters = False  # whether a lone character is matched against a word

    def call(
        self,
        w: Statements,
        f: Routine,
        arguments: Sequence[Value],
        bindings: Bindings,
        operands: dict[str, Value],
    ) -> Value:
        """`operands` are a defined operator's arrays, and `bindings` its functions."""
        arguments = arguments[-1:] if f.ignores_left else arguments
        reads = self.directory.effects(f, bindings).reads
        lent = {name: w.read(name) for name in sorted(reads) if w.body.lends(name)}
        lent |= {name: as_python(value) for name, value in operands.items()}
        insist_on_ranks(*lent.values())
        forms = {name: unmeasured(value.form) for name, value in lent.items()}
        version = self.called(w, f, [x.form for x in arguments], bindings, forms)
        version.is_called, w.is_shy = True, version.is_shy
        lengths: dict[Dim, Dim] = {}
        for parameter, x in zip(version.arguments, arguments, strict=True):
            if x.form.regular and parameter.regular:
                lengths |= dict(zip(parameter.axes, x.form.axes, strict=True))
        assert version.result
        form = version.result.with_dims(lambda n: n if isinstance(n, int) else lengths.get(n))
        name = Callee(w.names[f.name])
        name.version = version
        given = [*arguments, *lent.values()]
        shares = frozenset(version.outside).union(version.changes, *(x.shares for x in given))
        if version.changes:
            w.state.disown(shares)
        result = view(form, "{}({})", atom(name), comma_list(given))
        if version in self.open:
            result = result.as_recursive_call()
        return replace(result, python=True) if form.scalar else replace(result, shares=shares)

    def called(
        self,
        w: Statements,
        f: Routine,
        arguments: list[Form],
        bindings: Bindings,
        lent: dict[str, Form],
    ) -> Version:
        """The version for these arguments. What it does to globals is noted in `w`."""
        if len(arguments) > len(f.arguments) + f.ignores_left:
            raise Refused("a call with too many arguments")
        spelled = [w.names[name] for name in (*f.locals - lent.keys(), *lent) if name in w.names]
        if len(set(spelled)) < len(spelled):
            raise Refused("an operand that reads a name which its operator also has")
        reads, writes, _ = self.directory.effects(f, bindings)
        used = {*reads, *writes, *SETTINGS} & w.state.variables.keys() - lent.keys()
        outside = {name: self._as_global(w, name) for name in sorted(used)}
        pairs = zip(parameters(f, len(arguments)), arguments, strict=True)
        wanted = Version(f, bindings, [_as_parameter(f, *pair) for pair in pairs], lent, outside)
        is_small = all(is_within_limit(form) for form in arguments)
        version = self._version(
            wanted, may_limit=is_small and not self.directory.recurses(f, bindings)
        )
        if version.result is None:
            raise Fails("RecursionError", "the call never returns")
        w.state.disown(outside)
        for name, form in version.changes.items():
            before = w.state.variables.get(name) if w.inline else None
            w.state.set(name, join([form, before.form]) if before else form)
            if before and name in reads:  # the next item's call must find what this one did
                after = w.state.variables[name]
                if after.form.either or not after.form.covers(form):
                    raise Refused(f"an operand that changes the kind or rank of {w.names[name]}")
                w.body.conversions.learn(before._replace(form=after.form))
        return version

    def _as_global(self, w: Statements, name: str) -> Form:
        if name in SETTINGS:
            return w.state.variables[name].form
        form = w.read(name).form
        return _at_any_time(form) if name in self.directory.changing else unmeasured(form)

    def _version(self, wanted: Version, may_limit: bool) -> Version:
        """Integers of any size are allowed, unless a limit on them makes the code plainer."""
        f, forms = wanted.routine, wanted.arguments
        key = (
            f,
            may_limit,
            wanted.bindings,
            *map(tuple, (forms, wanted.lent.items(), wanted.outside.items())),
        )
        if key in self.versions:
            return self.versions[key]
        if sum(version.routine is f for version in self.open) > MOST_NESTED:
            raise Refused("a recursion whose arguments keep changing in rank or depth")
        free, narrow = self._written(key, wanted), list(map(limited, forms))
        may_gain = may_limit and narrow != forms and not GUARDS.isdisjoint(free.words)
        if may_gain and self._written(key, wanted.for_arguments(narrow)).words == free.words:
            self.versions[key] = free
        return self.versions[key]

    def _written(self, key: Hashable, version: Version) -> Version:
        """Write a version until its recursive calls, if it has any, assume what it really gives."""
        earlier = self.versions
        version.arguments = [form.named() for form in version.arguments]
        recurses = self.directory.recurses(version.routine, version.bindings)
        self.open.append(version)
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
            self.open.pop()

    def _write(self, version: Version) -> None:
        f, conversions = version.routine, Conversions()
        writes = self.directory.effects(f, version.bindings).writes
        for _ in range(MOST_PASSES):
            conversions.settled = True
            body = Body(self, f, State(), conversions, version)
            try:
                written = body.start(version) + body.block(f.body)
            except Blurred:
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
            if conversions.settled:
                version.body = body.copies(version) + written
                version.is_shy = f.is_shy or body.is_shy
                _note_ending(version, {name: v.form for name, v in leaving.items()})
                return
        raise f.header.error(
            "NONCE", "a value whose kind keeps changing cannot be written in NumPy"
        )

    def insist_on_repeating(self, version: Version) -> None:
        """The code for a first call must do for the next, under any settings that it leaves."""
        left = {name: form for name, form in version.changes.items() if name in SETTINGS}
        again = replace(version, outside=version.outside | left)
        if left and self._written(None, again).words != version.words:
            raise Refused("a function that uses a setting, and leaves another for its next call,")

    def accepted(self, version: Version) -> list[Form]:
        """The forms that a version will do for. The same code may suit any kind of number."""
        forms = version.arguments
        whole = [
            i for i, form in enumerate(forms) if form.regular and form.leaf.kind in (bool, int)
        ]
        groups = [whole, *([i] for i in whole if len(whole) > 1)]
        for chosen in groups if whole and not version.is_called else ():
            trials = itertools.product([int, float], repeat=len(chosen))
            if all(self._suits(version, dict(zip(chosen, kinds, strict=True))) for kinds in trials):
                return [
                    f.with_leaf(object, high=_limit(f)) if i in chosen else f
                    for i, f in enumerate(forms)
                ]
        return forms

    def _suits(self, version: Version, kinds: dict[int, type]) -> bool:
        forms = list(version.arguments)
        for i, kind in kinds.items():
            forms[i] = general(forms[i].with_leaf(kind), _limit(forms[i]))
        earlier = self.versions, set(self.tolerances)
        try:
            other = self._written(None, version.for_arguments(forms))
        except APLError:
            return False
        finally:
            self.versions, self.tolerances = earlier
        return list(map(_identity, other.words)) == list(map(_identity, version.words))


def _limit(form: Form) -> float:
    return INT64 if form.leaf.kind is bool else form.leaf.high


def _identity(word: str) -> object:
    return word.version if isinstance(word, Callee) else word


def _at_any_time(form: Form) -> Form:
    """A global that functions change may have grown without limit since an earlier call."""
    return general(form, math.inf)


def _as_parameter(f: Routine, name: str, form: Form) -> Form:
    """Arrays that are passed together, to be taken apart, need not have the same shape."""
    for step in f.contents if form.item and form.rank == 1 else ():
        match step:
            case steps.Unpack(_, steps.Read(_, whole)) if whole == name:
                pass
            case steps.Apply(_, steps.Primitive(_, ap.pick), [_, steps.Read(_, whole)]):
                pass
            case _:
                continue
        if whole == name:
            return general(holding(form.element, form.shape, listed=True))
    return general(form)


def _note_ending(version: Version, forms: dict[str, Form]) -> None:
    """Keep what a version gives. Only lengths that its arguments have mean anything to a caller."""
    own = {n for form in version.arguments for n in form.axes}
    if result := forms.pop(RESULT, None):
        result = result.with_dims(lambda n: n if isinstance(n, int) or n in own else None)
        before = version.result
        version.result = widened(join([before, result]), before) if before else result
    version.changes = {
        n: form if n in SETTINGS else _at_any_time(form) for n, form in forms.items()
    }
