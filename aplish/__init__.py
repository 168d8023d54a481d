"""APL2's nested arrays and primitives, on NumPy.

One glyph is one name, or one Python operator, and the arguments keep APL's order:

    R = each(reduce(plus))(outer(minus)(x, M) ** 2)  # R←+/¨(x∘.-M)*2

`core/` is the tiny layer that the handout's six functions need. The rest is a toolkit around it,
and each folder imports only from those above it:

    core/        the array, and the primitives that the six use
    more/        the other primitives, and display
    fast/        accelerators, which give the definitions' answers sooner
    translate/   APL text to Python, and running it
    teach/       the tracer, lessons, marking, and verifying printed sessions
    cli/         the `aplish` command
    errors       the public home of `APLError`
    lazy         lets a package load its names on first use
"""

from typing import Any

from .core.arrays import Array, array
from .core.errors import APLError
from .core.functions import (
    catenate, deal, disclose, drop, enclose, enlist, first, grade_up, holds, index_of, interval,
    match, replicate, shape, take, unpack, without,
)  # fmt: skip
from .core.operators import each, inner, outer, reduce
from .core.scalars import (
    divide, equal, greater, greater_equal, less, less_equal, minimum, minus, negative, not_,
    not_equal, plus, power, times,
)  # fmt: skip
from .core.settings import plain
from .more.algebra import decode, encode, matrix_divide, matrix_inverse
from .more.assignment import amend, places
from .more.calling import ambivalent, joined, modify, truth
from .more.chance import roll, stacked_deal
from .more.defined import NO_VALUE, branch, function, name_class
from .more.display import boxed, show, to_json
from .more.events import (
    error_message, error_number, error_report, simulate_event, trapped,
)  # fmt: skip
from .more.dyalog import as_dyalog
from .more.dyalog.combinators import atop, behind, beside, bind, constant, over
from .more.dyalog.folds import fold, fold_first, inner_product
from .more.dyalog.formatting import as_fields, as_text
from .more.dyalog.nesting import mix, nest, partitioned_enclose, signed_depth, split, type_of
from .more.dyalog.operators import key, rank, stencil
from .more.dyalog.power import iterate, until
from .more.dyalog.records import field, record, set_field
from .more.dyalog.scalars import encode_exactly, one_over, quotient, round_down, round_up
from .more.dyalog.scatter import at
from .more.dyalog.search import (
    excluding, grade_down_total, grade_up_total, index_of_cells, interval_index, unique_cells,
    unique_mask, where,
)  # fmt: skip
from .more.dyalog.selection import drop_cells, index_cells, repeat, repeat_first, take_cells
from .more.dyalog.svd import svd
from .more.dyalog.text import fold_case, map_case, read_fields, read_numbers, ucs_encoded
from .more.formatting import execute, format_, format_by, ucs
from .more.operators import (
    along, commute, reduce_first, reduce_nwise, reduce_nwise_first, scan, scan_first,
)  # fmt: skip
from .more.scalars import (
    and_, binomial, ceiling, circle, conjugate, direction, exponential, factorial, floor,
    logarithm, magnitude, maximum, nand, natural_log, nor, or_, pi_times, reciprocal, residue,
)  # fmt: skip
from .more.search import (
    find, grade_down, grade_down_by, grade_up_by, intersection, member, not_match, union, unique,
)  # fmt: skip
from .more.selection import expand, expand_first, index, partition, pick, replicate_first
from .more.structure import (
    catenate_first, depth, left, ravel, reshape, reverse, reverse_first, right, rotate,
    rotate_first, same, same_left, table, tally, transpose, transpose_by,
)  # fmt: skip
from .more.system import quad, system
from . import fast, more

# These two are not in `__all__`, so that `from aplish import *` does not hide Python's modules.
from .more.dyalog.scalars import random as random
from .more.events import signal as signal

__all__ = [
    "NO_VALUE",
    "APLError",
    "Array",
    "along",
    "ambivalent",
    "amend",
    "and_",
    "array",
    "as_dyalog",
    "as_fields",
    "as_text",
    "at",
    "atop",
    "behind",
    "beside",
    "bind",
    "binomial",
    "boxed",
    "branch",
    "catenate",
    "catenate_first",
    "ceiling",
    "circle",
    "commute",
    "conjugate",
    "constant",
    "deal",
    "decode",
    "depth",
    "direction",
    "disclose",
    "divide",
    "drop",
    "drop_cells",
    "each",
    "enclose",
    "encode",
    "encode_exactly",
    "enlist",
    "equal",
    "error_message",
    "error_number",
    "error_report",
    "excluding",
    "execute",
    "expand",
    "expand_first",
    "exponential",
    "factorial",
    "field",
    "find",
    "first",
    "floor",
    "fold",
    "fold_case",
    "fold_first",
    "format_",
    "format_by",
    "function",
    "grade_down",
    "grade_down_by",
    "grade_down_total",
    "grade_up",
    "grade_up_by",
    "grade_up_total",
    "greater",
    "greater_equal",
    "holds",
    "index",
    "index_cells",
    "index_of",
    "index_of_cells",
    "inner",
    "inner_product",
    "intersection",
    "interval",
    "interval_index",
    "iterate",
    "joined",
    "key",
    "left",
    "less",
    "less_equal",
    "logarithm",
    "magnitude",
    "map_case",
    "match",
    "matrix_divide",
    "matrix_inverse",
    "maximum",
    "member",
    "minimum",
    "minus",
    "mix",
    "modify",
    "name_class",
    "nand",
    "natural_log",
    "negative",
    "nest",
    "nor",
    "not_",
    "not_equal",
    "not_match",
    "one_over",
    "or_",
    "outer",
    "over",
    "partition",
    "partitioned_enclose",
    "pi_times",
    "pick",
    "places",
    "plain",
    "plus",
    "power",
    "quad",
    "quotient",
    "rank",
    "ravel",
    "read_fields",
    "read_numbers",
    "reciprocal",
    "record",
    "reduce",
    "reduce_first",
    "reduce_nwise",
    "reduce_nwise_first",
    "repeat",
    "repeat_first",
    "replicate",
    "replicate_first",
    "reshape",
    "residue",
    "reverse",
    "reverse_first",
    "right",
    "roll",
    "rotate",
    "rotate_first",
    "round_down",
    "round_up",
    "same",
    "same_left",
    "scan",
    "scan_first",
    "set_field",
    "shape",
    "show",
    "signed_depth",
    "simulate_event",
    "split",
    "stacked_deal",
    "stencil",
    "svd",
    "system",
    "table",
    "take",
    "take_cells",
    "tally",
    "times",
    "to_json",
    "transpose",
    "transpose_by",
    "trapped",
    "truth",
    "type_of",
    "ucs",
    "ucs_encoded",
    "union",
    "unique",
    "unique_cells",
    "unique_mask",
    "unpack",
    "until",
    "where",
    "without",
]

_scalar_functions = [f for f in globals().values() if more.is_scalar_function(f)]
more.install(_scalar_functions)
fast.install(_scalar_functions)


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext aplish` gives the `%%apl` cell."""
    from .teach.notebook import register

    register(shell)
