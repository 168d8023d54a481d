"""Arguments generated from an example."""

import aplish as ap
from aplish.translate import evaluate
from aplish.translate.trials.arguments import variations


def made(*texts, **options):
    return list(variations([evaluate(text) for text in texts], **options))


def test_ranks_nesting_kinds_and_equal_lengths_are_kept():
    for b, points, text, k in made("1 0 1 1", "⊂[2]4 2⍴0.5×⍳8", "'hello'", "3"):
        assert set(b.data.tolist()) <= {0, 1}
        assert points.levels == (1, 1) and points.data.dtype == float
        assert points.shape == b.shape
        assert text.text and text.rank == 1
        assert k.rank == 0 and k.data.dtype.kind == "i"


def test_sizes_ties_and_edges_are_reached_and_small_ones_come_first():
    sets = made("1.5 4 2 8 7", "3")
    lengths = [len(v) for v, _ in sets]
    assert {0, 1, 2, 5, 7} <= set(lengths)
    assert max(lengths[:5]) <= 5
    assert {-1, 0, 1} <= {int(k) for _, k in sets}
    assert any(len(ap.unique(v)) < len(set(v.data.tolist())) for v, _ in sets)


def test_a_strand_keeps_its_places_and_a_list_grows():
    assert all(a.shape == (2,) and a.items()[1].text for (a,) in made("(1 2 3) 'ab'"))
    assert len({len(a) for (a,) in made("'one' 'three' 'to'")}) > 4


def test_the_seed_decides():
    first, again, other = (str(made("⍳4", seed=seed)) for seed in (1, 1, 2))
    assert first == again != other
