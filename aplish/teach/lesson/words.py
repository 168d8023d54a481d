"""Arrays and applications in English, for a reader who knows no APL. Code is in backticks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.arrays import Array, axes_of
from ...core.declare import Spec
from ...more.dyalog.records import RecordScalar
from ...translate.ir import steps
from ...translate.read.source import Line
from .pictures import printable, quoted, rounded


def plain(text: str, most: int = 40) -> str:
    """The user's text, cut to fit in a sentence. Backticks mark code, so its own are replaced."""
    short = text if len(text) <= most else f"{text[: most * 3 // 5]} … {text[-most // 4 :]}"
    return printable(short).replace("`", "ˋ")


def code(text: str) -> str:
    return f"`{plain(text)}`"


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def ordinal(n: int) -> str:
    suffix = "th" if n % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(n % 10, "th")
    return f"{n:,}{suffix}"


def listed(phrases: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


def line_name(line: Line) -> str:
    return f"line {line.number}" if line.function else f"the line {code(line.text)}"


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


# Arrays


def described(a: Array) -> str:
    """Such as "the number 4", or "a 7-by-2 matrix of vectors of 2 numbers"."""
    if isinstance(a, RecordScalar):
        return f"a record with {count(len(a.fields), 'field')}"
    if a.depth == 0:
        x = a.data.item()
        return f"the character {code(quoted(x))}" if a.text else f"the number {rounded(x)}"
    if a.rank == 0:
        return f"a scalar that holds {described(a.items()[0])}"
    if not a.size:
        return f"an empty {_form(a.shape)}"
    if a.shape == (1,) and a.depth > 1:
        return f"a vector whose one item is {described(a.items()[0])}"
    form = _form(a.shape)
    article = "an" if form.startswith(("8", "11-", "18-")) else "a"
    if a.rank > 1:
        return f"{article} {form} of {_items(a)}"
    if a.depth > 1 or a.ragged:
        return f"a vector of {a.size:,} {_items(a)}"
    return f"a vector of {count(a.size, _atom(a))}"


def _form(shape: tuple[int, ...]) -> str:
    if len(shape) < 2:
        return "vector" if shape else "scalar"
    return f"{'-by-'.join(map(str, shape))} {'matrix' if len(shape) == 2 else 'array'}"


def _atom(a: Array) -> str:
    return "character" if a.text else "number"


def _items(a: Array) -> str:
    """What the items of `a` are, in the plural."""
    if a.ragged:
        shapes = {item.shape for item in a.data.flat}
        if any(len(shape) != 1 for shape in shapes):
            return "mixed items"
        return "vectors of unequal lengths" if len(shapes) > 1 else "vectors"
    if a.depth == 1:
        return f"{_atom(a)}s"
    shape = a.cell[: a.levels[1]]
    if len(shape) == 1 and a.depth == 2:
        return f"vectors of {count(shape[0], _atom(a))}"
    if len(shape) < 2:
        return f"nested {_form(shape)}s"
    plural = "matrices" if len(shape) == 2 else "arrays"
    return f"{plural} (each {'-by-'.join(map(str, shape))})"


def measures(a: Array) -> str:
    shape = f"shape {' '.join(map(str, a.shape))}" if a.rank else "a scalar"
    return f"{shape}, depth {a.depth}" if a.depth else shape


# Applications


class Application(NamedTuple):
    """A function that has been applied, with what it took and gave."""

    step: steps.Apply
    values: dict[steps.Step, Array]  # of the step's operands
    result: Array

    @property
    def arguments(self) -> list[Array]:
        return [self.values[argument] for argument in self.step.arguments]

    @property
    def axis(self) -> int:
        """The axis of the right argument that a reduction or a scan runs along, from 0."""
        f, rank = self.step.function, self.arguments[-1].rank
        if isinstance(f, steps.Derived) and f.axis:
            return axes_of(self.values[f.axis], rank)[0]
        return 0 if isinstance(f, steps.Derived) and f.operator.spec.glyph in "⌿⍀" else rank - 1


def declared_in(f: steps.Function) -> dict[steps.Function, Spec]:
    """The operators and primitives in `f`, outermost first, with their declarations."""
    return {
        part: (part.operator if isinstance(part, steps.Derived) else part.function).spec
        for part in f.parts()
        if isinstance(part, steps.Derived | steps.Primitive)
    }


def taking(arguments: Sequence[Array]) -> str:
    """The arguments, as they follow "Here `f` gets"."""
    if len(arguments) == 2:
        return f"{described(arguments[0])} on its left and {described(arguments[1])} on its right"
    return described(arguments[0]) if arguments else "no argument"


def account(done: Application) -> str:
    """What the function did this time."""
    name = code(done.step.function.span.text)
    what = f"Here {name} gets {taking(done.arguments)}, and gives {described(done.result)}."
    return " ".join([what, *_how(done)])


def _how(done: Application) -> Iterator[str]:
    """A sentence on how the items were paired, or on what an axis or an operator did."""
    if not done.arguments:
        return
    *left, right = done.arguments
    match done.step.function:
        case steps.Primitive(_, function) if function.spec.kernel and left:
            yield from _pairing(left[0], right)
        case steps.Along(_, primitive, axis) if primitive.function.spec.name == "enclose":
            if right.rank == 2 and done.result.rank == 1:
                part = "row" if axes_of(done.values[axis], 2) == [1] else "column"
                yield f"{code(f'[{axis.span.text}]')} makes each {part} one item."
        case steps.Along(_, primitive, axis):
            does = "says which axis it works along instead"
            if (done.values[axis].data % 1).any():
                does = "is a fraction, so it makes a new axis there"
            elif primitive.function.spec.name == "ravel":
                does = "says which axes to make into one"
            yield f"{code(f'[{axis.span.text}]')} {does}."
        case steps.Derived(_, operator, operands) if done.result.size:
            yield from _by_operator(done, operator.spec, [code(f.span.text) for f in operands])


def _pairing(left: Array, right: Array) -> Iterator[str]:
    if left.size == 1 < right.size:
        yield "The one item on the left is used with every item on the right."
    elif right.size == 1 < left.size:
        yield "The one item on the right is used with every item on the left."
    elif left.size > 1:
        yield "Items are paired by their positions."


def _by_operator(done: Application, operator: Spec, operands: list[str]) -> Iterator[str]:
    *left, right = done.arguments
    times = {1: "once", 2: "twice"}.get(done.result.size, f"{done.result.size:,} times")
    match operator.glyph:
        case "¨" if not left:
            yield f"{operands[0]} is applied {times}, to one item at a time."
        case "¨":
            yield f"{operands[0]} is applied {times}, to an item from each side."
        case "∘.":
            yield f"{operands[0]} is applied {times}, pairing each left item with each right one."
        case "." if left[0].rank == right.rank == 2:
            f, g = operands
            yield f"Each row on the left meets each column on the right: {g} first, then {f}."
        case "/" | "⌿" if not left and right.rank and right.shape[done.axis] > 1:
            where = {1: "", 2: f" of each {'row' if done.axis else 'column'}"}
            along = where.get(right.rank, " along that axis")
            yield f"{operands[0]} goes between the {right.shape[done.axis]:,} items{along}."
