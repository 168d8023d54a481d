"""Accelerators. Each is tried before a definition, and gives the same answer sooner or else None.

Nothing here is needed to know what a primitive means, and `with aplish.plain():` turns it all off.
An accelerator that gives None has *declined*: the next is tried, and last of all the definition.

The accelerator of a primitive is called as `(spec, a, b, axis)`: the primitive's declaration, its
first argument, its second or None, and the axis in brackets or None. It usually has the
primitive's name. The tables below say which primitive has which.

    constructors     quick ways to make an Array whose form is already known
    bounds           knowing that arithmetic will not overflow
    converting       Python's and NumPy's commonest values, as Arrays
    python_numbers   the scalar functions of single numbers, without NumPy
    arithmetic       a scalar function, or its outer product, as one NumPy call
    folds            Reduce, Scan, `+.×` and Decode
    vectors          Take, Drop, Catenate, indexing and the other structural primitives
    lookups          searching and sorting
    deferred         large results, which are computed only when needed, a block at a time
    batches          `f¨` as one call of `f`, on a stand-in for all the items
    batch_rules      what each primitive does with such a stand-in
    ragged           a ragged array, held as a few regular ones
    itemwise         Each and its kin, by batches and by groups
    native/          the runner's small values, held as Python's own numbers and tuples
"""

from collections.abc import Iterable
from typing import Any

from ..core import arrays, functions, operators
from ..core.declare import Function
from ..more import algebra, formatting, search, selection, structure
from ..more import operators as more_operators
from ..more.dyalog import nesting
from ..more.dyalog.text import map_case
from . import (
    arithmetic,
    batch_rules,
    batches,
    converting,
    folds,
    itemwise,
    lookups,
    ragged,
    vectors,
)

BATCH_RULES: dict[Any, batch_rules.Rule] = {
    functions.take: batch_rules.rearranging,
    functions.drop: batch_rules.rearranging,
    functions.replicate: batch_rules.rearranging,
    selection.expand: batch_rules.rearranging,
    structure.reshape: batch_rules.rearranging,
    structure.reverse: batch_rules.rearranging,
    structure.rotate: batch_rules.rearranging,
    structure.transpose: batch_rules.rearranging,
    structure.transpose_by: batch_rules.rearranging,
    functions.catenate: batch_rules.pairing,
    operators.outer: batch_rules.pairing,
    operators.inner: batch_rules.inner,
    more_operators.scan: batch_rules.scanning,
    more_operators.reduce_nwise: batch_rules.scanning,
    operators.reduce: batch_rules.reduce,
    operators.each: batch_rules.each,
    functions.enclose: batch_rules.enclose,
    functions.disclose: batch_rules.disclose,
    functions.first: batch_rules.first,
    functions.enlist: batch_rules.enlist,
    functions.match: batch_rules.match,
    functions.index_of: batch_rules.index_of,
    functions.grade_up: batch_rules.grade_up,
    map_case: batch_rules.of_each_leaf,
}

ACCELERATORS: dict[Any, list[Any]] = {
    arrays.converted: [converting.converted, batch_rules.strand],
    functions.brackets: [batch_rules.brackets, vectors.brackets],
    functions.shape: [vectors.shape],
    functions.interval: [vectors.interval],
    structure.reshape: [vectors.reshape],
    structure.reverse: [vectors.reverse],
    structure.rotate: [vectors.rotate],
    functions.take: [vectors.take],
    functions.drop: [vectors.drop],
    functions.replicate: [vectors.replicate],
    functions.catenate: [ragged.catenate, vectors.catenate],
    functions.enclose: [vectors.enclose],
    functions.disclose: [ragged.disclose, vectors.disclose],
    functions.first: [vectors.first],
    functions.enlist: [ragged.enlist, vectors.enlist],
    selection.partition: [ragged.partition],
    nesting.cut: [ragged.cut],
    functions.match: [lookups.match],
    functions.index_of: [lookups.index_of],
    search.member: [lookups.member],
    search.unique: [lookups.unique],
    functions.without: [lookups.without],
    functions.grade_up: [lookups.grade_up],
    formatting.format_: [vectors.format_],
    algebra.decode: [folds.decode],
    operators.each: [itemwise.each],
    operators.outer: [arithmetic.outer, itemwise.outer],
    operators.reduce: [folds.reduce, batches.reduce],
    more_operators.reduce_first: [folds.reduce_first],
    operators.inner: [folds.matrix_product],
    more_operators.scan: [folds.scan],
    more_operators.reduce_nwise: [folds.window_sums, itemwise.neighbours],
}


def install(scalar_functions: Iterable[Function]) -> None:
    """Give each function its accelerators."""
    for function, rule in BATCH_RULES.items():
        function.accelerators.append(batch_rules.rule_for(function, rule))
    for function, accelerators in ACCELERATORS.items():
        function.accelerators += accelerators
    for function in scalar_functions:
        on_batches = batch_rules.rule_for(function, batch_rules.pervading)
        function.accelerators += [arithmetic.pervading, on_batches, itemwise.pervading(function)]
