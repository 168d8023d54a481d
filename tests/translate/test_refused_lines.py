"""A line that cannot be translated fails when it is reached, and spoils nothing else."""

from pathlib import Path

import pytest

from aplish import APLError
from aplish.translate import Workspace, load, to_numpy

from ..support import loaded

# Each `f` gives 1 for 1, and reaches one refused line for 0.
FUNCTIONS = [
    "f←{⍵:1 ⋄ ⎕FMT ⍵}",
    "f←{~⍵:1J2 ⋄ 1}",
    "f←{⍵:1 ⋄ x←⎕FMT ⍵ ⋄ 5}",
    "f←{⍵:1 ⋄ x←⎕FMT ⍵.f ⋄ 5}",
    "f←{⍵:1 ⋄ ⎕NEXISTS ⍵:2 ⋄ 3}",
    "f←{0::7 ⋄ ⍵:1 ⋄ ⎕FMT ⍵}",
    "f←{g←'a'⎕R'b' ⋄ ⍵:1 ⋄ g¨⍵}",
    "f←{g←{⎕FMT ⍵} ⋄ ⍵:1 ⋄ g ⍵}",
    "f←{⍺←⊢ ⋄ ⍵:⍺⊢1 ⋄ ⎕FMT ⍵}",
    "g←{⍺←⎕TS ⋄ ⍺} ⋄ f←{⍵:1 g 0 ⋄ g 0}",
    "op←{⍵:⍺⍺ ⍵ ⋄ ⎕FMT ⍵} ⋄ f←{+op ⍵}",
    "∇z←f x\nz←1\n→x/0\n⍞←z\nz←5\n∇",
    "∇z←f x\nz←1\n→x/0\n→⍎'L',⍕x\nL0:z←5\n∇",
    "∇z←f x\n:If x\nz←1\n:ElseIf ⎕NEXISTS x\nz←2\n:Else\nz←3\n:EndIf\n∇",
    "∇z←f x\nz←1\n:If ~x\n:While ⎕DL 1\nz←2\n:EndWhile\n:EndIf\n∇",
    "∇z←f x;i\nz←1\n:If ~x\n:For i :In ⎕NL 2\nz←2\n:EndFor\n:EndIf\n∇",
    "∇z←f x\nz←1\n:If ~x\n:With x\nz←2\n:EndWith\n:EndIf\n∇",
    "∇z←f x\nz←1\n:If ~x\n:Trap 0\nz←⎕FX x\n:EndTrap\n:EndIf\n∇",
]


def translated(apl, text, *options):
    Path("f.dyalog").write_text(text, "utf-8")
    result = apl("translate", "f.dyalog", *options)
    assert result.status == 0, result.err
    return result


@pytest.mark.parametrize("text", FUNCTIONS)
def test_only_the_path_through_the_line_fails(apl, text):
    result = translated(apl, text)
    assert "note: 1 line cannot be translated" in result.err
    workspace = Workspace("dyalog")
    workspace.run(text)
    for f in (workspace["f"], loaded(result.out)["f"]):
        assert f(1) == 1
        with pytest.raises(APLError, match="NONCE ERROR"):
            f(0)
    with pytest.raises(APLError, match="NONCE ERROR"):
        load(text, dialect="dyalog")


@pytest.mark.parametrize("options", [[], ["--idiomatic"]])
@pytest.mark.parametrize("text", [text for text in FUNCTIONS if "0::" not in text])
def test_so_it_is_in_numpy(apl, text, options):
    f = loaded(translated(apl, text, "--numpy", "f 1", *options).out)["f"]
    assert f(1) == 1
    with pytest.raises(NotImplementedError, match="NONCE ERROR"):
        f(0)


def test_a_line_with_no_numpy_is_refused_unless_the_example_reaches_it(apl):
    text = "f←{⍵>0:⍵ ⋄ ≢⍕2 2⍴⍵}"
    result = translated(apl, text, "--numpy", "f 3")
    assert "note: 1 line cannot be translated to NumPy" in result.err
    assert apl("translate", "f.dyalog", "--numpy", "f 0").status == 1
    with pytest.raises(APLError, match="cannot be written in NumPy"):
        to_numpy(text, "f 3")


def test_a_second_condition_is_refused_by_itself(apl):
    text = "∇z←f x\nz←0\n:If x>0\n:OrIf ⎕NEXISTS x\nz←2\n:EndIf\n∇"
    for options in ([], ["--numpy", "f 1"]):
        f = loaded(translated(apl, text, *options).out)["f"]
        assert f(1) == 2
        with pytest.raises(ValueError, match="NONCE ERROR"):
            f(0)


def test_a_script_stops_at_the_line_and_still_shows_the_rest(apl, capsys):
    result = translated(apl, "1\ntext←⊃⎕NGET 'data.txt'\n⎕FX text\nparse¨text\n+/text")
    assert "# text←⊃⎕NGET 'data.txt'" in result.out
    assert "reduce(plus)(text)" in result.out
    assert "never set" not in result.err
    with pytest.raises(APLError, match="a file function"):
        loaded(result.out)
    assert capsys.readouterr().out == "1\n"
    run = apl("run", "f.dyalog")
    assert (run.status, run.out) == (1, "1\n")


def test_a_mistake_in_a_function_keeps_its_own_error(apl):
    translated(apl, "∇z←f x\nz←1\n→x/0\nz←(x\n∇")
    assert apl("run", "f.dyalog", "f 1").out == "1\n"
    assert apl("run", "f.dyalog", "f 0", "--json").out == '{"error": "SYNTAX ERROR"}\n'
    assert apl("run", "f.dyalog", "f (1").status == 2


def test_a_workspace_runs_none_of_an_input_that_has_such_a_line():
    workspace = Workspace()
    with pytest.raises(APLError, match="NONCE ERROR"):
        workspace.run("a←1\n⎕FX a")
    assert "a" not in workspace
