"""APL as plain NumPy.

The writer goes through a function's steps, and gives each a `Value`: the Python that computes it,
and its `Form`, which is what is known of its rank, nesting, kind and range. To learn the writer,
read `known/forms.py`, `known/values.py`, `applying.py`, and then any file of `rules/`.

example      runs the example, to see what the functions are given
known/       what is known of values, functions and variables before the program runs
context      what a rule may ask for: a check, a name, a length. Rules call it `w`, for writer
converting   a value in another form, where paths or the items of a list must agree
patterns     matches the APL pattern of an idiom
applying     applies a function to values, by an idiom or else by the function's rule
rules/       the NumPy for each primitive and operator
idioms       the table of idioms: combinations, such as `v[⍋v]`, that have NumPy of their own
helpers/     the functions that are copied into a module, where NumPy's rule is not APL's
write/       puts the rules' Python together, from one step up to the whole module
checking     runs the module against the faithful translation
differences  finds where an idiomatic module is not the APL, for its docstring
wording      the arguments of a function, as that docstring shows them
single       one step's NumPy, for the tracer and the phrasebook

To add a primitive, write a function under `@rule(ap.name)`, or `@scalar(ap.name)` for a scalar
function, in the file of `rules/` that suits it. To add an idiom, add a row to `idioms.py`.
"""

from pathlib import Path

from ...core.arrays import Value
from ...core.errors import APLError
from ..choosing import Choice
from ..program import Program
from . import idioms, rules  # noqa: F401  (they fill the tables of idioms and of rules)
from .checking import check_exact
from .differences import check_idiomatic
from .single import StepByStep
from .write.module import NumPyModule, Place

__all__ = ["NumPyModule", "Place", "StepByStep", "check", "to_numpy"]


def to_numpy(
    source: str | Path,
    example: str,
    *,
    dialect: Choice = None,
    idiomatic: bool = False,
    **names: Value,
) -> str:
    """The text of a NumPy module for the functions in `source` that the APL `example` calls.

    The example may use the `names`. The module is checked against the APL before it is returned.
    An `idiomatic` one follows NumPy's rules, and its docstring lists where those are not APL's.
    """
    module = NumPyModule(Program.of(source, example, dialect=dialect), example, names, idiomatic)
    return whole_text(module)


def whole_text(module: NumPyModule) -> str:
    """The text of a module, once it is checked. Any line that has no NumPy is an error."""
    if module.refusals:
        raise module.refusals[0][1]
    check(module)
    return module.text


def check(module: NumPyModule) -> list[str]:
    """A sentence on each thing that was checked. If the module fails, this raises an APLError."""
    try:
        return check_idiomatic(module) if module.idiomatic else check_exact(module)
    except RecursionError:
        raise APLError(
            "LIMIT ERROR", "an answer is too deep to compare; does a record hold itself?"
        ) from None
