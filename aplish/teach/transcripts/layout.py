"""Tells which lines of a passage were typed, and which were printed.

Input is indented, but so is some output: the rest of a folded line, or a short number above a long
one. So each input is run before the lines below it are read, and its result tells how many of them
are its output.
"""

import re
from collections import Counter
from collections.abc import Container

from ...translate.read.tokens import NAME, PLAIN
from . import editor
from .compare_print import NUMERAL, Fit, compare
from .editor import STRINGS_AND_COMMENTS
from .outcomes import Outcome, Reason
from .print_styles import INDENT
from .prose import PARAGRAPH, PROSE, SENTENCE
from .verdicts import CARET, ERROR, reports_error

LONGEST_INPUT = 500  # lines
LONGEST_REPORT = 6  # lines in the report of an error, if its statement is folded

# Signs that a line is APL, a row of numbers, or part of a box.
GLYPH = re.compile(r"[←×÷⌈⌊⍳⍴⌽⊖⍉⊂⊃∊⍋⍒⌹⍕⍟○∘¨⌿⍀≡≢⊤⊥⎕⍵]|^\s*[)\]][A-Za-z]|[\w)] ?[+*] ?[\w(¯]|\+[/\\]")
NUMBERS = re.compile(r"(?:[\s0-9¯.…·│]|(?<=[0-9])[EJ])+")
BORDER = re.compile(r"[─━═┌┐└┘├┤┬┴┼┏┓┗┛┃║]|\S *│ *\S.*│|│ *$")
ASCII_BORDER = re.compile(r"\.[-→>⊖][-→>.]*(?:\.|$)|-{3}[.']|^[ |]*(?:'[-∼~ϵ∊]+'[ |]*)+$|\| *$")
KEYWORD = re.compile(r"(?i)\s*:(?:if|else|end|case|for|while|until|repeat|select|trap|andif|orif)")
BLOCK_START = re.compile(
    r"(?i)(?:^|⋄)\s*:(?:if|while|repeat|for|select|trap|with|namespace|class)\b"
)
BLOCK_END = re.compile(r"(?i)(?:^|⋄)\s*:(?:end|until)")


def without_margin(lines: list[str]) -> list[str]:
    """Remove the margin by which a page has indented a whole session, its outputs too."""
    margin = min([prompt_of(lines) - len(INDENT), *map(_indent, filter(str.strip, lines))])
    return [line[max(margin, 0) :] for line in lines]


def prompt_of(lines: list[str]) -> int:
    """How far input is indented: six blanks, unless a page or a paste has changed that."""
    indents = Counter[int]()
    i = 0
    while i < len(lines):
        if editor.opens(lines[i]):
            i = editor.read(lines, i, {})[1]
            continue
        if is_code(lines[i]):
            indents[_indent(lines[i])] += 1
        i += 1
    if indents:
        commonest, count = indents.most_common(1)[0]
        return len(INDENT) if 4 * indents[len(INDENT)] >= count else commonest
    return min(len(INDENT), max(map(_indent, filter(str.strip, lines)), default=0))


def looks_typed(lines: list[str]) -> bool:
    """Whether a block that has no tag starts with an input, and so is not just an output."""
    first = next(filter(str.strip, lines), "")
    is_answered = has_outputs(lines) and not NUMBERS.fullmatch(first)
    is_prompted = _indent(first) >= len(INDENT) and (is_code(first) or is_answered)
    return is_prompted or bool(re.match(rf"\s*⎕?{NAME} *←", first))


def has_outputs(lines: list[str]) -> bool:
    """Whether a block has a prompt, and lines that start further left."""
    indents = [_indent(line) for line in lines if line.strip()]
    return bool(indents) and indents[0] - min(indents) > 2


def other_layout(
    lines: list[str], i: int, printed: list[str], names: Container[str]
) -> Reason | None:
    """An excuse if line `i` may not be an input, or if what is `printed` below it may hold one."""
    if i and lines[i - 1].strip() == "⎕:":
        return Reason("it answers the prompt ⎕:")
    if _indent(lines[i]) != len(INDENT) and may_be_data(lines[i], names):
        return Reason("this line may not be an input", is_weak=True)
    if re.search(r"[\w)] {5,}[\w(]", _code(lines[i])):
        return Reason("this line may hold two examples side by side", is_weak=True)
    if not reports_error(printed, Outcome()) and any(is_code(line, names) for line in printed):
        return Reason("a line of its output may be an input", is_weak=True)
    return None


def may_be_data(line: str, names: Container[str]) -> bool:
    """Whether a line has nothing but numbers, strings and unknown words."""
    return bool(re.fullmatch(r"[\w\s¯.']*", _code(line))) and not is_code(line, names)


def read_input(lines: list[str], start: int) -> tuple[str, int]:
    """An input, and where the lines below it start."""
    end = _end_of_input(lines, start)
    return "\n".join(line.strip() for line in lines[start:end]), end


def _end_of_input(lines: list[str], start: int) -> int:
    """An input is one line, or as many as it takes to close its braces and control structures."""
    depth = 0
    for i in range(start, min(len(lines), start + LONGEST_INPUT)):
        code = STRINGS_AND_COMMENTS.sub("", lines[i])
        depth += code.count("{") + len(BLOCK_START.findall(code))
        depth -= code.count("}") + len(BLOCK_END.findall(code))
        if depth <= 0:
            return i + 1
        if ERROR.match(lines[i]):
            break
    return start + 1


def end_of_output(
    lines: list[str], start: int, prompt: int, ours: Outcome, names: Container[str]
) -> int:
    """The index of the next input. The output of the last one, `ours`, begins at `start`."""
    expected = _Expected(ours)
    i = start
    while i < len(lines):
        length = _length_of_report(lines[i : i + LONGEST_REPORT], prompt)
        if length and not expected.may_include(lines[i]):
            i += length
        elif _is_output(lines, i, prompt, ours, expected, names):
            expected.take(lines[i])
            i += 1
        else:
            break
    return i


class _Expected:
    """The part of a result that has not yet been found in the print.

    `count` is how much is left: in characters, but with a number as one unless the result is text.
    """

    def __init__(self, ours: Outcome) -> None:
        text = "\n".join(ours.lines).translate(PLAIN)
        is_text = all(value.text for value in ours.shown)
        self._unit = re.compile(r"\S" if is_text else rf"{NUMERAL}|\S")
        self._alphabet = {*text, *"0123456789¯.E "}
        self._sides: set[str] = set()  # of boxes, once one has been seen
        self.count = len(self._unit.findall(text))
        self.is_begun = False

    def may_include(self, line: str) -> bool:
        return self.count > 0 and set(line.translate(PLAIN)) <= self._alphabet | self._sides

    def take(self, line: str) -> None:
        units = self._unit.findall(ASCII_BORDER.sub("", line.translate(PLAIN)))
        self.count -= sum(unit[-1] in self._alphabet for unit in units)
        self.is_begun |= bool(units)
        if BORDER.search(line):
            self._sides = {*"|↓⌽"}


def is_prose(lines: list[str]) -> bool:
    """Whether the lines below an input that prints nothing are only the author's."""
    return compare(lines, [], 0).fit is Fit.SAME


def _is_output(
    lines: list[str], i: int, prompt: int, ours: Outcome, expected: _Expected, names: Container[str]
) -> bool:
    line = lines[i]
    if not line.strip() or BORDER.search(_code(line)) or _starts_prose(lines, i, prompt, names):
        return True
    if ours.doubt or (ours.error and expected.count <= 0):
        return _may_be_output(lines, i, prompt, names)
    if ours.shown and (ASCII_BORDER.search(line) or expected.may_include(line)):
        return expected.is_begun or not _is_echoed(lines, i)
    if _indent(line) < prompt and not KEYWORD.match(line):
        is_input = is_code(line, names) or editor.opens(line)
        is_input |= _is_at(prompt, line) and not NUMBERS.fullmatch(line)
        return expected.count > 0 or not is_input
    return bool(ours.shown and NUMBERS.fullmatch(line)) and not _is_answered(lines, i)


def _starts_prose(lines: list[str], i: int, prompt: int, names: Container[str]) -> bool:
    """Whether a line is a centred heading or starts a paragraph, though it may be indented."""
    line = lines[i]
    if (i and lines[i - 1]) or not SENTENCE.match(line.strip()) or is_code(line, names):
        return False
    is_centred = _indent(line) >= prompt + len(INDENT) and not any(lines[i + 1 : i + 2])
    return is_centred or bool(PARAGRAPH.match(line))


def _may_be_output(lines: list[str], i: int, prompt: int, names: Container[str]) -> bool:
    """As `_is_output`, for an input whose result is not known."""
    line = lines[i]
    if NUMBERS.fullmatch(line):
        return not _is_echoed(lines, i)
    if editor.opens(line):
        return False
    if _is_at(prompt, line):
        return False
    return _indent(line) < prompt or not is_code(line, names)


def _is_at(prompt: int, line: str) -> bool:
    """Whether a line is indented as input is. An author who types the blanks may be one out."""
    slack = 1 if prompt > 2 else 0
    return abs(_indent(line) - prompt) <= slack


def _length_of_report(lines: list[str], prompt: int) -> int:
    """How many of the first lines are the report of an error, or 0.

    A report is the error's name or a message, then the statement, then a caret.
    """
    named = bool(ERROR.match(lines[0]))
    if not named and (_indent(lines[0]) >= prompt or not lines[0].strip()):
        return 0
    for length, line in enumerate(lines[1 : None if named else 3], 2):
        if CARET.match(line):
            return length
        if ERROR.match(line):
            break
    return int(named)


def _is_echoed(lines: list[str], i: int) -> bool:
    """Whether a line is a constant that was typed, and is printed back on the next."""
    return _indent(lines[i]) >= len(INDENT) and _below(lines, i) == lines[i].strip()


def _is_answered(lines: list[str], i: int) -> bool:
    """Whether a line has an output of its own: the next line starts further left."""
    below = _below(lines, i)
    return bool(below) and _indent(below) < len(INDENT)


def _below(lines: list[str], i: int) -> str:
    """The next line, or the one after it in text that is double-spaced."""
    return next(filter(str.strip, lines[i + 1 : i + 3]), "").rstrip()


def is_code(line: str, names: Container[str] = ()) -> bool:
    """Whether a line has a glyph, or has no words but these `names`, and is not prose."""
    code = _code(line)
    if BORDER.search(code):
        return False
    code = code.translate(PLAIN)
    words = re.findall(NAME, code)
    if words and all(word in names for word in words):
        return True
    return bool(GLYPH.search(code)) and not PROSE.search(code)


def _code(line: str) -> str:
    """The line without the text of its strings and its comment."""
    return STRINGS_AND_COMMENTS.sub("''", line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
