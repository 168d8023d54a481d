"""The one I-beam that numerical code needs."""

import numpy as np

from ...core.arrays import Array, array, numbers
from ...core.declare import primitive
from ...core.errors import require, within_limit


@primitive("8415⌶", "2⊃8415⌶m")
def svd(a: Array) -> Array:
    """Singular value decomposition: `U S V 1`, such that the matrix is `U+.×S+.×⍉V`.
    `np.linalg.svd` gives only the diagonal of S, and the transpose of V.
    """
    require(a.rank == 2, "RANK", "a matrix is needed")
    within_limit((max(a.shape),) * 2)
    u, diagonal, v_transposed = np.linalg.svd(numbers(a).astype(float))
    s = np.zeros(a.shape)
    np.fill_diagonal(s, diagonal)
    return array([u, s, v_transposed.T, 1])
