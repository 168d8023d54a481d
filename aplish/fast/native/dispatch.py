"""Which light form stands in for each primitive, and what is tried when that declines."""

import functools
from collections.abc import Callable
from typing import Any

from ...core.arrays import Array
from ..python_numbers import ON_NUMBERS
from . import functions, nested, rearranging, scalars
from .values import Enclosed, NestedTuple, to_array, to_native

NativeForm = Callable[..., Any]

ON_VECTORS = """
    shape tally depth interval ravel enlist reshape catenate take drop first pick index enclose
    disclose reverse rotate replicate match not_match index_of member without unique grade_up
    grade_down decode encode format_ as_text ucs find partition roll same right left
"""
ON_NESTED = "ravel enlist catenate"

KIN = {  # wherever the light form of the second answers, the first gives the same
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
def first_choice(f: Any) -> NativeForm | None:
    """The light form of the primitive `f`, if it has one."""
    name = KIN.get(f.spec.name, f.spec.name)
    if name in ON_NUMBERS:
        return (scalars.monadic if f.spec.valence == 1 else scalars.dyadic)(ON_NUMBERS[name])
    return vars(functions)[name] if name in ON_VECTORS.split() else None


@functools.cache
def second_choice(f: Any) -> NativeForm:
    """Try the primitive `f` on nests, or by a plan, and else call it. This never declines."""
    name, by_plan = KIN.get(f.spec.name, f.spec.name), rearranging.planned(f)
    on_nested = vars(nested)[name] if name in ON_NESTED.split() else None
    if name in ON_NUMBERS:
        on_nested = functools.partial(nested.pervading, first_choice(f))

    def call(a: Any, b: Any = None) -> Any:
        result, last = None, a if b is None else b
        if on_nested and (type(a) in (NestedTuple, Enclosed) or type(b) in (NestedTuple, Enclosed)):
            result = on_nested(a) if b is None else on_nested(a, b)
        elif by_plan and (type(last) is not Array or last.rank != 1):  # a vector's seldom recurs
            result = by_plan(a, b)
        if result is None:
            return to_native(f(to_array(a)) if b is None else f(to_array(a), to_array(b)))
        return result

    return call


def slowly(f: Any, a: Any, b: Any = None) -> Any:
    """Apply any function of Arrays."""
    return to_native(f(to_array(a)) if b is None else f(to_array(a), to_array(b)))
