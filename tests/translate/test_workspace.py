"""The workspace: what lasts between inputs, and what Python callers see."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest

from aplish import APLError, quad, system, to_json
from aplish.translate import Workspace, evaluate, load
from aplish.translate.lower import lowering
from aplish.translate.run.runner import Observer


def test_names_functions_and_settings_last_and_an_error_ends_only_its_input():
    shown = []
    workspace = Workspace(show=shown.append)
    for text in ["⎕IO←0", "∇z←f n\nz←k+⍳n\n∇", "k←10"]:
        workspace.run(text)
    with pytest.raises(APLError):
        workspace.run("1 ⋄ ÷0 ⋄ 2")
    workspace.run("⎕←k ⋄ f 2")
    assert list(map(to_json, shown)) == [1, 10, {"shape": [2], "items": [10, 11]}]
    assert (sorted(workspace), int(quad.IO)) == (["f", "k"], 1)


@pytest.mark.parametrize("caller", ["∇z←f k\nz←+/g¨1 2\n∇", "a←1 ⋄ h←{+/g ⍵}\n∇z←f k\nz←h 1 2\n∇"])
def test_a_function_may_mention_one_that_comes_later(caller):
    workspace = Workspace()
    workspace.run(caller)
    with pytest.raises(APLError):
        workspace.run("f 10")
    workspace.run("∇z←g x\nz←x\n∇")
    assert int(workspace.evaluate("f 10")) == 3
    workspace.run("∇z←g x\nz←k×x\n∇")  # now it sees its caller's k
    assert int(workspace["f"](10)) == 30


def test_an_input_translates_only_what_has_changed():
    workspace = Workspace()
    workspace.run("∇z←f0 x\nz←x\n∇")
    with patch.object(lowering, "Parser", wraps=lowering.Parser) as parse:
        for i in range(50):
            workspace.run(f"∇z←f{i + 1} x\nz←1+f{i} x\n∇")
            assert int(workspace.evaluate(f"f{i + 1} 0")) == i + 1
    assert parse.call_count == 100


def test_an_input_tells_what_it_reads_and_writes_through_its_calls():
    workspace = Workspace()
    workspace.run("∇z←f x;t\nt←x\nz←g\n∇\n∇z←g\nz←count←t+data+?2\n∇")
    effects = workspace.read("y←f 1").effects
    assert effects.reads - {"⎕IO", "⎕CT", "⎕PP", "⎕DIV"} == {"data", "⎕RL"}
    assert (effects.writes, effects.calls) == ({"y", "count", "⎕RL"}, {"f", "g"})


def test_the_observer_is_told_of_steps_calls_and_returns():
    log = []

    class Log(Observer):
        def step(self, step, arguments, result):
            if len(arguments) == 2:
                log.append((step.span.text, *map(int, arguments), int(result)))

        def call(self, routine, arguments):
            log.append((routine.name, *map(int, arguments)))

        def returned(self, routine, result):
            log.append(int(result))

    Workspace(observer=Log()).run("∇z←f x\nz←x-1\n∇\ny←2×f 5")
    assert log == [("f", 5), ("x-1", 5, 1, 4), 4, ("2×f 5", 2, 4, 8)]


def test_threads_do_not_see_each_others_locals():
    apl = load("∇z←f k;i\nz←i←0\nL:z←z+g\n→(2000>i←i+1)/L\n∇\n∇z←g\nz←k\n∇")
    with ThreadPoolExecutor(4) as pool:
        assert [int(z) for z in pool.map(apl.f, range(8))] == [2000 * k for k in range(8)]


def test_a_listings_origin_holds_even_if_it_was_the_callers_too():
    own, inherits = load("⎕IO←1\nfirst←{⍬⍴⍳⍵}"), load("first←{⍬⍴⍳⍵}")
    with system(IO=0):
        assert (int(own.first(3)), int(inherits.first(3)), int(quad.IO)) == (1, 0, 0)


def test_a_functions_origin_stays_in_its_workspace():
    apl = load("∇zero\n⎕IO←0\n∇\n∇local;⎕IO\n⎕IO←1\n∇\nfirst←{⍬⍴⍳⍵}")
    apl.local()
    with system(IO=0):
        assert int(apl.first(3)) == 0
    apl.zero()
    assert (int(quad.IO), int(apl.first(3))) == (1, 0)


def test_random_numbers_go_on_and_evaluate_leaves_the_callers_alone():
    with system(RL=5):
        evaluate("?100")
        assert int(quad.RL) == 5
        apl = load("draw←{?⍵}")
        assert int(apl.draw(10**9)) != int(apl.draw(10**9))


def test_loaded_variables_are_live():
    apl = load("c←0\n∇bump\nc←c+1\n∇")
    apl.bump()
    assert int(apl.c) == 1
    apl.c = 10
    apl.bump()
    assert (int(vars(apl)["c"]), dir(apl), hasattr(apl, "d")) == (11, ["bump", "c"], False)
