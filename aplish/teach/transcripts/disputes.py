"""The edge cases on which an interpreter is known to give another answer than `aplish`.

An output that went through one is confirmed if it agrees. If it does not, it is undecided, since it
may be no misprint. To add a case, add a row, with an example recorded from GNU APL 2.0.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

import aplish as ap

from ...core.arrays import Array, Data
from ...more.scalars import EXACT
from ...translate.ir import steps
from .outcomes import Reason

NEAR = 1e-12  # in proportion: somewhat more than any dialect's ⎕CT
ILL = 1e6  # the condition number from which the tenth digit of a solution is in doubt


class Dispute(NamedTuple):
    case: str  # completes the note "interpreters differ on …"
    apl: str  # an example
    theirs: str  # what the interpreter prints for it; of an error, only the name
    ours: str  # what `aplish` gives
    reason: str  # for our answer
    # The case is recognised when one of the `functions` is applied, and the `test` holds.
    functions: list[Any]  # primitives, applied directly or by an operator; or an operator
    test: Callable[[Array, Array], Any]  # takes the left and right arguments, or the only one twice


# GNU APL gives another value.
ON_VALUES = [
    Dispute(
        "∪ of vectors with repeated items",
        apl="1 0 1∪1",
        theirs="1 0",
        ours="1 0 1",
        reason="Union is a,b~a, which keeps duplicates.",
        functions=[ap.union],
        test=lambda a, b: max(a.rank, b.rank) <= 1 and (_has_repeats(a) or _has_repeats(b)),
    ),
    Dispute(
        "∨ of 0 and a negative number",
        apl="0 1∨¯1",
        theirs="¯1 1",
        ours="1 1",
        reason="A greatest common divisor is never negative.",
        functions=[ap.or_],
        test=lambda a, b: _has_zero_and_negative(np.append(_numbers(a), _numbers(b))),
    ),
    Dispute(
        "∨ and ∧ of fractions that have no short decimal",
        apl="∨/÷⍳12",
        theirs="1.079894785E¯10",
        ours="0.00003607503608",
        reason="This is ÷27720, and 27720 is the least common multiple of ⍳12.",
        functions=[ap.or_, ap.and_],
        test=lambda a, b: _has_long_decimals(np.append(_numbers(a), _numbers(b))),
    ),
    Dispute(
        "the last digits of ⌹ of a nearly singular matrix",
        apl="1↑3.1 4.2 4.8 6.5 7.1 9.4⌹(2015+⍳6)∘.*0 1 2",
        theirs="434125.7743",
        ours="434125.7742",
        reason="Each way to solve it loses digits, and no two lose the same.",
        functions=[ap.matrix_divide, ap.matrix_inverse],
        test=lambda _, b: b.rank == 2 and _numbers(b).size and np.linalg.cond(b.data) > ILL,
    ),
    Dispute(
        "how ⍕ rounds a half, or a small negative number",
        apl="2⍕1.115",
        theirs="1.11",
        ours=" 1.12",
        reason="The number that was written is a half, which rounds away from 0.",
        functions=[ap.format_by],
        test=lambda a, b: _rounds_either_way(_numbers(b), _numbers(a)[-1:]),
    ),
    Dispute(
        "the value of ⊣ with one argument",
        apl="1+⊣5",
        theirs="1",
        ours="6",
        reason="It is its argument, as that of ⊢ is.",
        functions=[ap.same_left],
        test=lambda a, b: True,
    ),
    Dispute(
        "! of fractions, where the left is the larger",
        apl="2.5!2",
        theirs="0",
        ours="0.3395305453",
        reason="For fractions, k!n is (!n)÷(!k)×!n-k, by the gamma function.",
        functions=[ap.binomial],
        test=lambda a, b: _chooses_more_than_there_are(_numbers(a), _numbers(b)),
    ),
    Dispute(
        "| at the limit of precision",
        apl="0.01|100.1",
        theirs="0.01",
        ours="0",
        reason="100.1 is a multiple of 0.01 within ⎕CT.",
        functions=[ap.residue],
        test=lambda a, b: _is_nearly_a_multiple(_numbers(a), _numbers(b)),
    ),
    Dispute(
        "the grade of numbers that are equal within ⎕CT",
        apl="⍋1+1E¯14 0",
        theirs="1 2",
        ours="2 1",
        reason="Grade is exact. Tolerant equality is not transitive, so it gives no order.",
        functions=[ap.grade_up, ap.grade_down],
        test=lambda _, b: _has_near_ties(b),
    ),
    Dispute(
        "the order of equal items in a descending grade by an alphabet",
        apl="'AB'⍒'ABAB'",
        theirs="4 2 3 1",
        ours="2 4 1 3",
        reason="Equal items keep their order, as they do in a grade of numbers.",
        functions=[ap.grade_down_by],
        test=lambda _, b: b.rank > 1 or _has_repeats(b),
    ),
    Dispute(
        "∊ and ⍷ of an empty array",
        apl="⍴∊⍳0",
        theirs="1",
        ours="0",
        reason="An empty array has no numbers to enlist.",
        functions=[ap.enlist],
        test=lambda _, b: not b.size,
    ),
    Dispute(
        "∊ and ⍷ of an empty array",
        apl=",⍬⍷2 2⍴1",
        theirs="0 0 0 0",
        ours="1 1 1 1",
        reason="An empty vector is found at every place, in a matrix as in a vector.",
        functions=[ap.find],
        test=lambda a, _: not a.size,
    ),
    Dispute(
        "the inner product of a single item with many",
        apl="(,2)+.×1 0 1",
        theirs="2",
        ours="4",
        reason="A single item goes with each item on the other side, as in +/(,2)×1 0 1.",
        functions=[ap.inner],
        test=lambda a, b: a.size == 1 and a.rank and b.shape[:1] > (1,),
    ),
    Dispute(
        "the inner product of a single item with none",
        apl="1∧.=''",
        theirs="0",
        ours="1",
        reason="This is ∧/1='', and a reduction of no items gives the identity.",
        functions=[ap.inner],
        test=lambda a, b: a.size == 1 and not b.size,
    ),
]

# Only one of GNU APL and aplish gives an error, or they give different errors. Where neither does,
# a wrong value is still a misprint.
ON_ERRORS = [
    Dispute(
        "the axes that a function takes",
        apl="(2 1⍴2 4)÷[1],2",
        theirs="1\n2",
        ours="LENGTH ERROR",
        reason="The axis that is named has two items on one side, and one on the other.",
        functions=[steps.Along],
        test=lambda a, b: True,
    ),
    Dispute(
        "⊤ of negative numbers or fractions",
        apl=",1 0 1⊤2 ¯1 0.5",
        theirs="DOMAIN ERROR",
        ours="0 0 0 2 ¯1 0 0 0 0.5",
        reason="Each number is encoded by itself, and GNU APL too can encode ¯1 alone.",
        functions=[ap.encode],
        test=lambda _, b: ((_numbers(b) < 0) | (_numbers(b) % 1 != 0)).any(),
    ),
    Dispute(
        "⊥ of an empty array",
        apl="1 0 1⊥''",
        theirs="0",
        ours="LENGTH ERROR",
        reason="Three radices need three digits, or a single one.",
        functions=[ap.decode],
        test=lambda a, b: not a.size or not b.size,
    ),
    Dispute(
        "the error for a negative index",
        apl="¯1⌷1 2",
        theirs="DOMAIN ERROR",
        ours="INDEX ERROR",
        reason="A negative index is out of range, like one that is too large.",
        functions=[ap.index],
        test=lambda a, _: (_numbers(a) < 0).any(),
    ),
    Dispute(
        "¨ of an empty array",
        apl="⍴''⍴¨1",
        theirs="DOMAIN ERROR",
        ours="0",
        reason="There are no items, so the result is empty.",
        functions=[ap.each],
        test=lambda a, b: not a.size or not b.size,
    ),
    Dispute(
        "¨ of a matrix of one item",
        apl="⍴'abc',¨1 1⍴2",
        theirs="RANK ERROR",
        ours="3",
        reason="Any array of one item extends like a scalar.",
        functions=[ap.each],
        test=lambda a, b: any(x.size == 1 and x.rank > 1 for x in (a, b)),
    ),
]

# Dyalog gives another value. Its answer is from its reference, and was not recorded.
IN_DYALOG = [
    Dispute(
        "the order of a sum whose terms cancel",
        apl="+/1E100 ¯1E100 1",
        theirs="1",
        ours="0",
        reason="A reduction goes from the right. Dyalog sums from the left, for speed.",
        functions=[ap.plus],
        test=lambda _, b: _cancels(_numbers(b)),
    ),
]


def excuse(table: list[Dispute], step: steps.Step, given: Sequence[Any]) -> Reason | None:
    """The excuse from the first row that recognises a step, which is about to be `given` these."""
    if not isinstance(step, steps.Apply) or not step.arguments:
        return None
    meanings, valence = list(_meanings(step.function)), len(step.arguments)
    left, right = given[0 if valence == 2 else -1], given[-1]  # an axis or operand may be between
    if not (isinstance(left, Array) and isinstance(right, Array)):
        return None
    for row in table:
        if any(f in row.functions for f in meanings) and row.test(left, right):
            return Reason(f"interpreters differ on {row.case}")
    return None


def _meanings(f: steps.Function | steps.Step) -> Iterator[Any]:
    """The primitive that `f` is, or its operator and only operand. `Along` stands for an axis."""
    if isinstance(f, steps.Primitive):
        yield f.function
    elif isinstance(f, steps.Along):
        yield steps.Along
    elif isinstance(f, steps.Derived):
        yield f.operator
        if len(f.operands) == 1:
            yield from _meanings(f.operands[0])


def _numbers(a: Array) -> Data:
    return np.empty(0) if a.ragged or a.text else a.data.ravel()


def _has_repeats(a: Array) -> bool:
    return ap.unique(a).size < a.size


def _chooses_more_than_there_are(k: Data, n: Data) -> bool:
    """Whether some k in `k!n` is more than some n, and there is a fraction among them."""
    return bool(k.size and n.size and k.max() > n.min() and (np.append(k, n) % 1).any())


def _has_zero_and_negative(numbers: Data) -> bool:
    return bool((numbers == 0).any() and (numbers < 0).any())


def _cancels(terms: Data) -> bool:
    """Whether there are terms of both signs that are too large to keep every unit."""
    return bool(terms.size and terms.max() >= EXACT and terms.min() <= -EXACT)


def _has_long_decimals(numbers: Data) -> bool:
    return bool(numbers.dtype.kind == "f" and (numbers != numbers.round(9)).any())


def _rounds_either_way(numbers: Data, decimals: Data) -> bool:
    """Whether one is a half that a float cannot hold, or is negative and rounds to 0."""
    scaled = np.outer(numbers[numbers * 1024 % 1 != 0], 10.0 ** decimals.clip(0, 15))
    return bool((np.isclose(scaled % 1, 0.5) | ((scaled < 0) & (scaled > -0.5))).any())


def _has_near_ties(a: Array) -> bool:
    distinct = np.unique(_numbers(a))
    is_near = np.isclose(distinct[1:], distinct[:-1], NEAR, 0)
    return distinct.dtype.kind == "f" and bool(is_near.any())


def _is_nearly_a_multiple(a: Data, b: Data) -> bool:
    """Whether a float in `a|b` is within rounding of a multiple, or too large to tell."""
    if "f" not in a.dtype.kind + b.dtype.kind or not (a.size == b.size or 1 in (a.size, b.size)):
        return False
    with np.errstate(all="ignore"):
        is_near = np.isclose(b / a, np.rint(b / a), NEAR, NEAR)
        is_inexact = abs(np.fmod(b, a)) > 0
    return bool(((is_near & is_inexact) | (abs(b) >= EXACT)).any())
