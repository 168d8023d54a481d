"""Each row of the table of disputes, held to its recorded example."""

import pytest

from aplish.teach.transcripts import disputes, verify

ROWS = [(name, row) for name in ("ON_VALUES", "ON_ERRORS") for row in getattr(disputes, name)]
each_row = pytest.mark.parametrize(("table", "row"), ROWS, ids=[row.apl for _, row in ROWS])


def judged(apl, printed):
    (claim,) = verify(f"      {apl}\n{printed}", dialect="apl2")
    return claim


@each_row
def test_aplish_answers_as_the_row_says(table, row):
    claim = judged(row.apl, row.ours)
    assert (claim.verdict, claim.computed) == ("confirmed", row.ours)
    assert row.ours != row.gnu


@each_row
def test_gnu_apls_answer_is_excused_by_that_row_and_no_other(table, row, monkeypatch):
    claim = judged(row.apl, row.gnu)
    assert (claim.verdict, claim.note) == ("undecided", f"interpreters differ on {row.case}")

    others = [other for other in getattr(disputes, table) if other is not row]
    monkeypatch.setattr(disputes, table, others)
    assert "interpreters differ" not in judged(row.apl, row.gnu).note
