"""Runs a NumPy module, and reports each value that the code for a step of the APL gives.

The module's text is parsed, and a call is put around each expression that a step has marked:

    r.argmin(axis=1) + 1      becomes      probe(1, probe(0, r.argmin(axis=1)) + 1)

An assignment is followed by a call on its variable.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from ...translate.ir import steps
from ...translate.ir.steps import Step
from ...translate.numpy import NumPyModule
from ...translate.numpy.checking import loaded
from ...translate.read.source import Line
from .outline import all_steps
from .panes import Columns

PROBE = "⎕probe"  # no APL name becomes this


class Probe(NamedTuple):
    step: Step
    # Which of the step's probes it is, in its `def`. A function may have a `def` for each kind of
    # argument, and then a probe in each has this number.
    number: int
    columns: Columns
    is_borrowed: bool  # whether the code is an argument's: `n` is all that `v[n - 2]` has of `n-1`


def run_probed(
    module: NumPyModule, wanted: Collection[Step], report: Callable[[Probe, Any], None]
) -> None:
    prober = _Prober(module, wanted)
    tree = ast.fix_missing_locations(prober.visit(ast.parse(module.text)))

    def probe(index: int, value: Any) -> Any:
        report(prober.probes[index], value)
        return value

    loaded(module, compile(tree, "<numpy>", "exec"), **{PROBE: probe})


class _Prober(ast.NodeTransformer):
    def __init__(self, module: NumPyModule, wanted: Collection[Step]) -> None:
        self.module, self.wanted = module, wanted
        self.probes: list[Probe] = []
        self.numbers = Counter[Step]()
        self.marks: dict[Columns, list[object]] = defaultdict(list)
        for number, row in enumerate(module.rows):
            for start, end, origin in row.marks:
                self.marks[number, start, end].append(origin)
        self.assigning: dict[Line | None, list[steps.Use]] = defaultdict(list)
        for step in all_steps(module.program):
            if isinstance(step, steps.Use) and step.assigned:
                self.assigning[step.span.line].append(step)

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Assert):  # it may repeat a step's code, but is no part of the APL
            return node
        if isinstance(node, ast.stmt) and not node.col_offset:
            self.numbers.clear()
        self.generic_visit(node)
        if isinstance(node, ast.For):
            node.body[:0] = self.assignments(node)
        elif isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
            return [node, *self.assignments(node)]
        elif _has_value(node):
            assert isinstance(node, ast.expr)
            return self.expression(node)
        return node

    def expression(self, node: ast.expr) -> ast.expr:
        row = self.module.rows[node.lineno - 1].text.encode()  # `ast` counts bytes
        start, end = (
            len(row[:column].decode()) for column in (node.col_offset, node.end_col_offset)
        )
        columns = node.lineno - 1, start, end
        origins = self.marks.get(columns, [])
        for step in self.wanted if origins else ():
            if isinstance(step, steps.Use) and (step in origins or step.value in origins):
                node = self.probed(node, step, columns, is_borrowed=False)
            elif step in origins:
                is_borrowed = any(operand in origins for operand in step.operands)
                node = self.probed(node, step, columns, is_borrowed)
        return node

    def assignments(self, node: ast.stmt) -> Iterator[ast.stmt]:
        """Probes of the variables that a statement starts with, if its line of APL assigns them."""
        row = self.module.rows[node.lineno - 1]
        columns = node.lineno - 1, node.col_offset, len(row.text)
        marked = [origin for *_, origin in row.marks]
        for step in self.assigning[row.line]:
            names = ", ".join(self.module.symbols.names[name] for name in step.assigned)
            if not re.match(rf" *(for )?{names}\b", row.text):
                continue
            # In `z += i`, the statement is all the code that there is for the sum.
            is_all = isinstance(step, steps.Assign) and step.value not in marked
            for each in [step, step.value] if is_all else [step]:
                if each in self.wanted:
                    variables = ast.parse(names, mode="eval").body
                    yield ast.Expr(self.probed(variables, each, columns, is_borrowed=False))

    def probed(self, node: ast.expr, step: Step, columns: Columns, is_borrowed: bool) -> ast.expr:
        index = ast.Constant(len(self.probes))
        self.probes.append(Probe(step, self.numbers[step], columns, is_borrowed))
        self.numbers[step] += 1
        return ast.Call(ast.Name(PROBE, ast.Load()), [index, node], [])


def _has_value(node: ast.AST) -> bool:
    """Whether `node` is an expression that could be the argument of a call."""
    is_target = isinstance(getattr(node, "ctx", None), ast.Store)
    return isinstance(node, ast.expr) and not (
        is_target or isinstance(node, ast.Slice | ast.Starred)
    )
