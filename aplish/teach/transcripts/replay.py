"""Runs a transcript's inputs in order, and notes what each name's value then rests on."""

import math
import re
from collections.abc import Container, Mapping, Sequence
from typing import Any

from aplish import APLError, Array

from ...core.arrays import Value
from ...translate.dialects.apl2 import APL2
from ...translate.ir.steps import Step
from ...translate.read.listing import HARMLESS_COMMANDS, read_listing
from ...translate.read.source import DyalogOnly
from ...translate.read.tokens import PLAIN
from ...translate.run.workspace import Workspace
from ...translate.trials.limits import TooLong, time_limit
from . import disputes
from .assumptions import Assumption
from .attempt import Attempt
from .compare_print import Fit, compare
from .drawn_functions import structure_of
from .halted_locals import LocalsWatcher
from .outcomes import DATA, NEEDS_DATA, Grounds, Outcome, Reason, strongest
from .printed_values import read_value
from .session import Session
from .strict_apl2 import STRICT_APL2
from .touched_names import mentions
from .verdicts import is_blank, is_excused, reports_error

SECONDS = 10.0  # for each input, unless the caller says otherwise
MAX_SHOWN = 100_000  # numbers and characters in the output of one input

COMMAND = re.compile(r"([)\]][A-Za-z]+)(.*)", re.DOTALL)
# A request to draw a value in boxes, such as `]display x` or `8 ⎕CR x`. Only the value matters.
DRAWING = re.compile(r"(?:(?i:\]?disp(?:lay)?)\b|(?:[2-47-9]|29) *⎕CR\b)(?!\s*[←¨⍤∘⍣]|\s*$)")
HOUSEKEEPING = {  # commands whose replies are not results
    ")CLEAR", ")COPY", ")ERASE", ")LOAD", ")OFF", ")RESET", ")SAVE", ")SIC", ")WSID",
    "]BOX", "]BOXING", "]DINPUT", "]ROWS",
}  # fmt: skip
UNSTORED = {"⎕ML", "⎕FR"}  # these change the translation, and a run never assigns them


class _Watcher(LocalsWatcher):
    """Also notes the first disputed cases that an input goes through."""

    def __init__(self, is_dyalog: bool) -> None:
        super().__init__()
        self._is_dyalog = is_dyalog
        self.forget()

    def forget(self) -> None:
        self.halted, self.assigned = {}, set()
        self.on_value: Reason | None = None
        self.on_error: Reason | None = None

    def starting(self, step: Step, arguments: Sequence[Any]) -> None:
        if self._is_dyalog:
            self.on_value = self.on_value or disputes.excuse(disputes.IN_DYALOG, step, arguments)
        else:
            self.on_value = self.on_value or disputes.excuse(disputes.ON_VALUES, step, arguments)
            self.on_error = self.on_error or disputes.excuse(disputes.ON_ERRORS, step, arguments)


class Replay:
    """Call `enter` with each input, and then `settle` with what is printed below it."""

    def __init__(self, assumed: Assumption, data: Mapping[str, Value], seconds: float) -> None:
        self._assumed, self._data, self._seconds = assumed, data, seconds
        self.needs_dyalog = False  # whether an input was met that only Dyalog can read
        self.fails_only_here = False  # whether one gave an error that is not printed
        self._too_slow: set[tuple[str, str]] = set()  # the place and the text of each such input
        self._room = MAX_SHOWN  # for more output of the latest input
        self._clear()
        self._latest = Attempt(self.session, "")

    @property
    def names(self) -> Container[str]:
        """The names that an input has set or tried to set."""
        return self.session.grounds

    def again(self, assumed: Assumption) -> "Replay":
        """A new replay under other assumptions. It does not wait for the same slow inputs."""
        replay = Replay(assumed, self._data, self._seconds)
        replay._too_slow = self._too_slow
        return replay

    def enter(self, text: str, place: str) -> Outcome:
        """Run a statement, a command or a whole function. `place` is its own, such as "line 3"."""
        text = text.strip()
        self._latest = Attempt(self.session, place)
        self._room = MAX_SHOWN
        self._watcher.forget()
        drawing = DRAWING.match(text)
        if drawing and drawing[0] not in self.session.workspace:
            self._run("⊢" + text[drawing.end() :])
        elif command := COMMAND.fullmatch(text):
            self._command(command[1].upper(), command[2].split())
        elif text.translate(PLAIN).startswith("→"):
            self._branch(text[1:].partition("⍝")[0].strip())
        else:
            self._run(text)
        return self._latest.outcome

    def settle(self, printed: list[str], is_whole: bool = True) -> None:
        """Put in doubt all that the last input may have changed, unless it ran as in the print.

        This may add an excuse to its Outcome, so judge that afterwards. `is_whole` says that
        `printed` is its output and no other's, so that a value may be adopted from it.
        """
        latest, session = self._latest, self.session
        ours, used = latest.outcome, latest.used
        failed = reports_error(printed, ours)
        doubt = ours.doubt
        if doubt and doubt.verdict == NEEDS_DATA and ours.error and failed:
            doubt = None  # the name had no value in the printed session either
        elif not doubt and not ours.function and failed != bool(ours.error):
            doubt = Reason(f"it fails only {'in print' if failed else 'here'}")
            self.fails_only_here |= not failed
        if self._watcher.on_error and (failed or ours.error):
            ours.excuse = self._watcher.on_error
        if failed:
            own = dict.fromkeys(used.locals) if doubt else self._watcher.halted
            session.halt(own, Grounds(None, ours.excuse, ours.sources))
        if doubt:
            changed = used.assigned | (used.locals if failed else set())
            if used.runs_any_text:
                changed |= set(session.workspace)
            session.doubt(changed, doubt.at(latest.place))
        adopted = self._learn(printed) if ours.shown_name and is_whole and not failed else ""
        if doubt:
            may_be_a_message = adopted and session.value(adopted).text  # that a function prints
            others = latest.may_change("" if may_be_a_message else adopted) - {adopted}
            session.excuse(others, Reason("it may have been changed", place=latest.place))

    def _learn(self, printed: list[str]) -> str:
        """A name's value is printed. Return the name if that value is adopted."""
        ours, session, place = self._latest.outcome, self.session, self._latest.place
        name = ours.shown_name
        if name in session.functions:
            return ""
        if not ours.doubt:
            comparison = compare(printed, ours.shown, ours.precision)
            if comparison.fit < Fit.SHORT or is_blank(printed):
                return ""
            if not is_excused(printed, ours):
                # It is contradicted. Unless that is a slip, one fault should not count many times.
                if not comparison.is_one_number:
                    why = Reason("it is printed with another value", place=place, is_weak=True)
                    session.excuse([name], why)
                return ""
        value = read_value("\n".join(printed), ours.precision)
        if value is None:
            return ""
        session.adopt(name, self._assumed.form(value), place)
        if value.depth > 1 or (value.text and len(" ".join(printed).split()) > 1):
            why = Reason("its print does not show every shape", NEEDS_DATA, place, is_weak=True)
            session.excuse([name], why)
        return name

    def _clear(self) -> None:
        dialect = STRICT_APL2 if self._assumed.dialect is APL2 else self._assumed.dialect
        self._watcher = _Watcher(dialect.is_dyalog)
        self.session = Session(Workspace(dialect, show=self._show, observer=self._watcher))
        for name, value in self._data.items():
            self.session.put(name, value, Grounds(sources=frozenset([DATA])))
        if self._assumed.origin == 0:
            self.session.workspace.run("⎕IO←0")

    def _command(self, name: str, words: list[str]) -> None:
        erased = {")ERASE": words, ")COPY": words[1:]}.get(name, [])
        self.session.erase(erased)
        if name in (")CLEAR", ")LOAD"):
            self._clear()
        elif name in (")RESET", ")SIC"):
            self.session.drop_halted()
        self._latest.may_do_anything = not (erased or name in HARMLESS_COMMANDS or name == ")LOAD")
        ours = self._latest.outcome
        ours.doubt = Reason(f"the command {name} is not supported")
        ours.may_print = name != "]DINPUT"
        ours.is_housekeeping = name in HOUSEKEEPING

    def _branch(self, target: str) -> None:
        """`→` drops the last halted function. `→3` would resume it, which is not supported."""
        self.session.drop_halted(only_last=True)
        ours = self._latest.outcome
        ours.may_print, ours.is_housekeeping = False, not target
        if target:
            ours.doubt = Reason("going on with a function is not supported")
            self._latest.used = mentions(list(self.session.functions.values()), {})

    def _run(self, text: str) -> None:
        latest, ours = self._latest, self._latest.outcome
        try:
            with time_limit(self._seconds):
                self._translate_and_run(text)
        except TooLong:
            self._too_slow.add((latest.place, text))
            ours.doubt = Reason(f"it did not end within {self._seconds:g} seconds")
        except APLError as error:
            self.needs_dyalog |= isinstance(error, DyalogOnly)
            ours.error = error
            ours.doubt = latest.grounds().doubt or latest.doubt_from(error)
            if "⎕TRAP" in self.names:
                ours.excuse = Reason("⎕TRAP may have caught the error")
            if self._assumed.dialect.is_dyalog and ours.may_print:
                ours.function = structure_of(text, self.session.functions)
        except Exception as fault:  # one line must never stop the rest
            ours.doubt = Reason(f"aplish itself failed, with {fault!r}")
        ours.precision = int(self.session.value("⎕PP"))

    def _translate_and_run(self, text: str) -> None:
        """It is not run if it depends on something that is in doubt."""
        latest, ours, session = self._latest, self._latest.outcome, self.session
        parts = read_listing(text)
        latest.read(parts)
        program = session.workspace.translate(parts)
        errors = (error for f in program.functions for error in f.errors)
        self.needs_dyalog |= any(isinstance(error, DyalogOnly) for error in errors)
        effects = program.effects
        latest.translated(effects)
        ours.doubt, excuse, sources = latest.grounds()
        if ours.doubt:
            return
        if (latest.place, text) in self._too_slow:
            raise TooLong
        try:
            session.workspace.run(program)
        finally:  # an input that fails may have set some names first
            excuse = strongest(self._watcher.on_value, latest.excuse_from_session(), excuse)
            ours.excuse, ours.sources = strongest(excuse, ours.excuse), sources
            excuse = excuse and excuse.at(latest.place)
            for name in effects.writes & self._watcher.assigned:
                session.note_assignment(name, parts[0], Grounds(None, excuse, sources))
                if name not in latest.reads:
                    session.never_set.discard(name)
            if excuse:  # the printed session may have taken a path that sets other names
                session.excuse(effects.writes, excuse)
        for name in UNSTORED & latest.used.assigned:
            session.grounds.pop(name, None)

    def _show(self, value: Array) -> None:
        self._room -= _printed_size(value)
        if self._room < 0:
            raise APLError("LIMIT ERROR", f"an output of over {MAX_SHOWN:,} items")
        self._latest.outcome.shown.append(value)


def _printed_size(a: Array) -> int:
    """How many numbers and characters it takes to draw an array, even one that is empty."""
    places = math.prod(max(n, 1) for n in a.data.shape)
    is_visited = a.has_parts and 0 < a.size <= MAX_SHOWN
    return sum(map(_printed_size, a.items())) if is_visited else places
