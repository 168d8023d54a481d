"""What surrounds a module's rules: its first lines, globals, output, names and checks."""

import re

import numpy as np
import pytest

import aplish as ap
from aplish import APLError
from aplish.teach.compare import same
from aplish.translate import Workspace, evaluate, to_numpy
from aplish.translate.ir.steps import Apply
from aplish.translate.numpy import NumPyModule, StepByStep, check, checking
from aplish.translate.numpy.applying import RULES
from aplish.translate.program import Program
from tests.support import loaded


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(checking, "TRIALS", 8)


def function(*lines, header="z←f x"):
    return "\n".join([f"∇{header}", *lines, "∇"])


@pytest.mark.parametrize(
    ("line", "example", "good", "bad"),
    [
        ("⍳x", "3", [2, 2.0], [2.5, 2**63]),
        ("⌊x÷2", "3", [10**12 - 1, 1 - 10**12], [10**12, 10**12 + 1, -(10**12), -(10**12) - 1]),
        ("2|x", "3 4", [[2.0, -1], []], [[2.5], [-0.5], 2, [[2]], [2**63]]),
        ("2|x", "2 2⍴3", [[[2, 1]]], [[2, 1], [[[2]]]]),
        ("x×x", "3 4", [[10**9 - 1], [1 - 10**9], [0.5]], [[10**9], [-(10**9)], [10**9 + 1]]),
        ("x÷2", "0.5 4", [[1, 2], [True]], [2.5, [[2.5]]]),
        ("x/⍳⍴x", "1 0", [[0, 1.0], [True], []], [[2], [-1], [0.5], 1, [[1]]]),
        ("⌽x", "'ab'", ["xyz", ["x"], ""], [[1], ["xy"], [["x"]]]),
        ("⌽x", "2 2⍴'ab'", [[["x", "y"]]], ["xy"]),
        ("x,x", "'a'", ["x"], ["xy", ["x"], 1]),
    ],
)
def test_the_first_line_holds_an_argument_to_what_the_code_is_for(line, example, good, bad):
    f = loaded(to_numpy(function(f"z←{line}"), f"f {example}"))["f"]
    for x in good:
        given = np.array(list(x), "U1") if isinstance(x, str) and len(x) != 1 else np.array(x)
        assert same(evaluate(line, x=given), f(x))
    for x in bad:
        with pytest.raises(AssertionError):
            f(x)


def test_code_that_suits_any_number_keeps_integers_and_floats_apart():
    f = loaded(to_numpy(function("z←⌽x"), "f 3 4"))["f"]
    assert f([1, 2**53 + 1]).tolist() == [2**53 + 1, 1]
    assert f([1, 0.5]).tolist() == [0.5, 1]


def test_code_that_is_refused_for_floats_is_still_written_for_integers():
    f = loaded(to_numpy("f←{2⊥⍣¯1⊢⍵}", "f 6", dialect="dyalog"))["f"]
    assert f(4).tolist() == [1, 0, 0]


def test_a_global_that_the_example_sets_is_the_users_to_set():
    text = to_numpy(function("z←k×x"), "k←2 ⋄ f 3")
    assert "It reads globals that it does not set: k." in text
    module = loaded(text)
    module["k"] = 5
    assert module["f"](3) == 15


def test_a_shadowed_global_comes_back_even_after_an_error():
    listing = function("n←x ⋄ m←0", "z←g", header="z←f x;n;m") + "\n"
    listing += function("m←z←n←÷n", header="z←g") + "\nn←100"
    module = loaded(to_numpy(listing, "f 2.5"))
    with pytest.raises(ZeroDivisionError):
        module["f"](0)
    assert (module["n"], "m" in module, module["f"].__name__) == (100, False, "f")


def test_a_local_may_have_the_name_of_a_built_in_that_the_code_needs():
    f = loaded(to_numpy("∇z←f sorted\nz←⍋sorted\n∇", "f 'cd' 'abc'", dialect="dyalog"))["f"]
    assert f(["b", "ca", "ab"]).tolist() == [3, 1, 2]


def test_output(capsys):
    lines = "'start'", "⎕←x+1", "z←1+⎕←x", "'x is ',⍕x"
    f = loaded(to_numpy(function(*lines), "f 3"))["f"]
    assert (f(5), capsys.readouterr().out) == (6, "start\n6\n5\nx is 5\n")


def test_a_computed_branch_to_a_missing_line_goes_on_from_the_next():
    listing = function("[1] z←0 ⋄ →x", "[2] z←z+1", "[4] z←z+10", "[5] z←z+100")
    f = loaded(to_numpy(listing, "f 2"))["f"]
    assert [f(line) for line in (2, 3, 4, 5, 6)] == [111, 110, 110, 100, 0]


def test_a_check_inside_a_comprehension_raises():
    f = loaded(to_numpy(function("z←{+/⍳2*⍵}¨x"), "f 2 3"))["f"]
    assert f([1, 2]).tolist() == [3, 10]
    with pytest.raises(ValueError, match="a negative power"):
        f([-1])


def test_the_message_of_a_signal_is_the_errors():
    listing = function("z←x", "→(x<9)/0", "⎕ES 'large'")
    f = loaded(to_numpy(listing, "f 3"))["f"]
    with pytest.raises(ValueError, match="large"):
        f(9)


@pytest.mark.parametrize(
    ("listing", "example", "reason"),
    [
        (function("z←x"), "1+1", "the example calls none of the listing's functions"),
        (function("z←(x⍴0)+'a'"), "f 0", "[+] cannot be written in NumPy for arguments like these"),
        ("v←⌈/⍳0", "", "this line fails on the example: zero-size array"),
        (function("z←⌈/x"), "f ⍳0", "this line fails on the example: zero-size array"),
    ],
)
def test_refusals(listing, example, reason):
    with pytest.raises(APLError, match=reason):
        to_numpy(listing, example)


def test_a_callee_that_cannot_be_read_gives_its_own_error():
    listing = function("z←x", "→(x>0)/0", "z←g x") + "\n" + function("z←(x", header="z←g x")
    module = NumPyModule(Program.read(listing, "f 1"), "f 1", {})
    assert 'raise NotImplementedError("SYNTAX ERROR: ( is not closed")' in module.text


def test_a_callee_from_outside_the_listing_is_refused():
    workspace = Workspace()
    workspace.run(function("z←x", header="z←g x"))
    program = workspace.read(function("z←x", "→(x>0)/0", "z←g x"), "f 1")
    ((_, error),) = NumPyModule(program, "f 1", {}).refusals
    assert "a call of g, which the listing does not define" in error.reason


def test_a_difference_outside_functions_is_an_error(monkeypatch):
    monkeypatch.setitem(RULES, ap.reverse, RULES[ap.same])
    with pytest.raises(APLError, match="differs in the lines outside functions"):
        to_numpy("w←⌽v", "", v=[0.5, 2])


def test_a_sum_outside_functions_may_round_otherwise():
    v = [0.1, 0.2, -0.3]
    module = {"v": v}
    exec(to_numpy("w←+/v", "", v=v), module)
    assert module["w"] == pytest.approx(0, abs=1e-15)


def test_an_example_whose_answer_turns_on_rounding_is_refused():
    with pytest.raises(APLError, match="turns on rounding; try another"):
        to_numpy(function("z←1○1E18×+/x"), "f 0.1 0.2 0.3")


def test_a_ragged_global_is_checked_as_a_list():
    module = loaded(to_numpy(function("z←x⊃words"), "words←'ab' 'cde' ⋄ f 2"))
    module["words"] = ["one", "three"]
    assert "".join(module["f"](2)) == "three"


def test_a_module_that_never_ends_is_a_difference(monkeypatch):
    """With | left out, the loop ends on the example, and not on a negative argument."""
    monkeypatch.setitem(RULES, ap.magnitude, RULES[ap.same])
    monkeypatch.setattr(checking, "MOST_LINES", 1000)
    monkeypatch.setattr(checking, "TRIALS", 60)
    listing = function("z←|x", "L:→(z=0)/0", "z←z-1 ⋄ →L")
    with pytest.raises(APLError, match="no end"):
        check(NumPyModule(Program.of(listing, "f 3"), "f 3", {}))


@pytest.mark.parametrize(
    ("line", "numpy"),
    [
        ("1+t←v×2", "t + 1"),
        ("g v", "g(v)"),
        ("g¨v", "np.array([g(item) for item in v], int)"),
        ("g¨0⍴v", ""),
        ("-twice v", ""),
        ("⍕2 2⍴v", ""),
    ],
)
def test_one_step_by_itself(line, numpy):
    definitions = function("⎕IO←0 ⋄ z←x+2", header="z←g x;⎕IO") + "\n"
    definitions += function("z←h h x", header="z←(h twice)x")
    program = Program.of(f"{definitions}\nv←3 1 2\nw←{line}")
    run = StepByStep(program)
    Workspace(observer=run).run(program)
    last = [step for step in program.main.contents if isinstance(step, Apply)][-1]
    assert run.numpy(last) == numpy
    assert run.numpy(program.main.body[-1].steps[-1]) == ""  # the assignment


def test_a_list_that_is_joined_to_a_comprehension_gets_all_its_items():
    text = to_numpy("∇z←f x\nz←⍳¨x\nz←z,⍳¨x\n∇", "f 1 2 3")
    assert [item.tolist() for item in loaded(text)["f"]([2, 1])] == [[1, 2], [1], [1, 2], [1]]


def test_a_letter_is_told_from_a_word_in_the_limit_of_a_counted_loop():
    source = "∇z←f w;i\nz←0\ni←0\nL:→((3+'a'≡w)<i←i+1)/0\nz←z+1\n→L\n∇"
    f = loaded(to_numpy(source, "f 'abc'"))["f"]
    assert (f("abc"), f("a")) == (3, 4)


FIT = "∇w←x fit y;i\nw←i←0\nL:w←w-0.01×((x×w)-y)+.×x\n→(500>i←i+1)/L\n∇"


def said(source, example):
    return check(NumPyModule(Program.of(source, example), example, {}))[0]


def test_a_fit_of_many_passes_is_checked_on_other_arguments():
    assert re.search("and on [5-9] other arguments", said(FIT, "1.5 2 3 fit 2 3.5 7"))


def test_a_function_that_accepts_only_its_example_is_said_to_be_unchecked():
    assert "NOT checked" in said("f←{÷⍵=123456.789}", "f 123456.789")


def test_a_series_whose_huge_terms_cancel_is_still_written(monkeypatch):
    monkeypatch.setattr(checking, "TRIALS", 48)
    series = "∇z←n f x;k\nk←¯1+2×⍳n\nz←-/(x*k)÷!k\n∇"
    assert "turns on rounding" in said(series, "40 f 1")
