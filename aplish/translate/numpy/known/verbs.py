"""A function while it is being translated, and the rule that writes its NumPy."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from .values import Value

Axis = tuple[Any, ...] | None  # the axes in brackets, counted from 0; None if there are no brackets


class Rule(NamedTuple):
    """How to write one function, and which arguments `apply` may give it."""

    write: Callable[..., Value]  # given the context, any operands, the arguments and any `axis=`
    all_at_once: bool = False  # it accepts the leading axes that an enclosing Each adds
    ragged: bool = False  # it accepts lists and tuples, and not only ndarrays
    undecided: bool = False  # it accepts a value whose form depends on the path taken
    selects: bool = False  # it only picks items of its right argument, as Take does
    finds_idioms: bool = False  # it looks in the table of idioms itself, so `apply` does not


class Verb(NamedTuple):
    """A function to apply: a primitive, an operator with its operands, or the user's own.

    `+/[1]` is `Verb(ap.reduce, (Verb(ap.plus),), axis=(0,))`.
    """

    function: Any  # from aplish, or else None
    operands: tuple[Verb | Value, ...] = ()
    axis: Axis = None
    own: Rule | None = None  # the rule for a function that is not one of aplish's

    @property
    def has_each_axes(self) -> bool:
        """Whether an array operand differs from one item of an Each to the next."""
        return any(f.has_each_axes if isinstance(f, Verb) else f.each_axes for f in self.operands)

    @property
    def is_scalar(self) -> bool:
        return self.axis is None and self.own is None and bool(self.function.spec.kernel)

    @property
    def title(self) -> str:
        if self.own:
            return "a function"
        return f"{self.function.spec.title} ({self.function.spec.glyph})"


BRACKETS = Verb(None)  # `v[i]`, as a function of v and i


def derived(operator: Any, *operands: Any, axis: int | None = None) -> Verb:
    """The function that an operator makes: `derived(ap.reduce, ap.plus)` is `+/`."""
    verbs = tuple(f if isinstance(f, Verb | Value) else Verb(f) for f in operands)
    return Verb(operator, verbs, None if axis is None else (axis,))


def is_primitive(f: Verb, *functions: Any) -> bool:
    """Whether `f` is one of the `functions`, with no axis."""
    return f.axis is None and f.function in functions
