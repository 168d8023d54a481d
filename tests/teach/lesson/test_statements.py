"""What a lesson says of glyphs, jumps, loops, calls and errors is true, and comes in time."""

import re

import pytest

from algorithms.study import lesson as six
from algorithms.study.listings import function_lines, listing
from aplish.teach.lesson import chapter
from aplish.translate.dialects.apl2 import APL2
from aplish.translate.dialects.dyalog import DYALOG

from .test_lesson import of_the_six, slide_at, titles


def function(*lines):
    return "\n".join(["∇z←f v;i;j", *lines, "∇"])


def last(apl, listing="", dialect="dyalog"):
    return chapter(listing, apl, dialect=dialect).slides[-1]


# Glyphs


@pytest.mark.parametrize(("dialect", "listing"), [(APL2, ""), (DYALOG, ""), (DYALOG, "⎕ML←3")])
def test_the_glyph_that_is_defined_is_the_one_that_is_written(dialect, listing):
    for glyph, meanings in dialect.functions.items():
        for left, meaning in zip(["", "1"], meanings, strict=True):
            if meaning and len(glyph) == 1:
                said = last(f"{left}{glyph}1 1", listing, dialect.name).meaning
                assert said.startswith(f"`{glyph}` is ")


@pytest.mark.parametrize(
    ("apl", "said"),
    [
        ("⊃1 2", "`⊃` is First"),
        ("⊃¨(1 2)(3 4)", "`⊃` is First"),
        ("1 1 0⊆4 5 6", "`⊆` is Partition"),
        ("6∨4", "`∨` is Greatest common divisor"),
        ("2∨3", "`∨` is Greatest common divisor"),
        ("∧/4 6", "`∧` is Least common multiple"),
        ("1 0∨0", "`∨` is Or"),
        ("4 6∧.=4 6", "`∧` is And"),
        ("⍳3", "the first 3 indices"),
        ("2↑¨(1 2)(3 4)", "the first n cells"),
        ("1 1∧.+1 1", "`∧` is Least common multiple"),
        ("4 6=.∨6 9", "`∨` is Greatest common divisor"),
        ("4 6∨1 2 3", "`∨` is Greatest common divisor"),
        ("¯2-/1 2 4", "each window of 2 items, back to front"),
        ("!¨0.5 1", "Γ"),
        ("⍳2 2", "all the indices of an array of that shape"),
        ("3↑⍳5", "the first 3 items"),
        ("¯1↓⍳5", "all but the last item"),
        ("1 ¯2↑3 3⍴0", "the first 1, then the last 2"),
        ("¯2⌽⍳5", "2 items moved from its end to its start"),
        ("3+/⍳5", "each window of 3 items"),
        ("(⌽⍣3)1 2", "applies the function 3 times"),
        ("(+/⍤1)2 2⍴1", "each cell of rank 1"),
        ("!0.5", "Γ"),
        ("≢5", "1 for a scalar"),
        ("⌽[1]2 2⍴1", "With no axis, `⌽` is"),
    ],
)
def test_a_glyph_is_defined_as_these_values_use_it(apl, said):
    assert said in last(apl).meaning


def test_the_title_follows_the_meaning():
    assert last("∨/12 18").title == "Reduce with Greatest common divisor"


def test_a_modified_assignment_shows_items_and_never_their_places():
    lesson = chapter(function("v[2]+←1", "z←v"), "f 10 20")
    assert titles(lesson)[1] == "Modified assignment"
    assert lesson.slides[1].result.cell == ("vector", [["10", "21"]])


# Jumps and loops

LOOP = ":For i :In v"


@pytest.mark.parametrize(
    ("lines", "path"),
    [
        ([LOOP, ":If i=1", ":Continue", ":EndIf", ":Leave", ":EndFor"], [1, 2, 3, 1, 2, 5, 7]),
        ([LOOP, ":If i=1 ⋄ :Continue ⋄ :EndIf", "→L", ":EndFor", "L:"], [1, 2, 1, 2, 3, 6]),
        ([LOOP, ":If i=2", ":Leave", ":EndIf", "→(i=9)/0", ":EndFor"], [1, 2, 5, 1, 2, 3, 7]),
        ([LOOP, ":If i=2", ":Leave", ":EndIf", "→v[i]+5", ":EndFor", "⍝"], [1, 2, 5, 1, 2, 3, 8]),
        (["z←0", ":Repeat", "z+←1", ":Continue", "z←9", ":Until z=2"], [1, 3, 4, 6, 3, 4, 6, 7]),
        (["z←0", ":If 1=⊃v", ":Return", ":EndIf"], [1, 2, 3]),
        (["z←0", ":If 2=⊃v", "→0", ":EndIf"], [1, 2, 5]),
        (["→B", "A:→C", "B:→A", "C::GoTo D", "z←1", "D:"], [1, 3, 2, 4, 7]),
        ([":Select 3", ":Case 1", "z←1", ":Case 3", "z←2", ":EndSelect"], [2, 4, 5, 7]),
        ([":Trap 0", "→L", ":EndTrap", "z←1", "L:"], [2, 6]),
    ],
)
def test_the_lines_of_the_steps_are_the_path_and_each_branch_names_the_next(lines, path):
    slides = chapter(function(*lines, "z←0"), "f 1 2", dialect="dyalog").slides[1:-1]
    numbers = [slide.span.line.number for slide in slides]
    assert [n for n, before in zip(numbers, [0, *numbers], strict=False) if n != before] == path
    for slide, following in zip(slides, numbers[1:], strict=False):
        is_branch = slide.title.startswith(("Branch", "Condition", "Case", "`:"))
        moves_on = is_branch and following != slide.span.line.number
        assert re.findall(r"Next comes line (\d+)", slide.text) == [str(following)] * moves_on


def test_no_step_is_shown_that_the_reader_did_not_write():
    lines = "z←0", LOOP, ":Select i", ":Case 2", "→L", ":EndSelect", ":EndFor", "L:"
    assert titles(chapter(function(*lines), "f 1 2"))[2:-1] == [
        "Next item", "Case", "Next item", "Case", "Branch, taken",
    ]  # fmt: skip


NESTED = {
    "for": ["z←0", ":For i :In ⍳v", ":For j :In ⍳v", "z←z-1", ":EndFor", ":EndFor"],
    "one head": ["z←i←0", ":Repeat", ":For j :In ⍳v", "z←z-1", ":EndFor", ":Until v=i←i+1"],
    "two labels": ["z←i←0", "A:", "B:z←z-1", "→(0≠v|z)/B", "→(v>i←i+1)/A"],
    "two repeats": ["z←i←0", ":Repeat", ":Repeat", "z←z-1", ":Until 0=v|z", ":Until v=i←i+1"],
    "goto": ["z←i←0", "A:j←0", "B:z←z-1", "→(v>j←j+1)/B", "→(v>i←i+1)/A"],
    "computed": ["z←i←0", "A:j←0", "B:z←z-1", "→⌈/B,5×v=j←j+1", "→(v>i←i+1)/A"],
}


@pytest.mark.parametrize("lines", NESTED.values(), ids=NESTED)
def test_each_loop_has_its_own_ten_passes(lines):
    four = titles(chapter(function(*lines), "f 4"))
    assert (four.count("Subtract"), four.count("Steps left out")) == (16, 0)
    twelve = titles(chapter(function(*lines), "f 12"))
    assert twelve.count("Subtract") == 100
    assert twelve[-1] == "Return from `f`"


def test_a_jump_that_python_does_not_need_leaves_no_blank_line():
    lesson = chapter(function("z←0", "L:→(z=v)/0", "z←z+1 ⋄ →L"), "f 2")
    assert not [line for line in lesson.aplish.lines if line.isspace()]
    assert titles(lesson).count("Branch, taken") == 3


def test_a_for_names_its_variable():
    slide = slide_at(chapter(function(LOOP, "z←i", ":EndFor"), "f 7 8"), ":For")
    assert slide.text == "This time `i` is the number 7."


# Explaining before use


def introduced(lesson):
    return [(slide.span.line.number, new[:24]) for slide in lesson.slides for new in slide.notation]


def test_notation_is_explained_once_where_it_is_first_met():
    assert introduced(of_the_six("Forel")) == [
        (0, "`∇` marks where the defi"),
        (2, "`L:` is a label: a name "),
        (6, "`→0` leaves the function"),
    ]
    assert introduced(chapter("f←{⍵=0:1 ⋄ ∇⍵-1}", "f 2")) == [
        (0, "`⋄` separates the statem"),
        (0, "In braces, `∇` is the fu"),
    ]
    assert len(introduced(chapter(function("z←'⋄→0' ⍝ ⋄ ∇", "→(1=0)/3", "z←0"), "f 1"))) == 1


@pytest.mark.parametrize(("listing", "apl"), [("", "{≢⍵}⌸1 1 2"), ("g←{≢⍵}⌸", "g 1 1 2")])
def test_an_operator_comes_before_its_calls(listing, apl):
    first, second, *_ = chapter(listing, apl).slides
    assert "`⌸` is Key" in first.meaning
    assert second.title == "Call of `{≢⍵}`"


@pytest.mark.parametrize(
    ("train", "left", "parts"),
    [
        ("+/÷≢", "", "`÷` gets what `+/` makes of the argument and what `≢` makes of the argument"),
        ("2×⊢", "", "`×` gets `2` and what `⊢` makes of the argument"),
        ("|-", "5", "`|` gets what `-` makes of the arguments"),
    ],
)
def test_the_parts_of_a_train_are_named(train, left, parts):
    assert parts in chapter(f"f←{train}", f"{left} f 1 2", dialect="dyalog").slides[0].meaning
    assert parts in chapter("", f"{left}({train})1 2", dialect="dyalog").slides[0].meaning


def test_a_return_names_its_argument():
    returns = [s.text for s in chapter("f←{⍵=0:1 ⋄ ⍵×∇⍵-1}", "f 2").slides if "Return" in s.title]
    assert [re.search(r"`⍵` is the number (\d)", text)[1] for text in returns] == list("012")


def test_the_page_of_the_six_names_the_repairs():
    changed = []
    for printed, repaired in zip(
        *(listing(name).splitlines() for name in ("as-printed", "repaired")), strict=True
    ):
        if printed != repaired and not repaired.startswith("⍝"):
            changed.append(repaired.strip())
    named = re.findall(r"`(\w+)\[(\d)\]`", re.search(r'"about":"(.*?)"', six.page(""))[1])
    assert [function_lines(name)[int(n)][4:].strip() for name, n in named] == changed


# Errors

PAIRS = "pairs items, so both sides need one"


@pytest.mark.parametrize(
    ("apl", "said"),
    [
        ("1 2 3×4 5", f"at `×`: `×` {PAIRS} length: 3 against 2."),
        ("(2 2⍴1)+1 2", f"at `+`: `+` {PAIRS} rank: 2 against 1."),
        ("(2 2⍴1)+2 3⍴1", f"at `+`: `+` {PAIRS} shape: (2 2) against (2 3)."),
        ("1 2 3,¨4 5", f"at `,¨`: `¨` {PAIRS} length: 3 against 2."),
        ("+/(1 2)(3 4 5)", f"at `+/`: `+` {PAIRS} length: 2 against 3."),
        ("1(1 2 3)×1(4 5)", f"at `×`, in the 2nd item: `×` {PAIRS} length: 3 against 2."),
        ("1(2 3)÷1(1 0)", "at `÷`, in the 2nd item of the 2nd item: division by 0."),
        ("2 2 3⊃¨⊂4 5", "at `⊃¨`, in the 3rd item: an axis of length 2, counted from 1, has no"),
        ("⎕IO←0 ⋄ 0 2⊃¨⊂4 5", "in the 2nd item: an axis of length 2, counted from 0, has no index"),
        ("(1 2)(3 4)∘.+⊂1 2 3", f"at `∘.+`: `+` {PAIRS} length: 2 against 3."),
        ("add←+ ⋄ 1 2 3 add 4 5", f"at `add`: `+` {PAIRS} length: 3 against 2."),
        ("1 2/1 2 3", "one count for each item is needed, and the shapes are (2) and (3)."),
        ("(⍳3)[¯1]", "an axis of length 3, counted from 1, has no index ¯1."),
    ],
)
def test_an_error_states_the_rule_and_the_place(apl, said):
    assert said in last(apl).text


def test_calls_that_are_passed_over_before_an_error_are_counted():
    *_, gap, error = chapter("", "{÷⍵}¨5 4 3 2 0 1").slides
    assert gap.text == (
        "`{÷⍵}¨` has made 5 calls, and the page has shown 3. It passes over the rest, up to the "
        "last step of call 5. That step is in `{÷⍵}`, where `⍵` is the number 0."
    )
    assert error.title == "DOMAIN ERROR"
    *_, gap, error = chapter("f←{⍵=0:÷⍵ ⋄ ∇⍵-1}", "f 30").slides
    assert gap.text.endswith("in `f`, 21 calls further down, where `⍵` is the number 0.")
