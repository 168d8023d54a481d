"""The scalar functions, with Encode and Roll, where Dyalog's rule is not APL2's."""

import numpy as np

from ...core.arrays import Array, Data, pack
from ...core.declare import primitive
from ...core.functions import MODULUS
from ...core.scalars import divide, scalar
from ...core.settings import CT
from ..algebra import encode
from ..chance import next_links, roll
from ..scalars import floored
from ..system import DIV, system


@scalar("⌊", "⌊v÷2")
def round_down(a: Data) -> Data:
    """Floor: each number rounded down. ⎕CT applies, in proportion: `⌊100×4.35` is 435."""
    return floored(a, _slack(a))


@scalar("⌈", "⌈v÷2")
def round_up(a: Data) -> Data:
    """Ceiling: each number rounded up. ⎕CT applies, as in Floor."""
    return -floored(-a, _slack(a)) if a.dtype.kind == "f" else a


def _slack(a: Data) -> Data:
    """How far below a whole number each number may be, and still count as that number."""
    return np.asarray(CT.get() * np.maximum(1.0, abs(a)))


@scalar("÷", "⎕DIV←1 ⋄ v÷b", identity=1)
def quotient(a: Data, b: Data) -> Data:
    """Divide: the left over the right. If ⎕DIV is 1, anything over 0 is 0."""
    return _divided(a, b)


@scalar("÷", "⎕DIV←1 ⋄ ÷b")
def one_over(a: Data) -> Data:
    """Reciprocal: 1 over each number. If ⎕DIV is 1, `÷0` is 0."""
    return _divided(np.array(1), a)


def _divided(a: Data, b: Data) -> Data:
    if DIV.get():
        a, b = np.where(b == 0, 0, a), np.where(b == 0, 1, b)
    return divide(*map(Array, np.broadcast_arrays(a, b))).data


@primitive("⊤", "2 2 2⊤v")
def encode_exactly(radices: Array, values: Array) -> Array:
    """Encode: the digits of each number, down the first axis. ⎕CT does not apply."""
    with system(CT=0):
        return encode(radices, values)


@primitive("?", "1>?0 0", pure=False)
def random(a: Array) -> Array:
    """Roll: a random index up to each number, or for 0 a fraction between 0 and 1."""
    if a.has_parts and a.size:
        return pack([random(item) for item in a.items()], a.shape)
    if a.text or a.ragged or a.data.all():
        return roll(a)
    is_zero = a.data == 0
    result = np.empty(a.data.shape)
    result[is_zero] = next_links(int(is_zero.sum())) / MODULUS
    result[~is_zero] = roll(Array(a.data[~is_zero])).data
    return Array(result, a.levels)
