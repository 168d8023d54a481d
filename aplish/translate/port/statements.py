"""Flow and functions as Python statements over `aplish`."""

from ..emit.code import (
    AND,
    ATOM,
    COMPARE,
    LAMBDA,
    NOT,
    OR,
    Code,
    PythonBlock,
    Statement,
    call,
    code,
    commas,
    compound,
    from_line,
    quoted,
    simple,
)
from ..emit.flow_writer import BlockWriter
from ..emit.spelling import first_free, underscored
from ..ir import flow, steps
from ..ir.flow import Flow, Routine
from ..ir.steps import Step
from .expressions import ExpressionWriter

BOOLEAN = "<≤=≥>≠≡≢∊⍲⍱"  # with two arguments, these give nothing but 0 and 1


class Writer(ExpressionWriter, BlockWriter):
    """Writes the statements of one function."""

    def beside(self, piece: Flow, written: PythonBlock) -> PythonBlock:
        """The APL goes beside the first statement."""
        if piece.jump and not (written or piece.comment):  # such as the `→L` of `i←i+1 ⋄ →L`
            return []
        first, *others = from_line(piece.line, written or [Statement(None)])
        return [first._replace(comment=piece.comment or first.comment), *others]

    def statement(self, last: Step) -> PythonBlock:
        self.start(last)
        match last:
            case steps.Define() | steps.NameFunction():
                definition = self.naming(last)
                return [*self.before, definition]
            case steps.Fail(_, error):
                written = self.raising(error)
            case steps.Apply():
                written = self.value(last)
            case steps.Show(_, value) if self.context.is_shy(value):
                written = self.value(value)
            case steps.Show(_, value):
                written = self.call_aplish("show", self.value(value))
            case steps.Choose(_, value, otherwise):
                rest = [] if otherwise is None else [str(otherwise)]
                chosen = self.call_aplish("branch", self.value(value), *rest)
                written = code(self.line_name, " = ", chosen.of(last))
            case steps.Use():
                written = self.assignment(last)
        return [*self.before, simple(written)]

    def return_(self, piece: flow.Return) -> PythonBlock:
        match piece.steps:
            case [*_, steps.Assign(name=name) as last]:
                written = [*self.statement(last), simple("return ", self.names[name])]
            case [*_, last]:
                self.start(last)
                value = self.array(last) if isinstance(last, steps.Read) else self.value(last)
                written = [*self.before, simple("return ", value.at_least(LAMBDA))]
            case _:
                result = self.f.result
                written = [simple("return ", self.names[result]) if result else simple("return")]
        return self.beside(piece, written)

    # Branches and loops

    def if_(self, piece: flow.If) -> PythonBlock:
        before, test = self.condition(piece.steps[-1], piece.negated)
        written = [*before, compound("if ", test, body=self.block(piece.then))]
        return self.beside(piece, written) + self._else(piece.otherwise)

    def _else(self, block: list[Flow]) -> PythonBlock:
        written = self.block(block)
        match block, written:
            case [flow.If()], [Statement(Code(("if ", *test))) as head, *rest]:
                return [head._replace(code=code("elif ", *test)), *rest]
        return [_clause(code("else:"), written)] if written else []

    def while_condition(self, loop: flow.While) -> Code | None:
        before, test = self.condition(loop.steps[-1], loop.negated)
        return None if before else test

    def for_(self, piece: flow.For) -> PythonBlock:
        head = piece.steps[-1]
        assert isinstance(head, steps.Loop)
        self.start(head)
        items = code(self.array(head.value).at_least(ATOM), ".items()")
        name = self.names[head.name]
        written = [*self.before, compound(f"for {name} in ", items, body=self.block(piece.body))]
        return self.beside(piece, written)

    def try_(self, piece: flow.Try) -> PythonBlock:
        errors = self.call_aplish("trapped", self.value(piece.steps[-1]))
        handler = _clause(code("except ", errors, ":"), self.block(piece.handler))
        return [*self.beside(piece, [compound("try", body=self.block(piece.body))]), handler]

    def is_one_line(self, case: flow.Case) -> bool:
        return case.number == case.after + 1

    def condition(self, test: Step, negated: bool = False) -> tuple[PythonBlock, Code]:
        """The statements that must come first, and then the Python condition."""
        before: PythonBlock = []
        match test:
            case steps.Chosen():
                return [], code(self.line_test(test, negated))
            case steps.Absent(_, name):
                truth = code(self.names[name], " is ", self.use("NO_VALUE"), precedence=COMPARE)
            case steps.IsFunction(_, name):
                truth = call("callable", self.names[name])
            case steps.Junction():
                before, truth = self._junction(test)
            case steps.Test():
                self.start(test)
                truth = self._truth(test).of(test)
                before = self.before
        return before, code("not ", truth.at_least(COMPARE), precedence=NOT) if negated else truth

    def _truth(self, test: steps.Test) -> Code:
        """An Array can be a condition by itself, unless APL tests it in another way than `bool`."""
        if test.any_item or (test.strict and not _is_boolean(test.value)):
            return self.call_aplish("holds" if test.any_item else "truth", self.value(test.value))
        return self.array(test.value)

    def _junction(self, test: steps.Junction) -> tuple[PythonBlock, Code]:
        """Python's `and` or `or`; but if the second test needs statements, they need an `if`."""
        before, first = self.condition(test.first)
        inside, second = self.condition(test.second[-1])
        level = AND if test.word == "and" else OR
        if not inside:
            sides = first.at_least(level), f" {test.word} ", second.at_least(level)
            return before, code(*sides, precedence=level)
        name = self.names.fresh("holds_so_far")
        first_test = simple(name, " = ", first.at_least(LAMBDA))
        second_test = [*inside, simple(name, " = ", second.at_least(LAMBDA))]
        if_undecided = compound("if ", "" if level == AND else "not ", name, body=second_test)
        return [*before, first_test, if_undecided], code(name)

    # Functions

    def definition(self, f: Routine) -> Statement:
        names, writer = self.names, Writer(f, self.context)
        comment = "" if f.is_braces else f.header.listed
        if not f.operands:
            return writer.as_function(names[f.name])._replace(comment=comment)
        head = code("def ", call(names[f.name], *(names[name] for name in f.operands)), ":")
        body = [writer.as_function(names[f.derived]), simple("return ", names[f.derived])]
        return Statement(head, f.header, comment, body)

    def as_function(self, name: str) -> Statement:
        """The `def` of this writer's own function, or of the one that its operator derives."""
        f, names, scopes = self.f, self.names, self.context.scopes
        shadowed = scopes.shadowed(f)
        declared = {"global ": scopes.globals_set(f), "nonlocal ": scopes.nonlocals_set(f)}
        start = [
            simple(keyword, commas(names[n] for n in outer))
            for keyword, outer in declared.items()
            if outer
        ]
        parameters = self.parameters(shadowed, start)
        for label, number in scopes.labels_read(f).items():
            start.append(simple(names[label], " = ", self.call_aplish("array", str(number))))
        if f.result and f.name in self.unsure and f.result not in f.arguments:
            start.append(simple(names[f.result], " = ", self.use("NO_VALUE")))
        decorator = code("@", self.use("function"))
        if shadowed:
            hidden = " ".join(names.get(n, n) for n in shadowed)
            decorator = call(decorator, f"shadows={quoted(hidden)}")
        body = from_line(f.header, start) + self.body()
        return Statement(code("def ", call(name, *parameters), ":"), f.header, "", body, decorator)

    def parameters(self, shadowed: list[str], start: PythonBlock) -> list[str]:
        """The parameters of the `def`. Any statements that they need are added to `start`."""
        f, names, calls = self.f, self.names, self.context.usage.calls_of(self.f)
        parameters = ["_"] if f.ignores_left and 2 in calls else []
        is_monadic_train = f.is_train and calls == {1} and len(f.body) == 2
        for argument in f.arguments[1:] if is_monadic_train else f.arguments:
            parameter = names[argument]
            if argument in shadowed:  # Python cannot have a parameter that is global
                parameter = first_free(underscored(parameter), names.taken, parameters)
                start.append(simple(names[argument], " = ", parameter))
            parameters.append(parameter)
        # A train keeps the value that a name has when it is defined, as a Python default does.
        fixed = [names[name] for name in f.captured if self.context.may_change(name)]
        return parameters + (["*", *(f"{name}={name}" for name in fixed)] if fixed else [])

    def body(self) -> PythonBlock:
        """The body of the function. A ∇ function returns beside its closing ∇."""
        f, body = self.f, self.context.usage.body(self.f)
        if f.errors:
            return self.do(flow.Do([steps.Fail(f.header.whole, f.errors[0])], line=f.header))
        if f.is_braces:
            return self.block(body)
        ends_early = flow.is_final(body) and not _is_plain_return(body[-1])
        body = body[:-1] if body and _is_plain_return(body[-1]) else body
        closing = code("return ", self.names[f.result]) if f.result and not ends_early else None
        return [*self.block(body), Statement(closing, f.header, f"[{f.last_line + 1}] ∇")]


def _clause(head: Code, body: PythonBlock) -> Statement:
    """A clause such as `else:`. A comment that starts its body, such as :Else, goes beside it."""
    if body and not body[0].code:
        return body[0]._replace(code=head, body=body[1:])
    return Statement(head, body=body)


def _is_plain_return(piece: Flow) -> bool:
    return isinstance(piece, flow.Return) and not piece.line and not piece.steps


def _is_boolean(step: Step) -> bool:
    """Whether `step` is sure to give nothing but 0 and 1."""
    match step:
        case steps.Apply(_, steps.Primitive(_, f), [_]):
            return bool(f.spec.glyph == "~")
        case steps.Apply(_, steps.Primitive(_, f), [_, _] as both):
            return f.spec.glyph in BOOLEAN or (f.spec.glyph in "∧∨" and all(map(_is_boolean, both)))
        case steps.Apply(_, steps.Derived(_, operator, [steps.Primitive(_, f)]), [items]):
            return operator.spec.glyph in "/⌿" and f.spec.glyph in "∧∨" and _is_boolean(items)
    return False
