"""Runs a transcript's inputs in order, and keeps track of the names whose values are in doubt."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import aplish as ap

from ...core.arrays import Value
from ...translate.dialects.dialect import Dialect
from ...translate.parse.names import roles
from ...translate.read.listing import Definition, Part, read_listing
from ...translate.read.source import DyalogOnly
from ...translate.read.tokens import PLAIN
from ...translate.run.workspace import Workspace
from ...translate.trials.limits import TooLong, time_limit
from .disputes import Disputes
from .drawn_functions import structure_of
from .touched_names import may_print, mentions
from .verdicts import NEEDS_DATA, OF_THE_MACHINE, UNDECIDED, Doubt, Outcome

SECONDS = 10.0  # for each input, unless the caller says otherwise
MAX_SHOWN = 100_000  # numbers and characters in the output of one input

COMMAND = re.compile(r"([)\]][A-Za-z]+)(.*)", re.DOTALL)
DRAWING = re.compile(r"(?:(?i:\]?disp(?:lay)?)\b|(?:[2-47-9]|29) *⎕CR\b)(?!\s*[←¨⍤∘⍣]|\s*$)")
HOUSEKEEPING = {  # commands whose replies are not results
    ")CLEAR", ")COPY", ")ERASE", ")LOAD", ")OFF", ")RESET", ")SAVE", ")SIC", ")WSID",
    "]BOX", "]BOXING", "]DINPUT", "]ROWS",
}  # fmt: skip
SETTINGS = {"⎕IO", "⎕CT", "⎕ML", "⎕DIV", "⎕FR", "⎕FC"}  # any result may depend on these
UNSTORED = {"⎕ML", "⎕FR"}  # the translator heeds these, so a run does not write them
OF_CHANCE = {"?", "⎕RL"}


class Replay:
    """Give it each input with `enter`, then say with `settle` whether the print has an error."""

    def __init__(self, dialect: Dialect, data: Mapping[str, Value], seconds: float) -> None:
        self._dialect, self._data, self._seconds = dialect, data, seconds
        self.needs_dyalog = False  # whether an input was met that only Dyalog can read
        self._clear()

    def enter(self, text: str) -> Outcome:
        """Run one input: a statement, a command, or a whole function."""
        self._outcome, self._room = Outcome(), MAX_SHOWN
        self._used, self._reads = mentions([], {}), set[str]()
        self._observer.forget()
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
        """Doubt what the last input may have changed, unless it went here as in the print."""
        ours, used = self._outcome, self._used
        doubt = ours.doubt
        if doubt and doubt.verdict == NEEDS_DATA and ours.error and failed_in_print:
            doubt = None
        elif not doubt and failed_in_print != bool(ours.error):
            doubt = Doubt(UNDECIDED, f"it fails only {'in print' if failed_in_print else 'here'}")
        if self._observer.of_error and (failed_in_print or ours.error):
            ours.excuse = _differing_on(self._observer.of_error)
        if failed_in_print:
            self._halt(used.locals if doubt else self._observer.halted)
        if doubt:
            changed = used.assigned | (used.locals if failed_in_print else set())
            changed |= set(self._workspace) if used.runs_any_text else set()
            self._doubts |= dict.fromkeys(changed, doubt.at(place))

    def drop_halted(self) -> None:
        while self._hidden:
            self._drop()

    def _clear(self) -> None:
        self._observer = Disputes(self._dialect)
        self._workspace = Workspace(self._dialect, show=self._show, observer=self._observer)
        self._workspace.update(self._data)
        self.listings: dict[str, list[str]] = {}  # of the ∇ functions, for the editor
        self._functions: dict[str, Part] = {}
        self._doubts: dict[str, Doubt] = {}
        self._excuses: dict[str, Doubt | None] = {}  # of the inputs that last set these names
        self._from_data = set(self._data)
        self._hidden: list[dict[str, tuple[Any, Doubt | None]]] = []  # by each halted function

    def _command(self, name: str, words: list[str]) -> None:
        if name in (")CLEAR", ")LOAD"):
            self._clear()
        elif name in (")RESET", ")SIC"):
            self.drop_halted()
        elif name == ")ERASE":
            self._erase(words)
        elif name == ")COPY":
            self._erase(words[1:])
        self._outcome.doubt = Doubt(UNDECIDED, f"the command {name} is not supported")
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
            if (value := self._observer.halted.get(name)) is not None or name[0] != "⎕":
                self._put(name, value, None)

    def _value(self, name: str) -> Any:
        """A system variable that the APL has not set is the caller's."""
        default = getattr(ap.quad, name[1:], None) if name[0] == "⎕" else None
        return self._workspace.get(name, default)

    def _drop(self) -> None:
        for name, (value, doubt) in self._hidden.pop().items():
            self._put(name, value, doubt)

    def _put(self, name: str, value: Any, doubt: Doubt | None) -> None:
        self._erase([name])
        if value is not None:
            self._workspace[name] = value
        if doubt:
            self._doubts[name] = doubt

    def _branch(self, target: str) -> None:
        """`→` drops the last halted function. `→3` goes on with it, which a workspace cannot."""
        if self._hidden:
            self._drop()
        if target:
            self._outcome.doubt = Doubt(UNDECIDED, "going on with a function is not supported")
            self._used = mentions(list(self._functions.values()), {})

    def _run(self, text: str) -> None:
        ours = self._outcome
        ours.may_print = True  # until it has been read
        try:
            with time_limit(self._seconds):
                self._attempt(text)
        except TooLong:
            ours.doubt = Doubt(UNDECIDED, f"it did not end within {self._seconds:g} seconds")
        except ap.APLError as error:
            self.needs_dyalog |= isinstance(error, DyalogOnly)
            ours.error, ours.doubt = error, self._inherited() or self._excuse(error)
            ours.excuse = self._disputed()
            if self._workspace.dialect.is_dyalog and ours.may_print:
                ours.function = structure_of(text, self._functions)
        except Exception as fault:  # one line must never stop the rest
            ours.doubt = Doubt(UNDECIDED, f"aplish itself failed, with {fault!r}")
        ours.precision = int(self._value("⎕PP"))

    def _attempt(self, text: str) -> None:
        parts = read_listing(text)
        self._outcome.may_print = any(map(may_print, parts))
        self._remember(parts)
        self._used = mentions(parts, self._functions)
        self._reads = self._used.names - self._used.locals  # until it has been translated
        program = self._workspace.read(text)
        errors = (error for f in program.functions for error in f.errors)
        self.needs_dyalog |= any(isinstance(error, DyalogOnly) for error in errors)
        reads, writes, calls = program.effects
        self._reads = (reads | calls) & self._used.names
        self._outcome.doubt = self._inherited()
        if not self._outcome.doubt:
            self._outcome.used_data = bool(self._reads & self._from_data)
            before = {name: self._workspace.get(name) for name in writes}
            self._workspace.run(program)
            self._outcome.excuse = self._disputed()
            for name in UNSTORED & self._used.assigned:
                self._doubts.pop(name, None)
            for name in writes:
                if self._workspace.get(name) is not before[name]:
                    self._assigned(name, parts[0])
            if self._used.traps_errors:  # so that a missing name may have gone unnoticed
                self._outcome.excuse = self._missing(self._reads) or self._outcome.excuse

    def _remember(self, parts: list[Part]) -> None:
        """Keep the text of each function, even of one that cannot be translated."""
        for part in parts:
            self._functions |= dict.fromkeys(roles([part]), part)
            if isinstance(part, Definition):
                self.listings[part.name] = [part.header.text, *(r.line.text for r in part.rows)]

    def _assigned(self, name: str, by: Part) -> None:
        self._doubts.pop(name, None)
        self._excuses[name] = self._outcome.excuse
        (self._from_data.add if self._outcome.used_data else self._from_data.discard)(name)
        if callable(self._workspace.get(name)):
            self._functions[name] = by
        else:
            self._functions.pop(name, None)

    def _inherited(self) -> Doubt | None:
        """The doubt that falls on the input from chance, or from a name that it reads."""
        if self._used.glyphs & OF_CHANCE:
            return Doubt(UNDECIDED, "it is random")
        settings = SETTINGS - self._used.assigned if self._used.glyphs else set()
        doubted = sorted((self._reads | settings) & self._doubts.keys())
        doubts = [self._doubts[name]._replace(through=name) for name in doubted]
        return max(doubts, key=lambda doubt: doubt.verdict == UNDECIDED, default=None)

    def _disputed(self) -> Doubt | None:
        """The edge case that the input went through, itself or by a name that it reads."""
        if self._observer.of_value:
            return _differing_on(self._observer.of_value)
        return next(filter(None, map(self._excuses.get, sorted(self._reads))), None)

    def _excuse(self, error: ap.APLError) -> Doubt | None:
        """Why an error says nothing against the print, if it does not."""
        if error.name in OF_THE_MACHINE:
            return Doubt(UNDECIDED, f"not supported: {error.reason}")
        if error.name == "SYNTAX ERROR":  # which is what a missing function can give
            return self._missing(self._reads - self._used.assigned)
        return self._missing(self._reads) if error.name == "VALUE ERROR" else None

    def _missing(self, names: set[str]) -> Doubt | None:
        missing = ", ".join(sorted(names - set(self._workspace)))
        return Doubt(NEEDS_DATA, f"no value was given for {missing}") if missing else None

    def _show(self, value: ap.Array) -> None:
        self._room -= _weight(value)
        if self._room < 0:
            raise ap.APLError("LIMIT ERROR", f"an output of over {MAX_SHOWN:,} items")
        self._outcome.shown.append(value)


def _differing_on(case: str) -> Doubt:
    return Doubt(UNDECIDED, f"interpreters differ on {case}")


def _weight(a: ap.Array) -> int:
    """How many numbers and characters it takes to draw an array, even one that is empty."""
    places = math.prod(max(n, 1) for n in a.data.shape)
    return sum(map(_weight, a.items())) if a.ragged and 0 < a.size <= MAX_SHOWN else places
