"""Arrays for people, in boxes that show their nesting, and for programs, as plain data."""

import math
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from ..core.arrays import Array, Value, array, single
from ..core.functions import take
from .defined import NO_VALUE
from .dyalog.records import RecordScalar
from .formatting import Block, is_simple_text, lines_of, row_length, values_of


def to_json(value: Value) -> Any:
    """A number or character for a simple scalar; else a dict of "shape" and "items".

    A record is a dict of its "fields".
    """
    a = array(value)
    if isinstance(a, RecordScalar):
        return {"fields": {name: to_json(x) for name, x in a.fields.items()}}
    items = list(map(to_json, a.items())) if a.depth > 1 or a.ragged else values_of(a)
    if a.depth == 0:
        return items[0]
    result = {"shape": list(a.shape), "items": items}
    if not items:
        result["prototype"] = to_json(a.prototype)
    return result


def boxed(value: Value, most: int | None = None) -> str:
    """Draw an array. With `most`, only that many items of each axis are drawn, fewer inside."""
    return "\n".join(line.rstrip() for line in _picture(array(value), most, inside=False))


# How `show` draws a value.
RENDER: ContextVar[Callable[[Array], str]] = ContextVar("render", default=boxed)


def show(value: Value) -> Array:
    """Print a value and pass it on, as `⎕←` does. A function with no result prints nothing."""
    if value is NO_VALUE:
        return NO_VALUE
    a = array(value)
    print(RENDER.get()(a))
    return a


def _picture(a: Array, most: int | None, *, inside: bool) -> Block:
    """An array as lines. `inside` says that it is an item of another."""
    shape = list(a.shape)
    kept = [n if most is None else min(n, most) for n in shape]
    if a.text and a.depth == 1 and most:
        kept[-1] = min(shape[-1], 8 * most)  # characters are narrow, so more of them fit
    part = take(kept, a) if kept != shape else a
    if a.depth <= 1 or not a.size:
        lines = lines_of(part) if a.size else [""]
    else:
        inner = most and max(3, most // 2)
        lines = _grid([_picture(item, inner, inside=True) for item in part.items()], part)
    if kept[-1:] != shape[-1:]:
        lines = [line + " …" for line in lines]
    if kept[:-1] != shape[:-1]:
        lines.append("⋮")
    lines = _padded(lines, max(map(len, lines)), len(lines))
    return _in_a_box(lines, a) if a.depth > 1 or (inside and a.depth) else lines


def _grid(cells: list[Block], a: Array) -> list[str]:
    """The pictures of the items of `a`, in its rows and columns."""
    count = row_length(a)
    widths = [max(len(cell[0]) for cell in cells[j::count]) for j in range(count)]
    lines = []
    for start in range(0, len(cells), count):
        row = cells[start : start + count]
        height = max(map(len, row))
        if height > 1:  # a bare number stands level with the contents of its neighbours' boxes
            row = [["", *cell] if len(cell) == 1 else cell for cell in row]
        blocks = [_padded(cell, width, height) for cell, width in zip(row, widths, strict=True)]
        if start > 0 and start % math.prod(a.shape[-2:]) == 0:  # a new plane
            lines.append("")
        lines += [" ".join(parts) for parts in zip(*blocks, strict=True)]
    return lines


def _in_a_box(lines: Block, a: Array) -> Block:
    """A box. Its top has → for a last axis and its side ↓ for another; ⊖ and ⌽ if empty."""
    width = max(len(lines[0]), 1)
    top = "─" if a.rank == 0 else "→" if a.shape[-1] else "⊖"
    side = "│" if a.rank < 2 else "⌽" if 0 in a.shape[:-1] else "↓"
    body = [("│" if i else side) + line.ljust(width) + "│" for i, line in enumerate(lines)]
    return [f"┌{top:─<{width}}┐", *body, f"└{'─' * width}┘"]


def _padded(lines: list[str], width: int, height: int) -> Block:
    return [line.ljust(width) for line in lines + [""] * (height - len(lines))]


def summary(a: Array) -> str:
    """The whole of a small array; the start of a large one, and its shape."""
    if _count_leaves(a) <= 1000:
        return boxed(a)
    return f"{boxed(a, 8)}\nshape {' '.join(map(str, a.shape)) or '(scalar)'}, depth {a.depth}"


def _count_leaves(a: Array) -> int:
    """How many numbers and characters there are, counted no further than `summary` needs."""
    if a.has_parts:
        return sum(map(_count_leaves, a.items()[:1001]))
    return max(a.data.size, a.size)


def as_html(a: Array) -> str:
    import html  # only notebooks need it

    return f'<pre style="line-height: 1.15">{html.escape(summary(a))}</pre>'


def formatted(a: Array, spec: str) -> str:
    """What `f"{a:.2f}"` gives: each number in that format, and each row on a line."""
    if not spec:
        return summary(a)
    if is_simple_text(a) and a.rank <= 1:
        return format(summary(a), spec)
    if a.depth == 0:
        return format(single(a) + 0, spec)
    parts = [formatted(part, spec) for part in (a if a.rank else a.items())]
    return (" " if a.rank == a.depth == 1 else "\n").join(parts)
