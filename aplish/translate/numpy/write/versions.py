"""A function as it is written for arguments and globals of certain forms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...emit.code import Statement, quoted
from ...ir.flow import Routine
from ..known.forms import Form
from ..known.program_names import Bindings, Directory
from ..known.templates import Callee, atom, words
from ..known.values import comma_list, py
from .argument_checks import entry


@dataclass(eq=False)
class Version:
    routine: Routine
    bindings: Bindings  # its operands, if it is an operator
    arguments: list[Form]
    lent: dict[str, Form]  # the caller's locals that it reads, which are further arguments
    outside: dict[str, Form]  # the globals and system variables that it uses
    result: Form | None = None  # None until a way out is found
    changes: dict[str, Form] = field(default_factory=dict)  # the globals that it sets
    body: list[Statement] = field(default_factory=list)
    is_shy: bool = False
    is_called: bool = False  # by the listing, and not just by the example

    @property
    def parameters(self) -> list[str]:
        return parameters(self.routine, len(self.arguments))

    @property
    def words(self) -> list[str]:
        return list(words_in(self.body))

    def for_arguments(self, arguments: list[Form]) -> Version:
        return Version(self.routine, self.bindings, arguments, self.lent, self.outside)

    def definition(
        self, directory: Directory, name: str, accepted: list[Form], inputs: set[str]
    ) -> list[Statement]:
        """The `def`, for arguments of the `accepted` forms. Its user supplies the `inputs`."""
        f, names = self.routine, directory.names
        shadowed = sorted(names[n] for n in directory.shadowed(f))
        supplied = {names[n]: form for n, form in self.outside.items() if n in inputs}
        changed = (directory.scopes.own[f].writes - f.locals) | (self.changes.keys() & self.outside)
        outer = {
            *shadowed,
            *supplied,
            *(names[n] for n in changed - directory.routines.keys() if n in names),
        }
        own = [names[n] for n in self.parameters]
        given = [names.fresh(f"{n}_") if n in shadowed else n for n in own]
        start = [Statement(atom("global ", comma_list(sorted(outer))))] if outer else []
        start += entry([*own, *supplied], [*given, *supplied], [*accepted, *supplied.values()])
        head = atom(
            "def ", name, "(", comma_list([*given, *map(names.__getitem__, self.lent)]), "):"
        )
        comment = f.header.text if f.is_braces else f.header.listed
        written = [Statement(head, f.header, comment, start + self.body)]
        if shadowed:
            written.insert(
                0, Statement(atom("@", py("shadows({})", comma_list([*map(quoted, shadowed)]))))
            )
        return written


def parameters(f: Routine, count: int) -> list[str]:
    """A dfn may be given a left argument that it has no use for."""
    return ["⍺", *f.arguments][-count:] if count else []


def words_in(statements: Sequence[Statement]) -> Iterator[str]:
    for statement in statements:
        yield from words(statement.code) if statement.code else ()
        yield from words_in(statement.body or ())


def callees_in(statements: Sequence[Statement]) -> list[Version]:
    return [word.version for word in words_in(statements) if isinstance(word, Callee)]
