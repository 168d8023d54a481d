"""Wherever the APL gives a value, the module gives that value or raises an error."""

import numpy as np
import pytest

from aplish import APLError
from aplish.more.compare import as_lists, same
from aplish.translate import load, to_numpy
from aplish.translate.numpy import NumPyModule
from aplish.translate.program import Program
from tests.support import loaded

MICROSECONDS = 1_700_000_000_000_000 + np.array([1, 50, 100])


def function(lines, header="z←a f x;⎕CT;i;t"):
    return f"∇{header}\n{lines}\n∇\n"


def written(listing, example, dialect="apl2"):
    """The module's text. It is not checked, so that a test sees what the writer itself does."""
    return NumPyModule(Program.of(listing, example, dialect=dialect), example, {}).text


def assert_agrees(lines, example, a, x, dialect="apl2"):
    expected = load(function(lines), dialect=dialect).f(a, x)
    result = loaded(written(function(lines), example, dialect))["f"](a, x)
    assert same(expected, result), (as_lists(expected), result)


@pytest.mark.parametrize(
    ("lines", "example", "x"),
    [
        ("x÷10*24", "5.97E24 2E24", np.array([3e24])),
        ("x+1E20×1E20", "1 2", np.array([3])),
        ("x×-10*30", "2", 3),
        ("x⌊2*70", "1.5 2", np.array([1e30, 1.0])),
        ("(x×4÷2)=1+x×2", "2000000000 3", np.array([10**15, 3])),
        ("x[6÷3],⍳4÷2", "3 4 5", np.array([7, 8])),
        ("(4÷2)∨x", "3 4", np.array([7, 8])),
        ("(1=1)+x", "1 0", np.array([True, False])),
    ],
)
def test_constants_are_folded_by_apls_rule(lines, example, x):
    assert_agrees(f"z←{lines}", f"0 f {example}", 0, x)


@pytest.mark.parametrize("new", ["0.5", "2", "¯1", "a", "1E¯3×1"])
@pytest.mark.parametrize(
    "lines",
    [
        "z[(x=50)/⍳⍴x]←{}",
        "((x=50)/z)←{}",
        "z[1 2]←1,{}",
        "z[2]+←{}",
        "z[1 1]+←{}",
        "z←(({})@2)z",
        "z←z,{}",
        ":For i :In ⍳≢x ⋄ z[i]←{} ⋄ :EndFor",
    ],
)
def test_a_mask_is_widened_for_what_is_put_in_it(lines, new):
    lines = "z←x>50\n" + lines.format(new)
    assert_agrees(lines, "0.5 f 60 20 70", 0.25, np.array([60, 50, 20]), "dyalog")


@pytest.mark.parametrize("example", ["1.5 2", "3 2"])
@pytest.mark.parametrize(
    "x",
    [
        np.array([200, 3], np.uint8),
        np.array([-128, 127], np.int8),
        np.array([200, 3], np.uint64),
        np.array([30001, 3], np.float32),
        np.array([200, 3], object),
        np.array([True, False]),
        np.ma.array([200, 3]),
        range(3),
    ],
)
def test_other_types_of_number_are_converted(example, x):
    assert_agrees("z←(x×x)-⌽x+x", f"0 f {example}", 0, x)


def test_a_matrix_is_multiplied_item_by_item():
    with pytest.warns(PendingDeprecationWarning):
        x = np.matrix([[1.5, 2], [3, 4]])
    assert_agrees("z←+/x×x", "0 f 2 2⍴0.5", 0, x)


@pytest.mark.parametrize(
    ("example", "x"),
    [
        ("1.5 2", np.ma.array([1, 999.0], mask=[0, 1])),
        ("3 2", np.ma.array([1, 999], mask=[0, 1])),
        ("1 0", np.ma.array([True, True], mask=[0, 1])),
        ("'ab'", np.ma.array(["a", "b"], mask=[0, 1])),
        ("(1.5 2)(3 4)", [np.ma.array([1, 999.0], mask=[0, 1])] * 2),
        ("(1.5 2)(3 4 5)", [np.ma.array([1, 999.0], mask=[0, 1])]),
        ("1.5 2", ["1", "2"]),
        ("1.5", "1"),
    ],
)
def test_masked_items_and_digits_are_not_taken_for_numbers(example, x):
    f = loaded(written(function("z←⌽x"), f"0 f {example}"))["f"]
    with pytest.raises((AssertionError, TypeError)):
        f(0, x)


@pytest.mark.parametrize(
    ("lines", "example", "x"),
    [
        ("z←(1↓x)-¯1↓x", "5.5 2", MICROSECONDS),
        ("z←∪x", "5.5 2", MICROSECONDS // 1000),
        ("z←x÷2", "5.5 2", [10**24, 3]),
        ("z←x÷2", "5.5", 10**24),
        ("z←x-2*x", "5", 64),
        ("z←(1+2*x)-2*x", "5 2", np.array([64, 3])),
        ("z←(1+2*x)+-2*x", "5", 62),
        ("z←(2*x)+3*x", "5", 70),
        ("z←(2*x)-3*x", "5", 70),
        ("⎕CT←1E¯10 ⋄ z←⌊x÷100000000000", "7", 99_999_999_999),
        ("⎕CT←1E¯10 ⋄ z←⌊x÷x+1", "7", 99_999_999_999),
        ("⎕CT←1E¯10 ⋄ z←(⌊x),(⌈x),(1|x),(x∊3),(x<3),0 1⊤x", "2.5", 3 - 1e-11),
        ("⎕CT←0 ⋄ z←⌊10⍟x", "2.5", 1000.0),
    ],
)
def test_large_numbers_and_other_tolerances(lines, example, x):
    assert_agrees(lines, f"0 f {example}", 0, x)


def test_dyalogs_floor_is_tolerant_in_proportion():
    assert_agrees("⎕CT←1E¯10 ⋄ z←⌊x÷2", "0 f 7", 0, 99_999_999_999, "dyalog")


@pytest.mark.parametrize(
    ("lines", "example", "x"),
    [
        ("z←⍴∪x", "5.5 2", MICROSECONDS),
        ("z←⍴∪x", "5.5 2", MICROSECONDS.astype(object)),
        ("⎕CT←1E¯10 ⋄ z←⍴∪x", "5.5 2", MICROSECONDS // 10_000),
        ("z←(1↓x)-¯1↓x", "5.5 2", MICROSECONDS * 1000),
        ("z←x=x+1", "5.5", 10**15),
        ("z←10|x×x", "5.5", 999_999_999),
        ("z←⍴∪x", "5000000000 2", MICROSECONDS * 1.0),
        ("z←x=x+1", "5000000000000", 1e15),
        ("z←(1+2*x)+-2*x", "5", 64),
        ("z←(x*3)+(1-x)*3", "5", 10**11),
        ("z←2|(2*x)-1", "5", 63),
    ],
)
def test_it_raises_where_only_one_side_would_round(lines, example, x):
    f = loaded(written(function(lines), f"0 f {example}"))["f"]
    with pytest.raises(AssertionError):
        f(0, x)


def test_a_tolerance_that_depends_on_the_path_is_refused():
    with pytest.raises(APLError, match="⎕CT"):
        written(function("→a/L\n⎕CT←1E¯10\nL:z←⌊x"), "1 f 2.5")


def test_a_recursions_total_needs_no_guard():
    assert "add(" not in written("fib←{⍵≤1:⍵ ⋄ (∇⍵-1)+∇⍵-2}", "fib 5", "dyalog")


@pytest.mark.parametrize(
    ("lines", "example", "a", "x"),
    [
        ("z←x∊a", "'ab' 'c' f 'abc' 'de'", ["ab", "c"], ["c", "ab"]),
        ("z←a⍳x", "'abc' 'de' f 'ab' 'c'", ["ab", "c"], ["c", "ab"]),
        ("z←x~'a' 'the'", "0 f 'the' 'cat'", 0, ["a", "cat"]),
        ("z←(⊂x)∊'q' 'quit'", "0 f 'go'", 0, "q"),
        ("z←x≡'q'", "0 f 'go'", 0, "q"),
        ("z←x≡'q'", "0 f 'go'", 0, ["q"]),
        ("z←x⍳'a'", "0 f 'the' 'cat'", 0, ["cat", "a"]),
        ("(t i)←x ⋄ z←i×t≡'a'", "0 f 'go' 2", 0, ("a", 3)),
        ("z←≢¨x", "0 f 'the' 'cat'", 0, ["a", "cat"]),
    ],
)
def test_a_word_of_one_letter(lines, example, a, x):
    assert_agrees(lines, example, a, x)


def spoil(value):
    """Change an array in place, or all those in a list."""
    if isinstance(value, list | tuple):
        for item in value:
            spoil(item)
    elif isinstance(value, np.ndarray) and value.flags.writeable:
        value += 100


KEEP = function("P←x", "keep x") + function("P←x", "take") + function("z←P", "z←get")


@pytest.mark.parametrize(
    ("start", "lines"),
    [
        ("0 0 0", "z←x-P ⋄ P←x"),
        ("0 0 0", "z←+/P ⋄ t←⌽x ⋄ P←1↓t"),
        ("0 0 0", "z←+/P ⋄ (P i)←x 1"),
        ("0 0 0", "z←+/P ⋄ keep x"),
        ("0 0 0", "z←+/P ⋄ take"),
        ("0 0 0", "z←P←P+x"),
        ("0 0 0", "z←P+x ⋄ P←z"),
        ("0 0 0", "P[1]←P[1]+1 ⋄ z←P"),
        ("1 2 3", "z←get"),
        ("2 3⍴⍳6", "z←P[1;]"),
        ("2 3⍴⍳6", "t←⍉P ⋄ z←t x"),
        ("(1 2)(3 4 5)", "z←+/∊P ⋄ P←P,⊂x"),
        ("(1 2)(3 4 5)", "z←+/∊P ⋄ P[1]←⊂x"),
        ("(1 2)(3 4 5)", "z←⌽¨P"),
        ("(1 2)(3 4 5)", "z←P,⊂x"),
        ("(1 2)(3 4 5)", "z←2⊃P"),
    ],
)
def test_the_caller_cannot_change_a_global(start, lines):
    listing = f"P←{start}\n{KEEP}" + function(lines, "z←f x;t;i")
    in_apl, f = load(listing).f, loaded(written(listing, "f 2 3 4"))["f"]
    for _ in range(3):
        x = np.array([1, 2, 3])
        result = f(x)
        assert same(in_apl(np.array([1, 2, 3])), result)
        spoil([x, result])


def test_nothing_is_copied_that_no_global_shares():
    for lines in ["P←P+x ⋄ z←P×2", "z←P[x]", "z←x+1"]:
        assert ".copy()" not in written("P←1 2\n" + function(lines, "z←f x"), "f 2 1")


def chain(count, line):
    links = [function(line.format(i), f"z←g{i + 1} x") for i in range(count)]
    return function("z←x", "z←g0 x") + "".join(links), f"g{count} 1 2"


def test_a_long_chain_of_calls_is_written():
    assert loaded(written(*chain(100, "z←x+g{} x")))["g100"]([1, 3]).tolist() == [101, 303]


def test_a_chain_that_is_too_long_is_refused():
    with pytest.raises(APLError, match="LIMIT ERROR"):
        to_numpy(*chain(400, "z←1+g{} x"))


@pytest.mark.parametrize("lines", ["z←⍳x ⋄ ⎕IO←0", "z←1.5=x÷2 ⋄ ⎕CT←1E¯10"])
def test_a_setting_that_would_change_the_next_call_is_refused(lines):
    with pytest.raises(APLError, match="NONCE"):
        written(function(lines, "z←f x"), "f 3")


def test_a_setting_may_be_left_if_it_is_set_before_its_use():
    f = loaded(written(function("⎕IO←0 ⋄ z←⍳x", "z←f x"), "f 3"))["f"]
    assert f(2).tolist() == [0, 1]


@pytest.mark.parametrize("value", ["{x}⍣a⊢x+x", "{x}⍣≡x+x", "⊃{x}/4⍴⊂x+x", "x[⍳2]", "(x+1)-1"])
def test_an_argument_is_not_changed_through_another_name(value):
    x = np.array([1, 2, 3])
    f = loaded(written(function(f"z←{value}\nz[1]←9"), "2 f 3 1 2", "dyalog"))["f"]
    assert (f(2, x)[0], x.tolist()) == (9, [1, 2, 3])


def test_a_word_of_one_letter_raises_where_the_code_is_only_for_words():
    listing = function("t←x~'a' 'the' ⋄ z←t[⍋t]")
    f = loaded(written(listing, "0 f 'the' 'cat'", "dyalog"))["f"]
    assert as_lists(f(0, ["the", "dog", ["a"]])) == ["a", "dog"]
    with pytest.raises(AssertionError):
        f(0, ["a", "dog"])


def test_the_words_of_a_sentence_are_vectors():
    assert_agrees("z←((x≠' ')⊂x)∊'a' 'the'", "0 f 'the cat'", 0, "a cat in the hat")


NONE = np.zeros(0, int)


@pytest.mark.parametrize(
    ("lines", "example", "a", "x"),
    [
        ("⍴(1 1⍴a)+,x", "2 f 1", 2, 5),
        ("⍴(1 1⍴a)+x", "2 f 1 2 3", 2, [5, 6]),
        ("(+/x)÷¯1↑⍴x", "0 f 1 1 3⍴⍳6", 0, np.ones((1, 1, 2), int)),
        ("10 20 30×@a⊢x", "1 f 2 3⍴⍳6", 2, np.ones((4, 3), int)),
        ("3↑⍬,x", "0 f 'ab'", 0, "abcd"),
        ("(a×a)-x×x", "5 f 7", 9 * 10**7, 9 * 10**7 - 1),
    ],
)
def test_dyalogs_corners_give_its_answer(lines, example, a, x):
    assert_agrees(f"z←{lines}", example, a, x, "dyalog")


@pytest.mark.parametrize(
    ("lines", "example", "a", "x"),
    [
        ("z←⍴(1 1⍴a)+x", "2 f 1 2 3", 2, [5]),
        ("z←3↑⍬,x", "0 f 'ab'", 0, ""),
        ("t←{?5+⍵}¨x ⋄ z←?1000", "0 f 2 3", 0, NONE),
        ("z←(a×a)=(x-1)×x+1", "5 f 7", 10**8, 10**8),
        ("z←(a×a)=(x-1)×x+1", "5 f 7", 11 * 10**6, 11 * 10**6),
        ("z←(a×a)-(x-1)×x+1", "5 f 7", 10**9 + 1, 10**9 + 1),
        ("z←1000000007|a×x", "5 f 7", 123_456_789, 987_654_321),
    ],
)
def test_dyalogs_corners_raise_where_numpy_would_give_apl2s_answer(lines, example, a, x):
    f = loaded(written(function(lines), example, "dyalog"))["f"]
    with pytest.raises(AssertionError):
        f(a, x)


@pytest.mark.parametrize("lines", ["z←∊{⍵↓x}¨a", "z←⊃{2↑⍵}¨a", "z←∊a↑¨⊂x"])
def test_each_item_may_be_a_count_or_be_taken_from(lines):
    assert_agrees(lines, "2 3 f 4 5 6 7", np.array([1, 3, 2]), np.array([9, 8, 7, 6]))
