"""Gives each name in a part the prefix of its namespace. In the namespace `A`:

    f←{k×##.B.g ⍵}    becomes    A.f←{A.k×B.g ⍵}

Locals get the prefix too, since in Dyalog only functions of the same namespace can see them.
So do fields, as in `A.r.A.w`, since only the parser can tell those from operands.
"""

import re
from dataclasses import replace
from itertools import pairwise

from ..read.listing import Definition, Part, Row, tokens_of
from ..read.tokens import NAME, Kind, Token, brace_depth_change, refused_at, span_of
from .names import is_lexical, targets
from .spaces import Namespaces, Space

HIDING = "a local record that hides the namespace {} from the functions that it calls"
ENDS_OF_ARRAYS = ("", *"⍺⍵)]")  # the symbols of such tokens; a name has none


class Prefixer:
    """For one `part` of `space`. The `variables`, and the part's own, hide namespaces."""

    def __init__(self, spaces: Namespaces, space: Space, variables: set[str], part: Part) -> None:
        self.spaces, self.space, self.part = spaces, space, part
        self.variables = variables | targets(tokens_of(part))
        if isinstance(part, Definition):
            self.variables |= part.locals

    def prefixed(self) -> Part:
        f = self.part
        if isinstance(f, Row):
            return self.row(f)
        dotted = {name.text for name, dot in pairwise(tokens_of(f)) if dot.symbol == "."}
        hiding = [name for name in f.locals & dotted if self.is_namespace(name, set())]
        return replace(
            f,
            errors=[*f.errors, *(f.header.refusal(HIDING.format(name)) for name in sorted(hiding))],
            name=self.own(f.name),
            result=self.own(f.result),
            arguments=[*map(self.own, f.arguments)],
            declared=[*map(self.own, f.declared)],
            operands=[*map(self.own, f.operands)],
            name_lists={side: [*map(self.own, names)] for side, names in f.name_lists.items()},
            rows=[*map(self.row, f.rows)],
        )

    def own(self, name: str) -> str:
        is_plain = name and name[0] != "⎕" and not is_lexical(name)
        return self.spaces.name(self.space, name) if is_plain else name

    def row(self, row: Row) -> Row:
        found: list[Token] = []
        i = braces = 0
        while i < len(row.tokens):
            token, following = row.tokens[i], i + 1
            before = found[-1].symbol if found else ""
            braces += brace_depth_change(token)
            space, end = self.path_at(row.tokens, i)
            if before == ":" and not braces:
                pass  # a keyword
            elif end > i:
                token, following = self.member(space, row.tokens, i, end)
            elif before == "⎕NC" and self.is_namespace(token.text, self.variables):
                token = Token(Kind.NUMBER, "9", found.pop().span.to(token.span))
            elif token.kind is Kind.NAME or (before == "⎕NC" and re.fullmatch(NAME, token.text)):
                token = token._replace(text=self.own(token.text))
            found.append(token)
            i = following
        return row._replace(label=self.own(row.label), tokens=found)

    def is_namespace(self, name: str, variables: set[str]) -> bool:
        inner = self.spaces.inner(self.space, name)
        return bool(inner and name not in variables and not self.spaces.holds_home(inner))

    def path_at(self, row: list[Token], start: int) -> tuple[Space, int]:
        """The namespace that tokens such as `##.A` lead to, from `start`, and where they end."""
        space, end = self.space, start
        is_field = start > 1 and _is_dot(row, start - 1) and row[start - 2].symbol in ENDS_OF_ARRAYS
        if is_field or (row[start].kind is Kind.NAME and row[start].text in self.variables):
            return space, end
        i = start
        while step := self.step_at(row, i, space):
            space, end = step
            if not _is_dot(row, end):
                break
            i = end + 1
        return space, end

    def step_at(self, row: list[Token], i: int, space: Space) -> tuple[Space, int] | None:
        """Where one step of a path leads from `space`, and where the step ends."""
        match [token.symbol or token.kind for token in row[i : i + 2]]:
            case ["#", "#"]:
                return space[:-1], i + 2
            case ["#", *_]:
                return (), i + 1
            case ["⎕THIS", *_]:
                return space, i + 1
            case [Kind.NAME, *_] if inner := self.spaces.inner(space, row[i].text):
                # With no dot after it, the library's own name may be that of one of its functions.
                if _is_dot(row, i + 1) or not self.spaces.holds_home(inner):
                    return inner, i + 1
        return None

    def member(self, space: Space, row: list[Token], start: int, end: int) -> tuple[Token, int]:
        """One token for a path and the name after it, and the index of the next token."""
        match row[end : end + 2]:
            case [Token(Kind.GLYPH, "."), Token(Kind.NAME, name, span)]:
                name, span = self.spaces.name(space, name), row[start].span.to(span)
                return Token(Kind.NAME, name, span, is_qualified=True), end + 2
        what = "a namespace that is not followed by a dot and a name"
        return refused_at(span_of(row[start:end]), what), end


def _is_dot(row: list[Token], i: int) -> bool:
    return i < len(row) and row[i].symbol == "."
