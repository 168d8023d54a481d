"""What a statement does, as small steps in APL's order of evaluation.

    z←2×+/v     Read v,  Apply +/,  Constant 2,  Apply ×,  Assign z

A step holds the earlier steps whose results it takes, and no result is taken twice. So the last
step of a statement is also the root of a tree: the runner goes down the list, and a writer of
nested expressions goes down the tree. Steps are told apart by identity.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, TypeGuard

from ...core.errors import APLError
from ..dialects.dialect import EITHER
from ..read.source import Span
from ..record import Record

if TYPE_CHECKING:  # steps and flow are one recursive type: a step can define a Routine
    from .flow import Routine

# These operators pass on the result of one of their operands, so that it is shy if the operand's
# is. The number says which operand that is, counting only the functions.
RESULT_OPERAND = {
    "each": 0, "outer": 0, "commute": 0, "beside": 0, "bind": 0, "atop": 0, "over": 0,
    "behind": 1, "iterate": 0, "until": 0,
}  # fmt: skip


class Step(Record):
    span: Span

    @property
    def operands(self) -> list[Step]:
        """The steps whose results this one takes, in the order in which they run."""
        return []

    @property
    def caret(self) -> Span:
        """The place to blame if the step fails."""
        return self.span

    @property
    def assigned(self) -> list[str]:
        """The names that the step gives a value."""
        if isinstance(self, SetsOneName):
            return [self.name]
        return self.names if isinstance(self, Unpack) else []


class Function(Record):
    """What an Apply calls. Its valence is settled: `-` is either `negative` or `minus`."""

    span: Span

    def components(self) -> Sequence[Component]:
        """The functions and arrays that this function is made of, from right to left."""
        return []

    def parts(self) -> Iterator[Component]:
        """This function, and the components of it and of the functions in it."""
        yield self
        for component in self.components():
            yield from component.parts() if isinstance(component, Function) else [component]


Component = Function | Step  # of a function: another function, or an array


def in_order(last: Step) -> list[Step]:
    """All the steps that `last` needs, in the order in which they run, and then `last`."""
    found, todo = [], [last]
    while todo:
        found.append(todo.pop())
        todo += found[-1].operands
    return found[::-1]


def within(steps: list[Step]) -> Iterator[Step | Function]:
    """The steps, the functions that they apply, and the same in each Lambda and Junction."""
    for step in steps:
        yield step
        if isinstance(step, Junction):
            yield from within(step.second)
        elif isinstance(step, Apply | NameFunction):
            for part in step.function.parts():
                if isinstance(part, Function):
                    yield part
                if isinstance(part, Lambda):
                    yield from within(part.steps)


def taken_by(step: Step) -> list[Step]:
    """The steps whose results go to `step`: its operands, and the last of each Lambda in it."""
    inner = step.function.parts() if isinstance(step, Apply) else ()
    return [*step.operands, *(part.steps[-1] for part in inner if isinstance(part, Lambda))]


def is_argument(step: Step) -> TypeGuard[Read]:
    """Whether `step` reads ⍺ or ⍵."""
    return isinstance(step, Read) and step.name in ("⍺", "⍵")


def applied(span: Span, function: Any, *arguments: Step) -> Step:
    """A call of a primitive that the text implies but does not spell, such as ≡ for a :Case."""
    return Apply(span, Primitive(span, function, is_implied=True), list(arguments))


def may_be_shy(step: Step) -> bool:
    """Whether the result of `step` comes from a defined function, which may not want it printed."""
    return isinstance(result_source_of(step), Defined | Anonymous | Lambda | DerivedBy)


def result_source_of(step: Step) -> Function | None:
    """The `result_source` of the function that `step` applies, if it applies one."""
    return result_source(step.function) if isinstance(step, Apply) else None


def result_source(f: Function) -> Function:
    """The function that gives `f` its result: `g` for `g¨` or `g∘h`, and `f` itself for most."""
    match f:
        case Prepared(function=inner) | Ambivalent(monadic=inner):
            return result_source(inner)
        case Derived(_, operator, [_, Constant(_, 0)]) if operator.spec.name == "iterate":
            return f  # g⍣0 never calls g
        case Derived(_, operator, operands) if operator.spec.name in RESULT_OPERAND:
            functions = [g for g in operands if isinstance(g, Function)]
            return result_source(functions[RESULT_OPERAND[operator.spec.name]])
    return f


def is_constant(step: Step) -> bool:
    return all(isinstance(part, Constant | Strand) for part in in_order(step))


def copied(constant: Step) -> Step:
    """The same constant again, since no result is taken twice."""
    if isinstance(constant, Strand):
        return Strand(constant.span, [copied(item) for item in constant.items])
    return copy(constant)


def _present(*steps: Step | None) -> list[Step]:
    return [step for step in steps if step]


# Functions


class Primitive(Function):
    function: Any  # from aplish; its `spec` is the declaration
    # Whether the translator has put it in, so that `span` is not its glyph.
    is_implied: bool = False


class Defined(Function):
    """The listing's function of this name."""

    name: str
    valence: int = EITHER  # how many arguments it is given here


class Anonymous(Function):
    """A `{…}` that needs statements, and a scope of its own."""

    routine: Routine
    valence: int = EITHER


class Lambda(Function):
    """A `{…}` of one expression, or a train. Its value is the result of its last step."""

    parameters: list[str]  # ⍵, or ⍺ and ⍵
    steps: list[Step]


class Derived(Function):
    """A primitive operator with its operands, such as `+/[1]`."""

    operator: Any  # from aplish; its `spec` is the declaration
    operands: list[Component]  # a Step is an array operand
    axis: Step | None = None

    def components(self) -> Sequence[Component]:
        return [*_present(self.axis), *self.operands[::-1]]


class DerivedBy(Function):
    """A defined operator with its operands."""

    operator: Function  # Defined or Anonymous; its Routine has `operands`
    operands: list[Component]

    def components(self) -> Sequence[Component]:
        return [*self.operands[::-1], self.operator]


class Ambivalent(Function):
    """A function that is named or passed on, and so may be called in either way."""

    monadic: Function
    dyadic: Function

    def components(self) -> Sequence[Component]:
        return self.dyadic, self.monadic


class Prepared(Function):
    """`function`, after assignments that it reads: in `((a+1)×⊢)`, `a+1` is assigned first."""

    assignments: list[Step]
    function: Function

    def components(self) -> Sequence[Component]:
        return *self.assignments, self.function


class Along(Function):
    """A primitive with an axis."""

    primitive: Primitive
    axis: Step

    def components(self) -> Sequence[Component]:
        return self.axis, self.primitive


# Steps that give an array


class Constant(Step):
    value: float | str


class Read(Step):
    name: str


class ReadSetting(Step):
    name: str  # such as ⎕IO


class NameClass(Step):
    """`⎕NC 'name'`."""

    name: str
    is_function: bool


class Field(Step):
    """`record.name`. For `record.(a b)`, the name is "a b"."""

    record: Step
    name: str

    @property
    def operands(self) -> list[Step]:
        return [self.record]


class Strand(Step):
    items: list[Step]

    @property
    def operands(self) -> list[Step]:
        return self.items[::-1]


class Index(Step):
    array: Step
    indices: list[Step | None]  # None takes the whole axis
    bracket: Span
    scatters: bool = False  # whether a nested index is allowed, as in Dyalog

    @property
    def operands(self) -> list[Step]:
        return _present(*self.indices[::-1], self.array)

    @property
    def caret(self) -> Span:
        return self.bracket


class Apply(Step):
    function: Function
    arguments: list[Step]  # none, the right one, or the left and the right

    @property
    def operands(self) -> list[Step]:
        inside = [part for part in self.function.parts() if isinstance(part, Step)]
        return [*self.arguments[-1:], *inside, *self.arguments[:-1]]

    @property
    def caret(self) -> Span:
        return self.function.span


class Places(Step):
    """A variable with each item replaced by its number, down to `depth` levels of nesting.

    `(2↑v)←x` applies `2↑` to the Places of `v`, to learn which items to change.
    """

    array: Read
    depth: Step | None  # None is 1

    @property
    def operands(self) -> list[Step]:
        return _present(self.depth, self.array)


# Steps that do something with a value, and pass it on


class Use(Step):
    value: Step

    @property
    def operands(self) -> list[Step]:
        return [self.value]


class Show(Use):
    """A statement that assigns nothing prints its value, if it has one."""


class Print(Use):
    """`⎕←value`."""


class Assign(Use):
    name: str


class AssignSetting(Use):
    name: str  # such as ⎕IO


class AssignField(Use):
    """`record.name←value`."""

    record: Step
    name: str

    @property
    def operands(self) -> list[Step]:
        return [self.value, self.record]


class Unpack(Use):
    """`(a b)←value`."""

    names: list[str]


class AssignIndexed(Use):
    """`name[i;j]←value`."""

    name: str
    indices: list[Step | None]
    bracket: Span
    scatters: bool = False  # as in Index

    @property
    def operands(self) -> list[Step]:
        return _present(self.value, *self.indices[::-1])

    @property
    def caret(self) -> Span:
        return self.bracket


class Amend(Use):
    """`(2↑name)←value`: put the value in the Places that `selection` keeps."""

    name: str
    selection: Step
    depth: Step | None  # as in its Places
    opens: bool  # whether it selects an item itself, as `(2⊃v)←x` does; then `x` is enclosed

    @property
    def operands(self) -> list[Step]:
        return _present(self.value, self.selection, self.depth)


class Define(Step):
    """Give a name to a function. It has no result."""

    name: str
    routine: Routine


class NameFunction(Step):
    """`sum←+/`: give a name to a function that needs no Routine. It has no result."""

    name: str
    function: Function

    @property
    def operands(self) -> list[Step]:
        return [part for part in self.function.parts() if isinstance(part, Step)]


class Fail(Step):
    """Stands for what could not be translated, and raises `error` if it is reached."""

    error: APLError


# Steps for the flow of control. Choose, GoTo and Chosen serve a computed branch, such as
# `→(a,b)[i]`. They use a hidden variable that each call has: the number of the next line to run.


class Test(Use):
    """A condition as a Python bool. The span is that of the whole branch."""

    any_item: bool = False  # whether any item that is 1 will do; otherwise it must be one number
    taken_if: bool = True  # the result on which APL's branch is taken: False for `→c↓L`
    strict: bool = False  # whether the number must be 0 or 1, as in a guard or an :If
    keyword: str = ""  # such as :If, if it is in a control structure
    absorbs_not: bool = False  # whether a ~ was left out of the steps, and `taken_if` turned round


class Junction(Step):
    """`:AndIf` or `:OrIf`, as a Python bool. The `second` test is run only if it matters."""

    word: str  # "and" or "or"
    first: Step
    second: list[Step]

    @property
    def operands(self) -> list[Step]:
        return [self.first]


class Absent(Step):
    """Whether the left argument was left out, as a Python bool."""

    name: str


class IsFunction(Step):
    """Whether an operand is a function, as a Python bool."""

    name: str


class Loop(Use):
    """The head of a For, which gives `name` each item of the value."""

    name: str


class Choose(Use):
    """Set the next line to the first item of the value, or to `otherwise` if it is empty."""

    otherwise: float | None = None


class GoTo(Step):
    """Set the next line."""

    number: float


class Chosen(Step):
    """Whether the next line is `number`, as a Python bool. With no number, whether there is any."""

    number: int | None = None


SetsOneName = Assign | AssignSetting | AssignIndexed | Amend | Loop | Define | NameFunction
