"""The `%%apl` cell of IPython and Jupyter."""

import contextlib
import html
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from IPython.core.magic import no_var_expand
from IPython.display import Code, display

from ..core.arrays import Array, Value
from ..core.errors import APLError
from ..more.defined import NO_VALUE
from ..translate.ir import flow, steps
from ..translate.port.module import Translation
from ..translate.run.runner import Observer
from ..translate.run.workspace import Workspace
from ..translate.trials.limits import Budget
from .tracer import Event, Tracer

DIALECT = re.compile(r"\s*--dialect[ =]+(\S+)\s*")
REHEARSED = 1_000  # the most steps of a cell that are rehearsed


class Rehearsal(Observer):
    """A second workspace that runs the start of each cell, to learn the NumPy of its steps.

    The cell's real run then has no observer to slow it down.
    """

    def __init__(self) -> None:
        self.workspace = Workspace(show=lambda value: None, observer=self)

    def events(self, source: str, dialect: str, variables: Mapping[str, Value]) -> list[Event]:
        """The first pass of each step in `source`, up to any error."""
        self.workspace.choose(dialect)
        self.workspace.update(variables)
        self.first: dict[steps.Step, Event] = {}
        with contextlib.suppress(APLError), Budget(REHEARSED) as self.budget:
            program = self.workspace.read(source)
            self.tracer = Tracer(program)
            self.workspace.run(program)
        return list(self.first.values())

    def step(self, step: steps.Step, arguments: Sequence[Any], result: Any) -> None:
        self.tracer.step(step, arguments, result)
        if step in self.tracer.python and step not in self.first:
            self.first[step] = self.tracer.event(step, result)
        self.budget.spend()

    def returned(self, routine: flow.Routine, result: Array | None) -> None:
        self.tracer.returned(routine, result)


class Cells:
    """One workspace for all the cells. It shares its variables with the notebook.

    A variable has the name there that it has in the Python shown: APL's `sum` is `sum_`.
    """

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.workspace, self.rehearsal = Workspace(), Rehearsal()
        self.shared: set[str] = set()  # the APL names that the notebook has had a variable for

    @no_var_expand
    def apl(self, line: str, cell: str | None = None) -> Array | None:
        """Run APL, and show it as Python. Braces and dollars in it are APL's, not IPython's.

        `--dialect dyalog` or `--dialect apl2` may come first.
        """
        if option := DIALECT.match(line):
            self._name_dialect(option[1])
            line = line[option.end() :]
        source = f"{line}\n{cell}" if line and cell else cell or line
        try:
            result = self._run(source)
        except APLError as error:  # IPython is to print APL's report, and no traceback
            error._render_traceback_ = str(error).splitlines  # type: ignore[attr-defined]
            raise
        return None if result is NO_VALUE else result

    def _name_dialect(self, name: str) -> None:
        """The dialect holds for later cells too. Another one starts a fresh workspace."""
        if self.workspace.dialect.name != name and self.workspace.has_dialect:
            self.workspace, self.rehearsal, self.shared = Workspace(name), Rehearsal(), set()
        self.workspace.choose(name)

    def _run(self, source: str) -> Array:
        workspace = self.workspace
        program = workspace.read(source)
        translation = Translation(program, sets_up=False)
        for note in program.notes:
            print(f"note: {note}", file=sys.stderr)
        python = translation.text.partition("\n")[2].strip()  # without its docstring
        display(Code(python, language="python"))  # type: ignore[no-untyped-call]

        spelled = translation.names
        inputs = set().union(*(effects.reads for effects in program.scopes.outside.values()))
        for name in sorted(inputs & spelled.keys()):
            self._take(name, spelled[name])

        if events := self.rehearsal.events(source, program.dialect.name, workspace.variables):
            display(_table(events), raw=True)  # type: ignore[no-untyped-call]

        before = {name: workspace.get(name) for name in program.effects.writes & spelled.keys()}
        try:
            return workspace.evaluate(program)
        finally:  # give the notebook each variable that the cell has changed
            for name, value in before.items():
                if workspace.get(name, value) is not value:
                    self.shell.user_ns[spelled[name]] = workspace[name]
                    self.shared.add(name)

    def _take(self, name: str, spelled: str) -> None:
        """Give the workspace the notebook's value. APL's `sum` is `sum_`, or else `sum`."""
        notebook = self.shell.user_ns
        if name in self.shared:
            self.workspace.pop(name, None)
        if key := next((key for key in (spelled, name) if key in notebook), None):
            try:
                self.workspace[name] = notebook[key]
                self.shared.add(name)
            except APLError as error:
                print(f"note: {name} is not shared: {error.reason}", file=sys.stderr)


def _table(events: list[Event]) -> dict[str, str]:
    """Each step in three languages, as text and as HTML."""
    rows = [("APL", "aplish", "NumPy"), *((e.step.span.text, e.python, e.numpy) for e in events)]
    first, second = (max(len(row[i]) for row in rows) for i in (0, 1))
    text = "\n".join(f"{a:{first}}  {b:{second}}  {c}".rstrip() for a, b, c in rows)
    cell = '<td style="text-align: left"><code>{}</code></td>'
    marked = ("".join(cell.format(html.escape(each)) for each in row) for row in rows)
    return {"text/plain": text, "text/html": f"<table><tr>{'</tr><tr>'.join(marked)}</tr></table>"}


def register(shell: Any) -> None:
    shell.register_magic_function(Cells(shell).apl, "line_cell")
