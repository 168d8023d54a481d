"""What the handout prints. Its session is the transcript `data/handout.txt`."""

import itertools

from ..listings import packaged

SESSION = packaged("data/handout.txt")


def printed(apl: str) -> list[int]:
    """The numbers below an input of the session."""
    below = dict(itertools.pairwise(line.strip() for line in SESSION.splitlines()))
    return [int(word) for word in below[apl].split()]


SHAPE = (59, 200)  # of its matrix s, which is lost
(SPLIT,) = printed("ck⍳⌊/ck")  # the row after which CKO is least
LABELS = printed("+ck←m Class ⊂[2]s")
OUTSIDE_SPHERE = sorted(set(range(1, SHAPE[0] + 1)) - set(printed("⊃⍕¨cf")))

# From its prose.
SPECTRA_IN_PROSE = 40
RADIUS_IN_PROSE = 45
RADII_WITH_TWO_CENTRES = range(38, 55 + 1)
