"""A value while it is being translated: the Python that computes it, and what is known of it."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ....core.arrays import Array, array
from ....more.formatting import string_of
from ...emit.code import ATOM, UNARY, Code, code, commas, quoted
from ...ir.steps import Step
from ...read.source import Span
from .conditions import assumes, is_idiomatic
from .forms import INT64, Form, Shape, holding, join, widest
from .templates import callees, fill, text_of

UNKNOWN = "⎕"  # in `shares`: memory that must not be written to, though no variable has it
LETTERS, JOINED = "letters", "joined"  # for `computed_as`: a str made an ndarray, and the reverse


class Refused(Exception):
    """There is no NumPy for this. The message names it, and `located` adds the place."""


class Fails(Exception):
    """APL is sure to give an error here. The arguments are the Python error's name and message."""

    span: Span | None = None  # the APL that fails


def apl_error(name: str) -> Fails:
    return Fails("ValueError", f"APL gives a {name} ERROR here")


# How a value was made. A later rule or an idiom may ask, and write better NumPy for knowing.


class Applied(NamedTuple):
    """A function was applied. `apply` records this, unless the rule has recorded another origin."""

    function: Any  # a Verb
    arguments: tuple[Any, ...]


class Subscripted(NamedTuple):
    """It is `array[index]`, and so may stand on the left of Python's `=`."""

    array: Value
    index_: Code


class Enclosed(NamedTuple):
    """It is `⊂array`, whose one item is `array` itself."""

    array: Value


class Filled(NamedTuple):
    """All its items are the same, so that `np.full` can as well make it of another kind."""

    shape: Code
    item: Value


class Concatenated(NamedTuple):
    """It is these pieces end to end, so that `a,b,c` needs only one `np.concatenate`."""

    pieces: list[Value]


class Stretched(NamedTuple):
    """It is copies of `array`, which NumPy can broadcast instead.

    The form of `array` has leading axes of length 1 that its Python lacks. So it has no other use.
    """

    array: Value


class Cells:
    """It is `⊂[k]x`, which has APL's prototype even if it has no items."""


class Mean:
    """It is `x.mean()`, so that an idiom must not take it for the quotient that the APL has."""


Origin: TypeAlias = (
    Applied | Subscripted | Enclosed | Filled | Concatenated | Stretched | Cells | Mean
)


@dataclass(frozen=True, eq=False)
class Value:
    """Indices count from 0 in NumPy. So `⍋v` has the `core` `np.argsort(v)` and the `offset` 1.

    The offset is added only when the `code` is needed, and in `w[⍋v]` it cancels instead.

    An Each is written for all its items at once if it can be. In `+/¨x`, Reduce is then given one
    Value that stands for any item: its form is an item's, its Python is `x`, and the leading axes
    of `x` are its `each_axes`.
    """

    form: Form
    core: Code
    offset: int = 0
    each_axes: Shape = ()
    literal: float | str | None = None  # of a scalar constant
    items: tuple[Value, ...] | None = None  # one by one, for a short array such as a shape
    python: bool = False  # it is a Python number, and not one of NumPy's
    shares: frozenset[str] = frozenset()  # the variables whose memory it may use
    is_new: bool = False  # no other name has this array or list, whatever its items share
    arange_size: Value | None = None  # the n of a core that is np.arange(n)
    made: Origin | None = None
    computation: tuple[Code, Applied] | None = None  # see `computed_as`
    ravelled: Value | None = None  # its ravel, if that has simpler Python than it has
    seen: Array | None = None  # what it was in the example
    step: Step | None = None  # that gave it

    @property
    def code(self) -> Code:
        if not self.offset:
            return self.core
        if self.arange_size:
            whole = py("np.arange({}, {})", self.offset, self.arange_size.plus(self.offset))
        else:
            whole = fill(f"{{}} {'+' if self.offset > 0 else '-'} {abs(self.offset)}", self.core)
        return whole.of(self.step) if self.step else whole

    @property
    def text(self) -> str:
        return text_of(self.code)

    @property
    def kind(self) -> type:
        return self.form.leaf.kind

    @property
    def is_text(self) -> bool:
        return self.kind is str

    @property
    def low(self) -> float:
        return self.form.leaf.low

    @property
    def high(self) -> float:
        return self.form.leaf.high

    @property
    def shape(self) -> Shape:
        return self.form.shape

    @property
    def rank(self) -> int:
        return self.form.rank

    @property
    def size(self) -> int | None:
        return self.form.size

    @property
    def simple(self) -> bool:
        return self.form.simple

    @property
    def regular(self) -> bool:
        return self.form.regular

    @property
    def ndim(self) -> int:
        """The number of axes that the ndarray has."""
        return len(self.each_axes + self.form.axes)

    @property
    def most(self) -> float:
        """The greatest magnitude that its numbers may have."""
        return max(-self.low, self.high)

    @property
    def big(self) -> bool:
        """Whether its whole numbers may be past those that APL keeps exactly."""
        return self.kind is int and self.most > INT64

    @property
    def cheap(self) -> bool:
        """Whether to write it twice is plainer than to give it a name."""
        if callees(self.core):
            return False
        return len(self.text) <= 16 and not re.search(r"(?<!\blen)\((?!\))|None", self.text)

    @property
    def known(self) -> Array | None:
        """The array itself, if it is written out in full."""
        if self.literal is not None:
            return array(self.literal)
        if self.items is None or not self.simple:
            return None
        literals = [item.literal for item in self.items]
        dims = [n for n in self.shape if isinstance(n, int)]
        return None if None in literals else array(np.array(literals, self.kind).reshape(dims))

    @property
    def loose(self) -> Code:
        """The Python for a place that takes a list too: `[1, 2]` for `np.array([1, 2])`."""
        if not self.items or self.rank != 1 or not self.regular:
            return self.code
        if self.is_text and self.known is not None and len(self.items) > 2:
            return py("list({})", code(quoted(string_of(self.known))))
        return py("[{}]", comma_list([storable(item) for item in self.items]))

    @property
    def string(self) -> Value | None:
        """This vector of characters as a str, if the module has one for it."""
        if self.form.is_str:
            return self
        if self.each_axes or not (self.form.is_word and is_idiomatic()):
            return None
        if self.known is not None:
            text = quoted(string_of(self.known))
            return replace(self, form=self.form.with_strings(), core=code(text))
        return self.argument_of(LETTERS)

    def argument_of(self, function: Any) -> Value | None:
        """The one argument from which `function` computed this Python, if it did."""
        applied = self.computed
        return applied.arguments[0] if applied and applied.function == function else None

    @property
    def disclosed(self) -> Value | None:
        """The array `x`, if this value was made as `⊂x`."""
        return self.made.array if isinstance(self.made, Enclosed) else None

    def computed_as(self, function: Any, *arguments: Value) -> Value:
        """This value, with a record of the function that gave its ndarray from the `arguments`.

        That is a Verb, the Version that is called, or a label such as LETTERS.
        Unlike `made`, the record outlasts a change of nesting. It holds for as long as `core` does.
        """
        return replace(self, computation=(self.core, Applied(function, arguments)))

    @property
    def computed(self) -> Applied | None:
        """What `computed_as` recorded, if that still holds."""
        if not self.computation or self.offset:
            return None
        core, applied = self.computation
        return applied if text_of(core) == self.text else None

    def without_history(self) -> Value:
        """This value with no record of the others that it was made from, which may go stale."""
        return replace(self, made=None, ravelled=None)

    def is_like(self, other: Value) -> bool:
        """Whether the two have the same Python."""
        return self.text == other.text

    def is_part_of(self, whole: Value) -> bool:
        """Whether this is `whole[…]`, so that an assignment to it changes `whole`."""
        return isinstance(self.made, Subscripted) and self.made.array.is_like(whole)

    def as_form(self, form: Form) -> Value:
        """The same Python, standing for another APL array."""
        if self.form.is_str and form.regular:
            return as_letters(self).as_form(form)
        return replace(self, form=form.named(), items=None, made=None, ravelled=None, seen=None)

    def of_length(self, count: int) -> Value:
        """This value, now known to have so many items, if it is a vector of unknown length."""
        if self.rank != 1 or self.size is not None:
            return self
        return replace(self, form=replace(self.form, shape=(count,)))

    def within(self, low: float, high: float = math.inf) -> Value:
        """This value, now known to lie in a range."""
        form = replace(self.form, low=max(low, self.low), high=min(high, self.high))
        return replace(self, form=form) if self.simple else self

    def plus(self, n: int) -> Value:
        """This array of integers with `n` added."""
        if isinstance(self.literal, int):
            return constant(self.literal + n)
        if self.items:
            return array_of([item.plus(n) for item in self.items], self.shape)
        if n == 0:
            return self
        form = self.form.with_leaf(int, self.low + n, self.high + n)
        moved = replace(self.as_form(form), offset=self.offset + n, step=None)
        return replace(moved, is_new=False, seen=None if self.seen is None else self.seen + n)

    def marked(self, step: Step) -> Value:
        """This value as the result of `step`, so that the step's place in the text is known."""
        items = self.items and tuple(item.marked(step) for item in self.items)
        return replace(self, core=self.core.of(step), items=items, step=step)


Argument: TypeAlias = Value | Code | int | str


def py(template: str, *arguments: Argument) -> Code:
    """Python from a template: `py("{}.sum()", x)`. An argument is put in parentheses if need be."""
    return fill(template, *map(code_of, arguments))


def code_of(argument: Argument) -> Code:
    if isinstance(argument, Value):
        return argument.code
    return argument if isinstance(argument, Code) else code(str(argument))


def comma_list(arguments: Sequence[Argument]) -> Code:
    return commas(map(code_of, arguments))


def new(
    form: Form, template: str, *arguments: Argument, python: bool = False, offset: int = 0
) -> Value:
    """The value that a template computes, in memory of its own. A new list has the old items.

    `python` says that if it is a scalar, it is a Python number. `offset` is what must be added to
    the template's numbers to give APL's, as ⎕IO must to indices.
    """
    result = view(form, template, *arguments)
    shares = frozenset() if form.regular else result.shares
    python = python and form.scalar and not result.each_axes
    return replace(result, shares=shares, python=python, offset=offset, is_new=True)


def view(form: Form, template: str, *arguments: Argument) -> Value:
    """The value that a template computes, which may use the memory of its `arguments`."""
    values = [argument for argument in arguments if isinstance(argument, Value)]
    each_axes = max((value.each_axes for value in values), key=len, default=())
    shares = frozenset[str]().union(
        *(value.shares for value in values if each_axes or not form.scalar)
    )
    return Value(form.named(), py(template, *arguments), each_axes=each_axes, shares=shares)


def constant(literal: float | str) -> Value:
    if isinstance(literal, str):
        return Value(Form((), str), code(quoted(literal)), literal=literal, python=True)
    written = Code((repr(literal),), UNARY if repr(literal)[0] == "-" else ATOM)
    return Value(Form((), type(literal), literal, literal), written, literal=literal, python=True)


def written_out(a: Array) -> Value:
    """The constant for a simple array."""
    items = [constant(item) for item in a.data.ravel().tolist()]
    return array_of(items, a.shape, str if a.text else int) if a.rank else items[0]


def array_of(items: Sequence[Value], shape: Shape = (), kind: type = int) -> Value:
    """The array of these items: a vector, unless `shape` says otherwise."""
    shape = shape or (len(items),)
    if not items:
        form = Form(shape, kind, 0, 0)
        return replace(
            new(form, "np.empty({}, {})", shape_code(shape), py(kind.__name__)), items=()
        )
    items = with_boolean_constants([*map(as_string, items)])
    stored = [storable(item) for item in items]
    form = _form_of_items([item.form for item in stored], shape)
    whole = replace(new(form, "[{}]", comma_list(stored)), items=tuple(items))
    if not form.regular:
        if len(shape) > 1:
            raise Refused("a table of unlike items")
        written = tuple_of(stored) if form.parts else whole.core
        shares = frozenset[str]().union(*(item.shares for item in items))
        return replace(whole, core=written, shares=shares)
    if len(shape) == 1:
        rows = whole.loose if form.simple else py("[{}]", comma_list([i.loose for i in items]))
        return replace(whole, core=py("np.array({})", rows))
    if len(form.cell) > 1:
        raise Refused("a written table of tables")
    all_axes = shape_code((*shape, *[-1] * len(form.cell)))
    return replace(whole, core=py("np.reshape({}, {})", whole.core, all_axes))


def tuple_of(items: Sequence[Value]) -> Code:
    """A number in a tuple is always Python's own."""
    return code("(", comma_list([as_python(item) for item in items]), ")")


def _form_of_items(forms: list[Form], shape: Shape) -> Form:
    """An ndarray if the items are alike, a list if only their lengths differ, or else a tuple."""
    item = join(forms)
    is_unlike = item.either or (not item.scalar and len({form.layout for form in forms}) > 1)
    if is_unlike and len(forms) > 1:
        return Form(shape, parts=tuple(forms))
    uniform = item.regular and None not in item.axes and item.leaf.kind is not str
    return holding(item, shape, listed=not uniform)


def form_of_any_item(*values: Value) -> Form:
    """One form for an item of any of these arrays, on any path."""
    return join(form.element for value in values for form in value.form.choices)


def shape_code(shape: Sequence[Any]) -> Code:
    """A shape as NumPy takes it."""
    return code_of(shape[0]) if len(shape) == 1 else code("(", comma_list(shape), ")")


def with_boolean_constants(values: Sequence[Value]) -> list[Value]:
    """Values that are to share an array. In `0,b`, the 0 becomes False if `b` is Boolean."""
    computed = {value.kind for value in values if value.known is None}
    if (
        computed == {bool}
        and all(value.simple for value in values)
        and all(0 <= value.low <= value.high <= 1 for value in values)
    ):
        return [cast(value, bool) if value.kind is int else value for value in values]
    return list(values)


def cast(value: Value, kind: type) -> Value:
    """Numbers as another kind. A narrower kind is asked for only where APL needs one."""
    if value.kind is kind:
        return value
    if str in (value.kind, kind) or not value.regular:
        raise Refused("an array of both characters and numbers")
    if value.literal is not None:
        return constant(kind(value.literal if kind is float else round(float(value.literal))))
    form = value.form.with_leaf(kind, value.low, value.high)
    if value.items is not None:
        return array_of([cast(item, kind) for item in value.items], value.shape, kind)
    if value.kind is float:
        form = value.form.with_leaf(int, max(value.low - 1, -INT64), min(value.high + 1, INT64))
        template = "np.rint({}).astype(int)" if value.ndim else "round({})"
        return cast(new(form, template, value, python=True), kind)
    if isinstance(value.made, Filled):
        return full(form, value.made.shape, cast(value.made.item, kind))
    if kind is bool:
        return new(form, "{} == 1", value, python=value.python)
    template = f"{{}}.astype({kind.__name__})" if value.ndim else f"{kind.__name__}({{}})"
    return new(form, template, value, python=True)


def full(form: Form, shape: Code, item: Value) -> Value:
    """An array of one number or character."""
    if item.literal in (0, 1):
        dtype = "" if item.kind is float else f", {item.kind.__name__}"
        result = new(form, f"np.{'ones' if item.literal else 'zeros'}({{}}{dtype})", shape)
    else:
        result = new(form, "np.full({}, {})", shape, checked_to_fit(item))
    return replace(result, made=Filled(shape, item))


def of_one_kind(values: Sequence[Value]) -> list[Value]:
    values = with_boolean_constants(values)
    kind = widest(value.kind for value in values)
    return [cast(value, kind) for value in values]


def as_python(value: Value) -> Value:
    """A scalar as a Python number or character."""
    if value.python or not value.form.scalar or value.each_axes:
        return value
    core = py(f"{value.kind.__name__}({{}})", value.core)
    return replace(value, core=core, python=True, made=None)


def as_string(value: Value) -> Value:
    """In an idiomatic module, a vector of characters as a str. Any other value stays as it is."""
    form = value.form.with_strings()
    if value.string or value.each_axes or not form.is_str:
        return value.string or value
    if value.items and len(value.items) == 1:
        return value.items[0].as_form(form)
    return new(form, '"".join({}.tolist())', value).computed_as(JOINED, value)


def as_letters(value: Value) -> Value:
    """A str as an ndarray of characters, which is what most rules take."""
    if not value.form.is_str:
        return value
    letters = replace(value, form=replace(value.form, is_str=False), is_new=True)
    letters = replace(letters, core=py('np.fromiter({}, "U1")', value), shares=frozenset())
    return value.argument_of(JOINED) or letters.computed_as(LETTERS, value)


def checked_to_fit(value: Value, limit: int = INT64) -> Value:
    """`value`, in a call of `fits` if it has integers that may be past `limit`."""
    if value.kind is not int or value.most <= limit or not value.regular:
        return value
    form = value.form.with_leaf(int, max(value.low, -limit), min(value.high, limit))
    if assumes("fits", mends=False):
        return replace(value, form=form)
    template = "fits({})" if limit == INT64 else f"fits({{}}, 2**{limit.bit_length()})"
    return replace(view(form, template, value), python=value.python)


def storable(item: Value) -> Value:
    """An item that is to go in an ndarray. Only a lone Python integer may be too large for that."""
    return checked_to_fit(item) if item.form.scalar else item


def copied(x: Code, form: Form) -> Code:
    """An array, or a list with all its items, in memory of its own."""
    if form.has_records:  # which must stay the same ones
        return py("list({})", x) if form.listed else x
    return x if form.is_str else py("{}.copy()" if form.regular else "deepcopy({})", x)


def enclosed(x: Value) -> Value:
    """An enclosed array is held as the array itself."""
    x = as_string(x)
    return x if x.form.scalar else replace(x.as_form(holding(x.form, ())), made=Enclosed(x))


def whole_of_each(x: Value) -> Value:
    """The array of all the items that `x` stands for: its `each_axes` become its own."""
    if not x.each_axes:
        return x
    return replace(x.as_form(x.form.shaped(*x.each_axes, *x.shape)), each_axes=())


def item_of_each(x: Value, each_axes: Shape) -> Value:
    """The inverse of `whole_of_each`."""
    item = x.as_form(x.form.shaped(*x.shape[len(each_axes) :]))
    return replace(item, each_axes=each_axes)


def is_slice(index: Code) -> bool:
    """Whether the subscripts are one slice, such as `1:` or `::-1`."""
    match ast.parse(f"x[{text_of(index)}]", mode="eval").body:
        case ast.Subscript(slice=ast.Slice()):
            return True
    return False


def subscripted(form: Form, x: Value, *subscripts: Argument) -> Value:
    """`x[…]`. A subscript may be `:` or `None`, and the `each_axes` of `x` are skipped."""
    written = [*[":"] * len(x.each_axes), *subscripts]
    while written and written[-1] == ":":
        written.pop()
    if not written:
        return x.as_form(form)
    offset = 0 if x.arange_size else x.offset  # `np.arange(1, n + 1)` takes in its own
    source, index = replace(x, offset=x.offset - offset), comma_list(written)
    if x.string and "None" not in written and (is_slice(index) or form.scalar):
        source, form = x.string, form.with_strings()
    if isinstance(x.made, Subscripted) and x.ndim == 1 and not x.offset:
        whole, inner = x.made
        match text_of(inner), text_of(index):
            case "::-1", "::-1":
                return whole
            case "::-1", "0":
                source, index = whole, code("-1")
            case columns, ":, None" if columns.startswith(":, "):  # `d[:, k, None]`
                source, index = whole, comma_list([inner, "None"])
    result = view(form, "{}[{}]", source, index)
    return replace(result, offset=offset, made=Subscripted(source, index))
