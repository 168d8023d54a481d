"""The state of a replayed session: its names, what their values rest on, and halted functions."""

import re
from collections.abc import Iterable
from typing import Any

from aplish import Array, quad

from ...translate.parse.names import roles
from ...translate.read.listing import Definition, Part, tokens_of
from ...translate.run.workspace import Workspace
from .outcomes import UNDECIDED, Grounds, Reason, strongest
from .touched_names import names_set_in


class Session:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.grounds: dict[str, Grounds] = {}  # of each name that an input has set or tried to set
        self.functions: dict[str, Part] = {}  # the text that defines each one
        self.listings: dict[str, list[str]] = {}  # of the ∇ functions, for the editor
        self.set_by: dict[str, Part] = {}  # the input that last set each name
        self.never_set: set[str] = set()  # the names that have a value only from the print
        self.shared: set[str] = set()  # the variables that another program may change at any time
        # For each halted function, the value and the grounds of each global that its locals hide.
        self._hidden: list[dict[str, tuple[Any, Grounds | None]]] = []

    @property
    def settings(self) -> set[str]:
        """The system variables that an input has set or tried to set."""
        return {name for name in self.grounds if name[0] == "⎕"}

    def remember(self, part: Part) -> None:
        """Keep the text of a function, even of one that cannot be translated."""
        self.functions |= dict.fromkeys(roles([part]), part)
        if isinstance(part, Definition):
            self.listings[part.name] = [part.header.text, *(row.line.text for row in part.rows)]

    def value(self, name: str) -> Any:
        """A name's value, or None. A system variable that the APL has not set has its default."""
        default = getattr(quad, name[1:], None) if name[0] == "⎕" else None
        return self.workspace.get(name, default)

    def grounds_of(self, names: set[str]) -> Grounds:
        """The grounds of a value that is made from these names."""
        known = [(name, self.grounds[name]) for name in sorted(names & self.grounds.keys())]
        doubts = [g.doubt._replace(through=name) for name, g in known if g.doubt]
        return Grounds(
            # More data would not help if any of them is undecided, so such a one comes first.
            max(doubts, key=lambda doubt: doubt.verdict == UNDECIDED, default=None),
            strongest(*(g.excuse._replace(through=name) for name, g in known if g.excuse)),
            frozenset(source for _, g in known for source in g.sources),
        )

    def doubt(self, names: Iterable[str], why: Reason) -> None:
        """These names now have values that are not known."""
        self.grounds |= dict.fromkeys(names, Grounds(why))

    def excuse(self, names: Iterable[str], why: Reason) -> None:
        """These names may have had other values in the printed session."""
        for name in self.grounds.keys() & names:
            grounds = self.grounds[name]
            self.grounds[name] = grounds._replace(excuse=strongest(grounds.excuse, why))

    def note_assignment(self, name: str, by: Part, grounds: Grounds) -> None:
        self.grounds[name], self.set_by[name] = grounds, by
        if callable(self.workspace.get(name)):
            self.functions[name] = by
        else:
            self.functions.pop(name, None)

    def pass_over(self, lines: list[str], place: str) -> None:
        """Take note of text that is not run. It may set a name, unless it only quotes an input."""
        text = _without_blanks(lines)
        for name in self.grounds.keys() & names_set_in(lines):
            by = tokens_of(self.set_by[name]) if name in self.set_by else []
            written = _without_blanks(token.span.text for token in by)
            if not by or not re.search(re.escape(written) + "(?![0-9])", text):
                self.excuse([name], Reason("text that is not run may set it", place=place))

    def adopt(self, name: str, value: Array, place: str) -> None:
        """Give a name the value that is printed for it."""
        if name not in self.grounds:
            self.never_set.add(name)
        self.put(name, value, Grounds(sources=frozenset([f"{name} as printed at {place}"])))

    def put(self, name: str, value: Any, grounds: Grounds | None) -> None:
        self.erase([name])
        if value is not None:
            self.workspace[name] = value
        if grounds:
            self.grounds[name] = grounds

    def erase(self, names: Iterable[str]) -> None:
        for name in names:
            for table in (self.workspace, self.functions, self.listings, self.grounds):
                table.pop(name, None)

    def halt(self, own: dict[str, Any], grounds: Grounds) -> None:
        """Put the locals of halted functions in the place of the globals that they hide."""
        names = [name for name in own if name not in self.functions]
        if names:
            self._hidden.append({n: (self.value(n), self.grounds.get(n)) for n in names})
        for name in names:
            if own[name] is not None or name[0] != "⎕":
                self.put(name, own[name], grounds)

    def drop_halted(self, only_last: bool = False) -> None:
        """End the halted functions, and bring back the globals that they hid."""
        while self._hidden:
            for name, (value, grounds) in self._hidden.pop().items():
                self.put(name, value, grounds)
            if only_last:
                break


def _without_blanks(pieces: Iterable[str]) -> str:
    return re.sub(r"\s", "", "".join(pieces))
