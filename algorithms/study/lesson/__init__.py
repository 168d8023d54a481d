"""The lesson on the six functions: an example for each, its plot, and its twin.

The page itself is made by `aplish.teach.lesson`.

    scenes   draws the plots
"""

import inspect
from collections.abc import Iterator

from aplish import system
from aplish.teach import lesson

from ..listings import function_lines
from ..pairs import BY_APL_NAME
from . import scenes

POINTS = [[1.0, 1.0], [2.0, 1.0], [1.0, 3.0], [4.0, 3.0], [7.0, 5.0], [8.0, 7.0], [6.0, 7.0]]
SEED = 115653  # with this ⎕RL, Kmean starts from two neighbours, so its centres have far to go
SPHERES = {"m": [[6.0, 5.0], [2.0, 2.0]]}  # they overlap, and the first holds the last points

# The call, the values of its names other than the points x, and what the function is for.
EXAMPLES = {
    "CKO": (
        "4 CKO x",
        {},
        "Cut the points after the k-th, and add up the squared distances to the mean of each part.",
    ),
    "Kmean": (
        "2 Kmean x",
        {},
        "Give each point to its nearest centre, move each centre to its points' mean, and repeat.",
    ),
    "Class": (
        "m Class x",
        {"m": [[2.0, 2.0], [7.0, 6.0]]},
        "Number each point by its nearest centre.",
    ),
    "Forel": (
        "3 Forel x",
        {},
        "Move a sphere to the mean of its points until it rests. Take those out, and start again.",
    ),
    "fclass": ("3 fclass x m", SPHERES, "List the points in each sphere."),
    "FClassV": ("3 FClassV x m", SPHERES, "Number each point by the first sphere that holds it."),
}
REPAIRS = (
    "Three lines were misprinted in the handout, and are repaired here: "
    "`fclass[3]`, `FClassV[1]` and `FClassV[6]`."
)


def page(title: str) -> str:
    return lesson.page(list(chapters()), title, REPAIRS)


def chapters() -> Iterator[lesson.Chapter]:
    for name, (call, given, purpose) in EXAMPLES.items():
        plot = scenes.Scene(name, POINTS)
        with system(IO=1, CT=1e-13, RL=SEED):
            names = {"x": POINTS, **given}
            listing = "\n".join(function_lines(name))
            chapter = lesson.chapter(listing, call, names, plot=plot, seconds=60)
        chapter.purpose = purpose
        chapter.last_word = twin(name)
        yield chapter


def twin(name: str) -> lesson.LastWord:
    text = (
        "The translator keeps APL's lines. This twin does the same job as a NumPy programmer "
        "would, and counts from 0. Its helpers are beside it, in `algorithms.idiomatic`."
    )
    if name == "Kmean":
        text += " In APL a cluster with no points gets `0÷0`, which is 1, for its centre."
    python = inspect.getsource(BY_APL_NAME[name].twin).rstrip()
    return lesson.LastWord("The last word: NumPy from scratch", text, python)
