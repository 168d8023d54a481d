"""A workspace: names, functions and system variables that last from one input to the next."""

import contextvars
import itertools
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import aplish as ap

from ...core.arrays import Array, Value, array
from ...core.settings import PLAIN
from ...fast.native.statements import frozen
from ...fast.native.values import to_array, to_native
from ...more.defined import NO_VALUE
from ...more.system import VARIABLES, quad
from ..choosing import Choice, Chooser
from ..dialects.apl2 import APL2
from ..dialects.dialect import Dialect
from ..ir import steps
from ..ir.flow import Do, Flow, Note, Return, contents_of
from ..ir.scopes import OPERANDS
from ..parse import names
from ..parse.namespaces import resolved
from ..parse.setting_values import DEFAULTS
from ..parse.spaces import Namespaces
from ..program import Known, Program
from ..read.files import Listing
from ..read.listing import Definition, Part, Row, read_listing
from .compiler import Compiler
from .native_compiler import NativeCompiler
from .runner import Machine, Observer, apl_name, identifier

SETTINGS = {identifier(f"⎕{name}"): variable for name, (variable, _, _) in VARIABLES.items()}


class Workspace(MutableMapping[str, Any]):
    """Runs APL, one input after another. As a mapping, it holds the variables and functions.

    `show` is given each value that APL prints. An error ends its own input, and no other. A
    line of a function that cannot be translated raises its error only when it is reached.

    System variables are the caller's until the APL sets them. From then on they are the
    workspace's own, and the caller's are never changed. One thread runs in it at a time, because
    a called function's locals stand in for globals.
    """

    def __init__(
        self,
        dialect: Choice = None,
        *,
        show: Callable[[Array], object] | None = None,
        observer: Observer | None = None,
    ) -> None:
        self._chooser = Chooser(dialect)
        self._machine = Machine(show or ap.show, observer)
        self._namespace = self._machine.namespace
        self._lock = threading.RLock()
        self._known = Known()
        # A function is ready to call while its name is here. If it is taken out, the function is
        # translated again from its text when it is next mentioned.
        self._ready = self._known.effects
        self._compiler = Compiler
        self._sets_migration_level = False  # once ⎕ML may be set, no translation can be kept
        self._may_have_changed_setting = False  # by the last input, where there are namespaces
        self._texts = self._known.texts
        self._users: dict[str, set[str]] = defaultdict(set)  # the functions that mention a name

    @property
    def dialect(self) -> Dialect:
        """APL2, until another is named or an input shows it."""
        return self._chooser.dialect or APL2

    @property
    def has_dialect(self) -> bool:
        """Whether the dialect was named, or has mattered to an input."""
        return bool(self._chooser.dialect or self._chooser.assumed)

    @property
    def namespaces(self) -> Namespaces:
        return self._known.namespaces

    @property
    def variables(self) -> dict[str, Array]:
        return {name: value for name, value in self.items() if not callable(value)}

    @property
    def definitions(self) -> list[Part]:
        """The texts of its functions, the oldest first."""
        return list({id(text): text for text in self._texts.values()}.values())

    def choose(self, dialect: str) -> None:
        """Read later inputs in this dialect, and the functions that are here already."""
        with self._lock:
            if dialect != self.dialect.name or not self._chooser.dialect:
                self._chooser = Chooser(dialect)
                self._ready.clear()

    def read(self, source: str | Path, *texts: str) -> Program:
        """Translate an input, but do not run it. Its `effects` are the names that it may use."""
        listing = Listing(source)
        if listing.dialect and not self.has_dialect:
            self.choose(listing.dialect)
        return self.translate(read_listing(listing.text, *texts))

    def translate(self, parts: list[Part]) -> Program:
        """As `read`, for an input that is already in parts."""
        with self._lock:
            self._choose_compiler()
            program = self._chooser.translate(parts, lambda dialect: self._program(parts, dialect))
        if stop := program.stop:
            raise stop.error
        return program

    def run(self, source: str | Path | Program) -> None:
        """Run an input, and show the value of each statement that does not assign it."""
        self._run(source, keep_last=False)

    def evaluate(self, source: str | Path | Program) -> Array:
        """As `run`, but return the last statement's value, or NO_VALUE, and do not show it."""
        return self._run(source, keep_last=True)

    def call(self, name: str, *arguments: Value) -> Array:
        """Call a function. Random numbers come from the caller's ⎕RL, unless APL has set one."""
        with self._lock, self._own_settings():
            self._choose_compiler()
            if name not in self._ready:
                self._execute(self._program([], self.dialect, name), [])
            f = self._namespace[identifier(name)]
            if self.dialect.is_dyalog:
                f = ap.as_dyalog(f)
            result = f(*map(array, arguments))
            return NO_VALUE if result is NO_VALUE else to_array(result)

    def __getitem__(self, name: str) -> Any:
        with self._lock:
            if identifier(name) not in self._namespace:
                raise KeyError(name)
            value = self._namespace[identifier(name)]
            if not callable(value):
                return value if value is NO_VALUE else to_array(value)

        def call(*arguments: Value) -> Array:
            return self.call(name, *arguments)

        call.__name__ = call.__qualname__ = name
        return call

    def __setitem__(self, name: str, value: Value) -> None:
        with self._lock:
            self._choose_compiler()
            held = array(value)
            if self._compiler is NativeCompiler:
                held = to_native(held)
            self._namespace[identifier(name)] = held
            self._forget(name)

    def __delitem__(self, name: str) -> None:
        with self._lock:
            del self._namespace[identifier(name)]
            self._forget(name)

    def __iter__(self) -> Iterator[str]:
        with self._lock:
            found = [apl_name(key) for key in self._namespace if key.startswith("v_")]
        return (name for name in found if name[0] != "⎕" and not names.is_lexical(name))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def _choose_compiler(self) -> None:
        """Use `Compiler` under `plain` or an observer. A change discards what was compiled."""
        wanted = Compiler if PLAIN.get() or self._machine.observer else NativeCompiler
        if wanted is not self._compiler:
            self._compiler = wanted
            self._ready.clear()
            self._namespace.update({k: frozen(v) for k, v in self._namespace.items()})

    def _program(self, given: list[Part], dialect: Dialect, *called: str) -> Program:
        """Translate an input, with the earlier functions that it reaches and that are not ready."""
        parts = [part for _, part in resolved(given, self.namespaces)[0]]
        rows = (part for part in parts if isinstance(part, Row))
        pairs = (pair for row in rows for pair in itertools.pairwise(row.tokens))
        assigned = [name.text for name, sign in pairs if sign.symbol == "←"]
        self._discard_translations([*names.roles(parts), *assigned])
        self._sets_migration_level |= names.may_set("⎕ML", *parts)
        is_origin_new = not self._known.sets_origin and names.may_set("⎕IO", *parts)
        is_division_new = not self._known.sets_division and names.may_set("⎕DIV", *parts)
        is_dialect_new = dialect is not self.dialect
        if is_origin_new or is_division_new or is_dialect_new or self._sets_migration_level:
            self._ready.clear()
        todo = [*called, *set().union(*map(names.mentioned, parts))]
        if self.namespaces.by_path:
            # An input that changes a setting has translations of its own, which cannot be kept.
            has_operator = any(self._known.roles.get(name) in names.OPERATORS for name in todo)
            may_change = has_operator or any(names.may_set(name, *parts) for name in DEFAULTS)
            if may_change or self._may_have_changed_setting:
                self._ready.clear()
            self._may_have_changed_setting = may_change
        earlier: dict[int, Part] = {}
        while todo:
            name = todo.pop()
            text = self._texts.get(name)
            if text and id(text) not in earlier and name not in self._ready:
                earlier[id(text)] = text
                todo += names.mentioned(text)
        in_order = [earlier.pop(id(text)) for text in self._texts.values() if id(text) in earlier]
        return Program(given, dialect, in_order, self._known)

    def _discard_translations(self, changed: Iterable[str]) -> None:
        """Mark these functions as not ready, and all that call them, directly or through others."""
        todo = list(changed)
        for name in todo:
            self._ready.pop(name, None)
        while todo:
            for user in self._users.get(todo.pop(), ()):
                if self._ready.pop(user, None):
                    todo.append(user)

    def _forget(self, name: str) -> None:
        self._texts.pop(name, None)
        if self._known.roles.pop(name, None):
            self._discard_translations([name])

    def _run(self, source: str | Path | Program, keep_last: bool) -> Array:
        with self._lock:
            self._choose_compiler()
            program = source if isinstance(source, Program) else self.read(source)
            self._adopt_dialect(program)
            pieces = [piece for piece in program.main.body if not isinstance(piece, Note)]
            if keep_last and pieces:
                pieces[-1] = _returning(pieces[-1])
            return contextvars.copy_context().run(self._run_with_own_settings, program, pieces)

    def _adopt_dialect(self, program: Program) -> None:
        """Go on in the dialect of a program, with its system variables."""
        if program.dialect.is_dyalog:
            self._chooser.dialect = program.final_dialect
        for name, value in program.dialect.settings.items():
            self._namespace.setdefault(identifier(name), array(value))

    def _run_with_own_settings(self, program: Program, pieces: list[Flow]) -> Array:
        """Run with the workspace's system variables. If ⎕RL moves on, the workspace keeps it."""
        with self._own_settings():
            seed = int(quad.RL)
            try:
                return self._execute(program, pieces)
            finally:
                if int(quad.RL) != seed:
                    self._namespace[identifier("⎕RL")] = quad.RL

    def _execute(self, program: Program, pieces: list[Flow]) -> Array:
        self._namespace["__dialect__"] = program.dialect.name
        self._known.sets_origin = program.sets_origin
        self._known.sets_division = program.sets_division
        self._known.namespaces = program.namespaces
        for piece in program.earlier.body:
            if isinstance(piece, Do) and self._can_repeat(piece.steps[-1]):
                self._compiler(program.scopes, self._machine).run(piece)
        result = None
        for piece in pieces:
            self._known.has_run = True
            result = self._compiler(program.scopes, self._machine).run(piece)
            for step in contents_of([piece]):
                if isinstance(step, steps.Define | steps.NameFunction):
                    text = program.texts.get((step.name, step.span.line))
                    self._remember(step.name, text, program)
        for name in {name for name, _ in program.texts} & self._known.roles.keys():
            effects = program.scopes.outside[name]
            if OPERANDS not in effects.calls:  # an operator's effects depend on its next operands
                self._ready[name] = effects
        if result is None or result is NO_VALUE:
            return NO_VALUE
        value = to_array(result)
        _ = value.data  # compute it now, so that a WS FULL is raised here
        return value

    def _can_repeat(self, step: steps.Step) -> bool:
        """Whether a function's definition can be run again, to the same effect.

        It can unless it captured a value, or a function that has since been replaced.
        """
        if isinstance(step, steps.Define):
            kept = step.routine.captured
        elif isinstance(step, steps.NameFunction) and all(map(steps.is_constant, step.operands)):
            kept = [f.name for f in step.function.parts() if isinstance(f, steps.Defined)]
        else:
            return False
        defined_earlier = itertools.takewhile(lambda name: name != step.name, self._texts)
        return set(kept) <= set(defined_earlier)

    def _remember(self, name: str, text: Part | None, program: Program) -> None:
        """Note a function that now exists, and any global ones that it defines when it runs."""
        inner = names.brace_roles(text).keys() - text.locals if isinstance(text, Definition) else ()
        for defined in (name, *inner):
            self._known.roles[defined] = program.roles[defined]
            self._texts.pop(defined, None)
            if text:
                self._texts[defined] = text
                for used in names.mentioned(text):
                    self._users[used].add(defined)

    @contextmanager
    def _own_settings(self) -> Iterator[None]:
        """Put the workspace's own system variables in force, and then the caller's back."""
        before = [variable.get() for variable in SETTINGS.values()]
        for key in filter(self._namespace.__contains__, SETTINGS):
            setattr(quad, apl_name(key)[1:], self._namespace[key])
        try:
            yield
        finally:
            for (key, variable), value in zip(SETTINGS.items(), before, strict=True):
                if key in self._namespace:
                    self._namespace[key] = array(variable.get())
                    variable.set(value)


def _returning(piece: Flow) -> Flow:
    """A statement, made to return the value that it would show, print or give to a name."""
    match piece:
        case Do([*rest, steps.Show()]):
            return Return(rest)
        case Do([*_, steps.Assign() | steps.Print() | steps.Apply()]):
            return Return(piece.steps)
    return piece
