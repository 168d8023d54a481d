"""Everything that GNU APL was asked, asked again in each way of computing (see `tiers`)."""

import json
from collections import defaultdict

import pytest

from algorithms.study.audit import recorded as listings
from algorithms.study.audit.recorded import matches
from algorithms.study.listings import listing
from aplish import NO_VALUE, APLError, array, stacked_deal, system, to_json
from aplish.translate import to_python

from .support import outcome, recorded, value_of
from .tiers import TIERS, computing_by, evaluate_by, workspace_for

# Where we differ from the recording, with APL that gives our answer. docs/arrays.md says why.
EXCEPTIONS = {
    "(0 2⍴⊂(1⍴'d'))∊(2 1⍴(1⍴'c') (1⍴'a'))": "0 2⍴0",
    "(0⍴⊂(('c') ('dd')))∊(2 2⍴(1⍴'c') (1⍴'a') (1⍴'a') (1⍴'b'))": "⍳0",
    "(0⍴⊂(2 3⍴'baaccb'))∊(3 2⍴('bbb') ('adb') ('bdb') ('bbb'))": "⍳0",
    "⌈/[2](2 0⍴3)": "2⍴¯1.7976931348623157E308",
    "⌈/⍴⍴¨⊂[1](1⍴3)": "¯1.7976931348623157E308",
    "⌈\\[1](2 0 0⍴⊂(¯1.25 7.0 ¯0.75))": "2 0 0⍴⊂0 0 0",
    "⌈\\[1](2 0⍴⊂(7 6 3))": "2 0⍴⊂0 0 0",
    "(1 2⍴(2 1⍴2 2) (2 1⍴3 2))⍳¨(1 2⍴1 1)": "(2 1⍴2)⍳1",
}
TOPICS = defaultdict(list)
for case in recorded("expressions"):
    TOPICS[case["topic"]].append(case)
PROGRAMS = recorded("programs") + recorded("more_programs")


@pytest.fixture(params=TIERS)
def tier(request):
    return request.param


@pytest.mark.parametrize("topic", TOPICS)
def test_expressions(topic, tier):
    for case in TOPICS[topic]:
        apl = case["apl"]
        wanted = value_of(EXCEPTIONS[apl]) if apl in EXCEPTIONS else case["result"]
        assert matches(outcome(evaluate_by, tier, apl), wanted), apl


def test_expressions_at_origin_0(tier):
    with system(IO=0):
        for case in recorded("origin_0"):
            assert matches(outcome(evaluate_by, tier, case["apl"]), case["result"]), case["apl"]


def test_the_exceptions_are_few_and_all_needed():
    results = {case["apl"]: case["result"] for cases in TOPICS.values() for case in cases}
    assert len(EXCEPTIONS) <= 0.005 * len(results)
    assert not any(matches(value_of(apl), results[apl]) for apl in EXCEPTIONS)


@pytest.mark.parametrize("case", PROGRAMS, ids=lambda case: case["topic"])
def test_programs(case, tier):
    assert matches(outcome(evaluate_by, tier, f"{case['setup']}\n{case['apl']}"), case["result"])


def test_programs_as_plain_python_modules():
    """The text must be right by itself, evaluated from the left as Python does."""
    for case in PROGRAMS:
        if "error" not in str(case["result"]):
            namespace = {}
            with system(IO=1):
                exec(to_python(f"{case['setup']}\nanswer←{case['apl']}"), namespace)
            assert matches(to_json(namespace["answer"]), case["result"]), case["topic"]


@pytest.mark.parametrize("tier", ["definitions", "accelerators"])
def test_the_port_gives_every_recorded_answer(tier):
    cases = list(listings.cases())
    assert len(cases) == 599
    with computing_by(tier):
        for case in cases:
            assert matches(outcome(listings.ported, case), case["result"]), case


def test_the_translated_listing_gives_every_recorded_answer(tier):
    functions = workspace_for(tier)
    functions.run(listing())
    for case in listings.cases():
        left = case.get("k", case.get("radius", case.get("centres")))
        right = (
            [case["points"], case["centres"]]
            if "fclass" in case["function"].lower()
            else case["points"]
        )
        with computing_by(tier), stacked_deal(case.get("start")):
            assert matches(outcome(functions[case["function"]], left, right), case["result"]), case


def test_the_twins_differ_from_the_recorded_answers_only_by_known_quirks():
    for case in listings.cases():
        assert listings.against_twin(case).explained, case


OPTIONS = {
    "Coffee_TRAIN.txt": ["--columns", "2-287"],
    "sonar.csv": [],
    "azobenzene_455nm.dat": ["--columns", "3-42", "--transpose"],
}


@pytest.mark.parametrize("case", recorded("real"), ids=lambda case: case["data"])
def test_real_spectra_through_the_command(case, cluster, published):
    start = ",".join(map(str, case["start"]))
    options = [*OPTIONS[case["data"]], "--start", start, "--radius", case["radius"], "--json"]
    result = cluster("analyze", published / case["data"], *options)
    ours = json.loads(result.out)
    assert (result.status, ours["agree"]) == (0, True)
    for field in ("shape", "split", "least_cko", "kmeans_labels", "forel_labels"):
        assert matches(ours[field], case[field]), field


def test_no_value_is_a_value_error():
    with pytest.raises(APLError, match="VALUE ERROR"):
        array(NO_VALUE)
