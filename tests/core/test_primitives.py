"""Single cases, as an expression and its value or error; then laws that hold for any array."""

import subprocess
import sys
import threading

import numpy as np
import pytest
from hypothesis import given, settings

import aplish
from algorithms.study.audit.recorded import matches
from aplish import APLError, array, each, interval, quad, system, to_json
from aplish.translate import evaluate
from tests.support import arrays, value_of

# For the properties that are run once for each of many laws or functions.
fewer = settings(max_examples=settings().max_examples // 3)

CASES = r"""
0÷0                                 ⍝ 1
1÷0                                 ⍝ DOMAIN ERROR
¯8*0.5                              ⍝ DOMAIN ERROR
1E308×10                            ⍝ DOMAIN ERROR
1E308=¯1E308                        ⍝ 0
9223372036854775807+1               ⍝ 9.223372036854775808E18
10|9007199254740993×1               ⍝ 3
(1=1)+1=1                           ⍝ 2
-1=1                                ⍝ ¯1
0.1|0.3                             ⍝ 0
1|¯1E¯20                            ⍝ 0
¯3|7                                ⍝ ¯2
2!¯3                                ⍝ 6
⎕UCS ⎕UCS 97.0                      ⍝ 97
'a'<1                               ⍝ DOMAIN ERROR
'a' 1='a'                           ⍝ 1 0
-/⍳100                              ⍝ ¯50
-\⍳4                                ⍝ 1 ¯1 2 ¯2
≠/20⍴1 1 0                          ⍝ 0
∨\12 18 8                           ⍝ 12 6 2
+/(20⍴1),1E20 ¯1E20,20⍴1            ⍝ 20
×/30⍴10                             ⍝ 1E30
,/⍳0                                ⍝ DOMAIN ERROR
0+/1 2                              ⍝ 0 0 0
2 0 ¯2 1\7 8                        ⍝ 7 7 0 0 0 8
1 ¯1 1/1 2                          ⍝ 1 0 2
(⍳0),⊂1 2                           ⍝ 1⍴⊂1 2
↑0⍴⊂1 'a'                           ⍝ 0 ' '
3↑⊂1 2                              ⍝ (1 2)(0 0)(0 0)
∊0⍴⊂1 3                             ⍝ ⍳0
∊1 (2 (3 4))                        ⍝ ⍳4
+\2 1⍴1 2                           ⍝ 2 1⍴1 2
⍳2 2                                ⍝ 2 2⍴(1 1)(1 2)(2 1)(2 2)
(⍳500)⍳(⍳500)×1+1E¯14               ⍝ ⍳500
(200⍴1+0 9E¯14 18E¯14)⍳200⍴1+18E¯14 ⍝ 200⍴2
(⊂[2]300 2⍴0.1×⍳600)⍳300⍴⊂0.3 0.4   ⍝ 300⍴2
⌹2 2⍴1 2 2 4                        ⍝ DOMAIN ERROR
⌹2 2⍴1E¯20 0 0 1                    ⍝ 2 2⍴1E20 0 0 1
5?5                                 ⍝ 5 1 2 4 3
⎕RL←1474833169 ⋄ a←5?10 ⋄ a,⎕RL     ⍝ 5 1 2 4 6 197493099
⎕RL←197493099 ⋄ 10?10               ⍝ 4 6 3 1 2 10 5 7 9 8
?100 100 100                        ⍝ 14 76 46
⎕IO←0 ⋄ (?1),5?5                    ⍝ 0 4 0 1 3 2
6?5                                 ⍝ DOMAIN ERROR
⎕IO←2                               ⍝ DOMAIN ERROR
⎕IO←0 ⋄ (+/[0]2 2⍴⍳4),0⊃5 6         ⍝ 2 4 5
(⍳2),(⎕IO←0),⍳2                     ⍝ 0 1 0 1 2
⍕1 (2 (3 4)) 5                      ⍝ ' 1   2  3 4   5 '
⍕2 2⍴'ab' 1 'cde' 22.5              ⍝ 2 10⍴' ab   1    cde 22.5 '
⍕(÷3),1E10 1E¯7                     ⍝ '0.3333333333 1E10 1E¯7'
5 1⍕0.25 ¯0.35                      ⍝ '   .3  ¯.4'
10 ¯3⍕1234.5                        ⍝ '    1.23E3'
3 2⍕1000                            ⍝ DOMAIN ERROR
(⍳4)[⊂,1]                           ⍝ DOMAIN ERROR
v←⍳3 ⋄ v[⊂,1]←0                     ⍝ DOMAIN ERROR
v←⍳3 ⋄ v[4]←0                       ⍝ INDEX ERROR
v←⍳3 ⋄ v[1 2]←⍳3                    ⍝ LENGTH ERROR
v←(1 2)(3 (4 5)) ⋄ (2 2⊃v)←'ab' ⋄ v ⍝ (1 2)(3 'ab')
v←(1 2)(3 4) ⋄ (1⊃v)←⍳3 ⋄ v         ⍝ (1 2 3)(3 4)
v←(1 2)(3 4) ⋄ (1↑¨v)←0 ⋄ v         ⍝ (0 2)(0 4)
v←(1 2)(3 4) ⋄ (∊v)←'a' 1 2 3 ⋄ v   ⍝ ('a' 1)(2 3)
(2 2⍴1 ¯1 0 1)≡⌹2 2⍴1 1 0 1         ⍝ 1
1|¯1E¯14                            ⍝ 0
6E18∨9                              ⍝ 3
∧/⍳42                               ⍝ 219060189739591200
∧/⍳44                               ⍝ DOMAIN ERROR
1E19∨9                              ⍝ DOMAIN ERROR
(1.5∨2.5),1.5∧2.5                   ⍝ 0.5 7.5
⍴3 0 4 0⍕0 2⍴1                      ⍝ 0 7
⍴⍕2 2 1⍴'ab' 'cd'                   ⍝ 5 4
¯2/1 2                              ⍝ 0 0 0 0
9○3                                 ⍝ 3
(2 3⍴'a1b22c')+.∊'12'               ⍝ 1 2
(2 2⍴'abAB')⍋'BaAb'                 ⍝ 2 3 4 1
5 0 6 2⍕2 2⍴'a' 'bc' 1 2.5          ⍝ 2 11⍴'    a    bc    1  2.50'
⍋1+1E¯14 0                          ⍝ 2 1
1 1∪2 2                             ⍝ 1 1 2 2
0.01|100.1                          ⍝ 0
10|↑9007199254740993 0.5            ⍝ 2
(a b c)←1 2                         ⍝ LENGTH ERROR
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_case(case):
    apl, wanted = (part.strip() for part in case.split("⍝"))
    is_error = wanted.endswith("ERROR")
    assert is_error or "error" not in str(value_of(wanted))
    assert matches(value_of(apl), {"error": wanted} if is_error else value_of(wanted))


LAWS = """
a               ⍝ ⌽⌽a
a               ⍝ ⍉⍉a
a               ⍝ (⍴a)⍴,a
a               ⍝ ↑⊂a
a               ⍝ ⊃⊂a
a               ⍝ (⍴a)↑a
a               ⍝ ¯1⌽1⌽a
a               ⍝ ↑¨⊂¨a
,a              ⍝ (2↑,a)[⍳2⌊×/⍴a],(2↓,a),0/,a
⍴,a             ⍝ ,×/⍴a
∊a              ⍝ ∊,¨a
(×/⍴a)⍴1        ⍝ ,a∊a
⍴a∘.≡a          ⍝ (⍴a),⍴a
,a              ⍝ (∪,a)[(∪,a)⍳,a]
0/,a            ⍝ (,a)~,a
"""


@pytest.mark.parametrize("law", LAWS.strip().splitlines())
@fewer
@given(a=arrays)
def test_law(law, a):
    left, right = (evaluate(side, a=a) for side in law.split("⍝"))
    assert aplish.match(left, right) or (left.shape == right.shape and not aplish.enlist(left).size)


@given(arrays)
def test_equal_values_have_one_form_however_they_were_built(a):
    rebuilt = evaluate("(⍴a)⍴¯1↓(,a),⊂1 'ragged'", a=a) if a.size else a
    assert (rebuilt.levels, rebuilt.ragged, rebuilt.depth) == (a.levels, a.ragged, a.depth)
    assert aplish.match(rebuilt, a)


def test_errors_carry_the_name_the_glyph_and_the_shapes():
    with pytest.raises(APLError) as caught:
        array([1, 2]) + array([1, 2, 3])
    error = caught.value
    assert (error.name, error.glyph, error.shapes) == ("LENGTH ERROR", "+", ((2,), (3,)))
    assert str(error).startswith("LENGTH ERROR in + on shapes (2) and (3)")


def test_python_and_numpy_meet_arrays_safely():
    source = np.arange(3.0)
    a = array(source)
    source[0] = 9
    np.asarray(a)[1] = 9
    assert [float(x) for x in a] == [0, 1, 2]
    assert to_json(source + a) == to_json([9, 2, 4])
    assert np.asarray(array([[1, 2], [3, 4]])).tolist() == [[1, 2], [3, 4]]
    for bad in (None, 1j, np.nan, {1: 2}, b"a", np.ma.masked_equal([1, 2], 1), 10**400):
        with pytest.raises(APLError, match="DOMAIN"):
            array(bad)
    with pytest.raises(APLError, match="LENGTH"):
        bool(a == a)


def test_no_array_can_be_changed_through_its_data():
    for a in (array(7), array([1, 2]) + 1, interval(2**18) * 2, array("ab"), array([1, "ab"])):
        with pytest.raises(ValueError, match="read-only"):
            a.data[...] = 8
    assert int(array(7)) == 7


@pytest.mark.parametrize("apl", ["2↑a", "¯99998↓a", "a[1 2]", "↑⊂[2]5E4 2⍴a", "2⍴a"])
def test_a_small_part_does_not_keep_its_source_alive(apl):
    data = evaluate(apl, a=np.arange(1e5)).data
    assert (data if data.base is None else data.base).size < 100


def test_an_operator_given_an_array_says_how_it_is_written():
    with pytest.raises(TypeError, match=r"reduce\(f\)\(x\)"):
        aplish.reduce(aplish.plus, [1, 2])
    for operator in (aplish.reduce, each, aplish.outer, aplish.scan):
        with pytest.raises(TypeError, match="operator"):
            operator([1, 2])


def test_numpy_functions_and_format_strings_take_arrays():
    a = array([1.0, 4.0])
    assert (np.sum(a), np.sqrt(a).tolist()) == (5, [1, 2])
    assert (f"{a:.2f}", f"{a[2]:.1f}") == ("1.00 4.00", "4.0")


def test_system_variables_are_scoped_and_belong_to_their_thread():
    both, seen = threading.Barrier(2), {}

    def count(origin):
        with system(IO=origin):
            both.wait()
            seen[origin] = int(aplish.first(interval(3)))
            both.wait()

    threads = [threading.Thread(target=count, args=(origin,)) for origin in (0, 1)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    evaluate("⎕IO←0")
    assert (seen, int(quad.IO)) == ({0: 0, 1: 1}, 1)


def test_nesting_is_visible_and_text_stays_text():
    assert repr(array([1, "ab"])) == "┌→─────┐\n│  ┌→─┐│\n│1 │ab││\n│  └──┘│\n└──────┘"
    assert "&lt;b&gt;" in array("<b>")._repr_html_()
    assert len(repr(interval(10**6))) < 100


def test_importing_aplish_loads_only_numpy():
    script = "import aplish, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {
        "aplish.translate",
        "aplish.cli.tables",
        "algorithms",
        "chardet",
        "tqdm",
    } & set(loaded)


def test_a_star_import_hides_neither_random_nor_signal():
    names = {}
    exec("from aplish import *", names)
    assert "take" in names and not {"random", "signal"} & set(names)
    exec("from aplish import random, signal", names)
    assert (names["random"].spec.glyph, names["signal"].spec.glyph) == ("?", "⎕SIGNAL")
