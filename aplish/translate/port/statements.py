"""Flow and functions as Python statements over `aplish`."""

from ..emit.code import AND, ATOM, COMPARE, LAMBDA, OR, Code, Statement, call, code, commas, quoted
from ..emit.flow_writer import BlockWriter, Written, beside, headed
from ..ir import steps
from ..ir.flow import Do, Flow, For, Return, Routine, Try, is_final
from ..ir.steps import Step
from .context import Context
from .expressions import ExpressionWriter

BOOLEAN = "<≤=≥>≠≡≢∊⍲⍱"  # with two arguments, these give nothing but 0 and 1


class Writer(ExpressionWriter, BlockWriter):
    """Writes the statements of one function."""

    def __init__(self, f: Routine, context: Context) -> None:
        super().__init__(f, context)
        self.line_name = self.names.fresh("line")

    def piece(self, piece: Flow) -> list[Statement]:
        match piece:
            case For([*_, steps.Loop(_, value, name) as last], body):
                self.start(last)
                head = code(
                    "for ", self.names[name], " in ", self.array(value).at_least(ATOM), ".items():"
                )
                return beside(piece, [*self.before, head], self.block(body))
            case Try([*_, numbers], body, handler):
                head = code("except ", call(self.use("trapped"), self.value(numbers)), ":")
                caught = headed(head, self.block(handler))
                return [*beside(piece, [code("try:")], self.block(body)), caught]
        return super().piece(piece)

    def statement(self, last: Step) -> Written:
        self.start(last)
        written: Code | Statement
        match last:
            case steps.Define() | steps.NameFunction():
                written = self.naming(last)
            case steps.Fail(_, error):
                written = self.failure(error.name, error.reason)
            case steps.Apply():
                written = self.value(last)
            case steps.Show(_, value) if self.context.is_shy(value):
                written = self.value(value)
            case steps.Show(_, value):
                written = self.shown(self.value(value))
            case steps.Choose(_, value, otherwise):
                rest = [] if otherwise is None else [str(otherwise)]
                chosen = call(self.use("branch"), self.value(value), *rest)
                written = code(self.line_name, " = ", chosen.of(last))
            case _:
                assert isinstance(last, steps.Use)
                written = self.assignment(last)
        return [*self.before, written]

    def failure(self, name: str, reason: str) -> Code:
        return code("raise ", call(self.use("APLError"), quoted(name), quoted(reason)))

    def condition(self, test: Step) -> tuple[Written, Code]:
        match test:
            case steps.Absent(_, name):
                return [], code(self.names[name], " is ", self.use("NO_VALUE"), precedence=COMPARE)
            case steps.IsFunction(_, name):
                return [], call("callable", self.names[name])
            case steps.Junction():
                return self.junction(test)
        assert isinstance(test, steps.Test)
        self.start(test)
        if test.any_item or (test.strict and not _is_boolean(test.value)):
            truth = call(self.use("holds" if test.any_item else "truth"), self.value(test.value))
        else:
            truth = self.array(test.value)
        return self.before, truth.of(test)

    def junction(self, test: steps.Junction) -> tuple[Written, Code]:
        """Python's `and` or `or`; but statements for the second test need an `if`."""
        (before, first), (inside, second) = map(self.condition, (test.first, test.second[-1]))
        level = AND if test.word == "and" else OR
        if not inside:
            sides = first.at_least(level), f" {test.word} ", second.at_least(level)
            return before, code(*sides, precedence=level)
        name = self.names.fresh("holds_so_far")
        head = code("if ", "" if level == AND else "not ", name, ":")
        then = beside(Flow(), [*inside, code(name, " = ", second.at_least(LAMBDA))])
        return [
            *before,
            code(name, " = ", first.at_least(LAMBDA)),
            Statement(head, body=then),
        ], code(name)

    def leave(self, last: Step | None) -> Written:
        if last is None:
            return [code("return ", self.names[self.f.result]) if self.f.result else code("return")]
        if isinstance(last, steps.Assign):
            return [*self.statement(last), code("return ", self.names[last.name])]
        self.start(last)
        value = self.array(last) if isinstance(last, steps.Read) else self.value(last)
        result = code("return ", value.at_least(LAMBDA))
        return [*self.before, result]

    def definition(self, f: Routine) -> Statement:
        names, writer = self.names, Writer(f, self.context)
        comment = f.header.listed if not f.is_braces else ""
        if not f.operands:
            return writer.as_function(names[f.name])._replace(comment=comment)
        head = code("def ", call(names[f.name], *(names[name] for name in f.operands)), ":")
        body = [writer.as_function(names[f.derived]), Statement(code("return ", names[f.derived]))]
        return Statement(head, f.header, comment, body)

    def as_function(self, name: str) -> Statement:
        """The `def` of this writer's own function, or of the one that its operator derives."""
        f, names, scopes = self.f, self.names, self.context.scopes
        shadowed, start = scopes.shadowed(f), []
        for word, outer in (
            ("global", scopes.globals_set(f)),
            ("nonlocal", scopes.nonlocals_set(f)),
        ):
            start += [code(word, " ", commas(names[n] for n in outer))] if outer else []
        parameters = self.parameters(shadowed, start)
        for label, number in scopes.labels_read(f).items():
            start.append(code(names[label], " = ", call(self.use("array"), str(number))))
        if f.result and f.name in self.unsure and f.result not in f.arguments:
            start.append(code(names[f.result], " = ", self.use("NO_VALUE")))
        decorator = code("@", self.use("function"))
        if shadowed:
            hidden = " ".join(names.get(n, n) for n in shadowed)
            decorator = call(decorator, f"shadows={quoted(hidden)}")
        body = [*(Statement(c, f.header) for c in start), *self.body()]
        return Statement(code("def ", call(name, *parameters), ":"), f.header, "", body, decorator)

    def parameters(self, shadowed: list[str], start: list[Code]) -> list[str]:
        f, names, calls = self.f, self.names, self.context.usage.calls_of(self.f)
        parameters = ["_"] if f.ignores_left and 2 in calls else []
        is_monadic = f.is_train and calls == {1} and len(f.body) == 2
        for argument in f.arguments[is_monadic:]:
            parameters.append(names[argument])
            if argument in shadowed:  # Python cannot have a parameter that is global
                while parameters[-1] in (*names.taken, *parameters[:-1]):
                    parameters[-1] += "_"
                start.append(code(names[argument], " = ", parameters[-1]))
        fixed = [names[name] for name in f.captured if self.context.may_change(name)]
        return parameters + (["*", *(f"{name}={name}" for name in fixed)] if fixed else [])

    def body(self) -> list[Statement]:
        """The body of the function. A ∇ function returns beside its closing ∇."""
        f, body = self.f, self.context.usage.body(self.f)
        if f.errors:
            return self.block([Do([steps.Fail(f.header.whole, f.errors[0])], line=f.header)])
        if f.is_braces:
            return self.block(body)
        ends_early = is_final(body) and not _is_plain_return(body[-1])
        body = body[:-1] if body and _is_plain_return(body[-1]) else body
        closing = code("return ", self.names[f.result]) if f.result and not ends_early else None
        return [*self.block(body), Statement(closing, f.header, f"[{f.last_line + 1}] ∇")]


def _is_plain_return(piece: Flow) -> bool:
    return isinstance(piece, Return) and not piece.line and not piece.steps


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
