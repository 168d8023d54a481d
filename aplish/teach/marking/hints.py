"""The hints for the classic slips in carrying APL into NumPy.

A slip is written as APL. A student who ports `v>60` as `v >= 60` gets the answers of the listing
with `≥` in place of `>`. If that edited listing agrees with the port, the slip's hint is given.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...translate.ir import steps
from ...translate.read.source import Span

FROM_0 = "index origin: APL counts from 1, and yours from 0; add 1, or pass --origin 0"
ORIGIN = "index origin: ⍳, ⍋ and indexing count from 1 in this listing, and yours count from 0"
FROM_1 = "index origin: the answers are to count from 0, and yours count from 1"

STRICT = "a strict inequality: equal values are on the wrong side"
ROLL = "np.roll turns the other way; negate its count"
AXIS = "the wrong axis: / \\ and ⌽ work along the last, and ⌿ ⍀ and ⊖ along the first"
TIES = (
    "ties: APL's grade keeps equal items in their order; use a stable sort, and do not reverse it"
)
PADS = "↑ pads with zeros or blanks, where a slice stops short"
LEFT_TO_RIGHT = "order: APL works from right to left, and has no precedence"

SLIPS = {  # for a glyph and its valence: what a port may do in its place, as APL, and the hint
    ("<", 2): {"≤": STRICT},
    ("≤", 2): {"<": STRICT},
    (">", 2): {"≥": STRICT},
    ("≥", 2): {">": STRICT},
    ("⌽", 2): {"{(-⍺)⌽⍵}": ROLL, "⊖": AXIS},
    ("⊖", 2): {"{(-⍺)⊖⍵}": ROLL, "⌽": AXIS},
    ("⌽", 1): {"⊖": AXIS},
    ("⊖", 1): {"⌽": AXIS},
    ("⍋", 1): {"{⌽⍒⍵}": TIES},
    ("⍒", 1): {"{⌽⍋⍵}": TIES},
    ("⍳", 1): {"{¯1+⍳⍵}": "index origin: ⍳n counts from 1, and np.arange(n) from 0"},
    ("⍳", 2): {
        "{(⍺⍳⍵)+(⍵∊⍺)×(≢⍺)+(2×⎕IO)-1+(⍺⍳⍵)+(⌽⍺)⍳⍵}": "ties: ⍳ finds the first, and yours the last",
        "{(⍺⍳⍵)-(≢⍺)×~⍵∊⍺}": "not found: ⍳ gives one past the end, where argmax gives the first",
        "{(⍺⍳⍵)-(1+≢⍺)×~⍵∊⍺}": "not found: ⍳ gives one past the end, where find gives -1",
    },
    ("∪", 1): {"{(∪⍵)[⍋∪⍵]}": "∪ keeps the order of first appearance, and np.unique sorts"},
    ("~", 2): {"{(∪⍺~⍵)[⍋∪⍺~⍵]}": "~ keeps order and duplicates, and np.setdiff1d does not"},
    ("|", 2): {
        "{⍵|⍺}": "a|b is b % a: the modulus is on the left",
        "{(×⍵)×(|⍺)||⍵}": "a residue has the sign of the modulus, as with %, and not as with fmod",
    },
    ("⌊", 1): {
        "{(×⍵)×⌊|⍵}": "⌊ rounds down, where int() rounds towards 0",
        "{(⌊⍵)-(⍵=⌊⍵)∧2|⌊⍵}": "⌊0.5+x rounds a half up, where round() takes the even neighbour",
    },
    ("÷", 2): {
        "{⌊⍺÷⍵}": "÷ is true division: use /, and not //",
        "{(×⍺÷⍵)×⌊|⍺÷⍵}": "fractions are lost, as they are in an array of integers",
    },
    ("↑", 2): {"{((×⍺)×(|⍺)⌊⍴⍵)↑⍵}": PADS},
    ("*", 2): {"×": "* is power in APL, and × is times"},
}
OPERATOR_SLIPS = {  # the same, with F for the operand
    "/": {"F⌿": AXIS, "{F⍨/⌽⍵}": "order: -/a b c is a-(b-c), and NumPy reduces from the left"},
    "⌿": {"F/": AXIS},
    "\\": {"F⍀": AXIS, "{{F⍨/⌽,⍵}¨,\\⍵}": "order: a scan reduces each prefix from the right"},
    "⍀": {"F\\": AXIS},
}


class Slip(NamedTuple):
    """A mistake, as the edit that would make the listing give the same wrong answers."""

    spans: tuple[Span, ...]
    apl: str  # stands in place of each span
    hint: str

    def made_in(self, source: str) -> str:
        """The listing, with this edit."""
        rows = re.split(r"\r\n?|\n", source)
        for line in {span.line for span in self.spans}:
            text = line.text
            for span in sorted(self.spans, key=lambda span: -span.start):
                if span.line is line:
                    text = text[: span.start] + self.apl + text[span.end :]
            rows[line.row - 1] = rows[line.row - 1].replace(line.text, text, 1)
        return "\n".join(rows)

    def __str__(self) -> str:
        lines = dict.fromkeys(span.line for span in self.spans)
        return f"{self.hint}. See " + "; ".join(f"{line.place}: {line.text}" for line in lines)


def slips(run: Iterable[steps.Step]) -> Iterator[Slip]:
    """Each slip that could be made in the steps of a run: at one place, and then throughout."""
    places: dict[tuple[str, str], dict[Span, None]] = {}
    for step in run:
        for span, apl, hint in _edits(step) if isinstance(step, steps.Apply) else ():
            places.setdefault((apl, hint), {})[span] = None
    for (apl, hint), spans in places.items():
        yield from (Slip((span,), apl, hint) for span in spans)
        if len(spans) > 1:
            yield Slip(tuple(spans), apl, hint)


def _edits(step: steps.Apply) -> Iterator[tuple[Span, str, str]]:
    """For each slip that could be made at a step: where, the APL to put there, and the hint."""
    for part in step.function.parts():
        match part:
            case steps.Primitive(span, function):
                key = function.spec.glyph, function.spec.valence
                for apl, hint in SLIPS.get(key, {}).items():
                    yield span, apl, hint
            case steps.Derived(span, operator, [operand], None):
                for apl, hint in OPERATOR_SLIPS.get(operator.spec.glyph, {}).items():
                    yield span, apl.replace("F", operand.span.text), hint
    match step.arguments:  # a×b+c, read as (a×b)+c
        case [_, steps.Apply(_, inner, [_, _])] if inner.span.line is step.span.line:
            span = step.span._replace(end=inner.span.start)
            yield span, f"({span.text})", LEFT_TO_RIGHT
