"""A ∇ function's lines as flow: APL's branch idioms become tests and jumps.

`→(n=0)/L` is "if n=0, go to L", and `jumps_to_loops` makes ifs and loops of such jumps. If that
cannot be done, or a branch such as `→x` may go anywhere, the result is a Dispatch on line numbers.
"""

import bisect
import contextlib
import math

from ..ir import steps
from ..ir.flow import (
    Case,
    Continue,
    Dispatch,
    Do,
    Flow,
    If,
    Note,
    Return,
    Try,
    contents_of,
    pieces_in,
)
from ..ir.steps import Step, in_order
from ..parse import tree
from ..parse.tree import Apply, Branch, Glyph
from ..read.source import Line
from ..record import Record
from .control_structures import Jump
from .jumps_to_loops import EXIT, Node, Structurer, Unstructured
from .lowering import Lowering
from .numbered_lines import Flattener, Goto, Statement
from .trap_exits import with_jumps_after_traps


class Idiom(Record):
    """A branch on a condition: `c/L`, `c⍴L`, `c↑L`, `c↓L` or `L×⍳c`."""

    condition: tree.Node
    label: int  # the line's number
    glyph: Glyph


class Lines:
    """The body of one ∇ function, as numbered lines."""

    def __init__(self, block: list[Flow], lowering: Lowering) -> None:
        self.lowering = lowering
        self.saved: dict[str, list[Branch]] = {}  # the branches that a temporary may hold
        for piece in pieces_in(block):
            for inner in piece.blocks:
                inner[:] = map(self.as_return, inner)
        block = with_jumps_after_traps(block, lowering, self.saved)

        targets = [self.leads_to(p.branch) for p in pieces_in(block) if isinstance(p, Jump)]
        numbers = {number for found in targets for number in found or ()}
        goes_anywhere = None in targets
        flattener = Flattener(lowering, lambda line: goes_anywhere or line.number in numbers)
        flattener.add(block)
        self.lines = flattener.lines
        self.numbers = [line.number for line in self.lines]

    def as_return(self, piece: Flow) -> Flow:
        """`→0` or `→c/0` as a Return, so that the structure around it can stay whole."""
        match piece:
            case Jump(Branch(span, target) as branch):
                if self.constant(target) == 0:
                    return Return(line=span.line, jump=span)
                idiom = self.idiom(target)
                if idiom and idiom.label == 0:
                    test = self.test(branch, idiom)
                    return If(in_order(test), not test.taken_if, [Return()], line=span.line)
        return piece

    # What the text tells about a branch

    def leads_to(self, branch: Branch) -> list[int] | None:
        """Every line that a branch can go to, or None if the text does not tell."""
        try:
            return self.known_targets(branch)
        except Unstructured:
            return None

    def known_targets(self, branch: Branch) -> list[int]:
        idiom = self.idiom(branch.target)
        return [idiom.label] if idiom else self.targets(branch.target)

    def constant(self, node: tree.Node | None) -> int | None:
        """The number of a label, or of a line such as `⎕LC+2`."""
        match node:
            case tree.Literal(_, int(number)):
                return number
            case tree.Variable(_, name):
                return self.lowering.labels.get(name)
            case (
                tree.Strand(_, [only])
                | Apply(_, None, Glyph(_, "↑" | "⊃" | ","), only)
                | Apply(_, tree.Literal(_, 1), Glyph(_, "↑"), only)
            ):
                return self.constant(only)
            case Apply(_, left, Glyph(_, "+" | "-" as sign), right):
                a, b = self.constant(left), self.constant(right)
                if a is not None and b is not None:
                    return a + b if sign == "+" else a - b
        return None

    def idiom(self, node: tree.Node) -> Idiom | None:
        match node:
            case (
                Apply(_, condition, Glyph() as glyph, label)
                | Apply(_, label, tree.Derived(_, "⍨", [Glyph() as glyph]), condition)
            ) if glyph.glyph in "/⌿⍴↑↓":  # fmt: skip
                pass
            case Apply(_, label, Glyph(_, "×") as glyph, Apply(_, None, Glyph(_, "⍳"), condition)):
                if self.lowering.survey.sets_origin:  # then L×⍳1 may be 0
                    return None
            case _:
                return None
        number = self.constant(label)
        return Idiom(condition, number, glyph) if condition and number is not None else None

    def test(self, branch: Branch, idiom: Idiom) -> steps.Test:
        condition, glyph = idiom.condition, idiom.glyph
        compresses = glyph.glyph in "/⌿"
        match condition:
            case Apply(_, None, Glyph(_, "~"), inner) if compresses and inner and _is_match(inner):
                value = self.lowering.value(inner)
                return steps.Test(branch.span, value, taken_if=False, absorbs_not=True)
        has_shape = any(isinstance(n, Glyph) and n.glyph == "⍴" for n in condition.walk())
        if glyph.glyph in "⍴↑↓" and has_shape:
            # The shape of a scalar is empty, and with an empty left argument these three branch.
            # So the test is the idiom itself, with 1 in place of the label.
            chosen = Apply(branch.target.span, condition, glyph, tree.Literal(glyph.span, 1))
            return steps.Test(branch.span, self.lowering.value(chosen), any_item=True)
        any_item = compresses and not _is_match(condition)
        value = self.lowering.value(condition)
        return steps.Test(branch.span, value, any_item, taken_if=glyph.glyph != "↓")

    def targets(self, node: tree.Node | None) -> list[int]:
        """Every line that an expression such as `(a,b)/L1,L2` or `(L1,L2)[i]` can give.

        A line may come more than once. If the text does not tell, Unstructured is raised.
        """
        if (number := self.constant(node)) is not None:
            return [number]
        match node:
            case tree.Variable(_, name) if name in self.saved:
                return [n for branch in self.saved[name] for n in self.known_targets(branch)]
            case tree.Strand(_, items):
                return [n for item in items for n in self.targets(item)]
            case Apply(_, tree.Node() as left, Glyph(_, ","), right):
                return self.targets(left) + self.targets(right)
            case (
                tree.Index(_, lines)
                | Apply(_, tree.Node(), Glyph(_, "/" | "⌿" | "⊃" | "↓" | "⌽" | "⌷"), lines)
                | Apply(_, lines, tree.Derived(_, "⍨", [Glyph(_, "/" | "⌿" | "⊃" | "↓" | "⌷")]))
            ):
                return self.targets(lines)
            case Apply(_, label, Glyph(_, "×"), Apply(_, tree.Node(), Glyph(_, glyph))) if (
                glyph in "<≤=≥>≠≡≢∊"
            ):
                return [*self.targets(label), 0]
            case Apply(_, None, Glyph(_, "⍳"), tree.Literal(_, 0)):
                return []
        raise Unstructured

    # The lines as flow

    def flow(self) -> list[Flow]:
        with contextlib.suppress(Unstructured):
            return Structurer(self.graph()).block()
        rows = zip(self.lines, [0, *self.numbers], [*self.numbers[1:], math.inf], strict=False)
        return [Dispatch([self.case(*row) for row in rows])]

    def graph(self) -> list[Node]:
        """A node or more for each line. The target of a jump is the index of a node."""
        nodes: list[Node] = []
        starts = []  # the index of each line's first node
        for line, statements in self.lines.items():
            starts.append(len(nodes))
            found = [node for statement in statements for node in self.nodes(line, statement)]
            nodes += found or [Node(line)]
            nodes[starts[-1]].comment = _comment(line)
        for i, node in enumerate(nodes):
            if node.target is None:
                continue
            if 1 <= node.target <= self.numbers[-1]:
                node.target = starts[bisect.bisect_left(self.numbers, node.target)]
            else:
                node.target = EXIT
            if node.target == i + 1 and node.test and isinstance(node.test[-1], steps.Chosen):
                # One way of a many-way branch needs no test if it leads to the next node.
                node.target = node.test = None
        return nodes

    def nodes(self, line: Line, statement: Statement) -> list[Node]:
        """The nodes of a statement, whose targets are still line numbers."""
        if isinstance(statement, Flow):
            return [Node(line, action=statement)]
        if isinstance(statement, Goto):
            number = statement.target.number  # such as 3.001, until `graph` makes it an index
            return [Node(line, number, statement.test, statement.taken_if)]  # type: ignore[arg-type]
        if (target := self.constant(statement.target)) is not None:
            return [Node(line, target, action=Note(line=line, jump=statement.span))]
        if idiom := self.idiom(statement.target):
            test = self.test(statement, idiom)
            return [Node(line, idiom.label, in_order(test), test.taken_if)]
        # A many-way branch computes its target, and then tests for each one, the next line last.
        distinct = dict.fromkeys(self.targets(statement.target))
        targets = sorted(distinct, key=lambda n: n == line.number + 1)
        jumps = [Node(line, n, [steps.Chosen(statement.span, n)]) for n in targets]
        return [Node(line, action=self.choice(statement, line)), *jumps]

    def choice(self, branch: Branch, line: Line, otherwise: float | None = None) -> Do:
        """A statement that computes the target of `branch`, and makes it the next line."""
        choose = steps.Choose(branch.span, self.lowering.value(branch.target), otherwise)
        return Do(in_order(choose), line=line)

    def case(self, line: Line, after: float, following: float) -> Case:
        """One line of a Dispatch. `after` and `following` are the numbers of its neighbours."""
        case = Case(after, line.number, [], line=line, comment=_comment(line))
        statements = self.lines[line]
        onward = min(following, int(line.number) + 1)
        for statement in statements:
            if isinstance(statement, Flow):
                case.body.append(statement)
            elif isinstance(statement, Goto):
                jump = [Do([steps.GoTo(line.whole, statement.target.number)]), Continue()]
                test, negated = statement.test, not statement.taken_if
                case.body += [If(test, negated, jump, line=line)] if test else jump
            elif statement is statements[-1]:
                case.body.append(self.choice(statement, line, onward))
                return case
            else:
                case.body.append(self.choice(statement, line))
                case.body.append(If([steps.Chosen(statement.span)], False, [Continue()], line=line))
        case.body.append(Do([steps.GoTo(line.whole, onward)], line=line))
        return case

    def always_sets(self, name: str) -> bool:
        """Whether every way out of the function passes an assignment to `name`."""
        flat: list[tuple[Line, Statement]] = []  # an empty Flow ends each line, even a blank one
        starts: dict[float, int] = {}  # by a line's number, its index in `flat`
        for line, statements in self.lines.items():
            starts.setdefault(line.number, len(flat))
            flat += [(line, statement) for statement in (*statements, Flow())]
        end = len(flat)
        # Search for a path from the start to the end that meets no such assignment.
        seen, todo = {0}, [0]
        while todo:
            i = todo.pop()
            if i == end:
                return False
            line, statement = flat[i]
            onward = [i + 1]
            if isinstance(statement, Flow):
                if _sets(name, [statement]):
                    continue
                if _may_return(statement):
                    onward.append(end)
            elif isinstance(statement, Goto):
                onward = [starts[statement.target.number], *(onward if statement.test else [])]
            elif _sets(name, [self.choice(statement, line)]):
                continue
            elif (numbers := self.leads_to(statement)) is None:
                return False
            else:
                onward = onward if self.constant(statement.target) is None else []
                onward += [starts.get(number, end) for number in numbers]
            todo += set(onward) - seen
            seen.update(onward)
        return True


def _comment(line: Line) -> str:
    """The text of a line, unless it is one such as 3.001, which is not in the listing."""
    return line.listed if line.number % 1 == 0 else ""


def _sets(name: str, block: list[Flow]) -> bool:
    """Whether `block` is sure to assign `name` before it ends or returns."""
    for piece in block:
        if isinstance(piece, Do):
            if any(name in p.assigned for p in contents_of([piece]) if isinstance(p, Step)):
                return True
        elif isinstance(piece, If | Try) and all(_sets(name, arm) for arm in piece.blocks):
            return True
        elif _may_return(piece):
            return False
    return False


def _may_return(piece: Flow) -> bool:
    return any(isinstance(inner, Return) for inner in pieces_in([piece]))


def _is_match(node: tree.Node) -> bool:
    """Whether `node` is `a≡b` or `a≢b`, which give a scalar 0 or 1."""
    match node:
        case Apply(_, tree.Node(), Glyph(_, "≡" | "≢")):
            return True
    return False
