"""Calls of the user's functions, and the order of their effects.

An expression's Python is put together first, and runs only when its statement does. So when a call
may change a variable, as `g` may in `(g 1)+a`, whatever has read the variable is computed first,
into a temporary.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import aplish as ap

from ...emit.code import code
from ...ir import steps
from ...ir.flow import Routine
from ...ir.scopes import FIELDS
from ...ir.steps import Function, Step
from ...parse.names import is_temporary
from ..converting import with_strings
from ..known.conditions import is_idiomatic
from ..known.forms import NOTHING, Dim, Form, general, holding, join, unmeasured
from ..known.program_names import Bindings, Operand, reads_of
from ..known.state import SETTINGS, at_any_time
from ..known.templates import mentions, words
from ..known.values import Fails, Refused, Value, as_python, comma_list, tuple_of, view
from .argument_checks import is_within_limit
from .expressions import Expressions, Results, insist_on_ranks
from .scope import FunctionScope
from .versions import Version, VersionName, parameters, refusals_in, versions_called, words_in

# The operators whose rules call an operand in APL's order, and as often as APL does.
IN_ORDER = {
    ap.each, ap.outer, ap.reduce, ap.commute, ap.iterate, ap.until, ap.bind, ap.beside, ap.atop,
}  # fmt: skip


class Calls(Expressions):
    """`root` is the statement's last step. Nothing follows it, so its operand needs no name."""

    def __init__(self, scope: FunctionScope, root: Step | None = None) -> None:
        assert scope.state
        self.scope, self.root, self.symbols = scope, root, scope.symbols
        super().__init__(scope.state, self.symbols, scope.taken, scope.module.seen)
        self.bindings, self.from_zero = scope.bindings, scope.from_zero
        self.repeated: dict[steps.Apply, Value] = {}  # calls with effects, in a comprehension
        self.is_shy = False  # whether the result of the last call is not printed

    def read(self, name: str) -> Value:
        if any(name in self.writes(call.function) for call in self.repeated):
            raise Refused("an operand that reads a name and changes it")
        variable, conversions = self.state.variables.get(name), self.scope.conversions
        if variable and variable.form.blurred and not conversions.may_blur:
            variable = variable._replace(form=variable.form.sharpened())
            self.state.variables[name] = variable
        if variable:
            conversions.learn(variable)
        return self.variable(name)

    def call(self, f: Function, taken: Results) -> Callable[..., Value]:
        called = f.operator if isinstance(f, steps.DerivedBy) else f
        assert isinstance(called, steps.Defined | steps.Anonymous)
        name = called.name if isinstance(called, steps.Defined) else called.routine.name
        routine = self.symbols.routine(name)
        bindings = self.bindings if routine is self.scope.f else ()
        arrays = {}
        if isinstance(f, steps.DerivedBy):
            given = list(zip(routine.operands, f.operands, strict=True))
            bindings = tuple((n, self._bound(g)) for n, g in given if isinstance(g, Function))
            arrays = {n: taken[operand] for n, operand in given if isinstance(operand, Step)}
        elif routine.operands:  # ∇ in an operator
            arrays = {n: self.read(n) for n in routine.operands if n in self.state.variables}
        else:  # a dfn inside an operator sees its operands
            calls = self.symbols.scopes.outside[routine.name].calls
            bindings = tuple((n, g) for n, g in self.bindings if n in calls)
        return lambda *given: self._call_of(routine, given, bindings, arrays)

    def _bound(self, f: Function) -> Operand:
        """`f` as an operand. `⍺⍺` stays the same one, or `⍺⍺ ∇∇ ⍵` would need endless versions."""
        own_operand = dict(self.bindings).get(f.name) if isinstance(f, steps.Defined) else None
        return own_operand or Operand(f, self.bindings)

    def _call_of(
        self,
        f: Routine,
        arguments: Sequence[Value],
        bindings: Bindings,
        operands: dict[str, Value],
    ) -> Value:
        """`operands` are a defined operator's arrays, and `bindings` its functions."""
        arguments = arguments[-1:] if f.ignores_left else arguments
        pairs = zip(parameters(f, len(arguments)), arguments, strict=False)
        arguments = [self._as_argument(f, name, x) for name, x in pairs]
        reads, writes, _ = self.symbols.effects(f, bindings)
        if FIELDS in reads:
            self.insist_on_field_order(*arguments)
        passed = {name: self.read(name) for name in sorted(reads) if self.scope.must_pass(name)}
        passed |= {name: as_python(value) for name, value in operands.items()}
        insist_on_ranks(*passed.values())
        forms = {name: unmeasured(value.form) for name, value in passed.items()}
        version = self.version_for(f, [x.form for x in arguments], bindings, forms)
        version.is_called, self.is_shy = True, version.is_shy
        lengths: dict[Dim, Dim] = {}  # the caller's, for each that the parameters have
        for parameter, x in zip(version.arguments, arguments, strict=True):
            if x.regular and parameter.regular:
                lengths |= dict(zip(parameter.axes, x.form.axes, strict=True))
        assert version.result
        form = version.result.with_dims(lambda n: n if isinstance(n, int) else lengths.get(n))
        name = VersionName(self.names[f.name])
        name.version = version
        given = [*arguments, *passed.values()]
        shares = frozenset(version.outside).union(version.changes, *(x.shares for x in given))
        if version.changes or FIELDS in writes:
            self.state.disown(shares)
        result = view(form, "{}({})", code(name), comma_list(given))
        if version in self.scope.module.unfinished:
            result = result.computed_as(version, *arguments)
        return replace(result, python=True) if form.scalar else replace(result, shares=shares)

    def _as_argument(self, f: Routine, name: str, x: Value) -> Value:
        """`x` as `f` takes it. If `f` only shares it out, as in `a b←⍺`, a tuple will do."""
        reads = set(reads_of(name, f))
        unpacked = {step.value for step in f.contents if isinstance(step, steps.Unpack)}
        if x.items and len(x.items) > 1 and x.rank == 1 and reads and reads <= unpacked:
            form = Form(x.shape, parts=tuple(item.form for item in x.items))
            return replace(x.as_form(form), core=tuple_of(x.items))
        return with_strings(self, as_python(x) if is_idiomatic() and x.kind is int else x)

    def version_for(
        self, f: Routine, arguments: list[Form], bindings: Bindings, passed: dict[str, Form]
    ) -> Version:
        """The version of `f` for these arguments, and for the variables `passed` after them."""
        if len(arguments) > len(f.arguments) + f.ignores_left:
            raise Refused("a call with too many arguments")
        named = f.locals.union(passed) - {"⍺", "⍵"}  # those two are still spelled as the caller's
        spelled = [self.names[name] for name in named if name in self.names]
        if len(set(spelled)) < len(spelled):
            raise Refused("an operand that reads a name which its operator also has")
        reads, writes, _ = self.symbols.effects(f, bindings)
        used = {*reads, *writes, *SETTINGS} & self.state.variables.keys() - passed.keys()
        outside = {name: self._as_global(name) for name in sorted(used)}
        pairs = zip(parameters(f, len(arguments)), arguments, strict=True)
        wanted = Version(f, bindings, [_as_parameter(f, *pair) for pair in pairs], passed, outside)
        is_small = all(map(is_within_limit, arguments))
        may_limit = is_small and not self.symbols.recurses(f, bindings)
        version = self.scope.module.version(wanted, may_limit)
        if version.result is None:
            if refusals := refusals_in(version.words):
                raise refusals[0].error
            raise Fails("RecursionError", "the call never returns")
        # Take into the state what the call does to globals.
        self.state.disown(outside)
        for name, form in version.changes.items():
            before = self.state.variables.get(name) if self.inline else None
            self.state.set(name, join([form, before.form]) if before else form)
            if before and name in reads:  # the next item's call must find what this one did
                after = self.state.variables[name]
                if after.form.either or not after.form.covers(form):
                    raise Refused(f"an operand that changes the kind or rank of {self.names[name]}")
                self.scope.conversions.learn(before._replace(form=after.form))
        return version

    def _as_global(self, name: str) -> Form:
        if name in SETTINGS:
            return self.state.variables[name].form
        form = self.read(name).form
        return at_any_time(form) if name in self.symbols.changing else unmeasured(form)

    # Effects

    def writes(self, f: Function) -> set[str]:
        found = self.symbols.of_function(f, self.bindings).writes
        return {name for name in found if not is_temporary(name)}

    def application(self, step: steps.Apply, taken: Results) -> Value:
        """A call with effects is a statement of its own, so that it runs once, and in its turn."""
        writes = self.writes(step.function)
        if not writes:
            return super().application(step, taken)
        is_plain = isinstance(step.function, steps.Primitive | steps.Defined | steps.Anonymous)
        self.make_way(writes)
        if not is_plain:  # it may change its own arguments before it has done with them
            taken = {operand: self._apart_from(writes, value) for operand, value in taken.items()}
        if self.is_dyalog and isinstance(step.function, steps.Derived):
            taken = taken | {x: self._not_empty(taken[x]) for x in step.arguments}
        self._insist_on_order(step.function)
        earlier = len(self.before)
        result = super().application(step, taken)
        written = "".join([*words_in(self.statements()[earlier:]), result.text])
        self.forget(writes)
        if self.inline:
            if is_plain:
                self.repeated[step] = result
            return result
        repeated, self.repeated = list(self.repeated.values()), {}
        are_nested = all(inner.text in outer.text for inner, outer in pairwise(repeated))
        if not are_nested or any(written.count(call.text) != 1 for call in repeated):
            raise Refused("an operand with more than one effect")
        is_last = step is self.root or (self.root and self.root.operands == [step])
        if result.form == NOTHING or (is_last and result.size != 0):
            return result
        is_random = isinstance(step.function, steps.Primitive) and "⎕RL" in writes
        return self.kept(result, "drawn" if is_random else "result")

    def _not_empty(self, x: Value) -> Value:
        for axis in range(x.rank):
            x = self.insist_on_items(x, axis, "on no items, Dyalog still calls the function once")
        return x

    def _insist_on_order(self, f: Function) -> None:
        """Refuse an operand with effects, if its operator's rule may reorder or repeat calls."""
        while isinstance(f, steps.Derived) and f.operator in IN_ORDER:
            functions = [g for g in f.operands if isinstance(g, Function) and self.writes(g)]
            if len(functions) != 1:
                break
            f = functions[0]
        if isinstance(f, steps.Derived):
            raise Refused(f"{f.operator.spec.title} of a function with effects")

    def insist_on_field_order(self, *taken: Value) -> None:
        """A field is to be read. In an operand, any call that changes one must be in `taken`."""
        for step, call in self.repeated.items():
            if FIELDS in self.writes(step.function) and not any(call.text in x.text for x in taken):
                raise Refused("an operand that reads a record and changes one")

    def make_way(self, names: Iterable[str]) -> None:
        """These variables are about to change. Compute now each waiting result that needs them."""
        self.waiting = {step: self._apart_from(names, v) for step, v in self.waiting.items()}

    def _apart_from(self, names: Iterable[str], value: Value) -> Value:
        """`value`, in a form that a change to these variables cannot reach."""
        self.state.disown(value.shares.intersection(names))
        callees = versions_called(words(value.code))
        read_by_calls = {name for version in callees for name in version.outside}
        is_named = any(mentions(value.text, self.names.get(name, "")) for name in names)
        reads_field = FIELDS in names and value.step and FIELDS in self._reads(value.step)
        if is_named or reads_field or read_by_calls.intersection(names):
            if self.inline:
                raise Refused("an operand that reads a name and changes it")
            return self.kept(value, "old")
        return value.without_history()

    def _reads(self, last: Step) -> set[str]:
        return self.symbols.scopes.effects(steps.within(steps.in_order(last))).reads

    def forget(self, names: Iterable[str]) -> None:
        """Drop what was known of these variables, which have changed."""
        self.open_checks, self.recipes = {}, {}
        if FIELDS in names:
            self.state.facts = frozenset()
        for name in names:
            self.state.forget_facts_about(self.names.get(name, ""))


def _as_parameter(f: Routine, name: str, form: Form) -> Form:
    """The form to write a parameter for.

    If `f` takes the argument apart, as in `(a b)←x` or `1⊃x`, then its items are separate things.
    They need not have the same shape, even if the example's do.
    """
    for step in f.contents if form.item and form.rank == 1 else ():
        match step:
            case steps.Unpack(_, whole) | steps.Apply(_, steps.Primitive(_, ap.pick), [_, whole]):
                if isinstance(whole, steps.Read) and whole.name == name:
                    return general(holding(form.element, form.shape, listed=True))
    return general(form)
