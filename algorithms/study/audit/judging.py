"""A verdict on each result that the handout prints.

Its session is replayed as `aplish verify` would replay it. But its matrix `s` is lost, as is the
random start of k-means, and the session uses names that it never defines. Each function here says
what it assumes in their place.
"""

import itertools
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from aplish import enclose
from aplish.teach.transcripts import CONFIRMED, CONTRADICTED, NEEDS_DATA, UNDECIDED, Claim, verify
from aplish.teach.transcripts.verdicts import PRINT

from ... import Kmean, tuned
from ...idiomatic import Floats
from ..listings import listing
from . import handout

# Inputs in the session.
CENTRES = "m←2 Kmean⊂[2]s"
LABELS = "+ck←m Class ⊂[2]s"
SPHERES = "cf←80 FClass (⊂[2]s)f"
LAST_ROW = "⊃⍕¨cf"
FROM_LABELS = "+/1 2∘.=ck", "c≡ck", "+/c≠ck"  # these need only the labels
# A function that is not shown may change any variable. We take it that plotting changes none.
PLOTS = re.compile(r" *ap207\.plot.*\n")

SECONDS = 600  # in effect no limit: on 59 points the listings end, or APL's own limits stop them


def replayed(session: str, **names: Any) -> dict[str, Claim]:
    """Run a session after the repaired listings. Returns the claim for each of its inputs."""
    session = PLOTS.sub("", session)
    claims = verify(f"{listing()}\n{session}\n      )OFF", names, dialect="apl2", seconds=SECONDS)
    return {
        c.apl: c._replace(printed=_value(c.printed), computed=_value(c.computed), line=None)
        for c in claims
    }


def from_print() -> Iterator[Claim]:
    """The claims that the printed output decides by itself, once its labels are adopted."""
    labels = f"{LABELS}\n{' '.join(map(str, handout.LABELS))}"
    count = replayed(f"      {labels}\n      ⍴ck\n{handout.SPECTRA_IN_PROSE}")["⍴ck"]
    yield count._replace(basis=PRINT, note='"N=40" in the prose')

    cut = [1] * handout.SPLIT + [2] * (len(handout.LABELS) - handout.SPLIT)
    claims = replayed(handout.SESSION, c=cut)
    notes = (
        "from the printed labels",
        f"if c, never defined, is the cut at {handout.SPLIT}",
        f"if c is the cut at {' or '.join(map(str, _cuts_that_miss(claims['+/c≠ck'].printed)))}",
    )
    for apl, note in zip(FROM_LABELS, notes, strict=True):
        yield claims[apl]._replace(basis=PRINT, note=note)
    yield from _of_the_last_lines()


def _cuts_that_miss(count: int) -> list[int]:
    """The cuts that disagree with exactly `count` of the printed labels."""
    rows = np.arange(handout.SHAPE[0])
    second = np.equal(handout.LABELS, 2)
    return [k for k in range(1, len(rows)) if ((rows >= k) != second).sum() == count]


def _of_the_last_lines() -> Iterator[Claim]:
    """The claims about the call of `FClass`. They hold for any points, so two are made up."""
    names = {"s": np.eye(2), "f": enclose(np.eye(2), axis=2)}
    call = SPHERES.removeprefix("cf←")
    radii = handout.RADIUS_IN_PROSE, int(call.split()[0])
    note = "can be centres from radius {}, in spheres of {}".format(*radii)
    yield Claim(call, *radii, UNDECIDED, PRINT, note)

    failure = replayed(f"      {SPHERES}\nVALUE ERROR", **names)[SPHERES]
    verdict = CONTRADICTED if failure.verdict == CONFIRMED else CONFIRMED
    note = "the function's name is fclass"
    yield Claim(SPHERES, "a result", failure.computed, verdict, PRINT, note)

    apl = f"↑⍴{LAST_ROW}"
    rows = replayed(f"      {SPHERES.replace('FClass', 'fclass')}\n      {apl}\n1", **names)[apl]
    note = "the document ends here, and may be cut short"
    yield Claim(apl, rows.printed, rows.computed, UNDECIDED, PRINT, note)


def from_data(s: Floats, *, constructed: bool) -> Iterator[Claim]:
    """The claims that only `s` can decide. A constructed `s` decides none of them."""
    for claim in (*_of_the_session(s), _of_every_radius(s), _of_the_last_row(s)):
        if constructed:
            yield claim._replace(verdict=NEEDS_DATA, basis="constructed stand-in")
        else:
            yield claim._replace(basis="data")


def _of_the_session(s: Floats) -> Iterator[Claim]:
    """The session's own claims, with k-means started so as to come nearest the printed labels."""
    start = nearest_start(s)
    session = handout.SESSION.replace(CENTRES, "⍝ m is given").partition(SPHERES)[0].rstrip()
    for apl, claim in replayed(session, s=s, m=Kmean(2, s, start=start)).items():
        if apl == LABELS:
            note = f"from starting points {start[0]} and {start[1]}"
            if missed := np.not_equal(claim.computed, claim.printed).sum():
                note = f"no start gives them; {missed} differ {note}"
            yield claim._replace(note=note)
        elif apl not in FROM_LABELS:
            yield claim._replace(note="one centre, a scalar" if claim.computed == [] else "")


def _of_every_radius(s: Floats) -> Claim:
    """The claim in the prose that each radius in a range gives two centres."""
    radii = handout.RADII_WITH_TWO_CENTRES
    apl = f"≢¨({radii[0] - 1}+⍳{len(radii)})Forel¨⊂⊂[2]s"
    claim = replayed(f"      {apl}\n{'2 ' * len(radii)}", s=s)[apl]
    note = f"the prose, for each whole radius from {radii[0]} to {radii[-1]}"
    if claim.verdict == CONTRADICTED:
        odd = [str(r) for r, count in zip(radii, claim.computed, strict=False) if count != 2]
        note += f"; not at {', '.join(odd)}"
    return claim._replace(note=note)


def _of_the_last_row(s: Floats) -> Claim:
    """The last row that is printed. It depends on the centres `f`, which have two readings.

    They may come from the radius in the prose, or from the last radius that the session used.
    """
    apl = f"↑{SPHERES.replace('FClass', 'fclass')}"
    readings = {}
    row = " ".join(map(str, handout.printed(LAST_ROW)))
    for radius in (handout.RADIUS_IN_PROSE, handout.RADII_WITH_TWO_CENTRES[-1]):
        readings[radius] = replayed(f"      f←,{radius} Forel ⊂[2]s\n      {apl}\n{row}", s=s)[apl]
    fits = [f"{r} {'fits' if c.verdict == CONFIRMED else 'does not'}" for r, c in readings.items()]
    best = max(readings.values(), key=lambda claim: claim.verdict == CONFIRMED)
    note = f"by the repaired fclass; f from radius {', '.join(fits)}"
    return best._replace(apl=LAST_ROW, note=note)


def _value(text: str | None) -> Any:
    """Whole numbers as a number or a list of them. Anything else, such as an error, stays text."""
    if text is None or not all(word.isdigit() for word in text.split()):
        return text
    numbers = [int(word) for word in text.split()]
    return numbers[0] if len(numbers) == 1 else numbers


def nearest_start(s: Floats) -> list[int]:
    """The pair of starting points, from 1, whose k-means labels are nearest the printed ones."""
    printed = np.array(handout.LABELS) - 1
    best = (len(s) + 1, [1, 2])  # the number of labels missed, and the start
    for i, j in itertools.combinations(range(len(s)), 2):
        missed = int((tuned.classify(s, tuned.kmeans(s, s[[i, j]])) != printed).sum())
        # Starting from the same two points in the other order swaps every label.
        best = min(best, (missed, [i + 1, j + 1]), (len(s) - missed, [j + 1, i + 1]))
        if best[0] == 0:
            break
    return best[1]
