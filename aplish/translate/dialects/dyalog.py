"""What each glyph means in Dyalog APL where it differs from APL2, at each level of ⎕ML."""

import aplish as ap

from .apl2 import APL2
from .dialect import ARRAY, Dialect, OperatorUse

FUNCTIONS = {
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
    "⎕NS": (ap.record, None),
    "8415⌶": (ap.svd, None),
    "⎕SIGNAL": (ap.signal, ap.signal),
}

# These take the place of ÷ in a program that sets ⎕DIV. Any other program keeps Python's `/`.
DIVISIONS = {ap.divide: ap.quotient, ap.reciprocal: ap.one_over}

# These have an identity in Dyalog alone: a value for the reduction of an empty array, as in ,/⍬.
WITH_IDENTITIES = ",⍪∪⊤⌽⊖/⌿\\⍀"

OPERATORS = {
    **APL2.operators,
    "/": (OperatorUse(ap.fold, 1, (2,), WITH_IDENTITIES), *APL2.operators["/"]),
    "⌿": (OperatorUse(ap.fold_first, 1, (2,), WITH_IDENTITIES), *APL2.operators["⌿"]),
    ".": (OperatorUse(ap.inner_product, 2, (2, 2)),),
    "⍨": (
        *APL2.operators["⍨"],
        OperatorUse(ap.constant, 1, (ARRAY,)),
        OperatorUse(ap.constant, 2, (ARRAY,)),
    ),
    "∘": (
        OperatorUse(ap.beside, 1, (1, 1)),
        OperatorUse(ap.beside, 2, (2, 1)),
        OperatorUse(ap.bind, 1, (ARRAY, 2)),
        OperatorUse(ap.bind, 1, (2, ARRAY)),
    ),
    "⍤": (
        OperatorUse(ap.atop, 1, (1, 1)),
        OperatorUse(ap.atop, 2, (1, 2)),
        OperatorUse(ap.rank, 1, (1, ARRAY)),
        OperatorUse(ap.rank, 2, (2, ARRAY)),
    ),
    "⍥": (OperatorUse(ap.over, 1, (1, 1)), OperatorUse(ap.over, 2, (2, 1))),
    "⍛": (OperatorUse(ap.behind, 1, (1, 2)), OperatorUse(ap.behind, 2, (1, 2))),
    "⍣": (
        OperatorUse(ap.iterate, 1, (1, ARRAY)),
        OperatorUse(ap.iterate, 2, (2, ARRAY)),
        OperatorUse(ap.until, 1, (1, 2)),
        OperatorUse(ap.until, 2, (2, 2)),
    ),
    "⌸": (OperatorUse(ap.key, 1, (2,)), OperatorUse(ap.key, 2, (2,))),
    "⌺": (OperatorUse(ap.stencil, 1, (2, ARRAY)),),
    "@": (
        OperatorUse(ap.at, 1, (ARRAY, ARRAY)),
        OperatorUse(ap.at, 1, (ARRAY, 1)),
        OperatorUse(ap.at, 1, (1, ARRAY)),
        OperatorUse(ap.at, 1, (1, 1)),
        OperatorUse(ap.at, 2, (2, ARRAY)),
        OperatorUse(ap.at, 2, (2, 1)),
    ),
}

ARRAYS = {
    "⎕A": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "⎕D": "0123456789",
    "⎕EN": ap.error_number,
    "⎕DM": ap.error_report,
    "⎕DMX.EN": ap.error_number,
    "⎕DMX.EM": ap.error_message,
}


def _at_level(level: int) -> Dialect:
    """Dyalog, with the glyphs whose meaning depends on ⎕ML. A higher level is nearer to APL2."""
    functions = FUNCTIONS | {
        "∊": (ap.enlist if level >= 1 else ap.type_of, ap.member),
        "↑": (ap.first if level >= 2 else ap.mix, ap.take_cells),
        "⊃": (ap.mix if level >= 2 else ap.first, ap.pick),
        "≡": (ap.depth if level >= 2 else ap.signed_depth, ap.match),
        "⊂": (ap.enclose, ap.partition if level >= 3 else ap.partitioned_enclose),
    }
    return Dialect("dyalog", functions, OPERATORS, ARRAYS, {"⎕CT": 1e-14}, level, is_dyalog=True)


LEVELS = [_at_level(level) for level in range(4)]
DYALOG = LEVELS[1]  # Dyalog starts with ⎕ML←1
