"""Python's `for`: from `:For`, and from a loop that counts, such as `L:→(n<i←i+1)/0`."""

from typing import NamedTuple

import aplish as ap

from ...emit.code import Code, PythonBlock
from ...ir import flow, steps
from ...ir.steps import Step, in_order
from ..applying import apply
from ..converting import as_list
from ..known.conditions import assumes, is_idiomatic
from ..known.forms import Form, unmeasured
from ..known.state import AFTER_THE_LOOP, State, Variable
from ..known.values import Refused, Subscripted, constant, is_slice, new, py
from ..rules.logic import MIRRORED, OPPOSITES
from ..rules.operators import counting_through, range_of
from .expressions import insist_on_ranks, located
from .paths import PathWriter
from .statements import Statements
from .tidying import LoopCounter

STEPS = {ap.plus: 1, ap.minus: -1}
GOES_ON = {  # for each comparison with the limit: the way to count, and where `range` stops
    ap.less: (1, 0),
    ap.less_equal: (1, 1),
    ap.greater: (-1, 0),
    ap.greater_equal: (-1, -1),
}


class Count(NamedTuple):
    """How a loop counts. In `n≥i←i+1`, the counter goes `by` 1 up to the `limit` n."""

    name: str
    by: int
    limit: Step
    past: int  # what to add to the limit, for the stop of `range`
    ahead: int  # what is added to the counter before the first pass
    body: list[flow.Flow]  # with the counting left out


def counted_loop(body: PathWriter, loop: flow.While, before: State | None) -> PythonBlock | None:
    """If `loop` counts, its `for`. `before` is what is known before the first pass."""
    count = _count_in(loop)
    if not count or not before or loop in body.conversions.read_after_loop:
        return None
    name, inside = count.name, flow.contents_of(count.body)
    counter = before.variables.get(name)
    if not counter or not body.is_private(name) or _may_be_disturbed(body, inside, count):
        return None
    w = Statements(body)
    w.state = w.state.copy()
    limit, first = w.value(count.limit), counter.form
    if not (first.kind is limit.kind is int and limit.simple and limit.size == 1):
        return None
    if not (first.scalar or first.bare):
        return None
    body.conversions.learn(counter)
    spelled, shift = w.names[name], int(name in w.from_zero)
    start = new(Form((), int, first.low, first.high), "{}", spelled, python=True, offset=shift)
    start = (start if first.low < first.high else constant(int(first.low))).plus(count.ahead)
    stop = w.items(limit)[0].plus(count.past)
    if not loop.steps and not assumes("APL goes round this loop once before it makes the test"):
        stop = apply(w, ap.maximum if count.by > 0 else ap.minimum, stop, start.plus(count.by))
    is_unread = name not in body.symbols.scopes.effects(inside).reads
    if is_unread and is_idiomatic() and count.by > 0 and start.literal is not None:
        shift = int(start.low)  # only the number of passes matters
    written = range_of(start.plus(-shift), stop.plus(-shift), count.by)
    counter_name = spelled if start.literal is None else LoopCounter(spelled)
    marked = written.of(loop.steps[-1]) if loop.steps else written
    w.write("for ", counter_name, " in ", marked, ":")
    after = w.state.copy()
    after.variables[name] = Variable(unmeasured(first), frozenset([(loop, AFTER_THE_LOOP)]))
    body.current_loop.breaks.append(after)
    ends = (start.low, stop.high - 1) if count.by > 0 else (stop.low + 1, start.high)
    w.state.set(name, Form(first.shape, int, min(ends), max(ends), bare=first.bare))
    w.forget([name])
    *others, head = body.finished(w)
    return [*others, head._replace(body=body.block(count.body))]


def _may_be_disturbed(body: PathWriter, inside: list[Step | steps.Function], count: Count) -> bool:
    """Whether the loop may change its counter or its limit. `range` would not notice."""
    scopes = body.symbols.scopes
    writes = scopes.effects(inside).writes
    same_length = set(filter(body.is_python_local, _only_amended(inside, count.limit)))
    changed = {count.name, *writes} - same_length
    limit = scopes.effects(steps.within(in_order(count.limit)))
    return bool(count.name in writes or limit.writes or limit.calls or limit.reads & changed)


def items_of(w: Statements, head: steps.Loop, body: list[flow.Flow]) -> tuple[Form, Code]:
    """The form of a `:For` variable, and the Python for what it goes through."""
    x = w.value(head.value)
    with located(head.span):
        insist_on_ranks(x)
        if x.form.either:
            raise Refused("a :For over a value whose rank depends on the path taken")
        x = as_list(w, x) if x.form.parts else apply(w, ap.ravel, x)
    form = x.form.element
    match x.made:  # such as `1↓⍳n`. A range can be sliced, as an array can
        case Subscripted(whole, index) if whole.arange_size and whole.simple and is_slice(index):
            return form, py("{}[{}]", counting_through(w.as_counted(head.name, whole)), index)
    x = w.as_counted(head.name, x)
    if x.string:
        return form, x.string.code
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
    """The test may be at the top or at the end. The counter steps in it, or at the end."""
    body, test, leaves_if = list(loop.body), loop.steps[-1:], loop.negated
    ending = [piece for piece in body if not isinstance(piece, flow.Note)][-2:]
    match ending[-1:]:
        case [flow.If(then=[flow.Break()], otherwise=[]) as leave] if not test:
            test, leaves_if = leave.steps[-1:], not leave.negated
            _leave_out(body, ending.pop())
    match test:
        case [steps.Test(_, steps.Apply(_, steps.Primitive(_, f), [left, right]))] if f in GOES_ON:
            f = OPPOSITES[f] if leaves_if else f
        case _:
            return None
    # After a `continue`, APL would skip the counting at the end, and a `for` would not.
    skips = any(isinstance(p, flow.Continue) for _, p in flow.pieces_outside_loops(loop.body))
    for counter, limit, comparison in ((left, right, f), (right, left, MIRRORED[f])):
        by, past = GOES_ON[comparison]
        match counter, ending[-1:]:
            case steps.Assign(), _ if _step_of(counter) == by and (loop.steps or not skips):
                return Count(counter.name, by, limit, past, by if loop.steps else 0, body)
            case steps.Read(_, name), [flow.Do([*_, steps.Assign() as last]) as piece] if not skips:
                if last.name == name and _step_of(last) == by:
                    _leave_out(body, piece)
                    return Count(name, by, limit, past, 0, body)
    return None


def _leave_out(body: list[flow.Flow], piece: flow.Flow) -> None:
    body[body.index(piece)] = flow.Note(line=piece.line, comment=piece.comment)


def _step_of(assignment: steps.Assign) -> int | None:
    """1 for `i←i+1` or `i←1+i`, and -1 for `i←i-1`."""
    match assignment.value:
        case steps.Apply(_, steps.Primitive(_, f), [steps.Read(_, name), steps.Constant(_, 1)]):
            return STEPS.get(f) if name == assignment.name else None
        case steps.Apply(_, steps.Primitive(_, ap.plus), [steps.Constant(_, 1), steps.Read() as i]):
            return 1 if i.name == assignment.name else None
    return None
