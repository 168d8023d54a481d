"""A slip is an edit of the listing, which must give what the mistaken NumPy gives."""

import numpy as np
import pytest

from aplish.more.compare import as_lists
from aplish.teach.marking import hints
from aplish.teach.marking.reference import Reference
from aplish.translate import evaluate

V = np.array([3, 1, 3, 2])
M = np.array([[1, 2, 4], [8, 16, 32]])
X = np.array([-2.5, 0.5, 2, 3])


def slips_in(source, example, **names):
    return list(hints.slips(Reference(source, example, "apl2", names).watcher.seen))


# A function's body, its argument, and each of its slips: words of the hint, and NumPy's answer.
MISTAKES = [
    ("⍵<2", V, {"strict": V <= 2}),
    ("⍵≤2", V, {"strict": V < 2}),
    ("⍵>2", V, {"strict": V >= 2}),
    ("⍵≥2", V, {"strict": V > 2}),
    ("1⌽⍵", M, {"np.roll": np.roll(M, 1, 1), "axis": np.roll(M, -1, 0)}),
    ("1⊖⍵", M.T, {"np.roll": np.roll(M.T, 1, 0), "axis": np.roll(M.T, -1, 1)}),
    ("⌽⍵", M, {"axis": M[::-1]}),
    ("⊖⍵", M, {"axis": M[:, ::-1]}),
    ("⍋⍵", V, {"ties": np.argsort(-V, kind="stable")[::-1] + 1}),
    ("⍒⍵", V, {"ties": np.argsort(V, kind="stable")[::-1] + 1}),
    ("⍳⍵", 3, {"np.arange": np.arange(3)}),
    ("⍵⍳3 9", V, {"the last": [3, 5], "argmax": [1, 1], "find gives -1": [1, 0]}),
    ("∪⍵", V, {"np.unique": np.unique(V)}),
    ("⍵~1", V, {"np.setdiff1d": np.setdiff1d(V, 1)}),
    ("2|⍵", X, {"on the left": 2 % X, "fmod": np.fmod(X, 2)}),
    ("⌊⍵", X, {"int()": np.trunc(X), "round()": np.round(X - 0.5)}),
    ("⍵÷2", X, {"not //": X // 2, "fractions": np.trunc(X / 2)}),
    ("6↑⍵", V, {"slice": V[:6]}),
    ("¯6↑⍵", V, {"slice": V[-6:]}),
    ("⍵*3", V, {"power": V * 3}),
    ("-/⍵", M, {"axis": M[0] - M[1], "from the left": np.subtract.reduce(M, 1)}),
    ("+⌿⍵", M, {"axis": M.sum(1)}),
    ("-\\⍵", V, {"axis": [3, 2, 5, 3], "prefix": np.subtract.accumulate(V)}),
    ("+⍀⍵", M, {"axis": M.cumsum(1)}),
    ("2×⍵+1", V, {"right to left": 2 * V + 1}),
    # No hint is for the other valence of a glyph, or for an order that is not in doubt.
    ("|⍵", X, {}),
    ("÷⍵", X, {}),
    ("*⍵", X, {}),
    ("↑⍵", X, {}),
    ("~⍵", [0, 1], {}),
    ("2⌊⍵", X, {}),
    ("-¨⍵", X, {}),
    ("⍵+.×⍵", X, {}),
    ("2×-⍵", X, {}),
    ("-⍵+1", X, {}),
    ("(2×⍵)+1", X, {}),
]


@pytest.mark.parametrize(("body", "given", "wrong"), MISTAKES, ids=[m[0] for m in MISTAKES])
def test_a_slip_gives_the_mistakes_answer(body, given, wrong):
    source = f"f←{{{body}}}"
    slips = slips_in(source, "f x", x=given)
    assert len(slips) == len(wrong)
    for slip, (words, answer) in zip(slips, wrong.items(), strict=True):
        assert words in slip.hint
        assert as_lists(evaluate(slip.made_in(source) + "\nf x", x=given)) == as_lists(answer)


LISTING = "∇z←f v\n[1] z←(v<1),(v<2)\n[2] z←(z<1)\n∇"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_slip_is_made_at_each_place_and_then_throughout(newline):
    source = LISTING.replace("\n", newline)
    made = [slip.made_in(source) for slip in slips_in(source, "f 1 2") if slip.apl == "≤"]
    assert made[-1] == LISTING.replace("<", "≤")
    alone = [LISTING.replace(old, old.replace("<", "≤")) for old in ("v<1", "v<2", "z<1")]
    assert sorted(made[:-1]) == sorted(alone)


def test_a_longer_edit_does_not_displace_the_next_on_its_line():
    source = "f←{(⍋⍵),⍋⍵}"
    first, second, both = slips_in(source, "f 1 2")
    assert both.made_in(source) == "f←{({⌽⍒⍵}⍵),{⌽⍒⍵}⍵}"
    assert {first.made_in(source), second.made_in(source)} == {
        "f←{({⌽⍒⍵}⍵),⍋⍵}",
        "f←{(⍋⍵),{⌽⍒⍵}⍵}",
    }


def test_a_hint_quotes_each_of_its_lines_once():
    said = [str(slip) for slip in slips_in(LISTING, "f 1 2") if slip.apl == "≤"]
    assert said[-2:] == [
        f"{hints.STRICT}. See f[2]: z←(z<1)",
        f"{hints.STRICT}. See f[1]: z←(v<1),(v<2); f[2]: z←(z<1)",
    ]
