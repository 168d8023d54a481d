"""The compiler that is used unless a run is watched or `plain`.

It writes the same steps, but lets values be light (see `fast.light`), and tries each primitive's
light form first. `r` holds the answer of a light form, which is None if it has declined.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import aplish as ap

from ...core.scalars import SMALL_WHOLE
from ...fast.constructors import SAFE_INTEGER
from ...fast.native import calls, dispatch, in_place, operators, statements
from ...fast.native.items import items_of
from ...fast.native.values import READY, to_native
from ..ir import flow, steps
from ..ir.flow import Routine
from ..ir.scopes import OPERANDS, Effects, Scopes, direct_effects
from ..ir.steps import Function, Step
from .compiler import Compiler
from .runner import Machine, identifier

ON_INTEGERS = {  # Python's own operators, which are written in line
    ap.plus: "+", ap.minus: "-", ap.times: "*", ap.equal: "==", ap.not_equal: "!=",
    ap.less: "<", ap.less_equal: "<=", ap.greater: ">", ap.greater_equal: ">=",
}  # fmt: skip
SLOTS = 8  # the results, t0 to t7, that are forgotten before an indexed assignment


class NativeCompiler(Compiler):
    def __init__(self, scopes: Scopes, machine: Machine) -> None:
        super().__init__(scopes, machine)
        self.unchecked: frozenset[Step] = frozenset()  # the Reads that may give a draft
        self.integers: dict[str, str] = {}  # the constants that are, as Python's literals

    def literal(self, value: ap.Array) -> str:
        name = self.constant(x := to_native(value))
        if type(x) is int:
            self.integers[name] = f"({x})"
        return name

    def checked(self, value: str) -> str:
        """`value`, but not a draft or NO_VALUE."""
        is_ready = f"{self.constant(type)}({value}) in {self.constant(READY)}"
        return f"({value} if {is_ready} else {self.call(statements.settled, value)})"

    def either(self, quick: str, slow: str) -> str:
        return f"(r if (r := {quick}) is not None else {slow})"

    def results(self, statement: list[Step]) -> dict[Step, str]:
        self.unchecked = frozenset(read for step in statement for read in _last_reads(step))
        return super().results(statement)

    def piece(self, piece: flow.Flow) -> None:
        """Try to change a variable in place, and else run the statement as it stands."""
        last = piece.steps[-1] if isinstance(piece, flow.Do) else None
        change, given = _change_in_place(last)
        needed = [step for operand in given for step in steps.in_order(operand)]
        effects = direct_effects(steps.within(needed))
        if not last or not change or effects.calls or effects.writes:  # which cannot be run twice
            super().piece(piece)
            return
        held, name = self.results(needed), identifier(last.assigned[0])
        attempt = self.call(change, name, *[held[operand] for operand in given])
        with self.inside(f"if (r := {attempt}) is not None:", last):
            self.write(f"{name} = r")
        with self.inside("else:"):
            super().piece(piece)

    def finisher(self, f: Routine, hidden: list[str]) -> Callable[..., Any]:
        effects = self.scopes.outside[f.name]
        is_pure = _changes_nothing(effects) and f.name not in effects.calls and not f.operands
        name, stack, names = f.title or "the function", self.machine.stack, self.machine.namespace
        return lambda body: calls.function(body, name, stack, hidden, names, is_pure)

    def kept(self, name: str) -> str:
        return self.call(statements.frozen, name)

    def items(self, value: str) -> str:
        return self.call(items_of, self.call(ap.array, value))

    def value(self, step: Step, taken: dict[Step, str]) -> str:
        match step:
            case steps.Read(_, name) if step in self.unchecked:
                return identifier(name)
            case steps.Strand(_, items):
                return self.call(statements.strand, *[taken[item] for item in items])
            case steps.Index(_, array, indices):
                given = [taken[array], *(taken[i] if i else "None" for i in indices)]
                at = in_place.at if len(indices) == 1 and indices[0] else in_place.at_each
                slow = self.call(statements.indexed, str(step.scatters), *given)
                return self.either(self.call(at, *given), slow)
            case steps.Apply(_, function, arguments) if arguments:
                return self.applied(function, [taken[a] for a in arguments], taken)
            case steps.Test(_, value, any_item):
                check = ap.truth if step.strict else ap.holds if any_item else statements.is_true
                x = taken[value]
                tested = self.call(statements.test, x, self.constant(check))
                return f"({x} is True or {x} is not False and {tested})"
            case steps.Choose(_, value, otherwise):
                return f"line = {self.call(statements.branch, taken[value], str(otherwise))}"
            case steps.ReadSetting() | steps.NameClass():
                return self.call(to_native, super().value(step, taken))
        return super().value(step, taken)

    def applied(self, f: Function, given: list[str], taken: dict[Step, str]) -> str:
        if (fixed := _fixed(f)) is not None:
            slow = self.call(operators.fallback(fixed), *given)
            quick = operators.stand_in(fixed)
            general = self.either(self.call(quick, *given), slow) if quick else slow
            return self.on_integers(fixed, given, general) if fixed in ON_INTEGERS else general
        if isinstance(f, steps.Derived) and not f.axis:
            operands = self.operands(f, taken)
            slow = self.call(dispatch.slowly, self.call(f.operator, *operands), *given)
            quick = operators.OPERATORS.get(f.operator.__name__)
            return self.either(self.call(quick, *operands, *given), slow) if quick else slow
        function = self.call(operators.for_native_values, self.function(f, taken))
        return f"{function}({', '.join(given)})"

    def on_integers(self, f: Any, given: list[str], general: str) -> str:
        kind, integer = self.constant(type), self.constant(int)
        tests = [f"{kind}({x}) is {integer}" for x in given if x not in self.integers]
        result = f" {ON_INTEGERS[f]} ".join(self.integers.get(x, x) for x in given)
        if f in (ap.plus, ap.minus, ap.times):
            limit = (
                SMALL_WHOLE if self.machine.namespace["__dialect__"] == "dyalog" else SAFE_INTEGER
            )
            tests, result = [*tests, f"{-limit} < (r := {result}) < {limit}"], "r"
        return f"({result} if {' and '.join(tests) or True} else {general})"

    def function(self, f: Function | Step, taken: dict[Step, str]) -> str:
        if isinstance(f, Function) and (fixed := _fixed(f)) is not None:
            return self.constant(fixed)
        name = super().function(f, taken)
        if isinstance(f, steps.Lambda):
            effects = self.scopes.effects(steps.within(f.steps))
            self.write(f"{name}.has_no_effects = {_changes_nothing(effects)}")
        return name

    def entry(self, parameters: list[str]) -> list[str]:
        return [f"{name} = {self.call(to_native, name)}" for name in parameters]

    def use(self, step: steps.Use, taken: dict[Step, str]) -> str:
        value = taken[step.value]
        match step:
            case steps.Assign(_, steps.Apply(_, function), name) if _fixed(function):
                return f"{identifier(name)} = {value}"
            case steps.Unpack(names=names):
                items = self.call(statements.unpacked, value, str(len(names)))
                return f"{', '.join(map(identifier, names))}, = {items}"
            case steps.AssignIndexed(name=name, indices=indices):
                given = [identifier(name), value, *(taken[i] if i else "None" for i in indices)]
                slow = self.call(statements.amended, str(step.scatters), *given)
                change = self.either(self.call(in_place.amended, *given), slow)
                return f"{identifier(name)} = {change}"
        return super().use(step, taken)

    def step(self, step: Step, taken: dict[Step, str], target: str) -> list[str]:
        lines = super().step(step, taken, target)
        if not isinstance(step, steps.AssignIndexed):
            return lines
        # A result that has been used must not keep a draft from changing in place.
        used = {f"t{i}" for i in range(int(target[1:]), SLOTS)} - set(taken.values())
        return [" = ".join([*used, "r", "None"]), *lines]


def _fixed(f: Function | Step) -> Any:
    """The function of aplish that `f` is, if that is known before the run."""
    match f:
        case steps.Primitive(_, function):
            return function
        case steps.Along(_, primitive, steps.Constant(_, axis)):
            return ap.along(primitive.function, axis)
        case steps.Derived(_, operator, operands, None):
            given = list(map(_fixed, operands))
            return operator(*given) if all(g is not None for g in given) else None
    return None


def _last_reads(step: Step) -> Iterator[Step]:
    """The Reads just before a primitive or an index. It settles a draft itself, if it must."""
    if isinstance(step, steps.Index) or (isinstance(step, steps.Apply) and _fixed(step.function)):
        for operand in reversed(step.operands):
            if not isinstance(operand, steps.Read | steps.Constant):
                break
            yield operand


def _change_in_place(step: Step | None) -> tuple[Any, list[Step]]:
    """For `(i⊃v)←x` and `v[i]+←x`: what makes the change, and the steps that it is given."""
    match step:
        case steps.Amend(_, new, _, steps.Apply(_, f, [path, steps.Places()])):
            if _fixed(f) is ap.pick:
                return statements.picked_into, [new, path]
        case steps.Assign(_, steps.Apply(_, steps.Derived(_, ap.modify, [f, where]), [_, new])):
            match _fixed(f), where:
                case g, steps.Index(_, steps.Places(), indices) if g and all(indices):
                    if g.spec.kernel and (quick := operators.stand_in(g)):
                        return partial(statements.modified, quick), [new, *filter(None, indices)]
    return None, []


def _changes_nothing(effects: Effects) -> bool:
    return not effects.writes and OPERANDS not in effects.calls
