"""What each glyph means in Dyalog APL, at each migration level, ⎕ML.

The parser knows no glyph but from here, so a primitive or an operator is added by a row.

FUNCTIONS has a glyph, or a system name such as ⎕UCS, with its monadic and dyadic function. Both are
names of `aplish`, and None is a valence that the glyph lacks.

OPERATORS has a glyph with its forms. A form gives the operator in `aplish`, the number of arguments
of the derived function, and for each operand the number of arguments that it is called with:

    Form(ap.each, 2, (2,))            a f¨b     is  each(f)(a, b), with the dyadic f
    Form(ap.bind, 1, (ARRAY, 2))      a∘f b     is  bind(a, f)(b)
    Form(ap.rank, 1, (1, ARRAY))      f⍤k⊢b     is  rank(f, k)(b), with the monadic f

The first form that fits is used. An operator is thus given each operand at one valence. If it may
call one either way, write EITHER for that operand: if it then has both valences, its `ways`
are the two. Two operands make the glyph a dyadic operator.

ARRAYS has system names that stand for an array: a string, or a function of no arguments.
System variables that can be assigned are those of `quad`.
"""

import string
from typing import Any

import aplish as ap

from .apl2 import APL2, ARRAY, Dialect, Form

FUNCTIONS: dict[str, tuple[Any, Any]] = {
    **{glyph: meanings for glyph, meanings in APL2.functions.items() if glyph != "⎕ES"},
    "+": (ap.same, ap.plus),
    "⌊": (ap.round_down, ap.minimum),
    "⌈": (ap.round_up, ap.maximum),
    "?": (ap.random, ap.deal),
    "≠": (ap.unique_mask, ap.not_equal),
    "~": (ap.not_, ap.excluding),
    "↓": (ap.split, ap.drop_cells),
    "/": (None, ap.repeat),
    "⌿": (None, ap.repeat_first),
    "⌷": (ap.same, ap.index_cells),
    "⊆": (ap.nest, ap.partition),
    "⍳": (ap.interval, ap.index_of_cells),
    "⍸": (ap.where, ap.interval_index),
    "∪": (ap.unique_cells, ap.union),
    "⍋": (ap.grade_up_total, ap.grade_up_by),
    "⍒": (ap.grade_down_total, ap.grade_down_by),
    "⊤": (None, ap.encode_exactly),
    "⍕": (ap.as_text, ap.as_fields),
    "⎕C": (ap.fold_case, ap.map_case),
    "⎕UCS": (ap.ucs, ap.ucs_encoded),
    "⎕VFI": (ap.read_numbers, ap.read_fields),
    "⎕SIGNAL": (ap.signal, ap.signal),
}

# These take the place of ÷ in a program that sets ⎕DIV. Any other keeps Python's `/`.
DIVISIONS = {ap.divide: ap.quotient, ap.reciprocal: ap.one_over}

WITH_IDENTITIES = ",⍪∪⊤⌽⊖/⌿\\⍀"  # in Dyalog alone

OPERATORS: dict[str, tuple[Form, ...]] = {
    **APL2.operators,
    "/": (Form(ap.fold, 1, (2,), WITH_IDENTITIES), *APL2.operators["/"]),
    "⌿": (Form(ap.fold_first, 1, (2,), WITH_IDENTITIES), *APL2.operators["⌿"]),
    ".": (Form(ap.inner_product, 2, (2, 2)),),
    "⍨": (*APL2.operators["⍨"], Form(ap.constant, 1, (ARRAY,)), Form(ap.constant, 2, (ARRAY,))),
    "∘": (
        Form(ap.beside, 1, (1, 1)),
        Form(ap.beside, 2, (2, 1)),
        Form(ap.bind, 1, (ARRAY, 2)),
        Form(ap.bind, 1, (2, ARRAY)),
    ),
    "⍤": (
        Form(ap.atop, 1, (1, 1)),
        Form(ap.atop, 2, (1, 2)),
        Form(ap.rank, 1, (1, ARRAY)),
        Form(ap.rank, 2, (2, ARRAY)),
    ),
    "⍥": (Form(ap.over, 1, (1, 1)), Form(ap.over, 2, (2, 1))),
    "⍛": (Form(ap.behind, 1, (1, 2)), Form(ap.behind, 2, (1, 2))),
    "⍣": (
        Form(ap.iterate, 1, (1, ARRAY)),
        Form(ap.iterate, 2, (2, ARRAY)),
        Form(ap.until, 1, (1, 2)),
        Form(ap.until, 2, (2, 2)),
    ),
    "⌸": (Form(ap.key, 1, (2,)), Form(ap.key, 2, (2,))),
    "⌺": (Form(ap.stencil, 1, (2, ARRAY)),),
    "@": (
        Form(ap.at, 1, (ARRAY, ARRAY)),
        Form(ap.at, 1, (ARRAY, 1)),
        Form(ap.at, 1, (1, ARRAY)),
        Form(ap.at, 1, (1, 1)),
        Form(ap.at, 2, (2, ARRAY)),
        Form(ap.at, 2, (2, 1)),
    ),
}

ARRAYS: dict[str, Any] = {
    "⎕A": string.ascii_uppercase,
    "⎕D": string.digits,
    "⎕EN": ap.error_number,
    "⎕DM": ap.error_report,
    "⎕DMX.EN": ap.error_number,
    "⎕DMX.EM": ap.error_message,
}


def _migrated(level: int) -> dict[str, tuple[Any, Any]]:
    """The glyphs that ⎕ML moves towards APL2."""
    return {
        "∊": (ap.enlist if level >= 1 else ap.type_of, ap.member),
        "↑": (ap.first if level >= 2 else ap.mix, ap.take_cells),
        "⊃": (ap.mix if level >= 2 else ap.first, ap.pick),
        "≡": (ap.depth if level >= 2 else ap.signed_depth, ap.match),
        "⊂": (ap.enclose, ap.partition if level >= 3 else ap.partitioned_enclose),
    }


LEVELS = [
    Dialect("dyalog", FUNCTIONS | _migrated(level), OPERATORS, ARRAYS, {"⎕CT": 1e-14}, level=level)
    for level in range(4)
]
DYALOG = LEVELS[1]
