"""The order in which the lines of namespaces run. Lines outside them stay where they are."""

import graphlib
import itertools

from ..read.listing import Definition, Part, first_line
from .names import defined_by, globals_of, mentioned, reached
from .spaces import Placed


def in_order_of_need(placed: Placed) -> Placed:
    """Each file of a folder after those that set a name which its own lines use, if that can be."""
    runs = itertools.groupby(placed, lambda pair: pair[0] and first_line(pair[1]).origin)
    files = [list(run) for _, run in runs]
    spaces = [file[0][0] for file in files]  # the namespace of each file's first part
    inside = [i for i, space in enumerate(spaces) if space]
    if len(inside) < 2:
        return placed
    if not all(spaces[inside[0] : inside[-1]]):  # lines from outside namespaces come between
        return placed
    functions = [part for _, part in placed if defines_function(part)]
    uses = {name: mentioned(f) for f in functions for name in globals_of(f)}
    lines = {i: [part for _, part in files[i] if not defines_function(part)] for i in inside}
    setters = {name: i for i in reversed(inside) for part in lines[i] for name in globals_of(part)}
    graph = graphlib.TopologicalSorter[int]()
    for i in inside:
        needed = set[str]().union(*map(mentioned, lines[i]))
        needed |= reached(needed, uses)
        graph.add(i, *{setters[name] for name in needed if name in setters} - {i})
    try:
        graph.prepare()
    except graphlib.CycleError:
        return placed
    order = list(range(inside[0]))
    while ready := sorted(graph.get_ready()):
        order += ready
        graph.done(*ready)
    return [pair for i in [*order, *range(len(order), len(files))] for pair in files[i]]


def functions_first(placed: Placed) -> list[Part]:
    """As in Dyalog, the functions in namespaces are defined before the other lines there run."""
    runs = itertools.groupby(placed, lambda pair: bool(pair[0]))
    return [
        part
        for is_inside, run in runs
        for _, part in sorted(run, key=lambda pair: is_inside and not defines_function(pair[1]))
    ]


def defines_function(part: Part) -> bool:
    return isinstance(part, Definition) or bool(defined_by(part.tokens))
