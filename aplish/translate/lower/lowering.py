"""The tree of a statement as steps. Here each glyph gets its meaning from the dialect."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ...core.scalars import SMALL_WHOLE
from ..dialects.dialect import ARRAY, EITHER, Dialect, Form
from ..dialects.dyalog import DYALOG, LEVELS
from ..ir import steps
from ..ir.flow import Flow, Routine, done
from ..ir.steps import Step
from ..parse import tree
from ..parse.binding import is_array, no_argument
from ..parse.names import Scope
from ..parse.parser import FIXED, Parser
from ..read.listing import Definition
from ..read.source import Span
from ..read.tokens import Token
from . import assignments, braces, item_loops, tacit

MAX_DEPTH = 18  # braces and control structures in one another; Python allows 20 blocks


@dataclass
class Survey:
    """What is known of a whole text before it is lowered."""

    dels: dict[str, Definition]  # the ∇ functions and operators
    aliased: set[str]  # those of them that are part of a named function
    inverted: set[str]  # the names that stand before a ⍣ with a negative count
    work: int  # that may still be done: some text is lowered once for each way to use it

    @cached_property
    def procedures(self) -> set[str]:
        """The ∇ functions that have no result."""
        return {name for name, f in self.dels.items() if not (f.result or f.operands)}

    def spend(self, amount: int, span: Span) -> None:
        self.work -= amount
        if self.work < 0:
            raise span.error("LIMIT", "the operators and trains are nested too deep")


class Lowering:
    """Lowers the statements of the function `f`, in the order in which they are written."""

    def __init__(self, f: Routine, scope: Scope, dialect: Dialect, survey: Survey) -> None:
        self.f, self.scope, self.dialect, self.survey = f, scope, dialect, survey
        self.labels = f.labels
        self.depth = 0  # of the braces and control structures around the statement
        self.height = self.height_around = 0  # of the statement, and of those whose braces it is in
        self.is_conditional = False  # whether it is in a control structure
        self.inherits_level = bool(f.name)  # whether ⎕ML is still its caller's
        self.is_naming = False  # whether the function in hand is being given a name
        self.stand_ins: dict[tree.Node, Callable[[], Step]] = {}  # for nodes already lowered
        self.routines: dict[tree.Node, Routine] = {}
        self.later: list[Callable[[], None]] = []

    def branched(self) -> "Lowering":
        """A lowering that goes on from here, with names and a ⎕ML of its own."""
        other = copy.copy(self)
        other.scope = self.scope.copy()
        return other

    def deeper(self, span: Span) -> "Lowering":
        """A lowering for a block that stands here."""
        inner = self.branched()
        inner.depth, inner.height_around = self.depth + 1, self.height_around + self.height
        if inner.depth > MAX_DEPTH:
            raise span.error("LIMIT", f"blocks are nested more than {MAX_DEPTH} deep")
        return inner

    def finish(self) -> None:
        """Lower the named functions. They can use any name that is assigned by now."""
        while self.later:
            self.later.pop(0)()

    def parse(self, tokens: list[Token]) -> tree.Node:
        self.survey.spend(len(tokens), tokens[0].span)
        node = Parser(self.scope, self.dialect).statement(tokens)
        self.height = node.height
        if self.height_around + self.height > tree.MAX_NESTING:
            raise tree.too_deep(node.span)
        return node

    def statement(self, node: tree.Node) -> list[Flow]:
        if isinstance(node, tree.Branch):
            raise node.span.error("SYNTAX", "a branch needs a ∇ function around it")
        if loop := item_loops.for_effect(self, node):
            return [loop]
        if isinstance(node, tree.Define):
            last_steps = tacit.definition(self, node)
        elif isinstance(node, tree.Assign | tree.Modify):
            last_steps = assignments.statement(self, node)
        elif self.is_shy(node):
            last_steps = [self.value(node)]
        else:
            last_steps = [steps.Show(node.span, self.value(node))]
        return done(last_steps)

    def is_shy(self, node: tree.Node) -> bool:
        """Whether `node` applies a function that has no result, or one that is not printed."""
        match node:
            case tree.Apply(_, _, tree.FunctionName(_, name)):
                return name in self.survey.procedures
            case tree.Apply(_, left, tree.Glyph(_, glyph)):
                return glyph in ("⎕SIGNAL", "⎕ES") or (
                    glyph == "⊣" and not (left or self.dialect.is_dyalog)
                )
        return False

    def test(self, node: tree.Node, span: Span) -> steps.Test:
        """A condition that must be a single 0 or 1."""
        return steps.Test(span, self.value(node), any_item=False, taken_if=True, strict=True)

    def kept(self, value: Step, name: str = "t") -> tuple[list[Step], Callable[[], Step]]:
        """An assignment to a temporary, and a way to read that. A constant needs no temporary."""
        if steps.is_constant(value):
            return [], lambda: steps.copied(value)
        temporary = self.scope.fresh(name)
        assignment = steps.Assign(value.span, value, temporary)
        return [assignment], lambda: steps.Read(value.span, temporary)

    def value(self, node: tree.Node) -> Step:
        if node in self.stand_ins:
            return self.stand_ins[node]()
        match node:
            case tree.Literal(span, int(n)) if self.dialect.is_dyalog and abs(n) >= SMALL_WHOLE:
                return steps.Constant(span, float(n))
            case tree.Literal(span, value):
                return steps.Constant(span, value)
            case tree.Variable(span, name):
                return steps.Read(span, name)
            case tree.Setting(span, "⎕ML"):
                self.depends_on_level(lambda dialect: dialect.level)
                return steps.Constant(span, self.dialect.level or 0)
            case tree.Setting(span, name) if name in FIXED:
                return steps.Constant(span, FIXED[name][0])
            case tree.Setting(span, name):
                return steps.ReadSetting(span, name)
            case tree.SystemArray(span, name):
                given = self.dialect.arrays[name]
                return (
                    steps.applied(span, given) if callable(given) else steps.Constant(span, given)
                )
            case tree.NameClass(span, name) if name in self.labels:
                return steps.Constant(span, 1)
            case tree.NameClass(span, name, is_function):
                return steps.NameClass(span, name, is_function)
            case tree.Strand(span, items):
                return steps.Strand(span, [self.value(item) for item in items])
            case tree.Index(span, array, indices, bracket):
                indexed, scatters = self.value(array), self.dialect.is_dyalog
                return steps.Index(span, indexed, self.indices(indices), bracket, scatters)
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
        self.survey.spend(1, f.span)
        match f:
            case tree.FunctionName(span, name) | tree.OperatorName(span, name):
                if self.dialect.level is not None and not self.inherits_level:
                    self.f.calls_at.setdefault(self.dialect.level, set()).add(name)
                return steps.Defined(span, name, valence)
            case tree.Braces():
                return braces.function(self, f, valence)
            case tree.OperatorBraces(_, inside):
                return braces.function(self, inside, valence)
            case tree.DerivedBy(span, operator, operands):
                given = [self.operand(operand, EITHER) for operand in operands]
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
        raise f.span.error("SYNTAX", "a function is needed here")

    def operand(self, node: tree.Node, valence: int) -> steps.Function | Step:
        return self.value(node) if is_array(node) else self.function(node, valence)

    def primitive(self, f: tree.Glyph, valence: int) -> steps.Primitive:
        self.depends_on_level(lambda dialect: dialect.functions[f.glyph][valence - 1])
        if function := self.dialect.functions[f.glyph][valence - 1]:
            return steps.Primitive(f.span, function)
        if not self.dialect.is_dyalog and DYALOG.functions.get(f.glyph, (None, None))[valence - 1]:
            raise f.span.dyalog_only(f"{'monadic' if valence == 1 else 'dyadic'} {f.glyph}")
        raise _wrong_valence(f.span, f.glyph, valence)

    def derived(self, f: tree.Derived, valence: int) -> steps.Derived:
        match f:
            case tree.Derived(span, "⍣", [g, tree.Literal(_, int(count)) as n]) if count < 0:
                f = tree.Derived(span, "⍣", [tacit.composed(g), n])
        for form in _forms(self.dialect, f):
            if form.valence == valence:
                pairs = zip(f.operands, form.operands, strict=True)
                return steps.Derived(f.span, form.operator, [self.operand(*p) for p in pairs])
        if not self.dialect.is_dyalog and any(o.valence == valence for o in _forms(DYALOG, f)):
            raise f.span.dyalog_only(f"this use of {f.glyph}")
        if not any(_forms(self.dialect, f)):
            raise f.span.error("SYNTAX", f"{f.glyph} does not take such operands")
        raise _wrong_valence(f.span, f.span.text, valence)

    def depends_on_level(self, meaning: Callable[[Dialect], object]) -> None:
        """Note the values of ⎕ML at which a caller would need another translation."""
        if self.dialect.is_dyalog and self.inherits_level:
            others = (i for i, at in enumerate(LEVELS) if meaning(at) != meaning(self.dialect))
            self.f.misread_at.update(others)


def _forms(dialect: Dialect, f: tree.Derived) -> Iterator[Form]:
    """The forms of an operator that have arrays where `f` has them."""
    arrays, left = [is_array(operand) for operand in f.operands], f.operands[0]
    for form in dialect.operators.get(f.glyph, ()):
        suits = not form.glyphs or (isinstance(left, tree.Glyph) and left.glyph in form.glyphs)
        if suits and [operand == ARRAY for operand in form.operands] == arrays:
            yield form


def _wrong_valence(span: Span, text: str, valence: int) -> Exception:
    need = "needs a" if valence == 1 else "takes no"
    return span.error("VALENCE", f"{text} {need} left argument")
