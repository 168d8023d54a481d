"""Reads the values that the text gives to ⎕IO and the like, and notes those of each namespace."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from ..dialects.dyalog import DYALOG
from ..read.listing import Row, first_line, refused, statements_of, tokens_of
from ..read.source import Line
from ..read.tokens import Kind, Token, split, tokens
from .keywords import SKIPPING, clause_of
from .load_order import defines_function
from .names import Role, named_function, own_tokens
from .spaces import Namespaces, Placed, Space

DEFAULTS = {"⎕IO": 1, "⎕ML": 1, "⎕DIV": 0, "⎕CT": DYALOG.settings["⎕CT"], "⎕PP": 10}

Values = dict[str, float]  # by the name of the setting


def with_switches(placed: Placed, spaces: Namespaces, roles: Mapping[str, Role]) -> Placed:
    """Note each namespace's settings. Where its lines start or end, a line is added to set them."""
    in_force = dict(settings_of(spaces, ()))
    found: Placed = []
    called: set[Space] = set()  # those whose functions may have run by now
    depth = 0  # in control structures

    def switch_to(values: Values) -> None:
        if text := as_apl(dict(sorted(values.items() - in_force.items()))):
            line = Line(text, 1)
            found.append((found[-1][0], Row(line, "", tokens(line))))

    for space, part in placed:
        values = settings_of(spaces, space)
        if not space or (tokens_of(part) and not defines_function(part)):
            switch_to(values)
            in_force = dict(values)
        for statement in statements_of(part) if isinstance(part, Row) else ():
            depth = max(0, depth + _structures_opened(statement))
            for name, value in assignments(own_tokens(statement)):
                is_new = value != values[name]
                if spaces.are_several and (value is None or (is_new and depth)):
                    what = f"a {name} that is computed or may be skipped, among namespaces,"
                    part = refused(first_line(part), what)
                elif value is not None:
                    values[name] = in_force[name] = value
                    if is_new and spaces.owner(space) in called:
                        spaces.set_late |= {(spaces.owner(space), name)}
            if _has_call(statement, roles):
                called |= {spaces.owner(space), ()}  # any namespace may call the workspace
        found.append((space, part))
    switch_to(settings_of(spaces, ()))
    return found


def _structures_opened(statement: list[Token]) -> int:
    """1 for such as `:If`, -1 for its end, or else 0."""
    word = clause.word if (clause := clause_of(statement)) else ""
    if word in SKIPPING:
        return 1
    return -1 if word == "end" or word.removeprefix("end") in SKIPPING else 0


def _has_call(statement: list[Token], roles: Mapping[str, Role]) -> bool:
    has_function = any(token.kind is Kind.NAME and token.text in roles for token in statement)
    return has_function and not named_function(statement, roles)


def settings_of(spaces: Namespaces, space: Space) -> Values:
    """The settings of a namespace, to read or to change. A new one takes those around it."""
    space = spaces.owner(space)
    if space not in spaces.settings:
        spaces.settings[space] = dict(settings_of(spaces, space[:-1]) if space else DEFAULTS)
    return spaces.settings[space]


def assignments(row: Sequence[Token]) -> Iterator[tuple[str, float | None]]:
    """Each setting that is assigned, with its number, or with None if that is computed.

    This is needed before the parse. It reads `⎕IO←0`, `⎕IO←⎕ML←1` and `(⎕IO ⎕ML)←0 1`.
    """
    for i in (i for i, token in enumerate(row) if token.symbol in DEFAULTS):
        first, arrow = i, i  # of the list of settings that this one is in
        while first and row[first - 1].symbol.startswith("⎕"):
            first -= 1
        while arrow < len(row) and row[arrow].symbol[:1] in ("⎕", ")"):
            arrow += 1
        if arrow < len(row) and row[arrow].symbol == "←":
            rest = takewhile(lambda token: token.symbol not in ("⋄", "}"), row[arrow:])
            given = [token for token in rest if token.symbol[:1] not in ("⎕", "←")]
            place = 0 if len(given) == 1 else i - first  # one number serves the whole list
            is_known = place < len(given) and all(token.kind is Kind.NUMBER for token in given)
            yield row[i].text, float(given[place].text) if is_known else None


def as_apl(values: Values) -> str:
    """Such as `⎕IO←0 ⋄ ⎕DIV←1`."""
    return " ⋄ ".join(f"{name}←{value:.15g}".replace("-", "¯") for name, value in values.items())


def set_first(body: list[Token]) -> Values:
    """The settings that a function gives a number before it does anything else."""
    opening = takewhile(_only_sets, split(body))
    return {name: x for row in opening for name, x in assignments(row) if x is not None}


def _only_sets(statement: list[Token]) -> bool:
    """Whether a statement only gives numbers to system variables, or is empty."""
    others = [token.symbol[:1] for token in statement if token.kind is not Kind.NUMBER]
    return not others or (others[-1] == "←" and {*others} <= {*"⎕()←"})
