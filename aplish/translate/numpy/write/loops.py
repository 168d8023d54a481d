"""Loops. Each is written again and again, until what is known at its top holds for every pass."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ....core.errors import APLError
from ...emit.code import Code, Statement
from ...ir import flow, steps
from ...ir.flow import Flow
from ..known.forms import Form
from ..known.state import State, joined
from ..known.templates import atom
from ..known.values import constant
from .amending import SHARED
from .counted_loops import counted_loop, items_of

if TYPE_CHECKING:
    from .bodies import Body


@dataclass
class Loop:
    breaks: list[State | None] = field(default_factory=list)
    continues: list[State | None] = field(default_factory=list)
    refusals: list[APLError] = field(default_factory=list)  # a later pass may know better


def written_loop(body: Body, piece: flow.While | flow.For | flow.Dispatch) -> list[Statement]:
    copies = _own_arrays(body, piece)
    if isinstance(piece, flow.For):
        return copies + _for(body, piece)
    if isinstance(piece, flow.While):
        start = body.state
        return copies + _settled(body, lambda: _while(body, piece, start))
    first_line = Statement(atom(f"{body.line} = 1"))
    return [*copies, first_line, *_settled(body, lambda: _dispatch(body, piece))]


def _while(body: Body, piece: flow.While, first: State | None) -> list[Statement]:
    """`first` is what is known before the first pass."""
    truth = constant(True)
    if counted := counted_loop(body, piece, first):
        body.note_tolerance(*(statement.code for statement in counted if statement.code))
        head = counted[-1]._replace(body=body.block(piece.body))
        return beside(piece, [*counted[:-1], head])
    if piece.steps:
        start = body.state and body.state.copy()
        before, truth = body.test(piece.steps[-1], piece.negated)
        if before or truth.literal is not None:
            body.state, line, comment = start, piece.line, piece.comment
            leave = flow.If(piece.steps, not piece.negated, [flow.Break()], line=line)
            leave.comment = comment
            return [Statement(atom("while True:"), line, "", body.block([leave, *piece.body]))]
        body.loops[-1].breaks.append(body.parted(truth))
    head = Statement(atom("while ", truth.code, ":"), body=body.block(piece.body))
    return beside(piece, [head])


def _for(body: Body, piece: flow.For) -> list[Statement]:
    head = piece.steps[-1]
    assert isinstance(head, steps.Loop)
    found: list[tuple[Form, Code]] = []
    before = body.writing(None, lambda w: found.append(items_of(w, head, piece.body)))
    (item, source), name = found[0], head.name

    def write() -> list[Statement]:
        assert body.state
        body.loops[-1].breaks.append(body.state.copy())
        body.state.set(name, item)
        body.state.forget_facts_about(body.names[name])
        line = atom(f"for {body.names[name]} in ", source, ":").of(head)
        return beside(piece, [*before, Statement(line, body=body.block(piece.body))])

    return _settled(body, write)


def _dispatch(body: Body, piece: flow.Dispatch) -> list[Statement]:
    """Any line may follow any other, so all start from what is known at the top."""
    top, cases = body.state, []
    body.loops[-1].breaks.append(top)
    for case in piece.cases:
        body.state = top and top.copy()
        test = f"{body.line} == {case.number}"
        if case.number > case.after + 1:
            test = f"{case.after} < {body.line} <= {case.number}"
        inner = body.block(case.body)
        cases.append(Statement(atom(f"if {test}:"), case.line, case.comment, inner))
        body.loops[-1].continues.append(body.state)
    return [Statement(atom(f"while 1 <= {body.line} <= {piece.cases[-1].number}:"), body=cases)]


def _settled(body: Body, write: Callable[[], list[Statement]]) -> list[Statement]:
    top = body.state
    while top:
        body.state = top.copy()
        body.loops.append(Loop())
        try:
            written = write()
        finally:
            loop = body.loops.pop()
        later = joined([top, *loop.continues, body.state])
        if not later or (later := later.widened(top)) == top:
            break
        top = later
    if loop.refusals:
        raise loop.refusals[0]
    body.state = joined(loop.breaks)
    return written


def _own_arrays(body: Body, loop: Flow) -> list[Statement]:
    """Copy once, before the loop, each shared array that the loop changes in place."""
    assert body.state
    found = [step for statement in flow.statements_in([loop]) for step in statement]
    in_part = (steps.AssignIndexed, steps.Amend)
    written = []
    for name in dict.fromkeys(step.name for step in found if isinstance(step, in_part)):
        variable, spelled = body.state.variables.get(name), body.names[name]
        if not variable or variable.owned or variable.may_be_unset or variable.form.bare:
            continue
        if variable.form.rank and not variable.form.parts:
            written.append(Statement(atom(f"{spelled} = {spelled}.copy()"), comment=SHARED))
            body.state.variables[name] = variable._replace(owned=True)
    return written


def beside(piece: Flow, written: list[Statement]) -> list[Statement]:
    """The statements for `piece`, with its APL beside the last."""
    *others, last = written or [Statement(None)]
    if not (last.code or piece.comment):
        return others
    return [s._replace(line=piece.line) for s in (*others, last._replace(comment=piece.comment))]
