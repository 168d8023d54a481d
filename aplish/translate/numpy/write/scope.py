"""What the writer of a statement needs to know of the function and the module around it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Protocol

from ....core.arrays import Array
from ....core.errors import APLError
from ...ir.flow import Flow, Routine
from ...ir.steps import Step
from ...program import Program
from ...read.source import Span
from ..known.conditions import is_idiomatic
from ..known.forms import FieldForms
from ..known.indices import indices_in
from ..known.program_names import SymbolTable
from ..known.state import Conversions, State
from .versions import Version


class ExampleRun(Protocol):
    """The part of an `Example` that the writer reads."""

    program: Program
    seen: dict[Step, Array]
    fields_seen: FieldForms


class ModuleScope(ABC):
    """What all of a module's functions share. `stored` is what the fields are given."""

    def __init__(self, example: ExampleRun, stored: FieldForms) -> None:
        self.symbols, self.stored = SymbolTable(example.program), stored
        self.seen, self.fields_seen = example.seen, example.fields_seen
        self.versions: dict[Hashable, Version] = {}  # by all that a version is written for
        self.unfinished: list[Version] = []  # those that are being written, the outermost first
        self.tolerances: set[float] = set()  # each ⎕CT under which a helper is to compare
        self.failure: Span | None = None  # the latest APL that was taken to be sure to fail
        self.compares_letters = False  # whether a lone character is matched against a word

    @abstractmethod
    def version(self, wanted: Version, may_limit: bool) -> Version:
        """A function written for the forms in `wanted`.

        If `may_limit`, it may be written only for integers of moderate size.
        """


@dataclass
class Loop:
    """One attempt to write a loop: what is known at its top, and at each way out of a pass."""

    top: State
    breaks: list[State | None] = field(default_factory=list)
    continues: list[State | None] = field(default_factory=list)
    refusals: list[APLError] = field(default_factory=list)  # a later attempt may not meet them


class FunctionScope:
    """One attempt to write a `version` of the function `f`, or the lines outside functions."""

    def __init__(
        self,
        module: ModuleScope,
        f: Routine,
        state: State,
        conversions: Conversions,
        version: Version | None = None,
    ) -> None:
        self.module, self.f, self.conversions, self.version = module, f, conversions, version
        self.symbols, self.names = module.symbols, module.symbols.names
        self.state: State | None = state  # what is known here, or None if no path gets here
        self.bindings = version.bindings if version else ()
        self.callers_locals = version.callers_locals if version else {}
        self.loops: list[Loop] = []  # those around the place being written, the innermost last
        self.exits: dict[Flow, State] = {}  # what is known at each `return`
        self.is_shy = True  # until a result is returned that would be printed
        self.keeps_argument = False  # whether a global may be left with an argument's memory
        self.line_name = self.names.fresh("line")
        self.taken = {self.line_name, *self.symbols.visible_in(f)}  # no temporary may hide these
        self.taken.update(self.names[name] for name in self.callers_locals)
        is_shifted = version and is_idiomatic() and version.outside["⎕IO"].low == 1
        is_shifted = is_shifted and "⎕IO" not in self.symbols.scopes.effects(f.contents).writes
        indices = indices_in(f) - conversions.not_indices if is_shifted else ()
        self.from_zero = frozenset(filter(self.is_private, indices))

    @property
    def current_loop(self) -> Loop:
        return self.loops[-1]

    def must_pass(self, name: str) -> bool:
        """Whether a callee that reads this variable must be given it, as it is not a global."""
        return name[0] != "⎕" and (self.is_python_local(name) or name in self.callers_locals)

    def is_python_local(self, name: str) -> bool:
        return bool(self.f.name) and name in self.f.locals - self.symbols.shadowed(self.f)

    def is_private(self, name: str) -> bool:
        """Whether only this function can see how Python holds the variable."""
        return self.is_python_local(name) and name != self.f.result
