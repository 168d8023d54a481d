"""Lowers a ∇ function or operator."""

from collections import ChainMap
from collections.abc import Iterator

from ...core.errors import APLError
from ...more.system import VARIABLES
from ..ir import steps
from ..ir.flow import Do, Flow, If, Return, Routine, Start, pieces_in
from ..ir.steps import in_order
from ..parse.names import Binding, Role, Scope, brace_roles
from ..read.headers import LEFT, RESULT, RIGHT
from ..read.listing import Row
from ..read.tokens import statements
from .branches import Body
from .control_structures import Reader
from .keywords import Item
from .lowering import Lowering
from .operand_variants import for_each_role


def lower(f: Routine, outside: Lowering, origin_is_one: bool) -> None:
    """Give `f` its body, or else its errors."""
    f.errors += _label_errors(f)
    if f.extension and not outside.dialect.is_dyalog:
        f.errors.append(f.extension.dyalog_only("this form of header"))
    lowering = Lowering(f, _scope(f, outside.scope), outside.dialect, outside.survey)
    texts, f.operands = f.operands, [lowering.scope.own[name].name for name in f.operands]
    problems: list[list[APLError]] = []  # for each way in which the body was read

    def body(way: Lowering) -> list[Flow]:
        reader = Reader(way, (item for row in f.rows for item in items_of(row)))
        block = reader.read()
        if reader.errors:
            problems.append(reader.errors)
            raise reader.errors[0]
        lines = Body(block, way, origin_is_one)
        is_set = f.result in (*f.arguments, RESULT) or lines.always_sets(f.result)
        f.may_give_nothing |= not (f.result and is_set)
        return lines.flow()

    try:
        block = for_each_role(lowering, texts, body)
        lowering.finish()
    except APLError as error:
        f.errors += problems[0] if problems else [error]
    if not f.errors:
        f.body = [*_unpacking(f), *_packing(f, block)]
    f.declared[:] = [n for n in f.declared if n[0] != "⎕" or n[1:] in VARIABLES]


def items_of(row: Row) -> list[Item]:
    return [Start(line=row.line), *statements(row.tokens)]


def _scope(f: Routine, outside: Scope) -> Scope:
    local = dict.fromkeys(f.locals, Role.ARRAY) | brace_roles(f)
    operands = {
        name: Binding(f"{name}@{next(outside.serial)}", Role.FUNCTION) for name in f.operands
    }
    return Scope(ChainMap(local, outside.roles), outside.serial, f.declared, operands)


def _unpacking(f: Routine) -> Iterator[Flow]:
    """The statements that share out an argument that is a list of names in the header."""
    span = f.header.whole
    for name in (name for name in (LEFT, RIGHT) if name in f.lists):
        statement = Do(in_order(steps.Unpack(span, steps.Read(span, name), f.lists[name])))
        yield statement if name == RIGHT else If([steps.Absent(span, name)], True, [statement])


def _packing(f: Routine, block: list[Flow]) -> list[Flow]:
    """`block`, made to return a result that is a list of names in the header."""
    if RESULT not in f.lists:
        return block
    span, block = f.header.whole, [*block, Return()]
    for piece in pieces_in(block):
        if isinstance(piece, Return):
            piece.steps = in_order(
                steps.Strand(span, [steps.Read(span, n) for n in f.lists[RESULT]])
            )
            piece.is_shy = f.is_shy
    return block


def _label_errors(f: Routine) -> Iterator[APLError]:
    seen = {f.result, *f.arguments}
    for row in f.rows:
        if row.label and row.label in seen:
            yield row.line.error(
                "DEFN", f"the label {row.label} is already a name in this function"
            )
        seen.add(row.label)
