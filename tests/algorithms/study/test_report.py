"""What `apl-cluster analyze` writes and draws, for an analysis that is made by hand."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

from algorithms.study.agreement import Finding, Outcome, Quirk
from algorithms.study.analysis import plots, report
from algorithms.study.analysis.clustering import Analysis
from algorithms.study.analysis.radii import Scan

FIVE = Analysis(
    s=np.array([[0.0, 1], [2, 3], [4, 5], [6, 7], [8, 9]]),
    curve=np.array([80, 10.123456789, 30, 60]),
    split=2,
    cuts_checked=4,
    start=[5, 1],
    kmeans_centres=np.array([[7.0, 8], [2, 3]]),
    kmeans_labels=np.array([2, 2, 2, 1, 1]),
    scan=Scan({0.0: 5, 1.23456: 2, 4.76543: 2, 9.0: 1}, 12, (1.23456, 4.76543), 3.0),
    radius=3.0,
    forel_centres=np.array([[1.0, 2], [6, 7]]),
    forel_labels=np.array([1, 1, 2, 2, 2]),
    outcomes=[Outcome("CKO", Finding.SAME), Outcome("Kmean", Finding.SAME)],
)
NO_RADIUS = replace(
    FIVE,
    scan=Scan({0.0: 5, 1.0: 3, 9.0: 1}, 12, None, None),
    radius=None,
    forel_centres=None,
    forel_labels=None,
)
TROUBLED = replace(
    FIVE,
    outcomes=[
        Outcome("CKO", Finding.DIFFERENT),
        Outcome("Kmean", Finding.INCONCLUSIVE, Quirk.ENDLESS),
        Outcome("Class", Finding.DIFFERENT),
        Outcome("Forel", Finding.SAME),
    ],
)


def paragraphs(analysis=FIVE, **changes):
    text = report.as_text(replace(analysis, **changes))
    return dict(zip(["cut", "kmeans", "forel", "agreement"], text.split("\n\n"), strict=True))


def test_the_text():
    assert report.as_text(FIVE).splitlines() == [
        "CKO: the best cut is after row 2, where CKO is 10.12346",
        "  curve     █▁▃▆  (cuts 1 to 4)",
        "",
        "k-means: 2 clusters, starting from rows 5 1",
        "  sizes     2 3",
        "  labels    2 2 2 1 1",
        "  and cut   they disagree on 1 of 5 rows",
        "",
        "FOREL: radii from 1.235 to 4.765 give 2 centres",
        "  radius    3 (the middle) gives 2 centres",
        "  sizes     2 3",
        "  labels    1 1 2 2 2",
        "",
        "Port and twin agree on CKO, Kmean.",
    ]


def test_a_long_curve_is_drawn_as_the_least_of_each_of_60_parts():
    curve = np.tile([100.0, 100.25], 60)
    curve[-2:] = 100.5
    assert f"  {'▁' * 59}█  (cuts 1 to 120)" in paragraphs(curve=curve)["cut"]
    assert "  ▁▁▁  (cuts 1 to 3)" in paragraphs(curve=np.full(3, 7.0))["cut"]


def test_an_empty_last_cluster_has_its_size():
    assert "sizes     2 3 0\n" in paragraphs(start=[5, 1, 2])["kmeans"]
    assert "sizes     2 3 0\n" in paragraphs(forel_centres=np.eye(3))["forel"]


@pytest.mark.parametrize("radius", [2.5, 7.123456789])
def test_a_radius_that_was_asked_for_and_rows_in_no_sphere(radius):
    changes = {"forel_centres": np.ones((1, 2)), "forel_labels": np.array([1, 0, 1, 0, 1])}
    assert paragraphs(radius=radius, **changes)["forel"].splitlines()[1:] == [
        f"  radius    {radius} (as asked) gives 1 centre",
        "  sizes     3, and 2 in no sphere",
        "  labels    1 0 1 0 1",
    ]


def test_no_radius():
    assert paragraphs(NO_RADIUS)["forel"].splitlines() == [
        "FOREL: no radius gives 2 centres; none of the 3 tried did",
        "  labels    none; pass --radius to choose one",
    ]


def test_what_is_said_of_the_port_and_the_twin():
    assert paragraphs(TROUBLED)["agreement"].splitlines() == [
        "Port and twin DIFFER, and no known quirk explains it: CKO, Class",
        "Inconclusive, as the port gives no answer to hold against the twin's: Kmean",
        f"  Kmean     {Quirk.ENDLESS.value}",
    ]
    outcomes = [Outcome("CKO", Finding.SAME), Outcome("Forel", Finding.SAME, Quirk.SCALAR)]
    assert paragraphs(outcomes=outcomes, cuts_checked=3)["agreement"].splitlines() == [
        "Port and twin agree on CKO, Forel, but for APL's known quirks.",
        f"  Forel     {Quirk.SCALAR.value}",
        "  CKO       the port's curve takes quadratic time, so it was checked at the best cut "
        "and a sample of",
        "            others, 3 of 4",
    ]


def test_a_field_is_folded_after_column_100():
    assert report.field("title", "x" * 86 + " y") == "  title     " + "x" * 86 + " y"
    assert report.field("title", "x" * 87 + " y").endswith("x\n" + " " * 12 + "y")


@pytest.mark.parametrize(
    ("labels", "listed"),
    [
        ([1] * 5 + [2] * 6 + [1] * 7, "1 1 1 1 1 (6⍴2) (7⍴1)"),
        ([1, 2] * 60, "1 2 " * 60),
        ([1, 2] * 60 + [1], "1 2 " * 60 + "… (--labels and --json give them all)"),
    ],
    ids=["runs", "120", "121"],
)
def test_labels_are_shortened(labels, listed):
    text = paragraphs(forel_labels=np.array(labels))["forel"]
    assert text.partition("labels")[2].split() == listed.split()


def test_the_json():
    assert report.as_json(TROUBLED) == {
        "shape": [5, 2],
        "split": 2,
        "least_cko": 10.123456789,
        "cko_curve": [80, 10.123456789, 30, 60],
        "cuts_checked": 4,
        "k": 2,
        "start": [5, 1],
        "kmeans_labels": [2, 2, 2, 1, 1],
        "kmeans_centres": [[7, 8], [2, 3]],
        "disagreement": 1,
        "radius_range": [1.23456, 4.76543],
        "radius": 3,
        "forel_labels": [1, 1, 2, 2, 2],
        "forel_centres": [[1, 2], [6, 7]],
        "outliers": [],
        "agree": False,
        "quirks": [Quirk.ENDLESS.value],
        "unexplained": ["CKO", "Kmean", "Class"],
        "inconclusive": ["Kmean"],
    }


def test_the_labels_file_with_no_names_and_no_radius():
    titles, *rows = csv.reader(report.as_csv(NO_RADIUS, None).decode("utf-8-sig").splitlines())
    assert titles == ["row", "cut", "kmeans", "forel"]
    assert [",".join(row) for row in rows] == ["1,1,2,", "2,1,2,", "3,2,2,", "4,2,1,", "5,2,1,"]


def drawn(name, analysis=FIVE, **changes):
    axes = Figure().subplots()
    plots.PICTURES[name](axes, replace(analysis, **changes))
    return axes


def lines(axes):
    return [line.get_xydata().T.tolist() for line in axes.lines]


def legend(axes):
    assert not axes.get_legend().get_frame_on()
    return [text.get_text() for text in axes.get_legend().get_texts()]


def are_whole(ticks):
    return all(tick == round(tick) for tick in ticks)


def test_the_plot_of_the_cuts():
    axes = drawn("cko.png")
    assert lines(axes) == [[[1, 2, 3, 4], [80, 10.123456789, 30, 60]], [[2], [10.123456789]]]
    assert legend(axes) == ["least, after row 2"]
    assert are_whole(axes.get_xticks())


@pytest.mark.parametrize(("rows", "marker"), [(99, "."), (100, "None"), (101, "None")])
def test_only_a_short_curve_has_dots(rows, marker):
    axes = drawn("cko.png", s=np.ones((rows, 1)), curve=np.ones(rows - 1))
    assert axes.lines[0].get_marker() == marker


def test_the_plot_of_the_labels():
    axes = drawn("labels.png")
    assert dict(zip(legend(axes), lines(axes), strict=True)) == {
        "the cut": [[1, 2, 3, 4, 5], [2, 2, 1, 1, 1]],
        "k-means agrees": [[1, 2, 4, 5], [2, 2, 1, 1]],
        "k-means differs": [[3], [2]],
    }
    assert axes.get_title() == "The cut and k-means disagree on 1 of 5 rows"
    assert [line.get_markersize() for line in axes.lines[1:]] == [4, 6]
    assert axes.get_ylim() == (0.5, 2.5)
    assert are_whole(axes.get_yticks())
    assert len({text.get_window_extent().y0 for text in axes.get_legend().get_texts()}) == 1


def test_the_plot_of_the_labels_has_room_for_every_cluster():
    three = drawn("labels.png", start=[1, 2, 3], kmeans_labels=np.array([1, 1, 2, 3, 2]))
    assert (three.get_ylim(), lines(three)[2]) == ((0.5, 3.5), [[4], [3]])
    assert drawn("labels.png", start=[1], kmeans_labels=np.ones(5, int)).get_ylim() == (0.5, 2.5)


def test_the_plot_of_the_radii():
    axes = drawn("radii.png")
    counts, chosen = lines(axes)
    assert (counts, chosen[0]) == ([[0, 1.23456, 4.76543, 9], [5, 2, 2, 1]], [3, 3])
    (band,) = axes.patches
    assert band.get_alpha() == 0.2
    assert (band.get_x(), band.get_x() + band.get_width()) == pytest.approx((1.23456, 4.76543))
    assert legend(axes) == ["2, from 1.235 to 4.765", "radius 3"]
    assert (axes.get_ylabel(), axes.get_ylim()) == ("centres (counted up to 12)", (0, 12.5))


def test_the_plot_of_the_radii_when_none_will_do():
    axes = drawn("radii.png", NO_RADIUS, scan=Scan({0.0: 3, 9.0: 1}, 3, None, None))
    assert (lines(axes), list(axes.patches), axes.get_legend()) == ([[[0, 9], [3, 1]]], [], None)
    assert are_whole(axes.get_yticks())


def test_the_plot_of_the_rows():
    axes = drawn("spectra.png")
    assert lines(axes) == [[[1, 2], row] for row in [*FIVE.s.tolist(), [7, 8], [2, 3]]]
    assert [line.get_color() for line in axes.lines] == ["C1", "C1", "C1", "C0", "C0", "C0", "C1"]
    assert (axes.get_title(), legend(axes)) == ("Rows by k-means cluster", ["centre 1", "centre 2"])
    assert are_whole(axes.get_xticks())


def test_rows_are_faint_lines_and_centres_bold_ones():
    row, *_, centre = drawn("spectra.png").lines
    assert (row.get_linestyle(), row.get_linewidth(), row.get_alpha()) == ("-", 0.6, 0.35)
    assert (centre.get_linewidth(), centre.get_alpha()) == (2, None)


def test_rows_of_one_feature_are_dots():
    axes = drawn("spectra.png", s=FIVE.s[:, :1], kmeans_centres=FIVE.kmeans_centres[:, :1])
    assert [line.get_marker() for line in axes.lines] == ["o"] * 7
    assert [line.get_markersize() for line in axes.lines] == [6] * 5 + [12] * 2


@pytest.mark.parametrize(
    ("rows", "shown", "note"), [(300, 300, ""), (301, 151, " (one in 2 is drawn)")]
)
def test_at_most_300_rows_are_drawn(rows, shown, note):
    axes = drawn("spectra.png", s=np.ones((rows, 2)), kmeans_labels=np.ones(rows, int))
    assert (len(axes.lines), axes.get_title()) == (shown + 2, "Rows by k-means cluster" + note)


def test_at_most_10_centres_are_named():
    ten, eleven = (
        drawn("spectra.png", start=[1] * k, kmeans_centres=np.ones((k, 2))) for k in (10, 11)
    )
    assert legend(ten) == [f"centre {i}" for i in range(1, 11)]
    assert eleven.get_legend() is None


def test_a_picture_names_its_data_in_the_corner(monkeypatch):
    kept = []
    monkeypatch.setitem(plots.PICTURES, "blank", lambda axes, analysis: kept.append(axes))
    png = plots.picture("blank", FIVE, r"Data: $\no$.csv")  # not to be read as a formula
    assert imread(io.BytesIO(png)).shape[:2] == (504, 960)
    (axes,) = kept
    (corner,) = axes.figure.texts
    assert (corner.get_text(), corner.get_position()[0]) == (r"Data: $\no$.csv", 0.99)
    assert [side for side in axes.spines if axes.spines[side].get_visible()] == ["left", "bottom"]
