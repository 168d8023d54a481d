"""In what ways an input is unlike the examples, and which of those ways the listing rules out.

A teacher may type only positive numbers by chance, so a port must still get negative ones right.
But an adjacency matrix is symmetric on purpose, and a port may do anything on another matrix.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from ...core.arrays import Array
from ...more.compare import leaves, same, scale_of
from ...translate.trials import shrinking
from ...translate.trials.arguments import Arrays, is_boolean, is_lone_integer
from ...translate.trials.properties import (
    COLUMN_SUMS,
    DATE,
    HOLLOW,
    LOWER,
    ORDERS,
    ROW_SUMS,
    SIGN,
    SYMMETRIC,
    UPPER,
    Property,
    structure_of,
)
from ...translate.trials.search import Search
from . import hardships
from .cases import Hardship, Leeway
from .reference import Reference, Run

OFTEN = 0.25  # of inputs; if the APL rejects so many more of some kind, it rules that kind out
SAMPLE = 20  # inputs on which to see whether a property matters to the APL


class Likeness:
    """Learns what the listing rules out from the inputs that the `search` has tried."""

    def __init__(self, apl: Reference, search: Search[Run]) -> None:
        self.apl, self.example = apl, apl.examples[0]
        self.items = [set(leaves(arrays)) for arrays in zip(*apl.examples, strict=True)]
        self.letters = set("".join(c for c in apl.program.constants if isinstance(c, str)))
        self.lacks = {property_: self._lack_of(property_) for property_ in search.properties}
        has_pair = any(a.shape == (2,) and not a.text for a in self.example)  # such as `9 45`
        self.fixed_lengths = search.fixed_lengths | ({2} if has_pair else set())
        self.sorted = [p.place for p in self.lacks if p.trait in ORDERS]
        unlike = [(run, self.unlike(run.arguments)) for run in search.found]
        self.ruled_out = self._often_rejected(
            [ways for _, ways in unlike], map(self.unlike, search.rejected)
        )
        for property_, lack in self.lacks.items():
            lacking = [run for run, ways in unlike if [h for h in ways if h.is_lack] == [lack]]
            sample = [run for run in lacking if not run.met][:SAMPLE]
            if self._is_meant(property_, apl.example_runs + sample):
                self.ruled_out.add(lack)

    def of(self, run: Run) -> Iterator[Hardship]:
        """As `unlike`, but a way that is ruled out does not count."""
        for way in self.unlike(run.arguments):
            if way in self.ruled_out or (way.is_lack and self._lost_zero_diagonal(run.answer)):
                way = way._replace(leeway=Leeway.NOT_COUNTED, is_mild=False)
            yield way

    def unlike(self, arguments: Arrays) -> list[Hardship]:
        ways = [lack for property_, lack in self.lacks.items() if not property_.holds(arguments)]
        for place, (a, model) in enumerate(zip(arguments, self.example, strict=True)):
            new = set(leaves(a)) - self.items[place] - self.letters
            numbers = [x for x in self.items[place] if not isinstance(x, str)]
            is_record = model.rank == 1 and model.size in self.fixed_lengths  # such as a date
            low, high = min(numbers, default=-math.inf), max(numbers, default=math.inf)
            if any(isinstance(x, str) for x in new):
                ways.append(hardships.CHARACTERS)
            elif (is_record and not same(a, model)) or any(not low <= x <= high for x in new):
                ways.append(hardships.NUMBERS)
            if place in self.sorted and _has_repeats(a, model):
                ways.append(hardships.REPEATS)
        axes = shrinking.axes(arguments, self.example)
        if len(axes) > len({axis.usual for axis in axes}):
            ways.append(hardships.UNEQUAL)
        if any(axis.length < axis.usual for axis in axes):
            ways.append(hardships.SHORTER)
        if any(axis.length > axis.usual for axis in axes):
            ways.append(hardships.LONGER)
        return ways

    def _lack_of(self, property_: Property) -> Hardship:
        name, trait = self.apl.parameters[property_.place], property_.trait
        leeway = Leeway.MAY_REFUSE if trait.is_range else Leeway.MAY_FAIL
        has_text = any(isinstance(x, str) for x in self.items[property_.place])
        numbers = f"((∊{name})~,⍕{name})" if has_text else name  # its items, less the characters
        return Hardship(trait.lack.format(name), leeway, condition=trait.apl.format(numbers))

    def _often_rejected(
        self, accepted: Iterable[list[Hardship]], rejected: Iterable[list[Hardship]]
    ) -> set[Hardship]:
        """If the APL fails on many matrices that are not square, it answers the rest by luck."""
        telling = frozenset([*self.lacks.values(), hardships.UNEQUAL])
        good, bad = (Counter(map(telling.intersection, ways)) for ways in (accepted, rejected))

        def share_accepted(*ways: Hardship) -> float:
            key = frozenset(ways)
            return (good[key] + 1) / (good[key] + bad[key] + 1)

        return {way for way in telling if share_accepted(way) < (1 - OFTEN) * share_accepted()}

    def _is_meant(self, property_: Property, runs: list[Run]) -> bool:
        """Whether the example can hardly have a property by chance, and it matters to the APL."""
        place, trait = property_
        model = self.example[place]
        if trait is SIGN:  # a lone integer is a count, an index or the like
            return is_lone_integer(model)
        if trait in (UPPER, LOWER):  # but a small graph is often triangular by chance
            return not is_boolean(model.data)
        if trait in ORDERS:
            others = (shrinking.in_reverse(place, run.arguments, self.example) for run in runs)
            is_striking = any(_is_key(a, model) for a in self.example if a is not model)
        else:
            others = (property_.imposed_on(run.arguments) for run in runs)
            is_graph = trait is SYMMETRIC and Property(place, HOLLOW) in self.lacks
            is_striking = is_graph or trait in (HOLLOW, ROW_SUMS, COLUMN_SUMS, DATE)
        pairs = zip(runs, map(self.apl.answer, others), strict=True)
        return is_striking and not all(
            same(run.answer, other, scale_of(*run.arguments)) for run, other in pairs
        )

    def _lost_zero_diagonal(self, answer: Array) -> bool:
        """Whether the answer has lost the example's zero diagonal, as on a negative cycle."""
        is_hollow = all(HOLLOW in structure_of(run.answer) for run in self.apl.example_runs)
        return is_hollow and HOLLOW not in structure_of(answer)


def _is_key(a: Array, table: Array) -> bool:
    """Whether `a` may be looked up in a sorted `table`, or merged with it, and is not a count."""
    is_count = is_lone_integer(a) and int(a) < table.size
    is_in_reach = any(not isinstance(x, str) and x >= table.data.min() for x in leaves(a))
    return table.rank == 1 and is_in_reach and not is_count


def _has_repeats(a: Array, model: Array) -> bool:
    """Whether neighbours are equal, though the model's never are."""
    ours, theirs = ((x.data[..., 1:] == x.data[..., :-1]).any() for x in (a, model))
    return bool(ours and not theirs)
