"""One input: what it rests on, and what it may have changed.

A name earns trust only from an input that was understood, and that ran as it did in print. Any
other input takes the trust from all that it might have changed.
"""

from aplish import APLError

from ...translate.ir.scopes import Effects
from ...translate.parse.names import unqualified
from ...translate.read.listing import Part, tokens_of
from .outcomes import NEEDS_DATA, Grounds, Outcome, Reason
from .session import Session
from .touched_names import may_print, mentions, shown_name
from .verdicts import INTERPRETER_LIMITS

# Any result may depend on a system variable, unless it is one of these.
IDLE_SETTINGS = {"⎕", "⎕LX", "⎕PATH", "⎕PP", "⎕PW", "⎕RL", "⎕SE", "⎕TRAP", "⎕USING", "⎕WSID"}
RANDOM = {"?", "⎕RL"}
IT_IS_RANDOM = "it is random"


class Attempt:
    """It is told of each stage that the input passes: `read`, and then `translated`."""

    def __init__(self, session: Session, place: str) -> None:
        self.session = session
        self.place = place  # such as "line 3"
        self.outcome = Outcome(may_print=True)
        self.used = mentions([], {})
        self.reads: set[str] = set()  # the globals that it may read or call
        self.may_do_anything = True  # until it is known not to
        self._is_translated = False
        self._unknown_functions: set[str] = set()

    def read(self, parts: list[Part]) -> None:
        """Learn what the tokens tell, in case it cannot be translated."""
        ours, session = self.outcome, self.session
        ours.may_print = any(map(may_print, parts))
        ours.shown_name = shown_name(parts)
        ours.is_housekeeping = not any(map(tokens_of, parts))  # it is only a comment
        for part in parts:
            session.remember(part)
        used = self.used = mentions(parts, session.functions)
        self.reads = used.names - used.locals
        self.may_do_anything = bool(used.stateful)
        self._unknown_functions = set(filter(self._is_unknown, used.applied & self.reads))
        ours.excuse = self._missing(self._unknown_functions & used.applied_to_targets)
        if "⎕SVO" in used.glyphs:
            session.shared |= used.quoted

    def translated(self, effects: Effects) -> None:
        used = self.used
        written = used.names | used.quoted  # the tokens have `x` where the program has `A.x`
        reads = {name for name in effects.reads | effects.calls if unqualified(name) in written}
        self.reads = reads | set(map(unqualified, reads))
        used.assigned.update(effects.writes & used.names)  # in APL2, braces have no locals
        self._is_translated = True

    def may_change(self, printed_array: str) -> set[str]:
        """The names that it may change in the printed session, besides those that it assigns.

        `printed_array` is a name that its output shows to be an array, and so no function.
        """
        names = {name for name in self.session.grounds if name[0] != "⎕"}
        if self.may_do_anything:
            return names
        if self._unknown_functions - {printed_array}:
            return names - self.session.functions.keys()
        return set() if self._is_translated else self.used.names

    def grounds(self) -> Grounds:
        """What it rests on: the names that it reads, and the system variables."""
        used = self.used
        if used.glyphs & RANDOM:
            return Grounds(Reason(IT_IS_RANDOM))
        settings = self.session.settings if used.glyphs else set()
        return self.session.grounds_of(self.reads | (settings - IDLE_SETTINGS - used.assigned))

    def excuse_from_session(self) -> Reason | None:
        """An excuse for an input that ran, but that asks about more than we know of the session."""
        used, session, name = self.used, self.session, self.outcome.shown_name
        if used.stateful and not used.traps_errors:
            return Reason(f"{used.stateful[0]} depends on the rest of the session")
        if shared := self.reads & session.shared:
            return Reason(f"{min(shared)} is shared with another program")
        if used.traps_errors or "⎕NC" in used.glyphs:  # a missing name then gives no error
            return self._missing(self.reads)
        if name in session.never_set - used.assigned:  # it may be a function, or be set unseen
            return Reason(f"no input sets {name}", NEEDS_DATA, is_weak=True)
        return None

    def doubt_from(self, error: APLError) -> Reason | None:
        """Why an error says nothing against the print, if it does not."""
        if error.name in INTERPRETER_LIMITS:
            return Reason(f"not supported: {error.reason}")
        if error.name == "SYNTAX ERROR":  # which is what a missing function can give
            return self._missing(self.reads - self.used.assigned)
        return self._missing(self.reads) if error.name == "VALUE ERROR" else None

    def _is_unknown(self, name: str) -> bool:
        """Whether it may be a function that the document does not show. A random value is not."""
        doubt = self.session.grounds_of({name}).doubt
        is_random = doubt is not None and doubt.text == IT_IS_RANDOM
        return not (is_random or name in self.session.workspace or name in self.session.functions)

    def _missing(self, names: set[str]) -> Reason | None:
        missing = ", ".join(sorted(name for name in names if name not in self.session.workspace))
        return Reason(f"no value was given for {missing}", NEEDS_DATA) if missing else None
