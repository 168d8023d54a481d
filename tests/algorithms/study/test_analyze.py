import csv
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from algorithms import idiomatic, kmean, tuned
from algorithms.study.analysis import clustering
from tests.algorithms.rounding import FOREL_CYCLES, KMEAN_CYCLES, TIMESTAMPS
from tests.support import CLUSTER

SEVEN = [[0, 0], [1, 0], [0, 1], [10, 10], [11, 10], [10, 11], [30, 30]]


@pytest.fixture
def analyze(cluster):
    def analyze(s, *options, status=0):
        np.save("s.npy", np.array(s))
        result = cluster("analyze", "s.npy", "--json", *options)
        assert result.status == status, result.err
        return json.loads(result.out)

    return analyze


def test_the_whole_study(analyze):
    result = analyze(SEVEN, "--start", "7,1")
    assert (result["shape"], result["split"], result["agree"]) == ([7, 2], 6, True)
    assert result["least_cko"] == pytest.approx(302 + 2 / 3)
    assert (result["kmeans_labels"], result["disagreement"]) == ([2] * 6 + [1], 0)
    low, high = result["radius_range"]
    assert result["radius"] == pytest.approx((low + high) / 2, rel=1e-3)
    counts = [len(idiomatic.forel(SEVEN, r)) for r in (low - 0.01, low, high, high + 0.01)]
    assert counts == [3, 2, 2, 1]


def test_the_same_options_give_the_same_output(analyze):
    starts = [analyze(SEVEN, *seed)["start"] for seed in ([], [], ["--seed", 99999], ["--seed", 0])]
    assert starts[0] == starts[1] == starts[3] != starts[2]


def test_no_radius_may_give_k_centres(analyze, cluster):
    result = analyze(np.eye(3))
    assert result["radius_range"] is result["forel_labels"] is None
    assert "no radius gives 2 centres" in cluster("analyze", "s.npy").out


def test_a_narrow_range_is_found_beside_an_outlier(analyze):
    assert analyze([*SEVEN, [1e6, 0]], "--k", 4)["forel_labels"] == [1, 1, 1, 2, 2, 2, 3, 4]


@pytest.mark.parametrize(
    "s", [np.full((9, 3), 0.1), np.zeros((3, 2)), [[1, 2], [3, 4]], [1, 2, 9.5]]
)
@pytest.mark.parametrize("options", [[], ["--k", 1], ["--radius", 0]])
def test_constant_data_two_rows_and_one_column(s, options, analyze):
    result = analyze(s, *options)
    assert result["agree"]
    assert len(result["kmeans_labels"]) == len(s)


@pytest.mark.parametrize(
    ("s", "options", "quirk"),
    [
        (np.full((3, 2), 5), [], "emptied cluster"),
        (SEVEN, ["--radius", 100], "one cluster"),
        (np.arange(12)[:, None] ** 2 + 1e15, ["--start", "1,2"], "tolerance"),
    ],
)
def test_quirks_are_named(s, options, quirk, analyze):
    assert any(name.startswith(quirk) for name in analyze(s, *options)["quirks"])


@pytest.mark.parametrize("seed", range(30))
def test_ties_in_decimals_far_from_0_are_no_false_alarm(seed, analyze):
    random = np.random.default_rng(seed)
    s = random.integers(0, 6, (12, 1 + seed % 2)) / 10 + [0, 100, 1e4, 1e9, 1e12][seed % 5]
    assert analyze(s, "--k", 3, "--radius", random.integers(0, 4) / 10)["agree"]


@pytest.mark.parametrize("twin", ["cko_curve", "kmeans", "classify", "sphere_labels"])
def test_a_wrong_twin_is_exit_1(twin, analyze, monkeypatch):
    right = getattr(tuned, twin)
    monkeypatch.setattr(tuned, twin, lambda *arguments: right(*arguments)[::-1])
    assert not analyze(SEVEN, "--start", "1,7", status=1)["agree"]


QUIRKY = [
    (TIMESTAMPS, []),
    (np.array([[5, 5], [5, 5], [5, 5], [9, 9]]), ["--start", "1,2"]),
    (np.arange(12)[:, None] ** 2 + 1e15, ["--start", "1,2"]),
]


@pytest.mark.parametrize(("s", "options"), QUIRKY)
@pytest.mark.parametrize("slip", [lambda m: m + 1000, lambda m: m[::-1]])
def test_a_quirk_does_not_excuse_a_wrong_twin(s, options, slip, analyze, monkeypatch):
    assert analyze(s, *options)["agree"]
    right = tuned.kmeans
    monkeypatch.setattr(tuned, "kmeans", lambda *arguments: slip(right(*arguments)))
    assert analyze(s, *options, status=1)["unexplained"] == ["Kmean"]


@pytest.mark.parametrize(("s", "options"), QUIRKY)
def test_a_quirk_does_not_excuse_a_wrong_port(s, options, analyze, monkeypatch):
    right = kmean.disclose
    monkeypatch.setattr(kmean, "disclose", lambda x: right(x) + 1000)
    assert analyze(s, *options, status=1)["unexplained"] == ["Kmean"]


@pytest.mark.parametrize(
    ("s", "options", "function"),
    [
        (KMEAN_CYCLES, ["--start", "1,10", "--radius", 1], "Kmean"),
        (FOREL_CYCLES, ["--radius", 30], "Forel"),
    ],
)
def test_a_run_that_never_ends_is_named_and_is_no_agreement(s, options, function, analyze):
    result = analyze(s, *options, status=1)
    assert result["inconclusive"] == result["unexplained"] == [function]
    assert any(quirk.startswith("endless") for quirk in result["quirks"])


def test_long_runs_are_shortened_and_outliers_are_called_so(analyze, cluster):
    assert analyze([*np.arange(30) / 30, 50])["outliers"] == [31]
    out = cluster("analyze", "s.npy").out
    assert "labels    (30⍴1) 2\n" in out
    assert "only splits off 1 row (31)" in out
    assert analyze([0, 1, 2, 50, 51])["outliers"] == []


def test_a_long_curve_is_sampled_and_says_so(analyze, cluster, monkeypatch):
    monkeypatch.setattr(clustering, "CUT_BUDGET", 1)
    assert analyze(np.arange(200.0))["cuts_checked"] <= clustering.SAMPLED_CUTS + 3
    assert "a sample of" in cluster("analyze", "s.npy").out


@pytest.mark.parametrize(
    "options",
    ["--k 0", "--k 8", "--k x", "--start 1,1", "--start 1,9", "--k 3 --start 1,2",
     "--radius -1", "--radius nan", "--columns 9", "--rows 1",
     "--labels s.csv", "--labels no/where.csv", "--what"],
)  # fmt: skip
def test_bad_input_is_one_line_and_exit_2(options, cluster):
    np.savetxt("s.csv", SEVEN, delimiter=",")
    before = Path("s.csv").read_text()
    result = cluster("analyze", "s.csv", *options.split())
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert Path("s.csv").read_text() == before


def test_labels_keep_names_as_text(cluster):
    names = ["=1+1", "@x", "норма;=2", 'a "b"']
    with open("s.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(zip(names, [0, 1, 10, 11], strict=True))
    assert cluster("analyze", "s.csv", "--start", "1,3", "--labels", "out.csv").status == 0
    assert list(csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines())) == [
        ["row", "name", "cut", "kmeans", "forel"],
        ["1", "'=1+1", "1", "1", "1"],
        ["2", "'@x", "1", "1", "1"],
        ["3", "норма;=2", "2", "2", "2"],
        ["4", 'a "b"', "2", "2", "2"],
    ]


def test_an_interrupt_leaves_the_old_file_and_no_other(cluster, monkeypatch):
    def interrupt(*paths):
        raise KeyboardInterrupt

    Path("out.csv").write_text("old")
    monkeypatch.setattr(os, "replace", interrupt)
    result = cluster("analyze", "--labels", "out.csv")
    assert (result.status, result.err) == (130, "")
    assert (os.listdir(), Path("out.csv").read_text()) == (["out.csv"], "old")


def test_an_input_is_not_overwritten_under_another_name(cluster):
    np.savetxt("s.csv", SEVEN)
    os.mkdir("plots")
    os.link("s.csv", "plots/cko.png")
    assert "is an input" in cluster("analyze", "s.csv", "--plots", "plots").err


def test_standard_input_and_no_progress_bar_off_a_terminal():
    result = subprocess.run([*CLUSTER, "analyze", "-"], input=b"1\n2\n9\n", capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    assert "Read 3 rows × 1 column from standard input" in result.stdout.decode()


def test_plots(cluster):
    assert cluster("analyze", "--plots", "out").status == 0
    assert sorted(os.listdir("out")) == ["cko.png", "labels.png", "radii.png", "spectra.png"]
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in Path("out").iterdir())
