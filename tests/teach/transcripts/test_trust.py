"""What an output must rest on to be contradicted, and the values that are adopted from print."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import aplish as ap
from aplish.teach.transcripts import verify
from aplish.teach.transcripts.print_styles import plain
from aplish.teach.transcripts.printed_values import read_value
from aplish.translate import evaluate

from .support import DATA_NEEDED, NO, OPEN, YES, session, verdicts


@pytest.mark.parametrize("dialect", ["apl2", "dyalog"])
@pytest.mark.parametrize(
    "unknown",
    ["init", "bump 1", "y←bump¨⍳2", "bump ⌽x", "bump +/x", "play;;YOU WIN", "⍎⎕UCS 97",
     "⎕CY 'ws'", "⎕FIX source", "2400⌶1", ")COPY ws", ")CS ns",
     "]import dir", "x.(a←2)", "∇f;;[1] bump 1;;[2] ∇;;> f", "g←{;;> ⍳2", "→3"],
)  # fmt: skip
def test_what_is_not_understood_excuses_every_variable_until_it_is_set_again(unknown, dialect):
    text = f"> x←1;;> {unknown};;> x+1;;2;;> x+2;;4;;> 1+1;;3;;> x←1;;> x+2;;4"
    found = verdicts(text, dialect=dialect)[-4:]
    assert found == ([OPEN, OPEN] if "⍎" in unknown else [YES, OPEN]) + [NO, NO]


@pytest.mark.parametrize(
    "harmless",
    ["?6", "y←?6;;> y⍴x", "⎕TS", "ages+x", "+/ages", ")FNS", "]box on", ")COPY ws y", "⎕PW←50"],
)
def test_what_is_understood_excuses_nothing_else(harmless):
    assert verdicts(f"> x←1;;> {harmless};;> x+1;;3")[-1] == NO


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("x←1;;> init;;> y←x;;> +/y;;5", OPEN),
        ("x←1;;> init;;> y←x ⋄ ÷0;;DOMAIN ERROR;;> +/y;;5", OPEN),
        ("x←y←0;;> init;;> y←0;;∇f;;[1] →x↓0;;[2] y←1;;[3] ∇;;> f;;> +/y;;1", OPEN),
        ("f←{⍵+1};;> init;;> f 1;;3", NO),
        ("f←{⍵+1};;> ⎕CY 'ws';;> f 1;;3", OPEN),
        ("∇z←f;;[1] z←1;;[2] ∇;;> T∆f←1;;> f;;f[1] 1;;1", OPEN),
        ("∇f;;[1] 1;;[2] ∇;;> )COPY ws;;> ∇f[⎕]∇;;∇f;;[1] 2;;∇", OPEN),
        ("⎕NC 'f';;3", DATA_NEEDED),
        ("f←{⍵};;> ⎕NC 'f';;2", NO),
        ("÷0;;DOMAIN ERROR;;> ⎕DM;;DOMAIN ERROR  ÷0", OPEN),
        ("{0::⎕EN ⋄ ÷⍵}0;;12", NO),
        ("⎕DCT←1E¯10;;> 1=1+1E¯11;;1", OPEN),
        ("'DDE' ⎕SVO 'x';;2;;> x←5;;> x;;1", OPEN),
        ("⎕TRAP←11 'E' '1';;> ÷0;;1", OPEN),
        ("10×⎕;;⎕:;;> ⍳2;;10 20", OPEN),
        ("x←1 2;;> x;;5 6 7;;> ⌽x;;7 6 5", OPEN),
        ("x←1 2;;> x;;1 3;;> ⌽x;;3 4", NO),
    ],
)
def test_a_doubt_is_not_lost(text, wanted):
    assert verdicts(f"> {text}", dialect="dyalog")[-1] == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("> ⍳3;;0 1 2;;> 'ab'⍳'b';;1;;> 1+1;;3", [OPEN, OPEN, NO]),
        ("> 'ab'⍳'b';;1", [NO]),
        ("> ⎕IO←1;;> ⍳3;;0 1 2", [NO]),
        ("> ∊1 (2 3);;0  0 0", [OPEN]),
        ("> (⊃⊢)(1 2)(3 4);;1 2;;3 4", [OPEN]),
        ("> ≡1 (2 3);;¯2", [OPEN]),
        ("> 1 2 1\\1 2 3;;1 2 2 3;;> 1+1;;2", [YES, YES]),
    ],
)
def test_what_a_document_assumes_without_saying(text, wanted):
    assert verdicts(text) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "> 2×3+4;;is the same as",
        "> +/⍳10;;;;This gives 55, as Gauss knew.",
        "> 'abc';;;;This gives abc.",
        "> 1+1;;???",
        "> ÷0;;∞",
        "> ⍳9;;1 2 3 etc.",
        "> ⍪⍳9;;1;;2;;(7 more rows)",
        "> 1+1;;2;;4.2 Matrices",
        "> 2 2⍴⍳4;;1 2;;;;57;;;;3 4",
        "> x←1;;;;                 57;;;;58   A First Course",
        "> 2+3      2×3;;5      6",
        "> ⍳4;;1 2;;y←⍳2",
    ],
)
def test_print_that_may_be_the_authors_is_not_contradicted(text):
    assert verdicts(f"{text};;> 1+1;;2;;> 1+1;;3")[-3:] == [OPEN, YES, NO]


def test_an_input_that_is_too_slow_is_waited_for_once(monkeypatch):
    started = []
    monkeypatch.setattr("aplish.teach.transcripts.replay.Replay._show", started.append)
    text = "∇f;;[1] 1;;[2] →2;;[3] ∇;;> f;;1;;> x←1;;5"
    assert (verdicts(text, seconds=0.2), len(started)) == ([OPEN, NO], 1)


@pytest.mark.parametrize(
    "shown",
    ["v", "v ⍝ ages", "v←?3⍴9;;> v", "⎕←v←?3⍴9", "+v←?3⍴9", "⊢v←3↑⎕TS", "v←?3⍴9 ⋄ v", "]display v"],
)
def test_a_printed_value_is_adopted_and_confirms_only_what_follows(shown):
    first, right, wrong = verify(session(f"> {shown};;3 9 1;;> w←+/v;;> w;;13;;> ⌽v;;9 1 3"))
    assert first.verdict in (OPEN, DATA_NEEDED)
    assert (right.verdict, right.basis, wrong.verdict) == (YES, "adopted value", NO)
    assert right.note == f"with v as printed at line {first.line}"


@pytest.mark.parametrize(
    "apl", ["+/v", "⌈/v", "⍴v", "v⍳9", "⌽v", "v=9", "⍋v", "v∘.×v", "+/v>2", "⍕v"]
)
def test_each_misprinted_digit_after_an_adopted_value_is_caught(apl):
    right = plain(evaluate(apl, v=[3, 9, 1]))
    start = "> v←?3⍴9;;> v;;3 9 1;;> +/v;;13;;"
    assert verdicts(f"{start}> {apl};;{right}")[-1] == YES
    for digit in re.finditer("[0-9]", right):
        wrong = right[: digit.start()] + str((int(digit[0]) + 3) % 10) + right[digit.end() :]
        assert verdicts(f"{start}> {apl};;{wrong}")[-1] == NO


def test_a_change_to_an_adopted_value_does_not_reach_the_same_print_elsewhere():
    text = "> v;;3 9 1;;> v[1]←7;;> v+←1;;> w;;3 9 1;;> w,v;;3 9 1 8 10 2"
    assert verdicts(text)[-1] == YES


def test_the_basis_names_data_too():
    claim = verify(session("> v;;1 2;;> v+d;;2 3"), {"d": 1})[-1]
    assert (claim.verdict, claim.basis) == (YES, "data and adopted value")


GRID = "┌───┬──┐;;│1 2│ab│;;└───┴──┘"
FRAME = "┌→────────┐;;│ ┌→──┐   │;;│ │1 2│ 3 │;;│ └~──┘   │;;└∊────────┘"
LONG = " ".join(map(str, range(1, 21)))


@pytest.mark.parametrize(
    ("printed", "apl"),
    [
        ("¯5", "¯5"),
        ("0.25 1234.56", "0.25 1234.56"),
        ("1  2;;3 40", "2 2⍴1 2 3 40"),
        ("1 2;;3 40", "2 2⍴1 2 3 40"),
        ("1;;2", "⍪1 2"),
        ("1 2;;3 4;;;;5 6;;7 8", "2 2 2⍴⍳8"),
        (f"{LONG};;> 21 22", "⍳22"),
        ("1 2;;;;So there are two.", "1 2"),
        ("to be", "'to be'"),
        ("one;;three", "2 5⍴'one  three'"),
        (GRID, "(1 2) 'ab'"),
        (FRAME, "(1 2) 3"),
        ("┌→──┐;;│1 2│;;└~──┘", "1 2"),
        ("┌───┐;;│1 2│;;└───┘", "⊂1 2"),
    ],
)
def test_values_that_are_read_back(printed, apl):
    assert ap.match(read_value(session(printed), 10), evaluate(apl))


@pytest.mark.parametrize(
    ("printed", "precision"),
    [("0.1234567891", 10), ("1E10", 10),
     ("0.33333", 10), ("1.234567891E15", 10), ("0.333", 3), ("123", 3),
     ("1 2 3 ...", 10), (" 1 2  3 4", 10), (" ab  cd", 10), ("1 2;;3", 10), ("ab 1", 10),
     ("{⍵+1}", 10), ("+/", 10), ("#.ns", 10), ("", 10), ("1J2", 10), ("1E999", 10),
     ("┌─┐;;│1│", 10)],
)  # fmt: skip
def test_prints_that_do_not_give_a_value(printed, precision):
    assert read_value(session(printed), precision) is None


@given(arrays(int, array_shapes(max_dims=3, min_side=2), elements=st.integers(-999, 999)))
def test_whole_numbers_are_read_back_as_they_were_printed(data):
    assert ap.match(read_value(plain(ap.array(data)), 10), data)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("x←1?9;;> x;;5;;> ⍴x;;1", OPEN),
        ("v;;1 2 3;;> ⍴v;;1 3", OPEN),
        ("v;;1 2 3;;> ≢v;;1", OPEN),
        ("v;;1 2 3;;> ⍴v;;4", NO),
        ("code;;123;;> ⌽code;;321", OPEN),
        ("word;;abc;;> ⍴word;;8", OPEN),
        ("word;;abc;;> ⌽word;;cab", NO),
        ("word;;abc;;> word='b';;0 1 1", NO),
        ("next;;1;;> next;;2", DATA_NEEDED),
        ("v;;1 2 3;;> v;;4 5;;> +/v;;9", YES),
        ("v;;1 2 3;;> v;;1 2 4", NO),
        ("x←?9;;> x;;1;;> x;;2", NO),
        ("x←?9;;> x;;1;;> x←?9;;> x+1;;3", OPEN),
        ("∇z←f;;[1] z←?9;;[2] ∇;;> f;;1;;> f+0;;2", OPEN),
        ("x←1;;> init;;> x;;5;;> x+1;;7", NO),
        ("s;;1 2;;> ⍴s;;2;;> r;;45 49;;> r[1];;4", OPEN),
        ("v;;1 2;;> v←3 4;;> v;;5 6", NO),
        ("v←?3⍴9;;> v;;1 2 3;;> +/v;;6;;> v⍳2;;6", NO),
        ("v←?4⍴6;;> v;;3 6 1 4;;So there are four.;;> +/v;;15", NO),
        ("w;;hello;;;;Now we count;;> +/w='l';;2", YES),
        ("v←?⍬;;> v;;;;Nothing is left;;> +/v;;0", OPEN),
        ("n;;Ann Bob;;> ⌽n;;Bob Ann", DATA_NEEDED),
        ("v;;1 2;;3 4;;> ⍴v;;4", OPEN),
        (f"b;;{GRID};;> ⍴¨b;;2 1 2", DATA_NEEDED),
    ],
)
def test_what_an_adopted_value_decides(text, wanted):
    assert verdicts(f"> {text}")[-1] == wanted
