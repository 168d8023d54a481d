"""Resolves namespaces when translating: each name becomes one that says which namespace it is in.

    :Namespace A            A.k←2
    k←2                     A.f←{A.k×B.g ⍵}
    f←{k×##.B.g ⍵}
    :EndNamespace

Locals get the prefix too, since in Dyalog only functions of the same namespace can see them.
If one namespace holds all the rest, it is the `home`, whose names need no prefix.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..read.listing import Definition, Part, Row, first_line, tokens_of
from ..read.source import Line, Span
from ..read.tokens import NAME, Kind, Token, brace_depth_change, span_of
from .keywords import Clause, clause_of
from .names import is_lexical

Space = tuple[str, ...]  # a namespace, as the names that lead to it. The workspace is ()
Placed = list[tuple[Space, Part]]

OBJECTS = ("class", "interface")


@dataclass
class Namespaces:
    spaces: dict[Space, Space] = field(default_factory=dict)  # each by itself, and by any alias
    home: Space = ()
    is_inside: bool = True  # whether the lines outside `home` are read as its own
    kept_apart: frozenset[str] = frozenset()  # the names that both `home` and those lines assign
    of_line: dict[Line, Space] = field(default_factory=dict)  # by the first line of each part
    # The system variables, such as {"⎕IO": 0}, that each namespace has been given
    settings: dict[Space, dict[str, float]] = field(default_factory=dict)

    def copy(self) -> "Namespaces":
        settings = {space: dict(values) for space, values in self.settings.items()}
        return replace(
            self, spaces=dict(self.spaces), of_line=dict(self.of_line), settings=settings
        )

    def name(self, space: Space, name: str) -> str:
        """What the program calls a name of that namespace."""
        if self.leads_home(space):
            space = self.home if space and name in self.kept_apart else ()
        elif space[: len(self.home)] == self.home:
            space = space[len(self.home) :]
        return ".".join((*space, name))

    def inner(self, space: Space, name: str) -> Space | None:
        """The namespace of this name in `space`, if there is one."""
        if not self.leads_home(space):
            return self.spaces.get((*space, name))
        nearest = self.spaces.get((*self.home, name)) or self.spaces.get((*space, name))
        return nearest or (self.home if name in self.home[len(space) :] else None)

    @property
    def are_several(self) -> bool:
        """Whether any namespace has system variables apart from the workspace's."""
        return any(map(self.owner, self.spaces.values()))

    def owner(self, space: Space) -> Space:
        """The namespace whose system variables `space` has: its own, or the workspace's."""
        return () if self.is_inside and self.leads_home(space) else space

    def space_of(self, part: Part) -> Space:
        return self.owner(self.of_line.get(first_line(part), ()))

    def leads_home(self, space: Space) -> bool:
        return space == self.home[: len(space)]


def resolved(parts: Sequence[Part], known: Namespaces) -> tuple[Placed, Namespaces]:
    """The parts with their names resolved, each with its namespace; and what is now known."""
    spaces = known.copy()
    if not (known.spaces or sign_of_namespaces(parts)):
        return [((), part) for part in parts], spaces
    placed = list(_placed(parts, spaces))
    if spaces.spaces and not known.spaces:
        _choose_home(placed, spaces)
    placed = [(space, _without_alias(part, space, spaces)) for space, part in placed]
    assigned = {space: set[str]() for space, _ in placed}
    for space, part in placed:
        assigned[space] |= globals_of(part)
    return [(s, _Resolver(spaces, s, assigned[s], part).part()) for s, part in placed], spaces


def sign_of_namespaces(parts: Iterable[Part]) -> Span | None:
    """The first place that opens a namespace or a class, or that leads to one by `#`."""
    for part in parts:
        if (clause := _clause(part)) and clause.word in ("namespace", *OBJECTS):
            return clause.span
        for token in tokens_of(part):
            if token.symbol in ("#", "⎕THIS"):
                return token.span
    return None


def _clause(part: Part) -> Clause | None:
    return clause_of(part.tokens) if isinstance(part, Row) else None


def _placed(parts: Sequence[Part], spaces: Namespaces) -> Iterator[tuple[Space, Part]]:
    """Each part with its namespace. A `:Namespace` line is left as a blank line inside it."""
    opened: list[Clause] = []
    rest = iter(parts)
    for part in rest:
        clause = _clause(part)
        word = clause.word if clause else ""
        if clause and word == "namespace":
            opened.append(clause)
            part = Row(Line("", clause.span.line.row, origin=clause.span.line.origin), "", [])
        space = tuple(each.rest[0].text if each.rest else "" for each in opened)
        if word == "namespace":
            spaces.spaces[space] = space
        if word == "endnamespace" and opened:
            if opened[-1].span.line.origin.file != first_line(part).origin.file:
                break
            opened.pop()
        else:
            yield space, _refused_object(clause, rest) if clause and word in OBJECTS else part
    if opened:
        raise opened[-1].span.syntax_error(":Namespace has no :EndNamespace")


def _refused_object(opener: Clause, rest: Iterator[Part]) -> Definition:
    """Pass over a class. In its place stands a function that fails if the class is used."""
    depth = 1
    for clause in filter(None, map(_clause, rest)):
        depth += (clause.word == opener.word) - (clause.word == f"end{opener.word}")
        if not depth:
            error = opener.span.refusal(f"an object ({opener.span.text})")
            name = opener.rest[0].text if opener.rest else opener.word
            return Definition(name, opener.span.line, errors=[error])
    raise opener.span.syntax_error(f"{opener.span.text} has no :End")


def _choose_home(placed: Placed, spaces: Namespaces) -> None:
    """Go down for as long as there is only one namespace, with no names of its own beside it."""
    occupied = {space for space, part in placed if space and globals_of(part)}
    while spaces.home not in occupied:
        inner = [space for space in spaces.spaces if space[:-1] == spaces.home]
        if len(inner) != 1:
            break
        spaces.home = inner[0]
    outside = [part for space, part in placed if not space]
    pairs = (pair for part in outside for pair in itertools.pairwise(tokens_of(part)))
    if any(name.text in spaces.home and dot.symbol == "." for name, dot in pairs):
        at_home = (part for space, part in placed if space == spaces.home)
        ours, theirs = (frozenset[str]().union(*map(globals_of, p)) for p in (at_home, outside))
        spaces.is_inside, spaces.kept_apart = False, ours & theirs


def _without_alias(part: Part, space: Space, spaces: Namespaces) -> Part:
    """A line such as `U←#.Utils` gives a namespace another name, and leaves nothing to run."""
    match part:
        case Row(tokens=[Token(Kind.NAME, alias), Token(Kind.MARK, "←"), *path]) if path:
            target, end = _Resolver(spaces, space, set(), part).path_at(path, 0)
            if end == len(path):
                spaces.spaces[*space, alias] = target
                return part._replace(tokens=[])
    return part


def globals_of(part: Part) -> set[str]:
    """The names that a part defines, or plainly assigns outside braces."""
    return {part.name} if isinstance(part, Definition) else _assigned(part.tokens, in_braces=False)


def _assigned(row: list[Token], in_braces: bool) -> set[str]:
    depths = itertools.accumulate(map(brace_depth_change, row))
    return {
        name.text
        for i, (name, arrow, depth) in enumerate(zip(row, row[1:], depths, strict=False))
        if name.kind is Kind.NAME and arrow.symbol == "←" and (in_braces or not depth)
        if row[i - 1].symbol != "."
    }


class _Resolver:
    """Resolves the names of one part of `space`. The `variables` hide namespaces of their names."""

    def __init__(self, spaces: Namespaces, space: Space, variables: set[str], part: Part) -> None:
        self.spaces, self.space, self.given = spaces, space, part
        self.variables = variables | _assigned(tokens_of(part), in_braces=True)
        if isinstance(part, Definition):
            self.variables |= part.locals

    def part(self) -> Part:
        f = self.given
        if self.space:
            self.spaces.of_line[first_line(f)] = self.space
        if isinstance(f, Row):
            return self.row(f)
        return replace(
            f,
            name=self.own(f.name),
            result=self.own(f.result),
            arguments=[*map(self.own, f.arguments)],
            declared=[*map(self.own, f.declared)],
            operands=[*map(self.own, f.operands)],
            name_lists={side: [*map(self.own, names)] for side, names in f.name_lists.items()},
            rows=[*map(self.row, f.rows)],
        )

    def is_namespace(self, name: str) -> bool:
        inner = self.spaces.inner(self.space, name)
        return bool(inner and name not in self.variables and not self.spaces.leads_home(inner))

    def own(self, name: str) -> str:
        is_plain = name and name[0] != "⎕" and not is_lexical(name)
        return self.spaces.name(self.space, name) if is_plain else name

    def row(self, row: Row) -> Row:
        found: list[Token] = []
        i = braces = 0
        while i < len(row.tokens):
            token, before = row.tokens[i], found[-1].symbol if found else ""
            braces += brace_depth_change(token)
            space, end = self.path_at(row.tokens, i)
            if before == ":" and not braces:
                pass  # a keyword
            elif end > i:
                token = self.member(space, row.tokens[i:end], row.tokens[end : end + 2])
                i = end + 1 if token.kind is Kind.NAME else end - 1
            elif before == "⎕NC" and self.is_namespace(token.text):
                token = Token(Kind.NUMBER, "9", found.pop().span.to(token.span))
            elif token.kind is Kind.NAME or (before == "⎕NC" and re.fullmatch(NAME, token.text)):
                token = token._replace(text=self.own(token.text))
            found.append(token)
            i += 1
        return row._replace(label=self.own(row.label), tokens=found)

    def path_at(self, row: list[Token], start: int) -> tuple[Space, int]:
        """The namespace that tokens such as `##.A` lead to, from `start`, and where they end."""
        space, end = self.space, start
        if start > 1 and _is_dot(row, start - 1) and row[start - 2].symbol in ("", *"⍺⍵)]"):
            return space, end  # it is a record's field
        while True:
            i = end + (end > start)  # after the dot
            match [token.symbol or token.kind for token in row[i : i + 2]]:
                case ["#", "#"]:
                    space, end = space[:-1], i + 2
                case ["#", *_]:
                    space, end = (), i + 1
                case ["⎕THIS", *_]:
                    end = i + 1
                case [Kind.NAME, *_] if i > start or row[i].text not in self.variables:
                    if (inner := self.spaces.inner(space, row[i].text)) is None:
                        return space, end
                    if self.spaces.leads_home(inner) and not _is_dot(row, i + 1):
                        return space, end  # a function may be named as its library is
                    space, end = inner, i + 1
                case _:
                    return space, end
            if not _is_dot(row, end):
                return space, end

    def member(self, space: Space, path: list[Token], rest: list[Token]) -> Token:
        """The one token for a `path` and the name after it."""
        match rest:
            case [Token(Kind.GLYPH, "."), Token(Kind.NAME, name, span)]:
                name, span = self.spaces.name(space, name), path[0].span.to(span)
                return Token(Kind.NAME, name, span, is_qualified=True)
        fault = path[0].span.refusal("a namespace that is not followed by a dot and a name")
        return Token(Kind.FAULT, "", span_of(path), fault)


def _is_dot(row: list[Token], i: int) -> bool:
    return i < len(row) and row[i].symbol == "."
