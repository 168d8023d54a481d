"""Brings printed output and arrays to one form, flat text, so that they can be compared.

`readings` makes flat text of printed lines. Each function in `STYLES` makes it of an array, as one
interpreter would print that array.

In flat text a box is its contents between OPEN and CLOSE, so `┌───┬─┐ │1 2│3│ └───┴─┘` is
`⟦1 2⟧⟦3⟧`. Where the items stood in their boxes, and the marks on the borders, are dropped.
"""

import itertools
import math
import re
from collections.abc import Callable, Iterator

from aplish import Array, take

from ...more.formatting import lines_of

OPEN, CLOSE = "⟦", "⟧"
MAYBE_BLANK = "\ue000"  # between two characters, where DISPLAY leaves a blank and GNU APL does not
INDENT = " " * 6  # of input, and of the rest of a line that is folded at ⎕PW

# The borders of boxes, in line-drawing characters and in ASCII.
TOP = re.compile(r"[┌┏╔]{1,15}[^┌┏╔┐┓╗]*[┐┓╗]|\.{1,15}[-→>⊖]+(?:\.[-→]+)*\.|\+[-→>]+(?:\+[-→]+)*\+")
BOTTOM_LEFT, BOTTOM_RIGHT = "└┗╚'+", "┘┛╝'+"
SIDES = "│┃║|↓⌽v├┤╞╡" + BOTTOM_LEFT + BOTTOM_RIGHT
COLUMN_MARKS, ROW_MARKS = "┬.+", "├╞+"
RULES = re.compile("[┌┏╔└┗╚├][^┐┓╗┘┛╝┤↓]*[┐┓╗┘┛╝┤↓]?|[│┃║↓⌽]")


def readings(lines: list[str]) -> Iterator[str]:
    """Each flat text that the lines may stand for: unfolded or not, and with boxes read or not.

    All are offered, because characters that APL has printed can look like a fold or a box.
    """
    width = max(map(len, lines), default=0)
    rows = [_rows_joined(lines, least) for least in (1, width)]
    panels = [_panels_joined(lines, gap) for gap in ("", " ")]
    for unfolded in (lines, *rows, *panels):
        yield "\n".join(unfolded)
        if any(map(TOP.search, unfolded)):
            longest = max(map(len, unfolded))
            yield _flat([line.ljust(longest) for line in _single_spaced(unfolded)])
    if len("".join(lines).strip()) <= 3:  # perhaps one character, which DISPLAY has underlined
        yield _beside_boxes(lines)


def has_box(text: str) -> bool:
    return bool(re.search(r"[┌┏╔]|\.[→⊖]", text))


def without_comments(lines: list[str]) -> list[str]:
    """The lines without any comment that the author has added to them."""
    return [line.partition("⍝")[0].rstrip() for line in lines]


def without_rules(lines: list[str]) -> str:
    """The lines without any borders. This is for boxes that pasting has put out of line."""
    return "\n".join(RULES.sub(" ", line) for line in lines)


def _single_spaced(lines: list[str]) -> list[str]:
    """The lines without blank ones, except below a box, where one may set prose apart."""
    corners = ("┘", "┛", "╝", "'")  # not +, which is a joint too
    pairs = itertools.pairwise(["", *lines])
    return [line for above, line in pairs if line.strip() or above.endswith(corners)]


def _rows_joined(lines: list[str], least: int) -> list[str]:
    """GNU APL folds each row as it prints it. Undo that after lines of at `least` this length."""
    width, rows = max(map(len, lines), default=0), [""]
    for before, line in itertools.pairwise(["", *lines]):
        if len(before.rstrip()) >= max(least, 1) and line.startswith(INDENT):
            rows[-1] += " " * (width - len(before)) + line[len(INDENT) :]
        else:
            rows.append(line)
    return rows[1:]


def _panels_joined(lines: list[str], gap: str) -> list[str]:
    """APL2 and Dyalog print as much of every row as fits, and then the rest below. Undo that."""
    filled = [line for line in lines if line.strip()]
    # Only the first panel has lines that are not indented, and all panels have the same height.
    least = max((i + 1 for i, line in enumerate(filled) if not line.startswith(INDENT)), default=1)
    height = next((n for n in range(least, len(filled)) if len(filled) % n == 0), 0)
    if not height:
        return lines
    width = max(map(len, filled))
    padded = [line.ljust(width)[len(INDENT) * (i >= height) :] for i, line in enumerate(filled)]
    return [gap.join(padded[row::height]) for row in range(height)]


def _flat(block: list[str]) -> str:
    """Lines of equal length as flat text. A band of boxes that stand side by side is one row."""
    rows, top = [], 0
    while top < len(block):
        boxes = [(m.start(), m.end(), _bottom(block, top, m)) for m in TOP.finditer(block[top])]
        boxes = [(left, right, bottom) for left, right, bottom in boxes if bottom]
        band = block[top : max((bottom for *_, bottom in boxes), default=top) + 1]
        row, column = "", 0
        for left, right, bottom in boxes:
            row += _beside_boxes([line[column:left] for line in band])
            row += _cells([line[left:right] for line in block[top : bottom + 1]])
            row += _beside_boxes([line[left:right] for line in band[bottom + 1 - top :]])
            column = right
        rows.append(row + (_beside_boxes([line[column:] for line in band]) if boxes else band[0]))
        top += len(band)
    return "\n".join(rows)


def _bottom(block: list[str], top: int, edge: re.Match[str]) -> int:
    """The row of the lower edge of a box, or 0 if its sides do not lead to one."""
    bottom = 0
    for row in range(top + 1, len(block)):
        left, right = block[row][edge.start()], block[row][edge.end() - 1]
        if left not in SIDES or right not in SIDES:
            break
        if left in BOTTOM_LEFT and right in BOTTOM_RIGHT:
            bottom = row
            if left != "+":  # which is a joint as well as a corner
                break
    return bottom


def _cells(box: list[str]) -> str:
    """The inside of a box, which lines may divide into a grid."""
    # The column of the innermost left border. DISPLAY draws one border for each leading axis.
    side = len(box[0]) - len(box[0].lstrip(box[0][0])) - 1
    joints = (i for i, mark in enumerate(box[0][:-1]) if i > side and mark in COLUMN_MARKS)
    columns = [side, *joints, -1]
    rows = [0, *(i for i, line in enumerate(box[:-1]) if i and line[0] in ROW_MARKS), -1]
    return "\n".join(
        "".join(
            OPEN + _flat([line[left + 1 : right] for line in box[top + 1 : bottom]]) + CLOSE
            for left, right in itertools.pairwise(columns)
        )
        for top, bottom in itertools.pairwise(rows)
    )


def _beside_boxes(strip: list[str]) -> str:
    """The scalars that stand beside boxes. DISPLAY underlines those that are characters."""
    filled = [line for line in strip if line.strip()]
    underlined = len(filled) == 2 and not filled[1].strip(" -─")
    return " " + "\n".join(filled[:1] if underlined else filled) + " "


# The styles


def plain(a: Array) -> str:
    """As APL prints with no boxes."""
    return "\n".join(lines_of(a)) if a.size else ""


def _gridded(a: Array) -> str:
    """As Dyalog's `]box on` draws: a cell for each item of a nested array."""
    if a.depth <= 1:
        return plain(a)
    return _rows(a, lambda item: OPEN + _gridded(item) + CLOSE)


def _gridded_with_prototypes(a: Array) -> str:
    """As `disp` draws."""
    if a.depth <= 1:
        return plain(_with_prototype(a))
    return _rows(a, lambda item: OPEN + _gridded_with_prototypes(item) + CLOSE)


def _framed(a: Array) -> str:
    """As DISPLAY draws: a frame around all but a simple scalar."""
    return plain(a) if a.depth == 0 else OPEN + _inside_frame(a) + CLOSE


def _inside_frame(a: Array) -> str:
    return plain(_with_prototype(a)) if a.depth <= 1 else _rows(a, _framed)


def _bare_frames(a: Array) -> str:
    """As `_framed`, but an empty array does not show its prototype. `aplish run` draws so."""
    inside = _rows(a, _bare_frames) if a.depth > 1 and a.size else plain(a)
    return inside if a.depth == 0 else OPEN + inside + CLOSE


def _quoted(a: Array) -> str:
    """As GNU APL's `]BOXING 29` draws: text is in quotes."""
    if a.text and a.depth <= 1 and a.rank <= 1:
        return f'"{plain(a)}"' if a.rank else f"'{plain(a)}'"
    if a.depth == 0 or (a.text and a.depth == 1):
        return _framed(a)
    return OPEN + _rows(a, _quoted) + CLOSE


STYLES = (plain, _gridded, _gridded_with_prototypes, _framed, _inside_frame, _bare_frames, _quoted)


def _rows(a: Array, draw: Callable[[Array], str]) -> str:
    """Each item drawn, with a line for each row. An empty array shows its prototype."""
    a = _with_prototype(a)
    items, count = list(a.items()), math.prod(a.shape[-1:])
    text = ""
    for i, item in enumerate(items):
        are_characters = all(x.text and not x.depth for x in (items[i - 1], item))
        gap = "\n" if i % count == 0 else MAYBE_BLANK if are_characters else " "
        text += gap + draw(item)
    return text[1:]


def _with_prototype(a: Array) -> Array:
    """An empty array is drawn with its prototype, as if each empty axis had one item."""
    return a if a.size else take([max(n, 1) for n in a.shape], a)
