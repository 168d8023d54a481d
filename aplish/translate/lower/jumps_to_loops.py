"""Jumps as `while`, `if`, `break`, `continue` and `return`.

The statements of a function are the nodes of a graph. A jump back to a node that dominates the
jumper makes a loop. A node with one way in is written where it is reached. A node with several is
written after the node that dominates it, and must then be reached by falling through.
"""

from dataclasses import replace
from typing import NamedTuple

from ..ir.flow import Break, Continue, Flow, If, Note, Return, While, is_final
from ..ir.steps import Step
from ..read.source import Line

EXIT = -1  # the target of →0
MAX_BLOCKS = 18  # Python compiles at most 20 nested loops
MAX_REPEATED = 4  # nodes


class Node(NamedTuple):
    """A statement, or a jump to node `target`: always, or only if `test` says so."""

    line: Line
    comment: str
    action: Flow | None = None
    target: int | None = None
    test: list[Step] | None = None
    taken_if: bool = True  # the result of the test on which the jump is made


class Loop(NamedTuple):
    head: int
    exit: int | None  # where `break` leads


class Unstructured(Exception):
    """The jumps cannot be written with Python's statements."""


def successors(nodes: list[Node], i: int) -> list[int]:
    if i == len(nodes):
        return []
    node = nodes[i]
    onward = [i + 1] if node.target is None or node.test else []
    return onward + ([node.target] if node.target not in (None, EXIT) else [])


def plain(node: Node) -> list[Flow]:
    return [replace(node.action, comment=node.comment)] if node.action else []


class Structurer:
    def __init__(self, nodes: list[Node]) -> None:
        self.nodes, self.end = nodes, len(nodes)
        self.order = self._reverse_postorder()
        self.sources: dict[int, list[int]] = {i: [] for i in self.order}
        for i in self.order:
            for j in set(successors(nodes, i)):
                self.sources[j].append(i)
        self.dominator = self._dominators()
        self.loops = self._loops()
        self.exits: dict[int, int | None] = {}
        self.after_node: dict[int, list[int]] = {i: [] for i in self.order}
        self.after_loop: dict[int, list[int]] = {head: [] for head in self.loops}
        self.inline = set(self.order) - {self.end}
        self._place()

    def block(self) -> list[Flow]:
        body = self._sequence(0, self.end, None, 0) if self.nodes else []
        unreached = [node for i, node in enumerate(self.nodes) if i not in self.order]
        notes = [f"{node.comment}   (never reached)" for node in unreached if node.comment]
        return body + [Note(comment=note) for note in notes]

    def _reverse_postorder(self) -> dict[int, int]:
        finished, seen, stack = [], {0}, [(0, successors(self.nodes, 0))]
        while stack:
            rest = stack[-1][1]
            if not rest:
                finished.append(stack.pop()[0])
            elif (j := rest.pop()) not in seen:
                seen.add(j)
                stack.append((j, successors(self.nodes, j)))
        return {i: rank for rank, i in enumerate(reversed(finished))}

    def _entries(self, i: int) -> list[int]:
        """The nodes that lead to `i`, other than by jumping back."""
        return [source for source in self.sources[i] if self.order[source] < self.order[i]]

    def _dominators(self) -> dict[int, int]:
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
        around: dict[int, list[int]] = {i: [] for i in self.order}
        for head, body in self.loops.items():
            for i in body:
                around[i].append(head)
        lone_exits: dict[int, list[int]] = {head: [] for head in self.loops}
        for i in [i for i in self.order if i not in (0, self.end)]:
            above = self.dominator[i]
            left = [head for head in around[above] if head not in around[i]]
            if len(self._entries(i)) > 1:
                (self.after_loop[left[0]] if left else self.after_node[above]).append(i)
                self.inline.remove(i)
            elif len(left) == 1:
                lone_exits[left[0]].append(i)
        for head in self.loops:
            if not self.after_loop[head]:
                self._choose_exit(head, lone_exits[head])
            if self.after_loop[head]:
                self.exits[head] = self.after_loop[head][0]

    def _choose_exit(self, head: int, candidates: list[int]) -> None:
        """Let `break` lead to what follows the loop in the listing, unless it must go further."""
        last = max(self.loops[head])
        for choice in [*sorted(candidates, key=lambda i: (i < last, i)), None]:
            beyond = self._beyond(head, choice)
            if choice is None:
                returns = self.nodes[head].target == EXIT
                self.exits[head] = min(beyond, default=EXIT if returns else None)
            elif beyond <= {self.end} and (choice > last or not beyond):
                self.after_loop[head].append(choice)
                self.inline.remove(choice)
                return

    def _beyond(self, head: int, barrier: int | None) -> set[int]:
        """The nodes outside the sway of `head` that it reaches without passing `barrier`."""
        seen, todo, beyond = {head, barrier}, [head], set()
        while todo:
            for j in set(successors(self.nodes, todo.pop())) - seen:
                seen.add(j)
                if j != self.end and self._dominates(head, j):
                    todo.append(j)
                else:
                    beyond.add(j)
        return beyond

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
            then = todo[-1] if todo else follow
            if entering:
                onward = None if self.after_loop[i] else self.exits[i]
                out.append(self._while(Loop(i, self.exits[i]), nesting))
                if onward is not None:
                    out += self._jump(onward, then, loop)
                continue
            onward = self._node(i, then, loop, nesting, out)
            if onward in self.inline and self._entries(onward) == [i]:
                todo.append(onward)
            elif onward is not None:
                _append(out, self._jump(onward, then, loop), self.nodes[i])
        return out

    def _node(
        self, i: int, follow: int, loop: Loop | None, nesting: int, out: list[Flow]
    ) -> int | None:
        """Write one node. Return where control goes next, unless that has been written too."""
        node = self.nodes[i]
        out += plain(node)
        if node.test is None or node.target is None:
            if node.comment and not node.action:
                out.append(Note(line=node.line, comment=node.comment))
            return i + 1 if node.target is None else node.target

        def arm(j: int) -> list[Flow]:
            if j in self.inline and self._entries(j) == [i]:
                return self._sequence(j, follow, loop, nesting + 1)
            return self._jump(j, follow, loop)

        def when(jumps: bool, *arms: list[Flow]) -> If:
            negated = jumps != node.taken_if
            return If(node.test or [], negated, *arms, line=node.line, comment=node.comment)

        if node.target == i + 1:
            out.append(when(True, []))
            return i + 1
        taken = arm(node.target)
        if is_final(taken) and len(taken) <= 2:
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
        body = self._sequence(loop.head, loop.head, loop, nesting + 1)
        line = self.nodes[loop.head].line
        match body[0]:
            case If(test, negated, [Break(comment="")], []) as first:
                return While(test, not negated, body[1:], line=line, comment=first.comment)
        return While([], False, body, line=line)

    def _jump(self, target: int, follow: int, loop: Loop | None) -> list[Flow]:
        if target == follow:
            return []
        if loop and target in loop:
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
            out += plain(node)
            i = i + 1 if node.target is None else node.target
            if i in (follow, EXIT, self.end, *(loop or ())):
                return out + self._jump(i, follow, loop)
        raise Unstructured


def _append(out: list[Flow], jump: list[Flow], node: Node) -> None:
    """Add a jump. If it is all that its APL line does, it goes beside that line."""
    is_bare_jump = node.target is not None and not node.test and out and isinstance(out[-1], Note)
    if is_bare_jump and len(jump) == 1 and not jump[0].comment:
        jump[0].line, jump[0].comment = node.line, out.pop().comment
    out += jump
