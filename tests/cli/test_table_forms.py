"""Tables as other programs write them: what is not data is set aside by name, or asked about."""

import json
import re
import statistics
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from aplish.cli.files import FileError
from aplish.cli.tables.options import Options
from aplish.cli.tables.reader import read_table

from .tables.messy import Messy, outcomes

FOLDER = Path(__file__).parent / "tables"
CASES = json.loads((FOLDER / "expected.json").read_text("utf-8"))
CAUSES = {
    "numeric_header.csv": "a header of numbers or data; pass --rows 2-",
    "pandas_no_index.csv": "a header of numbers or data; pass --rows 2-",
    "one_decimal_column.csv": "two readings; pass --decimal",
    "mean_and_sd.csv": "'Mean' looks like a summary of the others; pass --rows 2-9 to leave",
    "scale_factor.txt": "is a scale factor",
    "wrapped_apl.txt": "wrapped row",
    "printed_ndarray.txt": "a bracket",
    "two_axis_rows.csv": "a header of numbers or data; pass --rows 3-8 to leave",
    "uneven_axis.csv": "as an axis, a count or a clock does; pass --columns 2-3 to leave",
}
VALUES = CASES["row_numbers.csv"]["values"]
COUNT = range(1, 9)


def table(head, row="{a},{b},{c}", labels=COUNT):
    rows = (row.format(i=i, a=a, b=b, c=c) for i, (a, b, c) in zip(labels, VALUES, strict=True))
    return "\n".join([*head.splitlines(), *rows]) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(text, keep_counters=False, **options):
        (tmp_path / "t").write_text(text, "utf-8")
        return read_table(tmp_path / "t", Options(**options), keep_counters=keep_counters)

    return read


@pytest.mark.parametrize("name", CASES)
def test_the_command_gives_each_saved_table_its_outcome(name, cluster):
    case = CASES[name]
    result = cluster("analyze", FOLDER / name, *case["options"], "--json")
    if name in CAUSES:
        assert case["may_refuse"]
        assert (result.status, CAUSES[name] in result.err) == (2, True)
        return
    assert (result.status, json.loads(result.out)["shape"]) == (0, list(np.shape(case["values"])))
    options = dict(zip([o[2:] for o in case["options"][::2]], case["options"][1::2], strict=True))
    found = read_table(FOLDER / name, Options(**options), keep_counters=False)
    np.testing.assert_allclose(found.values, case["values"], rtol=1e-15)


SHUFFLED = [17, 3, 40, 8, 21, 5, 33, 12]
SECONDS = [0.31, 0.64, 1.2, 1.25, 2.9, 3.0, 4.4, 4.5]
NAMED = table("name,a,b,c", "s{i},{a},{b},{c}")
SPACED = table("", "{a} {b} {c}")
PLAIN = {
    "R, write.csv": table('"","a","b","c"', '"{i}",{a},{b},{c}', SHUFFLED),
    "R, some of the rows": table('"a" "b" "c"', '"5{i}" {a} {b} {c}'),
    "R, a matrix": table("     [,1] [,2] [,3]", "[{i},] {a} {b} {c}"),
    "pandas, printed": table("   0  1  2", "{i}  {a}  {b}  {c}", range(8)),
    "pandas, with names": table(",0,1,2", "s{i},{a},{b},{c}"),
    "pandas, with wavelengths": table(",410,555,865", "{i},{a},{b},{c}", range(8)),
    "pandas, saved twice": table(",Unnamed: 0,a,b,c", "{i},{i},{a},{b},{c}"),
    "Markdown": table("| | a | b | c |\n|---:|---:|---:|---:|", "| {i} | {a} | {b} | {c} |"),
    "NumPy, a header in a comment": table("# t a b c", "{i} {a} {b} {c}", SECONDS),
    "a count under any name, last": table("a,b,c,trial", "{a},{b},{c},{i}"),
    "a count downwards": table("rank,a,b,c", "{i},{a},{b},{c}", COUNT[::-1]),
    "identifiers": table("Sample ID,a,b,c", "{i},{a},{b},{c}", SHUFFLED),
    "an uneven clock": table("Time (s),a,b,c", "{i},{a},{b},{c}", SECONDS),
    "identifiers in one word": table("PatientId,a,b,c", "{i},{a},{b},{c}", SHUFFLED),
    "a count under #": table("#,a,b,c", "{i},{a},{b},{c}"),
    "a clock, newest first": table("time,a,b,c", "{i},{a},{b},{c}", SECONDS[::-1]),
    "pandas, with a named index": table("id,0,1,2", "{i},{a},{b},{c}", range(8)),
    "pandas, in Europe": table("id;a;b;c", "{i};{a:.3f};{b:.3f};{c:.3f}").replace(".", ","),
    "R, numbers as titles": table('"400" "410" "430"', '"{i}" {a} {b} {c}'),
    "a column of lists": table("a,b,c,tags", "{a},{b},{c},{i};2;3"),
    "a column of lists that start with a word": table("a,b,c,tags", "{a},{b},{c},x|{i}|3"),
    "a column of long lists": table("a,b,c,tags", "{a},{b},{c},x;{i};3;4;5;6"),
    "a column of quoted lists": table("", '{a},{b},{c},"x|{i}|3"'),
    "a list between commas": table("a;b;c;tags", "{a};{b};{c};x,{i},3,4,5"),
    "an end marker under names": f"{NAMED}[EndOfFile]\n",
    "a footnote under names": f"{NAMED}\nMeasured twice\n",
    "a code fence": f"```\n{SPACED}```\n",
    "names that start with #": table("n,a,b,c", "#{i},{a},{b},{c}"),
    "a comment with a quote": table('# 5" disks\n#"old', "{a},{b},{c}"),
    "days": table("day,a,b,c", "{i} Jan,{a},{b},{c}"),
    "an instrument": f"Pixels: 8\n>>>>>Begin<<<<<\n{SPACED}>>>>>End<<<<<\n",
    "a footer with numbers": f"{SPACED}\nExported 12 May 2024 by the lab\n",
    "a long footer": table("a,b,c") + "\nNotes\n" + "Slit width (nm)   2.0\n" * 20,
    "settings around the data": f"Gain 4\nXYDATA\n{SPACED}\n[Comments]\nCycles 3\n",
    "units with a dash": table("name,a,b,c\n,V,-,s", "s{i},{a},{b},{c}"),
    "commas and tabs": table("a,\tb,\tc", "{a},\t{b},\t{c}"),
    "pandas, printed with its size": table("a b c", "{i} {a} {b} {c}") + "\n[8 rows x 3 columns]",
    "a class called average": table("a,b,c,size", "{a},{b},{c},{i}", ["low", "average"] * 4),
}


@pytest.mark.parametrize("form", PLAIN)
def test_what_is_labelled_as_something_else_is_set_aside(form, read):
    found = read(PLAIN[form])
    assert (found.values.tolist(), bool(found.set_aside)) == (VALUES, True)


DOUBTFUL = {
    "separators of two kinds": table("", "{a},{b},{c},x|{i}|3"),
    "in another order": table("", "{i},{a},{b},{c}", [103, 101, 108, 105, 102, 107, 104, 106]),
    "row 2, column 1: the line is indented": table("", "{a} {b}\n  {c} {a}"),
    "row 3, column 1: the line is indented": table("a,b", "{a},{b}\n {c},{a}\n {b},{c}"),
    "as the rest of a wrapped row": table("", "{a} {b}\n\t{c} {a}"),
    "column 1: the column only rises": table("dose,a,b,c", "{i},{a},{b},{c}", SECONDS),
    "only 2 whole numbers": table("", "{i}.0e+00 {a} {b} {c}", [0, 0, 0, 0, 1, 1, 1, 1]),
    "only 3 whole numbers": table("a,b,c,kind", "{a},{b},{c},{i}", [1, 2, 3, 1, 2, 3, 1, 2]),
    "--rows 12-19 for the last block": f"dark\n{SPACED}\nlight\n{SPACED}",
    "row 11, column 3: the value is missing": NAMED + "\ns9,2.5\n",
    "pass --columns 2-7 to": table(
        "", "4{i:02},40{a},41{b},40{c},42{b},41{c},40{a}", sorted(SHUFFLED)
    ),
    "too few titles": table("a,b,c").replace(".", ","),
    "--decimal point for one column": table("price", "{i},{i}00.5"),
    "a word or a value too many": table("", "Oslo {a} {b} {c}") + "New York 1.5 2.5 3.5\n",
    "row 1, column 1: there are numbers outside": table("8\na,b,c"),
    "counts the rows": table("", "{i},{a},{b},{c}"),
    "row 2, column 1: the column only": table("x,a,b,c", "10{i},{a},{b},{c}"),
    "or a clock": table("x,a,b,c", "{i}00,{a},{b},{c}"),
    "column 4: the column only": table("", "{a},{b},{c},17000000{i:02}", sorted(SHUFFLED)),
    "pass --columns 2-4": table("x,a,b,c", "{i},{a},{b},{c}", [1, 2, 3, 5, 6, 7, 8, 9]),
    "row 1, column 1: the column": table("", "45300.{i},{a},{b},{c}"),
    "'sample' has two": table("sample,1,2,4,8", "s{i},9,{i},7,3", SHUFFLED),
    "'SD' looks like": table("g,n,a,b,c", "A,s{i},{a},{b},{c}") + ",SD,2.7,2.5,2.4\n",
    "'N' looks like": NAMED + "N,8,8,8\n",
    "row 9, column 1: there are numbers outside": table("") + "1 2 3\n",
    "'x 10.3' is a scale": table("x 10^3", "{a} {b} {c}"),
    "is 0.001' is a scale": table("Common scale factor is 0.001", "{a} {b} {c}"),
    "'nm' is not a number; correct it, or pass --rows 2-9": table(
        "nm,400,410,430", "{i},{a},{b},{c}"
    ),
    "or --columns 1-4": table("", "{i},{a},{b},{c}", np.arange(2, 6, 0.5)),
    "row 1, column 1: the row has two": table("0", "{a}"),
    "'2,911' has two readings": table("", "{a}").replace(".", ","),
    "'Subtotal' looks like": NAMED.replace("s3", "Subtotal").replace("s6", "Subtotal"),
    "row 2, column 2: 'lost'": table("a,b,c\n1.5,lost,lost"),
    "row 1, column 2: the value is missing": table("1.5,,,,\n", "{a},{b},{c},{a},{b}"),
    "'#N/A' is missing": table("") + "#N/A,1,2\n",
    "column 1: the column has no title": table(",a,b,c", "{i},{a},{b},{c}", SECONDS),
    "may label the rows": table("a b c", "{i} {a} {b} {c}", SHUFFLED),
    "a header of numbers": table("1043,1021,1077"),
    "row 2, column 1: the row has two readings": table("a,b,c\n400,500,600"),
    "'Std. Dev.' looks like": NAMED.replace("s4", "Std. Dev."),
    "'Max' looks like": NAMED + "Max,8.805,8.59,8.189\n",
    "'Durchschnitt' looks like": NAMED + "Durchschnitt,6.12,6.482,6.043\n",
    "row 9, column 1: the row looks like a summary": SPACED + "48.957 51.856 48.340\n",
    "blocks of columns": f"Columns 1 through 3\n\n{SPACED}\nColumns 4 through 6\n\n{SPACED}",
    "words stand among the rows": table("a b c d", "{i} {a} {b} {c} x") + table("e", "{i} {a}") * 2,
    "is a scale factor": table("   1.0e-03 *", "{a}"),
    "not printed": table("a,b,c", "{a},...,{c}"),
    "only part": SPACED + ' [ reached getOption("max.print") -- omitted 9 rows ]\n',
    "'2.911%' has a bracket, a unit": table("a,b,c", "{a}%,{b},{c}"),
    "'1.123 kg' has a bracket, a unit": table("a,b,c", "{a},{b},{c} kg"),
    "a bracket, .*; correct it": repr(np.array(VALUES)),
}


@pytest.mark.parametrize("cause", DOUBTFUL)
def test_what_is_not_labelled_is_a_question(cause, read):
    with pytest.raises(FileError, match=cause):
        read(DOUBTFUL[cause])


@pytest.mark.parametrize("cause", DOUBTFUL)
def test_each_way_out_works(cause, tmp_path):
    (tmp_path / "t").write_text(DOUBTFUL[cause], "utf-8")
    with pytest.raises(FileError) as refusal:
        read_table(tmp_path / "t", keep_counters=False)
    assert bool(outcomes(tmp_path / "t")) == ("pass --" in str(refusal.value))


@pytest.mark.parametrize(
    "name", sorted(set(CAUSES) - {"scale_factor.txt", "wrapped_apl.txt", "printed_ndarray.txt"})
)
def test_the_first_way_out_gives_each_saved_table(name):
    assert outcomes(FOLDER / name)[0] == CASES[name]["values"]


@pytest.mark.parametrize("seed", range(50))
def test_the_first_way_out_of_a_messy_table_gives_the_clean_one(seed, tmp_path):
    messy = Messy(seed)
    (tmp_path / "t").write_text(messy.text(), "utf-8")
    assert outcomes(tmp_path / "t")[0] == messy.clean


def test_the_way_out_works_under_titles_with_an_empty_cell(tmp_path):
    (tmp_path / "t").write_text(table("Run,7\nGain,4\n,signal\n,V", "{i},{a}", SECONDS))
    assert outcomes(tmp_path / "t")[0] == [[a] for a, _, _ in VALUES]


@pytest.mark.parametrize("bands", [4, 40])
def test_spectra_that_drift_are_data_and_their_clock_is_not(bands, read):
    time = np.array(SECONDS)[:, None]
    spectra = (1 + np.sqrt(time) * np.sin(np.linspace(1, 6, bands)) / 3).round(4)

    def text(values):
        return "\n".join(",".join(map(str, row)) for row in values)

    assert read(text(spectra)).values.tolist() == spectra.tolist()
    with pytest.raises(FileError, match=f"pass --columns 2-{bands + 1} to leave"):
        read(text(np.hstack([60 * time, spectra])))


def test_data_takes_sorted_columns_and_classes(read):
    text = table("", "{i},{a},0", SECONDS).replace(",0\n", ",1\n", 4)
    assert read(text, keep_counters=True).values.shape == (8, 3)
    assert read(table("", "{i}", [0, *SECONDS[1:]]), keep_counters=True).values.shape == (8, 1)


@pytest.mark.parametrize(
    "values",
    [
        np.arange(40).reshape(10, 4),
        [[1, 7], [2, 3], [3, 9], [4, 1]],
        [[1, 2, 3, 4, 5, 6], [7, 2, 9, 4, 1, 3], [3, 8, 1, 6, 2, 2], [5, 1, 4, 9, 0, 7]],
        [[0], [0.1], [0.2], [5.1], [5.2]],
        [[1], [2], [3], [4], [10]],
        [[1000, 0], [0, 1000], [-1000, 0], [0, -1000], [0, 0]],
        sorted(VALUES[:7]),
        [*VALUES, [0.125] * 3, [0.125] * 3],
        [[0.0], *([a] for a, _, _ in VALUES)],
        [[2, 3], [2, 1], [5, 4], [2, 5], [5, 2], [4, 4], [5, 2], [1, 3]],
    ],
)
@pytest.mark.parametrize("titles", ["", "T,b,c,d,e,f"])
def test_an_orderly_table_is_still_data(values, titles, read):
    head = titles.split(",")[: len(values[0])]
    text = "\n".join(",".join(map(str, row)) for row in [head, *values])
    np.testing.assert_array_equal(read(text).values, values)


@pytest.mark.parametrize("name", ["mean", "median", "min", "max", "stdev", "pstdev", "variance"])
@pytest.mark.parametrize("at_top", [False, True])
def test_a_statistic_with_no_name_is_a_question(name, at_top, read):
    statistic = {"min": min, "max": max}.get(name) or getattr(statistics, name)
    values = [[a, b, c, a + b, b - c, c - a] for a, b, c in VALUES]
    summary = [statistic(column) for column in zip(*values, strict=True)]
    rows = [summary, *values] if at_top else [*values, summary]
    text = "\n".join(",".join(f"{number:.4f}" for number in row) for row in rows)
    with pytest.raises(FileError, match=f"pass --rows {'2-9' if at_top else '1-8'} to leave"):
        read(text)


def test_the_question_names_all_the_summaries(read):
    with pytest.raises(FileError, match="pass --rows 1-8 to leave"):
        read(SPACED + "6.12 6.482 6.043\n" + " ".join(map(str, np.std(VALUES, axis=0).round(3))))


def test_ranks_are_data(read):
    ranks = [[(3 * i) % 11, (5 * i) % 11] for i in range(11)]
    assert read("a,b\n" + "\n".join(f"{a},{b}" for a, b in ranks)).values.tolist() == ranks


@pytest.mark.parametrize("form", ["{: g} {}", "{:8.2f} {}", "{:8g},{}"])
def test_signs_that_take_turns_are_not_wrapped(form, read):
    values = [[-12.5, 2], [1.25, 3], [-7, 1], [0.5, 9], [-30.25, 4], [8, 4]]
    assert read("\n".join(form.format(*row) for row in values)).values.tolist() == values


def test_scattered_whole_numbers_are_data(read):
    assert read(table("UV index,a,b,c", "{i},{a},{b},{c}", SHUFFLED)).values.shape == (8, 4)
    assert read(table("Title", "{i},{a}", SHUFFLED)).values.shape == (8, 2)
    assert read(table("# test data", "{i} {a} {b}", SHUFFLED)).values.shape == (8, 3)


@pytest.mark.parametrize("names", ["GHIJKLMN", [f"Std {i}" for i in COUNT]])
def test_a_name_like_a_summary_is_a_name(names, read):
    assert read(table("name,a,b,c", "{i},{a},{b},{c}", names)).names == list(names)


def test_a_remark_that_columns_leaves_out_is_no_summary(read):
    text = table("a,b,c,note", "{a},{b},{c},{i}", ["ok", "average", "total loss", *"vwxyz"])
    assert read(text, columns="a,b,c").values.tolist() == VALUES
    with pytest.raises(FileError, match="pass --rows 2-9 to leave"):
        read(NAMED + "Mean,6.12,6.482,6.043\nSD,2.7,2.5,2.4\n", columns="a,b,c")


@pytest.mark.parametrize("form", ["{:9}{:9}", "{:9.3f} {}"])
def test_numbers_that_line_up_are_not_wrapped(form, read):
    values = [[12345.5, 2], [1.25, 3], [7, 1]]
    assert read("\n".join(form.format(*row) for row in values)).values.tolist() == values


def test_data_keeps_a_counting_column_that_has_a_name(apl):
    assert apl("eval", "⍴s", "--data", f"s={FOLDER / 'row_numbers.csv'}").out == "8 4\n"
    assert apl("eval", "⍴s", "--data", f"s={FOLDER / 'header_one_short.txt'}").out == "8 3\n"


def test_the_options_answer_the_questions(read):
    assert read(DOUBTFUL["counts the rows"], columns="2-").values.tolist() == VALUES
    assert read(DOUBTFUL["counts the rows"], columns="1-").values.shape == (8, 4)
    assert read(DOUBTFUL["a header of numbers"], rows="2-").values.tolist() == VALUES
    assert read(DOUBTFUL["a header of numbers"], rows="1-").values.shape == (9, 3)
    assert read(DOUBTFUL["'Max' looks like"], rows="1-9").values.tolist() == VALUES
    assert read(DOUBTFUL["'Max' looks like"], rows="1-10").names[-1] == "Max"
    with pytest.raises(FileError, match="summary"):
        read(DOUBTFUL["'Max' looks like"], rows="2-")


def test_a_transposed_table_is_asked_about_its_columns(read):
    with pytest.raises(FileError, match=r"column 3: .* summary"):
        read(table("a,b,Total"), transpose=True)
    with pytest.raises(FileError, match=r"column 1: .* axis"):
        read(table("nm,a,b,c", "4{i:02},{a},{b},{c}", sorted(SHUFFLED)), transpose=True)


@pytest.mark.parametrize("note", ["Points,8", "\nPoints,8", "Notes\nPoints,8,"])
def test_a_footer_stays_out_of_a_chosen_column(note, read):
    assert read(table("a,b,c") + note, columns="2").values.tolist() == [[b] for _, b, _ in VALUES]


def test_columns_by_name(read):
    text = table("a b c", "{i} {a} {b} {c}")
    assert read(text, columns="a,4").values.tolist() == [[a, c] for a, _, c in VALUES]
    assert read(text, columns="b", rows="9").values.tolist() == [[8.012]]
    with pytest.raises(FileError, match="row 2, column 3: the value is missing"):
        read("1.5,2,7\n3,4\n5,6\n7,8\n", columns="1,3")
    with pytest.raises(FileError, match="no column is named 'd'"):
        read(text, columns="d")
    with pytest.raises(FileError, match="several columns are named 'a'"):
        read(table("a,a,c"), columns="a")


@pytest.mark.parametrize("separator", ", ")
@pytest.mark.parametrize("rest", [",7", ",redone,twice,over,again", ",NaN", ",1e999"])
@pytest.mark.parametrize("row", [0, 3, 7])
def test_what_columns_leaves_out_causes_no_refusal(separator, rest, row, read):
    text = table("", "{a},{b},{c}{i}", [rest if i == row else "" for i in range(8)])
    assert read(text.replace(",", separator), columns="1-3").values.tolist() == VALUES


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "t.xlsx"
    for row in [["a", "old", "b"], [1.234, "=A2", "2,5"], [9, 9, 9], [5.678, "=A4", 4]]:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["B"].hidden = True
    hidden = book.create_sheet("lookup")
    hidden.append([7, 8])
    hidden.sheet_state = "hidden"
    book.save(path)
    found = read_table(path)
    assert read_table(path, Options(decimal="comma")).values[0, 0] == 1.234
    assert read_table(path, Options(sheet="lookup")).values.tolist() == [[7, 8]]
    assert found.values.tolist() == [[1.234, 2.5], [5.678, 4]]
    assert {"row 3 (hidden)", "column 2 (hidden)"} <= set(found.set_aside)
    assert read_table(path, Options(rows="3")).values.tolist() == [[9, 9]]
    with pytest.raises(FileError, match="'=A2' has no stored value"):
        read_table(path, Options(columns="old"))


@pytest.mark.parametrize("is_worked_out", [True, False])
def test_a_formula_that_stores_0_counts_only_if_it_was_worked_out(is_worked_out, tmp_path):
    book, saved, path = openpyxl.Workbook(), tmp_path / "saved.xlsx", tmp_path / "t.xlsx"
    book.active.append([1.5, "=A1-A1"])
    book.calculation.fullCalcOnLoad = not is_worked_out
    book.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w") as target:
        for part in source.namelist():
            target.writestr(part, re.sub(rb"<v ?/>|<v></v>", b"<v>0</v>", source.read(part)))
    if is_worked_out:
        assert read_table(path).values.tolist() == [[1.5, 0]]
    else:
        with pytest.raises(FileError, match="no stored value"):
            read_table(path)


NAMES = ["oak", "elm", "ash", "fir", "yew", "bay", "box", "fig"]


def test_two_rows_of_titles_may_have_the_name_of_the_index_below_them(read):
    text = table(",x,x,y\n,mean,std,mean\nid,,,", "{i},{a},{b},{c}", NAMES)
    assert read(text).values.tolist() == VALUES


def test_a_header_of_rounder_numbers_than_the_data_is_a_question(read):
    rows = np.random.default_rng(0).normal(5, 3, (8, 3)).round(3)
    text = "\n".join(f"{name},{a},{b},{c}" for name, (a, b, c) in zip(NAMES, rows, strict=True))
    with pytest.raises(FileError, match="a header of numbers or data; pass --rows 2-9"):
        read(f"sample,0.1,1,10\n{text}")


def test_a_foot_of_summaries_is_left_out_whole(read):
    foot = "Mean,1.5,2.5,3.5\nSD,0.5,0.2,0.3\nRSD,33.3,8.1,8.6\n"
    with pytest.raises(FileError, match="pass --rows 2-9 to leave"):
        read(table("name,a,b,c", "{i},{a},{b},{c}", NAMES) + foot)


def test_a_note_beside_a_workbooks_table_is_left_out_by_its_columns(tmp_path):
    book = openpyxl.Workbook()
    for row in [["a", "b", "c"], *VALUES]:
        book.active.append(row)
    book.active["E3"], book.active["F3"] = "mean", 4.9
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(FileError, match=r"row 3, column 5: .* --columns 1-3"):
        read_table(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx", Options(columns="1-3")).values.tolist() == VALUES
