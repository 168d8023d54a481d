"""Resolves `:Namespace` scripts: finds where each part is, and leaves only names with prefixes."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..read.listing import Definition, Part, Row, first_line, tokens_of
from ..read.source import Line, Span
from ..read.tokens import Kind, Token
from .keywords import SKIPPING, Clause, clause_of
from .names import globals_of, targets
from .prefixes import Prefixer
from .spaces import Namespaces, Placed, Space

OBJECTS = ("class", "interface")


def resolved(parts: Sequence[Part], known: Namespaces) -> tuple[Placed, Namespaces]:
    """The parts with their names resolved, each with its namespace; and what is now known."""
    spaces = known.copy()
    if not (known.by_path or sign_of_namespaces(parts)):
        return [((), part) for part in parts], spaces
    placed = list(_placed(parts, spaces))
    spaces.of_line |= {first_line(part): space for space, part in placed if space}
    if spaces.by_path and not known.by_path:
        _choose_home(placed, spaces)
    placed = list(_without_aliases(placed, spaces))
    variables = defaultdict[Space, set[str]](set)
    for space, part in placed:
        variables[space] |= globals_of(part)
    return [(s, Prefixer(spaces, s, variables[s], part).prefixed()) for s, part in placed], spaces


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
            spaces.by_path[space] = space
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
        inner = [space for space in spaces.by_path if space[:-1] == spaces.home]
        if len(inner) != 1:
            break
        spaces.home = inner[0]
    outside = [part for space, part in placed if not space]
    pairs = (pair for part in outside for pair in itertools.pairwise(tokens_of(part)))
    if any(name.text in spaces.home and dot.symbol == "." for name, dot in pairs):
        spaces.is_inside = False
        for part in outside:
            spaces.kept_apart |= globals_of(part) | targets(tokens_of(part))
            spaces.kept_apart |= part.locals if isinstance(part, Definition) else set()


def _without_aliases(placed: Placed, spaces: Namespaces) -> Iterator[tuple[Space, Part]]:
    """A line such as `U←#.Utils` gives a namespace another name, and leaves nothing to run.

    That holds only if nothing else assigns the name, and no control structure may skip the line.
    """
    counts = Counter((space, name) for space, part in placed for name in globals_of(part))
    has_keywords = {space for space, part in placed if (c := _clause(part)) and c.word in SKIPPING}
    for space, part in placed:
        match part:
            case Row(tokens=[Token(Kind.NAME, alias), Token(Kind.MARK, "←"), *path]) if path:
                target, end = Prefixer(spaces, space, set(), part).path_at(path, 0)
                is_fixed = counts[space, alias] == 1 and space not in has_keywords
                if end == len(path) and is_fixed and (*space, alias) not in spaces.by_path:
                    spaces.by_path[*space, alias] = target
                    part = part._replace(tokens=[])
        yield space, part
