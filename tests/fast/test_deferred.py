"""Deferred evaluation gives the very values and errors of plain evaluation."""

import tracemalloc
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import Class, Kmean
from aplish import array, plain
from aplish.fast import deferred
from tests.support import outcome, value_of
from tests.tiers import workspace_for

STEPS = [
    "-", "|", "2×", "a+", "a-", "a×", "a⌈", "3÷⍨", "0÷⍨", "a÷", "2*⍨", "0.5*⍨", "1E300×",
    "4611686018427387904+", "+/", "+⌿", "-/", "×⌿", "⌊/", "÷/", "+/¨", "⊂[1]", "⊃", "⍉", "v∘.-",
    "1↓[1]", "¯2↑[1]", "0↑[1]", "1↓", "¯7↑", "99↓", "{⍵+0×+/⍵}", "{(2<⍳¯1↑⍴⍵)/⍵}", "1↓1+⊂[1]",
    "{(1<⍳≢⍵)⌿⍵}", "{(1<⍳≢⍵)⌿(1<⍳1+≢⍵)⌿⍵⍪0}", ",",
]  # fmt: skip


@given(
    steps=st.lists(st.sampled_from(STEPS), min_size=1, max_size=6),
    shape=st.sampled_from([(30,), (12, 12), (11, 1), (2, 25), (10, 3, 9)]),
    scale=st.sampled_from([1, 1.0, 0.1, 1e160, 2**30, 2**58]),
    block=st.sampled_from([1, 7, 40]),
)
def test_blocks_change_nothing(steps, shape, scale, block):
    a = np.random.default_rng(0).integers(-9, 10, shape) * scale
    source, names = "".join(f"{step} " for step in steps) + "a-1", {"a": a, "v": [1, 2.5]}
    with plain():
        wanted = value_of(source, **names)
    with patch.multiple(deferred, LARGE=2, BLOCK=block, MAX_OPERATIONS=3):
        for tier in ("accelerators", "native values"):
            workspace = workspace_for(tier)
            workspace.update(names)
            assert outcome(workspace.evaluate, source) == wanted


def test_an_error_in_a_large_result_is_raised_though_it_is_never_used():
    assert value_of("x←(1E6⍴1E200)*2 ⋄ 1") == {"error": "DOMAIN ERROR"}


def test_a_deferred_result_does_not_see_later_changes():
    source = np.ones(2**18)
    later = array(source) + 1
    assert isinstance(later.store, deferred.Formula)
    source[:] = 5
    assert (np.asarray(later) == 2).all()


@pytest.mark.parametrize("call", [lambda s: Class(s[:8], s), lambda s: Kmean(8, s, range(1, 9))])
def test_distances_are_never_held_whole(call):
    random = np.random.default_rng(0)
    s = random.normal(size=(20_000, 200)) + 9 * (np.arange(20_000) % 8)[:, None]
    tracemalloc.start()
    call(s)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * s.nbytes
