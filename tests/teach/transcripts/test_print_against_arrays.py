"""How `aplish verify` holds print against a value, on each side of every boundary."""

import pytest

from aplish.teach.transcripts.compare_print import Fit, compare
from aplish.translate import evaluate

SAME, ROUNDING, REMARK, ELIDED, SHORT, ILLEGIBLE, DIFFERENT = Fit


def compared(printed, apl, precision=10):
    """The fit, the first difference, and how many marks agree."""
    return compare(printed.split("\n"), [evaluate(apl)], precision)


# A value, and then prints of it that are right, that are out by rounding, and that are wrong.
NUMBERS = [
    ("2÷3", "0.7 0.67 .67 0.6666666667 6.7E¯1 6.7e-1", "", "0.6 0.66 0.68 0.6666666666 1 ¯0.67 x"),
    ("¯2÷3", "¯0.67 -0.67", "", "¯0.66 0.67"),
    ("0.125", "0.12 0.13 0.1250", "", "0.124 0.126"),  # a half may go either way
    ("0.1251", "0.13", "", "0.12"),
    # With no point, at least three digits are meant.
    ("4.004", "4 4.0", "", "4.000"),
    ("4.006", "4.0 4.01", "", "4"),
    ("40.04", "40", "", ""),
    ("40.06", "", "", "40"),
    ("123456.4", "123456 1.2E5", "", "123457 123000"),
    ("123456.6", "123457", "", "123456"),
    ("1.004E20", "1E20", "", ""),
    ("1.006E20", "", "", "1E20"),
    # A whole number is exact, however long.
    ("1000000000000001", "1000000000000001 1E15", "", "1000000000000000 1000000000000002"),
    ("¯5", "¯5 -5 ¯5.0", "", "5 -4"),
    # The order of a sum can change one part in 1E14.
    ("0.25", "", "0.250000000000003 0.249999999999997", "0.250000000000004 0.249999999999996"),
    ("¯2500", "", "¯2500.00000000003", "¯2500.00000000004"),
    # What rounding leaves in place of 0 is between 1E¯19 and 1E¯12.
    ("0", "0 0.0", "9E¯13 ¯9E¯13 2E¯19", "1E¯12 2E¯12 1E¯19 1E¯20 ¯1 1"),
    ("4E¯13", "0", "1E¯16", "1E¯11"),
    ("6E¯13", "", "0", ""),
    ("2E¯12", "2E¯12", "", "0 1E¯16"),
    # Two such residues that are within a hundredth are one, misprinted. This is 8.88178E¯16.
    ("2*¯50", "8.88E¯16", "8.7925E¯16 4.44E¯16", "8.7934E¯16 8.87E¯16"),
    # The largest number, 1.7976931349E308, is printed cut as well as rounded.
    ("⌊/⍳0", "1.797693134E308 1.797693135E308", "", "1.7976930E308 1.7976932E308"),
    ("⌈/⍳0", "¯1.797693134E308", "", "¯1.797693133E308"),
    ("'x'", "x", "", "y 1"),
]


@pytest.mark.parametrize(("apl", "right", "rounded", "wrong"), NUMBERS, ids=[n[0] for n in NUMBERS])
def test_a_number_is_judged_at_the_precision_printed(apl, right, rounded, wrong):
    kinds = {SAME: right, ROUNDING: rounded, DIFFERENT: wrong}
    expected = {printed: fit for fit, prints in kinds.items() for printed in prints.split()}
    assert {printed: compared(printed, apl).fit for printed in expected} == expected


@pytest.mark.parametrize(
    ("apl", "precision", "fit"),
    [("4.4", 1, SAME), ("4.6", 1, DIFFERENT), ("4.04", 2, SAME), ("4.06", 2, DIFFERENT)],
)
def test_a_low_print_precision_means_fewer_digits(apl, precision, fit):
    assert compared("4", apl, precision).fit is fit


def test_all_seventeen_digits_are_compared():
    """0.1+0.2 is 0.3000000000000000444."""
    assert compared("0.30000000000000004", "0.1+0.2").fit is SAME
    assert compared("0.30000000000000000", "0.1+0.2").fit is ROUNDING


@pytest.mark.parametrize(
    ("printed", "apl", "found"),
    [
        ("  1   2 3", "⍳3", (SAME, "", 3)),
        ("1 9 3 8", "⍳4", (DIFFERENT, "row 1, item 2: printed 9, computed 2", 2)),
        ("1 2\n3 5", "2 2⍴⍳4", (DIFFERENT, "row 2, item 2: printed 5, computed 4", 3)),
        ("cot", "'cat'", (DIFFERENT, "row 1, item 1: printed 'cot', computed 'cat'", 0)),
        ("it’s", "'it''s'", (SAME, "", 1)),
        ("1E¯16 2E¯16", "0 0", (ROUNDING, "row 1, item 1: printed 1E¯16, computed 0", 2)),
        ("1E¯16 2", "0 0", (DIFFERENT, "row 1, item 2: printed 2, computed 0", 1)),
        ("2 1E¯16", "0 0", (DIFFERENT, "row 1, item 1: printed 2, computed 0", 1)),
        # Rows
        ("1 2 3 4", "2 2⍴⍳4", (DIFFERENT, "row 1, item 3: a new row should start at 3", 3)),
        ("1 2", "2 1⍴⍳2", (DIFFERENT, "row 1, item 2: a new row should start at 2", 1)),
        ("1 9", "2 1⍴⍳2", (DIFFERENT, "row 2, item 1: printed 9, computed 2", 1)),
        ("1\n2", "⍳2", (DIFFERENT, "row 1, item 2: the printed row ends before 2", 1)),
        ("1 2\n3", "⍳3", (DIFFERENT, "row 1, item 3: the printed row ends before 3", 2)),
        # Too much and too little
        ("1 2 3 4", "⍳2", (DIFFERENT, "row 1, item 3: 3 is extra", 2)),
        ("1 9 3", "⍳2", (DIFFERENT, "row 1, item 2: printed 9, computed 2", 1)),
        ("1 2", "⍳4", (DIFFERENT, "row 1, item 3: the print ends before 3", 2)),
        ("1", "⍳4", (DIFFERENT, "row 1, item 2: the print ends before 2", 1)),
        ("1 2", "2 2⍴⍳4", (SHORT, "row 2, item 1: the print ends before 3", 2)),
        ("1 9", "2 2⍴⍳4", (DIFFERENT, "row 1, item 2: printed 9, computed 2", 1)),
        ("7", "8", (DIFFERENT, "row 1, item 1: printed 7, computed 8", 0)),
        # An ellipsis
        ("1 2 ...", "⍳9", (ELIDED, "", 2)),
        ("1 2 … 77", "⍳9", (ELIDED, "", 2)),
        ("1 7 ...", "⍳9", (DIFFERENT, "row 1, item 2: printed 7, computed 2", 1)),
        ("1E¯16 ...", "0 1", (ELIDED, "row 1, item 1: printed 1E¯16, computed 0", 1)),
        ("so... no", "'so... ok'", (DIFFERENT, "row 1, item 2: printed 'no', computed 'ok'", 1)),
    ],
)
def test_the_first_difference_is_named(printed, apl, found):
    assert compared(printed, apl)[:3] == found


@pytest.mark.parametrize(
    ("first", "indent", "fit"),
    [(25, 0, DIFFERENT), (26, 0, SAME), (35, 0, SAME), (5, 1, DIFFERENT), (5, 2, SAME)],
)
def test_a_row_goes_on_below_only_if_it_is_indented_or_the_line_was_full(first, indent, fit):
    assert compared("x" * first + "\n" + " " * indent + "x" * 3, f"{first + 3}⍴'x'").fit is fit


def test_a_long_number_is_folded_sooner():
    assert compared("1 " * 12 + "\n123456", "(12⍴1),123456").fit is SAME
    assert compared("1 " * 12 + "\n12345", "(12⍴1),12345").fit is DIFFERENT


@pytest.mark.parametrize(("missing", "fit"), [(10, DIFFERENT), (100, SHORT), (1000, SHORT)])
@pytest.mark.parametrize("rows", [1, 3])
def test_print_may_be_cut_only_where_a_line_of_30_could_end(rows, missing, fit):
    whole_rows = ("1 " * 14 + f"{missing}\n") * (rows - 1)
    assert compared(whole_rows + "1 " * 14, f"{rows} 15⍴(14⍴1),{missing}").fit is fit


@pytest.mark.parametrize(
    ("printed", "apl", "fit"),
    [
        ("ab ⍝ 2 letters", "'ab'", SAME),
        ("ab ⍴", "'ab'", DIFFERENT),
        ("ab ⎕", "'ab'", DIFFERENT),
        ("ab ○", "'ab'", DIFFERENT),
        ("1 2  as expected", "⍳2", SAME),
        ("1 2 as expected", "⍳2", REMARK),
        ("1 2  abc", "⍳2", REMARK),
        ("1 2\nabc", "⍳2", REMARK),
        ("1 2 (1)", "⍳2", REMARK),
        ("1 2 ⍝ first\n3 4 ⍝ second", "2 2⍴⍳4", SAME),
        ("1 2 ⍝ first\n3", "⍳2", REMARK),
        ("1 2\nas expected", "⍳2", SAME),
        ("1 2 x", "⍳2", DIFFERENT),
        ("1 2 3 apples", "⍳2", DIFFERENT),
        ("ab as expected", "'ab'", DIFFERENT),
        ("ab\nas expected", "'ab'", REMARK),
        ("ab\n\ncd", "'ab'", DIFFERENT),
        ("1 a as expected", "1 'a'", DIFFERENT),
        # After a blank line there may be a heading or a page's number.
        ("ab\n\n3 More examples", "'ab'", SAME),
        ("ab\n\n- 12 -", "'ab'", SAME),
        ("ab\n\n12 13", "'ab'", DIFFERENT),
        ("ab\n12", "'ab'", DIFFERENT),
        ("\n1 12", "1", DIFFERENT),
        ("12", "⍳0", DIFFERENT),
        ("\n- 12 -", "⍳0", SAME),
        # The word must come within 40 characters.
        ("1 " + "=" * 38 + "so", "1", REMARK),
        ("1 " + "=" * 39 + "so", "1", DIFFERENT),
    ],
)
def test_only_the_authors_remark_may_follow(printed, apl, fit):
    assert compared(printed, apl).fit is fit


GRID = "┌───┬─┐\n│1 2│3│\n└───┴─┘"
CROOKED = "┌───┬─┐\n│1 2 │ 3│\n└───┴─┘"


@pytest.mark.parametrize(
    ("printed", "apl", "fit", "difference"),
    [
        (GRID, "(1 2) 3", SAME, ""),
        (GRID + "\nas expected", "(1 2) 3", SAME, ""),
        (GRID, "(1 2) 4", DIFFERENT, "row 1, item 6: printed 3, computed 4"),
        (GRID, "(1 2 3) 3", DIFFERENT, "row 1, item 4: printed the end of a box, computed 3"),
        (GRID, "(1 2) 3 4", DIFFERENT, "row 1, item 8: the print ends before the start of a box"),
        ('"ab"', "'ab'", SAME, ""),
        ("'a'", "'a'", SAME, ""),
        # Of boxes that are out of line, only the contents are read. One wrong item shows.
        (CROOKED, "(1 2) 3", SAME, ""),
        (CROOKED, "(1 2) 4", DIFFERENT, "row 1, item 3: printed 3, computed 4"),
        (CROOKED, "(1 5) 4", ILLEGIBLE, ""),
        (CROOKED, "(6 5) 4", ILLEGIBLE, ""),
        (CROOKED, "1 2", ILLEGIBLE, ""),
        (CROOKED, "(1 2) 3 4", ILLEGIBLE, ""),
        (CROOKED, "2 3⍴⍳6", SHORT, "row 2, item 1: the print ends before 4"),
        ("┌ab", "'┌cd'", DIFFERENT, "row 1, item 1: printed '┌ab', computed '┌cd'"),
    ],
)
def test_boxes(printed, apl, fit, difference):
    assert compared(printed, apl)[:2] == (fit, difference)


def test_several_values_are_printed_on_rows_of_their_own():
    values = [evaluate("1 2"), evaluate("3")]
    assert compare(["1 2", "3"], values, 10).fit is SAME
    assert compare(["1 2 3"], values, 10).fit is DIFFERENT


def test_a_long_row_is_compared_to_its_end():
    row = " ".join(map(str, range(1, 301)))
    assert compared(row, "⍳300")[:3] == (SAME, "", 300)
    assert compared(row, "(⍳299),0")[:2] == (DIFFERENT, "row 1, item 300: printed 300, computed 0")


def test_nothing_agrees_in_what_cannot_be_read():
    assert compared(CROOKED, "1 2")[:3] == (ILLEGIBLE, "", 0)


@pytest.mark.parametrize(
    ("apl", "right", "wrong"),
    [
        ("0 0 1", "0  0 1", ["001", "00 1", "0 01"]),
        ("'001'", "001", ["0 0 1", "1"]),
        ("'a b'", "a   b", ["ab"]),
        ("'ab' 'cd'", " ab  cd", ["abcd", "a b c d"]),
        ("'v1.26'", "v1.26", ["v1.3", "v 1.26"]),
        ("'1.26' 1.5", "1.26 1.50", ["1.3 1.5", "1.260 1.5"]),
        ("1 'a' 2", "1 a 2", ["1a2"]),
        ("1 ¯2", "1 -2", ["1¯2"]),
        ("6 2⍕1 2", "··1.00··2.00", ["1 2", "··1.00··2.01"]),
        ("'a' 'b' (1 2)", "┌→───────┐\n│ab ┌→──┐│\n│   │1 2││\n│   └───┘│\n└────────┘", ["ab 12"]),
        (
            "'a' 'b' (1 2)",
            "┌→────────┐\n│a b ┌→──┐│\n│- - │1 2││\n│    └───┘│\n└─────────┘",
            ["ba 1 2"],
        ),
    ],
)
def test_text_is_compared_by_words_and_numbers_as_items(apl, right, wrong):
    assert [compared(text, apl).fit for text in [right, *wrong]] == [SAME] + [DIFFERENT] * len(
        wrong
    )


@pytest.mark.parametrize(
    ("printed", "fit"),
    [("3.141592654", SAME), ("3.1416", ROUNDING), ("3.14159265359", ROUNDING),
     ("3.1417", DIFFERENT), ("3.141592655", DIFFERENT)],
)  # fmt: skip
def test_a_formatted_number_may_have_had_another_print_precision(printed, fit):
    assert compared(printed, "⍕○1").fit is fit


@pytest.mark.parametrize(
    ("printed", "apl", "fit"),
    [("1 2 3...", "⍳9", ELIDED), ("1 2 4...", "⍳9", DIFFERENT), ("AB…", "'ABCD'", ELIDED),
     ("AC…", "'ABCD'", DIFFERENT), ("1 2 ...", "⍳2", ELIDED), ("1 . . . 9", "⍳9", ELIDED)],
)  # fmt: skip
def test_an_ellipsis_may_touch_a_word(printed, apl, fit):
    assert compared(printed, apl).fit is fit


@pytest.mark.parametrize(
    ("printed", "is_one"),
    [("1 7 3", True), ("1 27 3", True), ("1 7 ...", True), ("1 7 7", False), ("1 x 3", False),
     ("1 7", False), ("1 7 3 4", False), ("1 ¯2 3", False), ("1 2 3", False), ("7 7 ...", False)],
)  # fmt: skip
def test_one_wrong_number_is_told_from_other_differences(printed, is_one):
    assert compared(printed, "⍳3").is_one_number is is_one
