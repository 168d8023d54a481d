"""`aplish verify`. The sessions in transcripts/ were printed by GNU APL 2.0."""

import json
import random
import re
from pathlib import Path

import pytest

from aplish.teach.transcripts import verify

from .support import DATA_NEEDED, NO, OPEN, YES, session, verdicts

DATA = Path(__file__).parent
RECORDED = sorted(DATA.glob("*.txt"))


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_what_gnu_apl_printed_is_confirmed_and_a_misprint_of_it_is_not(path):
    lines = path.read_text("utf-8").split("\n")
    claims = verify("\n".join(lines))
    assert len(claims) >= 20
    assert [claim for claim in claims if claim.verdict != YES] == []

    chance, changed = random.Random(0), set()
    for claim in claims:
        rows = claim.printed.split("\n")
        digits = [(i, m.start()) for i, row in enumerate(rows) for m in re.finditer("[0-9]", row)]
        if digits and "ERROR" not in claim.printed and claim.apl[0] != "∇":
            i, j = chance.choice(digits)
            i += next(n for n in range(claim.line, len(lines)) if lines[n].strip())
            lines[i] = lines[i][:j] + str((int(lines[i][j]) + 3) % 10) + lines[i][j + 1 :]
            changed.add(claim.line)
    again = {claim.line: claim.verdict for claim in verify("\n".join(lines))}
    assert again == {claim.line: NO if claim.line in changed else YES for claim in claims}


@pytest.mark.parametrize(
    "change",
    [
        lambda line: line + "\r",
        lambda line: line + "\n",
        lambda line: line.strip(),
        lambda line: "    " + line,
        lambda line: line.replace(" ", "\xa0"),
        lambda line: re.sub("^ {6}", "\t", line),
        lambda line: re.sub("^ {6}", "   ", line),
        lambda line: line.translate(str.maketrans("-*⍴⍳∊'", "−∗ριϵ’")),
    ],
)
def test_pasted_text(change):
    lines = (DATA / "programs.txt").read_text("utf-8").split("\n")
    assert verdicts("\ufeff" + "\n".join(map(change, lines))) == [YES] * 20


@pytest.mark.parametrize(
    ("apl", "printed", "verdict"),
    [
        ("○1", "3.14", YES),
        ("○1", "3.1415", NO),
        ("○1", "3.1416", YES),
        ("○100", "314", YES),
        ("7÷2", "4", NO),
        ("⎕PP←1 ⋄ 7÷2", "4", YES),
        ("÷2500", "0", NO),
        ("-÷2 4E9", "-.50   -2.5e-10", YES),
        ("1○○1", "0", YES),
        ("0.3-0.1+0.2", "1.110223025E¯16", OPEN),
        ("÷3", "0.33333333333333337", OPEN),
        ("2*53", "9007199254740993", NO),
        ("⌈/⍳0", "¯1.7976E308", YES),
        ("12 3", "1 23", NO),
        ("'007'", "7", NO),
        ("'abc'", "abcd", NO),
        ("2 3⍴⍳6", "1 2 3 4 5 6", NO),
        ("2 3⍴⍳6", "1 2;;3 4;;5 6", NO),
        ("⍳4", "1 2;;3 4", NO),
        ("⍳4", "1 2;;> 3 4", YES),
        ("2 4⍴⍳8", "1 2 3;;5 6 7;;;;> 4;;> 8", YES),
        ("2 9⍴⍳18", " 1  2  3  4  5  6  7;;10 11 12 13 14 15 16;;;;>  8  9;;> 17 18", YES),
        ("2 2⍴⍳4", "1;;3;;;;> 2;;> 4", YES),
        ("2 4⍴⍳8", "1 2 3;;5 6 7;;;;> 8;;> 4", NO),
        ("2 2⍴1 2 2 1", "1;;> 2;;2;;> 1", YES),
        ("⍳4", "1 2 3", NO),
        ("⍳4", "1 2 3 4 5", NO),
        ("⍳99", "1 2 3 ...", OPEN),
        ("⍳99", "1 2 4 …", NO),
        ("3 2⍴⍳6", "1 2;;3 4", OPEN),
        ("⍳4", "", OPEN),
        ("⍳0", "", YES),
        ("⍳0", "0", NO),
        ("x←5", "5", NO),
        ("+/⍳4", "10  ⍝ the sum", YES),
        ("+/⍳4", "10;;;;So the sum of 1 to 4 is 10, as ⍳ shows.", YES),
        ("+/⍳4", "10;;;;2.1 Scans", YES),
        ("+/⍳4", "10;;;;        - 17 -", YES),
        ("+/⍳4", "10;;17", NO),
        ("'DOMAIN ERROR'", "DOMAIN ERROR", YES),
        ("1÷0", "DOMAIN ERROR: Divide by zero;;> 1÷0;;       ∧", YES),
        ("1÷0", "LENGTH ERROR", NO),
        ("1÷1", "DOMAIN ERROR", NO),
        ("1 2+1 2 3", "2 4 3", NO),
        ("2 1\\1 2", "DOMAIN ERROR", YES),
        ("'ab'<'b'", "1 0", OPEN),
        ("⍳1E4", "WS FULL", OPEN),
        ("⍳1E6", "1 2 3", OPEN),
        ("¯1*0.5", "0J1", OPEN),
        ("?1", "1", OPEN),
        ("x", "VALUE ERROR", YES),
        ("f¨⍳2", "1 2", DATA_NEEDED),
        (")FNS", "f g", OPEN),
        ("(1 2)3", "┌───┬─┐;;│1 2│3│;;└───┴─┘", YES),
        ("(1 2)3", "┌─┬───┐;;│1│2 3│;;└─┴───┘", NO),
        ("(1 2)3", "+---+-+;;|1 2|3|;;+---+-+", YES),
        ("⍪(1 2)3", "┌───┐;;│1 2│;;├───┤;;│3  │;;└───┘", YES),
        ("⍪(1 2)3", "┌───┐;;│1 2│;;├───┤;;│3 │;;└───┘", YES),
        ("⍪(1 2)3", "┌───┐;;│1 2│;;├───┤;;│4 │;;└───┘", NO),
        ("⊂⊂1 2", "┌───┐;;│1 2│;;└───┘", NO),
        ("]disp (1 2)3", "┌→──┬─┐;;│1 2│3│;;└~─→┴─┘", YES),
        ("]disp 3 ⍬", "┌→┬─┐;;│3│0│;;└─┴⊖┘", YES),
        ("]display 'a'", " ;;a;;-", YES),
        ("]display 2 1 2⍴⍳4", "┌┌→──┐;;↓↓1 2│;;││   │;;││3 4│;;└└~──┘", YES),
        ("⊂⍪1 2", "┌─┐;;│1│;;│2│;;└─┘", YES),
        ("(⍪1 2)3", "┌─┬─┐;;│1│3│;;│2│ │;;└─┴─┘", YES),
        ("]display 0⍴⊂1 2", "┌⊖┐;;│0│;;└~┘", OPEN),
        ("]display ⍳0", "┌⊖┐;;│0│;;└~┘", YES),
        (
            "DISPLAY 'a'(1 2)",
            ".→--------.;;|   .→--. |;;| a |1 2| |;;| - '~--' |;;'∊--------'",
            YES,
        ),
    ],
)
def test_one_output(apl, printed, verdict):
    assert verdicts(f"> {apl};;{printed}") == [verdict]


def test_rows_are_cut_short_only_at_the_end():
    assert verdicts("> 3 2⍴⍳6;;1 2;;3 4;;> 1+1;;2") == [NO, YES]


def test_doubt_is_inherited_until_the_name_is_set_again():
    text = "> x←?6;;> f←{⍵+x};;> y←f 1;;> -y;;4;;> z←w;;> -z;;1;;> x←2;;> f 1;;3;;> -y;;3"
    claims = verify(session(text))
    assert [claim.verdict for claim in claims] == [OPEN, DATA_NEEDED, YES, OPEN]
    assert claims[0].note == "it depends on y (line 1: it is random)"


@pytest.mark.parametrize(
    "change",
    ["x←⎕TS", "x[1]←⎕TS", "(y x)←⎕TS", "⎕EX 'x'", "⍎⌽'2←x'", "x←¯1*.5", "⎕FR←1287", "⎕IO←?1",
     "∇f;;[1] x←⎕TS;;[2] ∇;;> f", "∇f;⎕RL;;[1] ⎕RL←1 ⋄ x←?9;;[2] ∇;;> f", ")COPY ws x"],
)  # fmt: skip
def test_what_could_not_be_run_never_leads_to_a_contradiction(change):
    assert verdicts(f"> x←,1;;> {change};;> +x;;2")[-1] in (OPEN, DATA_NEEDED)


@pytest.mark.parametrize(
    ("apl", "printed"),
    [("1 0 1∪1", "1 0"), ("0 1∨¯1", "¯1 1"), ("0.01|100.1", "0.01"), ("⍋1+1E¯14 0", "1 2"),
     ("∊⍳0", "0"), ("(,2)+.×1 0 1", "2"), ("1∧.=''", "0"), ("1 0 1⊥''", "0"),
     ("1 0 1⊤2 ¯1 0.5", "DOMAIN ERROR"), ("¯1⌷1 2", "DOMAIN ERROR"), ("''⍴¨1", "DOMAIN ERROR"),
     ("'abc',¨1 1⍴2", "RANK ERROR"), ("2.5!2", "0"), (",⍬⍷2 2⍴1", "0 0 0 0")],
)  # fmt: skip
def test_what_gnu_apl_answers_otherwise_is_no_misprint(apl, printed):
    assert verdicts(f"> {apl};;{printed};;> 1+1;;3", dialect="apl2") == [OPEN, NO]


def test_a_dispute_lasts_as_long_as_its_value_and_excuses_nothing_else():
    assert verdicts("> x←1 1∪2;;> ⍴x;;2;;> x←1∪2;;> ⍴x;;3") == [OPEN, NO]
    assert verdicts("> 2 2⊤¯1;;1 0") == [NO]


def test_a_runaway_stops_nothing_else():
    loops = "∇f;;[1] n←n+1;;[2] →1;;[3] ∇;;∇g;;[1] ⍳9999;;[2] →1;;[3] ∇;;"
    text = loops + "> n←0;;> f;;1;;> n;;7;;> g;;1;;> 1+1;;2"
    assert verdicts(text, seconds=0.2) == [OPEN, OPEN, OPEN, YES]


def test_the_editor():
    typed = "> ∇z←f x;;[1] z←x;;[2] z←z+1;;[3] ∇;;> ∇f;;[3] [1.5] z←z×10;;[1.6] [∆2];;[2] ∇;;"
    listed = "> ∇f[⎕]∇;;    ∇ z←f x;;[1]   z ← x;;[2]   z←z×{};;    ∇;;> f 2;;20"
    assert verdicts(typed + listed.format(10)) == [YES, YES]
    assert verdicts(typed + listed.format(11)) == [NO, YES]
    assert verdicts(listed.format(10)) == [YES]


@pytest.mark.parametrize("bad", ["∇1 2;;DEFN ERROR", "∇f x", "∇f x;;[1] x", "g←{", ":If 1", "'a"])
def test_what_is_never_closed_stops_nothing_else(bad):
    assert verdicts(f"> {bad};;> 1+1;;2;;> ∇z←h;;z←3;;∇;;> h;;4")[-2:] == [YES, NO]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("]dinput;;> f←{;;>   ⍵≤1:1;;>   ⍵×∇ ⍵-1;;> };;> f 4;;24", YES),
        ("∇r←f x;;  r←0;;  :For i :In ⍳x;;    r+←i;;  :EndFor;;∇;;> f 4;;10", YES),
        ("(1∘+)2;;3;;> 1(1∘+)2;;SYNTAX ERROR", YES),
        ("'oops'⎕SIGNAL 11;;oops;;> 'oops'⎕SIGNAL 11;;> ∧", YES),
        ("{0::0 ⋄ ⍵+k}1;;2", DATA_NEEDED),
        ("k←1;;> f←{⍵+k}¨;;> k←?9;;> f 1;;5", OPEN),
        ("⊃⍬,'';;0", YES),
        ("+/0⍴⊂1 2;;0 0", YES),
        ("⍴↑{⍵ ⍵}¨⍬;;0 2", YES),
        ("⍴(1 1⍴1)+,1;;1 1", YES),
        ("10|1+2*60;;6", OPEN),
        ("⎕FR←1287;;> ⎕FR←645;;> ÷4;;0.25", YES),
        ("{⍵+1};;{⍵+1}", YES),
        ("s←+/;;> s÷≢;;(+/)÷≢", YES),
        ("-/÷≢;;┌─────┬─┬─┐;;│┌─┬─┐│÷│≢│;;││-│/││ │ │;;│└─┴─┘│ │ │;;└─────┴─┴─┘", YES),
        ("-/÷≢;;  ┌─┼─┐;;  / ÷ ≢;;┌─┘;;-", YES),
        ("-/÷≢;;  ┌─┼─┐;;  / ÷ ≢;;┌─┘;;+", OPEN),
    ],
)
def test_dyalog(text, wanted):
    assert verdicts(f"> {text}", dialect="dyalog")[-1] == wanted


def test_the_dialect_that_is_not_named():
    first, disclosed = "> ⊃(1 2)(3 4);;1 2;;", "> ⊃(1 2)(3 4);;1 2;;3 4;;"
    end = "> 1+1;;2"
    assert verdicts(first + end) == [OPEN, YES]
    assert verdicts(first + end, dialect="apl2") == [NO, YES]
    assert verdicts(first + "> (+/÷≢)1 3;;2") == [YES, YES]
    assert verdicts(first + disclosed + end) == [NO, YES, YES]
    assert verdicts(disclosed * 2 + "> (+/÷≢)1 3;;2") == [YES, YES, OPEN]


MISJUDGED = [
    json.loads(line) for line in (DATA / "misjudged.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("case", MISJUDGED, ids=lambda case: case["name"])
def test_a_small_document_for_each_way_to_misjudge(case, apl):
    Path("t.txt").write_text(case["text"], "utf-8")
    result = apl(
        "verify", "t.txt", "--json", *["--dialect", case["dialect"]] * bool(case["dialect"])
    )
    if result.status == 2:
        assert "never" in case
        assert re.search("no output to verify|marked as APL|not of APL", result.err)
        return
    found = [claim["verdict"] for claim in json.loads(result.out)["claims"]]
    if "never" in case:
        assert case["never"] not in found
    else:
        assert found[-1] in case["last_verdict"]


def test_the_command(apl):
    Path("t.txt").write_text(session("> )CLEAR;;CLEAR WS;;> +/,s;;10;;> 1+1;;2"), "utf-8")
    assert apl("verify", "t.txt").out.endswith("1 confirmed, 1 needs-data; read as APL2\n")
    Path("s.csv").write_text("1.5,7\n2,4\n")
    result = apl("verify", "t.txt", "--data", "s=s.csv", "--json")
    assert result.status == 1
    assert json.loads(result.out)["claims"][0] == {
        "apl": "+/,s", "printed": "10", "computed": "14.5", "verdict": NO, "basis": "data",
        "note": "row 1, item 1: printed 10, computed 14.5", "line": 3, "dialect": "apl2",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no output to verify"),
        ("Only words.", "no output to verify"),
        ("```\n      1\n1\n```", "```apl"),
        ('{"cells": [', "not valid JSON"),
        ('{"cells": [1]}', "not a Jupyter notebook"),
        ('{"cells": [], "metadata": {"kernelspec": {"language": "python"}}}', "python"),
    ],
)
def test_files_with_nothing_to_verify(text, cause, apl):
    Path("t.txt").write_text(text)
    result = apl("verify", "t.txt")
    assert result.status == 2
    assert cause in result.err
