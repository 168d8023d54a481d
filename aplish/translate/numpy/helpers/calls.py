# mypy: allow-untyped-defs, allow-untyped-calls
"""What a function needs around it: checks of its arguments, scope and branches."""

import functools

import numpy as np

EXACT = 2**53  # from here on, the code would not tell integers apart once they were floats
LONE = False  # whether the code tells the lone character "a" from the word ["a"]


def as_array(value, ndim):
    """An argument, as a plain array. np.asarray alone would bring masked items back."""
    a = np.asarray(value)
    if a is not value:
        rows = value if a.ndim > 1 and isinstance(value, list | tuple) else [value]
        assert not any(map(np.ma.is_masked, rows)), "APL has no masked items"
    assert a.ndim == ndim, f"ndim must be {ndim}"
    return a


def floats(value, ndim):
    """An argument, as the array of floats that the code was written for."""
    a = as_array(value, ndim)
    if a.dtype.kind != "f":
        assert not ((abs(a) >= EXACT) & (abs(a) < 2.0**63)).any(), "too large to take for floats"
    return a.astype(float, copy=False)


def numbers(value, ndim, below=2**63):
    """An argument, as the array of integers or floats that the code was written for."""
    a = as_array(value, ndim)
    return integers(a, ndim, below) if a.dtype.kind in "biu" else floats(a, ndim)


def integers(value, ndim, below=2**63):
    """An argument, as the array of integers that the code was written for."""
    a = as_array(value, ndim)
    if a.dtype.kind == "f":
        below = min(below, 10**13)  # from there on, APL takes neighbouring floats for equal
    assert (abs(a * 1.0) < float(below)).all(), f"numbers below {below:,} are needed"
    assert a.dtype == int or (a % 1 == 0).all(), "whole numbers are needed"
    return a.astype(int, copy=False)


def booleans(value, ndim):
    """An argument, as the mask that the code was written for. NumPy indexes by integers."""
    a = as_array(value, ndim)
    assert ((a == 0) | (a == 1)).all(), "0s and 1s are needed"
    return a == 1


def characters(value, ndim):
    """An argument, as the array of single characters that the code was written for."""
    is_word = ndim and isinstance(value, str) and not (LONE and len(value) == 1)
    a = as_array(np.fromiter(value, "U1") if is_word else value, ndim)
    assert a.dtype == "U1" or not a.size, "single characters are needed"
    return a.astype("U1", copy=False) if ndim else a.item()


def real(value):
    """An argument, as the Python float that the code was written for."""
    if not isinstance(value, float):
        assert not EXACT <= abs(value) < 2**63, "too large to take for a float"
    return float(value)


def whole(value, below=2**63):
    """An argument, as the Python integer that the code was written for."""
    n = int(value)
    if n is not value:
        assert n == value, "a whole number is needed"
        assert abs(n) < 10**13 or not isinstance(value, float), "too large to take for an integer"
    assert -below < n < below, f"a number below {below:,} is needed"
    return n


def fail(reason):
    raise ValueError(reason)


def shadows(*names):
    """APL's scope is dynamic: callees see these locals, so they stand in for globals."""

    def decorate(function):
        @functools.wraps(function)
        def call(*arguments):
            hidden = {name: globals().pop(name) for name in names if name in globals()}
            try:
                return function(*arguments)
            finally:
                for name in names:
                    globals().pop(name, None)
                globals().update(hidden)

        return call

    return decorate


def branch(lines, otherwise=None):
    """The line that APL's → goes to: the first, if there is any."""
    return round(float(np.ravel(lines)[0])) if np.size(lines) else otherwise
