"""Each row of the table of disputes, held to its recorded example."""

import pytest

from aplish.teach.transcripts import disputes, verify

TABLES = {"ON_VALUES": "apl2", "ON_ERRORS": "apl2", "IN_DYALOG": "dyalog"}
ROWS = [(name, row) for name in TABLES for row in getattr(disputes, name)]
each_row = pytest.mark.parametrize(("table", "row"), ROWS, ids=[row.apl for _, row in ROWS])


def judged(table, apl, printed):
    (claim,) = verify(f"      {apl}\n{printed}", dialect=TABLES[table])
    return claim


@each_row
def test_aplish_answers_as_the_row_says(table, row):
    claim = judged(table, row.apl, row.ours)
    assert (claim.verdict, claim.computed) == ("confirmed", row.ours)
    assert row.ours != row.theirs


@each_row
def test_the_interpreters_answer_is_excused_by_that_row_and_no_other(table, row, monkeypatch):
    claim = judged(table, row.apl, row.theirs)
    assert (claim.verdict, claim.note) == ("undecided", f"interpreters differ on {row.case}")

    others = [other for other in getattr(disputes, table) if other is not row]
    monkeypatch.setattr(disputes, table, others)
    assert "interpreters differ" not in judged(table, row.apl, row.theirs).note


def test_gnu_apl_may_refuse_to_encode_a_fraction_but_a_wrong_digit_is_a_misprint():
    assert judged("ON_ERRORS", "10 10⊤4 3.5", "DOMAIN ERROR").verdict == "undecided"
    assert judged("ON_ERRORS", "10 10⊤4 3.5", "0 0\n4 3.6").verdict == "contradicted"
