"""Each row of the table of idioms, on the example that stands in it."""

import re

import numpy as np
import pytest

from aplish.translate import to_numpy
from aplish.translate.numpy import checking, patterns

VARIABLES = {
    "v": [1.5, -2, 4, 0.5],
    "m": np.array([[0.5, 2, 3, 1], [4, 1.5, 0, 2]]),
    "b": [1, 0, 1, 1],
    "i": [3, 1, 4, 1],
    "n": 5,
    "t": "to be or",
}


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(checking, "TRIALS", 12)


def numpy_for(apl, dialect="apl2"):
    """The function for a line of APL. `to_numpy` also checks that it gives APL's answers."""
    line = apl if "⎕ES" in apl else f"z←{apl}"
    listing = f"∇z←f x;v;m;b;i;n;t\n(v m b i n t)←x ⋄ z←0\n{line}\n∇"
    has_text = bool(re.search(r"\bt\b", apl))  # which is a str only in an idiomatic module
    text = to_numpy(listing, "f v m b i n t", dialect=dialect, idiomatic=has_text, **VARIABLES)
    return text.rpartition("\ndef ")[2]


@pytest.mark.parametrize("row", patterns.IDIOMS, ids=lambda row: f"{row.dialect} {row.pattern}")
def test_a_row_gives_its_numpy_and_nothing_else_does(row, monkeypatch):
    example = row.example or row.pattern
    assert row.numpy in numpy_for(example, row.dialect)
    others = [other for other in patterns.IDIOMS if other is not row]
    monkeypatch.setattr(patterns, "_rows_for", lambda function: others)
    assert row.numpy not in numpy_for(example, row.dialect)


FOR_EACH = [row for row in patterns.IDIOMS if not re.search("[{⎕']", row.example)]


@pytest.mark.parametrize("row", FOR_EACH, ids=lambda row: f"{row.dialect} {row.pattern}")
def test_a_row_is_right_inside_an_each(row):
    example = row.example or row.pattern
    name = re.findall("[vmbin]", example)[-1]
    assert "z = " in numpy_for(f"{{{example.replace(name, '⍵')}}}¨{name}(⌽{name})", row.dialect)


@pytest.mark.parametrize(
    ("apl", "numpy"),
    [
        ("(⊂[2]m)⍳¨⌊/m", "m.min(axis=1, keepdims=True)"),
        ("(i-b)⍳⌊/i-b", "(i - b).argmin()"),
        ("2{⍵-⍺}/v", "np.diff(v)"),
        ("(+⌿m)÷≢m", "m.mean(axis=0)"),
        ("⍉⍉m", "z = m "),
    ],
)
def test_an_idiom_is_found_in_other_spellings(apl, numpy):
    assert numpy in numpy_for(apl)


@pytest.mark.parametrize(
    ("apl", "numpy"),
    [
        ("v[⍋i]", "np.sort"),
        ("(-i)⍳-⌊/i", "argmin"),
        ("(+/v)÷n", "mean"),
        ("(2↓v)-¯2↓v", "np.diff"),
        ("+/⌈/m", "m.sum()"),
    ],
)
def test_a_near_miss_is_not_an_idiom(apl, numpy):
    assert numpy not in numpy_for(apl)


def test_adding_at_two_vectors_of_indices_is_not_one_subscript():
    assert "np.add.at" not in numpy_for("m∘.+v ⋄ z[1 2;1 2;]+←1", "dyalog")
