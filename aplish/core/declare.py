"""How a primitive is declared, and what happens each time that it is called.

    @primitive("⍴", "⍴m")
    def shape(a: Array) -> Array:
        '''Shape: the length of each axis. It is always a vector, and says nothing of the items.'''

A declaration gives the glyph, and an example on `v←3 1 4 1 5`, `b←1 0 1 1 0` and `m←2 3⍴⍳6`.
The docstring says "Name: what it does." Any further sentence is the trap for a NumPy user.
The translator, the tracer, the lesson, errors and the phrasebook all read this one declaration.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeAlias, cast

from .arrays import Array, Data, Value, array
from .dyalog import DYALOG_ON_EMPTY, in_dyalog
from .errors import APLError, require
from .settings import PLAIN

Operand: TypeAlias = Callable[..., Value]
Definition: TypeAlias = Callable[..., Array]


class Spec(NamedTuple):
    """The facts about a primitive, or about a function that an operator has derived."""

    glyph: str
    valence: int = 0  # 1 or 2; 0 if the function takes either
    name: str = ""  # in Python
    title: str = ""  # this and the next two come from the docstring
    meaning: str = ""
    trap: str = ""
    example: str = ""
    infix: str = ""  # the Python operator that spells it, if one does
    identity: float | None = None  # what reducing nothing gives
    kernel: Callable[..., Data] | None = None  # a scalar function, on plain ndarrays
    pure: bool = True  # it is made of primitives alone, and a call changes nothing
    operands: tuple[Any, ...] = ()  # what the operator `name` derived it from
    axis: Array | None = None  # and along which axis


class Function(Protocol):
    """A primitive or derived function. The left argument, if there is one, comes first."""

    spec: Spec
    accelerators: list[Any]  # each gives the definition's answer sooner, or else None
    with_axis: Definition | None  # the definition of f[axis], if there is one

    def __call__(self, a: Value, b: Value = ..., /, *, axis: "Value | None" = None) -> Array: ...


def spec_of(f: Operand) -> Spec:
    """The declaration of `f`, or a plain one for a function that the user wrote."""
    return getattr(f, "spec", None) or Spec("∇", pure=False)


def primitive(glyph: str, example: str, **facts: Any) -> Callable[..., Function]:
    """Declare a function of Arrays as the primitive `glyph`."""

    def declare(body: Definition) -> Any:
        spec = _declared(body, glyph, example)._replace(**facts)
        return functools.wraps(body)(function_of(body, spec, []))

    return declare


def operator(glyph: str, example: str) -> Callable[..., Callable[..., Function]]:
    """Declare an operator: given functions, it returns the definition of another.

    In `reduce(plus)`, the name `reduce` is `apply` below, and `derive` makes the function `+/`.
    `+/`, `×/` and every other function that `reduce` derives share one list of accelerators.
    """

    def declare(body: Callable[..., Definition]) -> Any:
        accelerators: list[Any] = []

        def derive(*operands: Any, **axis: Any) -> Function:
            specs = [spec_of(f) for f in operands if callable(f)]
            if len(operands) != body.__code__.co_argcount or not specs:
                raise TypeError(f"an operator takes a function first: write {body.__name__}(f)(x)")
            left, *right = [spec.glyph for spec in specs]
            written = glyph + left if glyph == "∘." else left + glyph + "".join(right)
            pure = all(spec.pure for spec in specs)
            spec = Spec(written, name=body.__name__, pure=pure, operands=operands, **axis)
            return function_of(body(*operands, **axis), spec, accelerators)

        remembered = functools.lru_cache(256)(derive)  # so that a loop derives `+/` only once

        def apply(*operands: Any, axis: "Value | None" = None) -> Function:
            if axis is not None:
                return derive(*operands, axis=array(axis))
            if len(operands) == 1 and spec_of(operands[0]).pure:
                return remembered(*operands)
            return derive(*operands)

        declared: Any = functools.wraps(body)(apply)
        declared.spec = _declared(body, glyph, example)
        declared.accelerators = accelerators
        return declared

    return declare


def _declared(body: Any, glyph: str, example: str) -> Spec:
    """The Spec of a definition whose docstring has a title, a meaning and perhaps a trap."""
    prose = (body.__doc__ or "").partition(">>>")[0]
    title, _, rest = " ".join(prose.split()).partition(": ")
    meaning, _, trap = rest.partition(". ")
    return Spec(glyph, 0, body.__name__, title, meaning.removesuffix("."), trap, example)


def function_of(body: Definition, spec: Spec, accelerators: list[Any]) -> Function:
    """Wrap a definition in all that is common to every call.

    The arguments become Arrays, the accelerators are offered the call, and any error is told the
    glyph and the shapes. Every primitive passes through `call`, so it calls as little as it can.
    """
    names = body.__code__.co_varnames[: body.__code__.co_argcount]
    takes_axis = "axis" in names
    has_optional_argument = len(body.__defaults__ or ()) > takes_axis
    valence = 0 if has_optional_argument else len(names) - takes_axis
    spec = spec._replace(valence=valence)
    dyalog_on_empty: Any = DYALOG_ON_EMPTY.get(spec.name)

    def call(a: Value, b: Any = ..., /, *, axis: "Value | None" = None) -> Any:
        x = a if type(a) is Array else array(a)
        if b is ...:
            y = None
            arguments: tuple[Array, ...] = (x,)
        else:
            y = b if type(b) is Array else array(b)
            arguments = (x, y)
        try:
            if valence and valence != len(arguments):
                raise APLError("VALENCE ERROR", f"its number of arguments is {valence}")
            if axis is not None:
                require(made.with_axis, "AXIS", "it takes no axis")
                axis = array(axis)
            if dyalog_on_empty and 0 in (x.size, arguments[-1].size) and in_dyalog():
                result = dyalog_on_empty(spec, x, y)
                if result is not None:
                    return result
            for accelerator in () if PLAIN.get() else accelerators:
                if (result := accelerator(spec, x, y, axis)) is not None:
                    return result
            if axis is not None and made.with_axis:
                return made.with_axis(*arguments, axis=axis)
            # Unlike body(*arguments), a plain call uses none of the C stack, so APL may recurse.
            return body(x) if y is None else body(x, y)
        except (FloatingPointError, OverflowError):
            error = APLError("DOMAIN ERROR", "the result is not a finite real number")
        except MemoryError:
            error = APLError("WS FULL", "out of memory")
        except APLError as raised:
            if spec.operands and raised.glyph:  # the operand has named itself
                raise
            error = raised
        error.glyph = spec.glyph
        error.shapes = tuple(argument.shape for argument in arguments)
        raise error

    made = cast(Function, call)
    made.spec = spec
    made.accelerators = accelerators
    made.with_axis = body if takes_axis else None
    return made
