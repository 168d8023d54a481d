"""Everything that GNU APL was asked, asked of NumPy modules.

A module gives the recorded answer, or else it is refused or raises. Each test says how many must
be answered, so that a writer cannot pass by refusing everything.
"""

import re
from collections import defaultdict

import numpy as np
import pytest

from algorithms.study.audit import recorded as listings
from algorithms.study.listings import listing
from aplish import APLError, system
from aplish.teach.compare import same
from aplish.translate import evaluate
from aplish.translate.numpy import NumPyModule
from aplish.translate.numpy.checking import as_python
from aplish.translate.program import Program
from tests.support import loaded, recorded

NUMBER = r"¯?\d[\d.E¯]*"
ITEM = rf"{NUMBER}(?: {NUMBER})*|'[^']*'"
ARRAY = rf"(?:{ITEM})(?:⍴⊂?(?:{ITEM}))?"
for _ in range(4):  # deeper and deeper strands, such as 2 2⍴(1 2) (1⍴3)
    ARRAY = rf"(?:(?:{ITEM})⍴⊂?|,)?(?:\((?:{ARRAY})\)(?: \((?:{ARRAY})\))*|{ITEM})"
FIXED = r"(?<![)'\d])\[[^]]*\]|^\d \d⍕"  # an axis, or a format, which a module builds in
FIXED_OR_LITERAL = re.compile(rf"{FIXED}|(\((?:{ARRAY})\)|{ITEM})")

# GNU APL adds from the right, and NumPy does not. docs/numpy.md says so.
ROUNDS_OTHERWISE = "(+/1E20 ¯1E20 1),(+/1 ¯1E20 1E20),+/(9⍴1),1E20 ¯1E20,9⍴1"


def lifted(apl):
    """An expression with a name for each array that is written out, and the APL for each name.

    The writer works out some constants by itself, so that no rule would be put to the test.
    """
    literals = {}

    def named(found):
        if not found[1]:
            return found[0]
        name = f"x{len(literals)}"
        literals[name] = found[1]
        return f" {name} "

    return FIXED_OR_LITERAL.sub(named, apl), literals


def values_of(literals):
    """The array for each piece of APL. One strand of them all is quicker than one at a time."""
    strand = " ".join(f"({literal})" for literal in literals)
    return dict(zip(literals, evaluate(strand, dialect="apl2").items(), strict=True))


def as_lists(result):
    """A recorded array as a module holds it, with no difference between axes and nesting."""
    if not isinstance(result, dict):
        return result
    items = np.fromiter(map(as_lists, result["items"]), object)
    return items.reshape(result["shape"]).tolist()


def is_answered(source, arrays, result):
    """Whether the module for `source` sets `answer`. If it does, that must be the `result`."""
    try:
        text = NumPyModule(Program.of(source, dialect="apl2"), "", arrays).text
    except APLError:
        return False
    module = {name: as_python(array) for name, array in arrays.items()}
    try:
        exec(text, module)
    except (AssertionError, IndexError, TypeError, ValueError):
        return False
    assert same(as_lists(result), module["answer"], scale=100), text
    return True


def test_the_arrays_are_lifted_and_the_axes_are_not():
    line, literals = lifted("¯3↑[2](1 2⍴(1⍴0.5) (3 4))")
    assert line.split() == ["x0", "↑[2]", "x1"]
    assert literals == {"x0": "¯3", "x1": "(1 2⍴(1⍴0.5) (3 4))"}


def answers_to(cases):
    """How many of these recorded expressions are answered."""
    lines = [lifted(case["apl"]) for case in cases]
    values = values_of(sorted({apl for _, literals in lines for apl in literals.values()}))
    count = 0
    for case, (line, literals) in zip(cases, lines, strict=True):
        arrays = {name: values[apl] for name, apl in literals.items()}
        count += is_answered(f"answer←{line}", arrays, case["result"])
    return count


LEAST = {"monadic": 790, "dyadic": 935, "axis": 145, "reduce": 125, "chain": 310, "others": 445}
GROUPS = defaultdict(list)
for case in recorded("expressions"):
    word = case["topic"].split()[0]
    GROUPS[word if word in LEAST else "others"].append(case)


@pytest.mark.parametrize("group", LEAST)
def test_expressions(group):
    assert answers_to(GROUPS[group]) >= LEAST[group]


def test_expressions_at_origin_0():
    with system(IO=0):
        assert answers_to(recorded("origin_0")) >= 260


@pytest.mark.parametrize(("name", "least"), [("programs", 27), ("more_programs", 51)])
def test_programs(name, least):
    cases = [case for case in recorded(name) if case["apl"] != ROUNDS_OTHERWISE]
    sources = [(f"{case['setup']}\nanswer←{case['apl']}", case["result"]) for case in cases]
    assert sum(is_answered(source, {}, result) for source, result in sources) >= least


def test_the_six_listings_answer_every_call():
    example = """x←⊂[2]s ⋄ m←2↑x
    (2 CKO x)(2 Kmean x)(m Class x)(2.5 Forel x)(2.5 fclass x m)(2.5 FClassV x m)"""
    points = [[0.5, 1], [1, 1.5], [8, 8], [9, 7.5], [0, 0.25]]
    program = Program.of(listing(), example)
    module = loaded(NumPyModule(program, example, {"s": np.array(points)}).text)
    for case in listings.cases():
        name, x = case["function"], np.array(case["points"])
        module["deal"] = lambda k, n, case=case: np.array(case["start"]) - 1
        left = case.get("k", case.get("radius", case.get("centres")))
        right = (x, case["centres"]) if name in ("fclass", "FClassV") else x
        assert same(as_lists(case["result"]), module[name](left, right), scale=100), case
