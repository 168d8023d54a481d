"""`--idiomatic`: what it writes, and that its docstring tells the truth."""

import ast
import random
import re
import statistics

import numpy as np
import pytest

import aplish as ap
from aplish import APLError
from aplish.teach.compare import same
from aplish.translate import load, to_numpy
from aplish.translate.numpy import NumPyModule, checking
from aplish.translate.numpy.applying import RULES
from aplish.translate.numpy.rules.search import grade_down
from aplish.translate.numpy.rules.structure import reverse
from aplish.translate.numpy.write.library import catalogue
from aplish.translate.program import Program
from tests.support import loaded

from .classics import CLASSICS, drawn, nodes
from .test_numpy import ALL_SIX, POINTS, SIX, function
from .test_rules import generated, generated_loop


def idiomatic(listing, example, **options):
    return to_numpy(listing, example, idiomatic=True, **options)


def code_of(text):
    """The statements of the functions, without comments."""
    rows = text.partition("\ndef ")[2].splitlines()[1:]
    return [code for row in rows if (code := row.partition("# ")[0].strip())]


def helpers_in(text):
    return {name for name in re.findall(r"^def (\w+)", text, re.MULTILINE) if name in catalogue()}


def test_the_classics_are_right_and_plain_and_short():
    sizes = []
    for case in CLASSICS:
        text = idiomatic(case["listing"], case["example"], dialect=case["dialect"])
        assert not helpers_in(text), text
        assert "assert" not in text, text
        ours, theirs = (loaded(each)[case["name"]] for each in (text, case["reference"]))
        for n in (5, 12, 40):
            assert same(theirs(*drawn(case, n)), ours(*drawn(case, n)), scale=100), text
        sizes.append(nodes(text) / nodes(case["reference"]))
    assert statistics.median(sizes) < 1.25


def test_the_six_need_a_helper_only_for_apls_random_numbers(monkeypatch):
    monkeypatch.setattr(checking, "TRIALS", 4)
    text = idiomatic(SIX, ALL_SIX, s=POINTS)
    assert helpers_in(text) == {"deal", "next_link"}
    assert "assert" not in text
    assert loaded(text)["Class"](POINTS[[0, 2]], POINTS).tolist() == [1, 1, 2, 2, 1]


ZSCORE = function("n←1↑⍴m", "d←m-(⍴m)⍴(+⌿m)÷n", "z←d÷(⍴m)⍴((+⌿d*2)÷n)*0.5", header="z←f m;n;d")
DIFFERENT = [
    (ZSCORE, "f 3 2⍴1.5 2 4 7 3 1", "f[3]: APL's 0÷0 is 1"),
    (function("z←x=⌽x"), "f 0.5 2 3", "f[1]: APL's = forgives rounding"),
    (function("z←⌊x"), "f 0.5 2 3", "f[1]: APL's ⌊ counts a hair below"),
    (function("z←3↑x"), "f 5 2 3 4", "f[1]: APL's ↑ is not this slice"),
    (function("z←x*8"), "f 5 2 3", "f[1]: Past 2**63"),
    (function("z←a|x", header="z←a f x"), "3 f 5 2 7", "f[1]: APL's 0|b is b"),
    (function("z←⌈/x"), "f 5 2 3", "f[1]: NumPy may raise"),
    ("f←{\nt←⊢⍤1⊢⍵\n⊃t}", "f 5 2 3", "line 3: APL's First of an empty"),
]


@pytest.mark.parametrize(("listing", "example", "entry"), DIFFERENT)
def test_a_difference_is_listed_with_a_call_that_shows_it(listing, example, entry):
    text = idiomatic(listing, example)
    module = loaded(text)
    found = re.search(rf"- {re.escape(entry)}.*\n  Try (.*)\.\n  APL gives (.*), and this", text)
    call, said = found[1], ast.literal_eval(found[2])
    assert len(call) < 70
    assert same(eval(call, {"np": np, "f": load(listing).f}), said)
    try:
        with np.errstate(all="ignore"):
            actual = eval(call, {"np": np} | module)
    except (IndexError, ValueError):
        return
    assert not same(said, actual)


def test_a_module_that_is_the_apl_lists_nothing():
    text = idiomatic(function("z←⌽+\\x"), "f 1.5 2")
    assert loaded(text)["__doc__"].splitlines()[1:] == ["", "f takes x (1-d array of floats)."]


@pytest.mark.parametrize(
    ("listing", "example", "arguments", "expected"),
    [
        (function("z←x÷x"), "f 0 1.5", [np.array([0.0, 2])], [1, 1]),
        (function("z←×/x"), "f 25⍴9", [np.full(30, 9)], 9.0**30),
        (function("z←a⍳x", header="z←a f x"), "'abc' f 'cab z'", ["ab", "bz"], [2, 3]),
        (function("z←a/x", header="z←a f x"), "1 0 1 f 4 5 6", [np.arange(2), np.arange(2)], [1]),
    ],
)
def test_what_the_example_needs_is_enforced(listing, example, arguments, expected):
    assert same(expected, loaded(idiomatic(listing, example))["f"](*arguments))


def test_what_ordinary_inputs_need_is_enforced():
    """The example has no 0÷0, but arguments like it often do."""
    f = loaded(idiomatic(function("z←(x-3)÷|x-3"), "f 1 2 4 5"))["f"]
    assert f(np.array([3, 0])).tolist() == [1, -1]


@pytest.mark.parametrize(("make", "dialect"), [(generated, "dyalog"), (generated_loop, "apl2")])
def test_the_conditions_explain_every_difference_of_generated_functions(make, dialect, monkeypatch):
    monkeypatch.setattr(checking, "TRIALS", 12)
    written = 0
    for seed in range(12):
        try:
            written += bool(idiomatic(*make(random.Random(seed), dialect), dialect=dialect))
        except APLError as error:
            assert "the NumPy differs" not in str(error), seed
    assert written >= 8


def test_a_wrong_rule_is_not_printed(monkeypatch):
    """Ordinary floats have no ties, so only a failure that no condition explains can show it."""
    unstable = RULES[ap.grade_up]._replace(write=lambda w, x: reverse(w, grade_down(w, x)))
    monkeypatch.setitem(RULES, ap.grade_up, unstable)
    with pytest.raises(APLError, match="the NumPy differs on"):
        idiomatic(function("z←⍋x"), "f 3.5 1 2")


def test_a_module_that_fails_on_ordinary_inputs_is_not_printed():
    with pytest.raises(APLError, match="the NumPy differs on"):
        idiomatic(function("z←⌈/(x>4.9)/x"), "f 1.5 5")


@pytest.mark.parametrize(
    "lines",
    [
        ["i←0", "L:→((⍴x)<i←i+1)/0", "z←z+x[i] ⋄ →L"],
        ["i←1", "L:z←z+x[i]", "→((⍴x)≥i←i+1)/L"],
        ["i←1", "L:z←z+x[i] ⋄ i←i+1", "→(i≤⍴x)/L"],
        ["i←1", "L:→(i>⍴x)/0", "z←z+x[i] ⋄ i←i+1 ⋄ →L"],
        ["i←1", ":While i≤≢x", "z+←x[i] ⋄ i+←1", ":EndWhile"],
        [":For i :In ⍳≢x", "z+←x[i]", ":EndFor"],
    ],
)
def test_a_loop_counts_from_0(lines):
    text = idiomatic(function("z←0.5", *lines, header="z←f x;i"), "f 1.5 2")
    assert code_of(text) == ["z = 0.5", "for i in range(len(x)):", "z += x[i]", "return z"]


def test_a_function_that_sets_the_origin_to_0_is_not_shifted():
    listing = function("⎕IO←0 ⋄ i←1", "z←x[i]", header="z←f x;i;⎕IO")
    assert code_of(idiomatic(listing, "f 1.5 2")) == ["i = 1", "return x[i]"]


def test_a_loop_that_tests_at_its_end_goes_round_once():
    listing = function("z←0 ⋄ i←1", "L:z←z+i", "→(x≥i←i+1)/L", header="z←f x;i")
    assert [loaded(to_numpy(listing, "f 3"))["f"](n) for n in (-1, 0, 1, 4)] == [1, 1, 1, 10]
    assert "goes round this loop once" in idiomatic(listing, "f 3")


def test_an_index_that_is_returned_keeps_the_origin():
    listing = function("i←⍋x", "z←x[i],i", header="z←f x;i")
    text = idiomatic(listing, "f 30 10 20")
    assert "x[i]" in code_of(text)[1]
    assert loaded(text)["f"](np.array([5, 4])).tolist() == [4, 5, 2, 1]


@pytest.mark.parametrize(
    ("apl", "argument", "expected"),
    [
        ("⌽⍵", "abc", "cba"),
        ("'<',⍵,'>'", "b", "<b>"),
        ("⍵~' '", "a b c", "abc"),
        ("∪⍵", "banana", "ban"),
        ("⍵[⍒⍵]", "abc", "cba"),
        ("20↑⍵", "ab", "ab" + 18 * " "),
        ("z←⍵ ⋄ z[1]←'X' ⋄ z", "abc", "Xbc"),
        ("⌽¨' '(≠⊆⊢)⍵", "ab c", ["ba", "c"]),
        ("∊' '(≠⊆⊢)⍵", "ab c", "abc"),
        ("{⍺,≢⍵}⌸' '(≠⊆⊢)⍵", "a to a", [("a", 2), ("to", 1)]),
        ("2⍴⊂⍵", "ab", ["ab", "ab"]),
    ],
)
def test_text_is_a_str(apl, argument, expected):
    text = idiomatic(f"f←{{{apl}}}", "f 'to be or'", dialect="dyalog")
    assert loaded(text)["f"](argument) == expected


@pytest.mark.parametrize(
    ("listing", "example", "head"),
    [
        ("f←{⍺×⍵}", "2 f 1.5 2", "def f(n, x):"),
        ("f←{⍺×⍵}", "rate←2 ⋄ costs←1.5 2 ⋄ rate f costs", "def f(rate, costs):"),
        ("f←{k←⍺ ⋄ x←2×⍵ ⋄ k+x}", "2 f 1.5 2", "def f(k, y):"),
        ("f←{⍺←2 ⋄ ⍺×⍵}", "f 3", "def f(n):"),
    ],
)
def test_alpha_and_omega_have_short_names(listing, example, head):
    assert head in idiomatic(listing, example, dialect="dyalog")


def test_an_argument_is_not_truncated_or_changed():
    listing = function("z←x", "z[1]←z[1]÷2")
    given = np.array([1, 2])
    assert loaded(idiomatic(listing, "f 1.5 2"))["f"](given).tolist() == [0.5, 2]
    assert given.tolist() == [1, 2]


def test_quotes_in_a_call_stay_inside_the_docstring():
    module = NumPyModule(Program.of(function("z←x"), "f 1"), "f 1", {})
    module.write(remarks=[['""" \\n \\']])
    assert loaded(module.text)["__doc__"].splitlines()[-1] == '""" \\n \\'


def test_lines_outside_functions_keep_what_they_need(capsys):
    text = idiomatic("v←0 1.5 3\nw←v÷v\n'total ',⍕+/w=1", "")
    assert helpers_in(text) == {"divide"}
    assert loaded(text)["w"].tolist() == [1, 1, 1]
    assert capsys.readouterr().out == "total 3\n"


@pytest.mark.parametrize(
    ("lines", "example", "head"),
    [
        ([":For i :In 1↓⍳≢x", "z+←x[i]"], "f 3 4 5", "for i in range(len(x))[1:]:"),
        ([":For i :In x", "z+←i='a'"], "f 'banana'", "for i in x:"),
    ],
)
def test_a_for_goes_through_a_range_or_a_str(lines, example, head):
    assert head in idiomatic(function("z←0", *lines, ":EndFor", header="z←f x;i"), example)


def test_a_trial_that_would_use_up_the_memory_is_dropped():
    listing = function("z←,0", "L:→(x=0)/0", "z←z,z+1 ⋄ x←x-1 ⋄ →L")
    assert loaded(idiomatic(listing, "f 3"))["f"](2).tolist() == [0, 1, 1, 2]


def test_the_command(apl, tmp_path):
    (tmp_path / "f.apl").write_text(ZSCORE, "utf-8")
    done = apl("translate", "f.apl", "--numpy", "f 3 2⍴1.5 2 4 7 3 1", "--idiomatic")
    assert done.status == 0
    assert "checked: f gives APL's answer on the example and on" in done.err
    assert code_of(done.out) == [
        "d = m - m.mean(axis=0)",
        "return d / np.sqrt((d ** 2).mean(axis=0))",
    ]
    alone = apl("translate", "f.apl", "--idiomatic")
    assert (alone.status, alone.out) == (2, "")
    assert "--idiomatic needs --numpy" in alone.err
