"""Accelerators. Each is tried before a definition, and gives the same answer sooner or else None.

Nothing here is needed to know what a primitive means, and `with aplish.plain():` turns it all off.
An accelerator of a primitive is called with its declaration, its arguments and its axis.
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
    lookups,
    pieces,
    ragged,
    text,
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
    selection.partition: [pieces.partition],
    nesting.cut: [pieces.cut],
    functions.match: [lookups.match],
    functions.index_of: [lookups.index_of],
    search.member: [lookups.member],
    search.unique: [lookups.unique],
    functions.without: [lookups.without],
    functions.grade_up: [lookups.grade_up],
    formatting.format_: [text.format_],
    algebra.decode: [folds.decode],
    operators.each: [ragged.each],
    operators.outer: [arithmetic.outer, ragged.outer],
    operators.reduce: [folds.reduce, batches.reduce],
    more_operators.reduce_first: [folds.reduce_first],
    operators.inner: [folds.matrix_product],
    more_operators.scan: [folds.scan],
    more_operators.reduce_nwise: [folds.window_sums, ragged.neighbours],
}


def install(scalar_functions: Iterable[Function]) -> None:
    """Give each function its accelerators."""
    for function, rule in BATCH_RULES.items():
        function.accelerators.append(batch_rules.rule_for(function, rule))
    for function, accelerators in ACCELERATORS.items():
        function.accelerators += accelerators
    for function in scalar_functions:
        on_batches = batch_rules.rule_for(function, batch_rules.pervading)
        function.accelerators += [arithmetic.pervading, on_batches, ragged.pervading(function)]
