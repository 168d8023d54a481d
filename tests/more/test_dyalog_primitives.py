"""Dyalog's primitives and operators, by the runner and by the translated module."""

import contextvars
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aplish as ap
from aplish.translate import Workspace, evaluate, to_python
from tests.fast.test_fast import assert_on_equals_off
from tests.fast.test_native import VALUES

LINES = (Path(__file__).parent / "dyalog_primitives.txt").read_text("utf-8").splitlines()
CASES = [[side.strip() for side in line.split("⇒")] for line in LINES if line[:1] not in "⍝"]


def by_the_runner(source):
    return Workspace("dyalog").evaluate(source)


def by_the_definitions(source):
    with ap.plain():
        return by_the_runner(source)


def by_the_module(source):
    before, _, last = source.rpartition("⋄")
    names = {}
    python = to_python(f"{before}\nanswer←{last}", dialect="dyalog")
    contextvars.copy_context().run(exec, python, names)
    return ap.array(names["answer"])


@pytest.mark.parametrize(("source", "wanted"), CASES, ids=range(len(CASES)))
def test_each_case(source, wanted):
    for run in (by_the_runner, by_the_definitions, by_the_module):
        try:
            got = run(source)
        except ap.APLError as error:
            assert error.name == wanted, source
        else:
            assert "ERROR" not in wanted, source
            assert ap.match(got, evaluate(wanted, dialect="apl2")), source


MORE_VALUES = "(0,3)⍴0  0⍴⊂1,2  (2,2,2)⍴⍳8  ⍳2,2  40⍴1,0,1,1,0,0,2  2|⍳40  (40,2)⍴⍳3  ⍪'ab'(⍳3)"
ARGUMENTS = st.sampled_from([*VALUES.split(), *(f"({x})" for x in MORE_VALUES.split())])
FORMS = """
    ⌊⍵ ⌈⍵ ↑⍵ ↓⍵ ∪⍵ ⍋⍵ ⍒⍵ ⍺↑⍵ ⍺↓⍵ ⍺⌷⍵ ⍺/⍵ ⍺⍳⍵ ⍺~⍵ ⍺⊤⍵ ⍺⊂⍵ ⍺⊂[⎕IO]⍵ ⍵[⍺] ,/⍵ ⍪⌿⍵ ⌽/⍵ ⍺+.×⍵ ⍺∧.=⍵ ⍺,.+⍵
    (⌽⍤1)⍵ ({+/⍵}⍤⍺)⍵ ⍺(,⍤0)⍵ ⍺(↑⍤¯1)⍵ {≢⍵}⌸⍵ ⍺{⊂⍺,⍵}⌸⍵ ({⊂⍵}⌺(3⌊⍺))⍵ ({⍺,+/,⍵}⌺3)⍵ (0@⍺)⍵ (⌽@⍺)⍵
    ⍺∘,¨⍵ ⍺⍨¨⍵ ⍺,⍥⊂¨⍵ ⍺(⊥⍣¯1)⍵ ⍺(↓⍣¯1)⍵ ⍺(,⍣¯1)⍵ ⍺(⍉⍣¯1)⍵ ⍺(∘.+⍣¯1)⍵ (⍸⍣¯1)⍵ (⍳⍣¯1)⍵
    (⍺@{⍵=1})⍵ (⍺@⍺)⍵ (+\\⍣¯1)⍵ (⊂⍣¯1)⍵
"""


@settings(max_examples=settings().max_examples * 3)
@given(form=st.sampled_from(FORMS.split()), a=ARGUMENTS, b=ARGUMENTS, origin=st.integers(0, 1))
def test_any_arguments_give_the_value_or_the_error_of_the_definition(form, a, b, origin):
    assert_on_equals_off(lambda: by_the_runner(f"⎕IO←{origin} ⋄ {a}{{{form}}}{b}"))


CORNERS = """
    ⍬ '' 0⍴⊂1,2 (0,2)⍴0 40⍴⊂⍬ 40⍴⊂'' ,1 (1,1)⍴2 ⊂(1,1)⍴2 40⍴⊂(1,1)⍴2 40⍴⊂,3
    7 39⍴3 99999989 99999989,87654321 40⍴99999989 ¯1+2*46 40⍴¯1+2*45 2*60
"""
IN_CORNERS = "⍺+⍵ ⍺×⍵ ⍺|⍵ ⍺=⍵ ⍺,⍵ ⍺⊥⍵ +/⍵ ×/⍵ ,/⍵ +\\⍵ ×\\⍵ 2+/⍵ ⍺,¨⍵ ⍺{⍺×⍵}¨⍵ ⍺∘.×⍵ ⍺+.×⍵"


@given(*(st.sampled_from(text.split()) for text in (CORNERS, IN_CORNERS, CORNERS)))
def test_the_accelerators_follow_dyalog_on_empty_single_and_large_arguments(a, form, b):
    assert_on_equals_off(lambda: by_the_runner(f"({a}){{{form}}}{b}"))


@pytest.mark.parametrize(
    "source",
    ["⍸2|v", "≠m", "{≢⍵}⌸⌊v÷2.5", "{+/,⍵}⌺3 3⊢m", "{⍵[⍋⍵]}⍤1⊢m", "-@(2∘|)v", "↑↓m", "m⍳m", "v⍸v"],
)
def test_no_python_loop_runs_over_the_items(source):
    def calls(n):
        names, count = {"v": ap.interval(n), "m": ap.reshape([n, 3], ap.interval(7))}, []
        sys.setprofile(lambda *event: count.append(1))
        evaluate(source, dialect="dyalog", **names)
        sys.setprofile(None)
        return len(count)

    calls(300)  # the first call also loads modules and fills caches
    assert calls(3000) < calls(300) + 500


records = st.recursive(
    st.sampled_from([0, 1, 0.5, "a", "b", "ab", "", [], ap.take(0, ["ab"])]),
    lambda inner: st.lists(inner, max_size=3) | inner.map(ap.enclose),
    max_leaves=5,
)


@given(st.lists(records, min_size=2, max_size=6))
def test_records_are_graded_alike_beside_a_table(items):
    """With a table among them, they are compared in pairs. Without one, they are sorted by keys."""
    order = ap.grade_up_total([*items, ap.reshape([2, 2], 1)])
    assert ap.match(ap.without(order, len(items) + 1), ap.grade_up_total(items))
