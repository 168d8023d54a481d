"""The steps of one statement as values, in APL's order."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

import aplish as ap

from ....core.arrays import Array
from ...emit.code import code, quoted
from ...ir import steps
from ...ir.steps import Function, Step
from ...parse.names import is_temporary
from ...read.source import Span
from ..applying import OneAtATime, apply, arguments_of
from ..context import Context
from ..converting import Blurred, split
from ..known.conditions import now_writing
from ..known.forms import NOTHING, TRUTH, Form, Length
from ..known.program_names import Bindings, Operand, SymbolTable
from ..known.state import State
from ..known.values import (
    Applied,
    Fails,
    Refused,
    Value,
    apl_error,
    array_of,
    constant,
    new,
    written_out,
)
from ..known.verbs import Rule, Verb
from ..patterns import step_as_idiom
from ..rules.indexing import indexed
from ..rules.logic import OPPOSITES

MOST_CHARACTERS = 60  # characters of Python, past which a part of a statement is given a name
MOST_WEIGHT = 60  # a form of greater `weight` is taken to be growing without end

Results = dict[Step, Value]  # the value of each of some steps


@contextmanager
def located(span: Span) -> Iterator[None]:
    """Turn a refusal into a NONCE ERROR, with its caret at `span`."""
    now_writing(span.line)
    try:
        yield
    except Refused as refused:
        what = str(refused)
        # A rule may use another, as Key does Disclose. The user is told of what they wrote.
        if (title := re.match(r"[\w -]+ \((.)\)", what)) and title[1] not in span.text:
            what = what.replace(title[0], span.text)
        raise span.error("NONCE", f"{what} cannot be written in NumPy") from None
    except Fails as failure:
        failure.span = failure.span or span
        raise


class Expressions(Context, ABC):
    """Says what each step gives. A subclass says what variables and the user's functions do."""

    def __init__(
        self, state: State, symbols: SymbolTable, taken: set[str], seen: Mapping[Step, Array]
    ) -> None:
        super().__init__(state, symbols, taken)
        self.seen = seen
        self.waiting: Results = {}  # results that no step has taken yet
        self.bindings: Bindings = ()  # the operands, in a defined operator
        self.parameters: dict[str, Value] = {}  # of the {…} that is being written in place

    @abstractmethod
    def call(self, f: Function, taken: Results) -> Callable[..., Value]:
        """What writes a call of the user's function or operator, given its arguments."""

    @abstractmethod
    def writes(self, f: Function) -> set[str]:
        """The names that a call of `f` may change."""

    @abstractmethod
    def use(self, step: steps.Use) -> Value:
        """An assignment or an output, whose value is passed on."""

    def value(self, step: Step) -> Value:
        with located(step.caret):
            if isinstance(step, steps.Assign) and self.parameters and is_temporary(step.name):
                result = self.parameters[step.name] = self.shared(self.value(step.value))
            else:
                result = self.use(step) if isinstance(step, steps.Use) else self.evaluate(step)
            if result.form.weight > MOST_WEIGHT and result.items is None:
                raise Refused("a value that keeps growing in rank or depth")
        seen = None if result.each_axes or step.assigned else self.seen.get(step)
        return replace(result.marked(step), seen=seen)

    def operands(self, wanted: Sequence[Step]) -> Results:
        """The values of these steps. They wait together, since a later one may have effects."""
        for operand in wanted:
            value = self.value(operand)
            if value.form == NOTHING:
                raise Fails("ValueError", f"{operand.span.text} has no result")
            is_long = len(value.text) > MOST_CHARACTERS and self.folds_constants
            is_one_array = value.regular and not (value.items or value.each_axes)
            self.waiting[operand] = self.shared(value) if is_long and is_one_array else value
        return {operand: self.waiting.pop(operand) for operand in wanted}

    def evaluate(self, step: Step) -> Value:
        if result := step_as_idiom(self, step, self.value):
            return result
        taken = self.operands(step.operands)
        is_primitive = isinstance(step, steps.Apply) and isinstance(step.function, steps.Primitive)
        if not (is_primitive or isinstance(step, steps.Index)):
            insist_on_ranks(*taken.values())
        self.expected = self.seen.get(step)
        match step:
            case steps.Constant(_, value):
                return written_out(ap.array(value))
            case steps.Read(_, name):
                return self.parameters.get(name) or self.read(name)
            case steps.ReadSetting(_, "⎕RL"):
                return self.kept(new(Form((), int, 1, 2**31), "RL", python=True))
            case steps.ReadSetting(_, name) if name in self.state.variables:
                return constant(self.setting(name))
            case steps.NameClass(_, name, is_function):
                return constant(3 if is_function else self.name_class(name))
            case steps.Strand(_, items):
                return array_of([taken[item] for item in items])
            case steps.Index():
                return self.index(
                    taken[step.array], [taken[i] if i else None for i in step.indices]
                )
            case steps.Apply():
                return self.application(step, taken)
            case steps.Fail(_, error):
                raise error
        raise Refused(step.span.text)

    def read(self, name: str) -> Value:
        return self.variable(name)

    def variable(self, name: str) -> Value:
        """A variable's value. Its unknown lengths are named, so that two reads agree on them."""
        if name not in self.state.variables:
            raise Fails("NameError", f"{self.names[name]} has no value")
        variable = self.state.variables[name]
        form = variable.form.named()
        if (form.scalar or form.bare) and form.kind is int and not form.equals:
            form = replace(form, equals=Length())
        self.state.variables[name] = variable._replace(form=form)
        value = Value(form, code(self.names[name]), offset=int(name in self.from_zero))
        if form.bare:
            return array_of([replace(value, form=replace(form, shape=(), bare=False), python=True)])
        if form.scalar or form.blurred:
            return replace(value, python=True)
        return replace(value, shares=frozenset([name]))

    def name_class(self, name: str) -> int:
        if name in self.state.variables and self.state.variables[name].may_be_unset:
            raise Refused("⎕NC of a name that only some paths set")
        found = self.parameters.get(name) or self.state.variables.get(name)
        classes = {9 if form.is_record else 2 for form in found.form.choices} if found else {0}
        if len(classes) > 1:
            raise Refused("⎕NC of a name that is a record on only some paths")
        return classes.pop()

    def index(self, x: Value, given: list[Value | None]) -> Value:
        """`x[i;j]`. It goes through `apply`, which deals with forms that depend on the path."""

        def write(w: Context, x: Value, *indices: Value) -> Value:
            rest = iter(indices)
            return indexed(w, x, [index and next(rest) for index in given])

        return apply(self, Verb(None, own=Rule(write, ragged=True)), x, *filter(None, given))

    def application(self, step: steps.Apply, taken: Results) -> Value:
        return apply(self, self.verb(step.function, taken), *(taken[a] for a in step.arguments))

    def verb(self, f: Function, taken: Results) -> Verb:
        match f:
            case steps.Primitive(_, function):
                return Verb(function)
            case steps.Along(_, primitive, axis):
                return Verb(primitive.function, axis=self.axes(taken[axis]))
            case steps.Derived(_, operator, operands, axis):
                given = (taken[o] if isinstance(o, Step) else self.verb(o, taken) for o in operands)
                return Verb(operator, tuple(given), self.axes(taken[axis]) if axis else None)
            case steps.Prepared(_, _, function):
                return self.verb(function, taken)
            case steps.Ambivalent():
                both = self.verb(f.monadic, taken), self.verb(f.dyadic, taken)
                return _own(
                    lambda *given: apply(self, both[len(given) - 1], *given), all_at_once=True
                )
            case steps.Lambda():
                return self._in_place(f)
            case steps.Defined(_, name) if operand := dict(self.bindings).get(name):
                return self._operand(operand)
        return _own(self.call(f, taken), all_at_once=False)

    def _operand(self, operand: Operand) -> Verb:
        """The function that a defined operator was given as `⍺⍺` or `⍵⍵`."""
        inner = [part for part in operand.function.parts() if isinstance(part, Step)]
        if not all(map(steps.is_constant, inner)):
            raise Refused("a function operand with an array in it that is computed")
        outer, self.bindings = self.bindings, operand.bindings
        try:
            return self.verb(operand.function, self.operands(inner))
        finally:
            self.bindings = outer

    def axes(self, axis: Value) -> tuple[float, ...]:
        return tuple(number - self.origin for number in self.fixed(axis))

    def _in_place(self, f: steps.Lambda) -> Verb:
        """A `{…}` of one expression needs no function: its arguments go where ⍺ and ⍵ stand."""
        reads = [part.name for part in steps.within(f.steps) if isinstance(part, steps.Read)]
        around, bindings = dict(self.parameters), self.bindings  # of the {…}s that enclose it
        free = set(reads) - set(f.parameters)
        if any(x.each_axes for name, x in around.items() if name in free):
            raise OneAtATime

        def write(*arguments: Value) -> Value:
            outer = self.parameters, self.waiting, self.bindings, self.expected
            self.parameters, self.waiting, self.bindings = dict(around), {}, bindings
            try:
                for name, value in zip(f.parameters[::-1], arguments[::-1], strict=False):
                    self.parameters[name] = self.shared(value) if reads.count(name) > 1 else value
                return self.value(f.steps[-1])
            finally:
                self.parameters, self.waiting, self.bindings, self.expected = outer

        return _own(write, all_at_once=not self.writes(f))

    def truth(self, step: Step, negated: bool) -> Value:
        """A condition as Python tests it. Some are settled by the way the function is called."""
        match step:
            case steps.Absent(_, name):
                return constant((name not in self.state.variables) != negated)
            case steps.IsFunction(_, name):
                return constant((name in dict(self.bindings)) != negated)
            case steps.Junction(_, word, first, second):
                one = self.truth(first, negated=False)
                if one.literal is not None and bool(one.literal) == (word == "or"):
                    truth = one
                elif isinstance(failure := second[0], steps.Fail):
                    reason = code(quoted(f"{failure.error.name}: {failure.error.reason}"))
                    truth = new(TRUTH, f"{{}} {word} fail({{}})", one, reason)
                else:
                    other = self.inside(lambda: self.truth(second[-1], negated=False))
                    truth = new(TRUTH, f"{{}} {word} {{}}", one, other)
            case steps.Test():
                value = self.value(step.value)
                with located(step.span):
                    if value.form.either:
                        truth = split(self, lambda decided: self._holds(decided, step), value)
                    else:
                        truth = self._holds(value, step)
        return (self._opposite(truth) if negated else truth).marked(step)

    def _holds(self, value: Value, step: steps.Test) -> Value:
        if not value.simple or value.kind is str:
            raise apl_error("DOMAIN")
        if value.size == 1:
            return self.items(value)[0]
        return new(TRUTH, "{}.any()" if step.any_item else "{}.item()", value)

    def _opposite(self, truth: Value) -> Value:
        """`a >= b` for `a < b`, `b` for `not b`, and otherwise `not …`."""
        for function, opposite in OPPOSITES.items():
            if (sides := arguments_of(truth, function)) and not any(side.rank for side in sides):
                result = apply(self, opposite, *sides)
                return result.marked(truth.step) if truth.step else result
        if inner := arguments_of(truth, ap.not_):
            return inner[0]
        if truth.literal is not None:
            return constant(not truth.literal)
        return replace(new(TRUTH, "not {}", truth), made=Applied(Verb(ap.not_), (truth,)))


def insist_on_ranks(*values: Value) -> None:
    """It matters here whether a number is a scalar or a vector, so none may be blurred."""
    if any(value.form.blurred for value in values):
        raise Blurred


def _own(write: Callable[..., Value], all_at_once: bool) -> Verb:
    """A Verb that is not one of aplish's, and that accepts arguments of any form."""
    own = Rule(lambda w, *arguments: write(*arguments), all_at_once, ragged=True, undecided=True)
    return Verb(None, own=own)
