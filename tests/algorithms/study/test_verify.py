import functools
import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest

from algorithms import idiomatic
from algorithms.study.audit import handout, judging, recorded, stand_in
from algorithms.study.audit.verify import Verification
from aplish.teach.transcripts import Claim

TESTS = Path(__file__).parent
shared_tally = functools.cache(recorded.tally)  # it does not depend on the table


@pytest.fixture
def verify(cluster, monkeypatch):
    monkeypatch.setattr(recorded, "tally", shared_tally)

    def verify(s=None):
        if s is not None:
            np.savetxt("s.txt", s)
        result = cluster("verify", *["s.txt"] * (s is not None), "--json")
        report = json.loads(result.out)
        return result.status, report, {claim["apl"]: claim for claim in report["claims"]}

    return verify


def verdicts(report, basis):
    return {claim["verdict"] for claim in report["claims"] if claim["basis"] == basis}


def test_without_data(verify):
    status, report, claims = verify()
    assert status == 0
    assert {apl: c["verdict"] for apl, c in claims.items() if c["basis"] == "printed output"} == {
        "⍴ck": "contradicted",
        "+/1 2∘.=ck": "confirmed",
        "c≡ck": "confirmed",
        "+/c≠ck": "confirmed",
        "80 FClass (⊂[2]s)f": "undecided",
        "cf←80 FClass (⊂[2]s)f": "contradicted",
        "↑⍴⊃⍕¨cf": "undecided",
    }
    waiting = [claim for claim in claims.values() if claim["verdict"] == "needs-data"]
    assert len(waiting) == 8
    assert all(c["computed"] == c["printed"] and "constructed" in c["basis"] for c in waiting)
    assert [(f["printed_gives"], f["repaired_gives"]) for f in report["faults"]] == [
        ("(1 2)(1 2 3 4)", "(1 2)(3 4)"),
        ("VALUE ERROR", "1 1 2 2"),
        ("LENGTH ERROR", "1 1 3 3"),
    ]
    in_apl2 = [f["printed_gives_in_apl2"] for f in report["faults"]]
    assert in_apl2 == ["(1 2)(1 2 3 4)", "VALUE ERROR", "DOMAIN ERROR"]
    assert report["recorded"]["match_gnu_apl"] == 599
    assert {claim["line"] for claim in claims.values()} == {None}


def test_verdicts_are_computed(monkeypatch):
    monkeypatch.setattr(handout, "SESSION", handout.SESSION.replace("24 35", "25 34"))
    assert [c.verdict for c in judging.from_print() if c.printed == [25, 34]] == ["contradicted"]


def test_every_radius_of_the_prose_is_tried(monkeypatch):
    monkeypatch.setattr(handout, "RADII_WITH_TWO_CENTRES", range(37, 56))
    claims = judging.from_data(stand_in.matrix(), constructed=False)
    (claim,) = (claim for claim in claims if claim.verdict != "confirmed")
    assert (claim.verdict, claim.computed) == ("contradicted", [4] + [2] * 18)
    assert claim.note.endswith("not at 37")


def test_a_wrong_port_fails_the_audit(verify, monkeypatch):
    monkeypatch.setattr(recorded, "CKO", lambda k, x: 0)
    monkeypatch.setattr(recorded, "tally", shared_tally.__wrapped__)
    status, report, _ = verify()
    assert (status, report["agree"]) == (1, False)


@pytest.mark.parametrize("decimals", [3, 2, 0])
def test_the_stand_in_confirms_nothing_however_it_is_saved(decimals, verify):
    status, report, _ = verify(stand_in.matrix().round(decimals))
    assert (status, report["constructed"]) == (0, True)
    assert verdicts(report, "constructed stand-in") == {"needs-data"}


def test_data_that_fits_is_confirmed(verify):
    status, report, claims = verify(stand_in.matrix()[:, ::-1] + 100)
    assert (status, verdicts(report, "data")) == (0, {"confirmed"})
    assert claims["⊃⍕¨cf"]["note"] == "by the repaired fclass; f from radius 45 fits, 55 does not"


def test_data_that_does_not_fit_is_contradicted(verify):
    """These points are about 20 apart, so one sphere holds them all."""
    s = np.random.default_rng(0).normal(size=handout.SHAPE)
    status, report, claims = verify(s)
    assert (status, verdicts(report, "data")) == (1, {"contradicted"})
    assert claims["⍴f←40 Forel ⊂[2]s"]["note"] == "one centre, a scalar"
    assert claims["ck⍳⌊/ck"]["note"] == ""
    assert claims["≢¨(37+⍳18)Forel¨⊂⊂[2]s"]["note"].endswith(str(list(range(38, 56)))[1:-1])
    assert claims["⊃⍕¨cf"]["note"].endswith("45 does not, 55 does not")

    starts = list(itertools.combinations(range(59), 2))[::100]
    labels = claims["+ck←m Class ⊂[2]s"]
    missed, i, j = map(int, re.findall(r"\d+", labels["note"]))
    assert (
        labels["note"] == f"no start gives them; {missed} differ from starting points {i} and {j}"
    )
    assert missed == misses(s, i - 1, j - 1) <= min(misses(s, *start) for start in starts)


def misses(s, i, j):
    """How many of the printed labels k-means misses, from rows that count from 0."""
    return sum(idiomatic.classify(s, idiomatic.kmeans(s, s[[i, j]])) + 1 != handout.LABELS)


@pytest.mark.parametrize(
    ("points", "labels", "start"),
    [
        ([0, 1, 10, 11], [1, 1, 2, 2], [1, 2]),
        ([0, 1, 10, 11], [2, 2, 1, 1], [2, 1]),
        ([0, 1, 10, 11, 12], [2, 2, 1, 1, 2], [2, 1]),
        # The first pair misses by one, and a later one does not.
        ([0, 1, 6, 10], [1, 1, 1, 2], [3, 4]),
        ([0, 1, 6, 10], [2, 2, 2, 1], [4, 3]),
    ],
)
def test_the_start_that_comes_nearest_the_labels(points, labels, start, monkeypatch):
    monkeypatch.setattr(handout, "LABELS", labels)
    assert judging.nearest_start(np.array(points, float)[:, None]) == start


def test_the_last_row_may_come_from_either_radius(monkeypatch):
    """Scaled so, the stand-in has at radius 55 the centres that it had at 45."""
    monkeypatch.setattr(judging, "SPHERES", judging.SPHERES.replace("80", str(80 * 55 / 45)))
    claim = judging._of_the_last_row(stand_in.matrix() * 55 / 45)
    assert claim.verdict == "confirmed"
    assert claim.note.endswith("55 fits")


@pytest.mark.parametrize(("count", "cuts"), [(0, [1]), (1, [2]), (2, [3]), (57, [58]), (58, [])])
def test_every_cut_is_tried_against_the_labels(count, cuts, monkeypatch):
    monkeypatch.setattr(handout, "LABELS", [1] + [2] * 58)
    assert judging._cuts_that_miss(count) == cuts


def test_the_handouts_numbers():
    assert (handout.SPLIT, handout.OUTSIDE_SPHERE, len(handout.LABELS)) == (34, [44, 54, 57], 59)


def test_the_screen(cluster, monkeypatch):
    monkeypatch.setattr(recorded, "tally", shared_tally)
    result = cluster("verify")
    assert (result.status, result.out) == (0, (TESTS / "verify_screen.txt").read_text("utf-8"))


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (None, "None"),
        ([], "⍳0"),
        ([1, 2, 3, 4, 5, 6], "1 2 3 4 5 6"),
        ([1, 2, 3, 4, 5], "1 2 3 4 5"),
        ([1, 2, 3, 4, 5, 6, 6], "1 2 3 4 5 6…"),
        ([2, 3, 4, 5, 6, 7, 8], "not 1,9-59"),
        (list(range(1, 60)), "all rows"),
    ],
)
def test_a_value_is_shortened_to_fit_its_column(value, shown):
    claim = Claim("apl", 1, value, "confirmed", "data", "note")
    lines = Verification(False, [], [claim], [], recorded.Tally(9, 9, 7, 2)).as_text().split("\n")
    assert lines[2:4] == [
        "Decided by your data      printed       ours          verdict",
        f"  apl                     1             {shown:13} confirmed    note",
    ]


def test_the_screen_counts_what_differs():
    text = Verification(False, [], [], [], recorded.Tally(20, 19, 7, 3)).as_text()
    assert text.split("\n")[-2:] == [
        "The port gives 19 of 20 answers recorded from GNU APL 2.0.",
        "Its twins agree on 7 of those inputs, and 3 show a known quirk; 10 DIFFER.",
    ]


@pytest.mark.parametrize(
    ("decimals", "shift", "is_it"),
    [(0, 1, False), (1, 0, True), (1, 0.1, False), (3, 0.005, True), (3, -0.006, False)],
)
def test_the_stand_in_is_known_to_half_its_last_decimal(decimals, shift, is_it):
    s = stand_in.matrix().round(decimals)
    s[5, 7] += shift * np.sign(s[5, 7] - stand_in.matrix()[5, 7] or 1)
    assert stand_in.is_stand_in(s) is is_it


def test_another_shape_is_not_the_stand_in():
    s = stand_in.matrix()
    assert not any(map(stand_in.is_stand_in, (s[1:], s.T)))


@pytest.mark.parametrize(
    ("shape", "advice"),
    [((3, 4), ""), ((60, 70), ""), ((300, 2), ""), ((200, 59), ", or add --transpose")],
)
def test_another_shape_is_pointed_to_analyze(shape, advice, cluster):
    np.save("s.npy", np.random.default_rng(0).normal(size=shape))
    result = cluster("verify", "s.npy")
    assert result.status == 2
    assert result.err.endswith("is {}×{}; use `apl-cluster analyze`{}\n".format(*shape, advice))


def test_the_stand_in_is_what_its_generator_gives(cluster):
    assert abs(stand_in.construct(stand_in.SEED) - stand_in.matrix()).max() < 0.0011
    assert np.mean(stand_in.construct(stand_in.SEED) == stand_in.matrix()) > 0.999
    assert judging.nearest_start(stand_in.matrix()) == stand_in.START
    printed = cluster("stand-in")
    assert (printed.status, printed.out) == (0, stand_in.text())
    assert printed.out.startswith(f"# A constructed stand-in for s. {stand_in.CAVEAT}\n")
