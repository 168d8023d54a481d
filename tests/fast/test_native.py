"""The runner's native values, and its changes in place, give what the definitions give."""

import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aplish import plain, to_json
from aplish.translate import evaluate, load

from .test_fast import assert_on_equals_off

more = settings(max_examples=settings().max_examples * 2)

VALUES = """
    0 1 2 3 ¯1 ¯2 5 40 0.5 ¯2.5 2.0 1E¯14 1E299 4611686018427387904 9007199254740993 (1+1E¯14) (1=1)
    'a' 'abca' '' ⍬ (,2) (,'b') (1,0,1) (1<1,2,3) (3,1,2) (2,2) (0.5,2,¯1) (1,1+9E¯14,1) (⍳4) (⍳40)
    (2,4611686018427387904,3) (⊂1,2) (⊂'ab') (⊂⍬) ('ab',⊂'ab') ((⊂1,2),⊂3,4) ((⊂1,2),3,⊂,0.5)
    ((1,2)(3,4)) ((1,2)(0.5,1)) ('ab'(,2)3) (⍬'a') ((,1)(2,3)) ((2,3)⍴'abc') (1,'a')
    ('ab'(,'c')) ((2,2)⍴⍳4) (⍳¨1+3|⍳14) (15⍴(⊂'ab'),⊂,'c') (⎕UCS(0,97))
"""
MONADIC = """
    + - × ÷ | ⌊ ⌈ ○ ~ ? ⍴ ≢ ≡ ⍳ , ∊ ↑ ⊂ ⊃ ⌽ ∪ ⍋ ⍒ ⍕ ⊢ +/ -/ ×/ ⌈/ ∧/ ,/ +⌿ +\\ ×\\
    ⍴¨ ⌽¨ +/¨ ⍳¨ ! ⍉ ⊖ ⍪ ∨/ ⎕UCS ⊂[1] ⌽[1]
"""
DYADIC = """
    + - × ÷ | ⌊ ⌈ = ≠ < ≤ > ≥ ∧ ∨ ⍴ , ⍪ ↑ ↓ ⊃ ⌷ ⌽ / ≡ ≢ ⍳ ∊ ~ ⊂ ⊥ ⊤ ⊢ ⊣
    +.× ∧.= ,¨ ↑¨ ∘.≡ ⍷ +/ -/ ⊖ ⍉ ⌿ \\ ,[1] ,[0.5] ↑[1]
"""

values = st.sampled_from(VALUES.split())
monadic = st.sampled_from([*MONADIC.split(), "{⍵,1}¨", "{+/⍵}¨", "{⍺,⍵}/", "{⍵[⍋⍵]}¨", "{2*⍨⍵}"])
dyadic = st.sampled_from([*DYADIC.split(), "{⍺+⍵}¨", "{⍺ ⍵}"])


def larger(parts):
    return (
        st.builds("({} {})".format, monadic, parts)
        | st.builds("({} {} {})".format, parts, dyadic, parts)
        | st.builds("(({}) ({}))".format, parts, parts)
        | st.builds("(({})[{}])".format, parts, parts)
    )


def agrees(source, origin, rough=False, dialect="apl2"):
    text = f"⎕IO←{origin}\n{source}"
    assert_on_equals_off(lambda: evaluate(text, dialect=dialect), rough=rough)


@pytest.mark.parametrize("depth", [1, 3])
@more
@given(data=st.data(), origin=st.integers(0, 1), dialect=st.sampled_from(["apl2", "dyalog"]))
def test_expressions(depth, data, origin, dialect):
    source = data.draw(larger(st.recursive(values, larger, max_leaves=depth)))
    agrees(source, origin, dialect=dialect)


@given(
    values,
    st.sampled_from(["*", "⍟", "○", "2*", "2⍟", "2!", "0.5*⍨", "1.5*⍨", "¯1*⍨", "1○", "¯2○"]),
)
def test_powers_and_circles(value, function):
    agrees(f"{function}{value}", 1, rough=True)


@given(
    st.lists(
        st.sampled_from(["1", "0", "(1=1)", "¯3", "0.1", "0.7", "1E17", "268435455", "'a'"]),
        min_size=1,
    ),
    st.data(),
)
def test_small_matrix_products(numbers, data):
    shapes = st.sampled_from(["3", "3 3", "1 3", "3 1", "2 3", "3 5", "1", "0 3"])
    a, b = (f"({data.draw(shapes)}⍴{','.join(x)})" for x in (numbers, numbers[::-2]))
    agrees(f"{a}+.×{b}", 1)


@more
@given(
    st.lists(values, min_size=1, max_size=3),
    monadic.map("{}¨a".format)
    | st.builds("a {}¨⌽a".format, dyadic)
    | st.builds("(⊂{}) {}¨⌽¨a".format, values, dyadic)
    | st.builds("2{}/a".format, dyadic)
    | st.sampled_from(["⊃a", "⊃a,¨⊂1 'ab'", "∊a", "⌽a"]),
)
def test_long_vectors_of_a_few_items(items, expression):
    agrees(f"a←39⍴{','.join(f'(⊂{item})' for item in items)} ⋄ {expression}", 1)


ARRAYS = [
    "⍳5",
    "⍳40",
    "40⍴0.5",
    "40⍴'ab'",
    "40⍴1<⍳3",
    "4 4⍴⍳16",
    "5⍴⊂1 2",
    "5⍴'a' 'bc'",
    "3 3⍴1 'ab'",
]
PLACES = [
    "1",
    "2",
    "3",
    "1 2",
    "2 2",
    ",1",
    "0",
    "50",
    "⍬",
    "2.0",
    "1;2",
    "2;",
    ";1",
    "1 2;2",
    "⍳3",
    "1+⍳35",
    "",
]
ITEMS = ["7", "0.25", "'x'", "8 9", "⊂3 4", "⊂'bc'", "⊂0.5 1", "⍳4", "⊂a", "1=1", "⊂⊂1 2", "a[1]"]
KEEPING = [
    "b←a", "b←a a", "b←1↓a", "b←⌽a", "b←⊂a", "b←same a", "b←a,0", "b←a[1]", "b←↑a", "b←2⊃a", "b←⍴a",
    "a←a,1", "a←a,0.5", "a←a,⊂'bc'", "a←a⍪1↑[⎕IO]a", "b←b,b←a,2", "a←b", "(1↑a)←5", "b←(poke 1),a",
    "b←a,poke 2", "b←a⍳⊂'bc'", "b←a[poke 1]", "b←a[1;]", "(2⊃a)←1 2", "(1⊃a)←b", "(2 1⊃a)←3",
]  # fmt: skip
HELPERS = "∇z←same z\n∇\n∇z←poke i\nz←i ⋄ a[i]←⊂z+10\n∇\n"

changes = st.builds("a[{}]←{}".format, st.sampled_from(PLACES), st.sampled_from(ITEMS))


@more
@given(
    start=st.sampled_from(ARRAYS),
    lines=st.lists(changes | changes | st.sampled_from(KEEPING), max_size=12),
    origin=st.integers(0, 1),
)
def test_changes_in_place_are_seen_through_no_other_name(start, lines, origin):
    def history():
        names = load(f"{HELPERS}⎕IO←{origin} ⋄ b←a←{start}", dialect="apl2")
        seen = []
        for line in lines:
            try:
                names.__workspace__.run(line)
            except ValueError as error:
                seen.append(error.name)
            seen.append(names.b)
        return [x if isinstance(x, str) else to_json(x) for x in (*seen, names.a)]

    on = history()
    with plain():
        assert on == history()


@given(st.sampled_from(ARRAYS), st.sampled_from(PLACES), st.sampled_from(ITEMS))
def test_modified_assignment(start, place, item):
    source = f"b←a←{start} ⋄ a[{place}]+←{item} ⋄ c←a ⋄ a[{place}]×←{item} ⋄ a b c"
    assert_on_equals_off(lambda: evaluate(source, dialect="dyalog"))


def test_a_value_that_python_holds_is_not_changed_later():
    names = load("v←100⍴0\n∇set i\nv[i]←i\n∇\nset 1")
    held = names.v
    names.set(2)
    assert (np.asarray(held)[:2].tolist(), np.asarray(names.v)[:2].tolist()) == ([1, 0], [1, 2])


def test_the_command_runs_a_loop_without_making_arrays(apl):
    def calls(n):
        entered = []
        sys.setprofile(lambda frame, *event: entered.append(frame.f_code.co_filename))
        out = apl("eval", f"∇z←f n\nz←0\nL:→(n>z←z+1)/L\n∇\nf {n}").out
        sys.setprofile(None)
        assert out == f"{n}\n"
        return sum("core" in file for file in entered)

    calls(10)  # the first call also loads modules and fills caches
    assert calls(1000) < calls(10) + 500


def test_a_loaded_function_leaves_the_accelerators_alone_under_plain():
    names, entered = load("∇z←f n\nz←n⍴0 ⋄ z[1]←n+1 ⋄ z←+/z\n∇"), set()
    assert int(names.f(40)) == 41
    with plain():
        sys.setprofile(lambda frame, *event: entered.add(frame.f_code.co_name))
        result = names.f(40)
        sys.setprofile(None)
    assert int(result) == 41 and "pervade" in entered and "amended" not in entered


@pytest.mark.parametrize(
    "line",
    [
        "z[i]←i",
        "z[i]←1+↑¯1↑z",
        "z←z,i",
        "m[i;]←i",
        "m←m⍪i",
        "r[i]←⊂⍳3|i",
        "r←r,⊂⍳3|i",
        "(i⊃r)←⍳3|i",
    ],
)
def test_a_loop_of_changes_does_not_copy_its_array_each_time(line):
    """A copy would show as the most memory that was in use at once."""

    names = load(
        f"z←1E5⍴0 ⋄ m←5E4 2⍴0 ⋄ r←4E4⍴'a' 'bc'\n∇f n;i\ni←0\nL:→(n<i←i+1)/0\n{line}\n→L\n∇\nf 2"
    )
    names.f(2)
    tracemalloc.start()
    names.f(200)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000


@pytest.mark.parametrize("dialect", ["apl2", "dyalog"])
@pytest.mark.parametrize(
    "source",
    [
        "v←4611686018427387000 3 ⋄ (v+v+v),(v×v),(-v)-v+v",
        "v←1E200 3 ⋄ v×v",
        "v←134217729 3 ⋄ v+.×v",
        "(⊂40⍴1<⍳2)∊(40⍴0 1)'a'",
        "((2 2⍴1<⍳2)'a')⍳⊂2 2⍴0 1",
        "{(⍳5)[⍵]}¨20⍴2.0 3",
        "{(⍳5)[⍵]}¨20⍴2.5 3",
        "{(⍳5)[⍵]}¨20⍴1=1",
    ],
)
def test_where_one_kind_of_number_meets_another(source, dialect):
    agrees(source, 1, dialect=dialect)
