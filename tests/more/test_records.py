"""Records, and the three small primitives that numerical libraries need."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aplish import APLError, execute, svd, to_json
from aplish.more.compare import as_lists
from aplish.translate import evaluate, to_numpy, to_python

from ..support import loaded, outcome
from ..tiers import TIERS, evaluate_by

# The body of a dfn, and what it gives for 2 3 4. Those marked 1 have NumPy too.
BODIES = [
    ("a←b←⎕NS'' ⋄ a.v←⍵ ⋄ b.v[2]+←5 ⋄ a.v,⍵", [2, 8, 4, 2, 3, 4], 1),
    ("a←⎕NS'' ⋄ v←⍵×1 ⋄ a.v←v ⋄ v[1]←0 ⋄ a.v", [2, 3, 4], 1),
    ("a←⎕NS'' ⋄ v←⍵×1 ⋄ _←a{⍺.v←⍵}v ⋄ v[1]←0 ⋄ a.v", [2, 3, 4], 1),
    ("a←⎕NS'' ⋄ a.v←⍵ ⋄ v←a.v ⋄ v[1]←0 ⋄ (2↑a.v)←9 ⋄ v,a.v", [0, 3, 4, 9, 9, 4], 1),
    ("a←⎕NS'' ⋄ a.n←1 ⋄ bump←{⍵.n+←1 ⋄ 0} ⋄ a.n,(bump a),a.n", [2, 0, 1], 1),
    ("a←⎕NS'' ⋄ a.n←1 ⋄ a.n,(a.n←⊃⍵),a.n", [2, 2, 1], 1),
    ("a←⎕NS'' ⋄ a.n←0 ⋄ _←{a.n+←⍵÷2}¨⍵ ⋄ a.n", 4.5, 1),
    ("a←⎕NS'' ⋄ a.x a.y z←⍵ ⋄ a.(x y)←a.(y x) ⋄ a.x,a.y,z", [3, 2, 4], 1),
    ("a←⎕NS'' ⋄ a.b←⎕NS'' ⋄ a.b.c←⍵ ⋄ a.b.c,←5 ⋄ a.b.c", [2, 3, 4, 5], 1),
    ("v←{r←⎕NS'' ⋄ r.n←⍵ ⋄ r}¨⍵ ⋄ v[2].n←0 ⋄ (3⊃v).n×←2 ⋄ v.n", [2, 0, 8], 1),
    ("a←⎕NS'' ⋄ a.n←1 ⋄ v←3⍴a ⋄ v,←a ⋄ a.n←7 ⋄ v.n", [7, 7, 7, 7], 1),
    ("a←⎕NS'' ⋄ a.class a.__dict__ a.∆←⍵ ⋄ a.class,a.__dict__,a.∆", [2, 3, 4], 1),
    ("sum←+/ ⋄ a←⎕NS'' ⋄ a.sum←sum ⍵ ⋄ a.sum+(⊢a).sum", 18, 1),
    ("a←⎕NS'' ⋄ a.all←⍬ ⋄ _←{a.all,←⊂⍳⍵}¨⍵ ⋄ ≢¨a.all", [2, 3, 4], 1),
    ("v←⎕NS¨3⍴⊂'' ⋄ v.n←⍵ ⋄ v.m←1 ⋄ v.n+v.m", [3, 4, 5], 0),
    ("a b←⎕NS¨'' '' ⋄ (a≡a),(a≡b),(a≡⊂,a),(a≡⊂a b),a b⍳b", [1, 0, 0, 0, 2], 0),
    ("a←⎕NS'' ⋄ a.next←a ⋄ a.n←⍵ ⋄ a.next.next.n", [2, 3, 4], 1),
    ("a←⎕NS'' ⋄ (⎕NC'a'),({⎕NC'⍵'}a),{⎕NC'⍵'}a a", [9, 9, 2], 1),
    ("p←{r←⎕NS'' ⋄ r.(x y)←⍵ 1 ⋄ r}¨⍵ ⋄ (+/¨p.(x y)),(⊃p).(y x)", [3, 4, 5, 1, 2], 1),
    ("p←⎕NS¨⍬ ⍬ ⋄ p.(x y)←(1 2)(3 4) ⋄ p.(x y)+←10 20 ⋄ p.x", [11, 23], 0),
    ("r←⎕NS'' ⋄ r.(x y)←0 ⋄ r.(x y),←1 2 ⋄ r.x,r.y", [0, 1, 0, 2], 1),
    (
        "p←{r←⎕NS'' ⋄ r.n←⍵ ⋄ r}¨⍵ ⋄ (1↓p).n,(2↑p).n,(⌽p).n,2{⍵.n-⍺.n}/p",
        [3, 4, 2, 3, 4, 3, 2, 1, 1],
        1,
    ),
    ("s←⎕NS'' ⋄ s.n←0 ⋄ f←{⍵.n×←2 ⋄ ⍵} ⋄ g←{⍺.n+←⍵ ⋄ ⍺.n} ⋄ {(f s)g ⍵}¨⍵", [2, 7, 18], 1),
    ("+/⍎¨⍕×/⍵", 6, 1),
    ("⍎⍕-+/⍵", -9, 1),
    ("⍎⍕⍵", [2, 3, 4], 0),
    ("(⎕NC'⍺'),⎕NC'⍵'", [0, 2], 1),
    ("u s v ok←8415⌶⍪⍵ ⋄ ok,⌊0.5+,u+.×s+.×⍉v", [1, 2, 3, 4], 1),
]


@pytest.mark.parametrize(("body", "wanted", "has_numpy"), BODIES)
def test_every_back_end_gives_the_same(body, wanted, has_numpy):
    listing, v = f"f←{{{body}}}", np.array([2, 3, 4])
    for tier in TIERS:
        assert as_lists(evaluate_by(tier, f"{listing}\nf 2 3 4", "dyalog")) == wanted
    assert as_lists(loaded(to_python(listing, dialect="dyalog"))["f"](v)) == wanted
    for idiomatic in (False, True):
        if has_numpy:
            text = to_numpy(listing, "f 5 6 7", dialect="dyalog", idiomatic=idiomatic)
            assert as_lists(loaded(text)["f"](v)) == wanted
        else:
            with pytest.raises(APLError, match="cannot be written in NumPy"):
                to_numpy(listing, "f 5 6 7", dialect="dyalog", idiomatic=idiomatic)


def test_a_numpy_function_changes_the_record_that_it_is_given():
    listing = "new←{r←⎕NS'' ⋄ r.total←⍵ ⋄ r}\nadd←{⍺.total+←⍵ ⋄ ⍺.total}"
    module = loaded(to_numpy(listing, "r←new 0.5 ⋄ r add 1.5"))
    record = module["new"](1.0)
    totals = [module["add"](record, 2.0), module["add"](record, 0.25), record.total]
    assert totals == [3, 3.25, 3.25]


@pytest.mark.parametrize("idiomatic", [False, True])
@pytest.mark.parametrize(
    ("start", "body", "wanted"),
    [
        ("0", "⍺.m+←⍵ ⋄ +/⍺.m", [3, 6]),
        ("⍬", "⍺.m,←⊂⍵ ⋄ +/∊⍺.m", [3, 6]),
        ("'up'", "⍺.m≡'up'", [1, 1]),
    ],
)
def test_a_numpy_function_takes_what_it_left_in_a_record(start, body, wanted, idiomatic):
    listing = f"new←{{r←⎕NS'' ⋄ r.m←{start} ⋄ r}}\nadd←{{{body}}}"
    module = loaded(to_numpy(listing, "(new 0)add 1.5 2", idiomatic=idiomatic))
    record = module["new"](0)
    assert [module["add"](record, np.array([1.0, 2.0])) for _ in wanted] == wanted


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("r.x", "VALUE"), ("(0⍴r).x", "NONCE"),
        ("(1 2).x", "DOMAIN"), ("r+1", "DOMAIN"), ("⍋r r", "DOMAIN"),
        ("?r", "DOMAIN"), ("r.f←{⍵}", "NONCE"), ("r.f¨1", "NONCE"), ("r.(x+1)", "NONCE"),
        ("'a'⎕NS''", "NONCE"), ("⎕NS'r'", "NONCE"), ("⎕NS⌽'r '", "NONCE"), ("⍎⌽'1+1'", "NONCE"),
        ("⍎⌽''", "NONCE"), ("⍎1", "DOMAIN"), ("r⍎⍕1", "NONCE"), ("8415⌶1 2", "RANK"),
        ("819⌶'a'", "NONCE"), ("8415⌶1E5 1⍴1", "WS"),
    ],
)  # fmt: skip
def test_errors(line, error):
    assert outcome(evaluate, f"r←⎕NS''\n{line}")["error"].split()[0] == error


def test_how_a_record_is_shown():
    record = evaluate("r←⎕NS'' ⋄ r.w←5 ⋄ r")
    assert (repr(record), to_json(record), record.w) == ("#.[Namespace]", {"fields": {"w": 5}}, 5)
    record.w = 6
    assert evaluate("r.w", r=record) == 6
    assert as_lists(evaluate("⍕r", r=record, dialect="dyalog")) == "#.[Namespace]"


def test_a_lesson_and_a_trace_can_show_records(apl):
    example = "r←⎕NS'' ⋄ r.v←r 1.5 ⋄ (r≡⍬),(r=r.v),∊r"
    assert apl("trace", example).status == 0
    Path("a.dyalog").write_text(example, "utf-8")
    assert apl("lesson", "a.dyalog", "").status == 0


ATOMS = ["r", "s", "(r s r)", "(2 2⍴r s)", "(r 1.5)", "(r 'x')", "((r s)s)", "(40⍴r s)", "1", "'x'"]
MONADIC = [*"⊂⊃↓⌽⍉,⍪∊∪≢⍴≡⊆≠-", "⊢¨", ",/", "⍬⍴", "2/", "1⊃", "{⍺(≢⍵)}⌸", "⊢⍤0", "{⍵[1]}"]
DYADIC = [*",≡=≠∊⍳~∪∩⍷+<", "∘.≡", ",¨", "{⍺ ⍵}", "∧.="]
expressions = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        st.builds("({}{})".format, st.sampled_from(MONADIC), inner)
        | st.builds("({}{}{})".format, inner, st.sampled_from(DYADIC), inner)
    ),
    max_leaves=4,
)


def named(value):
    """A value in JSON's form, with each record as its field `n`. A fill differs, and is blanked."""
    if not isinstance(value, dict):
        return value or " "
    if "shape" in value:
        return value["shape"], [*map(named, value["items"])]
    return value["fields"]["n"] if "fields" in value else value["error"]


@given(expressions)
def test_records_move_and_compare_as_distinct_letters_do(expression):
    wanted = named(outcome(evaluate, f"r s←'RS'\n{expression}", dialect="dyalog"))
    for tier in TIERS:
        text = f"r s←⎕NS¨⍬ ⍬ ⋄ (r s).n←'RS'\n{expression}"
        assert named(outcome(evaluate_by, tier, text, "dyalog")) == wanted


@given(st.integers(0, 4), st.integers(0, 4))
def test_svd_gives_full_factors(rows, columns):
    matrix = np.random.default_rng(0).normal(size=(rows, columns))
    u, s, v, flag = (np.array(item) for item in svd(matrix).items())
    assert (u.shape, s.shape, v.shape, flag) == ((rows, rows), matrix.shape, (columns, columns), 1)
    assert np.allclose(u @ s @ v.T, matrix)
    assert np.allclose(u @ u.T, np.eye(rows)) and np.allclose(v @ v.T, np.eye(columns))
    assert np.count_nonzero(s) == np.count_nonzero(np.diag(s))


@pytest.mark.parametrize("text", ["7", " ¯1.5  2E¯3 .5 ", "12345678901234567", "1e2 3."])
def test_execute_reads_numbers_as_the_translator_does(text):
    assert to_json(execute(text)) == to_json(evaluate(text))
