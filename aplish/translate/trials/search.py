"""Finds the inputs on which to try a listing. They come from three sources, in turn:

1. The example, changed by rule: all zeros, very short, and with each small number or character.
2. Fresh arguments like the example's, which grow as the search goes on.
3. Perturbed copies of the example, of the first input to take each branch, and of the inputs with
   most steps and with the largest answer. So the search climbs towards many passes of a loop.

The third also serves a listing that accepts little but its example. The search is seeded and counts
steps of APL, not seconds, so it finds the same inputs on every machine.
"""

import itertools
import pickle
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from ...core.arrays import Array, array
from ...more.compare import as_lists
from .arguments import PRINTABLE, STYLES, Arrays, Maker, is_lone_integer
from .limits import Budget
from .observer import Branch, TrialObserver
from .properties import properties_of
from .shrinking import axes, without

T = TypeVar("T")

PATIENCE = 4  # inputs that are made for each that is wanted, since the listing may reject them
ODDS_OF_BREAKING = 0.3  # one of the example's properties
ODDS_OF_KEEPING = 0.85  # a length that the listing needs
SCALES = 0.1, 10, 0.01, 100, 0.001, 1000  # a lone float is multiplied by each of these


class Effort(NamedTuple):
    """How far a search goes."""

    inputs: int  # fresh and perturbed
    numbers: int  # are tried for a function of one whole number; of two, only their square root
    longest: int  # of the vectors; a matrix has about as many items
    steps: int  # of APL, after which it stops


class Candidate(NamedTuple):
    arguments: Arrays
    example: Arrays  # that they were made from


class Search(Generic[T]):
    """Making one does the search. What `ask` gave for each input is then in `found`.

    `ask` runs the listing under the `observer`, and gives None if the listing rejects the input.
    `constants` are those that are written in the listing.
    """

    def __init__(
        self,
        examples: Sequence[Arrays],
        constants: Sequence[float | str],
        ask: Callable[[Arrays], T | None],
        observer: TrialObserver,
        effort: Effort,
    ) -> None:
        self.found: list[T] = []
        self.rejected: list[Arrays] = []
        self.branches: set[Branch] = set()  # that the accepted inputs took
        self.properties = properties_of(examples, constants)

        self._examples, self._constants = examples, constants
        self._ask, self._observer, self._effort = ask, observer, effort
        self._chance = random.Random(0)
        self._progress = 0.0  # of the source that is in use, from 0 to 1
        self._wasted = 0  # steps, on inputs that lack a property and were rejected
        self._seen: set[bytes] = set()
        self._parents = [Candidate(example, example) for example in examples]
        self._records: dict[str, tuple[float, Candidate]] = {}  # the highest of each measure
        for example in list(self._parents):
            self._try(example)
        self.fixed_lengths = set(self._fixed_lengths())
        if examples[0]:
            self._search()

    def _fixed_lengths(self) -> Iterator[int]:
        """The example's lengths that cannot be shorter, as for `v[1]×v[2]`.

        Where there is room, two items are left out as well as one, in case the length must be odd.
        """
        example = self._examples[0]
        for axis in axes(example, example):
            cuts = [[0], [0, 1]][: axis.length // 2]
            shorter = (self._with_properties(without(cut, axis, example, example)) for cut in cuts)
            # A property may put the items back, as for a date.
            if cuts and all(axis in axes(a, example) or self._ask(a) is None for a in shorter):
                yield axis.length

    def _search(self) -> None:
        """The three sources share the steps, and what one leaves goes to the next."""
        inputs, third = self._effort.inputs, self._effort.steps / 3
        listed = [Candidate(a, e) for e in self._examples for a in self._systematic(e)]
        spare = self._draw(iter(listed), len(listed), third)
        goal = len(self.found) + inputs
        spare = self._draw(self._fresh(), inputs * 3 // 4, third + spare / 2) + spare / 2
        self._draw(self._perturbed(), goal - len(self.found), third + spare)

    def _draw(self, source: Iterator[Candidate], wanted: int, most_steps: float) -> float:
        """Try candidates until enough are accepted, and return the steps that are left over."""
        goal, spent = len(self.found) + wanted, 0
        for made, candidate in enumerate(itertools.islice(source, PATIENCE * wanted), 1):
            self._observer.start(Budget())  # so that one that is never run costs nothing
            if (answer := self._try(candidate)) is not None:
                self.found.append(answer)
            elif not self._has_properties(candidate.arguments):
                self._wasted += self._observer.budget.spent
            spent += self._observer.budget.spent
            if len(self.found) == goal or spent > most_steps:
                break
            self._progress = min(1, max(made / wanted, spent / most_steps))
        self._progress = 0
        return max(most_steps - spent, 0)

    def _try(self, candidate: Candidate) -> T | None:
        """Run the listing on a new input. Keep it as a parent if it does something new."""
        arguments, run = candidate.arguments, self._observer
        key = pickle.dumps([(a.shape, as_lists(a)) for a in arguments])
        if key in self._seen or any(map(self._is_huge_count, arguments, candidate.example)):
            return None
        self._seen.add(key)
        if (answer := self._ask(arguments)) is None:
            self.rejected.append(arguments)
            return None
        if not run.branches <= self.branches:
            self.branches |= run.branches
            self._parents.append(candidate)
        for measure, value in {"steps": run.steps, "answer": run.largest}.items():
            is_record = measure not in self._records or value > self._records[measure][0]
            if is_record and self._has_properties(arguments):
                self._records[measure] = value, candidate
        return answer

    def _is_huge_count(self, a: Array, model: Array) -> bool:
        """One step such as `(⍳n)∘.!⍳n` may take minutes, and no count of steps would stop it."""
        if not (is_lone_integer(a) and is_lone_integer(model)):
            return False
        return abs(int(a)) > max(10 * self._effort.numbers, 30 * abs(int(model)))

    def _systematic(self, example: Arrays) -> Iterator[Arrays]:
        yield self._with_properties(tuple(a * 0 if _is_numeric_array(a) else a for a in example))
        if not any(a.ragged for a in example):  # a record's fields must all stay
            yield from self._shortened(example)
        for n in range(round(self._effort.numbers ** (1 / len(example)))):
            for i, a in enumerate(example):
                if (other := _nth_in_place_of(a, n)) is not None:
                    yield (*example[:i], other, *example[i + 1 :])

    def _shortened(self, example: Arrays) -> Iterator[Arrays]:
        """Each axis cut to 0, 1 and 2 items, also with a count past that length or equal to it."""
        for axis, kept in itertools.product(axes(example, example), range(3)):
            dropped = list(range(kept, axis.length))
            shorter = self._with_properties(without(dropped, axis, example, example))
            yield shorter
            yield tuple(a * 10 if is_lone_integer(a) else a for a in shorter)
            yield tuple(array(kept) if is_lone_integer(a) else a for a in shorter)

    def _fresh(self) -> Iterator[Candidate]:
        chance = self._chance
        for style in itertools.cycle(STYLES):
            example, maker = chance.choice(self._examples), self._maker(style)
            arguments: Arrays = ()
            for model in example:
                arguments += (maker.like(model),)
                maker.style = chance.choice([style, chance.choice(STYLES)])  # for the next
            while chance.random() < 0.4:
                arguments = maker.perturbed(arguments, example)
            if style != "edges" or not self._may_break(0.5):
                arguments = self._with_properties(arguments, ODDS_OF_BREAKING)
            yield Candidate(arguments, example)

    def _perturbed(self) -> Iterator[Candidate]:
        chance = self._chance
        while True:
            holders = [candidate for _, candidate in self._records.values()]
            arguments, example = chance.choice([*holders, chance.choice(self._parents)])
            for _ in range(chance.randint(1, 3)):
                arguments = self._maker(chance.choice(STYLES)).perturbed(arguments, example)
            yield Candidate(self._with_properties(arguments, ODDS_OF_BREAKING), example)

    def _maker(self, style: str) -> Maker:
        longest = round(self._effort.longest**self._progress)
        maker = Maker(self._chance, style, self._progress, longest, self._constants)
        kept = (n for n in sorted(self.fixed_lengths) if self._chance.random() < ODDS_OF_KEEPING)
        maker.lengths = {n: n for n in kept}
        return maker

    def _has_properties(self, arguments: Arrays) -> bool:
        return all(found.holds(arguments) for found in self.properties)

    def _may_break(self, odds: float) -> bool:
        """Without a property the listing may never end, so that is not tried for long."""
        return self._wasted < self._effort.steps / 10 and self._chance.random() < odds

    def _with_properties(self, arguments: Arrays, odds_of_breaking: float = 0) -> Arrays:
        """The arguments, with all the example's properties imposed, or now and then all but one."""
        is_breaking = self.properties and self._may_break(odds_of_breaking)
        broken = self._chance.choice(self.properties) if is_breaking else None
        for found in self.properties:
            arguments = found.imposed_on(arguments, spoilt=found is broken)
        return arguments


def _nth_in_place_of(a: Array, n: int) -> Array | None:
    """The n-th value that is tried by rule for the argument `a`, or None if there are no more."""
    if is_lone_integer(a):
        return array(n)
    if not a.rank and a.data.dtype == float and n < len(SCALES):
        return array(float(a) * SCALES[n])
    letters = PRINTABLE[6 * n : 6 * n + 6]  # the whole alphabet, six characters at a time
    return array(letters) if a.text and a.levels == (1,) and letters else None


def _is_numeric_array(a: Array) -> bool:
    return bool(a.rank) and not (a.text or a.ragged)
