"""The translator: its text, what it takes, what it refuses and what it points out."""

import ast
import json
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.study.listings import function_lines, listing
from aplish import APLError, quad, to_json
from aplish.teach.phrasebook import python_for
from aplish.translate import evaluate, load, to_python
from aplish.translate.dialects.apl2 import APL2
from aplish.translate.lower import branches
from aplish.translate.lower.jumps_to_loops import Unstructured
from aplish.translate.program import Program
from aplish.translate.review import review
from tests.support import recorded, value_of


@pytest.mark.parametrize(
    ("apl", "python"),
    [
        ("a×b+c", "a * (b + c)"),
        ("(a×b)+c", "a * b + c"),
        ("((a))-(b-c)", "a - (b - c)"),
        ("a*b*c", "a ** b ** c"),
        ("(a*b)*c", "(a ** b) ** c"),
        ("¯2*a", "(-2) ** a"),
        ("a<b<c", "a < (b < c)"),
        ("~a=b", "~(a == b)"),
        ("1+2", "array(1) + 2"),
        ("m[;i]", "m[:, i]"),
        ("+/[1]m", "reduce(plus, axis=1)(m)"),
    ],
)
def test_only_the_parentheses_that_are_needed(apl, python):
    assert python_for(apl) == python


PROGRAMS = recorded("programs") + recorded("more_programs")


def test_only_the_imports_that_are_needed():
    for case in PROGRAMS:
        nodes = list(ast.walk(ast.parse(to_python(case["setup"] + "\n" + case["apl"]))))
        imported = {n.asname or n.name for n in nodes if isinstance(n, ast.alias)}
        assert imported <= {n.id for n in nodes if isinstance(n, ast.Name)}, case["topic"]


def test_dispatch_is_the_last_resort():
    assert {c["topic"] for c in PROGRAMS if "while 1 <= line" in to_python(c["setup"])} == {
        "a loop with two ways in",
        "a branch through a function",
        "a relative branch",
        "times-iota in origin 0",
    }


@st.composite
def tangles(draw):
    """A function of random jumps that logs its path. A loop that does not end is an error."""
    count = draw(st.integers(1, 9))
    labels = st.sampled_from([f"L{i}" for i in range(count)] + ["0"])
    forms = ["", "", "→{a}", "→({c})/{a}", "→({c})/{a}", "→({c})↓{a}", "→(({c}),~2|n)/{a},{b}"]
    forms += ["→({a},{b})[1+{c}]", "→({c})/{a} ⋄ z←z,0", "→{a}×{c}"]
    lines = []
    for i in range(count):
        parts = {"a": draw(labels), "b": draw(labels), "c": f"1=3|n+{draw(st.integers(0, 2))}"}
        jump = draw(st.sampled_from(forms)).format(**parts)
        lines.append(f"L{i}:{f'z←z,log {i} ⋄ ' * (draw(st.booleans()) or not jump)}{jump}")
    # Only `log` ends an endless loop, so every line is made to call it.
    lines = [line if "log" in line else line.replace("1=3|n+", "1=3|log ") for line in lines]
    lines = [line if "log" in line else line.replace(":", ":n←log 0 ⋄ ") for line in lines]
    log = "∇z←log i\nz←i+n←n+1+0×÷n≠30\n∇\nn←0"
    return "\n".join(["∇z←f", "z←⍳0", *lines, "∇", log, "f,n"])


@given(tangles())
def test_structured_flow_takes_the_same_path_as_dispatch(source):
    with patch.object(branches, "Structurer", side_effect=Unstructured):
        dispatched = value_of(source)
    assert value_of(source) == dispatched


def statements(source):
    return ast.dump(ast.parse(to_python(source)))


def as_in_the_handout(name):
    return "\n\n".join([f"∇{name}", *function_lines(name)])


NAMES = ["CKO", "Kmean", "Class", "Forel", "fclass", "FClassV"]
PASTES = {
    "numbered, under ∇Name": lambda text: "\n".join(map(as_in_the_handout, NAMES)),
    "CRLF and a BOM": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "indented, with no-break spaces": lambda text: text.replace(" ", "\xa0").replace(
        "\n", "\t\n\xa0 "
    ),
    "look-alikes": lambda text: text.translate(str.maketrans("∊~-*⍴⍳", "∈∼−⋆ρι")),
    "∇ at the end of a line": lambda text: text.replace("\n∇\n", " ∇\n"),
}


@pytest.mark.parametrize("paste", PASTES)
def test_listings_as_people_paste_them(paste):
    assert statements(PASTES[paste](listing())) == statements(listing())


def test_look_alikes_are_left_alone_in_strings():
    assert value_of("a←‘it’’s ρ−’ ◊ (2∣3^1),(1ε1),a,'’'") == value_of("1 1,'it''s ρ−’'")


def test_printed_line_numbers_are_what_a_branch_means():
    assert value_of("∇z←f\n[1] z←1\n[2] →4\n[3] z←2\n[5] z←z+10\n∇\nf") == 11


@pytest.mark.parametrize(
    ("source", "named", "column"),
    [
        ("1+2J3", "complex", 2),
        ("x←⍎'y←',z", "execute", 2),
        ("'f' ⎕NTIE 0", "file", 4),
        ("1 ⎕SVO 'x'", "shared variable", 2),
        ("ns.(x←1)", "namespace", 0),
        ("x←#.⎕NL 3", "namespace", 2),
        (":Class Stack\n:EndClass", "an object", 0),
        ("1⌶2", "I-beam", 1),
        ("∇z←f[k] x\n∇", "axis", 3),
        ("∇f\n→L\n:Trap 0\nL:\n:EndTrap\n∇", ":Trap", 0),
        ("x←⎕LC", "outside a branch", 2),
        (")LOAD ws", "system command", 0),
        ("x←1\n)CLEAR", "after other lines", 0),
        ("f←{\n⍵", "not closed", 2),
        ("'abc", "not closed", 0),
        ("1+(2", "not closed", 2),
        ("<5", "needs a left argument", 0),
        ("∇f\n[1] 1\n2\n[2] 3\n∇", "wrapped", 0),
    ],
)
def test_refusals_name_the_cause_with_line_and_caret(source, named, column):
    with pytest.raises(APLError) as caught:
        to_python(source)
    first, line, caret = str(caught.value).splitlines()
    assert named in first
    assert caret.index("^") - line.index("  ") - 2 == column


@pytest.mark.parametrize(
    ("source", "report"),
    [
        ("∇z←f x\nz←1\nz←2×x+1 2\n∇\nf¨⊂⍳3", "f[2]  z←2×x+1 2\n           ^"),
        ("∇z←f x\nz←x,nobody\n∇\nf 1", "f[1]  z←x,nobody\n          ^"),
        ("v←'⍳⍳' ⋄ ⍴v[3]", "line 1  v←'⍳⍳' ⋄ ⍴v[3]\n                   ^"),
        ("{÷⍵}¨1 0", "line 1  {÷⍵}¨1 0\n         ^"),
    ],
)
def test_a_run_time_error_shows_function_line_and_caret(source, report):
    with pytest.raises(APLError) as caught:
        evaluate(source)
    assert caught.value.where == report


def remarks(source):
    return review(Program.of(source))


def test_the_review_finds_the_handouts_slips():
    assert {
        "Kmean[3]: R is assigned but not localised",
        "Kmean[3]: R and r differ only by case",
        "Forel[0]: I is local but never used",
        "FClassV[0]: v is local but never used",
        "FClassV[1]: xM is assigned but not localised",
    } <= set(remarks(listing("as-printed")))
    assert remarks(as_in_the_handout("CKO") + "\n" + as_in_the_handout("fclass")) == []


def test_the_review_finds_unset_names_and_cyrillic():
    found = "\n".join(remarks("∇z←f c\nz←с+y\n∇"))  # the second c is Cyrillic
    assert "y is read but never set" in found
    assert "Cyrillic" in found
    assert remarks("∇z←f;k\nk←1\nz←g\n∇\n∇z←g\nz←k←k+1\n∇") == []


@pytest.mark.parametrize(
    "name", ["exec", "open", "__import__", "__builtins__", "np", "array", "ｅval"]
)
def test_a_name_reaches_nothing_of_pythons(name):
    later = f"{name} 'print(1)'\n∇{name} x\n∇"
    assert value_of(name) == value_of(later) == {"error": "VALUE ERROR"}
    with pytest.raises(NameError):
        exec(to_python(later), {})
    assert value_of(f"{name}←2 ⋄ {name}+1") == 3


@given(
    st.text(st.characters(exclude_characters="\r\n") | st.sampled_from("'\"\\{}#\x0c\x00\u2028"))
)
def test_strings_and_comments_stay_text(text):
    quoted = text.replace("'", "''")
    tree = ast.parse(to_python(f"⍝ coding: utf-7 {text}\nx←'{quoted}' ⍝{text}"))
    assert [type(s) for s in tree.body] == [ast.Expr, ast.ImportFrom, ast.Assign]
    assert tree.body[2].value.args[0].value == text


GLYPHS = sorted(APL2.functions)
PIECES = [
    *"()()[];←←→⋄{}⍵⍺¨⍨.:'∇⍬⎕ \n",
    "∘.",
    " a ",
    " b ",
    " f ",
    " 1 ",
    " 2.5 ",
    "L:",
    "⎕IO",
    "⎕NC'a'",
]
lines = st.lists(st.sampled_from(PIECES) | st.sampled_from(GLYPHS), max_size=12).map("".join)


def grow(inner):
    forms = ["{f}{a}", "({a}){f}{b}", "({a})({b})", "({a})[{b}]", "{f}/{a}", "({a}){f}¨{b}"]
    forms += ["a←{a}", "a[{a}]←{b}", "(({a}){f}b)←{b}", "(a b)←{a}", "⎕←{a}", "⎕CT←{a}"]
    forms += ["{{{a}}}{b}", "({a}){f}[{b}]a", "f {a}", "({a})∘.{f}{b}"]
    return st.builds(
        str.format, st.sampled_from(forms), f=st.sampled_from(GLYPHS), a=inner, b=inner
    )


expressions = st.recursive(
    st.sampled_from(["a", "b", "1", "1 2", "'x'", "⍵", "L", "⎕IO"]), grow, max_leaves=6
)
bodies = st.lists(lines | expressions | expressions.map("→".__add__), max_size=3).map("\n".join)


@given(st.text() | lines | expressions | bodies.map("∇z←a f b;⎕CT\nL:{}\n∇".format))
def test_any_text_gives_python_that_compiles_or_an_apl_error(text):
    try:
        result = compile(to_python(text), "<test>", "exec")
    except APLError as error:
        assert error.name.endswith(" ERROR")
    else:
        assert result.co_consts[0].startswith("Translated from ")


@given(expressions)
def test_any_expression_gives_a_value_or_an_apl_error(text):
    result = value_of(f"∇z←f x\nz←x,a\n∇\n(⍳0),⊂{text}", a=[1, 2], b=[[1], 2])
    assert result.keys() & {"shape", "error"}


def test_loaded_functions_keep_the_listings_own_system_variables():
    apl = load("⎕IO←0\ncount←{⍳⍵}")
    assert (to_json(apl.count(2))["items"], int(quad.IO)) == ([0, 1], 1)


def test_the_commands(apl, tmp_path):
    (tmp_path / "six.apl").write_text(listing("as-printed"), "utf-16")
    (tmp_path / "t.csv").write_text("x;y\n0,5;1\n1,5;1\n9;9\n")
    translated = apl("translate", "six.apl")
    assert (translated.status, translated.out) == (0, to_python(listing("as-printed")))
    assert "xM is assigned" in translated.err
    assert apl("run", "six.apl", "2 CKO ⊂[2]s", "--data", "s=t.csv").out == "0.5\n"
    assert apl("eval", "-⍳2").out == "¯1 ¯2\n"
    assert apl("eval", "⎕←1 ⋄ x←2 ⋄ x+1").out == "1\n3\n"
    assert json.loads(apl("eval", "--json", "1 'a'").out) == {"shape": [2], "items": [1, "a"]}
    failed = apl("eval", "--json", "÷0")
    assert (failed.status, json.loads(failed.out)) == (1, {"error": "DOMAIN ERROR"})
    for words in (["eval", "(1"], ["run", "none.apl"], ["translate", "six.apl", "-o", "six.apl"]):
        assert apl(*words).status == 2
