"""The six functions as exercises: the starter file, which says what will be tried."""

import inspect
import textwrap

from ..listings import function_lines
from ..pairs import BY_APL_NAME, PAIRS, Pair

ARGUMENTS = {
    "s": "a float array with a row for each point",
    "k": "the number of rows before the cut",
    "centres": "a float array with a row for each centre",
    "radius": "a float, 0 or more",
}


def pair_called(name: str) -> Pair:
    """The pair of a transcription or of a twin."""
    if pair := (BY_APL_NAME | PAIRS).get(name):
        return pair
    raise ValueError(f"{name!r} is not one of {', '.join(BY_APL_NAME)}, or the name of a twin")


def parameters(pair: Pair) -> tuple[str, ...]:
    return tuple(inspect.signature(pair.twin).parameters)


def starter(name: str) -> str:
    pair = pair_called(name)
    apl = textwrap.indent("\n".join(function_lines(pair.apl_name)), "# ")
    meanings = "\n".join(f"    {p}: {ARGUMENTS[p]}" for p in parameters(pair))
    edges = "ties and duplicates"
    hard = "an offset of 1E9"
    if "radius" in parameters(pair):
        edges += ", points on the sphere, and radius 0"
    if pair.name in ("kmeans", "forel"):
        edges += ".\n# Some need many passes"
    if pair is PAIRS["kmeans"]:
        hard += ", and clusters that empty.\n# Leave an emptied cluster's centre where it is"
        hard += ". APL moves it to 0÷0, which is 1; that is accepted too"
    return f'''\
# Translate {pair.apl_name} into NumPy, counting from 0. To test it:
#     apl-cluster check {name} this_file.py
#
{apl}
#
# Ordinary inputs have up to 120 rows and 200 features.
# They include {edges}.
# Hard inputs, which are marked apart, have {hard}.

import numpy as np


def {pair.name}({", ".join(parameters(pair))}):
    """{pair.twin.__doc__}

{meanings}
    """
    raise NotImplementedError("write your translation here")
'''
