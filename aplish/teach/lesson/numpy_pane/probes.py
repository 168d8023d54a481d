"""Runs a NumPy module, and reports each value that the code for a step of the APL gives.

The module's text is parsed, and a call is put around each expression that a step has marked:

    r.argmin(axis=1) + 1      becomes      probe(1, probe(0, r.argmin(axis=1)) + 1)

An assignment is followed by a call on its variable. A call of one of the listing's functions is
made through `call`, which tells the clock of it.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from typing import Any, NamedTuple

from ....core.settings import deeper
from ....translate.ir import steps
from ....translate.ir.steps import Step
from ....translate.numpy import NumPyModule
from ....translate.numpy.checking import loaded
from ....translate.read.source import Line
from ..panes import Columns
from .moments import Clock

PROBE, CALL = "⎕probe", "⎕call"  # no APL name becomes one of these
# Going through `call` doubles the depth of a recursion, which may be 1,000 Python calls already.
# `deeper` adds 16 Python calls for each of these.
RECURSION_ROOM = 100


class Probe(NamedTuple):
    step: Step
    number: int  # which of the step's pieces of code it is
    columns: Columns
    is_borrowed: bool  # whether the code is another step's: `v[n - 2]` has only `n` for `n-1`


class Probed(ast.NodeTransformer):
    """A module with probes for the `wanted` steps. `sites` are the steps that are calls in it."""

    def __init__(self, module: NumPyModule, wanted: Collection[Step]) -> None:
        self.module, self.wanted = module, wanted
        self.sites: list[Step] = []
        self.probes: list[Probe] = []
        self.in_def: dict[Step, list[Hashable]] = defaultdict(list)  # see `number_for`
        self.marks: dict[Columns, list[object]] = defaultdict(list)
        for number, row in enumerate(module.rows):
            for start, end, origin in row.marks:
                self.marks[number, start, end].append(origin)
        self.assigning: dict[Line | None, list[steps.Use]] = defaultdict(list)
        for step in module.program.all_steps:
            if isinstance(step, steps.Use) and step.assigned:
                self.assigning[step.span.line].append(step)
        self.tree = ast.fix_missing_locations(self.visit(ast.parse(module.text)))

    def run(self, clock: Clock, report: Callable[[Probe, Any], None]) -> None:
        def probe(index: int, value: Any) -> Any:
            report(self.probes[index], value)
            return value

        def call(index: int, function: Callable[..., Any], *arguments: Any) -> Any:
            clock.enter(self.sites[index])
            result = function(*arguments)
            clock.leave(self.sites[index])
            return result

        with deeper(RECURSION_ROOM):
            loaded(self.module, compile(self.tree, "<numpy>", "exec"), **{PROBE: probe, CALL: call})

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Assert):  # it may repeat a step's code, but is no part of the APL
            return node
        if isinstance(node, ast.stmt) and not node.col_offset:
            self.in_def.clear()
        self.generic_visit(node)
        if isinstance(node, ast.For):
            node.body[:0] = self.assignments(node)
        elif isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
            return [node, *self.assignments(node)]
        elif isinstance(node, ast.expr) and _has_value(node):
            return self.expression(node)
        return node

    def expression(self, node: ast.expr) -> ast.expr:
        row = self.module.rows[node.lineno - 1].text.encode()  # `ast` counts bytes
        start = len(row[: node.col_offset].decode())
        end = len(row[: node.end_col_offset].decode())
        columns = node.lineno - 1, start, end
        origins = self.marks.get(columns, [])
        match node:
            case ast.Call(ast.Name(name), arguments, []) if name in self.module.names.values():
                node = self.through_call(node.func, arguments, columns) or node
        if not origins:
            return node
        for step in self.wanted:
            if isinstance(step, steps.Use) and (step in origins or step.value in origins):
                node = self.probed(node, step, columns, is_borrowed=False)
            elif step in origins:
                is_borrowed = any(operand in origins for operand in step.operands)
                node = self.probed(node, step, columns, is_borrowed)
        return node

    def through_call(self, f: ast.expr, given: list[ast.expr], at: Columns) -> ast.expr | None:
        """`f(*given)` made through `call`, or None if no step can be found that makes the call."""
        row, start, end = at
        around = (step for i, j, step in self.module.rows[row].marks if i <= start and end <= j)
        site = next(around, None)
        if not isinstance(site, steps.Apply):
            return None
        if not any(isinstance(g, steps.Defined | steps.Anonymous) for g in site.function.parts()):
            return None
        self.sites.append(site)
        index = ast.Constant(len(self.sites) - 1)
        return ast.Call(ast.Name(CALL, ast.Load()), [index, f, *given], [])

    def assignments(self, node: ast.stmt) -> Iterator[ast.stmt]:
        """Probes of the variables that a statement starts with, if its line of APL assigns them."""
        row = self.module.rows[node.lineno - 1]
        columns = node.lineno - 1, node.col_offset, len(row.text)
        marked = [origin for *_, origin in row.marks]
        for step in self.assigning[row.line]:
            names = ", ".join(self.module.symbols.names[name] for name in step.assigned)
            if not re.match(rf" *(for )?{names}\b", row.text):
                continue
            is_borrowed = step not in marked  # it may be another assignment to the same name
            # In `z += i`, the statement is all the code that there is for the sum.
            stands_for: list[Step] = [step]
            if isinstance(step, steps.Assign) and step.value not in marked:
                stands_for.append(step.value)
            for each in stands_for:
                if each in self.wanted:
                    variables = ast.parse(names, mode="eval").body
                    yield ast.Expr(self.probed(variables, each, columns, is_borrowed))

    def probed(self, node: ast.expr, step: Step, columns: Columns, is_borrowed: bool) -> ast.expr:
        index = ast.Constant(len(self.probes))
        self.probes.append(Probe(step, self.number_for(step, columns), columns, is_borrowed))
        return ast.Call(ast.Name(PROBE, ast.Load()), [index, node], [])

    def number_for(self, step: Step, columns: Columns) -> int:
        """Probes share a number if they take turns to run, and so must be counted together.

        They do if they are copies of a line, on two paths; or if they have the same place in two
        `def`s of one function, each for its own kind of argument.
        """
        row, start, end = columns
        text = self.module.rows[row].text
        piece = text[:start].lstrip(), text[start:end]
        if piece not in self.in_def[step]:
            self.in_def[step].append(piece)
        return self.in_def[step].index(piece)


def _has_value(node: ast.expr) -> bool:
    """Whether `node` could be the argument of a call."""
    is_target = isinstance(getattr(node, "ctx", None), ast.Store)
    return not (is_target or isinstance(node, ast.Slice | ast.Starred))
