"""Inputs from a Hypothesis strategy. Only this module needs Hypothesis."""

import contextlib
from collections.abc import Callable
from typing import TypeVar

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis.strategies import SearchStrategy

T = TypeVar("T")


class _Found(Exception):
    """Tells Hypothesis that an input is one to shrink."""


def drawn(strategy: SearchStrategy[T], count: int) -> list[T]:
    """About `count` inputs; the same ones each time."""
    inputs: list[T] = []
    shrunk(strategy, inputs.append, count)  # a condition that is never met is asked of them all
    return inputs


def shrunk(strategy: SearchStrategy[T], condition: Callable[[T], object], count: int) -> T | None:
    """The simplest input that meets `condition`, if one of the first `count` does."""
    found: list[T] = []

    @seed(0)
    @settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(strategy)
    def test(value: T) -> None:
        if condition(value):
            found.append(value)
            raise _Found

    with contextlib.suppress(_Found):
        test()
    return found[-1] if found else None  # Hypothesis ends by replaying the simplest
