"""The header of a ∇ function or operator, such as `{z}←{a} (f op g) b;local`."""

import re
from dataclasses import dataclass, field

from ...core.errors import APLError
from .source import Line, Span
from .tokens import Kind, Token, tokens

# In these, n stands for a name and q for a system name.
SIDE = r"n|\(n+\)"
FORM = re.compile(
    rf"""(?:(?P<result>{SIDE}|\{{(?:n+|\(n+\))\}})←)?
    (?: (?P<left>{SIDE}|\{{(?:{SIDE})\}})??
        (?P<middle>n|\(nnn?\)) (?P<axis>\[n\])? (?P<right>{SIDE})
      | (?P<alone>n) )
    (?P<locals>(?:;[nq])*);?""",
    re.VERBOSE,
)
RESULT, LEFT, RIGHT = "result@", "left@", "right@"  # stand for a list of names in a header


@dataclass(eq=False)
class Header:
    name: str
    header: Line
    result: str = ""
    arguments: list[str] = field(default_factory=list)
    declared: list[str] = field(default_factory=list)  # the names after semicolons
    operands: list[str] = field(default_factory=list)  # of an operator
    lists: dict[str, list[str]] = field(default_factory=dict)  # by RESULT, LEFT or RIGHT
    is_shy: bool = False  # the result is not printed unless it is used
    extension: Span | None = None  # the first part of it that only Dyalog reads
    errors: list[APLError] = field(default_factory=list)  # why it cannot be translated


def is_header(found: list[Token]) -> bool:
    return bool(FORM.fullmatch("".join(map(_letter, found))))


def read_header(line: Line) -> Header:
    found = tokens(line)
    form = FORM.fullmatch("".join(map(_letter, found)))
    if not form:
        raise line.error("DEFN", "a header is like z←a name b;local")

    def part(group: str) -> list[Token]:
        return found[slice(*form.span(group))] if form[group] else []

    middle = _names(part("middle") or part("alone"))
    f = Header(middle.pop(1 if middle[1:] else 0), line, operands=middle)
    line.function = f.name
    f.result, f.is_shy = _side(f, part("result"), RESULT), "{" in (form["result"] or "")
    f.arguments = [*filter(None, (_side(f, part("left"), LEFT), _side(f, part("right"), RIGHT)))]
    if len({*f.arguments, *f.operands}) < len(f.arguments + f.operands):
        raise line.error("DEFN", "the arguments have the same name")
    if axis := part("axis"):
        f.errors.append(axis[0].span.refusal("an axis in a header"))
    f.declared += [token.text for token in part("locals")[1::2]]
    return f


def read_locals(f: Header, found: list[Token]) -> None:
    """Take in a line such as `;a;b`, which goes on with the header."""
    if not re.fullmatch("(;[nq])+", "".join(map(_letter, found))):
        raise found[0].span.error("DEFN", "a line of locals is like ;a;b")
    f.declared += [token.text for token in found[1::2]]
    f.extension = f.extension or found[0].span


def _side(f: Header, found: list[Token], stand_in: str) -> str:
    """The name of the result or of an argument. A list of names gets a name of its own."""
    names = _names(found)
    if found[1:]:
        f.extension = f.extension or found[0].span
    if names[1:]:
        f.lists[stand_in] = names
        f.declared += names
        return stand_in
    return "".join(names)


def _names(found: list[Token]) -> list[str]:
    return [token.text for token in found if token.kind is Kind.NAME]


def _letter(token: Token) -> str:
    if token.kind is Kind.NAME:
        return "n"
    return "q" if token.symbol[:1] == "⎕" else token.symbol or "?"
