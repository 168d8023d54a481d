"""Choosing the dialect, reading whole files, and the Python that is written for Dyalog's forms."""

import contextvars
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aplish import APLError, plus, quad, reduce, reshape, take, to_json
from aplish.teach.transcripts import CONFIRMED, CONTRADICTED, verify
from aplish.translate import Workspace, evaluate, load, to_python
from aplish.translate.program import Program
from tests.support import outcome, value_of


@pytest.mark.parametrize(
    "source",
    ["(+/÷≢)1 2", "{⍵:1 ⋄ 0}1", "2{⍺⍺+⍵}3", "f←+/", "a b←1 2", "a←1 ⋄ a+←1", "↓2 2⍴1", "⍸1 0",
     "⎕ML←3", "⎕A", "1⍨2", "f←{\n⍵\n}", "∇{z}←f x\n∇", "∇f x\n:If x\n:EndIf\n∇",
     ":Namespace A\n:EndNamespace", "#!/usr/bin/dyalogscript\n1"],
)  # fmt: skip
def test_what_only_dyalog_reads_is_dyalog(source):
    assert to_python(source).startswith('"""Translated from Dyalog APL')
    if source[0] != "#":
        with pytest.raises(APLError, match="Dyalog's, and this is read as APL2"):
            to_python(source, dialect="apl2")


@pytest.mark.parametrize(
    ("source", "pointed_out"),
    [("⊃⌽'last'", "⊃"), ("1+↑1 2", "↑"), ("1 0⊂'ab'", "⊂"), ("≡1(2 3)", "≡"), ("1 2+.,3", "inner"),
     ("v←1 2 ⋄ 3 v[1]", "brackets"), ("⊣1", "⊣"), ("↑≡1", "↑")],
)  # fmt: skip
def test_plain_apl2_stays_apl2_with_one_note(source, pointed_out):
    program = Program.of(source)
    assert program.dialect.name == "apl2"
    assert [pointed_out in note for note in program.notes] == [True]
    assert Program.of(source, dialect="apl2").notes == []


@pytest.mark.parametrize("source", ["2↑⊂1 2", "1⊃1 2+.×3", "{⍵×2}¨1 2", "{t×t←⍵}3", "'↑⊃'"])
def test_nothing_is_said_if_the_choice_does_not_matter(source):
    assert Program.of(source).notes == []
    assert value_of(source) == outcome(evaluate, source, dialect="dyalog")


@pytest.mark.parametrize(
    "source", ["{⊃⌽⍵}'last'", "{⍵,.×⍵}1 2", "f←{⍵}\n↑1 2", "n←0 ⋄ x←{n←⍵}1 ⋄ n", '"a",(⊢,⊢)1']
)
def test_other_text_is_refused_until_the_dialect_is_named(source):
    assert value_of(source) == {"error": "DIALECT ERROR"}


def test_a_mark_of_gnu_apl_settles_it():
    assert value_of("#!/usr/bin/apl --script\n{↑⍵}4 5") == value_of('{↑⍵}4,"a"') == 4


def test_the_inputs_of_a_workspace_agree():
    workspace = Workspace()
    workspace.run("f←{⍵,⍵}")
    assert int(workspace.evaluate("(⊃f)4 5")) == int(workspace.evaluate("⊃4 5")) == 4
    workspace = Workspace()
    workspace.run("x←↑4 5")
    with pytest.raises(APLError, match="this is Dyalog, but ↑ was APL2"):
        workspace.run("f←+/")


def test_a_workspace_keeps_dyalogs_definitions():
    workspace = Workspace("dyalog")
    for text in ["f←{g ⍵}", "n←1", "g←n+⊢", "n←5", "op←{⍺⍺ ⍺⍺ ⍵}", "h←{↑⍵}", "⎕ML←2"]:
        workspace.run(text)
    assert [int(workspace.evaluate(text)) for text in ("f 1", "f op 1", "h 7 8")] == [2, 3, 7]
    workspace.run("g←-")
    assert int(workspace.evaluate("f 1")) == -1
    assert sorted(workspace) == ["f", "g", "h", "n", "op"]


def test_dyalogs_tolerance_stays_in_its_workspace():
    assert int(load("near←{⍵=1}", dialect="dyalog").near(1 + 5e-14)) == 0
    assert float(quad.CT) == 1e-13


def test_dyalogs_rules_stay_with_its_functions():
    source, nothing, one = "total←+/ ⋄ add←{⍺+⍵}", take(0, [[1, 2]]), reshape([1, 1], 1)
    exec(to_python(source, dialect="dyalog"), imported := {})
    for names in (imported, vars(load(source, dialect="dyalog"))):
        with ThreadPoolExecutor() as pool:
            assert pool.submit(names["total"], nothing).result().depth == 2
            assert pool.submit(names["add"], one, [1]).result().shape == (1, 1)
    assert reduce(plus)(nothing).depth == 0
    assert plus(one, [1]).shape == evaluate("a+,1", a=one, dialect="apl2").shape == (1,)
    assert int(evaluate("(1+2*53)-2*53", dialect="apl2")) == 1


@pytest.mark.parametrize("definition", ["g←-", "g←{-⍵}", "∇z←g y\nz←-y\n∇"])
def test_a_name_changes_between_array_and_function(definition):
    workspace = Workspace("dyalog")
    for text in ("g←1", "f←{g ⍵}", "h←f⍣1", "k←{g ⍵}⍣1", definition):
        workspace.run(text)
    assert [int(workspace.evaluate(f"{name} 2")) for name in "fhk"] == [-2] * 3
    workspace["g"] = 1
    assert [workspace.evaluate(f"{name} 2").shape for name in "fhk"] == [(2,)] * 3


@pytest.mark.parametrize(
    ("apl", "right", "wrong"),
    [("⍴(1 1⍴1)+,1", "1 1", "1"), ("⍴↑{⍵ ⍵}¨⍬", "0 2", "0"), ("≡+/0⍴⊂1 2", "2", "0"),
     ("' '≡⊃⍬,''", "0", "1"), ("⎕CT←0 ⋄ 2|1+2*53", "0", "1")],
)  # fmt: skip
def test_a_transcript_is_held_to_dyalogs_corners(apl, right, wrong):
    for printed, verdict in ((right, CONFIRMED), (wrong, CONTRADICTED)):
        assert verify(f"      {apl}\n{printed}\n", dialect="dyalog")[-1].verdict == verdict


def test_a_dfn_loops_by_a_tail_call():
    assert value_of("{⍺←0 ⋄ ⍵=0:⍺ ⋄ (⍺+1)∇⍵-1}25000") == 25000


GNU_FILE = r"""#!/usr/local/bin/apl --script --
# marks
)CLEAR
⎕PW←200
∇z←(f all) v;i
 z←⍬ ◊ i←0
 ⍎(i=⍴v)/'→0'
 z←z,⊂f (i←i+1)⊃v
 →⎕LC-2
∇
∇z←grade n
 ⎕ES (n<0)/"negative mark"
 →(a b c)[1++/n≥50 80]
a:z←"fail" ◊ →0
b:z←"pass" ◊ →0
c:z←"A"
∇
∇z←ask
 z←⍞
 z←⍎z
∇
∊grade all 10 60 90
⊣grade 4
(⍴"a"),⎕UCS "\t\"\\"
"""


def test_a_whole_gnu_file(apl, tmp_path):
    (tmp_path / "g.apl").write_text(GNU_FILE + ")OFF\nnot APL (", "utf-8")
    ran = apl("run", "g.apl")
    assert (ran.status, ran.out) == (0, "failpassA\n1 9 34 92\n")
    assert ran.err.count("1 line cannot be translated") == 1
    assert "ERROR: negative mark" in apl("run", "g.apl", "grade ¯1").err
    assert apl("run", "g.apl", "ask").status == 1
    python = apl("translate", "g.apl").out
    assert "while 1 <= line" not in python
    names = {}
    contextvars.copy_context().run(exec, python, names)
    with pytest.raises(APLError, match="⍞"):
        names["ask"]()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("last.aplf", "z←last v\r\n⍝ The last item\r\nz←⊃⌽v\r\n"),
        ("last.aplf", "\ufeff {z}←last v;t\n z←⎕←⊃⌽v"),
        ("last.aplf", " last←{\n     ⊃⌽⍵\n }\n"),
        ("last.aplf", "{⊃⌽⍵}"),
        ("last.aplf", "last←⊃⌽"),
        ("last.apls", "last←⊃⌽\n⎕OFF\nnot APL ("),
        ("last.apln", ":Namespace N\nend←⊃⌽\nlast←{#.N.end ⍵}\n:EndNamespace"),
        ("last.dyalog", "∇z←last v\nz←⊃⌽v\n∇"),
        ("last.apln", ":Namespace Ends\n∇z←last v\nz←⊃⌽v\n∇\n:EndNamespace"),
    ],
)
def test_dyalogs_files(apl, tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert apl("run", name, "last 7 8 9").out == "9\n"


def test_an_operators_file(apl, tmp_path):
    (tmp_path / "twice.aplo").write_text("z←(f twice)x\nz←f f x\n", "utf-8")
    assert apl("run", "twice.aplo", "⊃twice(1 2)3").out == "1\n"


@pytest.mark.parametrize("refused", ["'a'⎕R'b'", "(⎕FX¨⍕)", "⎕FX¨last", "⎕FX⍤1"])
def test_a_refused_train_fails_only_if_it_is_called(apl, tmp_path, refused):
    (tmp_path / "f.dyalog").write_text(f"last←⊃⌽\nf←{refused}\n", "utf-8")
    assert apl("run", "f.dyalog", "last 8 9").out == "9\n"
    assert apl("run", "f.dyalog", "f 8 9").status == 1


def test_a_namespace_is_known_to_later_inputs():
    workspace = Workspace("dyalog")
    workspace.run(":Namespace Stats\nmean←+/÷≢\n:EndNamespace")
    assert to_json(workspace.evaluate("Stats.mean 1 3")) == 2


def test_an_error_that_dyalog_might_not_give_says_so(apl):
    assert "Dyalog's ⍋" in apl("eval", "{⍋⍵}'ab' 'c'").err
    assert "Dyalog" not in apl("eval", "--dialect", "apl2", "{⍋⍵}'ab' 'c'").err
    assert "Dyalog" not in apl("eval", "{1 2+⍵}⍳3").err


def test_what_cannot_be_translated_is_never_trapped():
    workspace = Workspace("dyalog")
    assert outcome(workspace.evaluate, "f←{⍎⍵} ⋄ {0::0 ⋄ f ⍵}'1+1'") == {"error": "NONCE ERROR"}


def code_of(source):
    """The module's statements, without its imports, settings and comments."""
    rows = to_python(source, dialect="dyalog").partition("starts\n")[2].splitlines()
    return "\n".join(filter(str.strip, (row.partition("# ")[0].rstrip() for row in rows)))


@pytest.mark.parametrize(
    ("source", "python"),
    [
        ("x←(+/÷≢)v", "x = reduce(plus)(v) / tally(v)"),
        ("x←{⍵×⍵}a+b", "t1 = a + b\nx = t1 * t1"),
        ("x←(⊂∘⍋⌷⊢)v", "x = index_cells(enclose(grade_up_total(v)), v)"),
        ("x←(⊢,2∘-)v", "x = catenate(v, 2 - v)"),
        ("∇p x\n∇\np 1", "@function\ndef p(x):\n    pass\np(1)"),
        ("x←a,b,c,d", "x = joined(a, b, c, d)"),
        ("x←2÷⍨a", "x = a / 2"),
        ("a+←1", "a = a + 1"),
        ("s←+/ ⋄ x←s v", "s = as_dyalog(reduce(plus))\nx = s(v)"),
        ("f←-", "f = as_dyalog(ambivalent(negative, minus))"),
        (
            "f←{⍵<0:0 ⋄ ⍵}",
            "@function\ndef f(omega):\n    if omega < 0:\n        return 0\n    return omega",
        ),
        (
            "op←{⍺⍺ ⍵}",
            "def op(f):\n    @function\n    def derived(omega):\n        return f(omega)\n"
            "    return derived",
        ),
        (
            ":For i :In v ⋄ :If i>0 ⋄ :AndIf i<9 ⋄ :Leave ⋄ :ElseIf i ⋄ n←i ⋄ :End ⋄ :End",
            "for i in v.items():\n    if i > 0 and i < 9:\n        break\n"
            "    elif truth(i):\n        n = i",
        ),
    ],
)
def test_the_python_is_what_a_teacher_would_write(source, python):
    assert code_of(source) == python


def test_long_lines_are_broken():
    numbers = " ".join(map(str, range(90)))
    source = f"x←{numbers} 'a, (b'\ny←{'⌽⍉⊖' * 12}x,{','.join(['(⍕≢x)'] * 20)}"
    assert max(map(len, code_of(source).splitlines())) <= 120
    names = {}
    exec(to_python(source), names)
    assert to_json(names["y"]) == value_of(source)


@pytest.mark.parametrize("life", ["{↑1 ⍵∨.∧3 4=+/,¯1 0 1∘.⊖¯1 0 1∘.⌽⊂⍵}", "({≢⍸⍵}⌺3 3∊¨3+0,¨⊢)"])
def test_life_runs_and_traces(apl, life):
    turned = f"(⍉b)≡{life}b←5 5⍴(⍳25)∊12 13 14"
    assert apl("eval", "--dialect", "dyalog", turned).out == "1\n"
    assert apl("trace", "--dialect", "dyalog", turned).out.endswith("Result\n1\n")


def test_the_tracer_shows_guards_and_the_parts_of_a_train(apl):
    out = apl("trace", "{⍵>0:(+/÷≢)⍵ ⋄ 0}2").out
    assert "Condition: omega > 0" in out
    assert "it holds" in out
    assert "Tally: tally(omega)" in out


PIECES = [
    *"(){}[];←←→⋄:⍵⍺∇¨⍨∘.⍤/+-⊢⍎⍬\n", "⍺⍺", "⍵⍵", "∇∇", " a ", " f ", " 1 ", "'a'", ":If ",
    ":Else", ":End", ":For ", ":In ", "::", ":Trap ", ":Case ", ":Select ", ":Until ", ":Repeat",
    "⎕ML", "L:",
]  # fmt: skip
soup = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@given(st.sampled_from(["%s", "f←{%s}", "∇z←f x\n%s\n∇"]), soup)
def test_any_dyalog_gives_python_that_compiles_or_an_apl_error(template, text):
    try:
        python = to_python(template % text, dialect="dyalog")
    except APLError as error:
        assert error.where
    else:
        compile(python, "<test>", "exec")


def more_arrays(inner):
    def functions(f):
        forms = ["({0}{1}{2})", "({0}{1})", "(({3}){0}{1})", "{0}¨", "({0}op)", "{{a+←1 ⋄ {0}⍵}}"]
        forms += ["{{⍺←⊢ ⋄ a←{3} ⋄ ⍺{0}⍵+a}}", "{{0::a ⋄ a←1 ⋄ {0}÷⍵}}", "(({3})∘+)"]
        return st.builds(str.format, st.sampled_from(forms), f, f, f, inner)

    f = st.recursive(st.sampled_from("+-×,⊢"), functions, max_leaves=3)
    forms = ["{0}{1}", "({1}){0}{2}", "({1}),({2}),a", "a←{1}", "a×←{1}", "a b←{1}"]
    return st.builds(str.format, st.sampled_from(forms), f, inner, inner)


@given(st.recursive(st.sampled_from(["a", "b", "0", "1 2"]), more_arrays, max_leaves=4))
def test_the_module_gives_what_the_runner_does(expression):
    source = f"a←2 ⋄ b←3 ⋄ op←{{⍺←⊢ ⋄ (⍺⍺ ⍵),⍺ ⍺⍺ ⍵}}\nx←{expression}\nx←x a b"

    def by_the_module():
        contextvars.copy_context().run(exec, to_python(source), names := {})
        return names["x"]

    ran, imported = value_of(source), outcome(by_the_module)
    assert ran == imported or ("error" in ran and "error" in imported)


def test_published_phrases_translate(outside):
    lines = (outside / "phrases.jsonl").read_text("utf-8").splitlines()
    refused = []
    for phrase in (json.loads(line)["apl"] for line in lines):
        try:
            compile(to_python(phrase, dialect="dyalog"), "<test>", "exec")
        except APLError:
            refused.append(phrase)
    assert len(refused) <= len(lines) // 100, refused


def test_published_notebooks_are_confirmed(outside):
    texts = [path.read_text("utf-8") for path in (outside / "notebooks").glob("*.ipynb")]
    verdicts = [claim.verdict for text in texts for claim in verify(text)]
    assert CONTRADICTED not in verdicts
    assert verdicts.count(CONFIRMED) >= 0.95 * len(verdicts) > 0
