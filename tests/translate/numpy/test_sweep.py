"""Each glyph, operator and kind of statement as NumPy, on many kinds of argument. See sweep.py."""

import re

import pytest

import aplish as ap
from aplish.teach.compare import same
from aplish.translate.numpy.applying import RULES
from aplish.translate.numpy.rules.structure import reverse, right

from . import sweep

ON_RECORD = sweep.on_record()
ONLY_EXACT = ["apl2: z←b ⋄ →(a=1)/0 ⋄ z←(⍴b)⍴⊂'ab' ⍝ [1 | 2] ; grid"]  # a matrix cannot hold a str


def calls_that_raise(reason):
    found = re.fullmatch(r"raises on (\d+) of \d+", reason)
    return int(found[1]) if found else 0


@pytest.mark.parametrize("row", list(sweep.rows()), ids=lambda row: row.place)
def test_it_gives_apls_answer_unless_it_is_known_to_decline(row):
    for title, reason in sweep.declined(row):
        known = ON_RECORD.get(title, "answers every call")
        assert reason == known or 0 < calls_that_raise(reason) < calls_that_raise(known), title


@pytest.mark.parametrize("row", list(sweep.rows()), ids=lambda row: row.place)
def test_the_idiomatic_module_is_right_where_its_conditions_hold(row):
    for expected, actual, text in sweep.idiomatic_answers(row, {*ON_RECORD, *ONLY_EXACT}):
        assert same(expected, actual, scale=100, unwrap=True), text


@pytest.mark.parametrize(
    "write",
    [right, lambda w, x: reverse(w, x).within(0), lambda w, x: reverse(w, x).of_length(4)],
    ids=["value", "range", "length"],
)
def test_the_sweep_notices_a_rule_that_is_wrong(write, monkeypatch):
    monkeypatch.setitem(RULES, ap.reverse, RULES[ap.reverse]._replace(write=write))
    with pytest.raises(AssertionError):
        list(sweep.declined(sweep.Row("", "apl2", "⌽b", [["ints"]])))
