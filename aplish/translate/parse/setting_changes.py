"""Finds which functions may run while their namespace's ⎕IO, or the like, is not the usual one.

In `f←{⎕IO←0 ⋄ g ⍵}`, `f` *changes* ⎕IO, and `g` *follows* it if they are in one namespace.
An operand runs under the settings of its operator, so to use an operator that changes a setting
is to change it too. If a line outside functions sets ⎕IO after a call, then every such line of
that namespace counts as changing it.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..read.tokens import Kind, Token
from .names import OPERATORS, Role, reached
from .setting_values import DEFAULTS, assignments, set_first, settings_of
from .spaces import Change, Namespaces, Space

DEPENDENT = {  # the glyphs whose result each setting can change
    "⎕IO": "⍳⍸⍋⍒?⌷⊃[⍉@⌸",
    "⎕ML": "↑⊃⊂∊≡",
    "⎕DIV": "÷",
    "⎕CT": "<≤=≥>≠≡≢∊⍳⍷⌊⌈|∪∩~∧∨⌸",
    "⎕PP": "⍕⎕",
}


class Text(NamedTuple):
    """A function, or a statement outside functions."""

    name: str  # empty for a statement
    home: Space
    body: list[Token]  # its statements, with ⋄ between them
    shows_values: bool = False  # as a line of a ∇ function does, with no ⎕← before it


class Changes:
    """What the `functions` and the `statements` outside them do to the settings."""

    def __init__(
        self,
        spaces: Namespaces,
        functions: Mapping[str, Text],
        statements: Iterable[Text],
        roles: Mapping[str, Role],
    ) -> None:
        self.spaces, self.functions = spaces, functions
        self.calls = {f: self.named_in(text.body) for f, text in functions.items()}
        self.operators = {f for f in functions if roles[f] in OPERATORS}
        self.operator_calls = {f: self.calls[f] & self.operators for f in self.operators}
        root, *others = [settings_of(spaces, space) for space in ((), *spaces.by_path.values())]
        self.varying = {name for name in DEFAULTS if any(v[name] != root[name] for v in others)}
        self.followers = {name: set[str]() for name in DEFAULTS}
        own_calls = {f: self._own_callees(text) for f, text in functions.items()}
        for text in (*functions.values(), *statements):
            for name in self.unusual_in(text):
                callees = self._own_callees(text)
                self.followers[name] |= callees | reached(callees, own_calls)
                self.varying.add(name)

    def named_in(self, row: Iterable[Token]) -> set[str]:
        return {t.text for t in row if t.kind is Kind.NAME and t.text in self.functions}

    def _own_callees(self, text: Text) -> set[str]:
        callees = self.named_in(text.body)
        if text.name and any(token.symbol in ("∇", "∇∇") for token in text.body):
            callees.add(text.name)
        return {g for g in callees if self.functions[g].home == text.home}

    def in_force(self, text: Text) -> dict[str, float | None]:
        """Each setting's value throughout a text, or None if it may have more than one."""
        first = set_first(text.body)
        values = settings_of(self.spaces, text.home) | first
        elsewhere = self.around_operands(self.named_in(text.body))
        if not text.name:
            elsewhere |= self.spaces.set_late
        unsure = {name for space, name in elsewhere if space == text.home}
        unsure |= {name for name, value in assignments(text.body) if value != values[name]}
        unsure |= {name for name in values if text.name in self.followers[name]} - first.keys()
        return {name: None if name in unsure else value for name, value in values.items()}

    def unusual_in(self, text: Text) -> list[str]:
        """The settings that may not have their namespace's value throughout a text."""
        usual = settings_of(self.spaces, text.home)
        return [name for name, value in self.in_force(text).items() if value != usual[name]]

    def _assigned(self, text: Text) -> set[Change]:
        usual = settings_of(self.spaces, text.home)
        return {(text.home, name) for name, value in assignments(text.body) if value != usual[name]}

    def around_operands(self, names: set[str]) -> set[Change]:
        """What the operators among these names change, with the operators that they use."""
        operators = names & self.operators
        operators |= reached(operators, self.operator_calls)
        return {change for g in operators for change in self._assigned(self.functions[g])}

    def inherits(self, text: Text, name: str) -> bool:
        """Whether a function may use the value that a setting has when it is called."""
        used = {token.text for token in text.body if token.kind not in (Kind.STRING, Kind.NUMBER)}
        if text.shows_values:
            used.add("⎕")
        depends = used & {name, *DEPENDENT[name]} or used & self.followers[name]
        return bool(depends) and name not in set_first(text.body)

    def would_miss(self, callees: set[str], space: Space, name: str) -> bool:
        """Whether these may reach a function of `space` that inherits a setting.

        A call from outside `space` gives it the usual value, so it would miss a change.
        """
        texts = (self.functions[g] for g in callees | reached(callees, self.calls))
        return any(text.home == space and self.inherits(text, name) for text in texts)
