"""A file's text is what was written, in the encoding that is detected or named."""

from pathlib import Path

import pytest

from aplish.cli.files import decoded, read_text
from aplish.cli.tables.reader import read_table

CYRILLIC = ["Проба", "шум", "А", "t,°С", "образец№1", "pHсреды"]
LISTING = "∇z←double x\nz←2×x\n∇\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["", "⍴", "⍳3", "x←1", "2×3", "¯1", "+/v+1", "⎕←⌽⍉⊖⍟○*⌹⍋⍒"])
def test_short_apl_is_decoded_as_written(text, encoding, tmp_path):
    (tmp_path / "t").write_text(text, encoding)
    assert read_text(tmp_path / "t", None) == read_text(tmp_path / "t", encoding) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
@pytest.mark.parametrize("rows_above", [0, 30_000])
@pytest.mark.parametrize("word", CYRILLIC)
def test_a_name_survives_wherever_it_stands(word, rows_above, encoding):
    text = "s;1,5;2,5\n" * rows_above + f"{word};1;2\n" + "s;1,5;2,5\n" * 100
    assert decoded(text.encode(encoding), None) == text


@pytest.mark.parametrize("head", ["", "a;b\n", "Höhe;Länge\n"])
def test_a_high_minus_in_windows_1252_is_a_minus(head, tmp_path):
    (tmp_path / "t").write_bytes(f"{head}¯1.5;2\n¯3;4\n¯5E¯1;7\n".encode("cp1252"))
    assert read_table(tmp_path / "t").values.tolist() == [[-1.5, 2], [-3, 4], [-0.5, 7]]


def test_a_byte_order_mark_is_no_part_of_the_text(tmp_path):
    (tmp_path / "t").write_text("⍳3", "utf-8-sig")
    assert read_text(tmp_path / "t", "utf-8") == "⍳3"


@pytest.mark.parametrize(("word", "encoding"), [("Müller", "cp1252"), ("шум", "koi8-r")])
def test_the_option_names_the_encoding_of_a_table(word, encoding, cluster):
    Path("t.csv").write_text(f"{word},1.5,2\nb,3,4.5\nc,7,1\n", encoding)
    assert cluster("analyze", "t.csv", "--encoding", encoding, "--labels", "out.csv").status == 0
    assert word in Path("out.csv").read_text("utf-8-sig")


@pytest.mark.parametrize(
    "words",
    [
        ["translate", "f.apl"],
        ["run", "f.apl"],
        ["eval", "double 2", "-f", "f.apl"],
        ["trace", "double 2", "-f", "f.apl"],
        ["exercise", "f.apl", "double 2"],
        ["check", "f.apl", "double 2", "port.py"],
        ["lesson", "f.apl", "double 2"],
        ["verify", "f.apl"],
    ],
    ids=lambda words: words[0],
)
def test_each_command_takes_the_option(words, apl):
    Path("f.apl").write_text(LISTING, "utf-8")
    unknown, unfit = (apl(*words, "--encoding", name) for name in ("klingon", "ascii"))
    assert (unknown.status, unfit.status) == (2, 2)
    assert "not 'klingon'" in unknown.err
    assert "f.apl: this is not ascii" in unfit.err


def test_a_listing_that_is_not_unicode_is_refused_until_its_encoding_is_named(apl):
    Path("f.apl").write_text("¯2×4", "cp1252")
    assert "name another --encoding" in apl("run", "f.apl").err
    assert apl("run", "f.apl", "--encoding", "cp1252").out == "¯8\n"


def test_beside_a_table_the_option_leaves_the_listing_alone(apl):
    Path("f.apl").write_text(LISTING, "utf-8")
    Path("t.csv").write_text("Höhe\n1.5\n4\n", "cp1252")
    words = ["run", "f.apl", "double ,s", "--data", "s=t.csv", "--columns", "Höhe"]
    assert apl(*words, "--encoding", "cp1252").out == "3 8\n"
