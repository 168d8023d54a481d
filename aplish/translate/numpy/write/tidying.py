"""Last touches to a function's Python, which need the whole body in view.

k = 0                 is dropped, if `for k in` comes next or nothing reads it
z = t; z = z.copy()   becomes `z = t.copy()`
z = x; return z       becomes `return x`, in an idiomatic module
    continue              is dropped at the very end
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


def tidied(body: PythonBlock, shared: Container[str]) -> PythonBlock:
    """`shared` are the names that other functions can see. One change may allow another."""
    match body:
        case [*rest, Statement(comment="") as last, end] if _text(end) == "continue":
            body = [*rest, end._replace(code=last.code)]
    while (plainer := _tidied(body, shared, " ".join(words_in(body)))) != body:
        body = plainer
    return body


def _tidied(body: PythonBlock, shared: Container[str], whole: str) -> PythonBlock:
    block = [s._replace(body=s.body and _tidied(s.body, shared, whole)) for s in body]
    for i, statement in enumerate(block):
        name, value = _assignment_in(statement)
        if not name.isidentifier() or name in shared:
            continue
        j = next((j for j in range(i + 1, len(block)) if _may_need(block[j], name)), i)
        use, between = _text(block[j]), [s for s in block[i + 1 : j] if s.code]
        is_counter = use.startswith(f"for {name} in range(") and _count(use, name) == 1
        copy = re.fullmatch(rf"{name} = {name}(\.copy\(\)|\.astype\(\w+\))", use)
        if (is_counter or _count(whole, name) == 1) and not _has_effects(value):
            block[i] = statement._replace(code=None)
        elif copy and j > i and block[j].comment in ("", SHARED):
            block[i] = statement._replace(code=code(name, " = ", py("{}" + copy[1], value)))
            block[j] = Statement(None)
        elif use == f"return {name}" and is_idiomatic() and not between:
            block[i] = statement._replace(code=code("return ", value))
            is_closing = block[j].comment.endswith("] ∇")
            block[j] = Statement(None) if is_closing else block[j]._replace(code=None)
    return [statement for statement in block if statement.code or statement.comment]


def _has_effects(value: Code) -> bool:
    return bool(callees(value)) or "RL" in library.needed(words(value))


def _text(statement: Statement) -> str:
    return text_of(statement.code or code())


def _count(text: str, name: str) -> int:
    return re.findall(r"\w+", text).count(name)


def _may_need(statement: Statement, name: str) -> bool:
    """Whether a statement reads the variable, or may lead to one that does."""
    return statement.body is not None or mentions(_text(statement), name)


def _parts(written: Code | None) -> tuple[str | Code, ...]:
    """The parts of some code, inside the layers that only mark it."""
    match written:
        case Code((Code() as inner,)):
            return _parts(inner)
    return written.parts if written else ()


def _assignment_in(statement: Statement) -> tuple[str, Code]:
    match _parts(statement.code):
        case (name, " = ", Code() as value):
            return text_of(code(name)), value
    return "", code()
