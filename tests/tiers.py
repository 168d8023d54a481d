"""The three ways in which aplish computes the same APL. NumPy modules are the fourth."""

from contextlib import nullcontext

from aplish import plain
from aplish.translate import Workspace
from aplish.translate.run.runner import Observer

TIERS = ["definitions", "accelerators", "native values"]


def workspace_for(tier, dialect=None):
    """A watched run holds no light values: it calls each primitive as a Python caller does."""
    observer = Observer() if tier == "accelerators" else None
    return Workspace(dialect, show=lambda value: None, observer=observer)


def computing_by(tier):
    return plain() if tier == "definitions" else nullcontext()


def evaluate_by(tier, source, dialect=None):
    with computing_by(tier):
        return workspace_for(tier, dialect).evaluate(source)
