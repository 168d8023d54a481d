"""Gives each namespace system variables of its own, as Dyalog does. A run has only one ⎕IO.

If namespaces differ in a setting, each function that depends on it starts by making it local:

    f←{⍳⍵}    is read as    f←{⎕IO←0 ⋄ ⍳⍵}

A function that *follows* a change in its own namespace (see `setting_changes`) is left as it is,
and other namespaces call it in braces that set ⎕IO. An operand that is given to another namespace's
operator is wrapped likewise, when it is lowered. A call is refused if a changed setting would be
lost on the way to another namespace and back.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..read.listing import Part, Row, statements_of
from ..read.source import Span
from ..read.tokens import Kind, Token, refused_at, span_of, tokens_at
from .names import OPERATORS, Role, defined_by, named_function, own_tokens
from .setting_changes import Changes, Text
from .setting_values import Values, as_apl, assignments, settings_of
from .spaces import Namespaces


class OwnSettings:
    """Rewrites `parts` for their namespaces' settings. `texts` define the functions, by name."""

    def __init__(
        self,
        spaces: Namespaces,
        parts: Iterable[Part],
        texts: Mapping[str, Part],
        roles: Mapping[str, Role],
    ) -> None:
        self.spaces, self.roles = spaces, roles
        self.functions = {name: self._function_in(part) for name, part in texts.items()}
        rows = (part for part in parts if isinstance(part, Row))
        outside = [self._text_of(each, row) for row in rows for each in statements_of(row)]
        self.changes = Changes(spaces, self.functions, outside, roles)
        self.wrappers: dict[Span, list[Token]] = {}  # for the operands, by the operator's place

    def _function_in(self, part: Part) -> Text:
        """The function of a ∇ definition, or of a row that holds only the statement to name it."""
        if isinstance(part, Row):
            return self._text_of(part.tokens, part)
        rows = statements_of(part)
        body = [token for row in rows for token in (*row, *tokens_at("⋄", row[-1].span))]
        return Text(part.name, self.spaces.owner_of(part), body, shows_values=True)

    def _text_of(self, statement: list[Token], row: Row) -> Text:
        """A statement outside functions, or the function that it names."""
        home = self.spaces.owner_of(row)
        if name := named_function(statement, self.roles):
            return Text(name, home, statement[3:-1] if defined_by(statement) else statement[2:])
        return Text("", home, statement)

    def rewritten(self, part: Part) -> Part:
        if isinstance(part, Row):
            found: list[Token] = []
            for statement in statements_of(part):
                found += [*self._statement(statement, part), *tokens_at("⋄", statement[-1].span)]
            return part._replace(tokens=found[:-1])
        text = self._function_in(part)
        own = self._needed(text)
        assigned = assignments(own_tokens(text.body))
        not_local = [(name, value) for name, value in assigned if name not in part.declared]
        errors = [
            part.header.refusal(f"a {name} that is not local, among namespaces,")
            for name, value in not_local
            if value != settings_of(self.spaces, text.home)[name]
        ]
        # A setting that stayed global would change that of a caller in another namespace.
        made_local = {*own, *dict(not_local)} - {*part.declared}
        return replace(
            part,
            declared=[*part.declared, *sorted(made_local)],
            prologue=tokens_at(as_apl(own), part.header.whole),
            rows=[row._replace(tokens=self._calls(row.tokens, text)) for row in part.rows],
            errors=[*part.errors, *errors],
        )

    def _statement(self, statement: list[Token], row: Row) -> list[Token]:
        text = self._text_of(statement, row)
        if not text.name:
            return self._calls(statement, text)
        own, value = self._needed(text), self._calls(statement[2:], text)
        if own and defined_by(statement):
            value[1:1] = tokens_at(f"{as_apl(own)} ⋄", value[0].span)
        elif own:
            value = _in_braces(value, own)
        return statement[:2] + value

    def _needed(self, f: Text) -> Values:
        """The settings that a function must start with."""
        return {
            name: value
            for name, value in settings_of(self.spaces, f.home).items()
            if name in self.changes.varying and f.name not in self.changes.followers[name]
            if self.changes.inherits(f, name)
        }

    def _calls(self, row: list[Token], caller: Text) -> list[Token]:
        """Some of a text, with settings where a call passes to another namespace."""
        found = []
        for token in row:
            if token.kind is not Kind.NAME or token.text not in self.functions:
                found.append(token)
            elif what := self._lost_change(token, caller):
                found.append(refused_at(token.span, what))
            elif self.functions[token.text].home == caller.home:
                found.append(token)
            else:
                found += self._call_out(token, caller)
        return found

    def _lost_change(self, callee: Token, caller: Text) -> str:
        """What to refuse, if a change would not reach a function that needs it. Or else nothing."""
        for space, name in sorted(self.changes.around_operands({callee.text})):
            operands = self.changes.named_in(token for token in caller.body if token is not callee)
            if space != caller.home and self.changes.would_miss(operands, space, name):
                return f"an operator that changes another namespace's {name}, beside its functions,"
        if self.functions[callee.text].home != caller.home:
            for space, name in sorted(self.spaces.set_late):
                if self.changes.would_miss({callee.text}, space, name):
                    return f"a call into a namespace that sets {name} after its first calls"
            for name in self.changes.unusual_in(caller):
                if self.changes.would_miss({callee.text}, caller.home, name):
                    return f"a call that comes back to a namespace with a local {name}"
        return ""

    def _call_out(self, callee: Token, caller: Text) -> list[Token]:
        """What stands for the name of another namespace's function or operator."""
        role, f = self.roles[callee.text], self.functions[callee.text]
        followed = {
            name: value
            for name, value in settings_of(self.spaces, f.home).items()
            if f.name in self.changes.followers[name] and self.changes.inherits(f, name)
        }
        if role in (Role.FUNCTION, Role.NILADIC):
            return _in_braces([callee], followed, role) if followed else [callee]
        if followed:
            what = f"an operator that its own namespace calls under a local {min(followed)}"
            return [refused_at(callee.span, what)]
        in_force, varying = self.changes.in_force(caller), self.changes.varying
        known = {name: x for name, x in in_force.items() if name in varying and x is not None}
        if unknown := varying - known.keys():
            what = f"another namespace's operator, where {min(unknown)} varies,"
            return [refused_at(callee.span, what)]
        if known and role in OPERATORS:
            self.wrappers[callee.span] = _wrapper(known, callee.span)
        return [callee]


def _wrapper(values: Values, span: Span) -> list[Token]:
    """The inside of an operator that runs its operand under these settings."""
    return tokens_at(f"{as_apl(values)} ⋄ ⍺←⊢ ⋄ ⍺ ⍺⍺ ⍵", span)


def _in_braces(f: list[Token], values: Values, role: Role = Role.FUNCTION) -> list[Token]:
    """The function `f`, made to run under these settings."""
    span, settings = span_of(f), as_apl(values)
    if role is Role.NILADIC:
        return [*tokens_at(f"({{{settings} ⋄", span), *f, *tokens_at("}0)", span)]
    return [*tokens_at(f"{{{settings} ⋄ ⍺←⊢ ⋄ ⍺(", span), *f, *tokens_at(")⍵}", span)]
