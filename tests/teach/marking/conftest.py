import pytest

from aplish.teach.marking import listing_exercise


@pytest.fixture
def fewer_inputs(monkeypatch):
    effort = listing_exercise.EFFORT._replace(inputs=150, numbers=100, longest=40, steps=40_000)
    monkeypatch.setattr(listing_exercise, "EFFORT", effort)
