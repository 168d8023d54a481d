"""Jumps as `while`, `if`, `break`, `continue` and `return`.

The statements of a function are the nodes of a graph. Node A *dominates* node B if every path from
the start to B goes through A. There are three rules:

- A jump back to a node that dominates the jump makes a loop, with that node as its head.
- A node with one way in is written where it is reached, such as in an arm of an `if`.
- A node with several ways in is written after the nearest node that dominates it, and each of
  those ways must then reach it by falling through, or by `break`.
"""

from collections import defaultdict
from copy import copy
from typing import NamedTuple

from ..ir.flow import Break, Continue, Flow, If, Note, Return, While, is_final
from ..ir.steps import Step
from ..read.source import Line
from ..record import Record

EXIT = -1  # the target of →0
MAX_BLOCKS = 18  # Python compiles at most 20 nested loops
MAX_REPEATED = 4  # how many nodes may be written a second time to avoid a jump


class Node(Record):
    """A statement, or a jump to node `target`: always, or only if `test` says so."""

    line: Line
    target: int | None = None
    test: list[Step] | None = None
    taken_if: bool = True  # the result of the test on which the jump is made
    action: Flow | None = None  # the statement
    comment: str = ""


class Loop(NamedTuple):
    head: int
    exit: int | None  # where `break` leads


class Unstructured(Exception):
    """The jumps cannot be written with Python's statements."""


def action_of(node: Node) -> list[Flow]:
    """A copy of the node's statement, if it has one, with the node's comment."""
    if not node.action:
        return []
    action = copy(node.action)
    action.comment = node.comment
    return [action]


class Structurer:
    """Works out the shape of a graph, and then writes it as a `block`. A node is known by index."""

    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self.end = len(nodes)  # stands for falling off the last line
        self.order = self._reverse_postorder()
        self.sources = defaultdict(list)  # the nodes that lead to i
        for i in self.order:
            for j in set(self._successors(i)):
                self.sources[j].append(i)
        self.dominator = self._dominators()
        self.loops = self._loops()
        self.exits: dict[int, int | None] = {}  # by a loop's head, where `break` leads
        # Each node is written after some node, after some loop, or else where it is reached.
        self.after_node: dict[int, list[int]] = defaultdict(list)
        self.after_loop: dict[int, list[int]] = defaultdict(list)
        self.inline = set(self.order) - {self.end}
        self._place()

    def block(self) -> list[Flow]:
        body = self._sequence(0, self.end, None, 0) if self.nodes else []
        unreached = [node for i, node in enumerate(self.nodes) if i not in self.order]
        notes = [f"{node.comment}   (never reached)" for node in unreached if node.comment]
        return body + [Note(comment=note) for note in notes]

    def _successors(self, i: int) -> list[int]:
        if i == self.end:
            return []
        node = self.nodes[i]
        onward = [i + 1] if node.target is None or node.test else []
        return onward + ([node.target] if node.target not in (None, EXIT) else [])

    def _reverse_postorder(self) -> dict[int, int]:
        """A rank for each node that can be reached. Only a jump back goes to a lower one."""
        finished, seen = [], {0}
        stack = [(0, self._successors(0))]  # each node on the path, and where it is yet to go
        while stack:
            rest = stack[-1][1]
            if not rest:
                finished.append(stack.pop()[0])
            elif (j := rest.pop()) not in seen:
                seen.add(j)
                stack.append((j, self._successors(j)))
        return {i: rank for rank, i in enumerate(reversed(finished))}

    def _entries(self, i: int) -> list[int]:
        """The nodes that lead to `i`, other than by jumping back."""
        return [source for source in self.sources[i] if self.order[source] < self.order[i]]

    def _dominators(self) -> dict[int, int]:
        """The nearest node that dominates each: where the paths to its entries last met."""
        dominator = {0: 0}
        for i in list(self.order)[1:]:
            common, *others = self._entries(i)
            for other in others:
                while common != other:
                    common, other = sorted((common, other), key=self.order.__getitem__)
                    other = dominator[other]
            dominator[i] = common
        return dominator

    def _dominates(self, a: int, b: int) -> bool:
        while self.order[b] > self.order[a]:
            b = self.dominator[b]
        return a == b

    def _loops(self) -> dict[int, set[int]]:
        """The nodes of each loop, by its head; an outer loop comes before those in it."""
        loops = {}
        for head in self.order:
            todo = [i for i in self.sources[head] if self.order[i] >= self.order[head]]
            if not all(self._dominates(head, i) for i in todo):
                raise Unstructured  # a loop with two ways in
            if todo:
                body = loops[head] = {head}
                while todo:
                    if (i := todo.pop()) not in body:
                        body.add(i)
                        todo += self.sources[i]
        return loops

    def _place(self) -> None:
        """Decide which nodes are written after a loop, after a node, or where they are reached."""
        around = defaultdict(list)  # the heads of the loops around i
        for head, body in self.loops.items():
            for i in body:
                around[i].append(head)
        # For each loop, the nodes that have one way in, which leaves that loop and no other.
        lone_exits = defaultdict(list)
        for i in self.order:
            if i in (0, self.end):
                continue
            above = self.dominator[i]
            loops_left = [head for head in around[above] if head not in around[i]]
            if len(self._entries(i)) > 1:
                place = self.after_loop[loops_left[0]] if loops_left else self.after_node[above]
                place.append(i)
                self.inline.remove(i)
            elif len(loops_left) == 1:
                lone_exits[loops_left[0]].append(i)
        for head in self.loops:
            if not self.after_loop[head]:
                self._choose_exit(head, lone_exits[head])
            if self.after_loop[head]:
                self.exits[head] = self.after_loop[head][0]

    def _choose_exit(self, head: int, candidates: list[int]) -> None:
        """Let `break` lead to what follows the loop in the listing, unless it must go further."""
        last = max(self.loops[head])
        for choice in sorted(candidates, key=lambda i: (i < last, i)):
            outside = self._reached_outside(head, choice)
            if outside <= {self.end} and (choice > last or not outside):
                self.after_loop[head].append(choice)
                self.inline.remove(choice)
                return
        otherwise = EXIT if self.nodes[head].target == EXIT else None
        self.exits[head] = min(self._reached_outside(head, None), default=otherwise)

    def _reached_outside(self, head: int, barrier: int | None) -> set[int]:
        """The first nodes that `head` reaches and does not dominate, without passing `barrier`."""
        seen, todo, outside = {head, barrier}, [head], set()
        while todo:
            for j in set(self._successors(todo.pop())) - seen:
                seen.add(j)
                if j != self.end and self._dominates(head, j):
                    todo.append(j)
                else:
                    outside.add(j)
        return outside

    def _sequence(self, start: int, follow: int, loop: Loop | None, nesting: int) -> list[Flow]:
        """Write `start` and all that it dominates. Falling off the end leads to `follow`."""
        if nesting > MAX_BLOCKS:
            raise Unstructured
        out: list[Flow] = []
        todo = [start]
        while todo:
            i = todo.pop()
            entering = i in self.loops and not (loop and loop.head == i)
            todo += reversed(self.after_loop[i] if entering else self.after_node[i])
            next_written = todo[-1] if todo else follow
            if entering:
                onward = None if self.after_loop[i] else self.exits[i]
                out.append(self._while(Loop(i, self.exits[i]), nesting))
                if onward is not None:
                    out += self._jump(onward, next_written, loop)
                continue
            onward = self._node(i, next_written, loop, nesting, out)
            if onward in self.inline and self._entries(onward) == [i]:
                todo.append(onward)
            elif onward is not None:
                _append(out, self._jump(onward, next_written, loop), self.nodes[i])
        return out

    def _node(
        self, i: int, follow: int, loop: Loop | None, nesting: int, out: list[Flow]
    ) -> int | None:
        """Write one node. Return where control goes next, unless that has been written too."""
        node = self.nodes[i]
        out += action_of(node)
        if node.test is None or node.target is None:
            if node.comment and not node.action:
                out.append(Note(line=node.line, comment=node.comment))
            return i + 1 if node.target is None else node.target

        def arm(j: int) -> list[Flow]:
            if j in self.inline and self._entries(j) == [i]:
                return self._sequence(j, follow, loop, nesting + 1)
            return self._jump(j, follow, loop)

        def when(jumps: bool, *arms: list[Flow]) -> If:
            """An If whose first arm runs if the jump is made or, with `jumps` false, if not."""
            negated = jumps != node.taken_if
            return If(node.test or [], negated, *arms, line=node.line, comment=node.comment)

        if node.target == i + 1:
            out.append(when(True, []))
            return i + 1
        taken = arm(node.target)
        if is_final(taken) and len(taken) <= 2:  # a short way out, such as `if done: return`
            out.append(when(True, taken))
            return i + 1
        not_taken = arm(i + 1)
        if is_final(not_taken):
            out += [when(False, not_taken), *taken]
        elif is_final(taken) or not not_taken:
            out += [when(True, taken), *not_taken]
        else:
            out.append(when(False, not_taken, taken))
        return None

    def _while(self, loop: Loop, nesting: int) -> While:
        """`while not test` if the loop starts with `if test: break`, and else `while True`."""
        body = self._sequence(loop.head, loop.head, loop, nesting + 1)
        line = self.nodes[loop.head].line
        match body[0]:
            case If(test, negated, [Break(comment="", jump=None)], []) as first:
                return While(test, not negated, body[1:], line=line, comment=first.comment)
        return While([], False, body, line=line)

    def _jump(self, target: int, follow: int, loop: Loop | None) -> list[Flow]:
        """What it takes to reach `target`, where falling through would lead to `follow`."""
        if target == follow:
            return []
        if loop and target in (loop.head, loop.exit):
            return [Continue() if target == loop.head else Break()]
        if target in (EXIT, self.end):
            return [Return()]
        return self._repeat(target, follow, loop)

    def _repeat(self, i: int, follow: int, loop: Loop | None) -> list[Flow]:
        """Python has no jump for this, but a few straight lines can be written a second time."""
        out: list[Flow] = []
        for _ in range(MAX_REPEATED):
            node = self.nodes[i]
            if node.test:
                break
            out += action_of(node)
            i = i + 1 if node.target is None else node.target
            if i in (follow, EXIT, self.end, *(loop or ())):
                return out + self._jump(i, follow, loop)
        raise Unstructured


def _append(out: list[Flow], jump: list[Flow], node: Node) -> None:
    """Add a jump. If it is all that its APL line does, it goes beside that line."""
    is_bare_jump = node.target is not None and not node.test and out and isinstance(out[-1], Note)
    if is_bare_jump and len(jump) == 1 and not (jump[0].comment or jump[0].jump):
        note = out.pop()
        jump[0].line, jump[0].comment, jump[0].jump = node.line, note.comment, note.jump
    out += jump
