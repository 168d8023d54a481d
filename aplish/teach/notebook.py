"""The `%%apl` cell of IPython and Jupyter."""

import contextlib
import html
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand
from IPython.display import Code, display

import aplish as ap

from ..core.arrays import Array, Value
from ..core.errors import APLError
from ..more.defined import NO_VALUE
from ..translate.emit.spelling import Spelling
from ..translate.ir import flow, steps
from ..translate.numpy import NumPyModule, whole_text
from ..translate.port.module import Translation
from ..translate.program import Program
from ..translate.read.listing import read_listing
from ..translate.run.runner import Observer
from ..translate.run.workspace import Workspace
from ..translate.trials.limits import Budget
from .tracer import Event, Tracer

OPTION = re.compile(r"\s*--([a-z][\w-]+)[ =]*")
EXAMPLE = (  # in either kind of quotes, or else bare. In 'abc' f 'de', the quotes are APL's.
    r'"([^"]*)"',
    r"'((?:[^']|'')*)'(?=\s*(?:--[a-z]|$))",
    r"(?!--)(.+?)(?=\s--[a-z]|$)",
)
VALUES = {"dialect": r"(apl2|dyalog)\b", "numpy": "|".join(EXAMPLE), "idiomatic": "", "quiet": ""}
USAGE = "the options are --dialect apl2, --dialect dyalog, --numpy EXAMPLE, --idiomatic and --quiet"
ENDS_IN_QUERY = re.compile(r"^(\s*(?:\w+ *= *)?)%apl (.*\?)(?=\s*$)")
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

        These options may come first:

        --dialect NAME     apl2 or dyalog, for this cell and later ones
        --numpy EXAMPLE    show a NumPy module, for arguments like those in this call
        --idiomatic        with --numpy, show what a teacher would write
        --quiet            show only what the APL prints, and any NumPy module
        """
        options, line = self._options(line)
        if "dialect" in options:
            self._name_dialect(options["dialect"])
        source = f"{line}\n{cell}" if line and cell else cell or line
        try:
            result = self._run(source, options)
        except APLError as error:  # IPython is to print APL's report, and no traceback
            error._render_traceback_ = str(error).splitlines  # type: ignore[attr-defined]
            raise
        return None if result is NO_VALUE else result

    def _options(self, line: str) -> tuple[dict[str, str], str]:
        """The options, and the APL after them. If `total` is a variable, `--total` is APL."""
        options = {}
        while option := OPTION.match(line):
            name, rest = option[1], line[option.end() :]
            if name not in VALUES and (name in self.workspace or name in self.shell.user_ns):
                break
            value = name in VALUES and re.match(VALUES[name], rest)
            if not value:
                raise UsageError(f"cannot read {line.strip()}: {USAGE}")
            text = "".join(value.groups(""))
            in_apls_quotes = value.lastindex == 2  # the second form of an EXAMPLE
            options[name] = text.replace("''", "'") if in_apls_quotes else text
            line = rest[value.end() :]
        if "idiomatic" in options and "numpy" not in options:
            raise UsageError("--idiomatic needs --numpy and an example, such as --numpy 'f 1.5 4'")
        return options, line.strip()

    def _name_dialect(self, name: str) -> None:
        """The dialect holds for later cells too. Another one starts a fresh workspace."""
        if self.workspace.dialect.name != name and self.workspace.has_dialect:
            self.workspace, self.rehearsal, self.shared = Workspace(name), Rehearsal(), set()
        self.workspace.choose(name)

    def _run(self, source: str, options: dict[str, str]) -> Array:
        workspace = self.workspace
        program = workspace.read(source)
        translation = Translation(program, sets_up=False)
        for note in program.notes:
            print(f"note: {note}", file=sys.stderr)
        spelled = translation.names
        self._take_inputs(program, spelled)
        events = self.rehearsal.events(source, program.dialect.name, workspace.variables)
        if "numpy" in options:
            _show(self._module(source, options["numpy"], "idiomatic" in options))
        elif "quiet" not in options:
            _show(translation.text.partition("\n")[2])  # without its docstring
            if events:
                display(_table(events), raw=True)  # type: ignore[no-untyped-call]

        before = {name: workspace.get(name) for name in program.effects.writes & spelled.keys()}
        try:
            return workspace.evaluate(program)
        finally:  # give the notebook each variable that the cell has changed
            for name, value in before.items():
                if workspace.get(name, value) is not value:
                    self.shell.user_ns[spelled[name]] = workspace[name]
                    self.shared.add(name)

    def _module(self, source: str, example: str, idiomatic: bool) -> str:
        """The NumPy for a cell. It sees the functions, variables and settings of earlier ones."""
        workspace = self.workspace
        parts = [*workspace.definitions, *read_listing(source, example)]
        program = Program(parts, workspace.dialect)
        self._take_inputs(program, Spelling(program))
        settings = {name: workspace.evaluate(f"⎕{name}") for name in ("IO", "CT")}
        with ap.system(**settings):
            return whole_text(NumPyModule(program, example, workspace.variables, idiomatic))

    def _take_inputs(self, program: Program, spelled: Spelling) -> None:
        inputs = set().union(*(e.reads for e in program.scopes.outside.values()))
        for name in sorted(inputs & spelled.keys()):
            self._take(name, spelled[name])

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


def _show(python: str) -> None:
    display(Code(python.strip(), language="python"))  # type: ignore[no-untyped-call]


def _table(events: list[Event]) -> dict[str, str]:
    """Each step in three languages, as text and as HTML."""
    rows = [("APL", "aplish", "NumPy"), *((e.step.span.text, e.python, e.numpy) for e in events)]
    first, second = (max(len(row[i]) for row in rows) for i in (0, 1))
    indent = "\n" + " " * (first + second + 4)
    text = "\n".join(
        f"{a:{first}}  {b:{second}}  {c}".rstrip().replace("\n", indent) for a, b, c in rows
    )
    cell = '<td style="text-align: left"><code style="white-space: pre">{}</code></td>'
    marked = ("".join(cell.format(html.escape(each)) for each in row) for row in rows)
    return {"text/plain": text, "text/html": f"<table><tr>{'</tr><tr>'.join(marked)}</tr></table>"}


def _without_help(lines: list[str]) -> list[str]:
    """IPython takes a line that ends in `?` for a request for help, even after `%apl`."""
    call = "{}get_ipython().run_line_magic('apl', {!r})"
    return [ENDS_IN_QUERY.sub(lambda found: call.format(*found.groups()), line) for line in lines]


def register(shell: Any) -> None:
    shell.input_transformers_cleanup.append(_without_help)
    shell.register_magic_function(Cells(shell).apl, "line_cell")
