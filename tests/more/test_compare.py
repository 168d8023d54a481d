"""The one tolerance, and the forms of answer that it is applied to."""

import doctest

import numpy as np
import pytest

from aplish import to_json
from aplish.more import compare
from aplish.teach.compare import as_lists, close, difference, same, scale_of
from aplish.translate import evaluate


def test_the_examples():
    assert doctest.testmod(compare) == (0, 3)


@pytest.mark.parametrize("unit", [1e-200, 1e-12, 1, 1e12, 1e200])
def test_the_tolerance_follows_the_datas_scale(unit):
    v = unit * np.array([0.1, 0.2, -0.3, 0.7])
    scale = scale_of(2, v)
    assert same(v[:3].sum(), 0.0, scale)
    assert same(v.sum(), v[::-1].sum(), scale)
    assert not same(v.sum(), 0.0, scale)
    assert not same(v.sum(), v.sum() * (1 + 1e-8), scale)


def test_integers_are_exact_and_nan_equals_nothing():
    assert not same(10**12, 10**12 + 1)
    assert same(3, 3.0000000000000004) and same(1, True) and same(2.0**70, 2**70)
    assert not any(same(*pair) for pair in [(1, np.nan), (np.inf, 1), (1, np.inf), (1, 10**999)])


def test_a_margin_for_printed_digits():
    assert close([3.14, 3.15], np.pi, margin=0.005).tolist() == [True, False]


@pytest.mark.parametrize(
    ("apl", "python"),
    [
        ("2 2⍴⍳4", [[1, 2], [3, 4]]),
        ("(1 2)(3 4)", [[1, 2], [3, 4]]),
        ("(1 2)(,3)⍬", [[1, 2], [3], []]),
        ("⊂1 (2 3)", [1, [2, 3]]),
        ("0 3⍴0", []),
        ("'a'", "a"),
        ("'ab' 'cde' 1", ["ab", "cde", 1]),
        ("2 2⍴'abcd'", ["ab", "cd"]),
    ],
)
def test_an_array_is_its_python(apl, python):
    assert as_lists(evaluate(apl)) == python
    assert same(evaluate(apl), python) and same(python, evaluate(apl))


@pytest.mark.parametrize("other", [None, "one", {1}, {0: 1}, 1j, print, [1], [], np.ones((1, 1))])
def test_anything_may_be_offered(other):
    assert not same(1, other)
    assert not same([1, 2], other)


def test_a_vector_of_one_item_may_count_as_the_item():
    assert same([2.5], 2.5, unwrap=True) and same(2.5, np.array([2.5]), unwrap=True)
    assert same(evaluate("⍴¨(1 2)(3 4 5)"), np.array([2, 3]), unwrap=True)
    assert same(evaluate(",'a'"), "a", unwrap=True)
    assert not same([[1, 2]], [1, 2], unwrap=True)


def test_the_first_difference():
    assert difference(np.eye(2), [[1, 0], [0, 2]]) == ((1, 1), 1, 2)
    assert difference([[1], [2, 3]], [[1], [2]]) == ((1,), [2, 3], [2])
    assert difference(np.array(["ab", "cd"]), ["ab", "ce"]) == ((1, 1), "d", "e")
    assert not same(*(to_json(evaluate(apl)) for apl in ("2 2⍴⍳4", "(1 2)(3 4)")))
