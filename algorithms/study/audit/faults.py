"""The handout's three faulty lines, each run as printed and as repaired."""

from collections.abc import Iterator
from typing import NamedTuple

from aplish import APLError, boxed
from aplish.teach.transcripts.strict_apl2 import STRICT_APL2
from aplish.translate import evaluate
from aplish.translate.dialects.dialect import Dialect
from aplish.translate.dialects.dyalog import LEVELS

from ..listings import listing

POINTS = "x←(0 0)(1 0)(10 10)(11 10)"
CASES = {  # in the order of the listing: a call that shows the fault, and what the line does wrong
    "fclass[3]": ("2 fclass x ((0 0)(10 10))", "squares only the centre"),
    "FClassV[1]": ("2 FClassV x ((0 0)(10 10))", "assigns one name, xM"),
    "FClassV[6]": ("2 FClassV x ((0 0)(5 5)(10 10))", "expands by counts"),
}


class Fault(NamedTuple):
    place: str
    what: str
    call: str
    printed: str
    printed_gives: str  # in Dyalog with ⎕ML←3, which the handout probably used
    printed_gives_in_apl2: str
    repaired: str
    repaired_gives: str


def faults() -> Iterator[Fault]:
    """Each fault by itself, with the other two repaired so that they cannot hide it."""
    repaired = listing()
    pairs = zip(listing("as-printed").splitlines(), repaired.splitlines(), strict=True)
    differing = [(bad, good) for bad, good in pairs if bad != good]
    for (place, (call, what)), (bad, good) in zip(CASES.items(), differing, strict=True):
        faulty = repaired.replace(good, bad)
        in_dyalog = _outcome(faulty, call, LEVELS[3])
        in_apl2 = _outcome(faulty, call, STRICT_APL2)
        when_repaired = _outcome(repaired, call, STRICT_APL2)
        yield Fault(place, what, call, bad, in_dyalog, in_apl2, good, when_repaired)


def _outcome(text: str, call: str, dialect: Dialect) -> str:
    """The value of the call on one line, or the name of its error."""
    try:
        value = evaluate(f"{text}\n{POINTS}\n{call}", dialect=dialect)
    except APLError as error:
        return error.name
    if value.depth > 1:
        return "".join(f"({boxed(item) or '⍳0'})" for item in value)
    return boxed(value)
