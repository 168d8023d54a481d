"""Lowers a ∇ function or operator, which Dyalog calls a tradfn."""

from collections import ChainMap
from collections.abc import Iterator

from ...core.errors import APLError
from ...more.system import VARIABLES
from ..ir import steps
from ..ir.flow import Do, Flow, If, Return, Routine, pieces_in
from ..ir.steps import in_order
from ..parse.names import Binding, Role, Scope, brace_roles
from ..read.headers import LEFT, RESULT, RIGHT
from ..read.tokens import statements
from .branches import Lines
from .control_structures import Reader, items_of
from .lowering import Lowering


def lower(f: Routine, outside: Lowering) -> None:
    """Give `f` its body, or else its errors."""
    f.errors += _label_errors(f)
    if f.dyalog_part and not outside.dialect.is_dyalog:
        f.errors.append(f.dyalog_part.dyalog_only("this form of header"))
    lowering = Lowering(f, _scope(f, outside.scope), outside.dialect, outside.survey)
    operands = f.operands  # as they are written
    f.operands = [lowering.scope.own[name].name for name in operands]
    problems: list[list[APLError]] = []  # the errors of each way to read the body that failed

    def body(way: Lowering) -> list[Flow]:
        reader = Reader(way, (item for row in f.rows for item in items_of(row)))
        block = reader.read()
        if reader.errors:
            problems.append(reader.errors)
            raise reader.errors[0]
        lines = Lines(block, way)
        is_set = f.result in (*f.arguments, RESULT) or lines.always_sets(f.result)
        f.may_give_nothing |= not (f.result and is_set)
        return lines.flow()

    try:
        block = Reader(lowering, statements(f.prologue)).read()
        block += lowering.for_each_role(operands, body)
        lowering.lower_deferred()
    except APLError as error:
        f.errors += problems[0] if problems else [error]
    if not f.errors:
        f.body = [*_unpacking(f), *_packing(f, block)]
    # A system name that is not a variable when the program runs, such as ⎕ML, needs no saving.
    f.declared[:] = [n for n in f.declared if n[0] != "⎕" or n[1:] in VARIABLES]


def _scope(f: Routine, outside: Scope) -> Scope:
    local = dict.fromkeys(f.locals, Role.ARRAY) | brace_roles(f)
    operands = {  # which are lexical, as ⍺⍺ and ⍵⍵ are in a dfn
        name: Binding(f"{name}@{next(outside.serial)}", Role.FUNCTION) for name in f.operands
    }
    return Scope(ChainMap(local, outside.roles), outside.serial, f.declared, operands)


def _unpacking(f: Routine) -> Iterator[Flow]:
    """The statements that unpack an argument which is a list of names, as in `∇f(a b)`."""
    span = f.header.whole
    for name in LEFT, RIGHT:
        if name in f.name_lists:
            unpack = Do(in_order(steps.Unpack(span, steps.Read(span, name), f.name_lists[name])))
            yield unpack if name == RIGHT else If([steps.Absent(span, name)], True, [unpack])


def _packing(f: Routine, block: list[Flow]) -> list[Flow]:
    """`block`, made to return a result that is a list of names, as in `∇(a b)←f x`."""
    if RESULT not in f.name_lists:
        return block
    span, block = f.header.whole, [*block, Return()]
    for piece in pieces_in(block):
        if isinstance(piece, Return):
            result = steps.Strand(span, [steps.Read(span, name) for name in f.name_lists[RESULT]])
            piece.steps = in_order(result)
            piece.is_shy = f.is_shy
    return block


def _label_errors(f: Routine) -> Iterator[APLError]:
    seen = {f.result, *f.arguments}
    for row in f.rows:
        if row.label and row.label in seen:
            reason = f"the label {row.label} is already a name in this function"
            yield row.line.error("DEFN", reason)
        seen.add(row.label)
