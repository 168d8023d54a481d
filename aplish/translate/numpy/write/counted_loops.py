"""Python's `for`: from `:For`, and from a loop that counts, such as `L:→(n<i←i+1)/0`."""

from typing import NamedTuple

import aplish as ap

from ...emit.code import Code, PythonBlock
from ...ir import flow, steps
from ...ir.steps import Step, in_order
from ..applying import apply
from ..converting import as_list
from ..known.forms import Form, unmeasured
from ..known.state import AFTER_THE_LOOP, State, Variable
from ..known.values import Refused, comma_list, constant, new, py
from ..rules.logic import MIRRORED, OPPOSITES
from ..rules.operators import counting_through
from .expressions import insist_on_ranks, located
from .paths import PathWriter
from .statements import Statements

STEPS = {ap.plus: 1, ap.minus: -1}
GOES_ON = {  # for each comparison with the limit: the way to count, and where `range` stops
    ap.less: (1, 0),
    ap.less_equal: (1, 1),
    ap.greater: (-1, 0),
    ap.greater_equal: (-1, -1),
}


class Count(NamedTuple):
    """The test of a loop that counts. In `n≥i←i+1`, it goes `by` 1 up to the `limit` n."""

    assignment: steps.Assign
    by: int
    limit: Step
    past: int  # what to add to the limit, for the stop of `range`


def counted_loop(body: PathWriter, loop: flow.While, before: State | None) -> PythonBlock | None:
    """If `loop` counts, the statements that end in the head of its `for`.

    `before` is what is known before the first pass.
    """
    count = _count_in(loop)
    if not count or not before or loop in body.conversions.read_after_loop:
        return None
    name = count.assignment.name
    counter = before.variables.get(name)
    if not counter or not body.is_private(name) or _may_be_disturbed(body, loop, count):
        return None
    w = Statements(body)
    w.state = w.state.copy()
    limit, first = w.value(count.limit), counter.form
    if not (first.kind is limit.kind is int and limit.simple and limit.size == 1):
        return None
    if not (first.scalar or first.bare):
        return None
    body.conversions.learn(counter)
    spelled, stop = w.names[name], w.items(limit)[0].plus(count.past)
    start = new(first, "{}", spelled) if first.low < first.high else constant(int(first.low))
    bounds = [start.plus(count.by), stop, *([constant(-1)] if count.by < 0 else [])]
    w.write("for ", spelled, " in ", py("range({})", comma_list(bounds)).of(loop.steps[-1]), ":")
    after = w.state.copy()
    after.variables[name] = Variable(unmeasured(first), frozenset([(loop, AFTER_THE_LOOP)]))
    body.current_loop.breaks.append(after)
    ends = (first.low + 1, stop.high - 1) if count.by > 0 else (stop.low + 1, first.high - 1)
    w.state.set(name, Form(first.shape, int, min(ends), max(ends), bare=first.bare))
    w.forget([name])
    return body.finished(w)


def _may_be_disturbed(body: PathWriter, loop: flow.While, count: Count) -> bool:
    """Whether the loop may change its counter or its limit. `range` would not notice."""
    name, scopes = count.assignment.name, body.symbols.scopes
    inside = flow.contents_of(loop.body)
    writes = scopes.effects(inside).writes
    same_length = set(filter(body.is_python_local, _only_amended(inside, count.limit)))
    changed = {name, *writes} - same_length
    limit = scopes.effects(steps.within(in_order(count.limit)))
    return bool(name in writes or limit.writes or limit.calls or limit.reads & changed)


def items_of(w: Statements, head: steps.Loop, body: list[flow.Flow]) -> tuple[Form, Code]:
    """The form of a `:For` variable, and the Python for what it goes through."""
    x = w.value(head.value)
    with located(head.span):
        insist_on_ranks(x)
        if x.form.either:
            raise Refused("a :For over a value whose rank depends on the path taken")
        x = as_list(w, x) if x.form.parts else apply(w, ap.ravel, x)
    form = x.form.element
    if x.arange_size and x.simple:
        return form, counting_through(x)
    if x.items and all(item.python and item.form.layout == form.layout for item in x.items):
        return form, x.loose
    if x.simple:
        return form, py("{}.tolist()", x)
    if x.shares & w.symbols.scopes.effects(flow.contents_of(body)).writes:
        x = w.kept(new(x.form, "{}.copy()", x))
    w.state.disown(x.shares)
    return form, x.code


def _only_amended(inside: list[Step | steps.Function], limit: Step) -> set[str]:
    """`v`, if the limit is `⍴v` or `≢v`, and the loop changes only items of `v`."""
    match limit:
        case steps.Apply(_, steps.Primitive(_, ap.shape | ap.tally), [steps.Read(_, name)]):
            setters = [s for s in inside if isinstance(s, Step) and name in s.assigned]
            if setters and all(isinstance(s, steps.AssignIndexed) for s in setters):
                return {name}
    return set()


def _count_in(loop: flow.While) -> Count | None:
    match loop.steps[-1:]:
        case [steps.Test(_, steps.Apply(_, steps.Primitive(_, f), [left, right]))] if f in GOES_ON:
            test = OPPOSITES[f] if loop.negated else f
            for counter, limit, comparison in ((left, right, test), (right, left, MIRRORED[test])):
                by, past = GOES_ON[comparison]
                if isinstance(counter, steps.Assign) and _step_of(counter) == by:
                    return Count(counter, by, limit, past)
    return None


def _step_of(assignment: steps.Assign) -> int | None:
    """1 for `i←i+1` or `i←1+i`, and -1 for `i←i-1`."""
    match assignment.value:
        case steps.Apply(_, steps.Primitive(_, f), [steps.Read(_, name), steps.Constant(_, 1)]):
            return STEPS.get(f) if name == assignment.name else None
        case steps.Apply(_, steps.Primitive(_, ap.plus), [steps.Constant(_, 1), steps.Read() as i]):
            return 1 if i.name == assignment.name else None
    return None
