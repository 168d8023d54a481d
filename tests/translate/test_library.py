"""Folders, namespaces and their settings. `library/` is a small library in Link's layout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from aplish import APLError, to_json
from aplish.more.compare import as_lists
from aplish.translate import Workspace, evaluate, load, to_numpy, to_python

from ..support import loaded
from ..tiers import TIERS, evaluate_by

LIBRARY = Path(__file__).parent / "library"
DATA = "x←4 2⍴1.5 2 1 1 5 6.5 6 6 ⋄ y←3 3 7 7 ⋄ "
PREDICT = "(x models.Centroid.fit y) models.Centroid.predict x"


def saved(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize(
    ("example", "printed"),
    [
        (DATA + PREDICT, "3 3 7 7"),
        ("util.smooth 0 4 8 0", "4 5"),
        ("util.Rank.of 5 1 3", "3 1 2"),
        ("(⍳2),util.Rank.Top.place 5 9 3", "0 1 2"),
        ("(models.Axes.fit 3 2⍴0 0 1 0 2 0).share", "1 0"),
        ("(models.Axes.fit 2 2⍴1).share", "0 0"),  # by ⎕DIV
        ("library.util.mean ⍳4", "1.5"),
    ],
)
def test_the_library_runs(apl, example, printed):
    result = apl("run", LIBRARY, example)
    assert (result.status, result.out) == (0, f"{printed}\n")


def test_its_refused_lines_are_listed_and_fail_when_reached(apl):
    result = apl("translate", LIBRARY)
    assert result.status == 0
    assert "util/mean.aplf, line 2  0=≢⍵:'I5'⎕FMT 0" in result.err
    assert "2 lines cannot be translated" in result.err
    module = loaded(result.out)
    assert as_lists(module["util_Rank_of"]([5, 1, 3])) == [3, 1, 2]
    assert as_lists(module["util_smooth"]([0, 4, 8, 0])) == [4, 5]
    for example in ("util.mean ⍬", "models.Store"):
        assert apl("run", LIBRARY, example, "--json").out == '{"error": "NONCE ERROR"}\n'


@pytest.mark.parametrize("options", [[], ["--idiomatic"]])
def test_its_models_become_numpy(apl, options):
    result = apl("translate", LIBRARY, "--numpy", DATA + PREDICT + " ⋄ models.Axes.fit x", *options)
    module = loaded(result.out)
    points = np.random.default_rng(0).normal(size=(30, 3))
    labels = np.arange(30) % 3
    model = module["models_Centroid_fit"](points, labels)
    centres = np.array([points[labels == k].mean(axis=0) for k in range(3)])
    assert np.allclose(model.centres, centres)
    nearest = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
    assert (module["models_Centroid_predict"](model, points) == nearest).all()
    variances = np.linalg.eigvalsh(np.cov(points.T))[::-1]
    assert np.allclose(module["models_Axes_fit"](points).share, variances / variances.sum())


def test_check_and_lesson_take_it(apl, tmp_path):
    right = "def of(v):\n    return v.argsort(kind='stable').argsort() + 1"
    saved(tmp_path, {"right.py": right, "wrong.py": right.removesuffix(" + 1")})
    assert apl("check", LIBRARY, "util.Rank.of 1.5 4 2", "right.py").status == 0
    assert apl("check", LIBRARY, "util.Rank.of 1.5 4 2", "wrong.py").status == 1
    assert apl("lesson", LIBRARY, DATA + PREDICT).status == 0
    assert "the field `centres` of `m` is given" in Path("lesson.html").read_text("utf-8")


def test_the_python_functions_take_a_path_and_raise_at_once(tmp_path):
    for function in (load, to_python, evaluate, lambda path: to_numpy(path, "util.smooth ⍳4")):
        with pytest.raises(APLError, match="NONCE ERROR"):
            function(LIBRARY)
    whole = Path(shutil.copytree(LIBRARY, tmp_path / "whole", ignore=shutil.ignore_patterns("*c")))
    saved(whole, {"util/mean.aplf": "mean←+⌿÷≢"})
    library = load(whole)
    assert dir(library) == ["models", "util"]
    assert as_lists(library.util.Rank.Top.place([5, 9, 3])) == 2
    library.util.kernel = [1, 0, 0]
    assert as_lists(library.util.smooth([7, 8, 9])) == [7]


def test_an_input_is_never_overwritten(apl, tmp_path):
    saved(tmp_path, {"lib/f.aplf": "f←{⍵}"})
    assert apl("translate", "lib", "-o", "lib/f.aplf").status == 2
    assert (tmp_path / "lib/f.aplf").read_text("utf-8") == "f←{⍵}"


@pytest.mark.parametrize(
    ("setting", "value", "body", "printed"),
    [("⎕IO", 0, "⍳⍵", "0 1"), ("⎕DIV", 1, "⍵÷0", "0"), ("⎕ML", 3, "↑⍵ 5", "2")],
)
@pytest.mark.parametrize("given", ["lib", "lib/a", "lib/a/f.aplf"])
def test_a_setting_reaches_all_below_it(apl, tmp_path, setting, value, body, printed, given):
    saved(tmp_path, {f"lib/{setting}.apla": f"{value}\r\n", "lib/a/f.aplf": f"{{{body}}}"})
    assert apl("run", given, "f 2").out == f"{printed}\n"


def test_the_names_of_files_are_read_alike_in_an_ascii_locale(tmp_path):
    files = {"⎕IO.apla": "0", "a/⎕DIV.apla": "1", "a/⎕WX.apla": "3", "a/f.aplf": "{∆⍳⍵÷0}"}
    saved(tmp_path, files | {"a/∆.apla": "7 0"})
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "aplish", "run", tmp_path, "f 2"]
    assert subprocess.check_output(command, env=os.environ | locale, text=True) == "1\n"


def test_an_empty_setting_is_named(apl, tmp_path):
    saved(tmp_path, {"lib/⎕IO.apla": "", "lib/f.aplf": "{⍳⍵}"})
    result = apl("run", "lib", "f 2")
    assert result.status == 2
    assert "⎕IO.apla must hold one number" in result.err


@pytest.mark.parametrize(("name", "text"), [("g.aplf", "g←'F5.1'∘⎕FMT"), ("g.apla", "()")])
def test_an_odd_file_fails_only_if_it_is_used(apl, tmp_path, name, text):
    saved(tmp_path, {f"lib/{name}": text, "lib/f.aplf": "f←{⍵+1}"})
    assert apl("run", "lib", "f 1").out == "2\n"
    assert apl("run", "lib", "1,g 1").status == 1


def test_an_array_in_notation_fails_only_if_it_is_used(apl, tmp_path):
    saved(
        tmp_path, {"lib/m.apla": "[\n1 2\n3 4\n]", "lib/Big-1.apla": "'a' 5", "lib/.x/y.apl": "("}
    )
    assert apl("run", "lib", "2⊃Big").out == "5\n"
    assert "NONCE ERROR: array notation" in apl("run", "lib", "m").err.splitlines()[-3]


@pytest.mark.parametrize("name", ["mean", "Stats.mean", "#.Stats.mean", "lib.Stats.mean"])
def test_the_name_of_a_lone_namespace_may_be_left_out(apl, tmp_path, name):
    saved(tmp_path, {"lib/Stats.apln": namespace("Stats", "mean←+/÷≢")})
    assert apl("run", "lib", f"{name} 1 2").out == "1.5\n"
    assert load(tmp_path / "lib").Stats.mean([1, 3]) == 2


def test_a_file_runs_after_those_that_it_needs(tmp_path):
    files = {
        "a.apln": namespace("a", "table←#.scaled 1 3"),
        "avg.aplf": "avg←z.sum÷≢",
        "scaled.aplf": "scaled←{⍵÷avg ⍵}",
        "z/sum.aplf": "sum←+/",
    }
    assert as_lists(load(saved(tmp_path, files)).a.table) == [0.5, 1.5]


def test_an_exercise_shows_only_the_files_that_it_needs(apl):
    starter = apl("exercise", LIBRARY, "util.smooth 1.5 4 2 8").out
    assert "# ⍝ util/smooth.aplf\n# ∇z←smooth v;i" in starter
    assert "def smooth(v):" in starter
    assert "Centroid" not in starter


@pytest.mark.parametrize(
    "lines", ["g←##.other.f¨", "m←[\n1 2\n]", "v←(\n1\n)", ":Using System", "##⍎'f'", ":Include B"]
)
def test_a_script_with_an_odd_line_is_still_translated(apl, tmp_path, lines):
    saved(tmp_path, {"A.apln": namespace("A", "f←{⍵+1}", lines)})
    result = apl("translate", "A.apln")
    assert result.status == 0
    assert "def f(omega)" in result.out
    assert apl("run", "A.apln", "g 1", "--json").out == '{"error": "NONCE ERROR"}\n'


def test_one_tacit_function_is_translated_without_those_that_it_uses(apl, tmp_path):
    saved(tmp_path, {"gmean.aplf": "gmean←mean under⍟"})
    result = apl("translate", "gmean.aplf")
    assert result.status == 0
    assert "gmean.aplf, line 1 is outside functions" in result.err


def test_an_old_file_of_one_function(apl, tmp_path):
    saved(tmp_path, {"lib/twice.dyalog": " z←twice x\r\n z←2×x", "lib/k.dyalog": "k←3\nj←k"})
    assert apl("run", "lib", "twice j").out == "6\n"


def test_a_fault_names_its_file(apl, tmp_path):
    saved(tmp_path, {"lib/a.aplf": "a←{⍵}", "lib/b/c.apln": "\n\nf←{", "none/x.txt": ""})
    assert "b/c.apln, line 3  f←{" in apl("translate", "lib").err
    saved(tmp_path, {"lib/b/c.apln": ":Namespace c"})
    assert "b/c.apln, line 1  :Namespace c" in apl("translate", "lib").err
    assert "has no file of APL" in apl("translate", "none").err


def namespace(name, *lines):
    return "\n".join([f":Namespace {name}", *lines, ":EndNamespace", ""])


ZERO = namespace(
    "Z", "⎕IO←0", "v←⍳2", "f←{⍳⍵}", "t←⍳∘≢", "∇z←g n\nz←⍳n\n∇", "op←{(⍺⍺ ⍵),⍳⍵}",
    "out←{#.O.f ⍵}", "back←{#.O.n,⍳1}",
)  # fmt: skip
ONE = namespace(
    "O", "v←⍳2", "f←{⍳⍵}", "low←{⎕IO←0 ⋄ (h ⍵),f ⍵}", "h←{f ⍵}", "in←{f #.Z.op ⍵}",
    "∇z←n\nz←⍳1\n∇", "lower←{⎕IO←0 ⋄ n}",
)  # fmt: skip
BACK = namespace("C", "h←{##.g ⍵}", "op←{⍺⍺ ⍵}")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (ZERO + ONE + "Z.v,O.v,⍳1", [0, 1, 1, 2, 1]),
        (ZERO + ONE + "(Z.f 1),(Z.t 5),(Z.g 1),Z.out 1", [0, 0, 0, 1]),
        (ZERO + ONE + "(O.low 1),(O.h 1),O.in 1", [0, 0, 1, 1, 0]),
        (ZERO + ONE + "(⍳Z.op 1),(O.f Z.op 1),(⍳∘⊢)Z.op 1", [1, 0] * 3),
        (ZERO + ONE + "k←{⎕ML←1 ⋄ ⎕IO←0 ⋄ ({⍳⍵}⍵),⍳Z.op ⍵}\nk 1", [0, 0, 0]),
        (ZERO + ONE + "∇z←k n;⎕IO\n⎕IO←0\nz←{⍳⍵}Z.op n\n∇\n(k 1),⍳1", [0, 0, 1]),
        (namespace("A", "⎕IO←0", "∇z←f n", "⎕IO←0", "z←⍳n", "∇") + "(⍳1),A.f 1", [1, 0]),
        (ZERO + "∇z←k n\ng←{⎕IO←0 ⋄ ⍳⍵}\nz←(g n),⍳n\n∇\nk Z.op 1", [0, 1, 0]),
        (BACK + "g←{⎕IO←1 ⋄ ⍳⍵}\nk←{⎕IO←0 ⋄ (⍳⍵),C.h ⍵}\nk 1", [0, 1]),
        (BACK + "g←{⍳⍵}\n{⎕IO←0 ⋄ g ⍵}1", [0]),
        (ONE + BACK + "{⎕IO←0 ⋄ O.f ⍵}1", [1]),
        (BACK + "g←{⍳⍵}\nzero←{⎕IO←0 ⋄ ⍺⍺ ⍵}\n(g 1),g zero 1", [1, 0]),
        (BACK + "d←{⍺÷⍵}\nsafe←{⎕DIV←1 ⋄ ⍺ ⍺⍺ ⍵}\n(0 d 0),0 d safe 0", [1, 0]),
        (BACK + "k←{⍵=0:⍳1 ⋄ ⎕IO←0 ⋄ ∇ ⍵-1}\n(k 0),k 1", [1, 0]),
        (BACK + "∇z←k n;⎕IO\nz←⍳1\n→n↓0\n⎕IO←0\nz←z,k 0\n∇\nk 1", [1, 0]),
        ("g←{⍳⍵}\n" + ZERO + "a←(g 1),Z.f 1\n⎕IO←0\na,g 1", [1, 0, 0]),
        (ONE + ":If 1\na←O.f 1\n:EndIf\n⎕IO←0\na,(O.f 1),⍳1", [1, 1, 0]),
        (ZERO + ONE + "1 Z.op 1", [1, 1, 0]),
        (ZERO + ONE + "(Z.back 0),O.lower 0", [1, 0, 0]),
        (ZERO + ONE + "(⎕NC'Z'),⎕NC'Y'", [9, 0]),
        (ZERO + ONE + "⎕IO←0\n(O.f 1),⍳1", [1, 0]),
        (ZERO + "(Z.f 1),⍳1", [0, 1]),
        (ZERO + "(f 1),⍳1", [0, 0]),
        (namespace("A", "⎕ML←3", "f←{↑⍵}") + namespace("B", "f←{⍴↑⍵}") + "(A.f,B.f)⊂,7", [7, 1]),
        (namespace("A", "(⎕IO ⎕ML)←0 1", namespace("B", "f←{⍳⍵}")) + "(A.B.f 1),⍳1", [0, 1]),
        (namespace("A", "x←1", "f←{x+⍵}") + "x←5\nx,A.x,A.f 1", [5, 1, 2]),
        (namespace("A", "n←0") + namespace("B", "f←{#.A.n←n←⍵ ⋄ n+1}") + "A.n,B.f 3", [3, 4]),
        (namespace("A", "k←1", "f←{k}") + namespace("B", "∇z←g k", "z←#.A.f 0", "∇") + "B.g 2", 1),
        (namespace("A", "∇z←f k", "z←g 0", "∇", "g←{k}") + namespace("B") + "A.f 2", 2),
        (namespace("A", "∇z←{a}f b", "z←⎕NC'a'", "∇") + namespace("B") + "(A.f 0),0 A.f 0", [0, 2]),
        (namespace("A", "p←+", "f←{⍵p.×⍵}") + namespace("B", "t←×") + "2+.#.B.t A.f 2 3", 26),
        (namespace("A", "f←{B←⎕NS⍬ ⋄ B.x←⍵ ⋄ B.x}", namespace("B", "x←1")) + "A.B.x,A.f 2", [1, 2]),
    ],
)  # fmt: skip
def test_namespaces_keep_their_names_and_settings_apart(text, wanted):
    for tier in TIERS:
        assert as_lists(evaluate_by(tier, text)) == wanted
    *listing, last = text.splitlines()
    assert as_lists(loaded(to_python("\n".join([*listing, f"result←{last}"])))["result"]) == wanted


def test_a_function_shows_values_with_the_precision_of_its_namespace(capsys):
    Workspace().run(namespace("P", "⎕PP←3", "∇show x", "x", "∇") + namespace("Q") + "P.show÷3")
    assert capsys.readouterr().out == "0.333\n"


def test_a_later_input_leaves_the_namespaces_their_settings():
    workspace = Workspace()
    workspace.run(ONE + namespace("P"))
    assert as_lists(workspace.evaluate("O.f 1")) == [1]
    workspace.run("⎕IO←0")
    assert as_lists(workspace.evaluate("(O.f 1),⍳1")) == [1, 0]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("x←1 A", "not followed by a dot"),
        ("A.(f 1)", "not followed by a dot"),
        ("A.⎕IO←0", "not followed by a dot"),
        ("L←A\nL←B", "not followed by a dot"),
        (":If 1\nL←A\n:EndIf", "not followed by a dot"),
        ("⎕IO←A.f 0", "computed"),
        ("⎕CS 'A'", "⎕CS"),
        ("∇f;A\nA←⎕NS''\nA.k←1\n∇", "hides the namespace A"),
        ("∇f\n⎕IO←0\n∇", "not local"),
        (namespace("C", "op←{⍺⍺⍳⍵}", "g←{⎕IO←0 ⋄ ⊢op ⍵}") + "⊢C.op 1", "under a local ⎕IO"),
        (BACK + "g←{⍳⍵}\nk←{⎕IO←0 ⋄ C.h ⍵}", "comes back to a namespace with a local ⎕IO"),
        (BACK + "g←{⍵÷⍵}\nj←{C.h ⍵}\n∇z←k n;⎕DIV\n⎕DIV←1\nz←j n\n∇", "with a local ⎕DIV"),
        (BACK + "k←{a←⍳C.op ⍵ ⋄ ⎕IO←0 ⋄ a,⍳⍵}", "where ⎕IO varies"),
        (BACK + "{⎕IO←0 ⋄ ({⍳⍵}⍵),⍳C.op ⍵}1", "where ⎕IO varies"),
        (namespace("C", "f←{⍳⍵}", "op←{⎕IO←0 ⋄ ⍺⍺ ⍵}") + "C.f C.op 1", "beside its functions"),
        ("g←{⍳⍵}\n" + namespace("C", "a←#.g 3") + "⎕IO←0", "after its first calls"),
        (":If 0\n⎕IO←0\n:EndIf", "may be skipped"),
        (BACK + "j←⍳C.op\nk←{⎕IO←0 ⋄ j ⍵}", "where ⎕IO varies"),
    ],
)
def test_other_uses_of_a_namespace_are_refused(lines, reason):
    with pytest.raises(APLError, match=f"NONCE ERROR: .*{reason}"):
        to_python(namespace("A", "f←{⍵}") + namespace("B") + lines)


@pytest.mark.parametrize(
    "outside",
    [
        "k←7",
        "(k j)←7 8",
        "#.k←7",
        ":For k :In 7\n:EndFor",
        "∇z←g k\nz←A.f 1\n∇\n:If 6≠g 7\n÷0\n:End",
    ],
)
def test_lines_that_name_the_namespace_have_names_of_their_own(outside):
    assert evaluate(namespace("A", "k←5", "f←{k+⍵}") + f"{outside}\nA.f 1") == 6


def test_a_local_hides_the_name_of_the_folder(apl, tmp_path):
    saved(tmp_path, {"m/w.apla": "1", "m/f.aplf": "f←{x m←⍵ ⋄ m.w}"})
    assert apl("run", "m", "r←⎕NS'' ⋄ r.w←2 ⋄ f 0 r").out == "2\n"


def test_a_folder_runs_a_copied_file_once(apl, tmp_path):
    saved(tmp_path, {"lib/a.apl": ")COPY b\nk", "lib/b.apl": "⎕←k←1"})
    assert apl("run", "lib").out == "1\n1\n"


def test_copy_includes_a_file_once_in_each_chain(apl, tmp_path):
    files = {
        "a/main.apl": "k←1\n)COPY tools\nk+double 3\n)copy in/more.apl\nm\n÷0",
        "a/tools.apl": "k←2\n)COPY main\ndouble←{2×⍵}\n)OFF\n(",
        "a/in/more.apl": "m←9",
    }
    result = apl("run", saved(tmp_path, files) / "a/main.apl")
    assert result.out == "8\n9\n"
    assert "line 6  ÷0" in result.err


@pytest.mark.parametrize("command", [")COPY ../secret", ")COPY missing", ")COPY tools k"])
def test_any_other_copy_is_refused(apl, tmp_path, command):
    saved(tmp_path, {"a/main.apl": f"{command}\n1", "a/tools.apl": "k←2", "secret.apl": "s←42"})
    result = apl("run", "a/main.apl")
    assert (result.status, result.out) == (1, "")
    assert "NONCE ERROR: a )COPY" in result.err


def test_a_dump_of_gnu_apl():
    workspace = load(Path(__file__).parent / "dumped.apl")
    assert as_lists(workspace.m) == [[1, 2, 3], [4, 5, 6]]
    assert to_json(workspace.n) == to_json(evaluate("(1 2)('ab' (3 4)) 5"))
    assert as_lists(workspace.places("xy")) == [0, 1]
