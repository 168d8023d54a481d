"""Last touches to a function's Python, which need the whole body in view.

k = 0                   is dropped, if nothing reads it or a counted `for k in` comes next
z = t ⋄ z = z.copy()    becomes `z = t.copy()`
z = x ⋄ return z        becomes `return x`, in an idiomatic module
continue                is dropped, at the end of the loop that a tail call has become
"""

import re
from collections.abc import Container

from ...emit.code import Code, PythonBlock, Statement, code
from ..known.conditions import is_idiomatic
from ..known.templates import callees, mentions, text_of, words
from ..known.values import py
from . import library
from .amending import SHARED
from .versions import words_in


class LoopCounter(str):
    """The name after `for`, where neither the `range` nor anything after the loop reads it."""


def tidied(body: PythonBlock, shared: Container[str]) -> PythonBlock:
    """`shared` are the names that other functions can see. One change may allow another."""
    match body:
        case [*rest, Statement(comment="") as last, end] if _text(end) == "continue":
            body = [*rest, end._replace(code=last.code)]
    while (plainer := _tidied(body, shared, " ".join(words_in(body)))) != body:
        body = plainer
    return body


def _tidied(body: PythonBlock, shared: Container[str], whole: str) -> PythonBlock:
    """One pass over a block, of a function whose text is `whole`."""
    block = [s._replace(body=s.body and _tidied(s.body, shared, whole)) for s in body]
    for i, statement in enumerate(block):
        name, value = _assignment_in(statement)
        if not name.isidentifier() or name in shared:
            continue
        if re.findall(r"\w+", whole).count(name) == 1:
            block[i] = _dropped(statement, value)
        elif j := next((j for j in range(i + 1, len(block)) if _may_need(block[j], name)), None):
            is_next = not any(s.code for s in block[i + 1 : j])
            block[i], block[j] = _merged(statement, block[j], is_next)
    return [statement for statement in block if statement.code or statement.comment]


def _merged(store: Statement, use: Statement, is_next: bool) -> tuple[Statement, Statement]:
    """What is left of an assignment, and of the first later statement that may need it."""
    name, value = _assignment_in(store)
    if any(isinstance(word, LoopCounter) and word == name for word in words(use.code or code())):
        return _dropped(store, value), use
    copy = re.fullmatch(rf"{name} = {name}(\.copy\(\)|\.astype\(\w+\))", _text(use))
    if copy and use.comment in ("", SHARED):
        return store._replace(code=code(name, " = ", py("{}" + copy[1], value))), Statement(None)
    if _text(use) == f"return {name}" and is_next and is_idiomatic():
        comment = "" if use.comment.endswith("] ∇") else use.comment
        return store._replace(code=code("return ", value)), Statement(None, use.line, comment)
    return store, use


def _dropped(store: Statement, value: Code) -> Statement:
    """Only the comment of a dead store, unless its value calls a function or draws a number."""
    has_effects = callees(value) or "RL" in library.needed(words(value))
    return store if has_effects else store._replace(code=None)


def _text(statement: Statement) -> str:
    return text_of(statement.code or code())


def _may_need(statement: Statement, name: str) -> bool:
    """Whether a statement reads the variable, or may lead to one that does."""
    return statement.body is not None or mentions(_text(statement), name)


def _assignment_in(statement: Statement) -> tuple[str, Code]:
    """The target and the value, or "" if the statement is not a plain assignment."""
    match statement.code:
        case Code((Code() as inner,)):  # a layer that only marks its step
            return _assignment_in(Statement(inner))
        case Code((name, " = ", Code() as value)):
            return text_of(code(name)), value
    return "", code()
