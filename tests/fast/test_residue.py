"""Residue forgives rounding alike in the definition, on single numbers, and in a NumPy module.

A NumPy module carries its own copy of the rule, since it imports nothing from aplish.
"""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from aplish import plain, residue
from aplish.translate import evaluate, to_numpy
from tests.support import loaded

from .test_fast import assert_on_equals_off

moduli = st.sampled_from([0.0, 0.1, -0.1, 1 / 3, 1.0, -3.0, 7.0, 2.5e-9, 1e15])
nudges = st.sampled_from([0, 1e-16, 5e-14, 9e-14, 2e-13, 1e-9, 0.3])


@st.composite
def near_multiples(draw):
    """A modulus, and a multiple of it that is moved by less or by more than ⎕CT."""
    modulus = draw(moduli)
    times = draw(st.integers(-8, 8) | st.sampled_from([10**6, 2**45, -(2**47)]))
    nudge = draw(nudges) * draw(st.sampled_from([1, -1]))
    return modulus, modulus * times + nudge * (modulus * times or modulus or 1)


@pytest.fixture(scope="module")
def in_numpy():
    return loaded(to_numpy("∇z←a f b\nz←a|b\n∇", "0.1 f 0.3"))["f"]


@given(near_multiples().filter(lambda pair: abs(pair[1]) < 2**53))  # or the module refuses it
@example((0.1, 0.3))  # just below a multiple
@example((1.0, 3 + 1e-13))  # just above one
@example((1.0, -1e-14))  # what is left is nearly the modulus
def test_a_numpy_module_gives_the_definitions_residue(in_numpy, pair):
    with plain():
        assert in_numpy(*pair) == float(residue(*pair))


@given(near_multiples(), st.sampled_from(["apl2", "dyalog"]))
def test_single_numbers_give_the_definitions_residue(pair, dialect):
    a, b = pair
    assert_on_equals_off(lambda: evaluate("a|b", dialect=dialect, a=a, b=b))
