"""The port against the answers that GNU APL 2.0 gave, and against its twins on the same inputs."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from aplish import Array, to_json
from aplish.more.compare import same

from ... import CKO, Class, FClassV, Forel, Kmean, fclass
from ..agreement import Outcome, compare
from ..listings import packaged
from ..pairs import BY_APL_NAME


class Tally(NamedTuple):
    cases: int
    match_gnu_apl: int
    match_twins: int
    known_quirks: int

    @property
    def agree(self) -> bool:
        return self.cases == self.match_gnu_apl == self.match_twins + self.known_quirks


def cases() -> Iterator[dict[str, Any]]:
    """Each has the name of a function, its arguments by name, and GNU APL's result."""
    return map(json.loads, packaged("data/listings.jsonl").splitlines())


def ported(case: dict[str, Any]) -> Array:
    name, x = case["function"], case["points"]
    if name in ("fclass", "FClassV"):
        return (fclass if name == "fclass" else FClassV)(case["radius"], (x, case["centres"]))
    if name == "Kmean":
        return Kmean(case["k"], x, start=case["start"])
    if name == "Class":
        return Class(case["centres"], x)
    return CKO(case["k"], x) if name == "CKO" else Forel(case["radius"], x)


def against_twin(case: dict[str, Any]) -> Outcome:
    pair = BY_APL_NAME[case["function"]]
    s = np.array(case["points"], float)
    if "start" in case:
        others = [s[np.array(case["start"]) - 1]]
    else:
        others = [np.array(case["centres"], float)] if "centres" in case else []
        others += [case[name] for name in ("k", "radius") if name in case]
    return compare(pair, pair.twin(s, *others), s, *others)


def matches(ours: Any, recorded: Any) -> bool:
    """Whether two `to_json` forms are the same. The numbers in a recording add up to about 100."""
    return same(recorded, ours, scale=100)


def tally() -> Tally:
    right = [matches(to_json(ported(case)), case["result"]) for case in cases()]
    outcomes = [against_twin(case) for case in cases()]
    quirks = [outcome.quirk for outcome in outcomes if outcome.explained]
    no_quirk = quirks.count(None)
    return Tally(len(right), sum(right), no_quirk, len(quirks) - no_quirk)
