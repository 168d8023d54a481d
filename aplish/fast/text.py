"""Format of a long vector, without the work of lining up columns."""

import numpy as np

from ..core.arrays import Array
from ..core.declare import Spec
from ..core.errors import MAX_LOOP
from ..more.formatting import number
from .constructors import vector


def format_(spec: Spec, a: Array, b: None, axis: None) -> Array | None:
    if a.levels != (1,) or a.text or a.ragged or not 0 < a.size <= MAX_LOOP:
        return None
    text = " ".join(map(number, a.data.tolist()))
    return vector(np.frombuffer(text.encode("utf-32-le"), "<U1"))
