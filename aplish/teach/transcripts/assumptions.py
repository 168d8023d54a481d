"""What a document may assume without saying so: a dialect, ⎕IO, ⎕ML, or the rank of a value.

A document is first run under the likeliest assumptions. If an output is then contradicted, it is
run again under each of the others, which may show that the output is no misprint.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import aplish as ap

from ...translate.choosing import HOW_TO_NAME
from ...translate.dialects.apl2 import APL2
from ...translate.dialects.dialect import Dialect
from ...translate.dialects.dyalog import DYALOG, LEVELS
from .compare_print import IS_NUMERAL
from .outcomes import CONFIRMED, CONTRADICTED, UNDECIDED
from .verdicts import Claim, adopted_in, key_of


def _is_confirmed(old: Claim, new: Claim) -> bool:
    return new.verdict == CONFIRMED


class Assumption(NamedTuple):
    dialect: Dialect
    note: str = ""  # for an output that it excuses
    origin: int = 1
    form: Callable[[ap.Array], ap.Array] = ap.same  # what to make of each adopted value
    # Whether it explains a claim, given that claim again as it comes out under this assumption.
    explains: Callable[[Claim, Claim], bool] = _is_confirmed
    is_likely: bool = True  # if not, one wrong number alone is taken for a misprint
    holds_throughout: bool = False  # if so, one output that it gets wrong disproves it


def other_settings(dialect: Dialect, is_named: bool, is_one_session: bool) -> Iterator[Assumption]:
    usual = Assumption(dialect, holds_throughout=is_one_session)
    if not is_named and dialect.is_dyalog:
        yield usual._replace(dialect=APL2, note=f"it is right only in APL2; {HOW_TO_NAME}")
    elif not is_named:
        note = f"it is right in Dyalog, but not in APL2; {HOW_TO_NAME}"
        yield usual._replace(dialect=DYALOG, note=note)
    unlikely = usual._replace(is_likely=False)
    yield unlikely._replace(origin=0, note="it is right if ⎕IO is 0; add a line that sets it")
    if dialect.is_dyalog or not is_named:
        for level in (0, 3):
            note = f"it is right in Dyalog if ⎕ML is {level}; add a line that sets it"
            yield unlikely._replace(dialect=LEVELS[level], note=note)


def other_forms(dialect: Dialect) -> Iterator[Assumption]:
    """What else the print of an adopted value may stand for."""
    note = "the print of the adopted value does not show "
    yield Assumption(dialect, note + "an axis of length 1", form=_with_another_axis)
    yield Assumption(dialect, note + "whether it is folded", form=ap.ravel)
    yield Assumption(dialect, note + "whether it is text", form=ap.format_)
    yield Assumption(dialect, note + "blanks at its end", form=_padded, explains=_blank_matters)


def _with_another_axis(a: ap.Array) -> ap.Array:
    return ap.reshape([1, *a.shape], a)


def _padded(a: ap.Array) -> ap.Array:
    return ap.catenate(a, " ") if a.text and a.depth <= 1 else a


def _blank_matters(old: Claim, new: Claim) -> bool:
    """There may be any number of blanks, so it is enough that one of them changes a word."""
    printed, before, after = (str(x).split() for x in (old.printed, old.computed, new.computed))
    return before != after and (len(after) == len(before) or len(printed) != len(before))


def excused(claims: list[Claim], other: Assumption, again: Iterable[Claim]) -> list[Claim]:
    """The claims, with those undecided that `other` explains. `again` is the run under it.

    One wrong number is more likely a misprint, unless the document gives some reason to believe in
    `other`, and none against it.
    """
    first_run = {key_of(claim): claim for claim in claims}
    left = {key_of(claim) for claim in claims if claim.verdict == CONTRADICTED}
    explained = []
    broken = []  # the outputs that were confirmed, and that `other` gets wrong
    for new in again:
        old = first_run.get(key_of(new), new)
        if (old.verdict, new.verdict) == (CONFIRMED, CONTRADICTED):
            if other.holds_throughout:
                return claims
            broken.append(old)
        if key_of(new) in left and other.explains(old, new):
            explained.append((old, new))
        left.discard(key_of(new))
        if not left and not explained:
            break
    chosen = [old for old, new in explained if not _changes_one_number(old, new)]
    if chosen or other.is_likely:
        chosen += [old for old, _ in explained if not _is_ruled_out(old, broken)]
    return [c._replace(verdict=UNDECIDED, note=other.note) if c in chosen else c for c in claims]


def _is_ruled_out(claim: Claim, broken: list[Claim]) -> bool:
    """A broken output that rests on adopted values counts only against others that rest on them."""
    return any(adopted_in(output) in ("", adopted_in(claim)) for output in broken)


def _changes_one_number(old: Claim, new: Claim) -> bool:
    before, after = str(old.computed).split(), str(new.computed).split()
    changed = [a for a, b in zip(before, after, strict=False) if a != b]
    return len(before) == len(after) and len(changed) == 1 and bool(IS_NUMERAL(changed[0]))
