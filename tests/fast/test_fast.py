"""With the accelerators on, every function gives the value or the error of its definition."""

import pickle
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aplish
from aplish import APLError, each, enclose, plain, system, to_json
from aplish.fast import ACCELERATORS, BATCH_RULES
from aplish.translate import evaluate
from tests.support import arrays, leaf_kinds, nested, regular, shapes

fewer = settings(max_examples=settings().max_examples // 4)

SPECS = [f.spec for f in vars(aplish).values() if hasattr(f, "spec")]
FUNCTIONS = {
    spec.name: (getattr(aplish, spec.name), spec.valence)
    for spec in SPECS
    if spec.valence and spec.pure
} | {
    "+/": (aplish.reduce(aplish.plus), 1),
    "-⌿": (aplish.reduce_first(aplish.minus), 1),
    "⊢/": (aplish.reduce(aplish.right), 1),
    "⊣⌿": (aplish.reduce_first(aplish.left), 1),
    ",/": (aplish.reduce(aplish.catenate), 1),
    "-\\": (aplish.scan(aplish.minus), 1),
    ",\\": (aplish.scan(aplish.catenate), 1),
    "n+/": (aplish.reduce_nwise(aplish.plus), 2),
    "⌽¨": (each(aplish.reverse), 1),
    ",¨": (each(aplish.catenate), 2),
    "↑¨": (each(aplish.take), 2),
    "∘.-": (aplish.outer(aplish.minus), 2),
    "∘.,": (aplish.outer(aplish.catenate), 2),
    "+.×": (aplish.inner(aplish.plus, aplish.times), 2),
    "-⍨": (aplish.commute(aplish.minus), 2),
    "∧.=": (aplish.inner(aplish.and_, aplish.equal), 2),
    "∘.≡": (aplish.outer(aplish.match), 2),
    "a[b]": (lambda b, a: a[b], 2),
    "a b": (lambda a, b: aplish.array([a, b]), 2),
    "⊂[1]": (aplish.along(enclose, 1), 1),
    "+[1]": (aplish.along(aplish.plus, 1), 2),
    ",[0.5]": (aplish.along(aplish.catenate, 0.5), 2),
}


for _name in ("a[b]", "a b"):
    FUNCTIONS[_name][0].has_no_effects = True

# NumPy's versions of these may round the last digit differently in a long row and a short one.
ROUGH = {"power", "exponential", "natural_log", "logarithm", "circle"}

extremes = st.sampled_from([2**62, -(2**63) + 1, 2**53 + 1, 3, 0, -1, 1e300, 1e-300, 2.0, 0.1])
hard = regular(leaves=extremes) | regular(leaves=st.integers(2**33, 2**40) | st.integers(-2, 2))
counts = regular([[]], st.integers(-4, 4)) | regular(leaves=st.booleans())
ITEMS = ["ab", "c", "de", [1, 2], [3], [4, 5], 2, [1.5, 2], [], ""]
long = st.lists(st.sampled_from(ITEMS), min_size=12)
anything = arrays | hard | counts | nested(hard) | long.map(aplish.array)


def answer(f, arguments, digits):
    try:
        return rounded(to_json(f(*arguments)), digits)
    except APLError as error:
        return error.name


def rounded(value, digits):
    if isinstance(value, dict):
        return {key: rounded(part, digits) for key, part in value.items()}
    if isinstance(value, list):
        return [rounded(part, digits) for part in value]
    return float(f"{value:.{digits}g}") if isinstance(value, float) else value


def assert_on_equals_off(f, *arguments, rough=False):
    digits = 11 if rough else 17
    on = answer(f, arguments, digits)
    with plain():
        assert on == answer(f, arguments, digits)


@pytest.mark.parametrize("name", FUNCTIONS)
@fewer
@given(a=anything, b=anything, origin=st.integers(0, 1), data=st.data())
def test_any_arguments(name, a, b, origin, data):
    f, valence = FUNCTIONS[name]
    a = data.draw(st.just(a) | st.just(b) | regular([list(b.shape[-1:])], st.integers(0, 2)))
    with system(IO=origin):
        assert_on_equals_off(f, *[a, b][-valence:], rough=name in ROUGH)


@pytest.mark.parametrize("name", FUNCTIONS)
@fewer
@given(origin=st.integers(0, 1), data=st.data())
def test_under_each(name, origin, data):
    f, valence = FUNCTIONS[name]
    leading = data.draw(st.sampled_from([[2], [2, 2], [3], [1]]))
    inner, kinds = st.lists(shapes, min_size=1, max_size=2), leaf_kinds | st.just(extremes)
    levels, leaves = data.draw(inner), data.draw(kinds)
    right = data.draw(regular([leading, *levels], leaves) | long.map(aplish.array))
    left = [
        data.draw(st.sampled_from([list(right.shape), []])),
        *data.draw(st.just(levels) | st.just([[]]) | inner),
    ]
    left = data.draw(regular(left, data.draw(st.just(leaves) | kinds)))
    arguments = data.draw(st.permutations([left, right]))[-valence:]
    with system(IO=origin):
        assert_on_equals_off(each(f), *arguments, rough=name in ROUGH)


@given(
    st.lists(st.sampled_from(ITEMS), min_size=2, max_size=4),
    st.lists(st.sampled_from(ITEMS), min_size=1, max_size=3),
    st.sampled_from(["", "+/¨", "1,¨", "2↑¨", "↑¨", "1+", "⊃", "∊", "⌽", "{⍵,⍵}", "{⍵,¨⌽⍵}"]),
)
def test_results_that_are_still_in_groups(left, right, f):
    source = f"{f}(⌽¨a),b" if len(right) % 2 else f"{f}b,⌽¨a"
    assert_on_equals_off(lambda: evaluate(source, dialect="apl2", a=left * 16, b=right * 20))


@pytest.mark.parametrize("glyph", "+-×÷⌈⌊|∧∨⍲⍱<≤=≥>≠")
@fewer
@given(
    leaves=st.sampled_from([st.booleans(), st.integers(-3, 5), st.floats(-1e6, 1e6), extremes]),
    shape=st.sampled_from([[1], [3], [12], [2, 9], [5, 3]]),
    operator=st.sampled_from(["{}/a", "{}⌿a", "{}\\a", "{}⍀a", "2{}/a", "{}/¨⊂[1]a", "a+.{}⍉a"]),
    data=st.data(),
)
def test_folds(glyph, leaves, shape, operator, data):
    a = aplish.reshape(shape, data.draw(st.lists(leaves, min_size=1, max_size=18)))
    assert_on_equals_off(lambda a: evaluate(operator.format(glyph), a=a), a)


@pytest.mark.parametrize("operand", ["{⍺-2×⍵}", "{⍵,⍺}", "{7}", "{⍴⍵}", "{⍺÷0}"])
def test_rows_that_are_folded_all_at_once(operand):
    assert_on_equals_off(lambda: evaluate(f"{operand}/5 3⍴⍳15"))


@given(st.lists(st.sampled_from([1, 1 + 9e-14, 1 + 18e-14, 2, 0.5]), min_size=1), st.booleans())
def test_long_searches_keep_the_tolerance(numbers, in_pairs):
    a = aplish.reshape([140, 2] if in_pairs else 140, numbers)
    a = enclose(a, axis=2) if in_pairs else a
    assert_on_equals_off(lambda a: aplish.index_of(a, aplish.reverse(a))[[1, 2, 3, 70]], a)


@given(
    st.lists(st.integers(0, 3), min_size=1, max_size=5), st.sampled_from(["ab", [1.5, 2], ["ab"]])
)
def test_long_partitions(marks, items):
    assert_on_equals_off(aplish.partition, aplish.reshape(90, marks), aplish.reshape(90, items))


def test_every_accelerated_function_is_tried_above():
    tried = {f.spec.name for f, _ in FUNCTIONS.values() if hasattr(f, "spec")}
    names = {f.__name__ for f in (*ACCELERATORS, *BATCH_RULES)}
    assert names - tried == {"brackets", "converted", "cut"}  # "a[b]", "a b" and Dyalog's ⊂


@given(st.recursive(extremes | st.booleans() | st.text(max_size=2), st.lists, max_leaves=6))
def test_python_values(value):
    assert_on_equals_off(aplish.array, value)


@pytest.mark.parametrize(
    "source", ["*/¨20⍴⊂9 9 9 9", "⍟/¨20⍴⊂¯1 2", "!/¨20⍴⊂500 1E5", "!/¨20⍴⊂¯200.5 0.25"]
)
def test_a_reduction_that_fails_under_each_is_an_apl_error(source):
    with pytest.raises(APLError, match="DOMAIN ERROR"):
        evaluate(source)


def test_format_of_a_short_vector_may_be_long():
    assert repr(evaluate("⍕⍳15")) == " ".join(map(str, range(1, 16)))
    assert repr(evaluate("'Means: ',⍕1 2 4÷7")) == "Means: 0.1428571429 0.2857142857 0.5714285714"


def test_a_deferred_array_can_be_pickled():
    a = aplish.interval(2**18) * 2
    assert aplish.match(pickle.loads(pickle.dumps(a)), a)


def calls_made_by(source, **names):
    events = []
    sys.setprofile(lambda *event: events.append(1))
    evaluate(source, **names)
    sys.setprofile(None)
    return len(events)


def test_no_python_loop_runs_over_the_points():
    def calls(n):
        x = enclose(np.arange(3.0 * n).reshape(n, 3), axis=2)
        return calls_made_by("r←+/¨(x∘.-2↑x)*2 ⋄ c←(⊂[2]r)⍳¨⌊/r ⋄ ⍴⊃(⌽¨x),¨x+.×¨1↓¨0,¨x", x=x)

    calls(20)  # the first call also loads modules and fills caches
    assert calls(2000) < calls(20) + 500


def test_no_python_loop_runs_over_ragged_items_of_which_some_are_empty():
    def calls(n):
        return calls_made_by(f"a←⍳¨4|⍳{n} ⋄ +/+/¨(2↑¨a),a,1,¨a")

    calls(400)  # the first call also loads modules and fills caches
    assert calls(4000) < calls(400) + 500


def test_an_outer_product_rounds_each_exact_result_once():
    result = aplish.outer(aplish.minus)([1, 1], [1 - 2**63, 2**53 + 1])
    assert np.asarray(result)[0].tolist() == [2.0**63, -(2.0**53)]


@pytest.mark.parametrize("source", ["1 ⎕C w", "⎕C¨w", "(,1)⎕C¨⊂'ab'", "(20⍴1 ¯1)⎕C¨w", "2 ⎕C¨w"])
def test_the_case_of_many_words(source):
    assert_on_equals_off(lambda: evaluate(source, w=["Ab", "", "cDe", [1, 2], "Ab"] * 4))
