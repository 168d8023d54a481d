"""The NumPy that a step highlights gives the value shown, or has a label that says how it differs.

The pane learns this by rewriting the module. These tests do not: they evaluate the highlighted text
itself, each time that the module is about to run its line.
"""

import ast
import contextlib
import copy
import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest

from algorithms.study.lesson import EXAMPLES, POINTS
from aplish.more.compare import leaves, same
from aplish.teach.lesson import chapter
from aplish.teach.lesson.numpy_pane.pane import (
    AT_ONCE,
    DEFINITION,
    DIFFERENT,
    FROM_0,
    MERGED,
    NEGATED,
    OTHER_TURN,
    RESHAPED,
    SAME,
    TOO_LARGE,
)
from aplish.translate.numpy.checking import as_python
from tests.translate.numpy.classics import CLASSICS

from .test_lesson import marked, of_the_six, slide_at

HOMEWORK = Path(__file__).parents[1].joinpath("marking/homework.jsonl").read_text("utf-8")
FIBONACCI = "fib←{⍵<2:⍵ ⋄ (∇⍵-1)+∇⍵-2}"
LISTINGS = [
    *((case["listing"], case["example"]) for case in CLASSICS),
    *((case["listing"], case["example"]) for case in map(json.loads, HOMEWORK.splitlines())),
    (FIBONACCI, "fib 4"),
    ("gcd←{⍺←12 ⋄ ⍵=0:⍺ ⋄ ⍵∇⍵|⍺}", "gcd 8"),
    ("∇z←h n\nz←1\n:Repeat\nz×←2\n:If z=4\n:Continue\n:EndIf\n:Until z>n\n∇", "h 10"),
    ("gcd←{⍵=0:⍺ ⋄ ⍵∇⍵|⍺}", "12 gcd 18"),
    ("life←{⊃1 ⍵∨.∧3 4=+/,¯1 0 1∘.⊖¯1 0 1∘.⌽⊂⍵}", "life 5 5⍴0 1 1"),
    ("sort←{1≥≢⍵:⍵ ⋄ p←⊃⍵ ⋄ (∇(⍵<p)/⍵),((⍵=p)/⍵),∇(⍵>p)/⍵}", "sort 3 1 4 1 5"),
    ("rank←{i←⍋⍵ ⋄ (⍵[i]),⍋i}", "rank 3.5 1 2"),
    ("twice←{⍵,⍵}", "(twice 1 2),(twice 7),twice 2.5 3"),
    ("größe←{é←⍵×2 ⋄ é+≢'ü',⍕⍵}", "größe 21"),
    ("f←{+/{⍵×⍵+1}¨⍵}", "(f 1 2 3),f 4 5"),
    ("∇z←f n;i\nz←⍬\n:For i :In ⍳n\n:If 2|i ⋄ :Continue ⋄ :EndIf\nz,←i\n:EndFor\n∇", "f 14"),
    ("∇v←f v;i\ni←0\nL:→((⍴v)<i←i+1)/0\nv[i]←v[i]×i\n→L\n∇", "f 5 6 7"),
]

RELATIONS = {  # given the value shown, and one that the highlight has had
    SAME: lambda shown, got: same(shown, got, 1) or same(as_python(shown, strings=True), got, 1),
    RESHAPED: lambda shown, got: same(leaves(shown), leaves(got), 1) and not same(shown, got, 1),
    NEGATED: lambda shown, got: leaves(shown) == [not x for x in leaves(got)],
    FROM_0: lambda shown, got: leaves(shown) == [x + 1 for x in leaves(got)],
    AT_ONCE: lambda shown, got: (
        len(leaves(got)) > len(leaves(shown))
        and all(np.isclose(x, leaves(got)).any() for x in leaves(shown))
    ),
}


def values_of_highlights(lesson, names):
    """By each highlight's text, all that it gives. A statement gives what its variable becomes."""
    pane, found = lesson.numpy, defaultdict(list)
    at_row, anywhere = defaultdict(dict), {}
    for slide in (slide for slide in lesson.slides if slide.has_value and pane.place(slide)):
        text, row = marked(pane, slide), pane.place(slide).row
        if pane.place(slide).label not in RELATIONS:
            continue
        statement = ast.parse(f"{text} pass" if text.endswith(":") else text).body[0]
        if isinstance(statement, ast.Expr) and not re.match(r"(?!np)\w+\.append", text):
            at_row[row][text] = text
        else:
            target = text.removeprefix("for ").split(" in ")[0].split("=")[0]
            anywhere[text] = target.split("[")[0].split(".")[0].rstrip(" +-*")
    namespace = {name: np.array(value) for name, value in names.items()}
    namespace["print"] = lambda *values, **options: None

    def trace(frame, event, argument):
        if frame.f_code.co_filename != "<lesson>":
            return None
        here = at_row[frame.f_lineno - 1] if event == "line" else {}
        for text, expression in (here | anywhere).items():
            before = dict(namespace)
            own = {} if frame.f_locals is namespace else dict(frame.f_locals)
            own = {k: copy.deepcopy(v) for k, v in own.items() if k.isidentifier()}
            with contextlib.suppress(Exception):  # such as a name that has no value yet
                found[text if text in anywhere else (frame.f_lineno - 1, text)].append(
                    copy.deepcopy(eval(expression, namespace | own))
                )
            namespace.update(before)
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        with np.errstate(all="ignore"):
            exec(compile("\n".join(pane.lines), "<lesson>", "exec"), namespace)
    finally:
        sys.settrace(earlier)
    return found


def checked_labels(lesson, names):
    """How many steps have each label. Each label that says how values are related must be true."""
    pane, found = lesson.numpy, values_of_highlights(lesson, names)
    labels = Counter()
    # A line that recurses starts in one order, and ends in the opposite one.
    lines = {slide.span.line for slide in lesson.slides if slide.title.startswith("Return")}
    for slide in (slide for slide in lesson.slides if slide.has_value and pane.place(slide)):
        text, (row, _, _, label) = marked(pane, slide), pane.place(slide)
        labels[label] += 1
        assert not pane.lines[row].lstrip().startswith("assert")
        assert not text.startswith("#")
        if label not in (MERGED, OTHER_TURN):
            values, moments = found[row, text], pane.moments[slide.step]
            if (
                len(values) == len(moments)
                and not pane.clock.sites
                and slide.span.line not in lines
            ):
                values = [values[slide.turn]]  # its runs are in APL's order, so take the very one
            holds = RELATIONS[label]
            assert any(holds(slide.value, got) for got in values or found[text]), text
    return labels


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_step_of_the_six(name):
    labels = checked_labels(of_the_six(name), {"x": POINTS, **EXAMPLES[name][1]})
    assert labels[SAME] > labels.total() / 2


def test_every_step_of_many_listings():
    labels = Counter()
    for listing, example in LISTINGS:
        labels += checked_labels(
            chapter(listing, example, dialect="dyalog" if "⍵" in listing else None), {}
        )
    assert labels.keys() == {*RELATIONS, MERGED, OTHER_TURN}
    assert labels[MERGED] < labels.total() / 4


def highlight(lesson, apl):
    slide = slide_at(lesson, apl)
    return marked(lesson.numpy, slide), lesson.numpy.place(slide).label


@pytest.mark.parametrize(
    ("name", "apl", "python", "label"),
    [
        ("Class", "(⊂[2]r)⍳¨⌊/r", "r.argmin(axis=1) + 1", SAME),
        ("Class", "⌊/r", "r.argmin(axis=1) + 1", MERGED),
        ("FClassV", "(0<⍴M←1↓M)", "len(M) == 0", NEGATED),
        ("FClassV", "⍴c", "len(c)", RESHAPED),
        ("Kmean", "k?⍴x", "drawn", FROM_0),
    ],
)
def test_the_labels_in_the_six(name, apl, python, label):
    assert highlight(of_the_six(name), apl) == (python, label)


@pytest.mark.parametrize(
    ("listing", "example", "apl", "python", "label"),
    [
        (FIBONACCI, "fib 3", "⍵-1", "n - 1", SAME),
        ("f←{⍺[⍵-1]}", "4 5 6 f 3", "⍵-1", "x[n - 2]", MERGED),
        ("f←{(⍵+1)+2}", "f 3", "(⍵+1)", "n + 3", MERGED),
        ("f←{(⌈/⍵)÷≢⍵}", "f 3 4.5", "≢⍵", "len(x)", SAME),
        ("f←{{⍵×2}¨⍵}", "f 3 4", "⍵×2", "x * 2", AT_ONCE),
    ],
)
def test_the_labels_in_other_listings(listing, example, apl, python, label):
    assert highlight(chapter(listing, example), apl) == (python, label)


def test_calls_that_python_makes_in_another_order_are_paired_rightly():
    lesson = chapter("f←{⍵<2:⍵ ⋄ ⍵-1}", "(f 1),(f 2),f 3")
    assert {lesson.numpy.place(slide).label for slide in lesson.slides if slide.calls[:1]} <= {
        SAME, DEFINITION,
    }  # fmt: skip


def test_a_branch_on_an_integer_is_negated_and_not_counted_from_0():
    lesson = chapter("∇z←f m;i\nz←i←0\nL:→(2<i←i+1)/0\n→(~m[i])/L\nz←z+1\n→L\n∇", "f 0 1 2")
    branches = [slide for slide in lesson.slides if slide.span.text == "→(~m[i])/L"]
    assert {lesson.numpy.place(slide).label for slide in branches} == {NEGATED}


def test_copies_of_a_line_are_counted_together():
    listing = "∇z←h n\nz←1\n:Repeat\nz×←2\n:If z=4\n:Continue\n:EndIf\n:Until z>n\n∇"
    lesson = chapter(listing, "h 10")
    places = [lesson.numpy.place(slide) for slide in lesson.slides if slide.span.text == "z>n"]
    assert [place.label for place in places] == [SAME] * 4
    assert [place.row == places[0].row for place in places] == [True, False, True, True]


def test_code_that_is_dropped_has_no_highlight():
    lesson = chapter("∇z←f v;t\nt←v×2 ⋄ z←v+1\n∇", "f 1 2")
    assert lesson.numpy.place(slide_at(lesson, "v×2")) is None


def test_a_word_of_one_letter_is_a_str():
    lesson = chapter("split←≠⊆⊢", "' ' split 'ab e'", dialect="dyalog")
    assert lesson.numpy.place(lesson.slides[-1]).label == SAME


def test_a_deep_recursion_has_its_numpy():
    assert highlight(chapter("f←{⍵=0:0 ⋄ 1+∇⍵-1}", "f 700"), "⍵-1") == ("n - 1", SAME)


def test_a_value_that_the_result_hides_is_said_to_differ():
    assert highlight(chapter("f←{1↓⍵÷⍵}", "f 0 2.5"), "⍵÷⍵") == ("x / x", DIFFERENT)


def test_a_large_value_is_not_claimed_to_be_the_same():
    assert highlight(chapter("f←{+/⍵×⍵}", "f ⍳200000"), "⍳200000")[1] == TOO_LARGE


def test_numpy_that_would_never_end_on_a_nan_is_mended():
    listing = "∇z←f v;old\nz←v\nL:old←z\nz←z÷z\n→(~z≡old)/L\n∇"
    assert "divide(" in "".join(chapter(listing, "f 0 2.5").numpy.lines)
