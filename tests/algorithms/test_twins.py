"""Each transcription against its twin."""

import inspect
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import algorithms
from algorithms import CKO, Class, FClassV, Forel, Kmean, fclass, idiomatic, tuned
from algorithms.study import pairs
from algorithms.study.pairs import PAIRS, rows_of
from algorithms.study.strategies import arguments, of_kind
from aplish.teach.compare import as_lists, same, scale_of
from aplish.teach.marking.sampling import shrunk

both = pytest.mark.parametrize("twins", [idiomatic, tuned], ids=["idiomatic", "tuned"])


@both
@given(arguments("cko"))
def test_cko(twins, example):
    s, k = example
    assert same(CKO(k, s), twins.cko(s, k))
    assert same(CKO(k, s), twins.cko_curve(s)[k - 1])


@both
@given(arguments("kmeans"))
def test_kmean(twins, example):
    s, centres = example
    assume(not empties_a_cluster(s, centres))
    assert alike(Kmean(len(centres), s, rows_of(s, centres)), twins.kmeans(s, centres), s)


@both
@given(arguments("classify"))
def test_class(twins, example):
    s, centres = example
    assert np.array_equal(Class(centres, s), twins.classify(s, centres) + 1)


@both
@given(arguments("forel"))
def test_forel(twins, example):
    s, radius = example
    assert alike(np.atleast_2d(Forel(radius, s)), twins.forel(s, radius), s)


@both
@given(arguments("members"))
def test_fclass(twins, example):
    s, centres, radius = example
    spheres = twins.members(s, centres, radius)
    assert same(fclass(radius, (s, centres)), [rows + 1 for rows in spheres])


@both
@given(arguments("sphere_labels"))
def test_fclassv(twins, example):
    s, centres, radius = example
    labels = twins.sphere_labels(s, centres, radius)
    assert np.array_equal(FClassV(radius, (s, centres)), labels[labels >= 0] + 1)


def alike(a, b, s):
    """Exactly equal on the grid, where every mean is a whole number."""
    return as_lists(a) == as_lists(b) if (s % 1 == 0).all() else same(a, b, scale_of(s))


def squared(s, centres):
    return ((s[:, None] - centres) ** 2).sum(axis=2)


def lloyd(s, centres, emptied):
    """K-means at its plainest. `emptied` gives the new centre of a cluster with no points."""
    while True:
        labels = squared(s, centres).argmin(axis=1)
        parts = [s[labels == i] for i in range(len(centres))]
        new = np.array(
            [p.mean(0) if len(p) else emptied(c) for p, c in zip(parts, centres, strict=True)]
        )
        if (new == centres).all():
            return new
        centres = new


def empties_a_cluster(s, centres):
    return not np.array_equal(lloyd(s, centres, np.ones_like), lloyd(s, centres, np.copy))


@both
@given(arguments("kmeans"))
def test_each_side_keeps_its_own_rule_for_an_emptied_cluster(twins, example):
    assert alike(pairs.kmeans(*example), lloyd(*example, np.ones_like), example[0])
    assert alike(twins.kmeans(*example), lloyd(*example, np.copy), example[0])


def tall(name):
    """Tables that `tuned` takes in several blocks."""
    return of_kind(name, kind="cloud", most_rows=700)


def tuned_is_plain(name, given, functions=None):
    return same(PAIRS[name].twin(*given), (functions or vars(tuned))[name](*given), 1e3)


@pytest.mark.parametrize("name", ["cko_curve", "kmeans", "classify", "members"])
@given(data=st.data())
def test_tuned_is_plain_on_tall_tables(name, data):
    assert tuned_is_plain(name, data.draw(tall(name)))


@pytest.mark.parametrize("seed", range(60))
def test_tuned_is_plain_where_rounding_decides(seed):
    random = np.random.default_rng(seed)
    offsets = random.choice([0, 100, 1e4, 1e9, 1e12, 293.15e14], 1 + seed % 3)
    s = random.integers(0, 6, (14, len(offsets))) / 10 + offsets
    labels = [twins.classify(s, twins.kmeans(s, s[:3])) for twins in (idiomatic, tuned)]
    assert np.array_equal(*labels)


def smallest(name, condition):
    found = shrunk(arguments(name), condition, 1000)
    assert found is not None
    return found


SITUATIONS = {
    "a tie": (
        "classify",
        lambda s, m: (
            len(m) > 1
            and (m[0] != m[1]).any()
            and (squared(s, m)[:, 0] == squared(s, m)[:, 1]).any()
        ),
    ),
    "duplicates": ("forel", lambda s, r: 1 < len(np.unique(s, axis=0)) < len(s)),
    "a point on the sphere": (
        "members",
        lambda s, m, r: r and s.shape[1] > 1 and (squared(s, m) == r * r).any(),
    ),
    "a point in no sphere": ("sphere_labels", lambda s, m, r: (squared(s, m) > r * r).all(1).any()),
    "one feature": ("kmeans", lambda s, m: s.shape[1] == 1 and len(m) > 1),
    "n = d = k": ("kmeans", lambda s, m: len(s) == s.shape[1] == len(m) > 2),
    "an emptied cluster": ("kmeans", empties_a_cluster),
    "the handout's 200 features": ("members", lambda s, m, r: s.shape[1] == 200),
    "radius 0": ("forel", lambda s, r: r == 0 and len(s) > 2),
    "a large offset": ("cko", lambda s, k: s.min() > 1e8 and np.ptp(s) > 0),
}


@pytest.mark.parametrize("situation", SITUATIONS)
def test_the_strategies_reach(situation):
    name, condition = SITUATIONS[situation]
    assert condition(*smallest(name, lambda given: condition(*given)))


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("members", "(x - m[1]) ** 2", "(x - m[1] ** 2)"),  # the handout's own typo
        ("members", "R ** 2 >= each", "R ** 2 > each"),
        ("cko", "drop(k, x) - m2", "drop(k + 1, x) - m2"),
    ],
)
def test_the_properties_catch_a_slip_in_the_port(name, right, wrong, monkeypatch):
    def agree(given):
        return same(PAIRS[name].port(*given), PAIRS[name].twin(*given))

    function = inspect.unwrap(getattr(algorithms, PAIRS[name].apl_name))
    source, namespace = inspect.getsource(function), dict(function.__globals__)
    assert right in source
    exec(source.replace(right, wrong), namespace)
    with monkeypatch.context() as patch:
        patch.setattr(pairs, function.__name__, namespace[function.__name__])
        caught = smallest(name, lambda given: not agree(given))
    assert agree(caught)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("cko_curve", "row += above", "row -= above"),
        ("members", "s[i : i + step] - centre", "s[i : i + step] - centre + i"),
    ],
)
def test_the_properties_catch_a_slip_in_a_branch_for_wide_rows(name, right, wrong):
    source, namespace = inspect.getsource(tuned), dict(vars(tuned))
    assert right in source
    exec(source.replace(right, wrong), namespace)
    caught = shrunk(tall(name), lambda given: not tuned_is_plain(name, given, namespace), 100)
    assert caught[0].shape[1] > 5
    assert tuned_is_plain(name, caught)


tenths = st.lists(st.lists(st.integers(0, 6), min_size=2, max_size=2), min_size=1, max_size=8)


@given(tenths, tenths, st.integers(0, 6))
def test_rounding_of_decimals_decides_no_tie(points, centres, radius):
    s, m = np.array(points), np.array(centres)
    for side in (pairs, idiomatic, tuned):
        classify, members = side.classify, side.members
        assert same(classify(s / 10, m / 10), squared(s, m).argmin(axis=1))
        inside = [np.flatnonzero(column <= radius**2) for column in squared(s, m).T]
        assert same(members(s / 10, m / 10, radius / 10), inside)


@given(arguments("forel").filter(lambda given: given[0].shape[1] <= 5))
def test_forels_centre_always_stops(given):
    """The argument of docs/findings.md, in exact arithmetic: each move raises the potential."""
    s = np.array([[Fraction(x) for x in row] for row in given[0]])
    reach = Fraction(given[1]) ** 2

    def spare(centre):
        return reach - ((s - centre) ** 2).sum(axis=1)

    def potential(centre):
        return sum(max(0, x) for x in spare(centre))

    centre = s[0]
    while True:
        inside = s[spare(centre) >= 0]
        moved = inside.sum(axis=0) / len(inside)
        gain = len(inside) * ((moved - centre) ** 2).sum()
        assert potential(moved) >= potential(centre) + gain
        if gain == 0:
            break
        centre = moved
    assert alike(idiomatic.forel(*given)[0], centre.astype(float), given[0])


@pytest.mark.parametrize("seed", range(8))
def test_kmeans_shortcuts_change_nothing(seed):
    random = np.random.default_rng(seed)
    s = random.normal(size=(600, 1 + seed)) + 2 * random.integers(3, size=(600, 1))
    s[-1] *= 1e9 ** (seed % 2)  # an outlier that passes from cluster to cluster
    assert np.allclose(tuned.kmeans(s, s[:6]), lloyd(s, s[:6], np.copy), rtol=1e-12, atol=1e-12)


@both
@pytest.mark.parametrize("seed", range(8))
def test_an_offset_changes_no_twins_cut_or_labels(seed, twins):
    def labels(s):
        kmeans, forel = twins.kmeans(s, s[:3]), twins.forel(s, 60.5)
        cut = twins.cko_curve(s).argmin()
        return [cut, twins.classify(s, kmeans), twins.sphere_labels(s, forel, 60.5)]

    s = np.random.default_rng(seed).integers(0, 100, (80, 3))
    assert same(labels(s), labels(s + 1e9))


@both
def test_a_huge_jump_does_not_swamp_the_curve(twins):
    s = np.array([[0], [1], [2], [1e12], [1e12 + 2]])
    assert twins.cko_curve(s)[2] == 4


@both
def test_equal_rows_are_one_sphere_at_radius_0(twins):
    s = np.full((7, 2), 0.1)
    assert twins.sphere_labels(s, twins.forel(s, 0), 0).tolist() == [0] * 7


def call(side, name, s):
    values = {"s": s, "centres": s[:2], "k": 2, "radius": 50}
    wanted = inspect.signature(PAIRS[name].twin).parameters
    return getattr(side, name)(*[values[parameter] for parameter in wanted])


@pytest.mark.parametrize("dtype", [np.float32, np.int8, np.uint8, np.float64])
@pytest.mark.parametrize("name", PAIRS)
def test_any_numeric_type_gives_float64_and_is_left_unchanged(name, dtype):
    s = np.array([[100, 0], [101, 3], [0, 127], [7, 90]], dtype)
    s.flags.writeable = False
    for side in (pairs, idiomatic, tuned):
        assert as_lists(call(side, name, s)) == as_lists(call(side, name, s.astype(float)))
        if PAIRS[name].apl_name in ("CKO", "Kmean", "Forel"):
            assert np.asarray(call(side, name, s)).dtype == np.float64


@pytest.mark.parametrize(
    ("s", "message"),
    [
        *[(np.array([[1.0], [2.0], [bad]]), "NaN|overflow") for bad in (np.nan, np.inf, 1e200)],
        (np.array([[1e-200], [2e-200], [0]]), "vanish"),
        (np.ma.masked_equal([[1], [2], [-999]], -999), "masked"),
    ],
)
@pytest.mark.parametrize("name", PAIRS)
def test_every_side_refuses_what_it_cannot_measure(name, s, message):
    for side in (pairs, idiomatic, tuned):
        with pytest.raises(ValueError, match=message):
            call(side, name, s)


@both
def test_centres_are_not_a_count_and_not_masked(twins):
    s = np.array([[1.0], [2.0], [9.0]])
    with pytest.raises(ValueError, match="centres must be a table"):
        twins.kmeans(s, 2)
    with pytest.raises(ValueError, match="masked"):
        twins.classify(s, np.ma.masked_equal([2], 2))
    assert twins.kmeans(np.ma.array(s), [2]).tolist() == [[4]]
