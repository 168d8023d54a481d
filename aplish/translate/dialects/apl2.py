"""What each glyph means in a dialect of APL. These tables are all that the translator knows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import aplish as ap

ARRAY = 0  # in a Form, an operand that is an array and so is not called
EITHER = 3  # an operand that may be called with one argument or with two


class Form(NamedTuple):
    """One way to use an operator."""

    operator: Any  # its function in aplish
    valence: int  # the arguments that the derived function is given
    operands: tuple[int, ...]  # for each operand, the arguments that it is called with, or ARRAY
    glyphs: str = ""  # if there are any, the left operand must be one of them


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    functions: Mapping[str, tuple[Any, Any]]  # glyph: its monadic and dyadic function, or None
    operators: Mapping[str, tuple[Form, ...]]
    arrays: Mapping[str, Any] = field(default_factory=dict)  # such as ⎕A: text, or what gives it
    settings: Mapping[str, float] = field(default_factory=dict)  # those that start otherwise
    show: Callable[[ap.Array], object] = ap.show  # the function in aplish that prints a value
    level: int | None = None  # Dyalog's ⎕ML

    @property
    def is_dyalog(self) -> bool:
        return self.level is not None


APL2 = Dialect(
    "apl2",
    functions={
        "+": (ap.conjugate, ap.plus),
        "-": (ap.negative, ap.minus),
        "×": (ap.direction, ap.times),
        "÷": (ap.reciprocal, ap.divide),
        "*": (ap.exponential, ap.power),
        "⍟": (ap.natural_log, ap.logarithm),
        "⌈": (ap.ceiling, ap.maximum),
        "⌊": (ap.floor, ap.minimum),
        "|": (ap.magnitude, ap.residue),
        "!": (ap.factorial, ap.binomial),
        "○": (ap.pi_times, ap.circle),
        "~": (ap.not_, ap.without),
        "∧": (None, ap.and_),
        "∨": (None, ap.or_),
        "⍲": (None, ap.nand),
        "⍱": (None, ap.nor),
        "<": (None, ap.less),
        "≤": (None, ap.less_equal),
        "=": (None, ap.equal),
        "≥": (None, ap.greater_equal),
        ">": (None, ap.greater),
        "≠": (None, ap.not_equal),
        "?": (ap.roll, ap.deal),
        "⍴": (ap.shape, ap.reshape),
        ",": (ap.ravel, ap.catenate),
        "⍪": (ap.table, ap.catenate_first),
        "⌽": (ap.reverse, ap.rotate),
        "⊖": (ap.reverse_first, ap.rotate_first),
        "⍉": (ap.transpose, ap.transpose_by),
        "↑": (ap.first, ap.take),
        "↓": (None, ap.drop),
        "/": (None, ap.replicate),
        "⌿": (None, ap.replicate_first),
        "\\": (None, ap.expand),
        "⍀": (None, ap.expand_first),
        "⌷": (None, ap.index),
        "⊂": (ap.enclose, ap.partition),
        "⊃": (ap.disclose, ap.pick),
        "≡": (ap.depth, ap.match),
        "≢": (ap.tally, ap.not_match),
        "⍳": (ap.interval, ap.index_of),
        "∊": (ap.enlist, ap.member),
        "⍷": (None, ap.find),
        "∪": (ap.unique, ap.union),
        "∩": (None, ap.intersection),
        "⍋": (ap.grade_up, ap.grade_up_by),
        "⍒": (ap.grade_down, ap.grade_down_by),
        "⊥": (None, ap.decode),
        "⊤": (None, ap.encode),
        "⌹": (ap.matrix_inverse, ap.matrix_divide),
        "⍕": (ap.format_, ap.format_by),
        "⊣": (ap.same_left, ap.left),
        "⊢": (ap.same, ap.right),
        "⎕UCS": (ap.ucs, None),
        "⎕ES": (ap.simulate_event, ap.simulate_event),
    },
    operators={
        "/": (Form(ap.reduce, 1, (2,)), Form(ap.reduce_nwise, 2, (2,))),
        "⌿": (Form(ap.reduce_first, 1, (2,)), Form(ap.reduce_nwise_first, 2, (2,))),
        "\\": (Form(ap.scan, 1, (2,)),),
        "⍀": (Form(ap.scan_first, 1, (2,)),),
        "¨": (Form(ap.each, 1, (1,)), Form(ap.each, 2, (2,))),
        "⍨": (Form(ap.commute, 1, (2,)), Form(ap.commute, 2, (2,))),
        "∘.": (Form(ap.outer, 2, (2,)),),
        ".": (Form(ap.inner, 2, (2, 2)),),
    },
)
