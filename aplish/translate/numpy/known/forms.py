"""What is known about a value before the program runs, and so how Python holds it.

    3 1 4         Form((3,), int, 1, 4)                    an ndarray
    ⊂[2]m         Form((n,), item=Form((d,), float))       an ndarray of shape (n, d)
    (1 2)(3 4 5)  Form((2,), item=Form((None,)), listed)   a list of ndarrays
    'ab' 3        Form((2,), parts=(…, …))                 a tuple
    ⎕NS''         Form(kind=SimpleNamespace)               a SimpleNamespace

An enclosed array is held as the array itself. A form is *regular* if one ndarray holds it all.

After `i←⍴v`, the variable `i` is a vector of one number, but Python is plainer if it holds just
the number. Such a form is *bare*. If another path has `i←1`, the same Python number is a scalar on
one path and a vector on the other, and the form is *blurred*.

An idiomatic module holds a vector of characters as a `str`, where it can. That form `is_str`.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import TypeAlias

from ....core.arrays import Array
from ....more.dyalog.records import RecordScalar
from .conditions import is_idiomatic

INT64 = 2**63 - 1
LONGEST = 2**28  # items in an array; APL gives WS FULL for more
MOST_PARTS = 8  # an argument with unlike items is a tuple if it has up to so many, and else a list
KINDS: dict[str, type] = {"b": bool, "i": int, "f": float, "U": str}  # by NumPy's `dtype.kind`
WIDENING = [bool, int, float]


class Length:
    """A length that is not known, but that is the same wherever it appears."""

    _serial = itertools.count()

    def __init__(self, least: int = 0, longer_of: Shape = ()) -> None:
        self.least, self.longer_of = least, longer_of  # `(⍴a)⌈⍴b` is the longer of two others
        self.serial = next(Length._serial)  # tells which of two lengths was met first


Dim: TypeAlias = int | Length | None  # None is unknown, and is not taken to equal any other length
Shape: TypeAlias = tuple[Dim, ...]


@dataclass(frozen=True)
class Form:
    shape: Shape = ()
    kind: type = int  # of a simple array: bool, int, float or str. For `list`, see `table_of_rows`
    low: float = -math.inf  # none of its numbers is less than this
    high: float = math.inf  # or greater than this
    item: Form | None = None  # the form of each item, in a nested array
    listed: bool = False  # it is held as a list, because its items may differ in shape
    parts: tuple[Form, ...] = ()  # the form of each item, if it is held as a tuple
    either: tuple[Form, ...] = ()  # the forms that it may have, if that depends on the path taken
    bare: bool = False  # a variable holds this vector of one number as that number
    is_str: bool = False  # this vector of characters is held as a str
    equals: Length | None = None  # the length that a whole number is equal to

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def inner(self) -> tuple[Form, ...]:
        """The forms that this one is made of."""
        return (self.item,) if self.item else self.parts or self.either

    @property
    def simple(self) -> bool:
        return not (self.inner or self.kind is list or self.is_record)

    @property
    def is_record(self) -> bool:
        return self.kind is SimpleNamespace

    @property
    def has_records(self) -> bool:
        return self.is_record or any(form.has_records for form in self.inner)

    @property
    def scalar(self) -> bool:
        return self.simple and not self.shape

    @property
    def regular(self) -> bool:
        """Whether one ndarray, or one number, holds it all."""
        if self.item:
            return self.item.regular and not self.listed
        return self.simple and not self.is_str

    @property
    def is_word(self) -> bool:
        return self.simple and self.kind is str and self.rank == 1

    @property
    def levels(self) -> list[Shape]:
        """The shape at each level of nesting, from the outside in."""
        return [self.shape, *self.item.levels] if self.item else [self.shape]

    @property
    def axes(self) -> Shape:
        """The shape of the ndarray that holds it."""
        return sum(self.levels, ())

    @property
    def cell(self) -> Shape:
        """The axes of the ndarray that are inside each item."""
        return self.axes[self.rank :]

    @property
    def leaf(self) -> Form:
        """The form at the deepest level of nesting."""
        return self.item.leaf if self.item else self

    @property
    def size(self) -> int | None:
        """The number of items, if it is known."""
        known = [n for n in self.shape if isinstance(n, int)]
        return math.prod(known) if len(known) == self.rank else None

    @property
    def element(self) -> Form:
        """The form of any one item."""
        if self.parts:
            return join(self.parts)
        return self.item or Form((), self.kind, self.low, self.high)

    @property
    def choices(self) -> tuple[Form, ...]:
        return self.either or (self,)

    @property
    def layout(self) -> Hashable:
        """What two forms share if the same Python will do for both."""
        kind = None if self.inner else self.kind
        held = self.listed, self.bare, self.is_str
        return self.rank, kind, held, *(form.layout for form in self.inner)

    @property
    def weight(self) -> int:
        """A measure of its rank and nesting, to notice a form that grows without end."""
        return 1 + self.rank + sum(form.weight for form in self.inner)

    @property
    def blurred(self) -> bool:
        """Whether one Python number stands for a scalar on some paths, and a vector on others."""
        return any(choice.bare for choice in self.either)

    def sharpened(self) -> Form:
        """This form, neither bare nor blurred: a vector of one number is held as an ndarray."""
        return replace(self, bare=False, either=tuple(c.sharpened() for c in self.either))

    def covers(self, other: Form) -> bool:
        """Whether Python for this form will do for `other` as it is."""
        return {form.layout for form in other.choices} <= {form.layout for form in self.choices}

    def shaped(self, *shape: Dim) -> Form:
        """An array of these items in another shape."""
        return holding(self.element, shape, self.listed or bool(self.parts))

    def with_leaf(self, kind: type, low: float = -math.inf, high: float = math.inf) -> Form:
        """The same shape and nesting, with numbers of another kind and range."""
        if self.item:
            return replace(self, item=self.item.with_leaf(kind, low, high))
        return Form(self.shape, kind, *((0, 1) if kind is bool else (low, high)))

    def with_fill(self) -> Form:
        """This form, with 0 among the numbers that it may hold."""
        return self.with_leaf(self.leaf.kind, min(self.leaf.low, 0), max(self.leaf.high, 0))

    def with_dims(self, change: Callable[[Dim], Dim]) -> Form:
        """This form with each length changed. Those inside a list stay unknown."""
        item = self.item if self.listed else self.item and self.item.with_dims(change)
        equals = change(self.equals) if self.equals else None
        return replace(
            self,
            shape=tuple(map(change, self.shape)),
            item=item,
            parts=tuple(part.with_dims(change) for part in self.parts),
            either=tuple(choice.with_dims(change) for choice in self.either),
            equals=equals if isinstance(equals, Length) else None,
        )

    def with_strings(self) -> Form:
        """This form as a variable has it. In an idiomatic module, each word in it is a str."""
        if self.item and self.rank <= 1:
            return holding(self.item.with_strings(), self.shape, self.listed)
        parts = tuple(part.with_strings() for part in self.parts)
        return replace(self, parts=parts, is_str=self.is_word and is_idiomatic())

    def named(self) -> Form:
        """This form with a Length for each axis that has none."""
        return self.with_dims(lambda n: Length() if n is None else n)


# The forms of records' fields, by a place in the program and a name. The place None is anywhere.
FieldForms: TypeAlias = dict[tuple[object, str], Form]


def table_of_rows(shape: Shape) -> Form:
    """A matrix of unlike items is a list of its rows. It can be returned, but not worked on."""
    return Form(shape, list)


TRUTH = Form((), bool, 0, 1)
RECORD = Form(kind=SimpleNamespace)
NOTHING = Form(kind=type(None))  # the result of a function that has none


def holding(item: Form, shape: Shape, listed: bool = False) -> Form:
    """The form of an array of such items."""
    if item.scalar or (item.is_record and not shape):
        return Form(shape, item.kind, item.low, item.high)
    if shape and (listed or not item.regular):
        return Form(shape, item=unmeasured(item), listed=True)
    return Form(shape, item=item)


def unmeasured(form: Form) -> Form:
    """`form`, with no length that is tied to another array's."""
    return form.with_dims(lambda n: n if isinstance(n, int) else None)


def nested(levels: list[Shape], leaf: Form) -> Form:
    """The regular array with these axes at each level of nesting."""
    inner = nested(levels[1:], leaf) if levels[1:] else leaf.element
    return holding(inner, levels[0])


def same_lengths(a: Shape, b: Shape) -> bool:
    return a == b and None not in a


def least(n: Dim) -> int:
    """The least that a length may be."""
    return n.least if isinstance(n, Length) else n or 0


def greatest(n: Dim) -> int:
    """The most that a length may be."""
    return n if isinstance(n, int) else LONGEST


def widest(kinds: Iterable[type]) -> type:
    """The kind that holds all these: `float` for `bool` and `float`."""
    found = set(kinds)
    return max(found, key=WIDENING.index) if found <= set(WIDENING) else found.pop()


def join(forms: Iterable[Form]) -> Form:
    """One form for a value that may have any of these."""
    choices: list[Form] = []
    for form in (choice for each in forms for choice in each.choices):
        for i, other in enumerate(choices):
            if merged := merge(other, form):
                choices[i] = merged
                break
        else:
            choices.append(form)
    if len(choices) == 1:
        return choices[0]
    choices.sort(key=lambda form: len(form.axes))
    result = Form(either=tuple(replace(choice, is_str=False) for choice in choices))
    is_number = len(choices) == 2 and choices[0].scalar and choices[0].kind is choices[1].kind
    return result if is_number else result.sharpened()


def merge(a: Form, b: Form) -> Form | None:
    """The form that both can be converted to, if there is one."""
    if a.rank != b.rank:
        return None
    shape = tuple(m if m == n else None for m, n in zip(a.shape, b.shape, strict=True))
    for empty, other in ((a, b), (b, a)):
        if empty.shape == (0,) and empty.simple and other.shape != (0,):
            return replace(holding(other.element, shape, listed=True), is_str=other.is_str)
    if a.simple and b.simple and (a.kind is b.kind or {a.kind, b.kind} <= set(WIDENING)):
        form = Form(shape, widest([a.kind, b.kind]), min(a.low, b.low), max(a.high, b.high))
        equals = a.equals if a.equals is b.equals else None
        return replace(form, bare=a.bare and b.bare, is_str=a.is_str and b.is_str, equals=equals)
    if a.is_record or b.is_record:
        return a if a.kind is b.kind else None
    if a.parts and len(a.parts) == len(b.parts):
        return Form(shape, parts=tuple(map(join, zip(a.parts, b.parts, strict=True))))
    if a.simple or b.simple or list in (a.kind, b.kind):
        return table_of_rows(shape) if a.kind is b.kind is list else None
    item = join([a.element, b.element])
    if a.rank > 1 and not item.regular:
        return None
    return holding(item, shape, listed=not (a.regular and b.regular))


def form_of(a: Array) -> Form:
    """The form of arrays like `a`: of its ranks, nesting and kinds, but of any size."""
    if isinstance(a, RecordScalar):
        return RECORD
    if a.ragged or (a.text and a.depth > 1 and a.rank == 1):
        return _listed(a)
    kind = KINDS[a.data.dtype.kind]
    if kind in (bool, int):
        yes_or_no = a.depth and a.data.size and ((a.data == 0) | (a.data == 1)).all()
        kind = bool if yes_or_no else int
    return general(nested([(None,) * rank for rank in a.levels], Form((), kind))).with_strings()


def _listed(a: Array) -> Form:
    """The form of a nested array that is to be a list or a tuple."""
    if a.rank > 1:
        return table_of_rows((None,) * a.rank)
    parts = tuple(form_of(item) for item in a.items() or [a.prototype])
    item = join(parts)
    counted = [part.with_leaf(int) if part.leaf.kind is bool else part for part in parts]
    unlike = len({part.layout for part in counted}) > 1
    are_words = all(choice.simple and choice.kind is str for choice in item.choices)
    if a.rank == 1 and unlike and a.size <= MOST_PARTS and not are_words:
        return Form((a.size,), parts=parts)
    if is_idiomatic() and are_words and all(choice.rank < 2 for choice in item.choices):
        item = Form((None,), str, is_str=True)  # Python's "a" is a word like any other
    return holding(item, (None,) * a.rank, listed=True)


def general(form: Form, limit: float = INT64) -> Form:
    """The form of all values that are held as these are, and whose integers are within `limit`."""
    if form.either:
        return Form(either=tuple(general(choice, limit) for choice in form.either))
    if form.parts:
        return Form(form.shape, parts=tuple(general(part, limit) for part in form.parts))
    shape = (None,) * form.rank
    if form.item:
        return Form(shape, item=general(form.item, limit), listed=form.listed)
    bounds = (-limit, limit) if form.kind is int else ()
    return replace(Form(shape).with_leaf(form.kind, *bounds), is_str=form.is_str)
