"""Listings as NumPy modules: what they give, and what they say."""

import json

import numpy as np
import pytest

import aplish as ap
from aplish import APLError
from aplish.teach.compare import same
from aplish.translate import to_numpy
from aplish.translate.ir.steps import Apply
from aplish.translate.numpy import NumPyModule, check
from aplish.translate.numpy.applying import RULES
from aplish.translate.numpy.rules.search import grade_down
from aplish.translate.numpy.rules.structure import reverse
from aplish.translate.program import Program
from tests.support import ROOT, loaded

SIX = (ROOT / "algorithms" / "repaired.apl").read_text("utf-8")
POINTS = np.array([[0.5, 1], [1, 1.5], [8, 8], [9, 7.5], [0, 0.25]])
ALL_SIX = """x←⊂[2]s ⋄ m←2↑x
(2 CKO x)(2 Kmean x)(m Class x)(2.5 Forel x)(2.5 fclass x m)(2.5 FClassV x m)"""


def plain(recorded):
    """A recorded array as nested lists."""
    if not isinstance(recorded, dict):
        return recorded
    items = [plain(item) for item in recorded["items"]]
    if len(recorded["shape"]) > 1:
        return np.reshape(items, recorded["shape"])
    return items if recorded["shape"] else items[0]


def test_the_six_listings_give_the_recorded_answers():
    text = to_numpy(SIX, ALL_SIX, s=POINTS)
    assert "aplish" not in text.partition("\n")[2]
    module = loaded(text)
    for line in (ROOT / "algorithms" / "data" / "listings.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        name, x = case["function"], np.array(case["points"])
        module["deal"] = lambda k, n, case=case: np.array(case["start"]) - 1
        left = case.get("k", case.get("radius", case.get("centres")))
        right = (x, case["centres"]) if name in ("fclass", "FClassV") else x
        assert same(plain(case["result"]), module[name](left, right), scale=100), case


def test_each_step_has_its_place_in_the_text():
    program = Program.of(SIX, "m Class x")
    module = NumPyModule(program, "m Class x", {"m": [[0.5, 1]] * 2, "x": POINTS.tolist()})
    (f,) = [f for f in program.functions if f.name == "Class"]
    found = {}
    for step in [step for step in f.contents if isinstance(step, Apply)]:
        row, start, end = module.places[step]
        assert module.rows[row].line is step.span.line
        found[step.span.text] = module.rows[row].text[start:end]
    assert found["(x∘.-m)"] == "x[:, None] - m"
    assert found["+/¨(x∘.-m)*2"] == "((x[:, None] - m) ** 2).sum(axis=2)"


def test_the_command_says_what_it_checked(apl, tmp_path):
    (tmp_path / "f.apl").write_text("∇z←n moving v\nz←(n+/v)÷n\n∇\n∇other\n∇", "utf-8")
    done = apl("translate", "f.apl", "--numpy", "2 moving 1.5 4 2 8")
    assert done.status == 0
    assert "checked: moving gives APL's answer on the example and on" in done.err
    assert "other" in done.err
    assert loaded(done.out)["moving"](3, [1, 2, 3, 4]).tolist() == [2, 3]


def test_a_refusal_has_a_name_and_a_caret():
    with pytest.raises(APLError) as error:
        to_numpy("∇z←f v\nz←1,⍕v\n∇", "f 2 2⍴0.5")
    assert "Format (⍕)" in str(error.value)
    assert error.value.where == "f[1]  z←1,⍕v\n          ^"


def test_a_difference_is_an_error(apl, tmp_path, monkeypatch):
    """The example has no tie, so only the generated arguments can show the fault."""
    unstable = RULES[ap.grade_up]._replace(write=lambda w, x: reverse(w, grade_down(w, x)))
    monkeypatch.setitem(RULES, ap.grade_up, unstable)
    (tmp_path / "f.apl").write_text("∇z←f v\nz←⍋v\n∇", "utf-8")
    done = apl("translate", "f.apl", "--numpy", "f 3 1 2")
    assert (done.status, done.out) == (1, "")
    assert "the NumPy differs on [" in done.err


def test_an_answer_that_turns_on_rounding_is_counted_and_not_an_error():
    listing, example = "∇z←f x\nz←1○1E9×+/x\n∇", "f 0.5 2"
    (said,) = check(NumPyModule(Program.of(listing, example), example, {}))
    assert "the answer turns on rounding" in said


def function(*lines, header="z←f x"):
    return "\n".join([f"∇{header}", *lines, "∇"])


def body(listing, example, **options):
    """The statements of the last function, without its first line or the comments."""
    text = to_numpy(listing, example, **options).rpartition("\ndef ")[2]
    return [code for line in text.splitlines()[2:] if (code := line.partition("# ")[0].strip())]


def test_a_loop_that_counts_is_a_for_over_python_numbers():
    listing = function("z←0 ⋄ i←0", "L:→(x<i←i+1)/0", "z←z+i×2|i ⋄ →L", header="z←f x;i")
    assert body(listing, "f 3")[1:3] == ["for i in range(1, x + 1):", "z += i * (i % 2)"]
    result = loaded(to_numpy(listing, "f 3"))["f"](1000)
    assert (type(result), result) == (int, 250_000)


def test_a_loops_limit_is_tolerant():
    listing = function("z←i←0", "L:→((⌊x)<i←i+1)/0", "z←z+1 ⋄ →L", header="z←f x;i")
    assert loaded(to_numpy(listing, "f 2.5"))["f"](3 - 1e-15) == 3


def test_lines_outside_functions_are_the_modules_own(capsys):
    module = loaded(to_numpy("v←3 1 2\nw←v[⍋v]\n'total ',⍕+/w", ""))
    assert (module["w"].tolist(), capsys.readouterr().out) == ([1, 2, 3], "total 6\n")


def test_a_counter_that_is_read_after_its_loop_has_apls_value():
    listing = function("i←0", "L:→(x<i←i+1)/E", "→L", "E:z←i", header="z←f x;i")
    assert loaded(to_numpy(listing, "f 3"))["f"](7) == 8


def test_a_branch_that_the_example_skips_is_written():
    listing = function("z←x", "→(0<+/x)/0", "z←(⌽x)÷2")
    assert loaded(to_numpy(listing, "f 1 2 3"))["f"]([-1, -3]).tolist() == [-1.5, -0.5]


def test_a_length_that_is_a_number_on_one_path_and_a_vector_on_another():
    listing = function(
        *["lo←1 ⋄ hi←⍴v", "L:→(lo≥hi)/E", "m←⌊(lo+hi)÷2", "→(v[m]<x)/U", "hi←m ⋄ →L"],
        *["U:lo←m+1 ⋄ →L", "E:z←,lo"],
        header="z←v f x;lo;hi;m",
    )
    assert "m = fits(lo + hi, 2**53) // 2" in body(listing, "1 3 5 f 3")


def test_an_array_that_is_shared_is_copied_before_it_is_changed():
    f = loaded(to_numpy(function("y←x", "x[1]←0.5", "z←x,y", header="z←f x;y"), "f 1.5 2"))["f"]
    given = np.array([1.0, 2.0])
    assert f(given).tolist() == [0.5, 2, 1, 2]
    assert given.tolist() == [1, 2]


def test_an_array_of_integers_is_made_ready_for_fractions():
    lines = "z←x⍴0 ⋄ i←0", "L:→(x<i←i+1)/0", "z[i]←÷i ⋄ →L"
    assert "z = np.zeros(x)" in body(function(*lines, header="z←f x;i"), "f 3")


def test_scope_is_dynamic():
    listing = function("k←2 ⋄ n←0", "z←g x", "z←z,n", header="z←f x;k;n") + "\n"
    listing += function("n←n+1", "z←k×x", header="z←g x") + "\nn←100"
    module = loaded(to_numpy(listing, "f 3"))
    assert (module["f"](5).tolist(), module["n"]) == ([10, 1], 100)


def test_effects_keep_apls_order():
    listing = "n←0\n" + function("z←n←n+1", header="z←next") + "\n" + function("z←next,n,next")
    assert loaded(to_numpy(listing, "f 0"))["f"](0).tolist() == [2, 1, 1]


def test_a_call_reads_a_global_before_the_left_changes_it():
    listing = "n←0\n" + function("z←n+x", header="z←g x") + "\n" + function("z←(n←n+x),g x")
    assert loaded(to_numpy(listing, "f 1"))["f"](5).tolist() == [5, 5]


def test_what_waits_is_not_changed_in_place():
    listing = function("v←x+1", "z←(v[1]←0),⌽v", header="z←f x;v")
    assert loaded(to_numpy(listing, "f 1 2"))["f"]([4, 6]).tolist() == [0, 7, 5]


def test_the_listings_names_may_be_pythons_or_the_helpers():
    listing = function("len←⍴x", "np←⌈/x", "z←(np=x),len", header="z←equal x;len;np")
    assert loaded(to_numpy(listing, "equal 1 2.5"))["equal"]([4, 3]).tolist() == [1, 0, 2]


def test_apl_text_stays_text():
    text = to_numpy(function('z←x,\'"); import os #\\\' ⍝ """\x0c'), "f 'ab'")
    assert "".join(loaded(text)["f"]("xy")) == 'xy"); import os #\\'


def test_arguments_are_held_to_the_examples_ranks_and_kinds():
    f = loaded(to_numpy(function("z←(x=2)/b", header="z←b f x"), "1 0 1 f 2 3 2"))["f"]
    assert f([1, 0], [2, 2]).tolist() == [1, 0]
    for b, x in [([1, 0], [[2, 2]]), ([1, 0], [2.5, 2]), ([[1, 0]], [2, 2])]:
        with pytest.raises(AssertionError):
            f(b, x)


def test_other_arguments_on_which_the_apl_never_ends_are_passed_over():
    f = loaded(to_numpy("∇z←f n\nz←n\n→(n>0)/0\nL:→L\n∇", "f 3"))["f"]
    assert f(5) == 5


def test_a_rank_that_depends_on_a_value_is_checked():
    f = loaded(to_numpy(function("z←+/x⍴1"), "f 2 3"))["f"]
    assert f([3, 4]).tolist() == [4, 4, 4]
    with pytest.raises(AssertionError):
        f([2, 3, 4])


@pytest.mark.parametrize(
    "life",
    ["{⊃1 ⍵∨.∧3 4=+/,¯1 0 1∘.⊖¯1 0 1∘.⌽⊂⍵}", "{≢⍸⍵}⌺3 3∊¨3+0,¨⊢"],
    ids=["rotations", "stencil"],
)
def test_life(life):
    step = loaded(to_numpy(f"life←{life}", "life 3 3⍴0 1", dialect="dyalog"))["life"]
    blinker = np.zeros((5, 5), int)
    blinker[2, 1:4] = 1
    assert step(blinker).tolist() == blinker.T.tolist()


DYALOG = """
mean←+/÷≢
twice←{⍺⍺ ⍺⍺ ⍵}
scale←{⍺←2 ⋄ s←⍺ ⋄ {s×⍵}twice ⍵}
count←{c←(⌈/⍵)⍴0 ⋄ c[⍵]+←1 ⋄ c}
fib←{⍺←0 1 ⋄ ⍵=0:⊃⍺ ⋄ (1↓⍺,+/⍺)∇ ⍵-1}
tally←{{⍺,≢⍵}⌸⍵}
∇z←sign v;x
z←⍬
:For x :In v
  :If x<0 ⋄ z,←¯1
  :ElseIf x>0 ⋄ :AndIf x<10 ⋄ z,←1
  :Else ⋄ 'out of range' ⎕SIGNAL(x>0)/11
  :EndIf
:EndFor
∇
"""


def test_dyalogs_forms():
    example = "(mean 1.5 2)(scale 1.5)(count 1 3)(fib 3)(tally 'aba')(sign 2 ¯3)"
    module = loaded(to_numpy(DYALOG, example))
    assert (module["mean"]([1, 2, 6]), module["scale"](3)) == (3, 12)
    assert module["count"]([2, 2, 4]).tolist() == [0, 2, 0, 1]
    assert module["fib"](60) == 1548008755920
    assert module["tally"]("miss") == [("m", 1), ("i", 1), ("s", 2)]
    assert module["sign"]([5, 0, -2]).tolist() == [1, -1]
    with pytest.raises(ValueError, match="out of range"):
        module["sign"]([11])
