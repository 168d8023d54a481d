"""`aplish check` and `aplish exercise`: a port of any listing, and a class of them."""

import contextlib
import csv
import functools
import json
import multiprocessing
import os
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

from aplish import array
from aplish.teach import Porting, check
from aplish.teach.marking import hardships, hints
from aplish.teach.marking.verdict import Grade
from aplish.translate.trials.limits import time_limit
from tests.support import APLISH, ROOT

BEST = "∇z←best v\nz←v⍳⌈/v\n∇", "best 1.5 4 2"
MOVING = "∇z←n moving v\nz←(n+/v)÷n\n∇", "2 moving 1.5 4 2 8"
VARIANCE = "var←{(+/(⍵-(+/⍵)÷⍴⍵)*2)÷⍴⍵}", "var 2 4 4 5"
PASSED = "passed←{+/⍵≥60}", "passed 55 72 90"
SHARES = "shares←{⍵÷+/⍵}", "shares 1.5 4"
TURN = "turn←{⍺⌽⍵}", "2 turn 1 2 3 4 5"
WORDS = "∇z←words t\nz←(t≠' ')⊂t\n∇", "words 'to be or'"

porting = functools.cache(Porting)

pytestmark = pytest.mark.usefixtures("fewer_inputs")


@pytest.mark.parametrize(
    ("task", "port"),
    [
        (BEST, lambda v: v.argmax() + 1),
        (MOVING, lambda n, v: np.convolve(v, np.ones(n), "valid") / n),
        (VARIANCE, np.var),
        (WORDS, str.split),
        (("above←{(⍵>(+/⍵)÷⍴⍵)/⍵}", "above 0.1 0.2 0.3 7.7"), lambda v: v[v > v.mean()]),
        (("sums←{+/¨⍵}", "sums (1 2)(3 4 5)(6 7)"), lambda w: map(sum, list.copy(w))),
        (("area←{⍵[1]×⍵[2]}", "area 3 4"), lambda v: np.multiply(*v)),
        (("dot←{⍺+.×⍵}", "(2 3⍴⍳6) dot 3 4⍴⍳12"), np.matmul),
        (("∇z←down n\nz←0\nL:→(n=0)/0\nn←n-1\nz←z+1\n→L\n∇", "down 3"), lambda n: n),
    ],
)
def test_a_natural_port_is_right(task, port):
    verdict = check(porting(*task), port)
    assert verdict, verdict
    assert verdict.ordinary.tried > 5


@pytest.mark.parametrize(
    ("task", "port", "hint", "smallest"),
    [
        (BEST, np.argmax, hints.FROM_0, 1),
        (BEST, lambda v: len(v) - v[::-1].argmax(), "ties: ⍳ finds the first", 2),
        (PASSED, lambda v: (v > 60).sum(), hints.STRICT, 1),
        (TURN, lambda n, v: np.roll(v, n), hints.ROLL, 3),
        (MOVING, lambda n, v: np.convolve(v, np.ones(n), "valid") // n, "÷ is true division", 1),
        (("f←{-/⍵}", "f 1 2 3"), np.subtract.reduce, "order: -/a b c", 3),
        (("f←{⍺×⍵+1}", "1 2 5 f 3 4 2"), lambda a, b: a * b + 1, hints.LEFT_TO_RIGHT, 1),
        (("f←{+/⍵}", "f 2 3⍴⍳6"), lambda m: m.sum(axis=0), hints.AXIS, 2),
        (("f←{⍒⍵}", "f 3 1 2"), lambda v: v.argsort(kind="stable")[::-1] + 1, hints.TIES, 2),
    ],
)
def test_a_slip_gets_its_hint_and_the_smallest_input(task, port, hint, smallest):
    verdict = check(porting(*task), port)
    assert verdict.grade is Grade.WRONG
    assert verdict.hint.startswith(hint)
    assert np.size(verdict.arguments[-1].data) == smallest


def test_dyalogs_glyphs_have_the_same_hints_and_hard_inputs():
    ties = Porting("f←{⎕IO←0 ⋄ ⊃⍒⍵}", "f 5 1 2", dialect="dyalog")
    assert check(ties, lambda v: len(v) - 1 - v[::-1].argmax()).hint.startswith(hints.TIES)
    pads = Porting("f←{⍺↑⍵}", "2 f 5 1 2", dialect="dyalog")
    assert hardships.PADDING in check(pads, lambda n, v: v[:n]).hardships


def test_a_fraction_is_a_number_and_a_list_that_holds_itself_is_a_crash():
    def endless(v):
        answer = []
        answer.append(answer)
        return answer

    mean = Porting("f←{(+/⍵)÷⍴⍵}", "f 1 2 4")
    assert check(mean, lambda v: Fraction(int(v.sum()), len(v)))
    assert check(mean, endless).grade is Grade.CRASHES


def test_a_hint_is_found_though_the_apl_never_ends_on_some_inputs():
    down = Porting("∇z←down n\nz←1\nL:→(n=0)/0\nn←n-1\nz←z+1\n→L\n∇", "down 3")
    assert down.apl.run([array(-1)]) is None
    assert check(down, lambda n: n).hint == hints.FROM_0


def test_no_hint_is_given_that_does_not_account_for_the_answers():
    assert check(porting(*PASSED), lambda v: (v > 64).sum()).hint == ""


@pytest.mark.parametrize(
    ("task", "port", "hardship"),
    [
        (VARIANCE, lambda v: (v**2.0).mean() - v.mean() ** 2, hardships.OFFSET),
        (SHARES, lambda v: v / v.sum() if v.sum() else v, hardships.ZERO_BY_ZERO),
        (TURN, lambda n, v: np.r_[v[n:], v[:n]], hardships.COUNT),
        (("f←{⍺↑⍵}", "2 f 1 2 3"), lambda n, v: v[:n], hardships.PADDING),
    ],
)
def test_failing_only_on_hard_inputs_is_reasonable(task, port, hardship):
    verdict = check(porting(*task), port)
    assert not verdict
    assert verdict.grade is Grade.REASONABLE
    assert hardship in verdict.hardships


def test_a_port_may_rule_out_a_hard_input_but_not_an_ordinary_one():
    def below(limit):
        def variance(v):
            assert (v < limit).all()
            return v.var()

        return check(porting(*VARIANCE), variance)

    assert "an offset of 1E9" in str(below(1e6))
    assert [below(1e6).grade, below(5).grade] == [Grade.RIGHT, Grade.CRASHES]


def test_what_the_example_meets_is_ordinary():
    assert check(Porting("f←{⍺↑⍵}", "5 f 1 2 3"), lambda n, v: v[:n]).grade is Grade.WRONG


def test_a_difference_that_is_not_counted_is_not_called_agreement():
    report = str(check(porting(*VARIANCE), np.var))
    assert "all" not in report.split()
    assert "an empty array (1)" in report


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("f←{⍵⍳⌈/⍵}", np.argmax, lambda v: v.argmax() + 1),
        ("f←{(⍵⍳⌈/⍵),⌈/⍵}", lambda v: (v.argmax(), v.max()), lambda v: (v.argmax(), v.max() - 1)),
        ("f←{⍵⍳⍵[⍴⍵]}", lambda v: [list(v).index(v[-1])], lambda v: list(v).index(v[-1]) + 1),
        ("f←{1++/∧\\⍵≠⌈/⍵}", np.argmax, lambda v: v.argmax() + 1),
        ("f←{⍵[⍋⍵]}", np.sort, lambda v: np.sort(v) - 1),
        ("⎕IO←0\nf←{⍵⍳⌈/⍵}", np.argmax, lambda v: v.argmax() - 1),
    ],
)
def test_origin_0_lowers_the_indices_and_nothing_else(source, right, wrong):
    exercise = Porting(source, "f 1 4 2", origin=0)
    assert check(exercise, right)
    assert not check(exercise, wrong)


def test_small_numbers_are_judged_on_their_own_scale():
    assert not check(np.sum, lambda v: 0.0, st.lists(st.floats(1e-12, 9e-12), min_size=1))


def test_a_lambda_reaches_a_process_that_is_not_forked(monkeypatch):
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("spawn").Process)
    assert check(porting(*BEST), lambda v: v.argmax() + 1)


CLASS = {
    "right": "print('hello')\ndef best(v): return v.argmax() + 1",
    "reasonable": "def best(v): return v.astype('float32').argmax() + 1",
    "hangs": "def best(v):\n    while True: pass",
    "crashes": "def worst(v): pass",
    "imported": "from aplish.translate import load\nbest = load('f←{⍵⍳⌈/⍵}').f",
    "wrong": "def best(v): return 1",
}


@pytest.fixture
def run(apl):
    def run(command, *words, task=BEST):
        Path("f.apl").write_text(task[0], "utf-8")
        return apl(command, "f.apl", task[1], *words)

    return run


def test_a_class_gets_a_line_each_and_no_file_stops_another(run):
    Path("class").mkdir()
    for grade, text in CLASS.items():
        Path("class", f"{grade}.py").write_text(text, "utf-8")
    result = run("check", "class", "--json", "--seconds", 1)
    files = json.loads(result.out)["files"]
    assert result.status == 1
    assert {Path(f["file"]).stem: f["verdict"] for f in files} == {grade: grade for grade in CLASS}
    assert files[0]["note"] == "defines no function best, only worst"


def test_marks_as_csv_stay_text_and_overwrite_no_input(run):
    Path("=a.py").write_text(CLASS["right"])
    Path("b.py").write_text(CLASS["right"])
    printed = run("check", "--csv", "=a.py", "b.py")
    rows = list(csv.DictReader(printed.out.splitlines()))
    assert [(r["file"], r["verdict"]) for r in rows] == [("'=a.py", "right"), ("b.py", "right")]
    assert run("check", "=a.py", "b.py", "--csv", "marks.csv").status == printed.status == 0
    assert Path("marks.csv").read_text() == printed.out
    Path("s.csv").write_text("1,5\n3,4\n")
    assert run("check", "b.py", "--data", "s=s.csv", "--csv", "s.csv").status == 2
    assert Path("s.csv").read_text() == "1,5\n3,4\n"


def test_the_apl_is_asked_once_for_a_whole_class(monkeypatch):
    exercise = Porting(*BEST)
    assert check(exercise, lambda v: v.argmax() + 1)
    monkeypatch.setattr(exercise, "ask", None)
    assert check(exercise, lambda v: list(v).index(max(v)) + 1)


def test_the_starter_is_python_that_says_what_is_tried(run):
    source = '∇z←lambda sum v ⍝ """ \x0c\u2028raise SystemExit\nz←lambda×+/v\n∇'
    starter = run("exercise", task=(source, "2 sum 1.5 4")).out
    assert "def sum_(lambda_, v):" in starter
    assert "an offset of 1E9" in starter
    Path("a.py").write_text(starter, "utf-8")
    assert "NotImplementedError" in run("check", "a.py", task=(source, "2 sum 1.5 4")).out
    Path("a.py").write_text(starter + "    \ndef mine(n, v): return n * v.sum()", "utf-8")
    assert run("check", "a.py", "--function", "mine", task=(source, "2 sum 1.5 4")).status == 0


def test_a_listing_is_read_as_the_other_commands_read_it(apl, run):
    Path("a.py").write_text(CLASS["right"])
    assert run("check", "a.py", task=(BEST[0] + "\n∇ask\nx←⍞\n∇\nsay←{⍞←⍵}", BEST[1])).status == 0
    Path("best.aplf").write_text("z←best v\nz←v⍳⌈/v\n", "utf-8")
    assert apl("check", "best.aplf", BEST[1], "a.py").status == 0


def test_a_dyalog_listing_with_a_table_of_data(run):
    Path("s.csv").write_text("1.5,7\n3,4\n9,2\n")
    Path("a.py").write_text("def f(m): return m[0]")
    words = "check", "a.py", "--data", "s=s.csv", "--dialect"
    assert run(*words, "dyalog", task=("f←{⊃↓⍵}", "f s")).status == 0


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (("f←{⍵}", "1+2"), "must call a function"),
        (("", "f 1"), "defines no function"),
        (("f←{⍵}", "f x"), "VALUE ERROR"),
        (("f←{?⍵}", "f 6"), "random"),
        (("n←0\n∇z←f x\nz←n←n+x\n∇", "f 6"), "keeps state"),
        (("∇f x\n∇", "f 6"), "no result"),
        (("∇z←f x\n→(0>z←x)/0\nz←g\n∇\n∇z←g\nz←h\n∇\n∇z←h\nz←⍞\n∇", "f 6"), "NONCE ERROR"),
    ],
)
def test_an_example_that_cannot_be_an_exercise_is_refused(task, message, run):
    result = run("exercise", task=task)
    assert result.status == 2
    assert message in result.err


def test_the_command_needs_no_hypothesis(tmp_path):
    (tmp_path / "f.apl").write_text(BEST[0], "utf-8")
    (tmp_path / "a.py").write_text(CLASS["wrong"])
    script = "import sys, runpy; sys.modules['hypothesis'] = None; runpy.run_module('aplish')"
    words = [sys.executable, "-c", script, "check", tmp_path / "f.apl", BEST[1], tmp_path / "a.py"]
    assert b"They differ" in subprocess.run(words, cwd=ROOT, capture_output=True).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="a file lock shows that the process lives")
@pytest.mark.parametrize(
    "port",
    [
        "def f(x):\n    start()\n    while True: pass",
        "def f(x):\n    start()\n    return 9**9**9",
        "start()\nwhile True: pass",
    ],
    ids=["a loop", "one long operation", "while loading"],
)
def test_a_port_that_hangs_does_not_outlive_the_command(port, tmp_path):
    import fcntl

    start = (
        "global lock; lock = open('lock', 'w'); fcntl.flock(lock, fcntl.LOCK_EX); open('go', 'w')"
    )
    (tmp_path / "f.apl").write_text("f←{⍵+1}", "utf-8")
    (tmp_path / "hang.py").write_text(f"import fcntl\ndef start(): {start}\n{port}\n")
    command = [*APLISH, "check", "f.apl", "f 1", "hang.py", "--seconds", "1"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}) as run:
        while run.poll() is None and not (tmp_path / "go").exists():
            time.sleep(0.01)
        run.kill()
    assert (tmp_path / "go").exists()
    with open(tmp_path / "lock") as lock, time_limit(20):
        while True:
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(0.05)
