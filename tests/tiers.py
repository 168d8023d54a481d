"""The three ways, or tiers, in which aplish computes the same APL. NumPy modules are a fourth."""

from contextlib import nullcontext

from aplish import plain
from aplish.translate import Workspace
from aplish.translate.run.runner import Observer

TIERS = ["definitions", "accelerators", "native values"]


def workspace_for(tier, dialect=None):
    """With an observer, a run holds no native values: it calls primitives as Python callers do."""
    observer = Observer() if tier == "accelerators" else None
    return Workspace(dialect, show=lambda value: None, observer=observer)


def computing_by(tier):
    return plain() if tier == "definitions" else nullcontext()


def evaluate_by(tier, source, dialect=None):
    with computing_by(tier):
        return workspace_for(tier, dialect).evaluate(source)
