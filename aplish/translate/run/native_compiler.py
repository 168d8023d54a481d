"""The compiler that is used unless a run has an observer, or is under `plain`.

It writes the same steps as `Compiler`, but holds small values as native ones (see `fast.native`),
and tries the native form of each function first. `⌽v` becomes, in effect,

    t0 = r if (r := native_reverse(v)) is not None else reverse(v)

since a native form gives None to decline.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import aplish as ap

from ...core.dyalog import SMALL_WHOLE
from ...fast.bounds import SAFE_INTEGER
from ...fast.native import calls, dispatch, in_place, operators, statements
from ...fast.native.items import items_of
from ...fast.native.values import READY, NativeForm, to_native
from ..ir import flow, steps
from ..ir.flow import Routine
from ..ir.scopes import OPERANDS, Effects, Scopes, direct_effects
from ..ir.steps import Function, Step
from .compiler import Compiler, ResultNames
from .runner import Machine, identifier

ON_INTEGERS = {  # Python's own operators, which are written in line
    ap.plus: "+", ap.minus: "-", ap.times: "*", ap.equal: "==", ap.not_equal: "!=",
    ap.less: "<", ap.less_equal: "<=", ap.greater: ">", ap.greater_equal: ">=",
}  # fmt: skip
RESULTS_CLEARED = 8  # t0 to t7 are set to None before an indexed assignment


class NativeCompiler(Compiler):
    def __init__(self, scopes: Scopes, machine: Machine) -> None:
        super().__init__(scopes, machine)
        self.unchecked_reads: set[Step] = set()  # those that may give a Mutable
        self.integer_literals: dict[str, str] = {}  # by the name of the constant: "k3" is "(1)"

    def literal(self, value: ap.Array) -> str:
        x = to_native(value)
        name = self.constant(x)
        if type(x) is int:
            self.integer_literals[name] = f"({x})"
        return name

    def checked(self, value: str) -> str:
        """`value`, with a Mutable turned into an Array, and NO_VALUE refused."""
        is_ready = f"{self.constant(type)}({value}) in {self.constant(READY)}"
        return f"({value} if {is_ready} else {self.call(statements.checked_value, value)})"

    def first_answer(self, quick: NativeForm | None, given: list[str], slow: str) -> str:
        """A call of `quick`, or `slow` if that declines or there is none."""
        if not quick:
            return slow
        return f"(r if (r := {self.call(quick, *given)}) is not None else {slow})"

    def results(self, statement: list[Step]) -> ResultNames:
        self.unchecked_reads = {read for step in statement for read in _reads_just_before(step)}
        return super().results(statement)

    def piece(self, piece: flow.Flow) -> None:
        """Try to change a variable in place, and else run the statement as it stands."""
        last = piece.steps[-1] if isinstance(piece, flow.Do) else None
        change, given = _change_in_place(last)
        needed = [step for operand in given for step in steps.in_order(operand)]
        effects = direct_effects(steps.within(needed))
        # If the attempt declines, the steps that it needed run again, so they must have no effects.
        if not last or not change or effects.calls or effects.writes:
            super().piece(piece)
            return
        held = self.results(needed)
        name = identifier(last.assigned[0])
        attempt = self.call(change, name, *[held[operand] for operand in given])
        with self.inside(f"if (r := {attempt}) is not None:", last):
            self.write(f"{name} = r")
        with self.inside("else:"):
            super().piece(piece)

    def finisher(self, f: Routine, hidden: list[str]) -> Callable[..., Any]:
        effects = self.scopes.outside[f.name]
        is_pure = _changes_nothing(effects) and f.name not in effects.calls and not f.operands
        name = f.title or "the function"
        stack, names = self.machine.stack, self.machine.namespace
        return lambda body: calls.function(body, name, stack, hidden, names, is_pure)

    def captured(self, name: str) -> str:
        return self.call(statements.frozen, name)

    def items(self, value: str) -> str:
        return self.call(items_of, self.call(ap.array, value))

    def value(self, step: Step, taken: ResultNames) -> str:
        match step:
            case steps.Read(_, name) if step in self.unchecked_reads:
                return identifier(name)
            case steps.Strand(_, items):
                return self.call(statements.strand, *[taken[item] for item in items])
            case steps.Index(_, array, indices):
                given = [taken[array], *(taken[i] if i else "None" for i in indices)]
                at = in_place.at if len(indices) == 1 and indices[0] else in_place.at_indices
                slow = self.call(statements.indexed, str(step.scatters), *given)
                return self.first_answer(at, given, slow)
            case steps.Apply(_, function, arguments) if arguments:
                return self.application(function, [taken[a] for a in arguments], taken)
            case steps.Test(_, value, any_item):
                check = ap.truth if step.strict else ap.holds if any_item else statements.is_true
                x = taken[value]
                tested = self.call(statements.test, x, self.constant(check))
                return f"({x} is True or {x} is not False and {tested})"
            case steps.Choose(_, value, otherwise):
                return f"line = {self.call(statements.branch, taken[value], str(otherwise))}"
            case steps.ReadSetting() | steps.NameClass() | steps.Field():
                return self.call(to_native, super().value(step, taken))
        return super().value(step, taken)

    def application(self, f: Function, given: list[str], taken: ResultNames) -> str:
        if known := _known_function(f):
            slow = self.call(operators.fallback(known), *given)
            general = self.first_answer(operators.native_form(known), given, slow)
            return self.on_integers(known, given, general) if known in ON_INTEGERS else general
        if isinstance(f, steps.Derived) and not f.axis:
            operands = self.operands(f, taken)
            slow = self.call(dispatch.call_on_arrays, self.call(f.operator, *operands), *given)
            quick = operators.OPERATORS.get(f.operator.__name__)
            return self.first_answer(quick, operands + given, slow)
        function = self.call(operators.for_native_values, self.function(f, taken))
        return f"{function}({', '.join(given)})"

    def on_integers(self, f: Any, given: list[str], general: str) -> str:
        """Python's own operator, if it is given integers and its result fits; else `general`."""
        kind, integer = self.constant(type), self.constant(int)
        tests = [f"{kind}({x}) is {integer}" for x in given if x not in self.integer_literals]
        result = f" {ON_INTEGERS[f]} ".join(self.integer_literals.get(x, x) for x in given)
        if f in (ap.plus, ap.minus, ap.times):
            is_dyalog = self.machine.namespace["__dialect__"] == "dyalog"
            limit = SMALL_WHOLE if is_dyalog else SAFE_INTEGER
            tests.append(f"{-limit} < (r := {result}) < {limit}")
            result = "r"
        return f"({result} if {' and '.join(tests) or True} else {general})"

    def function(self, f: Function | Step, taken: ResultNames) -> str:
        if known := _known_function(f):
            return self.constant(known)
        name = super().function(f, taken)
        if isinstance(f, steps.Lambda):
            effects = self.scopes.effects(steps.within(f.steps))
            self.write(f"{name}.has_no_effects = {_changes_nothing(effects)}")
        return name

    def lambda_prologue(self, parameters: list[str]) -> list[str]:
        return [f"{name} = {self.call(to_native, name)}" for name in parameters]

    def use(self, step: steps.Use, taken: ResultNames) -> str:
        value = taken[step.value]
        match step:
            case steps.Assign(_, steps.Apply(_, function), name) if _known_function(function):
                return f"{identifier(name)} = {value}"
            case steps.Unpack(names=names):
                items = self.call(statements.unpacked, value, str(len(names)))
                return f"{', '.join(map(identifier, names))}, = {items}"
            case steps.AssignIndexed(name=name, indices=indices):
                given = [identifier(name), value, *(taken[i] if i else "None" for i in indices)]
                slow = self.call(statements.amended, str(step.scatters), *given)
                change = self.first_answer(in_place.amended, given, slow)
                return f"{identifier(name)} = {change}"
        return super().use(step, taken)

    def step(self, step: Step, taken: ResultNames, target: str) -> list[str]:
        lines = super().step(step, taken, target)
        if not isinstance(step, steps.AssignIndexed):
            return lines
        # An old result may still hold data that the variable lent, and so force a copy of it.
        used = {f"t{i}" for i in range(int(target[1:]), RESULTS_CLEARED)} - set(taken.values())
        return [" = ".join([*used, "r", "None"]), *lines]


def _known_function(f: Function | Step) -> Any:
    """The function of aplish that `f` is, if that is known before the run."""
    match f:
        case steps.Primitive(_, function):
            return function
        case steps.Along(_, primitive, steps.Constant(_, axis)):
            return ap.along(primitive.function, axis)
        case steps.Derived(_, operator, operands, None):
            given = list(map(_known_function, operands))
            return operator(*given) if all(given) else None
    return None


def _reads_just_before(step: Step) -> Iterator[Step]:
    """The variables that an index or a known function is given, with no other step between.

    Nothing can change those before they are used, so a Mutable need not be turned into an Array.
    """
    if isinstance(step, steps.Index) or (
        isinstance(step, steps.Apply) and _known_function(step.function)
    ):
        for operand in reversed(step.operands):
            if not isinstance(operand, steps.Read | steps.Constant):
                break
            yield operand


def _change_in_place(step: Step | None) -> tuple[Any, list[Step]]:
    """For `(i⊃v)←x` and `v[i]+←x`: what makes the change, and the steps that it is given."""
    match step:
        case steps.Amend(_, new, _, steps.Apply(_, f, [path, steps.Places()])):
            if _known_function(f) is ap.pick:
                return statements.picked_into, [new, path]
        case steps.Assign(_, steps.Apply(_, steps.Derived(_, ap.modify, [f, where]), [_, new])):
            match _known_function(f), where:
                case g, steps.Index(_, steps.Places(), indices) if g and all(indices):
                    if g.spec.kernel and (quick := operators.native_form(g)):
                        return partial(statements.modified, quick), [new, *filter(None, indices)]
    return None, []


def _changes_nothing(effects: Effects) -> bool:
    return not effects.writes and OPERANDS not in effects.calls
