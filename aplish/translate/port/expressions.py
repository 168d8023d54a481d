"""Steps as Python expressions over `aplish`."""

from abc import abstractmethod

import aplish as ap

from ..emit.code import (
    ATOM,
    COMPARE,
    LAMBDA,
    POWER,
    PRODUCT,
    SUM,
    UNARY,
    WALRUS,
    Code,
    Statement,
    call,
    code,
    commas,
    compound,
    from_line,
    quoted,
    simple,
)
from ..ir import steps
from ..ir.flow import Routine
from ..ir.scopes import IMPLICIT
from ..ir.steps import Function, Step
from ..parse.names import is_temporary
from .ordering import OrderedWriter

PRECEDENCE = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "**": POWER}
WIDEST_JOIN = 80  # columns of the arguments of `joined`
WIDEST_LAMBDA = 60  # a wider body is written as a `def`
WIDEST_REPEATED = 19  # a wider argument is given a name, and not written twice


class ExpressionWriter(OrderedWriter):
    """Writes the expressions of one function, and notes what they need from `aplish`."""

    @abstractmethod
    def definition(self, f: Routine) -> Statement:
        """The `def` of a function or an operator."""

    def array(self, step: Step) -> Code:
        """Code for `step` that is sure to give an Array."""
        written = self.value(step)
        source: object = step.function if isinstance(step, steps.Apply) else step
        source = source.routine if isinstance(source, steps.Anonymous) else source
        if isinstance(source, steps.Read | steps.Defined | Routine) and source.name in self.unsure:
            return self.call_aplish("array", written)  # to raise the VALUE ERROR here
        return self.as_array(written)

    def value(self, step: Step) -> Code:
        match step:
            case steps.Constant(_, str(text)):
                return Code((quoted(text),), literal=True)
            case steps.Constant(_, number):
                digits = repr(number)
                return Code((digits,), UNARY if digits[0] == "-" else ATOM, literal=True)
            case steps.Read(_, name):
                return (self.arguments.get(name) or code(self.names[name])).of(step)
            case steps.Field(_, record, name):
                return self.call_aplish("field", self.value(record), quoted(name)).of(step)
            case steps.ReadSetting(_, name):
                return code(self.use("quad"), ".", name[1:])
            case steps.NameClass(_, name):
                return self.call_aplish("name_class", code("lambda: ", self.names[name]))
            case steps.Strand(_, items):
                listed = commas(self.narrowed(self.in_any_order(items)))
                return Code(("[", listed, "]"), ATOM, step, literal=True)
            case steps.Index(_, array, indices):
                subject, *written = self.narrowed(self.in_any_order([array, *indices]))
                return _indexed(self.as_array(subject), written).of(step)
            case steps.Places():
                return self.call_aplish("places", *map(self.value, step.operands[::-1]))
            case steps.Apply():
                return self.application(step).of(step)
            case steps.Define() | steps.NameFunction():
                self.before.append(self.naming(step))
                return code(self.names[step.name])
            case steps.Fail(_, error):  # as the condition of an :If, whose arms are still shown
                self.before.append(simple(self.raising(error)))
                return code("...")
        assert isinstance(step, steps.Use)
        return self.inline_assignment(step)

    def raising(self, error: ap.APLError) -> Code:
        return code(
            "raise ", self.call_aplish("APLError", quoted(error.name), quoted(error.reason))
        )

    def application(self, step: steps.Apply) -> Code:
        if len(chain := _catenated(step)) > 2 and not self.context.is_stepwise:
            return self.joined(self.in_any_order(chain))
        f, written = step.function, self.operands(step)
        arguments = [written[argument] for argument in step.arguments]
        f = f.function if isinstance(f, steps.Prepared) else f
        if self.context.dialect.is_dyalog:
            # `a g⍨ b` is written as `b g a`. `g⍨ b` is `b g b`, if b is a name or a constant.
            commuted = _commuted(f)
            if commuted and (len(arguments) == 2 or _is_leaf(step.arguments[0])):
                f, arguments = commuted, [arguments[-1], arguments[0]]
            if isinstance(f, steps.Primitive) and f.function is ap.same:
                return arguments[0]  # the ⊢ of `f⍣2⊢x` only separates an operand from an argument
        if isinstance(f, steps.Lambda):
            return self.in_line(f, step.arguments, arguments)
        if isinstance(f, steps.Along):
            name = self.function(f.primitive, written).of(f)
            return call(name, *self.narrowed(arguments, name.width), _axis(written[f.axis]))
        if isinstance(f, steps.Primitive) and (symbol := f.function.spec.infix):
            sign = code(symbol.removesuffix("x")).of(f)
            return self.infix(sign, symbol, self.narrowed(arguments))
        callee = self.function(f, written).of(f).at_least(ATOM)
        return call(callee, *self.narrowed(arguments, callee.width))

    def joined(self, arrays: list[Code]) -> Code:
        """`a,b,c`. If that is too wide, those on the right are joined first."""
        *rest, last = arrays
        right = [last]
        for array in reversed(rest):
            if right[1:] and commas([array, *right]).width > WIDEST_JOIN:
                right = [self.named(self.joined(right))]
            right.insert(0, array)
        return self.call_aplish("joined" if right[2:] else "catenate", *self.narrowed(right))

    def operands(self, step: Step) -> dict[Step, Code]:
        operands = step.operands[::-1]
        return dict(zip(operands, self.in_any_order(operands), strict=True))

    def in_line(self, f: steps.Lambda, given: list[Step], written: list[Code]) -> Code:
        """The body of a Lambda that is called where it stands, with its arguments put in."""
        changes = self.effects(f.steps[-1], *given).writes
        arguments = {}
        for name, step, argument in reversed(list(zip(f.parameters, given, written, strict=True))):
            uses = sum(isinstance(s, steps.Read) and s.name == name for s in f.steps)
            is_short = _is_leaf(step) and argument.width <= WIDEST_REPEATED
            is_safe = isinstance(step, steps.Constant) or all(map(is_temporary, changes))
            is_put_in = is_safe and (is_short or uses == 1)
            arguments[name] = argument if is_put_in else self.named(argument)
        outer, self.arguments = self.arguments, arguments
        self.has_effects |= bool(changes)
        body = self.value(f.steps[-1])
        self.arguments = outer
        return body

    def as_callable(self, f: steps.Lambda) -> Code:
        """A `lambda`, or else the name of a `def` if the body needs statements."""
        names = [self.names.get(name, "_" * (i + 1)) for i, name in enumerate(f.parameters)]
        outer = self.before, self.arguments
        self.before, self.arguments = [], {}
        self.has_effects |= bool(self.effects(f.steps[-1]).writes)
        body, inside = self.array(f.steps[-1]), self.before
        self.before, self.arguments = outer
        if not inside and (body.width < WIDEST_LAMBDA or self.context.is_stepwise):
            return code("lambda ", commas(names), ": ", body, precedence=LAMBDA)
        name = self.temporary("f")
        lines = from_line(f.span.line, [*inside, simple("return ", body)])
        self.before.append(compound("def ", call(name, *names), body=lines))
        return code(name)

    def naming(self, step: steps.Define | steps.NameFunction) -> Statement:
        """The statement that gives a function its name."""
        if isinstance(step, steps.Define):
            return self.definition(step.routine)
        f = self.function(step.function, self.operands(step))
        is_derived = f.render([]).endswith(")")  # as `reduce(plus)` is, and a plain name is not
        if is_derived and not self.f.name:  # Python may call it from outside
            f = self.call_aplish("as_dyalog", f)
        return simple(self.names[step.name], " = ", f)

    def infix(self, sign: Code, symbol: str, arguments: list[Code]) -> Code:
        if len(arguments) == 1:
            return code(sign, self.as_array(arguments[0]).at_least(UNARY), precedence=UNARY)
        left, right = arguments
        left = self.as_array(left) if right.literal else left
        level = PRECEDENCE.get(symbol, COMPARE)
        groups_from_left = level not in (COMPARE, POWER)
        left = left.at_least(level if groups_from_left else level + 1)
        right = right.at_least(UNARY if level == POWER else level + 1)
        return code(left, " ", sign, " ", right, precedence=level)

    def function(self, f: Function | Step, written: dict[Step, Code]) -> Code:
        """A function as a Python callable. `written` has its axes and array operands."""
        match f:
            case steps.Primitive(_, function):
                return code(self.use(function.spec.name))
            case steps.Defined(_, name):
                return code(self.names[name])
            case steps.Anonymous(_, routine):
                self.before.append(self.definition(routine))
                return code(self.names[routine.name])
            case steps.Lambda():
                return self.as_callable(f)
            case steps.Prepared(_, _, function):
                return self.function(function, written)
            case steps.Ambivalent():
                ways = [self.function(g, written) for g in self.context.usage.needed(f)]
                return self.call_aplish("ambivalent", *ways) if ways[1:] else ways[0]
            case steps.DerivedBy(_, operator, operands):
                given = [self.as_array(self.function(operand, written)) for operand in operands]
                return call(self.function(operator, written), *given)
            case steps.Along(_, primitive, axis):
                return self.call_aplish("along", self.function(primitive, written), written[axis])
            case steps.Derived(_, operator, operands, axis):
                axes = [_axis(written[axis])] if axis else []
                given = [self.function(operand, written) for operand in operands]
                return self.call_aplish(operator.spec.name, *given, *axes)
        assert isinstance(f, Step)
        return written[f]

    def inline_assignment(self, step: steps.Use) -> Code:
        """An assignment or an output whose value is used, as in `1+a←2`."""
        if isinstance(step, steps.Assign) and is_temporary(step.name):
            self.before.append(simple(self.assignment(step)))
            return code(self.names[step.name])
        value = self.array(step.value)
        if isinstance(step, steps.Assign):
            return code(self.names[step.name], " := ", value.at_least(LAMBDA), precedence=WALRUS)
        if isinstance(step, steps.Print):
            return self.call_aplish("show", value)
        value = self.named(value)
        self.before.append(simple(self.assignment(step, value)))
        return value

    def assignment(self, step: steps.Use, written: Code | None = None) -> Code:
        """An assignment as a statement. `written` is its value, if that has been evaluated."""
        value = step.value
        match step:
            case steps.Assign():
                names = [self.names[step.name]]
                while isinstance(value, steps.Assign):
                    names.append(self.names[value.name])
                    value = value.value
                return code(" = ".join(names), " = ", self.array(value).at_least(LAMBDA)).of(step)
            case steps.AssignField(record=record, name=name):
                if written:
                    owner = self.value(record)
                else:
                    owner, written = self.in_any_order([record, value])
                return self.call_aplish("set_field", owner, quoted(name), written).of(step)
            case steps.AssignSetting(name=name):
                written = written or self.value(value)
                return code(self.use("quad"), f".{name[1:]} = ", written.at_least(LAMBDA))
            case steps.Unpack(names=names):
                items = self.call_aplish("unpack", written or self.value(value), str(len(names)))
                return code(commas(self.names[name] for name in names), " = ", items.of(step))
            case steps.AssignIndexed() | steps.Amend():
                return self.selective(step, written)
        is_call = isinstance(value, steps.Apply)
        return self.call_aplish("show", self.array(value) if is_call else self.value(value))

    def selective(self, step: steps.AssignIndexed | steps.Amend, written: Code | None) -> Code:
        """An assignment to part of a variable: `v[i]←x` or `(2↑v)←x`."""
        effects = self.effects(*step.operands[1:])
        if step.name in effects.writes:
            raise step.span.refusal("a selection that changes its own variable")
        effects.reads.update(IMPLICIT, [step.name])
        if written is None:
            written = self.value(step.value)
            if self.effects(step.value).conflicts_with(effects):
                written = self.named(written)
        name = self.names[step.name]
        if isinstance(step, steps.AssignIndexed):
            places = self.call_aplish("places", name)
            arguments = [_indexed(places, self.in_any_order(step.indices)), written]
        else:
            new = self.call_aplish("enclose", written) if step.opens else written
            depth = [self.value(step.depth)] if step.depth else []
            arguments = [self.value(step.selection), new, *depth]
        return code(name, " = ", self.call_aplish("amend", name, *arguments).of(step))


def _is_leaf(step: Step) -> bool:
    return isinstance(step, steps.Read | steps.Constant)


def _catenated(step: Step) -> list[Step]:
    """The arrays of `a,b,c`."""
    match step:
        case steps.Apply(_, steps.Primitive(_, function), [left, right]) if function is ap.catenate:
            return [left, *_catenated(right)]
    return [step]


def _commuted(f: Function) -> Function | None:
    """The `g` of `g⍨`. Dyalog is written with many, only to spare parentheses."""
    match f:
        case steps.Derived(_, operator, [Function() as g]) if operator is ap.commute:
            return None if isinstance(g, steps.Lambda | steps.Prepared) else g
    return None


def _indexed(subject: Code, indices: list[Code]) -> Code:
    return code(subject.at_least(ATOM), "[", commas(indices), "]")


def _axis(axis: Code) -> Code:
    return code("axis=", axis.at_least(LAMBDA))
