"""The six clustering exercises, and `check` from Python."""

import functools
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

from algorithms.study.exercises import checking
from algorithms.study.pairs import BY_APL_NAME
from aplish.teach import check
from aplish.teach.marking.cases import Trial
from aplish.teach.marking.sampling import drawn
from aplish.teach.marking.worker import Answer, Mishap
from aplish.translate import load

DISTANCES = "import numpy as np\ndef far(s, c): return np.linalg.norm(s - c, axis=1)\n"
SOLUTIONS = {
    "CKO": "def cko(s, k): return sum(len(p) * p.var(axis=0).sum() for p in (s[:k], s[k:]))",
    "Class": "def classify(s, centres): return list(np.argmin([far(s, c) for c in centres], 0))",
    "Kmean": """
def kmeans(s, centres):
    while True:
        labels = np.argmin([far(s, c) for c in centres], 0)
        new = [s[labels == i].mean(0) if i in labels else c for i, c in enumerate(centres)]
        if np.array_equal(new, centres): return new
        centres = new""",
    "Forel": """
def forel(s, radius):
    old, c = None, s[0]
    while not np.array_equal(old, c):
        inside = far(s, c) <= radius
        old, c = c, s[inside].mean(0)
    return [c] + ([] if inside.all() else forel(s[~inside], radius))""",
    "fclass": """
def members(s, centres, radius):
    return [np.where(far(s, c) <= radius)[0] for c in centres]""",
    "FClassV": """
def sphere_labels(s, centres, radius):
    inside = np.array([far(s, c) <= radius for c in centres])
    return np.where(inside.any(0), inside.argmax(0), -1)""",
}

shared_exercise = functools.cache(checking.Clustering)  # its inputs are drawn once, as for a class


@pytest.fixture
def submit(cluster, monkeypatch):
    monkeypatch.setattr(checking, "Clustering", shared_exercise)
    monkeypatch.setattr("aplish.teach.marking.exercise.EXAMPLES", 150)

    def submit(name, text, *options):
        Path("mine.py").write_text(DISTANCES + text, "utf-8")
        return cluster("check", name, "mine.py", *options)

    return submit


@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_right_answer_written_differently_passes(name, submit):
    result = submit(name, SOLUTIONS[name])
    assert (result.status, result.out[:10]) == (0, "They agree")
    assert [path.name for path in Path().iterdir()] == ["mine.py"]


@pytest.mark.parametrize(
    ("name", "right", "wrong", "hint"),
    [
        ("Class", "centres], 0)", "centres], 0) + 1", checking.ORIGIN),
        ("fclass", "[0] for", "[0] + 1 for", checking.ORIGIN),
        ("fclass", "<=", "<", checking.STRICT),
        ("FClassV", "<=", "<", checking.STRICT),
        ("FClassV", "c) <=", "c) ** 2 - 1e-12 <=", checking.UNSQUARED),
        ("Forel", "c) <=", "c) ** 2 <=", checking.UNSQUARED),
        ("Forel", "<=", "<", checking.STRICT),
        (
            "FClassV",
            "inside.argmax(0)",
            "len(centres) - 1 - inside[::-1].argmax(0)",
            checking.LAST,
        ),
        ("CKO", "p.var(axis=0)", "((p**2).mean(0) - p.mean(0) ** 2)", checking.OFFSET.hint),
        ("Kmean", "else c for", "else c * 0 for", checking.EMPTIED.hint),
    ],
    ids=lambda text: text[:12],
)
def test_a_classic_slip_gets_its_hint(name, right, wrong, hint, submit):
    result = submit(name, SOLUTIONS[name].replace(right, wrong))
    assert result.status == 1
    assert result.out.endswith(f"Hint: {hint}\n")


@pytest.mark.parametrize("passes", [5, 20])
def test_a_kmeans_that_stops_too_soon_is_wrong(passes, submit):
    port = SOLUTIONS["Kmean"].replace("while True", f"for _ in range({passes})")
    assert submit("Kmean", port + "\n    return centres").out.startswith("They differ. ")


@pytest.mark.parametrize(
    "test", ["abs(new - centres).max() < 1e-4", "(new == centres)[:, 0].all()"]
)
def test_a_kmeans_with_a_careless_test_for_convergence_is_wrong(test, submit):
    port = SOLUTIONS["Kmean"].replace("np.array_equal(new, centres)", test)
    assert submit("Kmean", port).out.startswith("They differ. ")


def test_a_forel_that_stops_too_soon_is_wrong(submit):
    port = SOLUTIONS["Forel"].replace("while not np.array_equal(old, c)", "for _ in range(10)")
    assert submit("Forel", port).out.startswith("They differ. ")


def test_a_centre_that_becomes_nan_keeps_the_ordinary_score(submit):
    port = SOLUTIONS["Kmean"].replace("else c for", "else c * np.nan for")
    out = submit("Kmean", port).out
    assert re.match(r"They agree on all \d+ ordinary inputs.\n.*a cluster that empties", out)
    assert "Yours did not return" in out
    ending = port.replace("equal(new, centres)", "equal(new, centres) or np.isnan(new).any()")
    assert submit("Kmean", ending).status == 0


def test_the_input_shown_is_the_smallest(submit):
    out = submit("fclass", SOLUTIONS["fclass"].replace("<=", "<")).out
    assert re.search(r"s = \[\[\d.0\]\]\n  centres = \[\[\d.0\]\]\n", out)


@pytest.mark.parametrize(
    ("body", "report"),
    [
        ("return 1 / 0", "raised ZeroDivisionError: division by zero (line 4)"),
        ("while True: pass", "did not return within"),
        ("raise SystemExit", "raised SystemExit"),
        ("import os; os._exit(0)", "ended its process"),
        ("return 'one'", "gives    'one'"),
        ("pass", "gives    None"),
        ("return (", "SyntaxError"),
    ],
)
def test_failures_are_reported_plainly(body, report, submit):
    result = submit("Class", f"def classify(s, centres):\n    {body}", "--seconds", 1)
    assert result.status == 1
    assert report in result.out


@pytest.mark.parametrize("name", SOLUTIONS)
def test_the_starter_has_the_listing_and_does_not_pass(name, cluster, submit):
    starter = cluster("exercise", name).out
    assert re.search(rf"# \[0\] .* {name} ", starter)
    assert "NotImplementedError" in submit(name, starter).out


def test_a_teacher_can_check_a_listing_of_their_own():
    apl = load("∇z←gaps v\nz←(1↓v)-¯1↓v\n∇")
    vectors = st.lists(st.integers(-9, 9), min_size=1).map(np.array)
    assert check(apl.gaps, np.diff, vectors)
    assert check(apl.gaps, lambda v: -np.diff(v), vectors).arguments[0].tolist() == [0, 1]


@pytest.mark.parametrize("name", [*SOLUTIONS, "cko_curve"])
def test_the_starter_warns_of_spheres_and_empty_clusters_only_where_they_are(name, cluster):
    result = cluster("exercise", name)
    assert result.status == 0
    assert ("and radius 0" in result.out) == (name in ("Forel", "fclass", "FClassV"))
    assert ("clusters that empty" in result.out) == (name == "Kmean")


def test_cko_may_be_answered_by_either_twin(submit):
    curve = "def cko_curve(s): return [within(s, k) for k in range(1, len(s))]"
    assert submit("CKO", SOLUTIONS["CKO"].replace("cko", "within") + "\n" + curve).status == 0
    neither = submit("cko_curve", SOLUTIONS["Class"])
    assert neither.status == 1
    assert "cko_curve" in neither.out


def column(*numbers):
    return np.array(numbers, float)[:, None]


def exercise(name):
    return checking.Clustering(BY_APL_NAME[name])


# 1 is as near to 0 as to 2. With radius 4, 6 is on the second sphere and 20 is in none.
POINTS, CENTRES = column(0, 1, 5, 6, 9, 20), column(0, 2)
CLASS, SPHERES = (POINTS, CENTRES), (POINTS, CENTRES, 4.0)


def hint(name, *answers):
    """The hint for these arguments and answers. An answer of None is a crash."""
    marking, trials = exercise(name), []
    for arguments, value in answers:
        case = marking.ask(arguments)
        answer = Answer(mishap=Mishap.RAISED) if value is None else Answer(value)
        trials.append(Trial(case, answer, marking.accepts(case, value)))
    return marking.hint(trials)


@pytest.mark.parametrize(
    ("name", "arguments", "answer", "expected"),
    [
        ("Class", CLASS, [0, 0, 1, 1, 1, 1], ""),
        ("Class", CLASS, [1, 1, 2, 2, 2, 2], checking.ORIGIN),
        ("Class", CLASS, [0, 1, 1, 1, 1, 1], checking.LAST),
        ("Class", (POINTS, column(0, 2, 20)), [0, 1, 1, 1, 1, 2], checking.LAST),
        ("Class", CLASS, [1, 0, 1, 1, 1, 1], ""),
        ("Class", CLASS, None, ""),
        ("FClassV", SPHERES, [1, 1, 2, 2, 0, 0], checking.ORIGIN),
        ("FClassV", SPHERES, [1, 1, 2, 2, -1, -1], checking.ORIGIN),
        ("FClassV", SPHERES, [1, 1, 1, 1, -1, -1], checking.LAST),
        ("FClassV", SPHERES, [0, 0, 1, 1], checking.DROPPED),
        ("FClassV", SPHERES, [0, 0, 1, -1, -1, -1], checking.STRICT),
        ("FClassV", SPHERES, [0, 0, -1, -1, -1, -1], checking.UNSQUARED),
        ("FClassV", SPHERES, [0, 0, 0, 0, 0, -1], checking.SQUARED),
        ("FClassV", SPHERES, [0, 0, 0, 0, 0, 0], ""),
        ("fclass", SPHERES, [[1, 2], [1, 2, 3, 4]], checking.ORIGIN),
        ("fclass", (POINTS, CENTRES, 3.0), [[0, 1, 2, 3, 4]] * 2, checking.SQUARED),
        ("fclass", (POINTS, CENTRES, 0.5), [[1], []], checking.ORIGIN),
        ("fclass", (POINTS, CENTRES, 1.0), [[1, 2], [2]], checking.ORIGIN),
        ("Forel", (POINTS, 100.0), [[41 / 6 + 1]], ""),
        ("CKO", (column(0, 2, 10, 12), 2), 5, ""),
    ],
)
def test_a_hint_is_given_for_its_slip_and_for_no_other(name, arguments, answer, expected):
    assert hint(name, (arguments, answer)) == expected


def test_a_hint_must_fit_every_answer_but_the_crashes():
    from_1 = CLASS, [1, 1, 2, 2, 2, 2]
    assert hint("Class", from_1, (CLASS, None)) == checking.ORIGIN
    assert hint("Class", from_1, (CLASS, [0, 0, 1, 1, 1, 1])) == ""


def test_failing_only_at_radius_0_is_a_strict_inequality():
    right, at_0 = (SPHERES, [0, 0, 1, 1, -1, -1]), ((POINTS, CENTRES, 0.0), None)
    assert hint("FClassV", right, at_0) == checking.STRICT
    assert hint("FClassV", (SPHERES, None), at_0) == ""
    assert hint("FClassV", (SPHERES, [1, 1, 2, 2, 0, 0]), (at_0[0], [7] * 6)) == checking.ORIGIN


def test_both_grids_and_clouds_are_tried():
    tables = [drawn(strategy, 1)[0][0] for strategy in exercise("Class").strategies]
    assert [(s == s.round()).all() for s in tables] == [True, False]


@pytest.mark.parametrize(("far", "hardship"), [(1e6, None), (-1e6 - 1, checking.OFFSET)])
def test_a_table_beyond_a_million_is_hard(far, hardship):
    assert exercise("Class").ask((column(0, far), CENTRES)).hardship == hardship


def test_an_emptied_cluster_may_stay_put_or_go_to_1():
    marking = exercise("Kmean")
    assert marking.ask((POINTS, POINTS[:2])).hardship is None
    case = marking.ask((column(5, 5), column(5, 5)))
    assert case.hardship == checking.EMPTIED
    assert [marking.accepts(case, column(5, x)) for x in (5, 1, 0)] == [True, True, False]


def test_a_cko_far_from_0_gets_no_wider_tolerance():
    marking = exercise("CKO")
    case = marking.ask((1e9 + column(0, 2, 10, 12), 2))
    assert [marking.accepts(case, x) for x in (4, [4], 4 + 1e-6)] == [True, True, False]
