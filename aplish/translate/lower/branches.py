"""A ∇ function's lines as flow: APL's branch idioms become tests and jumps.

A branch whose targets cannot be told from the text leaves no choice but to dispatch on line
numbers, as APL does.
"""

import bisect
import contextlib
import math

from ..ir import steps
from ..ir.flow import Case, Continue, Dispatch, Do, Flow, If, Return, Try, contents_of, pieces_in
from ..ir.steps import Step, in_order
from ..parse import tree
from ..parse.tree import Apply, Branch, Glyph
from ..read.source import Line
from .control_structures import Jump
from .jumps_to_loops import EXIT, Node, Structurer, Unstructured
from .lowering import Lowering
from .numbered_lines import Flattener, Goto, Statement
from .trap_exits import with_late_jumps


class Body:
    """The body of one ∇ function. Unless `origin_is_one`, `→L×⍳c` is not an idiom."""

    def __init__(self, block: list[Flow], lowering: Lowering, origin_is_one: bool) -> None:
        self.lowering, self.origin_is_one = lowering, origin_is_one
        self.saved: dict[str, list[Branch]] = {}  # the branches that a temporary may hold
        for piece in pieces_in(block):
            for inner in piece.blocks:
                inner[:] = map(self.as_return, inner)
        block = with_late_jumps(block, lowering, self.saved)
        targets = [self.leads_to(p.branch) for p in pieces_in(block) if isinstance(p, Jump)]
        numbers = {number for found in targets for number in found or ()}
        flattener = Flattener(lowering, lambda line: None in targets or line.number in numbers)
        flattener.add(block)
        self.lines = flattener.lines
        self.numbers = [line.number for line in self.lines]

    def as_return(self, piece: Flow) -> Flow:
        """A branch that can only leave the function is no reason to take a structure apart."""
        if not isinstance(piece, Jump) or self.leads_to(piece.branch) != [0]:
            return piece
        if self.constant(piece.branch.target) == 0:
            return Return(line=piece.line)
        if not (idiom := self.idiom(piece.branch.target)):
            return piece
        test = self.test(piece.branch, idiom[0], idiom[2])
        return If(in_order(test), not test.taken_if, [Return()], line=piece.line)

    def leads_to(self, branch: Branch) -> list[int] | None:
        """Every line that a branch can go to, if the text tells."""
        with contextlib.suppress(Unstructured):
            return self.known_targets(branch)
        return None

    def known_targets(self, branch: Branch) -> list[int]:
        idiom = self.idiom(branch.target)
        return self.targets(idiom[1] if idiom else branch.target)

    def flow(self) -> list[Flow]:
        with contextlib.suppress(Unstructured):
            return Structurer(self.graph()).block()
        rows = zip(self.lines, [0, *self.numbers], [*self.numbers[1:], math.inf], strict=False)
        return [Dispatch([self.case(*row) for row in rows])]

    def graph(self) -> list[Node]:
        nodes: list[Node] = []
        starts = []
        for line, statements in self.lines.items():
            starts.append(len(nodes))
            found = [node for statement in statements for node in self.nodes(line, statement)]
            first, *others = found or [Node(line, "")]
            nodes += [first._replace(comment=_comment(line)), *others]

        def node_at(number: float) -> int:
            inside = 1 <= number <= self.numbers[-1]
            return starts[bisect.bisect_left(self.numbers, number)] if inside else EXIT

        nodes = [n if n.target is None else n._replace(target=node_at(n.target)) for n in nodes]
        return [  # one way of a many-way branch needs no test if it leads to the next node
            n._replace(target=None, test=None)
            if n.target == i + 1 and n.test and isinstance(n.test[-1], steps.Chosen)
            else n
            for i, n in enumerate(nodes)
        ]

    def nodes(self, line: Line, statement: Statement) -> list[Node]:
        """Nodes whose targets are still line numbers."""
        if isinstance(statement, Flow):
            return [Node(line, "", statement)]
        if isinstance(statement, Goto):
            number = statement.target.number
            return [Node(line, "", None, number, statement.test, statement.taken_if)]  # type: ignore[arg-type]
        if (target := self.constant(statement.target)) is not None:
            return [Node(line, "", None, target)]
        if idiom := self.idiom(statement.target):
            condition, label, form = idiom
            test = self.test(statement, condition, form)
            return [Node(line, "", None, self.constant(label), in_order(test), test.taken_if)]
        targets = sorted(self.targets(statement.target), key=lambda n: n == line.number + 1)
        jumps = [Node(line, "", None, n, [steps.Chosen(statement.span, n)]) for n in targets]
        return [Node(line, "", Do(self.choice(statement), line=line)), *jumps]

    def constant(self, node: tree.Node | None) -> int | None:
        """The number of a label, or of a line such as `⎕LC+2`."""
        match node:
            case tree.Literal(_, int(number)):
                return number
            case tree.Variable(_, name):
                return self.lowering.labels.get(name)
            case tree.Strand(_, [only]):
                return self.constant(only)
            case Apply(_, None, Glyph(_, "↑" | "⊃" | ","), one) | Apply(
                _, tree.Literal(_, 1), Glyph(_, "↑"), one
            ):
                return self.constant(one)
            case Apply(_, left, Glyph(_, "+" | "-" as sign), right):
                a, b = self.constant(left), self.constant(right)
                return None if a is None or b is None else a + b if sign == "+" else a - b
        return None

    def idiom(self, node: tree.Node) -> tuple[tree.Node, tree.Node, Glyph] | None:
        """The condition, label and glyph of `c/L`, `c⍴L`, `c↑L`, `c↓L` or `L×⍳c`."""
        match node:
            case Apply(_, condition, Glyph(_, "/" | "⌿" | "⍴" | "↑" | "↓") as form, label):
                pass
            case Apply(
                _,
                label,
                tree.Derived(_, "⍨", [Glyph(_, "/" | "⌿" | "⍴" | "↑" | "↓") as form]),
                condition,
            ):
                pass
            case Apply(_, label, Glyph(_, "×") as form, Apply(_, None, Glyph(_, "⍳"), condition)):
                if not self.origin_is_one:
                    return None
            case _:
                return None
        if condition and label and self.constant(label) is not None:
            return condition, label, form
        return None

    def test(self, branch: Branch, condition: tree.Node, form: Glyph) -> steps.Test:
        compresses, taken_if = form.glyph in "/⌿", form.glyph != "↓"
        absorbs_not = False
        match condition:
            case Apply(_, None, Glyph(_, "~"), inner) if compresses and inner and _is_match(inner):
                condition, taken_if, absorbs_not = inner, False, True
        has_shape = any(isinstance(n, Glyph) and n.glyph == "⍴" for n in condition.walk())
        if form.glyph in "⍴↑↓" and has_shape:
            # The shape of a scalar is empty, and with an empty left argument these three branch.
            one = tree.Literal(form.span, 1)
            chosen = Apply(branch.target.span, condition, form, one)
            return steps.Test(branch.span, self.lowering.value(chosen), True, True)
        any_item = compresses and not _is_match(condition)
        value = self.lowering.value(condition)
        return steps.Test(branch.span, value, any_item, taken_if, absorbs_not=absorbs_not)

    def targets(self, node: tree.Node | None) -> list[int]:
        """Every line that an expression such as `(a,b)/L1,L2` or `(L1,L2)[i]` can give."""
        if node and (number := self.constant(node)) is not None:
            return [number]
        match node:
            case tree.Variable(_, name) if name in self.saved:
                found = [n for branch in self.saved[name] for n in self.known_targets(branch)]
            case tree.Strand(_, items):
                found = [n for item in items for n in self.targets(item)]
            case Apply(_, tree.Node() as left, Glyph(_, ","), right):
                found = self.targets(left) + self.targets(right)
            case tree.Index(_, array):
                found = self.targets(array)
            case Apply(_, tree.Node(), Glyph(_, "/" | "⌿" | "⊃" | "↓" | "⌽" | "⌷"), lines):
                found = self.targets(lines)
            case Apply(_, lines, tree.Derived(_, "⍨", [Glyph(_, "/" | "⌿" | "⊃" | "↓" | "⌷")])):
                found = self.targets(lines)
            case Apply(_, label, Glyph(_, "×"), Apply(_, tree.Node(), Glyph(_, glyph))) if (
                glyph in "<≤=≥>≠≡≢∊"
            ):
                found = [*self.targets(label), 0]
            case Apply(_, None, Glyph(_, "⍳"), tree.Literal(_, 0)):
                found = []
            case _:
                raise Unstructured
        return list(dict.fromkeys(found))

    def choice(self, branch: Branch, otherwise: float | None = None) -> list[Step]:
        return in_order(steps.Choose(branch.span, self.lowering.value(branch.target), otherwise))

    def case(self, line: Line, after: float, following: float) -> Case:
        case = Case(after, line.number, [], line=line, comment=_comment(line))
        statements, onward = self.lines[line], min(following, int(line.number) + 1)
        for statement in statements:
            if isinstance(statement, Flow):
                case.body.append(statement)
            elif isinstance(statement, Goto):
                jump = [Do([steps.GoTo(line.whole, statement.target.number)]), Continue()]
                test, negated = statement.test, not statement.taken_if
                case.body += [If(test, negated, jump, line=line)] if test else jump
            elif statement is statements[-1]:
                case.body.append(Do(self.choice(statement, onward), line=line))
                return case
            else:
                case.body.append(Do(self.choice(statement), line=line))
                case.body.append(If([steps.Chosen(statement.span)], False, [Continue()], line=line))
        case.body.append(Do([steps.GoTo(line.whole, onward)], line=line))
        return case

    def always_sets(self, name: str) -> bool:
        """Whether every way out of the function passes an assignment to `name`."""
        flat = [(line, s) for line, statements in self.lines.items() for s in (*statements, Flow())]
        starts = {line.number: i for i, (line, _) in reversed(list(enumerate(flat)))}
        seen, todo = {0}, [0]
        while todo:
            i = todo.pop()
            if i == len(flat):
                return False
            statement, onward = flat[i][1], [i + 1]
            if isinstance(statement, Flow):
                if _sets(name, [statement]):
                    continue
                onward += [len(flat)] if _may_return([statement]) else []
            elif isinstance(statement, Goto):
                onward = [starts[statement.target.number], *(onward if statement.test else [])]
            elif _sets(name, [Do(self.choice(statement))]):
                continue
            elif (numbers := self.leads_to(statement)) is None:
                return False
            else:
                onward = onward if self.constant(statement.target) is None else []
                onward += [starts.get(number, len(flat)) for number in numbers]
            todo += set(onward) - seen
            seen.update(onward)
        return True


def _comment(line: Line) -> str:
    return line.listed if line.number % 1 == 0 else ""


def _sets(name: str, block: list[Flow]) -> bool:
    """Whether `block` is sure to assign `name` before it ends or returns."""
    for piece in block:
        if isinstance(piece, Do):
            if any(name in p.assigned for p in contents_of([piece]) if isinstance(p, Step)):
                return True
        elif isinstance(piece, If | Try) and all(_sets(name, arm) for arm in piece.blocks):
            return True
        elif _may_return([piece]):
            return False
    return False


def _may_return(block: list[Flow]) -> bool:
    return any(isinstance(piece, Return) for piece in pieces_in(block))


def _is_match(node: tree.Node) -> bool:
    """Whether `node` is `a≡b` or `a≢b`, which give a scalar 0 or 1."""
    match node:
        case Apply(_, tree.Node(), Glyph(_, "≡" | "≢")):
            return True
    return False
