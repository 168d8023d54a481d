"""When a difference between port and twin is put down to a quirk, and when it is not."""

import itertools

import numpy as np
import pytest

from algorithms.guards import Move
from algorithms.study import agreement, pairs
from algorithms.study.agreement import Finding, Outcome, Quirk, compare, compare_cuts
from algorithms.study.audit import recorded
from algorithms.study.pairs import BY_APL_NAME
from aplish import enclose
from tests.algorithms.rounding import KMEAN_CYCLES

FAR = 1e15  # here ⎕CT takes in a move of 100, and a mean is rounded to an eighth
SLIGHTLY = 1e-11  # enough to decide a tie, and too little to be a wrong mean


def column(*numbers):
    return np.array(numbers, float)[:, None]


def outcome(name, s, *others, slip=lambda answer: answer):
    pair = BY_APL_NAME[name]
    found = compare(pair, slip(pair.twin(s, *others)), s, *others)
    assert found.function == name
    return found.finding, found.quirk


S = column(0, 2, 10, 12)
CASES = [
    ("CKO", S, [2], Finding.SAME, None),
    ("CKO", FAR + column(0, 1, 3, 10, 11, 15), [3], Finding.EXPLAINED, Quirk.ROUNDING),
    ("Class", S, [column(1, 11)], Finding.SAME, None),
    ("Kmean", S, [S[:2]], Finding.SAME, None),
    ("Kmean", S, [S[:1]], Finding.SAME, None),
    ("Kmean", column(5, 5, 5), [column(5, 5)], Finding.EXPLAINED, Quirk.EMPTIED),
    ("Kmean", FAR + S, [FAR + S[:2]], Finding.EXPLAINED, Quirk.STOPPED),
    ("Kmean", KMEAN_CYCLES, [KMEAN_CYCLES[[0, 9]]], Finding.INCONCLUSIVE, Quirk.ENDLESS),
    ("Forel", S, [2], Finding.SAME, None),
    ("Forel", S, [20], Finding.SAME, Quirk.SCALAR),
    ("Forel", FAR + column(0, 64, 96, 900), [64], Finding.EXPLAINED, Quirk.STOPPED),
    ("FClassV", S, [column(1, 11), 1], Finding.SAME, None),
    ("FClassV", S, [column(1, 10), 1], Finding.SAME, Quirk.DROPPED),
]


@pytest.mark.parametrize(("name", "s", "others", "finding", "quirk"), CASES)
def test_the_finding_for_a_right_twin_and_for_a_wrong_one(name, s, others, finding, quirk):
    assert outcome(name, s, *others) == (finding, quirk)
    assert outcome(name, s, *others, slip=lambda x: x + 1000) == (Finding.DIFFERENT, None)


def test_only_sameness_or_a_shown_cause_is_agreement():
    agreeing = [finding for finding in Finding if Outcome("CKO", finding).explained]
    assert agreeing == [Finding.SAME, Finding.EXPLAINED]


def test_rounding_must_account_for_every_cut_to_the_digit():
    s = FAR + np.array([[0, 7], [1, 2], [3, 2], [10, 0], [11, 5], [15, 6], [9, 1], [2, 4]])
    cko = BY_APL_NAME["CKO"]
    cuts = [(k, cko.port(s, k), cko.twin(s, k)) for k in range(1, 8)]
    assert compare_cuts(s, cuts) == ("CKO", Finding.EXPLAINED, Quirk.ROUNDING)
    k, ported, twin = cuts[2]
    assert compare_cuts(s, [*cuts, (k, ported + 0.001, twin)]).finding is Finding.DIFFERENT


def test_a_mean_that_is_plainly_wrong_is_not_rounding(monkeypatch):
    monkeypatch.setattr(agreement, "enclose", lambda part, axis: enclose(part + 1, axis=axis))
    assert compare_cuts(S, [(2, 4.0, 4.0)]).finding is Finding.SAME
    assert compare_cuts(S, [(2, 4.0 + 2 + 2, 4.0)]).finding is Finding.DIFFERENT


@pytest.mark.parametrize(
    ("error", "finding"),
    [([2**-12, 0], Finding.SAME), ([1, 0], Finding.DIFFERENT), ([0, 1e-6], Finding.DIFFERENT)],
)
def test_each_feature_is_judged_on_its_own_scale(error, finding):
    s = np.array([[1e12, 0], [1e12 + 2000, 2], [1e12 + 9000, 1]])
    assert outcome("Kmean", s, s[[0, 2]], slip=lambda m: m + error)[0] is finding


def path(*stops, shaped=np.atleast_1d):
    """The moves from each stop to the next. The last ends the loop."""
    steps = list(itertools.pairwise(map(shaped, stops)))
    return [Move(*step, is_last=step is steps[-1]) for step in steps]


def kmean_quirk(s, *stops, ported=None):
    moves = path(*stops, shaped=lambda stop: column(*stop))
    return agreement._kmean_quirk(s, s[:2], moves, column(*(ported or stops[-2])))


def test_kmean_is_excused_only_if_each_move_follows_its_rule():
    assert kmean_quirk(S, (0, 2), (0, 8), (1, 11), (1, 11)) is Quirk.STOPPED
    assert kmean_quirk(S, (0, 2), (0, 7), (1, 11), (1, 11)) is None  # not the mean
    assert kmean_quirk(S, (0, 3), (0, 8), (1, 11), (1, 11)) is None  # not the start
    assert kmean_quirk(S, (0, 2), (0, 8), (1, 11)) is None  # it stopped while moving
    assert kmean_quirk(S, (0, 2), (0, 8), (1, 11), (1, 11), ported=(0, 8)) is None


@pytest.mark.parametrize(("move", "quirk"), [(1.5e-13, Quirk.STOPPED), (2.5e-13, None)])
def test_the_last_move_is_within_twice_the_tolerance(move, quirk):
    assert kmean_quirk(S, (0, 2), (0, 8), (1, 11), (1, 11 * (1 + move))) is quirk


def test_kmean_can_part_from_its_twin_at_a_tie():
    """2 is midway between the means 0 and 4."""
    rounded = (0, 4 - SLIGHTLY)
    assert kmean_quirk(column(0, 2, 4, 6), (0, 2), rounded, rounded) is Quirk.ROUNDING


def test_forel_is_excused_only_if_each_move_follows_its_rule():
    """With radius 2, the sphere around the mean of 0 and 2 just reaches 3."""
    s, rounded = column(0, 2, 3, 9), 1 - SLIGHTLY

    def quirk(*paths, ported=None):
        moves = [move for stops in paths for move in path(*stops)]
        return agreement._forel_quirk(s, 2, moves, column(*(ported or [p[-1] for p in paths])))

    parted = [0, rounded, rounded], [3, 3], [9, 9]
    assert quirk(*parted) is Quirk.ROUNDING
    assert quirk(*parted, ported=[rounded, 3, 8]) is None
    assert quirk(*parted[:2]) is None  # a point is left over
    assert quirk([0, rounded, rounded], [3, 4, 4], [9, 9]) is None  # not the mean
    assert quirk([0, 1, 5 / 3, 5 / 3], [9, 9]) is None  # it never left the twin's path


def test_equal_centres_start_from_different_rows():
    assert pairs.rows_of(np.array([[1, 2], [1, 3], [1, 2]]), [[1, 3], [1, 2], [1, 2]]) == [2, 1, 3]


@pytest.mark.parametrize(
    ("tally", "agree"),
    [
        ((9, 9, 7, 2), True),
        ((9, 9, 6, 3), True),
        ((9, 8, 6, 2), False),
        ((9, 8, 7, 2), False),
        ((9, 9, 6, 2), False),
    ],
)
def test_every_recording_must_match_and_be_explained(tally, agree):
    assert recorded.Tally(*tally).agree is agree


def test_the_tally_counts_answers_twins_and_quirks_apart(monkeypatch):
    points = [[0], [2], [10], [12]]
    cases = [
        {"function": "CKO", "k": 2, "points": points, "result": 4},
        {"function": "CKO", "k": 1, "points": points, "result": 56},
        {"function": "CKO", "k": 1, "points": points, "result": 56.001},
        {"function": "Forel", "radius": 20, "points": points, "result": 0},
        {"function": "Kmean", "k": 2, "start": [1, 2], "points": [[5], [5]], "result": 0},
    ]
    monkeypatch.setattr(recorded, "cases", lambda: cases)
    assert recorded.tally() == (5, 2, 3, 2)
    monkeypatch.setattr(recorded, "compare", lambda *_: Outcome("CKO", Finding.DIFFERENT))
    assert recorded.tally() == (5, 2, 0, 0)
