"""A function as it is written for arguments and globals of certain forms.

NumPy for a vector is not NumPy for a matrix. So an APL function that is called with both has two
versions, `f` and `f_2`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ....core.errors import APLError
from ...emit.code import PythonBlock, Statement, code, compound, quoted, simple
from ...ir.flow import Routine
from ...read.source import Span
from ..known.conditions import now_writing
from ..known.forms import Form
from ..known.program_names import Bindings, SymbolTable
from ..known.templates import Callee, words
from ..known.values import comma_list, py
from .argument_checks import checked_arguments


@dataclass(eq=False)
class Version:
    routine: Routine
    bindings: Bindings  # its operands, if it is an operator
    arguments: list[Form]
    callers_locals: dict[str, Form]  # those that it reads, which become further arguments
    outside: dict[str, Form]  # the globals and system variables that it uses
    result: Form | None = None  # None until a way out is found
    changes: dict[str, Form] = field(default_factory=dict)  # the globals that it sets
    body: PythonBlock = field(default_factory=list)
    parameters: list[str] = field(default_factory=list)  # the arguments' names in Python
    loops: bool = False  # its body is in a loop, in place of a call of itself at the end
    is_shy: bool = False
    is_called: bool = False  # by the listing, and not just by the example

    @property
    def given(self) -> dict[str, Form]:
        """The form of each argument, by its APL name."""
        names = parameters(self.routine, len(self.arguments))
        return dict(zip(names, self.arguments, strict=True))

    @property
    def words(self) -> list[str]:
        return list(words_in(self.body))

    def for_arguments(self, arguments: list[Form]) -> Version:
        return Version(self.routine, self.bindings, arguments, self.callers_locals, self.outside)

    def definition(
        self, symbols: SymbolTable, name: str, accepted: list[Form], inputs: set[str]
    ) -> PythonBlock:
        """The `def`, for arguments of the `accepted` forms. Its user sets the `inputs`."""
        f, names = self.routine, symbols.names
        shadowed = sorted(names[n] for n in symbols.shadowed(f))
        supplied = {names[n]: form for n, form in self.outside.items() if n in inputs}
        changed = (symbols.scopes.own[f].writes - f.locals) | (self.changes.keys() & self.outside)
        variables = (names[n] for n in changed - symbols.routines.keys() if n in names)
        global_names = sorted({*shadowed, *supplied, *variables})
        own = self.parameters
        given = [names.fresh(f"{n}_") if n in shadowed else n for n in own]  # none can be a global
        start = [simple("global ", comma_list(global_names))] if global_names else []
        forms = [*accepted, *supplied.values()]
        now_writing(f.header)
        body = checked_arguments([*own, *supplied], [*given, *supplied], forms) + self.body
        if self.loops:
            body = [compound("while True", body=body)]
        further = [names[n] for n in self.callers_locals]
        head = code("def ", name, "(", comma_list(given + further), "):")
        comment = f.header.text if f.is_braces else f.header.listed
        written = Statement(head, f.header, comment, start + body)
        if shadowed:
            return [simple("@", py("shadows({})", comma_list([*map(quoted, shadowed)]))), written]
        return [written]


class VersionName(Callee):
    """The name in a call. It is respelled once it is known how many versions there are."""

    version: Version


class Refusal(str):
    """The message in the `raise` that stands for a line with no NumPy."""

    span: Span
    error: APLError


def refusals_in(words: Iterable[str]) -> list[Refusal]:
    return [word for word in words if isinstance(word, Refusal)]


def parameters(f: Routine, count: int) -> list[str]:
    """The names of `count` arguments. A dfn may be given a left one that it has no use for."""
    return ["⍺", *f.arguments][-count:] if count else []


def words_in(statements: Sequence[Statement]) -> Iterator[str]:
    for statement in statements:
        yield from words(statement.code) if statement.code else ()
        yield from words_in(statement.body or ())


def versions_called(words: Iterable[str]) -> list[Version]:
    return [word.version for word in words if isinstance(word, VersionName)]
