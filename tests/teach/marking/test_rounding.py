"""A small number must be right in its own digits, unless cancellation is shown to have made it."""

import re

import numpy as np
import pytest
from hypothesis import strategies as st

from aplish import APLError, array
from aplish.teach import Porting, check
from aplish.teach.marking import listing_exercise
from aplish.teach.marking.verdict import Grade
from aplish.translate import numpy as writer
from aplish.translate.program import Program
from aplish.translate.trials.rounding import WAYS, nudged


@pytest.fixture(autouse=True)
def few_inputs(monkeypatch):
    monkeypatch.setattr(listing_exercise, "EFFORT", listing_exercise.EFFORT._replace(inputs=40))


def grade(line, example, port):
    return check(Porting(f"∇z←f x\n{line}\n∇", f"f {example}"), port).grade


@pytest.mark.parametrize(
    ("line", "right", "wrong"),
    [
        ("z←x×1.602E¯19", lambda x: x * 1.602e-19, lambda x: x * 0),
        ("z←x×1.602E¯19", lambda x: x / 1e19 * 1.602, lambda x: x * 1.6e-19),
        ("z←(+/x)÷6.022E23", lambda x: x.sum() / 6.022e23, lambda x: x.mean() / 6.022e23),
        ("z←*-50+|x", lambda x: np.exp(-50) * np.exp(-abs(x)), lambda x: np.exp(-51 - abs(x))),
        ("z←x,1E¯20×+/x", lambda x: np.r_[x, x.sum() / 1e20], lambda x: np.r_[x, 0]),
        ("z←1E¯19×1-2○x÷1E4", lambda x: 2e-19 * np.sin(x / 2e4) ** 2, lambda x: 0 * x),
        (
            "z←1E¯30×x-(+/x)÷⍴x",
            lambda x: (x - (x / len(x)).sum()) / 1e30,
            lambda x: (x - np.median(x)) / 1e30,
        ),
    ],
)
def test_a_small_answer_is_held_to_its_own_digits(line, right, wrong):
    assert grade(line, "1.5 2 3.1", right) is Grade.RIGHT
    assert grade(line, "1.5 2 3.1", wrong) is Grade.WRONG


@pytest.mark.parametrize(
    ("line", "example", "port"),
    [
        ("z←+/x-(+/x)÷⍴x", "0.1 0.7 2.3", lambda x: 0.0),
        ("z←+/x-(+/x)÷⍴x", "1 7 3", lambda x: 0.0),
        ("z←x-3×x÷3", "1 7 3", lambda x: x - 10 * (x * 0.1)),
        ("z←(*x×1E¯10)-1", "1.5 2", lambda x: np.expm1(x * 1e-10)),
        ("z←⌹x", "2 2⍴1.5 2 3 4.5", np.linalg.pinv),
        ("z←1○○x", "1 2 3", lambda x: 0 * x),
        ("z←(+/x)×2○○0.5", "1 2 3", lambda x: 0),
        ("z←x⌹(⍳⍴x)∘.*0 1", "1 2 3", lambda x: np.polyfit(np.arange(len(x)) + 1, x, 1)[::-1]),
    ],
)
def test_what_cancellation_leaves_may_differ(line, example, port):
    assert grade(line, example, port) is Grade.RIGHT


def test_a_reference_in_python_is_probed_through_its_arguments():
    vectors = st.lists(st.integers(1, 99).map(lambda n: n / 10), min_size=3, max_size=5)
    assert check(lambda v: np.sum(v - np.mean(v)), lambda v: 0.0, vectors)
    assert not check(lambda v: np.sum(v) * 1e-19, lambda v: 0.0, vectors)
    assert not check(lambda v: {"sum": np.sum(v) * 1e-19}, lambda v: {"sum": 0.0}, vectors)


def checked_with_a_slip(source, example, old, new):
    module = writer.NumPyModule(Program.of(source, example), example, {})
    rows = [row._replace(text=re.sub(old, new, row.text)) for row in module.rows]
    assert rows != module.rows
    module.rows = rows
    return writer.check(module)


@pytest.mark.parametrize(
    ("source", "example"),
    [("∇z←f x\nz←x×1.602E¯19\n∇", "f 1.5 2"), ("v←1.5 2 ⋄ k←v×1.602E¯19 ⋄ v", "v")],
)
def test_a_module_that_loses_a_small_number_fails_its_check(source, example):
    with pytest.raises(APLError, match="differs"):
        checked_with_a_slip(source, example, r"1\.602e-19", "0")


@pytest.mark.parametrize(
    ("source", "example"),
    [("∇z←f x\nz←+/x-(+/x)÷⍴x\n∇", "f 0.1 0.7 2.3"), ("v←0.1 0.2 ¯0.3 ⋄ +/v", "v")],
)
def test_a_module_may_add_in_another_order(source, example):
    said = checked_with_a_slip(source, example, r"\.sum\(\)", "[np.newaxis].cumsum()[-1]")
    assert re.search(
        r"and on \d\d other arguments(; on . it raises)?$|give what they do in APL", said[0]
    )


@pytest.mark.parametrize("way", WAYS)
def test_a_nudge_is_slight_and_keeps_ties_zeros_and_integers(way):
    data = np.r_[0.0, np.finfo(float).max, np.arange(1, 99) / 7, 1 / 7]
    floats, whole = map(np.asarray, nudged([array(data), array([1, 2])], way))
    assert np.allclose(floats, data, rtol=2e-15, atol=0) and (floats != data).sum() > 80
    assert (floats[:2] == data[:2]).all() and floats[2] == floats[-1]
    assert whole.dtype == int
