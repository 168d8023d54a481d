"""APL as plain NumPy. To learn it, read `forms`, `values`, and then any file of `rules`.

example           runs the example, to see what the functions are given
forms, values     what is known of a value: its rank, nesting, kind and range, and its Python
rules/            the NumPy for each primitive, given such values
helpers/          what a module is given, where NumPy's rule is not APL's
applying          finds the rule; `context` is what a rule may ask for
expressions, statements, bodies, functions, module
                  put the rules' Python together, from one step up to the whole text
state             what is known of the variables; `converting` makes paths agree on it
checking          runs the module against the faithful translation
single            one step's NumPy, for the tracer and the phrasebook
"""

from ...core.arrays import Value
from ..choosing import Choice
from ..program import Program
from . import idioms, rules  # noqa: F401  (they fill the tables of idioms and of rules)
from .checking import check
from .single import StepByStep
from .write.module import NumPyModule, Place

__all__ = ["NumPyModule", "Place", "StepByStep", "check", "to_numpy"]


def to_numpy(source: str, example: str, *, dialect: Choice = None, **names: Value) -> str:
    """The text of a NumPy module for the functions in `source` that the APL `example` calls.

    The example may use the `names`. The module is checked against the APL before it is returned.
    """
    module = NumPyModule(Program.of(source, example, dialect=dialect), example, names)
    check(module)
    return module.text
