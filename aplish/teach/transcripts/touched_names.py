"""The names that an input may use or change.

They are read from its tokens, because the input may be APL that cannot be translated. Whatever such
an input may have changed is in doubt afterwards.
"""

import itertools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...translate.parse.names import defined_by, roles
from ...translate.read.listing import Definition, Part, tokens_of
from ...translate.read.tokens import NAME, Kind, Token, brace_depth_change, split

CLOSERS = {")": "(", "]": "["}
# These may change a name that is written in a string, as in ⎕EX 'x'.
TAKE_NAMES = {"⍎", "⎕FX", "⎕FIX", "⎕EX", "⎕CY", "⎕EA", "⎕EC"}


class Mentions(NamedTuple):
    """What is written in an input, and in each function that it may call."""

    names: set[str]
    glyphs: set[str]  # with system names, keywords, and the :: of an error guard
    assigned: set[str]  # the globals that may be assigned
    locals: set[str]

    @property
    def runs_any_text(self) -> bool:
        return "⍎" in self.glyphs

    @property
    def traps_errors(self) -> bool:
        return bool(self.glyphs & {"::", "trap"})


def mentions(parts: list[Part], functions: Mapping[str, Part]) -> Mentions:
    """`functions` are those defined so far. A part that only defines one touches just its name."""
    found = Mentions(set(), set(), set(), set())
    todo = [part for part in parts if not _only_defines(part)]
    for part in todo:
        tokens = tokens_of(part)
        names = {token.text for token in tokens if token.kind is Kind.NAME}
        glyphs = {token.text for token in tokens if token.kind in (Kind.GLYPH, Kind.KEYWORD)}
        glyphs |= {"::" for a, b in itertools.pairwise(tokens) if a.symbol == b.symbol == ":"}
        if glyphs & TAKE_NAMES:
            texts = (token.text for token in tokens if token.kind is Kind.STRING)
            found.assigned.update(re.findall(NAME, " ".join(texts)))
        todo += [functions[name] for name in names - found.names if name in functions]
        found.names.update(names)
        found.glyphs.update(glyphs)
        own = part.locals if isinstance(part, Definition) else set()
        found.locals.update(own)
        for name, in_braces in _targets(tokens):
            if in_braces or name in own:
                found.locals.add(name)
            elif functions.get(name) is not part:
                found.assigned.add(name)
    found.assigned.update(roles(parts))
    return found


def may_print(part: Part) -> bool:
    """Whether a part has a statement that is not an assignment."""
    return not isinstance(part, Definition) and not all(map(_is_silent, split(part.tokens)))


def _is_silent(statement: list[Token]) -> bool:
    """Whether a statement is an assignment: `x←`, `a b←`, `x[i]←`, `x+←` or `(2↑x)←`."""
    # In the form, n stands for a name or a system name, and c for a constant.
    form = "".join(
        "n" if t.kind is Kind.NAME or t.symbol[1:] else t.symbol or "c" for t in statement
    )
    return not form or bool(re.match(r"(n+|\(.*n\))(\[.*\])?[^n(){}]?←(?!.*⎕←)", form))


def _only_defines(part: Part) -> bool:
    return isinstance(part, Definition) or all(map(defined_by, split(part.tokens)))


def _targets(tokens: list[Token]) -> Iterator[tuple[str, bool]]:
    """Each name that may be assigned, and whether that makes it a local of a `{…}`."""
    braces = 0
    for i, token in enumerate(tokens):
        braces += brace_depth_change(token)
        if token.symbol == "←" and i:
            is_whole = tokens[i - 1].kind is Kind.NAME or tokens[i - 1].symbol[:1] == "⎕"
            yield from ((name, is_whole and braces > 0) for name in _target(tokens[:i]))


def _target(tokens: list[Token]) -> list[str]:
    """The names in what `tokens` end with: `x`, `a b`, `x[i]`, `x+` or `(2↑x)`."""
    if tokens[-1].symbol[:1] == "⎕":
        return [tokens[-1].text]
    names: list[str] = []
    inside: list[str] = []  # the brackets that the token is in
    for token in reversed(tokens):
        is_name = token.kind is Kind.NAME
        if not inside and names and (not is_name or token.span.line is not tokens[-1].span.line):
            break
        if token.symbol in CLOSERS:
            inside.append(CLOSERS[token.symbol])
        elif inside and token.symbol == inside[-1]:
            inside.pop()
        elif is_name and "[" not in inside:
            names.append(token.text)
    return names
