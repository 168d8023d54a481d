"""Each primitive is declared once. The translator, tracer, errors and phrasebook read this.

A declaration holds the glyph, and an example on `v←3 1 4 1 5`, `b←1 0 1 1 0` and `m←2 3⍴⍳6`.
The docstring says "Name: what it does." Any further sentence is the trap for a NumPy user.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeAlias, cast

from .arrays import Array, Data, Value, array
from .errors import APLError, require
from .settings import PLAIN, in_dyalog

Operand: TypeAlias = Callable[..., Value]
Definition: TypeAlias = Callable[..., Array]

DYALOG_ON_EMPTY: dict[str, Any] = {}  # by an operator's name, its rule; `more` supplies them


class Spec(NamedTuple):
    glyph: str
    valence: int = 0  # 1 or 2; 0 if the function takes either
    name: str = ""
    title: str = ""
    meaning: str = ""
    trap: str = ""
    example: str = ""
    infix: str = ""  # the Python operator that spells it, if one does
    identity: float | None = None  # what reducing nothing gives
    kernel: Callable[..., Data] | None = None  # a scalar function, on plain ndarrays
    pure: bool = True  # it is made of primitives alone, and a call changes nothing
    operands: tuple[Any, ...] = ()  # what the operator `name` derived it from
    axis: Array | None = None  # and along which axis


def _words(body: Any) -> tuple[str, str, str, str]:
    """The name, title, meaning and trap of a definition."""
    title, _, rest = " ".join((body.__doc__ or "").partition(">>>")[0].split()).partition(": ")
    meaning, _, trap = rest.partition(". ")
    return body.__name__, title, meaning.removesuffix("."), trap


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
        spec = Spec(glyph, 0, *_words(body), example, **facts)
        return functools.wraps(body)(function_of(body, spec, []))

    return declare


def operator(glyph: str, example: str) -> Callable[..., Callable[..., Function]]:
    """Declare an operator: given functions, it returns the definition of another."""

    def declare(body: Callable[..., Definition]) -> Any:
        def derive(*operands: Any, **axis: Any) -> Function:
            if len(operands) != body.__code__.co_argcount or not any(map(callable, operands)):
                raise TypeError(f"an operator takes a function first: write {body.__name__}(f)(x)")
            f, *others = [spec_of(f) for f in operands if callable(f)]
            sign = glyph + f.glyph if glyph == "∘." else f.glyph + glyph
            spec = Spec(sign + "".join(g.glyph for g in others), 0, body.__name__)
            spec = spec._replace(pure=all(g.pure for g in (f, *others)), operands=operands, **axis)
            return function_of(body(*operands, **axis), spec, declared.accelerators)

        def apply(*operands: Any, axis: "Value | None" = None) -> Function:
            if axis is not None:
                return derive(*operands, axis=array(axis))
            reusable = len(operands) == 1 and spec_of(operands[0]).pure
            return remembered(*operands) if reusable else derive(*operands)

        remembered = functools.lru_cache(256)(derive)
        declared: Any = functools.wraps(body)(apply)
        declared.spec = Spec(glyph, 0, *_words(body), example)
        declared.accelerators = []
        return declared

    return declare


def function_of(body: Definition, spec: Spec, accelerators: list[Any]) -> Function:
    """Give `body` Arrays, and name the glyph and the shapes in its errors."""
    names = body.__code__.co_varnames[: body.__code__.co_argcount]
    optional = len(body.__defaults__ or ()) > names.count("axis")
    valence = 0 if optional else len(names) - names.count("axis")
    on_empty: Any = DYALOG_ON_EMPTY.get(spec.name)

    def call(a: Value, b: Any = ..., /, *, axis: "Value | None" = None) -> Array:
        x = a if type(a) is Array else array(a)
        y = b if type(b) is Array else None if b is ... else array(b)
        try:
            if valence == (2 if y is None else 1):
                raise APLError("VALENCE ERROR", f"its number of arguments is {valence}")
            if axis is not None:
                require(made.with_axis, "AXIS", "it takes no axis")
                axis = array(axis)
            needs_rule = on_empty and (x.size == 0 or (y is not None and y.size == 0))
            if needs_rule and in_dyalog() and (result := on_empty(spec, x, y)) is not None:
                return result  # type: ignore[no-any-return]
            for accelerator in () if PLAIN.get() else accelerators:
                if (result := accelerator(spec, x, y, axis)) is not None:
                    return result  # type: ignore[no-any-return]
            if axis is not None:
                return made.with_axis(*[x] if y is None else [x, y], axis=axis)  # type: ignore
            return body(x) if y is None else body(x, y)
        except (FloatingPointError, OverflowError):
            error = APLError("DOMAIN ERROR", "the result is not a finite real number")
        except MemoryError:
            error = APLError("WS FULL", "out of memory")
        except APLError as raised:
            if spec.operands and raised.glyph:  # the operand has named itself
                raise
            error = raised
        error.glyph, error.shapes = spec.glyph, (x.shape,) if y is None else (x.shape, y.shape)
        raise error

    made = cast(Function, call)
    made.spec = spec = spec._replace(valence=valence)
    made.accelerators, made.with_axis = accelerators, body if "axis" in names else None
    return made
