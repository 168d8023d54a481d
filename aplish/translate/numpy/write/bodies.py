"""A function's body: how it takes its arguments, its statements, and how it returns."""

from ...emit.code import Code, PythonBlock, code, simple
from ...ir import flow, steps
from ..known.conditions import is_idiomatic
from ..known.forms import NOTHING
from ..known.values import Applied, Refused, Value, comma_list, constant, copied, py
from .expressions import located
from .loops import LoopWriter
from .statements import Statements
from .versions import Version

RESULT = "→"  # stands for the function's result, among its variables
WHY_COPIED = "so that the caller's later changes reach no global"


class Body(LoopWriter):
    def start(self, version: Version) -> PythonBlock:
        """Take in the arguments and globals, converting any that a loop will need otherwise."""
        w = Statements(self)
        given = {name: form for name, form in version.given.items() if name in self.f.arguments}
        for name, form in (version.outside | version.callers_locals | given).items():
            w.state.set(name, form, name)
        with located(self.f.header.whole):
            if "⎕RL" in self.f.declared:
                raise Refused("a local ⎕RL")
            for name in [name for name in w.state.variables if name in self.conversions.wanted]:
                value = w.as_stored(w.read(name), name)
                w.write(self.names[name], " = ", value.code)
                w.bind(name, value, name)
        for label, number in self.symbols.scopes.labels_read(self.f).items():
            w.write(f"{self.names[label]} = {number}")
            w.bind(label, constant(number), None)
        return self.finished(w)

    def copies_of_arguments(self, version: Version) -> PythonBlock:
        """If a global may keep an argument, it must keep a copy. The caller may change its own."""
        given = version.given | version.callers_locals if self.keeps_argument else {}
        arrays = {self.names[name]: form for name, form in given.items() if not form.scalar}
        return [
            simple(name, " = ", copied(code(name), form), comment=WHY_COPIED)
            for name, form in arrays.items()
        ]

    def statement(self, last: steps.Step) -> PythonBlock:
        if isinstance(last, steps.Define | steps.NameFunction):  # it is written if it is called
            self.symbols.routines[last.name] = self.symbols.defined[last]
            return []
        w = Statements(self, None if isinstance(last, steps.Choose) else last)
        match last:
            case steps.Choose(_, lines, otherwise):
                template = "branch({})" if otherwise is None else f"branch({{}}, {otherwise})"
                chosen = w.value(lines)
                is_one = chosen.form.scalar and chosen.kind is int
                w.write(self.line_name, " = ", py("{}" if is_one else template, chosen.loose))
            case steps.Use():
                w.value(last)
            case _:
                w.discard(w.value(last))
        return self.finished(w)

    def return_(self, piece: flow.Return) -> PythonBlock:
        w = Statements(self)
        if piece.steps:
            last = piece.steps[-1]
            w.root = steps.Use(last.span, last)
            value = w.value(last)
            with located(last.span):
                value = w.as_stored(value, piece)
            if self.version and (given := self._tail_call(value)):
                pairs = zip(self.version.parameters, given, strict=True)
                changed = {name: x for name, x in pairs if x.text != name}
                if changed:
                    w.write(comma_list([*changed]), " = ", comma_list([*changed.values()]))
                w.write("continue")
                self.version.loops = True
            else:
                w.write("return ", self._apart_from_globals(w, value))
            self.is_shy &= piece.is_shy or (w.is_shy and steps.may_be_shy(last))
            w.state.set(RESULT, value.form, piece)
        elif self.f.result in w.state.variables:
            value = w.variable(self.f.result)
            if is_idiomatic():  # text that was changed in place is an ndarray, until now
                value = w.as_stored(w.read(self.f.result), piece)
            w.write("return ", self._apart_from_globals(w, value))
            self.is_shy = False
            w.state.variables[RESULT] = w.state.variables[self.f.result]
            if is_idiomatic():
                w.state.set(RESULT, value.form, piece)
        else:
            is_closing_del = piece.comment and piece.line is self.f.header
            if not is_closing_del:
                w.write("return")
            w.state.set(RESULT, NOTHING)
        written = self.finished(w)
        self.exits[piece], self.state = w.state, None
        return self.beside(piece, written)

    def _tail_call(self, result: Value) -> tuple[Value, ...]:
        """The arguments, if a dfn ends by calling itself. It can then go round a loop instead.

        Dyalog has no limit on such calls, where Python would stop at a depth of 1,000.
        """
        match result.computed:
            case Applied(version, given) if version is self.version and self.f.is_braces:
                if not (self.loops or self.symbols.shadowed(self.f) or self.f.operands):
                    return given
        return ()

    def _apart_from_globals(self, w: Statements, result: Value) -> Code:
        """A caller may change its result, so that must not be a view of a global."""
        variables = w.state.variables
        arrays = {name for name, v in variables.items() if not v.form.scalar}
        own = {name for name in arrays & self.f.locals if variables[name].owned}
        is_shared = result.shares - own if result.regular else result.shares
        global_arrays = arrays - self.f.locals - self.callers_locals.keys()
        must_copy = is_shared and global_arrays and not is_idiomatic()
        return copied(result.code, result.form) if must_copy else result.code
