"""APL's ∇ editor, in which a function is typed, changed or listed line by line."""

import itertools
import re
from decimal import Decimal

from ...translate.read.source import Line
from ...translate.read.tokens import NAME, PLAIN, tokens

LONGEST = 5000  # lines of one function

STRINGS_AND_COMMENTS = re.compile(r"'[^']*'|⍝.*")
NUMBER = r"\s*[0-9]{1,9}(?:\.[0-9]+)?\s*"
# In brackets: [2] goes to a line, [∆2] deletes one, and [⎕] lists the function.
REQUEST = re.compile(rf"\s*\[(?:(?P<go>{NUMBER})|∆(?P<delete>(?:{NUMBER})+)|[0-9]*⎕[0-9-]*)\]")
OPENING = re.compile(rf"\s*∇\s*(?:(?P<name>{NAME})\s*(?=\[|∇|$))?")
LISTING_REQUEST = re.compile(rf"\s*∇\s*({NAME})\s*\[⎕\]\s*∇\s*")
CLOSING = re.compile(r"\s*∇(?:\s+[0-9].*)?\s*$")  # APL2 lists the time of the last change

Lines = dict[Decimal, str]  # of a function, by number; [1.5] goes between [1] and [2]


def opens(line: str) -> bool:
    return line.translate(PLAIN).lstrip().startswith(("∇", "[0]"))


def listing_request(line: str) -> str:
    """The name in `∇name[⎕]∇`, which asks for the listing below it; or else an empty string."""
    request = LISTING_REQUEST.fullmatch(line.translate(PLAIN))
    return request[1] if request else ""


def definition_of(function: list[str]) -> str:
    """The text that defines a function, given its header and its lines."""
    return "∇" + "\n".join([*function, "∇"]) if function else ""


def first_difference(listed: list[str], known: list[str]) -> int | None:
    """The number of the first line on which two functions differ by more than spacing."""
    pairs = itertools.zip_longest(listed, known, fillvalue="")
    return next((n for n, (a, b) in enumerate(pairs) if _words(a) != _words(b)), None)


def _words(line: str) -> list[str]:
    return [token.text for token in tokens(Line(line, 0))]


def read(lines: list[str], start: int, known: dict[str, list[str]]) -> tuple[list[str], int]:
    """Carry out the editing that begins at `start`. Give the function, and the next line's index.

    `known` has the header and lines of each function that can be opened again.
    """
    start = next((i for i in range(start, len(lines)) if lines[i].strip()), len(lines))
    if start == len(lines) or not opens(lines[start]):
        return [], start
    opening = OPENING.match(lines[start].translate(PLAIN))
    name = (opening and opening["name"]) or ""
    typed = [lines[start][opening.end() if opening else 0 :], *lines[start + 1 : start + LONGEST]]
    function = {Decimal(0): name} if name else {}
    if name in known and REQUEST.match("".join(typed[:2]).translate(PLAIN)):
        function = {Decimal(n): text for n, text in enumerate(known[name])}
    typed = _until_closed(typed)
    for text in typed:
        _edit(function, text)
    return [function[number] for number in sorted(function)], start + len(typed)


def _until_closed(lines: list[str]) -> list[str]:
    """The lines up to the closing ∇, without it. If there is none, only the numbered lines."""
    numbered = 0  # how many lines there are, up to the last that has a number
    depth = 0  # of braces, inside which ∇ is a dfn's name for itself
    for i, line in enumerate(lines):
        plain = line.translate(PLAIN).rstrip()
        code = STRINGS_AND_COMMENTS.sub("", plain)
        request = REQUEST.match(plain)
        rest = plain[request.end() if request else 0 :]
        depth += code.count("{") - code.count("}")
        if numbered and plain and not request and not CLOSING.match(rest):
            break
        if depth <= 0:
            if CLOSING.match(rest):
                return [*lines[:i], line[: len(plain) - len(rest)]]
            if i and rest.lstrip().startswith("∇"):
                break
            if plain.endswith("∇") and code.endswith("∇"):
                return [*lines[:i], line[: len(plain) - 1]]
        if request:
            numbered = i + 1
    return lines[: numbered or 1]


def _edit(function: Lines, text: str) -> None:
    """Carry out one line. In `[4] [2] x←1`, the first number is the prompt and the last counts."""
    number = Decimal(int(max(function, default=-1)) + 1)
    while request := REQUEST.match(text.translate(PLAIN)):
        number = Decimal(request["go"]) if request["go"] else number
        for deleted in (request["delete"] or "").split():
            function.pop(Decimal(deleted), None)
        text = text[request.end() :]
    if text.strip():
        function[number] = text.strip()
