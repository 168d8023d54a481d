"""Loops. Each is written again and again, until what is known at its top holds for every pass.

Before `L:s←s+0.5`, `s` may be the integer 0. The first attempt shows that it comes round as a
float, so the second starts from a number that may be either.
"""

from collections.abc import Callable

from ...emit.code import Code, PythonBlock, Statement, code
from ...ir import flow, steps
from ..known.state import joined
from .amending import own_copy
from .counted_loops import counted_loop, items_of
from .paths import PathWriter
from .scope import Loop
from .statements import Statements


class LoopWriter(PathWriter):
    def while_(self, piece: flow.While) -> PythonBlock:
        copies = self._copy_shared_arrays(piece)
        before_loop, plain_while = self.state, super().while_

        def write() -> PythonBlock:
            counted = counted_loop(self, piece, before_loop)
            return self.beside(piece, counted) if counted else plain_while(piece)

        return copies + self._until_stable(write)

    def while_condition(self, loop: flow.While) -> Code | None:
        before, truth = self.condition(loop.steps[-1], loop.negated)
        if before or truth.literal is not None:
            self.state = self.current_loop.top.copy()  # the test will be written again, in the body
            return None
        self.current_loop.breaks.append(self.assume(truth))
        return truth.code

    def for_(self, piece: flow.For) -> PythonBlock:
        copies = self._copy_shared_arrays(piece)
        head = piece.steps[-1]
        assert isinstance(head, steps.Loop)
        w, spelled = Statements(self), self.names[head.name]
        item, source = items_of(w, head, piece.body)
        before = self.finished(w)
        line = code(f"for {spelled} in ", source, ":").of(head)

        def write() -> PythonBlock:
            assert self.state
            self.current_loop.breaks.append(self.state.copy())  # there may be no more items
            self.state.set(head.name, item)
            self.state.forget_facts_about(spelled)
            return self.beside(piece, [*before, Statement(line, body=self.block(piece.body))])

        return copies + self._until_stable(write)

    def dispatch(self, piece: flow.Dispatch, head: str) -> PythonBlock:
        copies, write_cases = self._copy_shared_arrays(piece), super().dispatch

        def write() -> PythonBlock:
            self.current_loop.breaks.append(self.state)  # the next line may be in no case
            return write_cases(piece, head)

        return copies + self._until_stable(write)

    def case(self, case: flow.Case) -> Statement:
        """Any line may follow any other, so each starts from what is known at the top."""
        self.state = self.current_loop.top.copy()
        written = super().case(case)
        self.current_loop.continues.append(self.state)
        return written

    def is_one_line(self, case: flow.Case) -> bool:
        return case.number <= case.after + 1

    def jump(self, piece: flow.Flow, keyword: str) -> PythonBlock:
        ways_out = self.current_loop.breaks if keyword == "break" else self.current_loop.continues
        ways_out.append(self.state)
        self.state = None
        return super().jump(piece, keyword)

    def _until_stable(self, write: Callable[[], PythonBlock]) -> PythonBlock:
        top = self.state
        while top:
            self.state, loop = top.copy(), Loop(top)
            self.loops.append(loop)
            try:
                written = write()
            finally:
                self.loops.pop()
            later = joined([top, *loop.continues, self.state])
            if not later or (later := later.widened(top)) == top:
                break
            top = later
        if loop.refusals:
            raise loop.refusals[0]
        self.state = joined(loop.breaks)
        return written

    def _copy_shared_arrays(self, loop: flow.Flow) -> PythonBlock:
        """Copy once, before the loop, each shared array that the loop changes in place."""
        assert self.state
        found = [step for statement in flow.statements_in([loop]) for step in statement]
        amended = [s.name for s in found if isinstance(s, steps.AssignIndexed | steps.Amend)]
        written = []
        for name in amended:
            variable, spelled = self.state.variables.get(name), self.names[name]
            if not variable or variable.owned or variable.may_be_unset or variable.form.bare:
                continue
            if variable.form.rank and not (variable.form.parts or variable.form.is_str):
                written.append(own_copy(spelled, variable.form))
                self.state.variables[name] = variable._replace(owned=True)
        return written
