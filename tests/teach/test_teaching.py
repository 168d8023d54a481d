"""The tracer and the notebook cell."""

import re
from pathlib import Path

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell


def calls(trace):
    return re.findall(r"(?m)^  (?!NumPy)\S[^:\n]*: (.*)$", trace)


def test_a_trace_follows_apls_order(apl):
    out = apl("trace", "(⍳2)+⌽⍳2").out
    assert calls(out) == [
        "interval(2)",
        "reverse(interval(2))",
        "interval(2)",
        "interval(2) + reverse(interval(2))",
    ]
    step = "  Reverse: reverse(interval(2))\n  NumPy: np.arange(1, 3)[::-1]\n  shape 2, depth 1\n"
    assert f"(⍳2)+⌽⍳2\n             ^^^\n{step}    2 1\n" in out


def test_a_step_with_no_numpy_is_still_traced(apl):
    out = apl("trace", "1+⍴⍕2 2⍴0.5").out
    assert "  Format: format_(reshape([2, 2], 0.5))\n  shape 2 7" in out
    assert out.endswith("Result\n3 8\n")


def test_a_failing_line_is_traced_up_to_the_failure(apl):
    result = apl("trace", "(÷0)+⍳2")
    assert (result.status, calls(result.out)) == (1, ["interval(2)"])
    assert "DOMAIN ERROR" in result.err


def test_long_loops_and_large_values_are_shortened(apl):
    Path("f.apl").write_text("∇z←f n\nL:z←⍳1E5+0×÷n←n-1\n→(n≠¯5)/L\n∇", "utf-8")
    result = apl("trace", "-f", "f.apl", "f 500")
    assert len(result.out) < 5000
    assert "more steps" in result.out
    assert result.out.endswith(
        "Subtract: n - 1\n  NumPy: n - 1\n  shape ⍬ (a scalar), depth 0\n    0\n\n"
    )


def test_the_notebook_cell(capsys, shell):
    shell.run_cell("v = [1, 2, 3]\nsum = 10")
    shell.run_cell("%%apl\n∇z←inner x\nz←x+k\n∇\n⎕IO←0")
    capsys.readouterr()
    result = shell.run_cell("%%apl\n∇z←outer k\nz←inner sum\n∇\nw←outer v\nw (⍳2)").result
    shown = capsys.readouterr().out
    assert "w = outer(v)" in shown
    assert "def inner" not in shown
    assert np.asarray(shell.user_ns["w"]).tolist() == [11, 12, 13]
    assert shell.user_ns["v"] == [1, 2, 3]
    assert "│0 1│" in result._repr_html_()
    assert shell.run_cell("%%apl\n1÷0").error_in_exec.name == "DOMAIN ERROR"
    assert "runner.py" not in capsys.readouterr().out


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    InteractiveShell.clear_instance()
    shell = InteractiveShell.instance()
    shell.run_cell("%load_ext aplish")
    return shell


def test_a_cell_sets_the_names_that_it_shows(shell, capsys):
    shell.run_cell("%%apl\nsum←+/⍳3\nmax←{⌈/⍵}")
    assert "sum_ = " in capsys.readouterr().out
    assert shell.run_cell("sum([1, 1]), max(1, 2), int(sum_), int(max_([4, 5]))").result == (
        2,
        2,
        6,
        5,
    )
    assert int(shell.run_cell("%apl sum+1").result) == 7


def test_a_cell_shows_each_steps_numpy(shell, capsys):
    shell.run_cell("v = [3.5, 1, 4]")
    shell.run_cell("%%apl\nv[⍋v]")
    assert re.search(r"v\[⍋v\] +v\[grade_up\(v\)\] +np.sort\(v\)", capsys.readouterr().out)


def test_ipython_leaves_braces_alone(shell):
    shell.run_cell("n = 5")
    assert np.asarray(shell.run_cell("%apl {n}¨1 2").result).tolist() == [5, 5]


def test_a_cell_sees_what_the_notebook_has_changed(shell):
    shell.run_cell("%%apl\nk←1\nf←{k+⍵}")
    shell.run_cell("k = 10")
    assert int(shell.run_cell("%apl f 1").result) == 11
    shell.run_cell("del k")
    assert shell.run_cell("%apl f 1").error_in_exec.name == "VALUE ERROR"


def test_a_cell_may_name_its_dialect(shell, capsys):
    assert shell.run_cell("%apl {⊃⍵}4 5").error_in_exec.name == "DIALECT ERROR"
    shell.run_cell("%%apl --dialect dyalog\nmean←+⌿÷≢\nlast←{⊃⌽⍵}")
    assert int(shell.run_cell("%apl last 4 5").result) == 5
    assert float(shell.run_cell("mean([1, 2])").result) == 1.5
    assert shell.run_cell("%apl --dialect apl2 ⊃4 5").result.shape == (2,)


@pytest.mark.parametrize("example", ["'f v'", '"f v"', "f v"])
def test_a_cell_shows_a_numpy_module(shell, capsys, example):
    shell.run_cell("v = [1.5, 2]")
    shell.run_cell("%%apl\n⎕IO←0\n∇z←g x\nz←⍋x\n∇")
    capsys.readouterr()
    shell.run_cell(f"%%apl --numpy {example} --idiomatic\n∇z←f x\nz←(g x)÷x\n∇")
    shown = capsys.readouterr().out
    assert "return g(x) / x" in shown
    assert 'return np.argsort(x, kind="stable")  #' in shown
    assert "import aplish" not in shown
    shell.run_cell(f"%apl --numpy {example}")
    assert "divide(g(x), x)" in capsys.readouterr().out


def test_an_example_may_have_apls_doubled_quotes(shell, capsys):
    shell.run_cell("%%apl --numpy 'f ''abc''' --idiomatic\nf←{⌽⍵}")
    assert "return text[::-1]" in capsys.readouterr().out


def test_a_quiet_cell_shows_only_what_it_prints(shell, capsys):
    shell.run_cell("%%apl --quiet\n⎕←1+1\n3")
    assert re.fullmatch(r"2\nOut\[\d+\]: 3\n", capsys.readouterr().out)


@pytest.mark.parametrize(
    "options", ["--dialect zz", "--fast", "--numpy", "--idiomatic", "--dialect"]
)
def test_a_bad_option_gets_one_line(shell, capsys, options):
    shell.run_cell(f"%%apl {options}\n1+1")
    said = capsys.readouterr()
    assert (said.out, said.err.count("\n")) == ("", 1)
    assert said.err.startswith("UsageError: ")


def test_what_looks_like_ipython_is_apl(shell):
    shell.run_cell("total = 4")
    assert int(shell.run_cell("%apl --total").result) == 4
    assert int(shell.run_cell("%apl ?1 ⍝ which side?").result) == 1


@pytest.mark.parametrize(
    ("line", "numpy"),
    [
        ("+/2 3 4*2", "NumPy: (np.array([2, 3, 4]) ** 2).sum()\n"),
        ("v←1.5 3 ⋄ v÷v", "NumPy: v / v\n"),
        ("v←0 1.5 ⋄ v÷v", "NumPy: v / v  # Here this is not APL's value. APL's 0÷0 is 1"),
        ("v←0.3,0.1+0.2 ⋄ {≢⍵}⌸v", "# Here this is not APL's value. APL's = forgives"),
        ("⌈/⍬", ".max()  # Here this is not APL's value.\n"),
        ("t←'abc' ⋄ t,⌽t", "NumPy: t + t[::-1]\n"),
        ("v←3 4 5 6 ⋄ |/v", "NumPy: result = v[-1]\n         for item in v[-2::-1]:\n"),
    ],
)
def test_a_steps_numpy_is_idiomatic(apl, line, numpy):
    assert numpy in apl("trace", line).out


@pytest.mark.parametrize(
    "line", ["f←{{⍵+1}¨⍵} ⋄ f 1 2 3", "f←{⍺{⍺×⍵}¨⍵} ⋄ 1 2 f 3 4", "x←1 2 ⋄ (x←x+1)×2"]
)
def test_a_steps_numpy_that_is_right_is_not_called_wrong(apl, line):
    shown = apl("trace", line).out
    assert "NumPy: " in shown
    assert "not APL's value" not in shown
