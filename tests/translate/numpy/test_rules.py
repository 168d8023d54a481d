"""Single lines as NumPy: how they read, and that they are never silently different."""

import json
import os
import random
from pathlib import Path

import numpy as np
import pytest

from aplish import APLError
from aplish.teach.compare import same
from aplish.translate import evaluate, to_numpy
from aplish.translate.numpy import NumPyModule, check, checking
from aplish.translate.program import Program
from tests.support import loaded
from tests.translate.generated import generated, generated_loop

V, X, B, M = "3 1 4 1 5", "1.5 ¯2 4 0.5 7", "1 0 1 1 0", "2 5⍴0.5 2 3"


def module_for(line, left, right):
    listing, example = f"∇z←a f b\nz←{line}\n∇", f"({left}) f {right}"
    return NumPyModule(Program.of(listing, example, dialect="apl2"), example, {})


@pytest.mark.parametrize(
    ("line", "left", "right", "numpy"),
    [
        ("b[⍋b]", 0, X, "np.sort(b)"),
        ("b/⍳⍴b", 0, B, "np.flatnonzero(b) + 1"),
        ("b⍳⌊/b", 0, V, "int(b.argmin()) + 1"),
        ("(+/b)÷⍴b", 0, X, "np.array([b.mean()])"),
        ("1↓b", 0, X, "b[1:]"),
        ("(1↓b)-¯1↓b", 0, X, "np.diff(b)"),
        ("a↑b", 2, X, "b[:a]"),
        ("a[b/⍳⍴b]", X, B, "a[np.flatnonzero(b)]"),
        ("a∘.-b", X, X, "a[:, None] - b"),
        ("a+.×⍉b", M, M, "a @ b.T"),
        ("a+/b", 2, X, "sliding_window_view(b, a).sum(axis=1)"),
        ("+/¨⊂[1]b", 0, M, "b.T.sum(axis=1)"),
        ("{+/⍵*2}¨⊂[2]b", 0, M, "(b ** 2).sum(axis=1)"),
        ("⌊b÷2", 0, V, "b // 2"),
        ("b[⍴b]", 0, X, "np.array([b[-1]])"),
        ("+\\⌽b", 0, X, "b[::-1].cumsum()"),
    ],
)
def test_it_reads_as_numpy(line, left, right, numpy):
    assert f"    z = {numpy}  " in module_for(line, left, right).text


@pytest.mark.parametrize(
    ("line", "left", "right", "a", "b"),
    [
        ("a=b", X, X, [0.3, 1], [0.1 + 0.2, 2]),
        ("b⍳⌊/b", 0, X, 0, [0.1 + 0.2, 0.3]),
        ("⌊b", 0, X, 0, [1 - 1e-16, -0.5]),
        ("a÷b", X, X, [0, 0], [0, 2]),
        ("a↑b", 7, X, -4, [1.5, 2]),
        ("(a-1)↓⌽b", "¯2", X, 1, [1.5, 2]),
        ("a|b", V, V, [0, -3], [7, 7]),
        ("a|b", X, X, [0.1, 0], [0.3, 2.5]),
        ("a+b", B, B, [1, 1], [1, 0]),
        ("a-b", B, B, [0, 1], [1, 0]),
        ("×/b", 0, V, 0, [10**9] * 3),
        ("a*b", V, V, [10, 2], [30, 3]),
        ("a⍳b", V, V, [2, 2], [2, 9]),
        ("a/b", "1 ¯2 1", "4 5", [-1, 2], [8]),
        ("a∧.=⊂b", 2, V, 3, [3, 1]),
        ("⍒b", 0, X, 0, [1, 2, 1]),
        ("-\\b", 0, X, 0, [1, 2, 3]),
        ("a!b", V, "¯2 3 4 5 6", [2, -1, 5], [-3, 2, 3]),
    ],
)
def test_where_numpys_rule_is_not_apls(line, left, right, a, b):
    result = loaded(module_for(line, left, right).text)["f"](a, b)
    assert same(evaluate(line, a=np.array(a), b=np.array(b), dialect="apl2"), result)


@pytest.mark.parametrize(
    ("line", "left", "right", "a", "b"),
    [
        ("a↑b", 2, X, 3, [1.5]),
        ("a↓b", 2, X, -1, [1.5, 2]),
        ("(+/b)÷⍴b", 0, X, 0, []),
        ("a+b", V, V, [2**62], [2**62]),
        ("a+.×b", V, V, [10**9 - 1] * 10, [10**9 - 1] * 10),
        ("7|a*b", 2, 3, 3, 50),
    ],
)
def test_or_else_it_raises(line, left, right, a, b):
    with pytest.raises(AssertionError):
        loaded(module_for(line, left, right).text)["f"](a, b)


def test_with_no_tolerance_there_is_no_helper():
    text = to_numpy("⎕CT←0\n∇z←f r\nz←(⊂[2]r)⍳¨⌊/r\n∇", f"f {M}")
    assert "z = r.argmin(axis=1) + 1" in text
    assert "def equal" not in text


@pytest.mark.parametrize(
    ("make", "dialect"), [(generated, "apl2"), (generated, "dyalog"), (generated_loop, "apl2")]
)
def test_generated_functions_give_apls_value_or_raise(make, dialect, monkeypatch):
    monkeypatch.setattr(checking, "TRIALS", 12)
    count, written = 3000 if os.environ.get("HYPOTHESIS_PROFILE") == "thorough" else 25, 0
    for seed in range(count):
        listing, example = make(random.Random(seed), dialect)
        try:
            check(NumPyModule(Program.of(listing, example, dialect=dialect), example, {}))
            written += 1
        except APLError as error:
            assert "the NumPy differs" not in str(error), listing
    assert written > 0.6 * count


@pytest.mark.skipif("APLISH_OUTSIDE" not in os.environ, reason="APLISH_OUTSIDE names no folder")
def test_recorded_idioms():
    def held(recorded):
        is_array = isinstance(recorded, dict)
        return np.reshape(recorded["items"], recorded["shape"]) if is_array else recorded

    lines = Path(os.environ["APLISH_OUTSIDE"], "idioms.jsonl").read_text("utf-8").splitlines()
    raised = set()
    for idiom in map(json.loads, lines):
        f = loaded(to_numpy(idiom["listing"], idiom["calls"][0]["apl"]))["f"]
        for call in idiom["calls"]:
            try:
                result = f(*map(held, call["arguments"]))
            except AssertionError:
                raised.add(idiom["idiom"])
            else:
                assert same(held(call["result"]), result, scale=100), idiom["listing"]
    assert len(raised) <= 0.02 * len(lines)
