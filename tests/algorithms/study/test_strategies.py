"""The inputs on which a student's clustering is tried are those that the starter file promises."""

import functools
import math

import numpy as np
import pytest
from hypothesis import strategies as st

from algorithms.study import strategies
from algorithms.study.strategies import arguments, of_kind
from aplish.teach.marking.sampling import drawn


def sample(name, count, **options):
    return drawn(of_kind(name, **options), count)


@functools.cache
def plain_grids():
    return sample("members", 300, kind="grid")


def cells(a):
    return {x - 10**9 if x > 10**8 else x for x in a.ravel()}


def test_a_grid_is_small_and_lies_at_0_or_at_1e9():
    tables, centres, radii = zip(*plain_grids(), strict=True)
    assert {len(s) for s in tables} == set(range(1, 9))
    assert {len(m) for m in centres} == {s.shape[1] for s in tables} == {1, 2, 3, 4}
    assert set().union(*map(cells, tables + centres)) == set(range(-4, 5))
    assert set(radii) == {0, 0.5, 1, 1.5, 2, 3, 4, 5}
    assert all((s.max() > 4) == (m.max() > 4) for s, m in zip(tables, centres, strict=True))
    assert 0.1 < np.mean([s.max() > 4 for s in tables]) < 0.4


def test_many_grids_are_crowded_and_some_are_square():
    """A crowded grid has ties. In a square one, the wrong axis raises no error."""
    used = [cells(s) | cells(m) for s, m, _ in plain_grids() if s.size > 8]
    assert used.count({0, 1, 2}) > len(used) / 4
    square = [len(s) == len(m) == s.shape[1] for s, m, _ in plain_grids() if s.shape[1] > 2]
    assert 0.1 < np.mean(square) < 0.4


@pytest.mark.parametrize("name", ["cko", "cko_curve", "kmeans", "forel"])
def test_where_means_are_taken_they_are_exact(name):
    tables = [given[0] for given in sample(name, 60, kind="grid")]
    assert min(map(len, tables)) == (2 if "cko" in name else 1)
    for s in tables:
        unit = math.lcm(*range(1, len(s) + 1))
        steps = s / unit - (10**9 // unit if s.max() > 10**8 else 0)
        assert set(steps.ravel()) <= set(range(-4, 5))


def test_the_radius_is_in_the_grids_unit():
    for s, radius in sample("forel", 60, kind="grid"):
        assert radius / math.lcm(*range(1, len(s) + 1)) in (0, 0.5, 1, 1.5, 2, 3, 4, 5)


def test_a_cloud_has_up_to_30_rows_and_200_features_around_a_few_middles():
    tables, middles, radii = zip(*sample("members", 300, kind="cloud"), strict=True)
    assert {len(s) for s in tables} == set(range(9, 31))
    assert {s.shape[1] for s in tables} == {1, 2, 3, 4, 5, 70, 200}
    assert {len(m) for m in middles} == {1, 2, 3, 4}
    numbers = np.concatenate(middles, axis=None)
    assert (numbers.mean(), numbers.std()) == pytest.approx((0, 3), abs=0.3)
    for s, m in zip(tables, middles, strict=True):
        assert s.shape[1] < 70 or (s[:, None] - m).std(axis=2).min(axis=1).max() < 1.5
    for_each_feature = [r / math.sqrt(s.shape[1]) for s, r in zip(tables, radii, strict=True)]
    assert 0.2 <= min(for_each_feature) < 0.5 and 2.7 < max(for_each_feature) <= 3


def test_every_cut_is_drawn():
    cuts = [(k, len(s) - k) for s, k in sample("cko", 100, kind="grid") if len(s) > 2]
    before, after = zip(*cuts, strict=True)
    assert min(before) == min(after) == 1


def test_kmeans_starts_from_up_to_4_rows_or_as_many_as_there_are_features():
    given = sample("kmeans", 80, kind="cloud")
    assert {len(m) for s, m in given if len(m) != min(s.shape)} == {1, 2, 3, 4}
    assert any(len(m) == min(s.shape) > 4 for s, m in given)
    for s, m in given:
        assert len({*map(tuple, m)} & {*map(tuple, s)}) == len(m)


def test_most_inputs_are_on_a_grid_and_the_jobs_that_iterate_have_ramps(monkeypatch):
    monkeypatch.setattr(strategies, "of_kind", lambda name, kind: st.just(kind))
    assert sorted(drawn(arguments("cko"), 100)) == ["cloud"] + ["grid"] * 4
    assert "ramp" in drawn(arguments("kmeans"), 100)
    assert "ramp" in drawn(arguments("forel"), 100)
