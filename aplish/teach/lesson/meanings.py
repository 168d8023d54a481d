"""What a function's glyphs mean, as the listing writes them and as one step's values use them.

A primitive's declaration has its usual glyph and sense. But Dyalog writes First as `⊃`, and `6∨4`
is no Or.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, wholes
from ...core.declare import Spec
from ...translate.ir import steps
from ..tracer import in_words
from .pictures import is_boolean, rounded
from .words import capitalised, code, declared_in, plain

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
    """`values` are those of its array operands. With no `arguments`, the senses are the usual."""
    declared = declared_in(f)
    compares = any(spec.glyph in COMPARISONS for spec in declared.values())
    is_logic = compares or all(map(is_boolean, arguments))
    with_axis = {part.primitive for part in f.parts() if isinstance(part, steps.Along)}
    outermost = f.primitive if isinstance(f, steps.Along) else f
    titles, sentences = {}, []
    for part, spec in declared.items():
        if isinstance(part, steps.Primitive):
            spec = spec._replace(glyph=part.span.text)
        if spec.name in ("and_", "or_") and not is_logic:
            title, meaning = BEYOND_BOOLEANS[declared[part].glyph]
            spec = spec._replace(title=title, meaning=meaning)
        elif part is outermost and arguments:
            operands = [values[x] for x in values if x in part.components() and spec.glyph in "⍣⍤"]
            spec = spec._replace(meaning=_on(spec, [*operands, *arguments]))
        text = sentence(spec).replace("so many", "a given number of")
        has_axis = part in with_axis or (isinstance(part, steps.Derived) and part.axis)
        titles[part] = spec.title
        sentences.append(f"With no axis, {text}" if has_axis and spec.glyph != "⊂" else text)
    title = capitalised(plain(in_words(f, titles), most=90))
    return Explained(title, " ".join(dict.fromkeys(sentences)))


def _on(spec: Spec, given: Sequence[Array]) -> str:
    """The meaning for the arrays that it is `given`. If one of them is a count, it is the first."""
    first, last = given[0], given[-1]
    is_numeric = first.depth <= 1 and not (first.text or first.ragged)
    n = first.data.item() if is_numeric and first.size == 1 else None
    match spec.name:
        case "take" | "take_cells" if first.size:
            return _ends(wholes(first), last)
        case "drop" | "drop_cells" if first.size:
            return f"all but {_ends(wholes(first), last)}"
        case "interval" if n is None:
            return "all the indices of an array of that shape"
        case "factorial" if is_numeric and np.any(first.data % 1):
            return "Γ(x+1) for each number x, which extends 1×2×…×x to fractions"
        case "first" if not last.size:
            return "the first item or, as here, where there is none, a 0 or a blank in its form"
        case "tally" if not last.rank:
            return "the length of the first axis, or 1 for a scalar, which has no axis"
        case "enclose" if not last.depth:
            return "an array as one item; but a lone number or character stays as it is"
        case "disclose" | "mix" if last.depth <= 1:
            return "one level less; but an array with no boxes stays as it is"
        case "rotate" | "rotate_first" if n and n < 0:
            return (
                _with_count(spec.meaning, -n).partition(" from ")[0] + " from its end to its start"
            )
        case "iterate" if n and n < 0:
            return _with_count(spec.meaning, -n).replace("the function", "the function's inverse")
        case "rank" if n and n < 0:
            return _with_count(spec.meaning.replace("so many", "all but so many"), -n)
    return spec.meaning if n is None or spec.glyph == "⍕" else _with_count(spec.meaning, abs(n))


def _with_count(meaning: str, n: float) -> str:
    """`meaning`, with "3 items" or "1 item" for "so many items"."""

    def counted(found: re.Match[str]) -> str:
        singular = {"indices": "index", "axes": "axis"}.get(found[1], found[1][:-1])
        return f"{rounded(n)} {singular if n == 1 else found[1]}"

    return re.sub(r"so many (\w+)", counted, meaning)


def _ends(counts: Sequence[int], a: Array) -> str:
    """The part of `a` that Take keeps, and Drop leaves out."""
    ends = [f"the {'last' if n < 0 else 'first'} {abs(n):,}" for n in counts]
    if counts[1:]:
        return f"{', then '.join(ends)}, along one axis after another"
    if a.rank > 1:
        return f"{ends[0]} along its first axis"
    return f"{ends[0]} items".replace(" 1 items", " item")
