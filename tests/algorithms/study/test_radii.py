"""The scan of radii, on a FOREL whose number of centres is a known staircase."""

import numpy as np
import pytest

from algorithms.study.analysis import radii

TWO_POINTS = np.array([[5.0, 7], [125, 167]])  # 200 apart, so each whole radius is tried
FINE = 2**-14  # what 14 halvings leave of a step of 1


@pytest.fixture
def scan(monkeypatch):
    def scan(stairs, k=2, s=TWO_POINTS):
        """`stairs` gives the number of centres from each radius up."""

        def centres(s, radius):
            return range(stairs[max(r for r in stairs if r <= radius)])

        monkeypatch.setattr(radii, "forel_centres", centres)
        return radii.scan(s, k)

    return scan


def test_each_end_of_the_range_is_found_from_inside(scan):
    found = scan({0: 5, 10.3: 2, 20.7: 1})
    assert found.range == (np.ceil(10.3 / FINE) * FINE, np.floor(20.7 / FINE) * FINE)
    assert found.radius == 15.5
    assert list(found.counts) == sorted(found.counts)
    assert [r for r in found.counts if r == round(r)] == list(range(201))
    assert len(found.counts) == 201 + 2 * 14 + 1  # the grid, each end, and the middle
    assert [found.counts[r] for r in (10, 11, 20, 21)] == [5, 2, 2, 1]


@pytest.mark.parametrize(
    ("stairs", "ends", "radius"),
    [
        ({0: 2, 20.5: 1}, (0, 20.5), 10.25),
        ({0: 3, 0.5: 2, 20.5: 1}, (0.5, 20.5), 10.5),
        ({0: 3, 100.5: 2}, (100.5, 200), 150.2),
        ({0: 3, 100.5: 2, 199.5: 1}, (100.5, 199.5), 150),
        # The widest of several, wherever it is
        ({0: 3, 10: 2, 14.5: 3, 50: 2, 55.5: 3, 90: 2, 94.5: 1}, (50, 55.5), 52.75),
        ({0: 3, 1: 2, 2.5: 3, 50: 2, 52.5: 3, 90: 2, 90.5: 1}, (50, 52.5), 51.25),
        ({0: 3, 10: 2, 60.5: 3, 90: 2, 92.5: 1}, (10, 60.5), 35.25),
        # Between two whole radii, as the count falls or rises
        ({0: 3, 7.3: 2, 7.31: 1}, (7.3, 7.31), 7.305),
        ({0: 9, 7.1: 3, 7.8: 2, 7.81: 1}, (7.8, 7.81), 7.805),
        ({0: 1, 7.3: 2, 7.31: 4}, (7.3, 7.31), 7.305),
    ],
)
def test_the_widest_range_and_its_middle_to_four_digits(stairs, ends, radius, scan):
    found = scan(stairs)
    assert (found.range, found.radius) == (pytest.approx(ends, abs=FINE), radius)


def test_the_radius_has_more_digits_if_four_would_leave_the_range(scan):
    found = scan({0: 3, 100.01: 2, 100.02: 1})
    assert found.radius == pytest.approx(100.015, abs=FINE)
    assert found.radius == sum(found.range) / 2


def test_the_radius_gives_k_centres_even_if_the_middle_does_not(scan):
    assert scan({0: 3, 10: 2, 15.2: 3, 15.3: 2, 20.5: 1}).radius == 15


def test_a_count_that_jumps_over_k_is_chased_for_42_halvings(scan):
    found = scan({0: 3, 0.3: 1})
    assert (found.range, found.radius, len(found.counts)) == (None, None, 201 + 42)
    assert min(r for r, count in found.counts.items() if count == 1) - 0.3 <= 2**-42
    assert list(found.counts) == sorted(found.counts)


def test_a_count_that_stays_on_one_side_of_k_is_not_chased(scan):
    assert len(scan({0: 9, 7.5: 4, 9.5: 3}).counts) == 201
    assert len(scan({0: 4, 7.5: 3, 9.5: 1}, k=5).counts) == 201


@pytest.mark.parametrize(("k", "cap"), [(2, 12), (7, 14)])
def test_counting_stops_well_above_k(k, cap, scan):
    found = scan({0: 1000}, k)
    assert (found.cap, set(found.counts.values())) == (cap, {cap})


@pytest.mark.parametrize(
    ("shape", "is_large"),
    [((20_000, 1), False), ((20_001, 1), True), ((2, 250_000), False), ((3, 166_667), True)],
)
def test_a_large_table_gets_fewer_radii(shape, is_large, scan):
    s = np.zeros(shape)
    s[:2, 0] = -12, 12
    found = scan({0: 9, 10.3: 3, 20.7: 1}, 3, s)
    grid, halvings, cap = (25, 5, 4) if is_large else (201, 14, 12)
    assert (len(found.counts), found.cap) == (grid + 2 * halvings + 1, cap)
