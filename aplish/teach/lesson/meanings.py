"""What a function's glyphs mean, as the listing writes them and as one step's values use them.

A primitive's declaration has its usual glyph and sense. But Dyalog writes First as `⊃`, `6∨4` is no
Or, and `3↑v` is plainer as "the first 3 items".
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...core.arrays import Array, wholes
from ...core.declare import Spec
from ...core.errors import APLError
from ...translate.ir import steps
from ..tracer import in_words
from .pictures import is_boolean
from .words import capitalised, code, count, declared_in, plain

MOST_COUNTS = 4  # that a sentence spells out
COMPARISONS = "<≤=≥>≠≡≢∊"
BEYOND_BOOLEANS = {
    "∧": ("Least common multiple", "the least number that both of a pair divide; on 0 and 1, And"),
    "∨": ("Greatest common divisor", "the greatest number that divides both; on 0 and 1, Or"),
}


class Explained(NamedTuple):
    title: str  # such as "Reduce with Add"
    meaning: str  # a sentence for each glyph


def sentence(spec: Spec) -> str:
    return f"{code(spec.glyph)} is {spec.title}: {spec.meaning}."


def explained(
    f: steps.Function, arguments: Sequence[Array], values: Mapping[steps.Step, Array]
) -> Explained:
    """`values` has those of the function's array operands."""
    declared = declared_in(f)
    with_axis = {part.primitive for part in f.parts() if isinstance(part, steps.Along)}
    titles, sentences = {}, []
    for part, spec in declared.items():
        if spec.glyph in BEYOND_BOOLEANS and not _gets_booleans(part, f, arguments):
            title, meaning = BEYOND_BOOLEANS[spec.glyph]
            spec = spec._replace(title=title, meaning=meaning)
        if counts := _counts(part, f, arguments, values):
            spec = spec._replace(meaning=_with_counts(spec, counts, arguments[-1]))
        if isinstance(part, steps.Primitive):
            spec = spec._replace(glyph=part.span.text.strip("( )"))
        has_axis = part in with_axis or (isinstance(part, steps.Derived) and part.axis)
        is_changed = has_axis and spec.name != "enclose"  # whose meaning speaks of its axes
        sentences.append(f"With no axis, {sentence(spec)}" if is_changed else sentence(spec))
        titles[part] = spec.title
    title = capitalised(plain(in_words(f, titles), most=90))
    return Explained(title, " ".join(dict.fromkeys(sentences)))


def _gets_booleans(part: steps.Function, f: steps.Function, arguments: Sequence[Array]) -> bool:
    """Whether a `∧` or `∨` in `f` is sure to be given only 0 and 1."""
    glyphs = [spec.glyph for g, spec in declared_in(f).items() if isinstance(g, steps.Primitive)]
    match f:
        case steps.Derived(_, inner, [left, right]) if inner.spec.glyph == "." and left is part:
            if right.span.text in COMPARISONS:  # as in `∧.=`
                return True
    has_arrays = any(isinstance(g, steps.Step) for g in f.parts())
    is_all_logic = not has_arrays and all(glyph in f"∧∨{COMPARISONS}" for glyph in glyphs)
    return is_all_logic and all(map(is_boolean, arguments))


def _counts(
    part: steps.Function,
    f: steps.Function,
    arguments: Sequence[Array],
    values: Mapping[steps.Step, Array],
) -> list[int]:
    """The whole numbers in the right operand of `part` or, if it is `f`, its first argument."""
    given = None
    if isinstance(part, steps.Derived) and isinstance(operand := part.operands[-1], steps.Step):
        given = values.get(operand)
    elif part is f and arguments:
        given = arguments[0]
    if given is None or given.size > MOST_COUNTS:
        return []
    try:
        return wholes(given)
    except APLError:  # they are not counts
        return []


def _with_counts(spec: Spec, counts: Sequence[int], argument: Array) -> str:
    """The meaning, with the `counts` in it if the function takes any."""
    n = counts[0]
    match spec.name:
        case "take" | "take_cells":
            return _ends(counts, argument)
        case "drop" | "drop_cells":
            return f"all but {_ends(counts, argument)}"
        case "interval" if len(counts) > 1:
            return "all the indices of an array of that shape"
        case _ if len(counts) > 1:
            return spec.meaning
        case "interval" if n > 1:
            return f"the first {n:,} indices"
        case "rotate" | "rotate_first":
            line = "row" if spec.name == "rotate" else "column"
            way = "start to its end" if n > 0 else "end to its start"
            return f"each {line}, with {count(abs(n), 'item')} moved from its {way}"
        case "reduce_nwise" | "reduce_nwise_first":
            window = count(abs(n), "item" if spec.name == "reduce_nwise" else "row")
            return f"reduces each window of {window}{', back to front' if n < 0 else ''}"
        case "iterate":
            what = "the inverse of the function" if n < 0 else "the function"
            return f"applies {what} {count(abs(n), 'time')}"
        case "rank" if n >= 0:
            return f"applies the function to each cell of rank {n}, and mixes the results"
    return spec.meaning


def _ends(counts: Sequence[int], a: Array) -> str:
    """The part of `a` that Take keeps, and Drop leaves out."""
    ends = ["the last" if n < 0 else "the first" for n in counts]
    parts = [f"{end} {abs(n):,}" for end, n in zip(ends, counts, strict=True)]
    if len(counts) > 1:
        return f"{', then '.join(parts)}, along one axis after another"
    if a.rank > 1:
        return f"{parts[0]} along its first axis"
    return f"{ends[0]} item" if abs(counts[0]) == 1 else f"{parts[0]} items"
