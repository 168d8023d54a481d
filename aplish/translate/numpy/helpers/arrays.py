# mypy: allow-untyped-defs, allow-untyped-calls
"""Choosing, padding and searching."""

import numpy as np


def take(n, a, axis=0):
    """APL's ↑ takes from the end if n is negative, and pads where a slice would stop short."""
    a = np.moveaxis(a, axis, 0)
    fill = np.full((max(abs(n) - len(a), 0), *a.shape[1:]), " " if a.dtype == "U1" else 0, a.dtype)
    return np.moveaxis(np.concatenate([a[:n], fill] if n >= 0 else [fill, a[n:]]), 0, axis)


def dropping(n):
    """APL's ↓ drops from the end if n is negative, but drops nothing for 0, unlike [:-0]."""
    return slice(n, None) if n >= 0 else slice(n)


def first(a):
    """APL's First of an empty array is 0 or a blank, and not an error."""
    return a.flat[0] if a.size else np.array(" " if a.dtype == "U1" else 0, a.dtype)[()]


def gather(items, places):
    """The items of a list at these places, counted from 1."""
    assert np.all(places > 0), "APL would pad the list with its prototype"
    return [items[place - 1] for place in places]


def reshape(a, shape):
    """APL's ⍴ repeats the items, as np.resize does. Of no text at all it makes blanks."""
    return np.resize(a if np.size(a) else " ", shape)


def expand(mask, a, axis=0):
    """APL's Expand puts a fill wherever the mask has 0."""
    a = np.moveaxis(a, axis, 0)
    result = np.full((len(mask), *a.shape[1:]), " " if a.dtype == "U1" else 0, a.dtype)
    result[mask] = a
    return np.moveaxis(result, 0, axis)


def replicate(counts, a, axis=0):
    """APL's Replicate gives so many fills for a negative count, which np.repeat refuses."""
    counts = np.resize(counts, a.shape[axis]) if np.size(counts) == 1 else np.array(counts)
    kept = a.compress(counts >= 0, axis) if a.shape[axis] == len(counts) else a
    return np.repeat(expand(counts >= 0, kept, axis), abs(counts), axis)


def rotate(counts, a, axis):
    """APL's ⌽ gives each row its own count, which np.roll cannot."""
    a = np.moveaxis(a, axis, -1)
    places = (counts[..., None] + np.arange(a.shape[-1])) % max(a.shape[-1], 1)
    return np.moveaxis(np.take_along_axis(a, places, -1), -1, axis)


def amend(a, places, new):
    """A copy of `a`, with new items at these places of its ravel, counted from 1."""
    result, places = np.array(a, np.result_type(np.asarray(a), np.asarray(new))), np.ravel(places)
    result.flat[places[places > 0] - 1] = np.broadcast_to(np.ravel(new), len(places))[places > 0]
    return result[()]


def amend_list(items, places, new):
    """A copy of a list, with new items at these places, counted from 1. One may go to them all."""
    places = np.ravel(places).tolist()
    changes = dict(zip(places, new * len(places) if len(new) == 1 else new, strict=True))
    return [changes.get(place, item) for place, item in enumerate(items, 1)]


def partition(marks, a):
    """APL's Partition starts a piece where the marks rise, and leaves out each place with 0."""
    marks = np.broadcast_to(marks, len(a)).astype(int)
    starts = np.diff(marks, prepend=0)[marks > 0] > 0
    return np.split(a[marks > 0], np.flatnonzero(starts))[1:]


def mix(rows):
    """APL pads short rows, where np.stack refuses them."""
    width = max(np.size(row) for row in rows)
    return np.stack([take(width, np.ravel(row)) for row in rows])


def first_true(found):
    """APL's ⍳ gives one past the end for an item that is not found."""
    return (found.cumsum(axis=-1) == 0).sum(axis=-1)  # where argmax would give 0


def index_of(items, wanted):
    """Where each wanted one is first among the items, or one past the end, as APL's ⍳ says."""
    places = {item: i for i, item in reversed(list(enumerate(items)))}
    return np.array([places.get(item, len(items)) for item in wanted], int)


def position(items, wanted, same):
    """Where one item is first in a list, or one past the end, as APL's ⍳ says."""
    return next((i for i, item in enumerate(items) if same(item, wanted)), len(items))


def grade_down(a):
    """APL's ⍒ keeps equal items in their order, so it is not the reverse of an argsort."""
    backwards = np.lexsort(a[::-1].reshape(len(a), -1).T[::-1])
    return len(a) - 1 - backwards[::-1]


def find(pattern, a, same=np.equal):
    """APL's ⍷ marks each place where the pattern starts, even if two overlap."""
    pattern, found = np.array(pattern, ndmin=a.ndim), np.zeros(a.shape, bool)
    if np.less_equal(pattern.shape, a.shape).all():
        windows = np.lib.stride_tricks.sliding_window_view(a, pattern.shape)
        starts = tuple(map(slice, np.minimum(windows.shape[: a.ndim], a.shape)))
        found[starts] = same(windows, pattern).all(axis=tuple(range(-a.ndim, 0)))[starts]
    return found


def svd(matrix):
    """Dyalog's 8415⌶ gives S as a matrix, V and not its transpose, and a flag."""
    u, diagonal, v_transposed = np.linalg.svd(matrix)
    s = np.zeros(matrix.shape)
    np.fill_diagonal(s, diagonal)
    return u, s, v_transposed.T, 1
