"""Runs a transcript's inputs in order, and keeps track of the names whose values are in doubt."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from aplish import APLError, Array, quad

from ...core.arrays import Value
from ...translate.dialects.dialect import Dialect
from ...translate.ir.steps import Step
from ...translate.parse.names import roles
from ...translate.read.listing import Definition, Part, read_listing
from ...translate.read.source import DyalogOnly
from ...translate.read.tokens import PLAIN
from ...translate.run.workspace import Workspace
from ...translate.trials.limits import TooLong, time_limit
from . import disputes
from .drawn_functions import structure_of
from .halted_locals import LocalsWatcher
from .outcomes import NEEDS_DATA, UNDECIDED, Doubt, Outcome
from .touched_names import may_print, mentions
from .verdicts import INTERPRETER_LIMITS

SECONDS = 10.0  # for each input, unless the caller says otherwise
MAX_SHOWN = 100_000  # numbers and characters in the output of one input

COMMAND = re.compile(r"([)\]][A-Za-z]+)(.*)", re.DOTALL)
# A request to draw a value in boxes, such as `]display x` or `8 ⎕CR x`. Only the value matters.
DRAWING = re.compile(r"(?:(?i:\]?disp(?:lay)?)\b|(?:[2-47-9]|29) *⎕CR\b)(?!\s*[←¨⍤∘⍣]|\s*$)")
HOUSEKEEPING = {  # commands whose replies are not results
    ")CLEAR", ")COPY", ")ERASE", ")LOAD", ")OFF", ")RESET", ")SAVE", ")SIC", ")WSID",
    "]BOX", "]BOXING", "]DINPUT", "]ROWS",
}  # fmt: skip
SETTINGS = {"⎕IO", "⎕CT", "⎕ML", "⎕DIV", "⎕FR", "⎕FC"}  # any result may depend on these
UNSTORED = {"⎕ML", "⎕FR"}  # these change the translation, and a run never assigns them
RANDOM = {"?", "⎕RL"}


class _Watcher(LocalsWatcher):
    """Also notes the first disputed cases that an input goes through. Only APL2 has any."""

    def __init__(self, dialect: Dialect) -> None:
        super().__init__()
        self._is_apl2 = not dialect.is_dyalog
        self.forget()

    def forget(self) -> None:
        self.halted = {}
        self.on_value: Doubt | None = None
        self.on_error: Doubt | None = None

    def starting(self, step: Step, arguments: Sequence[Any]) -> None:
        if self._is_apl2:
            self.on_value = self.on_value or disputes.doubt(disputes.ON_VALUES, step, arguments)
            self.on_error = self.on_error or disputes.doubt(disputes.ON_ERRORS, step, arguments)


class Replay:
    """Call `enter` with each input, and then `settle`, to say whether the print has an error."""

    def __init__(self, dialect: Dialect, data: Mapping[str, Value], seconds: float) -> None:
        self._dialect, self._data, self._seconds = dialect, data, seconds
        self.needs_dyalog = False  # whether an input was met that only Dyalog can read
        self._clear()

    def enter(self, text: str) -> Outcome:
        """Run one input: a statement, a command, or a whole function."""
        self._outcome = Outcome()
        self._room = MAX_SHOWN  # for more output
        self._used = mentions([], {})
        self._reads: set[str] = set()  # the globals that it may read or call
        self._watcher.forget()
        text = text.strip()
        drawing = DRAWING.match(text)
        if drawing and drawing[0] not in self._workspace:
            self._run("⊢" + text[drawing.end() :])
        elif command := COMMAND.fullmatch(text):
            self._command(command[1].upper(), command[2].split())
        elif text.translate(PLAIN).startswith("→"):
            self._branch(text[1:].partition("⍝")[0].strip())
        else:
            self._run(text)
        return self._outcome

    def settle(self, failed_in_print: bool, place: str) -> None:
        """Put in doubt all that the last input may have changed, unless it ran as in the print.

        `place` is where that input stands, such as "line 3".
        """
        ours, used = self._outcome, self._used
        doubt = ours.doubt
        if doubt and doubt.verdict == NEEDS_DATA and ours.error and failed_in_print:
            doubt = None  # the name had no value in the printed session either
        elif not doubt and failed_in_print != bool(ours.error):
            doubt = Doubt(f"it fails only {'in print' if failed_in_print else 'here'}")
        if self._watcher.on_error and (failed_in_print or ours.error):
            ours.excuse = self._watcher.on_error
        if failed_in_print:
            self._halt(used.locals if doubt else self._watcher.halted)
        if doubt:
            changed = [*used.assigned]
            if failed_in_print:
                changed += used.locals
            if used.runs_any_text:
                changed += self._workspace
            self._doubts |= dict.fromkeys(changed, doubt.at(place))

    def drop_halted(self) -> None:
        while self._hidden:
            self._drop()

    def _clear(self) -> None:
        self._watcher = _Watcher(self._dialect)
        self._workspace = Workspace(self._dialect, show=self._show, observer=self._watcher)
        self._workspace.update(self._data)
        self.listings: dict[str, list[str]] = {}  # of the ∇ functions, for the editor
        self._functions: dict[str, Part] = {}  # the text that defines each one
        self._doubts: dict[str, Doubt] = {}  # by name
        self._excuses: dict[str, Doubt | None] = {}  # of the input that last assigned each name
        self._from_data = set(self._data)  # the names whose values depend on the user's data
        # For each halted function, the value and the doubt of each global that its locals hide.
        self._hidden: list[dict[str, tuple[Any, Doubt | None]]] = []

    def _command(self, name: str, words: list[str]) -> None:
        if name in (")CLEAR", ")LOAD"):
            self._clear()
        elif name in (")RESET", ")SIC"):
            self.drop_halted()
        elif name == ")ERASE":
            self._erase(words)
        elif name == ")COPY":
            self._erase(words[1:])
        self._outcome.doubt = Doubt(f"the command {name} is not supported")
        self._outcome.may_print = name != "]DINPUT"
        self._outcome.is_housekeeping = name in HOUSEKEEPING

    def _erase(self, names: Iterable[str]) -> None:
        for name in names:
            for table in (self._workspace, self._functions, self.listings, self._doubts):
                table.pop(name, None)

    def _halt(self, names: Iterable[str]) -> None:
        """Put the locals of halted functions in the place of the globals that they hide."""
        names = [name for name in names if name not in self._functions]
        if names:
            self._hidden.append({n: (self._value(n), self._doubts.get(n)) for n in names})
        for name in names:
            if (value := self._watcher.halted.get(name)) is not None or name[0] != "⎕":
                self._put(name, value, None)

    def _value(self, name: str) -> Any:
        """A name's value, or None. A system variable that the APL has not set has its default."""
        default = getattr(quad, name[1:], None) if name[0] == "⎕" else None
        return self._workspace.get(name, default)

    def _drop(self) -> None:
        """End the last halted function, and bring back the globals that it hid."""
        for name, (value, doubt) in self._hidden.pop().items():
            self._put(name, value, doubt)

    def _put(self, name: str, value: Any, doubt: Doubt | None) -> None:
        self._erase([name])
        if value is not None:
            self._workspace[name] = value
        if doubt:
            self._doubts[name] = doubt

    def _branch(self, target: str) -> None:
        """`→` drops the last halted function. `→3` would resume it, which is not supported."""
        if self._hidden:
            self._drop()
        if target:
            self._outcome.doubt = Doubt("going on with a function is not supported")
            self._used = mentions(list(self._functions.values()), {})

    def _run(self, text: str) -> None:
        ours = self._outcome
        ours.may_print = True  # until it has been read
        try:
            with time_limit(self._seconds):
                self._attempt(text)
        except TooLong:
            ours.doubt = Doubt(f"it did not end within {self._seconds:g} seconds")
        except APLError as error:
            self.needs_dyalog |= isinstance(error, DyalogOnly)
            ours.error = error
            ours.doubt = self._inherited() or self._doubt_from(error)
            ours.excuse = self._disputed()
            if self._workspace.dialect.is_dyalog and ours.may_print:
                ours.function = structure_of(text, self._functions)
        except Exception as fault:  # one line must never stop the rest
            ours.doubt = Doubt(f"aplish itself failed, with {fault!r}")
        ours.precision = int(self._value("⎕PP"))

    def _attempt(self, text: str) -> None:
        """Translate the input, and run it unless it depends on something that is in doubt."""
        ours = self._outcome
        parts = read_listing(text)
        ours.may_print = any(map(may_print, parts))
        self._remember(parts)
        self._used = mentions(parts, self._functions)
        self._reads = self._used.names - self._used.locals  # a guess, in case translation fails

        program = self._workspace.read(text)
        errors = (error for f in program.functions for error in f.errors)
        self.needs_dyalog |= any(isinstance(error, DyalogOnly) for error in errors)
        reads, writes, calls = program.effects
        self._reads = (reads | calls) & self._used.names
        ours.doubt = self._inherited()
        if ours.doubt:
            return

        ours.used_data = bool(self._reads & self._from_data)
        before = {name: self._workspace.get(name) for name in writes}
        self._workspace.run(program)
        ours.excuse = self._disputed()
        for name in UNSTORED & self._used.assigned:
            self._doubts.pop(name, None)
        for name in writes:
            if self._workspace.get(name) is not before[name]:
                self._assigned(name, parts[0])
        if self._used.traps_errors:  # a missing name may then have gone unnoticed
            ours.excuse = self._missing(self._reads) or ours.excuse

    def _remember(self, parts: list[Part]) -> None:
        """Keep the text of each function, even of one that cannot be translated."""
        for part in parts:
            self._functions |= dict.fromkeys(roles([part]), part)
            if isinstance(part, Definition):
                self.listings[part.name] = [part.header.text, *(r.line.text for r in part.rows)]

    def _assigned(self, name: str, by: Part) -> None:
        self._doubts.pop(name, None)
        self._excuses[name] = self._outcome.excuse
        if self._outcome.used_data:
            self._from_data.add(name)
        else:
            self._from_data.discard(name)
        if callable(self._workspace.get(name)):
            self._functions[name] = by
        else:
            self._functions.pop(name, None)

    def _inherited(self) -> Doubt | None:
        """The input's doubt if it is random, or if it reads a name that is in doubt."""
        if self._used.glyphs & RANDOM:
            return Doubt("it is random")
        settings = SETTINGS - self._used.assigned if self._used.glyphs else set()
        doubted = sorted((self._reads | settings) & self._doubts.keys())
        doubts = [self._doubts[name]._replace(through=name) for name in doubted]
        # More data would not help if any of them is undecided, so such a one comes first.
        return max(doubts, key=lambda doubt: doubt.verdict == UNDECIDED, default=None)

    def _disputed(self) -> Doubt | None:
        """The disputed case that the input went through, or that gave it a value that it reads."""
        inherited = filter(None, map(self._excuses.get, sorted(self._reads)))
        return self._watcher.on_value or next(inherited, None)

    def _doubt_from(self, error: APLError) -> Doubt | None:
        """Why an error says nothing against the print, if it does not."""
        if error.name in INTERPRETER_LIMITS:
            return Doubt(f"not supported: {error.reason}")
        if error.name == "SYNTAX ERROR":  # which is what a missing function can give
            return self._missing(self._reads - self._used.assigned)
        return self._missing(self._reads) if error.name == "VALUE ERROR" else None

    def _missing(self, names: set[str]) -> Doubt | None:
        missing = ", ".join(sorted(names - set(self._workspace)))
        return Doubt(f"no value was given for {missing}", NEEDS_DATA) if missing else None

    def _show(self, value: Array) -> None:
        self._room -= _printed_size(value)
        if self._room < 0:
            raise APLError("LIMIT ERROR", f"an output of over {MAX_SHOWN:,} items")
        self._outcome.shown.append(value)


def _printed_size(a: Array) -> int:
    """How many numbers and characters it takes to draw an array, even one that is empty."""
    places = math.prod(max(n, 1) for n in a.data.shape)
    return sum(map(_printed_size, a.items())) if a.ragged and 0 < a.size <= MAX_SHOWN else places
