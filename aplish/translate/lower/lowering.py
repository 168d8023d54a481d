"""The tree of a statement as steps. Here each glyph gets its meaning from the dialect."""

from __future__ import annotations

import copy
from collections.abc import Callable, Container
from functools import cached_property

from ...core.dyalog import SMALL_WHOLE
from ...core.errors import APLError
from ..dialects.dialect import ARRAY, EITHER, Dialect, OperatorUse
from ..dialects.dyalog import DYALOG, LEVELS
from ..ir import steps
from ..ir.flow import Flow, Routine, as_statements, if_true
from ..ir.steps import Step
from ..parse import tree
from ..parse.binding import is_array, no_argument
from ..parse.names import Binding, Role, Scope, assigned_by
from ..parse.parser import FUNCTION_IN_RECORD, IGNORED_SETTINGS, Parser
from ..parse.tacit_names import is_refused_function
from ..read.listing import Definition
from ..read.source import DyalogOnly, Line, Span
from ..read.tokens import Token, span_of
from ..record import Record
from . import assignments, braces, item_loops, tacit

MAX_DEPTH = 18  # braces and control structures in one another; Python allows 20 blocks

# The limit on the work of translating one text. A unit is a token parsed or a function lowered.
# Some text is lowered once for each way to use it, so nesting could take exponential time.
BASE_WORK = 100_000
WORK_PER_TOKEN = 64


class Survey(Record):
    """What every Lowering of one text shares: facts about the whole text, and a limit on work."""

    tradfns: dict[str, Definition]  # the ∇ functions and operators
    aliased: set[str]  # those of them that are part of a named function, as f is after g←f¨
    inverted: set[str]  # the names that stand before a ⍣ with a negative count
    sets_origin: bool  # whether ⎕IO may be assigned
    in_namespaces: Container[Line]  # the first line of each part that is in a namespace
    wrappers: dict[Span, list[Token]]  # as in `OwnSettings`
    work_left: int
    refused: dict[Span, APLError]  # each statement that is not translated, and why

    @cached_property
    def procedures(self) -> set[str]:
        """The ∇ functions that have no result."""
        return {name for name, f in self.tradfns.items() if not (f.result or f.operands)}

    def spend_work(self, amount: int, span: Span) -> None:
        self.work_left -= amount
        if self.work_left < 0:
            raise span.error("LIMIT", "the operators and trains are nested too deep")


class Lowering:
    """Lowers the statements of the function `f`, in the order in which they are written."""

    def __init__(self, f: Routine, scope: Scope, dialect: Dialect, survey: Survey) -> None:
        self.f, self.scope, self.dialect, self.survey = f, scope, dialect, survey
        self.labels = f.labels
        self.depth = 0  # how many braces and control structures are around the statement
        self.height = 0  # of the statement's tree
        self.height_around = 0  # of the trees of the statements whose braces it is in
        self.is_conditional = False  # whether it is in a control structure
        self.inherits_level = bool(f.name)  # whether ⎕ML is still the caller's
        self.is_naming = False  # whether this is the right side of `name←function`
        self.is_one_way = False  # whether this is one of the readings of `either_way`
        # What to use in place of a node, such as a Read of the temporary that has its value.
        self.replacements: dict[tree.Node, Callable[[], Step]] = {}
        self.routines: dict[tree.Node, Routine] = {}  # for each {…} that is lowered already
        self.deferred: list[Callable[[], None]] = []  # each lowers the body of a named function

    def forked(self) -> Lowering:
        """A lowering that goes on from here, with names and a ⎕ML of its own."""
        other = copy.copy(self)
        other.scope = self.scope.copy()
        return other

    def deeper(self, span: Span) -> Lowering:
        """A lowering for a block that stands here."""
        inner = self.forked()
        inner.depth += 1
        inner.height_around += self.height
        if inner.depth > MAX_DEPTH:
            raise span.error("LIMIT", f"blocks are nested more than {MAX_DEPTH} deep")
        return inner

    def lower_deferred(self) -> None:
        """Lower the named functions. They can use any name that is assigned by now."""
        while self.deferred:
            self.deferred.pop(0)()

    def for_each_role(self, operands: list[str], body: Body) -> list[Flow]:
        """An operator's body, lowered with each operand as a function and as an array.

        `⍺⍺ ⍵` is a call or a strand, and which it is cannot be known until the operator is used.
        """
        if not operands:
            return body(self)
        first, *rest = operands
        name = self.scope.own[first].name
        as_array = self.forked()
        as_array.scope.own[first] = Binding(name, Role.ARRAY)
        ways = [self.forked(), as_array]  # in `self`, each operand is a function
        test = steps.IsFunction(self.f.header.whole, name)
        return [self.either_way(test, ways, lambda way: way.for_each_role(rest, body))]

    def either_way(self, test: Step, ways: list[Lowering], body: Body) -> Flow:
        """An If on `test`, whose two arms are `body` as each of the two `ways` lowers it.

        An arm that makes no sense is a Fail. If both are, the first error is raised now.
        A statement counts as refused only if no arm has it translated.
        """
        arms, errors, refused = [], [], []
        earlier = self.survey.refused
        for way in ways:
            way.deferred, way.is_one_way = [], True
            self.survey.refused = {}
            try:
                arms.append(body(way))
                way.lower_deferred()
                refused.append(self.survey.refused)
            except APLError as error:
                arms.append(as_statements(steps.Fail(test.span, error)))
                errors.append(error)
        self.survey.refused = earlier
        if not refused:
            raise errors[0]
        earlier |= {
            span: error for span, error in refused[0].items() if all(span in r for r in refused)
        }
        return if_true(test, *arms)

    def refuse(self, tokens: list[Token], error: APLError) -> Step:
        """A step in place of tokens that cannot be translated. It raises `error` if it is reached.

        Text that is not APL is treated likewise in a function or a library, and after a refused
        line. There it may only seem so, because a name is defined by something that was not read.
        """
        span = span_of(tokens)
        if isinstance(error, DyalogOnly) or error.name == "LIMIT ERROR":
            raise error  # these are about the whole text
        if error.name != "NONCE ERROR":
            if self.is_one_way:  # it may only show that this is the wrong reading
                raise error
            is_in_library = span.line.origin.file or span.line in self.survey.in_namespaces
            if not (self.f.name or is_in_library or self.survey.refused):
                raise error
        self.survey.refused[span] = error
        return steps.Fail(span, error)

    def refuse_statement(self, tokens: list[Token], error: APLError) -> list[Flow]:
        """As `refuse`. If the statement names a function, that fails only when it is called."""
        failure = self.refuse(tokens, error)
        if not is_refused_function(tokens, error, self.scope):
            return as_statements(failure)
        f = self.new_routine(failure.span.line, assigned_by(tokens))
        f.arguments, f.body = ["⍺", "⍵"], as_statements(failure)
        return as_statements(steps.Define(failure.span, self.scope.bind(f.title, Role.FUNCTION), f))

    def new_routine(self, line: Line, title: str) -> Routine:
        """An empty Routine for a `{…}` or a train. Its name is a serial number in braces."""
        return Routine(f"{{{next(self.scope.serial)}}}", line, title=title)

    def parse(self, tokens: list[Token]) -> tree.Node:
        self.survey.spend_work(len(tokens), tokens[0].span)
        node = Parser(self.scope, self.dialect).statement(tokens)
        self.height = node.height
        if self.height_around + self.height > tree.MAX_NESTING:
            raise tree.too_deep(node.span)
        return node

    def value_of(self, tokens: list[Token]) -> Step:
        return self.value(self.parse(tokens))

    def value_or_refusal(self, tokens: list[Token]) -> Step:
        try:
            return self.value_of(tokens)
        except APLError as error:
            return self.refuse(tokens, error)

    def statement(self, node: tree.Node) -> list[Flow]:
        if isinstance(node, tree.Branch):
            raise node.span.syntax_error("a branch needs a ∇ function around it")
        if loop := item_loops.each_as_loop(self, node):
            return [loop]
        if isinstance(node, tree.Define):
            last_steps = tacit.definition(self, node)
        elif isinstance(node, tree.Assignment):
            last_steps = assignments.statement(self, node)
        elif self.is_shy(node):
            last_steps = [self.value(node)]
        else:
            last_steps = [steps.Show(node.span, self.value(node))]
        return as_statements(*last_steps)

    def is_shy(self, node: tree.Node) -> bool:
        """Whether `node` applies a function that has no result, or one that is not printed."""
        match node:
            case tree.Apply(_, _, tree.FunctionName(_, name)):
                return name in self.survey.procedures
            case tree.Apply(_, _, tree.Glyph(_, "⎕SIGNAL" | "⎕ES")):
                return True
            case tree.Apply(_, None, tree.Glyph(_, "⊣")):
                return not self.dialect.is_dyalog  # GNU APL does not print ⊣x
        return False

    def in_temporary(self, value: Step, name: str = "t") -> tuple[list[Step], Callable[[], Step]]:
        """For a value that is needed again: its assignment, and a function that makes a Read.

        A constant needs no assignment, and is copied instead.
        """
        if steps.is_constant(value):
            return [], lambda: steps.copied(value)
        temporary = self.scope.fresh(name)
        assignment = steps.Assign(value.span, value, temporary)
        return [assignment], lambda: steps.Read(value.span, temporary)

    def value(self, node: tree.Node) -> Step:
        if node in self.replacements:
            return self.replacements[node]()
        match node:
            case tree.Literal(span, int(n)) if self.dialect.is_dyalog and abs(n) >= SMALL_WHOLE:
                return steps.Constant(span, float(n))  # as Dyalog holds it
            case tree.Literal(span, value):
                return steps.Constant(span, value)
            case tree.Variable(span, name):
                return steps.Read(span, name)
            case tree.Field(span, record, name):
                return steps.Field(span, self.value(record), name)
            case tree.Setting(span, "⎕ML"):
                self.depends_on_level(lambda dialect: dialect.level)
                return steps.Constant(span, self.dialect.level)
            case tree.Setting(span, name) if name in IGNORED_SETTINGS:
                return steps.Constant(span, IGNORED_SETTINGS[name][0])
            case tree.Setting(span, name):
                return steps.ReadSetting(span, name)
            case tree.SystemArray(span, name):
                meaning = self.dialect.arrays[name]
                if callable(meaning):
                    return steps.applied(span, meaning)
                return steps.Constant(span, meaning)
            case tree.NameClass(span, name) if name in self.labels:
                return steps.Constant(span, 1)
            case tree.NameClass(span, name, is_function):
                return steps.NameClass(span, name, is_function)
            case tree.Strand(span, items):
                return steps.Strand(span, [self.value(item) for item in items])
            case tree.Index(span, array, indices, bracket):
                indexed, where = self.value(array), self.indices(indices)
                return steps.Index(span, indexed, where, bracket, self.dialect.is_dyalog)
            case tree.Apply(span, left, function, right):
                arguments = [self.value(side) for side in (left, right) if side]
                return steps.Apply(span, self.function(function, len(arguments)), arguments)
            case tree.Assign() | tree.Modify():
                return assignments.value(self, node)
        raise no_argument(node)

    def indices(self, nodes: list[tree.Node | None]) -> list[Step | None]:
        return [self.value(node) if node else None for node in nodes]

    def function(self, f: tree.Node, valence: int) -> steps.Function:
        """The meaning of `f` when it is given `valence` arguments, or EITHER number."""
        self.survey.spend_work(1, f.span)
        match f:
            case tree.FunctionName(span, name) | tree.OperatorName(span, _, name):
                if self.dialect.is_dyalog and not self.inherits_level:
                    self.f.calls_by_level.setdefault(self.dialect.level, set()).add(name)
                return steps.Defined(span, name, valence)
            case tree.Braces():
                return braces.function(self, f, valence)
            case tree.OperatorBraces(braces=inside):
                return braces.function(self, inside, valence)
            case tree.DerivedBy(span, operator, operands):
                given = [self.operand(self.wrapped(g, operator), EITHER) for g in operands]
                return steps.DerivedBy(span, self.function(operator, valence), given)
            case tree.Define():
                return tacit.named_in_passing(self, f, valence)
            case tree.Function() if valence == EITHER:
                return tacit.either(self, f)
            case tree.Train():
                return tacit.train(self, f, valence)
            case tree.Glyph():
                return self.primitive(f, valence)
            case tree.Axis(span, tree.Glyph() as glyph, axis):
                return steps.Along(span, self.primitive(glyph, valence), self.value(axis))
            case tree.Axis(span, tree.Derived() as fold, axis):
                derived = self.derived(fold, valence)
                return steps.Derived(span, derived.operator, derived.operands, self.value(axis))
            case tree.Derived():
                return self.derived(f, valence)
        raise f.span.syntax_error("a function is needed here")

    def operand(self, node: tree.Node, valence: int) -> steps.Function | Step:
        return self.value(node) if is_array(node) else self.function(node, valence)

    def wrapped(self, operand: tree.Node, operator: tree.Operator) -> tree.Node:
        """An operand that keeps its own ⎕IO and the like, if the operator may have others."""
        if is_array(operand) or operator.span not in self.survey.wrappers:
            return operand
        inside = tree.Braces(operand.span, self.survey.wrappers[operator.span], self.scope.copy())
        return tree.DerivedBy(operand.span, tree.OperatorBraces(operand.span, 1, inside), [operand])

    def primitive(self, f: tree.Glyph, valence: int) -> steps.Primitive:
        self.depends_on_level(lambda dialect: dialect.meaning(f.glyph, valence))
        if function := self.dialect.meaning(f.glyph, valence):
            return steps.Primitive(f.span, function)
        if DYALOG.meaning(f.glyph, valence):
            raise f.span.dyalog_only(f"{'monadic' if valence == 1 else 'dyadic'} {f.glyph}")
        raise _wrong_valence(f.span, f.glyph, valence)

    def derived(self, f: tree.Derived, valence: int) -> steps.Derived:
        match f:
            case tree.Derived(span, "⍣", [tree.Train() as g, tree.Literal(_, int(n)) as count]):
                if n < 0:  # it asks for the inverse of a train
                    f = tree.Derived(span, "⍣", [tacit.composed(g), count])
        uses = _uses(self.dialect, f)
        for use in uses:
            if use.valence == valence:
                pairs = zip(f.operands, use.operands, strict=True)
                return steps.Derived(f.span, use.operator, [self.operand(*p) for p in pairs])
        if any(use.valence == valence for use in _uses(DYALOG, f)):
            raise f.span.dyalog_only(f"this use of {f.glyph}")
        if not uses and any(isinstance(operand, tree.Field) for operand in f.operands):
            raise f.span.refusal(FUNCTION_IN_RECORD)
        if not uses:
            raise f.span.syntax_error(f"{f.glyph} does not take such operands")
        raise _wrong_valence(f.span, f.span.text, valence)

    def depends_on_level(self, meaning: Callable[[Dialect], object]) -> None:
        """Note each ⎕ML of a caller under which `meaning` would differ from what it is here."""
        if self.dialect.is_dyalog and self.inherits_level:
            here = meaning(self.dialect)
            others = (i for i, dialect in enumerate(LEVELS) if meaning(dialect) != here)
            self.f.wrong_at_levels.update(others)


Body = Callable[[Lowering], list[Flow]]  # lowers some statements with the Lowering that it is given


def _uses(dialect: Dialect, f: tree.Derived) -> list[OperatorUse]:
    """The uses of an operator that have arrays where `f` has them."""
    are_arrays = [is_array(operand) for operand in f.operands]
    left = f.operands[0]
    return [
        use
        for use in dialect.operators.get(f.glyph, ())
        if [operand == ARRAY for operand in use.operands] == are_arrays
        if not use.glyphs or (isinstance(left, tree.Glyph) and left.glyph in use.glyphs)
    ]


def _wrong_valence(span: Span, text: str, valence: int) -> Exception:
    need = "needs a" if valence == 1 else "takes no"
    return span.error("VALENCE", f"{text} {need} left argument")
