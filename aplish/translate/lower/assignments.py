"""Lowers assignment of every kind.

That is plain `a←x`, multiple `(a b)←x`, indexed `a[i]←x`, selective `(2↑a)←x` and modified `a+←x`.
In each, a record's field `r.a` may stand for the name.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import aplish as ap

from ..dialects.dyalog import LEVELS
from ..ir import steps
from ..ir.steps import Step, applied, in_order
from ..parse import tree
from ..parse.parser import DFN_NAMES, IGNORED_SETTINGS
from ..parse.tree import Assignment
from ..read.tokens import PLAIN
from .selective_targets import Reach, reach_of, selections_in, with_whole

if TYPE_CHECKING:  # one recursion with `lowering`, as the folder's docstring says
    from .lowering import Lowering


def statement(lowering: Lowering, node: Assignment) -> list[Step]:
    """The last step of each statement that an assignment takes, when nothing uses its value."""
    if isinstance(node, tree.Modify):
        return _modified(lowering, node, lowering.value(node.value))
    if pairs := _settings_with_numbers(node):
        singly = (tree.Assign(node.span, *pair) for pair in pairs)
        return [last for each in singly for last in statement(lowering, each)]
    found = _assigned(lowering, node, node.target, lowering.value(node.value))
    return [last for last in found if not isinstance(last, steps.Constant)]  # ⎕ML←1 leaves one


def statements_and_value(lowering: Lowering, node: Assignment) -> tuple[list[Step], Step]:
    """The statements of an assignment, and then its value, which is what stands on the right."""
    is_strand = isinstance(node.target, tree.Strand)
    if isinstance(node, tree.Assign) and not (is_strand or _takes_several(node.target)):
        return [], value(lowering, node)
    before, read = lowering.in_temporary(lowering.value(node.value))
    if isinstance(node, tree.Modify):
        return before + _modified(lowering, node, read()), read()
    return before + _assigned(lowering, node, node.target, read()), read()


def value(lowering: Lowering, node: Assignment) -> Step:
    """An assignment in an expression. Several statements are chained as `value⊣second⊣first`."""
    if isinstance(node, tree.Assign) and not _takes_several(node.target):
        return _assigned(lowering, node, node.target, lowering.value(node.value))[0]
    (chain, *others), last = statements_and_value(lowering, node)
    for step in [*others, last]:
        chain = applied(node.span, ap.left, step, chain)
    return chain


def _assigned(lowering: Lowering, node: Assignment, target: tree.Node, given: Step) -> list[Step]:
    """The last step of each statement that puts `given` in `target`."""
    span = node.span
    match target:
        case tree.Variable():
            return [steps.Assign(span, given, _variable(lowering, target))]
        case tree.Field(_, record, name):
            return [steps.AssignField(span, given, lowering.value(record), name)]
        case tree.Output():
            return [steps.Print(span, given)]
        case tree.Setting(_, "⎕ML"):
            _set_level(lowering, target, given)
            return [given]
        case tree.Setting(_, name) if name in IGNORED_SETTINGS:
            if _constant_in(given) not in IGNORED_SETTINGS[name]:
                raise target.span.refusal(f"this value of {name}")
            return [given]
        case tree.Setting(_, name):
            if lowering.scope.dfn_serial:  # in a dfn, it is local like any other name
                lowering.scope.declared.append(name)
            return [steps.AssignSetting(span, given, name)]
        case tree.Strand(_, items) if items:
            return _unpacked(lowering, node, items, given)
        case tree.Index(_, tree.Variable() as variable, indices, bracket):
            name = _variable(lowering, variable)
            where, scatters = lowering.indices(indices), lowering.dialect.is_dyalog
            return [_checked(steps.AssignIndexed(span, given, name, where, bracket, scatters))]
    if field := _field_in(target):
        return _through_variable(lowering, node, field, given)
    reach = reach_of(target, lowering.dialect)
    name = _variable(lowering, reach.variable)
    selection = _places(lowering, target, reach)
    depth = _depth(lowering, reach)
    return [_checked(steps.Amend(span, given, name, selection, depth, reach.opens))]


def _field_in(target: tree.Node) -> tree.Field | None:
    """The field that a target such as `r.a[i]` or `(2↑r.a)` selects from, if it is one."""
    _, whole = selections_in(target)
    return whole if isinstance(whole, tree.Field) else None


def _through_variable(
    lowering: Lowering, node: Assignment, field: tree.Field, given: Step
) -> list[Step]:
    """`r.a[i]←x` is `t←r.a ⋄ t[i]←x ⋄ r.a←t`, and so is any other change to part of a field."""
    span, name = field.span, lowering.scope.fresh("t")
    before, value = lowering.in_temporary(given)
    found, read = lowering.in_temporary(lowering.value(field.record), "owner")
    target = with_whole(node.target, tree.Variable(span, name))
    if isinstance(node, tree.Modify):
        changes = _modified(
            lowering, tree.Modify(node.span, target, node.function, node.value), value()
        )
    else:
        changes = _assigned(lowering, node, target, value())
    taken = steps.Assign(span, steps.Field(span, read(), field.name), name)
    put_back = steps.AssignField(node.span, steps.Read(span, name), read(), field.name)
    return [*before, *found, taken, *changes, put_back]


def _checked(step: steps.AssignIndexed | steps.Amend) -> Step:
    """Refuse the likes of `v[v←1]←x`."""
    _, *selecting = step.operands
    if any(step.name in part.assigned for operand in selecting for part in in_order(operand)):
        raise step.span.refusal("a selection that changes its own variable")
    return step


def _unpacked(
    lowering: Lowering, node: Assignment, targets: list[tree.Node], given: Step
) -> list[Step]:
    """`(a b)←x`. Any target but a plain name gets its item by way of a temporary."""
    names, after = [], []
    for target in targets:
        if isinstance(target, tree.Strand | tree.Setting | tree.Field):
            names.append(lowering.scope.fresh("t"))
            after += _assigned(lowering, node, target, steps.Read(target.span, names[-1]))
        else:
            names.append(_variable(lowering, target))
    return [steps.Unpack(node.span, given, names), *after]


def _modified(lowering: Lowering, node: tree.Modify, given: Step) -> list[Step]:
    """`a f←x` is `a←a f x`. Several names, or some items, are each changed in that way."""
    span, target = node.span, node.target
    field = _field_in(target)
    if field and not (field is target and isinstance(field.record, tree.Variable)):
        return _through_variable(lowering, node, field, given)
    f = lowering.function(node.function, 2)
    if isinstance(target, tree.Strand) or (field and " " in field.name):
        f = steps.Derived(f.span, ap.each, [f])
    elif not isinstance(target, tree.Variable | tree.Setting | tree.Field):
        reach = reach_of(target, lowering.dialect)
        if reach.opens or _depth(lowering, reach):  # then the target is evaluated twice
            if any(isinstance(part, Assignment) for part in target.walk()):
                raise span.refusal("a modified assignment to so intricate a selection")
        else:
            f = steps.Derived(f.span, ap.modify, [f, _places(lowering, target, reach)])
            target = reach.variable
    new = steps.Apply(span, f, [lowering.value(target), given])
    return _assigned(lowering, node, target, new)


def _places(lowering: Lowering, target: tree.Node, reach: Reach) -> Step:
    """The selection of `(f v)←x`: `f`, applied to the Places of `v` and not to its values."""
    span, name = reach.variable.span, reach.variable.name
    lowering.replacements[reach.variable] = lambda: steps.Places(
        span, steps.Read(span, name), _depth(lowering, reach)
    )
    selection = lowering.value(target)
    del lowering.replacements[reach.variable]
    return selection


def _depth(lowering: Lowering, reach: Reach) -> Step | None:
    """A step that counts the levels of nesting that a selection goes down. None stands for 1."""
    span = reach.variable.span
    terms = [applied(span, ap.tally, lowering.value(path)) for path in reach.paths]
    if reach.to_the_leaves:
        terms.append(applied(span, ap.depth, steps.Read(span, reach.variable.name)))
    total: Step = steps.Constant(span, reach.levels)
    for term in terms:
        total = applied(span, ap.plus, total, term)
    return total if terms or reach.levels != 1 else None


def _set_level(lowering: Lowering, target: tree.Node, given: Step) -> None:
    """⎕ML decides how glyphs are translated, so it must be known from the text."""
    level = _constant_in(given)
    if level is None or lowering.is_conditional:
        raise target.span.refusal("a ⎕ML that is computed, or set under a condition,")
    if level not in range(len(LEVELS)):
        raise target.span.error("DOMAIN", "⎕ML is from 0 to 3")
    f, dialect = lowering.f, LEVELS[int(level)]
    if f.name and not f.is_braces and "⎕ML" not in f.declared:
        if dialect is not lowering.dialect:
            raise target.span.refusal("a change of ⎕ML that is not local to its function")
        lowering.depends_on_level(lambda other: other.level)
    lowering.dialect = dialect
    lowering.inherits_level = False


def _constant_in(given: Step) -> float | str | None:
    """The constant that is assigned, as in `⎕ML←⎕IO←1`, if it is one."""
    while isinstance(given, steps.Assign | steps.AssignSetting):
        given = given.value
    return given.value if isinstance(given, steps.Constant) else None


def _variable(lowering: Lowering, node: tree.Node) -> str:
    if (
        not isinstance(node, tree.Variable)
        or node.name in lowering.labels
        or node.span.text.translate(PLAIN) in DFN_NAMES
    ):
        raise node.span.syntax_error(f"{node.span.text} cannot be given a value")
    return node.name


def _takes_several(target: tree.Node) -> bool:
    """Whether the target is part of a field, or a list of more than names, as in `(a(b c))←x`."""
    if _field_in(target):
        return not isinstance(target, tree.Field)
    is_plain = (isinstance(node, tree.Variable) for node in target.children)
    return isinstance(target, tree.Strand) and not all(is_plain)


def _settings_with_numbers(node: tree.Assign) -> list[tuple[tree.Node, tree.Node]]:
    """Each name with its own number, for the likes of `(⎕IO ⎕ML)←0 1`. Otherwise it is empty."""
    names = node.target.items if isinstance(node.target, tree.Strand) else []
    if not any(isinstance(name, tree.Setting) for name in names):
        return []
    given = node.value
    numbers = given.items if isinstance(given, tree.Strand) else [given] * len(names)
    is_number = (isinstance(n, tree.Literal) and not isinstance(n.value, str) for n in numbers)
    fits = len(names) == len(numbers) and all(is_number)
    return list(zip(names, numbers, strict=True)) if fits else []
