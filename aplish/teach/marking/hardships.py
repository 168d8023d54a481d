"""The kinds of hard input that any listing may have. Others come from its example's properties."""

from . import hints
from .cases import Hardship, Leeway

# Mild: the input is ordinary, if the port answers it.
LONGER = Hardship("longer arrays than the example's", Leeway.NONE, is_mild=True)
SHORTER = Hardship("shorter arrays than the example's", Leeway.MAY_REFUSE, is_mild=True)
UNEQUAL = Hardship(
    "unequal lengths, where the example's are equal", Leeway.MAY_REFUSE, is_mild=True
)
NUMBERS = Hardship("larger or smaller numbers than the example's", Leeway.MAY_REFUSE, is_mild=True)
REPEATS = Hardship("repeats in a sorted array", Leeway.MAY_REFUSE, is_mild=True)
CHARACTERS = Hardship("other characters than the example's", Leeway.MAY_REFUSE, is_mild=True)

OFFSET = Hardship(
    "an offset of 1E9",
    Leeway.MAY_REFUSE,
    "a large offset: far from 0, a difference of squares may cancel, or a loop stop too soon",
)

# Degenerate: APL has an answer by convention, and the port need not.
ZERO_BY_ZERO = Hardship("0÷0", Leeway.MAY_FAIL, "0÷0 is 1 in APL; give that, NaN or an error")
EMPTY = Hardship(
    "an empty array",
    Leeway.MAY_FAIL,
    "an empty array: APL reduces it to the identity, and its mean is 0÷0, which is 1",
)
PADDING = Hardship("a take past the end", Leeway.MAY_FAIL, hints.PADS)
FILLING = Hardship("a reshape of nothing", Leeway.MAY_FAIL, "⍴ fills with zeros: 3⍴⍬ is 0 0 0")
COUNT = Hardship(
    "a count of 0 or past the length",
    Leeway.MAY_FAIL,
    "a count at its edge: v[-0:] is all of v, and a slice does not wrap round",
)
ZERO = Hardship("0 for a positive number", Leeway.MAY_FAIL)
LENGTH = Hardship("another length than the listing is written for", Leeway.MAY_FAIL)

# APL's own answer means nothing.
SENSELESS = Hardship("a count that is negative or leaves nothing", Leeway.NOT_COUNTED)
UNLISTED = Hardship("a character that is not in the listing's alphabet", Leeway.NOT_COUNTED)
HUGE = Hardship("numbers past 2*53", Leeway.NOT_COUNTED)
ROUNDING = Hardship("an answer that depends on ⎕CT or on rounding", Leeway.NOT_COUNTED)

# What a hardship may bring with it, which is then not a second way of being odd.
EFFECTS = {EMPTY: {ZERO_BY_ZERO, UNEQUAL}, COUNT: {ZERO_BY_ZERO, PADDING}, UNEQUAL: {PADDING}}


def are_mixed(found: list[Hardship]) -> bool:
    """Whether an input is odd in two ways at once, so that a failure could be blamed on neither.

    Unequal lengths are mild alone, but many ports are not written for them, so they count here.
    """
    odd = {hardship for hardship in found if not hardship.is_mild or hardship is UNEQUAL}
    effects = {effect for cause in found for effect in EFFECTS.get(cause, ())}
    return len(odd - effects) > 1
