"""NumPy that the exact module and the idiomatic one both have. `to_numpy` checks each module."""

import numpy as np
import pytest

from aplish import APLError
from aplish.teach.compare import same
from aplish.translate import load, to_numpy
from aplish.translate.numpy import checking
from tests.support import loaded

from .test_numpy import function

pytestmark = pytest.mark.parametrize("idiomatic", [False, True], ids=["exact", "idiomatic"])
TABLE = "3 3⍴1.5 2 4 7"


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(checking, "TRIALS", 16)


def written(apl, example, idiomatic):
    return to_numpy(f"f←{{{apl}}}", example, dialect="dyalog", idiomatic=idiomatic)


@pytest.mark.parametrize(
    ("apl", "example", "wanted", "unwanted"),
    [
        ("m←⍵ ⋄ m-(⍴m)⍴+⌿m", f"f {TABLE}", "m - m.sum(axis=0)", "resize"),
        ("m←⍵ ⋄ m-⍉(⌽⍴m)⍴+/m", f"f {TABLE}", "m - m.sum(axis=1)[:, None]", "resize"),
        ("b←⍵>2 ⋄ b∨.∧b", f"f {TABLE}", "b @ b", "any"),
        ("d←⍵ ⋄ d[;2]∘.+d[2;]", f"f {TABLE}", "d[:, 1, None] + d[1]", "]["),
        ("v←⍵ ⋄ v[⍸v>0]", "f 1.5 ¯2", "v[v > 0]", "flatnonzero"),
        ("+/(⍳⍺)∘.=⍵", "3 f 1 3 3 2", "np.bincount(", "None"),
        ("{≢⍵}⌸⍵", "f 'ab' 'cd' 'ab'", "Counter(", "position"),
        ("z←⍵ ⋄ z[1]←0 ⋄ z", "f 3 4", "z[0] = 0", "no other name"),
        ("⊃⌽⍵,1", "f 3 4", "[-1]", "::-1"),
        ("0=2|⍵:⍵÷2 ⋄ 1", "f 6", "// 2", "float"),
        ("⍺⍳⍵", "'ab' 'cd' f 'cd' 'ef' 'ab'", ".get(", "array_equal"),
    ],
)
def test_it_is_written_as_numpy_is(apl, example, wanted, unwanted, idiomatic):
    text = written(apl, example, idiomatic)
    assert wanted in text
    assert unwanted not in text.rpartition("\ndef ")[2]


STEP = "{r←(1+⍵)⌊(1+⊃⍵),(¯1↓⍵)+a≠⍺ ⋄ (⍳≢r)+⌊\\r-⍳≢r}"


@pytest.mark.parametrize(
    ("apl", "example", "arguments"),
    [
        ("{⊂⍵}⌸⍵", "f 1 2 1 3 1", [np.array([7, 7, 2, 7])]),
        ("2≡/⍵", "f 'ab' 'ab' 'cde'", [["to", "be", "be", "or"]]),
        ("{2⌿⍵}⍤2⊢⍵", "f 2 2 3⍴⍳12", [np.arange(6).reshape(3, 1, 2)]),
        ("n←(⍴⍺)⌈⍴⍵ ⋄ (n↑⍺)+n↑⍵", "1 2 3 f 4 5 6", [np.array([3]), np.array([2, 5])]),
        ("{+/⍵}⌺(1+2×⍺)⊢⍵", "1 f 1.5 2 3 4", [2, np.arange(7.0)]),
        ("{+/⍵}⌺⍺⊢⍵", "3 f 1.5 2 3 4", [4, np.arange(7.0)]),
        ("↑⍺,/⍵", "3 f 1.5 2 3 4", [2, np.arange(5.0)]),
        ("⍺{⍺,⍵}/⍵", "3 f 1.5 2 3 4", [2, np.arange(5.0)]),
        ("0@(,⍨¨⍳≢⍵)⊢⍵", f"f {TABLE}", [np.ones((2, 2))]),
        ("0@(1 1⍉⍳⍴⍵)⊢⍵", f"f {TABLE}", [np.ones((2, 2))]),
        (f"a←⍺ ⋄ ⊃⌽⊃{STEP}/(⌽⍵),⊂0,⍳≢a", "'kitten' f 'sitting'", ["flaw", "lawns"]),
        ("m←⍵ ⋄ (m,¨m)×(⍴m)⍴+⌿m", f"f {TABLE}", [np.ones((2, 3))]),
        ("{⍺}⌸⍵", "f 'ab' 'cde' 'ab'", [["to", "bed", "to"]]),
        ("(⌽∨\\⌽⍵≠' ')/⍵", "f 'ab  '", ["a bc "]),
        ("⍵⍴⍳×/⍵", "f 2 3", [np.array([3, 2])]),
        ("{{⌊⍵÷2}⍣{⍺<3}⍵}¨⍵", "f 9 20", [np.array([100, 7, 64])]),
        ("{{⍺+2×⍵}/⍳⍵}¨⍵", "f 3 2", [np.array([4, 1])]),
        ("⍵[⌽⍋⍵]", "f 'abc'", ["acb"]),
        ("⍵∊'a' 'the'", "f 'the' 'cat'", [["cat", "the"]]),
        ("+/¨⍵", "f (1.5 2)(3 4 8)", [[np.ones(2), np.ones(3), np.ones(1)]]),
        ("+/(⍳6)∘.=⍵", "f 1 3 2 6", [np.array([1, 7, 2])]),
        ("⌊100×⍵", "f 0.5 1.25 9.99", [np.array([0.29, 0.57, 1.13])]),
        ("(×/⍵)*÷≢⍵", "f 3 4 5", [np.arange(70, 85)]),
        ("t←⍵[1] ⋄ t×t×t×t", "f 3 4", [np.array([100_000, 1])]),
        ("⍵[⍵⍳⍺]", "3 4 f 4 3 5", [np.empty(0, int), np.array([2, 3])]),
        # The generated arguments never have a 777, so only these calls take the branch.
        ("0=777|{⍺+2×⍵}/⍵:({⍺+3×⍵}/⍵)÷777 ⋄ 0.5", "f 1 2", [np.array([1, 388])]),
        ("777≠⊃⍵:0 ⋄ +/⍵[{⍳⌈0.5×≢⍵}⍣{3>≢⍺}⍵]", "f 1 2 3", [np.array([777, 2, 3, 4, 5])]),
        ("z←⍵ ⋄ (1↓⌽z)+←1 ⋄ z", "f 2 3 4", [np.arange(5)]),
    ],
)
def test_it_gives_apls_answer(apl, example, arguments, idiomatic):
    expected = load(f"f←{{{apl}}}", dialect="dyalog").f(*arguments)
    assert same(expected, loaded(written(apl, example, idiomatic))["f"](*arguments))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["k←x ⋄ z←k×2 ⋄ k←0", ":For k :In ⍳x≠777", ":EndFor", "z←z+k"], 1554),
        (["k←2 ⋄ z←(x,4)[k]", ":If x≠777", "k←0.5 2", ":EndIf", "z←+/k"], 2),
    ],
)
def test_a_variable_keeps_its_value_on_every_path(lines, expected, idiomatic):
    text = to_numpy(function(*lines, header="z←f x;k"), "f 3", idiomatic=idiomatic)
    assert loaded(text)["f"](777) == expected


def test_words_that_differ_by_nul_are_two_keys(idiomatic):
    f = loaded(written("{≢⍵}⌸⍵", "f 'ab' 'cd' 'ab'", idiomatic))["f"]
    assert f(["a\0", "\0a"]).tolist() == [1, 1]


def test_least_squares_keeps_a_column_that_is_only_small(idiomatic):
    f = loaded(written("⍵⌹⍺∘.*0 1 2 3", "1.5 2 3 4 5 f 1.5 2 4 9 11", idiomatic))["f"]
    years = np.arange(1990.0, 2021)
    assert np.allclose(f(years, (years - 2000) ** 3), [-8e9, 1.2e7, -6000, 1], rtol=1e-4)


def test_pairs_of_indices(idiomatic):
    f = loaded(written("⍺[⍵]", f"({TABLE}) f (1 2)(3 1)(2 2)", idiomatic))["f"]
    assert f(np.array([[1.0, 2], [3, 4]]), np.array([[2, 1], [1, 2]])).tolist() == [3, 2]


def test_apl2_pads_the_shorter_of_two_vectors(idiomatic):
    listing = function("n←(⍴a)⌈⍴b ⋄ z←(n↑a)+n↑b", header="z←a f b;n")
    f = loaded(to_numpy(listing, "1 2 3 f 4 5", idiomatic=idiomatic))["f"]
    assert f(np.array([1]), np.array([2, 3])).tolist() == [3, 3]


def test_a_dfn_may_call_itself_at_its_end_without_limit(idiomatic):
    f = loaded(written("⍵=0:⍺ ⋄ (⍺+⍵)∇ ⍵-1", "0 f 4", idiomatic))["f"]
    assert f(0, 10_000) == 50_005_000


def test_a_search_of_floats_makes_no_table_of_all_pairs(idiomatic):
    f = loaded(written("⍺⍳⍵", "1.5 2 f 2 0.5 1.5", idiomatic))["f"]
    v = np.arange(200_000) / 4  # the table would take 320 GB
    assert (f(v, v[::-1]) == np.arange(200_000, 0, -1)).all()


def test_an_assignment_with_an_effect_is_kept(idiomatic):
    listing = function("t←?6", "z←?x", header="z←f x;t")
    assert to_numpy(listing, "f 1000", idiomatic=idiomatic).rpartition("def ")[2].count("roll") == 2


def test_a_refusal_names_what_the_user_wrote(idiomatic):
    with pytest.raises(APLError, match="⊖ of such an array") as refusal:
        written("⍺⊖⍵", "1 2 f 2 2⍴(1 2)(3 4)", idiomatic)
    assert "⌽" not in str(refusal.value)
