"""What Dyalog's operators give for an empty argument.

Each and the outer product apply their operand once all the same, to learn the prototype of the
result. Reduce gives an identity that suits the prototype. None leaves the answer to APL2's rule.
"""

from ...core.arrays import Array, Shape, array, blanked, pack
from ...core.declare import Operand, Spec, spec_of
from ...core.errors import APLError, require
from ...core.functions import enclose, first, replicate
from ...core.scalars import conform
from ..axis import axis_of, omitted
from ..defined import NO_VALUE
from ..selection import replicate_first

# By a function's name. The identity of `,` is `0/prototype`, and that of `⌽` is all 0s.
EMPTIED_BY = {"catenate": replicate, "union": replicate, "catenate_first": replicate_first}
IDENTITIES = {
    **dict.fromkeys(("encode_exactly", "rotate", "rotate_first"), 0),
    **dict.fromkeys(("repeat", "repeat_first", "expand", "expand_first"), 1),
}


def _each(spec: Spec, a: Array, b: Array | None) -> Array | None:
    arguments = [a] if b is None else [a, b]
    shape = conform(a.shape, arguments[-1].shape)
    return _tried(spec.operands[0], [x.prototype for x in arguments], shape)


def _outer(spec: Spec, a: Array, b: Array) -> Array | None:
    return _tried(spec.operands[0], [first(a), first(b)], a.shape + b.shape)


def _reduce(spec: Spec, a: Array, b: None) -> Array:
    along = axis_of(spec.axis, a.rank)
    shape = omitted(a.shape, along)
    if 0 in shape:
        return a.reshaped(shape)
    return enclose(_identity(spec.operands[0], a.prototype)).stretched(shape)


def _identity(f: Operand, prototype: Array) -> Array:
    """What `f/` gives for a row with no items."""
    spec, axis = spec_of(f), None
    if spec.name == "along":  # such as ,[1]
        spec, axis = spec_of(spec.operands[0]), spec.operands[1]
    if spec.name in EMPTIED_BY:
        return EMPTIED_BY[spec.name](0, prototype, axis=axis)
    number = IDENTITIES.get(spec.name, spec.identity)
    require(number is not None, "DOMAIN", "there is nothing to reduce, and no identity")
    return blanked(prototype, 0) + array(number or 0)


def _tried(f: Operand, arguments: list[Array], shape: Shape) -> Array | None:
    """An empty array of what `f` gives. A defined function's error stands; a primitive's not."""
    try:
        model = f(*arguments)
    except APLError:
        if spec_of(f).pure:
            return None
        raise
    return pack([], shape, None if model is NO_VALUE else array(model))


RULES = {"each": _each, "outer": _outer, "reduce": _reduce}
