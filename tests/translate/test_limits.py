"""The step budget, and how it nests with another and with the clock."""

import pytest

from aplish.translate.trials.limits import Budget, TooLong, time_limit


def test_a_budget_allows_its_limit_and_ends_its_block_at_the_next_step():
    taken = []
    with Budget(3) as budget:
        for i in range(9):
            budget.spend()
            taken.append(i)
    assert taken == [0, 1, 2]


def test_a_budget_does_not_hide_another_budgets_stop():
    with pytest.raises(TooLong), Budget(9):
        Budget(0).spend()


def test_a_budget_does_not_hide_the_clock():
    with pytest.raises(TooLong), time_limit(0.01), Budget() as budget:
        while True:
            budget.spend()
