"""Which inputs are ordinary, what is forgiven on the others, and what the teacher can say."""

import datetime
import functools
import itertools
import math
import re
import shlex
import time

import numpy as np
import pytest

from aplish import APLError, array
from aplish.teach import Porting, check
from aplish.teach.marking import hardships, listing_exercise
from aplish.teach.marking.verdict import Grade

pytestmark = pytest.mark.usefixtures("fewer_inputs")
porting = functools.cache(Porting)

LARGEST = "∇z←f v\nz←⌈/v\n∇"
DEVIATION = "f←{((+/(⍵-(+/⍵)÷≢⍵)*2)÷¯1+≢⍵)*0.5}", "f 1.5 4 2 8"


def from_zero(v):
    return max(0, *v)


def refusing(is_refused, port):
    def careful(*arguments):
        if is_refused(*arguments):
            raise ValueError("no")
        return port(*arguments)

    return careful


@pytest.mark.parametrize(
    ("source", "example", "port", "lack"),
    [
        (LARGEST, "f 1.5 4 2", from_zero, "a negative number in v"),
        (LARGEST, "f 55 72 60", lambda v: min(v.max(), 100), "a number of 100 or more in v"),
        (LARGEST, "f 1 4 5 9", lambda v: v[-1], "v not sorted"),
        ("f←{⌈\\⍵}", "f 10 20 30 40", lambda v: v, "⍵ not sorted"),
        (
            "f←{⍺⌈/⍵}",
            "2 f 10 20 30 40",
            lambda n, v: v[max(n, 1) - 1 :] if n else 1 / 0,
            "not sorted",
        ),
        ("f←{⌈/∊1↓⍵}", "f 'ann' (3 1 4)", lambda a: from_zero(a[1]), "a negative number"),
        ("f←{+/⍵}", "f 2 2⍴2 1 1 3", lambda m: m.sum(0), "⍵ not symmetric"),
        ("f←{⌈/⍵÷+/⍵}", "f 0.2 0.7 0.1", np.max, "a sum other than 1 in ⍵"),
        ("f←{⍋⍵}", "f 3 1 4 2", lambda p: [[*p].index(i) + 1 for i in sorted(p)], "permutation"),
    ],
)
def test_the_condition_that_is_suggested_makes_the_port_right(source, example, port, lack):
    verdict = check(porting(source, example), port)
    assert verdict.grade is Grade.REASONABLE
    assert lack in verdict.summary
    words = shlex.split(re.search("Pass (.*) to rule", verdict.summary)[1])
    assert check(Porting(source, example, given=words[1::2]), port).grade is Grade.RIGHT


@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_the_examples_does_not_matter(step):
    vectors, numbers = (
        " ⋄ ".join(calls[::step]) for calls in (["f 0 1 1", "f 5 2 9"], ["f 3", "f 2.5"])
    )
    assert check(Porting(LARGEST, vectors), from_zero).grade is Grade.REASONABLE
    assert check(Porting("f←{⍵}", numbers), lambda x: x * (x != 87)).grade is Grade.WRONG


def test_a_threshold_outside_a_loop_loosens_nothing():
    task = Porting("f←{(⍵×1E¯8<|⍵)÷3}", "f 1.5")
    assert check(task, lambda x: round(x / 3, 7)).grade is Grade.WRONG


def test_a_second_example_makes_its_like_ordinary():
    assert check(Porting(LARGEST, "f 1.5 4 2 ⋄ f ¯3 0.5"), from_zero).grade is Grade.WRONG
    assert check(Porting("f←{⍵×2}", "f 3\nf 2.5"), lambda x: 2 * int(x)).grade is Grade.WRONG


@pytest.mark.parametrize(
    ("source", "example", "port", "lack"),
    [
        ("f←{+/⍺≤⍵}", "1 f 2", lambda a, b: abs(a) <= abs(b), "a negative number in ⍺"),
        ("f←{+/∧\\⍺≤⍵}", "1 3 7 9 f 4.5", lambda v, x: (v <= x).sum(), "⍺ not sorted"),
        ("f←{+/,⍵}", "f 3 3⍴0 1 1 1 0 0 1 0 0", lambda m: 2 * np.triu(m).sum(), "not symmetric"),
        ("f←{+/¯1↓⍵}", "f 0.2 0.7 0.1", lambda p: 1 - p[-1], "a sum other than 1"),
        ("f←{'ACGT'⍳⍵}", "f 'GATTACA'", lambda t: ["ACGT".find(c) + 1 for c in t], "alphabet"),
    ],
)
def test_an_input_that_the_listing_is_not_meant_for_is_named_and_not_counted(
    source, example, port, lack
):
    verdict = check(porting(source, example), port)
    assert verdict.grade is Grade.RIGHT, verdict
    assert lack in " ".join(str(verdict).partition("Not counted")[2].split())


@pytest.mark.parametrize(
    ("source", "example", "port"),
    [
        ("f←{+/(⍺-(⍴⍺)⍴⍵)*2}", "(3 2⍴0 0 5 5 9 1) f 4 6", lambda m, p: ((m - p) ** 2).sum(1)),
        ("f←{(1↑⍵),⍺×1↓⍵}", "0.5 f 4 8 2 6", lambda a, v: [*v[:1], *(a * v[1:])]),
        ("f←{⍵=(⍴⍵)⍴⍺}", "'AB' f 'ABBA'", lambda k, t: [*map(str.__eq__, t, itertools.cycle(k))]),
    ],
    ids=["unequal and no pair", "empty and padded", "empty and filled"],
)
def test_no_port_fails_on_an_input_that_is_odd_in_two_ways(source, example, port):
    assert check(Porting(source, example), port).grade is Grade.RIGHT


@pytest.mark.parametrize(
    ("source", "example", "arguments", "hardship"),
    [
        ("f←{⍺,⍵}", "1 5 3 f 4 0 2", ([], [4, 0, 2]), hardships.EMPTY),
        ("f←{(+/(-⍺)↑⍵)÷⍺}", "2 f 4 1 7", (0, [4, 1, 7]), hardships.ZERO_BY_ZERO),
        ("f←{3⍴(⍵>5)/⍵}", "f 7 1 9", ([1, 4, 2],), hardships.FILLING),
    ],
    ids=["empty, so unequal", "a count of 0, so 0÷0", "a reshape of nothing"],
)
def test_an_input_with_one_cause_of_oddness_is_tried(source, example, arguments, hardship):
    assert Porting(source, example).ask(tuple(map(array, arguments))).hardship == hardship


def test_padding_counts_where_it_comes_of_unequal_lengths():
    task = Porting("f←{(n↑⍺)+(n←(⍴⍺)⌈⍴⍵)↑⍵}", "1 5 3 f 4 0 2")
    verdict = check(task, lambda p, q: [a + b for a, b in zip(p, q, strict=False)])
    assert hardships.PADDING in verdict.hardships


def test_an_offset_is_tried_only_where_there_is_rounding():
    def is_offset(source):
        return hardships.OFFSET in [case.hardship for case in Porting(source, "f 3 1 5").cases]

    assert is_offset("f←{(+/⍵)÷≢⍵}")
    assert not is_offset(LARGEST)


def test_an_offset_is_not_added_to_an_input_that_is_already_hard():
    task = Porting("f←{⍵⌹1,[1.5]⍺}", "1 2 3 4 f 3 5 7 9.5")
    assert check(task, lambda x, y: np.polyfit(x, y, 1)[::-1]).grade is Grade.RIGHT


def test_only_real_dates_count_if_the_example_is_one():
    def age(born, now):
        if now[0] < born[0]:
            raise ValueError("not born yet")
        return now[0] - born[0] - ((now[1], now[2]) < (born[1], born[2]))

    task = Porting("f←{⌊((100⊥⍵)-100⊥⍺)÷10000}", "1990 5 17 f 2024 9 20")
    assert check(task, age).grade is Grade.RIGHT
    assert check(task, lambda born, now: now[0] - born[0] - (now[1] < born[1])).grade is Grade.WRONG


def test_three_numbers_are_no_date_unless_the_listing_knows_the_calendar():
    assert check(Porting("f←{+/⍵}", "f 2000 5 10"), lambda v: sum(v[:3])).grade is Grade.WRONG


def test_a_sorted_vector_is_no_table_for_a_number_below_it():
    task = Porting("f←{(¯2-/⍵)÷⍺}", "0.5 f 1 2.5 4.5 7 10")
    verdict = check(task, lambda h, y: abs(np.diff(y)) / h)
    assert "⍵ not sorted" in verdict.summary
    assert verdict.grade is Grade.REASONABLE


def test_the_listings_own_alphabet_counts():
    task = Porting("f←{(1 5 10 50)['IVXL'⍳⍵]}", "f 'XIV'")
    assert check(task, lambda t: [[1, 5, 10, 5]["IVXL".index(c)] for c in t]).grade is Grade.WRONG


def test_ties_stay_ordinary_in_a_sorted_example():
    task = porting("f←{+/⍺≤⍵}", "1 3 7 9 f 4")
    assert check(task, lambda v, x: len({*v[v <= x]})).grade is Grade.WRONG


@pytest.mark.parametrize(
    "port",
    [
        lambda v: np.std(v, ddof=1),
        refusing(lambda v: len(v) < 2, lambda v: np.std(v, ddof=1)),
        lambda v: math.sqrt(sum(((v - v.mean()) ** 2).tolist()) / (len(v) - 1)),
    ],
    ids=["NaN", "ValueError", "ZeroDivisionError"],
)
def test_no_answer_is_right_on_a_degenerate_input(port):
    assert check(porting(*DEVIATION), port).grade is Grade.RIGHT


def test_each_kind_of_hard_input_is_reported_even_after_a_hang():
    def port(v):
        while len(v) == 1:
            pass
        return np.std(abs(v), ddof=1) if len(v) else 7

    verdict = check(porting(*DEVIATION), port, seconds=1.5)
    assert verdict.grade is Grade.REASONABLE
    assert verdict.ordinary.right == verdict.ordinary.tried > 50
    titles = {hardship.title for hardship in verdict.hardships}
    assert titles == {"0÷0", "an empty array", "a negative number in ⍵"}
    assert str(verdict).count("They differ on hard inputs") == 3


def test_a_wrong_port_is_told_of_its_hard_inputs_too():
    verdict = check(porting(*DEVIATION), lambda v: np.std(v) + 1 if len(v) else 7)
    assert verdict.grade is Grade.WRONG
    assert re.search("(?s)hard inputs too: .*an empty array", str(verdict).replace("\n", " "))


def test_a_library_may_refuse_a_date_that_does_not_exist():
    task = Porting("f←{⍵[1]+(0 31 59)[⍵[2]]}", "f 15 2 2023")
    verdict = check(task, lambda d: datetime.date(2023, d[1], d[0]).timetuple().tm_yday)
    assert verdict.grade is Grade.RIGHT
    assert hardships.NUMBERS.title in verdict.summary


@pytest.mark.parametrize(
    ("example", "port", "grade"),
    [
        ("f 13", refusing(lambda n: n > 60, lambda n: 2 * n), Grade.RIGHT),
        ("f 13", refusing(lambda n: n != 13, lambda n: 26), Grade.CRASHES),
        ("f 13", lambda n: [2 * i for i in range(60)][n], Grade.CRASHES),
        ("f 13", lambda n: [*range(60)].index(n) * 2, Grade.CRASHES),
        ("f 13", lambda n: time.sleep(9) if n == 1 else 2 * n, Grade.HANGS),
        ("f 13", lambda n: time.sleep(9) if n == 70 else 2 * n, Grade.HANGS),
        ("f 3 1 4 1", lambda v: time.sleep(9) if len(v) == 2 else 2 * v, Grade.HANGS),
        ("f 3 1 4 1", lambda v: time.sleep(9) if len(v) > 20 else 2 * v, Grade.REASONABLE),
        ("f 1.5 4 2", lambda v: [math.exp(math.log(2 * x)) for x in v], Grade.CRASHES),
        (
            "f 2 2⍴4 1 7 2",
            lambda m: np.stack([m, m.T.T if len(m) == len(m.T) else m.T]).sum(0),
            Grade.CRASHES,
        ),
        ("f 3 1 2", refusing(lambda v: len(v) > 5, lambda v: 2 * v), Grade.REASONABLE),
        ("f 3 1 2", refusing(lambda v: len({*v}) < len(v), lambda v: 2 * v), Grade.CRASHES),
    ],
)
def test_what_may_be_refused(example, port, grade):
    assert check(porting("f←{2×⍵}", example), port, seconds=1).grade is grade


def test_a_library_may_refuse_a_matrix_and_a_port_may_recurse_deeply():
    root = Porting("f←{0⌈⍵[1;1]}", "f 2 2⍴4 1 2 3", given=["⍵≥0"])
    assert check(root, lambda m: np.linalg.cholesky(m[:1, :1])[0, 0] ** 2).grade is Grade.RIGHT

    def count(n):
        return 1 + count(n - 1) if n else 0

    assert check(Porting("f←{30×⍵}", "f 3", given=["⍵<100"]), lambda n: count(30 * n))


def test_a_port_that_grows_slow_is_spared_the_largest_inputs():
    def slow(n):
        time.sleep(0.1 if n > 40 else 0)
        return 2 * n

    verdict = check(porting("f←{2×⍵}", "f 13"), slow, seconds=1.5)
    assert verdict.grade is Grade.RIGHT
    assert "too slow for some" in verdict.summary
    assert "Not all tried" in str(verdict)


def test_a_port_that_is_always_a_little_slow_is_not_spared(monkeypatch):
    def slow(n):
        time.sleep(0.004)
        return 2 * n + (n == 900)

    monkeypatch.setattr(listing_exercise, "EFFORT", listing_exercise.EFFORT._replace(numbers=1000))
    assert check(Porting("f←{2×⍵}", "f 13"), slow).grade is Grade.WRONG


def test_a_lone_float_is_tried_at_many_sizes():
    def six_passes(x):
        return functools.reduce(lambda z, _: (z + x / z) / 2, range(6), 1) if x else 0

    assert check(Porting("f←{⍵*0.5}", "f 2.5", given=["0.001<⍵"]), six_passes).grade is Grade.WRONG
    sizes = [float(case.arguments[0]) for case in Porting("f←{⍵*0.5}", "f 2.5").cases]
    assert {0.0025, 2500} <= set(sizes)


def test_a_crash_is_noted_with_its_input():
    verdict = check(porting("f←{2×⍵}", "f 13"), lambda n: 2 * n * (n - 5) / (n - 5))
    assert verdict.summary.endswith("on omega = 5")


def test_a_port_may_find_the_limit_of_a_loop_but_not_stop_sooner():
    task = Porting("∇z←f x\nz←0\nL:z←z+x←x÷2\n→(1E¯8<|x)/L\n∇", "f 1.5")
    assert check(task, lambda x: x).grade is Grade.RIGHT
    assert check(task, lambda x: x - x / 2**15).grade is Grade.WRONG


@pytest.mark.parametrize("condition", ["n<≢v", "⍺<≢⍵", "{⍺<≢⍵}", "(⍳n)≠≢v"])
def test_only_inputs_that_meet_the_condition_are_tried(condition):
    cases = Porting("∇z←n f v\nz←n↓v\n∇", "2 f 5 1 2", given=[condition]).cases
    assert len(cases) > 50
    assert all(int(n) < len(v) or not len(v) for n, v in (case.arguments for case in cases))


def test_a_condition_on_the_length_leaves_other_lengths_ordinary():
    task = Porting(LARGEST, "f 1 4 2 8 5", given=["2|≢v"])
    assert check(task, lambda v: v[:5].max()).grade is Grade.WRONG


def test_a_condition_that_the_example_breaks_is_refused():
    with pytest.raises(ValueError, match="example itself"):
        Porting(LARGEST, "f 1 4 2", given=["v>1"])
    with pytest.raises(APLError, match="VALUE ERROR"):
        Porting(LARGEST, "f 1 4 2", given=["w>1"])


def test_the_strength_counts_branches_and_mutants_and_names_those_missed():
    source = "∇z←f n\nz←0\nL:→(n≤0)/0\nz←z+n\nn←n-1\n→L\n∇"
    strong, weak = (Porting(source, "f 3", given=[f"n<{most}"]).strength for most in (99, 6))
    assert "take 2 of 2 branches" in str(strong)
    missed = [what for what, is_caught in strong.mutants if not is_caught]
    assert missed == ["f[2] with ¯1 for 0: L:→(n≤¯1)/0", "f[2] with < for ≤: L:→(n<0)/0"]
    assert f"catch {len(strong.mutants) - 2} of {len(strong.mutants)} mutants" in str(strong)
    assert re.search(r"Missed: the loop at f\[2\], cut after 10 passes", str(weak))


def test_the_strength_names_a_branch_that_is_never_taken():
    task = Porting("f←{⍵=123456:0 ⋄ {⌊⍵÷2}⍣≡⍵}", "f 3", dialect="dyalog")
    assert "take 1 of 2 branches" in str(task.strength)
    assert "Missed: one way of the branch at line 1" in str(task.strength)
    assert any("(10) for ≡" in what for what, _ in task.strength.mutants)
