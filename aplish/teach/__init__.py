"""Tools for teaching and verifying any listing.

tracer        `aplish trace`: prints each step of a run, with its Python and its value
notebook      the `%%apl` cell of IPython and Jupyter
phrasebook    `aplish phrasebook`: each primitive in APL, aplish and NumPy
lesson/       `aplish lesson`: a web page that steps through a call
marking/      `aplish check` and `aplish exercise`: marks a student's port of a listing
transcripts/  `aplish verify`: replays a printed session, and judges each output
compare       the tolerance by which answers are compared, for checks of your own
"""

from typing import TYPE_CHECKING

from ..lazy import loader

if TYPE_CHECKING:
    from .marking.listing_exercise import Porting
    from .marking.marker import check

__all__ = ["Porting", "check"]
__getattr__ = loader(__name__, {"Porting": ".marking.listing_exercise", "check": ".marking.marker"})


def __dir__() -> list[str]:
    return __all__
