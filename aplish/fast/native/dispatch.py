"""Which native form each primitive has, and what is tried when that declines."""

import functools
from typing import Any

from ...core.arrays import Array
from ..python_numbers import ON_NUMBERS
from . import functions, nested, rearranging, scalars
from .values import Enclosed, NativeForm, NestedTuple, to_array, to_native

NESTED = {NestedTuple, Enclosed}

# The names of the primitives that have a native form in `functions`, and in `nested`.
ON_VECTORS = """
    shape tally depth interval ravel enlist reshape catenate take drop first pick index enclose
    disclose reverse rotate replicate match not_match index_of member without unique grade_up
    grade_down decode encode format_ as_text ucs find partition roll same right left
"""
ON_NESTED = "ravel enlist catenate"

# Primitives that borrow another's native form. The two agree wherever that form does not decline.
SAME_AS = {
    "replicate_first": "replicate",
    "reverse_first": "reverse",
    "rotate_first": "rotate",
    "take_cells": "take",
    "drop_cells": "drop",
    "index_cells": "index",
    "repeat": "replicate",
    "repeat_first": "replicate",
    "grade_up_total": "grade_up",
    "grade_down_total": "grade_down",
    "unique_cells": "unique",
    "index_of_cells": "index_of",
    "excluding": "without",
    "mix": "disclose",
    "encode_exactly": "encode",
    "random": "roll",
}


@functools.cache
def native_primitive(f: Any) -> NativeForm | None:
    """The native form of the primitive `f`, if it has one."""
    name = SAME_AS.get(f.spec.name, f.spec.name)
    if name in ON_NUMBERS:
        return (scalars.monadic if f.spec.valence == 1 else scalars.dyadic)(ON_NUMBERS[name])
    return vars(functions)[name] if name in ON_VECTORS.split() else None


@functools.cache
def primitive_fallback(f: Any) -> NativeForm:
    """Try `nested` or `rearranging`, and then the primitive `f` itself. This never declines."""
    name = SAME_AS.get(f.spec.name, f.spec.name)
    rearranged = rearranging.remembering(f)
    on_nested = vars(nested)[name] if name in ON_NESTED.split() else None
    if name in ON_NUMBERS:
        on_nested = functools.partial(nested.pervading, native_primitive(f))

    def call(a: Any, b: Any = None) -> Any:
        result = None
        last = a if b is None else b
        if on_nested and (type(a) in NESTED or type(b) in NESTED):
            result = on_nested(a) if b is None else on_nested(a, b)
        elif rearranged and (type(last) is not Array or last.rank != 1):
            # A vector is left out because its length, unlike a table's shape, seldom recurs.
            result = rearranged(a, b)
        return call_on_arrays(f, a, b) if result is None else result

    return call


def call_on_arrays(f: Any, a: Any, b: Any = None) -> Any:
    """Call `f` with its arguments as Arrays, and make its result native if it can be."""
    return to_native(f(to_array(a)) if b is None else f(to_array(a), to_array(b)))
