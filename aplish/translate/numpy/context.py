"""What a rule may ask of the statement that it is written in: checks, names and lengths.

A rule gives one expression. It is also given a Context, `w`, through which it can put statements
before that expression: an `assert`, or a temporary for a value that it uses twice.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from ...core.arrays import Array
from ..emit.code import Code, PythonBlock, Statement, code, quoted, simple
from ..emit.spelling import first_free, numbered
from ..ir.steps import Apply
from .known.conditions import assumes, is_idiomatic
from .known.forms import LONGEST, Dim, Form, Length, least
from .known.program_names import SymbolTable
from .known.state import Fact, State
from .known.values import (
    LETTERS,
    Fails,
    Refused,
    Value,
    apl_error,
    array_of,
    as_letters,
    cast,
    comma_list,
    constant,
    enclosed,
    new,
    py,
    shape_code,
    subscripted,
    view,
)

SAME_RANKS = "this decides a rank or an axis, and the code is for the example's"
NAMES = {  # for a temporary, by the function that gives it
    "+/": "total", "+⌿": "total", "+\\": "sums", "⌈/": "most", "⌊/": "least", "⍋": "order",
    "⍒": "order", "⍳": "indices", "⍸": "indices", "/": "kept", ",": "joined", "-": "gap",
}  # fmt: skip


@dataclass
class Check:
    """An `assert` that can still take more claims, so that `n > 0` and `n <= m` share a line."""

    subject: Code
    claims: dict[str, Code | None] = field(default_factory=dict)  # with the bound of a `<=`
    reasons: list[str] = field(default_factory=list)

    @property
    def condition(self) -> Code:
        claims = set(self.claims)
        if "> 0" in claims or {">= 0", "!= 0"} <= claims:
            sign = ">"
        elif ">= 0" in claims:
            sign = ">="
        else:
            sign = "!=" if "!= 0" in claims else ""
        for most in filter(None, self.claims.values()):
            start = f"0 {sign.replace('>', '<')} " if sign else ""
            return py(start + "{} <= {}", self.subject, most)
        return py(f"{{}} {sign} 0", self.subject) if sign else self.subject

    @property
    def statement(self) -> Statement:
        return simple("assert ", self.condition, comment="; ".join(self.reasons))


class Context:
    folds_constants = True  # whether `2+3` is written as 5
    from_zero: frozenset[str] = frozenset()  # variables that hold 1 less than APL's: see `indices`
    compares_letters = False  # whether a lone character has been matched against a word

    def __init__(self, state: State, symbols: SymbolTable, taken: set[str]) -> None:
        self.state, self.names, self.taken = state, symbols.names, taken
        self.is_dyalog = symbols.is_dyalog
        self.before: list[Statement | Check] = []  # to run before the statement itself
        self.open_checks: dict[str, Check] = {}  # those that can take more claims, by subject
        self.recipes: dict[Dim, Value] = {}  # how to work out lengths that no variable has
        self.temporaries: set[str] = set()
        self.inline = False  # whether this is in a comprehension, where no statement can go
        self.expected: Array | None = None  # the present step's result in the example

    def setting(self, name: str) -> float:
        form = self.state.variables[name].form
        if form.low != form.high:
            raise Refused(f"a {name} that depends on the path taken")
        return form.low

    @property
    def origin(self) -> int:
        return int(self.setting("⎕IO"))

    @property
    def tolerance(self) -> float:
        return self.setting("⎕CT")

    def spells_out(self, *arguments: Value) -> bool:
        """Whether to write a primitive's NumPy even though its result is known already."""
        return not self.folds_constants and all(x.known is not None for x in arguments)

    # Names

    def fresh(self, *wishes: str) -> str:
        """A name for a temporary: the first of the `wishes` that is free, or the last numbered."""
        candidates = itertools.chain(wishes, numbered(wishes[-1], 2))
        name = first_free(candidates, self.taken, self.temporaries)
        self.temporaries.add(name)
        self.state.forget_facts_about(name)  # an earlier statement may have used it
        return name

    def kept(self, value: Value, wish: str = "t") -> Value:
        """`value`, computed now and given a name."""
        name = code(self.fresh(wish))
        self.before.append(simple(name, " = ", value.core))
        return replace(value.as_form(value.form), core=name, arange_size=None, seen=value.seen)

    def shared(self, value: Value, wish: str = "t") -> Value:
        """`value`, given a name if it is too costly or too long to write more than once."""
        if value.cheap or self.inline or value.known is not None:
            return value
        if (text := value.string) and not value.form.is_str:  # the rule may use either
            text = self.shared(text, "text")
            return self.kept(as_letters(text), "letters").computed_as(LETTERS, text)
        if value.items and (value.size == 1 or value.form.parts):
            return array_of([self.shared(item, wish) for item in value.items], value.shape)
        if inner := value.disclosed:
            return enclosed(self.shared(inner, wish))
        value = replace(value, core=value.code, offset=0, arange_size=None)
        if isinstance(value.step, Apply):
            wish = NAMES.get(value.step.function.span.text, wish)
        return self.kept(value, "mask" if value.kind is bool and value.simple else wish)

    # Checks

    def check(self, condition: Code, reason: str) -> None:
        """Assert a condition, unless it is known to hold."""
        self.insist(Value(Form(), condition), "", reason)

    def insist(self, number: Value, claim: str, reason: str, most: Value | None = None) -> None:
        """Check that `number` is `> 0`, `>= 0` or `!= 0`, or is `<=` the `most`."""
        fact = Fact(number.text, f"{claim} {most.text}" if most else claim)
        if fact in self.state.facts or self.knows(number, claim):
            return
        if number.literal == 0 and claim in ("> 0", "!= 0"):
            raise Fails("ValueError", reason)
        self.state.facts |= {fact}
        if assumes(reason, mends=False):
            return
        check = self.open_checks.get(number.text)
        if not check or not claim or (most and any(check.claims.values())):
            check = self.open_checks[number.text] = Check(number.code)
        self.before = [*(other for other in self.before if other is not check), check]
        check.claims[claim] = most.code if most else None
        if reason not in check.reasons:
            check.reasons.append(reason)

    def knows(self, number: Value, claim: str) -> bool:
        """Whether `number` is sure to be `> 0`, `>= 0` or `!= 0`, by its range or by a check."""
        claims = {fact.claim for fact in self.state.facts if fact.subject == number.text}
        natural = number.low >= 0 or bool(claims & {">= 0", "> 0"})
        nonzero = number.low > 0 or number.high < 0 or bool(claims & {"!= 0", "> 0"})
        return {">= 0": natural, "!= 0": nonzero, "> 0": natural and nonzero}.get(claim, False)

    def knows_at_most(self, number: Value, most: Value) -> bool:
        known = Fact(number.text, f"<= {most.text}") in self.state.facts
        return known or number.high <= most.low or number.is_like(most)

    def insist_on_items(self, x: Value, axis: int, reason: str) -> Value:
        """`x`, checked not to be empty along `axis`."""
        if least(x.form.axes[axis]) == 0:
            x = x if is_idiomatic() else self.measurable(x)
            self.insist(self.length(x, axis), "> 0", reason)
        return x

    def statements(self) -> PythonBlock:
        return [each.statement if isinstance(each, Check) else each for each in self.before]

    def inside(self, write: Callable[[], Value]) -> Value:
        """What `write` gives, as one expression. A check becomes `x if test else fail(…)`."""
        outer = self.before, self.open_checks, self.inline, self.state.facts, dict(self.recipes)
        self.before, self.open_checks, self.inline = [], {}, True
        try:
            result = write()
            for check in reversed(self.before):
                assert isinstance(check, Check)
                reason = code(quoted("; ".join(check.reasons)))
                template = "{} if {} else fail({})"
                guarded = view(result.form, template, result, check.condition, reason)
                result = replace(guarded, python=result.python)
            return result
        finally:
            self.before, self.open_checks, self.inline, self.state.facts, self.recipes = outer

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Take back all that was written, if an exception ends the block."""
        earlier = list(self.before), set(self.temporaries), dict(self.recipes), self.state.copy()
        self.open_checks = {}
        try:
            yield
        except Exception:
            self.before, self.temporaries, self.recipes, self.state = earlier
            self.open_checks = {}
            raise

    # Lengths

    def known_length(self, n: Dim) -> Value | None:
        """The plainest Python for a length, if there is any besides measuring the array."""
        if not isinstance(n, Length):
            return None if n is None else constant(n)
        form = Form((), int, n.least, LONGEST, equals=n)
        for name, variable in self.state.variables.items():
            if variable.form.equals is n:
                offset = int(name in self.from_zero)
                return new(form, "{}", self.names[name], python=True, offset=offset)
        for name, variable in self.state.variables.items():
            if n in variable.form.axes:
                return _measured(form, code(self.names[name]), variable.form.axes.index(n))
        return self.recipes.get(n)

    def length(self, x: Value, axis: int = 0) -> Value:
        """The length of `x` along an axis, as the plainest Python that gives it."""
        n = x.form.axes[axis]
        form = Form((), int, least(n), LONGEST, equals=n if isinstance(n, Length) else None)
        held = x.string or x
        return self.known_length(n) or _measured(form, held.core, len(x.each_axes) + axis)

    def lengths(self, x: Value) -> list[Value]:
        return [self.length(x, axis) for axis in range(x.rank)]

    def shape_of(self, lengths: Sequence[Value]) -> Code:
        """Lengths as a shape for NumPy. `(v[0], v[1])` is `v`, and all those of `m` `m.shape`."""
        texts = [n.text for n in lengths]
        for name, variable in self.state.variables.items():
            spelled = self.names.get(name, "")
            ndim = len(variable.form.axes) if variable.form.regular else 0
            own = [_measured(Form(), code(spelled), i).text for i in range(ndim)]
            items = [f"{spelled}[{i}]" for i in range(len(texts))]
            if texts[1:] and texts == items and self._has_items(name, len(texts)):
                return code(spelled)
            if ndim > 1 and texts[-ndim:] == own:
                whole, others = py("{}.shape", spelled), lengths[:-ndim]
                return code("(", comma_list(others), ", *", whole, ")") if others else whole
        return shape_code(lengths)

    def _has_items(self, name: str, count: int) -> bool:
        is_checked = Fact(f"len({self.names[name]}) == {count}", "") in self.state.facts
        return is_checked or self.state.variables[name].form.shape == (count,)

    def measurable(self, x: Value) -> Value:
        """`x`, given a name if its lengths can only be had by measuring it."""
        return x if all(map(self.known_length, x.form.axes)) else self.shared(x)

    def dim(self, count: Value) -> Dim:
        """The length of an axis that has `count` items."""
        if count.low == count.high:
            return int(count.low)
        n = count.form.equals or Length(int(max(count.low, 0)))
        if count.cheap and not count.each_axes:
            form = Form((), int, max(count.low, 0), min(count.high, LONGEST), equals=n)
            self.recipes[n] = replace(count, form=form)
        return n

    # Numbers that decide a rank

    def with_fixed_size(self, x: Value) -> Value:
        """`x` with a known number of items. If need be, the example's is checked for."""
        if x.size is not None:
            return x
        if x.seen is None or x.rank > 1:
            raise Refused("a rank that depends on a length, where the example does not show it")
        return self.with_length(x, x.seen.size, SAME_RANKS)

    def with_length(self, x: Value, count: int, reason: str) -> Value:
        """A vector, checked to have so many items unless its length is known."""
        if x.size is None:
            x = self.shared(x)
            self.check(py("{} == {}", self.length(x), count), reason)
        return x.of_length(count)

    def items(self, x: Value) -> list[Value]:
        """The items one by one."""
        if x.items is not None:
            return list(x.items)
        if x.rank == 0 and x.form.item:
            return [x.disclosed or x.as_form(x.form.item)]
        if x.rank == 0:
            return [x]
        x = self.shared(self.with_fixed_size(x))
        count = x.size or 0
        source = x if x.rank == 1 else view(x.form, "{}.flat", x)
        if x.rank > 1 and x.form.item:
            raise Refused("the items of a nested table, one by one,")
        forms = x.form.parts or [x.form.element] * count
        seen = x.seen.items() if x.seen is not None and x.seen.size == count else [None] * count
        python = [bool(x.form.parts) and form.scalar for form in forms]
        items = [subscripted(form, source, i) for i, form in enumerate(forms)]
        return [replace(items[i], seen=seen[i], python=python[i]) for i in range(count)]

    def counts(self, x: Value) -> list[Value]:
        """The whole numbers in a scalar or a short vector."""
        if not x.simple or (x.kind is str and x.size != 0):
            raise apl_error("DOMAIN")
        items = self.items(x)
        seen = [item.seen for item in items]
        if x.seen is not None and x.seen.size == len(items):
            seen = [*x.seen.items()]
        return [replace(cast(item, int), seen=a) for item, a in zip(items, seen, strict=True)]

    def count(self, x: Value) -> Value:
        """The whole number in an array that APL needs to have just one."""
        if x.rank and x.size != 1:
            x = replace(new(x.form.element, "{}.item()", x, python=True), seen=x.seen)
        return self.counts(x)[0]

    def fixed(self, x: Value) -> list[Any]:
        """Numbers that must be known now, such as axes. The example's are checked for."""
        items = self.items(x)
        if all(item.low == item.high for item in items):
            return [item.low for item in items]
        if x.seen is None:
            raise Refused("an axis that depends on a value, where the example does not show it")
        numbers = x.seen.data.ravel().tolist()
        for item, number in zip(items, numbers, strict=True):
            if item.low != item.high:
                self.check(py("{} == {}", item, constant(number)), SAME_RANKS)
        return list(numbers)


def _measured(form: Form, x: Code, axis: int) -> Value:
    return new(form, f"{{}}.shape[{axis}]" if axis else "len({})", x, python=True)


def example_of(value: Value) -> float:
    """The least number that `value` held in the example, or nan if that is not known."""
    seen = value.known if value.seen is None else value.seen
    if seen is None or not seen.data.size or seen.data.dtype.kind not in "bif":
        return math.nan
    return float(seen.data.min())
