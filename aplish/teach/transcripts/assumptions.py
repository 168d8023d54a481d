"""What a document may assume without saying so: a dialect, ⎕IO, ⎕ML, or the rank of a value.

A document is first run under the likeliest assumptions. If an output is then contradicted, it is
run again under each of the others, which may show that the output is no misprint.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import aplish as ap

from ...translate.choosing import HOW_TO_NAME
from ...translate.dialects.apl2 import APL2
from ...translate.dialects.dialect import Dialect
from ...translate.dialects.dyalog import DYALOG, LEVELS
from .outcomes import ADOPTED, CONFIRMED, CONTRADICTED, UNDECIDED
from .verdicts import Claim


def _unchanged(a: ap.Array) -> ap.Array:
    return a


class Assumption(NamedTuple):
    dialect: Dialect
    note: str = ""  # for an output that it excuses
    origin: int = 1
    form: Callable[[ap.Array], ap.Array] = _unchanged  # what to make of each adopted value
    is_likely: bool = False  # if not, it must explain more than one digit somewhere


def _with_another_axis(a: ap.Array) -> ap.Array:
    return ap.reshape([1, *a.shape], a)


def _with_a_blank(a: ap.Array) -> ap.Array:
    return ap.catenate(a, " ") if a.text and a.depth <= 1 else a


FORMS: dict[Callable[[ap.Array], ap.Array], str] = {
    _with_another_axis: "an axis of length 1",
    ap.format_: "whether it is text",
    _with_a_blank: "blanks at its end",
}


def others(dialect: Dialect, is_named: bool, claims: list[Claim]) -> Iterator[Assumption]:
    """The other assumptions that could excuse one of the claims."""
    if not is_named:
        other, right, wrong = (
            (APL2, "APL2", "Dyalog") if dialect.is_dyalog else (DYALOG, "Dyalog", "APL2")
        )
        note = f"it is right in {right}, but not in {wrong}; {HOW_TO_NAME}"
        yield Assumption(other, note, is_likely=True)
    yield Assumption(dialect, "it is right if ⎕IO is 0; add a line that sets it", origin=0)
    if dialect.is_dyalog or not is_named:
        for level in (0, 3):
            note = f"it is right in Dyalog if ⎕ML is {level}; add a line that sets it"
            yield Assumption(LEVELS[level], note)
    if any(ADOPTED in claim.basis for claim in claims if claim.verdict == CONTRADICTED):
        for form, what in FORMS.items():
            note = f"the print of the adopted value does not show {what}"
            yield Assumption(dialect, note, form=form)


def excused(
    claims: list[Claim], other: Assumption, again: Iterable[Claim], is_book: bool
) -> list[Claim]:
    """The claims, with those undecided that `other` explains. `again` is the run under it.

    One output that `other` gets wrong rules it out for a whole session. But the examples of a book
    may come from many sessions, so there it can still explain more than a digit.
    """
    first_run = {_key(claim): claim for claim in claims}
    left = {_key(claim) for claim in claims if claim.verdict == CONTRADICTED}
    explained, clearly_explained = set(), set()
    is_ruled_out = False
    for new in again:
        key = _key(new)
        old = first_run.get(key, new)
        is_ruled_out |= (old.verdict, new.verdict) == (CONFIRMED, CONTRADICTED)
        if key in left and _explains(other, old, new):
            explained.add(key)
            if _characters_changed(old, new) > 1:
                clearly_explained.add(key)
        left.discard(key)
        if is_ruled_out and not is_book and other.form is _unchanged:
            return claims
        if not left and not explained:
            break
    is_plausible = (other.is_likely or clearly_explained) and not is_ruled_out
    chosen = explained if is_plausible or other.form is not _unchanged else clearly_explained
    return [
        claim._replace(verdict=UNDECIDED, note=other.note) if _key(claim) in chosen else claim
        for claim in claims
    ]


def _explains(other: Assumption, old: Claim, new: Claim) -> bool:
    if other.form is not _with_a_blank:
        return new.verdict == CONFIRMED
    # There may be any number of blanks, so it is enough that one of them changes a word.
    printed, before, after = (str(x).split() for x in (old.printed, old.computed, new.computed))
    return before != after and (len(after) == len(before) or len(printed) != len(before))


def _characters_changed(old: Claim, new: Claim) -> int:
    return sum(a != b for a, b in itertools.zip_longest(str(old.computed), str(new.computed)))


def _key(claim: Claim) -> tuple[int | None, str]:
    return claim.line, claim.apl
