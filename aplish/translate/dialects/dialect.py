"""The tables that make up a dialect of APL."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

ARRAY = 0  # in a OperatorUse, an operand that is an array and so is not called
EITHER = 3  # an operand that may be called with one argument or with two


class OperatorUse(NamedTuple):
    """One way to use an operator.

        OperatorUse(ap.each, 2, (2,))         a f¨b    is  each(f)(a, b), with the dyadic f
        OperatorUse(ap.bind, 1, (ARRAY, 2))   a∘f b    is  bind(a, f)(b)
        OperatorUse(ap.rank, 1, (1, ARRAY))   f⍤k⊢b    is  rank(f, k)(b), with the monadic f

    The first of a glyph's uses that fits is taken, so the operator is given each operand at one
    valence. If it may call an operand either way, write EITHER. An operand with both valences
    then has the two functions as its `ways`. Two operands make the glyph a dyadic operator.
    """

    operator: Any  # its function in aplish
    valence: int  # how many arguments the derived function is given
    operands: tuple[int, ...]  # for each operand, how many arguments it is called with, or ARRAY
    glyphs: str = ""  # if there are any, the left operand must be one of them


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    # By glyph or system name, the monadic and the dyadic function. None is a missing valence.
    functions: Mapping[str, tuple[Any, Any]]
    operators: Mapping[str, tuple[OperatorUse, ...]]
    # System names that stand for an array, such as ⎕A: a string, or a function of no arguments.
    arrays: Mapping[str, Any] = field(default_factory=dict)
    # System variables that start at another value than they do in `quad`.
    settings: Mapping[str, float] = field(default_factory=dict)
    level: int = 0  # Dyalog's migration level, ⎕ML
    is_dyalog: bool = False

    def meaning(self, glyph: str, valence: int) -> Any:
        """The function that `glyph` is with that many arguments, or None."""
        return self.functions.get(glyph, (None, None))[valence - 1]
