"""What a lesson says and marks at each step, and the command that writes it."""

import base64
import functools
import io
import re
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont

from algorithms.study.lesson import chapters
from aplish.teach.lesson import chapter, page, pictures, recorder, words
from aplish.translate import evaluate
from aplish.translate.dialects.apl2 import APL2
from aplish.translate.dialects.dyalog import DYALOG

MOVING = "∇z←n moving v\nz←(n+/v)÷n\n∇\n"
COUNTING = "∇z←count n\nz←0\nL:→(z≥n)/0\nz←z+1\n→L\n∇\n"


@functools.cache
def six_chapters():
    return list(chapters())


def of_the_six(name):
    return next(each for each in six_chapters() if each.name == name)


def marked(pane, slide):
    row, columns, *_ = pane.place(slide)
    return pane.lines[row][slice(*columns)]


def titles(lesson):
    return [slide.title for slide in lesson.slides]


def slide_at(lesson, apl):
    return next(slide for slide in lesson.slides if slide.span and slide.span.text == apl)


def notes_at(apl, listing=""):
    return dict(slide_at(chapter(listing, apl), apl).notes)


def test_each_step_of_the_six_is_in_all_three_panes():
    assert [c.name for c in six_chapters()] == [
        "CKO",
        "Kmean",
        "Class",
        "Forel",
        "fclass",
        "FClassV",
    ]
    for each in six_chapters():
        for slide in each.slides:
            assert marked(each.apl, slide) == slide.span.text
            assert marked(each.aplish, slide)
            assert marked(each.numpy, slide)
            assert slide.given or slide.result


def test_a_step_shows_its_arguments_and_says_what_it_did():
    slide = slide_at(of_the_six("Class"), "(⊂[2]r)⍳¨⌊/r")
    assert [value.label for value in slide.given] == ["Left `(⊂[2]r)`", "Right `⌊/r`"]
    assert slide.result.cell == ("vector", [["1", "1", "1", "1", "2", "2", "2"]])
    assert re.findall(r"`(.)` is ([\w ]+):", slide.meaning) == [("¨", "Each"), ("⍳", "Index of")]
    assert slide.text == (
        "Here `⍳¨` gets a vector of 7 vectors of 2 numbers on its left and a vector of 7 numbers "
        "on its right, and gives a vector of 7 numbers. `⍳` is applied 7 times, to an item from "
        "each side. It is kept as `c`."
    )


def test_a_recursion_is_told():
    calls = [slide for slide in of_the_six("Forel").slides if slide.callee]
    assert [len(slide.calls) for slide in calls] == [1, 2, 1, 0]
    assert calls[1].text.startswith("Line 7 calls `Forel` again.")
    assert calls[2].text.startswith(
        "The call of `Forel` in which `R` is the number 3 and `X` is a vector of 3 vectors of 2 "
        "numbers ends, and the run returns to line 7."
    )


def test_a_branch_says_what_apl_did_and_what_python_did():
    first, *_, last = [s for s in of_the_six("Kmean").slides if s.title.startswith("Branch")]
    assert first.text.endswith("the branch is taken. Next comes line 2.")
    assert first.notes[0].text.endswith("false here, so it does not break.")
    assert last.text.endswith("the branch is not taken.")
    assert last.notes[0].text.endswith("true here, so it breaks.")


def test_a_note_names_only_glyphs_of_its_own_step():
    for slide in (slide for each in six_chapters() for slide in each.slides):
        for note in slide.notes:
            quoted = "".join(re.findall("`(.*?)`", note.text))
            assert set(quoted) & set("⍳⍴≡⌊⌈¨∘?≥⊂⊃↑↓÷") <= set(slide.span.text), note


@pytest.mark.parametrize(
    ("apl", "title", "words"),
    [
        ("+/¨2 3⍴⊂1 2", "Inside each item", "the 3 items of each row"),
        ("+/¨(1 2)(3 4)", "Inside each item", "the 2 items with one another"),
        ("2×3+4", "Right to left", "`3+4`"),
        ("-1+2", "Right to left", "`1+2`"),
        ("0 1÷0 2", "0÷0 is 1", "APL gives 1"),
        ("(0 1)(2)÷¨(0 1)(2)", "0÷0 is 1", "APL gives 1"),
        ("(+/3 4)÷≢3 4", "0÷0 is 1", "A count can be 0"),
        ("0÷⍨0", "0÷0 is 1", "APL gives 1"),
        ("÷/0 0", "0÷0 is 1", "APL gives 1"),
        ("+/[1]2 2⍴1", "Axes from 1", "`[1]` is NumPy's `axis=0`"),
        ("⌽[2]2 2⍴1", "Axes from 1", "`[2]` is NumPy's `axis=1`"),
        ("0.3=0.1+0.2", "Tolerance", "changes the result"),
        ("⍳3", "Origin 1", "one less"),
        ("-/1 2 3", "Folding from the right", "`a-(b-c)`"),
        ("×/⍳0", "Reducing nothing", "identity"),
        ("5↑1 2", "Take", "pads"),
        ("1 0/5 6", "A mask", "Boolean"),
    ],
)
def test_a_note_appears_where_it_is_true(apl, title, words):
    assert words in notes_at(apl)[title]


@pytest.mark.parametrize(
    "apl",
    [
        "2+3×4",
        "2×(3+4)",
        "0 1÷1 2",
        "3=3",
        "1↑1 2",
        "2 0/5 6",
        "+/1 2 3",
        "0.5=0.25",
        "⌊2.5",
        "6÷≢5",
        "⍬÷0",
        "1,[0.5]2",
    ],
)
def test_and_not_where_it_is_false(apl):
    assert notes_at(apl) == {}


def test_no_note_speaks_of_the_tolerance_where_it_changes_nothing():
    notes = [note for each in six_chapters() for slide in each.slides for note in slide.notes]
    assert not [note for note in notes if "⎕CT" in note.text]
    assert "⎕CT" not in notes_at("3|7.5")["Residue"]
    assert {"Axes from 1", "0÷0 is 1"} <= {note.title for note in notes}


def test_no_note_of_origin_1_at_origin_0():
    assert notes_at("⌽[0]1 2", "⎕IO←0") == {}
    assert notes_at("⍳3", "⎕IO←0") == {}


@pytest.mark.parametrize(
    ("apl", "said"),
    [
        ("¯1.5", "the number ¯1.5"),
        ("'a'", "the character `'a'`"),
        ("⍳0", "an empty vector"),
        ("0 3⍴0", "an empty 0-by-3 matrix"),
        ("8 2⍴'ab'", "an 8-by-2 matrix of characters"),
        ("⊂1 2", "a scalar that holds a vector of 2 numbers"),
        (",⊂'ab'", "a vector whose one item is a vector of 2 characters"),
        ("(1 2)(3 4 5)", "a vector of 2 vectors of unequal lengths"),
        ("1 'a'", "a vector of 2 mixed items"),
        ("3⍴⊂2 2⍴1", "a vector of 3 matrices (each 2-by-2)"),
    ],
)
def test_arrays_in_words(apl, said):
    assert words.described(evaluate(apl)) == said


@pytest.mark.parametrize(
    ("apl", "cell", "key"),
    [
        ("⍳0", ("empty", [["empty"]]), []),
        ("¯1,(2÷3),123456", ("vector", [["¯1", "0.6667", "123456"]]), ["minus", "rounded"]),
        ("1 'a b'", ("vector", [["1", ("vector", [["'a b'"]])]]), ["box"]),
        ("2 1 1⍴⍳2", ("planes", [[("matrix", [["1"]]), ("matrix", [["2"]])]]), ["planes"]),
        ("2 2⍴1 0 0", ("board", [["1", "0"], ["0", "1"]]), []),
        ("1 2⍴1 1.00001", ("matrix", [["1", "1"]]), ["rounded"]),
        ("⍳101", ("vector", [[*map(str, range(1, 101)), "…"]]), ["cut"]),
        ("99⍴'a'", ("vector", [[f"'{'a' * 99}'"]]), []),
        ("4000 4000⍴1", "…", ["large"]),
    ],
)
def test_pictures_come_with_their_key(apl, cell, key):
    assert pictures.picture(evaluate(apl)) == (cell, [pictures.KEY[name] for name in key])


def test_a_branch_with_no_condition_is_a_step():
    assert titles(chapter(COUNTING, "count 1")) == [
        "Call of `count`", "Assignment", "Greater than or equal", "Branch, not taken", "Add",
        "Branch, taken", "Greater than or equal", "Branch, taken", "Return from `count`",
    ]  # fmt: skip


def test_a_long_loop_is_cut_short_and_still_gives_its_result():
    *_, gap, end = chapter(COUNTING, "count 1000").slides
    assert "passes over 3,962 steps" in gap.text  # 4 in each of 990 passes, and the last test
    assert end.result.cell == "1000"


def test_an_operators_first_calls_are_shown():
    lesson = chapter("", "{⍵×2}¨⍳50")
    assert titles(lesson).count("Multiply") == 3
    assert "Of its 50 calls, the first 3 were shown." in lesson.slides[-1].text


def test_a_chapter_has_a_limit(monkeypatch):
    monkeypatch.setattr(recorder, "MOST_SLIDES", 3)
    lesson = chapter("f←{-×+⌊|⍵}", "f 2")
    assert titles(lesson)[3:] == ["Steps left out", "Return from `f`"]


def test_trains_guards_and_control_structures():
    train = chapter("avg←+/÷≢", "avg 1 2 6")
    assert titles(train)[1:4] == ["Tally", "Reduce with Add", "Divide"]
    assert "train" in train.slides[0].meaning
    assert titles(chapter("f←{⍵>0:1 ⋄ 2}", "f 5"))[2] == "Guard"
    loop = chapter("∇z←f v;i\nz←0\n:For i :In v\nz+←i\n:EndFor\n∇", "f 4 5")
    assert [s.result.cell for s in loop.slides if s.title in ("Next item", "Add")] == list("4459")


def test_a_trapped_error_is_a_step():
    trapped = chapter("f←{0::0 ⋄ 1÷⍵}", "f 0").slides[1]
    assert (trapped.title, trapped.span.text) == ("An error, trapped", "1÷⍵")


def test_only_the_example_is_stepped_through_unless_it_is_empty():
    assert titles(chapter("v←⍳3", "⌽v")) == ["Reverse"]
    assert titles(chapter("v←⍳3\n⌽v")) == ["Interval", "Reverse"]


def test_the_font_has_every_glyph_of_both_dialects():
    glyphs = "".join(g for d in (APL2, DYALOG) for g in (*d.functions, *d.operators)) + "⍺⍵∇⋄⍬¯←→"
    text = page([chapter(f"⍝ {glyphs}", "1+1")], "")
    font = TTFont(io.BytesIO(base64.b64decode(re.search(r"base64,(.*?)\)", text)[1])))
    assert set(map(ord, glyphs + "⍝")) <= font.getBestCmap().keys()


def lesson_command(apl, listing, *words):
    Path("f.apl").write_text(listing, "utf-8")
    return apl("lesson", "f.apl", *words)


def test_the_command(apl):
    Path("t.csv").write_text("1,2\n3,4\n")
    words = ["--data", "t=t.csv", "2 moving 1.5 4 2", "2 moving ,t", "-o", "page.html"]
    assert lesson_command(apl, MOVING, *words).status == 0
    text = Path("page.html").read_text("utf-8")
    assert re.findall(r'"name":"(.*?)"', text) == ["moving", "moving 2"]
    assert text.count('"whyNoNumpy":""') == 2


def test_a_failure_ends_the_page_with_the_arguments_at_fault(apl):
    result = lesson_command(apl, "∇z←f v\nz←v+⍳2\n∇", "f ⍳3")
    assert (result.status, Path("lesson.html").exists()) == (1, True)
    assert "LENGTH ERROR" in result.err
    last = chapter("∇z←f v\nz←v+⍳2\n∇", "f ⍳3").slides[-1]
    assert [value.measures for value in last.given] == ["shape 3, depth 1", "shape 2, depth 1"]


@pytest.mark.parametrize(
    ("listing", "message"), [("∇f n\nL:→L\n∇", "after 0.2 s"), ("f←{∇⍵}", "50 calls deep")]
)
def test_an_endless_run_is_stopped(apl, monkeypatch, listing, message):
    monkeypatch.setattr(recorder, "DEEPEST", 50)
    result = lesson_command(apl, listing, "f 1", "--seconds", 0.2 if "s" in message[-1] else 60)
    assert result.status == 1
    assert message in result.err
    assert message in Path("lesson.html").read_text("utf-8")


@pytest.mark.parametrize(
    "words",
    [["2 movin 3"], ["(1"], ["nothing"], [""], ["1", "--seconds", "0"], ["1", "-o", "f.apl"]],
)
def test_bad_input_writes_nothing(apl, words):
    assert lesson_command(apl, MOVING, *words).status == 2
    assert [path.name for path in Path().iterdir()] == ["f.apl"]
    assert Path("f.apl").read_text("utf-8") == MOVING


def test_a_condition_is_told_by_its_keyword_however_it_is_spaced():
    lesson = chapter("∇z←f z\n:While(z>1)\nz←z-1\n:EndWhile\n∇", "f 2")
    text = slide_at(lesson, ":While(z>1)").text
    assert text == "The condition of `:While` is true (1). Next comes line 2."


def test_a_not_that_has_no_step_is_explained_at_its_branch():
    for condition, explains in ("~z≡1", True), ("z≡1", False):
        lesson = chapter(f"∇z←f z\n→({condition})/0\nz←0\n∇", "f 2")
        assert ("is Not" in slide_at(lesson, f"→({condition})/0").meaning) == explains
