"""Runs a transcript's inputs in order, and notes what each name's value rests on.

A name earns trust only from an input that was understood, and that ran as it did in print. Any
other input takes the trust from all that it might have changed.
"""

import math
import re
from collections.abc import Container, Mapping, Sequence
from typing import Any

from aplish import APLError, Array

from ...core.arrays import Value
from ...translate.dialects.apl2 import APL2
from ...translate.ir.steps import Step
from ...translate.read.listing import HARMLESS_COMMANDS, Part, read_listing, tokens_of
from ...translate.read.source import DyalogOnly
from ...translate.read.tokens import PLAIN
from ...translate.run.workspace import Workspace
from ...translate.trials.limits import TooLong, time_limit
from . import disputes
from .assumptions import Assumption
from .drawn_functions import structure_of
from .halted_locals import LocalsWatcher
from .outcomes import DATA, NEEDS_DATA, Doubt, Grounds, Outcome, strongest
from .print_styles import has_box
from .printed_values import read_value
from .session import Session
from .strict_apl2 import STRICT_APL2
from .touched_names import assignments_in, may_print, mentions, shown_name
from .verdicts import INTERPRETER_LIMITS, agrees, is_one_wrong_number, reports_error

SECONDS = 10.0  # for each input, unless the caller says otherwise
MAX_SHOWN = 100_000  # numbers and characters in the output of one input

COMMAND = re.compile(r"([)\]][A-Za-z]+)(.*)", re.DOTALL)
# A request to draw a value in boxes, such as `]display x` or `8 ⎕CR x`. Only the value matters.
DRAWING = re.compile(r"(?:(?i:\]?disp(?:lay)?)\b|(?:[2-47-9]|29) *⎕CR\b)(?!\s*[←¨⍤∘⍣]|\s*$)")
HOUSEKEEPING = {  # commands whose replies are not results
    ")CLEAR", ")COPY", ")ERASE", ")LOAD", ")OFF", ")RESET", ")SAVE", ")SIC", ")WSID",
    "]BOX", "]BOXING", "]DINPUT", "]ROWS",
}  # fmt: skip
# Any result may depend on a system variable, unless it is one of these.
IDLE_SETTINGS = {"⎕", "⎕LX", "⎕PATH", "⎕PP", "⎕PW", "⎕RL", "⎕SE", "⎕TRAP", "⎕USING", "⎕WSID"}
UNSTORED = {"⎕ML", "⎕FR"}  # these change the translation, and a run never assigns them
RANDOM = {"?", "⎕RL"}
IT_IS_RANDOM = "it is random"


class _Watcher(LocalsWatcher):
    """Also notes the first disputed cases that an input goes through."""

    def __init__(self, is_dyalog: bool) -> None:
        super().__init__()
        self._is_dyalog = is_dyalog
        self.forget()

    def forget(self) -> None:
        self.halted, self.assigned = {}, set()
        self.on_value: Doubt | None = None
        self.on_error: Doubt | None = None

    def starting(self, step: Step, arguments: Sequence[Any]) -> None:
        if self._is_dyalog:
            self.on_value = self.on_value or disputes.doubt(disputes.IN_DYALOG, step, arguments)
        else:
            self.on_value = self.on_value or disputes.doubt(disputes.ON_VALUES, step, arguments)
            self.on_error = self.on_error or disputes.doubt(disputes.ON_ERRORS, step, arguments)


class Replay:
    """Call `enter` with each input, and then `settle` with what is printed below it."""

    def __init__(self, assumed: Assumption, data: Mapping[str, Value], seconds: float) -> None:
        self._assumed, self._data, self._seconds = assumed, data, seconds
        self.needs_dyalog = False  # whether an input was met that only Dyalog can read
        self.fails_only_here = False  # whether one gave an error that is not printed
        self._entered: list[str] = []  # the inputs so far, without their blanks
        self._too_slow: set[tuple[str, str]] = set()  # the place and the text of each such input
        self._clear()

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
        self._outcome, self._place = Outcome(), place
        self._room = MAX_SHOWN  # for more output
        self._used = mentions([], {})
        self._reads: set[str] = set()  # the globals that it may read or call
        # What it may change unless it is run, besides the names that it plainly assigns. This is
        # narrowed as the input is understood.
        self._may_change = {name for name in self.session.grounds if name[0] != "⎕"}
        self._watcher.forget()
        self._entered.append("".join(text.split()))
        text = text.strip()
        drawing = DRAWING.match(text)
        if drawing and drawing[0] not in self.session.workspace:
            self._run("⊢" + text[drawing.end() :])
        elif command := COMMAND.fullmatch(text):
            self._command(command[1].upper(), command[2].split())
        elif text.translate(PLAIN).startswith("→"):
            self._branch(text[1:].partition("⍝")[0].strip())
        else:
            self._run(text)
        return self._outcome

    def settle(self, printed: list[str], is_whole: bool = True) -> None:
        """Put in doubt all that the last input may have changed, unless it ran as in the print.

        `is_whole` says that `printed` is its output and no other's, so a value may be adopted.
        """
        ours, used, session, place = self._outcome, self._used, self.session, self._place
        failed = reports_error(printed, ours)
        doubt = ours.doubt
        if doubt and doubt.verdict == NEEDS_DATA and ours.error and failed:
            doubt = None  # the name had no value in the printed session either
        elif not doubt and not ours.function and failed != bool(ours.error):
            doubt = Doubt(f"it fails only {'in print' if failed else 'here'}")
            self.fails_only_here |= not failed
        if self._watcher.on_error and (failed or ours.error):
            ours.excuse = self._watcher.on_error
        if failed:
            own = dict.fromkeys(used.locals) if doubt else self._watcher.halted
            session.halt(own, Grounds(None, ours.excuse, ours.sources))
        if doubt:
            session.doubt(used.assigned | (used.locals if failed else set()), doubt.at(place))
        if doubt and used.runs_any_text:
            session.doubt(session.workspace, doubt.at(place))
        name = ours.shown_name if is_whole and not failed else ""
        if name and self._learn(name, printed):  # so it is an array, and has that value now
            self._may_change = set() if used.names == {name} else self._may_change - {name}
        if doubt:
            session.excuse(self._may_change, Doubt("it may have been changed", place=place))

    def pass_over(self, lines: list[str], place: str) -> None:
        """Take note of text that is not run. It may set a name, unless it quotes an input."""
        for name, assignment in assignments_in(lines):
            quoted = "".join(assignment.split())
            if not any(quoted in text for text in self._entered):
                self.session.excuse([name], Doubt("text that is not run may set it", place=place))

    def _learn(self, name: str, printed: list[str]) -> bool:
        """A name's value is printed. Adopt it unless ours is trusted, and say whether it was."""
        ours, session, place = self._outcome, self.session, self._place
        if name in session.functions or (not ours.doubt and agrees(printed, ours)):
            return False
        if not ours.doubt and not (ours.excuse and not ours.excuse.is_slight):
            if is_one_wrong_number(printed, ours):
                return False
            if not ours.excuse:  # it is contradicted, and one fault should not count many times
                why = Doubt("it is printed with another value", place=place, is_slight=True)
                session.excuse([name], why)
                return False
        value = read_value(printed, ours.precision)
        if value is None:
            return False
        if name not in session.grounds:
            session.never_set.add(name)
        unclear = Doubt("its boxes do not show every shape", NEEDS_DATA, place, is_slight=True)
        excuse = unclear if has_box("".join(printed)) else None
        source = f"{name} as printed at {place}"
        session.put(name, self._assumed.form(value), Grounds(None, excuse, frozenset([source])))
        return True

    def _clear(self) -> None:
        dialect = STRICT_APL2 if self._assumed.dialect is APL2 else self._assumed.dialect
        self._watcher = _Watcher(dialect.is_dyalog)
        self.session = Session(Workspace(dialect, show=self._show, observer=self._watcher))
        for name, value in self._data.items():
            self.session.put(name, value, Grounds(sources=frozenset([DATA])))
        if self._assumed.origin == 0:
            self.session.workspace.run("⎕IO←0")

    def _command(self, name: str, words: list[str]) -> None:
        if name in (")CLEAR", ")LOAD"):
            self._clear()
        elif name in (")RESET", ")SIC"):
            self.session.drop_halted()
        elif name == ")ERASE":
            self.session.erase(words)
        elif name == ")COPY":
            self.session.erase(words[1:])
        if name in HARMLESS_COMMANDS or name == ")ERASE" or (name == ")COPY" and words[1:]):
            self._may_change = set()
        self._outcome.doubt = Doubt(f"the command {name} is not supported")
        self._outcome.may_print = name != "]DINPUT"
        self._outcome.is_housekeeping = name in HOUSEKEEPING

    def _branch(self, target: str) -> None:
        """`→` drops the last halted function. `→3` would resume it, which is not supported."""
        self.session.drop_halted(only_last=True)
        self._outcome.is_housekeeping = not target
        if target:
            self._outcome.doubt = Doubt("going on with a function is not supported")
            self._used = mentions(list(self.session.functions.values()), {})

    def _run(self, text: str) -> None:
        ours = self._outcome
        ours.may_print = True  # until it has been read
        try:
            with time_limit(self._seconds):
                self._attempt(text)
        except TooLong:
            self._too_slow.add((self._place, text))
            ours.doubt = Doubt(f"it did not end within {self._seconds:g} seconds")
        except APLError as error:
            self.needs_dyalog |= isinstance(error, DyalogOnly)
            ours.error = error
            ours.doubt = self._inherited().doubt or self._doubt_from(error)
            if "⎕TRAP" in self.session.grounds:
                ours.excuse = Doubt("⎕TRAP may have caught the error")
            if self._assumed.dialect.is_dyalog and ours.may_print:
                ours.function = structure_of(text, self.session.functions)
        except Exception as fault:  # one line must never stop the rest
            ours.doubt = Doubt(f"aplish itself failed, with {fault!r}")
        ours.precision = int(self.session.value("⎕PP"))

    def _attempt(self, text: str) -> None:
        """Translate the input, and run it unless it depends on something that is in doubt."""
        ours, workspace = self._outcome, self.session.workspace
        parts = read_listing(text)
        unknown = self._look_at(parts)
        used = self._used
        if not used.stateful:  # but a function that is not shown may set any variable
            variables = self._may_change - self.session.functions.keys() if unknown else set()
            self._may_change = variables | used.names
        program = workspace.read(text)
        if not used.stateful:
            self._may_change = variables
        errors = (error for f in program.functions for error in f.errors)
        self.needs_dyalog |= any(isinstance(error, DyalogOnly) for error in errors)
        reads, writes, calls = program.effects
        self._reads = (reads | calls) & (used.names | used.quoted)
        used.assigned.update(writes & used.names)  # in APL2, braces have no locals
        inherited = self._inherited()
        ours.doubt = inherited.doubt
        if ours.doubt:
            return
        if (self._place, text) in self._too_slow:
            raise TooLong

        try:
            workspace.run(program)
        finally:
            excuse = strongest(self._watcher.on_value, self._unfollowed(), inherited.excuse)
            ours.excuse, ours.sources = strongest(excuse, ours.excuse), inherited.sources
            excuse = excuse and excuse.at(self._place)
            for name in writes:
                if name in self._watcher.assigned:
                    self._assigned(name, parts[0], inherited._replace(excuse=excuse))
                elif excuse:  # the printed session may have taken a path that sets it
                    self.session.excuse([name], excuse)
        for name in UNSTORED & used.assigned:
            self.session.grounds.pop(name, None)

    def _look_at(self, parts: list[Part]) -> set[str]:
        """Learn what the tokens tell. Return the names that may be functions that are not shown."""
        ours, session = self._outcome, self.session
        ours.may_print = any(map(may_print, parts))
        ours.shown_name = shown_name(parts)
        ours.is_housekeeping = not any(map(tokens_of, parts))  # it is only a comment
        for part in parts:
            session.remember(part)
        used = self._used = mentions(parts, session.functions)
        self._reads = used.names - used.locals
        unknown = {name for name in used.applied & self._reads if self._may_be_function(name)}
        ours.excuse = self._missing(unknown & used.applied_to_targets)
        if "⎕SVO" in used.glyphs:
            session.shared |= used.quoted
        return unknown

    def _may_be_function(self, name: str) -> bool:
        """Whether it may be one that the document does not show. A random value is an array."""
        doubt = self.session.grounds_of({name}).doubt
        is_random = doubt is not None and doubt.reason == IT_IS_RANDOM
        return not (is_random or name in self.session.workspace or name in self.session.functions)

    def _assigned(self, name: str, by: Part, grounds: Grounds) -> None:
        session = self.session
        session.grounds[name] = grounds
        if name not in self._reads:
            session.never_set.discard(name)
        if callable(session.workspace.get(name)):
            session.functions[name] = by
        else:
            session.functions.pop(name, None)

    def _inherited(self) -> Grounds:
        """The grounds of the input, from the names that it reads and the system variables."""
        used = self._used
        if used.glyphs & RANDOM:
            return Grounds(Doubt(IT_IS_RANDOM))
        settings = {name for name in self.session.grounds if name[0] == "⎕" and used.glyphs}
        return self.session.grounds_of(self._reads | (settings - IDLE_SETTINGS - used.assigned))

    def _unfollowed(self) -> Doubt | None:
        """An excuse for an input that ran, but that asks about more than we know of the session."""
        used, session, name = self._used, self.session, self._outcome.shown_name
        if used.stateful and not used.traps_errors:
            return Doubt(f"{used.stateful[0]} depends on the rest of the session")
        if shared := self._reads & session.shared:
            return Doubt(f"{min(shared)} is shared with another program")
        if used.traps_errors or "⎕NC" in used.glyphs:  # a missing name then gives no error
            return self._missing(self._reads)
        if (
            name in session.never_set - used.assigned
        ):  # it may be a function, or have been set again
            is_vector = session.value(name).size > 1
            return Doubt(f"no input sets {name}", NEEDS_DATA, is_slight=is_vector)
        return None

    def _doubt_from(self, error: APLError) -> Doubt | None:
        """Why an error says nothing against the print, if it does not."""
        if error.name in INTERPRETER_LIMITS:
            return Doubt(f"not supported: {error.reason}")
        if error.name == "SYNTAX ERROR":  # which is what a missing function can give
            return self._missing(self._reads - self._used.assigned)
        return self._missing(self._reads) if error.name == "VALUE ERROR" else None

    def _missing(self, names: set[str]) -> Doubt | None:
        missing = ", ".join(sorted(name for name in names if name not in self.session.workspace))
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
