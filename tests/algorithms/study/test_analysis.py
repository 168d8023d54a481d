"""The steps of `analyze`, and the options of `apl-cluster`, at their edges."""

import importlib.util
import json
import os
from dataclasses import FrozenInstanceError, replace
from pathlib import Path

import numpy as np
import pytest

from algorithms.study import lesson
from algorithms.study.analysis import clustering, plots, radii
from algorithms.study.analysis.clustering import analyze, starting_rows
from algorithms.study.audit import stand_in, verify
from aplish.translate import evaluate

from .test_report import FIVE

FOUR = np.array([[0.0], [2], [10], [12]])


@pytest.fixture(autouse=True)
def few_radii(monkeypatch):
    monkeypatch.setattr(radii, "MANY_ROWS", 0)


def test_a_small_study_by_hand():
    found = analyze(FOUR, start=[4, 1], radius=2)
    assert found.curve == pytest.approx([56, 4, 56])
    assert (found.split, found.cuts_checked) == (2, 3)
    assert found.cut_labels.tolist() == found.forel_labels.tolist() == [1, 1, 2, 2]
    assert found.kmeans_labels.tolist() == [2, 2, 1, 1]
    assert found.kmeans_centres.tolist() == found.forel_centres.tolist()[::-1] == [[11], [1]]
    assert [o.function for o in found.outcomes] == [
        "CKO", "Kmean", "Class", "Forel", "fclass", "FClassV"
    ]  # fmt: skip
    with pytest.raises(FrozenInstanceError):
        found.split = 1


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
@pytest.mark.parametrize(("last", "split"), [(2, 1), (2 + 1e-14, 1), (2 + 1e-11, 2)])
def test_the_first_of_two_cuts_that_tie_within_the_tolerance_is_best(last, split, scale):
    assert analyze(np.array([[0], [1], [last]]) * scale).split == split


@pytest.mark.parametrize(
    ("labels", "split", "pairing", "disagreement"),
    [
        ("1122", 2, (1, 2), 0),
        ("2221", 2, (2, 1), 1),
        ("1111", 3, (1, 2), 1),
        ("1111", 1, (2, 1), 1),
        ("331222", 3, (3, 2), 1),
        ("222133", 3, (2, 3), 1),
        # Both sides have most of one cluster, and one of them must take its second.
        ("333221" + "33331", 6, (2, 3), 5),
        ("33331" + "333221", 5, (3, 2), 5),
        ("111112" + "11", 6, (1, 2), 3),
        ("11122" + "11111122", 5, (2, 1), 5),
    ],
)
def test_each_side_of_the_cut_is_paired_with_a_cluster(labels, split, pairing, disagreement):
    labels = np.array(list(labels), int)
    start = [1] * labels.max()
    found = replace(FIVE, s=labels[:, None], kmeans_labels=labels, split=split, start=start)
    assert (found.pairing, found.disagreement) == (pairing, disagreement)


@pytest.mark.parametrize(
    ("labels", "outliers"),
    [
        ([2] + [1] * 9, [1]),
        ([2] + [1] * 8, []),
        ([2] * 5 + [1] + [2] * 13 + [3], [6, 20]),
        ([1] * 19 + [0], []),
    ],
)
def test_outliers_are_at_most_a_tenth_of_the_rows(labels, outliers):
    found = replace(FIVE, s=np.ones((len(labels), 1)), forel_labels=np.array(labels))
    assert found.outliers == outliers


@pytest.mark.parametrize(("seed", "link"), [(5, 5), (0, 16807), (2**31 + 4, 5), (-1, 2**31 - 2)])
def test_the_random_start_is_apls_deal(seed, link):
    dealt = evaluate(f"⎕RL←{link} ⋄ 3?1000")
    assert starting_rows(1000, 3, None, seed) == np.asarray(dealt).tolist()


def test_the_default_start_is_that_of_a_clear_workspace():
    assert clustering.DEFAULT_SEED == int(evaluate("⎕RL"))
    assert analyze(FOUR).start == np.asarray(evaluate("2?4")).tolist()


@pytest.mark.parametrize("start", [[1], [3], [3, 1, 2]])
def test_a_start_gives_k(start):
    assert starting_rows(3, None, start, 1) == starting_rows(3, len(start), start, 1) == start


@pytest.mark.parametrize(
    ("k", "start", "complaint"),
    [
        (0, None, "--k must be from 1 to the number of rows, 3"),
        (4, None, "--k must be from 1 to the number of rows, 3"),
        *(
            (2, start, "--start must name 2 different rows from 1 to 3")
            for start in ([1], [1, 2, 3], [1, 2, 2], [2, 2], [0, 1], [1, 4])
        ),
    ],
)
def test_a_bad_start_is_refused(k, start, complaint):
    with pytest.raises(ValueError, match=complaint):
        starting_rows(3, k, start, 1)


def test_k_may_be_large_up_to_a_limit(monkeypatch):
    monkeypatch.setattr(clustering, "MAX_NUMBERS", 300 * 400)
    start = list(range(1, 301))
    assert starting_rows(400, 300, start, 1) == start
    with pytest.raises(ValueError, match="over the limit of 120,000"):
        starting_rows(401, 300, start, 1)


@pytest.mark.parametrize("radius", [-0.5, 1e150, 2e150])
def test_a_radius_out_of_range_is_refused(radius):
    with pytest.raises(ValueError, match="--radius must be"):
        analyze(FOUR, radius=radius)


def test_one_row_is_refused():
    with pytest.raises(ValueError, match="at least 2 rows"):
        analyze(FOUR.T)


def test_the_spheres_are_limited(monkeypatch):
    monkeypatch.setattr(clustering, "MAX_CALLS", 3)
    assert len(analyze(FOUR[:3], radius=1).forel_centres) == 3
    with pytest.raises(ValueError, match="radius 1 gives over 3 clusters"):
        analyze(FOUR, radius=1)


@pytest.mark.parametrize(
    ("shape", "is_sampled"),
    [((3001, 1), False), ((3002, 1), True), ((1000, 1001), False), ((1000, 1002), True)],
)
def test_every_cut_is_checked_if_that_is_quick(shape, is_sampled):
    cuts = clustering._cuts_to_check(np.empty(shape), 1)
    assert len(cuts) == (50 + 1 if is_sampled else shape[0] - 1)


@pytest.mark.parametrize(
    ("split", "near"),
    [(1, [2]), (150, [149, 150, 151]), (155, [154, 155, 156]), (4901, [4900])],
)
def test_a_sample_of_cuts_is_even_and_takes_in_the_best_and_its_neighbours(split, near):
    cuts = clustering._cuts_to_check(np.empty((4902, 1)), split)
    assert cuts == sorted([*range(1, 4902, 100), *near])


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ("", "3 1"),
        ("--k 2", "3 1"),
        ("--start 9,4", "9 4"),
        ("--k 1", "1?59"),
        ("--k 3", "3?59"),
        ("--seed 77", "⎕RL←77 ⋄ 2?59"),
    ],
)
def test_the_stand_in_starts_where_the_handout_did_unless_told(options, start, cluster):
    found = json.loads(cluster("analyze", "--json", *options.split()).out)
    assert found["start"] == np.asarray(evaluate(start)).tolist()
    assert found["source"] == "the constructed stand-in, not the handout's data"
    assert found["constructed"]


def test_a_file_is_named_and_its_row_numbers_are_set_aside(cluster):
    rows = [f"{i},{x}" for i, x in enumerate([0, 2.5, 1, 9, 12, 10, 11, 3], 1)]
    Path("é.csv").write_text("\n".join(["row,x", *rows]))
    out = cluster("analyze", "é.csv", "--json").out
    assert out.startswith('{"source": "é.csv", "constructed": false, "set_aside": [')
    assert json.loads(out)["shape"] == [8, 1]


def test_the_stand_in_is_announced_however_it_arrives(cluster):
    Path("mine.csv").write_text(stand_in.text(), "utf-8")
    built_in, saved = (
        cluster("analyze", *file).out.split("\n\n")[0] for file in ([], ["mine.csv"])
    )
    assert built_in.endswith(f"from the constructed stand-in.\n{stand_in.CAVEAT}")
    assert saved.endswith(f"\nThis is the constructed stand-in.\n{stand_in.CAVEAT}")
    assert "mine.csv" in saved


@pytest.mark.parametrize("name", ["+a.npy", "a.npy"])
def test_each_picture_is_drawn_into_a_folder_that_may_exist(name, cluster, monkeypatch):
    monkeypatch.setattr(plots, "picture", lambda name, _, source: f"{name} {source}".encode())
    os.mkdir("out")
    np.save(f"out/{name}", FOUR)
    np.save(name, FOUR)
    for path in (name, f"out/{name}"):
        assert cluster("analyze", path, "--plots", "out").status == 0
        assert Path("out/radii.png").read_text() == f"radii.png Data: {name}"


def test_verify_draws_the_start_that_gives_the_printed_labels(cluster, monkeypatch):
    passed = verify.Verification(True, [], [], [], verify.recorded.Tally(1, 1, 1, 0))
    monkeypatch.setattr(verify, "verify", lambda s: passed)
    monkeypatch.setattr(plots, "picture", lambda name, found, source: str(found.start).encode())
    assert cluster("verify", "--plots", "out").status == 0
    assert [path.read_text() for path in Path("out").iterdir()] == ["[3, 1]"] * 4


def test_the_lesson_is_written_with_its_title(cluster, monkeypatch):
    monkeypatch.setattr(lesson, "page", lambda title: f"<title>{title}</title>")
    assert cluster("lesson", "-o", "six.html").status == 0
    assert Path("six.html").read_text() == "<title>From APL to Python</title>"


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "COMMAND"),
        (["analyze", "--transpose"], "need a file to read"),
        (["analyze", "--start", ""], "invalid rows value"),
        (["exercise", "Kmeans"], "'Kmeans' is not one of CKO, Kmean, Class"),
    ],
)
def test_a_mistaken_command_is_told_why(words, complaint, cluster):
    result = cluster(*words)
    assert result.status == 2
    assert complaint in result.err


def test_check_says_what_to_install(cluster, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert "pip install hypothesis" in cluster("check", "CKO", "mine.py").err
