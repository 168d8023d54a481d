"""The names that an input may use or change.

They are read from its tokens, because the input may be APL that cannot be translated. Whatever such
an input may have changed is in doubt afterwards.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ...core.errors import APLError
from ...translate.parse.names import defined_by, roles
from ...translate.read.listing import Definition, Part, read_listing, statements_of, tokens_of
from ...translate.read.source import Line
from ...translate.read.tokens import NAME, STRINGS, Kind, Token, brace_depth_change, split, tokens

CLOSERS = {")": "(", "]": "["}
# These may change a name that is written in a string, as in ⎕EX 'x'.
TAKE_NAMES = {"⍎", "⎕FX", "⎕FIX", "⎕EX", "⎕CY", "⎕EA", "⎕EC"}
# The system names that are known to change nothing but what is assigned to, and to depend on no
# earlier input. Any other may do anything, as ⎕CY and ⎕TRACE do, or may remember, as ⎕EN does.
PLAIN_SYSTEM_NAMES = {
    "⎕", "⎕A", "⎕AV", "⎕C", "⎕CR", "⎕CT", "⎕D", "⎕DIV", "⎕DR", "⎕DT", "⎕ES", "⎕FMT", "⎕FR", "⎕IO",
    "⎕JSON", "⎕LC", "⎕ML", "⎕NC", "⎕NL", "⎕NR", "⎕NULL", "⎕PP", "⎕PW", "⎕R", "⎕RL", "⎕S", "⎕SIGNAL",
    "⎕TC", "⎕TS", "⎕UCS", "⎕VFI", "⎕VR", "⎕WA",
}  # fmt: skip
TRACE_AND_STOP = ("T∆", "S∆")  # in APL2, T∆f←1 traces the first line of f

# Patterns for the form of a statement, in which n is a name, q a system name, and c a constant.
ASSIGNMENT = re.compile(r"([nq]+|\(.*n\))(\[.*\])?[^nq(){}]?←(?!.*⎕←)")
SHOWING_A_NAME = re.compile(r"(?:⎕←|[+⊢])*n|(?:⎕←|[+⊢])+n←(?!.*⎕←).*")
# A name may be a function if it stands alone, or has anything on its right but these: the end of an
# expression, an index, an assignment, or a function that nearly always has a left argument.
APPLIED = re.compile(r"^n$|n(?![])};:]|$|\[|n*\)←|←|[=≠<>≤≥≡∧∨{]|[-+×÷*][^/⌿\\⍀])")
APPLIED_TO_TARGET = re.compile(r"n(?=n+←)")


class Mentions(NamedTuple):
    """What is written in an input, and in each function that it may call."""

    names: set[str]
    glyphs: set[str]  # with system names, keywords, and the :: of an error guard
    assigned: set[str]  # the globals that may be assigned
    locals: set[str]
    quoted: set[str]  # the words in strings, which may be names
    applied: set[str]  # the names that stand where a function could
    applied_to_targets: set[str]  # as f does in `f x←3`, which may instead assign to both

    @property
    def runs_any_text(self) -> bool:
        return "⍎" in self.glyphs

    @property
    def stateful(self) -> list[str]:
        """What is used that may read or change any part of the session."""
        return sorted({g for g in self.glyphs if g[0] in "⎕⍎⌶"} - PLAIN_SYSTEM_NAMES)

    @property
    def traps_errors(self) -> bool:
        return bool(self.glyphs & {"::", "trap"})


def mentions(parts: list[Part], functions: Mapping[str, Part]) -> Mentions:
    """`functions` are those defined so far. A part that only defines one touches just its name."""
    found = Mentions(*(set() for _ in Mentions._fields))
    todo = [part for part in parts if not _only_defines(part)]
    for part in todo:
        row = tokens_of(part)
        names = {token.text for token in row if token.kind is Kind.NAME}
        glyphs = {token.text for token in row if token.kind in (Kind.GLYPH, Kind.KEYWORD)}
        glyphs |= {"::" for a, b in itertools.pairwise(row) if a.symbol == b.symbol == ":"}
        quoted = re.findall(NAME, " ".join(t.text for t in row if t.kind in STRINGS))
        found.quoted.update(quoted)
        if glyphs & TAKE_NAMES:
            found.assigned.update(quoted)
        if any(name.startswith(TRACE_AND_STOP) for name in names):
            glyphs.add("⎕TRACE")
        todo += [functions[name] for name in names - found.names if name in functions]
        found.names.update(names)
        found.glyphs.update(glyphs)
        own = part.locals if isinstance(part, Definition) else set()
        found.locals.update(own)
        for statement in statements_of(part) if names else []:
            found.applied.update(_names_at(APPLIED, statement))
            found.applied_to_targets.update(_names_at(APPLIED_TO_TARGET, statement))
        for name, in_braces in _targets(row):
            if in_braces or name in own:
                found.locals.add(name)
            elif functions.get(name) is not part:
                found.assigned.add(name)
    found.assigned.update(roles(parts))
    return found


def names_set_in(lines: Iterable[str]) -> Iterator[str]:
    """The names that seem to be set in some text. It may be prose, whose quotes open no string."""
    for line in lines:
        if "←" in line:
            found = tokens(Line(re.sub("['\"‘’#]", " ", line), 0))
            yield from (name for name, _ in _targets(found))


def may_print(part: Part) -> bool:
    """Whether a part has a statement that is not an assignment."""
    return not isinstance(part, Definition) and not all(map(_is_silent, split(part.tokens)))


def may_print_text(text: str) -> bool:
    try:
        return any(map(may_print, read_listing(text)))
    except APLError:
        return True


def shown_name(parts: list[Part]) -> str:
    """The name whose value is all that an input prints, as in `x`, `+x←?6` or `x←?6 ⋄ x`."""
    if len(parts) != 1 or isinstance(parts[0], Definition):
        return ""
    *before, last = split(parts[0].tokens)
    if not all(map(_is_silent, before)) or not SHOWING_A_NAME.fullmatch(_form(last)):
        return ""
    return next(token.text for token in last if token.kind is Kind.NAME)


def _is_silent(statement: list[Token]) -> bool:
    """Whether a statement is an assignment: `x←`, `a b←`, `x[i]←`, `x+←` or `(2↑x)←`."""
    return not statement or bool(ASSIGNMENT.match(_form(statement)))


def _form(statement: list[Token]) -> str:
    return "".join(
        "n" if t.kind is Kind.NAME else "q" if t.symbol[1:] else t.symbol or "c" for t in statement
    )


def _names_at(pattern: re.Pattern[str], statement: list[Token]) -> Iterator[str]:
    """The names at which the pattern matches the form of a statement."""
    return (statement[found.start()].text for found in pattern.finditer(_form(statement)))


def _only_defines(part: Part) -> bool:
    return isinstance(part, Definition) or all(map(defined_by, split(part.tokens)))


def _targets(row: list[Token]) -> Iterator[tuple[str, bool]]:
    """Each name that may be assigned, and whether that makes it a local of a `{…}`."""
    braces = 0
    for i, token in enumerate(row):
        braces += brace_depth_change(token)
        if token.symbol == "←" and i:
            is_whole = row[i - 1].kind is Kind.NAME or row[i - 1].symbol[:1] == "⎕"
            yield from ((name, is_whole and braces > 0) for name in _target(row[:i]))


def _target(row: list[Token]) -> list[str]:
    """The names in what `row` end with: `x`, `a b`, `x[i]`, `x+` or `(2↑x)`."""
    if row[-1].symbol[:1] == "⎕":
        return [row[-1].text]
    names: list[str] = []
    inside: list[str] = []  # the brackets that the token is in
    for token in reversed(row):
        is_name = token.kind is Kind.NAME
        if not inside and names and (not is_name or token.span.line is not row[-1].span.line):
            break
        if token.symbol in CLOSERS:
            inside.append(CLOSERS[token.symbol])
        elif inside and token.symbol == inside[-1]:
            inside.pop()
        elif is_name and "[" not in inside:
            names.append(token.text)
    return names
