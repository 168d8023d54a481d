"""The inputs that are found from an example."""

import string

import numpy as np
import pytest

import aplish as ap
from aplish.translate import evaluate
from aplish.translate.run.workspace import Workspace
from aplish.translate.trials import properties
from aplish.translate.trials.limits import Budget
from aplish.translate.trials.observer import TrialObserver
from aplish.translate.trials.search import Effort, Search

EFFORT = Effort(inputs=300, numbers=100, longest=400, steps=100_000)


def made(*texts, listing="f←{0}"):
    """The inputs that `f` accepts."""
    observer = TrialObserver()
    observer.start(Budget())
    workspace = Workspace("dyalog", observer=observer)
    workspace.run(listing)

    def ask(arguments):
        observer.start(budget := Budget(5000))
        try:
            with budget:
                workspace.call("f", *arguments[:2])
                return arguments
        except ap.APLError:
            return None

    return Search([tuple(map(evaluate, texts))], [], ask, observer, EFFORT).found


def test_ranks_nesting_and_kinds_are_kept_and_mostly_equal_lengths():
    sets = made("1 0 1 1", "⊂[2]4 2⍴0.5×⍳8", "'hello'", "3")
    for b, points, text, k in sets:
        assert set(b.data.tolist()) <= {0, 1}
        assert points.levels == (1, 1) and points.data.dtype == float
        assert text.text and text.rank == 1
        assert k.rank == 0 and k.data.dtype.kind == "i"
    assert 0.7 < np.mean([points.shape == b.shape for b, points, *_ in sets]) < 1


def test_sizes_ties_runs_and_edges_are_reached():
    sets = made("1.5 4 2 8 7", "3")
    lengths = {len(v) for v, _ in sets}
    assert lengths >= set(range(10)) and max(lengths) > 30
    assert {int(k) for _, k in sets} >= set(range(-2, 10))
    assert any(len(ap.unique(v)) < len(set(v.data.tolist())) for v, _ in sets)
    assert any(len(v) > 5 and len(set(v.data[:5])) == 1 for v, _ in sets)


def test_every_small_number_and_every_character_is_tried():
    assert {int(n) for (n,) in made("13")} >= set(range(100)) - {13}
    seen = {c for (text,) in made("'never odd or even'") for c in text.data}
    assert seen == set(string.printable[:95])


def test_a_square_matrix_is_also_tried_wide_and_tall():
    assert {np.sign(m.shape[0] - m.shape[1]) for (m,) in made("2 2⍴5 1 2 7")} == {-1, 0, 1}


def test_a_strand_keeps_its_places_and_a_list_grows():
    assert all(a.shape == (2,) and a.items()[1].text for (a,) in made("(1 2 3) 'ab'"))
    assert len({len(a) for (a,) in made("'one' 'three' 'to'")}) > 4


def test_the_search_climbs_to_many_passes(monkeypatch):
    """The nearer the numbers are to 6 7 6, the more passes there are. Fresh inputs come first."""
    monkeypatch.setitem(globals(), "EFFORT", EFFORT._replace(inputs=800, steps=10**6))
    listing = "f←{x y z←⍵ ⋄ d←0.1++/|6 7 6-x y z ⋄ {⍵+d}⍣{⍺>30}0}"
    distances = [abs(v.data - [6, 7, 6]).sum() for (v,) in made("1.5 4 2", listing=listing)]
    assert min(distances[-200:]) < min(distances[:-200]) / 2


def test_a_listing_that_accepts_little_gets_perturbed_copies_of_its_example():
    found = made("5 7⍴⍳35", listing="f←{(5 7≡⍴⍵)∧30<+/,⍵=5 7⍴⍳35:0 ⋄ ÷0}")
    assert len(found) > 50


def test_the_inputs_are_the_same_each_time():
    assert str(made("⍳4", "'ab' 'c'")) == str(made("⍳4", "'ab' 'c'"))


@pytest.mark.parametrize(
    ("example", "traits"),
    [
        ("1 4 5 9", ["RISING"]),
        ("9 5 5 1", ["FALLING"]),
        ("3 1 4 2", ["PERMUTATION"]),
        ("0.2 0.7 0.1", ["ROW_SUMS"]),
        ("2 2⍴0.9 0.5 0.1 0.5", ["COLUMN_SUMS"]),
        ("3 3⍴0 1 1 1 0 0 1 0 0", ["SYMMETRIC", "HOLLOW"]),
        ("3 3⍴2 1 ¯1 0 3 2 0 0 4", ["UPPER"]),
        ("⍉3 3⍴2 1 ¯1 0 3 2 0 0 4", ["LOWER"]),
        ("⍳6", []),
        ("2 3⍴⍳6", []),
        ("5 5 8", []),
        ("0 0 1 1", []),
    ],
)
def test_a_property_is_seen_kept_and_broken_and_its_apl_says_the_same(example, traits):
    found = [p.trait for p in properties.properties_of([(evaluate(example),)])]
    structure = [t for t in found if t is not properties.SIGN and not t.is_range]
    assert structure == [getattr(properties, name) for name in traits]
    arrays = [a for (a,) in made(example)[::2] if a.size and 1 - 2**-53 not in a.data]
    for trait in found:
        has_it = [trait.holds(a) for a in arrays]
        assert 0.5 < np.mean(has_it) < 1
        for a, holds in zip(arrays, has_it, strict=True):
            if holds or len(set(a.shape)) == 1:  # the APL may reject a matrix that is not square
                assert evaluate(f"∧/,{trait.apl.format('a')}", a=a) == holds
