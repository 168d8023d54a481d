"""The transcriptions at their edges: APL's quirks are kept, and nonsense is refused."""

import itertools

import numpy as np
import pytest

from algorithms import CKO, Class, FClassV, Forel, Kmean, fclass, idiomatic, tuned
from algorithms.guards import EndlessError
from aplish import APLError, enclose, system
from aplish.teach.compare import same
from tests.support import outcome, value_of

from .rounding import FOREL_CYCLES, KMEAN_CYCLES

s = np.array([[0, 0], [1, 0], [0, 1], [10, 10], [11, 10], [10, 11], [30, 30]])


def test_an_emptied_cluster():
    fives = np.full((3, 2), 5)
    assert outcome(Kmean, 2, fives) == value_of("(5 5)(1 1)")
    assert idiomatic.kmeans(fives, fives[:2]).tolist() == [[5, 5], [5, 5]]


def test_one_cluster_is_a_scalar_that_can_be_passed_on():
    centre = Forel(100, s)
    assert centre.shape == ()
    assert outcome(Class, centre, s) == outcome(FClassV, 100, (s, centre)) == value_of("7⍴1")
    assert outcome(fclass, 100, (s, centre)) == value_of(",⊂⍳7")


def test_points_in_no_sphere():
    centres = Forel(3, s)
    assert outcome(FClassV, 0.6, (s, centres)) == value_of("1 2 3")
    assert idiomatic.sphere_labels(s, centres, 0.6).tolist() == [0, -1, -1, 1, -1, -1, 2]


def test_points_in_any_form_and_origin_1_whatever_the_caller_has_set():
    with system(IO=0):
        forms = [s, s.tolist(), list(s), enclose(s, axis=1)]
        labels = [outcome(Class, Kmean(k=2, x=x, start=[1, 7]), x) for x in forms]
    assert labels == [value_of("1 1 1 1 1 1 2")] * 4


def test_a_vector_of_numbers_gives_what_gnu_apl_gives():
    v = [1, 2, 3, 10, 11, 30]
    assert outcome(CKO, 2, v) == 401.5
    assert same(value_of("2 10.5 30"), outcome(Forel, 3, v))
    assert same(9.5, outcome(Forel, 100, v))
    for centres, points in itertools.product([[1, 11], [[1], [11]]], [v, np.c_[v]]):
        assert outcome(Class, centres, points) == value_of("1 1 1 2 2 2")
    assert outcome(fclass, 3, (v, [2, 10])) == value_of("(1 2 3)(4 5)")
    assert outcome(FClassV, 3, (v, [2, 10])) == value_of("1 1 1 2 2")


def test_a_kmean_that_would_alternate_for_ever_says_so():
    endless = []
    for start in itertools.permutations(range(1, 11), 2):
        try:
            Kmean(2, KMEAN_CYCLES, start)
        except EndlessError:
            endless.append(start)
        centres = KMEAN_CYCLES[np.array(start) - 1]
        plain, quick = (twins.kmeans(KMEAN_CYCLES, centres) for twins in (idiomatic, tuned))
        assert np.allclose(plain, quick, rtol=1e-12, atol=0)
    assert (1, 10) in endless and len(endless) < 90


def test_a_forel_that_would_recurse_for_ever_says_so():
    with pytest.raises(EndlessError, match="Forel: it never ends"):
        Forel(30, FOREL_CYCLES)
    assert outcome(Forel, 3, [1, 2, 30]) == value_of("1.5 30")  # it has left nothing behind


def test_without_a_start_kmean_follows_the_random_link():
    with system(RL=16807):
        dealt = outcome(Kmean, 5, s[:5])
    assert dealt == outcome(Kmean, 5, s[:5], start=[5, 1, 2, 4, 3])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        *[(lambda k=k: CKO(k, s), "CKO: k is") for k in (0, 7, 9, -2)],
        (lambda: CKO(1.5, s), "whole"),
        (lambda: Kmean(8, s), "from 1 to 7"),
        (lambda: Kmean(2, s, start=[1, 1]), "twice"),
        (lambda: Kmean(2, s, start=[0, 1]), "from 1 to 7"),
        (lambda: Kmean(2, s, start=[1]), "name 2 points"),
        (lambda: Forel(-1, s), "negative"),
        (lambda: Forel(np.nan, s), "NaN"),
        (lambda: Forel(1, s[:0]), "no points"),
        (lambda: Forel(1, [[1, 2], [3]]), "as many in each"),
        (lambda: Forel(1, 5), "a table, or a vector"),
        (lambda: Kmean(2, [1, 2, 3]), "AXIS ERROR: Kmean: line 6"),
        (lambda: Forel(1, s * 1e-200), "vanish"),
        (lambda: Class([[1]], s), "1 features and the points 2"),
        (lambda: fclass(1, s), "a pair"),
        (lambda: FClassV(1, (s, [])), "no centres"),
    ],
)
def test_guards(call, message):
    with pytest.raises(APLError, match=message):
        call()
