# mypy: allow-untyped-defs, allow-untyped-calls, disable-error-code=var-annotated
"""Applying a function again and again."""


def until(function, is_done, old):
    """Dyalog's ⍣ applies a function until a test of the new and the old result holds."""
    while not is_done(new := function(old), old):
        old = new
    return new


def grouped(keys):
    """The places of each key. Dyalog's ⌸ keeps the keys in order of first appearance."""
    places = {}
    for i, key in enumerate(keys):
        places.setdefault(key, []).append(i)
    return places
