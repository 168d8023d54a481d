"""Writes the Python that the runner executes: one statement for each step, in APL's order.

Nobody reads this Python. `z←2×+/v` becomes, in outline:

    t0 = k1(v_v)           Read v
    t0 = k2(k3)(t0)        Apply +/
    t0 = k5(k4, t0)        Apply ×, to the constant 2
    v_z = k1(t0)           Assign z

Results wait on a stack of locals, t0, t1 and so on. Whatever else the code needs, such as an array
or a primitive, is a constant of the function, k0, k1 and so on. Every APL name starts with `v_`,
so no name here can clash with one. Each line remembers its step, for the caret of an error.

`native_compiler` overrides some methods, to hold small values as Python's own.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import aplish as ap

from ..emit.flow_writer import FlowWalker, body_with_exit
from ..ir import flow, steps
from ..ir.flow import Flow, Routine
from ..ir.scopes import Scopes, direct_effects
from ..ir.steps import Function, Step
from .runner import (
    FAILURES,
    Compiled,
    Machine,
    identifier,
    keeping_shyness,
    located,
    raiser,
    returns_defined_result,
    watched,
)

ResultNames = dict[Step, str]  # the Python name that holds each step's result


class Compiler(FlowWalker[None]):
    """Compiles one piece of the lines outside functions. A function is a `def` where it stands."""

    def __init__(self, scopes: Scopes, machine: Machine) -> None:
        self.scopes = scopes
        self.machine = machine
        self.observer = machine.observer
        self.constants: dict[int, tuple[str, Any]] = {}  # each one's name and value, by its id
        self.lines: list[str] = []
        self.steps: dict[int, Step] = {}  # by the number of its line of Python
        self.indent = ""
        self.f: Routine | None = None  # whose body is being written
        self.tail_calls: set[Flow] = set()  # its Returns that can go round a loop instead
        self.last_calls: set[Step] = set()  # the calls whose result is printed unless it is shy
        self.shy = f"{self.constant(machine.shy)}[0]"  # whether the last call's result was shy

    def run(self, piece: Flow) -> Any:
        """Compile and run `piece`. Give the value that it returns, if it is a Return."""
        assigned = direct_effects(flow.contents_of([piece])).writes
        with self.inside("def make(constants):"):
            self.define("run", [], _declared("global", assigned), [piece])
            names, values = zip(*self.constants.values(), strict=True)
            self.write(f"{', '.join(names)}, = constants")
            self.write("return run")
        made: dict[str, Any] = {}
        exec(compile("\n".join(self.lines), "<apl>", "exec"), self.machine.namespace, made)
        run = made["make"](values)
        return run()

    # Functions

    def routine(self, f: Routine) -> str:
        """Write a function or an operator, and give the name that holds it."""
        name = identifier(f.name) if f.is_braces else f"f{len(self.lines)}"
        if f.errors:
            return self.constant(raiser(f.errors[0]))
        outer = self.f, self.tail_calls
        self.f = f
        self.tail_calls = set() if self.observer else set(_tail_calls(f, f.body))
        if f.operands:
            with self.inside(f"def {name}({', '.join(map(identifier, f.operands))}):"):
                self.function_of(f, identifier(f.derived))
                self.write(f"return {identifier(f.derived)}")
        else:
            self.function_of(f, name)
        self.f, self.tail_calls = outer
        return name

    def function_of(self, f: Routine, name: str) -> None:
        """Write the `def` of the function `f`, or of the function that the operator `f` derives."""
        scopes = self.scopes
        shadowed = scopes.shadowed(f)
        settings = [name for name in scopes.own[f].writes if name[0] == "⎕"]
        start = _declared("global", [*scopes.globals_set(f), *settings])
        start += _declared("nonlocal", scopes.nonlocals_set(f))
        valence = len(f.arguments) + f.ignores_left
        parameters = ["a0", "a1"][2 - valence :]
        given = zip(reversed(f.arguments), reversed(parameters), strict=False)
        start += [f"{identifier(argument)} = {parameter}" for argument, parameter in given]
        for label, number in scopes.labels_read(f).items():
            start.append(f"{identifier(label)} = {self.literal(ap.array(number))}")
        if f.result and f.result not in f.arguments:
            start.append(f"{identifier(f.result)} = {self.constant(ap.NO_VALUE)}")
        if f.captured:
            parameters += [
                "*",
                *(f"{key}={self.captured(key)}" for key in map(identifier, f.captured)),
            ]
        body = [*f.body, flow.Return()]
        if self.tail_calls:
            body = [flow.While([], False, body)]
        self.define(name, parameters, start, body)
        hidden = [*(name for name in shadowed if name[0] == "⎕"), *map(identifier, shadowed)]
        self.write(f"{name} = {self.call(self.finisher(f, hidden), name)}")

    def finisher(self, f: Routine, hidden: list[str]) -> Callable[..., Any]:
        """The decorator for the `def` of `f`. A call of `f` hides the globals in `hidden`."""
        observer = self.observer

        def finish(body: Compiled) -> Compiled:
            body.__name__ = f.title or "the function"
            function = ap.function(shadows=" ".join(hidden))(body)
            return watched(function, f, observer) if observer else function

        return finish

    def define(self, name: str, parameters: list[str], start: list[str], body: list[Flow]) -> None:
        """Write a `def` that turns each failure into APL's report of it."""
        with self.inside(f"def {name}({', '.join(parameters)}):"):
            for line in start:
                self.write(line)
            self.nested("try:", body)
            with self.inside(f"except {self.constant(FAILURES)} as failure:"):
                report = self.call(located, "failure", self.constant(self.steps))
                self.write(f"raise {report} from None")

    # Lines and expressions of Python

    @contextmanager
    def inside(self, head: str, step: Step | None = None) -> Iterator[None]:
        """Write `head`, and indent under it all that is written meanwhile."""
        self.write(head, step)
        self.indent += " "
        self.write("pass")
        yield
        self.indent = self.indent[:-1]

    def write(self, line: str, step: Step | None = None) -> None:
        self.lines.append(self.indent + line)
        if step:
            self.steps[len(self.lines)] = step

    def constant(self, value: Any) -> str:
        """The name by which the code can reach a Python object."""
        return self.constants.setdefault(id(value), (f"k{len(self.constants)}", value))[0]

    def call(self, function: Any, *arguments: str) -> str:
        return f"{self.constant(function)}({', '.join(arguments)})"

    def literal(self, value: ap.Array) -> str:
        return self.constant(value)

    def checked(self, value: str) -> str:
        """`value`, which must be an array."""
        return self.call(ap.array, value)

    def captured(self, name: str) -> str:
        """The array or function in a variable, as it is now."""
        return name

    def items(self, value: str) -> str:
        """What a :For goes through."""
        return f"{self.checked(value)}.items()"

    def lambda_prologue(self, parameters: list[str]) -> list[str]:
        """The first lines of a Lambda."""
        return []

    # Flow

    def block(self, block: list[Flow]) -> None:
        for piece in block:
            if piece.jump and self.observer:
                self.write(self.call(self.observer.jumping, self.constant(piece.jump)))
            self.piece(piece)

    def nested(self, head: str, block: list[Flow]) -> None:
        with self.inside(head):
            self.block(block)

    def do(self, piece: flow.Do) -> None:
        last = piece.steps[-1]
        if isinstance(last, steps.Show) and steps.may_be_shy(last.value):
            self.last_calls.add(last.value)
        self.statement(piece.steps)

    def return_(self, piece: flow.Return) -> None:
        f = self.f
        last = piece.steps[-1] if piece.steps else None
        if f and piece in self.tail_calls and isinstance(last, steps.Apply):
            held = self.results(piece.steps[:-1])
            values = [self.checked(held[argument]) for argument in last.arguments]
            arguments = [self.constant(ap.NO_VALUE), *values]  # a monadic call leaves ⍺ unset
            for name, value in zip(reversed(f.arguments), reversed(arguments), strict=False):
                self.write(f"{identifier(name)} = {value}", last)
            self.write("continue")
        elif last and steps.may_be_shy(last):  # the callee says whether the result is shy
            self.last_calls.add(last)
            self.write(f"return {self.statement(piece.steps)}")
        else:
            named_result = identifier(f.result) if f and f.result else ""
            result = self.statement(piece.steps) if last else named_result
            self.write(f"{self.shy} = {piece.is_shy or bool(f and f.is_shy)}")
            self.write(f"return {result}")

    def if_(self, piece: flow.If) -> None:
        match piece.otherwise:
            case [flow.If()]:
                self.else_ifs(piece)
            case otherwise:
                self.then(piece)
                self.nested("else:", otherwise)

    def then(self, piece: flow.If) -> None:
        """Write the test and the first arm."""
        test = self.statement(piece.steps)
        self.nested(f"if {'not ' if piece.negated else ''}{test}:", piece.then)

    def else_ifs(self, first: flow.If) -> None:
        """A test takes several lines, so it cannot follow `elif`.

        To nest each arm in the last one's `else` would meet Python's limit on indentation. So the
        arms stand side by side, and a flag says whether none has been taken yet.
        """
        untaken = f"u{len(self.lines)}"
        self.write(f"{untaken} = True")
        rest: list[Flow] = [first]
        while len(rest) == 1 and isinstance(arm := rest[0], flow.If):
            with self.inside(f"if {untaken}:"):
                self.then(arm)
                self.write(f" {untaken} = False")  # indented, to be the last line of the arm
            rest = arm.otherwise
        self.nested(f"if {untaken}:", rest)

    def while_(self, piece: flow.While) -> None:
        with self.inside("while True:"):
            self.announce_pass(piece)
            self.block(body_with_exit(piece))

    def for_(self, piece: flow.For) -> None:
        *before, head = piece.steps
        name = identifier(head.assigned[0])
        with self.inside(f"for {name} in {self.items(self.statement(before))}:", head):
            self.announce_pass(piece)
            self.announce(head, [name])
            self.block(piece.body)

    def try_(self, piece: flow.Try) -> None:
        self.nested("try:", piece.body)
        last = piece.steps[-1]  # the numbers of the errors: a name, or constants
        if isinstance(last, steps.Read):
            numbers = identifier(last.name)
        else:
            constants = [s.value for s in steps.in_order(last) if isinstance(s, steps.Constant)]
            numbers = self.constant(ap.array(constants))
        self.nested(f"except {self.call(ap.trapped, numbers)}:", piece.handler)

    def dispatch(self, piece: flow.Dispatch, head: str) -> None:
        self.write("line = 1")
        with self.inside(f"{head}:"):
            for case in piece.cases:
                self.nested(f"{self.case_head(case)}:", case.body)

    def jump(self, piece: Flow, keyword: str) -> None:
        self.write(keyword)

    def note(self, piece: Flow) -> None:
        pass

    # Steps

    def statement(self, statement: list[Step]) -> str:
        """Write the steps, and give the name that holds the last one's result."""
        return self.results(statement)[statement[-1]]

    def results(self, statement: list[Step]) -> ResultNames:
        """Write the steps. Give the Python name of each result that no step has taken yet."""
        held: ResultNames = {}
        for step in statement:
            if (value := _literal(step)) is not None:
                for operand in step.operands:
                    del held[operand]
                held[step] = self.literal(value)
                self.observe(step, "[]", held[step])
                continue
            taken = {operand: held.pop(operand) for operand in step.operands}
            target = held[step] = f"t{len(held)}"
            self.announce(step, reversed(taken.values()))
            if step in self.last_calls:
                self.write(f"{self.shy} = False")
            for line in self.step(step, taken, target):
                self.write(line, step)
            if step in self.last_calls and isinstance(
                f := steps.result_source_of(step), steps.Defined
            ):
                # The name may stand for `g/`, whose result is never shy.
                is_still_shy = self.call(returns_defined_result, identifier(f.name))
                self.write(f"if {self.shy}: {self.shy} = {is_still_shy}")
            amends = isinstance(step, steps.AssignIndexed | steps.Amend)
            self.observe(step, "given", identifier(step.assigned[0]) if amends else target)
        return held

    def announce(self, step: Step, arguments: Iterable[str]) -> None:
        """Tell the observer, if there is one, that a step is about to run."""
        if self.observer:
            self.write(f"given = [{', '.join(arguments)}]")
            self.write(f"{self.constant(self.observer)}.starting({self.constant(step)}, given)")

    def announce_pass(self, loop: Flow) -> None:
        if self.observer:
            self.write(f"if {self.call(self.observer.looping, self.constant(loop))}: break")

    def observe(self, step: Step, arguments: str, result: str) -> None:
        """Tell the observer, if there is one, that a step has run."""
        if self.observer:
            observer = self.constant(self.observer)
            self.write(f"{observer}.step({self.constant(step)}, {arguments}, {result})")

    def step(self, step: Step, taken: ResultNames, target: str) -> list[str]:
        """The lines that leave the result of `step` in `target`. `taken` names its operands."""
        if isinstance(step, steps.Junction):
            self.write(f"{target} = {taken[step.first]}")
            with self.inside(f"if {'' if step.word == 'and' else 'not '}{target}:"):
                self.write(f"{target} = {self.statement(step.second)}")
            return []
        if isinstance(step, steps.Use) and not isinstance(step, steps.Test | steps.Choose):
            return [self.use(step, taken), f"{target} = {taken[step.value]}"]
        return [f"{target} = {self.value(step, taken)}"]

    def value(self, step: Step, taken: ResultNames) -> str:
        match step:
            case steps.Read(_, name):
                return self.checked(identifier(name))
            case steps.Field(_, record, name):
                return self.call(ap.field, taken[record], repr(name))
            case steps.ReadSetting(_, name):
                return f"{self.constant(ap.quad)}.{name[1:]}"
            case steps.NameClass(_, name):
                return self.call(ap.name_class, f"lambda: {identifier(name)}")
            case steps.Strand(_, items):
                return self.call(ap.array, f"[{', '.join(taken[item] for item in items)}]")
            case steps.Index(_, array):
                return f"{taken[array]}[{_subscripts(step, taken)}]"
            case steps.Places():
                return self.call(ap.places, *reversed(taken.values()))
            case steps.Apply(_, steps.Along(_, primitive, axis)):
                given = self.arguments(step, taken)
                return self.call(primitive.function, *given, f"axis={taken[axis]}")
            case steps.Apply(_, function):
                given = self.arguments(step, taken)
                return f"{self.function(function, taken)}({', '.join(given)})"
            case steps.Define(_, name, routine):
                return f"{identifier(name)} = {self.routine(routine)}"
            case steps.NameFunction(_, name, function):
                return f"{identifier(name)} = {self.function(function, taken)}"
            case steps.Fail(_, error):
                return self.call(raiser(error))
            case steps.Absent(_, name):
                return f"{identifier(name)} is {self.constant(ap.NO_VALUE)}"
            case steps.IsFunction(_, name):
                return self.call(callable, identifier(name))
            case steps.Test(_, value, strict=True):
                return self.call(ap.truth, taken[value])
            case steps.Test(_, value, any_item):
                return self.call(ap.holds if any_item else bool, taken[value])
            case steps.Choose(_, value, otherwise):
                return f"line = {self.call(ap.branch, taken[value], str(otherwise))}"
            case steps.GoTo(_, number):
                return f"line = {number}"
            case steps.Chosen():
                return self.line_test(step)
        raise NotImplementedError(step)

    def arguments(self, step: steps.Apply, taken: ResultNames) -> list[str]:
        """The arguments of a call. An observer may put others in their place."""
        held = [taken[argument] for argument in step.arguments]
        if self.observer:
            ask = f"{self.constant(self.observer)}.given"
            return [f"{ask}({self.constant(step)}, {side}, {x})" for side, x in enumerate(held)]
        return held

    def use(self, step: steps.Use, taken: ResultNames) -> str:
        """The line for an assignment or an output."""
        value = taken[step.value]
        match step:
            case steps.Show():
                show = self.call(self.machine.show, self.call(ap.array, value))
                unless_shy = f" and not {self.shy}" if step.value in self.last_calls else ""
                return f"if {value} is not {self.constant(ap.NO_VALUE)}{unless_shy}: {show}"
            case steps.Print():
                return self.call(self.machine.show, self.call(ap.array, value))
            case steps.Assign(name=name):
                return f"{identifier(name)} = {self.checked(value)}"
            case steps.AssignField(record=record, name=name):
                return self.call(ap.set_field, taken[record], repr(name), value)
            case steps.AssignSetting(name=name):  # the global records that the workspace set it
                return f"{self.constant(ap.quad)}.{name[1:]} = {identifier(name)} = {value}"
            case steps.Unpack(names=names):
                items = self.call(ap.unpack, value, str(len(names)))
                return f"{', '.join(map(identifier, names))}, = {items}"
            case steps.AssignIndexed(name=name):
                key = identifier(name)
                places = f"{self.call(ap.places, key)}[{_subscripts(step, taken)}]"
                return f"{key} = {self.call(ap.amend, key, places, value)}"
            case steps.Amend(name=name, selection=selection, depth=depth):
                new = self.call(ap.enclose, value) if step.opens else value
                old = self.checked(identifier(name))
                given = old, taken[selection], new, taken[depth] if depth else "1"
                return f"{identifier(name)} = {self.call(ap.amend, *given)}"
        raise NotImplementedError(step)

    def function(self, f: Function | Step, taken: ResultNames) -> str:
        match f:
            case steps.Primitive(_, function):
                return self.constant(function)
            case steps.Defined(_, name):
                return identifier(name)
            case steps.Anonymous(_, routine):
                return self.routine(routine)
            case steps.Lambda(_, parameters, body):
                name = f"f{len(self.lines)}"
                outer, self.f = self.f, None
                keys = list(map(identifier, parameters))
                self.define(name, keys, self.lambda_prologue(keys), [flow.Return(body)])
                self.f = outer
                if self.observer:
                    return self.call(self.observer.inline, self.constant(f), name)
                return name
            case steps.Prepared(_, _, function):
                return self.function(function, taken)
            case steps.Ambivalent(_, monadic, dyadic):
                both = self.function(monadic, taken), self.function(dyadic, taken)
                return self.call(ap.ambivalent, *both)
            case steps.DerivedBy(_, operator, operands):
                given = [self.function(operand, taken) for operand in operands]
                return f"{self.function(operator, taken)}({', '.join(given)})"
            case steps.Along(_, primitive, axis):
                return self.call(ap.along, self.function(primitive, taken), taken[axis])
            case steps.Derived(_, operator, _, axis):
                axes = [f"axis={taken[axis]}"] if axis else []
                return self.call(operator, *self.operands(f, taken), *axes)
        assert isinstance(f, Step)
        return taken[f]

    def operands(self, f: steps.Derived, taken: ResultNames) -> list[str]:
        given = [self.function(operand, taken) for operand in f.operands]
        if f.operator is ap.until and not isinstance(f.operands[1], steps.Primitive):
            given[1] = self.call(keeping_shyness, given[1], self.constant(self.machine.shy))
        return given


def _declared(keyword: str, names: Iterable[str]) -> list[str]:
    return [f"{keyword} {identifier(name)}" for name in names]


def _tail_calls(f: Routine, block: list[Flow]) -> Iterator[Flow]:
    """The Returns whose value is a call of ∇. Dyalog loops for these, so they use no stack."""
    for piece in block:
        match piece:
            case flow.Return([*_, steps.Apply(_, steps.Defined(_, name))]) if f.is_braces:
                if name == (f.derived if f.operands else f.name):
                    yield piece
            case flow.If(_, _, then, otherwise):
                yield from _tail_calls(f, then + otherwise)


def _literal(step: Step) -> ap.Array | None:
    """The value of a constant, or of a strand of them."""
    if isinstance(step, steps.Constant):
        return ap.array(step.value)
    if isinstance(step, steps.Strand):
        values = [item.value for item in step.items if isinstance(item, steps.Constant)]
        return ap.array(values) if len(values) == len(step.items) else None
    return None


def _subscripts(step: steps.Index | steps.AssignIndexed, taken: ResultNames) -> str:
    """With a comma at its end, a subscript is a tuple of indices, none of which may be nested."""
    text = ", ".join(taken[index] if index else ":" for index in step.indices)
    return text if step.scatters else f"{text},"
