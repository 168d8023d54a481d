"""What is known at one point of a function: its variables, and the checks that have passed."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import aplish as ap

from .forms import Form, general, join, unmeasured
from .templates import mentions

# A number that grows by at most SMALL_STEP on each pass of a loop is taken to stay within COUNTED,
# since no run lasts long enough for it to go far past that.
COUNTED = 2**42
SMALL_STEP = 16
MOST_PASSES = 12  # attempts to write the same code, after which it is refused
SETTINGS = ("⎕IO", "⎕CT", "⎕PP", "⎕DIV")  # known like variables, but folded into the code
# The layout of a counter after its `for`. APL's has gone one past the limit, and Python's has not.
AFTER_THE_LOOP = "after the loop"


class Variable(NamedTuple):
    form: Form
    sources: frozenset[tuple[Hashable, Hashable]]  # each assignment that may have set it, and how
    owned: bool = False  # no other name shares its array, so that it may be changed in place
    may_be_unset: bool = False


class Fact(NamedTuple):
    """What an `assert` or an `if` has shown, so that it need not be checked again."""

    subject: str  # as Python
    claim: str  # such as "> 0"


@dataclass
class State:
    variables: dict[str, Variable] = field(default_factory=dict)
    facts: frozenset[Fact] = frozenset()

    def copy(self) -> State:
        return State(dict(self.variables), self.facts)

    def set(self, name: str, form: Form, source: Hashable = None, owned: bool = False) -> None:
        sources = frozenset((source, choice.layout) for choice in form.choices)
        self.variables[name] = Variable(form, sources, owned)

    def set_settings(self, settings: Mapping[str, float]) -> None:
        for name in SETTINGS:
            self.set(name, Form((), type(settings[name]), settings[name], settings[name]))

    def forget_facts_about(self, spelled: str) -> None:
        self.facts = frozenset(fact for fact in self.facts if not mentions(" ".join(fact), spelled))

    def disown(self, names: Iterable[str]) -> None:
        """Note that these variables may share their arrays, which must not change in place."""
        for name in self.variables.keys() & names:
            self.variables[name] = self.variables[name]._replace(owned=False)

    def widened(self, before: State) -> State:
        """This state, with each range that has grown since `before` made much wider.

        Otherwise a counter would go from 0…1 to 0…2 and so on, and its loop never be finished.
        """
        variables = dict(self.variables)
        for name in variables.keys() & before.variables.keys():
            form = widened(variables[name].form, before.variables[name].form)
            variables[name] = variables[name]._replace(form=form)
        return State(variables, self.facts)


def current_settings() -> dict[str, float]:
    return {name: getattr(ap.quad, name[1:]).data.item() for name in (*SETTINGS, "⎕RL")}


def joined(paths: Iterable[State | None]) -> State | None:
    """The state where paths meet. None stands for a path that is never taken."""
    states = [state for state in paths if state]
    if not states:
        return None
    variables = {}
    for name in dict.fromkeys(name for state in states for name in state.variables):
        found = [state.variables[name] for state in states if name in state.variables]
        forms, sources, owned, unsure = zip(*found, strict=True)
        may_be_unset = any(unsure) or len(found) < len(states)
        form = unmeasured(join(forms)) if may_be_unset else join(forms)
        variables[name] = Variable(form, frozenset().union(*sources), all(owned), may_be_unset)
    return State(variables, frozenset.intersection(*(state.facts for state in states)))


def at_any_time(form: Form) -> Form:
    """The form of a global that functions change. It may have grown without limit since."""
    return general(form, math.inf)


def widened(form: Form, before: Form) -> Form:
    """`form`, with each bound that has moved since `before` moved much further."""
    if form.layout != before.layout:
        return form
    return replace(
        form,
        low=-_opened(-form.low, -before.low),
        high=_opened(form.high, before.high),
        item=form.item and before.item and widened(form.item, before.item),
        parts=tuple(map(widened, form.parts, before.parts)),
        either=tuple(map(widened, form.either, before.either)),
    )


def _opened(bound: float, before: float) -> float:
    if bound <= before or (before == COUNTED and bound <= COUNTED + SMALL_STEP):
        return before
    return next(limit for limit in (-1, 0, 1, COUNTED, 2**63 - 1, math.inf) if bound <= limit)


class Conversions:
    """How assignments must convert their values, so that all paths to a variable's use agree.

    When `z←⍳0` is written, it is not yet known that a loop will make `z` a list. That is learnt
    where `z` is read. So a function is written again and again, until no more is learnt.
    """

    def __init__(self) -> None:
        self.wanted: dict[Hashable, Form] = {}  # the form that each assignment must give
        self.read_after_loop: set[Hashable] = set()  # loops whose counters are read later
        self.not_indices: set[str] = set()  # variables that cannot count from 0 after all
        self.may_blur = True  # until a blurred number has been used where its rank matters
        self.has_learnt = False

    def learn(self, variable: Variable) -> None:
        """The variable is being read. Note each assignment to it that holds it in another way."""
        layouts = {choice.layout for choice in variable.form.choices}
        for source, layout in variable.sources:
            if layout == AFTER_THE_LOOP:
                self.read_after_loop.add(source)
                self.has_learnt = True
            elif layout not in layouts:
                self.wanted[source] = join([self.wanted.get(source, variable.form), variable.form])
                self.has_learnt = True
