"""Tables as people save them give the clean table, or a message that names the cell."""

import datetime

import numpy as np
import openpyxl
import pytest

from aplish.cli.files import FileError
from aplish.cli.tables.options import Options
from aplish.cli.tables.reader import read_table

from .tables.messy import outcomes

CLEAN = "1.5,-2,30\n4.25,5,60\n-7.5,8,9.125\n"
VALUES = [[1.5, -2, 30], [4.25, 5, 60], [-7.5, 8, 9.125]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(form, text=CLEAN):
    return "".join(form.format(line, i=i) + "\n" for i, line in enumerate(text.splitlines(), 1))


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "t").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / "t", Options(**options))

    return read


ORDINARY = {
    "commas": CLEAN,
    "no final newline": CLEAN.strip(),
    "commas and spaces": CLEAN.replace(",", ", "),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "runs of spaces": each_line("  {} ", CLEAN.replace(",", "   ")),
    "tabs and spaces": "1.5 -2\t30\n4.25 5\t60\n-7.5 8\t9.125",
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "quoted decimal commas": each_line('"{}"', EUROPEAN.replace(";", '","')),
    "quoted": each_line('"{}"', CLEAN.replace(",", '","')),
    "high minus": CLEAN.replace("-", "¯"),
    "Unicode minus": CLEAN.replace("-", "−"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1251": f"норма;кризис;шум\n{EUROPEAN}".encode("cp1251"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "titles": f"Run 12, day 3\nGain: 4\n\nx,y,z\nnm,nm,nm\n{CLEAN}",
    "a title over spaces": "Scan of 3 samples taken in 2024\n" + CLEAN.replace(",", " "),
    "settings over a header": f"Averages;20\nx;y;z\n{EUROPEAN}",
    "a header on two lines": f'"x\n(nm)",y,z\n{CLEAN}',
    "a comment": f"# 1 2 3\n{CLEAN}# end\n",
    "a footnote": f"{CLEAN}\nExported by the lab\n",
    "blank rows": each_line("{}\n,,\n"),
    "trailing separators": each_line("{},,"),
    "names": each_line("Sample {i},{}"),
    "names with commas": each_line('"a, {i}",{}'),
    "dates": each_line("2024-01-0{i} 10:00,{},0{i}.02.2024"),
    "dates as day numbers": "date,x,y,z\n" + each_line("4530{i},{}"),
    "an index from pandas": ",x,y,z\n" + each_line("{i},{}"),
    "remarks on some rows": "x,y,z,note\n" + CLEAN.replace("60", "60,redone"),
}


@pytest.mark.parametrize("form", ORDINARY)
def test_an_ordinary_file_gives_the_clean_table(form, read):
    assert read(ORDINARY[form]).values.tolist() == VALUES


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1\n2.5\n", [[1], [2.5]]),
        ("A260\n1\n\n2\n", [[1], [2]]),
        ("1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("x,y\n1,05\n3,4\n", [[1, 5], [3, 4]]),
        ("1,234;5,678\n2,345;6,789\n", [[1.234, 5.678], [2.345, 6.789]]),
        ('"1,234.5",2\n"3,000",4\n', [[1234.5, 2], [3000, 4]]),
        ("1\xa0234,5;2\n1.000,25;4\n", [[1234.5, 2], [1000.25, 4]]),
        ("1,5 200,5\n3,5 400,25\n", [[1.5, 200.5], [3.5, 400.25]]),
        ("1E¯2 1.0D+01\n", [[0.01, 10]]),
    ],
)
def test_small_and_unusual_tables(text, values, read):
    assert read(text).values.tolist() == values


@pytest.mark.parametrize("slip", ["", "NaN", "inf", "n/a", "#N/A", "4.2S", "oops", "1_0", "1e999"])
@pytest.mark.parametrize("head", ["", "x,y,z\n"])
@pytest.mark.parametrize(("row", "column"), [(i, j) for i in range(3) for j in range(3)])
def test_one_bad_cell_anywhere_is_named(slip, head, row, column, read, tmp_path):
    cells = [line.split(",") for line in CLEAN.split()]
    cells[row][column] = slip
    place = f"row {row + 1 + bool(head)}, column {column + 1}: .*--rows"
    with pytest.raises(FileError, match=place):
        read(head + "\n".join(map(",".join, cells)))
    without_row = VALUES[:row] + VALUES[row + 1 :]
    without_column = np.delete(VALUES, column, axis=1).tolist()
    assert outcomes(tmp_path / "t") == [without_row, without_column]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n3,4,5\n6,7,8\n", "row 1, column 3: the value is missing"),
        ("1 2 3\n4 5\n6 7 8\n", "row 2, column 1: the row is short"),
        ("1,2,3\n4,5,6,7\n6,7,8\n", "row 2, column 1: '7' stands where"),
        ("x,y\n1.5,2\nx,y\n3,4\n5,6\n", "row 3, column 1"),
        ("1.2x\n2.5\n3.5\n", "row 1, column 1"),
        ('value\n1\n""\n3\n', "row 3, column 1: the value is missing"),
        ("name,x\na,\nb,2\nc,3\n", "row 2, column 2: the value is missing"),
        ("1,05\n2,5\n", "row 1, column 1: .* two readings; pass --decimal"),
        ("value\n1,5\n2,5\n", "row 2, column 1: .* two readings"),
        ("1,234\t5\n987\t6\n", "row 1, column 1: .* two readings"),
        ("1.234;5\n987;6\n", "row 1, column 1: .* two readings"),
        ("1,5;2,5\n3.5;4,5\n", "row 2, column 1: .* decimal comma"),
        ("a,1,2\nb,3,4\nTotal,4,6\n", "row 3, column 1: 'Total'"),
        ('1,2,"a\n3,4,b\n5,6,c\n', "row 1, column 3: a quote is not closed"),
        ("hz,100,200\n1,2,3\n4,5,6\n", "row 1, column 1: .*--rows"),
        ("400,410,420,430\n" + "1.5,3,2,1\n" * 3, "row 1, column 1: .* --rows 2-4 to leave"),
        ("1.5,2\n\noops\n3.5,4\n", "row 3, column 1: words stand among"),
        ("", "no numbers"),
        ("\0\1\2", "not a text file"),
        (b"PK\x03\x04 broken", "not a readable .xlsx"),
        (b"\x93NUMPY broken", "damaged"),
    ],
)
def test_what_is_in_doubt_is_refused(text, message, read, tmp_path):
    with pytest.raises(FileError, match=message) as refusal:
        read(text)
    offers_a_way_out = "pass --" in str(refusal.value)
    assert bool(outcomes(tmp_path / "t")) == offers_a_way_out


def test_a_slip_far_past_the_sample_is_found(read):
    with pytest.raises(FileError, match="row 5001, column 2"):
        read("1.5,2\n" * 5000 + "1.5,nan\n")


def test_the_options(read):
    text = "hz,100,200,300\na,1,2,3\nb,4,5,6\n"
    table = read(text, rows="2-", columns="2,4")
    assert (table.values.tolist(), table.names) == ([[1, 3], [4, 6]], ["a", "b"])
    assert table.set_aside == ("row 1 (not in --rows)", "columns 1,3 (not in --columns)")
    turned = read(f"x,y,z\n{CLEAN}", columns="2-3", transpose=True)
    assert (turned.values.tolist(), turned.names) == ([[-2, 5, 8], [30, 60, 9.125]], ["y", "z"])
    assert read("1,05\n2,5\n", decimal="comma").values.tolist() == [[1.05], [2.5]]
    assert read("1,234\t5\n", decimal="point").values.tolist() == [[1234, 5]]
    for options in ({"rows": "2-9"}, {"columns": "5"}, {"columns": "0-2"}, {"rows": "x"}):
        with pytest.raises(FileError, match=r"asks for|not a range"):
            read(text, **options)


def test_what_is_set_aside_is_named(read):
    table = read("Title\nid,x,y,z\n" + each_line("s{i},{}\n"))
    assert table.summary("t") == (
        "Read 3 rows × 3 columns from t. Set aside: rows 4,6 (blank); "
        "rows 1-2 (title or header); column 1 (text: 'id')."
    )


def test_workbooks(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "t.xlsx"
    book.active.append(["About this file"])
    sheet = book.create_sheet("data")
    for row in [["when", "x", "y", "z"], *([datetime.date(2024, 1, 1), *row] for row in VALUES)]:
        sheet.append(row)
    book.save(path)
    assert read_table(path).values.tolist() == VALUES
    book.create_sheet("more").append([1, 2])
    book.save(path)
    with pytest.raises(FileError, match="--sheet"):
        read_table(path)
    assert read_table(path, Options(sheet="more")).values.tolist() == [[1, 2]]


class Trap:
    def __reduce__(self):
        return pytest.fail, ("the file was unpickled",)


def test_npy(tmp_path):
    path = tmp_path / "t.npy"
    np.save(path, np.array(VALUES, np.float32))
    assert read_table(path).values.tolist() == VALUES
    assert read_table(path, Options(rows="2-3", columns="1")).values.tolist() == [[4.25], [-7.5]]
    for array, message in [
        ([Trap()], "Python objects"),
        ([[1, np.nan]], "row 1, column 2"),
        ([1j], "real"),
    ]:
        np.save(path, np.array(array))
        with pytest.raises(FileError, match=message):
            read_table(path)


@pytest.mark.parametrize(
    ("name", "shape", "corners"),
    [
        ("Coffee_TRAIN.txt", (28, 287), (0, 1)),
        ("sonar.csv", (208, 60), (0.02, 0.026)),
        ("azobenzene_455nm.dat", (1604, 42), (175.355, 1099.819)),
        ("boiling413_hydrophone.csv", (2767, 4), (0.3200000000451467, 885.440000124921)),
        ("avantes_decimal_comma.ttt", (1453, 5), (299.87, 700)),
    ],
)
def test_published_tables(name, shape, corners, published):
    values = read_table(published / name).values
    assert (values.shape, (values[0, 0], values[-1, 0])) == (shape, corners)


def test_the_classes_of_the_coffee_spectra_are_a_question(published):
    with pytest.raises(FileError, match="classes; pass --columns 2-287 to leave"):
        read_table(published / "Coffee_TRAIN.txt", keep_counters=False)
