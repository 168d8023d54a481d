"""The header of a ∇ function or operator, such as `{z}←{a} (f op g) b;local`."""

import re
from dataclasses import dataclass, field

from ...core.errors import APLError
from .source import Line, Span
from .tokens import Kind, Token, tokens

# A header is matched as a string with one letter for each token: n for a name, q for a system
# name, and any symbol as itself. So `z←a plus b;⎕IO` is matched as "n←nnn;q".
SIDE = r"n|\(n+\)"
FORM = re.compile(
    rf"""(?:(?P<result>{SIDE}|\{{(?:n+|\(n+\))\}})←)?
    (?: (?P<left>{SIDE}|\{{(?:{SIDE})\}})??
        (?P<middle>n|\(nnn?\)) (?P<axis>\[n\])? (?P<right>{SIDE})
      | (?P<alone>n) )
    (?P<locals>(?:;[nq])*);?""",
    re.VERBOSE,
)
# A header may have a list of names as its result or an argument, as in `(q r)←divide(a b)`.
# The whole list is then given one of these names, which no APL text can spell.
RESULT, LEFT, RIGHT = "result@", "left@", "right@"


@dataclass(eq=False)
class Header:
    name: str
    header: Line  # line [0]
    result: str = ""
    arguments: list[str] = field(default_factory=list)
    declared: list[str] = field(default_factory=list)  # the names after semicolons
    operands: list[str] = field(default_factory=list)  # of an operator
    name_lists: dict[str, list[str]] = field(default_factory=dict)  # by RESULT, LEFT or RIGHT
    is_shy: bool = False  # the result is not printed unless it is used
    dyalog_part: Span | None = None  # the first part of the header that only Dyalog can read
    errors: list[APLError] = field(default_factory=list)  # why the function cannot be translated


def is_header(row: list[Token]) -> bool:
    return bool(FORM.fullmatch(_letters(row)))


def read_header(line: Line) -> Header:
    row = tokens(line)
    form = FORM.fullmatch(_letters(row))
    if not form:
        raise line.error("DEFN", "a header is like z←a name b;local")

    def part(group: str) -> list[Token]:
        return row[form.start(group) : form.end(group)]

    middle = _names(part("middle") or part("alone"))
    line.function = middle.pop(1 if len(middle) > 1 else 0)  # in (f op g), the name is second
    f = Header(line.function, line, operands=middle)
    f.result = _side(f, part("result"), RESULT)
    f.is_shy = "{" in _letters(part("result"))
    sides = _side(f, part("left"), LEFT), _side(f, part("right"), RIGHT)
    f.arguments = [name for name in sides if name]
    given = f.arguments + f.operands
    if len(set(given)) < len(given):
        raise line.error("DEFN", "the arguments have the same name")
    if axis := part("axis"):
        f.errors.append(axis[0].span.refusal("an axis in a header"))
    f.declared += [token.text for token in part("locals")[1::2]]
    return f


def read_locals(f: Header, row: list[Token]) -> None:
    """Add a line such as `;a;b`, which continues the header."""
    if not re.fullmatch("(;[nq])+", _letters(row)):
        raise row[0].span.error("DEFN", "a line of locals is like ;a;b")
    f.declared += [token.text for token in row[1::2]]
    f.dyalog_part = f.dyalog_part or row[0].span


def _side(f: Header, side: list[Token], name_for_list: str) -> str:
    """The name of the result or of an argument, or "" if there is none."""
    names = _names(side)
    if len(side) > 1:  # it is in braces or parentheses
        f.dyalog_part = f.dyalog_part or side[0].span
    if len(names) > 1:
        f.name_lists[name_for_list] = names
        f.declared += names
        return name_for_list
    return "".join(names)


def _names(row: list[Token]) -> list[str]:
    return [token.text for token in row if token.kind is Kind.NAME]


def _letters(row: list[Token]) -> str:
    return "".join(map(_letter, row))


def _letter(token: Token) -> str:
    if token.kind is Kind.NAME:
        return "n"
    return "q" if token.symbol.startswith("⎕") else token.symbol or "?"
